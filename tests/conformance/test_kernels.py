"""Every rule set with every policy that compiles."""

import random
from dataclasses import replace
from math import sqrt

import pytest

import planner
from benchmarks.strength.against_weakest import exact, value
from planner.rules.registry import lay_out
from planner.sim.fight_queue import FightQueue
from planner.sim.pools import Threads
from tests.conformance.cases import CASES
from tests.support.building import FIGHTS
from tests.support.compiling import compiled_fights, every_compiled_rule_set, same_plain_and_compiled
from tests.support.encounters import any_encounter
from tests.support.mirrors import mirrors
from tests.support.obedience import with_any_orders

every_policy = pytest.mark.parametrize("policy", ["random", "weakest", "typical", "fast"])


@every_compiled_rule_set
def test_weakest_reproduces_the_exact_values(rules):
    paths, fights = sorted(FIGHTS.glob(f"{rules}-*.toml")), 150_000
    assert paths
    for path in paths:
        expected, found = (
            exact(path, "weakest", "weakest"),
            value(planner.simulate(path, fights, policies="weakest"), "A"),
        )
        assert found == pytest.approx(expected, abs=3.3 * sqrt(expected * (1 - expected) / fights))


@every_compiled_rule_set
@every_policy
def test_the_same_events_plain_and_compiled(rules, policy):
    rng, case = random.Random(1), CASES[rules]
    fights = [planner.load(case.encounter, options={"max_turns": 5}), *(case.generate(rng) for _ in range(16))]
    assert set(case.events.split()) - same_plain_and_compiled(fights, policy) == set()


@every_compiled_rule_set
def test_what_fast_remembers_changes_no_fight(rules):
    """Played backwards, each fight meets other memories. A random enemy brings about the rarer positions."""
    rng, case = random.Random(2), CASES[rules]
    plain = [*(case.generate(rng) for _ in range(28)), *(any_encounter(rules, (2, 3), seed) for seed in range(8))]
    for place, loaded in enumerate((*plain, *(with_any_orders(rng, each) for each in plain[::3]))):
        policies = dict.fromkeys((side.name for side in loaded.sides), "fast") | ({"B": "random"} if place % 2 else {})
        forwards, backwards = (compiled_fights(lay_out(loaded), policies) for _ in range(2))
        endings = [backwards.tally_and_endings(5, number, 1)[1][0].tolist() for number in reversed(range(100))]
        assert forwards.tally_and_endings(5, 0, 100)[1].tolist() == endings[::-1]


@every_compiled_rule_set
def test_threads_that_share_a_queue_play_each_fight_once_and_as_one_thread_would(rules):
    compiled = compiled_fights(lay_out(planner.load(CASES[rules].encounter)), "fast")
    queue, rows = FightQueue.of_a_seed(5, 7, 600), compiled.blank_rows(600, has_ledgers=False)
    with Threads(3) as pool:
        for future in pool.share_out(3, lambda: compiled.play_into(rows, queue)):
            future.result()
    assert rows.tolist() == compiled.tally_and_endings(5, 7, 600)[1].tolist()
    # Each thread may take one number past the end, and so learn that it is done.
    assert 600 <= queue.taken[0] <= 603


@every_compiled_rule_set
@every_policy
def test_mirror_matches_are_even(rules, policy):
    _, mirror = next(each for each in mirrors(rules) if len(each[1].sides[0].members) in (3, 4))
    fights = 500 if policy in ("fast", "typical") else 2000
    assert value(planner.simulate(mirror, fights, policies=policy), "A") == pytest.approx(0.5, abs=1.75 / sqrt(fights))


@every_compiled_rule_set
def test_fast_beats_weakest_in_every_bundled_mirror(rules):
    values = [
        value(planner.simulate(each, 60, policies={"A": "fast", "B": "weakest"}), "A") for _, each in mirrors(rules)
    ]
    assert len(values) >= 4
    assert min(values) >= (0.5 if rules == "collective" else 0.65)


@every_compiled_rule_set
@every_policy
def test_neither_the_order_of_sides_nor_the_number_of_jobs_changes_the_odds(rules, policy):
    loaded = planner.load(CASES[rules].encounter, options={"max_turns": 6})
    swapped = replace(loaded, sides=loaded.sides[::-1])
    one, other = (
        planner.simulate(each, 1100, policies=policy, jobs=jobs) for each, jobs in ((loaded, 1), (swapped, 2))
    )
    assert replace(one, seconds=0) == replace(other, seconds=0)


@every_compiled_rule_set
@every_policy
def test_a_fight_at_every_limit_stays_within_its_records(rules, policy):
    case = CASES[rules]
    actions = [case.attack(name=f"n{n}", pool=100 - n) for n in range(20)]
    sides = ([case.member(f"m{side}", *actions, count=25, health=100)] for side in range(8))
    assert planner.simulate(case.build(*sides, max_turns=1), 1, policies=policy).fights == 1


@every_compiled_rule_set
def test_each_skirmish_gets_its_odds(rules):
    split = planner.split(CASES[rules].encounter, 6, fights=30)
    assert len(split.skirmishes) > 1
    assert all(list(each.odds.members) == each.members and each.odds.fights == 30 for each in split.skirmishes)
