"""What an action that deals nothing now is worth later."""

from planner.core.records import rule
from planner.core.state import NOBODY, MemberId, has
from planner.direction.briefs import brief_of, has_wards, may_harm
from planner.rules.opposed import ground, legality, stats, wounds
from planner.rules.opposed.state import DECLARE, DONE, MELEE, Deed, Scene
from policies.opposed.objective.appraisal import Appraisal, mean_harm, output_of
from policies.opposed.objective.forecast import actions_to_prepare, after_moving, is_a_standoff, is_backing_away
from policies.opposed.objective.harm import usual_harm
from policies.opposed.objective.sizing import RatedMember
from policies.opposed.objective.volleys import stake_on

_ACTIONS_TO_COME = 3
# A die on a Dodge is worth about half of one on an attack.
_WITH_DODGES = 1.5
_FULL_MAGAZINE = 0.1


@rule
def quarry_of(scene: Scene, appraisal: Appraisal, who: MemberId) -> int:
    """The nearest enemy, preferring one that it is to focus on, and that its best weapon can hurt."""
    member, best, least = scene.members[who], NOBODY, 0.0
    focus = brief_of(scene, who).focus
    for enemy in appraisal.them.members[: appraisal.them.count]:
        foe = scene.members[enemy]
        is_immune = not wounds.severity_on(member.actions[appraisal.rated[who].weapon], foe)
        gap = ground.distance(member, foe) + 4 * ground.EDGE * (is_immune - has(focus, enemy))
        if (best == NOBODY or gap < least) and may_harm(scene, who, enemy):
            best, least = enemy, gap
    return best


@rule
def _lag(scene: Scene, appraisal: Appraisal, who: MemberId, gap: float, prepared: int) -> float:
    """The actions that it loses, by having to get set or by making do with a worse weapon."""
    member, rated, least = scene.members[who], appraisal.rated[who], 1e9
    for index in range(stats.weapon_count(member)):
        if rated.rates[index] > 0:
            action = member.actions[index]
            wait = 0 if index == prepared or action.radius else actions_to_prepare(member, index)
            travel = max(gap - action.reach, 0.0) / max(member.speed, 1)
            least = min(least, wait + travel + _ACTIONS_TO_COME * (1 - rated.rates[index] / rated.rates[rated.weapon]))
    return least


@rule
def _later(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    return appraisal.later * brief_of(scene, who).patience * appraisal.rated[who].survival


@rule
def _gap(scene: Scene, appraisal: Appraisal, who: MemberId, enemy: MemberId, x: int, y: int) -> float:
    """From a point to where an enemy is expected to end the turn. Counting on it to come nearer does worse in play."""
    there_x, there_y = after_moving(scene, appraisal, enemy, who, x, y, DONE * is_backing_away(appraisal.rated[enemy]))
    return ground.length(x - there_x, y - there_y)


@rule
def lag_in_place(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    """The actions that a member would lose in getting at its quarry, if it did nothing in this turn."""
    member, quarry = scene.members[who], appraisal.rated[who].quarry
    if quarry == NOBODY:
        return 0.0
    return _lag(scene, appraisal, who, _gap(scene, appraisal, who, quarry, member.x, member.y), NOBODY)


@rule
def worth_of_getting_set(scene: Scene, appraisal: Appraisal, who: MemberId, x: int, y: int, prepared: int) -> float:
    """What moving to a point, or readying a weapon, saves a member in later actions."""
    member, quarry, gained = scene.members[who], appraisal.rated[who].quarry, appraisal.rated[who].lag
    if quarry != NOBODY:
        nearest = _gap(scene, appraisal, who, quarry, x, y)
        for enemy in appraisal.them.members[: appraisal.them.count if x != member.x or y != member.y else 0]:
            other = scene.members[enemy]
            is_fair = enemy != quarry and may_harm(scene, who, enemy)
            if is_fair and wounds.severity_on(member.actions[appraisal.rated[who].weapon], other):
                nearest = min(nearest, _gap(scene, appraisal, who, enemy, x, y))
        gained -= _lag(scene, appraisal, who, nearest, prepared)
    worth = appraisal.weights.getting_set * _later(scene, appraisal, who) * appraisal.rated[who].action_worth
    return (gained + _FULL_MAGAZINE * (prepared != NOBODY)) * worth


@rule
def is_outranged(scene: Scene, appraisal: Appraisal, enemy: MemberId, who: MemberId) -> bool:
    """Whether an enemy must come to blows with a member who need not."""
    theirs = scene.members[enemy].actions[appraisal.rated[enemy].weapon]
    return theirs.weapon <= MELEE and theirs.reach < scene.members[who].actions[appraisal.rated[who].weapon].reach


@rule
def worth_of_distance(scene: Scene, appraisal: Appraisal, who: MemberId, x: int, y: int) -> float:
    """Of the actions that outranged enemies would lose next turn in closing in, were the member at this point."""
    member, total = scene.members[who], 0.0
    for enemy in appraisal.them.members[: appraisal.them.count]:
        if is_outranged(scene, appraisal, enemy, who):
            foe, pace = scene.members[enemy], max(scene.members[enemy].speed, 1)
            # It has this turn's two moves to use first.
            before = min(max(ground.distance(member, foe) / pace - DONE, -1.0), 1.0 * DONE)
            after = min(max(ground.length(x - foe.x, y - foe.y) / pace - DONE, -1.0), 1.0 * DONE)
            total += (after - before) * appraisal.rated[enemy].action_worth
    care = brief_of(scene, who).distance * brief_of(scene, who).caution * (not has_wards(scene, who))
    return total * appraisal.later * appraisal.weights.distance * care / appraisal.us.count


@rule
def harm_by_closing(scene: Scene, appraisal: Appraisal, who: MemberId, x: int, y: int) -> float:
    """What a member can expect from the enemies who could close on it at this point, and cannot where it stands."""
    member, more = scene.members[who], 0
    for enemy in appraisal.them.members[: appraisal.them.count]:
        foe = scene.members[enemy]
        reach = foe.actions[appraisal.rated[enemy].weapon].reach + foe.speed
        more += int(ground.is_within(foe, x, y, reach)) - int(ground.is_within(foe, member.x, member.y, reach))
    # Its allies draw some of the attacks.
    attacks = appraisal.weights.crowding * more * 2 / (appraisal.us.count + 1)
    attacks *= 1.0 if scene.ask.step == DECLARE else appraisal.weights.revealed
    return attacks * appraisal.rated[who].intake * (not is_a_standoff(scene))


@rule
def _worth_of_a_die(scene: Scene, appraisal: Appraisal, who: MemberId, moves: int) -> float:
    """On one attack, if it could make one after this many moves."""
    member, rated, quarry = scene.members[who], appraisal.rated[who], appraisal.rated[who].quarry
    action = member.actions[rated.weapon]
    if (
        quarry == NOBODY
        or action.radius
        or ground.distance(member, scene.members[quarry]) > action.reach + moves * member.speed
    ):
        return 0.0
    if rated.die_worth < 0:
        more = mean_harm(scene, appraisal, who, rated.weapon, appraisal.them, -1) - rated.rates[rated.weapon]
        rated.die_worth = max(more, 0.0) / output_of(rated) * rated.action_worth
    return rated.die_worth * appraisal.weights.commanding


@rule
def worth_of_command(scene: Scene, appraisal: Appraisal, who: MemberId, ally: MemberId) -> float:
    """What one more die on an ally's next attack is worth."""
    member = scene.members[ally]
    if legality.has_no_choice(scene, member) or not legality.can_fire(member, appraisal.rated[ally].weapon):
        return 0.0
    return _worth_of_a_die(scene, appraisal, ally, 1)


@rule
def is_not_yet_set(rated: RatedMember) -> bool:
    """Whether a member has a weapon that could hurt the enemy, and must first close in or get it ready."""
    return rated.lag > 0 and rated.rates[rated.weapon] > 0


@rule
def worth_of_complex_command(scene: Scene, appraisal: Appraisal, who: MemberId) -> float:
    """What one more die for every ally in the next turn is worth."""
    side, total = scene.sides[scene.members[who].side], 0.0
    for ally in side.roster[: side.count]:
        if ally != who:
            # It has two turns in which to get into reach.
            total += _worth_of_a_die(scene, appraisal, ally, 2 * DONE)
    total *= appraisal.weights.hanging_back if is_not_yet_set(appraisal.rated[who]) else 1.0
    # Neither camp will be whole by then.
    return total * _WITH_DODGES * appraisal.later * appraisal.later


@rule
def worth_of_readying(scene: Scene, appraisal: Appraisal, who: MemberId, deed: Deed) -> float:
    """The deed carries the spot that the grenade is meant for."""
    total = 0.0
    for target in appraisal.them.members[: appraisal.them.count]:
        if legality.is_in_blast(scene, who, deed, target):
            total += usual_harm(scene, appraisal, who, deed.action, target, 0) * stake_on(appraisal, target)
    still_there = min(appraisal.weights.readying * brief_of(scene, who).patience, 1.0)
    return _later(scene, appraisal, who) * (still_there * total - appraisal.rated[who].action_worth)
