"""The fields of a member's and an action's record that every rule set fills in alike."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from planner.rules.boosts import DERIVED, UNLIMITED, Boost, as_purse
from planner.rules.dice import roller_key
from planner.rules.sheets import BaseAction, Sheet

TagBits = Callable[[Iterable[str]], int]
AddedStats = Callable[[Mapping[str, int]], list[int]]


def member_fields(sheet: Sheet, side: int, tag_bits: TagBits, base: list[int], added: AddedStats) -> dict[str, Any]:
    """`added` turns a boost's `adds` into stats. Boosts that are always on are folded into the base."""
    boosts = [
        Boost(lasts=boost.lasts or 0, cost=as_purse(sheet.purse, boost.cost), adds=added(boost.adds))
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
        "stats": [own + more for own, more in zip(base, added(sheet.standing_adds), strict=True)],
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
