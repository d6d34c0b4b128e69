"""A ruling is a fact, and stands until it is undone. So does whatever people have typed, while it is valid."""

import random
from collections import Counter
from dataclasses import replace

import pytest

import planner
from planner import AntagonistError
from planner.rules.registry import rule_set_names
from planner.table import commands
from tests.conformance.cases import CASES
from tests.support.building import attack, member, scenario
from tests.support.commands import any_command, any_table, take
from tests.support.mass import mass, sheet
from tests.support.opposed import fighter, gun, opposed
from tests.support.table import Sat


def trios(**options):
    return scenario(*([member(f"{side}{n}", health=20) for n in (1, 2, 3)] for side in "ab"), **options)


def test_rulings_and_real_rolls_outlive_a_veto():
    sat = Sat(planner.load("coterie-vs-hunters"), dice="typed").usual()
    rolls = []
    while sat.question.topic == "roll":
        rolls.append(sat.question.text)
        sat.answer(min(3, sat.question.high))
    declared = [line for line in sat.lines("declare") if line.split()[0] in sat.play.position.people]
    (vetoed,) = (line for line in sat.lines("declare") if line.startswith("Pike"))
    sat.overrule("Isaura", wounds={"bashing": 1}).do(commands.Note(text="Rain"))
    sat.do(commands.Add(what="thug x2", side="Hunters")).do(commands.Direct(side="Hunters", order="never kill Isaura"))
    before = sat.play.position

    sat.do(commands.Veto(member="Pike")).reopen()
    assert vetoed not in sat.lines("declare")
    assert set(declared) <= set(sat.lines("declare"))
    assert (sat.member("Isaura").wounds["bashing"], sat.lines("note")) == (1, ["Note: Rain"])
    assert {"Thug 1", "Thug 2"} <= set(sat.play.fight.names.members)
    assert "never kill Isaura" in str(sat.view.sides[1].direction)
    (lapsed,) = (line for line in sat.lines("overrule") if "no longer applies" in line)
    assert sat.question.topic == "roll"
    assert [roll.split(":")[0] for roll in rolls if roll in lapsed] == [sat.question.text.split(":")[0]]
    assert sat.do(commands.Undo()).play.position == before


def test_only_the_roll_whose_pool_changed_is_asked_for_again():
    foe = member("b", attack(9, name="Axe"), attack(6, name="Knife"), attack(2, name="Kick"), health=20, defense=0)
    sat = Sat(scenario([member("a", health=20)], [foe]), policy="fast", dice="typed").usual().answer(2, 4)
    sat.answer("Blade", 1)
    assert (sat.view.turn, sat.lines("declare")[1]) == (2, "b takes cap 9 (Axe).")
    sat.do(commands.Veto(member="b", step=next(told.step for told in sat.view.told if "cap 9" in told.text)))
    assert sat.lines("declare")[1] == "b takes cap 6 (Axe or Knife)."
    assert sat.question.text.startswith("Roll for B")
    assert sat.lines("overrule")[-1].endswith('Successes: 4" no longer applies, as it has changed.')
    assert (sat.answer(3).view.turn, sat.lines("spend")[0]) == (2, "a spends 1: Blade on b.")


def test_each_veto_gives_the_next_best_move_until_there_is_none():
    foe = member("b", attack(9, name="Axe"), attack(6, name="Knife"), health=20, defense=0)
    sat, moves = Sat(scenario([member("a", health=20)], [foe]), policy="fast", dice="typed").usual(), []
    for _ in range(3):
        moves.append(sat.do(commands.Veto(member="b")).lines("declare")[1])
    assert moves == ["b takes cap 6 (Axe or Knife).", "b dodges.", "b withdraws."]
    with pytest.raises(AntagonistError, match="no other move"):
        sat.do(commands.Veto(member="b"))


@pytest.mark.parametrize(
    ("loaded", "kind", "next_best"),
    [
        (
            opposed([fighter("a")], [fighter("b", gun(pool=9), gun(pool=7) | {"name": "Derringer"})]),
            "declare",
            "Derringer",
        ),
        (
            mass(
                [sheet("a")],
                [
                    sheet(
                        "b",
                        actions=[{"name": n, "pool": p, "damage": "normal"} for n, p in (("Axe", 12), ("Club", 11))],
                        initiative=20,
                    )
                ],
            ),
            "attack",
            "Club",
        ),
    ],
)
def test_with_one_target_a_vetoed_attack_gives_way_to_another_weapon(loaded, kind, next_best):
    sat = Sat(loaded, policy="fast", dice="typed")
    while not sat.lines(kind):
        sat.usual()
    assert next_best not in sat.lines(kind)[-1]
    assert next_best in sat.do(commands.Veto(member="b")).lines(kind)[-1]


def test_a_later_veto_and_a_later_change_outlive_an_earlier_veto():
    sat = Sat(trios(), policy="fast", dice="typed").usual().answer(0, 9)
    first_cap = next(told for told in sat.view.told if told.type == "declare" and told.npc == "b3")
    sat.do(commands.Veto(member="b1", by_hand=True)).answer("Blade", "a3", 1)
    sat.do(commands.Veto(member="b3", step=first_cap.step))
    while sat.view.turn == 1:
        sat.answer(0 if sat.question.text.startswith("Roll for A") else min(9, sat.question.high))
    assert {"b3 dodges.", "b1 spends 1: Blade on a3."} <= set(sat.lines("declare", "spend"))


def test_rulings_wait_for_a_move_that_is_changed_by_hand_and_are_then_put_back():
    sat = Sat(trios(), policy="fast", dice="typed").usual().overrule("a1", wounds={"lethal": 2})
    sat.do(commands.Veto(member="b1", by_hand=True)).reopen()
    assert "1 later ruling will be put back" in sat.lines("overrule")[-1]
    assert sat.answer("Dodge").member("a1").wounds["lethal"] == 2


def test_a_ruling_that_keeps_the_fight_going_is_not_lost_when_the_veto_would_end_it():
    foes = [member("b", attack(9, name="Axe"), health=2, defense=0)]
    sat = Sat(scenario([member("a", health=20)], foes), policy="weakest", dice="shared").usual().answer(1)
    sat.answer("Blade").do(commands.Add(what="thug", side="B"))
    sat.do(commands.Veto(member="b", step=next(told.step for told in sat.view.told if told.npc)))
    assert "Thug" in sat.play.fight.names.members


RULINGS = [
    commands.Overrule(member="b1", wounds={"lethal": 1}),
    commands.Overrule(member="b1", run_by="weakest"),
    commands.Add(what="thug", side="B"),
    commands.Direct(side="B", order="never kill a1"),
    commands.Arrange(sides={"B": "weakest"}),
]


@pytest.mark.parametrize("ruling", RULINGS, ids=lambda each: each.do)
def test_a_ruling_keeps_the_declarations_that_have_been_given(ruling):
    sat = Sat(trios(), policy="fast").answer("Dodge", "Withdraw").do(ruling).reopen()
    assert sat.question.member == "a3"
    assert sat.usual().lines("declare")[:2] == ["a1 dodges.", "a2 withdraws."]


def test_a_ruling_keeps_what_another_side_of_people_has_sealed():
    loaded = scenario([member("a")], [member("b1"), member("b2")])
    sat = Sat(loaded, ["a", "b1", "b2"]).answer("Withdraw", "Dodge").overrule("a", wounds={"lethal": 1})
    assert sat.question.member == "b2"
    assert sat.usual().lines("declare")[:2] == ["a withdraws.", "b1 dodges."]


def test_mid_spend_only_the_answer_that_a_ruling_made_illegal_is_asked_again():
    sat = Sat(trios(), policy="fast", dice="typed").usual().answer(9, 0)
    sat.answer("a1", "Blade", "b1", 2, "a2", "Blade", "b2", 3).overrule("b1", status="dead")
    assert sat.question.text == "a1: target"
    assert sat.answer("b3").question.member == "a3"
    assert sat.answer("Pass").lines("spend") == ["a1 spends 2: Blade on b3.", "a2 spends 3: Blade on b2."]


def test_a_ruling_keeps_half_of_a_real_roll():
    sat = Sat(scenario([member("a", attack(1))], [member("b", defense=9)]), policy="weakest", dice="typed")
    sat.usual().do(commands.Arrange(dice="shared")).answer(0).overrule("b", wounds={"lethal": 1})
    assert sat.lines("roll")[0].startswith("Roll for A")


def test_doing_what_a_hint_says_leaves_other_players_answers_alone():
    sat = Sat(trios(), policy="fast", dice="typed").answer("Withdraw")
    assert {line.member for line in sat.table.hint()} == {"a2", "a3"}
    assert sat.do(commands.Delegate()).lines("declare")[0] == "a1 withdraws."
    sat.answer(9, 0).answer("a3", "Blade", "b2", 1).do(commands.Delegate())
    assert sat.lines("spend")[0] == "a3 spends 1: Blade on b2."


def with_damage_to_come():
    sat = Sat(opposed([fighter("a")], [fighter("b1"), fighter("b2")]), policy="weakest", dice="typed")
    sat.answer("Sword", "b1", "Sword", "b2")
    while not sat.gauge("b1", "aggravated_to_come"):
        sat.answer(8 if sat.question.member == "a" and sat.question.topic == "roll" else 0)
    return sat


def test_setting_a_wound_keeps_the_damage_that_is_waiting_for_the_turns_end():
    sat = with_damage_to_come()
    waiting = sat.gauge("b1", "aggravated_to_come")
    assert sat.overrule("b1", wounds={"superficial": 1}).gauge("b1", "aggravated_to_come") == waiting
    assert sat.overrule("b1", gauges={"aggravated to come": 2}).gauge("b1", "aggravated_to_come") == 2


@pytest.mark.parametrize("ending", [commands.Finish(winner="A"), commands.Overrule(member="a", status="fled")])
def test_a_fight_that_a_ruling_ends_lands_that_turns_damage(ending):
    hit = with_damage_to_come().do(ending).member("b1")
    assert (hit.status != "fighting", sum(hit.wounds.values())) == (True, hit.health)


def test_ending_a_collective_fight_lands_the_spends_that_are_sealed():
    sat = Sat(scenario([member("a")], [member("b")]), ["a", "b"], dice="typed").usual(2).answer(3, 1)
    assert sat.answer("Blade", 3).do(commands.Finish()).member("b").wounds["lethal"] == 3


@pytest.mark.parametrize("rules", rule_set_names())
def test_one_who_is_ruled_down_does_not_get_up_for_a_change_of_wounds(rules):
    sat = Sat(planner.load(CASES[rules].encounter), policy="weakest")
    name = sat.play.fight.names.members[-1]
    assert sat.overrule(name, status="down").overrule(name, wounds={"aggravated": 1}).member(name).status == "down"


def with_powers():
    powers = [
        {"name": name, "pool": 20, "effect": effect, "category": "social", **keys}
        for name, effect, keys in (("Gaze", "fear", {"resist": "social"}), ("Majesty", "majesty", {}))
    ]
    loaded = mass([sheet("a", initiative=1)], [sheet("Lady B", actions=powers, initiative=20)])
    sat = Sat(loaded, ["a", "Lady B"], dice="typed")
    while sat.question.topic != "action":
        sat.usual()
    return sat


def test_fear_is_shown_and_can_be_lifted():
    sat = with_powers().answer("Gaze", "Lady B wins")
    while not sat.lines("condition"):
        sat.usual()
    assert "fears Lady B" in sat.member("a").notes
    assert "fears Lady B" not in sat.overrule("a", gauges={"fears Lady B": 0}).member("a").notes


def test_majesty_and_a_failed_test_against_it_are_shown_and_can_be_lifted():
    sat = with_powers().answer("Majesty")
    while not sat.lines("result"):
        sat.answer("a loses") if sat.question.topic == "throw" else sat.usual()
    assert ("Majesty" in sat.member("Lady B").notes, "awed by Lady B" in sat.member("a").notes) == (True, True)
    sat.overrule("Lady B", gauges={"majesty": 0}).overrule("a", gauges={"awed by Lady B": 0})
    assert not {"Majesty", "awed by Lady B"} & {*sat.member("Lady B").notes, *sat.member("a").notes}


def test_charm_and_a_hold_can_be_ruled_and_bind():
    sat = with_powers().overrule("Lady B", gauges={"charmed by a": 2})
    assert "charmed by a until the end of turn 2" in sat.member("Lady B").notes
    assert "Gaze" not in [option.name for option in sat.question.options]
    with pytest.raises(AntagonistError, match="needs a holder"):
        sat.overrule("a", gauges={"held": 1})
    sat.overrule("a", gauges={"held by Lady B": 1})
    assert ("held by Lady B" in sat.member("a").notes, "holding a" in sat.member("Lady B").notes) == (True, True)


@pytest.mark.parametrize("rules", rule_set_names())
def test_every_gauge_holds_the_value_that_it_is_given(rules):
    rng, tried = random.Random(1), set()
    for seed in range(3):
        sat = any_table(rng, CASES[rules].generate(rng), "random", seed)
        for _ in range(rng.randint(0, 8)):
            take(sat, any_command(rng, sat, CASES[rules].block))
        for who in range(len(sat.play.fight.sheets)):
            for key, before in sat.play.fight.referee.gauges(who).items():
                referee, wanted = sat.play.copy_of_fight().referee, int(not before.value)
                try:
                    referee.gauges(who)[key].set(wanted)
                except AntagonistError:
                    continue
                is_full = key.endswith("to_come") and referee.gauges(who)[key].value == 0
                assert referee.gauges(who)[key].value == wanted or is_full, key
                tried.add(key)
    assert len(tried) > 8


def facts_of(sat):
    """What no play can change: notes, orders, who is there, cover, and all about a member who never arrives."""
    fight, position = sat.play.fight, sat.play.position
    absent = fight.member_index("Late")
    return {
        "members": fight.names.members,
        "log": [line for line in sat.lines("note") if line.startswith("Note:")],
        "notes": position.notes,
        "shown": sorted(position.shown),
        "orders": list(fight.directions),
        "cover": [each.cover for each in fight.state.scene.members],
        "late": (fight.view(absent).wounds, fight.view(absent).at),
    }


def any_lasting_ruling(rng, sat, number):
    names = sat.play.fight.names
    name = rng.choice(names.members)
    return rng.choice(
        [
            commands.Note(text=f"number {number}"),
            commands.Overrule(member=name, note=f"number {number}", public=rng.random() < 0.5),
            commands.Overrule(member=name, gauges={"cover": rng.randint(0, 3)}),
            commands.Overrule(member="Late", wounds={"aggravated": rng.randint(0, 1)}),
            commands.Direct(side=rng.choice(names.sides), order=f"keep {rng.randint(1, 3)} Willpower"),
        ]
    )


@pytest.mark.parametrize("rules", rule_set_names())
def test_whatever_follows_a_ruling_its_effect_stays_until_it_is_undone_or_play_changes_it(rules):
    rng, case, seen = random.Random(16), CASES[rules], Counter()
    for seed in range(5):
        loaded = case.generate(rng)
        first = loaded.sides[0]
        late = first.members[0].model_copy(update={"name": "Late", "arrives": 900, "wounds": {}, "guards": None})
        loaded = replace(loaded, sides=(replace(first, members=(*first.members, late)), *loaded.sides[1:]))
        sat = any_table(rng, loaded, "random", seed)
        facts = {step.number: facts_of(sat) for step in sat.play.history.steps}
        for number in range(60):
            command = any_lasting_ruling(rng, sat, number) if rng.random() < 0.2 else any_command(rng, sat, case.block)
            before, members = sat.play.history.head, sat.play.fight.members()
            if (getattr(command, "member", "") == "Late" and command.status) or not take(sat, command):
                continue
            head, is_a_ruling = sat.play.history.head, isinstance(command, commands.Ruling)
            if command.do not in ("undo", "redo"):
                facts[head.number] = facts_of(sat) if is_a_ruling else facts[before.number]
            if not head.position.due:
                assert facts_of(sat) == facts.get(head.number, facts_of(sat)), command
                seen[command.do] += 1
                seen["put back"] += command.do == "veto" and "command" in before.move
            if command.do not in ("undo", "redo", "veto") and not before.position.due and sat.play.fight.pending:
                told = " ".join(
                    line.text for step in head.timeline() if step.number > before.number for line in step.lines
                )
                for was in (each for each in members if each.name not in told):
                    assert (sat.member(was.name).wounds, sat.member(was.name).status) == (was.wounds, was.status) or (
                        was.status == "waiting"
                    )
    assert min(seen[each] for each in ("veto", "put back", "undo", "overrule", "add", "direct", "note")) > 0
