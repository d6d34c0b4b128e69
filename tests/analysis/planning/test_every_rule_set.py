import json

import pytest

import planner
from planner.analysis.planning.series import fights_in_a_row
from planner.analysis.planning.trials import Trials
from planner.files.scenarios import scenario_from
from planner.files.writing import scenario_document
from planner.rules.registry import lay_out
from planner.sim.many_fights import _play_plain
from tests.support.compiling import compiled_fights
from tests.support.planning import QUICK, one_after_another

_ENCOUNTERS = {"collective": "coterie-vs-hunters", "mass": "celerity-duel", "opposed": "the-cellar"}
pytestmark = pytest.mark.parametrize(
    ("rules", "encounter"),
    [pytest.param(rules, name, marks=pytest.mark.xdist_group(rules)) for rules, name in _ENCOUNTERS.items()],
)


def as_read(found):
    """Raises unless it could be written and read again."""
    return scenario_from(scenario_document(found), "")


def test_every_offer_runs_in_every_rule_set(rules, encounter, tmp_path):
    found = planner.balance(encounter, win=0.5, blocks="all", fights=100, out=tmp_path / "fight.toml", **QUICK)
    assert len(found.offers) >= 4
    assert planner.load(tmp_path / "fight.toml").sides == found.offers[0].scenario.sides
    for offer in found.offers:
        assert as_read(offer.scenario).rules == rules


def test_fights_in_a_row_carry_over_what_the_table_would(rules, encounter):
    fight, runs = planner.load(encounter), 8
    policies, reserve = (
        {fight.sides[0].name: "fast", fight.sides[1].name: "random"},
        fight.sides[0].members[0].RESERVES[-1],
    )
    winners = list(one_after_another([fight] * 2, runs, "fast", "random"))
    first, second = fights_in_a_row(Trials(fight, policies=policies), 2, runs)
    assert [first.win, second.win] == [len(each) / runs for each in winners]
    at_first, *left = (sum(sheet.purse[reserve] for sheet in each.sides[0].members) for each in (fight, *winners[1]))
    # The dead keep their places in a compiled run, so `random` may then draw another target.
    assert second.left[reserve.title()] == pytest.approx(sum(left) / len(left) / at_first, abs=0.01)
    assert second.left[reserve.title()] < 1


def test_every_part_is_found_in_every_rule_set(rules, encounter):
    found = planner.stress(encounter, fights=10, blocks="g*", **QUICK)
    assert (len(found.gauntlet), len(found.in_a_row)) == (5, 3)
    assert len(found.dots) >= 4
    assert all(each.is_clear for each in found.spending.purchases)
    assert as_read(found.nemesis.scenario).rules == rules
    assert json.loads(json.dumps(found.to_json()))["nemesis"]["roster"] == list(found.nemesis.roster)


def test_endings_are_the_same_plain_and_compiled(rules, encounter):
    fight = planner.load(encounter)
    tally, endings = compiled_fights(lay_out(fight), "weakest").tally_and_endings(3, 2, 10)
    plain = _play_plain(fight, None, "weakest", None, None, 3, 2, 10, True)
    assert (endings.tolist(), tally.tolist()) == (plain.endings.tolist(), plain.tally.tolist())
