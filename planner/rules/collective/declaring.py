"""Declarations: what each costs, what it brings to the side, and revealing them."""

from planner.core.boosts import cost_of_boosts, pay_for, start_boosts
from planner.core.machine import log
from planner.core.records import assign, rare_rule, reserve, rule
from planner.core.state import PURSE_SIZE, WILLPOWER, ActionId
from planner.rules.collective import stats
from planner.rules.collective.conditions import turns_lost, wear_off
from planner.rules.collective.effects import is_damage
from planner.rules.collective.entries import BY_VITAE, DECIDED, DECLARED, RECOVERED, log_body
from planner.rules.collective.state import (
    DECLARE,
    DODGE,
    IDLE,
    KEPT,
    ON_BASHING,
    ON_DEFENSE,
    ON_DICE,
    ON_LETHAL,
    VITAE,
    WITHDRAW,
    Action,
    Body,
    Choice,
    Declaration,
    Member,
    Scene,
    State,
)
from planner.rules.collective.wounds import heal_bashing, resize

WILLPOWER_DICE = 3
WILLPOWER_DEFENSE = 2
VITAE_DICE = 2
VITAE_HEALS_BASHING = 2


@rule
def declare(choice: Choice, place: int, action: ActionId) -> Declaration:
    """Write a declaration that spends nothing, for a place in the roster."""
    reserve(choice.declarations, place + 1)
    declaration = choice.declarations[place]
    declaration.action, declaration.willpower, declaration.vitae, declaration.boosts = action, KEPT, KEPT, 0
    declaration.further = 0
    return declaration


@rule
def is_dodging(declaration: Declaration) -> bool:
    """Whether a declaration dodges, as a withdrawal also does."""
    return declaration.action == DODGE or declaration.action == WITHDRAW


@rule
def _place_of(use: int) -> int:
    return 4 * max(use - ON_DEFENSE, 0)


@rule
def further_point(use: int) -> int:
    """What one more Vitae on this use adds to a declaration's `further`."""
    return 1 << _place_of(use)


@rule
def vitae_on(declaration: Declaration, use: int) -> int:
    """The points of Vitae that a declaration puts to one use."""
    return (declaration.vitae == use) + (declaration.further >> _place_of(use) & 15)


@rule
def vitae_points(declaration: Declaration) -> int:
    """The Vitae that a declaration spends, apart from the cost of its boosts."""
    return vitae_on(declaration, ON_DICE) + vitae_on(declaration, ON_BASHING) + vitae_on(declaration, ON_LETHAL)


@rule
def left_after(member: Member, declaration: Declaration, resource: int) -> int:
    """What a member would have left of a resource once a declaration is paid for."""
    left = member.purse[resource]
    if resource == WILLPOWER and declaration.willpower != KEPT:
        left -= 1
    if resource == VITAE and declaration.vitae != KEPT:
        left -= vitae_points(declaration)
    return left - cost_of_boosts(member, declaration.boosts, resource)


@rule
def is_within_the_limit(member: Member, declaration: Declaration, more: int) -> bool:
    """Whether a turn allows a declaration's Vitae and this much more. One cost alone may run over into later turns."""
    total = member.purse[VITAE] - left_after(member, declaration, VITAE) + more
    largest = more
    for index in range(member.boost_count):
        largest = max(largest, member.boosts[index].cost[VITAE] * (declaration.boosts >> index & 1))
    return total == 0 or member.vitae_spent + total <= max(member.vitae_a_turn, largest * (member.vitae_spent == 0))


@rule
def pay_for_action(member: Member, action: ActionId) -> None:
    """Take an action's use and its cost, which counts toward the turn's Vitae."""
    pay_for(member, action)
    member.vitae_spent += member.actions[action].cost[VITAE]


@rare_rule
def _can_pay_for(member: Member, declaration: Declaration, action: Action) -> bool:
    for resource in range(PURSE_SIZE):
        if action.cost[resource] > left_after(member, declaration, resource):
            return False
    return not action.cost[VITAE] or is_within_the_limit(member, declaration, action.cost[VITAE])


@rule
def can_use(member: Member, declaration: Declaration, action: ActionId) -> bool:
    """Whether the action has a use left, and can be paid for after the declaration is."""
    each = member.actions[action]
    return each.uses != 0 and (not each.has_cost or _can_pay_for(member, declaration, each))


@rule
def prepare(member: Member, declaration: Declaration, body: Body) -> None:
    """Set `body` to the member's, after the boosts and healing that it declares."""
    assign(body, member.body)
    if declaration.boosts:
        resize(body, stats.health_of(member, member.boosted | declaration.boosts))
    if declaration.vitae:
        heal_bashing(body, VITAE_HEALS_BASHING * vitae_on(declaration, ON_BASHING))
        body.lethal -= vitae_on(declaration, ON_LETHAL)


@rare_rule
def _suits_a_frenzy(member: Member, declaration: Declaration, action: ActionId) -> bool:
    each = member.actions[action]
    return is_damage(each.effect) and each.physical > 0 and not each.firearm and can_use(member, declaration, action)


@rare_rule
def _cap_in_frenzy(member: Member, declaration: Declaration, body: Body) -> int:
    cap = 0
    for action in range(member.action_count):
        if _suits_a_frenzy(member, declaration, action):
            cap = max(cap, stats.pool_of(member, member.boosted | declaration.boosts, body, action))
    return cap


@rule
def cap_of(member: Member, declaration: Declaration, body: Body) -> int:
    """The cap that a declaration gives: its action's pool, or 0. `body` must be prepared for it."""
    if declaration.action < 0:
        is_raging = body.raging > 0 and declaration.action == IDLE and not turns_lost(body)
        return _cap_in_frenzy(member, declaration, body) if is_raging else 0
    return stats.pool_of(member, member.boosted | declaration.boosts, body, declaration.action)


@rule
def open_actions(member: Member, declaration: Declaration, body: Body, cap: int) -> int:
    """A bit for each usable action whose pool is no lower than the cap."""
    boosts, found = member.boosted | declaration.boosts, 0
    for action in range(member.action_count if cap else 0):
        if stats.pool_of(member, boosts, body, action) >= cap and can_use(member, declaration, action):
            found |= int(not body.raging or _suits_a_frenzy(member, declaration, action)) << action
    return found


@rule
def bonus_dice(declaration: Declaration) -> int:
    """The dice that a declaration's Willpower and Vitae add to the side's roll."""
    return WILLPOWER_DICE * (declaration.willpower == ON_DICE) + VITAE_DICE * vitae_on(declaration, ON_DICE)


@rare_rule
def _best_pool(member: Member, body: Body) -> int:
    best = 0
    for action in range(member.action_count):
        best = max(best, stats.pool_of(member, member.boosted, body, action))
    return best


@rule
def dice_lost_to_command(member: Member, body: Body) -> int:
    """A commanded member works against its own side, which loses half of its best pool."""
    return _best_pool(member, body) // 2 if body.commanded else 0


@rule
def defense_of(scene: Scene, member: Member, declaration: Declaration, body: Body) -> int:
    """What a declaration adds to the side's Defense. `body` must be prepared for it."""
    share = stats.defense_share(scene, member, member.boosted | declaration.boosts, body, is_dodging(declaration))
    return share + WILLPOWER_DEFENSE * (declaration.willpower == ON_DEFENSE)


@rule
def _pay(scene: Scene, member: Member, declaration: Declaration) -> None:
    member.vitae_spent += member.purse[VITAE] - left_after(member, declaration, VITAE)
    for resource in range(PURSE_SIZE):
        member.purse[resource] = left_after(member, declaration, resource)
    member.boosted |= declaration.boosts
    start_boosts(member, declaration.boosts, scene.turn)


@rule
def reveal(state: State, index: int) -> None:
    """Carry out one side's sealed declarations, and total its dice and Defense."""
    scene, side = state.scene, state.scene.sides[index]
    log(state, DECIDED, index, DECLARE)
    for place in range(side.count):
        who, declaration = side.roster[place], state.sealed[index].declarations[place]
        member = scene.members[who]
        if declaration.boosts or declaration.vitae:
            prepare(member, declaration, member.body)
        member.cap = cap_of(member, declaration, member.body)
        member.open = open_actions(member, declaration, member.body, member.cap)
        member.withdrawing = int(declaration.action == WITHDRAW)
        defense = defense_of(scene, member, declaration, member.body)
        side.caps += member.cap
        side.bonus += bonus_dice(declaration) - dice_lost_to_command(member, member.body)
        scene.defenses[index] += defense
        if declaration.willpower or declaration.vitae or declaration.boosts:
            _pay(scene, member, declaration)
        wear_off(member.body)
        stance = member.open if member.cap else declaration.action
        willpower, vitae = declaration.willpower, declaration.vitae + 8 * declaration.further
        log(state, DECLARED, who, stance, willpower, vitae, declaration.boosts, member.cap, defense)
        if vitae and vitae_points(declaration) > vitae_on(declaration, ON_DICE):
            log_body(state, RECOVERED, who, BY_VITAE, 0)
