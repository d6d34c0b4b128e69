"""The duels by which an objective's weights are tuned."""

from dataclasses import astuple
from importlib import import_module

import numpy as np

from benchmarks.strength.tuning import leads
from planner.rules.registry import lay_out
from tests.support.compiling import every_compiled_rule_set
from tests.support.encounters import any_encounter


@every_compiled_rule_set
def test_each_side_of_a_duel_plays_by_its_own_weights(rules):
    usual = np.array(astuple(import_module(f"policies.{rules}.objective.appraisal").Weights()), float)
    fights = [lay_out(any_encounter(rules, (3, 3), seed)) for seed in range(20)]
    assert leads(rules, [(fight, usual, 5 * usual) for fight in fights], 40, 0).mean() > 0.03
