"""Nothing is lost."""

import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.errors import SaveError, StaleError
from planner.files.journal import Journal, changed, changes_between
from planner.rules.mass.state import FOR_THE_FIGHT
from planner.rules.registry import rule_set_names
from planner.sim.one_fight import Agents
from planner.table import commands
from planner.table.history import SAVE_FORMAT
from planner.table.shelf import Shelf
from planner.table.table import Table
from tests.support.building import FIGHTS, antagonist, member, scenario
from tests.support.table import Sat

documents = st.recursive(
    st.integers(0, 2) | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner),
)


@given(*[st.dictionaries(st.sampled_from("abc"), documents)] * 2)
def test_changes_turn_one_document_into_the_other_and_leave_it_alone(old, new):
    before = repr(old)
    assert (changed(old, list(changes_between(old, new))), repr(old)) == (new, before)


@pytest.fixture
def sat():
    return Sat(scenario([member("a1"), member("a2")], [member("b", health=30)]), policy="weakest").usual(2).answer(0)


def test_a_fight_opens_without_solving_or_rolling(sat, monkeypatch):
    view = sat.view
    monkeypatch.setattr(Agents, "decide", None)
    monkeypatch.setattr("planner.rules.common.fight.Fight._advance", None)
    assert sat.reopen().view == view
    assert sat.do(commands.Undo()).do(commands.Redo()).question == view.question


def test_a_torn_last_record_loses_only_that_step(sat):
    whole = sat.table.path.read_bytes()
    last = whole.rindex(b"\n", 0, -1) + 1
    for kept in (last + 1, (last + len(whole)) // 2, len(whole) - 2):
        sat.table.path.write_bytes(whole[:kept])
        assert sat.reopen().question.member == "a1"
        assert sat.table.path.read_bytes() == whole[:kept]
        assert sat.answer(0).table.path.read_bytes() == whole
        assert max(sat.table.path.parent.glob("*.bak")).read_bytes() == whole[:kept]


@pytest.mark.parametrize(
    "resave",
    [
        bytes.rstrip,
        lambda data: data.replace(b"\n", b" \r\n") + b"\r\n",
        lambda data: data.replace(b"\n", b"\r"),
        lambda data: data.decode().encode("utf-8-sig"),
        lambda data: data.decode().encode("utf-16"),
    ],
)
def test_a_file_that_an_editor_has_saved_loses_nothing(sat, resave):
    view, other = sat.view, Sat.at(sat.table.name)
    sat.table.path.write_bytes(edited := resave(sat.table.path.read_bytes()))
    assert (sat.reopen().view, Shelf().saved()[0].state) == (view, "turn 2")
    assert sat.answer(0).view == sat.reopen().view == other.view != view
    assert [each.read_bytes() for each in sat.table.path.parent.glob("*.bak")] == [edited]


@pytest.mark.parametrize(
    ("damage", "said"),
    [
        (lambda data: data.replace(b'"health":30', b'"health":31', 1), "line 1 fails its check"),
        (lambda data: data[:-20] + b"?" + data[-19:], "fails its check"),
        (lambda data: b"\n".join(data.split(b"\n")[:1] + data.split(b"\n")[2:]), "line 2 makes no sense"),
        (lambda data: b"\n".join(data.split(b"\n")[:4] + data.split(b"\n")[5:]), "line 5 makes no sense"),
        (lambda data: b"", "holds no step"),
        (lambda data: b"\x89PNG\n\x00", "not a saved fight"),
    ],
)
def test_a_damaged_file_is_reported_and_left_untouched(sat, damage, said):
    path = sat.table.path
    path.write_bytes(damaged := damage(path.read_bytes()))
    ran = antagonist("play", "--resume", path.stem, "--no-odds", typed="\n" * 5)
    assert (ran.code, said in ran.err, path.read_bytes()) == (2, True, damaged)
    assert path.stem in antagonist("play").out


def test_a_newer_format_is_refused(tmp_path):
    Journal(path := tmp_path / "new.fight").append([{"format": SAVE_FORMAT + 1}])
    with pytest.raises(SaveError, match="newer Antagonist"):
        Table(path)


def full(_):
    raise OSError(28, "No space left on device")


def test_a_full_disk_leaves_no_file_to_be_in_the_way(sat, monkeypatch, tmp_path):
    typed = f"survivors {tmp_path / 'after.toml'}\n"
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert "No space left" in antagonist("play", "street-brawl", "--no-odds").err
        assert "No space left" in antagonist("play", "--resume", "last", "--no-odds", typed=typed).out
    assert Shelf().names() == [sat.table.name]
    assert "Wrote" in antagonist("play", "--resume", "last", "--no-odds", typed=typed).out


def test_an_empty_file_is_not_the_last_fight(sat):
    sat.table.path.with_stem("empty").touch()
    assert f"saved as {sat.table.name}" in antagonist("play", "--resume", "last", "--no-odds").out


def test_a_step_that_cannot_be_written_is_not_taken(sat, monkeypatch):
    view, on_disk = sat.view, sat.table.path.read_bytes()

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(SaveError, match="No space left"):
            sat.answer(0)
    assert (sat.view, sat.table.path.read_bytes()) == (view, on_disk)
    assert sat.answer(0).view != view


def test_two_windows_follow_each_other_and_a_stale_command_is_refused(sat):
    other, revision = Table(sat.table.path), sat.view.revision
    other.do(commands.Note(text="once"), revision)
    for table in (other, sat.table):
        with pytest.raises(StaleError):
            table.do(commands.Note(text="once"), revision)
    assert sat.lines("note") == ["Note: once"]


@pytest.mark.parametrize(
    ("rules", "turn", "asked", "wounds"),
    [("collective", 2, "a1", 10), ("mass", 2, "a1", 5), ("opposed", 2, "a1", 10)],
)
def test_a_format_1_saved_fight_opens_whole_and_plays_on(rules, turn, asked, wounds):
    """Neither the samples nor these figures may change."""
    sat = opened(f"format-1-{rules}")
    marked = sum(sum(view.wounds.values()) for view in sat.play.fight.members())
    assert (sat.view.turn, sat.question.member, marked, sat.view.can_redo) == (turn, asked, wounds, True)
    sat.do(commands.Redo()).do(commands.Arrange(dice="rolled"))
    while sat.view.turn == turn and sat.question:
        sat.usual()
    while sat.view.can_undo:
        sat.do(commands.Undo())
    assert sat.view.turn == 1


@pytest.mark.parametrize("name", sorted(path.stem for path in (FIGHTS / "in-mid-step").glob("*.fight")))
def test_a_format_1_fight_that_was_left_in_mid_step_opens_as_it_stood(name):
    """Beside each is what the release showed for it."""
    sat, stood = opened(f"in-mid-step/{name}"), json.loads((FIGHTS / "in-mid-step" / f"{name}.json").read_text())
    members = {each.name: [each.status, each.wounds, each.at and list(each.at)] for each in sat.play.fight.members()}
    stood["question"] = stood["question"].replace(" has 2 against 2 for b2. Roll", ": roll")
    assert {"turn": sat.view.turn, "question": sat.question.text, "members": members} == stood
    assert sat.play.position.shown == ["a1", "a2"]
    sat.do(commands.Note(text="Rain")).overrule("a1", note="soaked")
    assert sat.question.text == stood["question"]
    while sat.view.turn <= stood["turn"] and sat.question:
        sat.do(commands.Delegate())
    assert sat.view == sat.reopen().view


def opened(name):
    sat = Sat(scenario([member("a")], [member("b")]), policy="weakest")
    sat.table = Table(shutil.copyfile(FIGHTS / f"{name}.fight", Shelf().folder / "sample.fight"))
    return sat


@pytest.mark.parametrize("rules", rule_set_names())
def test_a_format_2_saved_fight_opens_whole_and_plays_on(rules):
    sat = opened(f"format-2-{rules}")
    assert (sat.view.turn, sat.play.history.scenario.options.max_turns, sat.lines("note")) == (2, None, ["Note: Rain."])
    while sat.view.turn == 2 and sat.question:
        sat.usual()
    while sat.view.can_undo:
        sat.do(commands.Undo())
    assert sat.view.turn == 1


@pytest.mark.parametrize(("version", "blood_boost", "limits_costs"), [(1, "fight", 0), (2, "challenge", 1)])
def test_a_mass_combat_goes_on_under_the_blood_rules_that_it_was_begun_with(version, blood_boost, limits_costs):
    play = opened(f"format-{version}-mass").play
    scene = play.fight.state.scene
    assert (play.history.scenario.options.blood_boost, scene.limits_costs) == (blood_boost, limits_costs)
    assert (scene.blood_boost == FOR_THE_FIGHT) == (version == 1)


@pytest.mark.parametrize("version", range(1, SAVE_FORMAT + 1))
def test_there_is_a_sample_for_every_rule_set(version):
    assert len(list(FIGHTS.glob(f"format-{version}-*.fight"))) == len(rule_set_names())
