"""A member's pools, initiative and health, in any form."""

from planner.core.boosts import stat
from planner.core.records import rule
from planner.core.state import DERIVED, NOBODY, POOLS, RESISTANCE, Bits
from planner.rules.mass import state
from planner.rules.mass.state import Action, Form, Member
from planner.rules.mass.wounds import has_wound_penalty

WEAKENED_BY = 3
# The rating with which a member resists, if its sheet lacks the attribute.
_TERTIARY = 3


@rule
def attribute(member: Member, form: Form, category: int) -> int:
    """A member's Physical, Social or Mental in a form."""
    return stat(member, form.boosts, category) + (form.physical if category == state.PHYSICAL else 0)


@rule
def health_of(member: Member, boosts: Bits) -> int:
    """The length of a member's track under these boosts."""
    return max(stat(member, boosts, state.HEALTH), 1)


@rule
def has_simple(member: Member) -> bool:
    """Whether a member has a simple action left, and is not too hurt to take it."""
    return member.now.simple > 0 and not has_wound_penalty(member)


@rule
def blood_to_spend(member: Member) -> int:
    """What it can still spend this turn."""
    return max(min(member.purse[state.BLOOD], member.blood_a_turn - member.blood_spent), 0)


@rule
def extra_rounds(celerity: int) -> int:
    """The rounds that this many dots of Celerity add to a turn."""
    return int(celerity >= 3) + int(celerity >= 5)


@rule
def weapon_count(member: Member) -> int:
    """Its actions, without the bare hands that come last for when it is disarmed."""
    return member.action_count - member.actions[max(member.action_count - 1, 0)].is_fallback


@rule
def initiative_of(member: Member) -> int:
    """A member's initiative now, with Celerity and a fast weapon."""
    score = member.initiative
    if score == DERIVED:
        score = max(attribute(member, member.form, state.PHYSICAL), attribute(member, member.form, state.MENTAL))
    for each in member.actions[: weapon_count(member)]:
        if each.qualities & state.FAST and each.readiness == state.READY:
            return score + member.form.celerity + 3
    return score + member.form.celerity


@rule
def is_hand_to_hand(action: Action) -> bool:
    """Whether an action is a Physical brawl or melee attack."""
    return action.category == state.PHYSICAL and action.weapon <= state.MELEE


@rule
def has_no_target(action: Action) -> bool:
    """Whether a power works on its user."""
    return action.effect == state.MAJESTY or action.effect == state.HIDE


@rule
def is_hostile(action: Action) -> bool:
    """Whether an action is meant for an enemy."""
    return not has_no_target(action) and action.effect != state.HEAL


@rule
def is_ranged(action: Action) -> bool:
    """Whether an action is a Physical attack that is thrown or shot."""
    return action.category == state.PHYSICAL and action.weapon >= state.THROWN


@rule
def potence_in(member: Member, action: Action) -> int:
    """The dots of Potence that count for an action."""
    return member.potence if is_hand_to_hand(action) else 0


@rule
def attack_pool(member: Member, form: Form, index: int) -> int:
    """An action's pool for a member in a form, before any maneuver or help."""
    action = member.actions[index]
    pool = stat(member, form.boosts, POOLS + index) + action.uses_physical * form.physical
    pool += 2 * (action.qualities & state.ACCURATE != 0)
    pool += form.raging * (action.category == state.PHYSICAL) - WEAKENED_BY * form.weakened
    return pool + 2 * (member.focus == state.STRENGTH and potence_in(member, action) > 0)


@rule
def has_higher_pool(member: Member, index: int, best: int) -> bool:
    """Whether an action beats the best so far, which may be NOBODY."""
    return best == NOBODY or attack_pool(member, member.form, index) > attack_pool(member, member.form, best)


@rule
def wrestling_pool(member: Member) -> int:
    """A member's pool for keeping a hold or breaking one."""
    pool = attribute(member, member.form, state.PHYSICAL) + stat(member, member.form.boosts, state.WRESTLING)
    return pool + 2 * (member.focus == state.STRENGTH and member.potence > 0)


@rule
def is_dodged(action: Action) -> bool:
    """Whether an action is met with Dodge, and not with an attribute and Willpower."""
    return action.resist == state.PHYSICAL and not action.resists_with_willpower


@rule
def dodge_pool(member: Member, form: Form) -> int:
    """A member's Dodge in a form, before cover, armor and defending."""
    base = member.dodge + form.physical if member.dodge != DERIVED else attribute(member, form, state.PHYSICAL)
    pool = base + stat(member, form.boosts, state.DODGE) + 2 * (form.celerity >= 4) - 2 * form.raging
    return pool + 2 * (member.focus == state.DEXTERITY and form.celerity > 0)


@rule
def _armor_against(defender: Member, form: Form, attacker: Member, action: Action) -> int:
    if action.resist != state.PHYSICAL or action.qualities & state.ARMOR_PIERCING or potence_in(attacker, action):
        return 0
    is_shot = action.weapon == state.FIREARM
    ballistic = (3 if is_shot else 1) if defender.armor & state.BALLISTIC else 0
    hardened = (1 if is_shot else 3) if defender.armor & state.HARDENED else 0
    return ballistic + hardened + max(stat(defender, form.boosts, state.ARMOR), 0)


@rule
def defense_pool(defender: Member, form: Form, willpower: int, attacker: Member, action: Action) -> int:
    """The whole pool with which a defender meets an attacker's action."""
    if is_dodged(action):
        pool = dodge_pool(defender, form) + defender.now.dodge_bonus + defender.cover * is_ranged(action)
    else:
        pool = (
            (attribute(defender, form, action.resist) or _TERTIARY)
            + willpower
            + stat(defender, form.boosts, RESISTANCE)
        )
    return pool + _armor_against(defender, form, attacker, action) + stat(defender, form.boosts, state.DEFENSE)
