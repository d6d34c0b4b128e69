"""Everything that needs mass combat's compiled kernels."""

import random
from collections import Counter
from dataclasses import replace
from math import sqrt

import pytest

import planner
from planner.rules.rule_set import lay_out
from tests.auditing import audit
from tests.benchmarks.mass import mirrors
from tests.benchmarks.strength import exact, value
from tests.building import FIGHTS
from tests.compiling import compiled_fights, same_plain_and_compiled
from tests.staging import any_mass, mass, sheet, weapon

pytestmark = pytest.mark.xdist_group("compiled mass")

every_policy = pytest.mark.parametrize("policy", ["random", "weakest", "fast"])


@pytest.mark.parametrize("name", ["mass-duel", "mass-stock"])
def test_weakest_reproduces_the_exact_values(name):
    path, fights = FIGHTS / f"{name}.toml", 150_000
    expected = exact(path, "weakest", "weakest")
    found = value(planner.simulate(path, fights, policies="weakest"), "A")
    assert found == pytest.approx(expected, abs=3.3 * sqrt(expected * (1 - expected) / fights))


@every_policy
def test_the_same_events_plain_and_compiled(policy):
    rng = random.Random(1)
    bundled = planner.load("elder-and-bodyguards", options={"max_turns": 6})
    assert len(same_plain_and_compiled([bundled, *(any_mass(rng) for _ in range(25))], policy)) >= 12


@every_policy
def test_two_thousand_random_fights_pass_the_audit(policy):
    rng, seen = random.Random(2), Counter()
    for _ in range(50):
        fight = lay_out(any_mass(rng, max_turns=3))
        compiled = compiled_fights(fight, policy)
        for number in range(40):
            seen += audit(map(fight.event_for, compiled.log_of(3, number)), fight.scenario.options.intercept_at_limit)
    assert (seen["end"], seen["full"] > 200) == (2000, True)


@every_policy
def test_a_fight_in_which_nobody_can_be_hurt_is_a_stalemate_unless_someone_runs(policy):
    sides = ([sheet(f"{s}{n}", weapon(tags=["fire"]), immune_to=["fire"], willpower=2) for n in range(2)] for s in "ab")
    odds = planner.simulate(mass(*sides), 50, policies=policy)
    assert not any(member.down for member in odds.members.values())
    assert odds.stalemate == 1 or (policy == "random" and odds.stalemate > 0.5)


def test_fast_beats_weakest_in_every_bundled_mirror():
    values = [
        value(planner.simulate(loaded, 40, policies={"A": "fast", "B": "weakest"}), "A") for _, loaded in mirrors()
    ]
    assert len(values) >= 4
    assert min(values) >= 0.7


@every_policy
def test_mirror_matches_are_even(policy):
    mirror = next(loaded for name, loaded in mirrors() if name == "Rebels")
    fights = 500 if policy == "fast" else 1500
    assert value(planner.simulate(mirror, fights, policies=policy), "A") == pytest.approx(0.5, abs=1.75 / sqrt(fights))


@every_policy
def test_neither_the_order_of_sides_nor_the_number_of_jobs_changes_the_odds(policy):
    loaded = planner.load("gang-up", options={"max_turns": 20})
    swapped = replace(loaded, sides=loaded.sides[::-1])
    one, other = (
        planner.simulate(each, 1100, policies=policy, jobs=jobs) for each, jobs in ((loaded, 1), (swapped, 2))
    )
    assert replace(one, seconds=0) == replace(other, seconds=0)
