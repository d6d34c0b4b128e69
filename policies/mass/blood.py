"""Spending Blood and switching on boosts, a point at a time while the best use is worth its price."""

from planner.rules.boosts import WILLPOWER, cost_of_boosts
from planner.rules.briefs import keeps_reserve
from planner.rules.mass import deeds, stats
from planner.rules.mass.state import BLOOD, Form, Preparation, Scene
from planner.rules.records import assign, part, record, rule
from policies.camps import THEM
from policies.mass import objective
from policies.mass.appraisal import Appraisal, intake_of, output_of
from policies.moods import stake_in

# A point of Physical may be worth nothing until a later one crosses a threshold.
_POINTS_AHEAD = 3


@record
class Forms:
    now: Form = part(Form)
    trial: Form = part(Form)


@rule
def _worth_a_turn(scene: Scene, appraisal: Appraisal, who: int, form: Form) -> float:
    """What a member in this form deals in a turn, less its share of what the enemy deals."""
    mark, own = appraisal.marks[who], appraisal.camps[appraisal.marks[who].camp]
    dealt = output_of(scene, appraisal, who, form) * (1 + stats.extra_rounds(form.celerity))
    taken = intake_of(scene, appraisal, who, form) / own.members.count * stake_in(appraisal.mood, who)
    return dealt * appraisal.camps[THEM].box_worth - taken * appraisal.camps[mark.camp].box_worth


@rule
def _gain_of_trial(scene: Scene, appraisal: Appraisal, who: int, forms: Forms, turns: float) -> float:
    gain = (_worth_a_turn(scene, appraisal, who, forms.trial) - _worth_a_turn(scene, appraisal, who, forms.now)) * turns
    assign(forms.trial, forms.now)
    return gain


@rule
def _worth_of_boxes(scene: Scene, appraisal: Appraisal, who: int, already: int, more: int) -> float:
    boxes = stats.boxes_left(scene.members[who]) + already
    return objective.threat(appraisal, who, boxes + more, 0.0) - objective.threat(appraisal, who, boxes, 0.0)


@rule
def _worth_of_physical(scene: Scene, appraisal: Appraisal, who: int, forms: Forms, left: int) -> float:
    member, life, best = scene.members[who], appraisal.marks[who].life, 0.0
    for points in range(1, min(left, _POINTS_AHEAD) + 1):
        forms.trial.physical += points
        wait = (points - 1) // member.blood_a_turn
        best = max(best, _gain_of_trial(scene, appraisal, who, forms, max(life - wait, 0.0)) / points)
    return best


@rule
def _spend_a_point(scene: Scene, appraisal: Appraisal, who: int, forms: Forms, preparation: Preparation) -> bool:
    member = scene.members[who]
    left = member.purse[BLOOD] - deeds.blood_in(preparation) - cost_of_boosts(member, preparation.boosts, BLOOD)
    if left <= 0:
        return False
    heal = _worth_of_boxes(scene, appraisal, who, preparation.heal, 1) if preparation.heal < member.body.normal else 0.0
    forms.trial.celerity = member.celerity
    celerity = _gain_of_trial(scene, appraisal, who, forms, 1.0) if forms.trial.celerity > forms.now.celerity else 0.0
    physical = _worth_of_physical(scene, appraisal, who, forms, left)
    best = max(heal, celerity, physical)
    if best <= objective.store_price(scene, appraisal, who, 1, left):
        return False
    if best == celerity:
        preparation.celerity, forms.now.celerity = 1, member.celerity
    elif best == heal:
        preparation.heal += 1
    else:
        preparation.physical += 1
        forms.now.physical += 1
    assign(forms.trial, forms.now)
    return True


@rule
def prepare(scene: Scene, appraisal: Appraisal, who: int, forms: Forms, preparation: Preparation) -> None:
    member, life = scene.members[who], appraisal.marks[who].life
    assign(forms.now, member.form)
    for index in range(member.boost_count):
        boost, before = member.boosts[index], preparation.boosts
        preparation.boosts |= 1 << index
        assign(forms.trial, forms.now)
        forms.trial.boosts |= 1 << index
        turns = min(1.0 * boost.lasts, life) if boost.lasts else life
        boxes = stats.health_of(member, forms.trial.boosts) - stats.health_of(member, forms.now.boosts)
        gain = (
            _gain_of_trial(scene, appraisal, who, forms, turns)
            + _worth_of_boxes(scene, appraisal, who, 0, boxes) * turns / life
        )
        willpower = boost.cost[WILLPOWER] and cost_of_boosts(member, preparation.boosts, WILLPOWER)
        if not (
            deeds.may_prepare(member, preparation) and keeps_reserve(scene, who, willpower)
        ) or gain <= objective.price_of_cost(scene, appraisal, who, boost.cost):
            preparation.boosts = before
        forms.now.boosts |= preparation.boosts
    assign(forms.trial, forms.now)
    for _ in range(member.blood_a_turn):
        if not _spend_a_point(scene, appraisal, who, forms, preparation):
            break
