"""A member's pools. `boosts` is a parameter so that a policy can ask what a boost would do."""

from planner.core.boosts import cost_of_boosts, stat
from planner.core.records import rule
from planner.core.state import POOLS, PURSE_SIZE, UNLIMITED, Bits, Flag
from planner.rules.opposed.state import DODGE, FISTS, HEALTH, THROWN, Member, Scene

GUARD_BONUS = 2
WEAKENED_BY = 2
PLENTY = 99
"""More uses than a turn has room for."""


@rule
def weapon_count(member: Member) -> int:
    """How many actions a member has, counting fists that are not on its sheet."""
    return max(member.action_count, member.fists + 1)


@rule
def health_of(member: Member, boosts: Bits) -> int:
    """The length of a member's track under these boosts."""
    return max(stat(member, boosts, HEALTH), 1)


@rule
def weapon_pool(member: Member, boosts: Bits, index: int) -> int:
    """An action's pool under these boosts, before commands and Injuries."""
    return stat(member, boosts, POOLS + index if index < member.action_count else FISTS)


@rule
def dodge_pool(member: Member, boosts: Bits, weapon: int, is_guarding: Flag) -> int:
    """Against a kind of weapon, before the Dodges that it has rolled."""
    return max(member.dodge, 0) + stat(member, boosts, DODGE) + dodge_bonus(member, weapon, is_guarding)


@rule
def dodge_bonus(member: Member, weapon: int, is_guarding: Flag) -> int:
    """What guarding and cover add to a Dodge against a kind of weapon."""
    return GUARD_BONUS * is_guarding + member.cover * (weapon >= THROWN)


@rule
def modifier_of(scene: Scene, member: Member) -> int:
    """What every pool gains by commands, less weakness and Injuries, which one in a rage ignores."""
    lost = scene.injury_penalty * member.body.injuries * (member.raging == 0) + WEAKENED_BY * (member.weakened > 0)
    return member.commanded + member.rallied - lost


@rule
def dice_in(pool: int) -> int:
    """However low a pool falls, it has one die."""
    return max(pool, 1)


@rule
def dice_of(scene: Scene, member: Member, pool: int) -> int:
    """The dice that a member rolls for a pool."""
    return dice_in(pool + modifier_of(scene, member))


@rule
def uses_left(member: Member, index: int, new_boosts: Bits) -> int:
    """How often it could pay for an action, after these boosts. Shots are not counted."""
    action = member.actions[index]
    left = PLENTY if action.uses == UNLIMITED else action.uses
    for resource in range(PURSE_SIZE if action.has_cost else 0):
        if action.cost[resource]:
            purse = member.purse[resource] - cost_of_boosts(member, new_boosts, resource)
            left = min(left, purse // action.cost[resource])
    return left


@rule
def shots_left(member: Member, index: int) -> int:
    """The shots that a weapon has loaded, or PLENTY if it needs none."""
    loaded = member.actions[index].loaded
    return PLENTY if loaded == UNLIMITED else loaded
