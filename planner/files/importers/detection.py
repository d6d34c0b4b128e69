"""Telling what a file is, from its content. It is taken as a tool's only on evidence particular to that tool."""

import json
import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from planner.errors import closest
from planner.files.documents import StrangeFileError, check_size, check_values, decode, is_json, parse_text, refusing
from planner.files.importers import chronicles, foundry, inconnu, labelled, progeny, wod5e
from planner.files.importers.characters import Character
from planner.files.importers.exports import Export
from planner.files.importers.grids import Grid, text_table
from planner.files.importers.labels import Labels
from planner.files.importers.results import SUPPORTED, ImportReport, Recognised, Row, named
from planner.files.importers.rosters import likeliest_rules, read_roster
from planner.files.powers import catalogue_of
from planner.files.tables import Place
from planner.limits import MAX_MEMBERS
from planner.rules.common.fight import RuleSet
from planner.words import plain

Reader = Callable[[Export, Character], None]
_ZIP, _PDF = b"PK\x03\x04", b"%PDF"
_TOOLS: dict[str, tuple[Callable[[Export], bool], Reader]] = {
    "a Progeny character": (progeny.is_progeny, progeny.read_character),
    "an Inconnu character": (inconnu.is_inconnu, inconnu.read_character),
}
_SYSTEMS: dict[str, tuple[Callable[[Export], bool], Reader, str]] = {
    "a Foundry VTT Chronicles of Darkness actor": (chronicles.is_chronicles, chronicles.read_actor, "collective"),
    "a Foundry VTT World of Darkness 5e actor": (wod5e.is_wod5e, wod5e.read_actor, "opposed"),
}
_OUR_OWN = ("sides", "members", "traits", "actions", "use", "file")


def recognise(data: bytes, path: Path) -> Recognised | dict[str, Any]:
    """A format that we import, or else the file's own keys. The path only names it."""
    with refusing(path):
        try:
            content = _content(data, path)
            if isinstance(content, Grid):
                return Recognised("a roster", None, partial(read_roster, content), likeliest_rules(content))
            if isinstance(content, Labels):
                convert = partial(_labelled, content)
                return Recognised("a character sheet", None, convert, labelled.likeliest_rules(content))
            return _pack(content, path) if isinstance(content, list) else _character_in(content, path) or content
        except StrangeFileError as error:
            raise ValueError(f"{error} {SUPPORTED}") from None


def strangeness(document: dict[str, Any], rule_set: RuleSet) -> str | None:
    """What to say of a file that has none of the keys that only ours have, and several that ours never do."""
    sheet, keys = rule_set.sheet, list(map(plain, document))
    ours = (*sheet.model_fields, *sheet.ATTRIBUTES, *sheet.OTHER_TRAITS, "count", "format", "rules", "options")
    strange = [key for key in keys[:100] if not closest(key, (*ours, *_OUR_OWN), 0.8)]
    if len(strange) < 2 - ("attributes" in keys) or set(keys) & set(_OUR_OWN):
        return None
    is_character = set(keys) & {"attributes", *sheet.ATTRIBUTES}
    what = "a character from another program" if is_character else "another program's file"
    return f"seems to be {what}, with the keys {named(list(document))}. {SUPPORTED}"


def _content(data: bytes, path: Path) -> Grid | Labels | dict[str, Any] | list[Any]:
    check_size(data)
    # These two libraries are slow to load.
    if data.startswith(_ZIP):
        from planner.files.importers.workbooks import workbook_table

        return workbook_table(data)
    if data.startswith(_PDF):
        from planner.files.importers.pdfs import pdf_labels

        return pdf_labels(data)
    text = decode(data)
    try:
        return parse_text(text, path)
    except ValueError:
        if found := _json_list(text) if is_json(text) else text_table(text):
            return found
        raise


def _json_list(text: str) -> list[Any]:
    """The entries of a list, or of a pack that has one on each line. Empty if it is neither."""
    lines = ",".join(filter(str.strip, text.split("\n")))
    try:
        entries: list[Any] = json.loads(text if text.lstrip().startswith("[") else f"[{lines}]")
    except ValueError:
        return []
    check_values(entries)
    return entries if len(entries) > 1 or re.match(r"\s*\[", text) else []


def _pack(entries: list[Any], path: Path) -> Recognised:
    """In a pack, a later line replaces or deletes an earlier one with the same `_id`."""
    tables = [each for each in entries if isinstance(each, dict)]
    latest = {str(each.get("_id") or place): each for place, each in enumerate(tables)}
    exports = [Export(each, Place(str(path), [])) for each in latest.values() if not each.get("$$deleted")]
    actors = [each for each in exports if foundry.is_foundry(each) and not foundry.is_item(each)]
    actors = [each for each in actors if each["type"].word not in ("group", "coterie", "cell")]
    if not actors:
        what = "a pack of Foundry VTT items" if any(map(foundry.is_foundry, exports)) else "a list in JSON"
        raise StrangeFileError(f"seems to be {what}, with no actor in it.")
    if len(actors) > MAX_MEMBERS:
        raise ValueError(f"has more actors than the limit of {MAX_MEMBERS} members.")
    form, *others = dict.fromkeys(map(_system_of, actors))
    if others:
        raise ValueError("has actors of two games. Export each game's by themselves.")
    _, read, rules = _SYSTEMS[form]
    skipped = [each["name"].text for each in exports if each not in actors]
    convert = partial(_characters, read, [each.value for each in actors], skipped)
    return Recognised(f"a list of {form.removeprefix('a ')}s", rules, convert)


def _character_in(document: dict[str, Any], path: Path) -> Recognised | None:
    export = Export(document, Place(str(path), []))
    for form, (is_its, read) in _TOOLS.items():
        if is_its(export) and not export.first("sides", "members", "actions"):
            return Recognised(form, "opposed", partial(_characters, read, [document], ()))
    if export.first(*_OUR_OWN):
        return None
    if isinstance(listed := export.first("actors", "entries", "documents").value, list):
        return _pack(listed, path)
    if not foundry.is_foundry(export):
        return None
    if foundry.is_item(export):
        raise StrangeFileError(f'seems to be a Foundry VTT "{export["type"].text}": an item, not a character.')
    _, read, rules = _SYSTEMS[form := _system_of(export)]
    return Recognised(form, rules, partial(_characters, read, [document], ()))


def _system_of(actor: Export) -> str:
    for form, (is_its, *_) in _SYSTEMS.items():
        if is_its(actor):
            return form
    game = f'the system "{foundry.game_of(actor)}"' if foundry.game_of(actor) else "another game"
    raise StrangeFileError(f'seems to be a Foundry VTT "{actor["type"].text or "actor"}" of {game}.')


def _characters(
    read: Reader,
    documents: Sequence[Any],
    skipped: Sequence[str],
    rule_set: RuleSet,
    place: Place,
    report: ImportReport,
) -> list[Row]:
    rows, before, is_pack = list[Row](), len(place.problems), len(documents) > 1
    for number, document in enumerate(documents, 1):
        export = Export(document, place.at(f"actor {number}") if is_pack else place)
        character = Character(export["name"].text, rule_set, report, catalogue_of(rule_set, place))
        character.heading = f"{character.keys['name']}: " * is_pack
        read(export, character)
        rows += [row._replace(where=f"actor {number}" * is_pack) for row in character.rows()]
    report.left_out += [f"what is not a character: {named(skipped)}"] * bool(skipped)
    return rows if len(place.problems) == before else []


def _labelled(labels: Labels, rule_set: RuleSet, place: Place, report: ImportReport) -> list[Row]:
    before = len(place.problems)
    character = Character(labelled.name_on(labels), rule_set, report, catalogue_of(rule_set, place))
    labelled.read_labels(labels, place, character)
    return character.rows() if len(place.problems) == before else []
