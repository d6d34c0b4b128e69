"""The state machine: a turn is the declarations, two slots of actions, and then the damage."""

from planner.core import machine
from planner.core.boosts import runs_out
from planner.core.dice import roll_key
from planner.core.machine import Machine
from planner.core.records import assign, rule
from planner.core.state import FIGHTING, FLED, GOING_ON, NOBODY, WILLPOWER, MemberId, SideId
from planner.rules.opposed import acting, attacking, beast, conditions, entries, legality, rolls
from planner.rules.opposed.luck import count_luck
from planner.rules.opposed.state import (
    DECLARE,
    DONE,
    FINAL,
    FIRST,
    FRENZY,
    LOTS,
    POWER,
    REACT,
    REROLL,
    ROLL,
    ROLLED,
    ROUSE,
    SECOND,
    SPEND_WILLPOWER,
    THROW,
    Member,
    Scene,
    State,
)
from planner.rules.opposed.wounds import lengthen, status_of, wear_of


@rule
def _assemble(state: State, is_mid_turn: bool) -> None:
    scene = state.scene
    for who in range(scene.member_count):
        if machine.admit(state, who, is_mid_turn):
            attacking.land(state, who)
    machine.list_fighters(scene)
    scene.ask.step, state.cursor = DECLARE, 0
    machine.check_ending(state, False)


@rule
def clear_the_turn(member: Member) -> None:
    """Ready a member for a new turn."""
    conditions.wear_off(member)
    member.slot, member.rolls, member.hurried = DONE, 0, 0


@rule
def _start_turn(state: State) -> None:
    scene = state.scene
    scene.turn, scene.phase, scene.ask.serial = scene.turn + 1, FIRST, 0
    machine.log(state, machine.TURN_BEGINS, NOBODY)
    for member in scene.members[: scene.member_count]:
        clear_the_turn(member)
    _assemble(state, False)


@rule
def sort_by_initiative(scene: Scene) -> None:
    """List those who are fighting in `scene.order`, from the first to act."""
    scene.order_count = 0
    for who in range(scene.member_count):
        member = scene.members[who]
        if member.body.status == FIGHTING:
            scene.ranks[who] = machine.rank_of((member.hurried << 16) + member.initiative, scene.lot, member.key)
            machine.insert_by_rank(scene.order, scene.order_count, scene.ranks, who)
            scene.order_count += 1


@rule
def _start_slot(state: State, slot: int) -> None:
    state.scene.phase, state.scene.ask.step, state.cursor = slot, REACT, 0
    machine.log(state, entries.SLOT_BEGINS, NOBODY)


@rule
def _ask(scene: Scene, side: SideId, who: MemberId) -> bool:
    step = scene.ask.step
    return machine.put_ask(scene.ask, side, who, step == LOTS or step == ROLL or step >= REROLL, step == DECLARE)


@rule
def _ask_to_declare(state: State) -> bool:
    scene = state.scene
    while state.cursor < scene.side_count:
        if scene.sides[state.cursor].count:
            return _ask(scene, state.cursor, NOBODY)
        state.cursor += 1
    for index in range(scene.side_count):
        if scene.sides[index].count:
            machine.log(state, entries.DECIDED, index)
        for place in range(scene.sides[index].count):
            acting.reveal(state, scene.sides[index].roster[place], state.sealed[index].declarations[place])
    scene.ask.step = LOTS
    return _ask(scene, NOBODY, NOBODY)


@rule
def _end_turn(state: State) -> None:
    scene = state.scene
    for who in scene.order[: scene.order_count]:
        member = scene.members[who]
        attacking.land(state, who)
        for boost in range(member.boost_count if member.body.status == FIGHTING else 0):
            if runs_out(member, member.boosted, boost, scene.turn):
                member.boosted ^= 1 << boost
                acting.refit(scene, member)
                entries.log_body(state, entries.BOOST_ENDS, who, member.body, boost)
        attacking.land(state, who)
        if member.body.status == FIGHTING and member.withdrawing:
            machine.leave(state, who, FLED)
        member.withdrawing = 0
        machine.track_wear(scene, member, member.body.superficial + member.body.aggravated + member.body.lethal)
    machine.check_ending(state, True)
    if scene.outcome == GOING_ON:
        _start_turn(state)


@rule
def _ask_about_the_beast(state: State) -> bool:
    """Each member's Rouse checks and then its test for frenzy, unless this turn's damage puts it out."""
    scene = state.scene
    for who in scene.order[: scene.order_count]:
        member = scene.members[who]
        is_tested = member.provoked > 0 and member.body.status == FIGHTING
        if (is_tested or beast.checks_due(member)) and status_of(member, member.fate) == FIGHTING:
            scene.ask.step = ROUSE if beast.checks_due(member) else FRENZY
            return _ask(scene, member.side, who)
    _end_turn(state)
    return False


@rule
def _has_asked(state: State) -> bool:
    """Ask for what comes next, or move the turn on by one action."""
    scene = state.scene
    if scene.ask.step == DECLARE:
        return _ask_to_declare(state)
    if scene.ask.step >= ROUSE:
        return _ask_about_the_beast(state)
    if scene.contest.attack.member != NOBODY:
        if attacking.goes_on(state):
            return _ask(scene, scene.members[scene.ask.member].side, scene.ask.member)
        if scene.lands_at_once:
            machine.check_ending(state, False)
        return False
    who = acting.next_to_act(state)
    if who == NOBODY:
        if scene.phase == FIRST:
            _start_slot(state, SECOND)
        else:
            scene.ask.step = ROUSE
        return False
    scene.ask.step, scene.cause = REACT, legality.cause_to_react(scene, who)
    if scene.cause:
        return _ask(scene, scene.members[who].side, who)
    acting.carry_out(state, who)
    return False


@rule
def _find_next_ask(state: State) -> None:
    while state.scene.outcome == GOING_ON and not _has_asked(state):
        pass


@rule
def _begin(state: State) -> None:
    _start_turn(state)
    _find_next_ask(state)


@rule
def _throw(state: State, fight: int) -> None:
    scene, thrown = state.scene, state.throw
    if scene.ask.step == LOTS:
        thrown.lot = roll_key(fight, scene.turn, 0, LOTS) >> 16
        return
    roll, member = attacking.asked_roll(scene), scene.members[scene.ask.member]
    thrown.successes = thrown.failed = thrown.tens = 0
    if scene.ask.step == ROUSE:
        thrown.successes = rolls.passed_checks(
            roll_key(fight, scene.turn, member.key, -ROUSE), beast.checks_due(member)
        )
    elif scene.ask.step == FRENZY:
        rolls.roll_more(thrown, roll_key(fight, scene.turn, member.key, -FRENZY), beast.frenzy_pool(member))
    elif scene.ask.step == ROLL:
        rolls.roll_more(thrown, roll_key(fight, scene.turn, member.key, 2 * member.rolls), roll.dice, member.hunger)
    else:
        assign(thrown, roll.throw)
        thrown.failed -= rolls.dice_to_reroll(roll.throw)
        key = roll_key(fight, scene.turn, member.key, 2 * member.rolls - 1)
        rolls.roll_more(thrown, key, rolls.dice_to_reroll(roll.throw))


@rule
def _take_roll(state: State) -> None:
    scene, is_again = state.scene, int(state.scene.ask.step == REROLL)
    roll = attacking.asked_roll(scene)
    dice = rolls.dice_to_reroll(roll.throw) if is_again else roll.dice
    is_a_power = int(scene.contest.deed.do == POWER)
    assign(roll.throw, state.throw)
    roll.stage = FINAL if is_again else ROLLED
    scene.members[roll.member].rolls += 1 - is_again
    machine.log(state, entries.ROLLED, roll.member, roll.action, dice, roll.throw.successes, is_again, is_a_power)


@rule
def _advance(state: State) -> None:
    scene, step = state.scene, state.scene.ask.step
    if step == DECLARE:
        state.cursor += 1
    elif step == LOTS:
        scene.lot = state.throw.lot
        sort_by_initiative(scene)
        _start_slot(state, FIRST)
    elif step == REACT:
        acting.react(state, scene.ask.member, state.sealed[scene.ask.side].reaction)
    elif step == ROUSE:
        beast.take_rouse_checks(state, scene.ask.member, state.throw.successes)
    elif step == FRENZY:
        beast.take_frenzy_roll(state, scene.ask.member, state.throw.successes)
    elif step != SPEND_WILLPOWER:
        _take_roll(state)
    elif state.sealed[scene.ask.side].willpower:
        scene.members[scene.ask.member].purse[WILLPOWER] -= 1
        scene.ask.step, scene.ask.by_dice = REROLL, 1
        return
    else:
        attacking.asked_roll(scene).stage = FINAL
    _find_next_ask(state)


def _carry_on(state: State) -> None:
    """Go on after the Storyteller's change. A roll is dropped if someone in it is out."""
    scene, contest = state.scene, state.scene.contest
    for who, member in enumerate(scene.members[: scene.member_count]):
        if member.body.status == FIGHTING and status_of(member, member.body) != FIGHTING:
            machine.leave(state, who, status_of(member, member.body))
    if scene.ask.step == DECLARE:
        _assemble(state, True)
    else:
        # The turn will have no end for its damage to land at.
        if (
            len({scene.sides[each.side].team for each in scene.members if machine.is_in_the_fight(each.body.status)})
            < 2
        ):
            for who in range(scene.member_count):
                attacking.land(state, who)
        machine.check_ending(state, False)
    if contest.deed.do != THROW and not legality.is_fighting(scene, contest.attack.member):
        contest.attack.member = NOBODY
    elif contest.defense.member != NOBODY and not legality.is_fighting(scene, contest.defense.member):
        contest.defense.member = NOBODY
    elif scene.ask.step == REROLL:
        return
    if scene.ask.step != LOTS:
        _find_next_ask(state)


MACHINE = Machine(State, _begin, _throw, _advance, _carry_on, wear_of, lengthen, count_luck)
