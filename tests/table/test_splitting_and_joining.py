"""A split carries everything, and so does a join."""

import random
from collections import Counter

import pytest

import planner
from planner import AntagonistError
from planner.errors import StaleError
from planner.rules.registry import rule_set_names
from planner.table import aftermath, commands
from planner.table.shelf import Shelf
from tests.conformance.cases import CASES as RULE_SETS
from tests.support.building import CASES, antagonist, member, scenario
from tests.support.commands import any_command, any_table, take
from tests.support.encounters import any_encounter
from tests.support.mass import mass, sheet
from tests.support.table import Sat


def state_of(sat):
    """All that the table knows of each member."""
    fight, position = sat.play.fight, sat.play.position
    return {
        name: (
            fight.view(who),
            fight.standing(who),
            {key: each.value for key, each in fight.referee.gauges(who).items() if each.value},
            (position.notes.get(name), name in position.people, name in position.shown),
        )
        for who, name in enumerate(fight.names.members)
    }


def states_of(sats):
    return {name: state for sat in sats for name, state in state_of(sat).items()}


def two_pairs():
    places = {"a1": [0, 0], "a2": [40, 0], "b1": [1, 0], "b2": [41, 0]}
    own = {name: sheet(name, at=at, initiative=9 - n, health=20) for n, (name, at) in enumerate(places.items())}
    return mass([own["a1"], own["a2"], sheet("fallen", at=[39, 0])], [own["b1"], own["b2"]], blood_boost="fight")


def test_a_member_whose_health_comes_from_a_boost_fights_on():
    typed = "auto\nauto\nwound Wolf 8 lethal\nsplit 2\nquit\n"
    antagonist("play", CASES / "split-boost.toml", "--seed", 1, "--no-odds", typed=typed)
    (skirmish,) = (each for each in Sat.at("split-boost-1").skirmishes() if "Wolf" in state_of(each))
    wolf = skirmish.member("Wolf")
    assert (wolf.status, wolf.health, "Gauru" in wolf.notes, skirmish.view.turn) == ("fighting", 11, True, 2)


def test_a_split_in_mid_round_carries_the_round_and_all_that_is_on_each_member():
    sat = Sat(two_pairs(), ["a1", "a2", "b1", "b2"], dice="typed").overrule("fallen", status="down")
    while sat.view.turn == 1 or sat.view.up != "a2" or sat.question.topic != "action":
        sat.answer("Tie") if sat.question.topic == "throw" else sat.usual()
    sat.overrule("a2", gauges={"prone": 1, "physical raised": 2, "fears b1": 3}, note="on fire")
    sat.do(commands.Direct(side="B", order="never kill a2"))
    before = state_of(sat)
    first, second = sat.do(commands.Split(size=2)).skirmishes()
    assert [sorted(state_of(each)) for each in (first, second)] == [["a1", "b1"], ["a2", "b2", "fallen"]]
    assert [(each.view.turn, each.view.phase, each.view.up) for each in (first, second)] == [
        (2, "Everyman round", "b1"),
        (2, "Everyman round", "a2"),
    ]
    assert (state_of(first)["b1"], state_of(second)["fallen"]) == (before["b1"], before["fallen"])
    assert "physical 1/2" in state_of(first)["b1"][1]
    assert {"prone", "+2 Physical"} <= set(second.member("a2").notes)
    assert (second.view.sides[0].seats[0].note, str(second.view.sides[1].direction)[-13:]) == (
        "on fire",
        "never kill a2",
    )
    second.do(commands.Note(text="Rain"))
    assert state_of(sat.do(commands.Join())) == before


def test_a_join_brings_back_what_happened_in_each_skirmish_and_what_is_left_of_each_duration():
    sat = (
        Sat(two_pairs(), ["a1", "a2", "b1", "b2"])
        .overrule("a2", gauges={"stunned": 3})
        .overrule("fallen", status="down")
    )
    first, second = sat.do(commands.Split(size=2)).skirmishes()
    while first.catch_up().view.turn < 4:
        first.usual()
    for each in (first, second):
        each.do(commands.Add(what="bodyguard", side="B")).do(commands.Note(text=f"In {each.table.name}"))
    second.do(commands.Direct(side="B", order="take a2 alive")).overrule("b2", wounds={"normal": 5}, run_by="fast")
    sat.do(commands.Join()).reopen()
    assert (sat.view.turn, sat.gauge("a2", "stunned"), sat.member("b2").wounds["normal"]) == (4, 3, 5)
    assert (sat.member("a1"), sat.member("b1")) == (first.member("a1"), first.member("b1"))
    assert sat.play.fight.names.members[-2:] == ("Bodyguard", "Bodyguard 2")
    assert ("take a2 alive" in str(sat.view.sides[1].direction), "b2" in sat.play.position.people) == (True, False)
    assert all(f"In {each.table.name}" in aftermath.markdown_log(sat.play, {}) for each in (first, second))
    with pytest.raises(AntagonistError, match="joined back"):
        first.usual()
    assert sat.do(commands.Undo()).skirmishes()


def test_nobody_is_left_in_a_skirmish_whose_enemies_are_all_yet_to_arrive():
    sat = Sat(planner.load("coterie-vs-hunters"), policy="weakest", dice="typed").usual().answer(5, 4)
    parts = sat.do(commands.Add(what="thug x2", side="Hunters")).do(commands.Split(size=5)).skirmishes()
    for each in parts:
        assert len(state_of(each.catch_up())) <= 5
        assert (each.view.turn, each.question.topic in ("order", "spend")) == (1, True)
    assert sat.do(commands.Join()).question.text == "5 successes to spend. Who spends next?"


def pooled():
    return Sat(scenario(*([member(f"{side}{n}", health=20) for n in (1, 2)] for side in "ab")), dice="typed")


def test_a_real_roll_for_a_whole_side_is_shared_out():
    parts = pooled().usual().answer(5, 0).do(commands.Split(size=2)).skirmishes()
    assert sorted(each.play.fight.state.scene.sides[0].successes for each in parts) == [2, 3]


def test_answers_go_with_their_members_and_come_back():
    sat = pooled().answer("Withdraw").do(commands.Split(size=2))
    (own,) = (each for each in sat.skirmishes() if "a1" in state_of(each))
    own.table.do(commands.Note(text="Rain"))
    assert sat.do(commands.Join()).question.member == "a2"
    assert sat.usual().lines("declare")[0] == "a1 withdraws."


def test_a_split_fight_is_split_once_and_says_what_stops_a_join():
    sat = pooled()
    revision = sat.view.revision
    sat.do(commands.Split(size=2))
    for stale, error in ((revision, StaleError), (None, AntagonistError)):
        with pytest.raises(error):
            sat.table.do(commands.Split(size=2), stale)
    assert [each.state for each in Shelf().saved()] == ["split", "turn 1", "turn 1"]
    first = sat.skirmishes()[0].catch_up().usual()
    with pytest.raises(AntagonistError, match=f"Play {first.table.name} on to the start of a turn"):
        sat.do(commands.Join())


def test_the_terminal_splits_opens_and_joins():
    typed = "split 8\n\nopen 2\nwound Dace 1 normal\nopen whole\nopen 1\nnote Rain\njoin\nquit\n"
    ran = antagonist("play", "warehouse-brawl", "--policy", "weakest", "--no-odds", "--seed", 1, typed=typed)
    assert all(said in ran.out for said in ("skirmish-4-1: ", "Warehouse brawl, skirmish 2", "skirmishes are joined"))
    assert Counter(each.state for each in Shelf().saved()) == {"joined": 4, "turn 1": 1}


def test_a_split_that_cannot_be_saved_leaves_no_skirmish_behind(monkeypatch):
    sat = Sat(planner.load("street-brawl"), policy="weakest")

    def full(*_):
        raise AntagonistError("No space left on device.")

    monkeypatch.setattr("planner.files.journal.append_whole", full)
    with pytest.raises(AntagonistError, match="No space"):
        sat.do(commands.Split(size=4))
    assert (Shelf().names(), sat.question is None) == ([sat.table.name], False)


def wander(rng, sat, block, steps):
    for _ in range(steps):
        if (command := any_command(rng, sat, block)).do not in ("undo", "redo"):
            take(sat, command)


def toward(parts, state):
    """Without how each member stands toward those in other skirmishes, which only the whole fight knows."""

    def own(name, gauges):
        elsewhere = {other for each in parts if name not in each for other in each}
        return {key: each for key, each in gauges.items() if key.rpartition("_")[2] not in elsewhere}

    return {
        name: (view.wounds, view.status, view.at, rest, own(name, gauges))
        for name, (view, _, gauges, rest) in state.items()
    }


@pytest.mark.parametrize("rules", rule_set_names())
def test_a_split_followed_by_a_join_changes_no_members_state(rules):
    rng, block, seen = random.Random(16), RULE_SETS[rules].block, Counter()
    for seed in range(9):
        sat = any_table(rng, any_encounter(rules, (4, 4), seed), "random", seed)
        wander(rng, sat, block, rng.randint(0, 25))
        if sat.play.position.due or not sat.question:
            continue
        before, moment, question = state_of(sat), (sat.view.turn, sat.view.phase), sat.question
        try:
            sat.table.do(commands.Split(size=rng.choice((3, 4, 6))))
        except AntagonistError:
            continue
        parts = sat.skirmishes()
        names = [set(state_of(each)) for each in parts]
        assert sorted(name for each in names for name in each) == sorted(before)
        is_unmoved = all(
            len(each.play.history.head.lines) == 1 and (each.view.turn, each.view.phase) == moment for each in parts
        )
        if is_unmoved:
            assert toward(names, states_of(parts)) == toward(names, before)
            seen["carried"] += 1

        sat.table.do(commands.Join())
        assert (state_of(sat), sat.question) == (before, question)

        # Once a skirmish has been touched, the join moves every member back.
        sat.table.do(commands.Undo())
        for each in parts:
            each.table.do(commands.Undo())
            each.table.do(commands.Note(text="Touched"))
        if is_unmoved and sat.play.is_between_goes and sat.play.fight.pending.step != "spend":
            sat.table.do(commands.Join())
            assert state_of(sat) == before
            seen["moved back"] += 1
            sat.table.do(commands.Undo())
            for each in parts:
                each.table.do(commands.Undo())

        for each in parts:
            wander(rng, each, block, rng.randint(0, 12))
            while each.play.fight.pending and each.play.fight.pending.step not in ("declare", "prepare", "act"):
                each.table.do(commands.Delegate() if each.question else commands.Next())
        try:
            sat.table.do(commands.Join())
        except AntagonistError as error:
            assert "to the start of a turn" in str(error)  # noqa: PT017 (it is only sometimes refused)
            continue
        if len(sat.play.history.head.lines) == 1:
            played = {name: state[0].wounds for name, state in states_of(parts).items() if name in before}
            assert {name: sat.member(name).wounds for name in before} == played
            seen["played"] += 1
        wander(rng, sat.reopen(), block, 6)
    assert min(seen[each] for each in ("carried", "moved back", "played")) >= 3, seen
