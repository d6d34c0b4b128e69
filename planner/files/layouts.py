"""How a rule set's character sheet is laid out, and its lists of weapons and armor."""

from functools import cache
from typing import Any

from planner.files.documents import read_document
from planner.files.library import layout_file
from planner.words import squashed


@cache
def layout_of(rules: str) -> dict[str, Any]:
    """It has `blocks` of dots, `weapons` and `armor`. Each is empty for a rule set that has no such file."""
    path = layout_file(rules)
    return {"blocks": [], "weapons": [], "armor": {}} | (read_document(path) if path.exists() else {})


def find_weapon(rules: str, name: str) -> dict[str, Any] | None:
    """The keys of the listed weapon of this name."""
    return next((dict(each) for each in layout_of(rules)["weapons"] if squashed(each["name"]) == squashed(name)), None)


def find_armor(rules: str, name: str) -> Any:
    """What the key `armor` is for the listed armor of this name, or None."""
    return next((armor for own, armor in layout_of(rules)["armor"].items() if squashed(own) == squashed(name)), None)
