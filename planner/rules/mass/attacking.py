"""One attack, in the rules' order: declare, assist attacker, assist defender, press on or abandon, challenges."""

from planner.core.boosts import pay_for
from planner.core.machine import are_enemies, log
from planner.core.records import rare_rule, rule
from planner.core.state import FIGHTING, NOBODY, WILLPOWER, ActionId, MemberId
from planner.limits import MAX_TURNS
from planner.rules.mass import acting, challenges, conditions, entries, frenzy, legality, rolls, stats
from planner.rules.mass.effects import land_blow, mend, release
from planner.rules.mass.state import (
    AGGRAVATED,
    ASSIST_ATTACKER,
    AWED,
    BLOW,
    BREAKING_HOLD,
    FACING_MAJESTY,
    FRIENDLY,
    HIDE,
    MAJESTY,
    MENTAL,
    PHYSICAL,
    QUICK_DRAW,
    RAISE,
    READY,
    RESISTING_FRENZY,
    SOCIAL,
    TEST,
    UNAWED,
    Action,
    Choice,
    Deed,
    Member,
    Scene,
    State,
)

STOCK_BONUS = 1


@rule
def action_in_play(scene: Scene) -> Action:
    """The action of the attack that is being settled."""
    return scene.members[scene.attack.attacker].actions[scene.attack.action]


@rule
def bar_on_helping(scene: Scene, who: MemberId) -> int:
    """What stops a member from assisting the attack in play."""
    attack = scene.attack
    return legality.bar_on_assisting_attacker(scene, who, attack.attacker, action_in_play(scene), attack.targets[0])


@rule
def bar_on_shielding(scene: Scene, who: MemberId, ward: MemberId) -> int:
    """What stops a member from assisting a target of the attack in play."""
    attacker = scene.members[scene.attack.attacker]
    return legality.bar_on_assisting_defender(scene, who, ward, attacker, scene.attack.action)


@rule
def is_intercepted(scene: Scene) -> bool:
    """Whether someone has stepped in front of the attack in play. A Stock NPC only adds to the Dodge."""
    return scene.attack.guard != NOBODY and not scene.members[scene.attack.guard].stock


@rule
def defender_for(scene: Scene, target: MemberId) -> int:
    """Who makes the test for one of the attack's targets: that target, or its guard."""
    return scene.attack.guard if target == scene.attack.ward and is_intercepted(scene) else target


@rule
def _is_a_target(scene: Scene, who: MemberId) -> bool:
    for target in scene.attack.targets[: scene.attack.count]:
        if target == who:
            return True
    return False


@rule
def maneuvers_lacking(scene: Scene) -> int:
    """The maneuvers that the attack in play needs, and does not have yet."""
    attacker = scene.members[scene.attack.attacker]
    return legality.maneuvers_needed(attacker, action_in_play(scene)) & ~scene.attack.maneuvers


@rule
def maneuvers_to_add(scene: Scene) -> int:
    """Those that the attack in play could still take, against its first target or whoever shields it."""
    action, defender = action_in_play(scene), scene.members[defender_for(scene, scene.attack.targets[0])]
    harmful = challenges.maneuvers_open(scene, action, defender) if action.category == PHYSICAL else 0
    return (harmful | maneuvers_lacking(scene)) & ~scene.attack.maneuvers


@rule
def _start_challenge(
    state: State, purpose: int, attacker: MemberId, target: MemberId, defender: MemberId, category: int
) -> None:
    challenge = state.scene.challenge
    challenge.purpose, challenge.attacker, challenge.defender = purpose, attacker, defender
    challenge.target, challenge.category, challenge.raises_settled, challenge.physical_lead = target, category, 0, 0
    rolls.start_tests(challenge.tests)
    state.scene.ask.step = RAISE


@rule
def start_the_test(state: State) -> None:
    """Once the pools are settled."""
    now = state.scene.challenge
    attack, defense = now.strike.attack, now.strike.defense
    log(state, entries.CHALLENGED, now.attacker, now.target, now.defender, now.category, now.purpose, attack, defense)
    state.scene.ask.step = TEST


@rule
def _start_contest(state: State, purpose: int, who: MemberId, other: int, pool: int, other_pool: int) -> None:
    """A challenge that counts toward no limit."""
    strike = state.scene.challenge.strike
    strike.attack, strike.defense, strike.edge, strike.brutal = pool, other_pool, 0, 0
    category = SOCIAL if purpose == FACING_MAJESTY else MENTAL if purpose == RESISTING_FRENZY else PHYSICAL
    _start_challenge(state, purpose, who, other, other, category)


@rule
def try_to_escape(state: State, who: MemberId) -> None:
    """Start the challenge by which a held member breaks free."""
    member = state.scene.members[who]
    holder_pool = stats.wrestling_pool(state.scene.members[member.held_by])
    _start_contest(state, BREAKING_HOLD, who, member.held_by, stats.wrestling_pool(member), holder_pool)


@rare_rule
def test_for_frenzy(state: State, who: MemberId) -> None:
    """Start a static challenge. It has no opponent, so the member stands in both places."""
    pool, difficulty = frenzy.pools_against_frenzy(state.scene.members[who])
    _start_contest(state, RESISTING_FRENZY, who, who, pool, difficulty)


@rule
def pools_against_majesty(member: Member, user: Member, index: ActionId) -> tuple[int, int]:
    """The pools of a member who faces another's Majesty, and of its user, whose action it is."""
    own = stats.attribute(member, member.form, SOCIAL) + member.purse[WILLPOWER]
    return own, stats.attack_pool(user, user.form, index)


@rule
def _provoke(state: State, who: MemberId, target: MemberId) -> None:
    """Attacking someone ends one's charm and Majesty over it, and a hold on anyone else."""
    attacker, bond = state.scene.members[who], state.scene.members[target].bonds[who]
    if action_in_play(state.scene).effect <= AGGRAVATED:
        bond.charmed_until = 0
    if legality.has_majesty(state.scene, attacker):
        bond.awe = UNAWED
    if attacker.holding != target:
        release(state, attacker)


@rare_rule
def _work_on_its_own_side(state: State) -> None:
    scene, attack, action = state.scene, state.scene.attack, action_in_play(state.scene)
    scene.ask.step, until = state.resume, scene.turn + action.lasts if action.lasts else MAX_TURNS + 1
    if action.effect == MAJESTY:
        scene.members[attack.attacker].majesty, scene.members[attack.attacker].majesty_until = attack.action, until
        log(state, entries.AFFECTED, attack.attacker, conditions.MAJESTIC, NOBODY, until)
    elif action.effect == HIDE:
        conditions.inflict(state, attack.attacker, conditions.OF_EFFECT[HIDE], attack.attacker, until)
    else:
        for ally in attack.targets[: attack.count]:
            mend(state, ally, action.amount)


@rule
def _commit(state: State) -> None:
    scene, attack = state.scene, state.scene.attack
    attacker = scene.members[attack.attacker]
    attacker.now.standard = attack.has_retest = 0
    pay_for(attacker, attack.action)
    attacker.blood_spent += action_in_play(scene).limited_blood
    is_forced = int(legality.is_commanded(scene, attacker))
    first, second, third = attack.targets[0], attack.targets[1], attack.targets[2]
    log(state, entries.DECLARED, attack.attacker, attack.action, attack.count, first, second, third, is_forced)
    if attack.count and attacker.holding != first:
        release(state, attacker)
    if stats.is_hostile(action_in_play(scene)):
        scene.ask.step, attacker.hidden_until = ASSIST_ATTACKER, 0
    else:
        _work_on_its_own_side(state)


@rule
def declare(state: State, who: MemberId, deed: Deed) -> None:
    """Start an attack or a power. The member first faces its target's Majesty, if it must."""
    scene, attack = state.scene, state.scene.attack
    attack.attacker, attack.action, attack.count, attack.done = who, deed.action, deed.count, 0
    attack.maneuvers, attack.pool_bonus, attack.ward, attack.guard = 0, 0, NOBODY, NOBODY
    attack.plain = 0
    for place in range(len(attack.targets)):
        attack.targets[place] = deed.targets[place] if place < deed.count else NOBODY
    if deed.count and legality.must_face_majesty(scene, scene.members[who], deed.targets[0]):
        user = scene.members[deed.targets[0]]
        pool, majesty = pools_against_majesty(scene.members[who], user, user.majesty)
        _start_contest(state, FACING_MAJESTY, who, deed.targets[0], pool, majesty)
    else:
        _commit(state)


@rule
def rank_of_helper(scene: Scene, who: MemberId) -> int:
    """Sheeted characters come before Stock NPCs, and then the higher initiative has first choice."""
    place = 0
    while scene.order[place] != who:
        place += 1
    return place + scene.order_count * (scene.members[who].stock > 0)


@rule
def _accepted_offer(state: State, choice: Choice) -> int:
    """Those who are refused, or who stand down, keep their actions."""
    best = NOBODY
    for index in range(choice.offer_count):
        helper = choice.offers[index].helper
        if choice.offers[index].refused:
            log(state, entries.REFUSED, helper, state.scene.ask.step)
        elif best == NOBODY or rank_of_helper(state.scene, helper) < rank_of_helper(
            state.scene, choice.offers[best].helper
        ):
            best = index
    return best


@rule
def assist_attacker(state: State, choice: Choice) -> None:
    """Take the best-ranked offer to help the attack in play, if there is one."""
    attack, index = state.scene.attack, _accepted_offer(state, choice)
    if index != NOBODY:
        offer = choice.offers[index]
        helper = state.scene.members[offer.helper]
        helper.now.standard = helper.hidden_until = 0
        attack.maneuvers, attack.pool_bonus = offer.maneuver, STOCK_BONUS * (helper.stock > 0)
        log(state, entries.ASSISTED_ATTACKER, offer.helper, attack.attacker, offer.maneuver)


@rule
def assist_defender(state: State, choice: Choice) -> None:
    """Take the best-ranked offer to shield a target, and move its maker there."""
    scene, attack, index = state.scene, state.scene.attack, _accepted_offer(state, choice)
    if index == NOBODY:
        return
    attack.guard, attack.ward = choice.offers[index].helper, choice.offers[index].ward
    helper, attacker = scene.members[attack.guard], scene.members[attack.attacker]
    x, y, _ = legality.square_to_guard_from(helper, scene.members[attack.ward], attacker, action_in_play(scene))
    helper.now.simple = 0
    log(state, entries.ASSISTED_DEFENDER, attack.guard, attack.ward, attack.attacker, helper.stock)
    acting.move(state, helper, x, y)
    helper.hidden_until = 0
    if legality.has_majesty(scene, helper):
        attacker.bonds[attack.guard].awe = UNAWED


@rule
def _mark_slots(scene: Scene, target: MemberId, defender: MemberId) -> None:
    category = action_in_play(scene).resist
    scene.members[target].now.targeted[category] += 1
    scene.members[defender].now.targeted[category] += defender != target


@rule
def press(state: State, choice: Choice) -> None:
    """Have the attacker abandon the attack, add a maneuver, or go on as it is."""
    scene, attack = state.scene, state.scene.attack
    if choice.abandon:
        target = attack.ward if is_intercepted(scene) else attack.targets[0]
        defender, counts = defender_for(scene, target), int(is_intercepted(scene))
        log(state, entries.ABANDONED, attack.attacker, target, defender, action_in_play(scene).resist, counts)
        if counts:
            _mark_slots(scene, attack.ward, attack.guard)
        attack.done = attack.count
    elif choice.maneuver:
        acting.pay_for_maneuver(state, attack.attacker, choice.maneuver)
        attack.maneuvers |= choice.maneuver


@rule
def next_blow(state: State) -> None:
    """Start the attack's next challenge, or go back to the round."""
    scene, attack = state.scene, state.scene.attack
    attacker, action = scene.members[attack.attacker], action_in_play(scene)
    scene.ask.step = state.resume
    while attack.done < attack.count and scene.ask.step != RAISE:
        target = attack.targets[attack.done]
        who = defender_for(scene, target)
        defender = scene.members[who]
        attack.done += 1
        # A guard who was a target too makes just one test, for both.
        if defender.body.status == FIGHTING and not (target == attack.guard and is_intercepted(scene)):
            if attack.maneuvers & QUICK_DRAW:
                action.readiness = READY
            _start_blow(state, attacker, action, target, who)


@rule
def _start_blow(state: State, attacker: Member, action: Action, target: MemberId, who: MemberId) -> None:
    scene, attack, challenge = state.scene, state.scene.attack, state.scene.challenge
    defender, is_hostile = scene.members[who], are_enemies(scene, attacker.side, scene.members[who].side)
    challenges.weigh_assisted(
        scene, challenge.strike, attacker, attack.action, defender, attack.maneuvers, attack.pool_bonus
    )
    if stats.is_dodged(action):
        challenge.strike.defense += STOCK_BONUS * (who == attack.ward)
        defender.now.dodge_bonus = 0
    challenge.times = 1 + int(who != target and _is_a_target(scene, who))
    if is_hostile:
        _mark_slots(scene, target, who)
    _provoke(state, attack.attacker, target)
    if who != target:
        _provoke(state, attack.attacker, who)
    _start_challenge(state, BLOW if is_hostile else FRIENDLY, attack.attacker, target, who, action.resist)


@rule
def settle_challenge(state: State) -> None:
    """Give effect to the challenge in play once its tests are over, and find the next step."""
    scene, challenge = state.scene, state.scene.challenge
    attacker, is_blow = scene.members[challenge.attacker], challenge.purpose <= FRIENDLY
    has_won = rolls.attacker_leads(challenge.strike, challenge.tests)
    is_exceptional = is_blow and rolls.is_exceptional(challenge.strike, challenge.tests)
    won, excelled = int(has_won), int(is_exceptional)
    log(state, entries.SETTLED, challenge.attacker, challenge.defender, won, excelled, challenge.purpose)
    scene.ask.step = state.resume
    if is_blow:
        if has_won:
            land_blow(state, is_exceptional)
        elif action_in_play(scene).is_power and not action_in_play(scene).repeatable:
            attacker.bonds[challenge.defender].failed |= 1 << scene.attack.action
        next_blow(state)
    elif challenge.purpose == RESISTING_FRENZY:
        frenzy.settle_frenzy(state, challenge.attacker, has_won)
    elif challenge.purpose == FACING_MAJESTY:
        # Won or lost, it still has its action, and is asked again.
        attacker.bonds[challenge.defender].awe = UNAWED if has_won else AWED
    elif has_won:
        release(state, scene.members[challenge.defender])


def involved(scene: Scene) -> list[int]:
    """Those in the attack or challenge that is in play, if any. The two who make the test come first."""
    attack, challenge, step = scene.attack, scene.challenge, scene.ask.step
    testers = [challenge.attacker, challenge.defender] if step >= TEST else []
    if step < ASSIST_ATTACKER or (testers and challenge.purpose >= BREAKING_HOLD):
        return testers
    everyone = (*testers, attack.attacker, *attack.targets[: attack.count], attack.ward, attack.guard)
    return [who for who in dict.fromkeys(everyone) if who != NOBODY]


@rule
def willpower_for_a_retest(scene: Scene, who: MemberId) -> int:
    """What a member can put toward a retest. For the maker of an area attack, one point serves against all."""
    return scene.members[who].purse[WILLPOWER] + is_retest_paid(scene, who)


@rule
def is_retest_paid(scene: Scene, who: MemberId) -> bool:
    """Whether a member has already paid for a retest against an earlier target of the attack in play."""
    return scene.attack.has_retest > 0 and scene.challenge.purpose <= FRIENDLY and who == scene.challenge.attacker
