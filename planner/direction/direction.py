"""How a Storyteller directs a side, as written: its temperament, its morale and its orders."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, ValidationError

from planner.direction.orders import Order, read_order
from planner.direction.temperaments import USUAL
from planner.errors import AntagonistError, suggestion
from planner.keys import NOT_A_FLAG, Name, Tag, TomlTable
from planner.words import listed, plain

MOST_ORDERS = 50
BREAKS_AT = {"none": None, "fanatical": 0.0, "steady": 0.25, "shaky": 0.4}
"""By morale, the share of the fight's strength below which a side runs."""

Morale = Literal["none", "fanatical", "steady", "shaky"]
Effort = Annotated[float, Field(ge=0.01, le=100), NOT_A_FLAG]
Skill = Annotated[float, Field(ge=0, le=1), NOT_A_FLAG]
GivenOrder = str | Mapping[str, Any] | Order
_TAKES = {
    "temperament": "A temperament is a name.",
    "morale": f"Morale is {listed(BREAKS_AT, 'or')}.",
    "leader": "A leader is a member's name.",
    "orders": f"A side takes up to {MOST_ORDERS} orders, each as words or with the keys of a scenario's.",
    "effort": "Effort is from 0.01 to 100, where 1 is usual.",
    "skill": "Skill is from 0, for casual play, to 1, for expert play.",
}


def _on_or_off(value: Any) -> Any:
    return {"true": "steady", "false": "none"}.get(str(value).strip().casefold(), value)


class Direction(TomlTable):
    """The keys of a side that direct it."""

    temperament: Tag | None = None
    morale: Annotated[Morale | None, BeforeValidator(_on_or_off, json_schema_input_type=Morale | bool)] = None
    leader: Name | None = None
    orders: tuple[Order, ...] = Field(default=(), max_length=MOST_ORDERS)
    effort: Effort | None = None
    skill: Skill | None = None

    @property
    def breaks_at(self) -> float | None:
        return BREAKS_AT[self.morale or "none"]

    def __str__(self) -> str:
        morale = f"{self.morale} morale" + f" under {self.leader}" * bool(self.leader)
        orders = "; ".join(f"{number}. {order}" for number, order in enumerate(self.orders, 1))
        said = (
            self.temperament or USUAL,
            morale * (self.breaks_at is not None),
            f"orders: {orders}" if orders else "no orders",
        )
        return ", ".join(filter(None, said))

    def alone(self) -> "Direction":
        """Apart from the other keys of a side."""
        return Direction().changed(**{key: getattr(self, key) for key in Direction.model_fields})

    def changed(self, **keys: Any) -> "Direction":
        """A key that is made empty is no longer given."""
        given = (dict(self) | keys).items()
        return Direction(**{key: value for key, value in given if value or (key == "skill" and value is not None)})


def redirected(direction: Direction, orders: Iterable[GivenOrder] = (), **keys: Any) -> Direction:
    """With more orders, and with those keys changed that are not None. An empty name clears its key."""
    keys = {key: plain(str(value)) if key == "morale" else value for key, value in keys.items() if value is not None}
    added = [read_order(each) if isinstance(each, str) else each for each in orders]
    try:
        Direction.model_validate({key: value for key, value in keys.items() if value != ""})
        changed = direction.changed(**keys, orders=(*direction.orders, *added))
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "extra_forbidden":
            key = str(first["loc"][-1])
            raise AntagonistError(f'An order has no key "{key}". {suggestion(key, list(Order.model_fields))}') from None
        raise AntagonistError(_TAKES[str(first["loc"][0])]) from None
    return changed.changed(orders=tuple(dict.fromkeys(changed.orders)))
