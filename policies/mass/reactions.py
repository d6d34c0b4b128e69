"""The choices inside an attack, made by the odds: maneuvers, abandoning, stepping in and retests."""

from planner.rules.boosts import WILLPOWER
from planner.rules.briefs import brief_of, has, keeps_reserve
from planner.rules.machine import FIGHTING, NOBODY
from planner.rules.mass import attacking, deeds, permits, retests, stats, strikes
from planner.rules.mass.state import (
    BREAKING_HOLD,
    BY_WILLPOWER,
    FACING_MAJESTY,
    NO_RETEST,
    PHYSICAL,
    Choice,
    Scene,
)
from planner.rules.records import part, record, rule
from policies.camps import US
from policies.mass import objective
from policies.mass.appraisal import Appraisal
from policies.mass.options import STOCK_HELP, Option, Scales, aim, pick_own_maneuver

# A simple action that its owner has yet to use is worth this much of a box, where there is ground to cover.
_MOVE_BOXES = 0.25


@record
class Reaction:
    """The figures behind the latest reaction."""

    gain: int = 0
    price: int = 0
    option: Option = part(Option)


@rule
def option_in_play(scene: Scene, option: Option) -> None:
    attack = scene.attack
    aim(option, attack.attacker, attack.action, attacking.defender_for(scene, attack.targets[0]))
    if attack.count > 1:
        option.second = attacking.defender_for(scene, attack.targets[1])
    if attack.count > 2:
        option.third = attacking.defender_for(scene, attack.targets[2])
    option.help = STOCK_HELP if attack.pool_bonus else attack.maneuvers


@rule
def press(scene: Scene, appraisal: Appraisal, scales: Scales, reaction: Reaction, choice: Choice) -> None:
    """An attack is abandoned only when going on would cost more than it could do."""
    option, attacker = reaction.option, scene.members[scene.attack.attacker]
    option_in_play(scene, option)
    scales.willpower_price = objective.willpower_price(scene, appraisal, option.member)
    lacking = attacking.maneuvers_lacking(scene)
    can_go_on = pick_own_maneuver(scene, appraisal, scales, option, lacking, attacking.maneuvers_to_add(scene))
    paid = objective.price_of_action(scene, appraisal, option.member, attacker.actions[option.action])
    is_pointless = option.worth + paid <= 0 and (attacking.is_intercepted(scene) or lacking != 0)
    choice.abandon, choice.maneuver = int(is_pointless or not can_go_on), option.own


@rule
def harm_to(scene: Scene, appraisal: Appraisal, scales: Scales, option: Option, who: int, dodge_bonus: int) -> int:
    """What an enemy's option is expected to take from one of our own."""
    attacker, defender = scene.members[option.member], scene.members[who]
    maneuvers, bonus = max(option.help, 0), attacking.STOCK_BONUS * (option.help == STOCK_HELP)
    strikes.weigh_assisted(scene, scales.strike, attacker, option.action, defender, maneuvers, bonus)
    scales.strike.defense += dodge_bonus * stats.is_dodged(attacker.actions[option.action])
    objective.read_blow(scene, appraisal, scales.blow, scales.strike, option.member, option.action, who, 0)
    return objective.worth_of_blow(scene, appraisal, who, scales.blow)


@rule
def spare_slots(scene: Scene, appraisal: Appraisal, attacked: int) -> int:
    """A camp's Physical slots after the attack in play, less the attacks still to come at it."""
    spare = -1
    for index in range(2):
        members = appraisal.camps[index].members
        for place in range(members.count):
            member = scene.members[members.members[place]]
            if index == attacked and member.body.status == FIGHTING:
                spare += max(permits.free_slots(member, PHYSICAL), 0)
            elif index != attacked and permits.is_able(scene, member) and not member.now.has_gone:
                spare -= member.now.standard
    return spare


@rule
def saving_by_guard(scene: Scene, appraisal: Appraisal, scales: Scales, option: Option, who: int, ward: int) -> int:
    """What a member saves its side by assisting the ward against this option."""
    helper, brief, harm = scene.members[who], brief_of(scene, who), harm_to(scene, appraisal, scales, option, ward, 0)
    if helper.stock:
        saving = harm - harm_to(scene, appraisal, scales, option, ward, attacking.STOCK_BONUS)
    else:
        saving = harm - harm_to(scene, appraisal, scales, option, who, 0)
        if permits.free_slots(helper, PHYSICAL) > 0 and spare_slots(scene, appraisal, US) <= 0:
            # With no slots to spare, using a second one stops an attack.
            saving += harm // 2
    needs_it = helper.now.standard > 0 and not helper.now.has_gone and permits.has_simple_deed(scene, helper)
    saving -= int(max(1 - brief.loyalty, 0.0) * 2 * harm + needs_it * _MOVE_BOXES * appraisal.camps[US].box_worth)
    if appraisal.mood.is_directed:
        saving += objective.DISOBEYING * (2 * has(brief.wards, ward) - has(brief.wards, who))
    return saving


@rule
def step_in(scene: Scene, appraisal: Appraisal, scales: Scales, reaction: Reaction, choice: Choice) -> None:
    side, attack, option = scene.sides[scene.ask.side], scene.attack, reaction.option
    option_in_play(scene, option)
    guard, ward, reaction.gain = NOBODY, NOBODY, 0
    for target in range(attack.count):
        for place in range(side.count):
            who, shielded = side.roster[place], attack.targets[target]
            if not attacking.bar_on_shielding(scene, who, shielded):
                saving = saving_by_guard(scene, appraisal, scales, option, who, shielded)
                if saving > reaction.gain:
                    guard, ward, reaction.gain = who, shielded, saving
    if guard != NOBODY:
        deeds.add_offer(choice, guard, ward, 0)


@rule
def _stake(scene: Scene, appraisal: Appraisal, scales: Scales) -> float:
    """What rides on the challenge in play."""
    challenge = scene.challenge
    if challenge.purpose == BREAKING_HOLD or challenge.purpose == FACING_MAJESTY:
        who, boxes = challenge.attacker, stats.boxes_left(scene.members[challenge.attacker])
        return objective.threat(appraisal, who, boxes, 0.0) - objective.threat(appraisal, who, boxes, 1.0)
    objective.read_blow(
        scene, appraisal, scales.blow, challenge.strike, challenge.attacker, scene.attack.action, challenge.defender, 0
    )
    degree = 2 if retests.is_exceptional(challenge.strike, challenge.tests) else 1
    return challenge.times * objective.harm_of(scene, appraisal, challenge.defender, scales.blow, degree)


@rule
def retest(scene: Scene, appraisal: Appraisal, scales: Scales, reaction: Reaction, choice: Choice) -> None:
    who, strike = scene.ask.member, scene.challenge.strike
    choice.retest = retests.free_or_paid_retest(strike, scene.challenge.tests, scene.members[who].purse[WILLPOWER])
    if choice.retest == BY_WILLPOWER:
        wins_ties = (strike.attack > strike.defense) == (who == scene.challenge.attacker)
        reaction.gain = int(_stake(scene, appraisal, scales) * (2 if wins_ties else 1) / 3)
        reaction.price = objective.willpower_price(scene, appraisal, who)
        choice.retest = BY_WILLPOWER if reaction.gain > reaction.price and keeps_reserve(scene, who, 1) else NO_RETEST
