"""How a long run is carried out: on how many cores, whether it studies first, and who is told how it goes."""

from collections.abc import Callable
from dataclasses import dataclass, field

from planner.errors import AntagonistError
from planner.model.scenario import Scenario
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents
from planner.sim.pools import all_cores
from planner.sim.study.budgets import FULL, Depth
from planner.sim.study.findings import Study
from planner.sim.study.runner import StudyRunner

MOST_JOBS = 256
STUDYING = "Studying the fight"


class Watcher:
    """Told how a run goes. This one says nothing."""

    stops_on_interrupt = False
    """Whether Ctrl-C gives the odds so far, and is not passed on."""

    def compiling(self) -> None:
        """Called when the run must wait for the rules to be compiled."""

    def slow_run(self, fights: int, estimate_seconds: Callable[[], float]) -> None:
        """Called before fights that cannot be compiled, with a way to estimate their time."""

    def progress(self, done: int, total: int) -> None:
        """Called as a run's fights are done."""

    def stage(self, doing: str, done: int, total: int) -> None:
        """Called as one part of a longer task goes on."""


@dataclass(frozen=True)
class Runner:
    jobs: int | None = None
    studies: bool = True
    watcher: Watcher = field(default_factory=Watcher)

    def __post_init__(self) -> None:
        if self.jobs is not None and not 1 <= self.jobs <= MOST_JOBS:
            raise AntagonistError(f"The number of jobs must be from 1 to {MOST_JOBS}, not {self.jobs}.")

    def studied(self, scenario: Scenario, agents: Agents, depth: Depth = FULL, start: Study | None = None) -> Agents:
        """The agents with their game plans for this fight, unless the user wants no study."""
        if not self.studies:
            return agents
        study_runner = StudyRunner(self.jobs or all_cores(), self._show_share, self.watcher.compiling)
        return agents.studied(study_runner.study(lay_out(scenario), agents, depth, start))

    def _show_share(self, share: float) -> None:
        self.watcher.stage(STUDYING, int(100 * share), 100)
