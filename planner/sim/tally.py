"""Counts over many fights. They are whole numbers, so the order in which they are added cannot matter."""

from typing import Any

from planner.rules.limits import MAX_MEMBERS, MAX_SIDES, MAX_TURNS
from planner.rules.machine import FLED, STALEMATE, WIN, is_as_good_as_dead
from planner.rules.records import numbers, record, rule

STATUS_COUNT = FLED + 1


@record
class Tally:
    fights: int = 0
    outcomes: list[int] = numbers(STALEMATE + 1)
    team_wins: list[int] = numbers(MAX_SIDES)
    lengths: list[int] = numbers(MAX_TURNS + 1)
    statuses: list[int] = numbers(MAX_MEMBERS * STATUS_COUNT)
    """How often each member ended in each status."""
    down_and_beaten: list[int] = numbers(MAX_MEMBERS)


@rule
def count_fight(tally: Tally, scene: Any) -> None:
    tally.fights += 1
    tally.outcomes[scene.outcome] += 1
    tally.lengths[scene.turn] += 1
    if scene.outcome == WIN:
        tally.team_wins[scene.winner] += 1
    for who in range(scene.member_count):
        tally.statuses[who * STATUS_COUNT + scene.members[who].body.status] += 1
        tally.down_and_beaten[who] += is_as_good_as_dead(scene, who)
