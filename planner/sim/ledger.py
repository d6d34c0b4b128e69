"""Keeping account of how a practice fight stands in each round, and of its luck.

A roll counts for more, the closer the fight is when it is made. A fight that is as good as won is called, which means
that it is not played out. Rows and weights are in `UNIT`s.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from planner.core.dice import below
from planner.core.luck import KINDS, Luck
from planner.core.machine import is_in_the_fight
from planner.core.records import copy_words, numbers, part, record, rule
from planner.core.state import WILLPOWER, BaseScene
from planner.jit.layout import Words
from planner.limits import MAX_MEMBERS, MAX_SIDES

UNIT = 1 << 20
SIGNS = 5
"""For each member: whether it is in the fight, and if so its wounds in two ways, its blood and its Willpower."""
# In log odds, which is 97%. Earlier calls misjudge plans by several points, since the signs miss so much.
_DECISIVE = int(3.5 * UNIT)


@record
class Ledger:
    luck: Luck = part(Luck)
    turn: int = 0
    phase: int = 0
    moments: int = 0
    standing: int = 0
    signs: list[int] = numbers(SIGNS * MAX_MEMBERS)
    log_odds: list[int] = numbers(MAX_SIDES)
    first_standing: int = 0
    first_log_odds: list[int] = numbers(MAX_SIDES)


class Accounts(NamedTuple):
    """The parts of some fights' rows, in order."""

    signs: Words
    """At one random moment."""
    moments: Words
    log_odds: Words
    """Each side's, at the last moment."""
    luck: Words


def accounts_in(rows: Words, scene: BaseScene) -> Accounts:
    signs, luck = SIGNS * scene.member_count, -KINDS * scene.member_count
    return Accounts(rows[:, :signs], rows[:, signs : signs + 1], rows[:, signs + 1 : luck], rows[:, luck:])


@rule
def ledger_width(scene: BaseScene) -> int:
    """The numbers in one fight's row."""
    return int((SIGNS + KINDS) * scene.member_count + 1 + scene.side_count)


@rule
def weigh_the_moment(
    ledger: Ledger, scene: BaseScene, wear: Callable[[Any], tuple[int, int]], weights: list[int]
) -> bool:
    """Once in each round, and True if so. `weights` give each side's log odds from the signs, with a constant first."""
    if ledger.moments and ledger.turn == scene.turn and ledger.phase == scene.phase:
        return False
    ledger.turn, ledger.phase, ledger.moments = scene.turn, scene.phase, ledger.moments + 1
    signs, count, ledger.luck.weight, ledger.standing = ledger.signs, SIGNS * scene.member_count, 0.0, 0
    for who in range(scene.member_count):
        member, at = scene.members[who], SIGNS * who
        is_in, (marked, blood) = int(is_in_the_fight(member.body.status)), wear(member)
        signs[at], signs[at + 1], signs[at + 2] = is_in, is_in * marked, is_in * member.worst_wounds
        signs[at + 3], signs[at + 4] = is_in * blood, is_in * member.purse[WILLPOWER]
        ledger.standing += is_in
    for side in range(scene.side_count):
        log_odds = weights[side * (count + 1)]
        for place in range(count):
            log_odds += weights[side * (count + 1) + 1 + place] * signs[place]
        ledger.log_odds[side] = log_odds
        if ledger.moments == 1:
            ledger.first_log_odds[side], ledger.first_standing = log_odds, ledger.standing
        # This is near to the slope of the logistic curve, and needs no `exp`.
        spread = 1 + (log_odds / UNIT) * (log_odds / UNIT) / 8
        ledger.luck.weight += 1 / (spread * spread)
    return True


@rule
def is_as_good_as_won(ledger: Ledger, scene: BaseScene) -> bool:
    """Someone must have fallen, and a favourite must lead by more than it began with.

    Otherwise the underdog could never find a plan that turns the fight round.
    """
    if ledger.standing >= ledger.first_standing:
        return False
    for side in range(scene.side_count):
        if ledger.log_odds[side] > _DECISIVE + max(ledger.first_log_odds[side], 0):
            return True
    return False


@rule
def sample_the_signs(ledger: Ledger, scene: BaseScene, key: int, rows: list[int], row: int) -> None:
    """By reservoir sampling, so that every moment of a fight is as likely to be the one that is kept."""
    if below(key, ledger.moments, ledger.moments) == 0:
        copy_words(rows, row, ledger.signs, 0, SIGNS * scene.member_count)


@rule
def close_the_ledger(ledger: Ledger, scene: BaseScene, rows: list[int], row: int) -> None:
    """Finish a fight's row, and clear the ledger for the next."""
    at = row + SIGNS * scene.member_count
    rows[at], ledger.moments = ledger.moments, 0
    for side in range(scene.side_count):
        rows[at + 1 + side] = ledger.log_odds[side]
    for place in range(KINDS * scene.member_count):
        rows[at + 1 + scene.side_count + place] = int(UNIT * ledger.luck.sums[place])
        ledger.luck.sums[place] = 0.0
