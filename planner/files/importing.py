"""From files to checked members, under the rule set that they turn out to need."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from planner.errors import ScenarioError
from planner.files.importers.detection import recognise, strangeness
from planner.files.importers.results import ImportReport, Recognised, Row, named
from planner.files.members import read_row
from planner.files.tables import Place, is_yes, label, plain_keys
from planner.limits import MAX_MEMBERS
from planner.model.sheets import Sheet
from planner.rules.common.fight import RuleSet
from planner.rules.registry import find_rule_set, rule_set_names
from planner.words import listed, plain


class Offered(NamedTuple):
    path: Path
    data: bytes
    folder: Path | None
    """None if it did not come from the user's own disk."""


@dataclass(frozen=True)
class Newcomer:
    sheet: Sheet
    count: int
    side: str | None
    report: ImportReport
    is_pc: bool


class Import(NamedTuple):
    rules: str
    newcomers: list[Newcomer]
    reports: list[ImportReport]


def import_files(files: Sequence[Offered], rules: str | None, uploads: Path | None = None) -> Import:
    """With no rules given, those that a character's game needs, or else the first that every file suits."""
    found = _recognised(files)
    needed = rules or next((each.rules for _, each in found if each.rules), None)
    if needed:
        return _read(found, find_rule_set(needed), uploads)
    fitting, failures = [], {}
    likeliest = [each.likeliest for _, each in found]
    for name in sorted(rule_set_names(), key=lambda name: -likeliest.count(name)):
        try:
            fitting.append(_read(found, find_rule_set(name), uploads))
        except ScenarioError as error:
            failures[name] = error
    if not fitting:
        name = min(failures, key=lambda name: (name not in likeliest, _misfit(failures[name])))
        first, *rest = failures[name].problems
        raise ScenarioError([f"{first} (Read under {name} rules, which it comes nearest to.)", *rest])
    if others := [other.rules for other in fitting[1:]]:
        for report in fitting[0].reports:
            report.assumed.append(f"{fitting[0].rules} rules, though it suits {listed(others)} too")
    return fitting[0]


def _misfit(error: ScenarioError) -> tuple[int, int]:
    """A column of another rule set's stops the reading early, so few problems need not mean a near fit."""
    return sum(" rules, and these are " in problem for problem in error.problems), len(error.problems)


def _recognised(files: Sequence[Offered]) -> list[tuple[Offered, Recognised]]:
    found, problems = [], list[str]()
    for file in files:
        try:
            content = recognise(file.data, file.path)
            found.append((file, content if isinstance(content, Recognised) else _one_of_ours(content, file.path)))
        except ScenarioError as error:
            problems += error.problems
    if problems:
        raise ScenarioError(problems)
    return found


def is_scenario(document: dict[str, Any]) -> bool:
    """Whether a file's keys are those of a whole scenario, and not of a party."""
    keys = set(map(plain, document))
    return bool(keys & {"sides", "rules"}) and "members" not in keys


def _one_of_ours(document: dict[str, Any], path: Path) -> Recognised:
    if is_scenario(document):
        raise ScenarioError([f"{path}: is a whole scenario already, so there is nothing to import. Open it as one."])
    keys = plain_keys(document, Place(str(path), []))
    rules = next((name for name in rule_set_names() if name == plain(str(keys.get("rules")))), None)
    return Recognised("a party" if "members" in keys else "a stat block", rules, partial(_own_rows, document))


def _own_rows(document: dict[str, Any], rule_set: RuleSet, place: Place, report: ImportReport) -> list[Row]:
    if strange := strangeness(document, rule_set):
        raise ScenarioError([f"{place.file}: {strange}"])
    keys = plain_keys(document, place)
    members = keys.get("members", [{"name": Path(place.file).stem} | keys])
    if not (isinstance(members, list) and members and all(isinstance(member, dict) for member in members)):
        place.at("members").report("must be a list of tables.")
        return []
    report.took.append("its members as they are" if "members" in keys else "it as it is")
    if unused := [key for key in keys if "members" in keys and key not in ("members", "format", "rules")]:
        report.left_out.append(f"the party's own keys: {named(unused)}")
    is_pc = is_yes(keys.get("players"))
    return [Row(member, None, label("member", member, index), is_pc) for index, member in enumerate(members)]


def _read(found: list[tuple[Offered, Recognised]], rule_set: RuleSet, uploads: Path | None) -> Import:
    everywhere, newcomers, reports = Place("", [], uploads=uploads), list[Newcomer](), []
    for file, recognised in found:
        place = everywhere.in_file(file.path)
        imported = recognised.read(rule_set, place)
        reports.append(imported.report)
        for row in imported.rows:
            read = read_row(row, rule_set, file.path, file.folder, place)
            newcomers += [Newcomer(sheet, count, row.side, imported.report, row.is_pc) for sheet, count in read]
            if sum(newcomer.count for newcomer in newcomers) > MAX_MEMBERS:
                place.report(f"brings the members past the limit of {MAX_MEMBERS}.")
                place.raise_problems()
    everywhere.raise_problems()
    return Import(rule_set.name, newcomers, reports)
