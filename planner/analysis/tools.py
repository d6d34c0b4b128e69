"""A whole request, from scenarios to a result and its files. The command, the page and Python all make these."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from planner.analysis.planning.balance import balance_encounter
from planner.analysis.planning.compare import compare_builds
from planner.analysis.planning.night import NightRequest, plan_night
from planner.analysis.planning.plays import EXPERT, TYPICAL, USUAL_POLICY
from planner.analysis.planning.ratings import left_out, not_modelled
from planner.analysis.planning.results import Balance, Comparison, Finding, Night, Stress
from planner.analysis.planning.rosters import BalanceRequest
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.stress import StressRequest, stress_party
from planner.analysis.planning.trials import MOST_ENDINGS, Trials
from planner.analysis.planning.variants import name_builds
from planner.analysis.reports.calls import Call, Source
from planner.analysis.reports.fights import odds_report
from planner.analysis.reports.findings import balance_report, compare_report
from planner.analysis.reports.night import night_files, night_report
from planner.analysis.reports.parts import Report
from planner.analysis.reports.publishing import Outputs
from planner.analysis.reports.stress import stress_report
from planner.analysis.results import Odds
from planner.analysis.runner import Runner
from planner.analysis.simulation import check_run, odds_and_endings
from planner.errors import AntagonistError
from planner.files.scenarios import Loaded
from planner.model.scenario import Scenario
from planner.sim.one_fight import Agents, PolicyChoice

Found = TypeVar("Found", bound=Finding)


@dataclass(frozen=True)
class PlanningTools:
    scenarios: Sequence[tuple[Source, Loaded]]
    """Each as it was named, and as it was read."""
    policies: PolicyChoice
    play: str | None
    skill: float | None
    seed: int
    runner: Runner
    outputs: Outputs
    loading: Mapping[str, Any] = field(default_factory=dict)
    """The options with which the scenarios were read."""

    @property
    def _first(self) -> Scenario:
        return self.scenarios[0][1].scenario

    def simulate(self, fights: int | None, precision: float | None) -> tuple[Odds, Report]:
        """Give the odds and their report, and write the files that were asked for."""
        trials = self._trials(self._first)
        scenario = trials.scenario
        check_run(fights, precision)
        agents = self.runner.studied(scenario, Agents(scenario, self.policies, USUAL_POLICY))
        fought = odds_and_endings(scenario, agents, self.seed, fights, precision, self.runner, MOST_ENDINGS)
        report = odds_report(trials, Sample(scenario, agents, *fought))
        return fought.odds, self._publish(report, "simulate", {"fights": fought.odds.fights})

    def balance(self, request: BalanceRequest) -> tuple[Balance, Report]:
        """Fit the enemy to a target, and write the first offer and the report if they were asked for."""
        found = balance_encounter(self._trials(self._first, TYPICAL), request)
        self.outputs.write_scenario(found.offers[0].scenario)
        return self._finish(found, balance_report(found), "balance", asdict(request))

    def compare(self, vary: Sequence[str], fights: int | None) -> tuple[Comparison, Report]:
        """Rank the scenarios and these variants of them, and write the report if it was asked for."""
        named = [
            (each.name if isinstance(source, Scenario) else str(source), each) for source, (each, _) in self.scenarios
        ]
        found = compare_builds(name_builds(named, vary), self._trials, fights)
        report = compare_report(found)
        if self.outputs.html and report.sample.agents.study and not found.interrupted:
            # A build's plans come from all the builds, and `run` could not replay a fight under those.
            best = report.sample.scenario
            report = replace(report, replayable=self._trials(best).final(best, len(report.sample), 0))
        return self._finish(found, report, "compare", {"vary": vary, "fights": fights})

    def stress(self, asked: StressRequest) -> tuple[Stress, Report]:
        """Find the party's weak points, and write the report if it was asked for."""
        found = stress_party(self._trials(self._first), asked)
        return self._finish(found, stress_report(found), "stress", asdict(asked))

    def night(self, asked: NightRequest) -> tuple[Night, Report]:
        """Run the party through the scenarios in turn, and write the files that were asked for."""
        if self.outputs.folder and asked.win is None:
            raise AntagonistError("Only a night that is balanced has files to write. Give it a chance to win.")
        found = plan_night([each for _, (each, _) in self.scenarios], partial(self._trials, usual_play=TYPICAL), asked)
        self.outputs.write_scenarios(night_files(found))
        return self._finish(found, night_report(found), "night", asdict(asked))

    def _trials(self, scenario: Scenario, usual_play: str = EXPERT) -> Trials:
        playing: dict[str, Any] = {"play": self.play, "skill": self.skill, "usual_play": usual_play}
        return Trials(scenario, policies=self.policies, seed=self.seed, runner=self.runner, **playing)

    def _finish(self, found: Found, report: Report, command: str, options: Mapping[str, Any]) -> tuple[Found, Report]:
        report = self._publish(report, command, options)
        return replace(found, not_modelled={name: tuple(each) for name, each in report.not_modelled.items()}), report

    def _publish(self, report: Report, command: str, options: Mapping[str, Any]) -> Report:
        unread = not_modelled(report.sample.scenario)
        for _, (scenario, imports) in self.scenarios:
            unread |= left_out(imports) | (not_modelled(scenario) if self.scenarios[1:] else {})
        report = replace(report, not_modelled=unread)
        shared = {"play": self.play, "skill": self.skill, "policy": self.policies, "seed": self.seed}
        loading = {**self.loading, "no_study": not self.runner.studies}
        call = Call(command, [source for source, _ in self.scenarios], {**options, **shared}, loading)
        self.outputs.write_report(report, call)
        return report
