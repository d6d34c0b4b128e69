"""The fields of a member's and an action's record that every rule set fills in alike."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from planner.rules.boosts import DERIVED, UNLIMITED, Boost, as_purse
from planner.rules.dice import roller_key
from planner.rules.limits import MAX_ACTIONS
from planner.rules.sheets import AnySheet, BaseAction, Sheet

TagBits = Callable[[Iterable[str]], int]
AddedStats = Callable[[AnySheet, Mapping[str, int]], list[int]]


def member_fields(
    sheet: AnySheet, side: int, tag_bits: TagBits, base: list[int], added: AddedStats[AnySheet]
) -> dict[str, Any]:
    """`base` has the rule set's own stats, which come before POOLS, and `added` gives what a boost adds to them.

    Boosts that are always on are folded into the member's stats.
    """
    pools = [action.rolled for action in sheet.usable_actions]
    unused = [0] * (MAX_ACTIONS - len(pools))

    def stats_added(adds: Mapping[str, int]) -> list[int]:
        return [*added(sheet, adds), *(pool.added_by(adds) for pool in pools), *unused]

    stats = [*base, *(pool.dice(sheet.ratings) for pool in pools), *unused]
    boosts = [
        Boost(lasts=boost.lasts or 0, cost=as_purse(sheet.purse, boost.cost), adds=stats_added(boost.adds))
        for boost in sheet.paid_boosts
    ]
    return {
        "key": roller_key(sheet.name),
        "side": side,
        "arrives": sheet.arrives,
        "surprised": int(sheet.surprised),
        "cover": sheet.cover,
        "dodge": DERIVED if sheet.dodge is None else sheet.dodge,
        "weak_to": tag_bits(sheet.weak_to),
        "immune_to": tag_bits(sheet.immune_to),
        "purse": as_purse(sheet.purse, sheet.purse),
        "stats": [own + more for own, more in zip(stats, stats_added(sheet.standing_adds), strict=True)],
        "action_count": len(sheet.usable_actions),
        "boost_count": len(boosts),
        "boosts": boosts or [Boost()],
    }


def action_fields(sheet: Sheet, action: BaseAction, tag_bits: TagBits) -> dict[str, Any]:
    return {
        "tags": tag_bits(action.tags),
        "uses": UNLIMITED if action.uses is None else action.uses,
        "has_cost": int(any(action.cost.values())),
        "cost": as_purse(sheet.purse, action.cost),
    }
