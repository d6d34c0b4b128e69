"""The wound track."""

from planner.core.records import rule
from planner.core.state import DEAD, DOWN, FIGHTING
from planner.rules.collective.state import AGGRAVATED, BASHING, LETHAL, VITAE, Body, Member


@rule
def empty_boxes(body: Body) -> int:
    """The boxes of a track that have no mark."""
    return body.health - body.bashing - body.lethal - body.aggravated


@rule
def wound(body: Body, kind: int, points: int) -> None:
    """Mark points as if one at a time: empty boxes first, then over bashing, then over lethal."""
    into_empty = min(points, empty_boxes(body))
    over_bashing = min(points - into_empty, body.bashing + (into_empty if kind == BASHING else 0))
    if kind == AGGRAVATED:
        body.aggravated += into_empty + over_bashing
    elif kind == LETHAL:
        body.lethal += into_empty + over_bashing
    else:
        body.bashing += into_empty
        body.lethal += over_bashing
    body.bashing -= over_bashing
    over_lethal = min(points - into_empty - over_bashing, body.lethal)
    body.lethal -= over_lethal
    body.aggravated += over_lethal


@rule
def heal(body: Body, points: int) -> None:
    """Remove the mildest wounds. Aggravated ones stay."""
    bashing = min(points, body.bashing)
    body.bashing -= bashing
    body.lethal -= min(points - bashing, body.lethal)


@rule
def heal_bashing(body: Body, points: int) -> None:
    """Remove up to this many bashing wounds, and no others."""
    body.bashing -= min(points, body.bashing)


@rule
def resize(body: Body, health: int) -> None:
    """Change the track's length. Wounds in boxes that go, which are the mildest, are marked again."""
    body.health = health
    excess = -empty_boxes(body)
    if excess <= 0:
        return
    bashing = min(excess, body.bashing)
    lethal = min(excess - bashing, body.lethal)
    aggravated = excess - bashing - lethal
    body.bashing -= bashing
    body.lethal -= lethal
    body.aggravated -= aggravated
    wound(body, AGGRAVATED, aggravated)
    wound(body, LETHAL, lethal)
    wound(body, BASHING, bashing)


@rule
def wound_penalty(member: Member, body: Body) -> int:
    """The dice that a member loses for marks in its last three boxes."""
    return 0 if member.ignores_wounds or body.raging else max(3 - empty_boxes(body), 0)


@rule
def points_to_fell(body: Body, kind: int) -> int:
    """How many more points of this damage leave the track full of lethal or worse."""
    return empty_boxes(body) * (2 if kind == BASHING else 1) + body.bashing


@rule
def status_of(body: Body) -> int:
    """The status that a body's wounds, or a rout, give it."""
    if body.aggravated == body.health:
        return DEAD
    return DOWN if body.routed or points_to_fell(body, LETHAL) == 0 else FIGHTING


@rule
def must_roll_to_stay_up(member: Member, body: Body) -> bool:
    """Whether a member's track is full, and it is of a kind that can then pass out."""
    return empty_boxes(body) == 0 and not member.vampire and not member.ignores_wounds


@rule
def wear_of(member: Member) -> tuple[int, int]:
    """A member's marked boxes, and its Vitae."""
    return member.body.health - empty_boxes(member.body), member.purse[VITAE]
