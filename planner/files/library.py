"""Where bundled encounters and stat blocks are, and the user's own."""

import os
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path

from planner.rules.rule_set import rule_set_names
from planner.rules.words import plain

_SUFFIXES = (".toml", ".json")


def slug(name: str) -> str:
    return plain(name).replace("_", "-")


def user_library() -> Path:
    return Path(os.environ.get("ANTAGONIST_LIBRARY") or user_data_path("antagonist", appauthor=False) / "library")


def bundled_encounters() -> dict[str, Path]:
    return {name: path for rules in rule_set_names() for name, path in _files_in(_bundle(rules)).items()}


def starter_file(rules: str) -> Path:
    return _bundle(rules) / "starter" / "scenario.toml"


def bundled_blocks(rules: str) -> dict[str, Path]:
    return _files_in(_bundle(rules) / "blocks")


def stat_blocks(rules: str) -> dict[str, Path]:
    """The user's own blocks take the place of bundled ones of the same name."""
    return bundled_blocks(rules) | _files_in(user_library()) | _files_in(user_library() / rules)


def _bundle(rules: str) -> Path:
    return Path(str(files("scenarios"))) / rules


def _files_in(folder: Path) -> dict[str, Path]:
    return {slug(path.stem): path for path in sorted(folder.glob("*")) if path.suffix.lower() in _SUFFIXES}
