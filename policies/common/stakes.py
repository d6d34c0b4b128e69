"""What a side's temperaments, morale, orders and game plan make each member count for, whatever the rule set."""

from collections.abc import Iterator

from planner.core.machine import is_in_the_fight
from planner.core.records import numbers, record, rule
from planner.core.state import (
    ATTACKING,
    DEFENDING,
    FIGHTING,
    FREE,
    NOBODY,
    UNLIMITED,
    WAITING,
    WILLPOWER,
    WITHDRAWING,
    BaseScene,
    Flag,
    MemberId,
    has,
    is_directed,
)
from planner.direction.briefs import brief_of, is_waiting, side_brief
from planner.limits import MAX_MEMBERS
from policies.common.camps import MemberList

# How much more an order makes a ward or a wanted enemy count.
_BY_ORDER = 4.0
# And a game plan an enemy that it would fell early, or last.
_FAVOURED, _NEGLECTED = 2.0, 0.35
_LEAST_CARE = 0.1
# Nobody gives a fight up before it has cost the side this much of its Health.
_BLOODIED = 0.25


@record
class Stakes:
    """A rule set's appraisal fills in `left` and `lasts`, for a side that is directed."""

    is_directed: Flag = 0
    is_broken: Flag = 0
    has_lost_leader: Flag = 0
    spread: float = 0.0
    mercy: float = 0.0
    care: float = 1.0  # The mean of the side's stakes in its own members.
    usual_square: float = 1.0
    left: list[float] = numbers(MAX_MEMBERS, 0.0)  # The share of each member's Health.
    lasts: list[float] = numbers(MAX_MEMBERS, 0.0)  # The turns that felling each would take.
    in_member: list[float] = numbers(MAX_MEMBERS, 0.0)


@rule
def reset_stakes(scene: BaseScene, stakes: Stakes) -> bool:
    """Returns whether there is any more to it."""
    stakes.is_directed, stakes.is_broken, stakes.has_lost_leader = int(is_directed(scene, scene.ask.side)), 0, 0
    stakes.spread, stakes.mercy, stakes.care = 0.0, 0.0, 1.0
    return stakes.is_directed > 0


@rule
def stake_in(stakes: Stakes, who: MemberId) -> float:
    """How much harm to a member counts, where 1 is what it means for winning."""
    return stakes.in_member[who] if stakes.is_directed else 1.0


@rule
def stake_as_a_ward(scene: BaseScene, stakes: Stakes, who: MemberId) -> float:
    """The part of the stake in one of the asked side that comes of its being guarded."""
    return max(stake_in(stakes, who) - max(brief_of(scene, who).caution, 1.0), 0.0)


@rule
def own_stake(scene: BaseScene, who: MemberId) -> float:
    """`stake_in` one of the asked side, with no appraisal. So it is a ward only of those who are told to guard it."""
    side, stake = scene.sides[scene.ask.side], brief_of(scene, who).caution
    for ally in side.roster[: side.count if is_directed(scene, scene.ask.side) else 0]:
        brief = brief_of(scene, ally)
        if has(brief.wards, who):
            stake = max(stake, _BY_ORDER)
        elif has(brief.guarded, who) and brief.loyalty > 1:
            stake = max(stake, brief.loyalty)
    return stake


@rule
def duty_of(scene: BaseScene, stakes: Stakes, who: MemberId) -> int:
    """With no caution at all, a member neither defends nor runs unless it is ordered to."""
    if scene.members[who].side != scene.ask.side:
        return FREE
    brief = brief_of(scene, who)
    if brief.caution == 0:
        return brief.duty or ATTACKING
    if stakes.is_broken and not brief.stays:
        return WITHDRAWING
    return DEFENDING if is_waiting(scene, who) else brief.duty


@rule
def spread_share(stakes: Stakes, left: float) -> float:
    """An enemy's worth to a side that spreads harm, as a share of the usual enemy's. Its first wounds count most."""
    return left * left / stakes.usual_square


@rule
def _ward_of(scene: BaseScene, stakes: Stakes, us: MemberList, who: MemberId) -> int:
    """The ally that it guards, or else the one who would fall soonest, unless it is being guarded itself."""
    ward, is_guarded = NOBODY, False
    for ally in us.members[: us.count]:
        if has(brief_of(scene, who).guarded, ally):
            return ally
        if ally != who and (ward == NOBODY or stakes.lasts[ally] < stakes.lasts[ward]):
            ward = ally
        is_guarded |= has(brief_of(scene, ally).guarded, who)
    return NOBODY if is_guarded else ward


@rule
def _apply_brief(scene: BaseScene, stakes: Stakes, us: MemberList, them: MemberList, who: MemberId) -> None:
    brief = brief_of(scene, who)
    ward = _ward_of(scene, stakes, us, who) if brief.loyalty > 1 else NOBODY
    if ward != NOBODY:
        stakes.in_member[ward] = max(stakes.in_member[ward], brief.loyalty)
    for ally in us.members[: us.count]:
        if has(brief.wards, ally):
            stakes.in_member[ally] = max(stakes.in_member[ally], _BY_ORDER)
    for foe in them.members[: them.count]:
        if has(brief.wanted, foe):
            stakes.in_member[foe] = _BY_ORDER


@rule
def _is_lost(scene: BaseScene, stakes: Stakes, us: MemberList, them: MemberList, turns_to_aim: float) -> bool:
    side, lost, count = scene.sides[scene.ask.side], 0.0, 0
    for who in range(scene.member_count):
        member = scene.members[who]
        if member.side == scene.ask.side:
            status = member.body.status
            lost, count = lost + (1 - stakes.left[who] if status == FIGHTING else 1.0 * (status != WAITING)), count + 1
    ours = theirs = 0.0
    for ally in us.members[: us.count]:
        ours += stakes.lasts[ally]
    for foe in them.members[: them.count]:
        theirs += stakes.lasts[foe]
    theirs = min(theirs, turns_to_aim)
    if side.survive:
        theirs = min(theirs, side.survive - scene.turn + 1.0)
    return bool(lost >= _BLOODIED * count and ours < side.breaks_at * (ours + theirs))


@rule
def weigh_stakes(scene: BaseScene, stakes: Stakes, us: MemberList, them: MemberList, turns_to_aim: float) -> None:
    """Work out the stake in each member, and whether the side's morale has broken."""
    side, squares, count = scene.sides[scene.ask.side], 0.0, 0
    for foe in them.members[: them.count]:
        brief = side_brief(scene)
        stakes.in_member[foe] = (
            _FAVOURED if has(brief.favoured, foe) else _NEGLECTED if has(brief.neglected, foe) else 1.0
        )
        squares += stakes.left[foe] * stakes.left[foe]
    stakes.usual_square = max(squares, 1e-4) / max(them.count, 1)
    for ally in us.members[: us.count]:
        stakes.in_member[ally] = max(brief_of(scene, ally).caution, _LEAST_CARE)
    for friend in us.members[: us.count]:
        if scene.members[friend].side == scene.ask.side:
            _apply_brief(scene, stakes, us, them, friend)
            count += 1
    stakes.care = 0.0 if count else 1.0
    for who in us.members[: us.count]:
        if scene.members[who].side == scene.ask.side:
            stakes.spread += brief_of(scene, who).spread / count
            stakes.mercy += brief_of(scene, who).mercy / count
            stakes.care += stakes.in_member[who] / count
    if side.has_morale:
        stakes.has_lost_leader = int(
            side.leader != NOBODY and not is_in_the_fight(scene.members[side.leader].body.status)
        )
        stakes.is_broken = int(stakes.has_lost_leader or _is_lost(scene, stakes, us, them, turns_to_aim))


def why_bound(scene: BaseScene, stakes: Stakes, who: MemberId) -> str:
    """The reason for defending or withdrawing, if the member has no choice."""
    duty, ordered = duty_of(scene, stakes, who), brief_of(scene, who).duty
    if duty == WITHDRAWING != ordered:
        return (
            "The leader is gone, and the side breaks." if stakes.has_lost_leader else "The fight is lost, and it runs."
        )
    if duty <= ATTACKING:
        return ""
    if is_waiting(scene, who):
        return f"The game plan is to hold off until turn {brief_of(scene, who).waits + 1}."
    return "Played out, that does best." if brief_of(scene, who).on_trial else "Those are its orders."


def why_that_target(scene: BaseScene, who: MemberId, target: MemberId, enemies: MemberList) -> str:
    """A sentence to go before an attack's odds, if an order or a game plan chose its target among several."""
    return "That is its set target. " * (enemies.count > 1 and has(brief_of(scene, who).focus, target))


def common_knobs(scene: BaseScene, who: MemberId) -> Iterator[str]:
    """Those that could change how this member plays."""
    member = scene.members[who]
    yield from ("first", "priority", "caution", "abandon", "pressing", "action", "boost")
    if member.purse[WILLPOWER]:
        yield from ("willpower", "reserve")
    if any(member.purse[WILLPOWER + 1 :]) or any(action.uses != UNLIMITED for action in member.actions):
        yield "stores"
    if any(side.goal or side.survive for side in scene.sides):
        yield "aim"


def has_allies(scene: BaseScene, who: MemberId) -> bool:
    """Whether its side has, or had, another member."""
    return sum(each.side == scene.members[who].side for each in scene.members) > 1
