"""The choices inside an attack, made by the odds: maneuvers, abandoning, stepping in and retests."""

from planner.core.records import part, record, rule
from planner.core.state import FIGHTING, NOBODY, MemberId, has
from planner.direction.briefs import brief_of, keeps_reserve, spare_willpower
from planner.rules.mass import acting, attacking, challenges, legality, rolls, state, stats, wounds
from planner.rules.mass.state import Choice, Scene
from policies.common.camps import US
from policies.mass.objective import evaluation
from policies.mass.objective.appraisal import Appraisal
from policies.mass.objective.odds import chances, chances_after_a_retest
from policies.mass.objective.options import STOCK_HELP, Option, Scratch, aim, pick_own_maneuver

# A simple action that its owner has yet to use is worth this much of a box, where there is ground to cover.
_MOVE_BOXES = 0.25
# An ally with less than this share of a member's strength is fodder to it.
_FODDER = 0.35


@record
class Reaction:
    """The figures behind the latest reaction."""

    gain: int = 0
    price: int = 0
    option: Option = part(Option)


@rule
def option_in_play(scene: Scene, option: Option) -> None:
    """Fill in an option with the attack that is being settled, as it now stands."""
    attack = scene.attack
    aim(option, attack.attacker, attack.action, attacking.defender_for(scene, attack.targets[0]))
    if attack.count > 1:
        option.second = attacking.defender_for(scene, attack.targets[1])
    if attack.count > 2:
        option.third = attacking.defender_for(scene, attack.targets[2])
    option.help = STOCK_HELP if attack.pool_bonus else attack.maneuvers


@rule
def press(scene: Scene, appraisal: Appraisal, scratch: Scratch, reaction: Reaction, choice: Choice) -> None:
    """An attack is abandoned only when going on would cost more than it could do."""
    option, attacker = reaction.option, scene.members[scene.attack.attacker]
    option_in_play(scene, option)
    scratch.willpower_price = evaluation.willpower_price(scene, appraisal, option.member)
    lacking = attacking.maneuvers_lacking(scene)
    can_go_on = pick_own_maneuver(scene, appraisal, scratch, option, lacking, attacking.maneuvers_to_add(scene))
    paid = evaluation.price_of_action(scene, appraisal, option.member, attacker.actions[option.action])
    is_pointless = option.worth + paid <= 0 and (attacking.is_intercepted(scene) or lacking != 0)
    choice.abandon, choice.maneuver = int(is_pointless or not can_go_on), option.own


@rule
def harm_to(
    scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, who: MemberId, dodge_bonus: int
) -> int:
    """What an enemy's option is expected to take from one of our own."""
    attacker, defender = scene.members[option.member], scene.members[who]
    maneuvers, bonus = max(option.help, 0), attacking.STOCK_BONUS * (option.help == STOCK_HELP)
    challenges.weigh_assisted(scene, scratch.strike, attacker, option.action, defender, maneuvers, bonus)
    scratch.strike.defense += dodge_bonus * stats.is_dodged(attacker.actions[option.action])
    evaluation.read_blow(scene, appraisal, scratch.blow, scratch.strike, option.member, option.action, who, 0)
    return evaluation.worth_of_blow(scene, appraisal, who, scratch.blow)


@rule
def spare_slots(scene: Scene, appraisal: Appraisal, attacked: int) -> int:
    """A camp's Physical slots after the attack in play, less the attacks still to come at it."""
    spare = -1
    for index in range(2):
        members = appraisal.camps[index].members
        for who in members.members[: members.count]:
            member = scene.members[who]
            if index == attacked and member.body.status == FIGHTING:
                spare += max(legality.free_slots(member, state.PHYSICAL), 0)
            elif index != attacked and legality.is_able(scene, member) and not member.now.has_gone:
                spare -= member.now.standard
    return spare


@rule
def _is_beneath(scene: Scene, appraisal: Appraisal, who: MemberId, ward: MemberId) -> bool:
    """Whether the ward is fodder to the member, who takes no blow for it unless the study has found that to win."""
    brief, helper, rated, other = brief_of(scene, who), scene.members[who], appraisal.rated[who], appraisal.rated[ward]
    if helper.stock or brief.shields_anyone or brief.loyalty > 1:
        return False
    return scene.members[ward].stock > 0 or other.weight * other.health < _FODDER * rated.weight * rated.health


@rule
def refuses_to_shield(
    scene: Scene, appraisal: Appraisal, scratch: Scratch, option: Option, who: MemberId, ward: MemberId
) -> bool:
    """Whether it would be hurt for the sake of fodder, with no order to be."""
    if not _is_beneath(scene, appraisal, who, ward) or has(brief_of(scene, who).wards, ward):
        return False
    return harm_to(scene, appraisal, scratch, option, who, 0) > 0


@rule
def saving_by_guard(
    scene: Scene,
    appraisal: Appraisal,
    scratch: Scratch,
    option: Option,
    who: MemberId,
    ward: MemberId,
    is_crowded: bool,
) -> int:
    """What a member saves its side by assisting the ward against this option.

    When the enemy `is_crowded`, with no slots to spare, using up a second one is taken to stop half an attack.
    """
    helper, brief, harm = scene.members[who], brief_of(scene, who), harm_to(scene, appraisal, scratch, option, ward, 0)
    if helper.stock:
        saving = harm - harm_to(scene, appraisal, scratch, option, ward, attacking.STOCK_BONUS)
    else:
        saving = harm - harm_to(scene, appraisal, scratch, option, who, 0)
        saving += harm // 2 * (is_crowded and legality.free_slots(helper, state.PHYSICAL) > 0)
    needs_it = helper.now.standard > 0 and not helper.now.has_gone and legality.has_simple_deed(scene, helper)
    saving -= int(max(1 - brief.loyalty, 0.0) * 2 * harm + needs_it * _MOVE_BOXES * appraisal.camps[US].box_worth)
    if saving > 0 and refuses_to_shield(scene, appraisal, scratch, option, who, ward):
        saving = 0
    if appraisal.stakes.is_directed:
        saving += evaluation.DISOBEYING * (2 * has(brief.wards, ward) - has(brief.wards, who))
    return saving


@rule
def step_in(scene: Scene, appraisal: Appraisal, scratch: Scratch, reaction: Reaction, choice: Choice) -> None:
    """Offer the guard that saves the side most against the attack in play, if any saves something."""
    side, attack, option = scene.sides[scene.ask.side], scene.attack, reaction.option
    option_in_play(scene, option)
    guard, ward, reaction.gain = NOBODY, NOBODY, 0
    is_crowded = spare_slots(scene, appraisal, US) <= 0
    for each in attack.targets[: attack.count]:
        for who in side.roster[: side.count]:
            shielded = each
            if not attacking.bar_on_shielding(scene, who, shielded):
                saving = saving_by_guard(scene, appraisal, scratch, option, who, shielded, is_crowded)
                if saving > reaction.gain:
                    guard, ward, reaction.gain = who, shielded, saving
    if guard != NOBODY:
        acting.add_offer(choice, guard, ward, 0)


@rule
def _worth_of_a_turn(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    boxes = wounds.boxes_left(scene.members[who])
    return evaluation.threat(appraisal, who, boxes, 0.0) - evaluation.threat(appraisal, who, boxes, 1.0)


@rule
def worth_raised(scene: Scene, appraisal: Appraisal, scratch: Scratch, attacking: int, defending: int) -> float:
    """What the challenge in play is worth to its attacker, with this much Blood from each. It fills in `scratch`."""
    challenge, blow = scene.challenge, scratch.blow
    challenges.weigh_raised(scene, scratch.strike, attacking, defending)
    if challenge.purpose == state.BREAKING_HOLD:
        own, theirs = spare_willpower(scene, challenge.attacker), spare_willpower(scene, challenge.defender)
        blow.hit, blow.exceptional = chances(scratch.strike, own, theirs)[0], 0.0
        return blow.hit * _worth_of_a_turn(scene, appraisal, challenge.attacker)
    evaluation.read_blow(
        scene, appraisal, blow, scratch.strike, challenge.attacker, scene.attack.action, challenge.defender, 0
    )
    return 1.0 * challenge.times * evaluation.worth_of_blow(scene, appraisal, challenge.defender, blow)


@rule
def _price_of_raising(scene: Scene, appraisal: Appraisal, who: MemberId, blood: int) -> float:
    """It is dearer if it would leave too little for a power that the member has yet to use."""
    member = scene.members[who]
    price = (
        evaluation.store_price(scene, appraisal, who, 1, member.purse[state.BLOOD])
        + appraisal.weights.spare_blood * appraisal.box_price
    )
    if blood and member.now.standard and evaluation.starves_a_power(scene, who, stats.blood_to_spend(member), blood):
        return blood * price + appraisal.rated[who].output * appraisal.box_price / 2
    return blood * price


@rule
def _worth_once_answered(scene: Scene, appraisal: Appraisal, scratch: Scratch, attacking: int) -> float:
    """To the attacker, if the defender then spends whatever is best for it."""
    defender, least = scene.challenge.defender, worth_raised(scene, appraisal, scratch, attacking, 0)
    for blood in range(1, challenges.most_blood(scene, defender) + 1):
        worth = worth_raised(scene, appraisal, scratch, attacking, blood)
        least = min(least, worth + _price_of_raising(scene, appraisal, defender, blood))
    return least


@rule
def raise_physical(scene: Scene, appraisal: Appraisal, scratch: Scratch, reaction: Reaction, choice: Choice) -> None:
    """Choose the Blood that gains most over its price. An attacker expects the defender's best answer."""
    who, best, without = scene.ask.member, 0.0, 0.0
    for blood in range(challenges.most_blood(scene, who) + 1):
        if who == scene.challenge.attacker:
            worth = _worth_once_answered(scene, appraisal, scratch, blood)
        else:
            worth = -worth_raised(scene, appraisal, scratch, 0, blood)
        without = without if blood else worth
        gain, price = (worth - without) * brief_of(scene, who).raising, _price_of_raising(scene, appraisal, who, blood)
        if gain - price > best and scene.challenge.purpose != state.FRIENDLY:
            best, choice.blood, reaction.gain, reaction.price = gain - price, blood, int(gain), int(price)


@rule
def _stakes(scene: Scene, appraisal: Appraisal, scratch: Scratch) -> tuple[float, float]:
    """What rides on the challenge in play, if the attacker wins it plainly and if exceptionally."""
    challenge, blow = scene.challenge, scratch.blow
    who, defender = challenge.attacker, challenge.defender
    if challenge.purpose >= state.FACING_MAJESTY:
        would_flee = challenge.purpose == state.RESISTING_FRENZY and scene.members[who].provoked == state.TO_FEAR
        boxes = wounds.boxes_left(scene.members[who])
        stake = evaluation.threat(appraisal, who, boxes, 0.0) if would_flee else _worth_of_a_turn(scene, appraisal, who)
        return stake, stake
    evaluation.read_blow(scene, appraisal, blow, challenge.strike, who, scene.attack.action, defender, 0)
    plain = challenge.times * evaluation.harm_of(scene, appraisal, defender, blow, 1)
    return plain, challenge.times * evaluation.harm_of(scene, appraisal, defender, blow, 2)


@rule
def _gain_from_a_retest(scene: Scene, appraisal: Appraisal, scratch: Scratch) -> float:
    """To whoever is losing. The other may still overbid, and a tie spoils an exceptional hit."""
    strike, tests = scene.challenge.strike, scene.challenge.tests
    plain, exceptional = _stakes(scene, appraisal, scratch)
    hit, excels = chances_after_a_retest(strike, tests)
    after = (hit - excels) * plain + excels * exceptional
    if not rolls.attacker_leads(strike, tests):
        return after
    return (exceptional if rolls.is_exceptional(strike, tests) else plain) - after


@rule
def retest(scene: Scene, appraisal: Appraisal, scratch: Scratch, reaction: Reaction, choice: Choice) -> None:
    """Take a free retest always, and one for Willpower if it is worth more than its price."""
    who, strike = scene.ask.member, scene.challenge.strike
    choice.retest = rolls.free_or_paid_retest(
        strike, scene.challenge.tests, attacking.willpower_for_a_retest(scene, who)
    )
    if choice.retest == state.BY_WILLPOWER and not attacking.is_retest_paid(scene, who):
        reaction.gain = int(_gain_from_a_retest(scene, appraisal, scratch))
        reaction.price = evaluation.willpower_price(scene, appraisal, who)
        choice.retest = (
            state.BY_WILLPOWER if reaction.gain > reaction.price and keeps_reserve(scene, who, 1) else state.NO_RETEST
        )
