"""`master`, in every rule set."""

import json
import random
from dataclasses import replace

import pytest

import planner
from benchmarks.strength.exploiting import fight_of, regret
from planner.analysis.solving import exact_game
from planner.core.state import ATTACKING, FREE
from planner.direction.briefs import brief_of
from planner.direction.game_plans import Setting
from planner.rules.registry import lay_out
from planner.sim.compiled import compiled_choice
from planner.sim.exact.solution import ExactSolution
from planner.sim.one_fight import Agents
from planner.sim.rollouts import Contender, Rollouts
from planner.sim.study.findings import PlanMix, Study
from policies.collective.master import _describe, _trials
from policies.common import trial_orders
from policies.common.trial_orders import each_target_in_person, in_turn
from tests.conformance import checks
from tests.conformance.cases import CASES
from tests.support import obedience
from tests.support.building import antagonist, attack, member, scenario
from tests.support.compiling import every_compiled_rule_set
from tests.support.encounters import any_encounter

collective = pytest.mark.xdist_group("collective")


def briefly(loaded, effort=0.02):
    for side in loaded.sides:
        loaded = planner.direct(loaded, side.name, effort=effort)
    return loaded


@every_compiled_rule_set
def test_its_choices_are_legal_and_within_orders(rules):
    rng, played_out = random.Random(3), 0
    for _ in range(4):
        checks.plays_to_an_end(briefly(CASES[rules].generate(rng)), "master", 1)
        loaded = briefly(obedience.with_any_orders(rng, CASES[rules].generate(rng)))
        for events, fight in obedience.fights_of(loaded, "master", 1):
            obedience.audit(loaded, events, fight)
            played_out += sum(getattr(event, "status", "") == "best when played out" for event in events)
    assert played_out > 0


@every_compiled_rule_set
def test_it_cannot_peek(rules):
    assert checks.cannot_peek(briefly(any_encounter(rules, (2, 2), 1)), "master", turns=1) >= 1


@every_compiled_rule_set
def test_a_plan_repeats_and_shows_its_alternatives_and_more_effort_is_more_fights(rules):
    case = CASES[rules]
    loaded = case.build(*([case.member(f"{side}{n}", health=n) for n in (4, 5, 6)] for side in "ab"))

    def alternatives(effort):
        planned = planner.plan(briefly(loaded, effort), "A", policies="master")
        return next(iter(planned.alternatives.values()))

    few, many = alternatives(0.2), alternatives(0.6)
    assert few == alternatives(0.2)
    assert [each.chosen for each in many] == [True, *[False] * (len(many) - 1)]
    assert sum(each.share for each in many) == pytest.approx(1)
    assert len({each.says for each in many}) == len(many) > 1
    assert many[0].fights > few[0].fights


@collective
def test_the_command_shows_each_chance_to_win():
    arguments = ("plan", "coterie-vs-hunters", "--policy", "master", "--successes", 6, "--effort", 0.2)
    assert "to win (±" in antagonist(*arguments).out
    alternatives = json.loads(antagonist(*arguments, "--json").out)["alternatives"]
    assert alternatives.keys() == {"declare", "spend"}
    assert all(0 <= each["win"] <= each["value"] <= 1 for each in alternatives["spend"])
    assert "Effort is from" in antagonist("plan", "street-brawl", "--effort", 0).err


@collective
def test_its_chances_are_the_exact_ones_and_close_contenders_get_more_fights():
    loaded = fight_of([(9, 2, 3), (3, 5, 2)], [(9, 2, 4)])
    fight = lay_out(loaded)
    fight.begin()
    decision, fast = fight.decision(), Agents(loaded, "fast", "").policies[0]
    usual, timid = fast.decide(decision).choice, fast.decide(decision).choice
    for declaration in timid.declarations:
        declaration.action = -1
    ahead = Rollouts(*decision.imagine(decision.scene), fast.kernel, 1, Contender(0, [usual, timid, usual]), None)
    first, dodging, twin = ahead.results(60_000)
    assert first.value == pytest.approx(planner.solve(loaded, policies="fast").value["A"], abs=0.02)
    assert (first.share, dodging.share) == (1, 0)
    assert dodging.value < first.value == twin.value or twin.fights < first.fights
    assert dodging.fights <= first.fights


@collective
def test_it_plays_choices_out_against_every_plan_that_the_enemy_may_have_drawn():
    loaded = briefly(fight_of([(6, 2, 3), (5, 2, 3)], [(9, 2, 4), (9, 2, 4)]), 0.2)
    idle = (Setting("action", "unused", subject=loaded.sides[1].members[0].actions[0].name),)

    def value(*shares):
        fight, study = lay_out(loaded), Study({}, {"B": PlanMix(((), idle), shares)})
        fight.begin()
        return Agents(loaded, "master", "").studied(study).decide(fight.decision()).alternatives[0].value

    assert value(1, 0) < 0.3 < 0.9 < value(0, 1)
    assert value(0.6, 0.4) == pytest.approx(0.6 * value(1, 0) + 0.4 * value(0, 1), abs=0.06)


@collective
@pytest.mark.parametrize(("turn", "is_played_out"), [(4, True), (5, False)])
def test_it_leaves_a_long_standoff_to_the_solver(turn, is_played_out):
    loaded = briefly(fight_of([(6, 2, 3), (5, 2, 3)], [(9, 2, 4)]))
    fight = lay_out(loaded)
    fight.begin()
    fight.state.scene.turn, fight.state.scene.headway_on = turn, 0
    assert bool(Agents(loaded, "master", "").decide(fight.decision()).alternatives) == is_played_out


@collective
def test_it_mends_a_choice_that_the_objective_gets_wrong():
    loaded = fight_of([(7, 6, 1), (9, 4, 3)], [(5, 6, 2), (12, 5, 1)])
    fight, solution = lay_out(loaded), ExactSolution(exact_game(loaded))
    fight.begin()
    fight.apply(Agents(loaded, "weakest", "").decide(fight.decision()))
    solver, master = (
        regret(solution, fight.state.scene, Agents(loaded, name, "").decide(fight.decision()).choice)
        for name in ("solver", "master")
    )
    assert master < 0.01 < solver


@pytest.mark.parametrize(("temperament", "duty"), [("ruthless", ATTACKING), ("cautious", FREE)])
def test_a_trial_does_not_make_a_cautious_member_attack(temperament, duty):
    fight = lay_out(planner.direct(any_encounter("mass", (2, 2), 1), "A", temperament=temperament))
    fight.begin()
    fight.roll()
    scene = fight.state.scene
    scene.ask.side = scene.ask.member = 0
    assert {brief_of(each, 0).duty for each in in_turn(fight.decision(), [each_target_in_person])} == {duty}


@pytest.mark.parametrize(
    ("trial", "count", "order"),
    [
        (trial_orders.each_left_alone, 3, "focus on b1"),
        (trial_orders.each_left_alone, 3, {"never_target": "b1"}),
        (trial_orders.each_action, 2, {"must_not": "Club"}),
        (trial_orders.each_action_unused, 2, {"must": "Club"}),
        (trial_orders.each_boost, 2, {"must_not": "Rage"}),
    ],
)
def test_a_kind_of_trial_is_left_out_once_an_order_has_decided_the_matter(trial, count, order):
    def trials(loaded):
        (fight := lay_out(loaded)).begin()
        fight.state.scene.ask.side = 0
        return len(list(in_turn(fight.decision(), [trial])))

    rage = {"name": "Rage", "adds": {"pool": 2}, "cost": {"willpower": 1}}
    own = member("a", attack(7), attack(6, "bashing", "Club"), willpower=2, boosts=[rage])
    loaded = scenario([own], [member(f"b{n}", health=4 + n) for n in range(3)])
    assert (trials(loaded), trials(planner.direct(loaded, "A", orders=[order]))) == (count, 0)


@collective
@pytest.mark.parametrize("seed", range(3))
def test_the_compiled_search_of_a_trial_chooses_as_the_plain_one_that_explains_it(seed):
    fight, fast = lay_out(loaded := any_encounter("collective", (3, 3), seed)), Agents(loaded, "fast", "").policies[0]
    fight.begin()
    steps = set()
    while fight.pending and fight.state.scene.turn < 2:
        if fight.pending.by_dice:
            fight.roll()
            continue
        decision = fight.decision(explain=False)
        for scene in in_turn(decision, _trials(decision.scene)):
            plain = fast.decide(replace(decision, scene=scene)).choice
            compiled = compiled_choice(fight.MACHINE, fast.kernel, scene, decision.random_key, lambda: None)
            assert _describe(decision, compiled) == _describe(decision, plain)
            steps.add(scene.ask.step)
        fight.apply(fast.decide(decision))
    assert len(steps) == 2
