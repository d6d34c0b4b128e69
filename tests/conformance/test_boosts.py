"""Boosts that behave alike in every rule set."""

import pytest

import planner
from planner.rules.registry import rule_set_names
from tests.conformance.cases import CASES

every_rule_set = pytest.mark.parametrize("rules", rule_set_names())


def fight_with(rules, boost, tags=(), **keys):
    case = CASES[rules]
    own = case.member("a", case.attack(pool=1), health=40, boosts=[boost], **keys)
    return case.build([own], [case.member("b", case.attack(pool=8, tags=list(tags)), health=40)], max_turns=4)


@every_rule_set
@pytest.mark.parametrize("policy", ["weakest", "solver"])
def test_a_free_boost_with_a_length_is_on_for_just_that_long(rules, policy):
    loaded = fight_with(rules, {"name": "Ward", "lasts": 2, "adds": {"health": 5}})
    events = planner.run(loaded, seed=1, policies=policy)
    assert [(each.type, each.turn) for each in events if "Ward" in str(each)] == [("boost_ends", 2)]
    assert next(each.health for each in events[-1].members if each.name == "a") == 40


@every_rule_set
def test_a_weakness_of_a_form_counts_only_in_that_form(rules):
    def wounds(boost):
        end = planner.run(
            fight_with(rules, {"name": "Form", "weak_to": ["silver"]} | boost, ["silver"]), seed=1, policies="weakest"
        )[-1]
        return next(each.wounds for each in end.members if each.name == "a")

    assert wounds({"lasts": 9}) == wounds({}) != wounds({"cost": {"willpower": 1}})


@pytest.mark.parametrize("rules", ["collective", "opposed"])
@pytest.mark.parametrize(("adds", "shows_track"), [("health", True), ("armor", False)])
def test_the_end_of_a_boost_shows_the_track_only_if_that_changes(rules, adds, shows_track):
    events = planner.run(fight_with(rules, {"name": "Ward", "lasts": 1, "adds": {adds: 2}}), seed=1, policies="weakest")
    (end,) = (each for each in events if each.type == "boost_ends")
    assert (end.track in str(end), end.for_players()) == (shows_track, "Ward ends for a.")
