"""A question that is put to a person, or to a user's own policy."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Option:
    name: str
    """The same from turn to turn: a member's name, an action's, or a few words."""
    detail: str = ""
    aims: tuple[str, ...] = field(default=(), compare=False)
    """The members at whom it is aimed, or at whom the next question can aim it."""
    by: str | None = field(default=None, compare=False)
    """The member who would act, in a question that is put to a whole side."""
    at: tuple[float, float] | None = field(default=None, compare=False)
    """The place that it goes to."""
    takes_a_place: bool = field(default=False, compare=False)
    """Whether the questions after it can choose a place on the ground."""
    reach: float = field(default=0, compare=False)
    is_unlikely: bool = field(default=False, compare=False)
    """Whether it is seldom wanted, or is out of reach as things stand."""
    for_players: str | None = field(default=None, compare=False)
    """Its detail for a player, if the whole of it would give away another's sheet."""

    def __str__(self) -> str:
        return f"{self.name} {self.detail}".strip()


NO, YES = Option("No"), Option("Yes")


@dataclass(frozen=True)
class Question:
    """Its answer is a number from `low` to `high`: the place of an option, if it has any. All of them are legal."""

    topic: str
    """One word, such as "action", "target" or "successes"."""
    text: str
    member: str | None
    options: tuple[Option, ...]
    low: int
    high: int
    default: int | None
    """None for dice."""
    about: str = ""
    """What is going on, in words that anyone at the table may hear."""
    pools: str = ""
    """The figures that go with that, which are for the Storyteller alone."""
    free: int | None = None
    """The answer that spends nothing, if the question only offers something extra."""
    eager: int | None = None
    """The answer of one who always takes what is offered."""
    could_matter: bool = True
    """False if taking what is offered could not turn the result."""

    @property
    def is_yes_or_no(self) -> bool:
        return self.options == (NO, YES)

    @property
    def situation(self) -> str:
        """What is going on, with its figures."""
        return self.about and f"{self.about}{f': {self.pools}' if self.pools else ''}."


def first_likely(options: Iterable[Option]) -> int:
    """The place of the first option that is not unlikely, or 0."""
    return next((place for place, each in enumerate(options) if not each.is_unlikely), 0)


class Asker(Protocol):
    def ask(self, question: Question) -> int:
        """Give the answer to a question, as a number from its `low` to its `high`."""


class Defaults:
    """Takes every question's default."""

    def ask(self, question: Question) -> int:
        """The question's default, or its lowest answer if it has none."""
        return question.low if question.default is None else question.default
