"""Sizing up a fight, once a round: how much each member deals, and how long it would take to fell."""

from planner.core.boosts import can_afford
from planner.core.dice import digest, splitmix
from planner.core.records import assign, numbers, part, rare_rule, record, reserve, rows, rule
from planner.core.state import WILLPOWER, ActionId, MemberId
from planner.direction.briefs import is_banned, side_brief, spare_willpower
from planner.limits import MAX_MEMBERS, MAX_TURNS
from planner.rules.mass import challenges, legality, stats, wounds
from planner.rules.mass.state import (
    AGGRAVATED,
    BLOOD,
    COMMAND,
    DROPPED,
    FEAR,
    PHYSICAL,
    STUN,
    WEAKEN,
    Form,
    Member,
    Scene,
    Strike,
)
from policies.common.camps import THEM, US, MemberList, camp_of, delay, drop_the_fallen, list_camps
from policies.common.stakes import Stakes, reset_stakes, weigh_stakes
from policies.common.transpositions import CacheEntry, ValueCache, entry_for
from policies.mass.basic_moves import main_action
from policies.mass.objective.odds import chances_with_blood, raises_open

WHOLE_CAMP = 100_000
_LEAST_INTAKE = 0.05
# Harm dealt in the last turn of an aim spares only what is left of that turn.
_LAST_TURN, _LEAST_SHARE = 0.7, 0.05
# A side that wins by lasting can also defend or run, which spares it far more than its blows would.
_WHILE_LASTING = 0.25
_SAMPLE = 6
_MOST_HEALED = 3
_DELAYS_KEPT = 4


@record
class Weights:
    """The objective's constants, as tuned by play."""

    presence: float = 0.74  # In damage a round, what a member is worth for assisting, guarding and taking up attacks.
    power_damage: float = 1.3  # The damage that a power counts as, if it takes an enemy out of play for a time.
    mild_power: float = 0.4  # And if it only hinders.
    extra_rounds: float = 0.42  # How much a Celerity round adds to a member's threat. It takes the Blood for healing.
    felling: float = 1.1  # Felling someone now also saves this much of a turn of its damage.
    lost_turn: float = 1.6  # What a turn that is lost now counts for, beside one that a member's fall takes later.
    retest_boxes: float = 0.29  # What a point of Willpower is worth in retests, in boxes, while it is scarce.
    retest_stake: float = 0.19  # And in the member's own blows, since a retest is worth more to a hard hitter.
    exposure: float = 1.0  # How much it counts that spending Willpower opens a member to powers.
    focus_price: float = 0.07  # What the maneuver that a focus pays for costs, as a share of a point of Willpower.
    store_boxes: float = 0.25
    raises: float = 0.23  # How often Blood that could raise a pool is expected to, over a fight.
    raises_now: float = 0.7  # And in the next challenge, if the Blood is still there to spend.
    spare_blood: float = 0.39  # In boxes. Blood that is left for the turn may yet turn another challenge.
    mending: float = 0.18  # How many boxes each point of Blood counts as, since it could heal one later.
    blinding: float = 0.16
    flooring: float = 0.07
    grappling: float = 0.19
    disarming: float = 0.33  # The turns that each takes from an enemy who has no answer to it.
    hindering: float = 2.5  # How much more a power that blinds or holds counts. Its user gives up a weaker blow.
    rearming: float = 1.8  # How much more a weapon counts than its blow does now. It may yet cross a threshold.
    next_round: float = 0.4  # What an attack still counts for, if it is put off by a round.
    helping: float = 0.3  # In boxes, what a member gives up by backing off, and leaving its allies a helper fewer.
    weakening: float = 0.45  # For the share of its damage that the victim loses.
    stunning: float = 0.6
    turning: float = 1.2
    charming: float = 1.0  # What each condition counts for in each of its turns.
    fearing: float = 6.0  # The same, over the square of the number that the victim could attack. Fear also bars ground.
    driving_off: float = 0.69  # The turns that it takes one who is afraid to get away.
    draining: float = 0.11  # The turns that a point of Blood is worth to one who is robbed of it.
    race: float = 0.21
    """In boxes a turn, what Physical for the fight is worth short of a threshold: the enemy will add its own."""
    lasting_physical: float = 1.4  # How much the thresholds that it does cross count.
    healing: float = 0.49  # How much healing now counts. The Blood could also heal later.
    later_rounds: float = 0.7  # How much the Celerity rounds count that it could buy later, if the Blood will run out.
    aggravating: float = 0.16
    """How much more aggravated damage counts, for each Blood in a turn that its target can spare for healing."""
    switching: float = 0.46  # The share of a round's blow that is lost by giving a boost the simple action.
    awe: float = 1.7  # How much of a member's threat its Majesty saves, for the share of its enemies that it keeps off.
    life: float = 0.17  # The share of the fight that a member can expect before the enemy turns on it.


@record
class TurnForm:
    """A form, and the Blood that is left for the turn in it."""

    form: Form = part(Form)
    spare: int = 0


@record
class RatedMember:
    """One member, as the appraisal sees it."""

    camp: int = US
    key: int = 0  # Of all that its blows and its defence hang on, apart from its shape.
    shape: TurnForm = part(TurnForm)
    output: float = 0.0  # The damage that it deals in a round, to an average enemy.
    weight: float = 0.0  # What it is worth to its camp in a turn, in the same unit.
    loss_if_weakened: float = 0.0  # As a share of its damage. It is nothing unless a pool falls past a threshold.
    box_time: float = 0.0  # The turns that it takes its enemies to mark one of its boxes.
    time: float = 0.0
    health: int = 1
    mends: float = 0.0  # The boxes that it is expected to heal.
    action: ActionId = 0  # Its main one.
    reach: int = 0  # Of that.
    life: float = 0.0  # The turns that it can expect to fight on.
    counted: list[int] = numbers(_DELAYS_KEPT)
    delays: list[float] = numbers(_DELAYS_KEPT, 0.0)  # For the counts of boxes that were last asked about.


@record
class Camp:
    members: MemberList = part(MemberList)
    scale: float = 0.0  # What each point is worth, of the damage that it will deal before all of it falls.
    length: float = 0.0
    box_worth: float = 0.0  # Of an average box.
    has_willpower_powers: int = 0
    can_weaken: int = 0
    can_harm: int = 0  # Whether fear and awe leave any of it an enemy to attack.
    is_undodged: int = 0  # Whether Willpower adds to the defence against any of its actions.
    sample_size: int = 0
    sample: list[MemberId] = numbers(_SAMPLE)  # A large camp is judged by a few members, evenly spaced.
    keys: list[int] = numbers(_SAMPLE)  # Theirs, in their present forms.


@record
class Appraisal:
    weights: Weights = part(Weights)
    stamp: int = -1
    offense: float = 1.0  # Below 1 for a side that wins by lasting.
    box_price: float = 0.0  # What stores are priced in.
    turns_left: float = 0.0
    strike: Strike = part(Strike)
    trial: TurnForm = part(TurnForm)
    camps: list[Camp] = rows(Camp, 2)
    rated: list[RatedMember] = rows(RatedMember, MAX_MEMBERS)
    stakes: Stakes = part(Stakes)
    damages: ValueCache = part(ValueCache)


@rule
def _damage_like(weights: Weights, effect: int) -> float:
    """For a power that deals none."""
    return weights.power_damage if effect == STUN or effect == COMMAND or effect == FEAR else weights.mild_power


@rule
def _is_open(scene: Scene, who: MemberId, index: ActionId) -> bool:
    member = scene.members[who]
    return can_afford(member, member.actions[index]) and not is_banned(scene, who, index)


@rare_rule
def _best_damage(
    scene: Scene, appraisal: Appraisal, who: MemberId, shape: TurnForm, target: MemberId, defending: TurnForm
) -> float:
    """The mean damage of a member's best action against this target."""
    attacker, defender, best, strike = scene.members[who], scene.members[target], 0.0, appraisal.strike
    lasting = 1 + appraisal.weights.aggravating * min(max(defending.spare - 1, 0), _MOST_HEALED)
    for index in range(stats.weapon_count(attacker)):
        action = attacker.actions[index]
        spare = shape.spare - action.limited_blood * scene.limits_costs
        if (
            stats.is_hostile(action)
            and spare >= 0
            and _is_open(scene, who, index)
            and not challenges.is_immune(defender, action)
        ):
            challenges.weigh(scene, strike, attacker, shape.form, index, defender, defending.form, 0)
            more, less = raises_open(scene, action, spare, defending.spare)
            hit, exceptional = chances_with_blood(
                strike,
                spare_willpower(scene, who),
                spare_willpower(scene, target),
                more,
                less,
                appraisal.weights.raises,
            )
            damage = (hit - exceptional) * (strike.normal + strike.aggravated * lasting)
            damage += exceptional * (strike.exceptional_normal + strike.exceptional_aggravated * lasting)
            damage = damage if action.effect <= AGGRAVATED else hit * _damage_like(appraisal.weights, action.effect)
            best = max(best, damage * (0.7 if action.readiness == DROPPED else 1.0))
    return best


@rule
def _mean_damage(
    scene: Scene, appraisal: Appraisal, key: int, who: MemberId, shape: TurnForm, target: MemberId, defending: TurnForm
) -> float:
    entry: CacheEntry = entry_for(appraisal.damages, key)
    if entry.key != key:
        entry.key, entry.figure = key, _best_damage(scene, appraisal, who, shape, target, defending)
    return entry.figure


@rule
def _key_in(rated: RatedMember, shape: TurnForm) -> int:
    return digest(rated.key + (shape.spare << 32), shape.form)


@rule
def _key_of_pair(attacker: int, defender: int) -> int:
    """Both are hashes already, so they need only be told apart."""
    return attacker ^ defender >> 1


@rule
def output_of(scene: Scene, appraisal: Appraisal, who: MemberId, shape: TurnForm) -> float:
    """The damage that a member in this form deals in a round, to an average enemy."""
    foes, own, total = appraisal.camps[1 - appraisal.rated[who].camp], _key_in(appraisal.rated[who], shape), 0.0
    member = scene.members[who]
    for place in range(foes.sample_size):
        foe, key = foes.sample[place], _key_of_pair(own, foes.keys[place])
        if not legality.bar_on_harming(scene, member, foe):
            total += _mean_damage(scene, appraisal, key, who, shape, foe, appraisal.rated[foe].shape)
    return total / max(foes.sample_size, 1)


@rule
def intake_of(scene: Scene, appraisal: Appraisal, who: MemberId, shape: TurnForm) -> float:
    """The damage that it would take in a turn if all its enemies could reach it."""
    foes, own, total = appraisal.camps[1 - appraisal.rated[who].camp], _key_in(appraisal.rated[who], shape), 0.0
    for place in range(foes.sample_size):
        enemy, key = foes.sample[place], _key_of_pair(foes.keys[place], own)
        foe, theirs = scene.members[enemy], appraisal.rated[enemy].shape
        if not legality.bar_on_harming(scene, foe, who):
            total += rounds_of(foe) * _mean_damage(scene, appraisal, key, enemy, theirs, who, shape)
    return (total / max(foes.sample_size, 1) + _LEAST_INTAKE) * max(foes.members.count, 1)


@rule
def rounds_of(member: Member) -> int:
    """The rounds that a member can expect in a turn, with Celerity if it has Blood for it."""
    return 1 + stats.extra_rounds(member.celerity if member.purse[BLOOD] else member.form.celerity)


@rule
def delay_with(appraisal: Appraisal, who: MemberId, boxes: int) -> float:
    """`delay`, for a member that has at least one box left."""
    rated, row = appraisal.rated[who], boxes & (_DELAYS_KEPT - 1)
    if rated.counted[row] != boxes:
        rated.counted[row], rated.delays[row] = (
            boxes,
            delay(appraisal, who, rated.weight, (boxes + rated.mends) * rated.box_time, 1.0),
        )
    return rated.delays[row]


@rule
def _list_camps(scene: Scene, appraisal: Appraisal) -> None:
    list_camps(scene, appraisal.camps[US].members, appraisal.camps[THEM].members, scene.lot)
    for index in range(2):
        camp = appraisal.camps[index]
        drop_the_fallen(scene, camp.members)
        camp.has_willpower_powers, camp.can_weaken, camp.is_undodged = 0, 0, 0
        for who in camp.members.members[: camp.members.count]:
            member, rated = scene.members[who], appraisal.rated[who]
            rated.camp, rated.action = index, max(main_action(scene, who), 0)
            rated.reach = member.actions[rated.action].reach if scene.mapped else 0
            for each in member.actions[: stats.weapon_count(member)]:
                camp.has_willpower_powers |= each.resists_with_willpower
                camp.can_weaken |= each.effect == WEAKEN
                camp.is_undodged |= not stats.is_dodged(each)


@rule
def _sample_camp(scene: Scene, appraisal: Appraisal, camp: Camp, foes: Camp) -> None:
    for who in camp.members.members[: camp.members.count]:
        member, rated = scene.members[who], appraisal.rated[who]
        willpower = 2 * member.purse[WILLPOWER] * foes.is_undodged + min(spare_willpower(scene, who), 1)
        rated.key = who + (member.now.dodge_bonus << 8) + (willpower << 16)
        for index in range(stats.weapon_count(member)):
            is_spent = not _is_open(scene, who, index)
            if is_spent or member.actions[index].readiness == DROPPED:
                rated.key = splitmix(rated.key, 2 * index + is_spent) >> 8
        assign(rated.shape.form, member.form)
        rated.shape.spare = max(min(member.purse[BLOOD], member.blood_a_turn - (member.form.celerity > 0)), 0)
    camp.sample_size = min(camp.members.count, _SAMPLE)
    for place in range(camp.sample_size):
        who = camp.members.members[place * camp.members.count // camp.sample_size]
        camp.sample[place], camp.keys[place] = who, _key_in(appraisal.rated[who], appraisal.rated[who].shape)


@rule
def _loss_if_weakened(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    """Worked out with the rest, since the keys of remembered damage go stale as a round goes on."""
    rated, shape = appraisal.rated[who], appraisal.trial
    if not (rated.output and appraisal.camps[1 - rated.camp].can_weaken):
        return 0.0
    assign(shape.form, rated.shape.form)
    shape.spare, shape.form.weakened = rated.shape.spare, 1
    return 1 - output_of(scene, appraisal, who, shape) / rated.output


@rule
def _time_camp(scene: Scene, appraisal: Appraisal, camp: Camp) -> None:
    camp.length = cost = boxes = 0.0
    weights, camp.can_harm = appraisal.weights, 0
    for who in camp.members.members[: camp.members.count]:
        member, rated = scene.members[who], appraisal.rated[who]
        rated.output = output_of(scene, appraisal, who, rated.shape)
        camp.can_harm |= rated.output > 0
        rated.loss_if_weakened = _loss_if_weakened(scene, appraisal, who)
        rated.weight = (rated.output + weights.presence) * (1 + weights.extra_rounds * (rounds_of(member) - 1))
        rated.box_time = 1 / intake_of(scene, appraisal, who, rated.shape)
        rated.mends = weights.mending * min(member.purse[BLOOD], member.body.health - member.body.aggravated)
        rated.time = rated.box_time * (wounds.boxes_left(member) + rated.mends)
        rated.health, appraisal.stakes.lasts[who] = member.body.health, rated.time
        appraisal.stakes.left[who] = wounds.boxes_left(member) / member.body.health
        camp.length += rated.time
        boxes += rated.time / rated.box_time
        for row in range(_DELAYS_KEPT):
            rated.counted[row] = 0
    for who in camp.members.members[: camp.members.count]:
        rated = appraisal.rated[who]
        cost += (delay(appraisal, who, rated.weight, rated.time, 1.0) + rated.weight * rated.time) / 2
    camp.scale, camp.box_worth = WHOLE_CAMP / max(cost, 1e-9), WHOLE_CAMP / max(boxes, 1.0)


@rule
def _weigh_the_aims(scene: Scene, appraisal: Appraisal) -> float:
    """Harm to a side matters less as it nears the end of what its enemy must last. Returns the turns until then."""
    turns, caution, appraisal.offense = 1.0 * MAX_TURNS, 1.0, 1.0
    us, them = appraisal.camps[US], appraisal.camps[THEM]
    for index in range(scene.side_count):
        left = scene.sides[index].survive - scene.turn + 1.0
        if scene.sides[index].survive and scene.sides[index].count and left > 0:
            turns, left = min(turns, left), (left - _LAST_TURN) / side_brief(scene).urgency
            if camp_of(scene, index) == US:
                share = max(left / max(them.length, 1.0), _LEAST_SHARE)
                appraisal.offense = min(appraisal.offense, _WHILE_LASTING * share)
            else:
                caution = min(caution, max(left / max(us.length, 1.0), _LEAST_SHARE))
    appraisal.box_price = min(us.box_worth, them.box_worth) * caution
    us.scale, us.box_worth = us.scale * caution, us.box_worth * caution
    them.scale, them.box_worth = them.scale * appraisal.offense, them.box_worth * appraisal.offense
    return turns


@rule
def appraise(scene: Scene, appraisal: Appraisal, is_new_turn: bool) -> None:
    """Figures are kept for the round, since a round asks a side many times."""
    stamp = (((scene.replays * 1024 + scene.turn) * 4 + scene.phase) * 8 + scene.ask.side) * 256 + scene.member_count
    stamp ^= scene.lot ^ side_brief(scene).plan_key
    if stamp == appraisal.stamp and not is_new_turn:
        return
    appraisal.stamp = -1 if is_new_turn else stamp
    reserve(appraisal.camps, 2)
    reserve(appraisal.rated, scene.member_count)
    _list_camps(scene, appraisal)
    for index in range(2):
        _sample_camp(scene, appraisal, appraisal.camps[index], appraisal.camps[1 - index])
    for index in range(2):
        _time_camp(scene, appraisal, appraisal.camps[index])
    if reset_stakes(scene, appraisal.stakes):
        weigh_stakes(
            scene, appraisal.stakes, appraisal.camps[US].members, appraisal.camps[THEM].members, 1.0 * MAX_TURNS
        )
    turns = min(appraisal.camps[US].length, appraisal.camps[THEM].length, _weigh_the_aims(scene, appraisal))
    appraisal.turns_left = turns
    for index in range(2):
        camp, foes = appraisal.camps[index], appraisal.camps[1 - index]
        # Only so many attacks a round can reach one member.
        crowding = max(foes.members.count / legality.slot_limit(PHYSICAL), 1.0)
        for who in camp.members.members[: camp.members.count]:
            rated = appraisal.rated[who]
            rated.life = max(min(rated.time * crowding + turns * appraisal.weights.life, turns), 1.0)
