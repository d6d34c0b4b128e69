"""A member's record in the words of a character sheet, and roughly how much it threatens another."""

from typing import Any

from planner import words
from planner.core.boosts import claws_of, stat
from planner.core.events import MemberView
from planner.core.state import UNLIMITED, WILLPOWER, MemberId, Names
from planner.rules.common.fight import Fight, Menace
from planner.rules.common.table.views import damage_dealt, price_of, track, view_of
from planner.rules.opposed import ground, state, stats, wounds
from planner.rules.opposed.sheet import UNARMED, OpposedAction, OpposedSheet
from planner.rules.opposed.state import METRE, Body, Member, State

MARKS = {"superficial": "/", "aggravated": "X", "lethal": "*"}
PACE = 2 * ground.USUAL_SPEED
_SUCCESSES_A_DIE = 0.55
_MOST_FROM_ONE_BLOW = 0.7


def _wounds(body: Body) -> dict[str, int]:
    milder = {"superficial": body.superficial - body.aggravated, "aggravated": body.aggravated - body.lethal}
    return milder | {"lethal": body.lethal}


def track_of(body: Body) -> str:
    """A health track as text."""
    return track(MARKS, _wounds(body), body.health)


def in_metres(x: int, y: int) -> tuple[float, float]:
    """A point of the scene, in metres."""
    return x / METRE, y / METRE


def weapon_name(names: Names, who: MemberId, index: int) -> str:
    """The name of a member's action, or that of its fists if they are not on its sheet."""
    return (*names.actions[who], UNARMED.name)[index]


def member_view(fight: Fight[OpposedSheet, State], who: MemberId) -> MemberView:
    """One member as it stands now."""
    member, conditions = fight.state.scene.members[who], fight.referee.notes(who)
    to_come = [f"{track_of(member.fate)} at the turn's end"] * (_wounds(member.fate) != _wounds(member.body))
    weapons = zip(fight.sheets[who].usable_actions, member.actions, strict=False)
    shots = [f"{written.name} {each.loaded}/{each.shots}" for written, each in weapons if each.shots != UNLIMITED]
    at = in_metres(member.x, member.y) if fight.is_mapped else None
    return view_of(fight, who, _wounds(member.body), to_come + conditions + shots, member.boosted, at)


def derived_values(fight: Fight[OpposedSheet, State], who: MemberId) -> dict[str, Any]:
    """What `check` shows of a member: its Health, its defences and each action's pool."""
    member, sheet = fight.state.scene.members[who], fight.sheets[who]
    return {
        "kind": sheet.nature,
        "health": member.body.health,
        "dodge": max(stats.dodge_pool(member, 0, state.BRAWL, 0), 1),
        "initiative": member.initiative,
        "willpower": member.purse[WILLPOWER],
        "armor": stat(member, 0, state.ARMOR),
        "cover": member.cover,
        "injuries": member.body.injuries,
        "hunger": member.hunger,
        "actions": [
            {
                "name": action.name,
                "pool": max(stats.weapon_pool(member, 0, index), 1),
                "does": describe(action, member, index),
            }
            for index, action in enumerate(sheet.usable_actions)
        ],
    }


def describe(written: OpposedAction, member: Member, index: int) -> str:
    """What an action does and costs, in a few words."""
    action = member.actions[index]
    damage = damage_dealt(written, OpposedSheet.DAMAGE_TYPES, claws_of(member, member.boosted))
    parts = [f"{damage or written.effect}" + (f" {written.bonus:+}" if written.bonus else "")]
    parts += [f"for {words.counted(written.lasts, 'turn')}"] if written.lasts else []
    parts += [words.counted(action.amount, "box", "boxes")] * (written.effect == "heal")
    parts += [f"{'power' if written.is_power else written.kind} {written.reach:g} m"] * (written.effect != "hide")
    parts += [f"radius {written.radius:g} m"] if written.radius else []
    parts += [f"{action.loaded} of {words.counted(action.shots, 'shot')}"] if written.shots else []
    parts += [] if action.ready or written.radius else ["not drawn"]
    return ", ".join(parts + price_of(written, action.uses))


def menace(fight: Fight[OpposedSheet, State], who: MemberId, target: MemberId) -> Menace:
    """Roughly how much of a target's Health a member would take in a turn, and how far off it is."""
    scene = fight.state.scene
    member, other = scene.members[who], scene.members[target]
    harm, reach = 0.0, 0
    for index, action in enumerate(member.actions[: stats.weapon_count(member)]):
        if severity := wounds.severity_on(action, other, claws_of(member, member.boosted)):
            pool = stats.weapon_pool(member, member.boosted, index)
            # Dodge runs out, and even a poor pool sometimes wins.
            margin = _SUCCESSES_A_DIE * max(pool - stats.dodge_pool(other, other.boosted, action.weapon, 0) / 2, 0.5)
            needed = max(wounds.points_to_fell(other, other.body, scene.fills, severity, Body()), 1)
            harm, reach = max(harm, 2 * min(margin / needed, _MOST_FROM_ONE_BLOW)), max(reach, action.reach)
    return Menace(harm, max(ground.distance(member, other) - reach, 0) / max(2 * member.speed, 1))
