"""Frenzy: what stirs a vampire's Beast, and what comes of failing to resist it."""

from planner.core.machine import leave, log
from planner.core.records import rare_rule, rule
from planner.core.state import FLED, MemberId
from planner.rules.collective import entries
from planner.rules.collective.state import BURNT, CALM, HURT, STARVED, Action, Member, State

_TURNS_OF_RAGE = 3
_GRIEVOUS_BLOW = 5


@rule
def provoke(member: Member, provocation: int) -> None:
    """Have a member test for frenzy as the next turn starts. Fire outranks hunger, and hunger pain."""
    if member.frenzy_dice and (provocation == BURNT or not member.body.raging):
        member.provoked = max(member.provoked, provocation)


@rule
def provoke_by_damage(member: Member, action: Action, points: int) -> None:
    """Any fire does it, and so does one grievous blow."""
    provoke(member, BURNT if action.fire and points else HURT if points >= _GRIEVOUS_BLOW else CALM)


@rule
def provoke_by_hunger(member: Member, vitae_left: int) -> None:
    """For a member who has just lost or spent some Vitae."""
    provoke(member, CALM if vitae_left else STARVED)


@rare_rule
def take_frenzy_roll(state: State, who: MemberId, successes: int) -> None:
    """With no success, one who was burnt flees, and any other attacks blindly."""
    member = state.scene.members[who]
    log(state, entries.FRENZY_ROLLED, who, member.frenzy_dice, successes, member.provoked)
    if successes == 0 and member.provoked == BURNT:
        leave(state, who, FLED)
    elif successes == 0:
        member.body.raging = _TURNS_OF_RAGE
    member.provoked = CALM
