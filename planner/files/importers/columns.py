"""What a roster's headings and cells mean. The keys come from the rule set's sheet, so each is a column."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache
from typing import Any, Literal, NamedTuple

from planner.errors import closest
from planner.files.documents import check_values
from planner.files.importers.grids import NAME_HEADINGS
from planner.files.importers.vocabulary import figure_names
from planner.files.mending import read_toml
from planner.files.tables import kinds_of
from planner.rules.registry import find_rule_set, rule_set_names
from planner.words import numeral, plain, squashed

_OTHER_NAMES = {"notes": "description", "action": "attack", "dmg": "damage", "qty": "count", "quantity": "count"}
_OTHER_NAMES |= dict.fromkeys(NAME_HEADINGS, "name")
_LISTS_OF_RATINGS = ("skills", "disciplines")
_SHORTEST_NAME = 3
# "Player name" is not a slip, as "Max health" may be.
_TEXTS = ("name", "notes", "description")
_TICKS = ("x", "✓", "✔", "☑")
_AMOUNT = r"[+-]?[0-9]+(?:\.0+)?"
_LONGEST = 5000


class Column(NamedTuple):
    holder: Literal["member", "action", "trait", "either", "ratings"]
    """`either` is a key of the member that is a trait as well. `ratings` are several traits in one cell."""
    key: str
    annotation: Any = str
    part: str = ""
    """Which action, or which entry of a table such as `wounds`."""


def column_for(heading: str, rules: str) -> Column | None:
    """What a heading means under these rules, or None if it means nothing."""
    columns, name = _columns(rules), squashed(heading)
    if name in columns:
        return columns[name]
    # "pool 2", and "attack 2 pool"
    if numbered := re.fullmatch(r"(?:attack|action)([0-9]{1,3})(\D+)|(\D+)([0-9]{1,3})", name.replace("#", "")):
        key, number = (numbered[2], numbered[1]) if numbered[1] else (numbered[3], numbered[4])
        column = _action_columns(rules).get("attack" if key == "name" else _OTHER_NAMES.get(key, key))
        return column and column._replace(part=str(int(number)))
    # "wounds lethal", "resources.essence" and "lethal wounds"
    words = plain(heading.replace(".", " ")).split("_")
    for table, *entry in (words, words[-1:] + words[:-1]):
        if (
            entry
            and (column := columns.get(table))
            and column.holder == "member"
            and dict in kinds_of(column.annotation)
        ):
            return column._replace(part="_".join(entry))
    return None


def doubt_about(heading: str, rules: str) -> str | None:
    """Why a heading that means nothing here should not just be passed over."""
    if others := [other for other in rule_set_names() if other != rules and column_for(heading, other)]:
        return f"belongs to {' or '.join(others)} rules, and these are {rules}."
    name, number = re.split(r"(?<![0-9])(?=[0-9]*$)", squashed(heading[:80]), maxsplit=1)
    columns = _columns(rules)
    slips = (known for known in columns if sorted(known) == sorted(name) or _is_short_for(name, known))
    within = (word for word in re.findall(r"[a-z]+", plain(heading[:80])) if word in columns and word not in _TEXTS)
    if meant := next(slips, None) or closest(name, columns, 0.8) or next(within, None):
        column = columns[meant]
        key = "attack" if column[:2] == ("action", "name") else column.key
        return f'unknown column. Did you mean "{f"{key} {number}".strip()}"?'
    return None


def _is_short_for(name: str, known: str) -> bool:
    return len(name) >= _SHORTEST_NAME and known.startswith(name)


@cache
def _action_columns(rules: str) -> dict[str, Column]:
    actions: Any = find_rule_set(rules).sheet.model_fields["actions"].annotation
    action = kinds_of(actions)[tuple][0]
    columns = _by_key(Column("action", key, field.annotation, "1") for key, field in action.model_fields.items())
    columns["attack"] = columns.pop("name")
    return columns


@cache
def _columns(rules: str) -> dict[str, Column]:
    sheet = find_rule_set(rules).sheet
    traits = sheet.ATTRIBUTES + sheet.OTHER_TRAITS
    keys = {key: field.annotation for key, field in sheet.model_fields.items()}
    keys |= dict.fromkeys(("side", "count", "use", "file"), str)
    columns = _action_columns(rules) | _by_key(Column("trait", trait) for trait in traits)
    columns |= _by_key(Column("either" if key in traits else "member", key, kind) for key, kind in keys.items())
    columns |= _by_key(Column("ratings", name) for name in _LISTS_OF_RATINGS)
    other_names = {
        name: squashed(key) for name, key in (figure_names() | _OTHER_NAMES).items() if squashed(key) in columns
    }
    outright = {f"{key}pool": Column("member", key) for key in keys if key in traits}
    return {name: columns[key] for name, key in other_names.items()} | outright | columns


def _by_key(columns: Iterable[Column]) -> dict[str, Column]:
    return {squashed(column.key): column for column in columns}


def cell_value(text: str, annotation: Any) -> Any:
    """Raises ValueError for a list or a table that cannot be read. Other mistakes are left to the sheet's checks."""
    kinds = kinds_of(annotation)
    if bool in kinds:
        return text.casefold() in _TICKS or text
    if not kinds.keys() & {tuple, dict} or (int in kinds and re.fullmatch(_AMOUNT, numeral(text))):
        return " ".join(text.split())
    if len(text) > _LONGEST:
        raise ValueError(f"is longer than the limit of {_LONGEST} characters.")
    if text.startswith("{") or re.match(r"""\[\s*[{"']""", text):
        value = read_inline(text)
        return [value] if tuple in kinds and isinstance(value, dict) else value
    # Where semicolons part the entries, a comma is a decimal point.
    entries = [each.strip() for each in re.split(";" if ";" in text else "[,\n]", text.strip("[]()")) if each.strip()]
    return entries if tuple in kinds else amounts_in(entries)


def read_inline(text: str) -> Any:
    """A list or a table, written as in a scenario. Raises ValueError if it is not."""
    try:
        document = read_toml(f"value = {text}")[1]
        check_values(document)
    except (tomllib.TOMLDecodeError, RecursionError):
        raise ValueError('must be written as in a scenario, such as { name = "Rage", adds = { pool = 2 } }.') from None
    return document["value"]


def amounts_in(entries: list[str]) -> dict[str, str]:
    """Each is like "2 lethal", "lethal 2" or "lethal: 2". Raises ValueError for one that is not."""
    amounts = {}
    for entry in entries:
        words = re.split(r"[\s:=]+", entry)
        numbers = [word for word in (words[0], words[-1]) if re.fullmatch(_AMOUNT, numeral(word))]
        name = " ".join(word for word in words if word not in numbers)
        if len(numbers) != 1 or not name or name in amounts:
            raise ValueError(
                f'"{entry[:40]}" must be one name and one number, as in "lethal 2" or "strength 1, armor 2".'
            )
        amounts[name] = numbers[0]
    return amounts
