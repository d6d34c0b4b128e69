"""Playing fights in compiled code: the same machine and the same policies, on packed records."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property
from math import pow
from typing import TYPE_CHECKING, Any

import numpy as np

from planner.core.machine import Machine, random_key_for
from planner.core.policy import Kernel
from planner.core.records import call_kernel, copy_words, numbers, record, rows, take_next
from planner.core.state import CLAWS, GOING_ON, POOLS, BaseScene, BaseState, Flag, SideId
from planner.jit.layout import Words, dtype_of, fields_of, offset_of, pack, unpack
from planner.limits import MAX_SIDES
from planner.sim.fight_queue import NO_ROWS, FightQueue
from planner.sim.kernels import Announce, Wanted, load
from planner.sim.ledger import (
    Ledger,
    close_the_ledger,
    is_as_good_as_won,
    ledger_width,
    sample_the_signs,
    weigh_the_moment,
)
from planner.sim.pools import stop_flag
from planner.sim.suppositions import MOST_SUPPOSITIONS, Supposition, suppose
from planner.sim.tally import Tally, count_fight, count_roll, count_wear, ending_width, record_ending, record_leavers

if TYPE_CHECKING:
    from planner.jit.kernels import MachineCode

# Past this, the time of a turn grows about as this power of a member's bulk.
_USUAL_BULK, _SLOWING = 32, 0.7


Worn = tuple[Words, Words]
"""Places in the state, and a row for each fight of the numbers there. They are those of its start, then its end."""
_FRESH = (NO_ROWS, NO_ROWS)


@record
class Run:
    settled: int = 0  # A bit for each side whose next choice is sealed already.
    count: int = 0
    row_width: int = 0  # Of the endings, if they are wanted.
    wants_luck: Flag = 0
    may_call: Flag = 0  # A fight that is as good as won stops there, with no outcome.
    span_count: int = 0
    replays: int = 0  # The fights that these workspaces have played before.
    briefing_start: int = 0
    briefing_width: int = 0
    place_count: int = 0
    # For each side, the addresses of its kernel and its workspace. Those of any kernel that it amends come first.
    policies: list[int] = numbers(2 * MAX_SIDES)
    workspaces: list[int] = numbers(2 * MAX_SIDES)
    supposed_count: int = 0
    supposed: list[Supposition] = rows(Supposition, MOST_SUPPOSITIONS)


def _fight_loop(machine: Machine) -> tuple[Callable[..., None], tuple[Any, ...]]:
    """With the types of its arguments."""
    begin, throw, advance = machine.begin, machine.throw, machine.advance
    wear, lengthen, count_luck = machine.wear, machine.lengthen, machine.count_luck

    def play(
        run: Run,
        state: BaseState,
        words: list[int],
        start: list[int],
        spans: list[int],
        keys: list[int],
        briefings: list[int],
        briefing_rows: list[int],
        taken: list[int],
        places: list[int],
        worn: list[int],
        tally: Tally,
        endings: list[int],
        ledger: Ledger,
        weights: list[int],
        stop: list[int],
    ) -> None:
        """`words` are the state's own, and each fight takes the `spans` of them afresh from `start`.

        The next four are a FightQueue. Each fight has a row of `worn`, whose numbers go into the `places` among the
        words as it begins, and are read back as it ends.
        """
        scene = state.scene
        # Numba cannot type `take_next` in the test of a `while`.
        for _ in range(run.count):
            number = take_next(taken)
            if number >= run.count:
                return
            for span in range(run.span_count):
                copy_words(words, spans[2 * span], start, spans[2 * span], spans[2 * span + 1] - spans[2 * span])
            copy_words(
                words, run.briefing_start, briefings, briefing_rows[number] * run.briefing_width, run.briefing_width
            )
            for place in range(run.place_count):
                words[places[place]] = worn[number * run.place_count + place]
            for member in scene.members[: scene.member_count]:
                count_wear(tally, member, wear(member), -1)
            scene.replays, key = run.replays + number, keys[number]
            has_chosen, row = run.settled, number * run.row_width
            if scene.turn == 0 and not scene.ask.by_dice:
                begin(state)
            while scene.outcome == GOING_ON:
                if stop[0]:
                    return
                side, turn = scene.ask.side, scene.turn
                if scene.ask.by_dice:
                    count_roll(tally, scene)
                    throw(state, key)
                    if run.wants_luck:
                        if weigh_the_moment(ledger, scene, wear, weights):
                            sample_the_signs(ledger, scene, key, endings, row + ending_width(scene))
                            if run.may_call and is_as_good_as_won(ledger, scene):
                                break
                        count_luck(state, ledger.luck)
                elif has_chosen >> side & 1:
                    has_chosen ^= 1 << side
                else:
                    choice, lot = state.sealed[side], random_key_for(scene, key)
                    suppose(scene, run.supposed, run.supposed_count, True, wear, lengthen)
                    if run.policies[2 * side]:
                        call_kernel(run.policies[2 * side], scene, choice, run.workspaces[2 * side], lot)
                    call_kernel(run.policies[2 * side + 1], scene, choice, run.workspaces[2 * side + 1], lot)
                    suppose(scene, run.supposed, run.supposed_count, False, wear, lengthen)
                advance(state)
                if run.row_width and scene.turn != turn:
                    record_leavers(endings, row, scene, turn)
            count_fight(tally, scene)
            for member in scene.members[: scene.member_count]:
                count_wear(tally, member, wear(member), 1)
            for place in range(run.place_count):
                worn[number * run.place_count + place] = words[places[place]]
            if run.row_width:
                record_ending(endings, row, scene)
            if run.wants_luck:
                close_the_ledger(ledger, scene, endings, row + ending_width(scene))

    return play, (Run, machine.state, *[list[int]] * 9, Tally, list[int], Ledger, list[int], list[int])


class CompiledFights:
    """Plays any range of a seed's fights, from wherever `state` has got to. Several threads may call it at once.

    `briefings` hold the sides' game plans: a row for each fight, or one for all. With none, the state's briefs stand.
    Making one raises CompileError if the rules cannot be compiled here.
    """

    def __init__(
        self,
        machine: Machine,
        state: BaseState,
        kernels: Sequence[Kernel],
        announce: Announce = lambda: None,
        supposed: Sequence[Supposition] = (),
    ) -> None:
        self._machine, self._supposed = machine, list(supposed)
        pairs = (each for kernel in kernels for each in (kernel.amends, kernel))
        self._kernels = {place: kernel for place, kernel in enumerate(pairs) if kernel}
        *policies, self._play = kernels_of(machine, list(self._kernels.values()), announce)
        self._policies = dict(zip(self._kernels, policies, strict=True))
        self._start, self._spans = pack(state, state.scene.member_count)
        self._start.view(dtype_of(self._machine.state))["log"]["kept"] = 0
        self._ending_width, self._ledger_width = ending_width(state.scene), ledger_width(state.scene)
        self._briefing_start = offset_of(machine.state, ("scene", "directed"))
        self._own = threading.local()

    def tally(self, seed: int, first: int, count: int, briefings: Words = NO_ROWS) -> Words:
        """Play `count` of a seed's fights from number `first`, and give their packed Tally."""
        return self._run(FightQueue.of_a_seed(seed, first, count, briefings), Run())

    def tally_and_endings(
        self, seed: int, first: int, count: int, briefings: Words = NO_ROWS, worn: Worn = _FRESH
    ) -> tuple[Words, Words]:
        """With a row for each fight."""
        endings = np.zeros((count, self._ending_width), np.int64)
        return self._run(FightQueue.of_a_seed(seed, first, count, briefings), Run(), endings, worn), endings

    def blank_rows(self, count: int, has_ledgers: bool) -> Words:
        """For `play_into`. Each is of one fight's ending, and then of its ledger."""
        return np.zeros((count, self._ending_width + self._ledger_width * has_ledgers), np.int64)

    def play_into(self, found: Words, queue: FightQueue, weights: Words = NO_ROWS, may_call: bool = False) -> None:
        """Fill in the rows of the fights that no other thread takes first. With no `weights`, no ledger is kept."""
        self._run(queue, Run(may_call=int(may_call)), found, weights=weights)

    def tally_after(
        self, choices: Mapping[int, Words], seed: int, first: int, count: int, briefings: Words = NO_ROWS
    ) -> Words:
        """With the next choice of some sides settled, each as a packed record. For one thread at a time."""
        sealed = self._start.view(dtype_of(self._machine.state))[0]["sealed"]
        for side, choice in choices.items():
            sealed[side : side + 1].view(choice.dtype)[:] = choice
        settled = sum(1 << side for side in choices)
        return self._run(FightQueue.of_a_seed(seed, first, count, briefings), Run(settled=settled))

    def first_choice(self, side: SideId, briefing: Words) -> bytes:
        """What a side would seal under this briefing. The pending ask must be one that every side answers."""
        state, words, place = self._machine.state, self._own_part().words, 2 * side + 1
        words[self._used] = self._start[self._used]
        words[self._briefing_start :][: len(briefing)] = briefing
        words[offset_of(state, ("scene", "ask", "side"))] = side
        choice = _new(fields_of(state)["sealed"].cls)
        self._policies[place](words[offset_of(state, ("scene",)) :], choice, self._own.workspaces[place], 0)
        return choice.tobytes()

    @cached_property
    def _used(self) -> Words:
        return np.concatenate([np.arange(*each) for each in self._spans])

    def _own_part(self) -> threading.local:
        """The state and the workspaces that this thread plays in."""
        if not hasattr(own := self._own, "words"):
            own.words, own.replays = np.zeros(len(self._start), np.int64), 0
            own.workspaces, own.ledger = self._new_workspaces(), _new(Ledger)
        return own

    def _new_workspaces(self) -> dict[int, Words]:
        """Sides that are shown different figures cannot share what they work out from them."""
        owners = {
            place: kernel if kernel.is_shared and not self._supposed else place
            for place, kernel in self._kernels.items()
        }
        made = {owner: _new(self._kernels[place].workspace) for place, owner in owners.items()}
        return {place: made[owner] for place, owner in owners.items()}

    def _run(
        self,
        queue: FightQueue,
        run: Run,
        endings: Words = NO_ROWS,
        worn: Worn = _FRESH,
        weights: Words = NO_ROWS,
    ) -> Words:
        own, tally = self._own_part(), _new(Tally)
        run.row_width, run.wants_luck, run.span_count = endings.shape[1], int(len(weights) > 0), len(self._spans)
        run.count, run.replays, own.replays = len(queue.keys), own.replays, own.replays + len(queue.keys)
        run.briefing_width, run.briefing_start = queue.briefings.shape[1], self._briefing_start
        run.place_count = len(worn[0])
        run.supposed_count, run.supposed = len(self._supposed), self._supposed
        for place, policy in self._policies.items():
            run.policies[place], run.workspaces[place] = policy.address, own.workspaces[place].ctypes.data
        kept = (tally, endings, own.ledger, weights)
        self._play(pack(run)[0], own.words, own.words, self._start, self._spans, *queue, *worn, *kept, stop_flag())
        return tally


@cache
def _nonzero_words(record: Callable[[], Any]) -> tuple[int, Words, Words]:
    words = pack(record())[0]
    places = np.flatnonzero(words)
    return len(words), places, words[places]


def _new(record: Callable[[], Any]) -> Words:
    """A search lays out hundreds of fights, and a workspace is large and nearly all zeros."""
    length, places, values = _nonzero_words(record)
    words = np.zeros(length, np.int64)
    words[places] = values
    return words


def kernels_of(machine: Machine, policies: Sequence[Kernel], announce: Announce) -> "list[MachineCode]":
    """That of each policy, and then that of the fights. Raises CompileError."""
    return load([*(Wanted(_policy, (machine, each)) for each in policies), Wanted(_fight_loop, machine)], announce)


def compiled_choice(machine: Machine, kernel: Kernel, scene: BaseScene, random_key: int, announce: Announce) -> Any:
    """What a kernel chooses for the pending ask, with a new workspace. Raises CompileError."""
    cls = fields_of(machine.state)["sealed"].cls
    choice = _new(cls)
    kernels_of(machine, [kernel], announce)[0](pack(scene)[0], choice, _new(kernel.workspace), random_key)
    return unpack(cls, choice.view(dtype_of(cls))[0], scene.sides[scene.ask.side].count)


def _policy(source: tuple[Machine, Kernel]) -> tuple[Callable[..., None], tuple[Any, ...]]:
    state, kernel = fields_of(source[0].state), source[1]
    return kernel.choose, (state["scene"].cls, state["sealed"].cls, kernel.workspace, int)


def heft_of(scene: BaseScene) -> float:
    """How many times as slow as most a fight is, to a quarter, for its members' many actions, boosts and dice."""
    members = scene.members[: scene.member_count]
    bulks = (each.action_count * (1 + each.boost_count) * max(each.stats[POOLS:CLAWS]) for each in members)
    return round(4 * pow(max(sum(bulks) / len(members) / _USUAL_BULK, 1), _SLOWING)) / 4


def work_of_a_turn(members: int) -> float:
    """In members' turns at 4 v 4. Each costs more in a larger fight. Sixteenths add up exactly, in any order."""
    return members * (members + 8) / 16
