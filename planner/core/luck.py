"""The luck of a fight's dice: how far each roll fell from its mean, by the member whom that touched."""

from planner.core.records import numbers, record, rule
from planner.core.state import MemberId
from planner.limits import MAX_MEMBERS

KINDS = 3
"""The kinds of luck that a rule set may tell apart for each member."""


@record
class Luck:
    weight: float = 1.0  # Of the next roll.
    sums: list[float] = numbers(KINDS * MAX_MEMBERS, 0.0)


@rule
def add_luck(luck: Luck, who: MemberId, kind: int, amount: float) -> None:
    """Whatever came before a roll, `amount` must average 0 over the ways that the roll could fall."""
    luck.sums[KINDS * who + kind] += luck.weight * amount
