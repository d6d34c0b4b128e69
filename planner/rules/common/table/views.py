"""What every rule set shows of a member in the same way."""

from collections.abc import Mapping, Sequence
from typing import Any

from planner import words
from planner.core.events import MemberView
from planner.core.state import FIGHTING, STATUS_NAMES, UNLIMITED, WAITING, Bits, MemberId
from planner.model.sheets import BaseAction
from planner.rules.common.fight import Fight


def track(marks: Mapping[str, str], wounds: Mapping[str, int], health: int) -> str:
    """`marks` has the sign for each damage type, from the mildest."""
    return words.boxes({mark: wounds[kind] for kind, mark in reversed(list(marks.items()))}, health)


def view_of(
    fight: Fight[Any, Any],
    who: MemberId,
    wounds: dict[str, int],
    conditions: Sequence[str],
    boosts: Bits,
    at: tuple[float, float] | None = None,
) -> MemberView:
    """A member's view, from its wounds by damage type, its notes and the boosts that it has on."""
    member, sheet = fight.state.scene.members[who], fight.sheets[who]
    status, health = member.body.status, member.body.health
    notes = []
    if status == FIGHTING or (status == WAITING and member.arrives == 1):
        notes = [f"at {words.point(at)}"] if at else []
        notes += [*conditions, *sheet.notes(boosts, member.purse)]
    elif status == WAITING:
        notes = [f"arrives on turn {member.arrives}", *conditions]
    side, drawn = fight.names.sides[member.side], track(fight.MARKS, wounds, health)
    return MemberView(sheet.name, side, STATUS_NAMES[status], health, wounds, drawn, tuple(notes), at)


def damage_dealt(action: BaseAction, damage_types: Sequence[str], claws: int) -> str | None:
    """An action's kind of damage, with the claws that its user has out."""
    written: str | None = getattr(action, "damage", None)
    has_claws = claws and action.is_unarmed
    return max(written, damage_types[claws - 1], key=damage_types.index) if written and has_claws else written


def price_of(action: BaseAction, uses: int) -> list[str]:
    """An action's limits and tags, the uses that it has left, and its cost."""
    left = [] if uses == UNLIMITED else [words.counted(uses, "use")]
    terms = {
        f"resisted by {action.resisted_by and action.resisted_by.written}": action.resisted_by,
        f"only against {action.against}": action.against,
        "only on one who is held": getattr(action, "needs_hold", False),
        f"drains {action.drain}": action.drain,
    }
    return [
        *(term for term, applies in terms.items() if applies),
        *action.tags,
        *left,
        *([words.cost(action.cost)] if any(action.cost.values()) else []),
    ]
