"""The one objective that `solver` and `fast` both maximise. Its values are whole numbers, `TURN` to a turn.

A member's threat is what it will still add to its side before it falls, and the time that it buys its
allies. A spend is worth the threat that it takes from enemies, the threat that it gives back to friends,
and its progress, less what it uses up.
"""

from planner.core.boosts import dice_to_resist
from planner.core.machine import are_enemies
from planner.core.records import assign, part, rare_rule, record, reserve, rows, rule
from planner.core.state import DEAD, FIGHTING, PURSE_SIZE, UNLIMITED, USES, WAITING, WILLPOWER, MemberId
from planner.limits import MAX_MEMBERS
from planner.rules.collective import conditions, effects, stats
from planner.rules.collective.declaring import dice_lost_to_command
from planner.rules.collective.rolls import chance_of_no_success, chance_to_beat
from planner.rules.collective.state import HEAL, PROGRESS, Action, Body, Choice, Member, Scene, Spend
from planner.rules.collective.wounds import heal_bashing, must_roll_to_stay_up, status_of
from policies.collective import orders
from policies.collective.objective.appraisal import (
    Appraisal,
    Camp,
    RatedMember,
    dice_of,
    share_left,
    size_up,
    turns_to_fell,
    weight_of,
)
from policies.common.camps import THEM, US, camp_of, delay
from policies.common.stakes import spread_share, stake_in

TURN = 10_000
VICTORY = 100 * TURN
DISOBEYING = 10 * VICTORY
GOAL_MET = 3 * TURN
SUCCESS_PRICE = 1
"""Only a tie-break: of two equal plans, the one that takes fewer successes wins."""

# A limited action can carry a whole turn's successes, so a use is not thrown away on one.
_POINTS_IN_A_USE = 5
_LEAST_HORIZON = 0.1
# Of its later turns. If a command were as good as a fall, a side would renew it for ever and never finish the fight.
_LEAST_LEFT = 0.1


@record
class PlanResult:
    """Every member's body after a plan."""

    progress: int = 0
    bodies: list[Body] = rows(Body, MAX_MEMBERS)
    trial: Body = part(Body)


@rare_rule
def _turns_out(appraisal: Appraisal, camp: Camp, body: Body) -> float:
    """The turns that a body's conditions are expected to cost it. A charm lasts only while it is left alone."""
    charmed = appraisal.weights.charming * body.charmed * (camp.members.count > 1)
    return max(1.0 * max(body.stunned, body.held, body.commanded), charmed)


@rule
def _ruthless_threat(scene: Scene, appraisal: Appraisal, who: MemberId, body: Body) -> int:
    if status_of(body) != FIGHTING:
        return 0
    member, rated, rested = scene.members[who], appraisal.rated[who], appraisal.rested
    camp = appraisal.camps[rated.camp]
    awake = 1 - chance_of_no_success(stats.stamina_of(member)) if must_roll_to_stay_up(member, body) else 1.0
    assign(rested, body)
    heal_bashing(rested, member.regenerate)
    acting = -dice_lost_to_command(member, rested) if conditions.turns_lost(rested) else dice_of(rated, member, rested)
    soon = weight_of(scene, appraisal, rated, member, rested, acting)
    unseen = appraisal.weights.hiding * rated.gains_by_hiding * min(rested.hidden, 1)
    conditions.wear_off(rested)
    dice, time = dice_of(rated, member, rested), turns_to_fell(appraisal, rated, member, rested)
    weight = weight_of(scene, appraisal, rated, member, rested, dice)
    later = delay(appraisal, who, weight, time + unseen, appraisal.weights.own_time)
    soon_counts = appraisal.weights.next_turn * min(max(camp.horizon, _LEAST_HORIZON), 1.0)
    scale = TURN * awake * rated.rival_share
    least = int(_LEAST_LEFT * scale * later * rated.relevance / camp.weight)
    if conditions.turns_lost(rested):
        later -= dice * rated.die_price * min(_turns_out(appraisal, camp, rested), time)
    return max(int(scale * soon * soon_counts) + int(scale * later * rated.relevance / camp.weight), least)


@rule
def _tempered(scene: Scene, appraisal: Appraisal, who: MemberId, body: Body, ruthless: int) -> int:
    stakes = appraisal.stakes
    if appraisal.rated[who].camp == US:
        return int(ruthless * stake_in(stakes, who))
    usual = appraisal.usual_threat
    if status_of(body) == DEAD:
        return DISOBEYING if orders.is_spared(scene, who) else int(stakes.mercy * usual)
    spread = usual * spread_share(stakes, share_left(body))
    return int(stake_in(stakes, who) * (ruthless + stakes.spread * (spread - ruthless)))


@rule
def threat(scene: Scene, appraisal: Appraisal, who: MemberId, body: Body) -> int:
    """What a member is worth to its side if it ends this turn as `body`."""
    ruthless = _ruthless_threat(scene, appraisal, who, body)
    return _tempered(scene, appraisal, who, body, ruthless) if appraisal.stakes.is_directed else ruthless


@rule
def appraise(scene: Scene, appraisal: Appraisal, random_key: int) -> None:
    """Size the fight up for the asked side, and work out each member's threat."""
    size_up(scene, appraisal, random_key)
    for index in range(2):
        camp = appraisal.camps[index]
        camp.threat = 0
        for who in camp.members.members[: camp.members.count]:
            rated = appraisal.rated[who]
            within_horizon = rated.weight * max(camp.horizon, _LEAST_HORIZON)
            in_all = delay(appraisal, who, rated.weight, rated.time, appraisal.weights.own_time)
            rated.relevance = min(within_horizon / max(in_all, 1e-9), 1.0)
            rated.threat = _ruthless_threat(scene, appraisal, who, rated.body)
            camp.threat += rated.threat
    appraisal.usual_threat = appraisal.camps[THEM].threat / max(appraisal.camps[THEM].members.count, 1)
    for index in range(2 if appraisal.stakes.is_directed else 0):
        camp = appraisal.camps[index]
        for other in camp.members.members[: camp.members.count]:
            rated = appraisal.rated[other]
            tempered = _tempered(scene, appraisal, other, rated.body, rated.threat)
            rated.threat, camp.threat = tempered, camp.threat + tempered - rated.threat


@rule
def progress_worth(scene: Scene, appraisal: Appraisal, index: int, made: int) -> int:
    """What this much progress toward its goal is worth to a side."""
    wanted = scene.sides[index].goal - scene.sides[index].progress
    if scene.sides[index].goal == 0:
        return 0
    # Meeting it ends the fight as surely as felling every enemy would.
    met = GOAL_MET + appraisal.camps[1 - camp_of(scene, index)].threat
    return int(TURN * appraisal.progress_price[index] * min(made, wanted)) + met * (made >= wanted)


@rule
def price_of(appraisal: Appraisal, rated: RatedMember, resource: int, amount: int, store: int) -> int:
    """What it costs to use up `amount` of a store."""
    is_scarce = store < amount * appraisal.turns_left
    dice = appraisal.weights.scarce_price if is_scarce else appraisal.weights.plenty_price
    thrift = rated.willpower_thrift if resource == WILLPOWER else rated.thrift
    return int(TURN * amount * dice * thrift * appraisal.camps[rated.camp].die_price)


@rule
def price_of_cost(appraisal: Appraisal, rated: RatedMember, member: Member, cost: list[int]) -> int:
    """What paying a cost takes from the worth of a plan."""
    total = 0
    for resource in range(PURSE_SIZE):
        total += price_of(appraisal, rated, resource, cost[resource], member.purse[resource]) if cost[resource] else 0
    return total


@rule
def price_of_use(appraisal: Appraisal, rated: RatedMember, member: Member, action: Action) -> int:
    """What one use of an action takes from the worth of a plan, in its cost and its uses."""
    price = price_of_cost(appraisal, rated, member, action.cost) if action.has_cost else 0
    return price + (
        0 if action.uses == UNLIMITED else _POINTS_IN_A_USE * price_of(appraisal, rated, USES, 1, action.uses)
    )


@rule
def enemies_to_come(scene: Scene) -> bool:
    """Whether any enemy of the asked side has yet to arrive."""
    for member in scene.members[: scene.member_count]:
        if member.body.status == WAITING and are_enemies(scene, scene.ask.side, member.side):
            return True
    return False


@rule
def chance_to_land(action: Action, target: Member, successes: int) -> float:
    """That this many successes beat the target's own roll, if it has one."""
    return chance_to_beat(dice_to_resist(action, target, target.boosted), successes) if action.resisted_by else 1.0


@rule
def _is_contested(scene: Scene, spend: Spend) -> bool:
    return scene.members[spend.member].actions[spend.action].resisted_by > 0


@rare_rule
def _worth_of_contest(scene: Scene, appraisal: Appraisal, choice: Choice, index: int, result: PlanResult) -> int:
    """On top of the spends that are sure. Only the first on each target counts."""
    spend = choice.spends[index]
    for earlier in choice.spends[:index]:
        if earlier.target == spend.target and _is_contested(scene, earlier):
            return 0
    effect, amount = effects.bought(scene, spend)
    assign(result.trial, result.bodies[spend.target])
    before = threat(scene, appraisal, spend.target, result.trial)
    effects.suffer(result.trial, effect, amount)
    action, target = scene.members[spend.member].actions[spend.action], scene.members[spend.target]
    fall = before - threat(scene, appraisal, spend.target, result.trial)
    return int(chance_to_land(action, target, spend.successes) * fall)


@rule
def foresee(scene: Scene, choice: Choice, result: PlanResult) -> None:
    """What the engine will make of a plan, if no other side does anything and each contested spend fails."""
    reserve(result.bodies, scene.member_count)
    for who in range(scene.member_count):
        assign(result.bodies[who], scene.members[who].body)
    result.progress = 0
    for spend in choice.spends[: choice.spend_count]:
        effect, amount = effects.bought(scene, spend)
        if effect == PROGRESS:
            result.progress += amount
        elif effect != HEAL and not _is_contested(scene, spend):
            effects.suffer(result.bodies[spend.target], effect, amount)
    for other in choice.mishaps[: choice.mishap_count]:
        effects.suffer_mishap(scene, result.bodies[other])
    for each in choice.spends[: choice.spend_count]:
        effect, amount = effects.bought(scene, each)
        if effect == HEAL and status_of(result.bodies[each.target]) == FIGHTING:
            effects.suffer(result.bodies[each.target], effect, amount)


@rule
def _is_same(body: Body, other: Body) -> bool:
    same_track = body.bashing == other.bashing and body.lethal == other.lethal and body.aggravated == other.aggravated
    return same_track and conditions.key_of(body) == conditions.key_of(other)


@rule
def worth_of(scene: Scene, appraisal: Appraisal, choice: Choice, result: PlanResult) -> int:
    """The objective: what a plan that ends in this outcome is worth to the asked side."""
    side = scene.sides[scene.ask.side]
    worth, standing = progress_worth(scene, appraisal, scene.ask.side, result.progress), 0
    for index in range(2):
        members = appraisal.camps[index].members
        for who in members.members[: members.count]:
            rated, body = appraisal.rated[who], result.bodies[who]
            if not _is_same(body, rated.body):
                worth += (threat(scene, appraisal, who, body) - rated.threat) * (1 if index == US else -1)
            standing += index == THEM and status_of(body) == FIGHTING
    for place in range(choice.spend_count):
        spend = choice.spends[place]
        member = scene.members[spend.member]
        worth += _worth_of_contest(scene, appraisal, choice, place, result) if _is_contested(scene, spend) else 0
        worth -= price_of_use(appraisal, appraisal.rated[spend.member], member, member.actions[spend.action])
        worth -= SUCCESS_PRICE * spend.successes
    if 0 < side.goal <= side.progress + result.progress or (standing == 0 and not enemies_to_come(scene)):
        worth += VICTORY
    if appraisal.stakes.is_directed and not orders.keeps_orders(scene, choice, result.bodies):
        worth -= DISOBEYING
    return worth


@rule
def mishap_loss(scene: Scene, appraisal: Appraisal, who: MemberId, body: Body) -> int:
    """The threat that a member would lose by a dramatic failure. `body` is working space."""
    assign(body, appraisal.rated[who].body)
    effects.suffer_mishap(scene, body)
    return appraisal.rated[who].threat - threat(scene, appraisal, who, body)
