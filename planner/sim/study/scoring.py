"""Scoring practice fights, with what the study has learned from its earlier ones."""

import numpy as np
from numpy.typing import ArrayLike

from planner.core.state import FIGHTING, GOING_ON, WIN, BaseScene
from planner.jit.layout import Words
from planner.sim import tally
from planner.sim.fight_queue import NO_ROWS
from planner.sim.ledger import SIGNS, UNIT, accounts_in
from planner.sim.matrix_games import Floats
from planner.sim.study.luck import LuckModel
from planner.sim.study.win_model import WinModel, chances_of


def values_of(endings: Words, teams: ArrayLike) -> Floats:
    """A row for each ending and a column for each of these teams. A win is 1, and a fight with no winner a half."""
    return np.where(endings[:, [tally.OUTCOME]] == WIN, endings[:, [tally.WINNER]] == teams, 0.5)


class Scorer:
    """Scores have a row for each fight and a column for each side. A win is about 1, and a loss about 0."""

    def __init__(self, scene: BaseScene) -> None:
        self._scene, self._luck = scene, LuckModel()
        self._wins: WinModel | None = None
        self._teams = np.array([side.team for side in scene.sides])
        self._sides = [member.side for member in scene.members]
        own = np.equal.outer(self._teams[self._sides], self._teams)
        self._margins = own / np.maximum(own.sum(axis=0), 1) - ~own / np.maximum((~own).sum(axis=0), 1)

    @property
    def weights(self) -> Words:
        """For the fights' ledgers. There are none until it watches."""
        return self._wins.weights if self._wins else NO_ROWS

    @property
    def may_call(self) -> bool:
        return bool(self._wins and self._wins.may_call)

    def watch(self) -> None:
        """From now on, have a ledger kept of each fight, to learn from."""
        self._wins = WinModel(self._scene.side_count, SIGNS * self._scene.member_count)

    def learn(self) -> None:
        """How to tell who is winning, and what luck is worth."""
        if self._wins:
            self._luck.learn()
            # That luck was weighed by the chances that are about to change.
            self._luck.sample.clear()
            self._wins.learn()

    def scores(self, rows: Words, is_audited: bool, margin: float) -> Floats:
        """Audited fights have their luck taken out, and it learns from the rest.

        `margin` is the worth of leaving all of one's own side standing, and none of the enemy.
        """
        endings, ledgers = rows[:, : (width := tally.ending_width(self._scene))], rows[:, width:]
        standing = endings[:, tally.FIRST_MEMBER + tally.STATUS :: tally.MEMBER_WIDTH] == FIGHTING
        values = values_of(endings, self._teams)
        if self._wins:
            signs, moments, log_odds, luck = accounts_in(ledgers, self._scene)
            if is_audited:
                is_called, chances = endings[:, [tally.OUTCOME]] == GOING_ON, chances_of(log_odds / UNIT)
                values = np.where(is_called, chances, values) - self._luck.share_of(luck)
                # Or a quick win would seem narrower than a slow one, for the losers who were still on their feet.
                standing &= ~is_called | (chances[:, self._sides] > 0.5)
            else:
                self._wins.sample.append((signs, moments, values))
                self._luck.sample.append((luck, values))
        scores: Floats = values + margin * (standing @ self._margins)
        return scores.round(6)
