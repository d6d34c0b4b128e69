"""From a member's sheet to its record."""

from collections.abc import Callable, Iterable, Mapping

from planner.rules.boosts import DERIVED, POOLS, STAT_COUNT, UNLIMITED, Boost, as_purse
from planner.rules.dice import roller_key
from planner.rules.mass import state
from planner.rules.mass.sheet import MassAction, MassSheet
from planner.rules.mass.state import Action, Body, Member
from planner.rules.mass.stats import health_of
from planner.rules.sheets import added_dice

TagBits = Callable[[Iterable[str]], int]

_REACHES = {"brawl": 2, "melee": 2, "thrown": 10, "firearm": 50}
_LONG_WEAPON = 4
_IN_SIGHT = 50


def member_record(sheet: MassSheet, side: int, tag_bits: TagBits) -> Member:
    actions = [_action(sheet, action, tag_bits) for action in sheet.usable_actions]
    boosts = [
        Boost(lasts=boost.lasts or 0, cost=as_purse(sheet.purse, boost.cost), adds=_added_stats(sheet, boost.adds))
        for boost in sheet.paid_boosts
    ]
    ratings, (x, y) = sheet.ratings, sheet.at or (0, 0)
    standing = _added_stats(sheet, sheet.standing_adds)
    member = Member(
        key=roller_key(sheet.name),
        side=side,
        arrives=sheet.arrives,
        surprised=int(sheet.surprised),
        kind=state.KIND_NAMES.index(sheet.kind),
        stock=sheet.stock or 0,
        focus=state.FOCUS_NAMES.index(sheet.focus),
        celerity=ratings.get("celerity", 0),
        potence=ratings.get("potence", 0),
        fortitude=ratings.get("fortitude", 0),
        blood_a_turn=sheet.blood_and_rate[1],
        solid=int(sheet.solid),
        cover=sheet.cover,
        armor=0 if isinstance(sheet.armor, int) else _bits(sheet.armor, state.ARMOR_NAMES),
        dodge=DERIVED if sheet.dodge is None else sheet.dodge,
        initiative=DERIVED if sheet.initiative is None else sheet.initiative,
        weak_to=tag_bits(sheet.weak_to),
        immune_to=tag_bits(sheet.immune_to),
        x=x,
        y=y,
        purse=as_purse(sheet.purse, sheet.purse),
        stats=[base + added for base, added in zip(_base_stats(sheet), standing, strict=True)],
        action_count=len(actions),
        boost_count=len(boosts),
        actions=actions or [Action()],
        boosts=boosts or [Boost()],
    )
    member.body = Body(health=health_of(member, 0), **sheet.wounds)
    return member


def _bits(chosen: Iterable[str], names: tuple[str, ...]) -> int:
    return sum({1 << names.index(name) for name in chosen})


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
        lasts=written.lasts or int(written.effect == "stun"),
        repeatable=int(written.repeatable),
        in_celerity=int(written.in_celerity),
        uses_physical=traits.get("physical", 0) if traits else int(written.kind == "physical"),
        tags=tag_bits(written.tags),
        uses=UNLIMITED if written.uses is None else written.uses,
        has_cost=int(any(written.cost.values())),
        cost=as_purse(sheet.purse, written.cost),
    )


def _base_stats(sheet: MassSheet) -> list[int]:
    stats, ratings = [0] * STAT_COUNT, sheet.ratings
    for category, name in enumerate(state.CATEGORY_NAMES):
        stats[category] = ratings.get(name, 0)
    stats[state.DODGE] = ratings.get("dodge", 0) if sheet.dodge is None else 0
    stats[state.ARMOR] = sheet.armor if isinstance(sheet.armor, int) else 0
    stats[state.HEALTH] = sheet.base_health
    stats[state.WRESTLING] = max(ratings.get("brawl", 0), ratings.get("melee", 0))
    for index, action in enumerate(sheet.usable_actions):
        stats[POOLS + index] = action.rolled.dice(ratings)
    return stats


def _added_stats(sheet: MassSheet, adds: Mapping[str, int]) -> list[int]:
    stats = [0] * STAT_COUNT
    for which, name in enumerate((*state.CATEGORY_NAMES, "dodge", "armor", "health", "damage", "defense")):
        stats[which] = adds.get(name, 0)
    stats[state.WRESTLING] = adds.get("pool", 0) + max(adds.get("brawl", 0), adds.get("melee", 0))
    for index, action in enumerate(sheet.usable_actions):
        stats[POOLS + index] = added_dice(action.rolled, adds)
    return stats
