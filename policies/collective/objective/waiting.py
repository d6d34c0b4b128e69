"""What a camp gains by waiting, if it wins by lasting or has help to come."""

from planner.core.records import rare_rule, rule
from planner.core.state import WAITING, WILLPOWER
from planner.limits import MAX_TURNS
from planner.rules.collective import stats
from planner.rules.collective.declaring import VITAE_DICE, WILLPOWER_DEFENSE, WILLPOWER_DICE
from planner.rules.collective.rolls import pool_left
from planner.rules.collective.state import VITAE, Scene
from policies.collective.objective.appraisal import Appraisal, dice_of
from policies.collective.objective.odds import mean_successes
from policies.common.camps import camp_of

# A camp that could lose this share of its Health by dodging alone has little need of harm done.
_SAFE_LOSS, _LEAST_NEED = 0.3, 0.1
# For each late arrival to a present member: how much more harm done counts to its enemies, and harm taken to its camp.
_PRESSING, _STALLING = 10.0, 5.0


@rare_rule
def need_to_fight(scene: Scene, appraisal: Appraisal, camp: int, turns: int) -> float:
    """From 0 to 1, by the share of its Health that it would lose in so many turns of dodging, with stores spent."""
    own, foes, lost = appraisal.camps[camp].members, appraisal.camps[1 - camp].members, 0.0
    points = max(appraisal.camps[camp].length * appraisal.camps[1 - camp].rate, 1.0)
    for turn in range(turns):
        dice = defense = 0
        for enemy in foes.members[: foes.count]:
            foe, rated = scene.members[enemy], appraisal.rated[enemy]
            dice += dice_of(rated, foe, rated.body)
            dice += WILLPOWER_DICE * (foe.purse[WILLPOWER] > turn) + VITAE_DICE * (foe.purse[VITAE] > turn)
        for who in own.members[: own.count]:
            member = scene.members[who]
            defense += stats.defense_share(scene, member, member.boosted, appraisal.rated[who].body, True)
            defense += WILLPOWER_DEFENSE * (member.purse[WILLPOWER] > turn)
        standing = max(own.count - int(lost * own.count), 1)
        pool = pool_left(dice, foes.count, defense * standing // max(own.count, 1))
        lost += mean_successes(pool, max(foes.count, 1)) / points
        if lost > 1 + _SAFE_LOSS:
            return 1.0
    return max(lost - _SAFE_LOSS, _LEAST_NEED)


@rule
def haste_of(scene: Scene, appraisal: Appraisal, camp: int) -> float:
    """Above 1 if the enemy has more help to come, and below 1 for a camp that can hold out until its own comes."""
    # A deadline sets the pace by itself.
    if appraisal.camps[camp].is_outlasted or appraisal.camps[1 - camp].is_outlasted:
        return 1.0
    lead, turns = 0.0, MAX_TURNS
    for member in scene.members[: scene.member_count]:
        if member.body.status == WAITING:
            helped = camp_of(scene, member.side)
            lead += (1 if helped == camp else -1) / max(appraisal.camps[helped].members.count, 1)
            turns = min(turns, member.arrives - scene.turn) if helped == camp else turns
    if lead <= 0:
        return 1 - _PRESSING * lead
    return 1 / (1 + _STALLING * lead * (1 - need_to_fight(scene, appraisal, camp, turns)))
