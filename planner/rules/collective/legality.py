"""What a member may declare, and whom it may spend on."""

from planner.core.boosts import actions_for, can_find, may_switch_on
from planner.core.machine import are_enemies
from planner.core.records import rule
from planner.core.state import FIGHTING, NOBODY, PURSE_SIZE, Bits, MemberId
from planner.rules.collective import declaring, state
from planner.rules.collective.conditions import has_no_choice
from planner.rules.collective.declaring import can_use, cap_of, left_after, open_actions, prepare
from planner.rules.collective.state import Action, Body, Declaration, Member, Scene

ALLOWED, CANNOT_ACT, MUST_ACT, BOOST_IS_ON, CANNOT_PAY, NO_SUCH_WOUND, ACTION_SPENT, NOTHING_PHYSICAL = range(8)
PAST_VITAE_LIMIT, BOOST_TAKES_THE_TURN = range(8, 10)


@rule
def _can_pay(member: Member, declaration: Declaration) -> bool:
    for resource in range(PURSE_SIZE if declaration.boosts else state.VITAE + 1):
        if left_after(member, declaration, resource) < 0:
            return False
    return True


@rule
def _any_physical(member: Member, actions: Bits) -> bool:
    for action in range(member.action_count):
        if actions >> action & 1 and member.actions[action].physical:
            return True
    return False


@rule
def bar_on_declaration(member: Member, declaration: Declaration, body: Body) -> int:
    """The rule that a declaration breaks, or LEGAL, in which case `body` is left prepared for it."""
    if (declaration.action == state.IDLE) != has_no_choice(member.body):
        return CANNOT_ACT if has_no_choice(member.body) else MUST_ACT
    if not may_switch_on(member, member.boosted, declaration.boosts):
        return BOOST_IS_ON
    if declaration.action != state.DODGE and actions_for(member, declaration.boosts) > 1:
        return BOOST_TAKES_THE_TURN
    if not _can_pay(member, declaration):
        return CANNOT_PAY
    if (declaration.vitae or declaration.boosts) and not declaring.is_within_the_limit(member, declaration, 0):
        return PAST_VITAE_LIMIT
    if declaration.action >= 0 and not can_use(member, declaration, declaration.action):
        return ACTION_SPENT
    prepare(member, declaration, body)
    if not declaration.vitae:
        return ALLOWED
    before_the_last = declaring.VITAE_HEALS_BASHING * (declaring.vitae_on(declaration, state.ON_BASHING) - 1)
    if body.lethal < 0 or member.body.bashing <= before_the_last:
        return NO_SUCH_WOUND
    is_on_dice = declaring.vitae_on(declaration, state.ON_DICE) > 0
    if is_on_dice and not _any_physical(
        member, open_actions(member, declaration, body, cap_of(member, declaration, body))
    ):
        return NOTHING_PHYSICAL
    return ALLOWED


@rule
def can_reach(member: Member, action: Action, target: Member) -> bool:
    """Whether an enemy is neither hidden from a member, nor free when the action needs it held."""
    is_seen = not target.is_hidden or can_find(member, member.boosted, target)
    return is_seen and target.is_held >= action.needs_hold


@rule
def may_target(scene: Scene, member: Member, action: Action, target: MemberId) -> bool:
    """Whether an action can be spent on a target: an enemy in reach, an ally to heal, itself to hide, or nobody."""
    if action.effect == state.PROGRESS or target == NOBODY:
        return action.effect == state.PROGRESS and target == NOBODY
    other = scene.members[target]
    if other.body.status != FIGHTING:
        return False
    if action.effect == state.HEAL or action.effect == state.HIDE:
        return other.side == member.side and (action.effect == state.HEAL or other.key == member.key)
    return are_enemies(scene, member.side, other.side) and can_reach(member, action, other)
