"""A night's own file: the encounters in order, and what the party does before each."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import Field

from planner.errors import ScenarioError
from planner.files.documents import read_document
from planner.files.library import own_nights, slug
from planner.files.tables import Place, read_table
from planner.keys import Name, TomlTable
from planner.words import plain


class Fight(TomlTable):
    encounter: str
    before: str = "nothing"


class NightTable(TomlTable):
    name: Name | None = None
    description: str = ""
    fights: tuple[Fight, ...] = Field(min_length=1)

    @property
    def between(self) -> list[str]:
        return [fight.before for fight in self.fights[1:]]


def read_night(keys: Mapping[str, Any], file: str = "") -> NightTable:
    """Raises ScenarioError with every problem in it."""
    place = Place(file, [])
    if not keys.get("fights", True):
        raise ScenarioError(["This night has no fights yet. Add one."])
    return place.checked(read_table(NightTable, keys, place))


def fights_of(sources: Sequence[Any], between: Sequence[str]) -> tuple[list[Any], Sequence[str]]:
    """The scenarios and what happens between them: those of a night's file if just that is named, or else these."""
    if len(sources) != 1 or not isinstance(sources[0], str | Path):
        return list(sources), between
    try:
        path = Path(sources[0]) if Path(sources[0]).is_file() else own_nights()[slug(str(sources[0]))]
        keys = read_document(path)
    except (KeyError, OSError, ScenarioError):
        return list(sources), between
    if "fights" not in map(plain, keys):
        return list(sources), between
    night = read_night(keys, str(path))
    beside = [path.parent / fight.encounter for fight in night.fights]
    return [each if each.is_file() else each.name for each in beside], between or night.between
