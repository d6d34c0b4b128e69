"""A side's pool, and the dice that every roll uses."""

from planner.core.boosts import dice_to_resist
from planner.core.dice import d10, raised_to, roll_key, splitmix
from planner.core.machine import are_enemies
from planner.core.records import rare_rule, rule
from planner.core.state import NOBODY, SideId
from planner.rules.collective import stats
from planner.rules.collective.state import INITIATIVE, KNOCK_OUT, LAND, ROLL, Member, Scene, State, Throw

DIE_SCORES_FROM = 8
CHANCE_DIE_SCORES_FROM = 10
ROLLED_AGAIN = 10

# The chances that follow.
AGAIN = (11 - ROLLED_AGAIN) / 10
DIE_MISSES = (DIE_SCORES_FROM - 1) / 10
CHANCE_DIE_MISSES = (CHANCE_DIE_SCORES_FROM - 1) / 10
DIE_MEAN = (1 - DIE_MISSES) / (1 - AGAIN)
_CHANCE_DIE_MEAN = (1 - CHANCE_DIE_MISSES) / (1 - AGAIN)


@rule
def defense_against(scene: Scene, side: SideId, defenses: list[int]) -> int:
    """The highest Defense among a side's enemies."""
    highest = 0
    for other in range(scene.side_count):
        if are_enemies(scene, side, other):
            highest = max(highest, defenses[other])
    return highest


@rule
def pool_left(declared_dice: int, members: int, defense: int) -> int:
    """A side's pool: its declared dice and one for each member, less the enemy's Defense. It may be negative."""
    return declared_dice + members - defense


@rule
def dice_and_chance_dice(pool: int, members: int) -> tuple[int, int]:
    """No side rolls fewer dice than it has members: chance dice make up the difference."""
    dice = max(pool, 0)
    return dice, max(members - dice, 0)


@rule
def side_roll(scene: Scene, index: int) -> tuple[int, int]:
    """The dice and the chance dice that a side rolls this turn."""
    side = scene.sides[index]
    pool = pool_left(side.caps + side.bonus, side.count, defense_against(scene, index, scene.defenses))
    return dice_and_chance_dice(pool, side.count)


@rule
def roll_dice(key: int, dice: int) -> int:
    """The successes from this many dice, with 10s rolled again."""
    successes = draw = 0
    while dice:
        face = d10(key, draw)
        successes += face >= DIE_SCORES_FROM
        dice -= face != ROLLED_AGAIN
        draw += 1
    return successes


@rule
def mean_of(dice: int, chance_dice: int) -> float:
    """The successes that these roll on average."""
    return dice * DIE_MEAN + chance_dice * _CHANCE_DIE_MEAN


@rule
def chance_of_no_success(dice: int) -> float:
    """The chance that every one of this many dice fails."""
    return raised_to(DIE_MISSES, dice)


@rare_rule
def chance_to_beat(dice: int, successes: int) -> float:
    """The chance that this many dice roll fewer successes. Each term follows from the two before it."""
    total, before, now = 0.0, 0.0, chance_of_no_success(dice)
    scores = 1 - DIE_MISSES - AGAIN
    for count in range(successes):
        total += now
        rise = (scores + AGAIN * DIE_MISSES) * dice - (scores - AGAIN * DIE_MISSES) * count
        before, now = now, (rise * now + scores * AGAIN * (count - 1) * before) / (DIE_MISSES * (count + 1))
    return min(total, 1.0)


@rule
def own_dice(scene: Scene, member: Member) -> int:
    """What the asked member rolls by itself: to resist a power, to resist frenzy or to stay up."""
    if scene.ask.step == LAND:
        return dice_to_resist(scene.members[scene.contested_by].actions[scene.contested_with], member, member.boosted)
    return member.frenzy_dice if member.vampire else stats.stamina_of(member)


@rule
def is_dramatic_failure(scene: Scene, first_face: int) -> bool:
    """Whether a chance die that first shows this face is a dramatic failure."""
    return first_face == 1 if scene.only_ones else first_face < CHANCE_DIE_SCORES_FROM


@rule
def _roll_chance_die(scene: Scene, key: int, throw: Throw) -> None:
    throw.failures += is_dramatic_failure(scene, d10(key, 0))
    draw = 0
    while d10(key, draw) >= CHANCE_DIE_SCORES_FROM:
        throw.successes += 1
        draw += 1


@rule
def throw_dice(state: State, fight: int) -> None:
    """Answer the pending ask for dice in `state.throw`, from the fight's key."""
    scene, ask, throw = state.scene, state.scene.ask, state.throw
    if ask.step == ROLL:
        key = roll_key(fight, scene.turn, scene.sides[ask.side].key, ROLL)
        dice, chance_dice = side_roll(scene, ask.side)
        throw.successes, throw.failures = roll_dice(key, dice), 0
        for die in range(chance_dice):
            _roll_chance_die(scene, splitmix(key, -1 - die), throw)
    elif ask.step == KNOCK_OUT:
        member = scene.members[ask.member]
        throw.successes = roll_dice(roll_key(fight, scene.turn, member.key, KNOCK_OUT), own_dice(scene, member))
    elif ask.step == LAND and ask.member != NOBODY:
        member = scene.members[ask.member]
        key = splitmix(roll_key(fight, scene.turn, member.key, LAND), scene.members[scene.contested_by].key)
        throw.successes = roll_dice(splitmix(key, scene.contested_with), own_dice(scene, member))
    elif ask.step == INITIATIVE:
        key = roll_key(fight, scene.turn, scene.members[ask.member].key, INITIATIVE)
        throw.face, throw.lot = d10(key, 0), splitmix(key, 1)
    else:
        throw.lot = roll_key(fight, scene.turn, 0, ask.step)
