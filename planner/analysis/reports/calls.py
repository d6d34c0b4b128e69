"""The command that gives a result again."""

import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from planner.core.policy import OwnPolicy
from planner.files.library import file_stem
from planner.model.scenario import Scenario

Source = Scenario | str | Path


@dataclass(frozen=True)
class Call:
    command: str
    sources: Sequence[Source]
    options: Mapping[str, Any]
    """By the option's name in Python. One that is None is left out, and a sequence is repeated."""
    loading: Mapping[str, Any] = field(default_factory=dict)
    """Those that change the fight itself, which any other command needs too."""

    @property
    def names(self) -> list[str]:
        """A scenario that has no file is given one."""
        several = len(self.sources) > 1
        return [
            f"{file_stem(each.name)}{f'-{number}' * several}.toml" if isinstance(each, Scenario) else str(each)
            for number, each in enumerate(self.sources, 1)
        ]

    @property
    def files(self) -> dict[str, Scenario]:
        return {name: each for name, each in zip(self.names, self.sources, strict=True) if isinstance(each, Scenario)}

    def __str__(self) -> str:
        words = ["antagonist", self.command, *(f"./{name}" if name.startswith("-") else name for name in self.names)]
        for name, given in {**self.loading, **self.options}.items():
            option = f"--{name.replace('_', '-')}"
            if isinstance(given, bool):
                words += [option] * given
            else:
                words += [word for value in _values(given) for word in (option, value)]
        return " ".join(map(quoted, words))


def quoted(word: str) -> str:
    """Double quotes mean the same to cmd.exe, PowerShell and a Unix shell, for all but a few characters."""
    if re.fullmatch(r"[\w./=:+%-]+", word):
        return word
    if not re.search(r'["$`!]|\\\\|\\$', word):
        return f'"{word}"'
    if sys.platform != "win32":
        return shlex.quote(word)
    # Within quotes a doubled quote stands for one, and leaves cmd.exe within them.
    return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'


def _values(given: Any) -> list[str]:
    if isinstance(given, Mapping):
        return [f"{key}={value}" for key, each in given.items() for value in _values(each)]
    if isinstance(given, list | tuple):
        return list(map(str, given))
    return [] if given is None else [given.__name__ if isinstance(given, OwnPolicy) else str(given)]
