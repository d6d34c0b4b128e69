"""Distances and moves, in steps. With no positions, everyone is in reach of everyone."""

from planner.core.bounds import kept_in
from planner.core.records import rule
from planner.core.state import FIGHTING, NOBODY
from planner.rules.mass.state import Member, Scene

STEPS_IN_A_MOVE = 3
FEAR_KEEPS_AWAY = 5
WAYS = 9
"""The eight directions, and standing still."""


@rule
def steps_to(member: Member, x: int, y: int) -> int:
    """The steps from a member to a square. A diagonal step counts as one."""
    return max(abs(member.x - x), abs(member.y - y))


@rule
def distance(member: Member, other: Member) -> int:
    """The steps between two members."""
    return steps_to(member, other.x, other.y)


@rule
def stride(scene: Scene, member: Member) -> int:
    """How far one action moves a member."""
    if not scene.mapped or member.held_by != NOBODY:
        return 0
    return 1 if member.prone else STEPS_IN_A_MOVE


@rule
def toward(member: Member, other: Member, steps: int) -> tuple[int, int]:
    """The square that a member reaches by taking up to this many steps toward another."""
    x = member.x + max(min(other.x - member.x, steps), -steps)
    return x, member.y + max(min(other.y - member.y, steps), -steps)


@rule
def heading(scene: Scene, member: Member, way: int, steps: int) -> tuple[int, int]:
    """The square that a member reaches by taking this many steps in one of the WAYS."""
    return kept_in(scene.bounds, member.x + steps * (way % 3 - 1), member.y + steps * (way // 3 - 1))


@rule
def away_from(scene: Scene, member: Member, other: Member, steps: int) -> tuple[int, int]:
    """A move that meets the edge of the ground slides along it."""
    across = int(member.x > other.x) - int(member.x < other.x)
    along = int(member.y > other.y) - int(member.y < other.y)
    return kept_in(scene.bounds, member.x + steps * (across if across or along else 1), member.y + steps * along)


@rule
def feared_near(scene: Scene, member: Member, x: int, y: int) -> int:
    """Someone whom the member fears, and who is too near this square."""
    for who in range(scene.member_count if scene.mapped else 0):
        other = scene.members[who]
        is_feared = member.bonds[who].fears_until >= scene.turn and other.body.status == FIGHTING
        if is_feared and steps_to(other, x, y) < FEAR_KEEPS_AWAY:
            return who
    return NOBODY
