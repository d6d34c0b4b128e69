"""Playing game plans against each other in compiled fights, and counting the work."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from planner.core.policy import Kernel
from planner.core.state import FIGHTING, WIN, BaseScene
from planner.direction.game_plans import GamePlan
from planner.jit.layout import Words
from planner.rules.common.fight import AnyFight
from planner.sim import tally
from planner.sim.compiled import CompiledFights, heft_of, work_of_a_turn
from planner.sim.matrix_games import Floats
from planner.sim.packed_plans import PackedPlans
from planner.sim.pools import result_of

Profile = tuple[GamePlan, ...]
"""A plan for every side."""

# In members' turns: short enough that Ctrl-C answers at once.
_CHUNK_WORK = 2000
# Of two plans that win as often, the one that leaves more of its own standing, and fewer of the enemy, is better.
_MARGIN = 0.04


class Batch(NamedTuple):
    """Some fights to play."""

    dice: int
    first: int
    fights: int
    briefings: Words
    repeats: int = 1
    margin: float = _MARGIN


class SelfPlay:
    """Scores have a row for each fight and a column for each side. A win is about 1, and a loss about 0."""

    def __init__(
        self,
        fight: AnyFight,
        scene: BaseScene,
        kernels: Sequence[Kernel],
        pool: Executor,
        on_work: Callable[[float], None],
        announce: Callable[[], None],
    ) -> None:
        """`scene` is the fight's, as the studying sides know it. `on_work` is told of the work in each chunk."""
        self.scene, self.names, self.briefings = scene, fight.names, PackedPlans(scene, fight.names)
        self.fights, self.work = 0, 0.0
        self._compiled = CompiledFights(fight.MACHINE, replace(fight.state, scene=scene), kernels, announce)
        self._pool, self._on_work, self._heft = pool, on_work, heft_of(scene)
        self._teams = np.array([side.team for side in scene.sides])
        own = np.equal.outer([scene.sides[member.side].team for member in scene.members], self._teams)
        self._margins = own / np.maximum(own.sum(axis=0), 1) - ~own / np.maximum((~own).sum(axis=0), 1)
        self._known: dict[tuple[int, Profile], Floats] = {}

    @property
    def work_a_fight(self) -> float:
        return self.work / max(self.fights, 1)

    def play(self, wanted: Sequence[Batch]) -> list[Floats]:
        """The scores of each. How they are cut into chunks, and on how many cores, changes nothing."""
        size = max(int(_CHUNK_WORK / self.work_a_fight), 1) if self.fights else 1
        running = [
            [self._pool.submit(self._chunk, each, start, step) for start in range(0, each.fights, step)]
            for each in wanted
            for step in [max(size // each.repeats, 1) * each.repeats]
        ]
        return [
            np.concatenate([self._scored(result_of(chunk), each.margin) for chunk in chunks])
            for each, chunks in zip(wanted, running, strict=True)
        ]

    def scores(self, dice: int, wanted: Mapping[Profile, int]) -> dict[Profile, Floats]:
        """Of each profile's first so many fights on these dice. No fight is played twice."""
        known = {each: self._known.get((dice, each), np.zeros((0, len(self._teams)))) for each in wanted}
        lacking = {
            each: Batch(dice, len(known[each]), count - len(known[each]), self._briefing(each))
            for each, count in wanted.items()
            if count > len(known[each])
        }
        for each, more in zip(lacking, self.play(list(lacking.values())), strict=True):
            known[each] = self._known[dice, each] = np.concatenate((known[each], more))
        return {each: known[each][:count] for each, count in wanted.items()}

    def _briefing(self, profile: Profile) -> Words:
        return self.briefings.whole([self.briefings.part(side, plan) for side, plan in enumerate(profile)])

    def _chunk(self, batch: Batch, start: int, size: int) -> Words:
        count, first = min(size, batch.fights - start), batch.first + start // batch.repeats
        briefings = batch.briefings[start : start + count] if len(batch.briefings) > 1 else batch.briefings
        return self._compiled.tally_and_endings(batch.dice, first, count, briefings, batch.repeats)[1]

    def _scored(self, endings: Words, margin: float) -> Floats:
        size = sum(member.body.status <= FIGHTING for member in self.scene.members)
        turns = int((endings[:, tally.TURNS] - max(self.scene.turn - 1, 0)).sum())
        work = turns * work_of_a_turn(size) * self._heft
        self.fights, self.work = self.fights + len(endings), self.work + work
        self._on_work(work)
        values = np.where(endings[:, [tally.OUTCOME]] == WIN, endings[:, [tally.WINNER]] == self._teams, 0.5)
        standing = endings[:, tally.FIRST_MEMBER + tally.STATUS :: tally.MEMBER_WIDTH] == FIGHTING
        scores: Floats = (values + margin * (standing @ self._margins)).round(6)
        return scores
