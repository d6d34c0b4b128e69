"""`stress`: finding a party's weak points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from planner.analysis.planning.dots import spend_experience, upgrades_of, worth_of
from planner.analysis.planning.fitting import Fitter
from planner.analysis.planning.gauntlet import limit_against
from planner.analysis.planning.nemesis import find_nemesis
from planner.analysis.planning.party import party_sheets, with_each
from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.results import Bout, Dot, Limit, Nemesis, Reliance, Spending, Stress, Target
from planner.analysis.planning.rosters import MOST_CHANGE, ORIGINAL, VARIABLES, BalanceRequest, Rosters, read_limits
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.series import fights_in_a_row
from planner.analysis.planning.standards import read_blocks, read_costs, standards
from planner.analysis.planning.targets import Aim, Probe
from planner.analysis.planning.trials import Trials, affordable, check_fights
from planner.analysis.planning.verdicts import if_they_play
from planner.errors import AntagonistError
from planner.model.scenario import Scenario
from planner.sim.study.budgets import GLANCE, SHORT
from planner.words import listed, percent, title

USUAL_IN_A_ROW, MOST_IN_A_ROW = 3, 20
MOST_EXPERIENCE = 1000

_STAGES = ("The fight as written", "Each member", "The gauntlet", "Dots", "Experience", "The nemesis", "In a row")
_ONE_SIDED = 0.1
# Work, in members' turns: for all the figures on the yardstick together, and for any other one.
_YARDSTICK_WORK, _FIGURE_WORK = 1_400_000, 20_000
_FIGURES_A_MEMBER = 4
_USUAL_RUNS = 1000


@dataclass(frozen=True)
class StressRequest:
    """What the user asks for. Its fields are the command's options."""

    experience: int | None = None
    costs: str | Path | None = None
    in_a_row: int | None = None
    blocks: Sequence[str] = ()
    fights: int | None = None


def stress_party(trials: Trials, asked: StressRequest) -> Stress:
    """Put the party through each test that is asked for. Raises AntagonistError for a figure out of range."""
    check_fights(asked.fights)
    if asked.in_a_row is not None and not 1 <= asked.in_a_row <= MOST_IN_A_ROW:
        raise AntagonistError(f"Fights in a row are from 1 to {MOST_IN_A_ROW}, not {asked.in_a_row}.")
    if not 0 <= (asked.experience or 0) <= MOST_EXPERIENCE:
        raise AntagonistError(f"Experience to spend is from 0 to {MOST_EXPERIENCE}, not {asked.experience}.")
    stressing = _Stressing(trials, asked)
    with trials.until_interrupted():
        stressing.run()
    return stressing.result()


class _Stressing:
    """Each part is kept as soon as it is found, for a run that is interrupted."""

    def __init__(self, trials: Trials, asked: StressRequest) -> None:
        self.trials, self.asked, self.scenario = trials, asked, trials.scenario
        self.party = party_sheets(self.scenario)
        self.costs = read_costs(self.scenario.rules, asked.costs, self.party)
        # The library holds the players' own characters too.
        own = set() if asked.blocks else {sheet.name for sheet in self.party}
        self.blocks = [
            each for each in read_blocks(self.scenario.rules, asked.blocks or ["all"]) if each.name not in own
        ]
        self.own: Sample | None = None
        self.by_play: dict[str, Any] = dict.fromkeys(PLAYS)
        self.base: Sample | None = None
        self.yardstick: tuple[str, ...] = ()
        self.members: list[Reliance] = []
        self.gauntlet: list[Limit] = []
        self.dots: list[Dot] = []
        self.spending: Spending | None = None
        self.nemesis: Nemesis | None = None
        self.in_a_row: list[Bout] = []

    def run(self) -> None:
        trials, asked, stages = self.trials, self.asked, iter(enumerate(_STAGES))

        def next_stage() -> None:
            done, doing = next(stages)
            trials.stage(doing, done, len(_STAGES))

        next_stage()
        pilot = Probe(trials, self.scenario).first
        few = asked.fights or affordable(pilot, _FIGURE_WORK, 100, 300)
        own = self.own = trials.final(self.scenario, asked.fights, 5 * few)
        self.by_play[trials.play] = own.party_odds()
        self.by_play = trials.by_play(own, asked.fights or 2 * few, SHORT)
        next_stage()
        upgrades = [upgrades_of(self.scenario, sheet, self.costs) for sheet in self.party]
        base = self.base = self._base(own, sum(map(len, upgrades)) + _FIGURES_A_MEMBER * len(self.party))
        self.members.extend(self._reliances(base))
        next_stage()
        self.gauntlet.extend(
            filter(None, (limit_against(trials, foe, few) for foe in standards(self.scenario.rules).gauntlet))
        )
        next_stage()
        for sheet, its_upgrades in zip(self.party, upgrades, strict=True):
            self.dots.extend(worth_of(trials, base, sheet, its_upgrades, self.costs))
        next_stage()
        if experience := self.costs.usual_experience if asked.experience is None else asked.experience:
            self.spending = spend_experience(trials, base, self.party, self.dots, self.costs, experience)
        next_stage()
        self.nemesis = find_nemesis(trials, self.blocks, self.costs, few)
        next_stage()
        count, runs = asked.in_a_row or USUAL_IN_A_ROW, asked.fights or self.trials.afford(_USUAL_RUNS)
        self.in_a_row.extend(fights_in_a_row(trials, count, runs, own.agents.study))

    def result(self) -> Stress:
        if self.own is None:
            raise KeyboardInterrupt
        return Stress(
            **self.trials.finding(self.own, self._verdict(self.own)),
            **self.by_play,
            yardstick=self.yardstick,
            yardstick_odds=self.base.party_odds() if self.base else None,
            gauntlet=tuple(self.gauntlet),
            nemesis=self.nemesis,
            members=tuple(self.members),
            dots=tuple(sorted(self.dots, key=lambda dot: -dot.change)),
            spending=self.spending,
            in_a_row=tuple(self.in_a_row),
        )

    def _base(self, own: Sample, figures: int) -> Sample:
        """In a fight that is all but decided nothing makes a difference, so its enemy is first brought to even odds."""
        scenario, pilot = self.scenario, own
        if not _ONE_SIDED <= own.won.mean() <= 1 - _ONE_SIDED:
            rosters = Rosters(scenario, read_limits(scenario, BalanceRequest(vary=VARIABLES, max_change=MOST_CHANGE)))
            fitter = Fitter(self.trials, rosters, Target(0.5), Aim(0.5))
            if (fit := fitter.rough(ORIGINAL)) and abs(fit.probe.odds.win - 0.5) < abs(own.won.mean() - 0.5):
                scenario, pilot = fit.probe.scenario, fit.probe.first
                self.yardstick = rosters.in_words(fit.roster)
                self.trials.study(scenario, SHORT)
        return self.trials.quick(
            scenario, self.asked.fights or affordable(pilot, _YARDSTICK_WORK // figures, 100, 2000)
        )

    def _reliances(self, base: Sample) -> Iterator[Reliance]:
        for sheet, first in zip(self.party, base.drops_first(), strict=True):
            without = None
            if len(self.party) > 1:
                fewer = _without(base.scenario, sheet.name)
                self.trials.study(fewer, GLANCE, start=base.agents.study)
                without = self.trials.quick(fewer, len(base)).against(base)
            yield Reliance(sheet.name, float(first), base.odds.members[sheet.name].down, without)

    def _verdict(self, own: Sample) -> str:
        trials = self.trials
        findings = []
        losses = sorted((each.without.interval, each.member) for each in self.members if each.without)
        if len(losses) > 1 and losses[0][0][1] < min(losses[1][0][0], 0):
            findings.append(f"it can least spare {losses[0][1]}")
        dots = [dot for dot in self.dots if dot.is_clear and dot.change > 0 and len(dot.traits) == 1]
        if best := max(dots, key=lambda dot: dot.change, default=None):
            findings.append(f"the dot that did most was {best.member}'s {title(best.traits[0])}")
        if self.nemesis:
            weakness = f", who would use {self.nemesis.weakness}" * bool(self.nemesis.weakness)
            findings.append(f"its nemesis is {listed(self.nemesis.roster)}{weakness}")
        found = "; ".join(findings)
        return (
            f"{'Stopped early. ' * trials.interrupted}The party wins {percent(own.party_odds().win, 0)} of the time "
            f"with {trials.play} play.{if_they_play(self.by_play, trials.play)}"
        ) + f" {found[:1].upper()}{found[1:]}." * bool(found)


def _without(scenario: Scenario, name: str) -> Scenario:
    return with_each(scenario, lambda sheet: None if sheet.name == name else sheet)
