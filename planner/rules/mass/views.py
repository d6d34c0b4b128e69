"""A member's record in the words of a character sheet."""

from typing import Any

from planner.rules import words
from planner.rules.boosts import UNLIMITED, WILLPOWER
from planner.rules.events import MemberView
from planner.rules.machine import FIGHTING, NOBODY, STATUS_NAMES, WAITING
from planner.rules.mass import permits, state, stats, strikes
from planner.rules.mass.sheet import MassAction, MassSheet
from planner.rules.mass.state import Body, Member, Scene


def track_of(body: Body) -> str:
    return words.boxes({"*": body.aggravated, "/": body.normal}, body.health)


def maneuver_name(maneuver: int) -> str | None:
    return words.listed(words.flagged(state.MANEUVER_NAMES, maneuver)) or None


def member_view(scene: Scene, member: Member, sheet: MassSheet, side: str) -> MemberView:
    body, notes = member.body, []
    if body.status == FIGHTING or (body.status == WAITING and member.arrives == 1):
        facts = {
            f"at ({member.x}, {member.y})": scene.mapped,
            "no simple action": stats.has_wound_penalty(member),
            "prone": member.prone,
            "blind": member.blind,
            "held": member.held_by != NOBODY,
            "disarmed": any(action.readiness == state.DROPPED for action in member.actions),
            "stunned": member.stunned_until >= scene.turn > 0,
            "Majesty": scene.turn and permits.has_majesty(scene, member),
            f"+{member.form.physical} Physical": member.form.physical,
        }
        notes = [fact for fact, holds in facts.items() if holds] + sheet.notes(member.form.boosts, member.purse)
    elif body.status == WAITING:
        notes = [f"arrives on turn {member.arrives}"]
    wounds = {"normal": body.normal, "aggravated": body.aggravated}
    return MemberView(sheet.name, side, STATUS_NAMES[body.status], body.health, wounds, track_of(body), tuple(notes))


def derived_values(member: Member, sheet: MassSheet) -> dict[str, Any]:
    form, willpower = member.form, member.purse[WILLPOWER]
    return {
        "kind": sheet.kind,
        "stock": member.stock,
        "health": member.body.health,
        "initiative": stats.initiative_of(member),
        "dodge": stats.dodge_pool(member, form),
        "social_defense": stats.attribute(member, form, state.SOCIAL) + willpower,
        "mental_defense": stats.attribute(member, form, state.MENTAL) + willpower,
        "willpower": willpower,
        "blood": member.purse[state.BLOOD],
        "actions": [
            {
                "name": action.name,
                "pool": stats.attack_pool(member, form, index),
                "does": describe(action, member, index),
            }
            for index, action in enumerate(sheet.usable_actions)
        ],
    }


def describe(written: MassAction, member: Member, index: int) -> str:
    action = member.actions[index]
    parts = [written.effect or f"{strikes.damage_of(member, member.form, action)} {written.damage}"]
    parts += [f"resisted by {written.resist}"] * (written.is_power and written.effect != "majesty")
    parts += [written.weapon] * (not written.is_power)
    parts += [*written.qualities, *written.tags]
    parts += [] if action.uses == UNLIMITED else [words.counted(action.uses, "use")]
    parts += [words.cost(written.cost)] * action.has_cost
    return ", ".join(parts)
