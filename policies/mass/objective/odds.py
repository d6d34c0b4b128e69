"""The exact odds of a challenge, with retests, found by playing every run of throws through the rules."""

from copy import copy
from itertools import product

import numpy as np

from planner.core.records import rule
from planner.rules.mass import rolls
from planner.rules.mass.state import FOR_A_CHALLENGE, LOST, PHYSICAL, TIED, WON, Action, Scene, Strike, Tests

RUNS = 27
"""A challenge has at most three throws."""


def _count_runs(strike: Strike, attacker_willpower: int, defender_willpower: int, so_far: Tests) -> tuple[int, int]:
    hits = exceptional = 0
    for throws in product((LOST, TIED, WON), repeat=3):
        tests = copy(so_far)
        for throw in throws:
            rolls.take_test(tests, throw)
            willpower = defender_willpower if rolls.attacker_leads(strike, tests) else attacker_willpower
            if not (retest := rolls.free_or_paid_retest(strike, tests, willpower)):
                break
            rolls.take_retest(tests, retest)
        hits += rolls.attacker_leads(strike, tests)
        exceptional += rolls.is_exceptional(strike, tests)
    return hits, exceptional


_STRIKES = [
    Strike(attack=pool, defense=10, edge=99 if excels else -99, brutal=brutal)
    for pool, excels, brutal in product((5, 10, 11, 20), (0, 1), (0, 1))
]
_PAIRS = list(product((0, 1), repeat=2))
# By the pools' standing, whether it can excel, brutal, and whether each will spend Willpower.
_CHANCES = np.array([_count_runs(each, own, other, Tests()) for each in _STRIKES for own, other in _PAIRS]) / RUNS
# In place of the last two: whether every test so far was won outright, and whether the overbid has been taken.
_RETESTED = [Tests(all_outright=outright, overbid_taken=taken, willpower_taken=1) for outright, taken in _PAIRS]
_AFTER_A_RETEST = np.array([_count_runs(each, 0, 0, tests) for each in _STRIKES for tests in _RETESTED]) / RUNS


@rule
def _row_of(strike: Strike, first: int, second: int) -> int:
    """In either table, with the two flags that follow the strike's own."""
    return 16 * rolls.standing(strike) + 8 * rolls.can_excel(strike) + 4 * strike.brutal + 2 * first + second


@rule
def chances(strike: Strike, attacker_willpower: int, defender_willpower: int) -> tuple[float, float]:
    """Of a hit, and of an exceptional one, if each takes every retest that it can."""
    row = _row_of(strike, int(attacker_willpower > 0), int(defender_willpower > 0))
    return float(_CHANCES[row, 0]), float(_CHANCES[row, 1])


@rule
def chances_after_a_retest(strike: Strike, tests: Tests) -> tuple[float, float]:
    """The same, once whoever is losing has called the Willpower retest."""
    row = _row_of(strike, tests.all_outright, tests.overbid_taken)
    return float(_AFTER_A_RETEST[row, 0]), float(_AFTER_A_RETEST[row, 1])


@rule
def chances_with_blood(
    strike: Strike, attacker_willpower: int, defender_willpower: int, attacking: int, defending: int, likelihood: float
) -> tuple[float, float]:
    """The same, if each by itself is this likely to add this much Blood to its pool."""
    if not (likelihood and attacking | defending):
        return chances(strike, attacker_willpower, defender_willpower)
    attack, defense, hit, exceptional = strike.attack, strike.defense, 0.0, 0.0
    for raises in range(2):
        for answers in range(2):
            share = (likelihood if raises else 1 - likelihood) * (likelihood if answers else 1 - likelihood)
            strike.attack, strike.defense = attack + raises * attacking, defense + answers * defending
            hits, excels = chances(strike, attacker_willpower, defender_willpower)
            hit, exceptional = hit + share * hits, exceptional + share * excels
    strike.attack, strike.defense = attack, defense
    return hit, exceptional


@rule
def raises_open(scene: Scene, action: Action, own: int, theirs: int) -> tuple[int, int]:
    """What an attacker and a defender with this much Blood to spare could add to their pools."""
    if scene.blood_boost != FOR_A_CHALLENGE:
        return 0, 0
    return max(own * action.uses_physical, 0), theirs * (action.resist == PHYSICAL)
