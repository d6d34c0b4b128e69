"""Playing game plans against each other in compiled fights, and counting the work."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from planner.core.dice import roller_key, splitmix
from planner.core.policy import Kernel
from planner.core.state import FIGHTING, GOING_ON, WIN, BaseScene, SideId
from planner.direction.game_plans import GamePlan
from planner.jit.layout import Words
from planner.rules.common.fight import AnyFight
from planner.sim import tally
from planner.sim.compiled import NO_ROWS, CompiledFights, heft_of, work_of_a_turn
from planner.sim.ledger import SIGNS, UNIT, accounts_in
from planner.sim.matrix_games import Floats
from planner.sim.packed_plans import PackedPlans
from planner.sim.pools import Threads, result_of
from planner.sim.study.luck import LuckModel
from planner.sim.study.win_model import WinModel, chances_of

DICE = splitmix(0x57D1, 1)
"""The study's dice are its own, whatever the fight's seed. Plans meet each other on these, and are found on others."""

Profile = tuple[GamePlan, ...]
"""A plan for every side."""

# In members' turns. Each call to a kernel has a cost, but a long one at the end leaves the other cores idle.
_SHORTEST_CHUNK, _LONGEST_CHUNK = 1200, 20_000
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
    is_audited: bool = False
    """If so, they are called when they are as good as won, and their luck is taken out of their scores."""


def values_of(endings: Words, teams: ArrayLike) -> Floats:
    """A row for each ending and a column for each of these teams. A win is 1, and a fight with no winner a half."""
    return np.where(endings[:, [tally.OUTCOME]] == WIN, endings[:, [tally.WINNER]] == teams, 0.5)


def _dice_for(profile: Profile, audited: SideId | None) -> int:
    if audited is None:
        return DICE
    others = sorted(repr(plan) for side, plan in enumerate(profile) if side != audited)
    return splitmix(DICE, roller_key(repr(others)))


class SelfPlay:
    """Scores have a row for each fight and a column for each side. A win is about 1, and a loss about 0."""

    def __init__(
        self,
        fight: AnyFight,
        scene: BaseScene,
        kernels: Sequence[Kernel],
        pool: Threads,
        on_work: Callable[[float], None],
        announce: Callable[[], None],
    ) -> None:
        """`scene` is the fight's, as the studying sides know it. `on_work` is told of the work in each chunk."""
        self.scene, self.names, self.briefings = scene, fight.names, PackedPlans(scene, fight.names)
        self.fights, self.work, self._luck = 0, 0.0, LuckModel()
        self._wins: WinModel | None = None
        self._compiled = CompiledFights(fight.MACHINE, replace(fight.state, scene=scene), kernels, announce)
        self._pool, self._on_work, self._heft = pool, on_work, heft_of(scene)
        self._teams = np.array([side.team for side in scene.sides])
        self._sides = [member.side for member in scene.members]
        own = np.equal.outer(self._teams[self._sides], self._teams)
        self._margins = own / np.maximum(own.sum(axis=0), 1) - ~own / np.maximum((~own).sum(axis=0), 1)
        self._known: dict[tuple[Profile, SideId | None], Floats] = {}
        self._openings: dict[tuple[int, GamePlan], int] = {}
        self._is_declaring = fight.STEP_NAMES[scene.ask.step] == "declare"

    @property
    def work_a_fight(self) -> float:
        return self.work / max(self.fights, 1)

    def watch(self) -> None:
        """From now on, keep a ledger of each fight to learn from."""
        self._wins = WinModel(self.scene.side_count, SIGNS * self.scene.member_count)

    def learn(self) -> None:
        """How to tell who is winning, and what luck is worth."""
        if self._wins:
            self._luck.learn()
            # That luck was weighed by the chances that are about to change.
            self._luck.sample.clear()
            self._wins.learn()

    def play(self, wanted: Iterable[Batch]) -> list[Floats]:
        """The scores of each. How they are cut into chunks, and on how many cores, changes nothing."""
        running = [
            (each, [self._pool.submit(self._chunk, each, *chunk) for chunk in self._cut(each)]) for each in wanted
        ]
        return [self._scored(each, self._gathered(chunks)) for each, chunks in running]

    def scores(self, wanted: Mapping[Profile, int], audited: SideId | None = None) -> dict[Profile, Floats]:
        """Of each profile's first so many fights on the study's dice. No fight is played twice.

        The plans of an `audited` side meet new dice for each way that the others play, so that no luck counts twice.
        """
        lacking = {each: had for each, count in wanted.items() if count > (had := self.count(each, audited))}
        is_audited = audited is not None
        # The first are played while the rest are being briefed.
        batches = (
            Batch(_dice_for(each, audited), had, wanted[each] - had, self._briefing(each), is_audited=is_audited)
            for each, had in lacking.items()
        )
        for each, more in zip(lacking, self.play(batches), strict=True):
            self._known[each, audited] = np.concatenate((self._known.get((each, audited), more[:0]), more))
        return {each: self._known[each, audited][:count] for each, count in wanted.items()}

    def count(self, profile: Profile, audited: SideId | None = None) -> int:
        """The fights that a profile has had."""
        return len(self._known.get((profile, audited), ()))

    def opening(self, side: SideId, plan: GamePlan) -> int | None:
        """Equal for plans under which a side first declares the same. None if it is not about to declare."""
        if not (self._is_declaring and self.scene.sides[side].count):
            return None
        if (side, plan) not in self._openings:
            briefing = self.briefings.whole([self.briefings.part(side, plan)])[0]
            # Not in the pool: a choice's unused fields hold what its thread did before, which varies with the cores.
            self._openings[side, plan] = hash(self._compiled.first_choice(side, briefing))
        return self._openings[side, plan]

    def _briefing(self, profile: Profile) -> Words:
        return self.briefings.whole([self.briefings.part(side, plan) for side, plan in enumerate(profile)])

    def _cut(self, batch: Batch) -> Iterator[tuple[int, int]]:
        """The start and the size of each chunk. They shrink toward the end."""
        shortest, longest = (
            each / self.work_a_fight if self.fights else 1 for each in (_SHORTEST_CHUNK, _LONGEST_CHUNK)
        )
        start = 0
        while (left := batch.fights - start) > 0:
            wanted = min(max(left / (self._pool.count + 1), shortest), longest)
            size = min(ceil(wanted / batch.repeats) * batch.repeats, left)
            yield start, size
            start += size

    def _chunk(self, batch: Batch, start: int, count: int) -> Words:
        first = batch.first + start // batch.repeats
        briefings = batch.briefings[start : start + count] if len(batch.briefings) > 1 else batch.briefings
        judging = (self._wins.weights, self._wins.may_call and batch.is_audited) if self._wins else (NO_ROWS, False)
        return self._compiled.endings_and_ledgers(batch.dice, first, count, briefings, batch.repeats, *judging)

    def _gathered(self, chunks: Sequence[Future[Words]]) -> Words:
        """The work of each is counted as it comes in."""
        size = sum(member.body.status <= FIGHTING for member in self.scene.members)
        for endings in map(result_of, chunks):
            turns = int(endings[:, tally.TURNS].sum()) - max(self.scene.turn - 1, 0) * len(endings)
            work = turns * work_of_a_turn(size) * self._heft
            self.fights, self.work = self.fights + len(endings), self.work + work
            self._on_work(work)
        return np.concatenate([each.result() for each in chunks])

    def _scored(self, batch: Batch, rows: Words) -> Floats:
        endings, ledgers = rows[:, : (width := tally.ending_width(self.scene))], rows[:, width:]
        standing = endings[:, tally.FIRST_MEMBER + tally.STATUS :: tally.MEMBER_WIDTH] == FIGHTING
        values = values_of(endings, self._teams)
        if self._wins:
            signs, moments, log_odds, luck = accounts_in(ledgers, self.scene)
            if batch.is_audited:
                is_called, chances = endings[:, [tally.OUTCOME]] == GOING_ON, chances_of(log_odds / UNIT)
                values = np.where(is_called, chances, values) - self._luck.share_of(luck)
                # Or a quick win would seem narrower than a slow one, for the losers who were still on their feet.
                standing &= ~is_called | (chances[:, self._sides] > 0.5)
            else:
                self._wins.sample.append((signs, moments, values))
                self._luck.sample.append((luck, values))
        scores: Floats = values + batch.margin * (standing @ self._margins)
        return scores.round(6)
