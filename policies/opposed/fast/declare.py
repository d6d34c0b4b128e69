"""A greedy search for a side's declarations: each member in turn takes what adds most to the plan so far."""

from planner.core.boosts import actions_for
from planner.core.machine import insert_by_rank
from planner.core.records import assign, numbers, part, record, reserve, rows, rule
from planner.core.state import ATTACKING, CLAWS, NOBODY, POOLS, WITHDRAWING, BoostRecord, MemberId
from planner.limits import MAX_MEMBERS
from planner.rules.opposed import intents, legality, state, stats
from planner.rules.opposed.state import Choice, Declaration, Deed, Member, Scene
from policies.common.stakes import duty_of
from policies.opposed.objective import evaluation, volleys
from policies.opposed.objective.appraisal import Appraisal, appraise, new_boosts, output_of
from policies.opposed.objective.evaluation import Movement, Option
from policies.opposed.objective.forecast import BOTH_SLOTS, expect_attacks, slots_against
from policies.opposed.objective.later_turns import quarry_of
from policies.opposed.objective.options import Menu
from policies.opposed.objective.sizing import HarmSteps
from policies.opposed.objective.volleys import Volley

_NEXT_TO_NOTHING = 1e-7
_GRAIN = 1e6


@record
class Search:
    course_count: int = 0
    picked: list[int] = numbers(2)  # The places in the menu of the latest member's options, or NOBODY.
    steps: HarmSteps = part(HarmSteps)
    ranks: list[int] = numbers(MAX_MEMBERS)
    order: list[int] = numbers(MAX_MEMBERS)  # The places in the roster, in the order in which they choose.
    courses: list[Movement] = rows(Movement, 2 * MAX_MEMBERS)
    volleys: list[Volley] = rows(Volley, MAX_MEMBERS)
    menu: Menu = part(Menu)


@rule
def start_search(scene: Scene, appraisal: Appraisal, search: Search, random_key: int) -> None:
    """Size the fight up, guess the enemy's attacks, and begin a plan with no blows in it."""
    appraise(scene, appraisal, random_key)
    expect_attacks(scene, appraisal)
    for who in appraisal.us.members[: appraisal.us.count]:
        appraisal.rated[who].quarry = quarry_of(scene, appraisal, who)
    reserve(search.volleys, scene.member_count)
    search.course_count = 0
    for foe in appraisal.them.members[: appraisal.them.count]:
        volleys.clear_volley(appraisal, search.volleys[foe], foe)


@rule
def order_the_side(scene: Scene, appraisal: Appraisal, search: Search) -> None:
    """The others plan around those who are pinned. The weak choose next, so that the strong can finish the job."""
    side = scene.sides[scene.ask.side]
    for place in range(side.count):
        who = side.roster[place]
        search.ranks[place] = 1 if scene.members[who].pinned else -int(_GRAIN * output_of(appraisal.rated[who]))
        insert_by_rank(search.order, place, search.ranks, place)


@rule
def _dodges_from(option: Option, count: int, target: MemberId) -> int:
    dodges = 0
    for blow in option.blows[:count]:
        dodges += volleys.is_dodged(blow) * (blow.target == target)
    return dodges


@rule
def gain_of(scene: Scene, appraisal: Appraisal, search: Search, option: Option, earlier: int, share: float) -> float:
    """`earlier` is the place of the member's first option, or NOBODY; that leaves `share` of its first target."""
    before, total = search.menu.options[max(earlier, 0)], option.own_worth
    struck = before.blows[0].target if earlier != NOBODY and before.blow_count else NOBODY
    for place in range(option.blow_count):
        blow = option.blows[place]
        volley, dodges = search.volleys[blow.target], _dodges_from(option, place, blow.target)
        dodges += _dodges_from(before, before.blow_count * (earlier != NOBODY), blow.target)
        gain, fells = volleys.gain_of(scene, appraisal, volley, blow, dodges)
        total += gain * volleys.stake_on(appraisal, blow.target) * (share if blow.target == struck else 1)
        if place == 0 and earlier == NOBODY:
            struck, share = blow.target, 1 - fells
    return total


@rule
def _share_left(scene: Scene, appraisal: Appraisal, search: Search, place: int) -> float:
    if place == NOBODY or not search.menu.options[place].blow_count:
        return 1.0
    blow = search.menu.options[place].blows[0]
    return 1 - volleys.gain_of(scene, appraisal, search.volleys[blow.target], blow, 0)[1]


@rule
def _fits(scene: Scene, search: Search, option: Option) -> bool:
    for course in search.courses[: search.course_count]:
        if evaluation.clash(scene, option, course):
            return False
    return True


@rule
def _best(scene: Scene, appraisal: Appraisal, search: Search, slots: int, earlier: int) -> tuple[int, float]:
    menu, best, most, share = search.menu, NOBODY, _NEXT_TO_NOTHING, _share_left(scene, appraisal, search, earlier)
    for place in range(menu.count):
        option = menu.options[place]
        if option.slots == slots and (
            earlier == NOBODY or not evaluation.overdraws(scene, appraisal, menu.options[earlier], option)
        ):
            gain = gain_of(scene, appraisal, search, option, earlier, share)
            if gain > most and _fits(scene, search, option):
                best, most = place, gain
    return best, most


@rule
def _take(scene: Scene, appraisal: Appraisal, search: Search, option: Option) -> None:
    reserve(search.courses, search.course_count + 1)
    evaluation.copy_course(search.courses[search.course_count], option)
    search.course_count += 1
    for blow in option.blows[: option.blow_count]:
        volley = search.volleys[blow.target]
        volleys.harm_steps_of(scene, appraisal, blow, volley.count, volley.dodges, search.steps)
        volleys.add_steps(volley, search.steps, volleys.is_dodged(blow))


@rule
def pick(scene: Scene, appraisal: Appraisal, search: Search, is_last: bool) -> None:
    """Choose the best of the menu, and add it to the plan if anyone is still to choose."""
    first, first_gain = _best(scene, appraisal, search, 1 << state.FIRST, NOBODY)
    second, second_gain = _best(scene, appraisal, search, 1 << state.SECOND, first)
    both, gain = _best(scene, appraisal, search, BOTH_SLOTS, NOBODY)
    if scene.members[search.menu.member].pinned:
        first, second = 0, NOBODY
    elif gain > first_gain + second_gain:
        first, second = both, NOBODY
    search.picked[0], search.picked[1] = first, second
    for slot in range(0 if is_last else 2):
        if search.picked[slot] != NOBODY:
            _take(scene, appraisal, search, search.menu.options[search.picked[slot]])


@rule
def start_declaration(scene: Scene, appraisal: Appraisal, choice: Choice, place: int) -> Declaration:
    """An action that the plan has no use for is spent guarding, unless orders say otherwise."""
    who, declaration = scene.sides[scene.ask.side].roster[place], intents.blank_declaration(choice, place)
    declaration.boosts = new_boosts(scene.members[who], appraisal.rated[who])
    duty, declaration.pulls = duty_of(scene, appraisal.stakes, who), 1
    if duty != ATTACKING and not legality.has_no_choice(scene, scene.members[who]):
        declaration.first.do = declaration.second.do = state.WITHDRAW if duty == WITHDRAWING else state.GUARD
    if actions_for(scene.members[who], declaration.boosts) > 1:
        declaration.boosts *= duty != WITHDRAWING
        declaration.first.do *= duty == WITHDRAWING
    return declaration


@rule
def _is_exposed(scene: Scene, appraisal: Appraisal, member: Member) -> bool:
    for enemy in appraisal.them.members[: appraisal.them.count]:
        foe = scene.members[enemy]
        for index in range(stats.weapon_count(foe)):
            if slots_against(foe, index, member):
                return True
    return False


@rule
def _is_helped_by(member: Member, boost: BoostRecord, deed: Deed) -> bool:
    pool = POOLS + deed.action if deed.action < member.action_count else state.FISTS
    sharpens = boost.adds[CLAWS] > 0 and member.actions[deed.action].unarmed > 0
    is_rolled = intents.is_attack(deed.do) or deed.do == state.POWER
    return is_rolled and (boost.adds[pool] > 0 or boost.adds[state.DAMAGE] > 0 or sharpens)


@rule
def drop_idle_boosts(scene: Scene, appraisal: Appraisal, who: MemberId, declaration: Declaration) -> None:
    """A boost that helps no attack in this turn, and shields from none, can as well be taken on later."""
    member = scene.members[who]
    for index in range(member.boost_count if declaration.boosts and not member.pinned else 0):
        boost = member.boosts[index]
        shields = max(boost.adds[state.DODGE], boost.adds[state.ARMOR], boost.adds[state.HEALTH]) > 0
        arms = _is_helped_by(member, boost, declaration.first) or _is_helped_by(member, boost, declaration.second)
        arms |= boost.adds[state.MENDING] > 0 or boost.takes > 1
        if not (arms or (shields and _is_exposed(scene, appraisal, member))):
            declaration.boosts &= ~(1 << index)


@rule
def declare(declaration: Declaration, course: Movement) -> None:
    """Write an option's deeds into the slots of a declaration that it takes."""
    if course.slots >> state.FIRST & 1:
        assign(declaration.first, course.declared.first)
    if course.slots >> state.SECOND & 1:
        assign(declaration.second, course.declared.second)
