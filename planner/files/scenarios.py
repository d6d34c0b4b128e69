"""Reading a scenario, with every problem in it reported at once."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from planner import limits
from planner.core.bounds import around
from planner.core.policy import policy_names
from planner.direction.direction import Direction
from planner.direction.temperaments import Temperament
from planner.errors import ScenarioError, suggestion
from planner.files.cross_checks import check_across_sides
from planner.files.documents import read_bytes
from planner.files.importers.detection import recognise
from planner.files.importers.results import Imported, ImportReport, Recognised
from planner.files.library import known_encounters, known_parties, slug
from planner.files.members import included_path, placed, read_included, read_members
from planner.files.tables import Place, is_yes, known_keys, label, plain_keys, read_table
from planner.keys import Goal, Name, Square, Tag, TomlTable, Turns
from planner.model.powers import Catalogue
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Options, Sheet
from planner.rules.common.fight import RuleSet
from planner.rules.registry import find_rule_set, rule_set_names
from planner.words import numeral

FORMAT = 1
_PARTY, _MEMBER = "a party", "one member"


class ScenarioTable(TomlTable):
    format: Turns = FORMAT
    name: Name | None = None
    description: str = ""
    rules: Tag
    options: dict[str, Any] = {}  # noqa: RUF012
    temperaments: dict[Tag, Temperament] = {}  # noqa: RUF012
    bounds: Annotated[tuple[Square, ...], Field(min_length=2, max_length=2)] | None = None
    sides: list[Any]


class SideTable(Direction):
    name: Name
    players: bool = False
    policy: Tag | None = None
    team: Name | None = None
    goal: Goal | None = None
    survive: Turns | None = None
    members: list[Any]


class Loaded(NamedTuple):
    scenario: Scenario
    reports: list[ImportReport]
    """Of the files that it imports."""


def load_scenario(
    source: str | Path, party: str | Path | None = None, options: Mapping[str, Any] | None = None
) -> Scenario:
    """Read a scenario from its file or its name. Raises ScenarioError with every problem in it."""
    return load_with_reports(source, party, options).scenario


def load_with_reports(source: str | Path, party: str | Path | None, options: Mapping[str, Any] | None) -> Loaded:
    """The same as `load_scenario`, with the account of each file that it imports."""
    path = _find(source)
    place = Place(str(path), [])
    document = scenario_keys(read_bytes(path), path)
    if part := _part_of_a_fight(plain_keys(document, Place("", []))):
        fix = f'To put it in a fight, give it as the party: "antagonist check SCENARIO --party {path}".'
        raise ScenarioError([f"{path}: is {part}, not a scenario. {fix}"])
    scenario = read_scenario(document, path.stem, path.parent, place, Path(party) if party else None, options or {})
    reports = [found.report for found in place.opened.values() if isinstance(found, Imported)]
    return Loaded(place.checked(scenario), reports)


def _part_of_a_fight(keys: Mapping[str, Any]) -> str | None:
    if "sides" in keys:
        return None
    return _PARTY if "members" in keys else _MEMBER if keys.keys() & {"actions", "traits", "use"} else None


def scenario_keys(data: bytes, path: Path) -> dict[str, Any]:
    """The keys in a scenario's file. Raises ScenarioError if it is some other kind of file."""
    found = recognise(data, path)
    if isinstance(found, Recognised):
        fix = f'"antagonist import {path} --into SCENARIO" adds it to one.'
        raise ScenarioError([f"{path}: is {found.format}, not a scenario. {fix}"])
    return found


def scenario_from(
    document: Mapping[str, Any],
    name: str,
    folder: Path | None = None,
    is_finished: bool = True,
    powers: Catalogue | None = None,
) -> Scenario:
    """With no folder it did not come from the user's own disk, and so may name no file.

    `powers` stand in for the catalogue.
    """
    place = Place(name, [], catalogues={} if powers is None else dict.fromkeys(rule_set_names(), powers))
    return place.checked(read_scenario(document, Path(name).stem or "Fight", folder, place, None, {}, is_finished))


def read_scenario(
    document: Mapping[str, Any],
    name: str,
    folder: Path | None,
    place: Place,
    party: Path | None,
    options: Mapping[str, Any],
    is_finished: bool = True,
) -> Scenario | None:
    """One that is not finished may lack sides, and its sides may lack members."""
    _refuse_newer_format(document, place)
    table = read_table(ScenarioTable, document, place)
    if table is None:
        return None
    if table.rules not in (known := rule_set_names()):
        place.at("rules").report(f'"{table.rules}" is not a rule set here. {suggestion(table.rules, known)}')
        return None
    rule_set = find_rule_set(table.rules)
    chosen = _read_options(rule_set, table.options, options, place)
    if not 2 * is_finished <= len(table.sides) <= limits.MAX_SIDES:
        fix = " Add an enemy, or give this file to another scenario with --party." * (len(table.sides) == 1)
        limit = f"a fight has from 2 sides to a limit of {limits.MAX_SIDES}, not {len(table.sides)}."
        place.at("sides").report(limit + fix)
    sides = [
        read_side(written, rule_set, folder, place.at(label("side", written, index)))
        for index, written in enumerate(table.sides[: limits.MAX_SIDES])
        if is_finished or not _is_empty(written, place)
    ]
    whole = [side for side in sides if side]
    if party:
        whole = _with_party(whole, party, rule_set, place)
    bounds = around(table.bounds) if table.bounds else None
    scenario = Scenario(
        table.name or name, rule_set.name, chosen, tuple(whole), table.description, table.temperaments, bounds
    )
    check_across_sides(scenario, place, all(sides), is_finished)
    return scenario


def _find(source: str | Path) -> Path:
    path, bundled = Path(source), known_encounters()
    try:
        is_there = path.exists() and not path.is_dir()
    except OSError:
        is_there = False
    if is_there:
        return path
    name = slug(str(source).removesuffix(".toml"))
    if name not in bundled:
        nearby = [file.name for file in Path().glob("*.toml")]
        fix = suggestion(str(source), [*bundled, *nearby])
        raise ScenarioError([f"{source}: there is no such file or bundled encounter. {fix}"])
    return bundled[name]


def _refuse_newer_format(document: Mapping[str, Any], place: Place) -> None:
    """A newer file's keys would only give misleading problems, so it gets this one alone."""
    written = numeral(str(plain_keys(document, place).get("format", FORMAT))).removesuffix(".0")
    if written.isdecimal() and (len(written) > 9 or int(written) > FORMAT):
        place.at("format").report(f"{written[:20]} is newer than this version reads ({FORMAT}). Update Antagonist.")
        raise ScenarioError(place.problems)


def _read_options(rule_set: RuleSet, written: Mapping[str, Any], changes: Mapping[str, Any], place: Place) -> Options:
    own = read_table(rule_set.options, written, place.at("options")) or rule_set.options()
    changed = read_table(rule_set.options, changes, place.in_file("").at("option")) or rule_set.options()
    return own.model_copy(update=changed.model_dump(exclude_unset=True))


def _is_empty(side: Any, place: Place) -> bool:
    return isinstance(side, Mapping) and not any(map(plain_keys(side, place).get, ("members", "file")))


def read_side(written: Any, rule_set: RuleSet, folder: Path | None, place: Place, seat: str = "") -> Side | None:
    """`seat` is the side to take from a roster of several, if this one has no name."""
    if not isinstance(written, Mapping):
        place.report("must be a table. Start it with [[sides]].")
        return None
    keys = known_keys(written, [*SideTable.model_fields, "file"], place, SideTable.misplaced_keys())
    members_place = place
    if "file" in keys:
        path = included_path(folder, keys.pop("file"), place)
        included = _read_side_file(path, rule_set, place.at("file"), seat) if path else None
        if path is None or included is None:
            return None
        if "members" not in keys:
            folder, members_place = path.parent, place.in_file(path)
        place = place if keys else members_place
        keys = {"name": path.stem} | included | keys
    table = read_table(SideTable, keys, place)
    members = _read_roster(keys.get("members"), rule_set, folder, members_place, str(keys.get("name", "")))
    if table is None:
        return None
    if table.goal and not rule_set.has_goals:
        place.at("goal").report(f"{rule_set.name} combat has no progress to make. Remove it, or give survive.")
    if table.policy and table.policy not in policy_names():
        place.at("policy").report(f'"{table.policy}" is not a policy. {suggestion(table.policy, policy_names())}')
    return Side(table.name, members, table.players, table.policy, table.team, table.goal, table.survive, table.alone())


def _read_side_file(path: Path, rule_set: RuleSet, place: Place, seat: str) -> dict[str, Any] | None:
    """A side's own file, one member's, the players' side of a whole scenario, or a file to import."""
    document = read_included(path, rule_set, place)
    if document is None:
        return None
    if isinstance(document, Imported):
        name = document.sides[0] if len(document.sides) == 1 else seat if document.sides else ""
        return {"name": name or path.stem, "members": [{"file": path.name}]}
    inside = place.in_file(path)
    _refuse_newer_format(document, inside)
    keys = plain_keys(document, inside)
    if _part_of_a_fight(keys) == _MEMBER:
        return {"name": path.stem, "members": [{"file": path.name}]}
    if isinstance(keys.get("sides"), list):
        sides = [plain_keys(side, inside) for side in keys["sides"] if isinstance(side, Mapping)]
        players = [side for side in sides if is_yes(side.get("players")) or len(sides) == 1]
        if len(players) != 1:
            inside.report("has several sides. Mark just one of them with players = true.")
            return None
        keys = players[0]
    for key in ("format", "rules", "description"):
        keys.pop(key, None)
    hints = SideTable.misplaced_keys() | {"file": "a side's own file cannot name another. List its members here."}
    return known_keys(keys, list(SideTable.model_fields), inside, hints)


def _read_roster(written: Any, rule_set: RuleSet, folder: Path | None, place: Place, side: str) -> tuple[Sheet, ...]:
    if not isinstance(written, list):
        return ()
    if not 0 < len(written) <= limits.MAX_MEMBERS:
        place.at("members").report(f"a side has from 1 member to a limit of {limits.MAX_MEMBERS}, not {len(written)}.")
        return ()
    sheets: list[Sheet] = []
    for index, entry in enumerate(written):
        here = place.at(label("member", entry, index))
        if isinstance(entry, Mapping):
            sheets += read_members(entry, rule_set, folder, here, side)
            if len(sheets) > 2 * limits.MAX_MEMBERS:
                break
        else:
            here.report('must be a table, such as { use = "thug" }.')
    return tuple(sheets)


def read_party(path: Path, rule_set: RuleSet, place: Place, seat: str = "") -> Side | None:
    """Read a file of members as a side, and report its problems at `place`."""
    return read_side({"file": str(path)}, rule_set, Path(), place.in_file("").at("party"), seat)


def _with_party(sides: list[Side], path: Path, rule_set: RuleSet, place: Place) -> list[Side]:
    """The party takes over the players' place, team and aim."""
    players = [side for side in sides if side.players]
    path = path if path.exists() else known_parties(rule_set.name).get(slug(str(path)), path)
    party = read_party(path, rule_set, place, players[0].name if players else "")
    if not players and not place.problems:
        place.report("has no players for the party to replace. Mark a side with players = true.")
    if party is None or not players:
        return sides
    members = party.members
    if players[0].members and (start := players[0].members[0].position):
        members = placed(members, start)
    seat = replace(players[0], name=party.name, members=members, policy=party.policy, direction=party.direction)
    return [seat if side is players[0] else side for side in sides if side is players[0] or not side.players]
