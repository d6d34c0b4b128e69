"""Playing fights in compiled code: the same machine and the same policies, on packed records."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import cache
from typing import Any

import numpy as np

from planner.rules.dice import fight_key
from planner.rules.limits import MAX_SIDES
from planner.rules.machine import GOING_ON, Entry, Machine, whim_for
from planner.rules.policy import Kernel
from planner.sim import compiler
from planner.sim.layout import Words, dtype_of, pack
from planner.sim.tally import Tally, count_fight, ending_width, note_ending, note_leavers

Announce = Callable[[], None]

_compiled: dict[Machine | Kernel, Any] = {}
_NO_ENDINGS = np.zeros(0, np.int64)


class CompiledFights:
    """Plays any range of a seed's fights, from wherever `state` has got to. Several threads may call it at once."""

    def __init__(
        self, machine: Machine, state: Any, kernels: Sequence[Kernel], announce: Announce = lambda: None
    ) -> None:
        self._machine, self._kernels = machine, kernels
        self._play = _compiled_fights(self._machine, announce)
        policies = [_compiled_policy(self._machine, kernel, announce) for kernel in kernels]
        self._policies = tuple(policies + policies[:1] * (MAX_SIDES - len(policies)))
        self._start, self._spans = pack(state)
        self._start.view(dtype_of(self._machine.state))["log"]["kept"] = 0
        self._ending_width = ending_width(state.scene)
        self._own = threading.local()

    def tally(self, seed: int, first: int, count: int) -> Words:
        return self._run(self._start, seed, first, count)

    def tally_and_endings(self, seed: int, first: int, count: int) -> tuple[Words, Words]:
        """With a row for each fight."""
        endings = np.zeros((count, self._ending_width), np.int64)
        return self._run(self._start, seed, first, count, endings=endings.reshape(-1)), endings

    def read_members(self, state: Any, members: Iterable[int]) -> None:
        """Make these members of a plain state as this thread's last fight left them."""
        packed = self._own.words.view(dtype_of(self._machine.state))[0]["scene"]["members"]
        for who in members:
            _read_into(state.scene.members[who], packed[who])

    def tally_after(self, choices: Mapping[int, Words], seed: int, first: int, count: int) -> Words:
        """With the next choice of some sides settled, each as a packed record. For one thread at a time."""
        sealed = self._start.view(dtype_of(self._machine.state))[0]["sealed"]
        for side, choice in choices.items():
            sealed[side : side + 1].view(choice.dtype)[:] = choice
        return self._run(self._start, seed, first, count, sum(1 << side for side in choices))

    def log_of(self, seed: int, number: int) -> list[Entry]:
        """One fight's log, to hold against the same fight played plain."""
        start, dtype = self._start.copy(), dtype_of(self._machine.state)
        start.view(dtype)["log"]["kept"] = 1
        self._run(start, seed, number, 1)
        log = self._own.words.view(dtype)[0]["log"]
        return [Entry(*entry.item()) for entry in log["entries"][: log["count"]]]

    def _run(
        self, start: Words, seed: int, first: int, count: int, settled: int = 0, endings: Words = _NO_ENDINGS
    ) -> Words:
        if not hasattr(self._own, "words"):
            self._own.words, self._own.minds = np.zeros(len(start), np.int64), self._new_minds()
        own, tally = self._own, _new(Tally)
        self._play(
            own.words, start, self._spans, self._policies, own.minds, tally, endings, seed, first, count, settled
        )
        return tally

    def _new_minds(self) -> tuple[Words, ...]:
        minds = [_new(kernel.mind) for kernel in self._kernels]
        return tuple(minds + minds[:1] * (MAX_SIDES - len(minds)))


@cache
def _nonzero_words(record: Callable[[], Any]) -> tuple[int, Words, Words]:
    words = pack(record())[0]
    places = np.flatnonzero(words)
    return len(words), places, words[places]


def _new(record: Callable[[], Any]) -> Words:
    """A search lays out hundreds of fights, and a mind is large and nearly all zeros."""
    length, places, values = _nonzero_words(record)
    words = np.zeros(length, np.int64)
    words[places] = values
    return words


def _read_into(record: Any, packed: Any) -> None:
    for name in packed.dtype.names:
        value = getattr(record, name)
        if is_dataclass(value):
            _read_into(value, packed[name])
        elif isinstance(value, list) and is_dataclass(value[0]):
            for row, packed_row in zip(value, packed[name], strict=False):
                _read_into(row, packed_row)
        else:
            setattr(record, name, packed[name].tolist())


def _policy_signature(machine: Machine) -> Any:
    state = compiler.record_type(machine.state)
    return compiler.procedure(state.typeof("scene"), state.typeof("sealed").dtype, compiler.WORDS, compiler.INT)


def _compiled_policy(machine: Machine, kernel: Kernel, announce: Announce) -> Any:
    if kernel not in _compiled:
        signature = _policy_signature(machine)
        _compiled[kernel] = compiler.compile_kernel(_policy_entry(kernel), signature, kernel.choose, announce)
    return _compiled[kernel]


def _compiled_fights(machine: Machine, announce: Announce) -> Any:
    if machine not in _compiled:
        words, number = compiler.WORDS, compiler.INT
        policies = compiler.tuple_of(compiler.pointer(_policy_signature(machine)), MAX_SIDES)
        minds = compiler.tuple_of(words, MAX_SIDES)
        signature = compiler.procedure(words, words, compiler.SPANS, policies, minds, words, words, *[number] * 4)
        _compiled[machine] = compiler.compile_kernel(_fights_entry(machine), signature, machine.advance, announce)
    return _compiled[machine]


def _policy_entry(kernel: Kernel) -> Callable[..., None]:
    choose, mind_dtype = kernel.choose, dtype_of(kernel.mind)

    def policy(scene: Any, choice: Any, mind: Words, whim: int) -> None:
        choose(scene, choice, mind.view(mind_dtype)[0], whim)

    return policy


def _fights_entry(machine: Machine) -> Callable[..., None]:
    begin, throw, advance = machine.begin, machine.throw, machine.advance
    state_dtype, tally_dtype = dtype_of(machine.state), dtype_of(Tally)

    def fights(
        words: Words,
        start: Words,
        spans: Words,
        policies: Any,
        minds: Any,
        tally: Words,
        endings: Words,
        seed: int,
        first: int,
        count: int,
        settled: int,
    ) -> None:
        state, counts = words.view(state_dtype)[0], tally.view(tally_dtype)[0]
        scene = state.scene
        for number in range(first, first + count):
            for span in range(len(spans)):
                compiler.copy_words(words, start, spans[span, 0], spans[span, 1])
            key, has_chosen = fight_key(seed, number), settled
            row = (number - first) * ending_width(scene)
            if scene.turn == 0 and not scene.ask.by_dice:
                begin(state)
            while scene.outcome == GOING_ON:
                if scene.ask.by_dice:
                    throw(state, key)
                elif has_chosen >> scene.ask.side & 1:
                    has_chosen ^= 1 << scene.ask.side
                else:
                    side = scene.ask.side
                    policies[side](scene, state.sealed[side], minds[side], whim_for(scene, key))
                turn = scene.turn
                advance(state)
                if len(endings):
                    note_leavers(endings, row, scene, turn)
            count_fight(counts, scene)
            if len(endings):
                note_ending(endings, row, scene)

    return fights
