"""A report as one page that needs nothing else, and as a spreadsheet."""

import csv
import io
import re
import zlib
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from planner.analysis.planning.samples import Difference
from planner.analysis.reports import drawing
from planner.analysis.reports.calls import Call
from planner.analysis.reports.fights import fight_sections, told_fights
from planner.analysis.reports.parts import Cell, Chance, Report, Section, played_by
from planner.errors import AntagonistError
from planner.files.disk import make_folder, refuse_existing, write_new, write_whole, writing_to
from planner.files.writing import as_toml, scenario_document
from planner.model.scenario import Scenario
from planner.words import printable, settings

if TYPE_CHECKING:
    from jinja2 import Template

_CHECK = re.compile(rb"check [0-9a-f]{8}")
SIGNATURE = "\ufeffAntagonist report"
"""The mark tells a spreadsheet that the file is UTF-8."""
NO_CHECK = "check 00000000"
"""Holds the place of the check that tells whether a report has been edited."""

# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20].*|[\W\d]*\d(e\d+)?[\W\d]*|true|false", re.IGNORECASE | re.DOTALL
)


@dataclass(frozen=True)
class Outputs:
    """Checked when they are named, so that no long run is wasted."""

    html: str | Path | None = None
    csv: str | Path | None = None
    scenario: str | Path | None = None
    folder: str | Path | None = None
    """For several scenarios. It must be new, or hold none."""

    def __post_init__(self) -> None:
        if self.folder and (Path(self.folder).is_file() or any(Path(self.folder).glob("*.toml"))):
            raise AntagonistError(f"{self.folder} is a file or holds scenarios already. Name a new folder.")
        named = ((self.html, True), (self.csv, True), (self.scenario, False))
        paths = [_writable(Path(path), is_a_report) for path, is_a_report in named if path is not None]
        if len(set(paths)) < len(paths):
            raise AntagonistError("Each output needs a file of its own.")

    def write_scenario(self, scenario: Scenario) -> None:
        """Write the scenario, if a file was asked for. Raises AntagonistError if that exists already."""
        if self.scenario:
            write_new({Path(self.scenario): as_toml(scenario_document(scenario))})

    def write_scenarios(self, scenarios: Mapping[str, Scenario]) -> None:
        """Write these by their file names, if a folder was asked for."""
        if self.folder:
            make_folder(Path(self.folder))
            write_new({Path(self.folder, name): as_toml(scenario_document(each)) for name, each in scenarios.items()})

    def write_report(self, report: Report, call: Call) -> None:
        """Write the report as a page and as a spreadsheet, for each that was asked for."""
        for path, render in ((self.html, _as_page), (self.csv, _as_spreadsheet)):
            if path:
                text = _sealed(render(report, call).encode(errors="replace"))
                # It may have been edited while the fights were played.
                _writable(Path(path), is_a_report=True)
                write_whole(Path(path), text)


def _as_page(report: Report, call: Call) -> str:
    sample, odds = report.sample, report.sample.odds
    own_file = [name for name, each in report.files.items() if _is_same_fight(each, sample.scenario)][:1]
    files = {**call.files, **report.files}
    sources, loading = (
        (own_file, {"no_study": call.loading.get("no_study")}) if own_file else (call.names[:1], call.loading)
    )
    replay = {"seed": odds.seed, "policy": odds.policies, "skill": None if own_file else call.options.get("skill")}
    return _template().render(
        report=report,
        check=NO_CHECK,
        fight=fight_sections(sample),
        # No command replays a fight to which the party comes worn.
        told_fights=[
            (each, None if sample.arrivals else Call("run", sources, {"fight": each.number} | replay, loading))
            for each in told_fights(report.replayable or sample)
        ],
        command=str(call),
        files={
            name: b64encode(as_toml(scenario_document(each)).encode(errors="replace")).decode()
            for name, each in files.items()
        },
        facts=_facts(report)[1:],
    )


def _as_spreadsheet(report: Report, call: Call) -> str:
    facts = [("Verdict", report.verdict), *_facts(report), ("Command", str(call))]
    return as_csv(facts, [*report.sections, *fight_sections(report.sample), *report.caveats])


def _is_same_fight(one: Scenario, other: Scenario) -> bool:
    return [side.members for side in one.sides] == [side.members for side in other.sides]


def _facts(report: Report) -> list[tuple[str, str | int]]:
    odds = report.sample.odds
    return [
        ("Title", report.title),
        ("Rules", report.sample.scenario.rules),
        ("Seed", odds.seed),
        ("Policies", played_by(odds.policies)),
        ("Options", settings(odds.options)),
        ("Made with", f"Antagonist {odds.version}"),
    ]


def _writable(path: Path, is_a_report: bool) -> Path:
    """An earlier report may be replaced, if it is just as it was written. Nothing else is."""
    with writing_to(path):
        if not path.parent.is_dir():
            raise AntagonistError(f"{path} cannot be written: there is no folder {path.parent}.")
        if not (is_a_report and path.is_file()):
            refuse_existing([path])
        elif (old := path.read_bytes()) and not (_CHECK.search(old) and _sealed(old) == old):
            raise AntagonistError(
                f"{path} exists already, and is not a report as Antagonist left it, so it is untouched. "
                "Choose another name."
            )
        return path.resolve()


def _sealed(report: bytes) -> bytes:
    """With a check of its own bytes in it, which any edit spoils."""
    blank = _CHECK.sub(NO_CHECK.encode(), report, count=1)
    return _CHECK.sub(b"check %08x" % zlib.crc32(blank), report, count=1)


@cache
def _template() -> "Template":
    from planner.analysis.reports.templating import templates_of

    pages = templates_of("planner.analysis.reports", lambda value: printable(value) if type(value) is str else value)
    return pages.get_template("report.html", globals={"drawing": drawing})


def as_csv(facts: Sequence[tuple[str, str | int]], sections: Sequence[Section]) -> str:
    """Some facts, and then each section under its heading."""
    rows: list[Sequence[Cell]] = list(facts)
    for section in sections:
        rows += [(), (section.heading, section.about, section.basis), *_table(section)]
    text = io.StringIO()
    csv.writer(text).writerows([(SIGNATURE, NO_CHECK), *(list(map(_as_written, row)) for row in rows)])
    return text.getvalue()


def _table(section: Section) -> Iterator[Sequence[Cell]]:
    """Chances and differences are fractions. One with an interval takes three columns."""
    is_wide = [any(len(_numbers(row[place])) == 3 for row in section.rows) for place in range(len(section.headers))]
    if section.rows:
        ends = (("", ", low", ", high") if wide else ("",) for wide in is_wide)
        yield [f"{header}{end}" for header, its_ends in zip(section.headers, ends, strict=True) for end in its_ends]
    for row in section.rows:
        yield [
            n for cell, wide in zip(row, is_wide, strict=True) for n in (*_numbers(cell), None, None)[: 1 + 2 * wide]
        ]


def _numbers(cell: Cell) -> tuple[Cell, ...]:
    if isinstance(cell, Chance):
        return cell.value, *(cell.interval or ())
    return (cell.change, *cell.interval) if isinstance(cell, Difference) else (cell,)


def _as_written(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return "'" * bool(_NOT_TEXT.fullmatch(cell)) + printable(cell)
    return round(cell, 4) if isinstance(cell, float) else cell
