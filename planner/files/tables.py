"""Checking a written table against its model, and carrying on past each mistake to find the rest."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from planner.errors import ScenarioError, closest, suggestion
from planner.keys import TomlTable
from planner.model.powers import Catalogue
from planner.words import numeral, plain

Model = TypeVar("Model", bound=TomlTable)
Read = TypeVar("Read")

_MOST_PROBLEMS = 200
_MOST_ENTRIES = 1000
_FLAG = TypeAdapter(bool)
_EXPECTED = {
    "int": "must be a whole number",
    "finite": "must be a whole number",
    "float": "must be a number",
    "bool": "must be true or false",
    "string": "must be text in quotes",
    "tuple": "must be a list in [ ]",
    "list": "must be a list in [ ]",
    "dict": "must be a table in { }",
    "model": "must be a table in { }",
}


@dataclass(frozen=True)
class Place:
    """Where in a user's files something stands. Every place of one reading shares its problems and its files."""

    file: str
    problems: list[str]
    path: tuple[str, ...] = ()
    opened: dict[Path, Any] = field(default_factory=dict)
    """What each file that was named holds, so that none is read twice."""
    catalogues: dict[str, Catalogue] = field(default_factory=dict)
    """The powers of each rule set, likewise."""
    located: list[tuple[tuple[str, ...], str]] = field(default_factory=list)
    """The problems again, each as its path and its message."""
    uploads: Path | None = None
    """The folder of files that were uploaded together, which may name each other and nothing else."""

    def at(self, *steps: str) -> "Place":
        """A place further in, which reports to the same list."""
        return replace(self, path=self.path + steps)

    def in_file(self, file: object) -> "Place":
        """The top of another file, which reports to the same list."""
        return replace(self, file=str(file), path=())

    def report(self, message: str) -> None:
        """Add a problem here. Raises ScenarioError once there are too many to go on."""
        problem = ": ".join(part for part in (self.file, ", ".join(self.path), message) if part)
        if problem not in self.problems[-50:]:
            self.problems.append(problem)
            self.located.append((self.path, message))
        if len(self.problems) >= _MOST_PROBLEMS:
            # Each suggestion takes time, and a large file can hold a million mistakes.
            raise ScenarioError(self.problems)

    def raise_problems(self) -> None:
        """Raise ScenarioError if any problem has been reported."""
        if self.problems:
            raise ScenarioError(self.problems)

    def checked(self, read: Read | None) -> Read:
        """What was read, unless there was a problem on the way."""
        if read is None or self.problems:
            raise ScenarioError(self.problems)
        return read


def label(noun: str, written: Any, index: int) -> str:
    """How a message names one of a list: by its name, or failing that its place."""
    if isinstance(written, Mapping):
        for key in ("name", "use", "file"):
            for each, value in written.items():
                if plain(each) == key and isinstance(value, str):
                    return f'{noun} "{" ".join(value.split())[:80]}"'
    return f"{noun} {index + 1}"


def plain_keys(written: Mapping[str, Any], place: Place) -> dict[str, Any]:
    """A table with each key in its one spelling. A key that is then there twice is reported."""
    table: dict[str, Any] = {}
    for key, value in written.items():
        if plain(key) in table:
            place.at(plain(key)).report("is given twice, in two spellings. Keep one.")
        table[plain(key)] = value
    return table


def known_keys(written: Mapping[str, Any], known: list[str], place: Place, hints: Mapping[str, str]) -> dict[str, Any]:
    """Report unknown keys. A misspelt one is then read as the key that was meant, to spare false alarms."""
    given, table = plain_keys(written, place), {}
    for key, value in given.items():
        if key in known:
            table[key] = value
        elif key in hints:
            place.at(key).report(hints[key])
        else:
            place.at(key[:80]).report(f"unknown key. {suggestion(key, known)}")
            if (meant := closest(key, known)) and meant not in given:
                table[meant] = value
    return table


def read_table(model: type[Model], written: Mapping[str, Any], place: Place, powers: Catalogue = ()) -> Model | None:
    """Report every problem. Returns the model without its faulty keys, or None if it cannot do without them."""
    table = _tidy(model, written, place)
    faulty: set[tuple[str, ...]] = set()

    def report(where: tuple[str, ...], message: str) -> None:
        if not any(where[:length] in faulty for length in range(1, len(where) + 1)):
            place.at(*where).report(message)

    while True:
        try:
            read = model.model_validate(table, context=powers)
            break
        except ValidationError as error:
            errors = error.errors()
            for each in errors:
                report(_where(table, each["loc"]), _message(each))
            faulty.update(_where(table, each["loc"]) for each in errors)
            if not _drop(table, [each["loc"] for each in errors]):
                return None
    for where, message in read.problems():
        report(where, message)
    return read


@cache
def kinds_of(annotation: Any) -> dict[Any, tuple[Any, ...]]:
    """The types that a key takes, without their constraints, each with its arguments."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return kinds_of(arguments[0])
    if origin in (Union, UnionType):
        return {kind: inner for each in arguments for kind, inner in kinds_of(each).items()}
    return {origin or annotation: arguments}


def is_yes(written: Any) -> bool:
    """Whether a value reads as true, in any way that a flag may be written."""
    with suppress(ValidationError):
        return _FLAG.validate_python(written.strip() if isinstance(written, str) else written)
    return False


def _tidy(annotation: Any, written: Any, place: Place) -> Any:
    """A copy in which keys, fixed values and numbers have their one spelling."""
    kinds = kinds_of(annotation)
    if isinstance(written, str):
        return _tidy_text(kinds, written)
    if isinstance(written, Mapping | list) and len(written) > _MOST_ENTRIES:
        place.report(f"has {len(written)} entries, which is past every limit.")
        place.raise_problems()
    if isinstance(written, Mapping):
        return _tidy_table(kinds, written, place)
    if isinstance(written, list) and tuple in kinds:
        noun, outer = _singular(place.path[-1]), replace(place, path=place.path[:-1])
        return [_tidy(kinds[tuple][0], each, outer.at(label(noun, each, i))) for i, each in enumerate(written)]
    return written


def _tidy_text(kinds: Mapping[Any, tuple[Any, ...]], written: str) -> Any:
    for value in kinds.get(Literal, ()):
        if plain(str(value)) == plain(written).replace("_+_", "+"):
            return value
    return numeral(written) if str not in kinds and kinds.keys() & {int, float, bool} else written


def _tidy_table(kinds: Mapping[Any, tuple[Any, ...]], written: Mapping[str, Any], place: Place) -> Any:
    if dict in kinds:
        if (inner := kinds[dict][1]) is Any:
            return dict(written)
        return {key: _tidy(inner, value, place.at(key)) for key, value in plain_keys(written, place).items()}
    for kind in kinds:
        if isinstance(kind, type) and issubclass(kind, TomlTable):
            table = known_keys(written, list(kind.model_fields), place, kind.misplaced_keys())
            return {key: _tidy(kind.model_fields[key].annotation, each, place.at(key)) for key, each in table.items()}
    return written


def _singular(key: str) -> str:
    return f"{key[:-3]}y" if key.endswith("ies") else key.removesuffix("s")


def _where(table: Any, location: tuple[int | str, ...]) -> tuple[str, ...]:
    steps: list[str] = []
    for step in location:
        if isinstance(step, int):
            table = table[step]
            steps[-1] = label(_singular(steps[-1]), table, step)
        elif step != "[key]" and isinstance(table, Mapping):
            table = table.get(step)
            steps.append(step[:80])
    return tuple(steps)


def _drop(table: dict[str, Any], locations: list[tuple[int | str, ...]]) -> bool:
    """Remove each faulty value, or the entry that lacks a key. False if the table itself lacks one."""
    doomed = {}
    for location in locations:
        holder: Any = None
        inner: Any = table
        for step in location:
            if not isinstance(inner, dict | list) or (isinstance(inner, dict) and step not in inner):
                break
            holder, key, inner = inner, step, inner[step]  # type: ignore[index]
        if holder is None:
            return False
        doomed[id(holder), key] = holder, key
    # Pydantic lists a list's entries in order, so going backwards keeps the places of the rest.
    for holder, key in reversed(doomed.values()):
        del holder[key]
    return True


def _message(error: ErrorDetails) -> str:
    kind, context, given = error["type"], error.get("ctx", {}), error["input"]
    shown = f'"{given[:40]}"' if isinstance(given, str) else str(given)[:40]
    match kind:
        case "missing":
            return "is missing. Add it."
        case "value_error":
            return str(context["error"])
        case "literal_error":
            allowed = context["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            return f"{shown} is not allowed. {suggestion(str(given), allowed)}"
        case "less_than_equal":
            return f"{shown} is past the limit of {context['le']}."
        case "greater_than_equal":
            return f"must be at least {context['ge']}, not {shown}."
        case "too_short":
            return f"must have {context['min_length']} entries."
        case "too_long":
            return f"has {context['actual_length'] or 'too many'} entries, and the limit is {context['max_length']}."
    return f"{_EXPECTED.get(kind.split('_')[0], error['msg'])}, not {shown}."
