"""From a member's sheet to its record."""

from collections.abc import Mapping
from dataclasses import replace

from planner.core.state import POOLS, UNLIMITED, SideId
from planner.rules.common.setup import TagBits, action_fields, member_fields
from planner.rules.opposed import state
from planner.rules.opposed.sheet import UNARMED, OpposedAction, OpposedSheet
from planner.rules.opposed.state import Action, Body, Member
from planner.rules.opposed.stats import health_of

_KINDS = {"mortal": state.MORTAL, "enhanced": state.ENHANCED, "supernatural": state.SUPERNATURAL}


def tenths(metres: float) -> int:
    """A length in metres, in the scene's own units."""
    return round(metres * state.METRE)


def member_record(sheet: OpposedSheet, side: SideId, tag_bits: TagBits, may_frenzy: bool) -> Member:
    """A member's record from its sheet, waiting to arrive."""
    x, y = map(tenths, sheet.at or (0, 0))
    bare_handed = [index for index, action in enumerate(sheet.weapons) if action.is_bare_handed]
    member = Member(
        **member_fields(sheet, side, tag_bits, _base_stats(sheet), _added_stats),
        kind=_KINDS[sheet.nature],
        fights_on=int(sheet.fights_on),
        initiative=sheet.initiative_score,
        speed=tenths(sheet.speed),
        hunger=sheet.starting_hunger or 0,
        rouse_place=0 if sheet.starting_hunger is None else list(sheet.purse).index("rouse"),
        frenzy_dice=0 if sheet.frenzy_dice is None or not may_frenzy else sheet.frenzy_dice + 1,
        fists=max(bare_handed, key=lambda index: sheet.weapons[index].pool.dice(sheet.traits)),
        x=x,
        y=y,
        actions=[_action(sheet, action, tag_bits) for action in sheet.weapons],
    )
    member.boosted = sheet.starting_boosts
    member.body = Body(health=health_of(member, member.boosted), injuries=sheet.injuries)
    set_wounds(member.body, sheet.wounds)
    member.fate = replace(member.body)
    return member


def set_wounds(body: Body, wounds: Mapping[str, int]) -> None:
    """`wounds` counts the boxes of each severity."""
    body.lethal = wounds.get("lethal", 0)
    body.aggravated = body.lethal + wounds.get("aggravated", 0)
    body.superficial = body.aggravated + wounds.get("superficial", 0)


def _action(sheet: OpposedSheet, written: OpposedAction, tag_bits: TagBits) -> Action:
    shots = written.shots or UNLIMITED
    return Action(
        severity=state.SEVERITY_NAMES.index(written.damage or "nothing"),
        is_power=int(written.is_power),
        effect=state.EFFECT_NAMES.index(written.effect),
        lasts=written.lasts or 1,
        amount=written.amount or 1,
        unarmed=int(written.is_unarmed and not written.radius),
        fire=int("fire" in written.tags),
        weapon=state.WEAPON_NAMES.index(written.kind),
        reach=tenths(written.reach),
        radius=tenths(written.radius or 0),
        bonus=written.bonus,
        shots=shots,
        loaded=shots if written.loaded is None else written.loaded,
        ready=int(written.readied if written.radius else written.drawn),
        **action_fields(sheet, written, tag_bits),
    )


def _base_stats(sheet: OpposedSheet) -> list[int]:
    stats, traits = [0] * POOLS, sheet.traits
    stats[state.DODGE] = _dodge_from(sheet, traits)
    stats[state.ARMOR], stats[state.HEALTH] = sheet.armor, sheet.base_health
    stats[state.FISTS] = UNARMED.pool.dice(traits)
    return stats


def _added_stats(sheet: OpposedSheet, adds: Mapping[str, int]) -> list[int]:
    stats = [0] * POOLS
    stats[state.DODGE] = _dodge_from(sheet, adds) + adds.get("dodge", 0) + adds.get("defense", 0)
    stats[state.ARMOR], stats[state.DAMAGE] = adds.get("armor", 0), adds.get("damage", 0)
    stats[state.MENDING] = adds.get("mending", 0)
    stats[state.HEALTH], stats[state.FISTS] = sheet.added_health(adds), UNARMED.pool.added_by(adds)
    return stats


def _dodge_from(sheet: OpposedSheet, traits: Mapping[str, int]) -> int:
    return traits.get("dexterity", 0) + traits.get("athletics", 0) if sheet.dodge is None else 0
