"""The declarations worth considering for one member, and what each brings apart from this turn's roll."""

from planner.core.boosts import actions_for, claws_of, cost_of_boosts, may_switch_on, stat
from planner.core.dice import splitmix
from planner.core.records import assign, part, record, reserve, rows, rule
from planner.core.state import CLAWS, POOLS, RESISTANCE, SENSES, UNLIMITED, WILLPOWER, ActionId, Bits, MemberId, SideId
from planner.direction.briefs import brief_of, is_banned
from planner.rules.collective import conditions, declaring, effects, legality, state, stats
from planner.rules.collective.rolls import DIE_MEAN
from planner.rules.collective.state import Action, Body, Declaration, Member, Scene
from planner.rules.collective.wounds import empty_boxes
from policies.collective import orders
from policies.collective.objective.appraisal import Appraisal, RatedMember
from policies.collective.objective.evaluation import TURN, price_of, price_of_cost, threat
from policies.common.camps import US
from policies.common.stakes import duty_of, stake_in
from policies.common.transpositions import CacheEntry, TinyCache, entry_for

_MOST_STANCES = 128
# The sets of boosts, times the actions, that are listed for one member and for all. The set of all is listed besides.
_WORK, _WORK_IN_ALL = 160, 3600
# In turns: what an order or a game plan adds to a boost that it asks for. It is tripled if that takes an action.
_EAGERNESS = 1.0
# The most successes to fear of the enemy in one turn, over its mean.
_GOOD_ROLL = 2.0
# A target that gives this share of another's weight for the work of felling it may well be picked first.
_AS_TEMPTING = 0.9


@record
class Stance:
    action: ActionId = state.IDLE
    willpower: int = state.KEPT
    vitae: int = state.KEPT
    boosts: Bits = 0
    further: int = 0
    cap: int = 0
    open: Bits = 0
    damage: int = 0  # Its bonus to damage, with its claws in the higher bits.
    dice: int = 0
    defense: int = 0
    lasting: int = 0  # The worth of its healing and of its boosts' later turns, less the price of what it uses up.


@record
class Stances:
    count: int = 0
    picked: int = 0
    listed: list[Stance] = rows(Stance, _MOST_STANCES)


@record
class StanceScratch:
    declaration: Declaration = part(Declaration)
    body: Body = part(Body)
    stance: Stance = part(Stance)
    serial: int = 0  # Of the listing, within which the same wounds left are worth the same.
    healings: TinyCache = part(TinyCache)


@rule
def spends_alike(stance: Stance, other: Stance) -> bool:
    """Whether two stances leave the same actions open, with the same bonus to damage."""
    return stance.open == other.open and stance.damage == other.damage


@rule
def _does_all_that(
    scene: Scene, appraisal: Appraisal, rated: RatedMember, action: Action, other: Action, claws: int
) -> bool:
    """Whether `action` is free, and does at least what `other` does to every enemy."""
    if action.has_cost or action.uses != UNLIMITED or action.resisted_by or action.needs_hold:
        return False
    if not (effects.is_damage(action.effect) and effects.is_damage(other.effect)):
        return action.likeness == other.likeness
    foes = appraisal.camps[1 - rated.camp].members
    for enemy in foes.members[: foes.count]:
        foe = scene.members[enemy]
        effect, other_effect = effects.effect_on(action, foe, claws), effects.effect_on(other, foe, claws)
        must_live = rated.camp == US and (appraisal.stakes.mercy > 0 or orders.is_spared(scene, enemy))
        if effect < other_effect or (must_live and effect == state.AGGRAVATED != other_effect):
            return False
    return True


@rule
def _is_worth_a_cap(scene: Scene, appraisal: Appraisal, who: MemberId, boosts: Bits, action: ActionId) -> bool:
    member, rated = scene.members[who], appraisal.rated[who]
    pool = stat(member, boosts, POOLS + action)
    for other in range(member.action_count):
        is_higher = stat(member, boosts, POOLS + other) > pool and not is_banned(scene, who, other)
        if is_higher and _does_all_that(
            scene, appraisal, rated, member.actions[other], member.actions[action], claws_of(member, boosts)
        ):
            return False
    return True


@rule
def _best_dice(scene: Scene, appraisal: Appraisal, who: MemberId, boosts: Bits) -> float:
    """A member's best pool under these boosts, with more for each step by which its damage is worse than bashing."""
    member = scene.members[who]
    best, claws = 0.0, claws_of(member, boosts)
    for index in range(member.action_count):
        action = member.actions[index]
        worse = max(action.effect, claws * action.unarmed) - state.BASHING if effects.is_damage(action.effect) else 1
        if action.uses != 0 and not (action.needs_hold or is_banned(scene, who, index)):
            best = max(best, stat(member, boosts, POOLS + index) + appraisal.weights.claws * worse)
    return best


@rule
def _can_wait_for_health(appraisal: Appraisal, who: MemberId) -> bool:
    """Whether a member can take the enemy's next roll, and has an ally whom the enemy would as soon fell first."""
    rated = appraisal.rated[who]
    members, foes = appraisal.camps[rated.camp].members, appraisal.camps[1 - rated.camp]
    is_safe = empty_boxes(rated.body) >= _GOOD_ROLL * foes.rate
    for ally in members.members[: members.count if is_safe else 0]:
        other = appraisal.rated[ally]
        if ally != who and other.weight * rated.time > _AS_TEMPTING * rated.weight * other.time:
            return True
    return False


@rule
def _boost_worth(scene: Scene, appraisal: Appraisal, who: MemberId, index: int, body: Body) -> int:
    member, rated = scene.members[who], appraisal.rated[who]
    camp, boost, boosts = appraisal.camps[rated.camp], member.boosts[index], member.boosted | 1 << index
    dice = _best_dice(scene, appraisal, who, boosts) - _best_dice(scene, appraisal, who, member.boosted)
    dice += boost.adds[state.DAMAGE] / DIE_MEAN
    defense = stats.defense_share(scene, member, boosts, rated.body, False) - rated.defense
    if scene.soak:
        defense += int((stats.armor_of(member, boosts) - stats.armor_of(member, member.boosted)) / DIE_MEAN)
    turns = min(1.0 * boost.lasts, appraisal.turns_left) if boost.lasts else appraisal.turns_left
    health = 0.0
    if boost.takes > 1 or not _can_wait_for_health(appraisal, who):
        assign(body, rated.body)
        body.health = max(stats.health_of(member, boosts), body.health)
        health = (threat(scene, appraisal, who, body) - rated.threat) * turns / appraisal.turns_left
    later = (dice * camp.die_price + defense * camp.defense_price) * (turns - 1) * appraisal.weights.later_turns
    if brief_of(scene, who).eager_boosts >> index & 1:
        return int(TURN * (later + _EAGERNESS * (1 + 2 * (boost.takes > 1))) + health)
    gain = TURN * later - price_of_cost(appraisal, rated, member, boost.cost)
    # One that needs no action can as well be taken on next turn, so little of its later turns is at stake now.
    return int(health + (gain if boost.takes > 1 else min(gain, TURN * appraisal.weights.putting_off * camp.die_price)))


@rule
def _healing_worth(scene: Scene, appraisal: Appraisal, who: MemberId, scratch: StanceScratch) -> int:
    body = scratch.body
    key = splitmix(scratch.serial, body.bashing + (body.lethal << 16) + (body.aggravated << 32))
    entry: CacheEntry = entry_for(scratch.healings, key)
    if entry.key != key:
        body.health = scene.members[who].body.health
        conditions.wear_off(body)
        entry.key, entry.figure = key, 1.0 * threat(scene, appraisal, who, body)
    return int(entry.figure) - appraisal.rated[who].threat


@rule
def _own_caution(scene: Scene, appraisal: Appraisal, who: MemberId, defense: int) -> int:
    """Defense shields the whole side, so a member with more at stake than its allies brings more of it."""
    if not appraisal.stakes.is_directed or scene.members[who].side != scene.ask.side:
        return 0
    more = stake_in(appraisal.stakes, who) - appraisal.stakes.care
    return int(TURN * more * defense * appraisal.camps[appraisal.rated[who].camp].defense_price)


@rule
def _is_as_good(stance: Stance, other: Stance) -> bool:
    return min(stance.dice - other.dice, stance.defense - other.defense, stance.lasting - other.lasting) >= 0


@rule
def _keep(stances: Stances, stance: Stance, lasting: int) -> None:
    """No listed stance beats another, so one that beats this comes before any has been dropped."""
    stance.lasting, kept = lasting, 0
    for place in range(stances.count):
        each = stances.listed[place]
        if spends_alike(each, stance):
            if _is_as_good(each, stance):
                return
            if _is_as_good(stance, each):
                continue
        if kept < place:
            assign(stances.listed[kept], each)
        kept += 1
    stances.count = min(kept + 1, _MOST_STANCES)
    reserve(stances.listed, stances.count)
    assign(stances.listed[stances.count - 1], stance)


@rule
def _has_an_idle_boost(scene: Scene, member: Member, declaration: Declaration, stance: Stance) -> bool:
    """One that does nothing in this stance can as well be taken on next turn."""
    boosts, is_dodging = member.boosted | declaration.boosts, declaring.is_dodging(declaration)
    for index in range(member.boost_count):
        adds, without = member.boosts[index].adds, boosts & ~(1 << index)
        shields = stats.defense_share(scene, member, without, member.body, is_dodging) < stats.defense_share(
            scene, member, boosts, member.body, is_dodging
        )
        toughens = adds[state.ARMOR] > 0 or stats.health_of(member, without) < stats.health_of(member, boosts)
        arms = stance.open != 0 and (
            adds[POOLS + max(declaration.action, 0)] > 0 or adds[state.DAMAGE] + adds[CLAWS] > 0
        )
        prepares = member.boosts[index].takes > 1 or adds[SENSES] + adds[RESISTANCE] > 0
        if declaration.boosts >> index & 1 and not (shields or toughens or arms or prepares):
            return True
    return False


@rule
def _fill_in(scene: Scene, appraisal: Appraisal, who: MemberId, scratch: StanceScratch) -> bool:
    """Work out the stance of the scratch's declaration, but for what lasts. False if it is not to be listed."""
    member, declaration, body, stance = scene.members[who], scratch.declaration, scratch.body, scratch.stance
    if legality.bar_on_declaration(member, declaration, body) or not _is_allowed(scene, appraisal, who, scratch):
        return False
    stance.action, stance.boosts = declaration.action, declaration.boosts
    stance.willpower, stance.vitae, stance.further = declaration.willpower, declaration.vitae, declaration.further
    stance.cap = declaring.cap_of(member, declaration, body)
    stance.open = declaring.open_actions(member, declaration, body, stance.cap)
    if appraisal.stakes.is_directed:
        stance.open &= orders.usable_under_orders(scene, who, orders.willpower_in(scene, who, declaration))
    boosts = member.boosted | declaration.boosts
    stance.damage = stat(member, boosts, state.DAMAGE) + (claws_of(member, boosts) << 12) if stance.open else 0
    stance.dice = stance.cap + declaring.bonus_dice(declaration) - declaring.dice_lost_to_command(member, body)
    stance.defense = declaring.defense_of(scene, member, declaration, body)
    if declaration.boosts and _has_an_idle_boost(scene, member, declaration, stance):
        return False
    return not member.pinned or stance.action < 0 or stance.cap == stats.pool_of(member, 0, member.body, member.pin)


@rule
def _is_allowed(scene: Scene, appraisal: Appraisal, who: MemberId, scratch: StanceScratch) -> bool:
    return not appraisal.stakes.is_directed or orders.may_declare(
        scene, who, duty_of(scene, appraisal.stakes, who), scratch.declaration, appraisal.nothing
    )


@rule
def _costs_willpower(member: Member, boosts: Bits) -> bool:
    """Whether these boosts or any action do."""
    total = cost_of_boosts(member, boosts, WILLPOWER)
    for action in member.actions[: member.action_count]:
        total += action.cost[WILLPOWER]
    return total > 0


@rule
def _add_uses_of_willpower(
    scene: Scene, appraisal: Appraisal, who: MemberId, stances: Stances, scratch: StanceScratch, boosts_worth: int
) -> bool:
    """Add the scratch's declaration with each. False if it is not to be listed even with none."""
    member, rated, declaration, stance = scene.members[who], appraisal.rated[who], scratch.declaration, scratch.stance
    declaration.willpower, lasting = state.KEPT, boosts_worth
    if not _fill_in(scene, appraisal, who, scratch):
        return False
    if declaration.vitae:
        points = declaring.vitae_points(declaration)
        lasting -= price_of(appraisal, rated, state.VITAE, points, member.purse[state.VITAE])
    if declaration.vitae >= state.ON_BASHING:
        lasting += _healing_worth(scene, appraisal, who, scratch)
    _keep(stances, stance, lasting + _own_caution(scene, appraisal, who, stance.defense))
    declaration.willpower = stance.willpower = state.ON_DICE
    if not (member.purse[WILLPOWER] and _is_allowed(scene, appraisal, who, scratch)):
        return True
    # A point of Willpower changes nothing else in a stance, unless something else needs it.
    stance.dice += declaring.WILLPOWER_DICE
    if not _costs_willpower(member, declaration.boosts) or _fill_in(scene, appraisal, who, scratch):
        lasting -= price_of(appraisal, rated, WILLPOWER, 1, member.purse[WILLPOWER])
        _keep(stances, stance, lasting + _own_caution(scene, appraisal, who, stance.defense))
        stance.willpower, stance.dice = state.ON_DEFENSE, stance.dice - declaring.WILLPOWER_DICE
        stance.defense += declaring.WILLPOWER_DEFENSE
        _keep(stances, stance, lasting + _own_caution(scene, appraisal, who, stance.defense))
    return True


@rule
def _spends_further_vitae(member: Member, scratch: StanceScratch, use: int) -> bool:
    """Put all that it legally can of the turn's Vitae to this use. False if that is none."""
    declaration, point = scratch.declaration, declaring.further_point(use)
    declaration.willpower, before = state.KEPT, declaration.further
    declaration.further += point
    while not legality.bar_on_declaration(member, declaration, scratch.body):
        declaration.further += point
    declaration.further -= point
    return declaration.further != before


@rule
def _add_spendings(
    scene: Scene, appraisal: Appraisal, who: MemberId, stances: Stances, scratch: StanceScratch, boosts_worth: int
) -> None:
    """With no Vitae, with a point on each use, with all that it can on that use, and with any left over on dice."""
    member, declaration = scene.members[who], scratch.declaration
    for vitae in range(state.ON_LETHAL + 1 if member.purse[state.VITAE] else 1):
        declaration.vitae, declaration.further = vitae, 0
        if vitae == state.ON_DEFENSE:
            continue
        if not _add_uses_of_willpower(scene, appraisal, who, stances, scratch, boosts_worth):
            if vitae == state.KEPT:
                return
        elif vitae and member.vitae_a_turn > 1:
            for use in (vitae, state.ON_DICE):
                if _spends_further_vitae(member, scratch, use):
                    _add_uses_of_willpower(scene, appraisal, who, stances, scratch, boosts_worth)
    declaration.further = 0


@rule
def _may_take(scene: Scene, appraisal: Appraisal, who: MemberId, boosts: Bits, action: ActionId) -> bool:
    member = scene.members[who]
    if member.pinned or conditions.has_no_choice(member.body):
        return action == member.pin
    if action == state.WITHDRAW:
        return appraisal.stakes.is_directed > 0
    return action == state.DODGE or (
        action >= 0 and _is_worth_a_cap(scene, appraisal, who, member.boosted | boosts, action)
    )


@rule
def _eagerness(scene: Scene, member: Member, stance: Stance) -> int:
    """Ranks stances for an all-out start: the side's goal, then damage, then the most dice."""
    rank = 0
    for action in range(member.action_count):
        if stance.open >> action & 1:
            effect = member.actions[action].effect * (not member.actions[action].needs_hold)
            rank = max(
                rank, 3 if effect == state.PROGRESS and scene.sides[member.side].goal else 1 + effects.is_damage(effect)
            )
    return 1000 * rank + stance.dice


@rule
def _may_take_on(member: Member, boosts: Bits, scratch: StanceScratch) -> bool:
    declaration = scratch.declaration
    declaration.boosts, declaration.willpower, declaration.vitae = boosts, state.KEPT, state.KEPT
    return boosts == 0 or (
        may_switch_on(member, member.boosted, boosts) and declaring.is_within_the_limit(member, declaration, 0)
    )


@rule
def list_stances(scene: Scene, appraisal: Appraisal, who: MemberId, stances: Stances, scratch: StanceScratch) -> None:
    """List a member's stances, leaving out those that another beats in every way, and pick the all-out one."""
    member = scene.members[who]
    stances.count = stances.picked = work = 0
    scratch.serial += 1
    every = (1 << member.boost_count) - 1 & ~(member.boosted | brief_of(scene, who).kept_boosts)
    for boosts in range(every + 1):
        if boosts & ~every or not _may_take_on(member, boosts, scratch):
            continue
        if boosts and boosts != every:
            work += member.action_count
            if work > _WORK or work * scene.member_count > _WORK_IN_ALL:
                continue
        worth = 0
        for boost in range(member.boost_count):
            worth += _boost_worth(scene, appraisal, who, boost, scratch.body) if boosts >> boost & 1 else 0
        for action in range(state.IDLE, member.action_count):
            if _may_take(scene, appraisal, who, boosts, action):
                scratch.declaration.action, scratch.declaration.boosts = action, boosts
                _add_spendings(scene, appraisal, who, stances, scratch, worth)
    for index in range(1, stances.count):
        if _eagerness(scene, member, stances.listed[index]) > _eagerness(scene, member, stances.listed[stances.picked]):
            stances.picked = index


@rule
def would_pause_to_boost(scene: Scene, all_stances: list[Stances], index: SideId) -> bool:
    """Whether one of a side's members has a boost that takes its action, and is worth its cost."""
    for who in scene.sides[index].roster[: scene.sides[index].count]:
        member, stances = scene.members[who], all_stances[who]
        for stance in stances.listed[: stances.count if member.boost_count else 0]:
            if stance.lasting > 0 and actions_for(member, stance.boosts) > 1:
                return True
    return False
