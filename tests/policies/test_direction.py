"""Temperaments, morale and orders, in play."""

import json
import random
from collections import Counter
from statistics import mean

import pytest

import planner
from planner.analysis.solving import exact_game
from planner.rules.registry import rule_set_names
from tests.conformance import checks
from tests.conformance.cases import CASES
from tests.support import obedience, temperaments
from tests.support.building import antagonist, attack, member, read, scenario
from tests.support.collective import any_small_fight
from tests.support.compiling import every_compiled_rule_set, same_plain_and_compiled
from tests.support.encounters import HELD_OUT, even_encounters
from tests.support.mass import mass, sheet, stock
from tests.support.opposed import arm, fighter, gun, opposed

every_rule_set = pytest.mark.parametrize("rules", rule_set_names())
searches = pytest.mark.parametrize("policy", ["fast", "solver"])
VERBS = {"never_kill", "never_target", "take_alive", "keep_willpower", "must", "must_not"}


def audited(rules, policy, scenarios, fights):
    rng, seen = random.Random(6), Counter()
    for _ in range(scenarios):
        loaded = obedience.with_any_orders(rng, CASES[rules].generate(rng))
        for events, fight in obedience.fights_of(loaded, policy, fights):
            seen += obedience.audit(loaded, events, fight)
    return seen


def brawl(rules, own, enemies, **keys):
    """Side A, directed by `keys`, against B. Each is a list of (name, member keys)."""
    case = CASES[rules]
    sides = ([case.member(name, **more) for name, more in side] for side in (own, enemies))
    return planner.direct(case.build(*sides, max_turns=30), "A", **keys)


def many(letter, count, **keys):
    return [(f"{letter}{n}", keys) for n in range(count)]


def runs(loaded, policy, count=6):
    return [checks.plays_to_an_end(loaded, {"A": policy, "B": "weakest"}, seed) for seed in range(count)]


@every_compiled_rule_set
def test_fast_breaks_no_order_in_five_hundred_fights(rules):
    seen = audited(rules, "fast", 125, 4)
    assert min(seen[verb] for verb in VERBS) > 25


@every_compiled_rule_set
def test_typical_play_breaks_no_order(rules):
    assert audited(rules, "typical", 60, 3).keys() == VERBS


@every_rule_set
def test_the_solver_breaks_no_order(rules):
    assert audited(rules, "solver", 30, 1).keys() == VERBS


@every_compiled_rule_set
def test_the_audit_catches_a_baseline_that_heeds_no_orders(rules):
    with pytest.raises(AssertionError, match=r"never|must|keep|alive"):
        audited(rules, "random", 20, 2)


@every_compiled_rule_set
def test_a_directed_side_plays_the_same_plain_and_compiled(rules):
    rng = random.Random(8)
    assert "out" in same_plain_and_compiled(
        [obedience.with_any_orders(rng, CASES[rules].generate(rng)) for _ in range(12)], "fast"
    )


def test_perfect_play_keeps_orders_and_pays_for_them():
    rng, seen = random.Random(9), Counter()
    while len(seen) < len(VERBS):
        written = any_small_fight(rng)
        loaded = obedience.with_any_orders(rng, read(written | {"options": {"max_turns": 8}}))
        loaded = planner.direct(loaded, "A", morale=False)
        if all(order.must != "withdraw" for order in loaded.sides[0].direction.orders) and _size(loaded) < 300:
            for events, fight in obedience.fights_of(loaded, "perfect", 2):
                seen += obedience.audit(loaded, events, fight)
    free = scenario([member("a", health=3)], [member("b1", attack(9), health=2), member("b2", attack(1), health=2)])
    bound = planner.direct(free, "A", orders=["focus on b2"])
    assert planner.solve(bound).value["A"] < planner.solve(free).value["A"] - 0.01
    with pytest.raises(planner.AntagonistError, match="morale"):
        planner.solve(planner.direct(free, "A", morale=True))


def _size(loaded):
    return exact_game(loaded).size


@every_rule_set
@searches
def test_nobody_else_is_attacked_before_the_focus_falls(rules, policy):
    enemies = [("frail", {"health": 3}), ("tough", {"health": 12})]
    for orders in ([], ["focus on tough"]):
        for events in runs(brawl(rules, many("a", 2), enemies, orders=orders), policy, 3):
            fell = next((e.turn for e in events if e.type == "out" and e.member == "tough"), 99)
            early = [target for who, _, target in obedience.blows(e for e in events if e.turn < fell) if who[0] == "a"]
            assert set(early) == {"tough"} if orders else "frail" in early


@searches
@pytest.mark.parametrize("order", ["never kill b", "take b alive"])
def test_a_spared_enemy_is_put_out_and_lives(policy, order):
    fights = [
        scenario(
            [member("a", attack(12, "aggravated", "Claws"), attack(6))], [member("b", attack(1), health=4, defense=1)]
        ),
        opposed([fighter("a", gun("lethal", pool=12), arm(pool=12))], [fighter("b", arm(pool=1), health=3, dodge=1)]),
        mass([sheet("a", willpower=6)], [stock("b", 2, health=9)]),
    ]
    for loaded in fights:
        free, bound = (
            {events[-1].members[1].status for events in runs(each, policy)}
            for each in (loaded, planner.direct(loaded, "A", orders=[order]))
        )
        assert "down" in bound
        assert "dead" not in bound
        assert "dead" in free


@searches
def test_a_protected_member_is_shielded_and_spared_mishaps(policy):
    loaded = mass([sheet("ward", traits={"dodge": 5}), sheet("guard", traits={"dodge": 0})], [sheet("b")], max_turns=1)
    for orders, guards in (([], set()), (["guard must protect ward"], {"guard"})):
        seen = runs(planner.direct(loaded, "A", orders=orders), policy, 2)
        assert {
            e.member for events in seen for e in events if e.type == "assist_defender" and e.ward == "ward"
        } == guards
    loaded = scenario([member("ward", health=9), member("other", health=2)], [member("b")], mishap="bashing")
    for orders, sufferer in (([], "ward"), (["protect ward"], "other")):
        planned = planner.plan(
            planner.direct(loaded, "A", orders=orders), "A", successes=0, mishaps=1, costs=False, policies=policy
        )
        assert [each.member for each in planned.mishaps] == [sufferer]


@every_rule_set
@searches
def test_a_side_with_morale_runs_from_a_lost_fight_and_not_before_it_is_hurt(rules, policy):
    def fled(**keys):
        seen = runs(brawl(rules, many("a", 3, health=14), many("b", 4, health=60), **keys), policy, 1)
        return [event.turn for events in seen for event in events if event.type == "out" and event.status == "fled"]

    assert min(fled(morale=True)) > 1
    assert fled() == fled(morale="fanatical") == fled(morale=True, temperament="berserk") == []


@every_rule_set
@searches
def test_a_side_breaks_when_its_leader_is_gone_but_for_one_who_is_told_to_stay(rules, policy):
    keys = {"morale": "fanatical", "leader": "a0", "orders": ["a0 must withdraw", "a2 must not withdraw"]}
    events = runs(brawl(rules, many("a", 3, health=40), many("b", 1, health=30), **keys), policy, 1)[0]
    fled = [(event.member, event.turn) for event in events if event.type == "out" and event.status == "fled"]
    assert fled == [("a0", 1), ("a1", 2)]
    assert any("leader is gone" in getattr(event, "reason", "") for event in events)


@every_compiled_rule_set
def test_each_temperament_moves_the_figure_that_it_is_named_for(rules):
    encounters = even_encounters(rules, 20, HELD_OUT, 3, 4)
    for temperament in temperaments.FIGURES:
        usual, tempered = map(mean, temperaments.with_and_without(encounters, temperament, 8))
        assert tempered < usual, temperament


@searches
def test_a_members_temperament_outranks_its_sides_and_may_be_the_users_own(policy):
    own = [
        member("timid", attack(6), defense=4, temperament="coward"),
        member("mad", attack(6), defense=4),
        member("third"),
    ]
    written = {"rules": "collective", "temperaments": {"Coward": {"like": "cautious", "caution": 10}}}
    sides = [{"name": "A", "temperament": "berserk", "members": own}, {"name": "B", "members": [member("b", count=3)]}]
    planned = planner.plan(read(written | {"sides": sides}), "A", policies=policy)
    assert [each.dodge for each in planned.declare] == [True, False, False]
    assert planned.temperaments == {"timid": "coward", "mad": "berserk", "third": "berserk"}


@searches
def test_a_dramatic_side_spreads_its_successes(policy):
    loaded = scenario([member("a", count=3)], [member("b", count=3)])
    ruthless, dramatic = (
        planner.plan(planner.direct(loaded, "A", temperament=name), "A", successes=7, policies=policy).spend
        for name in ("ruthless", "dramatic")
    )
    assert (len({each.target for each in ruthless}), len({each.target for each in dramatic})) == (1, 3)


@pytest.mark.xdist_group("collective")
def test_plan_says_what_each_order_costs():
    orders = ("--order", "never target Brannock", "--order", "never kill Brannock")
    shunning, sparing = json.loads(antagonist("plan", "coterie-vs-hunters", *orders, "--json").out)["order_costs"]
    assert (shunning["order"], shunning["win"]) == ("never target Brannock", 0)
    assert 0 < shunning["interval"][0] < shunning["cost"] == shunning["win_without"]
    assert sparing["interval"][0] <= sparing["cost"] == 0 <= sparing["interval"][1]
    assert '"never target Brannock" costs' in antagonist("plan", "coterie-vs-hunters", *orders).out
    assert "Order: never kill Brannock." in antagonist("plan", "coterie-vs-hunters", *orders, "--no-costs").out
