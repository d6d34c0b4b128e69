"""The memory layout of a record, and packing one into it."""

from dataclasses import fields
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.int64]
WORD = 8


def dtype_of(cls: type) -> np.dtype[Any]:
    return _dtype_of(cls)


@cache
def _dtype_of(cls: type) -> np.dtype[Any]:
    """Every number takes one word: narrower ones, and bools, would behave differently when compiled."""
    if cls in (int, float):
        return np.dtype(np.int64 if cls is int else np.float64)
    hints = get_type_hints(cls)
    layout: list[tuple[Any, ...]] = []
    for field in fields(cls):
        if hasattr(np.record, field.name):
            raise TypeError(f"{cls.__name__}.{field.name} would clash with an attribute of np.record")
        hint = hints[field.name]
        if get_origin(hint) is list:
            layout.append((field.name, dtype_of(get_args(hint)[0]), (field.metadata["capacity"],)))
        else:
            layout.append((field.name, dtype_of(hint)))
    return np.dtype(layout, align=True)


def pack(record: Any) -> tuple[Words, Words]:
    """A record as words, and the (start, end) spans of them that it uses: most rows stay empty."""
    dtype = dtype_of(type(record))
    words = np.zeros(dtype.itemsize // WORD, np.int64)
    spans: list[list[int]] = []
    _write(record, dtype, 0, words, spans)
    return words, np.array(spans, np.int64)


def _write(value: Any, dtype: np.dtype[Any], start: int, words: Words, spans: list[list[int]]) -> None:
    if dtype.fields:
        for name, (inner, offset, *_) in dtype.fields.items():
            _write(getattr(value, name), inner, start + offset // WORD, words, spans)
    elif dtype.base.fields:
        for index, row in enumerate(value):
            _write(row, dtype.base, start + index * dtype.base.itemsize // WORD, words, spans)
    else:
        end = start + dtype.itemsize // WORD
        words[start:end].view(dtype.base)[:] = value
        if spans and spans[-1][1] == start:
            spans[-1][1] = end
        else:
            spans.append([start, end])
