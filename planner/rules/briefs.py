"""What each member has been told, as a record that a compiled policy can read."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from planner.rules.boosts import WILLPOWER
from planner.rules.limits import MAX_MEMBERS
from planner.rules.records import numbers, record, rule

FREE, ATTACKING, DEFENDING, WITHDRAWING = range(4)
"""A member's duty. One who is attacking never defends by choice."""

_BITS = 50
_WORDS = MAX_MEMBERS // _BITS


@record
class Brief:
    """As it stands, that of a ruthless member with no orders and the default game plan. A list is a set of members."""

    caution: float = 1.0
    loyalty: float = 1.0
    thrift: float = 1.0
    spread: float = 0.0
    mercy: float = 0.0
    duty: int = FREE
    on_trial: int = 0
    """Set while a policy tries an order of its own."""
    stays: int = 0
    reserve: int = 0
    """The Willpower that it keeps."""
    banned: int = 0
    """A bit for each action that it does not use."""
    likeness: int = 0
    """Equal for members with the same orders about targets."""
    shunned: list[int] = numbers(_WORDS)
    spared: list[int] = numbers(_WORDS)
    wanted: list[int] = numbers(_WORDS)
    focus: list[int] = numbers(_WORDS)
    wards: list[int] = numbers(_WORDS)
    """Those that it is ordered to protect."""
    guarded: list[int] = numbers(_WORDS)
    """Those that its sheet says it guards."""
    # Only a game plan sets the rest.
    plan_key: int = 0
    """Equal for equal game plans."""
    willpower_price: float = 1.0
    store_price: float = 1.0
    """Of blood, uses and its own resources."""
    maneuver_price: float = 1.0
    distance: float = 1.0
    """How much keeping out of reach counts."""
    patience: float = 1.0
    """How much later turns count."""
    urgency: float = 1.0
    """How much an aim counts, its own side's or the enemy's."""
    attrition: float = 1.0
    """How much it counts that stores will run out."""
    healing: float = 1.0
    raising: float = 1.0
    celerity: float = 1.0
    """How much each use of blood counts."""
    assists: int = 1
    shields_anyone: int = 0
    expects_all_out: int = 0
    eager_boosts: int = 0
    kept_boosts: int = 0
    """A bit for each boost to take on whenever it is of use, and for each to go without."""
    favoured: list[int] = numbers(_WORDS)
    neglected: list[int] = numbers(_WORDS)
    """The enemies to fell sooner, and later."""


def add_to(members: list[int], who: int) -> None:
    members[who // _BITS] |= 1 << who % _BITS


@rule
def has(members: list[int], who: int) -> bool:
    return who >= 0 and members[who // _BITS] >> who % _BITS & 1 == 1


@rule
def is_directed(scene: Any, side: int) -> bool:
    return bool(scene.directed >> side & 1)


@rule
def own_brief(scene: Any, who: int) -> Brief:
    brief: Brief = scene.briefs[who + 1 if is_directed(scene, scene.members[who].side) else 0]
    return brief


@rule
def brief_of(scene: Any, who: int) -> Brief:
    """As the asked side knows it: other sides' members seem to be ruthless, and to have no orders."""
    side = scene.members[who].side
    brief: Brief = scene.briefs[who + 1 if side == scene.ask.side and is_directed(scene, side) else 0]
    return brief


@rule
def has_wards(scene: Any, who: int) -> bool:
    """Whether it is there to shield others, by its temperament or by order, and so keeps its place."""
    brief = brief_of(scene, who)
    for word in range(len(brief.wards)):
        if brief.wards[word]:
            return True
    return brief.loyalty > 1


@rule
def thrift_of(scene: Any, who: int, resource: int) -> float:
    """How dear it holds a store, where 1 is usual."""
    brief = brief_of(scene, who)
    return brief.thrift * (brief.willpower_price if resource == WILLPOWER else brief.store_price)


@rule
def side_brief(scene: Any) -> Brief:
    """For what the whole of the asked side is told alike."""
    return brief_of(scene, scene.sides[scene.ask.side].roster[0])


@rule
def keeps_reserve(scene: Any, who: int, willpower: int) -> bool:
    """Whether it may spend this much."""
    return willpower == 0 or bool(scene.members[who].purse[WILLPOWER] - willpower >= brief_of(scene, who).reserve)


@rule
def may_use(scene: Any, who: int, action: int, willpower: int) -> bool:
    """`willpower` is all that it would spend, with the action's cost."""
    return brief_of(scene, who).banned >> action & 1 == 0 and keeps_reserve(scene, who, willpower)


@rule
def may_harm(scene: Any, who: int, target: int) -> bool:
    return not has(brief_of(scene, who).shunned, target)


def rebriefed(scene: Any, members: Iterable[int], **keys: Any) -> Any:
    """A shallow copy of a scene, in which these members of the asked side have new values in their briefs."""
    briefs = list(scene.briefs) if scene.directed else [Brief() for _ in range(scene.member_count + 1)]
    for who in members:
        briefs[who + 1] = replace(briefs[who + 1], **keys)
    return replace(scene, briefs=briefs, directed=scene.directed | 1 << scene.ask.side)
