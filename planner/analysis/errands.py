"""A whole request, from scenarios to a result and its files. The command, the page and Python all make these."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from planner.analysis.odds import Odds
from planner.analysis.planning.balancing import balance_encounter
from planner.analysis.planning.bounds import Brief
from planner.analysis.planning.comparing import compare_builds, name_builds
from planner.analysis.planning.results import Balance, Comparison, Stress
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.stressing import Ordeal, stress_party
from planner.analysis.planning.trials import MOST_ENDINGS, USUAL_POLICY, Trials
from planner.analysis.reports.calls import Call, Source
from planner.analysis.reports.fights import odds_report
from planner.analysis.reports.findings import balance_report, compare_report
from planner.analysis.reports.parts import Report
from planner.analysis.reports.publishing import Outputs
from planner.analysis.reports.stress import stress_report
from planner.analysis.simulation import Watcher, odds_and_endings
from planner.rules.scenario import Scenario
from planner.sim.playing import Cast, PolicyChoice


@dataclass(frozen=True)
class Errand:
    scenarios: Sequence[tuple[Source, Scenario]]
    """Each as it was named, and as it was read."""
    policies: PolicyChoice
    play: str | None
    seed: int
    jobs: int | None
    outputs: Outputs
    watcher: Watcher = field(default_factory=Watcher)
    loading: Mapping[str, Any] = field(default_factory=dict)
    """The options with which the scenarios were read."""

    def simulate(self, fights: int | None, precision: float | None) -> tuple[Odds, Report]:
        trials = self._trials(scenario := self.scenarios[0][1])
        cast = Cast(scenario, self.policies, USUAL_POLICY)
        odds, endings = odds_and_endings(
            scenario, cast, self.seed, fights, precision, self.jobs, self.watcher, MOST_ENDINGS
        )
        report = odds_report(trials, Sample(scenario, cast, odds, endings))
        return odds, self._publish(report, "simulate", {"fights": odds.fights})

    def balance(self, brief: Brief) -> tuple[Balance, Report]:
        found = balance_encounter(self._trials(self.scenarios[0][1]), brief)
        self.outputs.write_scenario(found.offers[0].scenario)
        return found, self._publish(balance_report(found), "balance", asdict(brief))

    def compare(self, vary: Sequence[str], fights: int | None) -> tuple[Comparison, Report]:
        named = [(each.name if isinstance(source, Scenario) else str(source), each) for source, each in self.scenarios]
        found = compare_builds(name_builds(named, vary), self._trials, fights)
        return found, self._publish(compare_report(found), "compare", {"vary": vary, "fights": fights})

    def stress(self, ordeal: Ordeal) -> tuple[Stress, Report]:
        found = stress_party(self._trials(self.scenarios[0][1]), ordeal)
        return found, self._publish(stress_report(found), "stress", asdict(ordeal))

    def _trials(self, scenario: Scenario) -> Trials:
        return Trials(
            scenario, policies=self.policies, play=self.play, seed=self.seed, jobs=self.jobs, watcher=self.watcher
        )

    def _publish(self, report: Report, command: str, options: Mapping[str, Any]) -> Report:
        shared = {"play": self.play, "policy": self.policies, "seed": self.seed}
        call = Call(command, [source for source, _ in self.scenarios], {**options, **shared}, self.loading)
        self.outputs.write_report(report, call)
        return report
