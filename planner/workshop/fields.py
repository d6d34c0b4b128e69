"""The fields of a form, made from the scenario's JSON Schema, and their values as the text that a person types."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from planner.errors import AntagonistError
from planner.files.importers.columns import amounts_in, read_inline
from planner.files.schema import scenario_schema
from planner.files.writing import inline
from planner.words import numeral

Steps = Sequence[str | int]
_FLAGS = {"yes": True, "no": False}
# The page never names a file, and what a member is based on is chosen as it is added.
_UNOFFERED = ("file", "use", "format", "$schema")
_DEFINITIONS = {"encounter": "Scenario", "party": "Side", "character": "Member"}


@dataclass(frozen=True, eq=False)
class Field:
    """What one key of a file may hold."""

    schema: Mapping[str, Any]

    @property
    def forms(self) -> dict[str, Mapping[str, Any]]:
        """Its schema for each JSON type that it takes."""
        return {each.get("type", "string"): each for each in map(_whole, self.schema.get("anyOf", [self.schema]))}

    @property
    def parts(self) -> dict[str, "Field"]:
        """The keys of a table that has fixed ones."""
        keys = self.forms.get("object", {}).get("properties", {})
        return {key: Field(_whole(each)) for key, each in keys.items() if key not in _UNOFFERED}

    @property
    def item(self) -> "Field":
        """An entry of a list."""
        return Field(_whole(self.forms["array"]["items"]))

    @property
    def choices(self) -> list[str]:
        """Its fixed values, or those of its entries if it is a list."""
        if "array" in self.forms:
            return list(self.item.schema.get("enum", ()))
        return list(self.forms.get("string", {}).get("enum", _FLAGS if "boolean" in self.forms else ()))

    @property
    def widget(self) -> str:
        if self.choices:
            return "ticks" if "array" in self.forms else "choice"
        return "number" if self.forms.keys() <= {"integer", "number"} else "text"

    def at(self, steps: Steps) -> "Field":
        """The field further in. Raises AntagonistError if a file has no such key."""
        if not steps:
            return self
        step, others = steps[0], self.forms.get("object", {}).get("additionalProperties")
        if isinstance(step, int) and "array" in self.forms:
            return self.item.at(steps[1:])
        if step in self.parts:
            return self.parts[str(step)].at(steps[1:])
        if isinstance(others, Mapping) and isinstance(step, str):
            return Field(_whole(others)).at(steps[1:])
        raise AntagonistError(f'There is no field "{str(step)[:80]}" here.')

    def value_of(self, text: str) -> Any:
        """None for an empty field. Text that cannot be read is kept as it is, for the sheet's checks to name."""
        if not text.strip():
            return None
        try:
            return self._read(text)
        except ValueError:
            return text.strip()

    def complaint(self, value: Any) -> str | None:
        """Why some text that was kept as it is could not be read, if this field can say."""
        try:
            self._read(value if isinstance(value, str) and value.strip() else "{}")
        except ValueError as error:
            return str(error)
        return None

    def text_of(self, value: Any) -> str:
        """The plainest text that gives this value back."""
        if value is None or isinstance(value, str):
            return value or ""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if not isinstance(value, Mapping | list):
            return str(value)
        parts = (f"{key} {each}" for key, each in value.items()) if isinstance(value, Mapping) else map(str, value)
        simple = ", ".join(parts)
        return simple if self.value_of(simple) == value else " ".join(inline(value).as_string().split("\n"))

    def _read(self, text: str) -> Any:
        forms, typed = self.forms, numeral(text)
        if "boolean" in forms and typed.casefold() in _FLAGS:
            return _FLAGS[typed.casefold()]
        if forms.keys() & {"integer", "number"} and re.fullmatch(r"[+-]?[0-9]{1,18}(\.[0-9]{1,18})?", typed):
            return float(typed) if "." in typed else int(typed)
        if not forms.keys() & {"array", "object"}:
            return text
        if text.lstrip().startswith(("{", "[")):
            return read_inline(text)
        entries = [each.strip() for each in re.split(";" if ";" in text else ",", text) if each.strip()]
        if "array" in forms:
            return list(map(self.item.value_of, entries))
        return {name: int(float(numeral(amount))) for name, amount in amounts_in(entries).items()}


def fields_of(kind: str, rules: str) -> Field:
    """The whole of a character's, a party's or an encounter's file."""
    return Field(_definitions()[rules.capitalize() + _DEFINITIONS[kind]])


@cache
def _definitions() -> dict[str, Any]:
    definitions: dict[str, Any] = scenario_schema()["$defs"]
    return definitions


def _whole(schema: Mapping[str, Any]) -> Mapping[str, Any]:
    return _definitions()[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
