"""Many fights, in short chunks on several cores. Chunks come back in order, so the count of jobs changes nothing."""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from planner.core.events import Leaves
from planner.errors import CompileError
from planner.jit.layout import Words, pack
from planner.model.scenario import Scenario
from planner.rules.common.fight import AnyFight
from planner.rules.registry import lay_out
from planner.sim.arrivals import Arrivals
from planner.sim.compiled import CompiledFights, heft_of
from planner.sim.kernels import compile_failure
from planner.sim.one_fight import Agents, PolicyChoice, play_out
from planner.sim.packed_plans import PackedPlans
from planner.sim.pools import Processes, Threads, result_of
from planner.sim.study.findings import PlanMix, Study
from planner.sim.tally import Tally, count_fight, count_roll, count_wear, ending_width, record_ending, record_leavers

_CHUNK_WORK = 64_000
_SEARCH_WORK = 3_200
_PLAIN_CHUNK, _WORTH_PROCESSES = 4, 60
_MOST_GROWTH = 32


class Chunk(NamedTuple):
    tally: Words
    endings: Words | None
    """A row for each fight, if they were wanted."""
    worn: Words | None = None
    """For each fight, the state in which it left those who arrived worn."""


class PlannedFights:
    """Compiled fights from wherever a fight has got to, with each side drawing its game plan for each."""

    def __init__(
        self,
        fight: AnyFight,
        agents: Agents,
        announce: Callable[[], None] = lambda: None,
        arrivals: Arrivals | None = None,
    ) -> None:
        kernels = [policy.kernel for policy in agents.policies if policy.kernel]
        self.compiled = CompiledFights(fight.MACHINE, fight.state, kernels, announce, agents.supposed)
        mixes = [mix or PlanMix() for mix in agents.mixes().values()]
        self.briefings = partial(PackedPlans(fight.state.scene, fight.names).drawn, mixes)
        self._arrivals = arrivals and (arrivals, arrivals.places_in(fight))

    def chunk(self, seed: int, first: int, count: int, with_endings: bool = True) -> Chunk:
        """Play `count` of a seed's fights from number `first`."""
        briefings = self.briefings(seed, first, count)
        if self._arrivals:
            arrivals, places = self._arrivals
            worn = arrivals.rows(first, count)
            return Chunk(*self.compiled.tally_and_endings(seed, first, count, briefings, worn=(places, worn)), worn)
        if with_endings:
            return Chunk(*self.compiled.tally_and_endings(seed, first, count, briefings))
        return Chunk(self.compiled.tally(seed, first, count, briefings), None)


class Bulk:
    def __init__(
        self,
        fight: AnyFight,
        agents: Agents,
        announce: Callable[[], None] = lambda: None,
        arrivals: Arrivals | None = None,
    ) -> None:
        """From wherever `fight` has got to. It compiles if it can, and calls `announce` when that means a wait."""
        self.play: Callable[[int, int, int, bool], Chunk]
        """Takes the seed, the first fight, the count, and whether endings are wanted."""
        kernels = [each.kernel for each in agents.policies if each.kernel]
        self.is_compiled = False
        if len(kernels) == len(agents.policies):
            with suppress(CompileError):
                self.play, self.is_compiled = PlannedFights(fight, agents, announce, arrivals).chunk, True
        if self.is_compiled:
            searches = any(kernel.searches for kernel in kernels)
            work = int(_SEARCH_WORK / heft_of(fight.state.scene)) if searches else _CHUNK_WORK
            self.chunk = max(work // max(len(fight.sheets), 8) ** 2, 2)
            self.largest_chunk = self.chunk * (_CHUNK_WORK // _SEARCH_WORK if searches else _MOST_GROWTH)
        else:
            start = fight.snapshot() if fight.turn else None
            self.play = partial(_play_plain, fight.scenario, start, agents.chosen, agents.study, arrivals)
            self.chunk = self.largest_chunk = _PLAIN_CHUNK

    def chunks(self, seed: int, fights: int, jobs: int, endings: int = 0) -> Generator[Chunk, None, None]:
        """Each chunk in turn. At least the first `endings` fights come with theirs."""
        work = ((seed, first, count, first < endings) for first, count in self._share_out(fights))
        jobs = 1 if fights <= (_WORTH_PROCESSES if compile_failure() else self.chunk) else jobs
        if jobs == 1 and not self.is_compiled:
            yield from (self.play(*each) for each in work)
            return
        with (Threads if self.is_compiled else Processes)(jobs) as pool:
            running: deque[Future[Chunk]] = deque(pool.submit(self.play, *each) for each in islice(work, 2 * jobs))
            while running:
                done = result_of(running.popleft())
                running.extend(pool.submit(self.play, *each) for each in islice(work, 1))
                yield done

    def endings(self, seed: int, fights: int) -> Words:
        """Only a row for each fight's ending."""
        return np.concatenate([each.endings for each in self.chunks(seed, fights, 1, fights)])

    def _share_out(self, fights: int) -> Iterator[tuple[int, int]]:
        """Each call to a kernel has a cost, so chunks grow, but slowly enough to stop near a wanted precision.

        They shrink again toward the end, so that no core is left with a long one.
        """
        first = 0
        while first < fights:
            count = min(max(self.chunk, min(first, fights - first) // 8), self.largest_chunk, fights - first)
            yield first, count
            first += count


def _play_plain(
    scenario: Scenario,
    start: dict[str, Any] | None,
    policies: PolicyChoice,
    study: Study | None,
    arrivals: Arrivals | None,
    seed: int,
    first: int,
    count: int,
    with_endings: bool,
) -> Chunk:
    agents, tally, endings = Agents(scenario, policies, "").studied(study), Tally(), []
    worn = []
    for number in range(first, first + count):
        fight = lay_out(scenario, seed, number)
        if start:
            fight.restore(start)
        if arrivals:
            arrivals.put_in(fight, number)
        scene, ending = fight.state.scene, [0] * ending_width(fight.state.scene)
        _count_wear(tally, fight, -1)
        for event in play_out(fight, agents, explain=False, before_a_roll=partial(count_roll, tally, scene)):
            if isinstance(event, Leaves):
                record_leavers(ending, 0, scene, event.turn)
        _count_wear(tally, fight, 1)
        count_fight(tally, scene)
        record_ending(ending, 0, scene)
        endings.append(ending)
        worn += [arrivals.row_of(fight)] if arrivals else []
    return Chunk(
        pack(tally)[0], *(np.array(rows, np.int64) if rows and with_endings else None for rows in (endings, worn))
    )


def _count_wear(tally: Tally, fight: AnyFight, sign: int) -> None:
    for member in fight.state.scene.members:
        count_wear(tally, member, fight.MACHINE.wear(member), sign)
