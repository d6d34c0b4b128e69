"""Mixing game plans, in small games whose payoffs are known."""

from types import SimpleNamespace

import numpy as np
import pytest

from planner.direction.game_plans import Setting
from planner.sim.study.double_oracle import DoubleOracle
from planner.sim.study.findings import Budget, PlanMix
from planner.sim.study.neighbours import candidates
from planner.sim.study.population import _lead

HEADS, TAILS = TARGETS = [Setting("first", "first", (), name) for name in ("heads", "tails")]


class Pennies:
    """Stands in for self-play. Each side wins by matching the next one's penny, and the last by not matching."""

    work_a_fight = 1

    def __init__(self, sides):
        self.scene, self.work = SimpleNamespace(sides=[SimpleNamespace(key=n, team=n) for n in range(sides)]), 0

    def scores(self, wanted, audited=None):
        return {profile: np.tile(self._wins(profile), (fights, 1)) for profile, fights in wanted.items()}

    def count(self, profile, audited=None):
        return 0

    def opening(self, side, plan):
        return None

    def _wins(self, profile):
        pennies = np.array([TAILS in plan for plan in profile])
        return 0.2 + 0.6 * ((pennies == np.roll(pennies, -1)) ^ (np.arange(len(profile)) == len(profile) - 1))


def tails_in(mixes):
    return [sum(share for plan, share in mix.played.items() if TAILS in plan) for mix in mixes]


def test_among_three_sides_replies_that_go_round_in_a_circle_are_averaged():
    both = PlanMix(((HEADS,), (TAILS,)), (1.0, 0.0))
    mixes = DoubleOracle(Pennies(3), [both] * 3, dict.fromkeys(range(3), TARGETS)).run(Budget(10_000, 10_000, 0))
    assert all(0.05 < share < 0.95 for share in tails_in(mixes))


def test_the_race_finds_the_plain_answers_that_screening_missed(monkeypatch):
    monkeypatch.setattr(DoubleOracle, "_screened", lambda *_: [])
    mixes = DoubleOracle(Pennies(2), [PlanMix()] * 2, dict.fromkeys(range(2), TARGETS)).run(Budget(10_000, 10_000, 4))
    assert tails_in(mixes) == pytest.approx([0.5] * 2, abs=0.05)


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
    assert _lead((), lucky, lucky, longer)[1:] == (0, 0)
    assert _lead((), unrelated, lucky, longer).gain == 0 > unrelated.mean() - lucky.mean()
