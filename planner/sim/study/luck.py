"""Taking the luck of the dice out of a fight's result, by control variates.

Luck averages 0 under any game plan, so this changes no mean. It only lets fewer fights tell two plans apart.
"""

import numpy as np

from planner.jit.layout import Words
from planner.sim.ledger import UNIT
from planner.sim.matrix_games import Floats
from planner.sim.study.regression import Sample, standardised

# In fights: how hard the regression is pulled toward no effect.
_RIDGE = 10.0


class LuckModel:
    """What each member's luck is worth to each side. Its sample is of the luck in fights, and their values."""

    def __init__(self) -> None:
        self.sample = Sample()
        self._worths: Floats | None = None

    def learn(self) -> None:
        if self.sample:
            luck, values = self.sample.columns()
            scaled, _, spread = standardised(luck / UNIT)
            fit = np.linalg.solve(scaled.T @ scaled + _RIDGE * np.eye(len(spread)), scaled.T @ values)
            self._worths = (fit / spread[:, None]).round(5)

    def share_of(self, luck: Words) -> Floats | float:
        """What each side owes to luck in each fight."""
        return 0.0 if self._worths is None else luck @ self._worths / UNIT
