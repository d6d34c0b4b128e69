"""What each of a side's orders costs it, by fighting with and without that order on the same dice."""

from collections.abc import Callable

from planner.analysis.wins import Flags, lead_of, won_by
from planner.rules.plans import OrderCost
from planner.rules.policy import find_policy
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.sim.compiled import CompiledFights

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
        cost, interval = lead_of(free, under_all)
        costs.append(OrderCost(str(order), float(under_all.mean()), float(free.mean()), cost, interval, fights))
    return tuple(costs)


def _wins(scenario: Scenario, side: int, seed: int, fights: int, announce: Callable[[], None]) -> Flags:
    fight, fast = lay_out(scenario), find_policy("fast", scenario.rules).kernel
    assert fast
    compiled = CompiledFights(fight.MACHINE, fight.state, [fast] * len(scenario.sides), announce)
    return won_by(scenario.teams()[side], compiled.tally_and_endings(seed, 0, fights)[1])
