"""The state machine: a turn is Blood, the everyman round and the Celerity rounds."""

from planner.core import machine
from planner.core.dice import below, roll_key, splitmix
from planner.core.machine import Machine
from planner.core.records import rule
from planner.core.state import FIGHTING, FLED, GOING_ON, NOBODY, WILLPOWER, MemberId, SideId
from planner.rules.mass import (
    acting,
    attacking,
    challenges,
    compulsion,
    conditions,
    entries,
    frenzy,
    legality,
    rolls,
    stats,
)
from planner.rules.mass.effects import burn, drop_if_felled, put_out
from planner.rules.mass.luck import count_luck
from planner.rules.mass.state import (
    ACT,
    ANY_MANEUVER,
    ASSIST_ATTACKER,
    ASSIST_DEFENDER,
    BLOOD,
    BURST,
    BURST_OF_SPEED,
    BY_WILLPOWER,
    ESCAPE,
    FOR_THE_FIGHT,
    FRIENDLY,
    HOLD,
    LOTS,
    MENTAL,
    PHYSICAL,
    PREPARE,
    PRESS,
    RAISE,
    RESISTING_FRENZY,
    RETEST,
    SOCIAL,
    STAND,
    TEST,
    USE,
    WON,
    Choice,
    Deed,
    Member,
    Scene,
    State,
)
from planner.rules.mass.wounds import wear_of


@rule
def _assemble(state: State) -> None:
    scene = state.scene
    for who in range(scene.member_count):
        member = scene.members[who]
        machine.admit(state, who, scene.ask.step == PREPARE)
        drop_if_felled(state, who)
        member.form.celerity = member.tests = member.now.dodge_bonus = member.blood_spent = 0
        member.switching = 0
        conditions.refresh_form(scene, member)
        member.form.physical *= scene.blood_boost == FOR_THE_FIGHT
    machine.list_fighters(scene)
    scene.ask.step, state.cursor = PREPARE, 0
    machine.check_ending(state, False)


@rule
def _start_turn(state: State) -> None:
    scene = state.scene
    scene.turn, scene.phase, scene.ask.serial = scene.turn + 1, 0, 0
    machine.log(state, machine.TURN_BEGINS, NOBODY)
    _assemble(state)


@rule
def _standing(member: Member) -> int:
    """Initiative, with its ties to the other of Physical and Mental, and then to Social."""
    other = min(stats.attribute(member, member.form, PHYSICAL), stats.attribute(member, member.form, MENTAL))
    return (stats.initiative_of(member) << 40) + (other << 20) + stats.attribute(member, member.form, SOCIAL)


@rule
def _goes_before(scene: Scene, member: Member, other: Member) -> bool:
    lead = member.hurried - other.hurried if member.hurried != other.hurried else _standing(member) - _standing(other)
    return lead > 0 if lead else splitmix(scene.lot, member.key) > splitmix(scene.lot, other.key)


@rule
def sort_by_initiative(scene: Scene) -> None:
    """List those who are fighting in `scene.order`, from the first to act."""
    scene.order_count = 0
    for who in range(scene.member_count):
        if scene.members[who].body.status == FIGHTING:
            place = scene.order_count
            scene.order_count += 1
            while place and _goes_before(scene, scene.members[who], scene.members[scene.order[place - 1]]):
                scene.order[place] = scene.order[place - 1]
                place -= 1
            scene.order[place] = who


@rule
def _start_round(state: State) -> None:
    scene = state.scene
    machine.log(state, entries.ROUND_BEGINS, NOBODY)
    for who in scene.order[: scene.order_count]:
        member = scene.members[who]
        now, has_round = member.now, scene.phase <= stats.extra_rounds(member.form.celerity)
        now.simple = now.standard = int(
            has_round and not member.withdrawing and not challenges.is_caught_unawares(scene, member)
        )
        if member.switching:
            now.simple, now.standard = now.simple * (1 - member.switching % 2), now.standard * (member.switching < 2)
            member.switching = 0
        now.has_gone, now.has_maneuvered, now.dodge_bonus = 0, 0, acting.DODGE_BONUS * member.withdrawing
        now.targeted[PHYSICAL], now.targeted[SOCIAL], now.targeted[MENTAL] = int(member.held_by != NOBODY), 0, 0
    scene.ask.step, state.cursor = BURST, 0


@rule
def _end_round(state: State) -> None:
    scene = state.scene
    for who in scene.order[: scene.order_count]:
        member = scene.members[who]
        if legality.is_able(scene, member) and stats.extra_rounds(member.form.celerity) > scene.phase:
            scene.phase += 1
            _start_round(state)
            return
    for ally in scene.order[: scene.order_count]:
        member = scene.members[ally]
        if member.body.status == FIGHTING and member.burning:
            burn(state, ally)
        if member.beast:
            frenzy.provoke_by_hunger(member)
        if member.body.status == FIGHTING and member.form.boosts:
            acting.end_boosts(state, ally)
        if member.body.status == FIGHTING and member.withdrawing and member.held_by == NOBODY:
            put_out(state, ally, FLED)
        member.withdrawing = member.hurried = 0
        machine.track_wear(scene, member, member.body.normal + member.body.aggravated)
    machine.check_ending(state, True)
    if scene.outcome == GOING_ON:
        _start_turn(state)


@rule
def _ask(scene: Scene, side: SideId, who: MemberId) -> bool:
    return machine.put_ask(scene.ask, side, who, scene.ask.step == TEST, scene.ask.step == PREPARE)


@rule
def _ask_to_prepare(state: State) -> bool:
    scene = state.scene
    while state.cursor < scene.side_count:
        side = scene.sides[state.cursor]
        for who in side.roster[: side.count]:
            if scene.members[who].purse[BLOOD] or scene.members[who].boost_count:
                return _ask(scene, state.cursor, NOBODY)
        for place in range(side.count):
            acting.blank_preparation(state.sealed[state.cursor], place)
        state.cursor += 1
    for index in range(scene.side_count):
        for place in range(scene.sides[index].count):
            acting.prepare(state, scene.sides[index].roster[place], state.sealed[index].preparations[place])
    machine.check_ending(state, False)
    if scene.outcome == GOING_ON:
        sort_by_initiative(scene)
        _start_round(state)
    return False


@rule
def _ask_to_burst(state: State) -> bool:
    scene = state.scene
    while state.cursor < scene.side_count:
        index = state.side_order[state.cursor]
        for who in scene.sides[index].roster[: scene.sides[index].count]:
            if legality.can_burst(scene, scene.members[who]):
                return _ask(scene, index, NOBODY)
        state.cursor += 1
    scene.ask.step, state.cursor = ACT, 0
    return False


@rule
def _ask_to_act(state: State) -> bool:
    scene = state.scene
    while state.cursor < scene.order_count:
        who = scene.order[state.cursor]
        member = scene.members[who]
        if legality.is_able(scene, member) and not member.now.has_gone:
            if member.provoked:
                state.resume = ACT
                attacking.test_for_frenzy(state, who)
                return False
            if compulsion.is_compelled(scene, who):
                compulsion.take_its_go(state, who)
                return False
            acting.flee_if_afraid(state, who)
            if member.now.standard or (stats.has_simple(member) and legality.has_simple_deed(scene, member)):
                return _ask(scene, member.side, who)
        member.now.has_gone = 1
        state.cursor += 1
    _end_round(state)
    return False


@rule
def _ask_to_assist_attacker(scene: Scene) -> bool:
    index = scene.members[scene.attack.attacker].side
    for who in scene.sides[index].roster[: scene.sides[index].count]:
        if scene.members[who].now.standard and not attacking.bar_on_helping(scene, who):
            return _ask(scene, index, scene.attack.attacker)
    scene.ask.step = ASSIST_DEFENDER
    return False


@rule
def _ask_to_assist_defender(scene: Scene) -> bool:
    attack, index = scene.attack, scene.members[scene.attack.targets[0]].side
    for who in scene.sides[index].roster[: scene.sides[index].count]:
        for each in attack.targets[: attack.count if scene.members[who].now.simple else 0]:
            if not attacking.bar_on_shielding(scene, who, each):
                return _ask(scene, index, attack.targets[0])
    scene.ask.step = PRESS
    return False


@rule
def _ask_to_press(state: State) -> bool:
    scene, attacker = state.scene, state.scene.members[state.scene.attack.attacker]
    may_add = not scene.attack.plain and legality.can_pay_for_maneuver(attacker, ANY_MANEUVER, 0)
    addable = attacking.maneuvers_to_add(scene) if may_add else 0
    if (
        (addable != 0 and legality.can_pay_for_maneuver(attacker, addable, 0))
        or attacking.is_intercepted(scene)
        or attacking.maneuvers_lacking(scene)
    ):
        return _ask(scene, attacker.side, scene.attack.attacker)
    attacking.next_blow(state)
    return False


@rule
def _has_a_say(scene: Scene, who: MemberId) -> bool:
    """Nobody speaks for the difficulty of a static challenge, or for an attack that is made under command."""
    challenge = scene.challenge
    if challenge.purpose == RESISTING_FRENZY:
        return scene.ask.step == RETEST and not rolls.attacker_leads(challenge.strike, challenge.tests)
    is_forced = challenge.purpose == FRIENDLY and legality.is_commanded(scene, scene.members[who])
    return not (is_forced and who == challenge.attacker)


@rule
def _ask_to_raise(state: State) -> bool:
    scene, challenge = state.scene, state.scene.challenge
    while challenge.raises_settled < 2:
        who = challenge.defender if challenge.raises_settled else challenge.attacker
        if challenges.could_matter(scene, state.scratch, who) and _has_a_say(scene, who):
            return _ask(scene, scene.members[who].side, who)
        challenge.raises_settled += 1
    attacking.start_the_test(state)
    return False


@rule
def _ask_to_retest(state: State) -> bool:
    scene, challenge = state.scene, state.scene.challenge
    who = challenge.defender if rolls.attacker_leads(challenge.strike, challenge.tests) else challenge.attacker
    willpower = attacking.willpower_for_a_retest(scene, who)
    if rolls.free_or_paid_retest(challenge.strike, challenge.tests, willpower) and _has_a_say(scene, who):
        return _ask(scene, scene.members[who].side, who)
    _settle(state)
    return False


@rule
def _settle(state: State) -> None:
    attacking.settle_challenge(state)
    # Nobody has left in a turn that has seen no headway.
    if state.scene.ask.step != RAISE and state.scene.headway_on == state.scene.turn:
        machine.check_ending(state, False)


@rule
def _has_asked(state: State) -> bool:
    """Ask for the present step, or move on from it."""
    scene, step = state.scene, state.scene.ask.step
    if step == TEST:
        return _ask(scene, scene.members[scene.challenge.attacker].side, scene.challenge.attacker)
    if step == RETEST or step == RAISE:
        return _ask_to_retest(state) if step == RETEST else _ask_to_raise(state)
    if step == ACT:
        return _ask_to_act(state)
    if step == PRESS:
        return _ask_to_press(state)
    if step == PREPARE or step == BURST:
        return _ask_to_prepare(state) if step == PREPARE else _ask_to_burst(state)
    return _ask_to_assist_attacker(scene) if step == ASSIST_ATTACKER else _ask_to_assist_defender(scene)


@rule
def _find_next_ask(state: State) -> None:
    while state.scene.outcome == GOING_ON and not _has_asked(state):
        pass


@rule
def _do(state: State, who: MemberId, deed: Deed) -> None:
    state.resume = state.scene.ask.step
    if deed.do == USE:
        attacking.declare(state, who, deed)
        return
    acting.spend_action_on(state, who, deed.do, deed.count if deed.do == STAND else deed.action, deed.x, deed.y)
    if deed.do == STAND and deed.count:
        acting.move(state, state.scene.members[who], deed.x, deed.y)
    elif deed.do == ESCAPE:
        attacking.try_to_escape(state, who)


@rule
def _take_retest(state: State, retest: int) -> None:
    scene, who = state.scene, state.scene.ask.member
    is_paid = retest == BY_WILLPOWER and attacking.is_retest_paid(scene, who)
    rolls.take_retest(scene.challenge.tests, retest)
    scene.members[who].purse[WILLPOWER] -= retest == BY_WILLPOWER and not is_paid
    scene.attack.has_retest |= retest == BY_WILLPOWER and who == scene.challenge.attacker
    machine.log(state, entries.RETESTED, who, retest, int(is_paid))
    state.scene.ask.step = TEST


@rule
def _take_choice(state: State, choice: Choice) -> None:
    ask, step = state.scene.ask, state.scene.ask.step
    if choice.plain and (step == ASSIST_ATTACKER or step == PRESS):
        state.scene.attack.plain = state.scene.members[state.scene.attack.attacker].now.has_gone = 1
    if step == PREPARE or (step == BURST and choice.deed.do == HOLD):
        state.cursor += 1
    elif step == BURST:
        acting.pay_for_maneuver(state, choice.deed.member, BURST_OF_SPEED)
        _do(state, choice.deed.member, choice.deed)
    elif step == ACT and choice.deed.do == HOLD:
        state.scene.members[ask.member].now.has_gone = 1
        if state.scene.members[ask.member].now.standard:
            machine.log(state, entries.DID, ask.member, HOLD)
    elif step == ACT:
        _do(state, ask.member, choice.deed)
    elif step == ASSIST_ATTACKER:
        attacking.assist_attacker(state, choice)
        ask.step = ASSIST_DEFENDER
    elif step == ASSIST_DEFENDER:
        attacking.assist_defender(state, choice)
        ask.step = PRESS
    elif step == PRESS:
        attacking.press(state, choice)
        attacking.next_blow(state)
    elif step == RAISE:
        state.scene.challenge.raises_settled += 1
        if choice.blood:
            challenges.raise_physical(state, ask.member, choice.blood)
    elif choice.retest:
        _take_retest(state, choice.retest)
    else:
        _settle(state)


@rule
def _begin(state: State) -> None:
    state.scene.ask.step, state.scene.ask.by_dice = LOTS, 1


@rule
def _throw(state: State, fight: int) -> None:
    scene = state.scene
    if scene.ask.step == LOTS:
        state.throw.lot = splitmix(fight, LOTS) >> 16
    else:
        attacker = scene.members[scene.challenge.attacker]
        state.throw.result = below(roll_key(fight, scene.turn, attacker.key, TEST), attacker.tests, WON + 1)


@rule
def _advance(state: State) -> None:
    scene, challenge = state.scene, state.scene.challenge
    if scene.ask.step == LOTS:
        scene.lot = state.throw.lot
        machine.shuffle_sides(scene, scene.lot, state.side_order)
        _start_turn(state)
    elif scene.ask.step == TEST:
        scene.members[challenge.attacker].tests += 1
        rolls.take_test(challenge.tests, state.throw.result)
        machine.log(
            state,
            entries.TESTED,
            challenge.attacker,
            state.throw.result,
            int(rolls.attacker_leads(challenge.strike, challenge.tests)),
        )
        scene.ask.step = RETEST
    else:
        _take_choice(state, state.sealed[scene.ask.side])
    _find_next_ask(state)


def _carry_on(state: State) -> None:
    """Go on after the Storyteller's change. An attack or challenge ends if someone in it is out."""
    scene, step = state.scene, state.scene.ask.step
    if step == LOTS:
        return
    for who in range(scene.member_count):
        conditions.refresh_form(scene, scene.members[who])
        drop_if_felled(state, who)
    if step == PREPARE:
        _assemble(state)
    else:
        if any(scene.members[who].body.status != FIGHTING for who in attacking.involved(scene)[:2]):
            scene.ask.step = state.resume
        machine.check_ending(state, False)
    _find_next_ask(state)


MACHINE = Machine(State, _begin, _throw, _advance, _carry_on, wear_of, count_luck=count_luck)
