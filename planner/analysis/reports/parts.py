"""What a report is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from planner.analysis.intervals import points
from planner.analysis.planning.samples import Difference, PartyOdds, Sample
from planner.analysis.results import Interval, cut_off_note
from planner.core.events import how_settled
from planner.model.scenario import Scenario
from planner.words import percent


@dataclass(frozen=True)
class Chance:
    value: float
    interval: Interval | None = None


Cell = str | int | float | Chance | Difference | None


@dataclass(frozen=True)
class Section:
    heading: str
    about: str = ""
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    bars: str = ""
    """The header of the column that is drawn as well."""
    chart: Literal["columns", "lines"] | None = None
    """Drawn in place of the table, against its first column."""
    basis: str = ""
    """The fights and the policies behind its figures."""
    most_in_brief: int | None = None
    """How many rows a terminal shows."""

    def figure(self, cell: Cell) -> str:
        """A cell as text, without its interval."""
        match cell:
            case Chance():
                return percent(cell.value, self._digits)
            case Difference():
                return points(cell.change)
            case float():
                return f"{cell:.1f}"
        return "" if cell is None else str(cell)

    def interval(self, cell: Cell) -> str:
        """The interval of a cell as text, if it has one."""
        match cell:
            case Chance(_, (low, high)):
                return " to ".join(percent(end, self._digits).removesuffix("%") for end in (low, high))
            case Difference(_, (low, high)):
                return f"{points(low)} to {points(high)}"
        return ""

    @cached_property
    def _digits(self) -> int:
        """Tenths of a point are shown only where every interval is narrow."""
        intervals = [cell.interval for row in self.rows for cell in row if isinstance(cell, Chance) and cell.interval]
        return int(max((high - low for low, high in intervals), default=1) < 0.05)


@dataclass(frozen=True)
class Report:
    title: str
    verdict: str
    sections: Sequence[Section]
    sample: Sample
    """The fight whose odds are shown in full, and from which fights are narrated."""
    subject: str = ""
    """Which fight that is, if there are several."""
    files: Mapping[str, Scenario] = field(default_factory=dict)
    """Scenarios that the reader may want to run, by file name."""
    not_modelled: Mapping[str, Sequence[str]] = field(default_factory=dict)
    replayable: Sample | None = None
    """The same fight as `simulate` plays it, if `sample` is not."""

    @property
    def headline(self) -> str:
        """The verdict, as far as the sentence that gives the odds."""
        return "".join(self.verdict.partition(" play.")[:2])

    @property
    def detail(self) -> str:
        return self.verdict.removeprefix(self.headline).strip()

    @property
    def caveats(self) -> list[Section]:
        rows = [(name, "; ".join(unread)) for name, unread in self.not_modelled.items()]
        about = "These are on a sheet, and count in no figure."
        study = self.sample.odds.study
        plans = Section("Game plans", how_settled(study), ("Side", "Plan"), list(study.plans.items()) if study else ())
        return [plans, *[Section("Not modelled", about, ("Sheet", "Has"), rows)] * bool(rows)]


def win_of(odds: PartyOdds | None) -> Chance | None:
    """The party's chance to win as a cell, or None if there are no odds."""
    return Chance(odds.win, odds.interval) if odds else None


def death_of(odds: PartyOdds) -> Chance:
    """The party's chance to lose someone, as a cell."""
    return Chance(odds.death, odds.death_interval)


def put_out_of(odds: PartyOdds) -> Chance:
    """The chance that one of the party is put out, as a cell."""
    return Chance(odds.put_out, odds.put_out_interval)


def about_play(skill: float) -> str:
    """What the kinds of play stand for."""
    return (
        "Experts play as the AI does. Casual players hit the weakest enemy, and leave their powers and Willpower "
        f"unused. Typical play is a model of people who think {percent(skill, 0)} of their moves through."
    )


def played_by(policies: Mapping[str, str]) -> str:
    """Each side with its policy, as a phrase."""
    return ", ".join(f"{side}: {name}" for side, name in policies.items())


def basis_of(*all_odds: PartyOdds | None) -> str:
    """Such as "400 to 2,500 fights. Coterie: fast, Hunters: fast." for each casting among these figures."""
    counts: dict[str, list[int]] = {}
    for odds in filter(None, all_odds):
        counts.setdefault(played_by(odds.policies), []).append(odds.fights)
    spans = {agents: " to ".join(f"{n:,}" for n in sorted({min(each), max(each)})) for agents, each in counts.items()}
    cut_off = max((odds.cut_off for odds in filter(None, all_odds)), default=0)
    basis = " ".join(f"{span} fights with {agents}." for agents, span in spans.items())
    return basis + cut_off_note(cut_off, "up to " * (len(all_odds) > 1))
