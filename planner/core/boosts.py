"""Boosts and costs, which work alike in every rule set."""

from collections.abc import Iterable, Mapping

from planner.core.records import rare_rule, rule
from planner.core.state import CLAWS, PURSE_SIZE, RESISTANCE, SENSES, UNLIMITED, ActionRecord, Bits, MemberRecord
from planner.limits import MAX_TURNS


def as_purse(resources: Iterable[str], amounts: Mapping[str, int]) -> list[int]:
    """Amounts by name as a purse, which has a place for each of `resources` in order."""
    purse = [amounts.get(resource, 0) for resource in resources]
    return purse + [0] * (PURSE_SIZE - len(purse))


@rare_rule
def _added_by(member: MemberRecord, boosts: Bits, which: int) -> int:
    total = 0
    for boost in range(member.boost_count):
        total += member.boosts[boost].adds[which] * (boosts >> boost & 1)
    return total


@rule
def stat(member: MemberRecord, boosts: Bits, which: int) -> int:
    """One of a member's stats, with what these boosts add to it."""
    return member.stats[which] + (_added_by(member, boosts, which) if boosts else 0)


@rule
def claws_of(member: MemberRecord, boosts: Bits) -> int:
    """The worst damage type that these boosts give a member's brawl attacks, counted from 1, or 0."""
    worst = member.stats[CLAWS]
    for boost in range(member.boost_count if boosts else 0):
        worst = max(worst, member.boosts[boost].adds[CLAWS] * (boosts >> boost & 1))
    return worst


@rare_rule
def _weakened_by(member: MemberRecord, boosts: Bits) -> Bits:
    tags = 0
    for boost in range(member.boost_count):
        tags |= member.boosts[boost].weak_to * (boosts >> boost & 1)
    return tags


@rule
def weaknesses_of(member: MemberRecord, boosts: Bits) -> Bits:
    """The tags that a member is weak to, with those of the form that it is in."""
    return member.weak_to | (_weakened_by(member, boosts) if boosts else 0)


@rule
def is_weak_to(member: MemberRecord, boosts: Bits, tags: Bits) -> bool:
    """Whether one of an action's tags is a weakness of the member."""
    return tags != 0 and tags & weaknesses_of(member, boosts) != 0


@rare_rule
def can_find(member: MemberRecord, boosts: Bits, hidden: MemberRecord) -> bool:
    """Whether a member's senses are keen enough to target one who is hidden."""
    return stat(member, boosts, SENSES) >= max(hidden.concealment, 1)


@rule
def dice_to_resist(action: ActionRecord, target: MemberRecord, boosts: Bits) -> int:
    """The pool with which a target meets a contested power."""
    return max(target.resists[action.resisted_by] + stat(target, boosts, RESISTANCE), 1)


@rule
def spent_boosts(member: MemberRecord) -> Bits:
    """Those that can be had only once in a fight, and have been."""
    spent = 0
    for index in range(member.boost_count):
        spent |= (member.boosts[index].once * (member.boosts[index].last_turn > 0)) << index
    return spent


@rule
def may_switch_on(member: MemberRecord, on: Bits, new: Bits) -> bool:
    """Whether the `new` boosts are all off and not spent, and leave the member in one form at most."""
    forms = 0
    for index in range(member.boost_count if new else 0):
        forms += member.boosts[index].is_form * ((on | new) >> index & 1)
    return new == 0 or (forms <= 1 and new & (on | spent_boosts(member)) == 0)


@rule
def actions_for(member: MemberRecord, boosts: Bits) -> int:
    """What switching these boosts on takes, with 1 for each simple action and 2 for each whole one."""
    total = 0
    for index in range(member.boost_count if boosts else 0):
        total += member.boosts[index].takes * (boosts >> index & 1)
    return total


@rule
def cost_of_boosts(member: MemberRecord, boosts: Bits, resource: int) -> int:
    """What switching these boosts on takes of one resource."""
    total = 0
    for boost in range(member.boost_count):
        if boosts >> boost & 1:
            total += member.boosts[boost].cost[resource]
    return total


@rule
def start_boosts(member: MemberRecord, boosts: Bits, turn: int) -> None:
    """Set the last turn of each of these boosts, as they come on in this turn."""
    for index in range(member.boost_count):
        boost = member.boosts[index]
        if boosts >> index & 1:
            boost.last_turn = turn + boost.lasts - 1 if boost.lasts else MAX_TURNS + 1


@rule
def pay_for_boosts(member: MemberRecord, boosts: Bits, turn: int) -> None:
    """Take the cost of these boosts from the member's purse, and start them."""
    for resource in range(PURSE_SIZE):
        member.purse[resource] -= cost_of_boosts(member, boosts, resource)
    start_boosts(member, boosts, turn)


@rule
def runs_out(member: MemberRecord, boosts: Bits, boost: int, turn: int) -> bool:
    """Whether one of the boosts that are on ends with this turn."""
    return bool(boosts >> boost & 1 and member.boosts[boost].last_turn <= turn)


@rule
def pay_for(member: MemberRecord, index: int) -> None:
    """Take one use of an action, and its cost, from the member."""
    action = member.actions[index]
    if action.uses != UNLIMITED:
        action.uses -= 1
    if action.has_cost:
        for resource in range(PURSE_SIZE):
            member.purse[resource] -= action.cost[resource]


@rule
def can_afford(member: MemberRecord, action: ActionRecord) -> bool:
    """Whether an action has a use left, and the member has its cost."""
    for resource in range(PURSE_SIZE if action.has_cost else 0):
        if action.cost[resource] > member.purse[resource]:
            return False
    return action.uses != 0
