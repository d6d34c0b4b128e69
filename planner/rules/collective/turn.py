"""The state machine: a turn is a row of steps, and each step asks some sides or members in turn."""

from planner.core import machine
from planner.core.boosts import runs_out
from planner.core.machine import Machine
from planner.core.records import rare_rule, rule
from planner.core.state import DOWN, FIGHTING, FLED, GOING_ON, NOBODY, MemberId, SideId
from planner.rules.collective import entries, frenzy, stats
from planner.rules.collective.declaring import pay_for_action, reveal
from planner.rules.collective.effects import bought, is_damage, is_helpful, suffer, suffer_mishap
from planner.rules.collective.entries import log_body
from planner.rules.collective.luck import count_luck
from planner.rules.collective.rolls import defense_against, own_dice, throw_dice
from planner.rules.collective.state import (
    CHOSEN,
    DECLARE,
    EACH_TURN,
    HEAL,
    INITIATIVE,
    KNOCK_OUT,
    LAND,
    LETHAL,
    PROGRESS,
    ROLL,
    SPEND,
    VITAE,
    Member,
    Scene,
    Side,
    Spend,
    State,
)
from planner.rules.collective.wounds import (
    heal_bashing,
    must_roll_to_stay_up,
    points_to_fell,
    resize,
    status_of,
    wear_of,
)


@rule
def _drop_if_felled(state: State, who: MemberId) -> None:
    body = state.scene.members[who].body
    if body.status == FIGHTING and status_of(body) != FIGHTING:
        is_only_routed = body.routed and points_to_fell(body, LETHAL) > 0
        machine.leave(state, who, FLED if is_only_routed else status_of(body))


@rare_rule
def _drain(state: State, spend: Spend, most: int) -> None:
    """The living always have blood to give."""
    user, target = state.scene.members[spend.member], state.scene.members[spend.target]
    taken = min(most, target.purse[VITAE]) if target.vampire else most
    target.purse[VITAE] = max(target.purse[VITAE] - taken, 0)
    user.purse[VITAE] += max(min(taken, user.most_vitae - user.purse[VITAE]), 0)
    machine.log(state, entries.DRAINED, spend.member, spend.target, taken)
    if taken:
        frenzy.provoke_by_hunger(target, target.purse[VITAE])


@rule
def _land(state: State, spend: Spend, effect: int, amount: int) -> None:
    scene = state.scene
    if effect == PROGRESS:
        side = scene.sides[scene.members[spend.member].side]
        side.progress += amount
        scene.headway_on = scene.turn if side.goal else scene.headway_on
        machine.log(state, entries.LANDED, scene.members[spend.member].side, effect, amount, side.progress)
    elif scene.members[spend.target].body.status == FIGHTING:
        suffer(scene.members[spend.target].body, effect, amount)
        log_body(state, entries.LANDED, spend.target, effect, amount)
        user = scene.members[spend.member]
        if is_damage(effect):
            frenzy.provoke_by_damage(scene.members[spend.target], user.actions[spend.action], amount)
        if amount and effect and user.actions[spend.action].drain:
            _drain(state, spend, user.actions[spend.action].drain)


@rule
def _land_spends(state: State, side: SideId) -> None:
    choice = state.sealed[side]
    if state.scene.sides[side].successes:
        machine.log(state, entries.DECIDED, side, SPEND)
    for index in range(choice.spend_count):
        spend = choice.spends[index]
        member = state.scene.members[spend.member]
        pay_for_action(member, spend.action)
        machine.log(state, entries.SPENT, spend.member, spend.action, spend.target, spend.successes, index)
        effect, amount = bought(state.scene, spend)
        if not is_helpful(effect) and spend.target != NOBODY:
            member.body.hidden = 0
        if effect != HEAL:
            is_resisted = member.actions[spend.action].resisted_by > 0 and spend.successes <= spend.resisted
            _land(state, spend, effect, 0 if is_resisted else amount)


@rule
def _land_mishaps(state: State, side: SideId) -> None:
    if state.sealed[side].mishap_count:
        machine.log(state, entries.DECIDED, side, SPEND, 1)
    for who in state.sealed[side].mishaps[: state.sealed[side].mishap_count]:
        if state.scene.members[who].body.status == FIGHTING:
            suffer_mishap(state.scene, state.scene.members[who].body)
            log_body(state, entries.MISHAP, who, state.scene.mishap, 0)


@rule
def _land_healing(state: State, side: SideId) -> None:
    for spend in state.sealed[side].spends[: state.sealed[side].spend_count]:
        if state.scene.members[spend.member].actions[spend.action].effect == HEAL:
            effect, amount = bought(state.scene, spend)
            if effect == HEAL:
                _land(state, spend, effect, amount)


@rule
def _end_boosts(state: State, who: MemberId) -> None:
    member = state.scene.members[who]
    for boost in range(member.boost_count):
        if runs_out(member, member.boosted, boost, state.scene.turn):
            member.boosted ^= 1 << boost
            resize(member.body, stats.health_of(member, member.boosted))
            log_body(state, entries.BOOST_ENDS, who, boost, 0)
    _drop_if_felled(state, who)


@rule
def land_results(state: State) -> None:
    """End a turn: every side's harm lands, then mishaps and healing, and then boosts run out."""
    scene = state.scene
    for place in range(scene.side_count):
        _land_spends(state, state.landing[place])
    for side in range(scene.side_count):
        _land_mishaps(state, side)
    for who in range(scene.member_count):
        _drop_if_felled(state, who)
    for side in range(scene.side_count):
        _land_healing(state, side)
    for who in range(scene.member_count):
        member = scene.members[who]
        if member.body.status == FIGHTING and member.boosted:
            _end_boosts(state, who)
        if member.body.status == FIGHTING and member.withdrawing:
            machine.leave(state, who, FLED)


@rule
def admit_arrivals(state: State) -> None:
    """Bring in those whose turn has come. One who is surprised is stunned for it."""
    scene = state.scene
    for who in range(scene.member_count):
        if machine.admit(state, who, scene.ask.step != KNOCK_OUT):
            scene.members[who].body.stunned = max(scene.members[who].body.stunned, scene.members[who].surprised)
            _drop_if_felled(state, who)


@rule
def _start_turn(state: State) -> None:
    state.scene.turn += 1
    state.scene.ask.step = KNOCK_OUT
    for member in state.scene.members[: state.scene.member_count]:
        if member.vitae_spent:
            frenzy.provoke_by_hunger(member, member.purse[VITAE] + (member.vitae_spent > member.vitae_a_turn))
        member.hurried, member.vitae_spent = 0, max(member.vitae_spent - member.vitae_a_turn, 0)
    machine.log(state, machine.TURN_BEGINS, NOBODY)
    admit_arrivals(state)


@rule
def regenerate(state: State) -> None:
    """Heal the bashing damage of each member who regenerates."""
    for who in range(state.scene.member_count):
        member = state.scene.members[who]
        if member.regenerate and member.body.bashing and member.body.status == FIGHTING:
            heal_bashing(member.body, member.regenerate)
            log_body(state, entries.RECOVERED, who, entries.BY_REGENERATION, 0)


@rule
def _assemble(state: State) -> None:
    """List who fights this turn, and clear last turn's figures."""
    scene = state.scene
    machine.list_fighters(scene)
    for index in range(scene.side_count):
        side = scene.sides[index]
        for place in range(side.count):
            side.order[place] = side.roster[place]
        side.caps = side.bonus = side.successes = side.mishaps = scene.defenses[index] = 0
        state.landing[index] = index
    for member in scene.members[: scene.member_count]:
        member.cap = member.open = member.withdrawing = 0
        member.is_held, member.is_hidden = int(member.body.held > 0), int(member.body.hidden > 0)
        if scene.order == EACH_TURN:
            member.initiative_roll = 0
    machine.check_ending(state, False)


@rule
def _goes_before(member: Member, other: Member) -> bool:
    if member.hurried != other.hurried:
        return member.hurried > other.hurried
    total, other_total = member.initiative_roll + member.initiative, other.initiative_roll + other.initiative
    if total != other_total:
        return total > other_total
    if member.initiative != other.initiative:
        return member.initiative > other.initiative
    return member.roll_off > other.roll_off


@rule
def sort_by_initiative(scene: Scene, side: Side) -> None:
    """Put a side's spending order in the order that its members rolled."""
    for end in range(1, side.count):
        place = end
        while place and _goes_before(scene.members[side.order[place]], scene.members[side.order[place - 1]]):
            side.order[place], side.order[place - 1] = side.order[place - 1], side.order[place]
            place -= 1


@rule
def _askee_count(scene: Scene, step: int) -> int:
    if step == KNOCK_OUT or (step == INITIATIVE and scene.order != CHOSEN):
        return scene.member_count
    if step == LAND:
        # Two sides never hit the same target, so their order cannot matter.
        return int(scene.side_count > 2)
    return 0 if step == INITIATIVE else scene.side_count


@rule
def _is_asked(scene: Scene, step: int, index: int) -> bool:
    if step == LAND:
        return True
    if step == KNOCK_OUT or step == INITIATIVE:
        member = scene.members[index]
        if member.body.status != FIGHTING:
            return False
        if step == KNOCK_OUT:
            return member.provoked > 0 or must_roll_to_stay_up(member, member.body)
        return member.initiative_roll == 0 and scene.sides[member.side].count > 1
    side = scene.sides[index]
    if step == SPEND:
        return side.count > 0 and side.successes + side.mishaps > 0
    return side.count > 0 and (step == DECLARE or side.caps > 0)


@rule
def _finish_step(state: State) -> None:
    scene, step = state.scene, state.scene.ask.step
    scene.ask.step, state.cursor = step + 1, 0
    if step == KNOCK_OUT:
        regenerate(state)
        _assemble(state)
    elif step == DECLARE:
        for side in range(scene.side_count):
            if scene.sides[side].count:
                reveal(state, side)
            state.sealed[side].spend_count = state.sealed[side].mishap_count = 0
    elif step == INITIATIVE and scene.order != CHOSEN:
        for each in scene.sides[: scene.side_count]:
            sort_by_initiative(scene, each)
    elif step == LAND:
        land_results(state)
        for member in scene.members[: scene.member_count]:
            body = member.body
            if machine.is_in_the_fight(body.status):
                machine.track_wear(scene, member, body.bashing + 2 * body.lethal + 3 * body.aggravated)
        machine.check_ending(state, True)
        if scene.outcome == GOING_ON:
            _start_turn(state)


@rare_rule
def _take_resistance(state: State, successes: int) -> None:
    scene, side, place = state.scene, 0, state.cursor - 1
    while place >= state.sealed[side].spend_count:
        side, place = side + 1, place - state.sealed[side].spend_count
    spend, dice = state.sealed[side].spends[place], own_dice(scene, scene.members[scene.ask.member])
    spend.resisted = successes
    machine.log(state, entries.RESISTED, scene.ask.member, spend.member, spend.action, dice, successes)


@rule
def _asks_to_resist(state: State) -> bool:
    """Ask the target of the next contested spend for its roll. The cursor counts the spends from 1."""
    scene, place = state.scene, 0
    for choice in state.sealed[: scene.side_count]:
        for spend in choice.spends[: choice.spend_count]:
            place += 1
            is_contested = scene.members[spend.member].actions[spend.action].resisted_by > 0
            if is_contested and place >= state.cursor and scene.members[spend.target].body.status == FIGHTING:
                scene.contested_by, scene.contested_with, state.cursor = spend.member, spend.action, place
                scene.ask.by_dice, scene.ask.member, scene.ask.side = 1, spend.target, scene.members[spend.target].side
                return True
    return False


@rule
def _find_next_ask(state: State) -> None:
    scene, ask = state.scene, state.scene.ask
    while scene.outcome == GOING_ON:
        step = ask.step
        for index in range(state.cursor, _askee_count(scene, step)):
            if _is_asked(scene, step, index):
                state.cursor = index
                ask.by_dice = int(step != DECLARE and step != SPEND)
                ask.member = index if step == KNOCK_OUT or step == INITIATIVE else NOBODY
                ask.side = index if ask.member == NOBODY else scene.members[index].side
                if step == LAND:
                    ask.side = NOBODY
                return
        if step == LAND and _asks_to_resist(state):
            return
        _finish_step(state)


@rule
def _take_throw(state: State) -> None:
    scene, ask, throw = state.scene, state.scene.ask, state.throw
    if ask.step == ROLL:
        side = scene.sides[ask.side]
        side.successes, side.mishaps = throw.successes, throw.failures
        defense = defense_against(scene, ask.side, scene.defenses)
        machine.log(
            state, entries.ROLLED, ask.side, side.caps, side.count, side.bonus, defense, side.successes, side.mishaps
        )
    elif ask.step == KNOCK_OUT and scene.members[ask.member].provoked:
        frenzy.take_frenzy_roll(state, ask.member, throw.successes)
    elif ask.step == LAND and ask.member != NOBODY:
        _take_resistance(state, throw.successes)
    elif ask.step == KNOCK_OUT:
        machine.log(
            state, entries.KNOCK_OUT_ROLLED, ask.member, stats.stamina_of(scene.members[ask.member]), throw.successes
        )
        if throw.successes == 0:
            machine.leave(state, ask.member, DOWN)
    elif ask.step == INITIATIVE:
        member = scene.members[ask.member]
        member.initiative_roll, member.roll_off = throw.face, throw.lot
        machine.log(state, entries.INITIATIVE_ROLLED, ask.member, throw.face, member.initiative)
    else:
        machine.shuffle_sides(scene, throw.lot, state.landing)


@rule
def _begin(state: State) -> None:
    _start_turn(state)
    _find_next_ask(state)


@rule
def _advance(state: State) -> None:
    if state.scene.ask.by_dice:
        _take_throw(state)
    state.cursor += 1
    _find_next_ask(state)


def _carry_on(state: State) -> None:
    """Go on after the Storyteller's change. Until they are revealed, declarations are simply made again."""
    scene = state.scene
    for who in range(scene.member_count):
        _drop_if_felled(state, who)
    if scene.ask.step <= DECLARE:
        admit_arrivals(state)
    if scene.ask.step == DECLARE:
        state.cursor = 0
        _assemble(state)
    elif scene.ask.step > DECLARE:
        for side in scene.sides:
            _strike_off_the_fallen(scene, side)
    _find_next_ask(state)


def _strike_off_the_fallen(scene: Scene, side: Side) -> None:
    still_up = [who for who in side.order[: side.count] if scene.members[who].body.status == FIGHTING]
    side.count = len(still_up)
    side.order[: side.count], side.roster[: side.count] = still_up, sorted(still_up)
    side.mishaps = min(side.mishaps, side.count)


MACHINE = Machine(State, _begin, throw_dice, _advance, _carry_on, wear_of, count_luck=count_luck)
