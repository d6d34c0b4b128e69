"""`night`: one party through different encounters, and balancing them all together."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from planner import limits
from planner.analysis.intervals import wilson
from planner.analysis.planning import targets, verdicts
from planner.analysis.planning.balance import balance_encounter
from planner.analysis.planning.party import party_sides, seated_in
from planner.analysis.planning.plays import PLAYS, with_skill
from planner.analysis.planning.results import Encounter, Night, NightOdds, Offer, Target
from planner.analysis.planning.rosters import ORIGINAL, BalanceRequest
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.series import Series, seed_of_bout
from planner.analysis.planning.trials import Trials, check_fights
from planner.errors import AntagonistError, find_name
from planner.model.scenario import Scenario
from planner.rules.common.recovery import RELIEFS, REST, Relief
from planner.sim.study.budgets import FULL, GLANCE
from planner.words import counted, listed, percent

MOST_ENCOUNTERS = 12
USUAL_RUNS = 3000
NOTHING = "nothing"
# The other kinds of play get this share of the runs.
_BESIDE = 6
_SUREST_WIN, _SLIMMEST_WIN = 0.99, 0.01


@dataclass(frozen=True)
class NightRequest:
    """What the Storyteller asks for. Its fields are the command's options."""

    between: Sequence[str] = ()
    win: float | None = None
    fights: int | None = None


def read_reliefs(written: str) -> tuple[Relief, ...]:
    """Such as "feed 3, mend, rest", in the order that they happen. Raises AntagonistError for anything else."""
    reliefs = []
    for part in filter(None, map(str.strip, re.split(r"[,;]|\b(?:and|then)\b", written, flags=re.IGNORECASE))):
        if not (found := re.fullmatch(r"([^\W\d]+)\s*=?\s*([0-9]{1,3})?", part)):
            raise AntagonistError(f'"{part[:40]}" cannot happen between fights. Write it like "feed 3, mend, rest".')
        kind = find_name(found[1], (*RELIEFS, NOTHING, "none"), "thing to do between fights")
        if kind in RELIEFS:
            reliefs.append(Relief(kind, int(found[2]) if found[2] else 1 if kind == REST else limits.MAX_STOCK))
    return tuple(reliefs)


def plan_night(scenarios: Sequence[Scenario], trials_of: Callable[[Scenario], Trials], asked: NightRequest) -> Night:
    """The party is that of the first. Raises AntagonistError for a night that cannot be run."""
    check_fights(asked.fights)
    if not 1 <= len(scenarios) <= MOST_ENCOUNTERS:
        raise AntagonistError(f"A night has from 1 to {MOST_ENCOUNTERS} encounters, not {len(scenarios)}.")
    gaps, between = len(scenarios) - 1, list(asked.between) or [NOTHING]
    if len(between) not in (1, gaps):
        raise AntagonistError(
            f"This night has {counted(gaps, 'gap')} between its fights, and {len(between)} were described. "
            "Say what happens once, for every gap, or once for each."
        )
    if asked.win is not None:
        targets.read_target(None, Target(asked.win))
    first = trials_of(scenarios[0])
    skill = party_sides(first.scenario)[0].direction.skill
    later = (
        trials_of(with_skill(seated_in(each, first.scenario), skill)).playing(first.play) for each in scenarios[1:]
    )
    trials = [each.with_seed(seed_of_bout(first.seed, number)) for number, each in enumerate((first, *later), 1)]
    return _Night(trials, [*map(read_reliefs, (between * len(scenarios))[: max(gaps, 1)]), ()], asked).run()


class _Night:
    def __init__(self, trials: list[Trials], reliefs: Sequence[Sequence[Relief]], asked: NightRequest) -> None:
        self.trials, self.reliefs, self.asked = trials, reliefs, asked
        self.first, runs = trials[0], asked.fights or trials[0].afford(USUAL_RUNS)
        self.series = {
            play: [Series.of(self.first.scenario, runs if play == self.first.play else max(runs // _BESIDE, 1))]
            for play in PLAYS
        }
        """By the kind of play, before the first fight and after each."""
        self.own = self.series[self.first.play]
        self.offers: list[Offer | None] = []

    def run(self) -> Night:
        with self.first.until_interrupted():
            for place in range(len(self.trials)):
                self._fight(place)
        if not self.offers:
            raise KeyboardInterrupt
        return self._result()

    def _fight(self, place: int) -> None:
        trials, offer = self.trials[place], None
        trials.relay.part = (trials.scenario.name, place, len(self.trials))
        if self.asked.win and self.own[-1].going:
            request = BalanceRequest(win=self._share_of_the_risk(self.asked.win, place), shape=ORIGINAL)
            found = balance_encounter(trials.arriving(self.own[-1].arrivals), request)
            if found.interrupted:
                raise KeyboardInterrupt
            offer = found.offers[0]
            trials = self.trials[place] = trials.with_scenario(offer.scenario)
        trials.stage("Fighting", int(bool(offer)), 1)
        trials.study(trials.scenario, FULL)
        after = {}
        for play, (*_, series) in self.series.items():
            if series.going and not trials.shares_a_study(play):
                trials.study(trials.scenario, GLANCE, play)
            study = trials.latest_for(play)
            after[play] = series.after(trials, study, play, self.reliefs[place]) if series.going else series
        for play, series in after.items():
            self.series[play].append(series)
        self.offers.append(offer)

    def _share_of_the_risk(self, win: float, place: int) -> float:
        """The chance to win this fight. Of the risk that is left, fight N takes a share in proportion to N."""
        share = (place + 1) / sum(range(place + 1, len(self.trials) + 1))
        return float(min(max((win / self.own[-1].win) ** share, _SLIMMEST_WIN), _SUREST_WIN))

    def _result(self) -> Night:
        by_play = {play: _odds_of(series[-1]) for play, series in self.series.items()}
        odds, encounters = by_play[self.first.play], tuple(map(self._encounter, range(len(self.offers))))
        worst = max(range(len(encounters)), key=lambda place: encounters[place].ends_here)
        is_off = abs(odds.win - (self.asked.win or 0)) > targets.WIN_TOLERANCE
        is_flawed = any(set(each.misses) - {"win"} for each in encounters)
        reached = self.asked.win and not (is_off or is_flawed or self.first.interrupted)
        if self.asked.win:
            encounters = tuple(self._labelled(each, bool(reached)) for each in encounters)
        verdict = self._verdict(by_play, encounters[worst], reached)
        fields = self.first.finding(self.own[-1].samples[worst], verdict)
        fields.update(by_play, scenario=listed(trials.scenario.name for trials in self.trials))
        return Night(
            **fields,
            **{name: getattr(odds, name) for name in ("win", "interval", "death", "death_interval")},
            target=self.asked.win,
            reached=bool(reached) if self.asked.win else None,
            encounters=encounters,
        )

    def _encounter(self, place: int) -> Encounter:
        trials, offer, before, after = self.trials[place], self.offers[place], self.own[place], self.own[place + 1]
        samples: dict[str, Sample | None] = {
            play: next(iter(series[-1].samples[place:]), None) for play, series in self.series.items()
        }
        by_play = {play: sample.party_odds() if sample else None for play, sample in samples.items()}
        own, sample = by_play[self.first.play], samples[self.first.play]
        return Encounter(
            scenario=trials.as_played(trials.scenario),
            name=trials.scenario.name,
            before=", ".join(map(_in_words, self.reliefs[place - 1])) * bool(place),
            reach=before.win,
            win=own.win if own else None,
            ends_here=before.win - after.win,
            party=before.standings(trials.scenario),
            roster=offer.roster if offer else (),
            misses=offer.misses if offer else (),
            study=sample.odds.study if sample else None,
            **by_play,
        )

    def _labelled(self, encounter: Encounter, reached: bool) -> Encounter:
        aim = f"a night that the party gets through {percent(self.asked.win or 0, 0)} of the time"
        about = f"Part of {aim}" if reached else f"Part of the nearest that was found to {aim}, which it misses"
        about += f", with {self.first.play} play. The enemy is {listed(encounter.roster) or 'as written'}."
        return replace(encounter, scenario=replace(encounter.scenario, description=about))

    def _verdict(self, by_play: dict[str, NightOdds], worst: Encounter, reached: object) -> str:
        odds = by_play[self.first.play]
        fights = "the night" if len(self.offers) == len(self.trials) else counted(len(self.offers), "fight")
        start = "The target is out of reach, and this is the nearest. " * bool(self.asked.win and not reached)
        wrong = f' It goes wrong most often at "{worst.name}", which ends {percent(worst.ends_here, 0)} of nights.'
        others = verdicts.if_they_play(by_play, self.first.play)
        return (
            f"{'Stopped early. ' if self.first.interrupted else start}The party gets through {fights} "
            f"{percent(odds.win, 0)} of the time with {self.first.play} play.{others} "
            f"It loses a character on {percent(odds.death, 0)} of nights.{wrong * bool(worst.ends_here)}"
        )


def _odds_of(series: Series) -> NightOdds:
    runs, deaths = series.runs, series.deaths
    turns, rolls = (sum(getattr(each.party_odds(), key) for each in series.samples) for key in ("turns", "rolls"))
    return NightOdds(series.win, wilson(series.going, runs), deaths / runs, wilson(deaths, runs), turns, rolls, runs)


def _in_words(relief: Relief) -> str:
    return relief.kind + f" {relief.amount}" * (relief.amount < limits.MAX_STOCK)
