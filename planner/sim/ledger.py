"""Keeping account of each compiled fight's luck. A roll counts for more, the closer the fight is when it is made.

A fight's row has the signs of how it stood at one random moment, and then its luck. Rows and weights are in `UNIT`s.
"""

from collections.abc import Callable
from typing import Any

from planner.core.dice import below
from planner.core.luck import KINDS, Luck
from planner.core.machine import is_in_the_fight
from planner.core.records import copy_words, numbers, part, record, rule
from planner.core.state import WILLPOWER, BaseScene
from planner.limits import MAX_MEMBERS

UNIT = 1 << 20
SIGNS = 5
"""For each member: whether it is in the fight, and if so its wounds in two ways, its blood and its Willpower."""


@record
class Ledger:
    luck: Luck = part(Luck)
    turn: int = 0
    phase: int = 0
    moments: int = 0
    signs: list[int] = numbers(SIGNS * MAX_MEMBERS)


@rule
def ledger_width(scene: BaseScene) -> int:
    """The numbers in one fight's row."""
    return int((SIGNS + KINDS) * scene.member_count)


@rule
def weigh_the_moment(
    ledger: Ledger, scene: BaseScene, wear: Callable[[Any], tuple[int, int]], weights: list[int]
) -> bool:
    """Once in each round, and True if so. `weights` give each side's log odds from the signs, with a constant first."""
    if ledger.moments and ledger.turn == scene.turn and ledger.phase == scene.phase:
        return False
    ledger.turn, ledger.phase, ledger.moments = scene.turn, scene.phase, ledger.moments + 1
    signs, count, ledger.luck.weight = ledger.signs, SIGNS * scene.member_count, 0.0
    for who in range(scene.member_count):
        member, at = scene.members[who], SIGNS * who
        is_in, (marked, blood) = int(is_in_the_fight(member.body.status)), wear(member)
        signs[at], signs[at + 1], signs[at + 2] = is_in, is_in * marked, is_in * member.worst_wounds
        signs[at + 3], signs[at + 4] = is_in * blood, is_in * member.purse[WILLPOWER]
    for side in range(scene.side_count):
        log_odds = weights[side * (count + 1)]
        for place in range(count):
            log_odds += weights[side * (count + 1) + 1 + place] * signs[place]
        # This is near to the slope of the logistic curve, and needs no `exp`.
        spread = 1 + (log_odds / UNIT) * (log_odds / UNIT) / 8
        ledger.luck.weight += 1 / (spread * spread)
    return True


@rule
def sample_the_signs(ledger: Ledger, scene: BaseScene, key: int, rows: list[int], row: int) -> None:
    """By reservoir sampling, so that every moment of a fight is as likely to be the one that is kept."""
    if below(key, ledger.moments, ledger.moments) == 0:
        copy_words(rows, row, ledger.signs, 0, SIGNS * scene.member_count)


@rule
def close_the_ledger(ledger: Ledger, scene: BaseScene, rows: list[int], row: int) -> None:
    """Write a fight's luck in its row, and clear the ledger for the next."""
    ledger.moments = 0
    for place in range(KINDS * scene.member_count):
        rows[row + SIGNS * scene.member_count + place] = int(UNIT * ledger.luck.sums[place])
        ledger.luck.sums[place] = 0.0
