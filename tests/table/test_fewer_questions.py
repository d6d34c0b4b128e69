"""Forms, the map, standing answers and merged questions: fewer taps, and the same fight."""

import pytest

import planner
from planner.errors import AntagonistError, StaleError
from planner.table import answering, commands
from planner.table.prompts import likely, prompt_for_storyteller
from planner.table.views import badges
from tests.support import taps
from tests.support.building import member, scenario
from tests.support.mass import mass, sheet
from tests.support.table import Sat


def gunfight(**keys):
    return Sat(planner.load("car-park-gunfight"), policy="fast", **keys)


def form_of(sat):
    return {part.member: [each.said for each in part.asked] for part in answering.parts_of(sat.play)}


def topics_until_turn(sat, turn):
    asked = []
    while sat.question and sat.play.fight.turn < turn:
        asked.append(sat.question)
        sat.do(commands.Answer(values=[sat.question.free or sat.question.default or 0]))
    return asked


def at_an_action(dice="typed", **keys):
    own = [sheet(f"a{n}", initiative=9 - n, willpower=2, at=[0, n]) for n in range(2)]
    sat = Sat(mass(own, [sheet("b", at=[1, 0], initiative=0, **keys), sheet("c", at=[8, 0], initiative=0)]), dice=dice)
    while sat.question.topic != "action":
        sat.usual()
    return sat


@pytest.mark.parametrize(("name", "dice"), taps.FIGHTS.items())
@pytest.mark.parametrize("spends", [0, 1])
def test_the_screens_give_the_same_fight_in_fewer_taps(name, dice, spends):
    slow, given = taps.question_by_question(planner.load(name), dice, 1, "fast", spends)
    quick, count = taps.by_screens(planner.load(name), dice, 1, "fast", given)
    assert quick.play.position.fight["state"] == slow.play.position.fight["state"]
    assert count <= (0.65 if spends else 0.6) * taps.taps_one_at_a_time(given)


def test_a_tap_on_a_token_aims_both_actions_and_one_on_the_ground_moves_first():
    sat = gunfight().do(commands.Point(member="Okafor", target="Pim")).do(commands.Point(member="Reyes", x=9, y=3))
    assert form_of(sat)["Okafor"] == ["Service pistol", "Pim"] * 2
    assert form_of(sat.reopen())["Reyes"][:5] == ["Move", "To a point", 9, 3, "Carbine"]
    assert not sat.lines("declare")
    assert {"Okafor will attack Pim with Service pistol, twice.", "Reyes will move to (9, 3)."} <= set(
        sat.usual().lines("declare")
    )


def test_a_part_that_was_given_is_open_again_once_it_is_changed():
    sat = gunfight().do(commands.Usual(members=["Reyes"]))
    assert answering.awaited(sat.play) == ["Okafor", "Lindqvist", "Baptiste"]
    before = form_of(sat)["Reyes"]
    guard = [each.name for each in answering.parts_of(sat.play)[0].asked[0].question.options].index("Guard")
    sat.do(commands.Draft(member="Okafor", key="action Okafor 0", value=guard))
    sat.do(commands.Draft(member="Reyes", key="target Reyes 1", value=1))
    assert (form_of(sat)["Okafor"][0], form_of(sat)["Reyes"][:3]) == ("Guard", before[:3])
    assert "Reyes" in answering.awaited(sat.play)


def test_a_sides_spends_are_one_form():
    sat = Sat(planner.load("street-brawl"), policy="fast", dice="shared").usual().answer(6)
    while sat.question.topic == "roll":
        sat.answer(sat.question.low)
    first = answering.parts_of(sat.play)[0]
    sat.do(commands.Draft(member=first.member, key=f"successes {first.member} 0", value=1))
    parts = answering.parts_of(sat.play)
    spent = [each.answer for part in parts for each in part.asked if each.question.topic == "successes"]
    assert (spent[0], sum(spent)) == (1, 6)
    assert any(line.startswith(f"{first.member} spends 1:") for line in sat.usual().lines("spend"))


def test_the_default_spends_move_on_from_an_enemy_who_is_seen_to():
    sat = Sat(scenario([member("a1"), member("a2")], [member("b1", health=3), member("b2")]), dice="shared").usual()
    while sat.question.topic == "roll":
        sat.answer(12)
    assert [said[-2] for said in form_of(sat).values()] == ["b1", "b2"]


def test_in_mass_combat_any_square_can_be_reached_and_a_far_token_is_walked_toward():
    sat = at_an_action().do(commands.Point(member="a0", x=-2, y=3))
    assert sat.member("a0").at == (-2, 3)
    assert sat.do(commands.Point(member="a0", target="c")).member("a0").at == (1, 0)
    with pytest.raises(AntagonistError, match="a0 cannot move"):
        sat.do(commands.Point(member="a0", x=0, y=0))


def test_what_is_out_of_reach_is_folded_away_and_still_legal():
    sat = Sat(planner.load("car-park-gunfight"), people=["Street tough 1"], policy="fast")
    question = sat.question
    shown = [question.options[place].name for place in likely(question)]
    assert ("Bat" in shown, "out of reach" in question.options[question.default].detail) == (False, False)
    assert sat.answer("Bat").question.topic == "target"


def test_a_reroll_is_asked_about_only_if_it_could_turn_the_result():
    every = topics_until_turn(gunfight().do(commands.Standing(answers={"willpower": "every"})), 3)
    rerolls = [each for each in every if each.topic == "willpower"]
    asked = [each for each in topics_until_turn(gunfight(), 3) if each.topic == "willpower"]
    assert 0 < len(asked) < len(rerolls)
    assert asked == [each for each in rerolls if each.could_matter]
    for question in rerolls:
        own, other = map(int, question.about.rpartition(": ")[2].split(" against "))
        dice = int(question.text.split()[-3])
        assert question.could_matter or not own < other <= own + dice, question.about


@pytest.mark.parametrize(("answer", "spends"), [("never", False), ("always", True), ("ai", True)])
def test_a_standing_answer_is_never_asked_for(answer, spends):
    sat = gunfight().do(commands.Standing(answers={"willpower": answer})).reopen()
    assert "willpower" not in {each.topic for each in topics_until_turn(sat, 3)}
    assert any(line.startswith(tuple(sat.play.position.people)) for line in sat.lines("reroll")) == spends


def test_a_standing_answer_that_the_rules_lack_is_refused():
    with pytest.raises(AntagonistError, match="retest"):
        gunfight().do(commands.Standing(answers={"retest": "never"}))


def test_one_who_never_assists_is_not_offered():
    sat = at_an_action().answer(0)
    assert [each.name for each in sat.question.options] == ["Plain attack", "Nobody", "a1"]
    assert sat.do(commands.Standing(member="a1", answers={"assist attacker": "never"})).question.topic == "maneuver"


def test_an_attack_that_keeps_its_help_is_not_called_plain():
    sat = at_an_action().answer(0, "a1", "Knock Down")
    assert str(sat.question.options[0]) == "Attack with the help (Knock Down, and the go ends)"


def test_a_challenge_is_one_tap_and_stops_at_a_question_that_was_not_foreseen():
    sat = at_an_action().answer(0)
    prompt = prompt_for_storyteller(sat.play, ())
    assert ([row.heading for row in prompt.offers], prompt.question.topic) == (["Who assists a0?"], "throw")
    row = next(row for row in prompt.rows if row.heading.startswith("a0 loses the throw. a0 retests"))
    path = row.picks[0].path
    sat.do(commands.Answer(values=path.values, expects=path.expects))
    assert sat.lines("test", "retest", "result")[:3] == [
        "a0 loses the throw.",
        "a0 retests for 1 Willpower.",
        "a0 wins the throw.",
    ]
    sat.do(commands.Undo()).do(commands.Answer(values=path.values, expects=[*path.expects[:2], "0", "0"]))
    assert (sat.lines("test"), sat.question.topic) == (["a0 loses the throw."], "retest")


def test_answers_for_different_members_do_not_make_each_other_stale():
    sat = gunfight()
    revision = sat.play.history.revision
    for name in ("Reyes", "Okafor"):
        sat.table.do(commands.Usual(members=[name]), revision)
    for command in (commands.Usual(members=["Reyes"]), commands.Usual(), commands.Undo()):
        with pytest.raises(StaleError):
            sat.table.do(command, revision)


def test_two_sides_of_people_declare_at_the_same_time():
    sat = gunfight(people=["Okafor", "Dutch"]).do(commands.Point(member="Dutch", target="Reyes"))
    assert answering.awaited(sat.do(commands.Usual(members=["Dutch"])).play) == ["Okafor"]
    declared = sat.do(commands.Usual(members=["Okafor"])).lines("declare")
    assert any(line.startswith("Dutch") and "Reyes" in line for line in declared)


def test_npcs_who_fight_each_other_are_rolled_for():
    sat = gunfight(people=["Okafor"], dice="typed")
    rolls = [each for each in topics_until_turn(sat, 2) if each.topic == "roll" and each.about]
    assert rolls
    assert all("Okafor" in each.about for each in rolls)
    assert len(sat.lines("roll")) > len(rolls)


def test_tokens_have_distinct_labels_and_arrivals_their_own_places():
    names = ("Marlo", "Mary", "Maud", "Street tough 1", "Stalker 1", "Sid 1", "A", "a b", "Ab", "Thug 100", "Thug 10")
    assert len({each.casefold() for each in badges(names)}) == len(names)
    sat = gunfight()
    before = {view.at for view in sat.play.fight.members()}
    sat.do(commands.Add(what="gunman x9", side="Crew"))
    assert len({view.at for view in sat.play.fight.members()} - before) == 9
