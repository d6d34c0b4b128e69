"""How a long run is going, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from planner import words
from planner.analysis.runner import Runner, Watcher
from planner.cli.output import console
from planner.diagnostics import COMPILING


class ProgressBar(Watcher):
    stops_on_interrupt = True

    def __init__(self, doing: str = "Fighting") -> None:
        self.screen, self.has_said_compiling = console(stderr=True), False
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
        )
        self.bar = Progress(*columns, console=self.screen, transient=True, disable=not self.screen.is_terminal)
        self.doing, self.task = doing, self.bar.add_task(doing, visible=False)

    def compiling(self) -> None:
        if not self.has_said_compiling:
            self.screen.print(COMPILING)
        self.has_said_compiling = True

    def slow_run(self, fights: int, estimate_seconds: Callable[[], float]) -> None:
        seconds = estimate_seconds()
        wait = (
            words.counted(round(seconds / 60), "minute")
            if seconds > 120
            else words.counted(max(round(seconds), 1), "second")
        )
        self.screen.print(
            f"Without compiled code, {fights:,} fights will take about {wait}. Ctrl-C gives the odds so far."
        )

    def progress(self, done: int, total: int) -> None:
        self.stage(self.doing, done, total)

    def stage(self, doing: str, done: int, total: int) -> None:
        self.bar.update(self.task, description=words.printable(doing), completed=done, total=total, visible=True)


@contextmanager
def watched(jobs: int | None, studies: bool, doing: str = "Fighting") -> Iterator[Runner]:
    """A runner whose progress is shown until the block ends."""
    watcher = ProgressBar(doing)
    with watcher.bar:
        yield Runner(jobs, studies, watcher)
