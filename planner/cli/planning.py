"""The planning commands: their progress, and their reports in a terminal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from planner.analysis.planning.plays import TYPICAL
from planner.analysis.planning.results import Finding, Night
from planner.analysis.planning.standards import costs_file
from planner.analysis.reports.parts import Cell, Report, Section
from planner.analysis.reports.publishing import Outputs
from planner.analysis.tools import PlanningTools
from planner.cli.options import open_with_reports, policies_for
from planner.cli.output import console, print_json, provenance, say, say_written, table
from planner.cli.progress import watched
from planner.files.disk import write_new
from planner.table.shelf import Shelf


@dataclass(frozen=True)
class Shared:
    """The options that all the planning commands take."""

    play: str | None
    skill: float | None
    jobs: int | None
    studies: bool
    seed: int
    policy: list[str] | None
    party: Path | None
    option: list[str] | None
    as_json: bool
    verbose: bool


def carry_out(
    sources: Sequence[str], shared: Shared, outputs: Outputs, work: Callable[[PlanningTools], tuple[Finding, Report]]
) -> None:
    """Load the scenarios, do some planning on them with a progress bar, and print the result."""
    loaded = [(each, open_with_reports(each, shared.party, shared.option, shared.verbose)) for each in sources]
    # One bare name suits scenarios whose sides have different names.
    is_bare = len(shared.policy or ()) == 1 and "=" not in "".join(shared.policy or ())
    policies = "".join(shared.policy or ()).strip() if is_bare else policies_for(loaded[0][1].scenario, shared.policy)
    loading = {"party": shared.party, "option": shared.option}
    with watched(shared.jobs, shared.studies) as runner:
        found, report = work(
            PlanningTools(loaded, policies, shared.play, shared.skill, shared.seed, runner, outputs, loading)
        )
    if shared.as_json:
        print_json(found.to_json())
        return
    say(report.title, "cyan")
    say(report.verdict, "bold")
    for section in (*report.sections, *report.caveats):
        _show(section)
    say()
    if found.play == TYPICAL and shared.skill is None and Shelf().names():
        say('Give "--skill table" to plan with the skill that your saved fights show.')
    if isinstance(found, Night) and found.target and not outputs.folder:
        say('Give "--out FOLDER" to write these fights as files.')
    written = (Path(outputs.folder, name) for name in report.files) if outputs.folder else ()
    say_written(outputs.scenario, *written, outputs.html, outputs.csv)
    provenance(found.seed, found.policies, found.options, found.version)


def write_costs(rules: str, path: Path, as_json: bool) -> None:
    """Copy a rule set's experience costs to a new file, for the user to edit."""
    write_new({path: costs_file(rules).read_text(encoding="utf-8")})
    if as_json:
        print_json({"files": [str(path)]})
    else:
        say(f"Wrote {path}. Edit it, then give it to stress with --costs.")


def _show(section: Section) -> None:
    say()
    say(section.heading, "cyan")
    say(section.about, indent=2)
    rows = [
        [_in_words(section, header, cell) for header, cell in zip(section.headers, row, strict=True)]
        for row in section.rows[: section.most_in_brief]
    ]
    width = sum(max(map(len, column)) + 2 for column in zip(section.headers, *rows, strict=True))
    if rows and width <= console().width:
        table(section.headers, rows)
    else:
        _show_stacked(section.headers, rows)
    if len(rows) < len(section.rows):
        say(f"... and {len(section.rows) - len(rows)} more, which --html, --csv and --json give.", indent=2)
    if section.basis:
        say(section.basis, "dim", indent=2)


def _show_stacked(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """For a table that is wider than the terminal."""
    for first, *rest in rows:
        say(first, "bold", indent=2)
        say(" · ".join(f"{header}: {cell}" for header, cell in zip(headers[1:], rest, strict=True) if cell), indent=4)


def _in_words(section: Section, header: str, cell: Cell) -> str:
    """A terminal has room for the intervals of one column."""
    interval = section.interval(cell) if header == section.bars else ""
    return section.figure(cell) + f" ({interval})" * bool(interval)
