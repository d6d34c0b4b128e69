"""From a written member, with its `use`, `file` and `count`, to sheets."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple

from planner.errors import ScenarioError, suggestion
from planner.files.documents import read_bytes
from planner.files.importers.detection import recognise, strangeness
from planner.files.importers.results import Imported, Recognised, Row
from planner.files.library import bundled_blocks, slug, stat_blocks
from planner.files.powers import catalogue_of
from planner.files.tables import Place, known_keys, plain_keys, read_table
from planner.keys import Count, Name, TomlTable
from planner.limits import MAX_MEMBERS, MAX_NAME
from planner.model.sheets import Sheet
from planner.rules.common.fight import RuleSet
from planner.rules.registry import find_rule_set
from planner.words import plain, stem_of

_MERGED_BY_KEY = ("traits", "resources")
_LONGEST_CHAIN = 10
SIDES_APART = 10
MEMBERS_APART = 2


class Source(TomlTable):
    use: Name | None = None
    file: str | None = None
    count: Count = 1


class MemberEntry(NamedTuple):
    """A member's keys laid over those of what it is based on."""

    table: dict[str, Any]
    how_many: int
    place: Place


def read_members(
    written: Mapping[str, Any], rule_set: RuleSet, folder: Path | None, place: Place, side: str = ""
) -> list[Sheet]:
    """The sheets that one entry stands for. Empty if its problems leave none. With no folder, it may name no file."""
    entries = _gather(written, rule_set, folder, place, (), side)
    sheets = (each for sheet, count in _read(entries, rule_set) for each in numbered(sheet, count))
    return list(islice(sheets, MAX_MEMBERS + 1))


def read_row(row: Row, rule_set: RuleSet, path: Path, folder: Path | None, place: Place) -> list[tuple[Sheet, int]]:
    """The sheet and the count of one member that was imported from this path."""
    return _read(_gather(row.written, rule_set, folder, place.at(*row.steps), (path.absolute(),)), rule_set)


def numbered(sheet: Sheet, count: int) -> list[Sheet]:
    """This many copies of a sheet, as Thug 1, Thug 2 and so on. One alone keeps its name."""
    return [sheet] if count == 1 else [renamed(sheet, f"{sheet.name} {n + 1}") for n in range(count)]


def read_entries(entries: Iterable[Mapping[str, Any]], rules: str) -> list[Sheet]:
    """The sheets of entries that were typed, and belong to no file. All their problems are raised together."""
    rule_set, place = find_rule_set(rules), Place("", [])
    sheets = [sheet for written in entries for sheet in read_members(written, rule_set, None, place)]
    place.raise_problems()
    return sheets


def renamed(sheet: Sheet, name: str) -> Sheet:
    """A number at its end is kept, however long the name."""
    stem, space, number = name.rpartition(" ")
    short = stem[: MAX_NAME - len(number) - 1].strip() + space + number if len(name) > MAX_NAME else name
    return sheet.model_copy(update={"name": short})


def with_free_names(sheets: Iterable[Sheet], names: Iterable[str]) -> list[Sheet]:
    """A fourth thug is Thug 4."""
    taken, named = {name.casefold() for name in names}, []
    for sheet in sheets:
        name, stem, number = sheet.name, stem_of(sheet.name), 1
        while name.casefold() in taken or (name == stem and f"{stem} 1".casefold() in taken):
            number += 1
            name = f"{stem} {number}"
        taken.add(name.casefold())
        named.append(renamed(sheet, name))
    return named


def included_path(folder: Path | None, file: object, place: Place) -> Path | None:
    """The path of a file that another names. With no folder to look in, that is reported."""
    if folder and folder == place.uploads:
        if (path := folder / upload_name(str(file))).exists():
            return path
        place.at("file").report(f"names {str(file)[:80]}, which was not uploaded. Choose the files together.")
        return None
    if folder is None:
        place.at("file").report("cannot be used here, where no other file is at hand. Write its contents in its place.")
    return folder and folder / str(file)


def upload_name(file: str) -> str:
    """An upload has no folder, and may come from a system in which letter case means nothing."""
    return re.sub(r"[^\w.-]|^\.*$", "_", PureWindowsPath(file).name.casefold())[-100:]


def laid_over_its_base(written: Mapping[str, Any], rule_set: RuleSet) -> dict[str, Any]:
    """A member's keys with those of its stat block, and without `use`. With no such block, they are unchanged."""
    base = _gather({"use": written["use"]}, rule_set, None, Place("", []), ()) if "use" in written else []
    own = {key: value for key, value in written.items() if key != "use"}
    return _laid_over(base[0].table, own, Place("", [])) if base else dict(written)


def read_included(path: Path, rule_set: RuleSet, place: Place) -> Imported | dict[str, Any] | None:
    """Its own keys, or what is imported from it. None if it has a problem."""
    if path not in place.opened:
        place.opened[path] = None
        try:
            found = recognise(read_bytes(path), path)
        except ScenarioError as error:
            place.report(str(error))
            return None
        if isinstance(found, Recognised):
            imported = found.read(rule_set, place.in_file(path))
            place.opened[path] = imported if imported.rows else None
        elif strange := strangeness(found, rule_set):
            place.report(f"{path}: {strange}")
        else:
            place.opened[path] = found
    opened: Imported | dict[str, Any] | None = place.opened[path]
    return opened


def _read(entries: list[MemberEntry], rule_set: RuleSet) -> list[tuple[Sheet, int]]:
    read = (
        (read_table(rule_set.sheet, table, place, catalogue_of(rule_set, place)), count)
        for table, count, place in entries
    )
    return [(sheet, count) for sheet, count in read if sheet]


def _gather(
    written: Mapping[str, Any],
    rule_set: RuleSet,
    folder: Path | None,
    place: Place,
    chain: tuple[Path, ...],
    side: str = "",
) -> list[MemberEntry]:
    """Only a roster gives more than one."""
    known = [*rule_set.sheet.model_fields, *Source.model_fields]
    table = known_keys(written, known, place, rule_set.sheet.misplaced_keys())
    source = read_table(Source, {key: table.pop(key) for key in Source.model_fields if key in table}, place)
    if source is None or (source.use is None and source.file is None):
        return [MemberEntry(table, source.count if source else 1, place)]
    path = _path_of(source, rule_set, folder, place, chain)
    if path is None:
        return []
    if path.absolute() in chain or len(chain) >= _LONGEST_CHAIN:
        place.report(f"{path.name} is based on itself, through use or file. Break the loop.")
        return []
    found, entries = read_included(path, rule_set, place.at("file" if source.file else "use")), []
    for row in _rows_of(found, table.get("name"), None if chain else side, place.at("file")):
        inside = place.in_file(path).at(*row.steps)
        for base in _gather(row.written, rule_set, path.parent, inside, (*chain, path.absolute())):
            is_row = isinstance(found, Imported)
            count = base.how_many if is_row and "count" not in source.model_fields_set else source.count
            here = base.place if is_row and not table else place.at(f"from {path.name}")
            entries.append(MemberEntry(_laid_over({"name": path.stem} | base.table, table, place), count, here))
    return entries


def _rows_of(found: Imported | dict[str, Any] | None, name: object, side: str | None, place: Place) -> list[Row]:
    """Of a roster, the row with this name or else the rows of this side. With no side, only one will do."""
    if not isinstance(found, Imported):
        return [] if found is None else [Row(found)]
    if len(found.rows) == 1:
        return found.rows
    if name is None and side is not None:
        rows = [row for row in found.rows if len(found.sides) < 2 or plain(row.side or "") == plain(side)]
        fix = f'has no side "{side}". Name this side after one of its own. {suggestion(side, found.sides)}'
    else:
        names = [str(row.written.get("name", "")) for row in found.rows]
        rows = [row for row, own in zip(found.rows, names, strict=True) if plain(own) == plain(str(name))][:1]
        fix = f"has several members. Give the name of one. {suggestion(str(name or ''), names)}"
    if not rows:
        place.report(f"{found.report.file} {fix}")
    return rows


def _path_of(
    source: Source, rule_set: RuleSet, folder: Path | None, place: Place, chain: tuple[Path, ...]
) -> Path | None:
    if source.use is None:
        return included_path(folder, source.file, place)
    if source.file is not None:
        place.at("file").report("cannot go with use. Keep one of the two.")
        return None
    blocks = stat_blocks(rule_set.name)
    # A user's block may build on the bundled one that it replaces.
    blocks |= {name: path for name, path in bundled_blocks(rule_set.name).items() if blocks[name].absolute() in chain}
    if slug(source.use) not in blocks:
        fix = suggestion(slug(source.use), blocks)
        place.at("use").report(f'there is no {rule_set.name} stat block "{source.use}". {fix}')
    return blocks.get(slug(source.use))


def _laid_over(base: dict[str, Any], changes: dict[str, Any], place: Place) -> dict[str, Any]:
    table = base | changes
    for key in _MERGED_BY_KEY:
        if isinstance(base.get(key), dict) and isinstance(changes.get(key), dict):
            table[key] = plain_keys(base[key], place.at(key)) | plain_keys(changes[key], place.at(key))
    return table


def behind(position: Sequence[float]) -> list[int]:
    """A position just behind another."""
    return [round(position[0]), round(position[1]) + MEMBERS_APART]


def placed(sheets: Iterable[Sheet], start: Sequence[float]) -> tuple[Sheet, ...]:
    """Those who have no position stand in a line from this one."""
    lined_up = []
    for sheet in sheets:
        lined_up.append(sheet if sheet.position else sheet.model_copy(update={"at": tuple(start)}))
        start = behind(lined_up[-1].position or start)
    return tuple(lined_up)
