"""How a Storyteller directs a side, as written: its temperament, its morale and its orders."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from planner.rules.keys import NOT_A_FLAG, Name, Table, Tag
from planner.rules.orders import Order
from planner.rules.temperaments import USUAL

MOST_ORDERS = 50
BREAKS_AT = {"none": None, "fanatical": 0.0, "steady": 0.25, "shaky": 0.4}
"""By morale, the share of the fight's strength below which a side runs."""

Morale = Literal["none", "fanatical", "steady", "shaky"]
Effort = Annotated[float, Field(ge=0.01, le=100), NOT_A_FLAG]


def _on_or_off(value: Any) -> Any:
    return {"true": "steady", "false": "none"}.get(str(value).strip().casefold(), value)


class Direction(Table):
    """The keys of a side that direct it."""

    temperament: Tag | None = None
    morale: Annotated[Morale | None, BeforeValidator(_on_or_off, json_schema_input_type=Morale | bool)] = None
    leader: Name | None = None
    orders: tuple[Order, ...] = Field(default=(), max_length=MOST_ORDERS)
    effort: Effort | None = None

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
        return Direction(**{key: value for key, value in (dict(self) | keys).items() if value})
