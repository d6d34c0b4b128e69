"""The memory layout of a record, and packing and unpacking one."""

from collections.abc import Iterable
from dataclasses import fields
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from planner.limits import MAX_MEMBERS

Words = NDArray[np.int64]
WORD = 8
_GAP_WORTH_COPYING = 48


class Field(NamedTuple):
    cls: type
    """Of the field, or of a list's items."""
    capacity: int | None
    start: int
    """In words."""


def fields_of(cls: type) -> dict[str, Field]:
    """Where each of a record's fields is, once it is packed."""
    return _fields_of(cls)


@cache
def _fields_of(cls: type) -> dict[str, Field]:
    hints, found, start = get_type_hints(cls), {}, 0
    for field in fields(cls):
        hint = hints[field.name]
        item, capacity = (get_args(hint)[0], field.metadata["capacity"]) if get_origin(hint) is list else (hint, None)
        found[field.name] = Field(item, capacity, start)
        start += words_in(item) * (capacity or 1)
    return found


def dtype_of(cls: type) -> np.dtype[Any]:
    """The NumPy type of a packed record, through which its fields can be read by name."""
    return _dtype_of(cls)


@cache
def _dtype_of(cls: type) -> np.dtype[Any]:
    """Every number takes one word: narrower ones, and bools, would behave differently when compiled."""
    if cls in (int, float):
        return np.dtype(np.int64 if cls is int else np.float64)
    return np.dtype([(name, dtype_of(each.cls), each.capacity or ()) for name, each in fields_of(cls).items()])


def words_in(cls: type) -> int:
    """The size of a packed record."""
    return dtype_of(cls).itemsize // WORD


def offset_of(cls: type, path: Iterable[str | int]) -> int:
    """The word of a packed record that a path of field names and places in lists leads to."""
    offset = 0
    for step in path:
        if isinstance(step, int):
            offset += step * words_in(cls)
        else:
            cls, _, start = fields_of(cls)[step]
            offset += start
    return offset


def pack(record: Any, members: int = MAX_MEMBERS) -> tuple[Words, Words]:
    """A record as words, and the (start, end) spans of them that a fight of so many members uses."""
    words = np.zeros(words_in(type(record)), np.int64)
    spans: list[list[int]] = []
    _write(record, 0, {int: words, float: words.view(np.float64)}, spans, members)
    return words, np.array(spans, np.int64)


def _write(record: Any, offset: int, views: dict[type, Any], spans: list[list[int]], members: int) -> None:
    for name, (cls, capacity, start) in fields_of(type(record)).items():
        value, start = getattr(record, name), offset + start
        if cls not in views:
            for index, row in enumerate(value if capacity else [value]):
                _write(row, start + index * words_in(cls), views, spans, members)
            continue
        views[cls][slice(start, start + capacity) if capacity else start] = value
        end = start + (members if capacity == MAX_MEMBERS else capacity or 1)
        if spans and start - spans[-1][1] <= _GAP_WORTH_COPYING:
            spans[-1][1] = end
        else:
            spans.append([start, end])


def unpack(cls: type, packed: np.void, least_rows: int) -> Any:
    """The record that was packed. A list of records ends at the last that is not all zeros, or has `least_rows`."""
    values = {}
    for name, each in fields_of(cls).items():
        if each.cls in (int, float):
            values[name] = packed[name].tolist()
        elif each.capacity:
            used = np.flatnonzero(packed[name].view(np.int64)) // words_in(each.cls) + 1
            values[name] = [unpack(each.cls, row, least_rows) for row in packed[name][: used.max(initial=least_rows)]]
        else:
            values[name] = unpack(each.cls, packed[name], least_rows)
    return cls(**values)
