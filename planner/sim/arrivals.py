"""A party that comes to a fight worn by earlier ones, in a state of its own for each fight."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from planner.core.dice import roller_key, splitmix
from planner.jit.layout import Words, offset_of
from planner.rules.common.fight import AnyFight
from planner.rules.common.recovery import Recovery, Relief, Wear


@dataclass(frozen=True, eq=False)
class Arrivals:
    """Fight number N takes row N of each member's wear, and the rows start again when they run out."""

    wear: Mapping[str, Words]

    @classmethod
    def fresh(cls, fight: AnyFight, names: Sequence[str]) -> "Arrivals":
        """These members, as their sheets have them."""
        return cls({name: np.array([recovery_of(fight, name).fresh]) for name in names})

    def places_in(self, fight: AnyFight) -> Words:
        """The word of a packed state that each column of a row belongs in."""
        return np.array(
            [
                offset_of(type(fight.state), ("scene", "members", fight.member_index(name), *path))
                for name in self.wear
                for path in recovery_of(fight, name).paths
            ]
        )

    def rows(self, first: int, count: int) -> Words:
        """For a range of fights, with the members side by side."""
        return np.hstack([each[np.arange(first, first + count) % len(each)] for each in self.wear.values()])

    def with_rows(self, rows: Words) -> "Arrivals":
        """The same members, in the states that some fights left them in."""
        edges = np.cumsum([each.shape[1] for each in self.wear.values()])[:-1]
        return Arrivals(dict(zip(self.wear, np.hsplit(rows, edges), strict=True)))

    def put_in(self, fight: AnyFight, number: int) -> None:
        """Wear down the members of a plain fight that has not begun."""
        for name, rows in self.wear.items():
            recovery_of(fight, name).write(tuple(rows[number % len(rows)].tolist()))

    def row_of(self, fight: AnyFight) -> list[int]:
        """The state in which a plain fight has left the members."""
        return [number for name in self.wear for number in recovery_of(fight, name).read()]

    def relieved(self, fight: AnyFight, reliefs: Sequence[Relief], seed: int) -> "Arrivals":
        """From how fights ended to how the next ones begin. `fight` is freshly laid out, and is used up."""

        def of_member(name: str) -> Words:
            recovery, known, rows = recovery_of(fight, name), dict[Wear, Wear](), []
            has_dice, key = recovery.rolls_dice(reliefs), splitmix(seed, roller_key(name))
            for number, ended in enumerate(map(tuple, self.wear[name].tolist())):
                if has_dice or ended not in known:
                    known[ended] = recovery.after(ended, reliefs, splitmix(key, number))
                rows.append(known[ended])
            return np.array(rows, np.int64).reshape(-1, len(recovery.paths))

        return Arrivals({name: of_member(name) for name in self.wear})


def recovery_of(fight: AnyFight, name: str) -> Recovery[Any]:
    """The rule set's recovery, for one member of a fight."""
    return fight.RECOVERY(fight, fight.member_index(name))
