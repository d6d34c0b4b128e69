"""The search behind `balance`: a rough fit for each shape, and then a walk that closes in on the aim."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from planner.analysis.planning.results import Target
from planner.analysis.planning.rosters import HEALTH, ORIGINAL, Lineup, Roster, Rosters, change_in
from planner.analysis.planning.targets import Aim, Probe, first_too_hard, side_miss
from planner.analysis.planning.trials import Trials

_LINEUP_FIGHTS, _RUNG_FIGHTS = 48, 96
_ROUGHLY = 0.15
"""A rough fit this near to the aim is as good as any: the walk does the rest."""
_HASTY = 1.1
"""In standard errors. On a walk it is cheaper to pass over a good roster than to make sure of each bad one."""
_OTHER_FORCES = (0.6, 0.8, 1.25, 1.6)
# Against a miss of the target's risk or length, which counts 1.
_SMALL_CHANGES, _ANOTHER_SHAPE = 0.015, 15


@dataclass(frozen=True)
class Fit:
    shape: str = field(compare=False)
    roster: Roster
    probe: Probe

    @property
    def lineup(self) -> Lineup:
        return tuple(seat.kind for seat in self.roster)


class Fitter:
    def __init__(self, trials: Trials, rosters: Rosters, target: Target, aim: Aim) -> None:
        self.trials, self.rosters, self.target, self.aim = trials, rosters, target, aim
        self.tried: dict[Roster, Fit] = {}

    def rough(self, shape: str) -> Fit | None:
        """The lineup that is nearest as it stands, with its pools then moved toward the aim."""
        lineups = self.rosters.lineups(shape)
        if not lineups:
            return None
        start = lineups.index(self._nearest(lineups, self.rosters.force(self.rosters.written)))
        plain = [self.rosters.unchanged(lineup) for lineup in lineups]
        nearest = self._crossing(shape, plain, start, max(len(plain) // 10, 1), _LINEUP_FIGHTS)
        fit = self.tuned(shape, nearest.lineup)
        # Among many stat blocks, the order by strength is only roughly right.
        is_off = self.rosters.bounds.blocks and abs(self.aim.ease(fit.probe)) > _ROUGHLY
        # One minion more or fewer may need smaller changes to the cast.
        if is_off or (shape == ORIGINAL and change_in(fit.roster) > 1):
            return min((fit, *self.beside(fit)), key=self.miss)
        return fit

    def others(self, fit: Fit) -> Iterator[Fit]:
        """Of its shape: fewer and stronger, or more and weaker, which changes a fight's length and its risk."""
        lineups, force = self.rosters.lineups(fit.shape), self.rosters.force(fit.lineup)
        for factor in _OTHER_FORCES:
            yield self.tuned(fit.shape, self._nearest(lineups, force * factor))

    def by_health(self, fit: Fit) -> Iterator[Fit]:
        """With less Health and larger pools for a shorter fight, or the other way round."""
        most, sign = self.rosters.bounds.knobs[HEALTH], 1 if fit.probe.odds.turns < (self.target.turns or 0) else -1
        for health in sorted({(most + 3) // 4, (most + 1) // 2, most * (sign > 0)} - {0}):
            yield self.tuned(fit.shape, fit.lineup, sign * health)

    def beside(self, fit: Fit) -> list[Fit]:
        """The next weaker lineup of its shape, and the next stronger."""
        lineups = self.rosters.lineups(fit.shape)
        place = lineups.index(fit.lineup)
        return [self.tuned(fit.shape, lineups[each]) for each in (place - 1, place + 1) if 0 <= each < len(lineups)]

    def tuned(self, shape: str, lineup: Lineup, health: int = 0) -> Fit:
        """These enemies, made stronger or weaker together until they are nearest the aim."""
        ladder, middle = self.rosters.ladder(lineup, health)
        return self._crossing(shape, ladder, middle, max(len(lineup) // 2, 1), _RUNG_FIGHTS)

    def walk(self, start: Fit, near: float, fights: int, steps: int) -> Iterator[Fit]:
        """Each roster on the way that is still `near` the aim after `fights`.

        A point more or less is often worth more than `near`. So each step back across the aim changes another member,
        and lands at a new distance from it.
        """
        fit, walked = start, {start.roster: start}
        for _ in range(steps):
            if abs(self.aim.settle(fit.probe, fights, near, _HASTY)) <= near:
                yield fit
            if not (onward := self._step(fit, walked)):
                return
            fit = onward

    def nearest(self, fights: int, near: float) -> Fit:
        """Of all that were tried. One that looks nearest after few fights must stay so after more."""
        while True:
            fit = min(self.tried.values(), key=lambda each: self.miss(each, 0))
            before = fit.probe.odds.fights
            self.aim.settle(fit.probe, fights, near)
            if fit.probe.odds.fights == before:
                return fit

    def forget_all_but(self, kept: Iterable[Fit]) -> None:
        """For when the game plans have changed, and what was tried under the old ones no longer holds."""
        self.tried = {fit.roster: fit for fit in kept}

    def likeliest(self) -> Fit:
        """For a search that was cut short, with no more fights."""
        if not self.tried:
            raise KeyboardInterrupt
        return min(self.tried.values(), key=lambda fit: abs(self.aim.ease(fit.probe)) + fit.probe.odds.fights**-0.5)

    def miss(self, fit: Fit, near: float = _ROUGHLY) -> float:
        """The aim comes first, then the rest of the target, and then staying close to what was written."""
        off = max(abs(self.aim.ease(fit.probe)) - near, 0)
        change = change_in(fit.roster) + _ANOTHER_SHAPE * (fit.shape != ORIGINAL)
        return 1000 * off + side_miss(self.target, fit.probe.odds) + _SMALL_CHANGES * change

    def _step(self, fit: Fit, walked: dict[Roster, Fit]) -> Fit | None:
        """On from this one or, at a dead end, from the nearest that has somewhere to go."""
        for last in (fit, *sorted(walked.values(), key=lambda each: abs(self.aim.ease(each.probe)))):
            step, roster = 1 if self.aim.ease(last.probe) > 0 else -1, last.roster
            while fresh := [each for each in self._neighbours(roster, step) if each not in walked]:
                roster = fresh[0]
                onward = self._fit(last.shape, roster)
                # Where rules turn on thresholds, many a point changes nothing at all.
                is_same = np.array_equal(onward.probe.first.endings, last.probe.first.endings)
                walked[roster] = last if is_same else onward
                if not is_same:
                    return onward
        return None

    def _neighbours(self, roster: Roster, step: int) -> list[Roster]:
        """Health sets a fight's length, so if that is part of the target it is the last thing to move."""
        by_pools = self.rosters.neighbours(roster, step, holds_health=True) if self.target.turns else []
        return by_pools + self.rosters.neighbours(roster, step, holds_health=False)

    def _crossing(self, shape: str, ladder: list[Roster], start: int, stride: int, fights: int) -> Fit:
        def is_too_hard(rung: int) -> bool:
            return self.aim.settle(self._fit(shape, ladder[rung]).probe, fights) < 0

        hard = first_too_hard(len(ladder), is_too_hard, start, stride)
        ends = (self._fit(shape, roster) for roster in ladder[max(hard - 1, 0) : hard + 1])
        return min(ends, key=lambda fit: abs(self.aim.ease(fit.probe)))

    def _fit(self, shape: str, roster: Roster) -> Fit:
        if roster not in self.tried:
            self.tried[roster] = Fit(shape, roster, Probe(self.trials, self.rosters.scenario_of(roster)))
        return Fit(shape, roster, self.tried[roster].probe)

    def _nearest(self, lineups: list[Lineup], force: float) -> Lineup:
        return min(lineups, key=lambda lineup: abs(self.rosters.force(lineup) - force))
