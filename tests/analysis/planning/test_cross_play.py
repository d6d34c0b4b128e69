"""Builds in which a side copies its play from another, so that a better sheet does no worse."""

from dataclasses import replace
from unittest.mock import patch

import pytest

import planner
from planner.analysis.planning.cross_play import can_be_copied, cross_played
from planner.analysis.planning.trials import Trials
from planner.analysis.planning.variants import varied
from planner.direction.game_plans import Setting
from planner.sim.study.findings import PlanMix, Study
from tests.support.building import attack, member, scenario

pytestmark = pytest.mark.xdist_group("collective")

BLUNDER = PlanMix(((Setting("action", "unused", (), "sword"),),))


def armed(name):
    return member(name, attack(8, name="sword"), attack(3, name="fist"))


BASE = scenario([armed("a")], [armed("b")])
BETTER = varied(BASE, "a.health+1")


def study_in_which(*blundering):
    return Study({side: BLUNDER if side in blundering else PlanMix() for side in "AB"}, {})


def wins(*samples):
    return [each.won.mean() for each in samples]


def fought(loaded, *blundering):
    return Trials(BASE).quick(loaded, 400, study=study_in_which(*blundering))


def test_the_party_plays_a_better_sheet_as_it_would_the_worse():
    better, base = cross_played(Trials(BASE), fought(BETTER, "A"), before := fought(BASE))
    assert (base is before, better.won.mean() >= base.won.mean() > 0.3) == (True, True)
    assert {(each.side, each.who, each.amount) for each in better.agents.supposed} == {(0, 0, -1)}


def test_the_enemy_fights_a_worse_sheet_as_it_would_the_better():
    better, base = cross_played(Trials(BASE), fought(BETTER), before := fought(BASE, "B"))
    assert base.won.mean() <= better.won.mean() < 0.8 < before.won.mean()
    assert {(each.side, each.who, each.amount) for each in base.agents.supposed} == {(1, 0, 1)}


def test_the_party_goes_without_a_new_action_and_a_new_boost_that_it_plays_badly():
    lure = {"name": "lure", "cost": {"willpower": 1}, "adds": {"pool": 1, "defense": -5}}
    plain = member("a", attack(8, name="sword"), attack(3, name="fist"), willpower=1)
    gifted = plain | {"actions": [attack(4, name="charm"), *plain["actions"]], "boosts": [lure]}
    base = fought(scenario([plain], [armed("b")]))
    better, after = cross_played(Trials(BASE), fought(scenario([gifted], [armed("b")]), "A"), base)
    assert better.agents.study.played["A"] == {
        (Setting("action", "unused", ("a",), "charm"), Setting("boost", "kept", ("a",), "lure")): 1.0
    }
    assert better.won.mean() == pytest.approx(base.won.mean(), abs=0.03)
    assert after is base


def test_a_build_that_does_no_worse_is_left_as_it_was_fought():
    samples = fought(BETTER, "B"), fought(BASE)
    assert cross_played(Trials(BASE), *samples) == samples


def test_a_loss_that_no_copying_mends_is_reported_as_it_was_fought():
    samples = fought(varied(BASE, "a.health-3")), fought(BASE)
    better, base = wins(*cross_played(Trials(BASE), *samples))
    assert better < base - 0.1


def test_only_figures_can_be_shown_to_a_side():
    other_weapons = scenario([member("a", attack(9, name="axe"))], [armed("b")])
    assert [can_be_copied(each, BASE) for each in (BETTER, BASE, other_weapons)] == [True, False, False]


def test_compare_lets_the_enemy_use_what_it_has_learnt_against_every_build_and_says_so():
    def study(trials, loaded, *_, **__):
        trials.latest[False] = study_in_which(*"B" * (loaded.name != "hardier"))
        return trials.latest[False]

    builds = [BASE, replace(BETTER, name="hardier"), replace(varied(BASE, "a.pool+1"), name="keener")]
    with patch.object(Trials, "study", study):
        found = planner.compare(builds, fights=400)
    assert max(build.expert.win for build in found.builds) < 0.8
    assert min(gap.change for gap in found.differences if gap.against == BASE.name) > 0
    assert 'the enemy fights as it would against "hardier"' in found.verdict


def test_compare_takes_a_sheet_with_one_more_action_for_a_better_one():
    def study(trials, loaded, *_, **__):
        trials.latest[False] = study_in_which(*"A" * (loaded.name == "gifted"))
        return trials.latest[False]

    gifted = member("a", attack(8, name="sword"), attack(3, name="fist"), attack(2, name="kick"))
    with patch.object(Trials, "study", study):
        (gap,) = planner.compare(
            [BASE, replace(scenario([gifted], [armed("b")]), name="gifted")], fights=400
        ).differences
    assert gap.change == pytest.approx(0, abs=0.03)
