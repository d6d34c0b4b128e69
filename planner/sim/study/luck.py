"""Taking the luck of the dice out of a fight's result, by control variates.

Luck averages 0 under any game plan, so this changes no mean. It only lets fewer fights tell two plans apart.
"""

import numpy as np

from planner.core.state import BaseScene
from planner.jit.layout import Words
from planner.sim.ledger import SIGNS, UNIT
from planner.sim.matrix_games import Floats

_MOST_FIGHTS = 12_000
# In fights: how hard each regression is pulled toward no effect.
_ODDS_RIDGE, _LUCK_RIDGE = 5.0, 10.0
_NEWTON_STEPS = 4


class LuckModel:
    """It learns twice: first how to tell that a fight is close, and then what luck is worth when weighed by that."""

    def __init__(self) -> None:
        self.weights: Words = np.zeros((0, 0), np.int64)
        """For the ledger. There are none until it is told to watch."""
        self._worths: Floats | None = None
        self._seen: list[tuple[Words, Floats]] = []

    def watch(self, scene: BaseScene) -> None:
        self.weights = np.zeros((scene.side_count, 1 + SIGNS * scene.member_count), np.int64)

    def note(self, ledgers: Words, values: Floats) -> None:
        """Each has a row for each fight."""
        if ledgers.size:
            self._seen.append((ledgers, values))

    def learn(self) -> None:
        """From the fights since it last did."""
        if not self._seen:
            return
        ledgers, values = (np.concatenate(each)[-_MOST_FIGHTS:] for each in zip(*self._seen, strict=True))
        signs, luck = np.split(ledgers, [self.weights.shape[1] - 1], axis=1)
        self.weights = (UNIT * np.round([_log_odds(signs, each) for each in values.T], 3)).astype(np.int64)
        scaled, _, spread = _standardised(luck / UNIT)
        fit = np.linalg.solve(scaled.T @ scaled + _LUCK_RIDGE * np.eye(len(spread)), scaled.T @ values)
        self._worths, self._seen = (fit / spread[:, None]).round(5), []

    def share_of(self, ledgers: Words) -> Floats | float:
        """What each side owes to luck in each fight."""
        return 0.0 if self._worths is None else ledgers[:, -len(self._worths) :] @ self._worths / UNIT


def _standardised(columns: Words | Floats) -> tuple[Floats, Floats, Floats]:
    """With their means and spreads. A rare kind of luck would have too large a worth if it were scaled up in full."""
    mean, spread = columns.mean(axis=0), np.hypot(columns.std(axis=0), 0.1)
    return (columns - mean) / spread, mean, spread


def _log_odds(signs: Words, results: Floats) -> Floats:
    """A logistic regression: its constant, and then the weight of each sign."""
    scaled, mean, spread = _standardised(signs)
    terms = np.column_stack((np.ones(len(signs)), scaled))
    fit, ridge = np.zeros(terms.shape[1]), _ODDS_RIDGE * np.eye(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-terms @ fit))
        curvature = (terms.T * chances * (1 - chances)) @ terms + ridge
        fit += np.linalg.solve(curvature, terms.T @ (results - chances) - ridge @ fit)
    return np.concatenate(([fit[0] - fit[1:] @ (mean / spread)], fit[1:] / spread))
