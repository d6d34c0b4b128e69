"""What a won challenge does to its defender."""

from planner.core.machine import leave, log
from planner.core.records import rare_rule, rule
from planner.core.state import DEAD, DOWN, FIGHTING, NOBODY, Bits, MemberId, Status
from planner.limits import MAX_TURNS
from planner.rules.mass import challenges, conditions, entries, frenzy, wounds
from planner.rules.mass.state import (
    AGGRAVATED,
    BLIND,
    BLINDING,
    BLOOD,
    DISARM,
    DRAIN,
    DROPPED,
    GRAPPLE,
    HOLD_FAST,
    KNOCK_DOWN,
    KNOCK_OUT,
    PIERCE,
    VAMPIRE,
    Action,
    Member,
    Scene,
    State,
)
from planner.rules.mass.wounds import wound


@rare_rule
def _find_its_holder(state: State, who: MemberId) -> None:
    held = state.scene.members[who]
    held.held_by = NOBODY
    for other in range(state.scene.member_count):
        held.held_by = other if state.scene.members[other].holding == who else held.held_by
    if held.body.status == FIGHTING and held.held_by == NOBODY:
        log(state, entries.AFFECTED, who, conditions.FREED, NOBODY)


@rule
def release(state: State, holder: Member) -> None:
    """End a member's hold on whoever it is holding, who is free unless another holds it too."""
    who, holder.holding = holder.holding, NOBODY
    if who != NOBODY:
        _find_its_holder(state, who)


@rule
def put_out(state: State, who: MemberId, status: Status) -> None:
    """Take a member out of the fight, and end any hold that it is part of."""
    member = state.scene.members[who]
    leave(state, who, status)
    release(state, member)
    while member.held_by != NOBODY:
        release(state, state.scene.members[member.held_by])


@rule
def drop_if_felled(state: State, who: MemberId) -> None:
    """Put a member down if it has no boxes left."""
    if state.scene.members[who].body.status == FIGHTING and wounds.boxes_left(state.scene.members[who]) == 0:
        put_out(state, who, DOWN)


@rule
def _last_turn_of(scene: Scene, lasts: int, target: Member) -> int:
    """This turn counts as the first only if the target has yet to act in it."""
    return scene.turn + lasts - int(scene.phase == 0 and not target.now.has_gone) if lasts else MAX_TURNS + 1


@rule
def _grapple(state: State, user: MemberId, who: MemberId) -> None:
    attacker = state.scene.members[user]
    if attacker.holding != who:
        release(state, attacker)
    attacker.holding, state.scene.members[who].held_by = who, user
    log(state, entries.AFFECTED, who, conditions.HELD, user)


@rare_rule
def _drain(state: State, user: MemberId, who: MemberId, most: int) -> None:
    thief, target = state.scene.members[user], state.scene.members[who]
    taken = min(most, target.purse[BLOOD])
    target.purse[BLOOD] -= taken
    thief.purse[BLOOD] += max(min(taken, thief.most_blood - thief.purse[BLOOD]), 0)
    log(state, entries.DRAINED, user, who, taken)


@rare_rule
def _work_power(state: State, user: MemberId, action: Action, who: MemberId, times: int) -> None:
    target = state.scene.members[who]
    if action.effect == BLIND:
        conditions.inflict(state, who, conditions.BLIND, user, conditions.ACTIONS_TO_SEE_AGAIN)
    elif action.effect == HOLD_FAST:
        _grapple(state, user, who)
    elif action.effect != DRAIN:
        until = _last_turn_of(state.scene, action.lasts * times, target)
        conditions.inflict(state, who, conditions.OF_EFFECT[action.effect], user, until)


@rule
def mend(state: State, who: MemberId, points: int) -> None:
    """Heal normal damage, by an ally's power."""
    body = state.scene.members[who].body
    healed = min(points, body.normal)
    body.normal -= healed
    log(state, entries.HEALED, who, healed, 0, body.health, body.normal, body.aggravated)


@rare_rule
def burn(state: State, who: MemberId) -> None:
    """As a turn ends, for one who is on fire."""
    member, body = state.scene.members[who], state.scene.members[who].body
    wound(body, 0, member.burning)
    log(state, entries.DAMAGED, who, 0, member.burning, body.health, body.normal, body.aggravated)
    drop_if_felled(state, who)


@rare_rule
def _work_maneuvers(state: State, user: MemberId, who: MemberId, maneuvers: Bits) -> None:
    target = state.scene.members[who]
    if maneuvers & PIERCE:
        log(state, entries.AFFECTED, who, conditions.PIERCED, user)
        put_out(state, who, DOWN if target.kind == VAMPIRE else DEAD)
    elif maneuvers & KNOCK_OUT:
        log(state, entries.AFFECTED, who, conditions.KNOCKED_OUT, user)
        put_out(state, who, DOWN)
    drop_if_felled(state, who)
    if target.body.status != FIGHTING:
        return
    if maneuvers & BLINDING:
        conditions.inflict(state, who, conditions.BLIND, user, conditions.ACTIONS_TO_SEE_AGAIN)
    if maneuvers & DISARM and challenges.weapon_in_hand(target) != NOBODY:  # the Storyteller may have taken it
        target.actions[challenges.weapon_in_hand(target)].readiness = DROPPED
        log(state, entries.AFFECTED, who, conditions.DISARMED, user)
    if maneuvers & KNOCK_DOWN:
        conditions.inflict(state, who, conditions.PRONE, user, 1)
    if maneuvers & GRAPPLE:
        _grapple(state, user, who)


@rule
def land_blow(state: State, is_exceptional: bool) -> None:
    """Give the defender of the challenge in play its damage or condition, and then the maneuvers."""
    challenge, scene = state.scene.challenge, state.scene
    strike, who, target = challenge.strike, challenge.defender, scene.members[challenge.defender]
    action = scene.members[challenge.attacker].actions[scene.attack.action]
    if challenges.is_immune(target, action):
        log(state, entries.AFFECTED, who, conditions.IMMUNE, challenge.attacker)
    elif action.effect > AGGRAVATED:
        _work_power(state, challenge.attacker, action, who, challenge.times)
    else:
        normal = strike.exceptional_normal if is_exceptional else strike.normal
        aggravated = strike.exceptional_aggravated if is_exceptional else strike.aggravated
        body = target.body
        for _ in range(challenge.times):
            wound(body, normal, aggravated)
            log(state, entries.DAMAGED, who, normal, aggravated, body.health, body.normal, body.aggravated)
        if action.burns:
            conditions.inflict(state, who, conditions.BURNING, challenge.attacker, action.burns)
        frenzy.provoke_by_damage(target, action, normal + aggravated)
    if action.drain and not challenges.is_immune(target, action):
        _drain(state, challenge.attacker, who, action.drain)
    if strike.maneuvers:
        _work_maneuvers(state, challenge.attacker, who, strike.maneuvers)
    drop_if_felled(state, who)
