"""Playing choices out on shared dice, with more of the fights for the close contenders."""

from collections.abc import Sequence
from dataclasses import fields, replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from planner.diagnostics import announce_compiling
from planner.rules.machine import MUTUAL, STALEMATE, Machine
from planner.rules.policy import Kernel
from planner.sim.compiled import CompiledFights
from planner.sim.layout import dtype_of, pack
from planner.sim.matrix_games import Equilibrium, Floats, equilibrium
from planner.sim.tally import Tally

_STAGES = 3
_FIRST_FIGHTS = 2
_MOST_FIGHTS = 200_000
# In standard errors: how far ahead a choice must be to displace the first, and how far behind to be dropped.
_CONVINCING, _HOPELESS = 0.6, 2.5
_LEAST_GAIN = 0.001
_USUAL_SIZE = 8


class Contender(NamedTuple):
    """A side, and the choices that it might make."""

    side: int
    choices: Sequence[Any]


class Prospect(NamedTuple):
    win: float
    value: float
    fights: int
    share: float
    """Of the equilibrium."""


class LookAhead:
    """Every side plays `kernel` afterwards. With no `enemy`, it also makes the other sides' hidden choices."""

    def __init__(
        self, machine: Machine, state: Any, kernel: Kernel, seed: int, own: Contender, enemy: Contender | None
    ) -> None:
        contenders = [own, enemy] if enemy else [own]
        for side, choices in contenders:
            state.sealed[side] = _widest(choices)
        self._scene, self._seed, self._team = state.scene, seed, state.scene.sides[own.side].team
        self._fights = CompiledFights(machine, state, [kernel] * state.scene.side_count, announce_compiling)
        packed = [[{side: pack(choice)[0]} for choice in choices] for side, choices in contenders]
        self._rows, self._columns = packed[0], packed[1] if enemy else [{}]
        self._wins, self._points = np.zeros((2, len(self._rows), len(self._columns)))
        self._played = self._turns = 0

    def prospects(self, work: float) -> list[Prospect]:
        """`work` is in members' turns. The first choice is kept unless another shows itself better."""
        size = sum(side.count for side in self._scene.sides)
        turns = work / (size * max(size / _USUAL_SIZE, 1))
        rows, columns, found = list(range(len(self._rows))), list(range(len(self._columns))), dict[int, Prospect]()
        self._play(rows, columns, _FIRST_FIGHTS)
        turns_a_fight = self._turns / (len(rows) * len(columns) * _FIRST_FIGHTS)
        for stages_left in range(_STAGES, 0, -1):
            more = (turns - self._turns) / stages_left / (len(rows) * len(columns) * turns_a_fight)
            self._play(rows, columns, int(min(max(more, 0), _MOST_FIGHTS)))
            wins, values = (each[np.ix_(rows, columns)] / self._played for each in (self._wins, self._points))
            error = float(np.sqrt(np.mean(values * (1 - values)) / self._played))
            favoured = values + (_LEAST_GAIN + _CONVINCING * error) * (np.arange(len(rows)) == 0)[:, None]
            mix = equilibrium(favoured)
            found = {row: each._replace(share=0.0) for row, each in found.items()} | self._read(rows, wins, values, mix)
            rows = _closest(rows, favoured @ mix.columns, mix.rows, error)
            columns = _closest(columns, -mix.rows @ favoured, mix.columns, error)
            if len(rows) == 1:
                break
        return [found[row] for row in sorted(found)]

    def _read(self, rows: list[int], wins: Floats, values: Floats, mix: Equilibrium) -> dict[int, Prospect]:
        figures = zip(
            rows, (wins @ mix.columns).tolist(), (values @ mix.columns).tolist(), mix.rows.tolist(), strict=True
        )
        return {
            row: Prospect(min(win, 1.0), min(value, 1.0), self._played, share) for row, win, value, share in figures
        }

    def _play(self, rows: list[int], columns: list[int], count: int) -> None:
        for row, column in product(rows, columns) if count else ():
            words = self._fights.tally_after(self._rows[row] | self._columns[column], self._seed, self._played, count)
            tally = words.view(dtype_of(Tally))[0]
            self._wins[row, column] += (wins := tally["team_wins"][self._team])
            self._points[row, column] += wins + (tally["outcomes"][MUTUAL] + tally["outcomes"][STALEMATE]) / 2
            self._turns += int(tally["lengths"] @ np.arange(len(tally["lengths"]))) - count * (self._scene.turn - 1)
        self._played += count


def _closest(places: list[int], scores: Floats, chances: Floats, error: float) -> list[int]:
    """The first, those in the mix, and the better half of those that may yet be."""
    bar = max(float(np.median(scores)), scores.max() - _HOPELESS * error)
    return [each for n, each in enumerate(places) if n == 0 or chances[n] > 0 or scores[n] > bar]


def _widest(choices: Sequence[Any]) -> Any:
    """A compiled fight copies back only the rows that its state began with, so they must fit every choice."""
    lists = [field.name for field in fields(choices[0]) if isinstance(getattr(choices[0], field.name), list)]
    return replace(choices[0], **{name: max((getattr(each, name) for each in choices), key=len) for name in lists})
