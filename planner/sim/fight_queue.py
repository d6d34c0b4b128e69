"""The fights that a kernel is to play. Several threads may take from one queue, so that none waits for another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planner.core.dice import fight_key
from planner.jit.layout import Words

NO_ROWS = np.zeros((0, 0), np.int64)


def fight_keys(seeds: ArrayLike, numbers: ArrayLike) -> Words:
    """The keys of these fights. They have one seed, or one each."""
    unsigned = (np.atleast_1d(np.asarray(each, np.uint64)) for each in (seeds, numbers))
    return np.asarray(fight_key(*unsigned), np.int64)  # type: ignore[arg-type]


class FightQueue(NamedTuple):
    """Its `briefings` hold the sides' game plans. With none, the state's own briefs stand."""

    keys: Words
    briefings: Words
    rows: Words
    """Each fight's, among the briefings."""
    taken: Words
    """One word, which counts the fights that have been begun."""

    @classmethod
    def of(cls, keys: Words, briefings: Words = NO_ROWS, rows: Words | None = None) -> "FightQueue":
        """With no `rows`, the fights take the briefings in turn."""
        rows = np.arange(len(keys)) % max(len(briefings), 1) if rows is None else rows
        return cls(keys, briefings, rows, np.zeros(1, np.int64))

    @classmethod
    def of_a_seed(cls, seed: int, first: int, count: int, briefings: Words = NO_ROWS) -> "FightQueue":
        """`count` of a seed's fights, from number `first`."""
        return cls.of(fight_keys(seed, np.arange(first, first + count)), briefings)

    def part(self, span: slice) -> "FightQueue":
        """A queue of its own for some of the fights."""
        return self.of(self.keys[span], self.briefings, self.rows[span])
