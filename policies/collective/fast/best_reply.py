"""The best reply to the other camp's mix, by coordinate ascent: it changes one member's stance at a time."""

from planner.core.records import part, record, rule
from planner.core.state import MemberId
from planner.rules.collective.state import Scene
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.estimate import (
    Estimate,
    harm_done,
    harm_taken,
    picked,
    score,
    size_of,
    take_strategy,
    total_up,
    trace,
)
from policies.collective.objective.greedy import Greedy
from policies.collective.objective.stances import Stance, spends_alike
from policies.common.camps import camp_of
from policies.common.transpositions import CacheEntry, TinyCache, entry_for

UNKNOWN = -1e12
_PASSES = 4
_SMALL_SIDE = 3
# The curves traced, times the members in the fight, that one search may take.
_WORK = 400
_SERIAL_STEP = 1 << 20  # More than any side's dice or Defense.


@record
class ReplySearch:
    serial: int = 0  # Of the search, within which the other camp's mix stands still.
    done_by_dice: TinyCache = part(TinyCache)
    taken_by_defense: TinyCache = part(TinyCache)
    traces_left: int = 0
    traced_member: int = -1
    traced_stance: int = 0  # The change of stance that the estimate's trial curve was traced for.


@rule
def _opens_more(stance: Stance, other: Stance) -> bool:
    return stance.open & ~other.open != 0 or (stance.open != 0 and stance.damage > other.damage)


@rule
def _is_covered(scene: Scene, estimate: Estimate, who: MemberId, lost: int) -> bool:
    """Whether the others could spend all the side's successes on the actions that a member gives up."""
    member = scene.members[who]
    side = scene.sides[member.side]
    for action in range(member.action_count):
        room = 0
        for ally in side.roster[: side.count if lost >> action & 1 else 0]:
            other, stance = scene.members[ally], picked(estimate, ally)
            for index in range(other.action_count if ally != who else 0):
                if stance.open >> index & 1 and other.actions[index].likeness == member.actions[action].likeness:
                    room += stance.cap
        if lost >> action & 1 and room < estimate.totals[member.side].most_successes:
            return False
    return True


@rule
def flexibility(
    scene: Scene,
    appraisal: Appraisal,
    greedy: Greedy,
    estimate: Estimate,
    search: ReplySearch,
    who: MemberId,
    index: int,
) -> float:
    """What another stance gains or loses by what it leaves open, apart from its dice. UNKNOWN if out of budget."""
    stances, side = estimate.stances[who], scene.members[who].side
    now, stance, totals = picked(estimate, who), stances.listed[index], estimate.totals[side]
    if spends_alike(stance, now):
        return 0.0
    if not _opens_more(stance, now) and now.damage <= 0 and _is_covered(scene, estimate, who, now.open & ~stance.open):
        return 0.0
    if search.traced_member != who or not spends_alike(stances.listed[search.traced_stance], stance):
        if search.traces_left <= 0:
            return UNKNOWN
        search.traces_left, search.traced_member, search.traced_stance = search.traces_left - 1, who, index
        usual, stances.picked = stances.picked, index
        trace(scene, appraisal, greedy, estimate, side, estimate.trial)
        stances.picked = usual
    dice = totals.dice - now.dice + stance.dice
    return harm_done(scene, estimate, side, dice, estimate.trial) - harm_done(scene, estimate, side, dice, totals.curve)


@rule
def _worth_with(scene: Scene, estimate: Estimate, search: ReplySearch, who: MemberId, stance: Stance) -> float:
    """The side's score with one stance changed, apart from what that leaves open."""
    side, now = scene.members[who].side, picked(estimate, who)
    totals = estimate.totals[side]
    dice, defense = totals.dice - now.dice + stance.dice, estimate.defenses[side] - now.defense + stance.defense
    done_key, taken_key = (totals.curve.key >> 1 ^ search.serial) + dice, search.serial + defense
    done: CacheEntry = entry_for(search.done_by_dice, done_key)
    taken: CacheEntry = entry_for(search.taken_by_defense, taken_key)
    if done.key != done_key:
        done.key, done.figure = done_key, harm_done(scene, estimate, side, dice, totals.curve)
    if taken.key != taken_key:
        taken.key, taken.figure = taken_key, harm_taken(scene, estimate, side, defense)
    return done.figure - taken.figure + totals.lasting - now.lasting + stance.lasting


@rule
def _improve_member(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, search: ReplySearch, who: MemberId
) -> bool:
    stances, side = estimate.stances[who], scene.members[who].side
    now, totals = picked(estimate, who), estimate.totals[side]
    best, best_index = _worth_with(scene, estimate, search, who, now) + 1, stances.picked
    for index in range(stances.count):
        stance = stances.listed[index]
        if index == stances.picked or (side != scene.ask.side and now.open != 0 and _opens_more(stance, now)):
            continue
        worth = _worth_with(scene, estimate, search, who, stance)
        if worth > best or _opens_more(stance, now):
            worth += flexibility(scene, appraisal, greedy, estimate, search, who, index)
        if worth > best:
            best, best_index = worth, index
    if best_index == stances.picked:
        return False
    stances.picked, search.traced_member = best_index, -1
    total_up(scene, estimate, side)
    stance = picked(estimate, who)
    if (
        _opens_more(stance, now)
        or now.damage > stance.damage
        or not _is_covered(scene, estimate, who, now.open & ~stance.open)
    ):
        trace(scene, appraisal, greedy, estimate, side, totals.curve)
    return True


@rule
def renew_budget(scene: Scene, estimate: Estimate, search: ReplySearch) -> None:
    """Allow a new search its share of curves to trace."""
    search.traces_left, search.traced_member = max(_WORK // size_of(estimate, scene.member_count), 3), -1


@rule
def _keenest(scene: Scene, estimate: Estimate, search: ReplySearch, index: int) -> int:
    """The place of the member whose change of stance looks best. Its change can shut out another's."""
    side, best, most = scene.sides[index], 0, UNKNOWN
    for place in range(side.count):
        stances = estimate.stances[side.roster[place]]
        for each in stances.listed[: stances.count]:
            worth = _worth_with(scene, estimate, search, side.roster[place], each)
            best, most = (place, worth) if worth > most else (best, most)
    return best


@rule
def improve_side(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, search: ReplySearch, index: int
) -> float:
    """Returns the score reached. A small side starts from all out, and a large one from where it is."""
    side, unchanged, first = scene.sides[index], 0, 0
    search.serial += _SERIAL_STEP
    if 1 < side.count <= _SMALL_SIDE:
        take_strategy(scene, estimate, index, estimate.mixtures[camp_of(scene, index)].strategies[0])
        first = _keenest(scene, estimate, search, index)
    renew_budget(scene, estimate, search)
    for step in range(first, first + _PASSES * side.count):
        improved = _improve_member(scene, appraisal, greedy, estimate, search, side.roster[step % side.count])
        unchanged = 1 if improved else unchanged + 1
        if unchanged == side.count:
            break
    return score(scene, estimate, index)
