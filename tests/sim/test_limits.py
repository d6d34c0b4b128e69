"""The largest fights stay within their budgets, counted in work, and can be stopped."""

import multiprocessing
import time
from unittest.mock import patch

import pytest

import planner
from planner.cli import progress
from planner.files.library import bundled_encounters
from planner.jit.layout import dtype_of
from planner.rules.registry import lay_out
from planner.sim import pools
from planner.sim.compiled import heft_of
from planner.sim.many_fights import Bulk
from planner.sim.one_fight import Agents
from planner.sim.tally import Tally
from policies.collective.objective import estimate, stances
from policies.mass.fast.policy import Workspace
from policies.mass.objective.appraisal import appraise
from policies.mass.solver.round_tables import RoundTables
from tests.support.building import CASES


def begun(name):
    (fight := lay_out(planner.load(CASES / "large" / f"{name}.json"), 1)).begin()
    return fight


def test_sheets_with_every_action_and_boost_get_few_stances_and_curves():
    fight = begun("collective-rich4")
    with (
        patch.object(stances, "_add_spendings", wraps=stances._add_spendings) as listed,
        patch.object(estimate, "trace_curve", wraps=estimate.trace_curve) as traced,
    ):
        fight.apply(Agents(fight.scenario, "fast", "").decide(fight.decision(False)))
    assert 0 < listed.call_count <= 8 * 10 * 21
    assert 0 < traced.call_count <= 16


def test_only_such_sheets_get_far_fewer_fights_in_a_study():
    assert heft_of(begun("collective-rich4").state.scene) > 50
    assert max(heft_of(lay_out(planner.load(name)).state.scene) for name in bundled_encounters()) < 3


def test_a_large_round_is_planned_from_a_shortlist_that_covers_everyone():
    fight, agents = (fight := begun("mass-40")), Agents(fight.scenario, "weakest", "")
    while fight.pending.step != "act":
        fight.roll() if fight.pending.by_dice else fight.apply(agents.decide(fight.decision(False)))
    appraise(fight.state.scene, appraisal := Workspace().appraisal, False)
    tables = RoundTables(fight.state.scene, appraisal)
    assert len({(move.option.member, move.option.action, move.option.target) for move in tables.plain}) < 1000
    with patch("policies.mass.solver.round_tables._MOST_AIMS", 10**6):
        whole = RoundTables(fight.state.scene, appraisal)
    assert len(whole.plain) > 2 * len(tables.plain)
    assert {move.option.member for move in tables.plain} == {move.option.member for move in whole.plain}


@pytest.mark.xdist_group("collective")
def test_a_kernel_gives_up_once_its_pool_is_left():
    loaded = planner.load("street-brawl")
    bulk = Bulk(lay_out(loaded), Agents(loaded, "weakest", ""))
    with pools.Threads(1) as pool:
        long_run = pool.submit(bulk.play, 1, 0, 2_000_000, False)
        while not long_run.running():
            time.sleep(0.01)
    assert long_run.result().tally.view(dtype_of(Tally))[0]["fights"] < 2_000_000


def test_ctrl_c_does_not_wait_for_plain_fights_in_other_processes():
    def interrupted():
        with pools.Processes(1) as pool:
            pool.submit(time.sleep, 10**6)
            raise KeyboardInterrupt

    before = multiprocessing.active_children()
    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert set(multiprocessing.active_children()) <= set(before)


def test_long_work_says_once_how_long_it_will_take(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(progress, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    bar = progress.ProgressBar()
    for now[0], done in ((0, 0), (5, 1), (20, 10), (40, 20)):
        bar.progress(done, 100)
    assert capsys.readouterr().err == "This is long work, with roughly 3 minutes to go. Ctrl-C stops it.\n"
