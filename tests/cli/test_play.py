"""The table in the terminal."""

import json

import pytest

import planner
from planner.rules.registry import rule_set_names
from tests.conformance.cases import CASES
from tests.support.building import FIGHTS, antagonist, document, member

DUEL = FIGHTS / "collective-duel.toml"


def play(*arguments, typed):
    seed = () if "--resume" in arguments else ("--seed", 1)
    ran = antagonist("play", *seed, *arguments, "--no-odds", typed="".join(f"{line}\n" for line in typed))
    assert (ran.code, ran.err) == (0, "")
    return ran.out


@pytest.mark.parametrize("rules", rule_set_names())
def test_a_whole_fight_on_defaults(rules):
    shown = play(CASES[rules].encounter, "--seed", 2, "--policy", "fast", typed=[""] * 3000)
    assert "Victory for" in shown.splitlines()[-2]


def test_typed_dice_an_overruling_and_what_is_taken_away(tmp_path):
    answers = ["what", "cap 8", "x", "3", "2", "", "", "wound B1 7 lethal", "1", "1", "0", "blade"]
    answers += [f"log {tmp_path / 'log.md'}", f"survivors {tmp_path / 'next.toml'}", f"log {tmp_path / 'next.toml'}"]
    shown = play(DUEL, "--side", "A", "--typed", typed=answers)
    for said in (
        "Roll for A: 5 dice (8+), 10s again.",
        "B1 takes 3 lethal",
        "Victory for A after 2 turns.",
        "exists already",
    ):
        assert said in shown
    assert "## Turn 2" in (tmp_path / "log.md").read_text()
    assert planner.load(tmp_path / "next.toml").sides[0].members[0].wounds == {"lethal": 2}


def test_typed_throws():
    shown = play(FIGHTS / "mass-stock.toml", "--side", "A", "--typed", typed=["", "1"] * 100)
    assert ("Throw: A1 against B1" in shown, "Victory for" in shown) == (True, True)


def test_the_enemys_choices_stay_hidden_and_the_fight_resumes():
    shown = play(DUEL, "--side", "B", typed=["add thug x2 to A", "status", "why", "quit"])
    assert "Thug 2 joins the fight" in shown
    assert "takes cap" not in shown
    assert "turn 1" in play(typed=[])
    assert "Thug 2 takes cap" in play("--resume", "last", typed=[""])


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        (["hint"], "Okafor will"),
        (["same", "why"], "dice against a Dodge that wears down from"),
        (["auto", "undo", "redo"], "Back in turn 1"),
        (["same", "veto dutch"], "vetoes a move of Dutch's"),
        (["same", "change Dutch"], "Dutch: first action"),
        (["set Street tough 1 willpower 9", "status"], "Willpower 9"),
        (["set Pim down"], "Pim is down"),
        (["remove Pim"], "Pim has fled"),
        (["note Pim: on fire", "status"], "Willpower 3, on fire"),
        (["note the lights fail"], "Note: the lights fail"),
        (["place Pim 3.5 -2"], "at (3.5, -2)"),
        (["last Okafor"], "goes last"),
        (["seat Okafor fast"], "Lindqvist: first action"),
        (["pause on", "seat Police fast"], "Enter to go on"),
        (["seat Police fast"], "Victory for"),
        (["more"], "Withdraw"),
        (["settle turn"], "The cost: "),
        (["standing all willpower never", "standing"], "Okafor: willpower never"),
        (["dice shared", "same"], "a pair of 10s"),
        (["split 5"], "skirmish-2-1"),
        (["finish Crew"], "Victory for Crew"),
        (["map"], "() Police, [] Crew. They span 27 by 17 m."),
        (["same", "graph"], "acts on"),
        (["odds"], "The odds are off."),
        (["wound Pim"], 'Write "wound NAME'),
        (["add gunman"], 'Write "add BLOCK'),
        (["99"], "Type a number from 1 to"),
    ],
)
def test_each_command(typed, said):
    assert said in play("car-park-gunfight", "--seed", 1, "--policy", "fast", typed=typed).partition("== Turn 1 ==")[2]


def test_a_policy_that_cannot_choose_can_be_replaced():
    shown = play("street-brawl", "--policy", "perfect", typed=["seat Gang fast"])
    assert "Big Oona: cap" in shown.partition("too large to solve")[2]


def test_a_single_member_can_be_run():
    shown = play("street-brawl", "--member", "teo", "--policy", "fast", typed=[""] * 3)
    assert ("Teo: cap" in shown, "Big Oona: cap" in shown) == (True, False)


def test_names_and_notes_stay_text(tmp_path):
    path, name = tmp_path / "s.json", "[/bold] :smile: [red]x"
    path.write_text(json.dumps(document([member(name)], [member("b")])))
    shown = play(path, typed=["note \x1b[2J", "wound \x1b[2J none", ""])
    assert (f"{name}: cap" in shown, "\x1b" in shown) == (True, False)
