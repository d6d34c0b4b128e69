"""What lets one statement of a rule run both as plain Python and compiled.

A record is a slotted dataclass of numbers, parts and rows. A rule is a function over records that keeps to
what Numba can compile without allocating. `planner.jit` gives both their compiled form, so nothing
here imports Numba.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast, dataclass_transform, get_args, get_origin, get_type_hints

T = TypeVar("T")
Function = TypeVar("Function", bound=Callable[..., Any])

RULES: list[Callable[..., Any]] = []
RARE_RULES: list[Callable[..., Any]] = []
FIELD_HASH = 1_000_003
Record = TypeVar("Record")

_NUMBER, _NUMBERS, _PART, _ROWS = range(4)


def rule(function: Function) -> Function:
    """Mark a function as callable from compiled code. In plain Python it is unchanged."""
    RULES.append(function)
    return function


def rare_rule(function: Function) -> Function:
    """A rule that its callers seldom reach. It is compiled out of line, so that it does not slow its callers."""
    RARE_RULES.append(function)
    return rule(function)


@dataclass_transform()
def record(cls: type[T]) -> type[T]:
    """Make a class a record: a slotted dataclass that can also be packed into words."""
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
    values = [value if type(value := getattr(original, name)) in (int, float) else copied(value) for name in names]
    return type(original)(*values)


def assign(target: T, source: T) -> None:
    """Copy a record that holds only single numbers."""
    for name in source.__dataclass_fields__:  # type: ignore[attr-defined]
        setattr(target, name, getattr(source, name))


def field_bits(cls: type[Any], names: Iterable[str]) -> int:
    """A set of a record's whole-number fields, with a bit for each, for the three functions that follow."""
    return sum(1 << [*cls.__dataclass_fields__].index(name) for name in names)


def read_fields(source: Any, bits: int) -> int:
    """The value of one field. For several, a hash of their values that is 0 while they all are."""
    total = 0
    for name in _names_in(source.__class__, bits):
        total = total * FIELD_HASH + getattr(source, name)
    return total


def write_fields(target: Any, bits: int, value: int) -> None:
    """Set each of these fields to `value`."""
    for name in _names_in(target.__class__, bits):
        setattr(target, name, value)


def count_down_fields(target: Any, bits: int) -> None:
    """Take 1 from each of these fields that is above 0."""
    for name in _names_in(target.__class__, bits):
        setattr(target, name, max(getattr(target, name) - 1, 0))


@cache
def _names_in(cls: type[Any], bits: int) -> list[str]:
    return [name for place, name in enumerate(cls.__dataclass_fields__) if bits >> place & 1]


def is_compiled() -> bool:
    """True inside a kernel."""
    return False


@cache
def _shape(cls: type[Any]) -> dict[str, tuple[int, Any]]:
    shape = {}
    for name, hint in get_type_hints(cls).items():
        is_list = get_origin(hint) is list
        inner = get_args(hint)[0] if is_list else hint
        shape[name] = (2 * is_dataclass(inner) + is_list, inner)
    return shape


def to_document(record: Any) -> dict[str, Any]:
    """A record as plain data by field name, which is how a saved fight holds it."""
    # Here and below, adding 0 makes a number of a flag, and raises TypeError for anything else.
    document: dict[str, Any] = {}
    for name, (kind, _) in _shape(record.__class__).items():
        value = getattr(record, name)
        if kind == _NUMBER:
            document[name] = value + 0
        elif kind == _NUMBERS:
            document[name] = [number + 0 for number in value]
        else:
            document[name] = to_document(value) if kind == _PART else list(map(to_document, value))
    return document


def from_document(cls: type[Record], document: dict[str, Any]) -> Record:
    """A field that the document lacks keeps its default. One that the record lacks raises KeyError."""
    given, shape = {}, _shape(cls)  # type: ignore[arg-type]
    for name, value in document.items():
        kind, inner = shape[name]
        if kind == _NUMBER:
            given[name] = value + 0
        elif kind == _NUMBERS:
            # An older save can have a shorter list.
            length = cls.__dataclass_fields__[name].metadata["capacity"]  # type: ignore[attr-defined]
            given[name] = [number + 0 for number in value] + [0] * (length - len(value))
        else:
            given[name] = from_document(inner, value) if kind == _PART else [from_document(inner, row) for row in value]
    return cls(**given)


def copy_words(target: list[int], to: int, source: list[int], start: int, count: int) -> None:
    """Copy `count` words from `start` in one list to `to` in another."""
    target[to : to + count] = source[start : start + count]


def take_next(counter: list[int]) -> int:
    """Add 1 to a counter, and give what it was. Once compiled, no two threads get the same number."""
    counter[0] += 1
    return counter[0] - 1


def call_kernel(address: int, *arguments: Any) -> None:
    """Call the kernel at an address. Only compiled code can, so in plain Python this raises TypeError."""
    raise TypeError("only a kernel can call another")
