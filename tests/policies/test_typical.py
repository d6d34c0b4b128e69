from itertools import pairwise

import pytest

import planner
from benchmarks.strength.skill import estimate_from, value_of
from planner.analysis.planning.plays import with_skill
from planner.table import commands
from tests.support.building import antagonist
from tests.support.compiling import every_compiled_rule_set
from tests.support.encounters import TUNED_ON, even_encounters
from tests.support.table import Sat, played_with_skill

_WITH_POWERS = {"collective": "the-sheriff-calls", "mass": "the-bishops-mass", "opposed": "wolves-at-the-door"}


@every_compiled_rule_set
def test_value_rises_with_skill_from_about_weakest_to_fast(rules):
    encounters = even_encounters(rules, 4, TUNED_ON, 3, 3)
    values = [value_of(encounters, "typical", skill, 200) for skill in (0, 0.5, 1)]
    assert all(low + 0.02 < high for low, high in pairwise(values))
    assert values[0] == pytest.approx(value_of(encounters, "weakest", fights=200), abs=0.05)
    assert values[-1] == value_of(encounters, "fast", fights=200)


@every_compiled_rule_set
def test_it_spends_what_weakest_keeps(rules):
    def cost(policy):
        loaded = planner.load(_WITH_POWERS[rules])
        party = loaded.sides[0].name
        return planner.simulate(loaded, 60, policies={party: policy}).sides[party].cost

    assert cost("typical").blood > cost("weakest").blood + 1


@every_compiled_rule_set
def test_saved_fights_show_the_skill_that_they_were_played_with(rules):
    encounters = even_encounters(rules, 4, TUNED_ON, 3, 3)
    low, high = (estimate_from(encounters, skill, 1) for skill in (0.2, 0.9))
    assert (low.skill, high.skill) == pytest.approx((0.2, 0.9), abs=0.15)
    assert low.interval[1] < high.interval[0]


def test_moves_that_were_left_to_the_ai_say_nothing_of_skill():
    sat = Sat(planner.load("the-sheriff-calls", options={"max_turns": 6}), policy="fast")
    while sat.question:
        sat.do(commands.Delegate())
    ran = antagonist("skill")
    assert (ran.code, "0 telling moves" in ran.err) == (2, True)


@pytest.mark.xdist_group("collective")
def test_a_plan_can_take_the_skill_of_the_table(tmp_path):
    for seed in range(2):
        played_with_skill(planner.load("the-sheriff-calls", options={"max_turns": 4}), 0.4, seed)
    (tmp_path / "data" / "fights" / "torn.fight").write_text("{")
    found = planner.estimate_skill()
    assert (len(found.fights), found.unreadable) == (2, ("torn",))
    assert f"about {found.skill:.2f}" in antagonist("skill").out
    assert (
        f'"skill": {found.skill}'
        in antagonist("night", "street-brawl", "--skill", "table", "--fights", 9, "--json").out
    )


@pytest.mark.parametrize("skill", [-0.1, 1.5, float("nan")])
def test_a_skill_out_of_range_is_refused(skill):
    with pytest.raises(planner.AntagonistError, match="Skill is from 0"):
        with_skill(planner.load("street-brawl"), skill)
