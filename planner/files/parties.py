"""The ready parties, and those that a user has saved in the data folder."""

from pathlib import Path

from planner.errors import find_name
from planner.files.disk import free_path, make_folder, write_new
from planner.files.library import bundled_parties, data_folder, file_stem, files_in
from planner.files.scenarios import FORMAT, read_party
from planner.files.tables import Place
from planner.files.writing import as_toml, side_document
from planner.model.scenario import Side
from planner.rules.registry import find_rule_set


def known_parties(rules: str) -> dict[str, Path]:
    """The file of each of a rule set's parties, by its name. The user's own come first, and outrank a ready one."""
    saved = files_in(_folder(rules))
    return saved | {name: path for name, path in bundled_parties(rules).items() if name not in saved}


def load_party(rules: str, name: str) -> Side:
    """A saved or ready party as a side. Raises AntagonistError if it is missing or has problems."""
    parties, place = known_parties(rules), Place("", [])
    return place.checked(read_party(parties[find_name(name, parties, "party")], find_rule_set(rules), place))


def save_party(rules: str, side: Side) -> Path:
    """An earlier party of the same name is kept."""
    folder, stem = _folder(rules), file_stem(side.name)
    make_folder(folder)
    path = free_path(lambda number: folder / f"{stem}{f'-{number}' * (number > 1)}.toml")
    write_new({path: as_toml({"format": FORMAT, "rules": rules} | side_document(Side(side.name, side.members)))})
    return path


def _folder(rules: str) -> Path:
    return data_folder() / "parties" / find_rule_set(rules).name
