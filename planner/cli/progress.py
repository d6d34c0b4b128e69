"""How a long run is going, on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from planner import words
from planner.analysis.runner import Runner, Watcher
from planner.cli.output import console
from planner.diagnostics import COMPILING

_LONG_SECONDS = 10


class ProgressBar(Watcher):
    stops_on_interrupt = True

    def __init__(self, doing: str = "Fighting") -> None:
        self.screen, self.has_said_compiling = console(stderr=True), False
        self.total, self.began, self.has_said_how_long = 0, time.monotonic(), False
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
        self.has_said_compiling, self.total = True, 0  # The wait says nothing of how long the rest will take.

    def slow_run(self, fights: int, estimate_seconds: Callable[[], float]) -> None:
        wait, self.has_said_how_long = _span(estimate_seconds()), True
        self.screen.print(
            f"Without compiled code, {fights:,} fights will take about {wait}. Ctrl-C gives the odds so far."
        )

    def progress(self, done: int, total: int) -> None:
        self.stage(self.doing, done, total)

    def stage(self, doing: str, done: int, total: int) -> None:
        self.bar.update(self.task, description=words.printable(doing), completed=done, total=total, visible=True)
        if total != self.total:
            self.total, self.began = total, time.monotonic()
        spent = time.monotonic() - self.began
        if (
            spent > _LONG_SECONDS
            and done
            and (left := spent * (total - done) / done) > _LONG_SECONDS
            and not self.has_said_how_long
        ):
            self.screen.print(f"This is long work, with roughly {_span(left)} to go. Ctrl-C stops it.")
            self.has_said_how_long = True


def _span(seconds: float) -> str:
    if seconds > 7200:
        return words.counted(round(seconds / 3600), "hour")
    return (
        words.counted(round(seconds / 60), "minute")
        if seconds > 120
        else words.counted(max(round(seconds), 1), "second")
    )


@contextmanager
def watched(jobs: int | None, studies: bool, doing: str = "Fighting") -> Iterator[Runner]:
    """A runner whose progress is shown until the block ends."""
    watcher = ProgressBar(doing)
    with watcher.bar:
        yield Runner(jobs, studies, watcher)
