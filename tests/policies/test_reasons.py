"""Reasons are true, and name what really made the choice. None of these fights is studied."""

import re
from collections import Counter

import pytest

import planner
from planner.core.policy import find_policy
from planner.rules.mass import state
from planner.rules.opposed.state import AWAY, MOVE, Choice, Declaration, Deed
from policies.opposed.explain import Reasons
from policies.opposed.fast.policy import Workspace, decide
from tests.support.building import CASES, document, read
from tests.support.encounters import any_encounter
from tests.support.mass import Stage, mass, sheet, weapon
from tests.support.opposed import Bout, arm, fighter, gun

searches = pytest.mark.parametrize("policy", ["solver", "fast"])


@searches
def test_one_who_is_held_says_so(policy):
    stage = Stage([sheet("a", willpower=1, initiative=9)], [sheet("b", kind="mortal", initiative=1)])
    stage.attack("a", "b", maneuver=state.GRAPPLE).until("b")
    for _ in range(2):
        advice = find_policy(policy, "mass").decide(stage.fight.decision())
        assert advice.reason("act", 1).startswith("b is held by a")
        stage["b"].now.simple = 0


@pytest.mark.parametrize("rules", ["collective", "mass", "opposed"])
def test_no_reason_is_repeated_again_and_again(rules):
    for seed in range(3):
        events = planner.run(any_encounter(rules, (4, 4), seed, max_turns=10), seed=seed, policies="fast")
        assert max(Counter(filter(None, (getattr(event, "reason", "") for event in events))).values()) <= 10


def test_a_change_is_never_explained_by_two_equal_figures():
    events = planner.run(any_encounter("mass", (4, 1), 910, max_turns=2), seed=1, policies="fast")
    pairs = re.findall(r"about ([\d.]+) [a-z ]+, not (\d+\.\d+)", " ".join(getattr(e, "reason", "") for e in events))
    assert pairs
    assert all(after != before for after, before in pairs)


def test_a_dodge_is_explained_by_shares_that_bear_it_out():
    dodges = [
        re.match(r"Dodging stops (\d+)% of .*? and gives up (\d+)% of the side's [\d.]+\.( .*)?", event.reason)
        for seed in range(1, 6)
        for event in planner.run(CASES / "night-1-gang.toml", seed=seed, policies="fast")
        if getattr(event, "reason", "").startswith("Dodging")
    ]
    assert dodges
    for stops, gives_up, rest in (each.groups() for each in dodges):
        assert int(stops) >= int(gives_up) or re.match(" (The side is|The enemy will|What each side)", rest)


def test_a_reroll_against_a_dodge_does_not_claim_to_spare_damage():
    """Only one side ever attacks, so none of its rolls can be hurt by losing."""
    sides = [{"use": "gunman", "name": "a"}], {"members": [{"use": "gunman"}], "orders": [{"must": "defend"}]}
    loaded = read(document(*sides, max_turns=4) | {"rules": "opposed"})
    events = (event for seed in range(10) for event in planner.run(loaded, seed=seed, policies="fast"))
    reasons = [event.reason for event in events if event.type == "reroll" and event.member == "a"]
    assert any("to get past" in reason for reason in reasons)
    assert not any("spares" in reason for reason in reasons)


def test_one_who_is_stunned_does_not_claim_to_buy_celerity_for_its_blows():
    def reason(stunned_until):
        own = sheet("a", traits={"celerity": 4}, dodge=8)
        stage = Stage([own], [sheet("b", weapon(pool=9, amount=3), kind="mortal")])
        stage["a"].stunned_until = stunned_until
        return find_policy("fast", "mass").decide(stage.fight.decision()).reason("prepare", 0)

    assert reason(0).startswith("a then deals about")
    assert reason(5).startswith("a then takes about")


def test_a_retreat_names_the_enemy_who_must_close_in_and_never_a_gunman_in_range():
    def reason(*foes):
        decision, workspace = Bout([fighter("a", at=[0, 0])], list(foes)).fight.decision(), Workspace()
        decide(decision, workspace)
        away = Choice(declarations=[Declaration(second=Deed(MOVE, target=1, way=AWAY))])
        return Reasons(decision.scene, decision.names, workspace.appraisal).of(away)["second", 0]

    gunman, brawler = fighter("gunman", gun(), at=[5, 0]), fighter("brawler", at=[8, 0])
    assert reason(gunman) == "That puts 15 m between a and gunman."
    assert reason(gunman, brawler) == "That puts 18 m between a and brawler, who must spend actions to close in."


def opposed_reasons(own, foes, **conditions):
    bout = Bout(own, foes)
    for name, amount in conditions.items():
        setattr(bout.fight.state.scene.members[0], name, amount)
    return find_policy("fast", "opposed").decide(bout.fight.decision()).reason


def test_a_volley_gives_the_dodge_that_its_first_and_its_last_blows_meet():
    gunmen = [fighter(f"a{n}", gun(pool=6), at=[0, n]) for n in range(2)]
    reason = opposed_reasons(gunmen, [fighter("b", dodge=7, health=20, speed=0, at=[40, 0])])
    for who in (0, 1):
        assert reason("declare", who).startswith("6 dice against a Dodge that wears down from 7 to 4. Together, 4")


def test_a_guard_with_nobody_in_reach_says_so():
    reason = opposed_reasons([fighter("a", at=[0, 0], speed=0)], [fighter("b", at=[60, 0], speed=0)])
    assert reason("declare", 0) == "b is 60 m from a, too far to attack with this action."


@pytest.mark.parametrize(
    ("adds", "said"),
    [
        ({"pool": 2}, "a gains 2 dice, so Sword rolls 7."),
        ({"armor": 2}, "a gains 2 armor."),
        ({"mending": 3}, "a mends up to 3 boxes."),
    ],
)
def test_a_boost_is_explained_by_what_it_brings(adds, said):
    boost = {"name": "Surge", "adds": adds, "lasts": 1, "cost": {"blood": 1}}
    own = fighter("a", arm(pool=5), boosts=[boost], resources={"blood": 3}, wounds={"superficial": 4})
    assert opposed_reasons([own], [fighter("b", arm(damage="superficial"))])("boost", 0) == said


@pytest.mark.parametrize(("condition", "said"), [("raging", "in frenzy"), ("afraid", "afraid"), ("stunned", "stunned")])
def test_one_who_has_no_say_names_the_cause(condition, said):
    reason = opposed_reasons([fighter("a"), fighter("c")], [fighter("b")], **{condition: 2})
    assert reason("declare", 0) == f"a is {said}, and has no say in what it does."


def all_reasons(*fights):
    events = (event for loaded, seed in fights for event in planner.run(loaded, seed=seed, policies="fast"))
    return " ".join(getattr(event, "reason", "") for event in events)


def test_no_cap_or_willpower_is_explained_by_a_gain_of_nothing():
    said = all_reasons(("the-sheriff-calls", 1), ("the-sheriff-calls", 2))
    assert "would hardly get through the enemy's Defense. But" in said
    assert "The Willpower is in case of an all-out attack" in said
    assert not re.search(r"from about ([\d.]+) successes to \1\b|takes about 0\.0+ successes", said)


def test_a_blow_never_takes_more_boxes_than_are_left():
    said = all_reasons(("elder-and-bodyguards", 1), ("elder-and-bodyguards", 2))
    takings = re.findall(r"to take (\d+) of [^.]+?'s (\d+)", said)
    assert takings
    assert all(int(taken) < int(left) for taken, left in takings)
    assert re.search(r"The blow is \d+% to put \w+ out", said)


def test_the_odds_of_a_blow_count_on_no_retest_that_an_order_rules_out():
    def reason(willpower, *orders):
        own = {"members": [sheet("a", weapon(pool=9), kind="mortal", willpower=willpower)], "orders": list(orders)}
        loaded = mass(own, [sheet("b", kind="mortal", willpower=0)])
        return next(event.reason for event in planner.run(loaded, seed=1, policies="fast") if is_attack_by_a(event))

    def is_attack_by_a(event):
        return event.type == "attack" and event.member == "a"

    assert reason(3, {"keep_willpower": "all"}) == reason(0) != reason(3)
