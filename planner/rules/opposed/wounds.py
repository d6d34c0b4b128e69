"""From a margin to marked boxes, and from those to going down or dying."""

from collections.abc import Mapping
from dataclasses import replace

from planner.core.boosts import claws_of, is_weak_to, stat
from planner.core.records import assign, rule
from planner.core.state import DEAD, DOWN, FIGHTING, Bits, Flag
from planner.rules.opposed import state
from planner.rules.opposed.state import Action, Body, Hit, Member

INJURY_MARGIN = 5
LETHAL_TO_KILL_ENHANCED = 3

Terms = tuple[int, int, int]
"""An attack's severity and its bonus to damage, and its target's armor."""


@rule
def severity_on(action: Action, target: Member, claws: int = 0) -> int:
    """The damage that an action deals to this target, after its immunities, its weaknesses and the user's claws."""
    if action.tags & target.immune_to or not action.severity:
        return state.NO_HARM
    return (
        state.LETHAL
        if is_weak_to(target, target.boosted, action.tags)
        else max(action.severity, claws * action.unarmed)
    )


@rule
def terms_of(attacker: Member, boosts: Bits, index: int, target: Member, target_boosts: Bits) -> Terms:
    """What an action does to a target, whatever the margin."""
    action = attacker.actions[index]
    bonus, armor = action.bonus + stat(attacker, boosts, state.DAMAGE), stat(target, target_boosts, state.ARMOR)
    return severity_on(action, target, claws_of(attacker, boosts)), bonus, armor


@rule
def weigh(hit: Hit, terms: Terms, margin: int) -> None:
    """Fill in `hit` with what a win by this margin does, after armor."""
    hit.severity, bonus, armor = terms
    points = max(margin + bonus, 0) if hit.severity else 0
    softened = max(min(points, armor), 0)
    hit.points, hit.softened = points - softened, softened * (hit.severity > state.SUPERFICIAL)
    hit.injury = int(hit.severity != state.NO_HARM and margin >= INJURY_MARGIN)


@rule
def _mark_over(body: Body, severity: int, points: int) -> None:
    superficial = body.superficial + points * (severity == state.SUPERFICIAL)
    aggravated = body.aggravated + points * (severity == state.AGGRAVATED) + max(superficial - body.health, 0)
    lethal = body.lethal + points * (severity == state.LETHAL) + max(aggravated - body.health, 0)
    body.lethal = min(lethal, body.health)
    body.aggravated = max(min(aggravated, body.health), body.lethal)
    body.superficial = max(min(superficial, body.health), body.aggravated)


@rule
def _fill(body: Body, severity: int, points: int) -> None:
    fitting = min(points, body.health - body.superficial)
    body.superficial += fitting
    body.aggravated += fitting * (severity >= state.AGGRAVATED)
    body.lethal += fitting * (severity == state.LETHAL)
    raised = min(points - fitting, body.health - body.aggravated)
    body.aggravated += raised
    body.lethal = min(body.lethal + points - fitting - raised, body.health)


@rule
def mark(body: Body, fills: Flag, severity: int, points: int) -> None:
    """Mark points of damage on a track, in the way that the `track` option says."""
    if fills and severity:
        _fill(body, severity, points)
    else:
        _mark_over(body, severity, points)


@rule
def suffer(body: Body, fills: Flag, hit: Hit) -> None:
    """The worse points go first, so that one hit does not mark over itself."""
    mark(body, fills, hit.severity, hit.points)
    if hit.softened:
        mark(body, fills, hit.severity - 1, hit.softened)
    body.injuries += hit.injury


@rule
def mend(body: Body, boxes: int) -> None:
    """Heal boxes that hold only Superficial damage."""
    body.superficial = max(body.superficial - max(boxes, 0), body.aggravated)


@rule
def resize(body: Body, fills: Flag, health: int) -> None:
    """Change a track's length, and mark its wounds again from the worst."""
    lethal, aggravated, superficial = body.lethal, body.aggravated - body.lethal, body.superficial - body.aggravated
    body.health, body.superficial, body.aggravated, body.lethal = health, 0, 0, 0
    mark(body, fills, state.LETHAL, lethal)
    mark(body, fills, state.AGGRAVATED, aggravated)
    mark(body, fills, state.SUPERFICIAL, superficial)


@rule
def lengthen(member: Member, boxes: int) -> None:
    """Add or take away empty boxes. Its fate keeps those that the damage to come has marked."""
    member.body.health += boxes
    member.fate.health = max(member.body.health, member.fate.superficial)


@rule
def status_of(member: Member, body: Body) -> int:
    """The status that these wounds give a member of its kind."""
    if member.kind == state.MORTAL:
        deadly, is_down = 1, body.superficial >= body.health
    elif member.kind == state.ENHANCED:
        deadly, is_down = LETHAL_TO_KILL_ENHANCED, body.aggravated >= body.health
    else:
        deadly, is_down = (body.health + 1) // 2, body.aggravated >= body.health and not member.fights_on
    return DEAD if body.lethal >= deadly else DOWN if is_down else FIGHTING


@rule
def _status_after(target: Member, fills: Flag, hit: Hit, scratch: Body) -> int:
    assign(scratch, target.fate)
    suffer(scratch, fills, hit)
    return status_of(target, scratch)


@rule
def pull(hit: Hit, target: Member, fills: Flag, must_spare: bool, scratch: Body) -> None:
    """Lessen a killing blow until it does not kill. Unless it must spare, only if that still puts the target out."""
    points, softened = hit.points, hit.softened
    while hit.points + hit.softened and _status_after(target, fills, hit, scratch) == DEAD:
        hit.points, hit.softened = max(hit.points - 1, 0), hit.softened - (hit.points == 0)
    if not must_spare and _status_after(target, fills, hit, scratch) == FIGHTING:
        hit.points, hit.softened = points, softened


@rule
def points_to_fell(member: Member, body: Body, fills: Flag, severity: int, scratch: Body) -> int:
    """The points of one severity that would put a member out. `scratch` is left as they would leave it."""
    assign(scratch, body)
    points = 0
    while status_of(member, scratch) == FIGHTING:
        mark(scratch, fills, severity, 1)
        points += 1
    return points


@rule
def wear_of(member: Member) -> tuple[int, int]:
    """A member's marked boxes, and how far its Hunger is from the most."""
    return member.body.superficial, (state.MOST_HUNGER - member.hunger) * (member.rouse_place > 0)


def waiting_for(member: Member, fills: Flag) -> dict[int, int]:
    """By severity, from the worst, the points of damage that would bring a member's `body` up to its `fate`."""
    body, waiting = replace(member.body), dict.fromkeys((state.LETHAL, state.AGGRAVATED, state.SUPERFICIAL), 0)
    for severity in waiting:
        while getattr(body, state.SEVERITY_NAMES[severity]) < getattr(member.fate, state.SEVERITY_NAMES[severity]):
            mark(body, fills, severity, 1)
            waiting[severity] += 1
    return waiting


def await_damage(member: Member, fills: Flag, waiting: Mapping[int, int]) -> None:
    """Make a member's fate its body as it is now, with these points to come. Injuries to come stay."""
    member.fate = replace(member.body, injuries=member.fate.injuries)
    for severity, points in waiting.items():
        mark(member.fate, fills, severity, points)
