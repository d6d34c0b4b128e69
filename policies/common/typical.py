"""`typical`, a model of how people play. What every rule set shares of it is here.

At each decision, each member thinks its move through as `fast` would, with a chance that is its side's skill. Otherwise
it makes the obvious move, which is that of `weakest`. So skill can be estimated from the moves that people make.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from planner.core.dice import below, splitmix
from planner.core.policy import RULE_OF_THUMB, Advice, Decision, Kernel, Policy
from planner.core.records import copied, rule
from planner.core.state import NOBODY, BaseScene, MemberId
from planner.direction.briefs import has_orders
from planner.words import stem_of

Parts = Sequence[object]
"""What one member does in a choice, with an entry for each thing that it decides."""
MoveReader = Callable[[Decision[Any], Any, MemberId], Parts]

_STEPS = 1 << 20
_REASON = "It plays as a person might: it thinks most of its moves through, and makes the obvious one at other times."


@rule
def lapses(scene: BaseScene, who: MemberId, random_key: int) -> bool:
    """Whether a member makes the obvious move. One who has orders always thinks, so that it keeps them."""
    luck = below(splitmix(random_key, scene.members[who].key), 0, _STEPS)
    return luck >= scene.sides[scene.ask.side].skill * _STEPS and not has_orders(scene, who)


def likeness_of(decision: Decision[Any], target: MemberId) -> object:
    """Equal for targets that a person would have no reason to choose between."""
    if target == NOBODY:
        return None
    return stem_of(decision.names.members[target]), repr(decision.scene.members[target].body)


def typical_policy(expert: Policy, lapse: Kernel, parts_of: MoveReader) -> Policy:
    """`lapse` takes the expert's choice, and puts the obvious move in place of some members' parts of it."""
    workspace = lapse.workspace()

    def after_lapses(decision: Decision[Any], choice: Any) -> Any:
        lapse.choose(decision.scene, choice := copied(choice), workspace, decision.random_key)
        return choice

    def decide(decision: Decision[Any]) -> Advice:
        thought = expert.decide(replace(decision, explain=False)).choice
        return Advice(after_lapses(decision, thought), RULE_OF_THUMB, {("", NOBODY): _REASON})

    def judge(decision: Decision[Any], choice: Any, members: Sequence[MemberId]) -> Iterator[bool]:
        if not (moves := {who: parts for who in members if (parts := parts_of(decision, choice, who))}):
            return
        advice = expert.decide(replace(decision, explain=False))
        unskilled = replace(decision.scene, sides=[replace(side, skill=0.0) for side in decision.scene.sides])
        obvious = after_lapses(replace(decision, scene=unskilled), advice.choice)
        for who, move in moves.items():
            habit = parts_of(decision, obvious, who)
            good = [parts_of(decision, each, who) for each in (advice.choice, *(mixed.choice for mixed in advice.mix))]
            if habit not in good:
                yield any(_follows(move, each, habit) for each in good)

    return Policy(decide, replace(lapse, searches=True, amends=expert.kernel), judge=judge)


def _follows(move: Parts, good: Parts, habit: Parts) -> bool:
    """Whether a move has at least half of what sets a good one apart from the obvious one."""
    shared = [own == better for own, better, usual in zip(move, good, habit, strict=True) if better != usual]
    return 2 * sum(shared) >= len(shared)
