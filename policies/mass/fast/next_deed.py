"""Turning a member's chosen option, or its lack of one, into its next deed. That may be to keep out of reach."""

from planner.core.records import rule
from planner.core.state import ATTACKING, DEFENDING, FIGHTING, FREE, NOBODY, WITHDRAWING, MemberId, has
from planner.direction.briefs import brief_of, has_wards
from planner.rules.mass import acting, ground, legality, state, stats, wounds
from planner.rules.mass.state import Deed, Member, Scene
from policies.common.camps import THEM, US
from policies.common.stakes import duty_of, stake_in
from policies.mass import orders
from policies.mass.basic_moves import closes_in, goes_there, main_action, recovers, tries
from policies.mass.fast.reactions import harm_to
from policies.mass.objective import evaluation, options
from policies.mass.objective.appraisal import Appraisal, rounds_of
from policies.mass.objective.options import Option, Scratch

# An enemy that reaches as far as this cannot be outrun.
_LONG_RANGE = 10


@rule
def _rounds_away(scene: Scene, member: Member, reach: int, x: int, y: int) -> int:
    """How many rounds a member would lose before it could attack someone at this square."""
    stride, moves = max(ground.stride(scene, member), 1), 2 - wounds.has_wound_penalty(member)
    short = ground.steps_to(member, x, y) - reach - (moves - 1) * stride
    return (short + moves * stride - 1) // (moves * stride) if short > 0 else 0


@rule
def _exposure(scene: Scene, appraisal: Appraisal, x: int, y: int) -> float:
    """The damage in a round of the enemies who would have to come to this square, less for those who are far off."""
    foes, total = appraisal.camps[THEM].members, 0.0
    for enemy in foes.members[: foes.count]:
        foe, rated = scene.members[enemy], appraisal.rated[enemy]
        if rated.reach < _LONG_RANGE and legality.is_able(scene, foe):
            rounds = _rounds_away(scene, foe, rated.reach, x, y)
            total += rated.output * (1.0 if rounds == 0 else appraisal.weights.next_round / rounds)
    return total


@rule
def _could_attack_from(scene: Scene, appraisal: Appraisal, who: MemberId, x: int, y: int) -> bool:
    foes, reach = appraisal.camps[THEM].members, appraisal.rated[who].reach + ground.STEPS_IN_A_MOVE
    for enemy in foes.members[: foes.count]:
        foe = scene.members[enemy]
        if foe.body.status == FIGHTING and ground.steps_to(foe, x, y) <= reach:
            return True
    return False


@rule
def _worth_of_retreat(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed, moves: int) -> float:
    """Of the best way to go with so many moves. The deed's square is then the end of the first."""
    member, stride, us = scene.members[who], ground.stride(scene, scene.members[who]), appraisal.camps[US]
    here = least = _exposure(scene, appraisal, member.x, member.y)
    for way in range(ground.WAYS if stride and here else 0):
        x, y = ground.heading(scene, member, way, moves * stride)
        there = _exposure(scene, appraisal, x, y)
        if there < least and (appraisal.offense < 1 or _could_attack_from(scene, appraisal, who, x, y)):
            least = there
            deed.x, deed.y = ground.heading(scene, member, way, stride)
    # An enemy who cannot reach it will often go for an ally instead.
    saving = (here - least) * brief_of(scene, who).distance * stake_in(appraisal.stakes, who) / us.members.count
    return (saving - appraisal.weights.helping * (us.members.count > 1)) * us.box_worth


@rule
def _backs_off(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed) -> bool:
    """With a simple action that it has no other use for. Even a step can lose a wounded enemy its attack."""
    member = scene.members[who]
    if not (scene.mapped and stats.has_simple(member)) or member.holding != NOBODY or has_wards(scene, who):
        return False
    return _worth_of_retreat(scene, appraisal, who, deed, 1) > 0 and tries(scene, who, deed, state.MOVE, 0, NOBODY)


@rule
def _runs_for_it(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed, forgone: int) -> bool:
    """For a side that wins by lasting: with all its actions, if that saves more than it would otherwise do."""
    member = scene.members[who]
    if not (scene.mapped and appraisal.offense < 1 and member.now.standard) or has_wards(scene, who):
        return False
    if _worth_of_retreat(scene, appraisal, who, deed, 1 + stats.has_simple(member)) <= max(forgone, 0):
        return False
    return goes_there(scene, who, deed)


@rule
def _could_assist_later(scene: Scene, who: MemberId) -> bool:
    side = scene.sides[scene.members[who].side]
    for other in side.roster[: side.count if legality.may_assist(scene, scene.members[who]) else 0]:
        ally = scene.members[other]
        if other != who and legality.is_able(scene, ally) and ally.now.standard and not ally.now.has_gone:
            return True
    return False


@rule
def _goes_round(scene: Scene, who: MemberId, deed: Deed, quarry: MemberId) -> bool:
    """Toward its quarry, for one whom fear keeps from going straight there."""
    member, foe, stride = scene.members[who], scene.members[quarry], ground.stride(scene, scene.members[who])
    now = least = ground.distance(member, foe)
    for way in range(ground.WAYS):
        x, y = ground.heading(scene, member, way, stride)
        if ground.steps_to(foe, x, y) < least and ground.feared_near(scene, member, x, y) == NOBODY:
            least, deed.x, deed.y = ground.steps_to(foe, x, y), x, y
    return least < now and goes_there(scene, who, deed)


@rule
def _approaches(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed, reach: int) -> bool:
    """It stops one move short of an enemy who must come to blows, since it can move and strike in its next round."""
    member, quarry = scene.members[who], orders.quarry_of(scene, appraisal, who)
    if quarry == NOBODY or appraisal.offense < 1:
        return False
    short = ground.distance(member, scene.members[quarry]) - reach
    is_a_move_away = short <= ground.stride(scene, member) and not wounds.has_wound_penalty(member)
    may_wait = not stats.has_simple(member) and appraisal.rated[quarry].reach < _LONG_RANGE
    if short <= 0 or (is_a_move_away and (may_wait or not member.now.standard)):
        return False
    return closes_in(scene, who, deed, quarry, reach) or _goes_round(scene, who, deed, quarry)


@rule
def _act_with_no_option(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed, may_hold: bool) -> None:
    """For a member with no option: recover, close in, hold for an assist or defend."""
    member = scene.members[who]
    action = main_action(scene, who)
    if recovers(scene, who, deed, action):
        return
    if _approaches(scene, appraisal, who, deed, member.actions[action].reach if action != NOBODY else 1):
        return
    if not member.now.standard:
        _backs_off(scene, appraisal, who, deed)
        return
    for index in range(member.action_count):
        if member.actions[index].readiness == state.DROPPED and tries(scene, who, deed, state.PICK_UP, index, NOBODY):
            return
    if duty_of(scene, appraisal.stakes, who) != ATTACKING and not (may_hold and _could_assist_later(scene, who)):
        tries(scene, who, deed, state.DEFEND, 0, NOBODY)


@rule
def _should_rearm(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> bool:
    """Whether a dropped weapon would do more in the rounds after this one than the option would in all of them."""
    who, member, target = option.member, scene.members[option.member], option.target
    action = main_action(scene, who) if legality.is_disarmed(member) else NOBODY
    if action == NOBODY or member.actions[action].readiness != state.DROPPED or member.held_by != NOBODY:
        return False
    if not stats.is_hostile(member.actions[option.action]):
        return False
    options.weigh_blow(scene, appraisal, scratch, option, target)
    if evaluation.boxes_after(scratch.blow, 1, wounds.boxes_left(scene.members[target])) <= 0:
        return False
    options.aim(scratch.threat, who, action, target)
    options.weigh_blow(scene, appraisal, scratch, scratch.threat, target)
    armed = appraisal.weights.rearming * evaluation.worth_of_blow(scene, appraisal, target, scratch.blow)
    rounds = appraisal.rated[who].life * rounds_of(member)
    return armed * rounds * brief_of(scene, who).patience > option.worth * (rounds + 1)


@rule
def _is_too_wary(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option) -> bool:
    """Whether a member with more at stake than felling the enemy would save more by defending than by this option."""
    who, foes, saving = option.member, appraisal.camps[THEM].members, 0
    wariness = 1 - appraisal.offense / stake_in(appraisal.stakes, who)
    if (
        wariness <= 0
        or duty_of(scene, appraisal.stakes, who) == ATTACKING
        or has(brief_of(scene, who).focus, option.target)
    ):
        return False
    for enemy in foes.members[: foes.count]:
        action = main_action(scene, enemy)
        if (
            action != NOBODY
            and not scene.members[enemy].now.has_gone
            and options.needs_of(scene, enemy, action, who) != NOBODY
        ):
            options.aim(scratch.threat, enemy, action, who)
            harm = harm_to(scene, appraisal, scratch, scratch.threat, who, 0)
            saving = max(saving, harm - harm_to(scene, appraisal, scratch, scratch.threat, who, acting.DODGE_BONUS))
    return saving * wariness > option.worth


@rule
def carry_out(scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, deed: Deed, may_hold: bool) -> None:
    """Write the deed that a member does next: toward its option, unless its duty or its safety comes first."""
    who, duty = option.member, duty_of(scene, appraisal.stakes, option.member)
    member = scene.members[who]
    if member.burning and tries(scene, who, deed, state.SMOTHER, 0, NOBODY):
        return
    if member.form.raging:
        duty = ATTACKING
    if duty == WITHDRAWING:
        if not tries(scene, who, deed, state.WITHDRAW, 0, NOBODY) and not recovers(scene, who, deed, NOBODY):
            tries(scene, who, deed, state.DEFEND, 0, NOBODY)
    elif duty == FREE and _runs_for_it(scene, appraisal, who, deed, option.worth):
        return
    elif duty == DEFENDING or (
        option.action != NOBODY and duty != ATTACKING and _is_too_wary(scene, appraisal, scratch, option)
    ):
        tries(scene, who, deed, state.DEFEND, 0, NOBODY)
    elif option.action == NOBODY:
        _act_with_no_option(scene, appraisal, who, deed, may_hold)
    elif _should_rearm(scene, appraisal, scratch, option):
        tries(scene, who, deed, state.PICK_UP, main_action(scene, who), NOBODY)
    else:
        options.take_next_step(scene, option, deed)


@rule
def burst(scene: Scene, deed: Deed) -> None:
    """One who is held tries to break free before its holder acts, if its focus pays for the Burst of Speed."""
    side = scene.sides[scene.ask.side]
    for who in side.roster[: side.count]:
        member = scene.members[who]
        if (
            legality.can_burst(scene, member)
            and legality.focus_gives(member, state.BURST_OF_SPEED)
            and member.held_by != NOBODY
        ):
            deed.member = who
            if recovers(scene, who, deed, NOBODY):
                return
