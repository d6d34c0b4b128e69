"""Changing how a side is directed, from a command line, a program or the table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from planner.errors import AntagonistError
from planner.rules.briefing import Muster, problems_in
from planner.rules.directions import BREAKS_AT, MOST_ORDERS, Direction
from planner.rules.orders import Order, read_order
from planner.rules.scenario import Scenario
from planner.rules.words import listed, plain

GivenOrder = str | Mapping[str, Any] | Order
_TAKES = {
    "temperament": "A temperament is a name.",
    "morale": f"Morale is {listed(BREAKS_AT, 'or')}.",
    "leader": "A leader is a member's name.",
    "orders": f"A side takes up to {MOST_ORDERS} orders, each as words or with the keys of a scenario's.",
    "effort": "Effort is from 0.01 to 100, where 1 is usual.",
}


def redirected(direction: Direction, orders: Iterable[GivenOrder] = (), **keys: Any) -> Direction:
    """With more orders, and with those keys changed that are not None. An empty name clears its key."""
    keys = {key: plain(str(value)) if key == "morale" else value for key, value in keys.items() if value is not None}
    added = [read_order(each) if isinstance(each, str) else each for each in orders]
    try:
        Direction.model_validate({key: value for key, value in keys.items() if value != ""})
        changed = direction.changed(**keys, orders=(*direction.orders, *added))
    except ValidationError as error:
        raise AntagonistError(_TAKES[str(error.errors()[0]["loc"][0])]) from None
    return changed.changed(orders=tuple(dict.fromkeys(changed.orders)))


def direct_side(scenario: Scenario, index: int, orders: Iterable[GivenOrder] = (), **keys: Any) -> Scenario:
    direction = redirected(scenario.direction_of(scenario.sides[index]), orders, **keys)
    expect_sound(scenario.muster(), index, direction)
    return scenario.with_direction(index, direction)


def temper_member(scenario: Scenario, name: str, temperament: str) -> Scenario:
    index = next(n for n, side in enumerate(scenario.sides) if name in (sheet.name for sheet in side.members))
    side, change = scenario.sides[index], {"temperament": plain(temperament)}
    members = tuple(sheet.model_copy(update=change) if sheet.name == name else sheet for sheet in side.members)
    sides = tuple(replace(side, members=members) if each is side else each for each in scenario.sides)
    return direct_side(replace(scenario, sides=sides), index)


def expect_sound(muster: Muster, side: int, direction: Direction) -> None:
    if problems := [message for _, message in problems_in(muster, side, direction)]:
        raise AntagonistError("\n".join(f"{muster.side_names[side]}: {message}" for message in problems))
