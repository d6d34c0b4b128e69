"""The quick search for a spend: the greedy plan, then the greedy plan after each other promising first move."""

from planner.core.records import assign, numbers, part, rare_rule, record, rule
from planner.core.state import FIGHTING, NOBODY, MemberId
from planner.limits import MAX_MEMBERS
from planner.rules.collective import effects
from planner.rules.collective.state import CHOSEN, PROGRESS, Body, Choice, Scene, Spend
from planner.rules.collective.wounds import status_of
from policies.collective import orders
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.evaluation import DISOBEYING, PlanResult, foresee, mishap_loss, worth_of
from policies.collective.objective.greedy import (
    Greedy,
    action_of,
    add_usable,
    clear_usable,
    gain_of,
    is_in_order,
    make_increment,
    room_for,
    spend_the_rest,
    start_over,
    target_at,
    target_count,
    trace_curve,
)
from policies.collective.objective.odds import Curve
from policies.common.camps import THEM

# A first move is tried if it might come within this share of the best gain so far.
_PROMISING = 0.9
# The tries, times the size of the fight, that one decision may take.
_WORK = 3000
# A member's open actions, times its side's successes. One with more counts as several.
_USUAL_BULK = 60


@record
class SpendSearch:
    best: int = 0
    best_gain: int = 0
    tries: int = 0
    places: list[int] = numbers(MAX_MEMBERS)
    spare: Spend = part(Spend)
    body: Body = part(Body)
    curve: Curve = part(Curve)
    no_curve: Curve = part(Curve)
    result: PlanResult = part(PlanResult)


@rule
def _severity(scene: Scene, spend: Spend) -> int:
    effect = effects.bought(scene, spend)[0]
    return effect if effects.is_damage(effect) else 0


@rule
def _goes_before(scene: Scene, spending: SpendSearch, spend: Spend, other: Spend) -> bool:
    if spend.member != other.member:
        return spending.places[spend.member] < spending.places[other.member]
    return _severity(scene, spend) > _severity(scene, other)


@rule
def put_in_order(scene: Scene, spending: SpendSearch, plan: Choice) -> None:
    """The rolled order, or else the worst damage first: it takes the empty boxes, and the milder then upgrades."""
    side = scene.sides[scene.ask.side]
    for place in range(side.count):
        spending.places[side.order[place]] = place
    for spend in plan.spends[: plan.spend_count if scene.order == CHOSEN else 0]:
        who = spend.member
        place = spending.places[who] % MAX_MEMBERS - MAX_MEMBERS * _severity(scene, spend)
        spending.places[who] = min(spending.places[who], place)
    for end in range(1, plan.spend_count):
        assign(spending.spare, plan.spends[end])
        index = end
        while index and _goes_before(scene, spending, spending.spare, plan.spends[index - 1]):
            assign(plan.spends[index], plan.spends[index - 1])
            index -= 1
        assign(plan.spends[index], spending.spare)


@rule
def _take_mishaps(scene: Scene, appraisal: Appraisal, spending: SpendSearch, plan: Choice) -> None:
    side = scene.sides[scene.ask.side]
    plan.mishap_count = 0
    for _ in range(side.mishaps):
        sufferer, least = NOBODY, 0
        for who in side.roster[: side.count]:
            if not effects.has_mishap(plan, who):
                loss = mishap_loss(scene, appraisal, who, spending.body)
                loss += DISOBEYING * (appraisal.stakes.is_directed > 0 and orders.is_protected(scene, who))
                if sufferer == NOBODY or loss < least:
                    sufferer, least = who, loss
        effects.add_mishap(plan, sufferer)


@rule
def _keep_if_best(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, spending: SpendSearch, choice: Choice, first: bool
) -> None:
    plan = greedy.plan
    put_in_order(scene, spending, plan)
    foresee(scene, plan, spending.result)
    worth = worth_of(scene, appraisal, plan, spending.result)
    if first or worth > spending.best:
        spending.best, spending.best_gain, choice.spend_count = worth, greedy.gain, 0
        for spend in plan.spends[: plan.spend_count]:
            effects.add_spend(choice, spend.member, spend.action, spend.target, spend.successes)


@rule
def _try_first_moves(
    scene: Scene,
    appraisal: Appraisal,
    greedy: Greedy,
    spending: SpendSearch,
    choice: Choice,
    index: int,
    target: MemberId,
) -> None:
    successes, usable, curve, last = (scene.sides[scene.ask.side].successes, greedy.usable[index], spending.curve, 0)
    start_over(appraisal, greedy)
    for count in range(
        1, min(usable.cap, successes) + 1 if is_in_order(scene, appraisal, greedy, usable, target) else 0
    ):
        gain = gain_of(scene, appraisal, greedy, usable, target, count)
        hope = gain + curve.worth[min(successes - count, curve.top)]
        if gain > last and hope > _PROMISING * spending.best_gain and spending.tries > 0:
            spending.tries -= 1
            make_increment(scene, appraisal, greedy, index, target, count)
            spend_the_rest(scene, appraisal, greedy, successes, spending.no_curve)
            if greedy.gain != spending.best_gain or scene.order != CHOSEN:
                _keep_if_best(scene, appraisal, greedy, spending, choice, False)
            start_over(appraisal, greedy)
        last = max(last, gain)


@rule
def _try_felling(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, spending: SpendSearch, choice: Choice, target: MemberId
) -> None:
    """A kill that takes several members can look poor at each step."""
    successes = scene.sides[scene.ask.side].successes
    spending.tries -= 1
    start_over(appraisal, greedy)
    greedy.focus = target
    spend_the_rest(scene, appraisal, greedy, successes, spending.no_curve)
    greedy.focus = NOBODY
    if greedy.plan.spend_count > 1 and status_of(greedy.victims[target].body) != FIGHTING:
        spend_the_rest(scene, appraisal, greedy, successes, spending.no_curve)
        _keep_if_best(scene, appraisal, greedy, spending, choice, False)


@rare_rule
def _try_the_goal(scene: Scene, appraisal: Appraisal, greedy: Greedy, spending: SpendSearch, choice: Choice) -> None:
    """A goal that takes several members to finish can look poor at each step."""
    side = scene.sides[scene.ask.side]
    start_over(appraisal, greedy)
    for index in range(greedy.usable_count):
        usable, wanted = greedy.usable[index], side.goal - side.progress - greedy.progress
        count = min(room_for(scene, greedy, usable), side.successes - greedy.spent, wanted)
        is_progress = action_of(scene, usable).effect == PROGRESS
        if is_progress and count > 0 and is_in_order(scene, appraisal, greedy, usable, NOBODY):
            make_increment(scene, appraisal, greedy, index, NOBODY, count)
    _keep_if_best(scene, appraisal, greedy, spending, choice, False)


@rule
def search_spend(scene: Scene, appraisal: Appraisal, greedy: Greedy, spending: SpendSearch, choice: Choice) -> None:
    """Fill in `choice` with the best spend that is found, and with who takes each mishap."""
    side = scene.sides[scene.ask.side]
    clear_usable(greedy, scene.ask.side)
    for who in side.roster[: side.count]:
        member = scene.members[who]
        actions = member.open & orders.usable_under_orders(scene, who, 0)
        add_usable(scene, appraisal, greedy, who, member.cap, actions, member.boosted)
    _take_mishaps(scene, appraisal, spending, greedy.plan)
    choice.mishap_count = 0
    for other in greedy.plan.mishaps[: greedy.plan.mishap_count]:
        effects.add_mishap(choice, other)
    if appraisal.stakes.is_directed:
        # Spending nothing breaks no order.
        start_over(appraisal, greedy)
        _keep_if_best(scene, appraisal, greedy, spending, choice, True)
    trace_curve(scene, appraisal, greedy, side.successes, spending.curve)
    _keep_if_best(scene, appraisal, greedy, spending, choice, not appraisal.stakes.is_directed)
    if side.progress < side.goal <= side.progress + side.successes:
        _try_the_goal(scene, appraisal, greedy, spending, choice)
    foes = appraisal.camps[THEM].members
    size = max(side.count, greedy.usable_count * side.successes // _USUAL_BULK)
    spending.tries = _WORK // (size * max(foes.count, 1))
    for foe in foes.members[: min(foes.count, spending.tries)]:
        _try_felling(scene, appraisal, greedy, spending, choice, foe)
    for index in range(greedy.usable_count):
        if spending.tries > 0 and (index == 0 or greedy.usable[index].group != greedy.usable[index - 1].group):
            action = action_of(scene, greedy.usable[index])
            for place in range(target_count(scene, appraisal, greedy, action)):
                target = target_at(scene, appraisal, greedy, action, place)
                _try_first_moves(scene, appraisal, greedy, spending, choice, index, target)
