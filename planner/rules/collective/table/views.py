"""A member's record in the words of a character sheet, and roughly how much it threatens another."""

from typing import Any

from planner import words
from planner.core.boosts import claws_of
from planner.core.events import MemberView
from planner.core.state import POOLS, WILLPOWER, MemberId
from planner.rules.collective import effects, state, stats
from planner.rules.collective.conditions import INFLICTED
from planner.rules.collective.sheet import CollectiveAction, CollectiveSheet
from planner.rules.collective.state import Body, Member, State
from planner.rules.collective.wounds import points_to_fell, wound_penalty
from planner.rules.common.fight import Fight, Menace
from planner.rules.common.table.views import damage_dealt, price_of, track, view_of

MARKS = {"bashing": "/", "lethal": "X", "aggravated": "*"}
_SUCCESSES_A_DIE = 1 / 3
# An effect that deals no damage counts as this much of one that does.
_HINDRANCE = 0.5


def _wounds(body: Body) -> dict[str, int]:
    return {"bashing": body.bashing, "lethal": body.lethal, "aggravated": body.aggravated}


def track_of(body: Body) -> str:
    """A health track as text."""
    return track(MARKS, _wounds(body), body.health)


def member_view(fight: Fight[CollectiveSheet, State], who: MemberId) -> MemberView:
    """One member as it stands now."""
    member, conditions = fight.state.scene.members[who], fight.referee.notes(who)
    penalty = wound_penalty(member, member.body)
    is_late = fight.state.scene.ask.step > state.DECLARE
    now = {"held this turn": member.is_held, "hidden this turn": member.is_hidden}
    notes = [f"-{penalty} from wounds"] * bool(penalty) + conditions + [each for each in now if is_late and now[each]]
    return view_of(fight, who, _wounds(member.body), notes, member.boosted)


def derived_values(fight: Fight[CollectiveSheet, State], who: MemberId) -> dict[str, Any]:
    """What `check` shows of a member: its Health, its defences and each action's pool."""
    member, sheet = fight.state.scene.members[who], fight.sheets[who]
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
        "vitae_a_turn": member.vitae_a_turn * bool(member.vampire or member.purse[state.VITAE]),
        "wound_penalty": wound_penalty(member, member.body),
        "actions": [
            {
                "name": action.name,
                "pool": max(member.stats[POOLS + index], 1),
                "does": describe(action, member, index),
            }
            for index, action in enumerate(sheet.usable_actions)
        ],
    }


def describe(action: CollectiveAction, member: Member, index: int) -> str:
    """What an action does and costs, in a few words."""
    damage = damage_dealt(action, CollectiveSheet.DAMAGE_TYPES, claws_of(member, member.boosted))
    parts = [f"{action.effect} at {action.needs}" if action.needs else str(damage or action.effect)]
    parts += [f"for {words.counted(action.lasts, 'turn')}"] if action.lasts else []
    parts += ["firearm"] if action.weapon == "firearm" else []
    return ", ".join(parts + price_of(action, member.actions[index].uses))


def menace(fight: Fight[CollectiveSheet, State], who: MemberId, target: MemberId) -> Menace:
    """Roughly how much of a target's Health a member would take in a turn, and how far off it is."""
    scene = fight.state.scene
    member, other, harms = scene.members[who], scene.members[target], [0.0]
    for index, action in enumerate(member.actions[: member.action_count]):
        effect = effects.effect_on(action, other, claws_of(member, member.boosted))
        successes = stats.pool_of(member, member.boosted, member.body, index) * _SUCCESSES_A_DIE
        if effects.is_damage(effect):
            harms.append(successes / max(points_to_fell(other.body, effect), 1))
        elif effect in INFLICTED and not effects.is_helpful(effect):
            harms.append(_HINDRANCE * successes / other.body.health)
    return Menace(max(harms))
