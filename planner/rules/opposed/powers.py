"""What a power does once it works, and what one who is in its grip or in frenzy does in place of declaring."""

from planner.core.machine import are_enemies, log
from planner.core.records import assign, rare_rule, rule
from planner.core.state import NOBODY, ActionId, MemberId
from planner.rules.opposed import beast, conditions, entries, ground, intents, legality, stats, wounds
from planner.rules.opposed.state import (
    ATTACK,
    AWAY,
    DRAIN,
    GUARD,
    HEAL,
    HOLD,
    MELEE,
    MOVE,
    MOVE_AND_STRIKE,
    WITHDRAW,
    Member,
    Scene,
    State,
)


@rare_rule
def work_power(state: State, user: MemberId, index: ActionId, who: MemberId) -> None:
    """Give a member the effect of a power, apart from its damage."""
    member, target = state.scene.members[user], state.scene.members[who]
    action = member.actions[index]
    if action.effect == HEAL:
        wounds.mend(target.fate, action.amount)
        wounds.mend(target.body, action.amount)
        entries.log_body(state, entries.WOUNDED, who, target.body, 0)
    elif action.effect and action.effect != DRAIN:
        conditions.inflict(target, action.effect, action.lasts)
        log(state, entries.AFFECTED, who, action.effect, action.lasts)
    if action.drain:
        raised = beast.change_hunger(target, action.drain)
        # Only living blood slakes Hunger.
        slaked = 0 if target.rouse_place else -beast.change_hunger(member, -action.drain)
        log(state, entries.DRAINED, user, who, raised, slaked)


@rule
def _nearest(scene: Scene, who: MemberId, wants_an_enemy: bool) -> int:
    member, found = scene.members[who], NOBODY
    for other in range(scene.member_count):
        each = scene.members[other]
        is_ally = other != who and legality.is_fighting(scene, other) and not are_enemies(scene, member.side, each.side)
        is_nearer = found == NOBODY or ground.distance(member, each) < ground.distance(member, scene.members[found])
        if is_nearer and (legality.is_foe(scene, member, other) if wants_an_enemy else is_ally):
            found = other
    return found


@rule
def _best_weapon(member: Member, is_raging: bool) -> int:
    """The free one that is in hand and has the highest pool. A rage uses none that is thrown or shot."""
    best = member.fists
    for index in range(member.action_count):
        action = member.actions[index]
        is_open = legality.suits(member, ATTACK, index) and legality.can_fire(member, index) and not action.has_cost
        is_higher = stats.weapon_pool(member, member.boosted, index) > stats.weapon_pool(member, member.boosted, best)
        if is_open and is_higher and (action.weapon <= MELEE or not is_raging):
            best = index
    return best


@rare_rule
def compel(scene: Scene, who: MemberId) -> None:
    """Write the deeds of one who has no choice in them."""
    member = scene.members[who]
    deed, target = member.declared.first, _nearest(scene, who, not member.compelled)
    index = _best_weapon(member, not member.compelled)
    if target == NOBODY and not member.fleeing:
        intents.set_deed(deed, HOLD, 0, NOBODY)
    elif member.fleeing:
        intents.set_deed(deed, WITHDRAW, 0, NOBODY)
    elif member.afraid and not member.compelled:
        intents.set_deed(deed, MOVE if scene.mapped else GUARD, 0, target if scene.mapped else NOBODY, AWAY)
    elif ground.is_within(scene.members[target], member.x, member.y, member.actions[index].reach):
        intents.set_deed(deed, ATTACK, index, target)
    else:
        intents.set_deed(deed, MOVE_AND_STRIKE, _best_weapon(member, True), target)
    assign(member.declared.second, deed)
