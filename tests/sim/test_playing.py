"""Every policy, through the plain engine, which checks each choice."""

import random
from collections import Counter
from copy import deepcopy
from dataclasses import replace

import pytest

import planner
from planner.rules.policy import find_policy, policy_names
from planner.rules.rule_set import lay_out
from planner.sim.playing import Cast, play_out
from tests.building import FIGHTS, read
from tests.generating import any_fight


@pytest.mark.parametrize("policy", policy_names())
def test_every_choice_is_legal_and_has_a_reason(policy):
    rng, seen = random.Random(2), Counter()
    for number in range(40):
        loaded = read(any_fight(rng))
        events = list(play_out(lay_out(loaded, number), Cast(loaded, policy, "")))
        assert [event.type for event in events].index("end") == len(events) - 1
        for event in events:
            assert str(event)
            assert event.type not in ("declare", "spend", "mishap") or event.reason.endswith(".")
            assert event.type != "decision" or (event.policy == policy and event.status)
            seen[event.effect if event.type == "effect" else event.type] += 1
    wanted = {"bashing", "lethal", "aggravated", "mishap", "initiative", "recover", "out", "arrive", "knock_out_roll"}
    if policy != "weakest":
        wanted |= {"stun", "weaken", "heal", "progress", "boost_ends"}
    assert wanted <= set(seen)


@pytest.mark.parametrize("policy", policy_names())
def test_a_policy_is_shown_nothing_that_another_side_has_sealed_and_changes_nothing(policy):
    """Whatever the first side chooses, the second is handed the same decision."""
    mind, chooser, steps = find_policy(policy, "collective"), find_policy("random", "collective"), set()
    fight = lay_out(planner.load("coterie-vs-hunters"), 3)
    fight.begin()
    while (pending := fight.pending) and fight.turn < 3:
        if pending.by_dice:
            fight.roll()
            continue
        before = deepcopy(fight.decision())
        advice = mind.decide(fight.decision())
        assert fight.decision() == before
        other = deepcopy(fight)
        other.apply(chooser.decide(replace(before, whim=99)))
        fight.apply(advice)
        if fight.pending and (fight.pending.step, fight.turn) == (pending.step, before.scene.turn):
            assert other.decision() == fight.decision()
            steps.add(pending.step)
    assert "declare" in steps
    assert "spend" in steps or policy == "random"


def test_a_seed_repeats_a_fight_and_another_seed_does_not():
    first, again, other = (planner.run(FIGHTS / "collective-pairs.toml", seed=seed) for seed in (5, 5, 6))
    assert first == again
    assert first[1:] != other[1:]


def test_the_solver_gives_the_same_fight_when_sides_are_swapped():
    loaded = planner.load("three-way-fight")
    ends = [planner.run(each, seed=2)[-1] for each in (loaded, replace(loaded, sides=loaded.sides[::-1]))]
    assert len({(end.winner, end.turn, frozenset((m.name, m.track) for m in end.members)) for end in ends}) == 1


def test_a_policy_that_is_not_compiled_gives_the_same_odds_in_several_processes():
    one, two = (planner.simulate(FIGHTS / "collective-duel.toml", 10, policies="solver", jobs=n) for n in (1, 2))
    assert replace(one, seconds=0) == replace(two, seconds=0)
    assert one.fights == 10


def test_a_named_policy_outranks_the_scenarios_which_outranks_the_default():
    loaded = planner.load(FIGHTS / "format-1.toml")
    assert Cast(loaded, {"swarm": "Random"}, "fast").names == {"Wardens": "fast", "Watch": "weakest", "Swarm": "random"}
    assert set(Cast(loaded, "random", "fast").names.values()) == {"random"}
