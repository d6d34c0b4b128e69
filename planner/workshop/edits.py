"""The changes that the page can make to a draft."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import asdict
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from planner import limits
from planner.core.policy import policy_names
from planner.errors import AntagonistError, find_name
from planner.files import library
from planner.files.importing import Import
from planner.files.layouts import find_armor, find_weapon
from planner.files.members import SIDES_APART, behind, read_entries
from planner.files.parties import load_party
from planner.rules.registry import find_rule_set
from planner.table.position import PERSON, Dice
from planner.words import numeral, plain, stem_of
from planner.workshop.drafts import AI, USUAL_POLICY, Draft, Table
from planner.workshop.fields import Steps, fields_of
from planner.workshop.sheets import read_sheet
from planner.workshop.store import CHARACTER, ENCOUNTER, NIGHT

Step = Annotated[int, Field(ge=0)] | Annotated[str, Field(max_length=200)]
_MERGED_BY_KEY = ("traits", "resources")
_PARTY_NAMES = ("party", "players", "pcs", "coterie", "the_party")


class Edit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    do: Literal["set", "remove", "add", "power", "armor", "party", "positions", "seat", "table", "rules", "dismiss"]
    path: list[Step] = Field([], max_length=8)
    text: str = Field("", max_length=20_000)
    count: int = Field(1, ge=1, le=limits.MAX_MEMBERS)


def apply(draft: Draft, edit: Edit) -> None:
    """Raises AntagonistError for an edit that makes no sense. One that only leaves a problem is made."""
    path, was_mapped = tuple(edit.path), is_mapped(draft)
    own = next((steps for steps, _ in draft.members() if path[: len(steps)] == steps), None)
    if draft.kind == NIGHT:
        _edit_night(draft, edit)
    elif (
        edit.do in ("set", "remove", "add", "power", "armor")
        and own is not None
        and (edit.do != "remove" or own != path)
    ):
        _edit_member(draft, own, path[len(own) :], edit)
    else:
        _edit_whole(draft, path, edit)
    if edit.do in ("add", "party", "positions"):
        set_positions(draft, was_mapped != (edit.do == "positions"))


def is_mapped(draft: Draft) -> bool:
    """Whether anyone in an encounter has a position."""
    return draft.kind == ENCOUNTER and any("at" in entry for _, entry in draft.members())


def set_positions(draft: Draft, has_them: bool) -> None:
    """Those who have none line up behind the rest of their side."""
    if draft.kind != ENCOUNTER or "at" not in find_rule_set(draft.rules).sheet.model_fields:
        return
    if not has_them:
        draft.keys.pop("bounds", None)
    for index, (_, side) in enumerate(draft.sides):
        free = [SIDES_APART * index, 0]
        for entry in side["members"]:
            match entry.setdefault("at", free) if has_them else entry.pop("at", None):
                case [int() | float() as across, int() | float() as along]:
                    free = behind((across, along))


def enlist(draft: Draft, side: Table, entries: Iterable[Table]) -> None:
    """Add members to a side. A name that is taken gets a number."""
    for entry in entries:
        taken = {name.casefold() for _, each in draft.members() for name in _names_of(draft, each)}
        if len(taken) + _count_of(entry) > limits.MAX_MEMBERS:
            raise AntagonistError(f"A fight holds at most {limits.MAX_MEMBERS} members.")
        name = stem = draft.name_of(entry)
        number = 1
        while name.casefold() in taken or (name == stem and f"{stem} 1".casefold() in taken):
            name = f"{stem_of(stem)} {(number := number + 1)}"
        side["members"].append(entry | ({"name": name} if name != stem else {}))


def take_import(draft: Draft, brought: Import, side: Table | None) -> None:
    """Onto this side, unless a roster has several of its own. With none given, only players' sheets join the party."""
    was_mapped = is_mapped(draft)
    named = list(dict.fromkeys(each.side for each in brought.newcomers if each.side))
    is_sorted = draft.kind == ENCOUNTER and (side is None or len(named) > 1)
    for each in brought.newcomers:
        own = _side_for(draft, each.side, each.is_pc, named) if is_sorted and (each.side or side is None) else side
        entry = each.sheet.given() | ({"count": each.count} if each.count > 1 else {})
        enlist(draft, draft.keys if own is None else own, [entry])
    note_import(draft, brought)
    set_positions(draft, was_mapped or is_mapped(draft))


def note_import(draft: Draft, brought: Import) -> None:
    """Keep the account of an import, until it is dismissed."""
    draft.settings["reports"] = [*draft.settings.get("reports", ()), *map(asdict, brought.reports)]


def use_enemies(draft: Draft, offered: Table, party: Sequence[str]) -> None:
    """Take the members of an offer's other sides. Those that are as they were stay as they are written."""
    for side in (each for each in offered["sides"] if each["name"] not in party):
        own = next((each for _, each in draft.sides if draft.name_of(each) == side["name"]), None)
        if own is None or draft.is_party(own):
            raise AntagonistError(f'This encounter no longer has the enemy side "{side["name"]}". Balance it again.')
        entries, waiting = list[Table](), deepcopy(side["members"])
        for entry in own["members"]:
            sheets = [sheet.given() for sheet in read_entries([entry], draft.rules)]
            if all(each in waiting for each in sheets):
                entries.append(entry)
                waiting = [each for each in waiting if each not in sheets]
        order = [each["name"] for each in side["members"]]
        before = {name for entry in own["members"] for name in _names_of(draft, entry)}
        own["members"] = sorted(entries + waiting, key=lambda each: order.index(_names_of(draft, each)[0]))
        for name in before - set(order):
            _rename(draft, name, None)


def _side_for(draft: Draft, name: str | None, is_pc: bool, wanted: Sequence[str]) -> Table:
    """The side of this name, or else an empty one of the right sort that nobody wants, or else a new one."""
    sides, is_pc = [side for _, side in draft.sides], is_pc or plain(name or "") in _PARTY_NAMES
    fitting = [side for side in sides if draft.is_party(side) == is_pc]
    if own := [side for side in sides if plain(draft.name_of(side)) == plain(name)] if name else fitting:
        return own[0]
    spare = [each for each in fitting if not each["members"] and plain(draft.name_of(each)) not in map(plain, wanted)]
    side = spare[0] if spare else _add_side(draft)
    side["name"] = name or side["name"]
    return side


def _add_side(draft: Draft) -> Table:
    if draft.kind != ENCOUNTER or len(draft.sides) >= limits.MAX_SIDES:
        raise AntagonistError(f"A fight has at most {limits.MAX_SIDES} sides.")
    draft.keys["sides"].append({"name": f"Side {len(draft.sides) + 1}", "members": []})
    return draft.sides[-1][1]


def _side_at(draft: Draft, path: Steps) -> Table:
    if (side := dict(draft.sides).get(path)) is None:
        raise AntagonistError("There is no such side.")
    return side


def _edit_whole(draft: Draft, path: Steps, edit: Edit) -> None:
    match edit.do:
        case "set" if path[-1:] == ("name",) and len(path) > 1:
            side = _side_at(draft, path[:-1])
            _move_key(draft.settings.get("sides", {}), draft.name_of(side), edit.text.strip() or draft.name_of(side))
            _set(draft.keys, path, edit.text.strip() or draft.name_of(side))
        # A whole side or member is never set as text, which could name any file on this computer.
        case "set" if path and isinstance(path[-1], str) and path[-1] not in ("rules", "sides", "members"):
            _set(draft.keys, path, fields_of(draft.kind, draft.rules).at(path).value_of(edit.text))
        case "remove" if path and path[-1] not in ("rules", "sides", "members"):
            gone = [entry for steps, entry in draft.members() if steps[: len(path)] == path]
            names = [name for entry in gone for name in _names_of(draft, entry)]
            _remove(draft.keys, path)
            for name in names:
                _rename(draft, name, None)
        case "add" if path == ("sides",):
            _add_side(draft)
        case "add":
            side = _side_at(draft, path[:-1])
            enlist(draft, side, _entries_for(draft, edit.text, edit.count, draft.is_party(side)))
        case "party":
            _use_party(draft, _side_at(draft, path), edit.text)
        case "seat":
            _seat(draft, path, edit.text)
        case "table" if path == ("dice",):
            draft.settings["dice"] = find_name(edit.text, get_args(Dice), "way to roll")
        case "table":
            if (seed := numeral(edit.text)) and not (seed.isascii() and seed.isdecimal() and len(seed) < 19):
                raise AntagonistError("A seed is a whole number of up to 18 digits.")
            draft.settings["seed"] = int(seed) if seed else None
        case "rules":
            _change_rules(draft, find_rule_set(edit.text).name)
        case "dismiss":
            draft.settings.pop("reports", None)
        case "positions":
            pass
        case _:
            raise AntagonistError("That cannot be changed here.")


def _entries_for(draft: Draft, block: str, count: int, is_party: bool) -> list[Table]:
    """A bundled block is named. The user's own is copied, so that the encounter outlasts it."""
    if not block:
        entry = Draft.blank(CHARACTER, draft.rules).keys
    elif library.stat_blocks(draft.rules).get(block) == library.bundled_blocks(draft.rules).get(block):
        # A stat block is an NPC's, even on the players' side.
        entry = {"use": block} | ({"public": False} if is_party and draft.kind == ENCOUNTER else {})
    else:
        entry = read_entries([{"use": block}], draft.rules)[0].given()
    name = read_entries([entry], draft.rules)[0].name
    return [deepcopy(entry) | ({"name": f"{name} {n + 1}"} if count > 1 else {}) for n in range(count)]


def _use_party(draft: Draft, side: Table, name: str) -> None:
    party, gone = load_party(draft.rules, name), [n for entry in side["members"] for n in _names_of(draft, entry)]
    _move_key(draft.settings.get("sides", {}), draft.name_of(side), party.name)
    side.update(name=party.name, members=[])
    enlist(draft, side, ({key: v for key, v in sheet.given().items() if key != "at"} for sheet in party.members))
    for each in set(gone) - {sheet.name for sheet in party.members}:
        _rename(draft, each, None)


def _seat(draft: Draft, path: Steps, runner: str) -> None:
    table = draft.at(path)
    if path in dict(draft.members()):
        seats = draft.settings.setdefault("members", {})
        seats[draft.name_of(table)] = find_name(runner, ("", PERSON, AI), "seat")
        return
    side, runner = _side_at(draft, path), find_name(runner, (PERSON, *policy_names()), "policy")
    draft.settings.setdefault("sides", {})[draft.name_of(side)] = PERSON if runner == PERSON else AI
    _set(side, ("policy",), None if runner in (PERSON, USUAL_POLICY) else runner)


def _change_rules(draft: Draft, rules: str) -> None:
    """Members keep their keys, and those that the new rules lack are named on their sheets."""
    for _, entry in list(draft.members()):
        if library.slug(str(entry.get("use"))) not in library.stat_blocks(rules):
            table = draft.table_of(entry)
            entry.clear()
            entry.update(table)
    draft.rules = rules
    if draft.kind != CHARACTER:
        draft.keys["rules"] = rules
    options = draft.keys.get("options")
    for key in set(options if isinstance(options, dict) else ()) - find_rule_set(rules).options.model_fields.keys():
        _set(draft.keys, ("options", key), None)
    if "at" not in find_rule_set(rules).sheet.model_fields:
        draft.keys.pop("bounds", None)
        for _, entry in draft.members():
            entry.pop("at", None)


def _edit_member(draft: Draft, own: Steps, path: Steps, edit: Edit) -> None:
    entry = draft.at(own)
    table, name, fields = draft.table_of(entry), draft.name_of(entry), fields_of(CHARACTER, draft.rules)
    match edit.do:
        case "set" if path == ("name",):
            table["name"] = edit.text.strip() or name
        case "set" if path:
            _set(table, path, fields.at(path).value_of(edit.text))
        case "remove" if path:
            _remove(table, path)
        case "add" if path == ("traits",) and edit.text.strip():
            _set(table, ("traits", plain(edit.text)), 1)
        case "add" if path in (("actions",), ("boosts",)):
            new = find_weapon(draft.rules, edit.text) or {"name": "New attack" if path == ("actions",) else "New boost"}
            _set(table, path, [*(old if isinstance(old := table.get(str(path[0])), list) else ()), new])
        case "armor":
            _set(table, ("armor",), find_armor(draft.rules, edit.text))
        case "power":
            had = read_sheet(table, draft.rules).powers
            others = [each for each in had if plain(each) != plain(edit.text)]
            table["powers"] = others + [edit.text] * (others == had)
        case _:
            raise AntagonistError("That cannot be changed here.")
    _write_back(draft, entry, table)
    _settle_marks(draft, name, table, path)
    if table.get("name", name) != name:
        _rename(draft, name, str(table["name"]))


def _write_back(draft: Draft, entry: Table, table: Table) -> None:
    """It stays based on its stat block, unless it has lost one of that block's keys."""
    base = draft.table_of({"use": entry["use"]}) if "use" in entry else {}
    merged = [key for key in _MERGED_BY_KEY if isinstance(base.get(key), dict) and isinstance(table.get(key), dict)]
    if base and base.keys() <= table.keys() and all(base[key].keys() <= table[key].keys() for key in merged):
        table = table | {key: dict(table[key].items() - base[key].items()) or base[key] for key in merged}
        table = {"use": entry["use"]} | {key: value for key, value in table.items() if value != base.get(key)}
    entry.clear()
    entry.update(table)


def _settle_marks(draft: Draft, name: str, table: Table, path: Steps) -> None:
    """What was assumed of a field needs no look once the field has been changed."""
    key = ".".join(map(str, path[:2]))
    for report in draft.settings.get("reports", ()):
        marks = (mark for mark in report["marks"] if (mark["member"], mark["key"]) != (name, key))
        report["marks"] = [
            each | {"member": table.get("name", name)} if each["member"] == name else each for each in marks
        ]


def _rename(draft: Draft, old: str, new: str | None) -> None:
    """Have whatever names a member follow it. With no new name, that goes."""
    _move_key(draft.settings.get("members", {}), old, new)

    def follow(table: Table, keys: Iterable[str]) -> bool:
        named = [key for key in keys if str(table.get(key)).casefold() == old.casefold()]
        for key in named:
            _set(table, (key,), new)
        return bool(named)

    for _, entry in draft.members():
        follow(entry, ["guards"])
    for _, side in draft.sides:
        follow(side, ["leader"])
        if isinstance(orders := side.get("orders"), list):
            kept = [each for each in orders if not (isinstance(each, dict) and follow(each, list(each)) and not new)]
            _set(side, ("orders",), kept or None)


def _edit_night(draft: Draft, edit: Edit) -> None:
    match edit.do, edit.path:
        case "add", ["fights"]:
            draft.keys["fights"].append({"encounter": edit.text})
        case "remove", ["fights", int()]:
            _remove(draft.keys, edit.path)
        case "set", ["name"] | ["fights", int(), "encounter" | "before"]:
            _set(draft.keys, edit.path, edit.text.strip() or None)
        case _:
            raise AntagonistError("That cannot be changed here.")


def _set(holder: Any, path: Steps, value: Any) -> None:
    """None takes the key away, and with it any table that this leaves empty."""
    step, *rest = path
    if isinstance(holder, list) != isinstance(step, int) or (isinstance(step, int) and step >= len(holder)):
        raise AntagonistError("That is no longer there.")
    if rest:
        inner = holder[step] if isinstance(step, int) else holder.get(step)
        _set(inner := inner if isinstance(inner, dict | list) else {}, rest, value)
        value = inner if inner or isinstance(step, int) else None
    if value is not None:
        holder[step] = value
    elif isinstance(step, str):
        holder.pop(step, None)


def _remove(holder: Table, path: Steps) -> None:
    *way, last = path
    try:
        inner: Any = holder
        for step in way:
            inner = inner[step]
        del inner[last]
    except (LookupError, TypeError):
        raise AntagonistError("That is no longer there.") from None
    if way and not inner and way[-1] not in ("sides", "members", "fights") and isinstance(way[-1], str):
        _set(holder, way, None)


def _move_key(table: Table, old: str, new: str | None) -> None:
    if old in table and (value := table.pop(old)) and new:
        table[new] = value


def _count_of(entry: Table) -> int:
    return min(count, limits.MAX_MEMBERS) if isinstance(count := entry.get("count"), int) and count > 1 else 1


def _names_of(draft: Draft, entry: Table) -> list[str]:
    name, count = draft.name_of(entry), _count_of(entry)
    return [f"{name} {number + 1}" for number in range(count)] if count > 1 else [name]
