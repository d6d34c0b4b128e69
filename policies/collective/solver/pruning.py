"""Dropping the end states that no plan as good as a known one can hold, which keeps a large model small.

The bound is a Lagrangian relaxation that forgets who spends. It shares out the successes as a knapsack, and charges
each scarce supply the price that the linear relaxation puts on it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver import pywraplp

from planner.rules.collective.effects import is_damage
from policies.collective.objective.evaluation import SUCCESS_PRICE
from policies.collective.solver.end_states import ReachableEnds, Supply, Takes, Use

Curve = NDArray[np.float64]

# Rounding can leave the bound on an after-effect a hair too low.
_ROUNDING = 2


class Item(NamedTuple):
    worth: float
    successes: int
    takes: Takes


class Pruned(NamedTuple):
    ceiling: int
    """No plan is worth more."""
    is_exact: bool
    """False if end states that might be needed were dropped as well, to fit the budget."""


def prune(
    foes: Sequence[ReachableEnds], successes: int, others: Sequence[Sequence[Item]], floor: int, most: int
) -> Pruned:
    """Cut each foe's end states to those that could be in a plan worth `floor`, and to `most` in all.

    A plan takes one item from each group: each foe's end states, its after-effects, and each of `others`.
    """
    groups = [[item(foe, end.worth, end.takes) for end in foe.ends] for foe in foes]
    groups += [each for foe in foes if len(each := _after_effects(foe)) > 1]
    groups += map(list, others)
    capacity = _capacity([use for foe in foes for use in foe.uses])
    prices = _prices(groups, successes, capacity)
    net = [
        [each.worth - sum(prices.get(s, 0) * n for s, n in each.takes.items()) for each in group] for group in groups
    ]
    rent = sum(prices[supply] * amount for supply, amount in capacity.items())
    before, after = _knapsacks(groups, net, successes), _knapsacks(groups[::-1], net[::-1], successes)[::-1]
    bounds = []
    for index in range(len(foes)):
        rest = [(before[index][: left + 1] + after[index + 1][left::-1]).max() for left in range(successes + 1)]
        pairs = zip(groups[index], net[index], strict=True)
        bounds.append(
            [rent + v + rest[successes - i.successes] if i.successes <= successes else -np.inf for i, v in pairs]
        )
    hopeful = sorted((bound for each in bounds for bound in each if bound > floor - 0.5), reverse=True)
    cut = floor - 0.5 if len(hopeful) <= most else hopeful[most]
    for foe, own in zip(foes, bounds, strict=True):
        foe.ends = [end for end, bound in zip(foe.ends, own, strict=True) if bound > cut or not end.takes]
    return Pruned(int(rent + before[-1][successes] + 0.5), len(hopeful) <= most)


def item(reachable: ReachableEnds, worth: int, takes: Takes) -> Item:
    """An end state as an item of the knapsack, at the fewest successes that could buy it."""
    successes = sum(reachable.fewest_successes(supply, amount) for supply, amount in takes.items())
    return Item(worth - SUCCESS_PRICE * successes, successes, takes)


def _after_effects(foe: ReachableEnds) -> list[Item]:
    """At the most that each can be worth. That is on an unhurt target, but contested damage may finish a hurt one."""
    can_finish = any(use.supply.is_contested and is_damage(use.supply.effect) for use in foe.uses)
    most: dict[tuple[Supply, int], int] = defaultdict(int)
    for end in foe.ends if can_finish else foe.ends[:1]:
        for supply, amount, worth in foe.after_effects(end):
            most[supply, amount] = max(most[supply, amount], worth + _ROUNDING)
    return [Item(0, 0, {}), *(item(foe, worth, {supply: amount}) for (supply, amount), worth in most.items())]


def _capacity(uses: Sequence[Use]) -> dict[Supply, int]:
    most: dict[tuple[Supply, tuple[int, ...]], int] = defaultdict(int)
    for use in uses:
        most[use.supply, use.squad] = max(most[use.supply, use.squad], use.supplies_at_most)
    capacity: dict[Supply, int] = defaultdict(int)
    for (supply, squad), amount in most.items():
        capacity[supply] += amount * len(squad)
    return capacity


def _prices(groups: Sequence[Sequence[Item]], successes: int, capacity: dict[Supply, int]) -> dict[Supply, float]:
    """Any prices give a true bound. The relaxation's duals give a tight one."""
    lp = pywraplp.Solver.CreateSolver("GLOP")
    spent, goal = lp.Constraint(0, successes), lp.Objective()
    limits = {supply: lp.Constraint(0, amount) for supply, amount in capacity.items()}
    for group in groups:
        one = lp.Constraint(0, 1)
        for each in group:
            if each.worth > 0:
                share = lp.NumVar(0, 1, "")
                one.SetCoefficient(share, 1)
                spent.SetCoefficient(share, each.successes)
                goal.SetCoefficient(share, each.worth)
                for supply in each.takes.keys() & limits.keys():
                    limits[supply].SetCoefficient(share, each.takes[supply])
    goal.SetMaximization()
    solved = lp.Solve() == lp.OPTIMAL
    return {supply: max(limit.dual_value(), 0.0) if solved else 0.0 for supply, limit in limits.items()}


def _knapsacks(groups: Sequence[Sequence[Item]], net: Sequence[Sequence[float]], successes: int) -> list[Curve]:
    """The best that the first 0, 1, 2... groups can give for each count of successes."""
    curves: list[Curve] = [np.zeros(successes + 1)]
    for group, values in zip(groups, net, strict=True):
        best: dict[int, float] = {}
        for each, value in zip(group, values, strict=True):
            best[each.successes] = max(best.get(each.successes, -np.inf), value)
        curve = np.full(successes + 1, -np.inf)
        for cost, value in best.items():
            if cost <= successes:
                curve[cost:] = np.maximum(curve[cost:], curves[-1][: successes + 1 - cost] + value)
        curves.append(curve)
    return curves
