"""`solve`, and the `perfect` policy."""

import json
import random
from math import sqrt

import pytest

import planner
from benchmarks.strength.against_weakest import exact, value
from planner import AntagonistError
from planner.analysis.solving import exact_game
from tests.conformance import checks
from tests.support.building import FIGHTS, antagonist, attack, member, power, read, scenario
from tests.support.collective import any_small_fight

DUEL = FIGHTS / "collective-duel.toml"


def small_fights(count, most_states):
    """Random ones that use any rule that can be solved."""
    rng, found = random.Random(7), 0
    while found < count:
        written = any_small_fight(rng)
        loaded = read(
            written | {"options": written["options"] | {"order": "chosen", "split": False, "max_turns": 1000}}
        )
        if 10 < exact_game(loaded).size <= most_states:
            found += 1
            yield loaded


@pytest.mark.parametrize("name", ["duel", "pairs"])
@pytest.mark.parametrize("a", ["perfect", "weakest"])
@pytest.mark.parametrize("b", ["perfect", "weakest"])
def test_the_reference_values(name, a, b):
    path = FIGHTS / f"collective-{name}.toml"
    assert planner.solve(path, policies={"A": a, "B": b}).value["A"] == pytest.approx(exact(path, a, b), abs=6e-5)


@pytest.mark.xdist_group("collective")
@pytest.mark.parametrize(("policy", "count", "most_states"), [("weakest", 15, 1000), ("fast", 4, 200)])
def test_with_both_sides_fixed_it_agrees_with_simulation(policy, count, most_states):
    for loaded in small_fights(count, most_states):
        fights, solved = 4000, planner.solve(loaded, policies=policy).value["A"]
        assert value(planner.simulate(loaded, fights, policies=policy), "A") == pytest.approx(
            solved, abs=4 * sqrt(0.25 / fights)
        )


@pytest.mark.xdist_group("collective")
def test_fast_stops_waiting_out_an_enemy_who_spends_nothing_and_the_solution_knows_it():
    """A side that goes on waiting has a value of 0.356."""
    waiting = [member("a1", attack(5), health=2, defense=4), member("a2", attack(5), health=1, defense=4)]
    loaded = scenario(waiting, [member("b", attack(10), health=3, defense=6, willpower=2)])
    loaded = planner.direct(loaded, "B", orders=[{"keep_willpower": "all"}])
    solved = planner.solve(loaded, policies="fast").value["A"]
    assert 0.4 < solved == pytest.approx(value(planner.simulate(loaded, 20_000), "A"), abs=0.014)


def test_perfect_play_lies_between_the_best_replies():
    for loaded in small_fights(6, 150):
        best, perfect, worst = (
            planner.solve(loaded, policies=each).value["A"] for each in ({"B": "weakest"}, None, {"A": "weakest"})
        )
        assert best + 1e-4 >= perfect >= worst - 1e-4
        assert planner.solve(loaded, policies={"A": planner.policy(lambda *_: None)}).value["A"] <= perfect + 1e-4
        checks.plays_to_an_end(loaded, {"A": "perfect", "B": "random"}, 1)


def test_the_perfect_policy_wins_as_often_as_the_solution_says():
    loaded = scenario(
        [member("a1", attack(5), health=2, defense=4), member("a2", attack(7), health=2, defense=1)],
        [member("b", attack(13), health=6)],
    )
    solved = planner.solve(loaded).value["A"]
    assert 0.2 < solved < 0.8
    assert value(planner.simulate(loaded, 500, policies="perfect"), "A") == pytest.approx(
        solved, abs=3.3 * sqrt(0.25 / 500)
    )


def test_a_fight_that_nobody_can_win_is_a_half_and_one_that_only_one_can_is_whole():
    proof = {"immune_to": ["fire"], "health": 2}
    flame = attack(tags=["fire"])
    assert planner.solve(scenario([member("a", flame, **proof)], [member("b", flame, **proof)])).value["A"] == 0.5
    one_sided = scenario(
        [member("a", attack(1), **proof)], [member("b", flame, power("heal", 1, uses=1), health=2)], max_turns=1000
    )
    assert planner.solve(one_sided).value == pytest.approx({"A": 1, "B": 0}, abs=1e-4)
    assert planner.run(one_sided, seed=1, policies="perfect")[-1].winner == "A"


def test_swapping_the_sides_swaps_the_value():
    sides = (
        [member("a", attack(5, "bashing"), health=3, willpower=1)],
        [member("b", attack(4), health=3, count=2, defense=0)],
    )
    assert planner.solve(scenario(*sides)).value["A"] == pytest.approx(
        planner.solve(scenario(*sides[::-1])).value["B"], abs=1e-5
    )


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("solve", "street-brawl"), "too large to solve: about"),
        (("run", "street-brawl", "--policy", "perfect"), "too large to solve"),
        (("solve", "three-way-fight"), "two sides"),
        (("solve", "gang-up"), "Only collective"),
        (("run", "gang-up", "--policy", "perfect"), "no perfect policy"),
        (("solve", DUEL, "--policy", "A=random"), "each choice of random is not known"),
        (("solve", DUEL, "--option", "split=true"), "split option"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_the_reason(arguments, said):
    ran = antagonist(*arguments)
    assert (ran.code, said in ran.err) == (2, True)


def test_the_commands():
    assert json.loads(antagonist("solve", DUEL, "--json").out)["value"] == pytest.approx(
        {"A": 0.3839, "B": 0.6161}, abs=1e-4
    )
    assert "the best reply" in antagonist("solve", DUEL, "--policy", "B=weakest").out
    assert "at least 38%" in antagonist("plan", DUEL, "--side", "A", "--policy", "perfect").out


def test_an_arena_needs_two_policies_and_two_teams():
    for scenarios, policies in ((["street-brawl"], ["fast", "Fast"]), (["three-way-fight"], ["fast", "weakest"])):
        with pytest.raises(AntagonistError, match="two"):
            planner.arena(scenarios, policies)


@pytest.mark.xdist_group("collective")
def test_an_arena_swaps_sides_and_adds_the_scenarios_up():
    pairs = FIGHTS / "collective-pairs.toml"
    duel, both, whole = planner.arena([DUEL, pairs], ["fast", "weakest"], fights=5000).matches
    as_a, as_b = (
        value(planner.simulate(pairs, 5000, policies={own: "fast", other: "weakest"}), own)
        for own, other in ("AB", "BA")
    )
    assert (both.value, whole.value, whole.fights) == pytest.approx(
        ((as_a + as_b) / 2, (duel.value + both.value) / 2, 20_000)
    )
    assert duel.interval[0] < 0.5 < duel.interval[1]
    assert both.interval[0] > 0.55
    assert "weakest  random" in antagonist("arena", pairs, "--fights", 100).out
