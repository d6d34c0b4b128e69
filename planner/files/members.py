"""From a written member, with its `use`, `file` and `count`, to sheets."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from planner.errors import ScenarioError, suggestion
from planner.files.documents import read_document
from planner.files.library import bundled_blocks, slug, stat_blocks
from planner.files.tables import Place, known_keys, plain_keys, read_table
from planner.rules.limits import MAX_NAME
from planner.rules.rule_set import RuleSet, find_rule_set
from planner.rules.sheets import Count, Name, Sheet, Table

_MERGED_BY_KEY = ("traits", "resources")
_LONGEST_CHAIN = 10


class Source(Table):
    use: Name | None = None
    file: str | None = None
    count: Count = 1


def read_members(written: Mapping[str, Any], rule_set: RuleSet, folder: Path | None, place: Place) -> list[Sheet]:
    """The sheets that one entry stands for. Empty if its problems leave none. With no folder, it may name no file."""
    gathered = _gather(written, rule_set, folder, place, ())
    if gathered is None:
        return []
    table, count, based_on = gathered
    sheet = read_table(rule_set.sheet, table, place.at(f"from {based_on}") if based_on else place)
    if sheet is None:
        return []
    return [sheet] if count == 1 else [renamed(sheet, f"{sheet.name} {n + 1}") for n in range(count)]


def read_entries(entries: Iterable[Mapping[str, Any]], rules: str) -> list[Sheet]:
    """The sheets of entries that were typed, and belong to no file. All their problems are raised together."""
    rule_set, place = find_rule_set(rules), Place("", [])
    sheets = [sheet for written in entries for sheet in read_members(written, rule_set, None, place)]
    if place.problems:
        raise ScenarioError(place.problems)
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
        name, stem, number = sheet.name, re.sub(r" \d+$", "", sheet.name), 1
        while name.casefold() in taken or (name == stem and f"{stem} 1".casefold() in taken):
            number += 1
            name = f"{stem} {number}"
        taken.add(name.casefold())
        named.append(renamed(sheet, name))
    return named


def included_path(folder: Path | None, file: object, place: Place) -> Path | None:
    if folder is None:
        place.at("file").report("cannot be used here, where no other file is at hand. Write its contents in its place.")
    return folder and folder / str(file)


def read_included(path: Path, place: Place) -> dict[str, Any] | None:
    try:
        return read_document(path)
    except ScenarioError as error:
        place.report(str(error))
        return None


def _gather(
    written: Mapping[str, Any], rule_set: RuleSet, folder: Path | None, place: Place, chain: tuple[Path, ...]
) -> tuple[dict[str, Any], int, str] | None:
    """An entry's keys laid over those of what it is based on, its count, and the name of that file."""
    known = [*rule_set.sheet.model_fields, *Source.model_fields]
    table = known_keys(written, known, place, rule_set.sheet.misplaced_keys())
    source = read_table(Source, {key: table.pop(key) for key in Source.model_fields if key in table}, place)
    if source is None or (source.use is None and source.file is None):
        return table, source.count if source else 1, ""
    path = _path_of(source, rule_set, folder, place, chain)
    if path is None:
        return None
    if path.absolute() in chain or len(chain) >= _LONGEST_CHAIN:
        place.report(f"{path.name} is based on itself, through use or file. Break the loop.")
        return None
    document = read_included(path, place.at("file" if source.file else "use"))
    if document is None:
        return None
    base = _gather(document, rule_set, path.parent, place.in_file(path), (*chain, path.absolute()))
    if base is None:
        return None
    return _laid_over({"name": path.stem} | base[0], table, place), source.count, path.name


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
