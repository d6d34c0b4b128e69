"""The conditions of mass combat: their table, and the rule that inflicts them."""

from planner.core.machine import log
from planner.core.records import rare_rule, read_fields, rule, write_fields
from planner.core.state import MemberId
from planner.limits import MAX_POOL, MAX_TURNS
from planner.rules.common.conditions import Condition, Conditions, Lasts
from planner.rules.mass import entries
from planner.rules.mass.state import CHARM, COMMAND, EFFECT_NAMES, FEAR, HIDE, STUN, WEAKEN, Bond, Member, Scene, State

ACTIONS_TO_SEE_AGAIN = 2
_TIMED = (Lasts.LAST_TURN, MAX_TURNS + 1)

CONDITIONS = Conditions(
    prone=Condition("prone", "prone", onset="is prone"),
    blind=Condition("blind", "blind", most=ACTIONS_TO_SEE_AGAIN, onset="is blind"),
    held=Condition("held_by", lasts=Lasts.WHILE_TIED, onset="is held by {other}"),
    holding=Condition("holding", "holding {other}", Lasts.WHILE_TIED, most=0),
    disarmed=Condition(says="disarmed", onset="is disarmed"),
    stunned=Condition("stunned_until", "stunned", *_TIMED, STUN, "is stunned", "stun"),
    majesty=Condition("majesty_until", "Majesty", *_TIMED, onset="is wrapped in Majesty"),
    fears=Condition("bonds.fears_until", "fears {other}", *_TIMED, FEAR, "fears {other}", "fear", is_rare=True),
    charmed_by=Condition(
        "bonds.charmed_until", "charmed by {other}", *_TIMED, CHARM, "is charmed by {other}", "charm", is_rare=True
    ),
    free=Condition(most=0, onset="is free"),
    knocked_out=Condition(most=0, onset="is knocked out"),
    pierced=Condition(most=0, onset="is pierced through the heart"),
    immune=Condition(most=0, onset="is immune"),
    weakened=Condition("weakened_until", "weakened", *_TIMED, WEAKEN, "is weakened", is_rare=True),
    commanded=Condition("commanded_until", "commanded", *_TIMED, COMMAND, "is turned on its allies", is_rare=True),
    hidden=Condition("hidden_until", "hidden", *_TIMED, HIDE, "is hidden", is_rare=True),
    raging=Condition("raging_until", "in frenzy", *_TIMED, onset="goes into a rage", is_rare=True),
    fleeing=Condition("fleeing", "fleeing the fire", onset="is seized by fear of the fire", is_rare=True),
    burning=Condition("burning", "burning", most=MAX_POOL, onset="is burning", is_rare=True),
)
PRONE, BLIND, HELD, DISARMED, MAJESTIC = map(CONDITIONS.number, ("prone", "blind", "held", "disarmed", "majesty"))
FREED, KNOCKED_OUT, PIERCED, IMMUNE = map(CONDITIONS.number, ("free", "knocked_out", "pierced", "immune"))
RAGING, FLEEING, BURNING = map(CONDITIONS.number, ("raging", "fleeing", "burning"))

_BY_EFFECT = CONDITIONS.by_effect()
OF_EFFECT = tuple(CONDITIONS.number(_BY_EFFECT.get(effect, "immune")) for effect in range(len(EFFECT_NAMES)))
"""The condition that each effect of a power inflicts."""
_ON_MEMBER, _ON_BOND = CONDITIONS.each_bit(Member), CONDITIONS.each_bit(Bond, "bonds")


@rule
def refresh_form(scene: Scene, member: Member) -> None:
    """Copy the conditions that change a member's pools into its form, which is all that the pools read."""
    member.form.weakened = int(member.weakened_until >= max(scene.turn, 1))
    member.form.raging = int(member.raging_until >= max(scene.turn, 1))


@rare_rule
def inflict(state: State, who: MemberId, condition: int, by: MemberId, value: int) -> None:
    """Put a member in a condition, and log it. `value` is its amount or its last turn, and a greater one stands."""
    member = state.scene.members[who]
    write_fields(member, _ON_MEMBER[condition], max(read_fields(member, _ON_MEMBER[condition]), value))
    write_fields(member.bonds[by], _ON_BOND[condition], max(read_fields(member.bonds[by], _ON_BOND[condition]), value))
    refresh_form(state.scene, member)
    log(state, entries.AFFECTED, who, condition, by, value)
