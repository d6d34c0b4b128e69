"""What needs mass combat's compiled kernels, besides the conformance suite."""

import random
from collections import Counter

import pytest

import planner
from planner.rules.registry import lay_out
from tests.support.compiling import compiled_fights, events_of
from tests.support.mass import any_mass, mass, sheet, weapon
from tests.support.mass_audit import audit

pytestmark = pytest.mark.xdist_group("mass")

every_policy = pytest.mark.parametrize("policy", ["random", "weakest", "fast"])


@every_policy
def test_random_fights_pass_the_audit(policy):
    rng, seen = random.Random(2), Counter()
    for _ in range(50):
        fight = lay_out(any_mass(rng, max_turns=3))
        compiled = compiled_fights(fight, policy)
        for number in range(14):
            seen += audit(events_of(fight, compiled, 3, number), fight.scenario.options.intercept_at_limit)
    assert (seen["end"], seen["full"] > 70) == (700, True)


@every_policy
def test_a_fight_in_which_nobody_can_be_hurt_is_a_stalemate_unless_someone_runs(policy):
    sides = ([sheet(f"{s}{n}", weapon(tags=["fire"]), immune_to=["fire"], willpower=2) for n in range(2)] for s in "ab")
    odds = planner.simulate(mass(*sides), 50, policies=policy)
    assert not any(member.down for member in odds.members.values())
    assert odds.stalemate == 1 or (policy == "random" and odds.stalemate > 0)
