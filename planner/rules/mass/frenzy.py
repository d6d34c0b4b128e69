"""Frenzy: what stirs a vampire's Beast, by its Beast traits, and what comes of failing to resist it."""

from planner.core.records import rare_rule, rule
from planner.core.state import WILLPOWER, MemberId
from planner.rules.mass import conditions, stats
from planner.rules.mass.state import BLOOD, CALM, MENTAL, TO_FEAR, TO_RAGE, Action, Member, State

_DIFFICULTY = 10
_TURNS_OF_RAGE = 3
# By Beast traits, the sixths of its Blood at which a vampire is starved.
_STARVED_AT = (0, 0, 2, 3, 5, 5)


@rule
def _provoke(member: Member, provocation: int) -> None:
    if member.beast and not (member.fleeing or (member.form.raging and provocation == TO_RAGE)):
        member.provoked = max(member.provoked, provocation)


@rule
def provoke_by_damage(member: Member, action: Action, points: int) -> None:
    """With one Beast trait it takes 4 damage, or being set alight. Each further trait makes it easier."""
    if not member.beast:
        return
    if points and (action.burns or (action.fire and member.beast > 1)):
        _provoke(member, TO_FEAR)
    elif points >= max(5 - member.beast, 1):
        _provoke(member, TO_RAGE)


@rare_rule
def provoke_by_hunger(member: Member) -> None:
    """As a turn ends in which a member has spent Blood."""
    if member.blood_spent and 6 * member.purse[BLOOD] <= _STARVED_AT[member.beast] * member.most_blood:
        _provoke(member, TO_RAGE)


@rule
def pools_against_frenzy(member: Member) -> tuple[int, int]:
    """The member's pool, and the difficulty of the static challenge."""
    return stats.attribute(member, member.form, MENTAL) + member.purse[WILLPOWER], _DIFFICULTY + member.beast


@rare_rule
def settle_frenzy(state: State, who: MemberId, has_resisted: bool) -> None:
    """One who fails flees from fire, or otherwise attacks blindly."""
    member = state.scene.members[who]
    if not has_resisted and member.provoked == TO_FEAR:
        conditions.inflict(state, who, conditions.FLEEING, who, 1)
    elif not has_resisted:
        conditions.inflict(state, who, conditions.RAGING, who, state.scene.turn + _TURNS_OF_RAGE - 1)
    member.provoked = CALM
