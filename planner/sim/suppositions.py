"""Showing a side the figures of a like fight in place of the true ones, so that it plays as it would there."""

from collections.abc import Callable, Iterator
from typing import Any

from planner.core.records import record, rule
from planner.core.state import STAT_COUNT, BaseScene, MemberId, MemberRecord, SideId

MOST_SUPPOSITIONS = 256
# A member's figures are its stats, its Health and then its purse.
_HEALTH, _PURSE = STAT_COUNT, STAT_COUNT + 1


@record
class Supposition:
    """How far from the truth a side takes one of a member's figures to be."""

    side: SideId = 0
    who: MemberId = 0
    figure: int = 0
    amount: int = 0
    made: int = 0  # The part of the amount that is in the scene now.


def suppositions(true: BaseScene, shown: BaseScene, side: SideId) -> Iterator[Supposition]:
    """Those that make one scene look like another with the same members, actions and boosts.

    A side is never shown more than its own members have, since it would then make moves that they cannot.
    """
    for who, (member, like) in enumerate(zip(true.members, shown.members, strict=True)):
        for figure, (has, seems) in enumerate(zip(_figures(member), _figures(like), strict=True)):
            if seems < has or (seems > has and member.side != side):
                yield Supposition(side, who, figure, seems - has)


def _figures(member: MemberRecord) -> list[int]:
    return [*member.stats, member.body.health, *member.purse]


@rule
def _least_change(each: Supposition, member: MemberRecord, marked: int) -> int:
    """A member who has an empty box is shown with one, and no store is shown with less than nothing."""
    if each.figure == _HEALTH:
        return min(marked + 1 - member.body.health, 0)
    return -member.purse[each.figure - _PURSE] if each.figure >= _PURSE else each.amount


@rule
def suppose(
    scene: BaseScene,
    supposed: list[Supposition],
    count: int,
    is_on: bool,
    wear: Callable[[Any], tuple[int, int]],
    lengthen: Callable[[Any, int], None],
) -> None:
    """Put the asked side's suppositions into a scene, or take them out again. The last two are its machine's."""
    for each in supposed[:count]:
        if each.side == scene.ask.side:
            member = scene.members[each.who]
            each.made = max(each.amount, _least_change(each, member, wear(member)[0])) if is_on else -each.made
            if each.figure == _HEALTH:
                lengthen(member, each.made)
            elif each.figure < _HEALTH:
                member.stats[each.figure] += each.made
            else:
                member.purse[each.figure - _PURSE] += each.made
