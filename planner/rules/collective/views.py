"""A member's record in the words of a character sheet."""

from typing import Any

from planner.rules import words
from planner.rules.boosts import POOLS, UNLIMITED, WILLPOWER
from planner.rules.collective import state, stats
from planner.rules.collective.sheet import CollectiveAction, CollectiveSheet
from planner.rules.collective.state import Body, Member
from planner.rules.collective.wounds import wound_penalty
from planner.rules.events import MemberView
from planner.rules.machine import FIGHTING, STATUS_NAMES, WAITING


def track_of(body: Body) -> str:
    return words.boxes({"*": body.aggravated, "X": body.lethal, "/": body.bashing}, body.health)


def member_view(member: Member, sheet: CollectiveSheet, side: str) -> MemberView:
    body = member.body
    wounds = {"bashing": body.bashing, "lethal": body.lethal, "aggravated": body.aggravated}
    notes: list[str] = []
    if body.status == FIGHTING or (body.status == WAITING and member.arrives == 1):
        notes = _conditions(member) + sheet.notes(member.boosted, member.purse)
    elif body.status == WAITING:
        notes = [f"arrives on turn {member.arrives}"]
    return MemberView(sheet.name, side, STATUS_NAMES[body.status], body.health, wounds, track_of(body), tuple(notes))


def derived_values(member: Member, sheet: CollectiveSheet) -> dict[str, Any]:
    return {
        "kind": sheet.kind,
        "health": member.body.health,
        "defense": stats.own_defense(member, 0),
        "dodge": stats.dodging_defense(member, 0),
        "armor": stats.armor_of(member, 0),
        "cover": member.cover,
        "initiative": member.initiative,
        "willpower": member.purse[WILLPOWER],
        "vitae": member.purse[state.VITAE],
        "wound_penalty": wound_penalty(member, member.body),
        "actions": [
            {
                "name": action.name,
                "pool": max(member.stats[POOLS + index], 1),
                "does": describe(action, member.actions[index].uses),
            }
            for index, action in enumerate(sheet.usable_actions)
        ],
    }


def describe(action: CollectiveAction, uses: int) -> str:
    parts = [f"{action.effect} at {action.needs}" if action.needs else str(action.damage or action.effect)]
    parts += [f"for {words.counted(action.lasts, 'turn')}"] if action.lasts else []
    parts += ["firearm"] if action.weapon == "firearm" else []
    parts += action.tags
    parts += [] if uses == UNLIMITED else [words.counted(uses, "use")]
    parts += [words.cost(action.cost)] if any(action.cost.values()) else []
    return ", ".join(parts)


def _conditions(member: Member) -> list[str]:
    body, penalty = member.body, wound_penalty(member, member.body)
    conditions = {
        f"-{penalty} from wounds": penalty,
        "cannot act": body.stunned,
        f"weakened by {body.weakened}": body.weakened,
        "exposed": body.exposed,
    }
    return [condition for condition, applies in conditions.items() if applies]
