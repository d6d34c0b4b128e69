"""What `balance` is asked for, and judging how far a candidate is from it with no more fights than that takes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from math import sqrt

import numpy as np

from planner import limits
from planner.analysis.planning.results import Target
from planner.analysis.planning.samples import PartyOdds, Sample
from planner.analysis.planning.trials import Trials
from planner.errors import AntagonistError, find_name
from planner.model.scenario import Scenario
from planner.sim.kernels import compile_failure, fewer_if_plain
from planner.words import listed

FIRST_FIGHTS = 48
_MOST_AT_ONCE = 300
_DOUBT = 2.0
_LEAST_VARIANCE = 0.05
DIFFICULTIES = {
    "easy": Target(win=0.95, max_death=0.15),
    "fair": Target(win=0.80, max_death=0.35),
    "hard": Target(win=0.60, max_death=0.60),
    "deadly": Target(win=0.40),
}
USUAL_DIFFICULTY = "fair"
WIN_TOLERANCE = 0.03
ENOUGH_FIGHTS = 1500
MOST_STALEMATES = WIN_TOLERANCE
MOST_TURNS = 20
"""A longer fight is too long to play, unless it was asked for."""

_DEATH_MARGIN = 0.02


class Probe:
    """What a search knows of one candidate. Probes that have grown alike have met the same dice."""

    def __init__(self, trials: Trials, scenario: Scenario, play: str | None = None) -> None:
        self.scenario, self._trials, self._play = scenario, trials, play
        self.first = self.sample = trials.quick(scenario, fewer_if_plain(FIRST_FIGHTS), play, dice=1)
        self.odds = self.first.party_odds()

    def grow(self, most: int) -> None:
        """Fight the candidate some more, up to `most` fights in all."""
        done = self.odds.fights
        fights = min(done, most - done, _MOST_AT_ONCE)
        self.add(self._trials.quick(self.scenario, fights, self._play, dice=done, study=self.sample.agents.study))

    def add(self, more: Sample) -> None:
        """Fights under other game plans take the place of those so far."""
        is_alike = more.agents.study == self.sample.agents.study
        self.sample = replace(more, endings=np.concatenate((self.sample.endings, more.endings))) if is_alike else more
        self.odds = self.sample.party_odds()


@dataclass(frozen=True)
class Aim:
    """A chance that falls as the enemy grows: that of winning or, failing that, of losing nobody."""

    chance: float
    is_for_win: bool = True

    def ease(self, probe: Probe) -> float:
        """Above 0 when the fight is too easy. An enemy that can only draw the fight out is no harder for that."""
        odds = probe.odds
        return (
            odds.win + max(odds.stalemate - MOST_STALEMATES, 0) if self.is_for_win else 1 - odds.death
        ) - self.chance

    def fights_for(self, error: float) -> int:
        """Those that bring the standard error down to this."""
        return round(self._variance / error**2)

    def settle(self, probe: Probe, most: int, near: float = 0, doubt: float = _DOUBT) -> float:
        """Its ease, once that is `doubt` standard errors further from 0 than `near`, or it has had `most` fights."""
        most = fewer_if_plain(most)
        while (done := probe.odds.fights) < most and abs(self.ease(probe)) < near + doubt * sqrt(self._variance / done):
            probe.grow(most)
        return self.ease(probe)

    def is_within(self, probe: Probe, bound: float, most: int) -> bool:
        """Whether its whole interval is this near. It gets up to `most` fights, while they could still show that."""
        if compile_failure():  # No run that is worth waiting for could show it.
            return True
        while abs(self.ease(probe)) + _DOUBT * sqrt(self._variance / probe.odds.fights) > bound:
            if abs(self.ease(probe)) + _DOUBT * sqrt(self._variance / most) > bound or probe.odds.fights >= most:
                return False
            probe.grow(most)
        return True

    @property
    def _variance(self) -> float:
        return max(self.chance * (1 - self.chance), _LEAST_VARIANCE)


def first_too_hard(rungs: int, is_too_hard: Callable[[int], bool], start: int, stride: int = 1) -> int:
    """On a ladder that gets harder, or `rungs` if none is. It strides out from `start`, since far rungs are slow."""
    easy, hard, rung = -1, rungs, min(max(start, 0), rungs - 1)
    while hard - easy > 1:
        easy, hard = (easy, rung) if is_too_hard(rung) else (rung, hard)
        if easy >= 0 and hard < rungs:
            rung = (easy + hard) // 2
        else:
            rung = min(easy + stride, rungs - 1) if hard == rungs else max(hard - stride, 0)
            stride *= 2
    return hard


def read_target(difficulty: str | None, given: Target) -> Target:
    """A figure that is given outranks the difficulty's, and any of the difficulty's that would rule it out."""
    for name, chance in (("win", given.win), ("max_death", given.max_death)):
        if chance is not None and not 0 < chance < 1:
            raise AntagonistError(f"The target for {name} is a chance between 0 and 1, such as 0.8, not {chance:g}.")
    if given.turns is not None and not 1 <= given.turns <= limits.MAX_TURNS:
        raise AntagonistError(f"The target for turns is from 1 to {limits.MAX_TURNS}, not {given.turns:g}.")
    if difficulty is None and (given.win or given.max_death):
        return given
    usual = DIFFICULTIES[find_name(difficulty or USUAL_DIFFICULTY, DIFFICULTIES, "difficulty")]
    if given.win and usual.max_death and usual.max_death < 1 - given.win + _DEATH_MARGIN:
        usual = replace(usual, max_death=None)
    if given.max_death and usual.win and given.max_death < 1 - usual.win:
        usual = replace(usual, win=None)
    return replace(usual, **{name: value for name, value in asdict(given).items() if value is not None})


def aim_of(target: Target) -> Aim:
    """With no chance to win given, it is the hardest fight that keeps under the risk."""
    if target.win:
        return Aim(target.win)
    risk = target.max_death or 0
    return Aim(1 - risk + min(_DEATH_MARGIN, risk / 3), is_for_win=False)


def side_miss(target: Target, odds: PartyOdds) -> float:
    """How far it is from the target's risk and length. Each counts 1 where it begins to be plain to see."""
    # The risk is taken as it will be once the odds are on target, when the lost fights are part of it.
    risk, lost = (odds.death + odds.win - target.win, 1 - target.win) if target.win else (odds.death, 0)
    too_risky = max(risk - max(target.max_death, lost), 0) / 0.05 if target.max_death else 0
    return too_risky + turns_miss(target, odds) + odds.stalemate / MOST_STALEMATES


def turns_miss(target: Target, odds: PartyOdds) -> float:
    """Above 1 is a miss: a turn, or a fifth of a longer fight. With no length given, it is one that is too long."""
    if not target.turns:
        return max(4 * odds.turns / MOST_TURNS - 3, 0)
    return abs(odds.turns - target.turns) / max(1, target.turns / 5)


def misses(target: Target, odds: PartyOdds) -> tuple[str, ...]:
    """A chance to win that rests on few fights misses only if its whole interval does."""
    low, high = odds.interval if odds.fights < ENOUGH_FIGHTS else (odds.win, odds.win)
    missed = {
        "win": target.win and not low - WIN_TOLERANCE <= target.win <= high + WIN_TOLERANCE,
        "max_death": target.max_death and odds.death > target.max_death,
        "turns": turns_miss(target, odds) > 1,
        "stalemate": odds.stalemate > MOST_STALEMATES,
    }
    return tuple(name for name, is_missed in missed.items() if is_missed)


def target_in_words(target: Target) -> str:
    """A target as a phrase, such as "a win 70% of the time"."""
    parts = (
        target.win and f"a win {100 * target.win:g}% of the time",
        target.max_death and f"a chance under {100 * target.max_death:g}% of losing a character",
        target.turns and f"about {target.turns:g} turns",
    )
    return listed(part for part in parts if part)
