"""Sizing up a fight before a decision: what a die, a point of Defense and each member are worth.

The unit is the turn: a side that attacks all out for a turn gains about one.
"""

from planner.core.boosts import can_find, claws_of, stat
from planner.core.records import assign, numbers, part, record, reserve, rows, rule
from planner.core.state import POOLS, WILLPOWER, Flag, MemberId
from planner.direction.briefs import is_banned, side_brief, thrift_of
from planner.limits import MAX_MEMBERS, MAX_SIDES
from planner.rules.collective import conditions, declaring, effects, stats
from planner.rules.collective.rolls import DIE_MEAN, defense_against, pool_left
from planner.rules.collective.state import BASHING, DECLARE, LETHAL, PROGRESS, VITAE, Body, Declaration, Member, Scene
from planner.rules.collective.wounds import points_to_fell
from policies.collective.objective.odds import mean_successes
from policies.common.camps import THEM, US, MemberList, camp_of, list_camps
from policies.common.stakes import Stakes, reset_stakes, weigh_stakes

NEVER = 1000.0

# Keeps a side that is down to its last chance die from looking endlessly weak.
_SPARE_RATE = 0.1
# Even a side with lethal weapons gets some good of bashing.
_MOST_LETHAL_SHARE = 0.9
# How much sooner a track falls when Vitae cannot heal what is on it.
_AGGRAVATED_EDGE = 0.25
_TURNS_TO_FELL_THE_IMMUNE = 10.0
# Each enemy who falls stops hitting back, and progress stops nobody. So a goal must take this share of a fight's turns.
_QUICK_GOAL = 0.3


@record
class Weights:
    """The objective's constants, as tuned by play."""

    next_turn: float = 1.0  # How much next turn's dice and Defense count, beyond their part in the long run.
    own_time: float = 1.2  # How much a member's own turns count, beside those that it buys its allies.
    spare_dice: float = 3.6
    """A side's dice change as a fight goes on, so a small pool should not make each die look priceless."""
    edge: float = 0.4  # How far a member is weighed by what its fall would do to both rolls, and not die by die.
    finality: float = 0.75
    plenty_price: float = 0.25
    scarce_price: float = 0.3
    """What a point of Willpower or Vitae is worth, in dice, by whether the store will outlast the fight."""
    later_turns: float = 0.7  # How much a boost's later turns count, beside this one.
    putting_off: float = 2.2  # In dice, what is lost by leaving a boost for next turn, when its Vitae has other uses.
    waning: float = 1.0
    """How much of what a turn uses up, of stores and boosts that will not outlast the fight, counts as harm taken."""
    mending: float = 0.6  # How many points a turn a member who can heal is expected to.
    hiding: float = 0.35  # The turns that a member is expected to last longer, for each in which it is hidden.
    charming: float = 0.7  # How much a charm's later turns count, while other enemies can be attacked in its place.
    claws: float = 0.65  # In dice, what each step of worse damage from claws is worth in later turns.


@record
class RatedMember:
    """One member, as the appraisal sees it."""

    camp: int = US
    pool: int = 0  # Its best pool, unhurt.
    progress_pool: int = 0
    defense: int = 0  # What it adds to that of its side.
    gains_by_hiding: Flag = 0
    die_price: float = 0.0  # Above its camp's when the side's goal hangs on this member.
    lethal_share: float = 0.0
    """How much of the enemy's damage to it would be lethal or worse; negative if it is immune to all."""
    weight: float = 0.0  # The share of a turn that its dice and Defense are worth, each turn.
    leverage: float = 1.0  # Its weight, over what its dice and Defense come to die by die.
    time: float = 0.0  # The turns that felling it would take.
    relevance: float = 1.0  # Below 1 when an aim will end the fight before its loss is fully felt.
    rival_share: float = 1.0
    """Below 1 when another enemy team is stronger: hurting this one also does that team's work."""
    willpower_thrift: float = 1.0
    thrift: float = 1.0
    threat: int = 0
    body: Body = part(Body)  # As it would start next turn if nothing more happened.


@record
class Camp:
    members: MemberList = part(MemberList)
    rate: float = 0.0  # Its successes in a turn, all out.
    die_price: float = 0.0
    defense_price: float = 0.0
    weight: float = 0.0
    threat: int = 0
    length: float = 0.0  # The turns that felling all of it would take.
    horizon: float = NEVER  # The turns left, after this one, until the other camp meets an aim.
    is_outlasted: Flag = 0  # Whether that aim is only to survive.


@record
class Appraisal:
    weights: Weights = part(Weights)
    turns_left: float = 0.0
    usual_threat: float = 0.0  # Of one enemy.
    pools: list[int] = numbers(MAX_SIDES)
    defenses: list[int] = numbers(MAX_SIDES)
    rates: list[float] = numbers(MAX_SIDES, 0.0)
    progress_price: list[float] = numbers(MAX_SIDES, 0.0)
    strengths: list[float] = numbers(MAX_SIDES, 0.0)
    nothing: Declaration = part(Declaration)
    rested: Body = part(Body)
    camps: list[Camp] = rows(Camp, 2)
    rated: list[RatedMember] = rows(RatedMember, MAX_MEMBERS)
    stakes: Stakes = part(Stakes)


@rule
def turns_to_fell(appraisal: Appraisal, rated: RatedMember, member: Member, body: Body) -> float:
    """The turns that the other camp would need to put a member out, were it as hurt as `body`."""
    if rated.lethal_share < 0:
        return _TURNS_TO_FELL_THE_IMMUNE
    lethal, bashing = points_to_fell(body, LETHAL), points_to_fell(body, BASHING)
    points = rated.lethal_share * lethal + (1 - rated.lethal_share) * bashing
    if member.purse[VITAE]:
        points *= 1 - _AGGRAVATED_EDGE * body.aggravated / body.health
    return points / appraisal.camps[1 - rated.camp].rate


@rule
def dice_of(rated: RatedMember, member: Member, body: Body) -> int:
    """The dice that a member's best pool gives, were it as hurt as `body`."""
    return stats.hindered(member, body, rated.pool) if rated.pool else 0


@rule
def weight_of(scene: Scene, appraisal: Appraisal, rated: RatedMember, member: Member, body: Body, dice: int) -> float:
    """The share of a turn that a member's Defense and these dice are worth to its camp."""
    camp = appraisal.camps[rated.camp]
    is_as_rated = body.exposed == rated.body.exposed
    defense = rated.defense if is_as_rated else stats.defense_share(scene, member, member.boosted, body, False)
    return rated.leverage * (dice * rated.die_price + camp.die_price + defense * camp.defense_price)


@rule
def _rate_member(scene: Scene, appraisal: Appraisal, who: MemberId) -> None:
    member, rated = scene.members[who], appraisal.rated[who]
    rated.camp, rated.pool, rated.progress_pool, rated.rival_share = camp_of(scene, member.side), 0, 0, 1.0
    rated.leverage, rated.willpower_thrift, rated.thrift = (
        1.0,
        thrift_of(scene, who, WILLPOWER),
        thrift_of(scene, who, VITAE),
    )
    assign(rated.body, member.body)
    if scene.ask.step == DECLARE:
        conditions.wear_off(rated.body)
    for action in range(member.action_count):
        if declaring.can_use(member, appraisal.nothing, action) and not is_banned(scene, who, action):
            pool = max(stat(member, member.boosted, POOLS + action), 1)
            rated.pool = max(rated.pool, pool)
            if member.actions[action].effect == PROGRESS:
                rated.progress_pool = max(rated.progress_pool, pool)
    rated.defense = stats.defense_share(scene, member, member.boosted, rated.body, False)
    appraisal.defenses[member.side] += rated.defense


@rule
def _price_dice(scene: Scene, appraisal: Appraisal) -> None:
    """A die is worth its share of what its camp rolls, and a point of Defense its share of what the other does."""
    for index in range(scene.side_count):
        side, dice = scene.sides[index], 0
        for who in side.roster[: side.count]:
            dice += dice_of(appraisal.rated[who], scene.members[who], appraisal.rated[who].body)
        pool = pool_left(dice, side.count, defense_against(scene, index, appraisal.defenses))
        appraisal.pools[index], appraisal.rates[index] = pool, mean_successes(pool, max(side.count, 1))
        appraisal.camps[camp_of(scene, index)].rate += appraisal.rates[index]
    for index in range(2):
        appraisal.camps[index].die_price = 1 / (appraisal.camps[index].rate / DIE_MEAN + appraisal.weights.spare_dice)
        appraisal.camps[1 - index].defense_price = appraisal.camps[index].die_price


@rule
def _lethal_share(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    foes = appraisal.camps[1 - appraisal.rated[who].camp]
    enough, lethal_dice, can_be_hurt = 2 * foes.rate, 0, False
    for enemy in foes.members.members[: foes.members.count]:
        foe = scene.members[enemy]
        for index in range(foe.action_count):
            effect = effects.effect_on(foe.actions[index], scene.members[who], claws_of(foe, foe.boosted))
            is_open = foe.actions[index].uses != 0 and not is_banned(scene, enemy, index)
            if effects.is_damage(effect) and is_open and not foe.actions[index].needs_hold:
                can_be_hurt = True
                lethal_dice += foe.stats[POOLS + index] if effect != BASHING else 0
        if lethal_dice >= enough:
            return _MOST_LETHAL_SHARE
    return _MOST_LETHAL_SHARE * max(lethal_dice, 0) / enough if can_be_hurt else -1.0


@rule
def _time_camp(scene: Scene, appraisal: Appraisal, camp: Camp) -> None:
    for who in camp.members.members[: camp.members.count]:
        rated = appraisal.rated[who]
        rated.lethal_share, rated.die_price = _lethal_share(scene, appraisal, who), camp.die_price
        rated.time = turns_to_fell(appraisal, rated, scene.members[who], rated.body)
        camp.length += rated.time


@rule
def _gains_by_hiding(scene: Scene, appraisal: Appraisal, who: MemberId) -> bool:
    """One who is alone only puts off the end, unless its side wins by lasting."""
    camp, foes = appraisal.camps[appraisal.rated[who].camp], appraisal.camps[1 - appraisal.rated[who].camp]
    for enemy in foes.members.members[: foes.members.count]:
        if can_find(scene.members[enemy], scene.members[enemy].boosted, scene.members[who]):
            return False
    return camp.members.count > 1 or foes.is_outlasted > 0


@rule
def _leverage(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    """Chance dice put a floor under a roll, so dice and Defense are not worth the same all the way down."""
    member, rated = scene.members[who], appraisal.rated[who]
    own, other, camp = member.side, 1 - member.side, appraisal.camps[rated.camp]
    dice = dice_of(rated, member, rated.body)
    fewer = mean_successes(appraisal.pools[own] - dice - 1, scene.sides[own].count - 1)
    more = mean_successes(appraisal.pools[other] + rated.defense, max(scene.sides[other].count, 1))
    swing = (appraisal.rates[own] + _SPARE_RATE) / (fewer + _SPARE_RATE)
    swing *= (more + _SPARE_RATE) / (appraisal.rates[other] + _SPARE_RATE)
    return 2 * (swing - 1) / (swing + 1) / ((dice + 1) * camp.die_price + rated.defense * camp.defense_price)


@rule
def share_left(body: Body) -> float:
    """The share of its Health that a body has left. A bashing wound counts as half of a box."""
    return points_to_fell(body, BASHING) / (2 * body.health)


@rule
def _weigh_stakes(scene: Scene, appraisal: Appraisal) -> None:
    stakes, us, them = appraisal.stakes, appraisal.camps[US].members, appraisal.camps[THEM].members
    for place in range(us.count + them.count):
        who = us.members[place] if place < us.count else them.members[place - us.count]
        stakes.left[who], stakes.lasts[who] = share_left(appraisal.rated[who].body), appraisal.rated[who].time
    weigh_stakes(scene, stakes, us, them, appraisal.camps[THEM].horizon + 1)


@rule
def _weigh_goal(scene: Scene, appraisal: Appraisal, index: int) -> None:
    """A goal counts in full when it is much the quicker way to win, and then so do those who can work at it."""
    side, foes, dice = scene.sides[index], appraisal.camps[1 - camp_of(scene, index)], 0
    for who in side.roster[: side.count]:
        dice += appraisal.rated[who].progress_pool
    if dice == 0:
        return
    rate = min(appraisal.rates[index], 1.0 * dice)
    turns = max(side.goal - side.progress, 1) / rate
    urgency = side_brief(scene).urgency
    reach = min(_QUICK_GOAL * urgency * foes.length / turns, 1.0) if foes.members.count else 1.0
    appraisal.progress_price[index] = urgency * reach * reach / rate
    if reach == 1:
        foes.horizon = min(foes.horizon, turns - 1)
    for ally in side.roster[: side.count]:
        rated = appraisal.rated[ally]
        share = reach * rated.progress_pool / dice
        rated.die_price += urgency * share * share / max(rated.pool, 1)


@rule
def _weigh_aims(scene: Scene, appraisal: Appraisal) -> None:
    for index in range(scene.side_count):
        side, foes = scene.sides[index], appraisal.camps[1 - camp_of(scene, index)]
        appraisal.progress_price[index] = 0.0
        if side.goal:
            _weigh_goal(scene, appraisal, index)
        if side.survive and side.count and side.survive - scene.turn < min(foes.length, foes.horizon):
            foes.horizon, foes.is_outlasted = 1.0 * (side.survive - scene.turn), 1
    appraisal.turns_left = NEVER
    for index in range(2):
        camp = appraisal.camps[index]
        appraisal.turns_left = min(appraisal.turns_left, min(camp.length, camp.horizon) + 1)


@rule
def _weigh_rivals(scene: Scene, appraisal: Appraisal) -> None:
    foes, strongest = appraisal.camps[THEM].members, 0.0
    for team in range(scene.side_count):
        weight = time = 0.0
        for enemy in foes.members[: foes.count]:
            if scene.sides[scene.members[enemy].side].team == team:
                weight += appraisal.rated[enemy].weight
                time += appraisal.rated[enemy].time
        appraisal.strengths[team] = weight * time
        strongest = max(strongest, weight * time)
    for foe in foes.members[: foes.count]:
        team = scene.sides[scene.members[foe].side].team
        share = appraisal.strengths[team] / strongest
        appraisal.rated[foe].rival_share = share * share * share


@rule
def size_up(scene: Scene, appraisal: Appraisal, random_key: int) -> None:
    """Fill in the appraisal for the asked side, but for each member's threat."""
    reserve(appraisal.camps, 2)
    reserve(appraisal.rated, scene.member_count)
    for index in range(2):
        camp = appraisal.camps[index]
        camp.rate = camp.weight = camp.length = 0.0
        camp.horizon, camp.is_outlasted = NEVER, 0
    list_camps(scene, appraisal.camps[US].members, appraisal.camps[THEM].members, random_key)
    for index in range(scene.side_count):
        appraisal.defenses[index] = 0
        for ally in scene.sides[index].roster[: scene.sides[index].count]:
            _rate_member(scene, appraisal, ally)
    _price_dice(scene, appraisal)
    for index in range(2):
        _time_camp(scene, appraisal, appraisal.camps[index])
    _weigh_aims(scene, appraisal)
    for index in range(2):
        camp = appraisal.camps[index]
        for who in camp.members.members[: camp.members.count]:
            rated, member = appraisal.rated[who], scene.members[who]
            rated.gains_by_hiding = int(member.concealment > 0 and _gains_by_hiding(scene, appraisal, who))
            if scene.side_count == 2:
                rated.leverage += appraisal.weights.edge * (_leverage(scene, appraisal, who) - 1)
            rated.weight = weight_of(scene, appraisal, rated, member, rated.body, dice_of(rated, member, rated.body))
            camp.weight += rated.weight
    if scene.side_count > 2:
        _weigh_rivals(scene, appraisal)
    if reset_stakes(scene, appraisal.stakes):
        _weigh_stakes(scene, appraisal)
