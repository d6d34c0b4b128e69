"""What a power is worth. It takes both actions, and is no part of a volley."""

from planner.core.boosts import can_find
from planner.core.dice import raised_to
from planner.core.records import rare_rule, rule
from planner.core.state import ActionId, MemberId
from planner.rules.opposed import conditions, ground, state, stats
from planner.rules.opposed.state import Action, Deed, Member, Scene
from policies.common.stakes import stake_in
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.harm import ACTIONS_LOST, SHORT_OF_OUT, chance_to_work, harm_by_power
from policies.opposed.objective.volleys import stake_on

# The turns of boosts that a point of Hunger takes away: a Rouse check is passed half of the time.
_TURNS_IN_A_POINT = 2


@rule
def _actions_lost_to_hunger(foe: Member, weapon: ActionId, points: int, fading: float) -> float:
    """By the share of its dice that it gets from rousing the Blood.

    It loses nothing until it is starving, and each turn before then leaves `fading` of the worth.
    """
    pool, most = max(stats.weapon_pool(foe, foe.boosted, weapon), 1), 0
    for index in range(foe.boost_count if foe.rouse_place else 0):
        if foe.boosts[index].cost[foe.rouse_place]:
            most = max(most, stats.weapon_pool(foe, foe.boosted | 1 << index, weapon) - pool)
    room = state.MOST_HUNGER - foe.hunger
    counts = raised_to(fading, _TURNS_IN_A_POINT * max(room - points, 0))
    return counts * state.DONE * _TURNS_IN_A_POINT * min(points, room) * most / pool


@rule
def _actions_lost(scene: Scene, appraisal: Appraisal, action: Action, target: MemberId) -> float:
    """Each turn counts only if the target has not been put out by then."""
    foe, rated, us = scene.members[target], appraisal.rated[target], appraisal.us.count
    falls = appraisal.weights.falling * state.DONE * rated.intake / appraisal.them.count
    turns, share = 0.0, max(1 - falls * (us - 1), 0.0)
    fading = appraisal.weights.fading * max(1 - falls * us, 0.0)
    for turn in range(action.lasts):
        turns += share * (turn + 1 >= max(conditions.turns_left(foe, action.effect), foe.stunned, foe.afraid))
        share *= fading
    lost = min(ACTIONS_LOST[action.effect], 1.0) if appraisal.them.count == 1 else ACTIONS_LOST[action.effect]
    lost *= appraisal.weights.hindering
    return state.DONE * turns * lost + _actions_lost_to_hunger(foe, rated.weapon, action.drain, fading)


@rule
def _worth_of_hiding(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    """Its enemies can attack its allies meanwhile, so it gains only on a side that wins by lasting."""
    member, rated, spared = scene.members[who], appraisal.rated[who], 0.0
    for enemy in appraisal.them.members[: appraisal.them.count]:
        foe = scene.members[enemy]
        spared += state.DONE * rated.intake * (not can_find(foe, foe.boosted, member)) / appraisal.us.count
    return (1 - appraisal.offense) * min(spared, 1.0) * rated.threat * (member.hidden <= 1) * (appraisal.later > 0)


@rare_rule
def worth_of_power(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed) -> float:
    """In the same unit as a volley."""
    member, target = scene.members[who], scene.members[deed.target]
    action, rated = member.actions[deed.action], appraisal.rated[deed.target]
    if action.effect == state.HIDE:
        return _worth_of_hiding(scene, appraisal, who)
    if action.tags & target.immune_to or not ground.is_within(target, member.x, member.y, action.reach):
        return 0.0
    if action.effect == state.HEAL:
        boxes = min(action.amount, target.fate.superficial - target.fate.aggravated)
        share = boxes / (rated.needs[state.SUPERFICIAL] + boxes) if boxes else 0.0
        return SHORT_OF_OUT * share * rated.threat * stake_in(appraisal.stakes, deed.target)
    if action.severity:
        return harm_by_power(scene, appraisal, who, deed.action, deed.target) * stake_on(appraisal, deed.target)
    lost = _actions_lost(scene, appraisal, action, deed.target) * (appraisal.later > 0)
    return chance_to_work(scene, appraisal, who, deed.action, deed.target) * lost * rated.action_worth
