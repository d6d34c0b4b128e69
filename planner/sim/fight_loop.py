"""The rule that plays fight after fight inside a kernel."""

from collections.abc import Callable
from typing import Any

from planner.rules.dice import fight_key
from planner.rules.limits import MAX_SIDES
from planner.rules.machine import GOING_ON, Machine, whim_for
from planner.rules.records import numbers, record
from planner.sim.tally import Tally, count_fight, ending_width, note_ending, note_leavers


@record
class Run:
    seed: int = 0
    first: int = 0
    count: int = 0
    settled: int = 0
    """A bit for each side whose next choice is sealed already."""
    wants_endings: int = 0
    span_count: int = 0
    replays: int = 0
    """The fights that these minds have played before."""
    repeats: int = 1
    """How many fights in a row meet the same dice."""
    briefing_count: int = 0
    briefing_start: int = 0
    briefing_width: int = 0
    policies: list[int] = numbers(MAX_SIDES)
    minds: list[int] = numbers(MAX_SIDES)
    """The addresses of each side's kernel, and of its record."""


def copy_words(target: list[int], to: int, source: list[int], start: int, count: int) -> None:
    target[to : to + count] = source[start : start + count]


def call_kernel(address: int, *arguments: Any) -> None:
    raise TypeError("only a kernel can call another")


def fight_loop(machine: Machine) -> tuple[Callable[..., None], tuple[Any, ...]]:
    """With the types of its arguments."""
    begin, throw, advance = machine.begin, machine.throw, machine.advance

    def play(
        run: Run,
        state: Any,
        words: list[int],
        start: list[int],
        spans: list[int],
        briefings: list[int],
        tally: Tally,
        endings: list[int],
    ) -> None:
        """`words` are the state's own, and each fight takes the `spans` of them afresh from `start`.

        The fights take the `briefings` in turn, if there are any.
        """
        scene = state.scene
        for number in range(run.count):
            for span in range(run.span_count):
                copy_words(words, spans[2 * span], start, spans[2 * span], spans[2 * span + 1] - spans[2 * span])
            if run.briefing_count:
                width = run.briefing_width
                copy_words(words, run.briefing_start, briefings, number % run.briefing_count * width, width)
            scene.replays, key = run.replays + number, fight_key(run.seed, run.first + number // run.repeats)
            has_chosen, row = run.settled, number * ending_width(scene)
            if scene.turn == 0 and not scene.ask.by_dice:
                begin(state)
            while scene.outcome == GOING_ON:
                side, turn = scene.ask.side, scene.turn
                if scene.ask.by_dice:
                    throw(state, key)
                elif has_chosen >> side & 1:
                    has_chosen ^= 1 << side
                else:
                    call_kernel(run.policies[side], scene, state.sealed[side], run.minds[side], whim_for(scene, key))
                advance(state)
                if run.wants_endings:
                    note_leavers(endings, row, scene, turn)
            count_fight(tally, scene)
            if run.wants_endings:
                note_ending(endings, row, scene)

    return play, (Run, machine.state, list[int], list[int], list[int], list[int], Tally, list[int])
