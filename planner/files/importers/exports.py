"""Looking things up in another tool's JSON, where any key may be absent and a number may be text."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from planner.files.importers.results import one_line
from planner.files.tables import Place, is_yes
from planner.words import numeral, squashed

_MOST_ENTRIES = 2000


class Export:
    """One value of an export. Keys match in any letter case, with or without their spaces.

    It remembers which figures have been read, so that the rest can be named.
    """

    def __init__(self, value: Any, place: Place, path: str = "") -> None:
        self.value, self.place, self.path = value, place, path
        self._found: dict[str, Export] = {}
        self._is_read = False

    def __bool__(self) -> bool:
        return self.value not in (None, "", {}, [])

    def __getitem__(self, path: str) -> "Export":
        key, _, rest = path.partition(".")
        if squashed(key) not in self._found:
            self._found[squashed(key)] = Export(self._value_of(key), self.place, f"{self.path}.{key}".lstrip("."))
        return self._found[squashed(key)][rest] if rest else self._found[squashed(key)]

    def has(self, key: str) -> bool:
        """Whether a table has this key, even with an empty value."""
        return self._value_of(key) is not None

    def first(self, *paths: str) -> "Export":
        """The first of these that is there."""
        return next(filter(None, map(self.__getitem__, paths)), self[paths[0]])

    def entries(self) -> list["Export"]:
        """Those of a list, or the values of a table."""
        if self and not isinstance(self.value, Mapping | list):
            self._refuse("a list")
            return []
        return [each for each in self._parts if each.value]

    @cached_property
    def _parts(self) -> list["Export"]:
        values = self.value if isinstance(self.value, Mapping | list) else ()
        if len(values) > _MOST_ENTRIES:
            self.place.at(self.path).report(f"has {len(values)} entries, and the limit is {_MOST_ENTRIES}.")
            self.place.raise_problems()
        if isinstance(values, Mapping):
            return [self[key] for key in values if "." not in key]
        return [Export(value, self.place, f"{self.path}.{index}") for index, value in enumerate(values)]

    def pass_over(self, *paths: str) -> None:
        """Count these parts, or else the whole, as read: they cannot bear on a fight, or are accounted for."""
        for each in map(self.__getitem__, paths) if paths else [self]:
            each._is_read = True

    def unread(self, name: str = "") -> Iterator[str]:
        """Each figure and flag in it that is set and has not been read, such as "penetration 2"."""
        if self._is_read:
            return
        if isinstance(self.value, Mapping | list):
            name = self.first("label", "name").text or name
            for each in self._parts:
                key = each.path.rpartition(".")[2]
                yield from each.unread(name if key == "value" or key.isdecimal() else f"{name} {key}".strip())
        elif self.value is True:
            yield name
        elif re.fullmatch(r"[+-]?0*[1-9][0-9.]*", typed := str(self.value).strip()[:20]):
            yield f"{name} {typed}"

    @cached_property
    def rating(self) -> int | None:
        """A number by itself, or the `value` of a table. None if there is none."""
        if isinstance(self.value, Mapping):
            return self["value"].rating
        self._is_read = True
        typed = numeral(str(self.value)) if self else ""
        if whole := re.fullmatch(r"([+-]?[0-9]{1,6})(\.0*)?", typed):
            return int(whole[1])
        if typed:
            self._refuse("a whole number")
        return None

    def number(self, default: int = 0) -> int:
        """Its rating, or `default` if it has none."""
        return default if self.rating is None else self.rating

    @property
    def text(self) -> str:
        self._is_read |= isinstance(self.value, str)
        return one_line(str(self.value)) if isinstance(self.value, str | int) else ""

    @property
    def word(self) -> str:
        return squashed(self.text)

    @property
    def is_on(self) -> bool:
        self._is_read = True
        return is_yes(self.value)

    def _value_of(self, key: str) -> Any:
        if not isinstance(self.value, Mapping):
            return None
        if key in self.value:
            return self.value[key]
        first, *others = self._by_spelling.get(squashed(key), [None])
        if any(other != first for other in others):
            self.place.at(f"{self.path}.{key}".lstrip(".")).report("is given twice, in two spellings. Keep one.")
        return first

    @cached_property
    def _by_spelling(self) -> dict[str, list[Any]]:
        found: dict[str, list[Any]] = {}
        for key, value in self.value.items():
            found.setdefault(squashed(key), []).append(value)
        return found

    def _refuse(self, wanted: str) -> None:
        self.place.at(self.path).report(f'must be {wanted}, not "{one_line(str(self.value), 40)}".')
