"""Who an encounter's enemies are to the story: named characters, a chosen team, or minions who come in any number."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planner.files.library import bundled_blocks, describe_blocks
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet
from planner.words import stem_of


class Kind(NamedTuple):
    """The members of a side who are alike, or one stat block."""

    side: str
    sheets: list[Sheet]
    is_named: bool = False
    """One who has a name of its own is never copied."""
    least: int | None = None
    """For minions, the fewest that the story can do with. The rest of the cast stays as it is."""


def kinds_in(scenario: Scenario, side: Side, pinned: Sequence[Sheet]) -> Iterator[Kind]:
    """A side's minions are its numbered members. If it has none, and just one who is unnamed, that one is."""
    groups: dict[str, list[Sheet]] = {}
    for sheet in (each for each in side.members if each not in pinned):
        groups.setdefault(repr(sheet.given() | {"name": stem_of(sheet.name), "at": None}), []).append(sheet)
    # The user's own blocks may be characters, such as "Marlo".
    bundled = bundled_blocks(scenario.rules)
    blocks = {entry.title.casefold() for entry in describe_blocks(scenario.rules) if entry.name in bundled}
    numbered = [sheets for sheets in groups.values() if stem_of(sheets[0].name) != sheets[0].name]
    unnamed = [sheets for sheets in groups.values() if sheets in numbered or sheets[0].name.casefold() in blocks]
    minions = numbered or unnamed * (len(unnamed) == 1)
    can_all_go = sum(map(len, minions)) < len(side.members) and not side.direction.orders
    mentioned = _names_mentioned(scenario)
    for sheets in groups.values():
        needed = (place for place, sheet in enumerate(sheets, 1) if sheet.name.casefold() in mentioned)
        least = max(needed, default=int(stem_of(sheets[0].name).casefold() in mentioned or not can_all_go))
        yield Kind(side.name, sheets, sheets not in unnamed, least if sheets in minions else None)


def _names_mentioned(scenario: Scenario) -> set[str]:
    """As a leader, as a ward, or in any side's orders."""
    names: list[object] = []
    for side in scenario.sides:
        names += [side.direction.leader, *(sheet.guards for sheet in side.members)]
        names += [value for order in side.direction.orders for value in order.given().values()]
    return {name.casefold() for name in names if isinstance(name, str)}
