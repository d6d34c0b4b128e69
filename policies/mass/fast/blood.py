"""Spending Blood and switching on boosts at the start of a turn, while the best use is worth its price."""

from planner.core.boosts import cost_of_boosts
from planner.core.records import assign, part, record, rule
from planner.core.state import NOBODY, WILLPOWER, MemberId
from planner.direction.briefs import brief_of, keeps_reserve
from planner.rules.mass import acting, ground, legality, stats
from planner.rules.mass.state import BLOOD, FOR_A_CHALLENGE, FOR_THE_FIGHT, Member, Preparation, Scene
from policies.common.camps import THEM, US
from policies.common.stakes import stake_in
from policies.mass.objective import evaluation
from policies.mass.objective.appraisal import Appraisal, TurnForm, intake_of, output_of, rounds_of

# A point of Physical may be worth nothing until a later one crosses a threshold.
_POINTS_AHEAD = 3
_LONGEST_RACE = 8.0


@record
class FormTrial:
    now: TurnForm = part(TurnForm)
    trial: TurnForm = part(TurnForm)


@rule
def _copy_form(shape: TurnForm, source: TurnForm) -> None:
    assign(shape.form, source.form)
    shape.spare = source.spare


@rule
def _longest_reach(member: Member) -> int:
    reach = 0
    for action in member.actions[: stats.weapon_count(member)]:
        reach = max(reach, action.reach)
    return reach


@rule
def _turn_reach(member: Member, rounds: int) -> int:
    """How far off someone can be, and still be attacked within so many rounds."""
    return _longest_reach(member) + (2 * rounds - 1) * ground.STEPS_IN_A_MOVE


@rule
def _dares_approach(scene: Scene, member: Member, foe: Member) -> bool:
    """Whether fear leaves it the ground from which it would strike."""
    short = ground.distance(member, foe) - _longest_reach(member) if scene.mapped else 0
    if short <= 0:
        return True
    x, y = ground.toward(member, foe, short)
    return ground.feared_near(scene, member, x, y) == NOBODY


@rule
def contact(scene: Scene, appraisal: Appraisal, who: MemberId, rounds: int) -> tuple[bool, bool]:
    """Whether it could attack in this turn, with so many rounds, and whether it could be attacked."""
    member, foes, strikes, is_struck = scene.members[who], appraisal.camps[THEM].members, False, False
    for enemy in foes.members[: foes.count]:
        foe = scene.members[enemy]
        is_open = not strikes and legality.is_able(scene, member) and not legality.bar_on_harming(scene, member, enemy)
        is_open = is_open and _dares_approach(scene, member, foe)
        gap, near = ground.distance(member, foe) * scene.mapped, ground.STEPS_IN_A_MOVE
        if gap <= near:
            strikes, is_struck = strikes or is_open, True
        else:
            # One who goes first, and has ground to cover, is met on the way.
            comes = (stats.initiative_of(foe) > stats.initiative_of(member)) * (gap > _turn_reach(foe, 1))
            strikes |= is_open and gap - comes * 2 * near <= _turn_reach(member, rounds)
            is_struck |= gap - (gap > _turn_reach(member, 1)) * 2 * near <= _turn_reach(foe, rounds_of(foe))
        if strikes and is_struck:
            break
    return strikes, is_struck


@rule
def _worth_a_turn(scene: Scene, appraisal: Appraisal, who: MemberId, shape: TurnForm, is_this_turn: bool) -> float:
    """What a member in this shape deals in a turn, less its share of what the enemy deals."""
    own, rounds = appraisal.camps[US], 1 + stats.extra_rounds(shape.form.celerity)
    strikes, is_struck = contact(scene, appraisal, who, rounds) if is_this_turn else (True, True)
    dealt = output_of(scene, appraisal, who, shape) * rounds * appraisal.camps[THEM].box_worth if strikes else 0.0
    taken = intake_of(scene, appraisal, who, shape) / own.members.count if is_struck else 0.0
    return dealt - taken * stake_in(appraisal.stakes, who) * own.box_worth


@rule
def _gain_of_trial(scene: Scene, appraisal: Appraisal, who: MemberId, shapes: FormTrial, is_this_turn: bool) -> float:
    """In one turn. The trial is then undone."""
    gain = _worth_a_turn(scene, appraisal, who, shapes.trial, is_this_turn)
    _copy_form(shapes.trial, shapes.now)
    return gain - _worth_a_turn(scene, appraisal, who, shapes.now, is_this_turn)


@rule
def _worth_of_physical(scene: Scene, appraisal: Appraisal, who: MemberId, shapes: FormTrial, left: int) -> float:
    """For a point that outlasts a challenge."""
    member, life, best = scene.members[who], appraisal.rated[who].life, 0.0
    lasts = scene.blood_boost == FOR_THE_FIGHT
    for points in range(1, min(left if lasts else shapes.now.spare + 1, _POINTS_AHEAD) + 1):
        shapes.trial.form.physical += points
        turns = max(life - (points - 1) // member.blood_a_turn, 0.0) if lasts else 1.0
        best = max(best, _gain_of_trial(scene, appraisal, who, shapes, not lasts) * turns / points)
    if not lasts:
        return best
    weights = appraisal.weights
    return best * weights.lasting_physical + weights.race * appraisal.box_price * min(life, _LONGEST_RACE)


@rule
def _worth_of_later_rounds(scene: Scene, appraisal: Appraisal, who: MemberId, left: int) -> float:
    """Of one more turn of Celerity, for the chance that the enemy outlasts the Blood that is `left`."""
    foes, rounds = appraisal.camps[THEM], stats.extra_rounds(scene.members[who].celerity)
    scarcity = min(foes.length / left, 1.0)
    return appraisal.weights.later_rounds * scarcity * scarcity * rounds * appraisal.rated[who].output * foes.box_worth


@rule
def _set_aside(scene: Scene, appraisal: Appraisal, who: MemberId, shapes: FormTrial, blood: int) -> float:
    """Take Blood from what is left for the turn's powers and challenges, and return what it would have done there."""
    weight = brief_of(scene, who).raising if scene.blood_boost == FOR_A_CHALLENGE else 1.0
    # A plan to spend little on Physical says nothing against keeping Blood for a power.
    if weight < 1 and evaluation.starves_a_power(scene, who, shapes.now.spare, blood):
        weight = 1.0
    shapes.trial.spare -= blood
    loss = -_gain_of_trial(scene, appraisal, who, shapes, True) if blood else 0.0
    shapes.now.spare = shapes.trial.spare = shapes.now.spare - blood
    return loss * weight


@rule
def _spend_a_point(
    scene: Scene, appraisal: Appraisal, who: MemberId, shapes: FormTrial, preparation: Preparation
) -> bool:
    member, brief = scene.members[who], brief_of(scene, who)
    left = member.purse[BLOOD] - acting.blood_in(preparation) - cost_of_boosts(member, preparation.boosts, BLOOD)
    may_heal, may_quicken = preparation.heal < member.body.normal, member.celerity > shapes.now.form.celerity
    if min(left, shapes.now.spare) <= 0 or not (may_heal or may_quicken or scene.blood_boost != FOR_A_CHALLENGE):
        return False
    price = max(_set_aside(scene, appraisal, who, shapes, 1), evaluation.store_price(scene, appraisal, who, 1, left))
    heal = celerity = physical = 0.0
    if may_heal:
        heal = (
            evaluation.worth_of_boxes(scene, appraisal, who, preparation.heal, 1)
            * brief.healing
            * appraisal.weights.healing
        ) - _worth_of_later_rounds(scene, appraisal, who, left)
    if may_quicken:
        shapes.trial.form.celerity = member.celerity
        celerity = _gain_of_trial(scene, appraisal, who, shapes, True) * brief.celerity
    if scene.blood_boost != FOR_A_CHALLENGE:
        physical = _worth_of_physical(scene, appraisal, who, shapes, left) * brief.raising
    best = max(heal, celerity, physical)
    if best <= price:
        return False
    if best == celerity:
        preparation.celerity, shapes.now.form.celerity = 1, member.celerity
    elif best == heal:
        preparation.heal += 1
    else:
        preparation.physical += 1
        shapes.now.form.physical += 1
    _copy_form(shapes.trial, shapes.now)
    return True


@rule
def _is_worth_taking(scene: Scene, appraisal: Appraisal, who: MemberId, shapes: FormTrial, index: int) -> bool:
    """A boost that does nothing in this turn can as well be taken on in the next, unless that takes an action."""
    member, life, boost = scene.members[who], appraisal.rated[who].life, scene.members[who].boosts[index]
    turns, boosts = min(1.0 * boost.lasts, life) if boost.lasts else life, shapes.now.form.boosts | 1 << index
    boxes = stats.health_of(member, boosts) - stats.health_of(member, shapes.now.form.boosts)
    loss = _set_aside(scene, appraisal, who, shapes, boost.cost[BLOOD] * scene.limits_costs)
    shapes.trial.form.boosts = boosts
    gain = _gain_of_trial(scene, appraisal, who, shapes, True) * turns
    if boost.takes:
        shapes.trial.form.boosts = boosts
        gain = _gain_of_trial(scene, appraisal, who, shapes, False) * (turns - 1) + gain / turns * (boost.takes == 1)
    if boost.takes and contact(scene, appraisal, who, 1)[0]:
        share = 1.0 if boost.takes > 1 else appraisal.weights.switching * scene.mapped
        gain -= share * appraisal.rated[who].output * appraisal.camps[THEM].box_worth
    if boxes and contact(scene, appraisal, who, 1)[1]:
        gain += evaluation.worth_of_boxes(scene, appraisal, who, 0, boxes) * turns / life
    if brief_of(scene, who).eager_boosts >> index & 1:
        return gain > 0
    return gain > max(loss, evaluation.price_of_cost(scene, appraisal, who, boost.cost))


@rule
def prepare(scene: Scene, appraisal: Appraisal, who: MemberId, shapes: FormTrial, preparation: Preparation) -> None:
    """Fill in a member's boosts, and then its Blood a point at a time."""
    member = scene.members[who]
    _copy_form(shapes.now, appraisal.rated[who].shape)
    for index in range(member.boost_count):
        before, spare = preparation.boosts, shapes.now.spare
        preparation.boosts |= 1 << index
        _copy_form(shapes.trial, shapes.now)
        willpower = member.boosts[index].cost[WILLPOWER] and cost_of_boosts(member, preparation.boosts, WILLPOWER)
        is_open = not brief_of(scene, who).kept_boosts >> index & 1 and acting.may_prepare(scene, member, preparation)
        if not (
            is_open and keeps_reserve(scene, who, willpower) and _is_worth_taking(scene, appraisal, who, shapes, index)
        ):
            preparation.boosts, shapes.now.spare = before, spare
        shapes.now.form.boosts |= preparation.boosts
    _copy_form(shapes.trial, shapes.now)
    while _spend_a_point(scene, appraisal, who, shapes, preparation):
        pass
