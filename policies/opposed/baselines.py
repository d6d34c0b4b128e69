"""`random` makes any legal choice. `weakest` is what reference values assume, so its choices must never change."""

from planner.core.policy import ANY_PART, Kernel, Policy
from planner.core.records import part, record, rule
from planner.core.state import NOBODY, WILLPOWER, MemberId
from planner.rules.opposed import ground, intents, legality, state, stats
from planner.rules.opposed.state import Choice, Declaration, Deed, Member, Scene
from policies.common.baselines import AT_RANDOM, RandomStream, baseline, draw
from policies.common.camps import MemberList, list_enemies

_TRIES = 8
# Rare, or most random fights would end with everyone running away.
_WITHDRAWS_ONE_IN = 100


@record
class RandomWorkspace(RandomStream):
    enemies: MemberList = part(MemberList)


@rule
def _any_enemy(workspace: RandomWorkspace) -> int:
    return workspace.enemies.members[draw(workspace, workspace.enemies.count)] if workspace.enemies.count else NOBODY


@rule
def _any_deed(scene: Scene, who: MemberId, deed: Deed, do: int, workspace: RandomWorkspace) -> None:
    side = scene.sides[scene.ask.side]
    action = draw(workspace, stats.weapon_count(scene.members[who])) if intents.has_weapon(do) else 0
    if do == state.ATTACK and scene.members[who].actions[action].is_power:
        do = state.POWER
    target = _any_enemy(workspace) if do == state.MOVE or do == state.POWER or intents.is_attack(do) else NOBODY
    target = who if do == state.POWER and scene.members[who].actions[action].effect >= state.HIDE else target
    way = draw(workspace, state.AWAY + 1) if do == state.MOVE or do == state.MOVE_AND_SHOOT else 0
    intents.set_deed(deed, do, action, side.roster[draw(workspace, side.count)] if do == state.COMMAND else target, way)
    if do == state.THROW and target != NOBODY:
        deed.x, deed.y = scene.members[target].x, scene.members[target].y
    for _ in range(1 + draw(workspace, 2) if do == state.ARC and target != NOBODY else 0):
        intents.add_target(deed, _any_enemy(workspace))


@rule
def _declare_at_random(scene: Scene, who: MemberId, declaration: Declaration, workspace: RandomWorkspace) -> None:
    member = scene.members[who]
    boosts = draw(workspace, 1 << member.boost_count)
    declaration.boosts = boosts * legality.may_boost(member, boosts)
    for slot in range(state.DONE):
        deed = intents.deed_in(declaration, slot)
        for attempt in range(0 if intents.takes_both(declaration.first.do) else _TRIES + 1):
            do = state.ATTACK if draw(workspace, 3) == 0 else draw(workspace, state.WITHDRAW)
            do = state.HOLD if attempt == _TRIES else state.WITHDRAW if draw(workspace, _WITHDRAWS_ONE_IN) == 0 else do
            _any_deed(scene, who, deed, do, workspace)
            if not legality.bar_on_deed(scene, who, declaration, slot):
                break


@rule
def _choose_at_random(scene: Scene, choice: Choice, workspace: RandomWorkspace, random_key: int) -> None:
    side, workspace.random_key, workspace.draws = scene.sides[scene.ask.side], random_key, 0
    list_enemies(scene, workspace.enemies, random_key)
    choice.willpower = draw(workspace, 2)
    for place in range(side.count if scene.ask.step == state.DECLARE else 0):
        _declare_at_random(scene, side.roster[place], intents.blank_declaration(choice, place), workspace)
    for attempt in range(_TRIES + 1 if scene.ask.step == state.REACT else 0):
        pick = 0 if attempt == _TRIES else draw(workspace, 4)
        _any_deed(
            scene,
            scene.ask.member,
            choice.reaction,
            state.GUARD if pick == 0 else state.MOVE if pick == 1 else state.ATTACK,
            workspace,
        )
        if not legality.bar_on_reaction(scene, choice.reaction):
            break


def random_policy() -> Policy:
    """The `random` policy."""
    return baseline(Kernel(_choose_at_random, RandomWorkspace), Choice, AT_RANDOM)


@record
class WeakestWorkspace:
    enemies: MemberList = part(MemberList)


@rule
def _best_weapon(member: Member, must_be_ready: bool, spent: int) -> int:
    """`spent` is the weapon of its first action, which has one shot and one use less."""
    best = NOBODY
    for index in range(member.action_count):
        action, least = member.actions[index], 1 + (index == spent)
        is_usable = (
            not (action.radius or action.is_power or action.cost[WILLPOWER])
            and stats.uses_left(member, index, 0) >= least
        )
        is_ready = action.ready > 0 and stats.shots_left(member, index) >= least
        is_higher = best == NOBODY or stats.weapon_pool(member, member.boosted, index) > stats.weapon_pool(
            member, member.boosted, best
        )
        if is_usable and is_higher and (is_ready or not must_be_ready):
            best = index
    return best


@rule
def _weakest_within(scene: Scene, member: Member, enemies: MemberList, x: int, y: int, reach: int, but: int) -> int:
    weakest, fewest = NOBODY, 0
    for who in enemies.members[: enemies.count]:
        boxes = scene.members[who].body.health - scene.members[who].body.superficial
        is_open = (
            who != but and legality.is_foe(scene, member, who) and ground.is_within(scene.members[who], x, y, reach)
        )
        if is_open and (weakest == NOBODY or boxes < fewest):
            weakest, fewest = who, boxes
    return weakest


@rule
def _nearest(scene: Scene, member: Member, enemies: MemberList) -> int:
    nearest = NOBODY
    for enemy in enemies.members[: enemies.count]:
        foe = scene.members[enemy]
        if nearest == NOBODY or ground.distance(member, foe) < ground.distance(member, scene.members[nearest]):
            nearest = enemy
    return nearest


@rule
def declare(scene: Scene, member: Member, declaration: Declaration, enemies: MemberList) -> None:
    """Fill in a blank declaration: it closes in, and attacks the weakest enemy in reach."""
    if legality.has_no_choice(scene, member):
        return
    index, x, y = _best_weapon(member, False, NOBODY), member.x, member.y
    declaration.first.do = declaration.second.do = state.GUARD
    if index == NOBODY or not enemies.count:
        return
    if not stats.shots_left(member, index):
        intents.set_deed(declaration.first, state.RELOAD, index, NOBODY)
        return
    for slot in range(state.DONE):
        deed = intents.deed_in(declaration, slot)
        if slot and declaration.first.do == state.ATTACK:
            index = _best_weapon(member, True, index)
        target = (
            NOBODY
            if index == NOBODY
            else _weakest_within(scene, member, enemies, x, y, member.actions[index].reach, NOBODY)
        )
        if index != NOBODY and not slot and not member.actions[index].ready:
            intents.set_deed(deed, state.DRAW, index, NOBODY)
        elif target != NOBODY:
            intents.set_deed(deed, state.ATTACK, index, target)
        elif declaration.first.do != state.ATTACK:
            intents.set_deed(deed, state.MOVE, 0, _nearest(scene, member, enemies))
            x, y = ground.move_end(scene, x, y, deed, member.speed)


@rule
def _react(scene: Scene, member: Member, reaction: Deed, enemies: MemberList) -> None:
    index, lost = member.fists, intents.next_deed(member)
    target = member.tackler
    if scene.cause != state.TACKLED:
        index, but = _best_weapon(member, True, NOBODY), lost.target if intents.is_attack(lost.do) else NOBODY
        target = (
            NOBODY
            if index == NOBODY
            else _weakest_within(scene, member, enemies, member.x, member.y, member.actions[index].reach, but)
        )
    intents.set_deed(reaction, state.GUARD if target == NOBODY else state.ATTACK, index * (target != NOBODY), target)


@rule
def choose_the_weakest(scene: Scene, choice: Choice, workspace: WeakestWorkspace, random_key: int) -> None:
    """The kernel: fill in `choice` for the pending ask."""
    side, choice.willpower = scene.sides[scene.ask.side], 0
    if scene.ask.step == state.DECLARE or scene.ask.step == state.REACT:
        list_enemies(scene, workspace.enemies, random_key)
    if scene.ask.step == state.REACT:
        _react(scene, scene.members[scene.ask.member], choice.reaction, workspace.enemies)
    for place in range(side.count if scene.ask.step == state.DECLARE else 0):
        declare(scene, scene.members[side.roster[place]], intents.blank_declaration(choice, place), workspace.enemies)


def weakest_policy() -> Policy:
    """The `weakest` policy."""
    reason = "It picks on whoever has least Health left, among those that it can reach."
    return baseline(Kernel(choose_the_weakest, WeakestWorkspace), Choice, {ANY_PART: reason})
