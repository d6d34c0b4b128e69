"""Playing to a deadline, a goal or a late arrival. None of these fights is studied."""

from statistics import mean

import pytest

import planner
from tests.support.building import attack, document, member, power, read, scenario
from tests.support.encounters import even_encounters

searches = pytest.mark.parametrize("policy", ["solver", "fast"])


def value(loaded, side="A", fights=300):
    return planner.simulate(loaded, fights, seed=1).sides[side].value


def dodgers(loaded, side, policy):
    return str(planner.plan(loaded, side, policies=policy)).count(" dodges")


@pytest.mark.xdist_group("collective")
def test_survivors_who_can_last_by_dodging_do_not_fight_back():
    assert value(planner.load("hold-until-dawn"), "Survivors") > 0.94


@searches
def test_a_side_that_cannot_last_by_dodging_fights(policy):
    def dodges(turns):
        ours = {"members": [member("a", attack(9), defense=3), member("c", attack(9), defense=3)], "survive": turns}
        return dodgers(
            scenario(ours, [member("b", attack(9), health=20), member("d", attack(9), health=20)]), "A", policy
        )

    assert (dodges(3), dodges(9)) == (2, 0)


@pytest.mark.xdist_group("mass")
def test_caution_adds_little_to_a_mass_side_that_wins_by_lasting():
    fights = even_encounters("mass", 12, 0, 1, 3, deadlines=range(3, 7))
    assert mean(value(planner.direct(each, "A", temperament="cautious")) - value(each) for each in fights) < 0.02


@pytest.mark.xdist_group("opposed")
@pytest.mark.parametrize("block", ["street-tough", "young-vampire"])
def test_a_brawler_who_need_only_last_does_not_trade_blows_with_its_equal(block):
    own, foe = ({"use": block, "name": name, "at": [x, 0]} for name, x in (("a", 0), ("b", 12)))
    assert value(read(document({"members": [own], "survive": 4}, [foe]) | {"rules": "opposed"})) > 0.85


@searches
def test_a_goal_is_worked_at_only_if_it_is_much_quicker_than_the_fight(policy):
    def chants(goal):
        cult = {"members": [member("a", attack(10), power("progress", 10), health=12)], "goal": goal}
        events = planner.run(scenario(cult, [member("b", attack(10), health=14)], max_turns=1), seed=1, policies=policy)
        return any(event.type == "progress" for event in events)

    assert (chants(4), chants(12)) == (True, False)


@searches
def test_a_side_holds_out_for_its_help_and_its_enemy_presses_on(policy):
    def plans(*late):
        loaded = scenario([member("a", attack(8), defense=3), *late], [member("b", attack(8), defense=3)])
        return dodgers(loaded, "A", policy), dodgers(loaded, "B", policy)

    assert (plans(), plans(member("c", arrives=3))) == ((0, 0), (1, 0))


@searches
def test_a_dodge_that_waits_for_help_says_so(policy):
    loaded = scenario([member("a", attack(9), health=8), member("c", arrives=2)], [member("b", health=8)])
    assert "Its side has help on the way." in str(planner.plan(loaded, "A", policies=policy))
