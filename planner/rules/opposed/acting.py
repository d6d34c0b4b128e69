"""Revealing declarations, whose action comes next, and carrying it out."""

from planner.core.boosts import pay_for, pay_for_boosts, stat
from planner.core.machine import log
from planner.core.records import assign, rule
from planner.core.state import FIGHTING, NOBODY, MemberId
from planner.rules.opposed import attacking, entries, ground, intents, legality, powers, stats, wounds
from planner.rules.opposed.state import (
    BROKEN_OFF,
    COMMAND,
    COMPLEX_COMMAND,
    DONE,
    DRAW,
    DRAW_AND_ATTACK,
    FIRST,
    GUARD,
    HIDE,
    HOLD,
    MENDING,
    METRE,
    POWER,
    READY,
    RELOAD,
    SECOND,
    THROW,
    WITHDRAW,
    Declaration,
    Deed,
    Member,
    Scene,
    State,
)

NEARER_BY = 5 * METRE


@rule
def refit(scene: Scene, member: Member) -> None:
    """After a boost has begun or ended."""
    wounds.resize(member.body, scene.fills, stats.health_of(member, member.boosted))
    assign(member.fate, member.body)


@rule
def reveal(state: State, who: MemberId, declaration: Declaration) -> None:
    """Show a member's sealed declaration, and switch on its boosts."""
    scene, member = state.scene, state.scene.members[who]
    first, second = member.declared.first, member.declared.second
    if declaration.boosts:
        pay_for_boosts(member, declaration.boosts, scene.turn)
        member.boosted |= declaration.boosts
        marked = member.body.superficial
        wounds.mend(member.body, stat(member, declaration.boosts, MENDING))
        refit(scene, member)
        log(state, entries.BOOSTED, who, declaration.boosts)
        if member.body.superficial < marked:
            entries.log_body(state, entries.WOUNDED, who, member.body, 0)
        attacking.land(state, who)
    assign(first, declaration.first)
    assign(second, intents.deed_in(declaration, FIRST if intents.takes_both(first.do) else SECOND))
    is_idle = legality.is_caught_unawares(scene, member) or member.stunned > 0
    if legality.is_compelled(member) and not is_idle:
        powers.compel(scene, who)
    member.slot = DONE if is_idle else FIRST
    member.guarding, member.pulls = int(first.do == WITHDRAW), declaration.pulls
    if intents.is_same(first, second):
        entries.log_deed(state, entries.DECLARED, who, first, entries.TWICE)
    else:
        entries.log_deed(state, entries.DECLARED, who, first, FIRST)
        entries.log_deed(state, entries.DECLARED, who, second, SECOND)


@rule
def _is_due(scene: Scene, member: Member) -> bool:
    return member.slot == scene.phase and member.body.status == FIGHTING


@rule
def _aim_of(member: Member) -> int:
    deed = intents.next_deed(member)
    return deed.target if intents.is_aimed_now(deed.do, member.slot) else NOBODY


@rule
def _must_wait(scene: Scene, member: Member) -> bool:
    """For someone else who acts on the same target from much nearer."""
    aim = _aim_of(member)
    if aim == NOBODY or member.hurried > 0 or not scene.mapped:
        return False
    near = ground.distance(member, scene.members[aim]) - NEARER_BY
    for who in scene.order[: scene.order_count if near >= 0 else 0]:
        other = scene.members[who]
        is_nearer = ground.distance(other, scene.members[aim]) <= near and who != aim
        if is_nearer and _is_due(scene, other) and _aim_of(other) == aim and other.hurried >= member.hurried:
            return True
    return False


@rule
def next_to_act(state: State) -> int:
    """The member whose action in this slot comes next, or NOBODY once all have gone."""
    scene = state.scene
    while state.cursor < scene.order_count and not _is_due(scene, scene.members[scene.order[state.cursor]]):
        state.cursor += 1
    for place in range(state.cursor, scene.order_count):
        member = scene.members[scene.order[place]]
        if _is_due(scene, member) and not _must_wait(scene, member):
            return scene.order[place]
    return NOBODY


@rule
def _rally(scene: Scene, who: MemberId) -> None:
    side = scene.sides[scene.members[who].side]
    for ally in side.roster[: side.count]:
        scene.members[ally].rallied_next |= ally != who


@rule
def _take_effect(state: State, who: MemberId, deed: Deed) -> None:
    scene, member, do = state.scene, state.scene.members[who], deed.do
    if do == GUARD:
        member.guarding = 1
    elif do == COMMAND:
        scene.members[deed.target].commanded += 1
    elif do == DRAW or do == DRAW_AND_ATTACK or do == READY:
        member.actions[deed.action].ready = 1
    elif do == RELOAD:
        member.actions[deed.action].loaded = member.actions[deed.action].shots
    elif do == COMPLEX_COMMAND:
        _rally(scene, who)
    elif do == WITHDRAW:
        member.withdrawing = 1
    entries.log_deed(state, entries.DID, who, deed, 0)
    if do == POWER:
        pay_for(member, deed.action)
        powers.work_power(state, who, deed.action, deed.target)


@rule
def carry_out(state: State, who: MemberId) -> None:
    """Take a member's next action, or open the contest for it if it is an attack."""
    member = state.scene.members[who]
    deed = intents.next_deed(member)
    is_contested = intents.is_power_now(deed.do, member.slot) and member.actions[deed.action].effect < HIDE
    if deed.do == THROW or intents.is_aimed_now(deed.do, member.slot) or is_contested:
        attacking.open_contest(state, who)
        return
    if intents.moves_now(deed.do, member.slot):
        attacking.move(state, who, deed)
    elif deed.do != HOLD and (deed.do < RELOAD or member.slot == SECOND):
        _take_effect(state, who, deed)
    member.slot, member.reacting = member.slot + 1, 0


@rule
def react(state: State, who: MemberId, reaction: Deed) -> None:
    """Carry out a reaction in place of a member's action that was cut short."""
    member, cause = state.scene.members[who], state.scene.cause
    deed = intents.next_deed(member)
    entries.log_deed(state, entries.REACTED, who, reaction, abs(cause))
    member.cut = BROKEN_OFF * (member.slot == FIRST and intents.takes_both(deed.do))
    member.tackler, member.reacting = NOBODY, cause
    assign(deed, reaction)
    carry_out(state, who)
