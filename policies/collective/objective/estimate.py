"""What a side's declarations are worth: its expected best spend, less that of its enemies.

The enemy's declarations are hidden, so the estimate weighs each strategy that the other camp might take by its chance.
"""

from planner.core.dice import splitmix
from planner.core.records import numbers, part, record, reserve, rows, rule
from planner.core.state import POOLS, WILLPOWER, MemberId
from planner.direction.briefs import brief_of, side_brief, spare_willpower
from planner.limits import MAX_MEMBERS, MAX_SIDES
from planner.rules.collective.declaring import VITAE_DICE, WILLPOWER_DICE
from planner.rules.collective.rolls import defense_against, dice_and_chance_dice, is_dramatic_failure, pool_left
from planner.rules.collective.state import ARMOR, DEFENSE_BONUS, HARMLESS, VITAE, Scene
from policies.collective.objective.appraisal import Appraisal, Camp
from policies.collective.objective.evaluation import TURN, mishap_loss
from policies.collective.objective.greedy import Greedy, add_usable, clear_usable, trace_curve
from policies.collective.objective.odds import Curve, RollTables, copy_curve, expected_worth, mean_successes
from policies.collective.objective.stances import Stance, Stances, StanceScratch, list_stances, would_pause_to_boost
from policies.collective.objective.waiting import haste_of, need_to_fight
from policies.common.camps import THEM, US, camp_of
from policies.common.matrix_games import MOST_STRATEGIES
from policies.common.transpositions import CacheEntry, SmallTable, ValueCache, cached_int, entry_for, is_cached

# Keeps the trade between harm done and harm taken steady when both are tiny.
_STEADYING = 0.005 * TURN
_ATTACK_BONUS = 10.0 * TURN
# A store is sure to last if the fight is expected to take this share of it.
_OUTLASTS = 0.7
_USUAL_BULK = 200


@record
class SideTotals:
    """One side's picked stances, totalled."""

    dice: int = 0
    lasting: int = 0
    most_successes: int = 0  # More than this is too rare to plan for.
    aggression: float = 1.0  # What harm done is worth, in harm taken.
    attack_bonus: float = 0.0
    """What it is worth to attack at all. A side with nothing to wait for gains nothing if all its members dodge."""
    chance_die_loss: float = 0.0
    curve: Curve = part(Curve)


@record
class Strategy:
    """One way for a camp to declare. Its lists are by side, and `picks` by member."""

    dice: list[int] = numbers(MAX_SIDES)
    defenses: list[int] = numbers(MAX_SIDES)
    lastings: list[int] = numbers(MAX_SIDES)
    picks: list[int] = numbers(MAX_MEMBERS)
    curves: list[Curve] = rows(Curve, MAX_SIDES)


@record
class Mixture:
    """A camp's mixed strategy. The first of its strategies is to attack all out."""

    count: int = 0
    lost_to_stuns: float = 0.0  # The worth of the part of a turn that the camp is losing to stuns and the like.
    chances: list[float] = numbers(MOST_STRATEGIES, 0.0)
    strategies: list[Strategy] = rows(Strategy, MOST_STRATEGIES)


@record
class Estimate:
    serial: int = 0  # Of the decision, within which a curve is traced only once.
    bulk: int = 0  # Each member's actions, times its side's successes. Curves are as slow to trace.
    curves: SmallTable = part(SmallTable)
    worths: ValueCache = part(ValueCache)
    defenses: list[int] = numbers(MAX_SIDES)
    scratch: StanceScratch = part(StanceScratch)
    trial: Curve = part(Curve)
    totals: list[SideTotals] = rows(SideTotals, MAX_SIDES)
    mixtures: list[Mixture] = rows(Mixture, 2)
    chances: RollTables = part(RollTables)
    stances: list[Stances] = rows(Stances, MAX_MEMBERS)


@rule
def picked(estimate: Estimate, who: MemberId) -> Stance:
    """The stance that a member has in the strategy being weighed."""
    return estimate.stances[who].listed[estimate.stances[who].picked]


@rule
def size_of(estimate: Estimate, members: int) -> int:
    """The members that a search's budget is shared among. One with a great many actions and dice counts as several."""
    return max(members, estimate.bulk // _USUAL_BULK)


@rule
def total_up(scene: Scene, estimate: Estimate, index: int) -> None:
    """Add up the dice, Defense and lasting worth of a side's picked stances."""
    side, totals = scene.sides[index], estimate.totals[index]
    totals.dice = totals.lasting = estimate.defenses[index] = 0
    for who in side.roster[: side.count]:
        stance = picked(estimate, who)
        totals.dice += stance.dice
        totals.lasting += stance.lasting
        estimate.defenses[index] += stance.defense


@rule
def trace(scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, index: int, curve: Curve) -> None:
    """The curve of what a side's picked stances leave open."""
    side, key = scene.sides[index], splitmix(estimate.serial, index)
    for ally in side.roster[: side.count]:
        stance = picked(estimate, ally)
        key = splitmix(key, stance.open + (stance.cap << 20) + (stance.damage << 40))
    if not is_cached(estimate.curves, key):
        clear_usable(greedy, index)
        for who in side.roster[: side.count]:
            stance, boosted = picked(estimate, who), scene.members[who].boosted
            add_usable(scene, appraisal, greedy, who, stance.cap, stance.open, boosted | stance.boosts)
        trace_curve(scene, appraisal, greedy, estimate.totals[index].most_successes, curve)
    curve.key, curve.top = key, cached_int(estimate.curves, curve.top)
    for count in range(curve.top + 1):
        curve.worth[count] = cached_int(estimate.curves, curve.worth[count])


@rule
def keep_strategy(scene: Scene, estimate: Estimate, camp: int) -> None:
    """Add the picked stances to a camp's mixture, with no chance as yet."""
    mixture = estimate.mixtures[camp]
    reserve(mixture.strategies, mixture.count + 1)
    strategy, mixture.chances[mixture.count] = mixture.strategies[mixture.count], 1.0 * (mixture.count == 0)
    mixture.count += 1
    reserve(strategy.curves, scene.side_count)
    for index in range(scene.side_count):
        side, totals = scene.sides[index], estimate.totals[index]
        strategy.dice[index], strategy.defenses[index], strategy.lastings[index] = (
            totals.dice,
            estimate.defenses[index],
            totals.lasting,
        )
        if camp_of(scene, index) == camp:
            copy_curve(strategy.curves[index], totals.curve)
            for who in side.roster[: side.count]:
                strategy.picks[who] = estimate.stances[who].picked


@rule
def take_strategy(scene: Scene, estimate: Estimate, index: int, strategy: Strategy) -> None:
    """Make one of its strategies a side's picked stances."""
    side = scene.sides[index]
    for who in side.roster[: side.count]:
        estimate.stances[who].picked = strategy.picks[who]
    total_up(scene, estimate, index)
    copy_curve(estimate.totals[index].curve, strategy.curves[index])


@rule
def _pool_against(scene: Scene, index: int, dice: int, defenses: list[int]) -> int:
    return pool_left(dice, scene.sides[index].count, defense_against(scene, index, defenses))


@rule
def done_to(scene: Scene, estimate: Estimate, index: int, dice: int, curve: Curve, strategy: Strategy) -> float:
    """The expected worth of a side's spend, when it rolls these dice against one strategy."""
    pool = _pool_against(scene, index, dice, strategy.defenses)
    key = (curve.key >> 1) + pool  # Pools that are near each other are then near in memory.
    entry: CacheEntry = entry_for(estimate.worths, key)
    if entry.key != key:
        entry.key, entry.figure = key, expected_worth(estimate.chances, curve, pool, scene.sides[index].count)
    return entry.figure


@rule
def side_effects(scene: Scene, estimate: Estimate, index: int, dice: int, curve: Curve, strategy: Strategy) -> float:
    """What comes of rolling against a strategy, apart from the harm done."""
    totals, pool = estimate.totals[index], _pool_against(scene, index, dice, strategy.defenses)
    mishaps = totals.chance_die_loss * dice_and_chance_dice(pool, scene.sides[index].count)[1] if dice else 0.0
    return totals.attack_bonus * (curve.worth[curve.top] > 0) - mishaps


@rule
def taken_from(scene: Scene, estimate: Estimate, index: int, defense: int, strategy: Strategy) -> float:
    """The expected worth of the enemy's spends under one strategy, against a side with this Defense."""
    usual, strategy.defenses[index], total = strategy.defenses[index], defense, 0.0
    for other in range(scene.side_count):
        if scene.sides[other].count and camp_of(scene, other) != camp_of(scene, index):
            total += done_to(scene, estimate, other, strategy.dice[other], strategy.curves[other], strategy)
    strategy.defenses[index] = usual
    return total


@rule
def harm_done(scene: Scene, estimate: Estimate, index: int, dice: int, curve: Curve) -> float:
    """What a side expects to gain by rolling these dice, against the other camp's mix."""
    mixture, aggression, total = estimate.mixtures[1 - camp_of(scene, index)], estimate.totals[index].aggression, 0.0
    for place in range(mixture.count):
        if mixture.chances[place] > 0:
            harm = aggression * done_to(scene, estimate, index, dice, curve, mixture.strategies[place])
            total += mixture.chances[place] * (
                harm + side_effects(scene, estimate, index, dice, curve, mixture.strategies[place])
            )
    return total


@rule
def harm_taken(scene: Scene, estimate: Estimate, index: int, defense: int) -> float:
    """What a side with this Defense expects to lose to the other camp's mix."""
    mixture, total = estimate.mixtures[1 - camp_of(scene, index)], 0.0
    for place in range(mixture.count):
        if mixture.chances[place] > 0:
            total += mixture.chances[place] * taken_from(scene, estimate, index, defense, mixture.strategies[place])
    return total


@rule
def score(scene: Scene, estimate: Estimate, index: int) -> float:
    """The objective for a side's picked stances: harm done, less harm taken, with what lasts."""
    totals = estimate.totals[index]
    done = harm_done(scene, estimate, index, totals.dice, totals.curve)
    return done - harm_taken(scene, estimate, index, estimate.defenses[index]) + totals.lasting


@rule
def _chance_die_loss(scene: Scene, appraisal: Appraisal, estimate: Estimate, index: int) -> float:
    side, loss, faces = scene.sides[index], 0, 0
    for who in side.roster[: side.count]:
        loss += mishap_loss(scene, appraisal, who, estimate.scratch.body)
    for face in range(1, 11):
        faces += is_dramatic_failure(scene, face)
    return loss / side.count * faces / 10


@rule
def _lost_to_stuns(scene: Scene, appraisal: Appraisal, estimate: Estimate, camp: int) -> float:
    rate = 0.0
    for index in range(scene.side_count):
        if camp_of(scene, index) == camp and estimate.totals[index].dice:
            pool = _pool_against(scene, index, estimate.totals[index].dice, estimate.defenses)
            rate += mean_successes(pool, scene.sides[index].count)
    return TURN * max(1 - rate / max(appraisal.camps[camp].rate, 1e-9), 0.0)


@rule
def _runs_out(store: int, turns: float) -> float:
    """How surely a store that gives a point a turn is gone before the fight is over."""
    return min(max(turns / store - _OUTLASTS, 0.0), 1.0) if store > 0 else 0.0


@rule
def waning(scene: Scene, appraisal: Appraisal, estimate: Estimate, camp: int, turns: float) -> float:
    """What a camp loses by one more turn going by, in a fight of so many: the edge that it can only keep up so long."""
    members, dice = appraisal.camps[camp].members, 0.0
    for who in members.members[: members.count]:
        member = scene.members[who]
        # There is no waiting out an enemy who is not spending.
        if camp == US or not member.is_hoarding:
            dice += WILLPOWER_DICE * _runs_out(spare_willpower(scene, who), turns)
            dice += VITAE_DICE * _runs_out(member.purse[VITAE], turns)
        for index in range(member.boost_count):
            boost = member.boosts[index]
            if (member.boosted | picked(estimate, who).boosts) >> index & 1:
                points = boost.adds[POOLS] + boost.adds[DEFENSE_BONUS] + boost.adds[ARMOR]
                dice += points * _runs_out(boost.lasts, turns)
    return TURN * appraisal.weights.waning * side_brief(scene).attrition * dice * appraisal.camps[camp].die_price


@rule
def _mending(scene: Scene, appraisal: Appraisal, camp: int) -> float:
    """What a turn's healing would undo, if the harm fell evenly on a camp's members."""
    members, total = appraisal.camps[camp].members, 0.0
    for who in members.members[: members.count]:
        member, rated = scene.members[who], appraisal.rated[who]
        if member.purse[VITAE] or member.regenerate:
            total += rated.threat / max(rated.time * appraisal.camps[1 - camp].rate, 1.0)
    return appraisal.weights.mending * total / max(members.count, 1)


@rule
def _lasting_part(scene: Scene, appraisal: Appraisal, estimate: Estimate, harm: float, camp: int) -> float:
    """Of harm to a camp. What takes most of a camp in one turn leaves few turns in which to make up for it."""
    harm *= harm / max(harm + _mending(scene, appraisal, camp), 1.0)
    share = min(harm / max(appraisal.camps[camp].threat, 1), 1.0)
    return harm * (1 - appraisal.weights.finality * share) + estimate.mixtures[1 - camp].lost_to_stuns + _STEADYING


@rule
def _is_running_down(scene: Scene, camp: Camp) -> bool:
    for who in camp.members.members[: camp.members.count]:
        member = scene.members[who]
        if member.purse[WILLPOWER] + member.purse[VITAE] and not member.is_hoarding:
            return True
    return False


@rule
def _care(scene: Scene, appraisal: Appraisal) -> float:
    """A game plan to outlast the enemy waits for it to run down. Past that it would only dodge until it lost."""
    side, foes, care = scene.sides[scene.ask.side], appraisal.camps[THEM], appraisal.stakes.care
    if appraisal.stakes.is_directed and not (foes.is_outlasted or _is_running_down(scene, foes)):
        for who in side.roster[: side.count]:
            brief = brief_of(scene, who)
            care -= brief.relents * max(brief.caution - 1, 0.0) / side.count
    return care


@rule
def set_aggression(
    scene: Scene, appraisal: Appraisal, estimate: Estimate, index: int, done: float, taken: float
) -> None:
    """Unless a side wins by waiting, a turn of such fighting leaves the odds where they were, on average.

    So the harm done in it is worth the harm taken, counting what each camp uses up.
    """
    totals, camp = estimate.totals[index], camp_of(scene, index)
    turns = min(
        appraisal.camps[camp].threat / max(taken, _STEADYING), appraisal.camps[1 - camp].threat / max(done, _STEADYING)
    )
    even = _lasting_part(scene, appraisal, estimate, taken, camp) + waning(scene, appraisal, estimate, camp, turns)
    even /= _lasting_part(scene, appraisal, estimate, done, 1 - camp) + waning(
        scene, appraisal, estimate, 1 - camp, turns
    )
    haste, foes = haste_of(scene, appraisal, camp), appraisal.camps[1 - camp]
    if appraisal.camps[camp].is_outlasted:
        even = max(even, 1.0) * side_brief(scene).urgency
    elif foes.is_outlasted:
        need = need_to_fight(scene, appraisal, camp, int(foes.horizon) + 1)
        even = min(even, 1.0) * need / side_brief(scene).urgency
    totals.aggression = even * haste / (_care(scene, appraisal) if index == scene.ask.side else 1.0)
    may_wait = foes.is_outlasted or haste < 1 or estimate.mixtures[camp].lost_to_stuns > _STEADYING
    totals.attack_bonus = 0.0 if may_wait or would_pause_to_boost(scene, estimate.stances, index) else _ATTACK_BONUS


@rule
def start_all_out(scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate) -> None:
    """List everyone's stances, and start each camp's mix with its all-out attack."""
    estimate.serial, estimate.bulk = estimate.serial + 1, 0
    reserve(estimate.stances, scene.member_count)
    reserve(estimate.totals, scene.side_count)
    reserve(estimate.mixtures, 2)
    for index in range(scene.side_count):
        for who in scene.sides[index].roster[: scene.sides[index].count]:
            list_stances(scene, appraisal, who, estimate.stances[who], estimate.scratch)
        total_up(scene, estimate, index)
    for index in range(scene.side_count):
        side, totals = scene.sides[index], estimate.totals[index]
        mean = mean_successes(_pool_against(scene, index, totals.dice, estimate.defenses), side.count)
        totals.most_successes = int(1.25 * mean) + 6
        for ally in side.roster[: side.count]:
            estimate.bulk += scene.members[ally].action_count * totals.most_successes
        can_suffer = side.count > 0 and scene.mishap != HARMLESS
        totals.chance_die_loss = _chance_die_loss(scene, appraisal, estimate, index) if can_suffer else 0.0
        trace(scene, appraisal, greedy, estimate, index, totals.curve)
    for camp in range(US, THEM + 1):
        estimate.mixtures[camp].count, estimate.mixtures[camp].lost_to_stuns = (
            0,
            _lost_to_stuns(scene, appraisal, estimate, camp),
        )
        keep_strategy(scene, estimate, camp)
    for index in range(scene.side_count):
        totals, strategy = estimate.totals[index], estimate.mixtures[1 - camp_of(scene, index)].strategies[0]
        done = done_to(scene, estimate, index, totals.dice, totals.curve, strategy)
        set_aggression(
            scene, appraisal, estimate, index, done, harm_taken(scene, estimate, index, estimate.defenses[index])
        )
