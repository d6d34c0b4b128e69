"""The labels that a sheet can have, and the trait or key that each one names."""

from functools import cache

from planner.rules.registry import find_rule_set, rule_set_names
from planner.words import squashed

FIGURES = ("health", "willpower", "defense", "initiative", "armor", "hunger", "vitae", "blood", "humanity", "essence")
_WORDS = {
    "name": "name character charactername",
    "kind": "kind type splat template creature",
    "weapons": "weapon weapons attack attacks",
    "equipment": "equipment gear inventory possessions",
    "powers": "power powers",
    **{key: key for key in ("clan", "sect", "tribe", "auspice", "focus", "merits", "flaws")},
    "": "player playername concept chronicle sire ambition desire virtue vice predator predatortype covenant age",
}
_OTHER_NAMES = {"hp": "health", "wp": "willpower", "bp": "blood_potency", "bloodpool": "blood", "init": "initiative"}
_OTHER_NAMES |= {"stam": "stamina", "comp": "composure", "manip": "manipulation"}


@cache
def attributes() -> set[str]:
    """Those of every rule set."""
    return {name for rules in rule_set_names() for name in find_rule_set(rules).sheet.ATTRIBUTES}


@cache
def figure_names() -> dict[str, str]:
    """The traits and keys that take a figure, by each way of writing them."""
    sheets = [find_rule_set(rules).sheet for rules in rule_set_names()]
    names = (*FIGURES, *(name for sheet in sheets for name in sheet.ATTRIBUTES + sheet.OTHER_TRAITS))
    return {name[:3]: name for name in attributes()} | _OTHER_NAMES | {squashed(name): name for name in names}


def figure_for(label: str) -> str | None:
    """The trait or key that a label names."""
    return figure_names().get(squashed(label))


def word_for(label: str) -> str | None:
    """The key of a label that takes text. It is empty for one that cannot bear on a fight."""
    return next((key for key, names in _WORDS.items() if squashed(label[:40]) in names.split()), None)
