"""A member's record in the words of a character sheet, and roughly how much it threatens another."""

from typing import Any

from planner import words
from planner.core.boosts import claws_of
from planner.core.events import MemberView
from planner.core.state import WILLPOWER, Bits, MemberId
from planner.rules.common.fight import Fight, Menace
from planner.rules.common.table.views import damage_dealt, price_of, track, view_of
from planner.rules.mass import challenges, ground, legality, state, stats, wounds
from planner.rules.mass.sheet import MassAction, MassSheet
from planner.rules.mass.state import AGGRAVATED, Body, Member, State, Strike

MARKS = {"normal": "/", "aggravated": "*"}
PACE = 2 * ground.STEPS_IN_A_MOVE
# A power that deals no damage counts as this much.
_POWER_DAMAGE = 1


def _wounds(body: Body) -> dict[str, int]:
    return {"normal": body.normal, "aggravated": body.aggravated}


def track_of(body: Body) -> str:
    """A health track as text."""
    return track(MARKS, _wounds(body), body.health)


def maneuver_name(maneuver: Bits) -> str | None:
    """The names of a set of maneuvers, or None if it is empty."""
    return words.listed(words.flagged(state.MANEUVER_NAMES, maneuver)) or None


def member_view(fight: Fight[MassSheet, State], who: MemberId) -> MemberView:
    """One member as it stands now."""
    member, conditions = fight.state.scene.members[who], fight.referee.notes(who)
    notes = ["no simple action"] * wounds.has_wound_penalty(member) + conditions
    at = (member.x, member.y) if fight.is_mapped else None
    return view_of(fight, who, _wounds(member.body), notes, member.form.boosts, at)


def slots_used(member: Member) -> str:
    """Social and Mental slots are listed once they are used."""
    counts = enumerate(zip(state.CATEGORY_NAMES, member.now.targeted, strict=True))
    shown = (f"{name} {used}/{legality.slot_limit(n)}" for n, (name, used) in counts if used or n == state.PHYSICAL)
    return f"Slots: {', '.join(shown)}"


def derived_values(fight: Fight[MassSheet, State], who: MemberId) -> dict[str, Any]:
    """What `check` shows of a member: its Health, its defences and each action's pool."""
    member, sheet = fight.state.scene.members[who], fight.sheets[who]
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
    """What an action does and costs, in a few words."""
    action = member.actions[index]
    damage = damage_dealt(written, MassSheet.DAMAGE_TYPES, claws_of(member, member.form.boosts))
    parts = [written.effect or f"{challenges.damage_of(member, member.form, action)} {damage}"]
    parts += [f"resisted by {written.resist}"] * (written.is_power and stats.is_hostile(action))
    parts += [written.weapon] * (not written.is_power) + ["only if disarmed"] * action.is_fallback
    parts += [f"for {words.counted(written.lasts, 'turn')}"] if written.lasts else []
    parts += [f"burns for {written.burns} a turn"] * bool(written.burns) + [f"{action.amount} boxes"] * (
        written.effect == "heal"
    )
    return ", ".join([*parts, *written.qualities, *price_of(written, action.uses)])


def menace(fight: Fight[MassSheet, State], who: MemberId, target: MemberId) -> Menace:
    """Roughly how much of a target's Health a member would take in a turn, and how far off it is."""
    scene = fight.state.scene
    member, other, strike = scene.members[who], scene.members[target], Strike()
    harm, reach = 0.0, 0
    for index, action in enumerate(member.actions[: member.action_count]):
        if stats.is_hostile(action) and not action.is_fallback and not challenges.is_immune(other, action):
            challenges.weigh(scene, strike, member, member.form, index, other, other.form, 0)
            damage = strike.normal + strike.aggravated if action.effect <= AGGRAVATED else _POWER_DAMAGE
            # Two throws in three go to the greater pool.
            harm, reach = max(harm, damage * (1 + (strike.attack > strike.defense)) / 3), max(reach, action.reach)
    harm *= (1 + stats.extra_rounds(member.celerity)) / max(wounds.boxes_left(other), 1)
    return Menace(harm, max(ground.distance(member, other) - reach, 0) / PACE if scene.mapped else 0)
