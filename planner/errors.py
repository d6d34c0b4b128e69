"""The errors that a user can cause. Anything else is a bug."""

from collections.abc import Iterable
from difflib import get_close_matches


class AntagonistError(Exception):
    """Bad input of any kind. The message names the cause."""


class ScenarioError(AntagonistError):
    """A scenario, party or stat block that cannot be used, with every problem found in it."""

    def __init__(self, problems: Iterable[str]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class IllegalChoiceError(AntagonistError):
    """A choice that the rules forbid. The message gives the rule, and the fight is unchanged."""


class SaveError(AntagonistError):
    """A saved fight that cannot be read or written. The file is as it was."""


class StaleError(AntagonistError):
    """A command meant for a moment that has passed, as from a double tap or an old tab."""


class CompileError(AntagonistError):
    """Rules that cannot be compiled or loaded on this machine. Whoever wanted them goes on in plain Python."""


def problems_in(error: AntagonistError) -> tuple[str, ...]:
    """An error's messages, of which only a ScenarioError has several."""
    return error.problems if isinstance(error, ScenarioError) else (str(error),)


def closest(word: str, known: Iterable[str], likeness: float = 0.65) -> str | None:
    """The known name that is most like a word, or None if none is near."""
    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold()[:100], by_folded, n=1, cutoff=likeness)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str]) -> str:
    """The fix for a word that is not among the known ones."""
    names = list(known)
    if match := closest(word, names):
        return f'Did you mean "{match}"?'
    shown = ", ".join(names[:30]) + (", ..." if len(names) > 30 else "")
    return f"Choose from: {shown}." if names else "There are none to choose from."


def find_name(name: str, known: Iterable[str], what: str) -> str:
    """The known name that a user means, in any letter case."""
    names = list(known)
    if name in names:
        return name
    for candidate in names:
        if candidate.casefold() == name.strip().casefold():
            return candidate
    raise AntagonistError(f'There is no {what} "{name}". {suggestion(name, names)}')
