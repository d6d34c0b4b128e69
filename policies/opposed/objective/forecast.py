"""What a side expects of its enemies: whom they can reach, whom they will attack, and where they will move to."""

from planner.core.bounds import kept_in
from planner.core.records import reserve, rule
from planner.core.state import NOBODY, MemberId
from planner.limits import MAX_MEMBERS
from planner.rules.opposed import attacking, ground, intents, legality, stats, wounds
from planner.rules.opposed.state import (
    AWAY,
    DECLARE,
    DONE,
    FIREARM,
    FIRST,
    MELEE,
    MOVE,
    MOVE_AND_SHOOT,
    SECOND,
    TOWARD,
    Deed,
    Member,
    Scene,
)
from policies.common.stakes import stake_as_a_ward, stake_in
from policies.opposed.objective.appraisal import Appraisal
from policies.opposed.objective.harm import attack_dice
from policies.opposed.objective.sizing import RatedMember

BOTH_SLOTS = 1 << FIRST | 1 << SECOND
# A side takes no chances with a ward, so any enemy who could attack it is given this chance of doing so.
_FOR_A_WARD = 0.7
# Damage lands late, so going for a ward's attackers shields it little, and it scatters the side's blows.
_ALARM = 0.35


@rule
def actions_to_prepare(member: Member, index: int) -> int:
    """The actions that a member needs to load, draw or ready a weapon."""
    action = member.actions[index]
    return 2 * (action.loaded == 0) + (not action.ready) * (1 + (action.radius > 0))


@rule
def slots_against(foe: Member, index: int, target: Member) -> int:
    """The slots in which it could attack."""
    reach, wait = foe.actions[index].reach, actions_to_prepare(foe, index)
    if not ground.is_within(target, foe.x, foe.y, reach):
        wait += 1 if ground.is_within(target, foe.x, foe.y, reach + foe.speed) else 2
    if (
        wait > 1
        or foe.actions[index].is_power
        or legality.is_hidden_from(foe, target)
        or not wounds.severity_on(foe.actions[index], target)
    ):
        return 0
    return 1 << SECOND if wait else BOTH_SLOTS if stats.shots_left(foe, index) > 1 else 1 << FIRST


@rule
def _is_a_retreat(deed: Deed) -> bool:
    return deed.way == AWAY and (deed.do == MOVE or deed.do == MOVE_AND_SHOOT)


@rule
def retreats_of(member: Member) -> int:
    """How many of its last turn's two moves were away from someone. It may do the same again."""
    return _is_a_retreat(member.declared.first) * (1 + _is_a_retreat(member.declared.second))


@rule
def after_moving(
    scene: Scene, appraisal: Appraisal, enemy: MemberId, who: MemberId, x: int, y: int, actions: int
) -> tuple[int, int]:
    """Where an enemy is expected to be after this many of its actions, if a member goes to this point."""
    foe, rated = scene.members[enemy], appraisal.rated[enemy]
    most = min(actions, rated.moves) * foe.speed
    if not most:
        return foe.x, foe.y
    if rated.quarry == who:
        return ground.step(foe.x, foe.y, x, y, TOWARD, most)
    if rated.quarry != NOBODY:
        return ground.step(foe.x, foe.y, scene.members[rated.quarry].x, scene.members[rated.quarry].y, TOWARD, most)
    x, y = ground.step(foe.x, foe.y, scene.members[who].x, scene.members[who].y, AWAY, most)
    return kept_in(scene.bounds, x, y)


@rule
def is_backing_away(rated: RatedMember) -> bool:
    """Whether an enemy is expected to."""
    return rated.moves > 0 and rated.quarry == NOBODY


@rule
def is_a_standoff(scene: Scene) -> bool:
    """Whether the last turn went by with nobody getting anywhere. Someone must then take a risk."""
    return scene.turn - scene.headway_on > 1


@rule
def _expect(
    appraisal: Appraisal, enemy: MemberId, index: int, dice: int, target: MemberId, slots: int, chance: float
) -> None:
    reserve(appraisal.guesses, appraisal.guess_count + 1)
    guess, rated = appraisal.guesses[appraisal.guess_count], appraisal.rated[target]
    guess.enemy, guess.action, guess.dice, guess.slots, guess.chance = enemy, index, dice, slots, chance
    guess.can_merge, guess.next, rated.first_guess = 1, rated.first_guess, appraisal.guess_count
    appraisal.guess_count += 1
    appraisal.rated[enemy].alarm += (
        _ALARM * chance * max(stake_in(appraisal.stakes, target) - appraisal.stakes.care, 0.0)
    )


@rule
def _guess_with(scene: Scene, appraisal: Appraisal, enemy: MemberId, index: int) -> int:
    """It is as likely to go for the most wounded as for whoever is best for it. Returns that one, or NOBODY."""
    foe, wounded, best, fewest, most = scene.members[enemy], NOBODY, NOBODY, 0, 0.0
    for who in appraisal.us.members[: appraisal.us.count]:
        member, rated = scene.members[who], appraisal.rated[who]
        slots = slots_against(foe, index, member)
        if slots:
            boxes = member.body.health - member.body.superficial + 1000 * (slots == 1 << SECOND)
            gain = rated.threat * rated.intake * (1 - rated.load) * (1 + (slots == BOTH_SLOTS))
            if wounded == NOBODY or boxes < fewest:
                wounded, fewest = who, boxes
            if best == NOBODY or gain > most:
                best, most = who, gain
    if best == NOBODY:
        return NOBODY
    dice, rated = attack_dice(appraisal, enemy, index, 0), appraisal.rated[best]
    rated.load += (1 - rated.load) * min(1.5 * rated.intake, 1.0)
    chance = appraisal.weights.guessing / (1 + (best != wounded))
    _expect(appraisal, enemy, index, dice, best, slots_against(foe, index, scene.members[best]), chance)
    if best != wounded:
        _expect(appraisal, enemy, index, dice, wounded, slots_against(foe, index, scene.members[wounded]), chance)
    for who in appraisal.us.members[: appraisal.us.count if appraisal.stakes.is_directed else 0]:
        is_a_ward = stake_as_a_ward(scene, appraisal.stakes, who) > 0
        has_room = appraisal.guess_count < 2 * MAX_MEMBERS
        if is_a_ward and has_room and who != best and who != wounded and slots_against(foe, index, scene.members[who]):
            _expect(appraisal, enemy, index, dice, who, slots_against(foe, index, scene.members[who]), _FOR_A_WARD)
    return best


@rule
def _guess(scene: Scene, appraisal: Appraisal, enemy: MemberId) -> int:
    """With the best weapon that can reach anyone. Returns the likeliest target, or NOBODY."""
    foe, rates, tried = scene.members[enemy], appraisal.rated[enemy].rates, 0
    for _ in range(stats.weapon_count(foe)):
        best = NOBODY
        for index in range(stats.weapon_count(foe)):
            if not tried >> index & 1 and (best == NOBODY or rates[index] > rates[best]):
                best = index
        tried |= 1 << best
        if rates[best] > 0 and not foe.actions[best].radius:
            target = _guess_with(scene, appraisal, enemy, best)
            if target != NOBODY:
                return target
    return NOBODY


@rule
def _guess_its_moves(scene: Scene, appraisal: Appraisal, enemy: MemberId, target: MemberId) -> None:
    """One who shoots backs away from a blow that could reach it. Otherwise it closes on its target, or the nearest.

    That is not expected in a standoff, or each side would go on waiting for the other.
    """
    foe, rated, nearest, least = scene.members[enemy], appraisal.rated[enemy], NOBODY, 0.0
    weapon = foe.actions[rated.weapon]
    shoots = weapon.weapon == FIREARM and legality.can_fire(foe, rated.weapon)
    for who in appraisal.us.members[: appraisal.us.count]:
        member, gap = scene.members[who], ground.distance(foe, scene.members[who])
        own = member.actions[appraisal.rated[who].weapon]
        if shoots and own.weapon <= MELEE and gap <= own.reach + member.speed:
            rated.moves = 1
            return
        if nearest == NOBODY or gap < least:
            nearest, least = who, gap
    if is_a_standoff(scene):
        return
    if target != NOBODY:
        rated.moves, rated.quarry = int(ground.distance(foe, scene.members[target]) > weapon.reach), target
    elif weapon.weapon <= MELEE and rated.rates[rated.weapon] > rated.by_power and least > weapon.reach:
        rated.moves, rated.quarry = DONE, nearest


@rule
def _guess_its_turn(scene: Scene, appraisal: Appraisal, enemy: MemberId) -> None:
    foe = scene.members[enemy]
    appraisal.rated[enemy].moves = retreats_of(foe)
    if not (legality.is_caught_unawares(scene, foe) or foe.stunned + foe.afraid + foe.compelled + foe.fleeing):
        target = _guess(scene, appraisal, enemy)
        if scene.mapped and not retreats_of(foe):
            _guess_its_moves(scene, appraisal, enemy, target)


@rule
def _read(scene: Scene, appraisal: Appraisal, enemy: MemberId) -> None:
    foe = scene.members[enemy]
    for slot in range(foe.slot, DONE):
        deed = intents.deed_in(foe.declared, slot)
        count, who = intents.target_count(deed), scene.ask.member
        for place in range(count if intents.is_aimed_now(deed.do, slot) else 0):
            if intents.target_at(deed, place) == who:
                dice = attack_dice(appraisal, enemy, deed.action, attacking.penalty_of(deed.do, 0))
                _expect(appraisal, enemy, deed.action, attacking.share_of(dice, count, place), who, 1 << slot, 1.0)
                appraisal.guesses[appraisal.guess_count - 1].can_merge = intents.can_merge(deed.do, slot)


@rule
def expect_attacks(scene: Scene, appraisal: Appraisal) -> None:
    """List the attacks on the asked side: guessed before the reveal, and read from declarations after it."""
    appraisal.guess_count = 0
    for foe in appraisal.them.members[: appraisal.them.count]:
        if scene.ask.step == DECLARE:
            _guess_its_turn(scene, appraisal, foe)
        else:
            _read(scene, appraisal, foe)


@rule
def guess_on(appraisal: Appraisal, who: MemberId, enemy: MemberId, slots: int) -> int:
    """The attack that this enemy is expected to make on a member in one of these slots, or NOBODY."""
    index = appraisal.rated[who].first_guess
    while index != NOBODY and not (appraisal.guesses[index].enemy == enemy and appraisal.guesses[index].slots & slots):
        index = appraisal.guesses[index].next
    return index
