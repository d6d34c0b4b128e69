"""Mixing game plans, in small games whose payoffs are known."""

import numpy as np
import pytest

from planner.direction.game_plans import Setting
from planner.sim.study.budgets import Budget
from planner.sim.study.double_oracle import DoubleOracle
from planner.sim.study.findings import PlanMix
from planner.sim.study.neighbours import candidates
from planner.sim.study.population import Population, gain_and_error
from tests.support.pennies import HEADS, TAILS, TARGETS, Pennies, tails_in

pytestmark = pytest.mark.usefixtures("screened")


def test_among_three_sides_replies_that_go_round_in_a_circle_end_in_the_equilibrium():
    budget = Budget(10_000, 10_000, 4, audit=10_000)
    mixes = DoubleOracle(Pennies(3), [PlanMix()] * 3, dict.fromkeys(range(3), TARGETS)).run(budget)
    assert tails_in(mixes) == pytest.approx([0.5] * 3, abs=0.06)


def test_the_race_finds_the_plain_answers_that_screening_missed():
    mixes = DoubleOracle(Pennies(2), [PlanMix()] * 2, dict.fromkeys(range(2), TARGETS)).run(Budget(10_000, 10_000, 4))
    assert tails_in(mixes) == pytest.approx([0.5] * 2, abs=0.05)


@pytest.mark.parametrize(("stake", "tails"), [(1, 0.5), (0.05, 0)])
def test_in_a_plain_fight_a_mix_must_be_clearly_safer_than_the_default_plan(stake, tails, monkeypatch):
    wins = Pennies._wins
    monkeypatch.setattr(Pennies, "_wins", lambda self, profile: 0.5 + stake * (wins(self, profile) - 0.5))

    def found(is_plain):
        oracle = DoubleOracle(Pennies(2), [PlanMix()] * 2, dict.fromkeys(range(2), TARGETS))
        return tails_in(oracle.run(Budget(10_000, 10_000, 4), is_plain))

    assert found(True) == pytest.approx([tails] * 2, abs=0.05)
    assert min(found(False)) > 0.3


def test_each_setting_is_weighed_by_what_the_plan_would_lose_without_it():
    idle = Setting("patience", "more")
    population = Population(Pennies(2), [PlanMix(((idle, TAILS),)), PlanMix(((TAILS,),))], [0, 1])
    population.unit = 100
    assert [dict(population.weighed(side).worth) for side in range(2)] == [{idle: 0, TAILS: 0.6}, {}]


def test_of_all_the_pairs_of_settings_one_with_a_new_opening_is_raced_first():
    settings = [Setting("distance", "far"), *(Setting(knob, "more") for knob in ("patience", "aim", "attrition"))]
    found = candidates(PlanMix(), settings, {}, lambda plan: set(plan) == set(settings[2:]), 100)
    assert next(found) == tuple(settings[2:])


def test_what_a_temperament_would_leave_of_a_plan_is_raced_first():
    ward, wary = Setting("ward", "safe", (), "Ann"), Setting("caution", "wary")
    assert next(candidates(PlanMix(((HEADS, ward),)), [wary], {}, lambda _: None, 100)) == (HEADS, wary)


def test_a_run_of_luck_for_the_mix_counts_against_a_plan_only_if_the_plan_shared_it():
    longer = np.array([1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0, 1, 1, 0, 0], float)
    lucky, unrelated = longer[:8], np.array([1, 1, 1, 1, 0, 0, 0, 0], float)
    assert gain_and_error(lucky, lucky, longer) == (0, 0)
    assert gain_and_error(unrelated, lucky, longer)[0] == 0 > unrelated.mean() - lucky.mean()
