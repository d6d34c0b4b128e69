"""Solving matrix games. In a zero-sum one, the row player wants more."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from ortools.linear_solver import pywraplp

Floats = NDArray[np.float64]

TOLERANCE = 1e-9
_MATCHING_STEPS = 200


class Equilibrium(NamedTuple):
    value: float
    rows: Floats
    columns: Floats
    """The chance of playing each."""


def equilibrium(payoffs: Floats) -> Equilibrium:
    """Most games here need few strategies, so it adds each side's best reply to a small game until neither gains."""
    rows, columns = [int(payoffs.min(axis=1).argmax())], [int(payoffs.max(axis=0).argmin())]
    while True:
        small = _solve_small(payoffs[rows][:, columns])
        for_rows, for_columns = payoffs[:, columns] @ small.columns, small.rows @ payoffs[rows]
        row, column = int(for_rows.argmax()), int(for_columns.argmin())
        adds_row = for_rows[row] > small.value + TOLERANCE and row not in rows
        adds_column = for_columns[column] < small.value - TOLERANCE and column not in columns
        if not (adds_row or adds_column):
            whole = Equilibrium(small.value, np.zeros(payoffs.shape[0]), np.zeros(payoffs.shape[1]))
            whole.rows[rows], whole.columns[columns] = small.rows, small.columns
            return whole
        rows += [row] * int(adds_row)
        columns += [column] * int(adds_column)


def _solve_small(payoffs: Floats) -> Equilibrium:
    table = payoffs.tolist()
    floors, ceilings = [min(row) for row in table], [max(column) for column in zip(*table, strict=True)]
    if min(ceilings) - max(floors) <= TOLERANCE:
        pure = Equilibrium(max(floors), np.zeros(len(floors)), np.zeros(len(ceilings)))
        pure.rows[floors.index(max(floors))] = pure.columns[ceilings.index(min(ceilings))] = 1
        return pure
    if payoffs.shape == (2, 2):
        (a, b), (c, d) = table
        top, left = (d - c) / (a - b - c + d), (d - b) / (a - b - c + d)
        return Equilibrium(top * a + (1 - top) * c, np.array([top, 1 - top]), np.array([left, 1 - left]))
    return _solve_by_lp(payoffs)


def _solve_by_lp(payoffs: Floats) -> Equilibrium:
    # Scaled to run from 1 to 2, since the payoffs can differ only in their later digits.
    least, span = payoffs.min(), np.ptp(payoffs)
    solver = pywraplp.Solver.CreateSolver("GLOP")
    weights = [solver.NumVar(0, solver.infinity(), "") for _ in range(payoffs.shape[1])]
    limits = [solver.Constraint(-solver.infinity(), 1) for _ in range(payoffs.shape[0])]
    for limit, row in zip(limits, (1 + (payoffs - least) / span).round(12).tolist(), strict=True):
        for weight, payoff in zip(weights, row, strict=True):
            limit.SetCoefficient(weight, payoff)
    objective = solver.Objective()
    for weight in weights:
        objective.SetCoefficient(weight, 1)
    objective.SetMaximization()
    if solver.Solve() != pywraplp.Solver.OPTIMAL:
        raise AssertionError(f"no equilibrium was found for {payoffs}")
    rows = np.abs([limit.dual_value() for limit in limits])
    columns = np.abs([weight.solution_value() for weight in weights])
    return Equilibrium(float(least + span * (1 / objective.Value() - 1)), rows / rows.sum(), columns / columns.sum())


def near_equilibrium(payoffs: Floats) -> list[Floats]:
    """For any number of players. `payoffs` has an axis for each one's strategies, and then one for who is paid.

    This is predictive regret matching. Among several players it need not converge, so its best average is kept.
    """
    mixes = [np.full(count, 1 / count) for count in payoffs.shape[:-1]]
    totals, averages = [0 * each for each in mixes], [list(mixes)]
    for step in range(1, _MATCHING_STEPS):
        for player in range(len(mixes)):
            regrets = _regrets(payoffs, mixes, player)
            totals[player] = np.maximum(totals[player] + regrets, 0)
            if (expected := np.maximum(totals[player] + regrets, 0)).any():
                mixes[player] = expected / expected.sum()
        averages.append([old + (new - old) * 2 / (step + 1) for old, new in zip(averages[-1], mixes, strict=True)])
    return min(averages[::-10], key=lambda each: max(_regrets(payoffs, each, n).max() for n in range(len(each))))


def _regrets(payoffs: Floats, mixes: list[Floats], player: int) -> Floats:
    """What each of a player's strategies gains over its mix."""
    values = np.moveaxis(payoffs[..., player], player, 0)
    for other in reversed([*mixes[:player], *mixes[player + 1 :]]):
        values = values @ other
    regrets: Floats = (values - values @ mixes[player]).round(9)
    return regrets
