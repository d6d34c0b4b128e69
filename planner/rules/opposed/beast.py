"""The Beast: Rouse checks, Hunger and frenzy. All are settled as a turn ends."""

from planner.core.machine import log
from planner.core.records import rare_rule, rule
from planner.core.state import FIGHTING, WILLPOWER, MemberId
from planner.rules.opposed import entries
from planner.rules.opposed.state import BURNT, CALM, HURT, MOST_HUNGER, STARVED, Action, Hit, Member, State

FRENZY_DIFFICULTY = 2
_TURNS_OF_RAGE = 3


@rule
def checks_due(member: Member) -> int:
    """A Rouse check takes one from the purse as it is paid, and gives it back if it is passed."""
    is_due = member.rouse_place > 0 and member.body.status == FIGHTING
    return max(MOST_HUNGER - member.hunger - member.purse[member.rouse_place], 0) if is_due else 0


@rule
def _provoke(member: Member, provocation: int) -> None:
    if member.frenzy_dice and not member.fleeing and (provocation == BURNT or not member.raging):
        member.provoked = max(member.provoked, provocation)


@rule
def provoke_by_damage(member: Member, action: Action, hit: Hit) -> None:
    """Any fire does it, and so does an Injury."""
    _provoke(member, BURNT if action.fire and hit.points + hit.softened else HURT if hit.injury else CALM)


@rule
def change_hunger(member: Member, change: int) -> int:
    """Give the change that there was room for. It leaves the Rouse checks that are due as they were."""
    change = min(max(change, min(1 - member.hunger, 0)), MOST_HUNGER - member.hunger) if member.rouse_place else 0
    if change:
        member.hunger += change
        member.purse[member.rouse_place] = max(member.purse[member.rouse_place] - change, 0)
        _provoke(member, STARVED if member.hunger == MOST_HUNGER else CALM)
    return change


@rare_rule
def take_rouse_checks(state: State, who: MemberId, passed: int) -> None:
    """Each that fails adds a point of Hunger."""
    member = state.scene.members[who]
    checks = checks_due(member)
    member.purse[member.rouse_place] += checks
    change_hunger(member, checks - passed)
    log(state, entries.ROUSED, who, checks, passed, member.hunger)


@rule
def frenzy_pool(member: Member) -> int:
    """Its Willpower now, and a third of its Humanity."""
    return max(member.purse[WILLPOWER] + member.frenzy_dice - 1, 1)


@rare_rule
def take_frenzy_roll(state: State, who: MemberId, successes: int) -> None:
    """One who fails flees from fire, or otherwise attacks blindly."""
    member = state.scene.members[who]
    log(state, entries.FRENZY_ROLLED, who, frenzy_pool(member), successes, member.provoked)
    if successes < FRENZY_DIFFICULTY and member.provoked == BURNT:
        member.fleeing = 1
    elif successes < FRENZY_DIFFICULTY:
        member.raging = _TURNS_OF_RAGE + 1
    member.provoked = CALM
