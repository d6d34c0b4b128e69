"""The quick search for declarations: change one member's stance at a time, while that helps."""

from planner.rules.collective import declaring
from planner.rules.collective.state import Choice, Scene
from planner.rules.machine import are_enemies
from planner.rules.records import record, rule
from policies.collective.appraisal import Appraisal
from policies.collective.estimate import (
    Estimate,
    harm_done,
    harm_taken,
    hedge_if_replies_differ,
    picked,
    score,
    start_all_out,
    total_up,
    trace,
)
from policies.collective.greedy import Greedy
from policies.collective.stances import Stance, spends_alike

UNKNOWN = -1e12
_PASSES = 4
# The curves traced, times the members in the fight, that one search may take.
_WORK = 400


@record
class Declaring:
    traces_left: int = 0
    traced_member: int = -1
    traced_stance: int = 0
    """The change of stance that the estimate's trial curve was traced for."""


@rule
def opens_more(stance: Stance, other: Stance) -> bool:
    return stance.open & ~other.open != 0 or (stance.open != 0 and stance.damage > other.damage)


@rule
def _is_covered(scene: Scene, estimate: Estimate, who: int, lost: int) -> bool:
    """Whether the others could spend all the side's successes on the actions that a member gives up."""
    member = scene.members[who]
    side = scene.sides[member.side]
    for action in range(member.action_count):
        room = 0
        for place in range(side.count if lost >> action & 1 else 0):
            other, stance = scene.members[side.roster[place]], picked(estimate, side.roster[place])
            for index in range(other.action_count if side.roster[place] != who else 0):
                if stance.open >> index & 1 and other.actions[index].likeness == member.actions[action].likeness:
                    room += stance.cap
        if lost >> action & 1 and room < estimate.fronts[member.side].most_successes:
            return False
    return True


@rule
def flexibility(
    scene: Scene,
    appraisal: Appraisal,
    greedy: Greedy,
    estimate: Estimate,
    search: Declaring,
    who: int,
    index: int,
) -> float:
    """What another stance gains or loses by what it leaves open, apart from its dice. UNKNOWN if out of budget."""
    stances, side = estimate.stances[who], scene.members[who].side
    now, stance, front = picked(estimate, who), stances.listed[index], estimate.fronts[side]
    if spends_alike(stance, now):
        return 0.0
    if not opens_more(stance, now) and now.damage <= 0 and _is_covered(scene, estimate, who, now.open & ~stance.open):
        return 0.0
    if search.traced_member != who or not spends_alike(stances.listed[search.traced_stance], stance):
        if search.traces_left <= 0:
            return UNKNOWN
        search.traces_left, search.traced_member, search.traced_stance = search.traces_left - 1, who, index
        usual, stances.picked = stances.picked, index
        trace(scene, appraisal, greedy, estimate, side, estimate.trial)
        stances.picked = usual
    dice = front.dice - now.dice + stance.dice
    return harm_done(scene, estimate, side, dice, estimate.trial) - harm_done(scene, estimate, side, dice, front.curve)


@rule
def _improve_member(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, search: Declaring, who: int
) -> bool:
    stances, side = estimate.stances[who], scene.members[who].side
    now, front = picked(estimate, who), estimate.fronts[side]
    best, best_index = score(scene, estimate, side) + 1, stances.picked
    for index in range(stances.count):
        stance = stances.listed[index]
        if index == stances.picked or (side != scene.ask.side and now.open != 0 and opens_more(stance, now)):
            continue
        worth = harm_done(scene, estimate, side, front.dice - now.dice + stance.dice, front.curve)
        worth -= harm_taken(scene, estimate, side, estimate.defenses[side] - now.defense + stance.defense)
        worth += front.lasting - now.lasting + stance.lasting
        if worth > best or opens_more(stance, now):
            worth += flexibility(scene, appraisal, greedy, estimate, search, who, index)
        if worth > best:
            best, best_index = worth, index
    if best_index == stances.picked:
        return False
    stances.picked, search.traced_member = best_index, -1
    total_up(scene, estimate, side)
    stance = picked(estimate, who)
    if (
        opens_more(stance, now)
        or now.damage > stance.damage
        or not _is_covered(scene, estimate, who, now.open & ~stance.open)
    ):
        trace(scene, appraisal, greedy, estimate, side, front.curve)
    return True


@rule
def renew_budget(scene: Scene, search: Declaring) -> None:
    search.traces_left, search.traced_member = max(_WORK // scene.member_count, 3), -1


@rule
def _improve_side(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, search: Declaring, index: int
) -> None:
    side, unchanged = scene.sides[index], 0
    renew_budget(scene, search)
    for step in range(_PASSES * side.count):
        improved = _improve_member(scene, appraisal, greedy, estimate, search, side.roster[step % side.count])
        unchanged = 1 if improved else unchanged + 1
        if unchanged == side.count:
            break


@rule
def search_declarations(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, search: Declaring
) -> None:
    """Pick the enemies' reply to an all-out attack, and then the asked side's best answer to that."""
    start_all_out(scene, appraisal, greedy, estimate)
    for place in range(scene.side_count):
        index = appraisal.camps[0].members.sides[place]
        if are_enemies(scene, scene.ask.side, index):
            _improve_side(scene, appraisal, greedy, estimate, search, index)
    hedge_if_replies_differ(scene, estimate)
    _improve_side(scene, appraisal, greedy, estimate, search, scene.ask.side)


@rule
def write_declarations(scene: Scene, estimate: Estimate, choice: Choice) -> None:
    side = scene.sides[scene.ask.side]
    for place in range(side.count):
        stance = picked(estimate, side.roster[place])
        declaration = declaring.declare(choice, place, stance.action)
        declaration.willpower, declaration.vitae, declaration.boosts = (
            stance.willpower,
            stance.vitae,
            stance.boosts,
        )
