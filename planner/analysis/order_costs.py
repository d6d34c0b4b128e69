"""What each of a side's orders costs it, by fighting with and without that order on the same dice."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from planner.analysis.intervals import paired
from planner.rules.machine import WIN
from planner.rules.plans import OrderCost
from planner.rules.policy import find_policy
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.sim.compiled import CompiledFights
from planner.sim.tally import OUTCOME, WINNER

# The fights, times the square of the members in each, that one plan may take.
_WORK = 150_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 20, 2000


def order_costs(scenario: Scenario, side: int, seed: int, announce: Callable[[], None]) -> tuple[OrderCost, ...]:
    direction, size = scenario.direction_of(scenario.sides[side]), sum(len(each.members) for each in scenario.sides)
    fights = min(max(_WORK // (size * size * (len(direction.orders) + 1)), _FEWEST_FIGHTS), _MOST_FIGHTS)
    under_all, costs = _wins(scenario, side, seed, fights, announce), []
    for order in direction.orders:
        rest = direction.changed(orders=tuple(each for each in direction.orders if each != order))
        free = _wins(scenario.with_direction(side, rest), side, seed, fights, announce)
        interval = paired(int((free & ~under_all).sum()), int((under_all & ~free).sum()), fights)
        win, without = float(under_all.mean()), float(free.mean())
        costs.append(OrderCost(str(order), win, without, without - win, interval, fights))
    return tuple(costs)


def _wins(scenario: Scenario, side: int, seed: int, fights: int, announce: Callable[[], None]) -> NDArray[np.bool_]:
    fight, fast = lay_out(scenario), find_policy("fast", scenario.rules).kernel
    assert fast
    compiled = CompiledFights(fight.MACHINE, fight.state, [fast] * len(scenario.sides), announce)
    endings = compiled.tally_and_endings(seed, 0, fights)[1]
    return np.asarray((endings[:, OUTCOME] == WIN) & (endings[:, WINNER] == scenario.teams()[side]))
