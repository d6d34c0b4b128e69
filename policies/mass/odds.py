"""The exact odds of a challenge, with retests, found by playing every run of throws through the rules."""

from itertools import product

import numpy as np

from planner.rules.mass import retests
from planner.rules.mass.state import LOST, TIED, WON, Strike, Tests
from planner.rules.records import rule

RUNS = 27
"""A challenge has at most three throws."""

_HALF_OR_LESS, _NOT_GREATER, _GREATER, _DOUBLE = range(4)


def _count_runs(strike: Strike, attacker_willpower: int, defender_willpower: int) -> tuple[int, int]:
    hits = exceptional = 0
    for throws in product((LOST, TIED, WON), repeat=3):
        tests = Tests()
        for throw in throws:
            retests.take_test(tests, throw)
            willpower = defender_willpower if retests.attacker_leads(strike, tests) else attacker_willpower
            if not (retest := retests.free_or_paid_retest(strike, tests, willpower)):
                break
            retests.take_retest(tests, retest)
        hits += retests.attacker_leads(strike, tests)
        exceptional += retests.is_exceptional(strike, tests)
    return hits, exceptional


# By the pools' standing, whether it can excel, brutal, and whether each will spend Willpower.
_CHANCES = (
    np.array(
        [
            _count_runs(Strike(attack=pool, defense=10, edge=99 if excels else -99, brutal=brutal), own, other)
            for pool, excels, brutal, own, other in product((5, 10, 11, 20), *[(0, 1)] * 4)
        ]
    )
    / RUNS
)


@rule
def chances(strike: Strike, attacker_willpower: int, defender_willpower: int) -> tuple[float, float]:
    """Of a hit, and of an exceptional one, if each takes every retest that it can."""
    if strike.attack > strike.defense:
        standing = _DOUBLE if retests.outbids(strike.attack, strike.defense) else _GREATER
    else:
        standing = _HALF_OR_LESS if retests.outbids(strike.defense, strike.attack) else _NOT_GREATER
    row = (
        16 * standing
        + 8 * retests.can_excel(strike)
        + 4 * strike.brutal
        + 2 * (attacker_willpower > 0)
        + (defender_willpower > 0)
    )
    return float(_CHANCES[row, 0]), float(_CHANCES[row, 1])
