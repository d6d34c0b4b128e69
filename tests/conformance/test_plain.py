"""Every rule set with every policy, through the plain engine."""

import json
import random
import tomllib
from collections import Counter

import pytest

import planner
from planner.core.policy import policy_names
from planner.files.writing import as_toml, scenario_document
from planner.rules.registry import lay_out, rule_set_names
from tests.conformance import checks
from tests.conformance.cases import CASES
from tests.support.building import antagonist, encounters, read
from tests.support.encounters import any_encounter

# `perfect` takes only fights that can be solved, and `master` needs compiled ones, so each has its own tests.
ANY_FIGHT = [name for name in policy_names() if name not in ("perfect", "master")]

every_rule_set = pytest.mark.parametrize("rules", rule_set_names())
every_policy = pytest.mark.parametrize("policy", [*ANY_FIGHT, pytest.param(checks.contrary, id="own")])


@every_rule_set
@every_policy
def test_every_choice_is_legal_and_has_a_reason(rules, policy):
    rng, case, seen, is_built_in = random.Random(2), CASES[rules], Counter(), isinstance(policy, str)
    for seed in range(8 if (rules, policy) == ("mass", "solver") else 30):
        for event in checks.plays_to_an_end(case.generate(rng), policy, seed):
            seen[event.type] += 1
            if is_built_in and event.type in ("declare", "spend", "reaction", "retest", "reroll"):
                assert event.reason.endswith(".")
            assert event.type != "decision" or (event.policy and event.status)
    wanted = f"{case.events} {case.searched * (policy != 'weakest')}".split()
    assert set(wanted) - set(seen) == set() if is_built_in else len(seen) >= 10


@every_rule_set
@every_policy
def test_a_seed_repeats_a_fight_whichever_side_is_listed_first(rules, policy):
    checks.repeats_and_ignores_the_order_of_sides(
        planner.load(CASES[rules].encounter, options={"max_turns": 2}), policy, 2
    )


@every_rule_set
@every_policy
def test_a_policy_is_shown_nothing_sealed_and_changes_nothing(rules, policy):
    assert checks.keeps_secrets(planner.load(CASES[rules].encounter), policy) >= 1


@every_rule_set
@every_policy
def test_no_choice_changes_with_hidden_choices_or_the_coming_dice(rules, policy):
    assert checks.cannot_peek(any_encounter(rules, (2, 2), 1), policy) >= 1


@every_rule_set
@every_policy
def test_a_fight_in_which_nobody_can_be_hurt_ends(rules, policy):
    case = CASES[rules]
    flame = case.attack(tags=["fire"], pool=5) | ({"weapon": "brawl"} if rules == "opposed" else {})
    loaded = case.build(*([case.member(name, flame, immune_to=["fire"])] for name in "ab"), max_turns=4)
    end = checks.plays_to_an_end(loaded, policy, 1)[-1]
    assert end.outcome == "stalemate" or "fled" in [member.status for member in end.members]


@every_rule_set
@every_policy
def test_a_plan_has_a_line_for_its_side(rules, policy):
    planned = planner.plan(CASES[rules].encounter, policies=policy)
    lines = json.loads(json.dumps(planned.to_json()))["declare" if planned.declare else "orders"]
    assert lines
    assert {line["member"] for line in lines} <= {m.name for m in planned.members if m.side == planned.side}


@every_rule_set
def test_a_scenario_that_is_written_out_reads_back_the_same(rules):
    rng = random.Random(5)
    for loaded in [*map(planner.load, encounters(rules)), *(CASES[rules].generate(rng) for _ in range(15))]:
        again = read(tomllib.loads(as_toml(scenario_document(loaded))))
        assert (again, lay_out(again).state) == (loaded, lay_out(loaded).state)


@every_rule_set
def test_the_commands_work_on_its_starter_file(rules, tmp_path):
    path = tmp_path / "mine.toml"
    assert antagonist("new", path, "--rules", rules).code == 0
    assert all(
        {"name", "side", "health", "actions"} <= set(m)
        for m in json.loads(antagonist("check", path, "--json").out)["members"]
    )
    assert "solver" in antagonist("plan", path).out
    assert "after" in antagonist("run", path, "--seed", 1, "--option", "max_turns=2").out.splitlines()[-1]
    assert "Skirmish 1" in antagonist("split", path, "--fights", 0).out
