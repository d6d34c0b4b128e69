"""Playing game plans against each other in compiled fights, and counting the work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import accumulate, chain, starmap
from math import ceil

import numpy as np

from planner.core.dice import roller_key, splitmix
from planner.core.policy import Kernel
from planner.core.state import FIGHTING, BaseScene, SideId
from planner.direction.game_plans import GamePlan
from planner.jit.layout import Words
from planner.rules.common.fight import AnyFight
from planner.sim import tally
from planner.sim.compiled import CompiledFights, heft_of, work_of_a_turn
from planner.sim.fight_queue import NO_ROWS, FightQueue, fight_keys
from planner.sim.matrix_games import Floats
from planner.sim.packed_plans import PackedPlans
from planner.sim.pools import Threads, result_of
from planner.sim.study.scoring import Scorer

DICE = splitmix(0x57D1, 1)
"""The study's dice are its own, whatever the fight's seed. Plans meet each other on these, and are found on others."""

Profile = tuple[GamePlan, ...]
"""A plan for every side."""

# In members' turns: the work between two reports of progress, and the least that is worth waking another core for.
_CHUNK, _FOR_A_CORE = 40_000, 600
# Of two plans that win as often, the one that leaves more of its own standing, and fewer of the enemy, is better.
_MARGIN = 0.04


def _dice_for(profile: Profile, audited: SideId | None) -> int:
    return DICE if audited is None else _dice_against(profile[:audited] + profile[audited + 1 :])


@lru_cache
def _dice_against(others: Profile) -> int:
    return splitmix(DICE, roller_key(repr(sorted(map(repr, others)))))


class SelfPlay:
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
        self.fights, self.work, self.scorer = 0, 0.0, Scorer(scene)
        self._compiled = CompiledFights(fight.MACHINE, replace(fight.state, scene=scene), kernels, announce)
        self._pool, self._on_work, self._heft = pool, on_work, heft_of(scene)
        self._known: dict[tuple[Profile, SideId | None], Floats] = {}
        self._openings: dict[tuple[int, GamePlan], int] = {}
        self._is_declaring = fight.STEP_NAMES[scene.ask.step] == "declare"

    @property
    def work_a_fight(self) -> float:
        return self.work / max(self.fights, 1)

    def play(self, queue: FightQueue, is_audited: bool = False, margin: float = _MARGIN) -> Floats:
        """The scores of some fights. How they are shared out, and among how many cores, changes nothing.

        Audited fights are called when they are as good as won.
        """
        weights, may_call = self.scorer.weights, self.scorer.may_call and is_audited
        rows = self._compiled.blank_rows(len(queue.keys), has_ledgers=len(weights) > 0)
        # Until a fight has been played, each is taken to be worth a core.
        each, running = max(self.work_a_fight, 1) if self.fights else _FOR_A_CORE, []
        size = max(round(_CHUNK / each), self._pool.count)
        for span in (slice(start, start + size) for start in range(0, len(rows), size)):
            work = partial(self._compiled.play_into, rows[span], queue.part(span), weights, may_call)
            running.append((rows[span], self._pool.share_out(ceil(len(rows[span]) * each / _FOR_A_CORE), work)))
        for endings, futures in running:
            for future in futures:
                result_of(future)
            self._count_the_work(endings)
        return self.scorer.scores(rows, is_audited, margin)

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
        parts = (list(starmap(self.briefings.part, enumerate(each))) for each in fights)
        return FightQueue.of(keys, np.concatenate(list(map(self.briefings.whole, parts))), rows)

    def _count_the_work(self, endings: Words) -> None:
        size = sum(member.body.status <= FIGHTING for member in self.scene.members)
        turns = int(endings[:, tally.TURNS].sum()) - max(self.scene.turn - 1, 0) * len(endings)
        work = turns * work_of_a_turn(size) * self._heft
        self.fights, self.work = self.fights + len(endings), self.work + work
        self._on_work(work)
