"""The Storyteller can change the fight between any two steps."""

import random

import pytest

import planner
from planner import AntagonistError
from planner.sim.playing import Cast
from planner.table.live import LiveFight
from tests.building import ByHand, member, read, scenario
from tests.generating import any_fight
from tests.staging import any_mass


class AnyAnswer:
    def __init__(self, rng):
        self.rng = rng

    def ask(self, question):
        if question.options:
            return self.rng.choice((question.default or 0, self.rng.randint(0, question.high)))
        return self.rng.randint(question.low, min(question.high, question.low + 4))


def live(loaded, policy="weakest", people=(), typed=False):
    table = LiveFight(loaded, Cast(loaded, policy, ""), people, 1, typed)
    table.begin()
    return table


@pytest.mark.parametrize("policy", ["random", "solver"])
@pytest.mark.parametrize(
    ("generate", "block", "fights"), [(lambda rng: read(any_fight(rng)), "thug", 60), (any_mass, "neonate", 25)]
)
def test_any_answers_and_overrulings_lead_to_an_end(generate, block, fights, policy):
    rng, overruled_at = random.Random(4), set()
    for _ in range(fights):
        table = live(generate(rng), policy, ["A"], typed=rng.random() < 0.5)
        while pending := table.fight.pending:
            if rng.random() < 0.85:
                table.step(AnyAnswer(rng))
                continue
            overruled_at.add(pending.step)
            view = rng.choice(table.fight.members())
            if rng.random() < 0.25:
                table.add(f"{block} to {view.side}")
            else:
                wounds = dict.fromkeys(view.wounds, 0) | {"aggravated": rng.choice((0, 1, view.health))}
                table.wound(" ".join([view.name, *(f"{count} {kind}" for kind, count in wounds.items())]))
    assert overruled_at == set(table.fight.STEP_NAMES)


def test_a_wound_before_the_reveal_reopens_declarations():
    table = live(scenario([member("a")], [member("b")]))
    table.step(None)
    assert table.fight.pending.side == "B"
    table.wound("a 6 lethal")
    assert table.fight.pending.side == "A"
    events = table.step(None) + table.step(None)
    assert [event.cap for event in events if event.type == "declare"] == [6, 8]


def test_one_who_is_felled_before_spending_does_not_spend():
    hand = ByHand([member("a1"), member("a2")], [member("b")])
    hand.declare()
    hand.roll(A=3)
    hand.fight.set_wounds("a1", {"lethal": 7})
    with pytest.raises(AntagonistError, match="own fighting members"):
        hand.spend(("a1", 0, "b", 3))


def test_clearing_a_track_brings_a_member_back():
    hand = ByHand([member("a1"), member("a2")], [member("b")]).turn(("b", 0, "a1", 7))
    hand.fight.set_wounds("a1", {"lethal": 2})
    assert (hand.status("a1"), hand.scene.sides[0].count) == ("fighting", 2)


def test_newcomers_get_the_next_free_names_and_join_at_once_or_next_turn():
    table = live(planner.load("street-brawl"))
    assert [event.member for event in table.add("thug x2 to gang")] == ["Thug 4", "Thug 5"]
    while table.fight.pending.step == "declare":
        table.step(None)
    assert table.add('{ name = "Rat to go", defense = 1, health = 3 } to Gang') == []
    events = []
    while table.fight.turn == 1:
        events = table.step(None)
    assert "Rat to go" in [event.member for event in events if event.type == "arrive"]


@pytest.mark.parametrize(
    ("command", "text", "said"),
    [
        ("wound", "Teo", "Write"),
        ("wound", "Tio 1 lethal", 'Did you mean "Teo"'),
        ("wound", "Teo 1 letal", 'Did you mean "lethal"'),
        ("wound", "Teo 8 lethal", "has 7 boxes"),
        ("add", "thug", "Write"),
        ("add", "thugg to Gang", 'Did you mean "thug"'),
        ("add", "thug to Gong", 'Did you mean "Gang"'),
        ("add", "thug x199 to Gang", "at most 200"),
        ("add", "{ name = } to Gang", "not a member in TOML"),
    ],
)
def test_a_bad_command_says_why_and_changes_nothing(command, text, said):
    table = live(planner.load("street-brawl"))
    before = table.fight.members()
    with pytest.raises(AntagonistError, match=said):
        getattr(table, command)(text)
    assert table.fight.members() == before
