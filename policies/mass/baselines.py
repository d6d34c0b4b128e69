"""`random` makes any legal choice. `weakest` is what reference values assume, so its choices must never change."""

from planner.core.policy import ANY_PART, Kernel, Policy
from planner.core.records import part, record, rule
from planner.core.state import FIGHTING, NOBODY, WILLPOWER, Bits, MemberId
from planner.rules.mass import acting, attacking, challenges, ground, legality, rolls, state, stats, wounds
from planner.rules.mass.state import Choice, Deed, Member, Preparation, Scene
from policies.common.baselines import AT_RANDOM, RandomStream, any_bit, baseline, draw
from policies.common.camps import MemberList, list_enemies
from policies.mass.basic_moves import closes_in, pass_on_everything, recovers, tries

_TRIES = 6
# Rare, or most random fights would end with everyone running away.
_WITHDRAWS_ONE_IN = 100


@record
class RandomWorkspace(RandomStream):
    enemies: MemberList = part(MemberList)


@rule
def _any_of(workspace: RandomWorkspace, maneuvers: Bits) -> int:
    return 1 << any_bit(workspace, maneuvers) if maneuvers else 0


@rule
def _prepare(scene: Scene, choice: Choice, workspace: RandomWorkspace, place: int, who: MemberId) -> None:
    member, preparation = scene.members[who], choice.preparations[place]
    for _ in range(_TRIES):
        preparation.heal, preparation.physical = draw(workspace, member.blood_a_turn + 1), draw(workspace, 2)
        preparation.physical *= scene.blood_boost != state.FOR_A_CHALLENGE
        preparation.celerity, preparation.boosts = draw(workspace, 2), draw(workspace, 1 << member.boost_count)
        if acting.may_prepare(scene, member, preparation):
            return
    acting.blank_preparation(choice, place)


@rule
def _widen(scene: Scene, who: MemberId, deed: Deed, workspace: RandomWorkspace) -> None:
    for _ in range(state.MOST_TARGETS - 1 if deed.count else 0):
        deed.targets[deed.count] = workspace.enemies.members[draw(workspace, workspace.enemies.count)]
        deed.count += 1
        deed.count -= legality.bar_on_deed(scene, who, deed) != legality.ALLOWED


@rule
def _act_at_random(scene: Scene, who: MemberId, deed: Deed, workspace: RandomWorkspace) -> None:
    member, stride = scene.members[who], ground.stride(scene, scene.members[who])
    for _ in range(_TRIES):
        do = (
            state.USE
            if draw(workspace, 2)
            else state.WITHDRAW
            if draw(workspace, _WITHDRAWS_ONE_IN) == 0
            else draw(workspace, state.DEFEND + 1)
        )
        action, target = draw(workspace, max(member.action_count, 1)), NOBODY
        if do == state.USE and workspace.enemies.count and not stats.has_no_target(member.actions[action]):
            target = workspace.enemies.members[draw(workspace, workspace.enemies.count)]
        deed.x, deed.y = (
            member.x + draw(workspace, 2 * stride + 1) - stride,
            member.y + draw(workspace, 2 * stride + 1) - stride,
        )
        is_possible = legality.is_simple(do) or (
            scene.ask.step == state.ACT and (member.action_count > 0 or do >= state.DEFEND)
        )
        if is_possible and (tries(scene, who, deed, do, action, target) or do == state.HOLD):
            _widen(scene, who, deed, workspace)
            return


@rule
def _offer(scene: Scene, choice: Choice, workspace: RandomWorkspace, who: MemberId) -> None:
    attack = scene.attack
    ward, maneuver = attack.targets[draw(workspace, attack.count)], 0
    if scene.ask.step == state.ASSIST_DEFENDER:
        bar = attacking.bar_on_shielding(scene, who, ward)
    else:
        bar = attacking.bar_on_helping(scene, who)
        maneuver = 0 if scene.members[who].stock else _any_of(workspace, attacking.maneuvers_to_add(scene))
    if not bar and draw(workspace, 3) == 0:
        acting.add_offer(choice, who, ward, maneuver).refused = int(draw(workspace, 4) == 0)


@rule
def _press(scene: Scene, choice: Choice, workspace: RandomWorkspace) -> None:
    lacking = attacking.maneuvers_lacking(scene)
    maneuver = _any_of(workspace, lacking or attacking.maneuvers_to_add(scene) * (draw(workspace, 3) == 0))
    choice.maneuver = maneuver * legality.can_pay_for_maneuver(scene.members[scene.ask.member], maneuver, 0)
    choice.abandon = int(
        lacking & ~choice.maneuver != 0 or (attacking.is_intercepted(scene) and draw(workspace, 4) == 0)
    )


@rule
def _choose_at_random(scene: Scene, choice: Choice, workspace: RandomWorkspace, random_key: int) -> None:
    side, step = scene.sides[scene.ask.side], scene.ask.step
    workspace.random_key, workspace.draws = random_key, 0
    pass_on_everything(scene, choice)
    list_enemies(scene, workspace.enemies, random_key)
    if step == state.PREPARE:
        for place in range(side.count):
            _prepare(scene, choice, workspace, place, side.roster[place])
    elif step == state.BURST or step == state.ACT:
        choice.deed.member = scene.ask.member if step == state.ACT else side.roster[draw(workspace, side.count)]
        if step == state.ACT or (
            legality.can_burst(scene, scene.members[choice.deed.member]) and draw(workspace, 4) == 0
        ):
            _act_at_random(scene, choice.deed.member, choice.deed, workspace)
    elif step == state.ASSIST_ATTACKER or step == state.ASSIST_DEFENDER:
        for who in side.roster[: side.count]:
            _offer(scene, choice, workspace, who)
    elif step == state.PRESS:
        _press(scene, choice, workspace)
    elif step == state.RAISE:
        choice.blood = draw(workspace, challenges.most_blood(scene, scene.ask.member) + 1)
    else:
        call, willpower = (
            draw(workspace, state.BY_WILLPOWER + 1),
            attacking.willpower_for_a_retest(scene, scene.ask.member),
        )
        choice.retest = call * rolls.may_retest(scene.challenge.strike, scene.challenge.tests, call, willpower)


def random_policy() -> Policy:
    """The `random` policy."""
    return baseline(Kernel(_choose_at_random, RandomWorkspace), Choice, AT_RANDOM)


@record
class WeakestWorkspace:
    enemies: MemberList = part(MemberList)


@rule
def best_attack(scene: Scene, member: Member) -> int:
    """Its free physical attack with the highest pool, or NOBODY."""
    best = NOBODY
    for index in range(stats.weapon_count(member)):
        action = member.actions[index]
        is_attack = action.effect <= state.AGGRAVATED and action.category == state.PHYSICAL
        is_free = not (action.cost[WILLPOWER] or action.cost[state.BLOOD])
        is_open = is_attack and is_free and legality.bar_on_action(scene, member, index) != legality.SPENT
        if is_open and stats.has_higher_pool(member, index, best):
            best = index
    return best


@rule
def _nearest(scene: Scene, member: Member, enemies: MemberList) -> int:
    found = NOBODY
    for foe in enemies.members[: enemies.count]:
        enemy = scene.members[foe]
        is_nearer = found == NOBODY or ground.distance(member, enemy) < ground.distance(member, scene.members[found])
        if is_nearer and enemy.body.status == FIGHTING:
            found = foe
    return found


@rule
def _act(scene: Scene, who: MemberId, deed: Deed, enemies: MemberList) -> None:
    member = scene.members[who]
    action = best_attack(scene, member)
    if action == NOBODY or recovers(scene, who, deed, action) or not member.now.standard:
        return
    weakest = NOBODY
    for target in enemies.members[: 0 if legality.maneuvers_needed(member, member.actions[action]) else enemies.count]:
        is_weaker = weakest == NOBODY or wounds.boxes_left(scene.members[target]) < wounds.boxes_left(
            scene.members[weakest]
        )
        if is_weaker and tries(scene, who, deed, state.USE, action, target):
            weakest = target
    acting.set_deed(deed, state.HOLD if weakest == NOBODY else state.USE, action, weakest)
    if weakest == NOBODY:
        closes_in(scene, who, deed, _nearest(scene, member, enemies), member.actions[action].reach)


@rule
def prepare(member: Member, preparation: Preparation) -> None:
    """Have a member take an extra round, if it can."""
    preparation.celerity = int(stats.extra_rounds(member.celerity) > 0 and member.purse[state.BLOOD] > 0)


@rule
def choose_the_weakest(scene: Scene, choice: Choice, workspace: WeakestWorkspace, random_key: int) -> None:
    """The kernel: fill in `choice` for the pending ask."""
    side, step = scene.sides[scene.ask.side], scene.ask.step
    pass_on_everything(scene, choice)
    if step == state.PREPARE:
        for place in range(side.count):
            prepare(scene.members[side.roster[place]], choice.preparations[place])
    elif step == state.ACT:
        list_enemies(scene, workspace.enemies, random_key)
        _act(scene, scene.ask.member, choice.deed, workspace.enemies)
    elif step == state.RETEST:
        willpower = attacking.willpower_for_a_retest(scene, scene.ask.member)
        choice.retest = rolls.free_or_paid_retest(scene.challenge.strike, scene.challenge.tests, willpower)


def weakest_policy() -> Policy:
    """The `weakest` policy."""
    reasons = {
        "prepare": "It always takes an extra round.",
        "retest": "It takes every retest.",
        ANY_PART: "It goes for the enemy in reach with the fewest boxes left, if it can.",
    }
    return baseline(Kernel(choose_the_weakest, WeakestWorkspace), Choice, reasons)
