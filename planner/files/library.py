"""Where bundled encounters and stat blocks are, and the user's own."""

import os
import re
import unicodedata
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from planner.errors import ScenarioError
from planner.files.documents import read_document
from planner.rules.registry import rule_set_names
from planner.words import plain

_SUFFIXES = (".toml", ".json")


class LibraryEntry(NamedTuple):
    name: str
    title: str
    description: str


def slug(name: str) -> str:
    """A name as the library spells it: "Gang Boss" is `gang-boss`."""
    return plain(name).replace("_", "-")


def data_folder() -> Path:
    """Where the user's fights, encounters, nights and parties are kept."""
    return Path(os.environ.get("ANTAGONIST_DATA") or user_data_path("antagonist", appauthor=False))


def user_library() -> Path:
    """Where the user's own stat blocks are kept."""
    return Path(os.environ.get("ANTAGONIST_LIBRARY") or data_folder() / "library")


def file_stem(name: str) -> str:
    """A name that is safe as a file's on any system, in whatever script it is written."""
    letters = unicodedata.normalize("NFKC", name).casefold()
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in letters).split()
    stem = "-".join(words)[:40].strip("-") or "unnamed"
    # Windows keeps these names for devices.
    return stem + "-1" * bool(re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem))


def parties_folder(rules: str) -> Path:
    """Where the user's own parties are kept."""
    return data_folder() / "parties" / rules


def own_encounters() -> dict[str, Path]:
    """The file of each of the user's own encounters, by its name."""
    return files_in(data_folder() / "encounters")


def own_nights() -> dict[str, Path]:
    """The file of each of the user's own nights, by its name."""
    return files_in(data_folder() / "nights")


def known_encounters() -> dict[str, Path]:
    """The user's own outrank bundled ones of the same name."""
    return bundled_encounters() | own_encounters()


def known_parties(rules: str) -> dict[str, Path]:
    """The file of each of a rule set's parties, by its name. The user's own come first, and outrank a ready one."""
    saved = files_in(parties_folder(rules))
    return saved | {name: path for name, path in bundled_parties(rules).items() if name not in saved}


def bundled_encounters() -> dict[str, Path]:
    """The file of each bundled encounter, by its name."""
    return {name: path for rules in rule_set_names() for name, path in files_in(_bundle(rules)).items()}


def starter_file(rules: str) -> Path:
    """The commented scenario that `new` writes."""
    return _bundle(rules) / "starter" / "scenario.toml"


def starter_roster(rules: str) -> Path:
    """The roster that `new --roster` writes."""
    return _bundle(rules) / "starter" / "roster.csv"


def layout_file(rules: str) -> Path:
    """How a rule set's character sheet is laid out."""
    return _bundle(rules) / "starter" / "sheet.toml"


def planning_folder(rules: str) -> Path:
    """Where a rule set's standard enemies and costs are."""
    return _bundle(rules) / "planning"


def bundled_blocks(rules: str) -> dict[str, Path]:
    """The file of each of a rule set's bundled stat blocks, by its name."""
    return files_in(_bundle(rules) / "blocks")


def bundled_powers(rules: str) -> dict[str, Path]:
    """The file of each of a rule set's bundled powers."""
    return files_in(_bundle(rules) / "powers")


def bundled_parties(rules: str) -> dict[str, Path]:
    """The file of each of a rule set's ready parties."""
    return files_in(_bundle(rules) / "parties")


def stat_blocks(rules: str) -> dict[str, Path]:
    """The user's own blocks take the place of bundled ones of the same name."""
    return bundled_blocks(rules) | files_in(user_library()) | files_in(user_library() / rules)


def describe_encounters(rules: str) -> list[LibraryEntry]:
    """A rule set's bundled encounters, each with its description."""
    return [_entry(name, path) for name, path in files_in(_bundle(rules)).items()]


def describe_blocks(rules: str) -> list[LibraryEntry]:
    """A rule set's stat blocks and the user's own, each with its description."""
    return [_entry(name, path) for name, path in sorted(stat_blocks(rules).items())]


def describe_parties(rules: str) -> list[LibraryEntry]:
    """A rule set's ready parties and the user's own, each with its description."""
    return [_entry(name, path) for name, path in known_parties(rules).items()]


def describe_own(files: dict[str, Path]) -> list[LibraryEntry]:
    """The user's own encounters or nights, each with its description."""
    return [_entry(name, path) for name, path in files.items()]


def _entry(name: str, path: Path) -> LibraryEntry:
    try:
        document = read_document(path)
    except ScenarioError as error:
        return LibraryEntry(name, name, f"Unreadable: {error}")
    return LibraryEntry(name, str(document.get("name", name)), str(document.get("description", "")))


def _bundle(rules: str) -> Path:
    return Path(str(files("scenarios"))) / rules


def files_in(folder: Path) -> dict[str, Path]:
    """The TOML and JSON files in a folder, by name."""
    return {slug(path.stem): path for path in sorted(folder.glob("*")) if path.suffix.lower() in _SUFFIXES}
