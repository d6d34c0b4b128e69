"""`simulate`: progress while it runs, and the odds when it is done."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from planner.analysis.odds import Interval, Odds
from planner.analysis.simulation import Watcher
from planner.cli.output import console, provenance, say, say_written, table
from planner.diagnostics import COMPILING
from planner.rules import words
from planner.rules.words import percent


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
        self.task = self.bar.add_task(doing, visible=False)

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
            f"This policy is not compiled: {fights:,} fights will take about {wait}. Ctrl-C gives the odds so far."
        )

    def progress(self, done: int, total: int) -> None:
        self.bar.update(self.task, completed=done, total=total, visible=True)

    def stage(self, doing: str, done: int, total: int) -> None:
        self.bar.update(self.task, description=words.printable(doing))
        self.progress(done, total)


def between(interval: Interval) -> str:
    return f"{percent(interval[0])} to {percent(interval[1])}"


def show(odds: Odds, unread: Mapping[str, Sequence[str]], written: Sequence[Path | None]) -> None:
    stopped = ", stopped early" if odds.stopped_by == "interrupt" else ""
    say(f"{odds.scenario}: {odds.fights:,} {'fight' if odds.fights == 1 else 'fights'}{stopped}", "bold")
    outcomes = [(f"Win for {name}", percent(side.win), between(side.interval)) for name, side in odds.sides.items()]
    outcomes.append(("Mutual", percent(odds.mutual), between(odds.mutual_interval)))
    outcomes.append(("Stalemate", percent(odds.stalemate), between(odds.stalemate_interval)))
    say()
    table(("Outcome", "Chance", "95% interval"), outcomes, right=("Chance",))
    say()
    risks = ("Down or dead", "Dead", "As good as dead")
    rows = [(name, m.side, *map(percent, (m.down, m.dead, m.as_good_as_dead))) for name, m in odds.members.items()]
    table(("Member", "Side", *risks), rows, right=risks)
    say()
    low, high = odds.turns.middle_80
    say(f"A fight takes {odds.turns.mean:.1f} turns on average; four in five take {low} to {high}.")
    if unread:
        say(f"Not modelled: {'; '.join(f'{words.listed(traits)} ({name})' for name, traits in unread.items())}.")
    say_written(*written)
    provenance(odds.seed, odds.policies, odds.options, odds.version)
