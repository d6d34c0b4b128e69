"""Mixing game plans, in small games whose payoffs are known."""

from types import SimpleNamespace

import numpy as np
import pytest

from planner.direction.game_plans import Setting
from planner.sim.study.double_oracle import DoubleOracle
from planner.sim.study.findings import PlanMix
from planner.sim.study.neighbours import changes_from, restarts

HEADS, TAILS = TARGETS = [Setting("first", "first", (), name) for name in ("heads", "tails")]
WARY, BOLD, FAR = Setting("caution", "wary"), Setting("caution", "bold"), Setting("distance", "far")


class Pennies:
    """Stands in for self-play. Each side wins by matching the next one's penny, and the last by not matching."""

    work_a_fight = 1

    def __init__(self, sides):
        self.scene, self.work = SimpleNamespace(sides=[SimpleNamespace(key=n, team=n) for n in range(sides)]), 0

    def scores(self, dice, wanted):
        return {profile: np.tile(self._wins(profile), (fights, 1)) for profile, fights in wanted.items()}

    def _wins(self, profile):
        pennies = np.array([TAILS in plan for plan in profile])
        return 0.2 + 0.6 * ((pennies == np.roll(pennies, -1)) ^ (np.arange(len(profile)) == len(profile) - 1))


def tails_in(mixes):
    return [sum(share for plan, share in mix.played.items() if TAILS in plan) for mix in mixes]


def test_among_three_sides_replies_that_go_round_in_a_circle_are_averaged():
    both = PlanMix(((HEADS,), (TAILS,)), (1.0, 0.0))
    mixes = DoubleOracle(Pennies(3), [both] * 3, dict.fromkeys(range(3), TARGETS)).run(10_000, 0)
    assert all(0.05 < share < 0.95 for share in tails_in(mixes))


def test_closing_finds_the_plain_answers_that_the_search_missed(monkeypatch):
    monkeypatch.setattr(DoubleOracle, "_search", lambda *_: False)
    mixes = DoubleOracle(Pennies(2), [PlanMix()] * 2, dict.fromkeys(range(2), TARGETS)).run(10_000, 4)
    assert tails_in(mixes) == pytest.approx([0.5] * 2, abs=0.05)


def test_a_restart_keeps_its_style_while_other_settings_change():
    settings = [*TARGETS, WARY, BOLD, FAR]
    starts = {start.style: start for start in restarts(PlanMix(((HEADS,),)), settings, {})}
    assert list(starts) == [WARY, None, TAILS, BOLD]
    assert {change.setting for change in changes_from(starts[TAILS], settings, True)} == {WARY, BOLD, FAR}
    assert {change.setting for change in changes_from(starts[WARY], settings, True)} == {HEADS, TAILS, FAR}
