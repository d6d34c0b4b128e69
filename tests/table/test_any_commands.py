"""Random commands, undo and reloading, in every rule set."""

import random
import tomllib
from collections import Counter

import pytest

from planner.files.writing import as_toml, scenario_document
from planner.rules.registry import rule_set_names
from planner.table import aftermath, commands
from planner.table.table import Table
from planner.table.views import players_view
from tests.conformance.cases import CASES
from tests.support.building import read
from tests.support.commands import any_command, any_table, take


@pytest.mark.parametrize("rules", rule_set_names())
@pytest.mark.parametrize(("policy", "fights"), [("random", 5), ("solver", 3)])
def test_any_commands_keep_the_table_whole(rules, policy, fights):
    rng, case, seen = random.Random(4), CASES[rules], Counter()
    for seed in range(fights):
        sat = any_table(rng, case.generate(rng), policy, seed)
        for _ in range(50):
            command, before = any_command(rng, sat, case.block), sat.play.position
            if not take(sat, command):
                continue
            seen[command.do] += 1
            after = sat.play.position
            if rng.random() < 0.2 and command.do not in ("undo", "redo", "next"):
                assert sat.do(commands.Undo()).play.position == before
                seen["redo"] += take(sat, commands.Redo())
                assert sat.play.position == after
            if rng.random() < 0.1:
                view = sat.view
                sat.table = Table(sat.table.path)
                assert (sat.play.position, sat.view) == (after, view)
            if sat.question and sat.question.default is not None and rng.random() < 0.1:
                seen["hint"] += bool(sat.table.hint())
        assert players_view(sat.play).sides
        if "is empty" not in (survivors := aftermath.survivors(sat.play)).description:
            assert read(tomllib.loads(as_toml(scenario_document(survivors))))
    assert set(seen) >= {"answer", "usual", "delegate", "undo", "redo", "veto", "overrule", "add", "arrange", "hint"}
