"""What a maneuver or a power costs its target, as an estimate of the turns that it loses."""

from planner.core.boosts import stat
from planner.core.records import rare_rule, rule
from planner.core.state import NOBODY, SENSES, Bits, MemberId
from planner.limits import MAX_TURNS
from planner.rules.mass import challenges, ground, legality, state, stats, wounds
from planner.rules.mass.state import Action, Scene
from policies.mass.objective.appraisal import Appraisal

FOR_GOOD = 1.0 * MAX_TURNS
"""The turns lost by one who can do no more harm in this fight."""

# The turns that a member loses by being set alight.
_SET_ALIGHT = 1.0


@rule
def turns_lost_to_maneuvers(
    scene: Scene, appraisal: Appraisal, user: MemberId, who: MemberId, maneuvers: Bits
) -> float:
    """Were they to work. One who is stunned past this turn loses none, and nor does one whose main action goes on."""
    attacker, defender, weights, lost = scene.members[user], scene.members[who], appraisal.weights, 0.0
    if defender.stunned_until > scene.turn:
        return lost
    if maneuvers & state.BLINDING and not (defender.blind or stat(defender, defender.form.boosts, SENSES)):
        can_go_on = legality.can_pay_for_maneuver(defender, state.FIGHTING_BLIND, 0)
        lost = weights.blinding * (0.4 if can_go_on else 1.0) * (2.5 if wounds.has_wound_penalty(defender) else 1.0)
    main, can_hold = appraisal.rated[who].action, attacker.holding == NOBODY and defender.held_by == NOBODY
    if maneuvers & state.GRAPPLE and can_hold and defender.actions[main].category == state.PHYSICAL:
        is_stronger = stats.wrestling_pool(defender) > stats.wrestling_pool(attacker)
        lost = max(
            lost, weights.grappling * (1.5 if wounds.has_wound_penalty(defender) else 0.4 if is_stronger else 0.9)
        )
    if maneuvers & state.DISARM and challenges.weapon_in_hand(defender) == main:
        lost = max(lost, weights.disarming * (0.8 if stats.weapon_count(defender) == 1 else 0.5))
    if maneuvers & state.KNOCK_DOWN and not defender.prone:
        lost += weights.flooring * (1.0 if scene.mapped else 0.1)
    return lost / (1 + stats.extra_rounds(defender.form.celerity))


@rare_rule
def turns_lost_to_power(scene: Scene, appraisal: Appraisal, user: MemberId, action: Action, who: MemberId) -> float:
    """For one that deals no damage."""
    target, rated = scene.members[who], appraisal.rated[who]
    turns = min(1.0 * action.lasts, rated.life) if action.lasts else rated.life
    if action.effect == state.STUN:
        return 0.0 if target.stunned_until >= scene.turn else turns * appraisal.weights.stunning
    if action.effect == state.WEAKEN:
        return 0.0 if target.form.weakened else appraisal.weights.weakening * rated.loss_if_weakened * turns
    if action.effect == state.COMMAND:
        has_allies = appraisal.camps[rated.camp].members.count > 1
        share = appraisal.weights.turning if has_allies else appraisal.weights.stunning
        return 0.0 if legality.is_commanded(scene, target) else turns * share
    if action.effect == state.BLIND or action.effect == state.HOLD_FAST:
        maneuver = state.BLINDING if action.effect == state.BLIND else state.GRAPPLE
        return appraisal.weights.hindering * turns_lost_to_maneuvers(scene, appraisal, user, who, maneuver)
    if action.effect == state.DRAIN or legality.bar_on_harming(scene, target, user):
        return 0.0
    others, foes = 0, appraisal.camps[1 - rated.camp].members
    for foe in foes.members[: foes.count]:
        others += not legality.bar_on_harming(scene, target, foe)
    if action.effect == state.CHARM:
        # It ends when its user attacks, and the charmed can step in front of any blow. So it only serves to last.
        return appraisal.weights.charming * turns * (others == 1 and appraisal.offense < 1)
    if others == 1 and not action.lasts:
        return FOR_GOOD
    is_near = scene.mapped > 0 and ground.distance(target, scene.members[user]) < ground.FEAR_KEEPS_AWAY
    return appraisal.weights.fearing * turns / max(others * others, 1) + appraisal.weights.driving_off * is_near


@rare_rule
def turns_lost_to_effects(scene: Scene, appraisal: Appraisal, user: MemberId, action: Action, who: MemberId) -> float:
    """To all that an action does besides its damage."""
    target = scene.members[who]
    lost = appraisal.weights.draining * min(action.drain, target.purse[state.BLOOD]) + _SET_ALIGHT * (
        action.burns > target.burning
    )
    if action.effect > state.AGGRAVATED:
        lost += turns_lost_to_power(scene, appraisal, user, action, who)
    return 0.0 if challenges.is_immune(target, action) else lost
