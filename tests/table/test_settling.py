"""Playing on with nobody asked, and what there is to read aloud."""

import re

import pytest

import planner
from planner.core.events import Cue
from planner.errors import AntagonistError
from planner.table import aftermath, commands, telling
from planner.table.odds import Chances
from planner.table.views import players_view
from tests.support.mass import mass, sheet
from tests.support.table import Sat

FIGHTS = ["street-brawl", "elder-and-bodyguards", "car-park-gunfight"]


def lines_in(sat):
    return [line for step in sat.play.history.head.timeline() for line in step.lines]


@pytest.mark.parametrize("name", FIGHTS)
def test_a_turn_and_then_the_fight_are_settled_and_each_can_be_undone(name):
    sat = Sat(planner.load(name), policy="fast", dice="typed")
    before = sat.play.position
    assert sat.do(commands.Settle(until="turn")).play.fight.turn == 2
    second = sat.play.position
    assert sat.do(commands.Settle()).reopen().play.fight.pending is None
    assert sat.lines("end")
    assert sat.do(commands.Undo()).play.position == second
    assert sat.do(commands.Undo()).play.position == before


@pytest.mark.parametrize("name", FIGHTS)
def test_a_party_with_powers_and_hunger_is_settled_too(name):
    sat = Sat(planner.load(name, party="neonates"), policy="weakest").do(commands.Settle())
    (cost,) = sat.lines("cost")
    assert (cost.startswith("The cost: "), "Rouse" in cost) == (True, False)


def test_the_cost_is_what_the_party_has_lost_and_answers_that_were_given_stand():
    sat = Sat(planner.load("car-park-gunfight"), policy="fast")
    had = {name: sat.gauge(name, "willpower") for name in sat.play.position.people}
    sat.do(commands.Point(member="Reyes", x=9, y=3)).do(commands.Usual(members=["Reyes"])).do(commands.Settle())
    assert "Reyes will move to (9, 3)." in sat.lines("declare")
    (cost,) = sat.lines("cost")
    for name, willpower in had.items():
        said = re.search(rf"{name} [^.]*spent (\d+) Willpower", cost)
        assert int(said[1] if said else 0) == willpower - sat.gauge(name, "willpower")
    with pytest.raises(AntagonistError, match="no such move"):
        sat.do(commands.Veto(member="Dutch", step=sat.play.step.number - 1))


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("street-brawl", ["declare"]),
        ("elder-and-bodyguards", ["retest", "press", "burst"]),
        ("car-park-gunfight", ["willpower"]),
    ],
)
def test_one_who_never_spends_keeps_its_willpower_when_the_fight_is_settled(name, steps):
    def spent(answers):
        sat = Sat(planner.load(name), policy="fast").do(commands.Standing(answers=answers))
        return "Willpower" in sat.do(commands.Settle()).lines("cost")[0]

    assert (spent({}), spent(dict.fromkeys(steps, "never"))) == (True, False)


def test_of_one_who_is_hidden_in_a_settled_turn_players_learn_only_where_it_comes_into_sight():
    own, lurker = sheet("Ada", at=[0, 0]), sheet("Lurker", at=[30, 0])
    sat = Sat(mass([own], [lurker]), people=["Ada"], policy="fast").overrule("Lurker", gauges={"hidden": 1})
    lines = lines_in(sat.do(commands.Settle(until="turn")))
    moves = [line for line in lines if line.member == "Lurker" and "moves to" in line.text]
    assert not sat.gauge("Lurker", "hidden")
    assert [line.for_players for line in moves] == ["", "Lurker moves to (24, 0)."]


def test_a_skirmish_of_npcs_is_played_out_when_the_others_are_joined():
    loaded = planner.load("street-brawl")
    sat = Sat(loaded, people=[loaded.sides[0].members[0].name], policy="fast").do(commands.Split(size=4))
    (own,) = [each for each in sat.skirmishes() if each.play.position.people]
    own.do(commands.Settle())
    sat.do(commands.Join())
    assert [
        each.play.fight.pending
        for each in map(Sat.at, (f"{loaded.name}-skirmish-{n}-1".lower().replace(" ", "-") for n in (1, 2)))
    ] == [None, None]


@pytest.mark.parametrize("name", FIGHTS)
def test_npcs_moves_have_fiction_and_each_turn_a_summary_that_players_may_hear(name):
    sat = Sat(planner.load(name), policy="fast").do(commands.Settle())
    lines, people = lines_in(sat), sat.play.position.people
    moves = [line for line in lines if line.type in ("spend", "attack") and not line.text.startswith(" ")]
    assert all(bool(line.fiction) == (line.member not in people) for line in moves)
    assert len({line.fiction.replace(line.member, "") for line in moves if line.fiction}) > 2
    summaries = [line for line in lines if line.type == "summary"]
    assert [line.turn for line in summaries] == list(range(1, sat.play.fight.turn + 1))
    assert all(2 <= len(line.text.split("\n")) <= 3 for line in summaries)
    for out in (line for line in lines if line.type == "out"):
        assert out.member in summaries[out.turn - 1].text.split("\n")[0]
    assert summaries[-1].text in [told.text for told in players_view(sat.play).told]


def test_every_phrase_names_its_member():
    fight = Sat(planner.load("street-brawl")).play.fight
    for kind, phrases in telling._phrases().items():
        said = {telling.fiction_of(Cue(kind, "Marlo", "Bo", "Awe"), fight, n) for n in range(len(phrases))}
        assert len(said) == len(phrases)
        assert all("Marlo" in each and each.endswith(".") for each in said)


def test_the_debrief_names_the_largest_swings_in_order():
    sat = Sat(planner.load("street-brawl", options={"max_turns": 5}), policy="weakest", dice="typed")
    for _ in range(2):
        sat.do(commands.Settle(until="turn"))
    odds = {turn: Chances({"Regulars": chance}, 100, 0.1) for turn, chance in enumerate((0.5, 0.52, 0.9), 1)}
    (point,) = aftermath.turning_points(sat.play, odds)
    assert point.startswith("In turn 2, the odds for Regulars went from 52% to 90%. " + sat.lines("summary")[1][:8])
