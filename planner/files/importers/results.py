"""What an importer gives: members as they could be written, and an account of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from planner.files.tables import Place
from planner.rules.common.fight import RuleSet
from planner.words import printable

SUPPORTED = (
    "Antagonist imports Foundry VTT actors (Chronicles of Darkness, World of Darkness 5e), Progeny and Inconnu "
    "characters, rosters, and sheets of labels with values beside them in xlsx, CSV, text or a fillable PDF."
)
_MOST_NAMED = 12


@dataclass
class ImportReport:
    file: str
    format: str
    took: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    advice: str = ""
    marks: list[dict[str, str]] = field(default_factory=list)
    """Each has the `member` and the `key` that an assumption is about, and its `note`."""

    def parts(self) -> dict[str, list[str]]:
        """The notes under each heading that has any."""
        parts = {"Took": self.took, "Assumed": self.assumed, "Left out": self.left_out}
        return {heading: notes for heading, notes in parts.items() if notes}

    def lines(self) -> list[str]:
        """The whole report, as lines to print."""
        lines = [f"From {one_line(self.file, 200)}, {self.format}"]
        for heading, notes in self.parts().items():
            in_one = len(notes) == 1 or notes is self.took
            lines += [f"{heading}: {'; '.join(notes)}"] if in_one else [f"{heading}:", *(f"- {each}" for each in notes)]
        return [*lines, self.advice] if self.advice else lines


class Row(NamedTuple):
    written: dict[str, Any]
    side: str | None = None
    where: str = ""
    is_pc: bool = False
    """Whether it comes from a player's kind of sheet."""

    @property
    def steps(self) -> tuple[str, ...]:
        return (self.where,) if self.where else ()


@dataclass(frozen=True)
class Imported:
    rows: list[Row]
    report: ImportReport

    @property
    def sides(self) -> list[str]:
        return list(dict.fromkeys(row.side for row in self.rows if row.side))


@dataclass(frozen=True)
class Recognised:
    """A file whose format is known, not yet read."""

    format: str
    rules: str | None
    """None if it could be for any."""
    convert: Callable[[RuleSet, Place, ImportReport], list[Row]]
    likeliest: str | None = None
    """The rules to take it for, if it suits several."""

    def read(self, rule_set: RuleSet, place: Place) -> Imported:
        """Convert the file for a rule set. Its problems are reported at `place`."""
        report = ImportReport(place.file, self.format)
        if self.rules not in (None, rule_set.name):
            place.report(
                f"is {self.format}, which needs {self.rules} rules, and this fight has {rule_set.name}. {SUPPORTED}"
            )
            return Imported([], report)
        return Imported(self.convert(rule_set, place, report), report)


def one_line(text: str, longest: int = 80) -> str:
    """Text from a file, fit to be a name or to stand in a note."""
    return printable(" ".join(text[: 10 * longest].split()))[:longest].strip()


def named(names: Sequence[str]) -> str:
    """Names as a list for a note, cut short if they are many."""
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(map(one_line, names[:_MOST_NAMED])) + more
