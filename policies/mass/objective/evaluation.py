"""The one objective that `solver` and `fast` both maximise: the threat that a round takes from the enemy.

A member's threat is the damage that it will still deal, and that it buys its allies time to deal. Values are
whole numbers, with `WHOLE_CAMP` for all of one camp's.
"""

from planner.core.boosts import can_find
from planner.core.records import rare_rule, record, rule
from planner.core.state import (
    FIGHTING,
    PURSE_SIZE,
    UNLIMITED,
    WILLPOWER,
    ActionId,
    Bits,
    Flag,
    MemberId,
)
from planner.direction.briefs import is_banned, spare_willpower, thrift_of
from planner.rules.mass import attacking, legality, state, stats, wounds
from planner.rules.mass.state import Action, Scene, Strike
from policies.common.camps import THEM, US
from policies.common.stakes import spread_share, stake_in
from policies.mass.objective.appraisal import (
    WHOLE_CAMP,
    Appraisal,
    delay_with,
    rounds_of,
)
from policies.mass.objective.conditions import (
    FOR_GOOD,
    turns_lost_to_effects,
    turns_lost_to_maneuvers,
    turns_lost_to_power,
)
from policies.mass.objective.odds import chances, chances_with_blood, raises_open

DISOBEYING = 1000 * WHOLE_CAMP

# However many turns it loses, it can still assist, guard and take up attacks.
_MOST_LOST = 0.7
_MOST_SCARCITY = 2.5


@record
class Blow:
    """What one challenge may do to its defender."""

    hit: float = 0.0
    exceptional: float = 0.0
    damage: int = 0
    exceptional_damage: int = 0
    fells: Flag = 0
    lost_turns: float = 0.0
    grounds: Flag = 0  # Whether a hit stops the defender from stepping in for others.


@rule
def _scale(appraisal: Appraisal, who: MemberId) -> float:
    return appraisal.camps[appraisal.rated[who].camp].scale


@rule
def _harm_in_turns(appraisal: Appraisal, who: MemberId, turns: float) -> float:
    """A side that is cautious, or wins by lasting, cares more for the harm that an enemy has yet to deal."""
    rated, concern = appraisal.rated[who], max(appraisal.stakes.care, 1.0) - appraisal.offense
    return concern * (rated.camp == THEM) * rated.output * turns * appraisal.camps[US].box_worth


@rule
def threat(appraisal: Appraisal, who: MemberId, boxes: int, lost_turns: float) -> float:
    """What a member is worth to its camp with this many boxes left, if it is to lose some turns."""
    rated = appraisal.rated[who]
    lost_turns *= appraisal.camps[rated.camp].can_harm
    if boxes <= 0 or lost_turns >= FOR_GOOD:
        return 0.0
    whole = delay_with(appraisal, who, boxes) + appraisal.weights.felling * rated.weight
    turns, stakes = min(lost_turns, rated.life), appraisal.stakes
    lost = min(appraisal.weights.lost_turn * rated.weight * turns, _MOST_LOST * whole)
    ruthless = _scale(appraisal, who) * (whole - lost) + _harm_in_turns(appraisal, who, rated.life - turns)
    if not (stakes.spread and rated.camp == THEM):
        return stake_in(stakes, who) * ruthless
    spread = WHOLE_CAMP / max(appraisal.camps[THEM].members.count, 1) * spread_share(stakes, boxes / rated.health)
    return stake_in(stakes, who) * (ruthless + stakes.spread * (spread - ruthless))


@rule
def most_from_maneuver(scene: Scene, appraisal: Appraisal, user: MemberId, who: MemberId, maneuver: Bits) -> float:
    """A bound on what a maneuver adds to a hit. Unless it fells, it takes only turns, and never adds to the damage."""
    if maneuver & state.FELLING:
        return 1.0 * DISOBEYING
    lost = turns_lost_to_maneuvers(scene, appraisal, user, who, maneuver)
    worth = _scale(appraisal, who) * appraisal.weights.lost_turn * appraisal.rated[who].weight * lost
    return (worth + _harm_in_turns(appraisal, who, lost)) * stake_in(appraisal.stakes, who)


@rule
def read_blow(
    scene: Scene, appraisal: Appraisal, blow: Blow, strike: Strike, user: MemberId, index: int, who: MemberId, paid: int
) -> None:
    """`paid` is the Willpower that the attacker spends before the test."""
    attacker, defender = scene.members[user], scene.members[who]
    action = attacker.actions[index]
    spare = stats.blood_to_spend(attacker) - action.limited_blood * attacker.now.standard
    more, less = raises_open(scene, action, spare, stats.blood_to_spend(defender))
    # Once the challenge has begun, its strike has the Blood in it.
    likelihood = appraisal.weights.raises_now * (scene.ask.step < state.TEST)
    blow.hit, blow.exceptional = chances_with_blood(
        strike, spare_willpower(scene, user) - paid, spare_willpower(scene, who), more, less, likelihood
    )
    blow.damage = strike.normal + strike.aggravated
    blow.exceptional_damage = strike.exceptional_normal + strike.exceptional_aggravated
    blow.fells = int(strike.maneuvers & state.FELLING != 0)
    blow.grounds = int(strike.maneuvers & (state.KNOCK_DOWN | state.GRAPPLE) != 0)
    blow.lost_turns = 0.0
    if strike.maneuvers:
        blow.lost_turns = turns_lost_to_maneuvers(scene, appraisal, user, who, strike.maneuvers)
    if (action.effect > state.AGGRAVATED) | (action.drain | action.burns > 0):
        blow.lost_turns = max(blow.lost_turns, turns_lost_to_effects(scene, appraisal, user, action, who))


@rule
def _chance_of(blow: Blow, degree: int) -> float:
    """A miss is degree 0, a plain hit 1 and an exceptional one 2."""
    return 1 - blow.hit if degree == 0 else blow.hit - blow.exceptional if degree == 1 else blow.exceptional


@rule
def boxes_after(blow: Blow, degree: int, boxes: int) -> int:
    """The boxes that a blow of this degree leaves."""
    if degree == 0:
        return boxes
    return 0 if blow.fells else boxes - (blow.damage if degree == 1 else blow.exceptional_damage)


@rule
def harm_of(scene: Scene, appraisal: Appraisal, who: MemberId, blow: Blow, degree: int) -> float:
    """The threat that a blow of this degree takes from a member."""
    boxes = wounds.boxes_left(scene.members[who])
    return threat(appraisal, who, boxes, 0.0) - threat(
        appraisal, who, boxes_after(blow, degree, boxes), blow.lost_turns
    )


@rule
def worth_of_blow(scene: Scene, appraisal: Appraisal, who: MemberId, blow: Blow) -> int:
    """The threat that a blow is expected to take from a member."""
    boxes = wounds.boxes_left(scene.members[who])
    now = threat(appraisal, who, boxes, 0.0)
    worth = _chance_of(blow, 1) * (now - threat(appraisal, who, boxes_after(blow, 1, boxes), blow.lost_turns))
    if blow.exceptional:
        worth += blow.exceptional * (now - threat(appraisal, who, boxes_after(blow, 2, boxes), blow.lost_turns))
    return int(worth)


@rule
def worth_of_pair(scene: Scene, appraisal: Appraisal, who: MemberId, blow: Blow, other: Blow) -> int:
    """Two blows on one target can make a kill that neither makes, or waste one on a kill that the other makes."""
    boxes, left = wounds.boxes_left(scene.members[who]), 0.0
    for degree in range(3):
        for other_degree in range(3):
            chance = _chance_of(blow, degree) * _chance_of(other, other_degree)
            lost = max(blow.lost_turns * (degree > 0), other.lost_turns * (other_degree > 0))
            after = boxes_after(other, other_degree, boxes_after(blow, degree, boxes))
            left += chance * threat(appraisal, who, after, lost) if chance else 0.0
    return int(threat(appraisal, who, boxes, 0.0) - left)


@rare_rule
def _exposure(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    """What one Willpower less would lose against the powers that it resists, if it meets its share of them."""
    member, worst = scene.members[who], 0.0
    own, foes = appraisal.camps[appraisal.rated[who].camp], appraisal.camps[1 - appraisal.rated[who].camp]
    for user in foes.members.members[: foes.members.count]:
        foe = scene.members[user]
        for index in range(foe.action_count if foe.body.status == FIGHTING else 0):
            action = foe.actions[index]
            if (
                action.resists_with_willpower
                and stats.is_hostile(action)
                and action.uses != 0
                and not foe.bonds[who].failed >> index & 1
            ):
                defense = stats.defense_pool(member, member.form, member.purse[WILLPOWER], foe, action)
                if stats.attack_pool(foe, foe.form, index) == defense:
                    boxes = wounds.boxes_left(member)
                    lost = (
                        turns_lost_to_power(scene, appraisal, user, action, who)
                        if action.effect > state.AGGRAVATED
                        else 0.0
                    )
                    after = threat(appraisal, who, boxes - action.amount * (action.effect <= state.AGGRAVATED), lost)
                    tries = max(appraisal.turns_left, 1.0) if action.repeatable else 1.0
                    worst = max(worst, tries * (threat(appraisal, who, boxes, 0.0) - after) / 3)
    return worst / max(own.members.count, 1)


@rule
def willpower_price(scene: Scene, appraisal: Appraisal, who: MemberId) -> int:
    """Dear while there are more retests to come than points to pay for them."""
    member, rated, weights = scene.members[who], appraisal.rated[who], appraisal.weights
    foes, rounds = appraisal.camps[1 - rated.camp], rated.life * (1 + rounds_of(member)) / 2
    boxes = weights.retest_boxes * appraisal.box_price + weights.retest_stake * rated.output * foes.box_worth
    boxes *= min(rounds / max(member.purse[WILLPOWER], 1), _MOST_SCARCITY)
    if foes.has_willpower_powers:
        boxes += weights.exposure * _exposure(scene, appraisal, who)
    return int(boxes * thrift_of(scene, who, WILLPOWER)) + 1


@rule
def store_price(scene: Scene, appraisal: Appraisal, who: MemberId, amount: int, store: int) -> int:
    """What using up some Blood, uses or other resource costs."""
    scarcity = min(amount * appraisal.turns_left / max(store, 1), 1.0)
    boxes = amount * appraisal.weights.store_boxes * thrift_of(scene, who, state.BLOOD)
    return int(boxes * scarcity * scarcity * appraisal.camps[appraisal.rated[who].camp].box_worth)


@rule
def starves_a_power(scene: Scene, who: MemberId, spare: int, blood: int) -> bool:
    """Whether taking this much from the Blood that it can `spare` in a turn leaves too little for one of its powers."""
    member = scene.members[who]
    for index in range(stats.weapon_count(member)):
        cost = member.actions[index].limited_blood * scene.limits_costs
        if spare - blood < cost <= spare and not is_banned(scene, who, index):
            return True
    return False


@rare_rule
def price_of_cost(scene: Scene, appraisal: Appraisal, who: MemberId, cost: list[int]) -> int:
    """What paying a cost takes from the worth of an option."""
    price = cost[WILLPOWER] * willpower_price(scene, appraisal, who) if cost[WILLPOWER] else 0
    for resource in range(state.BLOOD, PURSE_SIZE):
        price += (
            store_price(scene, appraisal, who, cost[resource], scene.members[who].purse[resource])
            if cost[resource]
            else 0
        )
    return price


@rule
def price_of_action(scene: Scene, appraisal: Appraisal, who: MemberId, action: Action) -> int:
    """What one use of an action takes from the worth of an option, in its cost and its uses."""
    price = price_of_cost(scene, appraisal, who, action.cost) if action.has_cost else 0
    return price + (0 if action.uses == UNLIMITED else store_price(scene, appraisal, who, 1, action.uses))


@rule
def worth_of_boxes(scene: Scene, appraisal: Appraisal, who: MemberId, already: int, more: int) -> float:
    """What healing some boxes is worth to a member who will have healed others already."""
    boxes = wounds.boxes_left(scene.members[who]) + already
    return threat(appraisal, who, boxes + more, 0.0) - threat(appraisal, who, boxes, 0.0)


@rare_rule
def worth_of_staying_hidden(scene: Scene, appraisal: Appraisal, who: MemberId, turns: int) -> int:
    """Its enemies can attack its allies meanwhile, so it gains only by lasting, or by the Blood that it heals with."""
    member, foes = scene.members[who], appraisal.camps[THEM].members
    for enemy in foes.members[: foes.count]:
        if can_find(scene.members[enemy], scene.members[enemy].form.boosts, member):
            return 0
    spared = 1 / appraisal.rated[who].box_time / appraisal.camps[US].members.count
    mended = min(member.body.normal, member.purse[state.BLOOD], member.blood_a_turn * turns)
    healing = worth_of_boxes(scene, appraisal, who, 0, mended) * appraisal.weights.healing
    return int(
        (1 - appraisal.offense) * spared * appraisal.camps[US].box_worth + healing * wounds.is_in_last_track(member)
    )


@rare_rule
def chance_against_majesty(scene: Scene, strike: Strike, who: MemberId, user: MemberId, index: ActionId) -> float:
    """That a member overcomes the Majesty of this action of its user's. `strike` is working space."""
    strike.attack, strike.defense = attacking.pools_against_majesty(scene.members[who], scene.members[user], index)
    return chances(strike, spare_willpower(scene, who), spare_willpower(scene, user))[0]


@rare_rule
def _worth_of_majesty(scene: Scene, appraisal: Appraisal, who: MemberId, index: ActionId) -> int:
    """The awed turn on its allies, which helps if they matter less or have no slot. Whoever it attacks is set free."""
    member, us, foes = scene.members[who], appraisal.camps[US].members, appraisal.camps[THEM].members
    awed = dearest = 0.0
    for foe in foes.members[: foes.count]:
        awed += 1 - chance_against_majesty(scene, appraisal.strike, foe, who, index)
    for ally in us.members[: us.count]:
        dearest = max(dearest, threat(appraisal, ally, wounds.boxes_left(scene.members[ally]), 0.0) * (ally != who))
    kept_off = max(foes.count - appraisal.offense, 0.0) * awed / max(foes.count, 1)
    stopped = max(kept_off - legality.slot_limit(state.PHYSICAL) * (us.count - 1), 0.0) / max(foes.count, 1)
    own = threat(appraisal, who, wounds.boxes_left(member), 0.0)
    turned = max(own - dearest, 0.0) * kept_off / max(foes.count, 1) * (us.count > 1)
    return int(appraisal.weights.awe * (stopped * own + turned))


@rare_rule
def worth_to_its_own_side(scene: Scene, appraisal: Appraisal, who: MemberId, index: ActionId, ally: MemberId) -> int:
    """Of a power that heals an ally, hides its user or raises its Majesty. One that is up already is worth 0."""
    member, action = scene.members[who], scene.members[who].actions[index]
    if action.effect == state.HEAL:
        return int(worth_of_boxes(scene, appraisal, ally, 0, min(action.amount, scene.members[ally].body.normal)))
    if action.effect == state.HIDE:
        return 0 if member.hidden_until > scene.turn else worth_of_staying_hidden(scene, appraisal, who, action.lasts)
    return 0 if legality.has_majesty(scene, member) else _worth_of_majesty(scene, appraisal, who, index)
