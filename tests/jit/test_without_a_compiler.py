"""When compiling fails, or a kernel will not load, everything goes on in plain Python."""

import os
import subprocess
import sys

import pytest

import planner
from planner.analysis.planning.party import party_names
from planner.diagnostics import say_once
from planner.rules.registry import lay_out
from planner.sim import kernels
from planner.sim.arrivals import Arrivals
from planner.sim.compiled import _policy
from planner.sim.many_fights import Bulk
from planner.sim.one_fight import Agents
from planner.table import commands
from planner.table.background import Moment
from planner.table.odds import _play_on
from tests.support.building import document, member, read
from tests.support.table import Sat


def duel(**keys):
    return read(
        document({"players": True, "members": [member("a", health=3)]}, {"members": [member("b", health=3)], **keys})
    )


@pytest.fixture
def break_it(monkeypatch):
    def broken():
        monkeypatch.setattr(kernels, "_loaded", {})
        monkeypatch.setattr(kernels, "_failures", [])
        monkeypatch.setattr("planner.jit.kernels._find_or_compile", lambda *_: 1 / 0)
        say_once.cache_clear()

    return broken


@pytest.mark.parametrize("library", ["numba", "llvmlite"])
def test_a_library_that_will_not_load_gets_one_line(tmp_path, library):
    (tmp_path / f"{library}.py").write_text('raise OSError("DLL load failed\\nand more")')
    command = [
        sys.executable,
        "-c",
        "from planner.cli.main import main; main()",
        "simulate",
        "the-cellar",
        "--fights",
        "2",
    ]
    places = {"PYTHONPATH": str(tmp_path), "ANTAGONIST_CACHE": str(tmp_path / "cache")}
    ran = subprocess.run(command, capture_output=True, text=True, env=os.environ | places, check=True)
    assert ran.stderr.count("could not be compiled (OSError: DLL load failed), so") == 1
    assert ("2 fights" in ran.stdout, "and more" in ran.stderr) == (True, False)


@pytest.mark.studied
def test_every_kind_of_work_goes_on_with_fewer_fights(break_it, capsys):
    break_it()
    odds = planner.simulate(duel(), jobs=1)
    assert (odds.fights, odds.study) == (200, None)
    assert planner.balance(duel(), win=0.6, shape="original", jobs=1).odds.fights == 200
    assert planner.night([duel(), duel()], jobs=1).odds.fights <= 200
    plan = planner.plan(duel(orders=[{"never_kill": "a"}]), "B", policies="master", successes=2)
    assert 0 < plan.order_costs[0].fights <= 40
    assert capsys.readouterr().err.count("could not be compiled (ZeroDivisionError") == 1


def test_the_table_has_odds_and_says_why_they_are_rough(break_it, monkeypatch):
    sat = Sat(duel(), policy="weakest").overrule("a", wounds={"lethal": 2}).do(commands.Note(text="Rain"))
    monkeypatch.setattr("planner.table.odds._MOST_FIGHTS", 30)
    monkeypatch.setattr("planner.table.odds._PLAIN_SECONDS", 1000)
    monkeypatch.setattr("planner.table.odds._SECONDS", 1000)
    moment = Moment(duel(), sat.play.position.policies, sat.play.position.fight)
    usual = _play_on(moment)
    break_it()
    plain = _play_on(moment)
    assert (plain.wins, "could not be compiled" in plain.caveats) == (usual.wins, True)


def test_a_worn_party_leaves_a_plain_fight_as_it_does_a_compiled_one(break_it):
    loaded = planner.load("street-brawl")
    fresh, agents = Arrivals.fresh(lay_out(loaded), party_names(loaded)), Agents(loaded, "weakest", "")
    usual = Bulk(lay_out(loaded), agents, arrivals=fresh).play(1, 0, 5, True)
    break_it()
    plain = Bulk(lay_out(loaded), agents, arrivals=fresh).play(1, 0, 5, True)
    assert [each.tolist() for each in plain] == [each.tolist() for each in usual]


def test_rough_odds_come_first_while_the_rules_are_compiled(monkeypatch, tmp_path):
    monkeypatch.setenv("ANTAGONIST_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(kernels, "_compile_behind", (behind := []).append)
    monkeypatch.setattr("planner.table.odds._MOST_FIGHTS", 3)
    rough = _play_on(Moment(duel(), {"A": "fast", "B": "fast"}, may_be_rough=True))
    assert (rough.is_rough, "being compiled" in rough.caveats, kernels.compile_failure()) == (True, True, "")
    assert len(behind[0]) == 2


def test_the_process_that_must_answer_ctrl_c_leaves_compiling_to_another(monkeypatch, tmp_path):
    monkeypatch.setenv("ANTAGONIST_CACHE", str(tmp_path / "empty"))
    monkeypatch.setattr(kernels, "_loaded", {})
    monkeypatch.setattr(kernels, "_failures", [])
    monkeypatch.setattr("planner.jit.compiler.compile_rule", lambda *_: 1 / 0)
    kernel = Agents(duel(), "random", "").policies[0].kernel
    (code,) = kernels.load([kernels.Wanted(_policy, (lay_out(duel()).MACHINE, kernel))], lambda: None)
    assert code.address


def test_no_other_process_compiles_for_a_cache_that_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: started.append(os.environ["ANTAGONIST_CACHE"]))
    started = []
    for folder in (tmp_path / "file" / "cache", tmp_path / "cache"):
        monkeypatch.setenv("ANTAGONIST_CACHE", str(folder))
        kernels._helper_for.__wrapped__(()).join()
    assert started == [str(tmp_path / "cache")]
