"""Making each member's brief from its side's direction, and reading briefs in a compiled policy."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from planner.core import state
from planner.core.records import rule
from planner.core.state import (
    ATTACKING,
    DEFENDING,
    NOBODY,
    WILLPOWER,
    WITHDRAWING,
    ActionId,
    AnyScene,
    BaseScene,
    Bits,
    Brief,
    MemberId,
    add_to,
    has,
    is_directed,
)
from planner.direction.direction import Direction
from planner.direction.lineup import BoundOrder, Lineup
from planner.direction.orders import ATTACK, DEFEND, WITHDRAW
from planner.direction.temperaments import TEMPERAMENTS, USUAL

_DUTIES = {ATTACK: ATTACKING, DEFEND: DEFENDING, WITHDRAW: WITHDRAWING}
# How much dearer a store is while it is being held back.
_HELD_BACK = 30.0


def brief_everyone(scene: BaseScene, lineup: Lineup, directions: Sequence[Direction]) -> None:
    """Write each side's morale, and each member's temperament and orders, into the scene."""
    scene.directed, scene.briefs = 0, [Brief() for _ in range(len(lineup.sheets) + 1)]
    weights_of = cache(lambda name: {**TEMPERAMENTS, **lineup.temperaments}[name].weights())
    for index, direction in enumerate(directions):
        side, own = scene.sides[index], {who: scene.briefs[who + 1] for who in lineup.own(index)}
        side.has_morale, side.breaks_at = int(direction.breaks_at is not None), direction.breaks_at or 0.0
        side.leader, side.effort = lineup.find(index, direction.leader), direction.effort or 1.0
        side.skill = state.USUAL_SKILL if direction.skill is None else direction.skill
        for who, brief in own.items():
            name = lineup.sheets[who].temperament or direction.temperament or USUAL
            for key, weight in weights_of(name).items():
                setattr(brief, key, weight)
        for each in lineup.bound(index, direction):
            for who in each.members:
                _tell(own[who], each, *lineup.parts_in(who, each.order))
        scene.directed |= (side.has_morale or any(brief != scene.briefs[0] for brief in own.values())) << index
        likenesses = [(brief.shunned, brief.focus) for brief in own.values()]
        for who, brief in own.items():
            brief.likeness = likenesses.index((brief.shunned, brief.focus))
            if (ward := lineup.find(index, lineup.sheets[who].guards)) != NOBODY:
                add_to(brief.guarded, ward)
    if not scene.directed:
        del scene.briefs[1:]


def _tell(brief: Brief, bound: BoundOrder, actions: Bits, boosts: Bits) -> None:
    order = bound.order
    for name in ("shunned",) if order.must_not and order.deed == ATTACK else order.kind.joins:
        for target in bound.targets:
            add_to(getattr(brief, name), target)
    brief.reserve = max(brief.reserve, order.keep_willpower or 0)
    brief.eager_boosts |= boosts * bool(order.must)
    if order.must and (order.deed or actions):
        brief.duty, brief.stays = _DUTIES[order.deed or ATTACK], int(order.deed != WITHDRAW)
        brief.banned |= 0 if order.deed else ~actions
    elif order.must_not:
        brief.duty = brief.duty or state.ATTACKING * (order.deed == DEFEND)
        brief.stays |= order.deed == WITHDRAW
        brief.banned |= actions
        brief.kept_boosts |= boosts


@rule
def brief_of(scene: BaseScene, who: MemberId) -> Brief:
    """As the asked side knows it: other sides' members seem to be ruthless, and to have no orders."""
    side = scene.members[who].side
    return scene.briefs[who + 1 if side == scene.ask.side and is_directed(scene, side) else 0]


@rule
def is_waiting(scene: BaseScene, who: MemberId) -> bool:
    """Whether its game plan has it only defend in this turn. An order that is on trial overrides that."""
    return scene.turn <= brief_of(scene, who).waits and not brief_of(scene, who).on_trial


@rule
def has_wards(scene: BaseScene, who: MemberId) -> bool:
    """Whether it is there to shield others, by its temperament or by order, and so keeps its place."""
    brief = brief_of(scene, who)
    for word in range(len(brief.wards)):
        if brief.wards[word]:
            return True
    return brief.loyalty > 1


@rule
def has_mercy(brief: Brief) -> bool:
    """Whether it would rather not kill someone, by its temperament or by order."""
    spared = 0
    for word in range(len(brief.spared)):
        spared |= brief.spared[word]
    return spared != 0 or brief.mercy > 0


@rule
def has_orders(scene: BaseScene, who: MemberId) -> bool:
    """Whether an order, or its mercy, rules out any of a member's moves."""
    brief = brief_of(scene, who)
    limits = brief.duty | brief.stays | brief.reserve | brief.banned | brief.eager_boosts | brief.kept_boosts
    for word in range(len(brief.wards)):
        limits |= brief.shunned[word] | brief.focus[word] | brief.wards[word]
    return limits != 0 or has_mercy(brief)


@rule
def thrift_of(scene: BaseScene, who: MemberId, resource: int) -> float:
    """How dear it holds a store, where 1 is usual."""
    brief = brief_of(scene, who)
    price = brief.willpower_price if resource == WILLPOWER else brief.store_price
    return brief.thrift * (_HELD_BACK if scene.turn <= brief.holds else price)


@rule
def side_brief(scene: BaseScene) -> Brief:
    """For what the whole of the asked side is told alike."""
    return brief_of(scene, scene.sides[scene.ask.side].roster[0])


@rule
def spare_willpower(scene: BaseScene, who: MemberId) -> int:
    """What a member has above any reserve that the asked side knows of."""
    return max(scene.members[who].purse[WILLPOWER] - brief_of(scene, who).reserve, 0)


@rule
def keeps_reserve(scene: BaseScene, who: MemberId, willpower: int) -> bool:
    """Whether it may spend this much."""
    return willpower <= spare_willpower(scene, who)


@rule
def is_banned(scene: BaseScene, who: MemberId, action: ActionId) -> bool:
    """Whether an order or a game plan keeps a member from an action, as far as the asked side knows."""
    return brief_of(scene, who).banned >> action & 1 == 1


@rule
def may_use(scene: BaseScene, who: MemberId, action: ActionId, willpower: int) -> bool:
    """`willpower` is all that it would spend, with the action's cost."""
    return not is_banned(scene, who, action) and keeps_reserve(scene, who, willpower)


@rule
def may_harm(scene: BaseScene, who: MemberId, target: MemberId) -> bool:
    """Whether a member's orders let it attack this target."""
    return not has(brief_of(scene, who).shunned, target)


def rebriefed(scene: AnyScene, members: Iterable[MemberId], **keys: Any) -> AnyScene:
    """A shallow copy of a scene, in which these members of the asked side have new values in their briefs."""
    briefs = list(scene.briefs) if scene.directed else [Brief() for _ in range(scene.member_count + 1)]
    for who in members:
        briefs[who + 1] = replace(briefs[who + 1], **keys)
    return replace(scene, briefs=briefs, directed=scene.directed | 1 << scene.ask.side)
