"""Playing game plans against each other in compiled fights, and counting the work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, chain

import numpy as np
from numpy.typing import ArrayLike

from planner.core.dice import roller_key, splitmix
from planner.core.policy import Kernel
from planner.core.state import FIGHTING, GOING_ON, WIN, BaseScene, SideId
from planner.direction.game_plans import GamePlan
from planner.jit.layout import Words
from planner.rules.common.fight import AnyFight
from planner.sim import tally
from planner.sim.compiled import CompiledFights, heft_of, work_of_a_turn
from planner.sim.fight_queue import NO_ROWS, FightQueue, fight_keys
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

# In members' turns: the work between two reports of progress.
_CHUNK = 40_000
# Of two plans that win as often, the one that leaves more of its own standing, and fewer of the enemy, is better.
_MARGIN = 0.04


def values_of(endings: Words, teams: ArrayLike) -> Floats:
    """A row for each ending and a column for each of these teams. A win is 1, and a fight with no winner a half."""
    return np.where(endings[:, [tally.OUTCOME]] == WIN, endings[:, [tally.WINNER]] == teams, 0.5)


def _dice_for(profile: Profile, audited: SideId | None) -> int:
    return DICE if audited is None else _dice_against(profile[:audited] + profile[audited + 1 :])


@lru_cache
def _dice_against(others: Profile) -> int:
    return splitmix(DICE, roller_key(repr(sorted(map(repr, others)))))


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

    def play(self, queue: FightQueue, is_audited: bool = False, margin: float = _MARGIN) -> Floats:
        """The scores of some fights. How they are shared out, and among how many cores, changes nothing.

        Audited fights are called when they are as good as won, and their luck is taken out of their scores.
        """
        rows = self._compiled.blank_rows(len(queue.keys), self._wins is not None)
        judging = (self._wins.weights, self._wins.may_call and is_audited) if self._wins else (NO_ROWS, False)
        size = max(round(_CHUNK / max(self.work_a_fight, 1)), self._pool.count)
        spans = (slice(start, start + size) for start in range(0, len(rows), size))
        chunks = ((rows[span], queue.part(span)) for span in spans)
        running = [(each[0], self._pool.on_every_core(self._compiled.play_into, *each, *judging)) for each in chunks]
        for endings, futures in running:
            for future in futures:
                result_of(future)
            self._count_the_work(endings)
        return self._scored(rows, is_audited, margin)

    def scores(self, wanted: Mapping[Profile, int], audited: SideId | None = None) -> dict[Profile, Floats]:
        """Of each profile's first so many fights on the study's dice. No fight is played twice.

        The plans of an `audited` side meet new dice for each way that the others play, so that no luck counts twice.
        """
        lacking = {each: range(had, n) for each, n in wanted.items() if n > (had := self.count(each, audited))}
        found = self.play(self._queue_for(lacking, audited), audited is not None) if lacking else NO_ROWS
        for (each, numbers), end in zip(lacking.items(), accumulate(map(len, lacking.values())), strict=True):
            more = found[end - len(numbers) : end]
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

    def _queue_for(self, fights: Mapping[Profile, range], audited: SideId | None) -> FightQueue:
        rows = np.arange(len(fights)).repeat(list(map(len, fights.values())))
        dice = np.array([_dice_for(each, audited) for each in fights])
        keys = fight_keys(dice[rows], np.fromiter(chain(*fights.values()), np.int64))
        parts = [
            np.array([self.briefings.part(side, each[side]) for each in fights]) for side in range(len(self._teams))
        ]
        return FightQueue.of(keys, self.briefings.whole(parts), rows)

    def _count_the_work(self, endings: Words) -> None:
        size = sum(member.body.status <= FIGHTING for member in self.scene.members)
        turns = int(endings[:, tally.TURNS].sum()) - max(self.scene.turn - 1, 0) * len(endings)
        work = turns * work_of_a_turn(size) * self._heft
        self.fights, self.work = self.fights + len(endings), self.work + work
        self._on_work(work)

    def _scored(self, rows: Words, is_audited: bool, margin: float) -> Floats:
        endings, ledgers = rows[:, : (width := tally.ending_width(self.scene))], rows[:, width:]
        standing = endings[:, tally.FIRST_MEMBER + tally.STATUS :: tally.MEMBER_WIDTH] == FIGHTING
        values = values_of(endings, self._teams)
        if self._wins:
            signs, moments, log_odds, luck = accounts_in(ledgers, self.scene)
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
