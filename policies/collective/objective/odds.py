"""The distribution of a roll's successes, by convolving one die at a time."""

from planner.core.records import numbers, record, reserve, rows, rule
from planner.limits import MAX_MEMBERS
from planner.rules.collective.rolls import AGAIN, CHANCE_DIE_MISSES, DIE_MEAN, DIE_MISSES, dice_and_chance_dice, mean_of

# Dice past this many are counted at their mean.
MOST_EXACT_DICE = 384
_WIDTH = 200
_NEGLIGIBLE = 1e-7
CURVE_CAPACITY = 512


@record
class Distribution:
    """The chance of each count of successes. Those outside `low` to `high` are negligible."""

    low: int = 0
    high: int = 0
    chances: list[float] = numbers(_WIDTH, 0.0)


@record
class RollTables:
    known_dice: int = 0
    known_chance_dice: int = 0
    dice: list[Distribution] = rows(Distribution, MOST_EXACT_DICE + 1)
    chance_dice: list[Distribution] = rows(Distribution, MAX_MEMBERS + 1)


@record
class Curve:
    """What each count of successes is worth to a side, up to `top`. More are worth the same."""

    key: int = 0  # Equal for curves that were traced from the same actions.
    top: int = 0
    worth: list[int] = numbers(CURVE_CAPACITY)


@rule
def copy_curve(curve: Curve, source: Curve) -> None:
    """Make one curve the same as another."""
    curve.key, curve.top = source.key, source.top
    for successes in range(source.top + 1):
        curve.worth[successes] = source.worth[successes]


@rule
def _add_die(before: Distribution, after: Distribution, misses: float) -> None:
    """A die misses, scores and stops, or scores and is a whole die again."""
    after.chances[0] = misses * before.chances[0]
    for count in range(1, _WIDTH):
        stops = (1 - misses - AGAIN) * before.chances[count - 1]
        after.chances[count] = misses * before.chances[count] + stops + AGAIN * after.chances[count - 1]
    after.low, after.high = before.low, _WIDTH - 1
    while after.chances[after.low] < _NEGLIGIBLE:
        after.low += 1
    while after.chances[after.high] < _NEGLIGIBLE:
        after.high -= 1


@rule
def _extend(distributions: list[Distribution], known: int, dice: int, misses: float) -> int:
    reserve(distributions, dice + 1)
    distributions[0].chances[0] = 1.0
    for count in range(known, dice):
        _add_die(distributions[count], distributions[count + 1], misses)
    return max(known, dice)


@rule
def expected_worth(chances: RollTables, curve: Curve, pool: int, members: int) -> float:
    """The mean of a curve over the successes that a side with this pool would roll."""
    dice, chance_dice = dice_and_chance_dice(pool, members)
    exact = min(dice, MOST_EXACT_DICE)
    sure = int((dice - exact) * DIE_MEAN)
    chances.known_dice = _extend(chances.dice, chances.known_dice, exact, DIE_MISSES)
    chances.known_chance_dice = _extend(chances.chance_dice, chances.known_chance_dice, chance_dice, CHANCE_DIE_MISSES)
    rolled, lucky, total = chances.dice[exact], chances.chance_dice[chance_dice], 0.0
    for extra in range(lucky.low, lucky.high + 1):
        part = 0.0
        for count in range(rolled.low, rolled.high + 1):
            part += rolled.chances[count] * curve.worth[min(sure + count + extra, curve.top)]
        total += lucky.chances[extra] * part
    return total


@rule
def mean_successes(pool: int, members: int) -> float:
    """The successes that a side with this pool rolls on average, with its chance dice."""
    dice, chance_dice = dice_and_chance_dice(pool, members)
    return mean_of(dice, chance_dice)
