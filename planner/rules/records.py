"""What lets one statement of a rule run both as plain Python and compiled.

A record is a slotted dataclass of numbers, parts and rows. A rule is a function over records that keeps to
what Numba can compile without allocating. `planner.sim.compiler` gives both their compiled form, so nothing
here imports Numba.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast, dataclass_transform

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

RULES: list[Callable[..., Any]] = []


def rule(function: Function) -> Function:
    """Mark a function as callable from compiled code. In plain Python it is unchanged."""
    RULES.append(function)
    return function


@dataclass_transform()
def record(cls: type[T]) -> type[T]:
    return dataclass(slots=True)(cls)


def part(cls: type[T]) -> T:
    """A field that holds another record."""
    return field(default_factory=cls)


def numbers(length: int, zero: Any = 0) -> Any:
    """A field that holds a fixed count of numbers."""
    return field(default_factory=lambda: [zero] * length, metadata={"capacity": length})


def rows(cls: type[T], capacity: int) -> list[T]:
    """A field that holds up to `capacity` records. Its owner keeps the count, and calls `reserve` to add."""
    return field(default_factory=lambda: [cls()], metadata={"capacity": capacity})


def reserve(items: list[Any], count: int) -> None:
    """Make room for `count` rows. Compiled rows cannot grow, so there this only checks that they fit."""
    while len(items) < count:
        items.append(type(items[0])())


def copied(original: T) -> T:
    """A deep copy of a record or a list of them, many times sooner than `deepcopy` gives one."""
    if isinstance(original, list):
        has_rows = original and hasattr(original[0], "__dataclass_fields__")
        return cast(T, list(map(copied, original)) if has_rows else original.copy())
    if not (names := getattr(original, "__dataclass_fields__", None)):
        return original
    values = [value if type(value := getattr(original, name)) is int else copied(value) for name in names]
    return type(original)(*values)


def assign(target: T, source: T) -> None:
    """Copy a record that holds only single numbers."""
    for name in source.__dataclass_fields__:  # type: ignore[attr-defined]
        setattr(target, name, getattr(source, name))


def is_compiled() -> bool:
    """True inside a kernel."""
    return False
