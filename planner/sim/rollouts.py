"""Monte Carlo rollouts of some choices on shared dice, with more of the fights for the close contenders."""

from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import chain, product
from math import log2
from typing import Any, NamedTuple

import numpy as np

from planner.core.machine import Machine
from planner.core.policy import Kernel
from planner.core.state import MUTUAL, STALEMATE, BaseState, SideId
from planner.diagnostics import announce_compiling
from planner.jit.layout import Words, dtype_of, pack
from planner.sim.compiled import CompiledFights
from planner.sim.fight_queue import NO_ROWS
from planner.sim.matrix_games import Floats, equilibrium
from planner.sim.pools import Threads, result_of
from planner.sim.tally import Tally

_FEWEST_STAGES = 3
_FIRST_FIGHTS = 2
_MOST_FIGHTS = 200_000
# Before any fight, another choice is taken to be this much worse than the first, give or take this much. So the fewer
# the fights, the further ahead it must be to displace the first.
_USUAL_LOSS, _USUAL_SPREAD = 0.02, 0.03
# In standard errors: how far behind a choice must be to be dropped.
_HOPELESS = 2.5
_LEAST_GAIN = 0.001
# Each lane has a thread and its own pairs, so the count of cores changes no result.
_LANES = 2

Cell = tuple[int, int]


class Contender(NamedTuple):
    """A side, and the choices that it might make."""

    side: SideId
    choices: Sequence[Any]


class RolloutResult(NamedTuple):
    win: float
    value: float
    fights: int
    share: float
    """Of the equilibrium."""


class Rollouts:
    """Every side plays `kernel` afterwards, and the fights take the `briefings` in turn.

    The kernel also makes the other sides' hidden choices. That is the first thing that an `enemy` might do.
    """

    def __init__(
        self,
        machine: Machine,
        state: BaseState,
        kernel: Kernel,
        seed: int,
        own: Contender,
        enemy: Contender | None,
        briefings: Words = NO_ROWS,
    ) -> None:
        contenders = [own, enemy] if enemy else [own]
        for side, choices in contenders:
            state.sealed[side] = widest(choices)
        self._scene, self._seed, self._team = state.scene, seed, state.scene.sides[own.side].team
        kernels = [kernel] * state.scene.side_count
        self._lanes = [CompiledFights(machine, state, kernels, announce_compiling) for _ in range(_LANES)]
        packed = [[{side: pack(choice)[0]} for choice in choices] for side, choices in contenders]
        self._rows, self._columns = packed[0], [{}, *chain(*packed[1:])]
        self._briefings = briefings
        self._wins, self._points, self._played = np.zeros((3, len(self._rows), len(self._columns)))
        self._turns = 0

    def results(self, turns: float) -> list[RolloutResult]:
        """It plays about this many turns in all. The first choice is kept unless another shows itself better."""
        rows, columns = list(range(len(self._rows))), list(range(len(self._columns)))
        stages = max(round(log2(len(rows))), _FEWEST_STAGES)
        # At first each choice meets only the other side's first.
        cross = sorted({*product(rows, [0]), *product([0], columns)})
        self._play(cross, _FIRST_FIGHTS)
        self._share_out(cross, turns / stages)
        found, rows, _ = self._judge(rows, [0])
        columns = self._judge([0], columns)[2]
        for stages_left in range(stages - 1, 0, -1):
            self._share_out(list(product(rows, columns)), (turns - self._turns) / stages_left)
            latest, rows, columns = self._judge(rows, columns)
            found = {row: each._replace(share=0.0) for row, each in found.items()} | latest
            if len(rows) == 1:
                break
        return [found[row] for row in sorted(found)]

    def _judge(self, rows: list[int], columns: list[int]) -> tuple[dict[int, RolloutResult], list[int], list[int]]:
        """Each row's prospect, and the rows and columns that are still in contention."""
        fights = int(self._played[rows[0], columns[0]])
        wins, points = (each[np.ix_(rows, columns)] for each in (self._wins, self._points))
        # One more win and one more loss keep a short run of either from looking certain.
        steadied = (points + 1) / (fights + 2)
        error = float(np.sqrt(np.mean(steadied * (1 - steadied)) / fights))
        doubt = _LEAST_GAIN + _USUAL_LOSS * (error / _USUAL_SPREAD) ** 2
        favoured = points / fights + doubt * (np.arange(len(rows)) == 0)[:, None]
        mix = equilibrium(favoured)
        figures = np.column_stack([np.minimum(each @ mix.columns / fights, 1) for each in (wins, points)]).tolist()
        return (
            {
                row: RolloutResult(win, value, fights, float(mix.rows[n]))
                for n, (row, (win, value)) in enumerate(zip(rows, figures, strict=True))
            },
            _closest(rows, favoured @ mix.columns, mix.rows, error),
            _closest(columns, -mix.rows @ favoured, mix.columns, error),
        )

    def _share_out(self, cells: list[Cell], turns: float) -> None:
        """Bring every pair up to the same fights, as many as these turns will pay for."""
        played = [self._played[cell] for cell in cells]
        fights = (sum(played) + turns * self._played.sum() / self._turns) / len(cells)
        self._play(cells, int(max(min(fights, _MOST_FIGHTS), *played)))

    def _play(self, cells: list[Cell], fights: int) -> None:
        def play(lane: int) -> list[tuple[Cell, Words]]:
            return [(cell, self._more(self._lanes[lane], cell, fights)) for cell in cells[lane::_LANES]]

        with Threads(_LANES) as pool:
            played = list(chain.from_iterable(map(result_of, [pool.submit(play, lane) for lane in range(_LANES)])))
        for (row, column), words in played:
            tally, self._played[row, column] = words.view(dtype_of(Tally))[0], fights
            self._wins[row, column] += (wins := tally["team_wins"][self._team])
            self._points[row, column] += wins + (tally["outcomes"][MUTUAL] + tally["outcomes"][STALEMATE]) / 2
            turns = tally["lengths"] @ np.arange(len(tally["lengths"]))
            self._turns += int(turns - tally["fights"] * (self._scene.turn - 1))

    def _more(self, lane: CompiledFights, cell: Cell, fights: int) -> Words:
        first, choices = int(self._played[cell]), self._rows[cell[0]] | self._columns[cell[1]]
        return lane.tally_after(choices, self._seed, first, fights - first, np.roll(self._briefings, -first, axis=0))


def _closest(places: list[int], scores: Floats, chances: Floats, error: float) -> list[int]:
    """The first, those in the mix, and the better half of those that may yet be."""
    bar = max(float(np.median(scores)), scores.max() - _HOPELESS * error)
    return [each for n, each in enumerate(places) if n == 0 or chances[n] > 0 or scores[n] >= bar]


def widest(choices: Sequence[Any]) -> Any:
    """A compiled fight copies back only the rows that its state began with, so they must fit every choice."""
    lists = [field.name for field in fields(choices[0]) if isinstance(getattr(choices[0], field.name), list)]
    return replace(choices[0], **{name: max((getattr(each, name) for each in choices), key=len) for name in lists})
