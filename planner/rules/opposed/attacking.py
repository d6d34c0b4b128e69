"""An attack, from its first roll to its damage."""

from planner.core.boosts import dice_to_resist, pay_for
from planner.core.machine import leave, log
from planner.core.records import assign, rule
from planner.core.state import FIGHTING, NOBODY, UNLIMITED, ActionId, MemberId, has, own_brief
from planner.rules.opposed import beast, entries, ground, intents, legality, powers, stats, wounds
from planner.rules.opposed.state import (
    ARC,
    DODGING,
    FINAL,
    MOVE_AND_SHOOT,
    POWER,
    ROLL,
    ROLLED,
    SPEND_WILLPOWER,
    TACKLE,
    TACKLED,
    THROW,
    UNROLLED,
    Deed,
    Member,
    Roll,
    Scene,
    State,
)

ON_THE_MOVE = 2
REACTING = 1
FROM_THE_GROUND = 2
RESISTED = -3
"""In place of a severity, in the log."""


@rule
def penalty_of(do: int, reacting: int) -> int:
    """The dice that an attack loses for being made on the move, or as a reaction."""
    if reacting:
        return FROM_THE_GROUND if reacting == TACKLED else REACTING
    return ON_THE_MOVE * (do == MOVE_AND_SHOOT)


@rule
def share_of(pool: int, count: int, place: int) -> int:
    """An arc's dice for one target. The odd ones go to those named first."""
    return stats.dice_in((pool + count - 1 - place) // count if count > 1 else pool)


@rule
def asked_roll(scene: Scene) -> Roll:
    """The one of the contest's two rolls that the pending ask is about."""
    if scene.contest.is_defense_asked:
        return scene.contest.defense
    return scene.contest.attack


@rule
def move(state: State, who: MemberId, deed: Deed) -> None:
    """Carry out the move in a deed, in a fight that has positions."""
    scene, member = state.scene, state.scene.members[who]
    if scene.mapped:
        member.x, member.y = ground.move_end(
            scene, member.x, member.y, deed, ground.stride(scene, member, member.reacting)
        )
        log(state, entries.MOVED, who, member.x, member.y)


@rule
def land(state: State, who: MemberId) -> None:
    """Mark the damage that is waiting for a member, and put it out if that fells it."""
    member = state.scene.members[who]
    body, fate = member.body, member.fate
    counts = fate.superficial + fate.aggravated + fate.lethal + fate.injuries
    if counts != body.superficial + body.aggravated + body.lethal + body.injuries:
        fate.status = body.status
        assign(body, fate)
        entries.log_body(state, entries.WOUNDED, who, body, 0)
    if body.status == FIGHTING and wounds.status_of(member, body) != FIGHTING:
        leave(state, who, wounds.status_of(member, body))


@rule
def _set_roll(roll: Roll, who: MemberId, action: ActionId, do: int, dice: int) -> None:
    roll.member, roll.action, roll.tackles, roll.dice, roll.stage = who, action, int(do == TACKLE), dice, UNROLLED


@rule
def _take_dice(scene: Scene, member: Member, pool: int) -> int:
    dice = stats.dice_of(scene, member, pool)
    member.commanded = 0
    return dice


@rule
def _commit(state: State, who: MemberId, deed: Deed) -> int:
    """Spend a member's action on its attack, and give its dice."""
    member = state.scene.members[who]
    if deed.do == MOVE_AND_SHOOT:
        move(state, who, deed)
    pool = stats.weapon_pool(member, member.boosted, deed.action) - penalty_of(deed.do, member.reacting)
    pay_for(member, deed.action)
    action = member.actions[deed.action]
    if action.loaded != UNLIMITED:
        action.loaded -= intents.shots_in(deed)
    action.ready = int(deed.do != THROW)
    member.slot, member.reacting, member.hidden = member.slot + 1, 0, 0
    return _take_dice(state.scene, member, pool)


@rule
def _answers(scene: Scene, who: MemberId) -> bool:
    """Whether a target's own action in this slot is an attack on its attacker, and can be made."""
    member = scene.members[who]
    if member.slot != scene.phase or not intents.can_merge(scene.contest.deed.do, scene.phase):
        return False
    deed = intents.next_deed(member)
    is_aimed_back = intents.can_merge(deed.do, scene.phase) and deed.target == scene.contest.attack.member
    return is_aimed_back and not legality.cause_to_react(scene, who)


@rule
def _face(state: State, who: MemberId) -> None:
    scene, contest, target = state.scene, state.scene.contest, state.scene.members[who]
    if _answers(scene, who):
        deed = intents.next_deed(target)
        _set_roll(contest.defense, who, deed.action, deed.do, _commit(state, who, deed))
    elif scene.members[contest.attack.member].actions[contest.attack.action].resisted_by:
        pool = dice_to_resist(
            scene.members[contest.attack.member].actions[contest.attack.action], target, target.boosted
        )
        _set_roll(contest.defense, who, DODGING, 0, _take_dice(scene, target, pool))
    else:
        weapon = scene.members[contest.attack.member].actions[contest.attack.action].weapon
        pool = stats.dodge_pool(target, target.boosted, weapon, target.guarding) - target.dodges
        _set_roll(contest.defense, who, DODGING, 0, _take_dice(scene, target, pool))
        target.dodges += 1
    attack, defense = contest.attack, contest.defense
    log(state, entries.ATTACKED, attack.member, contest.deed.do, attack.action, who, defense.action, defense.tackles)


@rule
def _narrow_the_arc(scene: Scene, member: Member, declared: Deed, deed: Deed) -> None:
    """Keep the targets that it can still take in."""
    deed.target, deed.also = NOBODY, 0
    for place in range(intents.target_count(declared)):
        who, count = intents.target_at(declared, place), intents.target_count(deed)
        is_in_range = ground.is_within(scene.members[who], member.x, member.y, member.actions[deed.action].reach)
        is_open = (
            is_in_range and legality.is_in_sight(scene, member, who) and legality.fits_the_arc(scene, deed, count, who)
        )
        if is_open and count < stats.shots_left(member, deed.action):
            intents.add_target(deed, who)


@rule
def open_contest(state: State, who: MemberId) -> None:
    """Spend a member's action on its attack, and make that the contest in play."""
    scene, contest, member = state.scene, state.scene.contest, state.scene.members[who]
    assign(contest.deed, intents.next_deed(member))
    if contest.deed.do == ARC:
        _narrow_the_arc(scene, member, intents.next_deed(member), contest.deed)
    if contest.deed.do == ARC or contest.deed.do == THROW:
        entries.log_deed(state, entries.DID, who, contest.deed, 0)
    contest.pool, contest.cursor, contest.defense.member = _commit(state, who, contest.deed), 0, NOBODY
    _set_roll(contest.attack, who, contest.deed.action, contest.deed.do, contest.pool)


@rule
def _face_the_next(state: State) -> bool:
    scene, contest = state.scene, state.scene.contest
    deed, attack = contest.deed, contest.attack
    count = scene.order_count if deed.do == THROW else intents.target_count(deed)
    while contest.cursor < count:
        place = contest.cursor
        contest.cursor += 1
        who = scene.order[place] if deed.do == THROW else intents.target_at(deed, place)
        if (
            legality.is_in_blast(scene, attack.member, deed, who)
            if deed.do == THROW
            else legality.is_fighting(scene, who)
        ):
            if deed.do == ARC:
                attack.dice, attack.stage = share_of(contest.pool, count, place), UNROLLED
            _face(state, who)
            return True
    return False


@rule
def _settle(state: State, winner: Roll, loser: Roll) -> None:
    scene, hit, margin = state.scene, state.hit, winner.throw.successes - loser.throw.successes
    attacker, target = scene.members[winner.member], scene.members[loser.member]
    if margin == 0 or winner.action == DODGING or winner.tackles:
        injury = int(winner.tackles > 0 and margin >= wounds.INJURY_MARGIN)
        if margin and winner.tackles:
            target.tackler, target.fate.injuries = winner.member, target.fate.injuries + injury
        outcome = RESISTED if winner.action == DODGING and scene.contest.deed.do == POWER else -1 - winner.tackles
        log(state, entries.SETTLED, winner.member, loser.member, margin, outcome, 0, 0, injury)
        if injury and scene.lands_at_once:
            land(state, loser.member)
        return
    action = attacker.actions[winner.action]
    is_immune = action.tags & target.immune_to != 0
    if not (action.severity or is_immune):
        powers.work_power(state, winner.member, winner.action, loser.member)
        return
    wounds.weigh(hit, wounds.terms_of(attacker, attacker.boosted, winner.action, target, target.boosted), margin)
    if attacker.pulls and not attacker.actions[winner.action].radius:
        brief = own_brief(scene, winner.member)
        if brief.mercy > 0 or has(brief.spared, loser.member):
            wounds.pull(hit, target, scene.fills, has(brief.spared, loser.member), state.scratch)
    wounds.suffer(target.fate, scene.fills, hit)
    log(state, entries.SETTLED, winner.member, loser.member, margin, hit.severity, hit.points, hit.softened, hit.injury)
    beast.provoke_by_damage(target, action, hit)
    if action.drain and not is_immune:
        powers.work_power(state, winner.member, winner.action, loser.member)
    if scene.lands_at_once:
        land(state, loser.member)


@rule
def _wants(scene: Scene, is_defense: int, stage: int) -> bool:
    """Ask for one of the two rolls, or about its Willpower, if it is at that stage."""
    scene.contest.is_defense_asked = is_defense
    roll = asked_roll(scene)
    if roll.stage == ROLLED and not legality.may_reroll(scene, roll):
        roll.stage = FINAL
    if roll.stage != stage:
        return False
    scene.ask.step, scene.ask.member = ROLL if stage == UNROLLED else SPEND_WILLPOWER, roll.member
    return True


@rule
def goes_on(state: State) -> bool:
    """Find what the contest needs next. False once it is over."""
    scene, contest = state.scene, state.scene.contest
    attack, defense = contest.attack, contest.defense
    # A grenade's one roll is final before anyone dodges.
    if contest.deed.do == THROW and (_wants(scene, 0, UNROLLED) or _wants(scene, 0, ROLLED)):
        return True
    while defense.member != NOBODY or _face_the_next(state):
        if _wants(scene, 0, UNROLLED) or _wants(scene, 1, UNROLLED):
            return True
        behind = int(defense.throw.successes < attack.throw.successes)
        if _wants(scene, behind, ROLLED) or _wants(scene, 1 - behind, ROLLED):
            return True
        if attack.throw.successes >= defense.throw.successes:
            _settle(state, attack, defense)
        else:
            _settle(state, defense, attack)
        defense.member = NOBODY
    attack.member = NOBODY
    return False
