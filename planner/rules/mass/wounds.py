"""The wound track."""

from planner.core.records import rule
from planner.rules.mass.state import BLOOD, STAMINA, Body, Member


@rule
def wound(body: Body, normal: int, aggravated: int) -> None:
    """Damage past the last box is lost."""
    body.aggravated += min(aggravated, body.health - body.normal - body.aggravated)
    body.normal += min(normal, body.health - body.normal - body.aggravated)


@rule
def resize(body: Body, health: int) -> None:
    """Change a track's length, and mark its wounds again from the worst."""
    normal, aggravated = body.normal, body.aggravated
    body.health, body.normal, body.aggravated = health, 0, 0
    wound(body, normal, aggravated)


@rule
def boxes_left(member: Member) -> int:
    """The boxes of a member's track that have no mark."""
    return member.body.health - member.body.normal - member.body.aggravated


@rule
def is_in_last_track(member: Member) -> bool:
    """Whether a member with three tracks has a mark in the last."""
    return not member.stock and boxes_left(member) < member.body.health // 3


@rule
def has_wound_penalty(member: Member) -> bool:
    """Whether a member is so hurt that it loses its simple action."""
    return is_in_last_track(member) and member.focus != STAMINA and not (member.fortitude or member.form.raging)


@rule
def wear_of(member: Member) -> tuple[int, int]:
    """A member's marked boxes, and its Blood."""
    return member.body.health - boxes_left(member), member.purse[BLOOD]
