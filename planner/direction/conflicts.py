"""What can be wrong with a side's direction: unknown names, and orders that cannot both be kept."""

from collections.abc import Iterator
from itertools import permutations

from planner.core.state import NOBODY, MemberId, SideId
from planner.direction.direction import Direction
from planner.direction.lineup import BoundOrder, Lineup
from planner.direction.orders import ATTACK, DEFEND, WITHDRAW, Order
from planner.direction.temperaments import unknown_temperament
from planner.errors import AntagonistError, suggestion
from planner.keys import Problem
from planner.words import flagged


def problems_in(lineup: Lineup, side: SideId, direction: Direction) -> Iterator[Problem]:
    """Each unknown name in a side's direction, and each pair of its orders that cannot both be kept."""
    if problem := unknown_temperament(direction.temperament, lineup.temperaments):
        yield Problem(("temperament",), problem)
    for sheet in (lineup.sheets[who] for who in lineup.own(side)):
        if problem := unknown_temperament(sheet.temperament, lineup.temperaments):
            yield Problem((f'member "{sheet.name}"', "temperament"), problem)
    if direction.leader and lineup.find(side, direction.leader) == NOBODY:
        fix = suggestion(direction.leader, (lineup.sheets[who].name for who in lineup.own(side)))
        yield Problem(("leader",), f'"{direction.leader}" is not on this side. {fix}')
    elif direction.leader and direction.morale is None:
        yield Problem(("leader",), "matters only to a side that has morale. Add morale = true.")
    bound = []
    for number, order in enumerate(direction.orders, 1):
        found = [message for _, message in order.problems()]
        try:
            bound += [] if found else [lineup.bind(side, order)]
        except AntagonistError as error:
            found.append(str(error))
        yield from (Problem((f"order {number}",), message) for message in found)
    pairs = {frozenset((a.order, b.order)): (a, b) for a, b in permutations(bound, 2) if _thwarts(lineup, a, b)}
    for one, other in pairs.values():
        yield Problem(("orders",), f'"{other.order}" conflicts with "{one.order}". Take one of them back.')


def _thwarts(lineup: Lineup, one: BoundOrder, other: BoundOrder) -> bool:
    """Whether the first order leaves no way to carry out the second."""
    first, second, both = one.order, other.order, one.members & other.members
    if "wanted" in second.kind.joins or (second.must and second.deed == ATTACK):
        bars_all = (
            "shunned" in first.kind.joins or (first.must_not and first.deed == ATTACK)
        ) and other.targets <= one.targets
        is_idle = first.must and first.deed in (DEFEND, WITHDRAW)
        return bool(bars_all or is_idle) and bool(both if second.must else other.members <= one.members)
    if not (second.must and both):
        return False
    if first.deed and second.deed:
        return (first.deed == second.deed) == bool(first.must_not)
    return any(_bars_for(lineup, who, first, second) for who in both)


def _bars_for(lineup: Lineup, who: MemberId, first: Order, second: Order) -> bool:
    """Whether the first order keeps a member from what it must do by the second. One names part of its sheet."""
    sheet, (actions, boosts) = lineup.sheets[who], lineup.parts_in(who, second)
    first_actions, first_boosts = lineup.parts_in(who, first)
    if first.keep_willpower is not None:
        spare = max(sheet.purse.get("willpower", 0) - first.keep_willpower, 0)
        parts = [*flagged(sheet.usable_actions, actions), *flagged(sheet.paid_boosts, boosts)]
        return bool(parts) and all(spare < each.cost.get("willpower", 0) for each in parts)
    if first.must_not:
        return not (second.deed or actions & ~first_actions or boosts & ~first_boosts)
    if first.deed or second.deed:
        return bool(first.must and actions | first_actions) and (first.deed or second.deed) != ATTACK
    return bool(actions and first_actions) and not actions & first_actions


def expect_sound(lineup: Lineup, side: SideId, direction: Direction) -> None:
    """Raise AntagonistError with every problem in a side's direction, if it has any."""
    if problems := [message for _, message in problems_in(lineup, side, direction)]:
        raise AntagonistError("\n".join(f"{lineup.side_names[side]}: {message}" for message in problems))
