"""Positions in which `fast` has a plain right answer about fear, ground, retests and maneuvers."""

import pytest

from planner.core.policy import find_policy
from planner.direction.game_plans import Setting, with_plans
from planner.rules.mass import ground, state
from planner.rules.mass.state import Strike
from policies.mass.objective.odds import chances_after_a_retest
from tests.support.mass import Stage, W, sheet, weapon

FOR_GOOD = 99


def choice_of(stage):
    return find_policy("fast", "mass").decide(stage.fight.decision()).choice


def frighten(stage, name, *feared):
    for other in feared:
        stage.scene.members[stage.index(name)].bonds[stage.index(other)].fears_until = FOR_GOOD
    return stage


@pytest.mark.parametrize(("feared", "spends"), [((), 1), (("b",), 0)])
def test_one_who_may_harm_nobody_buys_no_extra_rounds(feared, spends):
    stage = Stage([sheet("a", traits={"celerity": 3})], [sheet("b", weapon(pool=5))])
    assert choice_of(frighten(stage, "a", *feared)).preparations[0].celerity == spends


@pytest.mark.parametrize(("at", "spends"), [([7, 0], 0), ([-7, 0], 1)])
def test_it_buys_no_extra_rounds_for_an_enemy_who_stands_by_one_whom_it_fears(at, spends):
    enemies = [sheet("b", weapon(pool=5), at=[8, 0]), sheet("c", weapon(pool=5), at=at)]
    stage = Stage([sheet("a", traits={"celerity": 3}, at=[0, 0])], enemies)
    assert choice_of(frighten(stage, "a", "b")).preparations[0].celerity == spends


def test_it_goes_round_one_whom_it_fears_to_reach_another():
    stage = Stage([sheet("a", at=[0, 0], initiative=20)], [sheet("b", at=[6, -3]), sheet("c", at=[12, 0])])
    deed = choice_of(frighten(stage, "a", "b").until("a")).deed
    feared, other = stage.scene.members[1:3]
    assert deed.do == state.MOVE
    assert ground.steps_to(other, deed.x, deed.y) < 12
    assert ground.steps_to(feared, deed.x, deed.y) >= ground.FEAR_KEEPS_AWAY


def test_a_helper_who_is_far_off_closes_in_with_its_simple_action():
    own = [sheet("shooter", weapon("firearm"), at=[0, 0], initiative=20), sheet("helper", at=[1, 0], initiative=15)]
    stage = Stage(own, [sheet("b", at=[12, 0])]).declare("shooter", "b").assist(("helper", state.DISARM)).throw(W)
    deed = choice_of(stage.until("helper")).deed
    assert (deed.do, deed.x) == (state.MOVE, 4)


@pytest.mark.parametrize(("kind", "runs_on"), [("melee", False), ("firearm", True)])
def test_it_stops_a_move_short_only_of_an_enemy_who_must_come_to_blows(kind, runs_on):
    stage = Stage([sheet("a", at=[0, 0], initiative=20)], [sheet("b", weapon(kind), at=[7, 0])])
    assert (choice_of(stage.do("a", state.MOVE, to=(3, 0))).deed.do == state.RUN) == runs_on


@pytest.mark.parametrize(("stunned_until", "maneuver"), [(0, state.DISARM), (FOR_GOOD, 0)])
def test_no_maneuver_is_spent_on_an_enemy_who_cannot_act_anyway(stunned_until, maneuver):
    stage = Stage([sheet("a", weapon(pool=11), focus="dexterity", initiative=20)], [sheet("b", weapon(amount=4))])
    stage.scene.members[1].stunned_until = stunned_until
    assert choice_of(stage.declare("a", "b")).maneuver == maneuver


def test_no_disarm_or_hold_is_spent_on_an_enemy_who_fights_with_its_mind():
    caster = sheet("b", weapon(pool=2), weapon("brawl", 14, "Agony", amount=4, category="mental", resist="mental"))
    stage = Stage([sheet("a", weapon(pool=11), focus="dexterity", initiative=20)], [caster])
    assert not choice_of(stage.declare("a", "b")).maneuver & (state.DISARM | state.GRAPPLE)


@pytest.mark.parametrize(
    ("attack", "overbid_taken", "outright", "hit", "exceptional"),
    [
        (11, 0, 1, 2 / 3, 1 / 3),
        (11, 0, 0, 2 / 3, 0),
        (10, 0, 0, 1 / 3, 0),
        (20, 0, 1, 8 / 9, 1 / 3),
        (20, 1, 0, 2 / 3, 0),
        (5, 0, 0, 1 / 9, 0),
    ],
)
def test_a_retest_is_weighed_with_the_overbid_that_may_answer_it(attack, overbid_taken, outright, hit, exceptional):
    tests = state.Tests(all_outright=outright, overbid_taken=overbid_taken)
    assert chances_after_a_retest(Strike(attack=attack, defense=10), tests) == pytest.approx((hit, exceptional))


@pytest.mark.parametrize("fortitude", [3, 5], ids=["seldom", "never"])
def test_one_whose_blows_do_not_hurt_attacks_for_the_sake_of_a_maneuver_and_says_so(fortitude):
    own = [sheet("a", weapon(pool=12), initiative=20, focus="strength"), sheet("ally", weapon(amount=5))]
    stage = Stage(own, [sheet("b", weapon(amount=3), traits={"fortitude": fortitude})])
    advice = find_policy("fast", "mass").decide(stage.until("a").fight.decision())
    assert advice.choice.deed.do == state.USE
    assert advice.reason("act", 0).startswith("With Disarm")


@pytest.mark.parametrize(("cost", "heals"), [(1, 1), (2, 0)])
def test_a_plan_to_spend_no_blood_on_physical_still_keeps_enough_for_a_power(cost, heals):
    boil = {"name": "Boil", "pool": 14, "damage": "aggravated", "amount": 4, "category": "mental", "resist": "mental"}
    own = sheet("a", boil | {"cost": {"blood": cost}}, traits={"generation": 2}, wounds={"normal": 3})
    fight = Stage([own], [sheet("b", weapon(amount=2), kind="mortal")]).fight
    fight.state.scene = with_plans(fight.state.scene, fight.names, {0: (Setting("raising", "none"),)})
    assert find_policy("fast", "mass").decide(fight.decision()).choice.preparations[0].heal == heals
