"""Rolling a pool of d10s."""

from planner.core.dice import d10, raised_to
from planner.core.records import rule
from planner.rules.opposed.state import Throw

DIE_SCORES_FROM = 6
WILLPOWER_REROLLS = 3
TEN = 0.1
"""The chance of one."""


@rule
def successes_of(scoring: int, tens: int) -> int:
    """`scoring` includes the tens."""
    return scoring + 2 * (tens // 2)


@rule
def mean_successes(dice: int, odd_ten: int) -> float:
    """Each 10 adds one more, but for an odd one out. `odd_ten` is 1 if such a 10 is on the table already."""
    evenness = (1 - 2 * odd_ten) * raised_to(1 - 2 * TEN, dice)
    return dice * ((11 - DIE_SCORES_FROM) / 10 + TEN) + odd_ten - (1 - evenness) / 2


@rule
def dice_to_reroll(throw: Throw) -> int:
    """How many failed dice a point of Willpower rolls again."""
    return min(throw.failed, WILLPOWER_REROLLS)


@rule
def roll_more(throw: Throw, key: int, dice: int, hunger: int = 0) -> None:
    """Add some dice to those that are on the table. The first are Hunger dice."""
    scoring = tens = 0
    for draw in range(dice):
        face = d10(key, draw)
        scoring += face >= DIE_SCORES_FROM
        tens += face == 10
        throw.failed += face < DIE_SCORES_FROM and draw >= hunger
    throw.successes += successes_of(scoring, tens + throw.tens % 2)
    throw.tens += tens


@rule
def passed_checks(key: int, checks: int) -> int:
    """Each Rouse check is one die, and 10s count for no more."""
    passed = 0
    for draw in range(checks):
        passed += d10(key, draw) >= DIE_SCORES_FROM
    return passed
