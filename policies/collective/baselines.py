"""`random` makes any legal choice. `weakest` is what reference values assume, so its choices must never change."""

from planner.core.boosts import claws_of
from planner.core.policy import Kernel, Policy
from planner.core.records import assign, numbers, part, record, reserve, rows, rule
from planner.core.state import NOBODY, POOLS, UNLIMITED, WILLPOWER, MemberId
from planner.limits import MAX_MEMBERS
from planner.rules.collective import declaring, effects, legality, state
from planner.rules.collective.conditions import has_no_choice
from planner.rules.collective.state import Body, Choice, Declaration, Member, Scene, Side
from planner.rules.collective.wounds import empty_boxes, points_to_fell, wound
from policies.common.baselines import AT_RANDOM, RandomStream, any_bit, baseline, draw
from policies.common.camps import MemberList, add_side, list_enemies

# Rare, or most random fights would end with everyone running away.
_WITHDRAWS_ONE_IN = 50
_MOST_VITAE = 3
_NONE = -1
_MORE_THAN_ANY = 1 << 40


@record
class RandomWorkspace(RandomStream):
    body: Body = part(Body)
    targets: MemberList = part(MemberList)
    order: list[MemberId] = numbers(MAX_MEMBERS)


@rule
def _declare(member: Member, choice: Choice, place: int, workspace: RandomWorkspace) -> None:
    """Try each part of a declaration at random, and keep it if it is legal."""
    declaration = declaring.declare(choice, place, state.IDLE)
    if not has_no_choice(member.body):
        withdraws = draw(workspace, _WITHDRAWS_ONE_IN) == 0
        declaration.action = state.WITHDRAW if withdraws else draw(workspace, member.action_count + 1) + state.DODGE
        if legality.bar_on_declaration(member, declaration, workspace.body):
            declaration.action = state.DODGE
    declaration.boosts = draw(workspace, 1 << member.boost_count) & ~member.boosted
    if legality.bar_on_declaration(member, declaration, workspace.body):
        declaration.boosts = 0
    declaration.willpower = (state.KEPT, state.ON_DICE, state.ON_DEFENSE)[draw(workspace, 3)]
    if legality.bar_on_declaration(member, declaration, workspace.body):
        declaration.willpower = state.KEPT
    declaration.vitae = (state.KEPT, state.ON_DICE, state.ON_BASHING, state.ON_LETHAL)[draw(workspace, 4)]
    if legality.bar_on_declaration(member, declaration, workspace.body):
        declaration.vitae = state.KEPT
    for _ in range(min(member.vitae_a_turn, _MOST_VITAE) - 1 if declaration.vitae else 0):
        point = declaring.further_point(state.VITAE_USES[draw(workspace, 3)])
        declaration.further += point
        declaration.further -= point * (legality.bar_on_declaration(member, declaration, workspace.body) > 0)


@rule
def _shuffle(side: Side, workspace: RandomWorkspace) -> None:
    for place in range(side.count):
        other = draw(workspace, place + 1)
        workspace.order[place] = workspace.order[other]
        workspace.order[other] = side.roster[place]


@rule
def _spend(scene: Scene, choice: Choice, workspace: RandomWorkspace, who: MemberId, left: int) -> int:
    member = scene.members[who]
    room, barred = min(left, member.cap), 0
    while room and choice.spend_count < state.MAX_SPENDS:
        index = any_bit(workspace, member.open & ~barred)
        if index == NOBODY:
            break
        target, seen = NOBODY, 0
        for other in workspace.targets.members[: workspace.targets.count]:
            if legality.may_target(scene, member, member.actions[index], other):
                seen += 1
                target = other if draw(workspace, seen) == 0 else target
        successes = draw(workspace, room + 1)
        if successes and legality.may_target(scene, member, member.actions[index], target):
            effects.add_spend(choice, who, index, target, successes)
            room -= successes
        # After one spend that costs something, a second might not be paid for.
        is_limited = member.actions[index].has_cost or member.actions[index].uses != UNLIMITED
        barred = barred | 1 << index if scene.split and not is_limited else -1
    return min(left, member.cap) - room


@rule
def _choose_at_random(scene: Scene, choice: Choice, workspace: RandomWorkspace, random_key: int) -> None:
    side = scene.sides[scene.ask.side]
    workspace.random_key, workspace.draws = random_key, 0
    if scene.ask.step == state.DECLARE:
        for place in range(side.count):
            _declare(scene.members[side.roster[place]], choice, place, workspace)
        return
    list_enemies(scene, workspace.targets, random_key)
    add_side(scene, workspace.targets, scene.ask.side)
    _shuffle(side, workspace)
    left = side.successes
    for place in range(side.count):
        left -= _spend(
            scene, choice, workspace, workspace.order[place] if scene.order == state.CHOSEN else side.order[place], left
        )
    _shuffle(side, workspace)
    for place in range(side.mishaps):
        effects.add_mishap(choice, workspace.order[place])


def random_policy() -> Policy:
    """The `random` policy."""
    return baseline(Kernel(_choose_at_random, RandomWorkspace), Choice, AT_RANDOM)


@record
class WeakestWorkspace:
    nothing: Declaration = part(Declaration)
    enemies: MemberList = part(MemberList)
    bodies: list[Body] = rows(Body, MAX_MEMBERS)  # Each listed enemy, after this turn's earlier spends.


@rule
def _best_attack(member: Member, nothing: Declaration, attacks_only: bool) -> int:
    best = _NONE
    for index in range(member.action_count):
        action = member.actions[index]
        is_free = not (action.cost[WILLPOWER] or action.cost[state.VITAE])
        is_higher = best == _NONE or member.stats[POOLS + index] > member.stats[POOLS + best]
        is_open = not attacks_only or (effects.is_damage(action.effect) and is_free and not action.needs_hold)
        if is_higher and is_open and declaring.can_use(member, nothing, index):
            best = index
    return best


@rule
def cap_action(member: Member, nothing: Declaration) -> int:
    """With no attack it still adds its highest pool, and dodges only when it has no pool at all."""
    if has_no_choice(member.body):
        return state.IDLE
    action = _best_attack(member, nothing, True)
    if action == _NONE:
        action = _best_attack(member, nothing, False)
    return state.DODGE if action == _NONE else action


@rule
def open_attack(member: Member, nothing: Declaration) -> int:
    """Its best free attack, if its declaration has left that open, or else -1."""
    index = _best_attack(member, nothing, True)
    return index if index != _NONE and member.open >> index & 1 else _NONE


@rule
def size_up(scene: Scene, workspace: WeakestWorkspace, random_key: int) -> None:
    """List the enemies, each with its body as it is before any spend."""
    list_enemies(scene, workspace.enemies, random_key)
    reserve(workspace.bodies, workspace.enemies.count)
    for place in range(workspace.enemies.count):
        assign(workspace.bodies[place], scene.members[workspace.enemies.members[place]].body)


@rule
def hit_the_weakest(scene: Scene, choice: Choice, workspace: WeakestWorkspace, who: MemberId, left: int) -> int:
    """Add a member's spend on the enemy that is nearest to going down, and give the successes that it takes."""
    member = scene.members[who]
    index = open_attack(member, workspace.nothing)
    if index == _NONE:
        return 0
    action, weakest, fewest = member.actions[index], NOBODY, _MORE_THAN_ANY
    for place in range(workspace.enemies.count):
        target = scene.members[workspace.enemies.members[place]]
        effect = effects.effect_on(action, target, claws_of(member, member.boosted))
        effect *= legality.can_reach(member, action, target)
        points = points_to_fell(workspace.bodies[place], effect)
        needed = max(points - effects.damage_edge(scene, member, member.boosted, target), 1)
        if (effect > 0) & (points > 0) & (needed < fewest):
            weakest, fewest = place, needed
    if weakest == NOBODY:
        return 0
    successes = min(fewest, member.cap, left)
    effects.add_spend(choice, who, index, workspace.enemies.members[weakest], successes)
    effect, amount = effects.bought(scene, choice.spends[choice.spend_count - 1])
    wound(workspace.bodies[weakest], effect, amount)
    return successes


@rule
def _take_mishaps(scene: Scene, side: Side, choice: Choice) -> None:
    for _ in range(side.mishaps):
        hardiest, most = NOBODY, -1
        for who in side.roster[: side.count]:
            if empty_boxes(scene.members[who].body) > most and not effects.has_mishap(choice, who):
                hardiest, most = who, empty_boxes(scene.members[who].body)
        effects.add_mishap(choice, hardiest)


@rule
def _choose_the_weakest(scene: Scene, choice: Choice, workspace: WeakestWorkspace, random_key: int) -> None:
    side = scene.sides[scene.ask.side]
    if scene.ask.step == state.DECLARE:
        for place in range(side.count):
            declaring.declare(choice, place, cap_action(scene.members[side.roster[place]], workspace.nothing))
        return
    size_up(scene, workspace, random_key)
    left = side.successes
    for who in side.order[: side.count]:
        if left:
            left -= hit_the_weakest(scene, choice, workspace, who, left)
    _take_mishaps(scene, side, choice)


def weakest_policy() -> Policy:
    """The `weakest` policy."""
    reasons = {
        "declare": "It always attacks with its highest pool, if it can.",
        "spend": "That enemy is the nearest to going down.",
        "mishap": "It has the most empty boxes.",
    }
    return baseline(Kernel(_choose_the_weakest, WeakestWorkspace), Choice, reasons)
