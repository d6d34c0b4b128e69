"""The edge of the ground, which keeps anyone from backing away for ever."""

from collections.abc import Sequence
from math import ceil, floor

from planner.rules.records import record, rule

Corners = tuple[tuple[int, int], tuple[int, int]]
"""The least x and y, and then the greatest."""

_ENDLESS = 1 << 30


@record
class Bounds:
    """In the rule set's own units. As it stands, open ground."""

    left: int = -_ENDLESS
    bottom: int = -_ENDLESS
    right: int = _ENDLESS
    top: int = _ENDLESS


def around(points: Sequence[Sequence[float]], margin: float = 0) -> Corners:
    """The smallest ground that holds these points, with this much room on every side."""
    xs, ys = zip(*points, strict=True)
    return (floor(min(xs) - margin), floor(min(ys) - margin)), (ceil(max(xs) + margin), ceil(max(ys) + margin))


def take_in(bounds: Bounds, x: int, y: int) -> None:
    """The ground grows to hold anyone whom the Storyteller puts outside it."""
    bounds.left, bounds.right = min(bounds.left, x), max(bounds.right, x)
    bounds.bottom, bounds.top = min(bounds.bottom, y), max(bounds.top, y)


@rule
def kept_in(bounds: Bounds, x: int, y: int) -> tuple[int, int]:
    """The nearest point on the ground."""
    return max(min(x, bounds.right), bounds.left), max(min(y, bounds.top), bounds.bottom)


@rule
def is_inside(bounds: Bounds, x: int, y: int) -> bool:
    return bounds.left <= x <= bounds.right and bounds.bottom <= y <= bounds.top
