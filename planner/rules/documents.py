"""Records as plain data by field name, which is how a saved fight holds them."""

from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

Record = TypeVar("Record")

_NUMBER, _NUMBERS, _PART, _ROWS = range(4)


@cache
def _shape(cls: type[Any]) -> dict[str, tuple[int, Any]]:
    shape, hints = {}, get_type_hints(cls)
    for field in fields(cls):
        is_list = get_origin(hints[field.name]) is list
        inner = get_args(hints[field.name])[0] if is_list else hints[field.name]
        shape[field.name] = (2 * is_dataclass(inner) + is_list, inner)
    return shape


def to_document(record: Any) -> dict[str, Any]:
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
        if kind <= _NUMBERS:
            given[name] = value + 0 if kind == _NUMBER else [number + 0 for number in value]
        else:
            given[name] = from_document(inner, value) if kind == _PART else [from_document(inner, row) for row in value]
    return cls(**given)
