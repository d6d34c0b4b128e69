"""A collective side's state as a value that can be numbered, and put back into a scene."""

from dataclasses import astuple
from math import comb, prod
from typing import NamedTuple

from planner.core.machine import is_in_the_fight
from planner.core.state import DOWN, FIGHTING, Bits, Flag
from planner.limits import MAX_TURNS
from planner.rules.collective import effects, state, stats
from planner.rules.collective.conditions import PASSING, is_all_or_nothing
from planner.rules.collective.state import Body, Member, Scene

_FOR_GOOD = -1


class MemberState(NamedTuple):
    body: tuple[int, ...]
    purse: tuple[int, ...] = ()
    uses: tuple[int, ...] = ()
    boosts: tuple[int | None, ...] = ()
    """For each that is on, the turns that it has left."""
    cap: int = 0
    open: Bits = 0
    spending: tuple[int, Flag] = (0, 0)
    """Its `last_stores` and `is_hoarding`, which matter only because a policy may read them."""


class SideState(NamedTuple):
    members: tuple[MemberState, ...]
    turn: int
    """It stops counting once turns no longer differ."""
    progress: int = 0
    has_met_aim: bool = False
    bonus: int = 0
    defense: int = 0


OUT = MemberState(astuple(Body(DOWN)))
"""How someone left the fight makes no difference to who wins it."""


def body_of(body: Body) -> tuple[int, ...]:
    """A body as a tuple, which can be hashed."""
    return tuple(getattr(body, name) for name in Body.__dataclass_fields__)


def read_member(member: Member, turn: int, is_revealed: bool, is_watched: bool) -> MemberState:
    """All of a member that matters to the result, with its boosts as the turns that they have left."""
    if not is_in_the_fight(member.body.status):
        return OUT
    boosts = tuple(
        (_FOR_GOOD if boost.last_turn > MAX_TURNS else boost.last_turn - turn) if member.boosted >> index & 1 else None
        for index, boost in enumerate(member.boosts[: member.boost_count])
    )
    uses = tuple(action.uses for action in member.actions)
    declared = (member.cap, member.open) if is_revealed else (0, 0)
    spending = (member.last_stores, member.is_hoarding) if is_watched else (0, 0)
    return MemberState(body_of(member.body), tuple(member.purse), uses, boosts, *declared, spending)


def write_member(member: Member, member_state: MemberState, turn: int) -> None:
    """Put what `read_member` gave back in a member's record."""
    member.body, member.cap, member.open, member.withdrawing = (
        Body(*member_state.body),
        member_state.cap,
        member_state.open,
        0,
    )
    if member_state is OUT:
        return
    member.purse, member.boosted, member.vitae_spent = list(member_state.purse), 0, 0
    member.last_stores, member.is_hoarding = member_state.spending
    for action, uses in zip(member.actions, member_state.uses, strict=True):
        action.uses = uses
    for index, left in enumerate(member_state.boosts):
        if left is not None:
            member.boosted |= 1 << index
            member.boosts[index].last_turn = MAX_TURNS + 1 if left == _FOR_GOOD else turn + left


def is_fighting(member_state: MemberState) -> bool:
    """Whether a member is up in this state."""
    return member_state.body[0] == FIGHTING


def last_different_turn(scene: Scene) -> int:
    """The last turn on which someone arrives or an aim is met. Later turns are all alike."""
    return max(1, *(side.survive for side in scene.sides), *(member.arrives for member in scene.members))


def estimate_states(scene: Scene) -> int:
    """Roughly: it counts every mix of what each member can be, whether or not the fight can get there."""
    members = prod(_states_of(scene, member) for member in scene.members if is_in_the_fight(member.body.status))
    return members * prod(max(side.goal, 1) for side in scene.sides) * last_different_turn(scene)


def effects_on(scene: Scene, member: Member) -> dict[int, int]:
    """Each effect that the member can suffer, with the most of it that one action could give."""
    found: dict[int, int] = {}
    for other in scene.members:
        for index, action in enumerate(other.actions[: other.action_count]):
            if (other.side == member.side) == (action.effect == state.HEAL) and action.effect != state.PROGRESS:
                effect = effects.effect_on(action, member)
                most = action.lasts if is_all_or_nothing(effect) else stats.pool_of(other, 0, Body(health=9), index)
                found[effect] = max(found.get(effect, 0), most)
    return found | {state.BASHING: 1} if scene.mishap == state.BRUISING else found


def _states_of(scene: Scene, member: Member) -> int:
    body, suffered = member.body, effects_on(scene, member)
    kinds = {effect for effect in suffered if effects.is_damage(effect)}
    can_heal = state.HEAL in suffered or member.regenerate or member.purse[state.VITAE]
    boxes = body.health - body.aggravated - (0 if can_heal else body.lethal)
    if len(kinds) > 1 or (kinds == {state.BASHING} and can_heal):
        tracks = comb(boxes + max(len(kinds), 2), boxes)
    else:
        tracks = 1 + boxes * len(kinds) * (2 if state.BASHING in kinds else 1)
    conditions = prod(1 + suffered.get(effect, 0) for effect in PASSING) * (1 + (scene.mishap == state.EXPOSING))
    stores = prod(1 + left for left in member.purse) * prod(1 + max(action.uses, 0) for action in member.actions)
    return int(
        (tracks + (state.ROUT in suffered))
        * conditions
        * stores
        * prod(boost.lasts or 2 for boost in member.boosts[: member.boost_count])
    )
