"""A Storyteller's orders. Each kind is defined once, for a scenario's keys, for typed words and for the page's form."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ValidationError, create_model

from planner import limits
from planner.errors import AntagonistError
from planner.keys import Name, Problem, Rating, TomlTable
from planner.words import listed

ATTACK, DEFEND, WITHDRAW = DEEDS = ("attack", "defend", "withdraw")
_DEED_WORDS = {**{deed: deed for deed in DEEDS}, "dodge": DEFEND, "guard": DEFEND, "flee": WITHDRAW}
EXAMPLES = '"never kill Ann", "take Ann alive", "focus on Ann", "keep 2 Willpower" or "Thug 1 must not dodge"'


class Subject(Enum):
    """What an order names."""

    ENEMY = auto()
    ALLY = auto()
    WILLPOWER = auto()
    DEED = auto()
    """One of DEEDS, or an action, a boost, a power or a Discipline."""


@dataclass(frozen=True)
class OrderKind:
    """One row of ORDER_KINDS."""

    phrase: str
    subject: Subject
    joins: tuple[str, ...] = ()
    """The sets in a member's `Brief` that the named members join."""
    binds_the_side: bool = False
    """Whether it holds for the whole side, whoever it is given to."""


ORDER_KINDS = {
    # Blows land together, so nobody can spare a life alone.
    "never_kill": OrderKind("never kill {}", Subject.ENEMY, ("spared",), binds_the_side=True),
    "never_target": OrderKind("never target {}", Subject.ENEMY, ("shunned",)),
    "take_alive": OrderKind("take {} alive", Subject.ENEMY, ("spared", "wanted"), binds_the_side=True),
    "focus": OrderKind("focus on {}", Subject.ENEMY, ("focus", "wanted")),
    "protect": OrderKind("protect {}", Subject.ALLY, ("wards",)),
    "keep_willpower": OrderKind("keep {} Willpower", Subject.WILLPOWER),
    "must_not": OrderKind("must not {}", Subject.DEED),
    "must": OrderKind("must {}", Subject.DEED),
}


def _all_of_it(value: Any) -> Any:
    return limits.MAX_POOL if value is True or str(value).strip().casefold() == "all" else value


_Amount = Annotated[Rating | None, BeforeValidator(_all_of_it, json_schema_input_type=Rating | Literal["all", True])]
_FIELDS: dict[str, Any] = {
    verb: (_Amount if kind.subject is Subject.WILLPOWER else Name | None, None) for verb, kind in ORDER_KINDS.items()
}
_Keys: Any = create_model("Keys", __base__=TomlTable, member=(Name | None, None), **_FIELDS)


class Order(_Keys):  # type: ignore[misc]
    """One of the keys of ORDER_KINDS, and perhaps the `member` that it is for."""

    @property
    def verb(self) -> str:
        """The key that it gives."""
        return next(verb for verb in ORDER_KINDS if getattr(self, verb) is not None)

    @property
    def kind(self) -> OrderKind:
        """Its row of ORDER_KINDS."""
        return ORDER_KINDS[self.verb]

    @property
    def deed(self) -> str | None:
        """What it must or must not do, unless that is something on its sheet."""
        return _DEED_WORDS.get((self.must or self.must_not or "").casefold())

    def problems(self) -> Iterator[Problem]:
        if len([verb for verb in ORDER_KINDS if getattr(self, verb) is not None]) != 1:
            yield Problem((), f"an order has exactly one of {listed(ORDER_KINDS, 'or')}.")

    def __str__(self) -> str:
        what = "all" if self.keep_willpower == limits.MAX_POOL else getattr(self, self.verb)
        if self.kind.subject is Subject.DEED:
            return f"{self.member or 'everyone'} {self.kind.phrase.format(what if self.deed else f'use {what}')}"
        return f"{self.member}: " * bool(self.member) + self.kind.phrase.format(what)


def read_order(text: str) -> Order:
    """Read an order from the words that `str` gives, with a little slack. Raises AntagonistError for other words."""
    said = " ".join(text.split()).removesuffix(".")
    said = re.sub(
        r"(?i)\bkeep (?:(\S+) )?willpower(?: in reserve)?$", lambda m: f"keep {m[1] or 'all'} Willpower", said
    )
    said = re.sub(rf"(?i)\b(?:must )?never (?=use |(?:{'|'.join(_DEED_WORDS)})$)", "must not ", said)
    for verb, kind in ORDER_KINDS.items():
        pattern = kind.phrase.replace(" on ", "(?: on)? ").format("(?:use )?" * (kind.subject is Subject.DEED) + "(.+)")
        if found := re.fullmatch(rf"(?:(.+?)(?::|,| must)? )??{pattern}", said, re.IGNORECASE):
            member = {} if not found[1] or found[1].casefold() == "everyone" else {"member": found[1]}
            try:
                return Order(**member, **{verb: found[2]})
            except ValidationError:
                break
    raise AntagonistError(f'"{said[:100]}" is not an order. Write one such as {EXAMPLES}.')


def orders_to_offer(subjects: Mapping[Subject, Sequence[str]]) -> dict[str, list[str]]:
    """For a form: by heading, the words of every order about these subjects. `read_order` reads each."""
    return {
        kind.phrase.format("…"): [kind.phrase.format(each) for each in subjects[kind.subject]]
        for kind in ORDER_KINDS.values()
        if subjects.get(kind.subject)
    }
