"""The part of a member's record, and of an action's, that every rule set has."""

from planner.rules.boosts import DERIVED, PURSE_SIZE, STAT_COUNT, UNLIMITED, Boost
from planner.rules.limits import MAX_BOOSTS
from planner.rules.records import numbers, record, rows


@record
class ActionRecord:
    tags: int = 0
    uses: int = UNLIMITED
    has_cost: int = 0
    cost: list[int] = numbers(PURSE_SIZE)


@record
class MemberRecord:
    """A rule set adds `actions`, and a `body` that has `status` and `health`."""

    key: int = 0
    side: int = 0
    arrives: int = 1
    surprised: int = 0
    cover: int = 0
    dodge: int = DERIVED
    weak_to: int = 0
    immune_to: int = 0
    withdrawing: int = 0
    hurried: int = 0
    """The Storyteller has it go sooner in this turn, or later."""
    worst_wounds: int = 0
    last_stores: int = 0
    """These two tell a fight that is being decided from one that has stalled."""
    action_count: int = 0
    boost_count: int = 0
    purse: list[int] = numbers(PURSE_SIZE)
    stats: list[int] = numbers(STAT_COUNT)
    boosts: list[Boost] = rows(Boost, MAX_BOOSTS)


def is_full_member(member: object) -> bool:
    """A rule set with no stores, boosts or tags may have a smaller record of its own."""
    return isinstance(member, MemberRecord)
