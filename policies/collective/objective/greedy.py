"""The greedy method for a knapsack: successes go to whatever gains the most for each, until none are left."""

from planner.core.boosts import claws_of, stat
from planner.core.records import assign, numbers, part, rare_rule, record, reserve, rows, rule
from planner.core.state import FIGHTING, NOBODY, SENSES, UNLIMITED, ActionId, Bits, MemberId, SideId
from planner.direction.briefs import brief_of, may_harm
from planner.limits import MAX_ACTIONS, MAX_MEMBERS, MAX_POOL
from planner.rules.collective import effects, legality, state
from planner.rules.collective.state import Action, Choice, Scene
from planner.rules.collective.wounds import status_of
from policies.collective import orders
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.evaluation import SUCCESS_PRICE, chance_to_land, price_of_use, progress_worth
from policies.collective.objective.odds import CURVE_CAPACITY, Curve
from policies.collective.objective.victims import Victim, gain_from, has_stand_in, meet_victims, touch, untouch
from policies.common.camps import THEM, camp_of

NEW = -1


@record
class Usable:
    """An action that a member could spend on. Those of one group differ only in who has them."""

    member: int = 0
    action: ActionId = 0
    cap: int = 0
    boosts: Bits = 0
    price: int = 0
    group: int = 0
    other_actions: int = 0


@record
class Increment:
    gain: int = 0
    usable: int = 0
    target: MemberId = NOBODY
    extends: int = NEW  # The spend that this adds to, or NEW.


@record
class Greedy:
    side: SideId = 0
    usable_count: int = 0
    most: int = 0  # The largest cap.
    focus: int = NOBODY  # While set, the only moves are those that damage this target.
    gain: int = 0
    spent: int = 0
    progress: int = 0
    scan: int = 0  # Rises past any count of successes with each search for the next move.
    room: list[int] = numbers(MAX_MEMBERS)
    has_spent: list[int] = numbers(MAX_MEMBERS)
    has_paid: list[int] = numbers(MAX_MEMBERS)
    usable_of_spend: list[int] = numbers(state.MAX_SPENDS)
    spare: Usable = part(Usable)
    plan: Choice = part(Choice)
    best: list[Increment] = rows(Increment, MAX_POOL + 1)  # The best next move for each count of successes.
    usable: list[Usable] = rows(Usable, MAX_MEMBERS * MAX_ACTIONS)
    victims: list[Victim] = rows(Victim, MAX_MEMBERS)


@rule
def forget_gains(scene: Scene, appraisal: Appraisal, greedy: Greedy) -> None:
    """Call after each appraisal."""
    meet_victims(scene, appraisal, greedy.victims)
    reserve(greedy.best, MAX_POOL + 1)
    greedy.plan.spend_count = 0


@rule
def clear_usable(greedy: Greedy, side: SideId) -> None:
    """Begin a new list of the actions that a side can spend on."""
    greedy.side, greedy.usable_count, greedy.most = side, 0, 0


@rule
def _sorts_before(usable: Usable, other: Usable) -> bool:
    if usable.group != other.group:
        return usable.group < other.group
    if usable.other_actions != other.other_actions:
        return usable.other_actions < other.other_actions
    return usable.cap < other.cap


@rule
def add_usable(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, who: MemberId, cap: int, actions: Bits, boosts: Bits
) -> None:
    """Add a member's open actions, keeping each group together with its least useful members first."""
    member, new, count = scene.members[who], greedy.spare, 0
    greedy.most = max(greedy.most, cap)
    for action in range(member.action_count):
        count += actions >> action & 1
    for action in range(member.action_count):
        if actions >> action & 1:
            new.member, new.action, new.cap, new.boosts, new.other_actions = (who, action, cap, boosts, count - 1)
            new.price = price_of_use(appraisal, appraisal.rated[who], member, member.actions[action])
            new.group = member.actions[action].likeness + stat(member, boosts, state.DAMAGE) + (new.price << 12)
            new.group += brief_of(scene, who).likeness << 44
            new.group += (claws_of(member, boosts) * member.actions[action].unarmed << 8) + (
                stat(member, boosts, SENSES) << 32
            )
            new.group += who * (member.actions[action].effect == state.HIDE)
            place = greedy.usable_count
            greedy.usable_count += 1
            reserve(greedy.usable, greedy.usable_count)
            while place and _sorts_before(new, greedy.usable[place - 1]):
                assign(greedy.usable[place], greedy.usable[place - 1])
                place -= 1
            assign(greedy.usable[place], new)


@rule
def start_over(appraisal: Appraisal, greedy: Greedy) -> None:
    """Take back every spend of the plan."""
    for spend in greedy.plan.spends[: greedy.plan.spend_count]:
        target = spend.target
        if target != NOBODY:
            untouch(appraisal, greedy.victims[target])
    greedy.plan.spend_count = greedy.gain = greedy.spent = greedy.progress = 0
    for index in range(greedy.usable_count):
        who = greedy.usable[index].member
        greedy.room[who], greedy.has_spent[who], greedy.has_paid[who] = greedy.usable[index].cap, 0, 0


@rare_rule
def _gain_by_progress(scene: Scene, appraisal: Appraisal, greedy: Greedy, amount: int) -> int:
    before = progress_worth(scene, appraisal, greedy.side, greedy.progress)
    return progress_worth(scene, appraisal, greedy.side, greedy.progress + amount) - before


@rule
def _gain(scene: Scene, appraisal: Appraisal, greedy: Greedy, target: MemberId, effect: int, amount: int) -> int:
    if target == NOBODY:
        return _gain_by_progress(scene, appraisal, greedy, amount)
    return gain_from(scene, appraisal, greedy.victims[target], effect, amount)


@rule
def _expected(scene: Scene, action: Action, target: MemberId, successes: int, gain: int) -> int:
    return int(gain * chance_to_land(action, scene.members[target], successes)) if action.resisted_by else gain


@rule
def _effect_and_edge(scene: Scene, usable: Usable, action: Action, target: MemberId) -> tuple[int, int]:
    if target == NOBODY:
        return action.effect, 0
    member, victim = scene.members[usable.member], scene.members[target]
    effect = effects.effect_on(action, victim, claws_of(member, usable.boosts))
    return effect, effects.damage_edge(scene, member, usable.boosts, victim)


@rule
def action_of(scene: Scene, usable: Usable) -> Action:
    """The record of a usable action."""
    return scene.members[usable.member].actions[usable.action]


@rule
def gain_of(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, usable: Usable, target: MemberId, successes: int
) -> int:
    """What a new spend would add."""
    action = action_of(scene, usable)
    effect, edge = _effect_and_edge(scene, usable, action, target)
    gain = _gain(scene, appraisal, greedy, target, effect, effects.amount_of(action, successes, edge))
    return _expected(scene, action, target, successes, gain) - usable.price - SUCCESS_PRICE * successes


@rule
def target_count(scene: Scene, appraisal: Appraisal, greedy: Greedy, action: Action) -> int:
    """How many targets an action could be tried on."""
    if action.effect == state.PROGRESS:
        return 1
    if effects.is_helpful(action.effect):
        return scene.sides[greedy.side].count
    return appraisal.camps[1 - camp_of(scene, greedy.side)].members.count


@rule
def target_at(scene: Scene, appraisal: Appraisal, greedy: Greedy, action: Action, place: int) -> int:
    """One of those targets, or NOBODY for progress."""
    if action.effect == state.PROGRESS:
        return NOBODY
    if effects.is_helpful(action.effect):
        return scene.sides[greedy.side].roster[place]
    return appraisal.camps[1 - camp_of(scene, greedy.side)].members.members[place]


@rule
def _is_limited(action: Action) -> bool:
    return action.has_cost > 0 or action.uses != UNLIMITED


@rule
def room_for(scene: Scene, greedy: Greedy, usable: Usable) -> int:
    """The successes that could still go on a new spend with this action."""
    who = usable.member
    # A member that splits its cap still makes only one spend that costs something, which is always affordable.
    if greedy.has_spent[who] and not (
        scene.split and not (greedy.has_paid[who] and _is_limited(action_of(scene, usable)))
    ):
        return 0
    return greedy.room[who]


@rare_rule
def _keeps_orders(scene: Scene, appraisal: Appraisal, greedy: Greedy, who: MemberId, target: MemberId) -> bool:
    foes = appraisal.camps[THEM].members
    for foe in foes.members[: foes.count if orders.is_a_detour(scene, who, target) else 0]:
        if orders.is_bound_to(scene, who, foe) and status_of(greedy.victims[foe].body) == FIGHTING:
            return False
    return may_harm(scene, who, target)


@rule
def is_in_order(scene: Scene, appraisal: Appraisal, greedy: Greedy, usable: Usable, target: MemberId) -> bool:
    """Whether the rules and orders allow this target, after the spends so far."""
    member, action = scene.members[usable.member], action_of(scene, usable)
    if action.effect == state.HIDE:
        return target == usable.member
    if target != NOBODY and action.effect != state.HEAL:
        is_a_second_contest = action.resisted_by > 0 and greedy.victims[target].is_contested > 0
        if is_a_second_contest or not legality.can_reach(member, action, scene.members[target]):
            return False
    is_free = not (appraisal.stakes.is_directed and greedy.side == scene.ask.side)
    return is_free or _keeps_orders(scene, appraisal, greedy, usable.member, target)


@rule
def _weigh_increments(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, index: int, target: MemberId, room: int, extends: int
) -> None:
    if target != NOBODY and greedy.victims[target].threat == 0:
        return
    usable = greedy.usable[index]
    action = action_of(scene, usable)
    if greedy.focus != NOBODY and not (target == greedy.focus and effects.is_damage(action.effect)):
        return
    if not is_in_order(scene, appraisal, greedy, usable, target):
        return
    effect, edge = _effect_and_edge(scene, usable, action, target)
    price, edge = (usable.price, edge) if extends == NEW else (0, 0)
    first, last = max(action.needs, 1), min(action.needs, room) if action.needs and not action.resisted_by else room
    is_plain = target != NOBODY and edge == 0 and effects.is_damage(effect) and not action.resisted_by
    if is_plain:
        # The same damage from another action can do no better.
        first = max(greedy.victims[target].weighed[effect] - greedy.scan, 0) + 1
    for successes in range(first, last + 1):
        worth = _gain(scene, appraisal, greedy, target, effect, effects.amount_of(action, successes, edge))
        worth = _expected(scene, action, target, successes, worth)
        gain, move = worth - price - SUCCESS_PRICE * successes, greedy.best[successes]
        if gain > move.gain:
            move.gain, move.usable, move.target, move.extends = gain, index, target, extends
        if target != NOBODY and not effects.is_helpful(effect) and worth == greedy.victims[target].threat:
            last = MAX_POOL
            break
    if is_plain and price == 0 and first <= last:
        greedy.victims[target].weighed[effect] = greedy.scan + last


@rule
def _find_best_increments(scene: Scene, appraisal: Appraisal, greedy: Greedy, left: int) -> None:
    greedy.scan += MAX_POOL
    for successes in range(1, left + 1):
        greedy.best[successes].gain = 0
    for index in range(greedy.plan.spend_count):
        spend, used = greedy.plan.spends[index], greedy.usable_of_spend[index]
        if not (action_of(scene, greedy.usable[used]).needs or action_of(scene, greedy.usable[used]).resisted_by):
            _weigh_increments(scene, appraisal, greedy, used, spend.target, min(greedy.room[spend.member], left), index)
    first = room = 0
    for index in range(greedy.usable_count if greedy.plan.spend_count < state.MAX_SPENDS else 0):
        room = max(room, min(room_for(scene, greedy, greedy.usable[index]), left))
        if index + 1 == greedy.usable_count or greedy.usable[index + 1].group != greedy.usable[first].group:
            action = action_of(scene, greedy.usable[first])
            for place in range(target_count(scene, appraisal, greedy, action) if room else 0):
                target = target_at(scene, appraisal, greedy, action, place)
                if target == NOBODY or target == greedy.focus or not has_stand_in(greedy.victims, target):
                    _weigh_increments(scene, appraisal, greedy, first, target, room, NEW)
            first, room = index + 1, 0


@rule
def _spend_to_extend(greedy: Greedy, usable: Usable, target: MemberId) -> int:
    for index in range(greedy.plan.spend_count if greedy.has_spent[usable.member] else 0):
        spend = greedy.plan.spends[index]
        if spend.member == usable.member and spend.action == usable.action and spend.target == target:
            return index
    return NEW


@rule
def make_increment(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, index: int, target: MemberId, successes: int
) -> None:
    """Put successes on a target with one usable action, as a new spend or as more of an old one."""
    usable = greedy.usable[index]
    action, extends = action_of(scene, usable), _spend_to_extend(greedy, usable, target)
    effect, edge = _effect_and_edge(scene, usable, action, target)
    if extends == NEW:
        greedy.usable_of_spend[greedy.plan.spend_count] = index
        effects.add_spend(greedy.plan, usable.member, usable.action, target, successes)
        greedy.gain -= usable.price
    else:
        greedy.plan.spends[extends].successes += successes
    amount = effects.amount_of(action, successes, edge if extends == NEW else 0)
    worth = _expected(scene, action, target, successes, _gain(scene, appraisal, greedy, target, effect, amount))
    greedy.gain += worth - SUCCESS_PRICE * successes
    greedy.spent += successes
    greedy.room[usable.member] -= successes
    greedy.has_spent[usable.member] = 1
    greedy.has_paid[usable.member] |= _is_limited(action)
    if target == NOBODY:
        greedy.progress += amount
    else:
        # A contested spend takes what it is expected to from the threat, and leaves the body as it is.
        touch(greedy.victims[target], state.NOTHING if action.resisted_by else effect, amount, worth)
        greedy.victims[target].is_contested |= action.resisted_by > 0


@rule
def _take_best_increment(scene: Scene, appraisal: Appraisal, greedy: Greedy, left: int) -> bool:
    count = 1
    for successes in range(2, left + 1):
        if greedy.best[successes].gain * count >= greedy.best[count].gain * successes:
            count = successes
    move = greedy.best[count]
    if move.gain <= 0:
        return False
    index = move.usable
    while move.extends == NEW and room_for(scene, greedy, greedy.usable[index]) < count:
        index += 1
    make_increment(scene, appraisal, greedy, index, move.target, count)
    return True


@rule
def spend_the_rest(scene: Scene, appraisal: Appraisal, greedy: Greedy, successes: int, curve: Curve) -> None:
    """Spend up to `successes` in all. On the way, `curve` learns the best gain seen for each count."""
    while min(successes - greedy.spent, greedy.most) > 0:
        left = min(successes - greedy.spent, greedy.most)
        _find_best_increments(scene, appraisal, greedy, left)
        for more in range(1, min(left, curve.top - greedy.spent) + 1):
            curve.worth[greedy.spent + more] = max(
                curve.worth[greedy.spent + more], greedy.gain + greedy.best[more].gain
            )
        if not _take_best_increment(scene, appraisal, greedy, left):
            break


@rule
def trace_curve(scene: Scene, appraisal: Appraisal, greedy: Greedy, successes: int, curve: Curve) -> None:
    """What the listed actions can gain from each count of successes."""
    curve.top = min(successes, CURVE_CAPACITY - 1)
    for count in range(curve.top + 1):
        curve.worth[count] = 0
    start_over(appraisal, greedy)
    spend_the_rest(scene, appraisal, greedy, successes, curve)
    for count in range(curve.top):
        curve.worth[count + 1] = max(curve.worth[count + 1], curve.worth[count])
