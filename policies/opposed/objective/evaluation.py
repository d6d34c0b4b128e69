"""The one objective that `solver` and `fast` both maximise.

An option is worth something by itself, and its blows add to the volley on each target.
"""

from math import sqrt

from planner.core.records import assign, part, record, reserve, rows, rule
from planner.core.state import NOBODY, MemberId
from planner.direction.briefs import brief_of
from planner.rules.opposed import attacking, ground, intents, legality, state, stats
from planner.rules.opposed.state import Declaration, Deed, Scene
from policies.common.stakes import stake_as_a_ward, stake_in
from policies.opposed.objective import later_turns
from policies.opposed.objective.appraisal import Appraisal, Guess, new_boosts
from policies.opposed.objective.forecast import after_moving, guess_on, is_backing_away
from policies.opposed.objective.harm import attack_dice, dodge_dice, harm
from policies.opposed.objective.odds import margins_of
from policies.opposed.objective.powers import worth_of_power
from policies.opposed.objective.volleys import Blow, dodge_against

MOST_BLOWS = 8
# Nobody can step in for a ward in these rules, so its own care does most to protect it.
_SELF_DEFENCE = 3.0
# How much a wary member's extra care counts in a move. One who runs too readily leaves its allies to lose.
_WARY_MOVES = 0.25
# Where a move ends depends on where its target has got to by then.
_ROOM_FOR_ERROR = 3 * ground.ARMS_LENGTH


@record
class Movement:
    """What a member means to do with one or both of its actions, and where that takes it."""

    member: MemberId = NOBODY
    slots: int = 0  # A bit for each action that it takes.
    midway_x: int = 0
    midway_y: int = 0
    x: int = 0
    y: int = 0
    declared: Declaration = part(Declaration)


@record
class Option(Movement):
    own_worth: float = 0.0
    blow_count: int = 0
    blows: list[Blow] = rows(Blow, MOST_BLOWS)


@rule
def copy_course(course: Movement, source: Movement) -> None:
    """Copy the deeds of an option and where they take its member, without its blows."""
    course.member, course.slots, course.x, course.y = source.member, source.slots, source.x, source.y
    course.midway_x, course.midway_y = source.midway_x, source.midway_y
    assign(course.declared.first, source.declared.first)
    assign(course.declared.second, source.declared.second)


@rule
def _reacting(scene: Scene) -> int:
    return 0 if scene.ask.step == state.DECLARE else scene.cause


@rule
def _add_blow(option: Option, slot: int, deed: Deed, target: MemberId, dice: int) -> Blow:
    reserve(option.blows, option.blow_count + 1)
    blow = option.blows[option.blow_count]
    option.blow_count += 1
    blow.member, blow.slot, blow.action, blow.tackles = option.member, slot, deed.action, int(deed.do == state.TACKLE)
    blow.target, blow.dice, blow.answer_dice, blow.chance, blow.answered = target, dice, 0, 1.0, 0.0
    return blow


@rule
def _where_it_will_be(
    scene: Scene, appraisal: Appraisal, course: Movement, enemy: MemberId, slot: int
) -> tuple[int, int]:
    """When a member's action in this slot comes."""
    actions = slot + (scene.members[enemy].initiative > scene.members[course.member].initiative)
    return after_moving(scene, appraisal, enemy, course.member, course.x, course.y, actions)


@rule
def _chance_to_catch(
    scene: Scene, appraisal: Appraisal, option: Option, enemy: MemberId, slot: int, reach: int
) -> float:
    """That an enemy who is expected to move is in reach in this slot. A move toward it follows it."""
    member, foe, first = scene.members[option.member], scene.members[enemy], option.declared.first
    x, y = _where_it_will_be(scene, appraisal, option, enemy, slot)
    if_it_goes = ground.length(x - option.x, y - option.y) <= reach
    if first.way == state.TOWARD and intents.moves_now(first.do, state.FIRST):
        if_it_stays = ground.is_within(foe, member.x, member.y, reach + member.speed)
    else:
        if_it_stays = ground.is_within(foe, option.x, option.y, reach)
    goes = appraisal.weights.advancing
    if is_backing_away(appraisal.rated[enemy]):
        goes = min(appraisal.weights.retreating * brief_of(scene, option.member).retreats, 1.0)
    return goes * if_it_goes + (1 - goes) * if_it_stays


@rule
def _add_attack(scene: Scene, appraisal: Appraisal, option: Option, slot: int, deed: Deed) -> None:
    who, count = option.member, intents.target_count(deed)
    reach = scene.members[who].actions[deed.action].reach
    pool = attack_dice(appraisal, who, deed.action, attacking.penalty_of(deed.do, _reacting(scene)))
    for place in range(min(count, MOST_BLOWS - option.blow_count)):
        target = intents.target_at(deed, place)
        foe, index = scene.members[target], guess_on(appraisal, who, target, 1 << slot)
        blow = _add_blow(option, slot, deed, target, attacking.share_of(pool, count, place))
        guess = appraisal.guesses[max(index, 0)]
        expected = 0.0 if index == NOBODY else guess.chance
        if appraisal.rated[target].moves:
            blow.chance = _chance_to_catch(scene, appraisal, option, target, slot, reach)
        elif not ground.is_within(foe, option.x, option.y, reach):
            is_coming = slot == state.SECOND and expected > 0 and foe.actions[guess.action].reach <= reach
            blow.chance = expected * (is_coming and ground.is_within(foe, option.x, option.y, reach + foe.speed))
        if expected > 0 and guess.can_merge and intents.can_merge(deed.do, slot):
            blow.answered, blow.answer_dice = min(expected, blow.chance), guess.dice
        if blow.tackles:
            wins = margins_of(appraisal.tables, blow.dice, dodge_against(scene, appraisal, blow, 0)).wins
            option.own_worth += (
                appraisal.weights.tackling * blow.chance * wins * appraisal.later * appraisal.rated[target].action_worth
            )


@rule
def _add_blast(scene: Scene, appraisal: Appraisal, option: Option, slot: int, deed: Deed) -> None:
    dice = attack_dice(appraisal, option.member, deed.action, 0)
    for target in appraisal.them.members[: appraisal.them.count]:
        if option.blow_count < MOST_BLOWS and legality.is_in_blast(scene, option.member, deed, target):
            _add_blow(option, slot, deed, target, dice)


@rule
def _gets_away(scene: Scene, course: Movement, guess: Guess, slot: int, has_gone: bool) -> bool:
    foe, member = scene.members[guess.enemy], scene.members[course.member]
    x, y = (course.midway_x, course.midway_y) if has_gone or slot == state.SECOND else (member.x, member.y)
    if has_gone and slot == state.SECOND:
        x, y = course.x, course.y
    runs = foe.speed * (not ground.is_within(member, foe.x, foe.y, foe.actions[guess.action].reach))
    return not ground.is_within(foe, x, y, foe.actions[guess.action].reach + runs)


@rule
def risk(scene: Scene, appraisal: Appraisal, option: Option) -> float:
    """The harm that a member can expect if it takes this option."""
    who, member, spared, dodges = option.member, scene.members[option.member], 1.0, 0.0
    # A guess is of an attack that can reach the member where it stands.
    is_sure = scene.ask.step == state.DECLARE and option.midway_x == member.x and option.midway_y == member.y
    is_sure &= option.x == member.x and option.y == member.y
    for slot in range(scene.phase, state.DONE):
        index = appraisal.rated[who].first_guess
        while index != NOBODY:
            guess = appraisal.guesses[index]
            foe, index = scene.members[guess.enemy], guess.next
            has_gone = scene.ask.step != state.DECLARE or member.initiative > foe.initiative
            if not guess.slots >> slot & 1 or (not is_sure and _gets_away(scene, option, guess, slot, has_gone)):
                continue
            is_guarding = option.declared.first.do == state.GUARD and (has_gone or slot == state.SECOND)
            is_guarding |= option.declared.second.do == state.GUARD and has_gone and slot == state.SECOND
            dice = dodge_dice(scene, appraisal, who, foe.actions[guess.action].weapon, int(is_guarding), int(dodges))
            dodges += guess.chance
            for blow in option.blows[: option.blow_count]:
                if blow.answered > 0 and blow.target == guess.enemy and blow.slot == slot:
                    dice, dodges = blow.dice, dodges - guess.chance
            spared *= 1 - guess.chance * harm(scene, appraisal, guess.enemy, guess.action, who, guess.dice, dice)
    return 1 - spared


@rule
def clear_option(scene: Scene, option: Option, who: MemberId, slots: int) -> None:
    """Make an option one in which a member does nothing with these slots."""
    option.member, option.slots, option.own_worth, option.blow_count = who, slots, 0.0, 0
    option.x, option.y = option.midway_x, option.midway_y = scene.members[who].x, scene.members[who].y
    intents.set_deed(option.declared.first, 0, 0, NOBODY)
    intents.set_deed(option.declared.second, 0, 0, NOBODY)


@rule
def _weigh_deed(scene: Scene, appraisal: Appraisal, option: Option, slot: int, deed: Deed) -> None:
    who = option.member
    if intents.moves_now(deed.do, slot) and scene.mapped:
        stride = ground.stride(scene, scene.members[who], _reacting(scene))
        if deed.way == state.TOWARD and appraisal.rated[deed.target].moves:
            x, y = _where_it_will_be(scene, appraisal, option, deed.target, slot)
            option.x, option.y = ground.step(option.x, option.y, x, y, state.TOWARD, stride)
        else:
            option.x, option.y = ground.move_end(scene, option.x, option.y, deed, stride)
    if slot == state.FIRST:
        option.midway_x, option.midway_y = option.x, option.y
    if deed.do == state.THROW:
        _add_blast(scene, appraisal, option, slot, deed)
    elif intents.is_aimed_now(deed.do, slot):
        _add_attack(scene, appraisal, option, slot, deed)
    elif intents.is_power_now(deed.do, slot):
        reach, moves = scene.members[who].actions[deed.action].reach, appraisal.rated[deed.target].moves
        lands = _chance_to_catch(scene, appraisal, option, deed.target, slot, reach) if moves else 1.0
        option.own_worth += lands * worth_of_power(scene, appraisal, who, deed)
    elif deed.do == state.COMMAND:
        option.own_worth += later_turns.worth_of_command(scene, appraisal, who, deed.target)
    elif deed.do == state.COMPLEX_COMMAND and slot == state.SECOND:
        option.own_worth += later_turns.worth_of_complex_command(scene, appraisal, who)
    elif deed.do == state.READY and slot == state.SECOND:
        option.own_worth += later_turns.worth_of_readying(scene, appraisal, who, deed)


@rule
def weigh(scene: Scene, appraisal: Appraisal, option: Option, idle_risk: float) -> None:
    """Fill in a cleared option from its deeds. `idle_risk` is its member's risk if it does nothing."""
    who, member, prepared, defends = option.member, scene.members[option.member], NOBODY, False
    for slot in range(state.DONE):
        deed = intents.deed_in(option.declared, slot)
        if option.slots >> slot & 1:
            _weigh_deed(scene, appraisal, option, slot, deed)
            prepared = (
                deed.action
                if deed.do == state.DRAW or deed.do == state.RELOAD or deed.do == state.DRAW_AND_ATTACK
                else prepared
            )
            defends |= deed.do == state.GUARD
    has_moved = option.x != member.x or option.y != member.y
    if has_moved or prepared != NOBODY:
        option.own_worth += later_turns.worth_of_getting_set(scene, appraisal, who, option.x, option.y, prepared)
    spared = 0.0
    if has_moved:
        option.own_worth += later_turns.worth_of_distance(scene, appraisal, who, option.x, option.y)
        spared -= later_turns.harm_by_closing(scene, appraisal, who, option.x, option.y)
    for blow in option.blows[: option.blow_count]:
        defends |= blow.answered > 0
    if idle_risk > 0 and (defends or has_moved):
        weights = appraisal.weights
        evading = weights.evading * sqrt(brief_of(scene, who).distance)
        counts = evading if has_moved else weights.answering if option.blow_count else weights.guarding
        spared += counts * (idle_risk - risk(scene, appraisal, option))
    if spared:
        stake = stake_in(appraisal.stakes, who)
        stake = min(stake, 1 + _WARY_MOVES * (stake - 1)) if has_moved else stake
        stake += _SELF_DEFENCE * stake_as_a_ward(scene, appraisal.stakes, who)
        option.own_worth += spared * appraisal.rated[who].threat * appraisal.caution * stake


@rule
def overdraws(scene: Scene, appraisal: Appraisal, first: Movement, second: Movement) -> bool:
    """Whether a member's options for the two slots need more of one weapon than it has."""
    member, one, other = scene.members[first.member], first.declared.first, second.declared.second
    if one.action != other.action or not (intents.is_attack(one.do) and intents.is_attack(other.do)):
        return False
    uses = stats.uses_left(member, one.action, new_boosts(member, appraisal.rated[first.member]))
    shots = intents.shots_in(one) + intents.shots_in(other)
    return one.do == state.THROW or uses < 2 or shots > stats.shots_left(member, one.action)


@rule
def walks_into(scene: Scene, mover: Movement, thrower: MemberId, deed: Deed) -> bool:
    """Whether a member's move could take it into the blast of this throw."""
    member = scene.members[mover.member]
    if deed.do != state.THROW or (mover.x == member.x and mover.y == member.y):
        return False
    radius = scene.members[thrower].actions[deed.action].radius + _ROOM_FOR_ERROR
    midway, end = (
        ground.length(mover.midway_x - deed.x, mover.midway_y - deed.y),
        ground.length(mover.x - deed.x, mover.y - deed.y),
    )
    return min(midway, end) <= radius


@rule
def _is_caught_by(scene: Scene, mover: Movement, thrower: Movement) -> bool:
    first, second = thrower.declared.first, thrower.declared.second
    return walks_into(scene, mover, thrower.member, first) or walks_into(scene, mover, thrower.member, second)


@rule
def clash(scene: Scene, one: Movement, other: Movement) -> bool:
    """Whether two members would waste each other's work, or one would move into the other's blast."""
    own, others = one.declared.first, other.declared.first
    if own.do == others.do and (
        own.do == state.COMPLEX_COMMAND
        or ((own.do == state.TACKLE or own.do == state.POWER) and own.target == others.target)
    ):
        return True
    return _is_caught_by(scene, one, other) or _is_caught_by(scene, other, one)
