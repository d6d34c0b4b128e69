"""What the study's regressions on its own fights have in common."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from planner.sim.matrix_games import Floats

_MOST_FIGHTS = 12_000


class Sample(list[tuple[NDArray[Any], ...]]):
    """Batches of fights. Each array in a batch has a row for each of its fights."""

    def columns(self) -> list[NDArray[Any]]:
        """Of the latest fights."""
        return [np.concatenate(each)[-_MOST_FIGHTS:] for each in zip(*self, strict=True)]


def standardised(columns: NDArray[Any]) -> tuple[Floats, Floats, Floats]:
    """With their means and spreads. What is rare would have too large an effect if it were scaled up in full."""
    mean, spread = columns.mean(axis=0), np.hypot(columns.std(axis=0), 0.1)
    return (columns - mean) / spread, mean, spread
