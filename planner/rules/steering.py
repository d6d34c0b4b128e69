"""One side's choice, member by member: for people who share a side with NPCs, and for a Storyteller's veto."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

from planner.rules.machine import FLED, NOBODY, call_the_roll
from planner.rules.policy import ANY_PART, Advice, Decide, Decision
from planner.rules.questions import Question
from planner.rules.records import copied

Fixed = Mapping[int, Any]
"""For each member whose part is settled, a choice that holds that part."""


class Steering:
    """As it stands, this suits a rule set in which a side chooses as one."""

    def __init__(self, decision: Decision) -> None:
        self.decision, self.scene = decision, decision.scene
        side = self.scene.sides[self.scene.ask.side]
        self.roster: list[int] = side.roster[: side.count]

    def choosers(self) -> list[int]:
        """The members who have a say in the pending choice."""
        return self.roster if self.scene.ask.member == NOBODY else [self.scene.ask.member]

    def around(self, fixed: Fixed, decide: Decide) -> Advice:
        """The side's choice, with the fixed parts kept and the rest planned."""
        return Advice(list(fixed.values())[-1]) if fixed else decide(self.decision)

    def targets(self, choice: Any, who: int) -> list[int]:
        """The enemies that a member's part aims at."""
        return []

    def stand_down(self, choice: Any, who: int) -> Any:
        """A choice in which the member does not do its part of this one, and harms nobody."""
        return self.decision.interview(Defaults())

    def hint(self, choice: Any) -> str:
        """A choice in words, if no event of its own would give it."""
        return "Pass: nothing here is worth doing."

    def second_choice(self, who: int, vetoed: Any, spared: Collection[int], decide: Decide) -> Any:
        """What a member does if its part is vetoed: its best without the `spared` enemies, or else nothing."""
        scene = copied(self.scene)
        for enemy in spared:
            scene.members[enemy].body.status = FLED
        call_the_roll(scene)
        others = set(self.decision.view().enemies) - {self.decision.names.members[enemy] for enemy in spared}
        if others and self.targets(vetoed, who):
            choice = decide(replace(self.decision, scene=scene)).choice
            if not set(self.targets(choice, who)) & set(spared):
                return choice
        return self.stand_down(vetoed, who)

    def with_reasons(self, advice: Advice, said: Mapping[int, str]) -> Advice:
        """With these members' reasons replaced."""
        parts = {ANY_PART, *(part for part, _ in advice.reasons)}
        return replace(
            advice, reasons={**advice.reasons, **{(p, who): said[who] for p in sorted(parts) for who in said}}
        )

    def _declare_around(self, fixed: Fixed, decide: Decide, pin: Callable[[Any, Any], None]) -> Advice:
        """For a choice that has `declarations` by place in the roster. `pin` writes one on a member's record."""
        kept = {who: choice.declarations[self.roster.index(who)] for who, choice in fixed.items()}
        new_choice = type(next(iter(fixed.values())))
        if len(kept) == len(self.roster):
            return Advice(new_choice(declarations=[kept[who] for who in self.roster]))
        scene = copied(self.scene)
        for who, declaration in kept.items():
            pin(scene.members[who], declaration)
        advice = decide(replace(self.decision, scene=scene))
        planned = zip(self.roster, advice.choice.declarations, strict=False)
        return replace(advice, choice=new_choice(declarations=[kept.get(who, each) for who, each in planned]))


class Defaults:
    """Takes every question's default."""

    def ask(self, question: Question) -> int:
        return question.low if question.default is None else question.default
