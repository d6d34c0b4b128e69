"""What a side's declarations are worth: its expected best spend, less that of its enemies.

The enemy's declarations are hidden. Trusting one guess at them is easy to punish, so the estimate hedges
between two: an all-out attack, and the enemy's own best reply to an all-out attack.
"""

from planner.rules.collective.rolling import (
    defense_against,
    dice_and_chance_dice,
    is_dramatic_failure,
    pool_left,
)
from planner.rules.collective.state import HARMLESS, Scene
from planner.rules.limits import MAX_MEMBERS, MAX_SIDES
from planner.rules.records import numbers, part, record, reserve, rows, rule
from policies.collective.appraisal import Appraisal, camp_of
from policies.collective.chances import Chances, Curve, expected_worth, mean_successes
from policies.collective.fast_spend import mishap_loss
from policies.collective.greedy import Greedy, add_means, clear_means, trace_curve
from policies.collective.objective import TURN
from policies.collective.stances import Sketch, Stance, Stances, list_stances

# Keeps the trade between harm done and harm taken steady when both are tiny.
_STEADYING = 0.005 * TURN
_ALL_OUT_SHARE = 0.4


@record
class Front:
    """One side's picked stances, totalled."""

    dice: int = 0
    lasting: int = 0
    most_successes: int = 0
    """More than this is too rare to plan for."""
    aggression: float = 1.0
    """What harm done is worth, in harm taken."""
    chance_die_loss: float = 0.0
    all_out_dice: int = 0
    curve: Curve = part(Curve)
    all_out_curve: Curve = part(Curve)


@record
class Estimate:
    hedge: float = 0.0
    """The weight of the all-out guess, beside that of the enemies' picked stances."""
    defenses: list[int] = numbers(MAX_SIDES)
    all_out_defenses: list[int] = numbers(MAX_SIDES)
    sketch: Sketch = part(Sketch)
    trial: Curve = part(Curve)
    fronts: list[Front] = rows(Front, MAX_SIDES)
    chances: Chances = part(Chances)
    stances: list[Stances] = rows(Stances, MAX_MEMBERS)


@rule
def picked(estimate: Estimate, who: int) -> Stance:
    return estimate.stances[who].listed[estimate.stances[who].picked]


@rule
def total_up(scene: Scene, estimate: Estimate, index: int) -> None:
    side, front = scene.sides[index], estimate.fronts[index]
    front.dice = front.lasting = estimate.defenses[index] = 0
    for place in range(side.count):
        stance = picked(estimate, side.roster[place])
        front.dice += stance.dice
        front.lasting += stance.lasting
        estimate.defenses[index] += stance.defense


@rule
def trace(scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, index: int, curve: Curve) -> None:
    """The curve of what a side's picked stances leave open."""
    side = scene.sides[index]
    clear_means(greedy, index)
    for place in range(side.count):
        who = side.roster[place]
        stance = picked(estimate, who)
        add_means(scene, appraisal, greedy, who, stance.cap, stance.open, scene.members[who].boosted | stance.boosts)
    trace_curve(scene, appraisal, greedy, estimate.fronts[index].most_successes, curve)


@rule
def pool_for(scene: Scene, estimate: Estimate, index: int, dice: int) -> int:
    return pool_left(dice, scene.sides[index].count, defense_against(scene, index, estimate.defenses))


@rule
def _harm_done(scene: Scene, estimate: Estimate, index: int, dice: int, curve: Curve, defenses: list[int]) -> float:
    front, members = estimate.fronts[index], scene.sides[index].count
    pool = pool_left(dice, members, defense_against(scene, index, defenses))
    mishaps = front.chance_die_loss * dice_and_chance_dice(pool, members)[1] if dice else 0.0
    return front.aggression * expected_worth(estimate.chances, curve, pool, members) - mishaps


@rule
def harm_done(scene: Scene, estimate: Estimate, index: int, dice: int, curve: Curve) -> float:
    harm = _harm_done(scene, estimate, index, dice, curve, estimate.defenses)
    if estimate.hedge:
        harm += estimate.hedge * (_harm_done(scene, estimate, index, dice, curve, estimate.all_out_defenses) - harm)
    return harm


@rule
def _harm_taken(scene: Scene, estimate: Estimate, index: int, defense: int, all_out: bool) -> float:
    defenses = estimate.all_out_defenses if all_out else estimate.defenses
    usual, defenses[index], total = defenses[index], defense, 0.0
    for other in range(scene.side_count):
        front, members = estimate.fronts[other], scene.sides[other].count
        if members and camp_of(scene, other) != camp_of(scene, index):
            dice, curve = (front.all_out_dice, front.all_out_curve) if all_out else (front.dice, front.curve)
            pool = pool_left(dice, members, defense_against(scene, other, defenses))
            total += expected_worth(estimate.chances, curve, pool, members)
    defenses[index] = usual
    return total


@rule
def harm_taken(scene: Scene, estimate: Estimate, index: int, defense: int) -> float:
    harm = _harm_taken(scene, estimate, index, defense, False)
    if estimate.hedge:
        harm += estimate.hedge * (_harm_taken(scene, estimate, index, defense, True) - harm)
    return harm


@rule
def hedge_if_replies_differ(scene: Scene, estimate: Estimate) -> None:
    for index in range(scene.side_count):
        front = estimate.fronts[index]
        if front.dice != front.all_out_dice or estimate.defenses[index] != estimate.all_out_defenses[index]:
            estimate.hedge = _ALL_OUT_SHARE


@rule
def score(scene: Scene, estimate: Estimate, index: int) -> float:
    front = estimate.fronts[index]
    done = harm_done(scene, estimate, index, front.dice, front.curve)
    return done - harm_taken(scene, estimate, index, estimate.defenses[index]) + front.lasting


@rule
def _chance_die_loss(scene: Scene, appraisal: Appraisal, estimate: Estimate, index: int) -> float:
    side, loss, faces = scene.sides[index], 0, 0
    for place in range(side.count):
        loss += mishap_loss(scene, appraisal, side.roster[place], estimate.sketch.body)
    for face in range(1, 11):
        faces += is_dramatic_failure(scene, face)
    return loss / side.count * faces / 10


@rule
def _lull(scene: Scene, appraisal: Appraisal, estimate: Estimate, camp: int) -> float:
    """The worth of the part of a turn that a camp is losing to stuns and the like."""
    rate = 0.0
    for index in range(scene.side_count):
        if camp_of(scene, index) == camp and estimate.fronts[index].dice:
            pool = pool_for(scene, estimate, index, estimate.fronts[index].dice)
            rate += mean_successes(pool, scene.sides[index].count)
    return TURN * max(1 - rate / appraisal.camps[camp].rate, 0.0)


@rule
def _aggression(scene: Scene, appraisal: Appraisal, estimate: Estimate, index: int) -> float:
    """Unless a side wins by waiting, a turn of all-out fighting leaves the odds where they were, on average.

    So the harm done in such a turn is worth the harm taken, and stalling never looks like a gain.
    """
    front, camp = estimate.fronts[index], camp_of(scene, index)
    pool = pool_for(scene, estimate, index, front.dice)
    done = expected_worth(estimate.chances, front.curve, pool, scene.sides[index].count)
    taken = harm_taken(scene, estimate, index, estimate.defenses[index])
    done += _lull(scene, appraisal, estimate, camp) + _STEADYING
    even = (taken + _lull(scene, appraisal, estimate, 1 - camp) + _STEADYING) / done
    if appraisal.camps[camp].is_outlasted:
        return max(even, 1.0)
    return min(even, 1.0) if appraisal.camps[1 - camp].is_outlasted else even


@rule
def start_all_out(scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate) -> None:
    estimate.hedge = 0.0
    reserve(estimate.stances, scene.member_count)
    reserve(estimate.fronts, scene.side_count)
    for index in range(scene.side_count):
        for place in range(scene.sides[index].count):
            who = scene.sides[index].roster[place]
            list_stances(scene, appraisal, who, estimate.stances[who], estimate.sketch)
        total_up(scene, estimate, index)
    for index in range(scene.side_count):
        side, front = scene.sides[index], estimate.fronts[index]
        mean = mean_successes(pool_for(scene, estimate, index, front.dice), side.count)
        front.most_successes = int(1.25 * mean) + 6
        can_suffer = side.count > 0 and scene.mishap != HARMLESS
        front.chance_die_loss = _chance_die_loss(scene, appraisal, estimate, index) if can_suffer else 0.0
        trace(scene, appraisal, greedy, estimate, index, front.curve)
        front.all_out_dice, estimate.all_out_defenses[index] = front.dice, estimate.defenses[index]
        front.all_out_curve.top = front.curve.top
        for successes in range(front.curve.top + 1):
            front.all_out_curve.worth[successes] = front.curve.worth[successes]
    for index in range(scene.side_count):
        estimate.fronts[index].aggression = _aggression(scene, appraisal, estimate, index)
