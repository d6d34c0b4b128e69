"""Telling each side's chances from how a fight stands, by logistic regression on the study's own fights."""

import numpy as np

from planner.jit.layout import Words
from planner.sim.ledger import UNIT
from planner.sim.matrix_games import Floats
from planner.sim.study.regression import Sample, standardised

# In fights: how hard the regression is pulled toward no effect.
_RIDGE = 5.0
_NEWTON_STEPS = 5
# A model that has seen fewer fights for each sign is too sure of itself to call one.
_FIGHTS_TO_CALL = 20


class WinModel:
    """Its sample is of the signs at one moment of each fight, the count of its moments, and its values."""

    def __init__(self, sides: int, signs: int) -> None:
        self.sample, self.may_call = Sample(), False
        self.weights: Words = np.zeros((sides, 1 + signs), np.int64)
        """For the ledger."""

    def learn(self) -> None:
        """A moment stands for all those of its fight, or a long comeback would seem rarer than it is."""
        if self.sample:
            signs, moments, values = self.sample.columns()
            fits = [_log_odds(signs, moments[:, 0] / moments.mean(), each) for each in values.T]
            self.weights = (UNIT * np.round(fits, 3)).astype(np.int64)
            self.may_call = len(signs) >= _FIGHTS_TO_CALL * signs.shape[1]


def chances_of(log_odds: Floats) -> Floats:
    chances: Floats = (1 + np.tanh(log_odds / 2)) / 2
    return chances


def _log_odds(signs: Words, shares: Floats, results: Floats) -> Floats:
    """The constant, and then the weight of each sign."""
    scaled, mean, spread = standardised(signs)
    terms = np.column_stack((np.ones(len(signs)), scaled))
    fit, ridge = np.zeros(terms.shape[1]), _RIDGE * np.eye(terms.shape[1])
    for _ in range(_NEWTON_STEPS):
        chances = chances_of(terms @ fit)
        curvature = (terms.T * (shares * chances * (1 - chances))) @ terms + ridge
        fit += np.linalg.solve(curvature, terms.T @ (shares * (results - chances)) - ridge @ fit)
    return np.concatenate(([fit[0] - fit[1:] @ (mean / spread)], fit[1:] / spread))
