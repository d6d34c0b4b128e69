"""Putting a choice or a roll to a person, or to a user's own policy, as a row of legal questions."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from planner.core.machine import are_enemies
from planner.core.questions import Asker, Option, Question
from planner.core.state import FIGHTING, NOBODY, BaseScene, MemberId, Names
from planner.model.sheets import AnySheet

Answer = TypeVar("Answer")


class Standing(NamedTuple):
    """A kind of choice that a member can answer once and for all."""

    name: str
    answers: Mapping[str, str] = {}
    """Those that it has besides "ask" and "ai", each with its words: any of "every", "always" and "never"."""

    def in_words(self) -> dict[str, str]:
        """Every answer that it has."""
        asked = "Ask when it could turn the result" if "every" in self.answers else "Ask"
        return {"ask": asked, **self.answers, "ai": "Let the AI decide"}


class Interview(ABC, Generic[AnySheet]):
    """Asks about `members` of the asked side, and leaves the parts of the others blank."""

    STANDING: ClassVar[Mapping[str, Standing]] = {}
    """By step."""

    def __init__(
        self,
        scene: BaseScene,
        names: Names,
        sheets: Sequence[AnySheet],
        asker: Asker,
        members: Collection[int] | None = None,
    ) -> None:
        self.scene, self.names, self.sheets, self.asker = scene, names.members, sheets, asker
        side = scene.sides[scene.ask.side]
        self.side_name, self.roster = names.sides[scene.ask.side], side.roster[: side.count]
        self.own: list[int] = [who for who in self.roster if members is None or who in members]

    @abstractmethod
    def choice(self) -> Any:
        """The rule set's record of a side's answer."""

    @abstractmethod
    def dice(self, throw: Any) -> None:
        """Put what real dice showed in place of the fight's own."""

    def pick(
        self,
        topic: str,
        who: MemberId,
        text: str,
        options: Mapping[str, Answer] | Mapping[Option, Answer],
        default: int | None = 0,
        **terms: Any,
    ) -> Answer:
        """With one option, nothing is asked. `terms` are more fields of the Question."""
        if len(listed := tuple(Option(each) if isinstance(each, str) else each for each in options)) < 2:
            return next(iter(options.values()))
        question = Question(topic, text, self._name(who), listed, 0, len(listed) - 1, default, *self.about(), **terms)
        return list(options.values())[self.asker.ask(question)]

    def number(self, topic: str, who: MemberId, text: str, low: int, high: int, default: int | None = None) -> int:
        """Ask for a number from `low` to `high`. If only one is legal, nothing is asked."""
        question = Question(topic, text, self._name(who), (), low, high, default, *self.about())
        return self.asker.ask(question) if low < high else low

    def about(self) -> tuple[str, str]:
        """The `about` and the `pools` of each question."""
        return "", ""

    def others(self, who: MemberId) -> list[int]:
        """Everyone else who is fighting."""
        members = self.scene.members[: self.scene.member_count]
        return [each for each, member in enumerate(members) if each != who and member.body.status == FIGHTING]

    def enemies(self, who: MemberId) -> list[int]:
        """A member's enemies who are fighting."""
        members = self.scene.members
        return [each for each in self.others(who) if are_enemies(self.scene, members[who].side, members[each].side)]

    def _name(self, who: MemberId) -> str | None:
        return None if who == NOBODY else self.names[who]
