"""From a member's sheet to its record."""

from collections.abc import Mapping

from planner.core.dice import roller_key
from planner.core.state import POOLS, SideId
from planner.rules.collective import state
from planner.rules.collective.conditions import is_all_or_nothing
from planner.rules.collective.sheet import DEFENSE_TRAITS, POWER_TRAITS, CollectiveAction, CollectiveSheet
from planner.rules.collective.state import Action, Body, Member
from planner.rules.collective.stats import health_of
from planner.rules.common.setup import TagBits, action_fields, member_fields

_DEFENSE_STATS = (state.WITS, state.DEXTERITY, state.COMPOSURE)


def member_record(sheet: CollectiveSheet, side: SideId, tag_bits: TagBits, may_frenzy: bool) -> Member:
    """A member's record from its sheet, waiting to arrive."""
    actions = [_action(sheet, action, tag_bits) for action in sheet.usable_actions]
    member = Member(
        **member_fields(sheet, side, tag_bits, _base_stats(sheet), _added_stats),
        vampire=int(sheet.kind == "vampire"),
        ignores_wounds=int(sheet.ignores_wounds),
        regenerate=sheet.regeneration,
        initiative=sheet.initiative_modifier,
        most_vitae=sheet.vitae_and_rate[0],
        vitae_a_turn=sheet.vitae_and_rate[1],
        frenzy_dice=sheet.frenzy_dice * may_frenzy,
        actions=actions or [Action()],
    )
    member.boosted = sheet.starting_boosts
    member.body = Body(health=health_of(member, member.boosted), **sheet.wounds)
    return member


def _action(sheet: CollectiveSheet, written: CollectiveAction, tag_bits: TagBits) -> Action:
    action = Action(
        effect=(effect := state.EFFECT_NAMES.index(written.damage or written.effect)),
        needs=written.needs or int(is_all_or_nothing(effect)),
        lasts=written.lasts or 1,
        firearm=int(written.weapon == "firearm"),
        physical=int(written.is_physical),
        unarmed=int(written.is_unarmed and not written.needs_hold),
        fire=int("fire" in written.tags),
        **action_fields(sheet, written, tag_bits),
    )
    terms = (written.resist, written.against, written.needs_hold, written.drain)
    alike = (action.effect, action.needs, action.lasts, action.firearm, sorted(written.tags), *(terms * any(terms)))
    action.likeness = roller_key(repr(alike))
    return action


def _power(traits: Mapping[str, int]) -> int:
    return max((traits[name] for name in POWER_TRAITS if name in traits), default=0)


def _base_stats(sheet: CollectiveSheet) -> list[int]:
    stats = [0] * POOLS
    stats[state.DEFENSE_BONUS] = _power(sheet.traits) if sheet.defense is None else sheet.defense
    for which, trait in zip(_DEFENSE_STATS, DEFENSE_TRAITS, strict=True):
        stats[which] = sheet.traits[trait] if sheet.defense is None else 0
    stats[state.ARMOR] = sheet.armor
    stats[state.STAMINA], stats[state.HEALTH] = sheet.stamina, sheet.base_health
    return stats


def _added_stats(sheet: CollectiveSheet, adds: Mapping[str, int]) -> list[int]:
    """A boost to a trait reaches only the values that are derived from it."""
    stats = [0] * POOLS
    stats[state.DEFENSE_BONUS] = adds.get("defense", 0) + (_power(adds) if sheet.defense is None else 0)
    for which, trait in zip(_DEFENSE_STATS, DEFENSE_TRAITS, strict=True):
        stats[which] = adds.get(trait, 0) if sheet.defense is None else 0
    stats[state.DODGE_BONUS], stats[state.ARMOR] = adds.get("dodge", 0), adds.get("armor", 0)
    stats[state.STAMINA], stats[state.HEALTH] = adds.get("stamina", 0), sheet.added_health(adds)
    stats[state.DAMAGE] = adds.get("damage", 0)
    return stats
