"""The difference between two documents, as `[path, value]` to set and `[path]` to remove."""

from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any

Change = list[Any]


def changes_between(old: Any, new: Any, path: tuple[str | int, ...] = ()) -> Iterator[Change]:
    if old is new or old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from ([[*path, key]] for key in old if key not in new)
        for key, value in new.items():
            yield from changes_between(old[key], value, (*path, key)) if key in old else [[[*path, key], value]]
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for place, value in enumerate(new):
            yield from changes_between(old[place], value, (*path, place))
    else:
        yield [list(path), new]


def changed(document: dict[str, Any], changes: Sequence[Change]) -> dict[str, Any]:
    """A new document, which shares with the old one whatever has not changed."""
    result, copied = dict(document), dict[int, Any]()
    for (*route, key), *value in changes:
        holder: Any = result
        for step in route:
            if id(holder[step]) not in copied:
                holder[step] = copy(holder[step])
                copied[id(holder[step])] = holder[step]
            holder = holder[step]
        if value:
            holder[key] = value[0]
        else:
            del holder[key]
    return result
