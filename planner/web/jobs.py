"""Long planning for the page. Each job has a worker of its own, and its reports go in a folder of its own."""

import secrets
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from planner.analysis.planning.night import NightRequest
from planner.analysis.planning.party import party_sides
from planner.analysis.planning.results import Balance, Encounter, Night, Offer
from planner.analysis.planning.rosters import BalanceRequest
from planner.analysis.planning.stress import StressRequest
from planner.analysis.planning.verdicts import cost_of, if_they_play, risk_of
from planner.analysis.reports.findings import missed, roster_of, shape_of
from planner.analysis.reports.parts import Report
from planner.analysis.reports.publishing import Outputs
from planner.analysis.runner import Runner, Watcher
from planner.analysis.tools import PlanningTools
from planner.core.events import how_settled
from planner.diagnostics import COMPILING
from planner.errors import AntagonistError
from planner.files.scenarios import Loaded
from planner.files.writing import scenario_document
from planner.words import listed, percent
from planner.workers import Worker, WorkerError, tell

PAGE, TABLES = "report.html", "report.csv"
_MOST_KEPT = 20


class Task(NamedTuple):
    """What a job is to do. `options` are those of its `tool`."""

    tool: str
    options: dict[str, Any]
    loaded: list[Loaded]
    play: str | None
    skill: float | None
    seed: int
    studies: bool


class Job:
    """A task that is under way, or done."""

    def __init__(self, task: Task) -> None:
        self._scratch = TemporaryDirectory(prefix="antagonist-")
        self.name, self.folder = secrets.token_hex(8), Path(self._scratch.name)
        self.news: dict[str, Any] = {"doing": "Starting"}
        """What it is `doing`, or else its `verdict` or an `error`."""
        self._worker, self._is_killed = Worker(), False
        threading.Thread(target=self._wait_for, args=(task,), daemon=True).start()

    def stop(self) -> None:
        """Have it give what it has found, if it has begun to fight."""
        if "total" in self.news:
            self._worker.interrupt()
        elif "doing" in self.news:
            self._is_killed = True
            self._worker.close()

    def _wait_for(self, task: Task) -> None:
        try:
            self.news = self._worker.call(
                _carry_out, task, self.folder, on_news=lambda news: setattr(self, "news", news)
            )
        except AntagonistError as error:
            self.news = {"error": str(error)}
        except WorkerError as error:
            self.news = {"error": "Stopped before anything was found." if self._is_killed else f"That failed: {error}."}
        self._worker.close()


class Jobs:
    """The latest jobs, by name."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, task: Task) -> Job:
        """Start a job. One takes every core, so any other is stopped."""
        with self._lock:
            for other in self._jobs.values():
                other.stop()
            job = Job(task)
            self._jobs = dict([*self._jobs.items(), (job.name, job)][-_MOST_KEPT:])
        return job

    def find(self, name: str) -> Job | None:
        """None if the job is no longer kept."""
        return self._jobs.get(name)

    def named(self, name: str) -> Job:
        """Raises AntagonistError if the job is no longer kept."""
        if not (job := self.find(name)):
            raise AntagonistError("That result is no longer kept. Run it again.")
        return job


class _Teller(Watcher):
    stops_on_interrupt = True

    def compiling(self) -> None:
        tell({"doing": COMPILING})

    def progress(self, done: int, total: int) -> None:
        self.stage("Fighting", done, total)

    def stage(self, doing: str, done: int, total: int) -> None:
        tell({"doing": doing, "done": done, "total": total})


def _carry_out(task: Task, folder: Path) -> dict[str, Any]:
    runner, outputs = Runner(None, task.studies, _Teller()), Outputs(folder / PAGE, folder / TABLES)
    named = [(each.scenario, each) for each in task.loaded]
    planning = PlanningTools(named, None, task.play, task.skill, task.seed, runner, outputs)
    tools: dict[str, Callable[[], tuple[object, Report]]] = {
        "balance": lambda: planning.balance(BalanceRequest(**task.options)),
        "stress": lambda: planning.stress(StressRequest(**task.options)),
        "compare": lambda: planning.compare(task.options["vary"], None),
        "night": lambda: planning.night(NightRequest(**task.options)),
        "simulate": lambda: planning.simulate(None, None),
    }
    found, report = tools[task.tool]()
    news: dict[str, Any] = {"title": report.title, "verdict": report.verdict, "basis": report.sections[0].basis}
    news |= {"settled": how_settled(report.sample.odds.study), "about": "", "offers": [], "scenarios": []}
    news["party"] = [side.name for side in party_sides(task.loaded[0].scenario)]
    if isinstance(found, Balance | Night):
        parts: Sequence[Offer | Encounter] = found.offers if isinstance(found, Balance) else found.encounters
        news |= {"about": report.sections[0].about, "offers": [_card_of(each, found.play) for each in parts]}
        news |= {"scenarios": [scenario_document(each.scenario) for each in parts]}
    return news


def _card_of(part: Offer | Encounter, play: str) -> dict[str, Any]:
    """What the page shows of an offer, or of one fight in a night."""
    heading, roster = (shape_of(part), roster_of(part)) if isinstance(part, Offer) else (part.name, listed(part.roster))
    own, odds = getattr(part, play), "No night got this far."
    if own:
        wins = f"The party wins {percent(own.win, 0)} with {play} play.{if_they_play(vars(part), play)}"
        odds = f"{wins} {risk_of(own)} {cost_of(own)}"
    return {"heading": heading, "roster": roster, "misses": missed(part.misses).lower(), "odds": odds}
