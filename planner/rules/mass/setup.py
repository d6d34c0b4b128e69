"""From a member's sheet to its record."""

from collections.abc import Container, Mapping

from planner.core.state import DERIVED, POOLS, SideId
from planner.rules.common.setup import TagBits, action_fields, member_fields
from planner.rules.mass import state
from planner.rules.mass.sheet import FALLBACK, MassAction, MassSheet
from planner.rules.mass.state import Action, Body, Member
from planner.rules.mass.stats import health_of

_REACHES = {"brawl": 2, "melee": 2, "thrown": 10, "firearm": 50}
_LONG_WEAPON = 4
_IN_SIGHT = 50


def member_record(sheet: MassSheet, side: SideId, tag_bits: TagBits, may_frenzy: bool) -> Member:
    """A member's record from its sheet, waiting to arrive."""
    actions = [_action(sheet, action, tag_bits) for action in sheet.usable_actions]
    ratings, (x, y) = sheet.ratings, sheet.at or (0, 0)
    member = Member(
        **member_fields(sheet, side, tag_bits, _base_stats(sheet), _added_stats),
        kind=state.KIND_NAMES.index(sheet.kind),
        stock=sheet.stock or 0,
        focus=state.FOCUS_NAMES.index(sheet.physical_focus),
        celerity=ratings.get("celerity", 0),
        potence=ratings.get("potence", 0),
        fortitude=ratings.get("fortitude", 0),
        blood_a_turn=sheet.blood_and_rate[1],
        most_blood=sheet.blood_and_rate[0],
        beast=ratings.get("beast_traits", 0) * (may_frenzy and sheet.kind == "vampire"),
        solid=int(sheet.solid),
        armor=0 if isinstance(sheet.armor, int) else _bits(sheet.armor, state.ARMOR_NAMES),
        initiative=DERIVED if sheet.initiative is None else sheet.initiative,
        x=x,
        y=y,
        actions=actions or [Action()],
    )
    member.form.boosts = sheet.starting_boosts
    member.body = Body(health=health_of(member, member.form.boosts), **sheet.wounds)
    return member


def _bits(chosen: Container[str], names: tuple[str, ...]) -> int:
    return sum(1 << place for place, name in enumerate(names) if name in chosen)


def _action(sheet: MassSheet, written: MassAction, tag_bits: TagBits) -> Action:
    reach = _REACHES[written.weapon] if written.kind == "physical" else _IN_SIGHT
    traits = dict(written.rolled.traits)
    return Action(
        effect=state.EFFECT_NAMES.index(written.damage or written.effect),
        category=state.CATEGORY_NAMES.index(written.kind),
        resist=state.CATEGORY_NAMES.index(written.resist.partition("+")[0]),
        resists_with_willpower=int(written.resist != "physical"),
        is_power=int(written.is_power),
        weapon=state.WEAPON_NAMES.index(written.weapon),
        readiness=state.READY if written.drawn else state.SHEATHED,
        qualities=_bits(written.qualities, state.QUALITY_NAMES),
        reach=written.range or max(reach, _LONG_WEAPON * ("reach" in written.qualities)),
        amount=(2 if written.weapon == "firearm" else 1) if written.amount is None else written.amount,
        lasts=written.lasts or int(written.effect in ("stun", "weaken", "command", "hide")),
        repeatable=int(written.repeatable),
        in_celerity=int(written.in_celerity),
        unarmed=int(written.is_unarmed and not written.is_power),
        is_fallback=int(written is FALLBACK),
        fire=int("fire" in written.tags or "incendiary" in written.qualities),
        burns=written.burns,
        limited_blood=0 if written.ignores_blood_limit else written.cost.get("blood", 0),
        uses_physical=traits.get("physical", 0) if traits else int(written.kind == "physical"),
        **action_fields(sheet, written, tag_bits),
    )


def _base_stats(sheet: MassSheet) -> list[int]:
    stats, ratings = [0] * POOLS, sheet.ratings
    for category, name in enumerate(state.CATEGORY_NAMES):
        stats[category] = ratings.get(name, 0)
    stats[state.DODGE] = ratings.get("dodge", 0) if sheet.dodge is None else 0
    stats[state.ARMOR] = sheet.armor if isinstance(sheet.armor, int) else 0
    stats[state.HEALTH] = sheet.base_health
    stats[state.WRESTLING] = max(ratings.get("brawl", 0), ratings.get("melee", 0))
    return stats


def _added_stats(sheet: MassSheet, adds: Mapping[str, int]) -> list[int]:
    stats = [0] * POOLS
    for which, name in enumerate((*state.CATEGORY_NAMES, "dodge", "armor", "health", "damage", "defense")):
        stats[which] = adds.get(name, 0)
    stats[state.WRESTLING] = adds.get("pool", 0) + max(adds.get("brawl", 0), adds.get("melee", 0))
    return stats
