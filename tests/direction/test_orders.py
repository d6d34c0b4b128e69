"""Reading orders, and what is wrong with them."""

import tomllib

import pytest

import planner
from planner import AntagonistError, ScenarioError
from planner.core.state import has
from planner.direction.orders import ORDER_KINDS, Order, Subject, orders_to_offer, read_order
from planner.files.writing import as_toml, scenario_document
from planner.rules.registry import lay_out
from tests.support.building import antagonist, attack, document, member, read

GANG = [member("Boss", attack(), attack(name="Roar", cost={"willpower": 2}), willpower=3), member("Thug", count=2)]
PARTY = [member("Ann"), member("Bo")]


def written(**keys):
    return document({"members": GANG, **keys}, PARTY)


@pytest.mark.parametrize(
    ("said", "keys"),
    [
        ("never kill Ann", {"never_kill": "Ann"}),
        ("Take  Old Tom alive.", {"take_alive": "Old Tom"}),
        ("focus Ann", {"focus": "Ann"}),
        ("Thug 1: focus on Ann", {"member": "Thug 1", "focus": "Ann"}),
        ("Thug 1 must protect Boss", {"member": "Thug 1", "protect": "Boss"}),
        ("Thug 1 must never target Ann", {"member": "Thug 1", "never_target": "Ann"}),
        ("keep 2 willpower", {"keep_willpower": 2}),
        ("keep Willpower in reserve", {"keep_willpower": True}),
        ("Boss must not use Roar", {"member": "Boss", "must_not": "Roar"}),
        ("never use Roar", {"must_not": "Roar"}),
        ("Boss must never dodge", {"member": "Boss", "must_not": "dodge"}),
        ("everyone must dodge", {"must": "dodge"}),
    ],
)
def test_an_order_in_words_is_the_one_in_keys_and_reads_back(said, keys):
    assert read_order(said) == Order(**keys) == read_order(str(Order(**keys)))


@pytest.mark.parametrize("said", ["", "kill Ann", "never kill", "keep -1 Willpower", "focus on " + "x" * 200])
def test_what_is_no_order_gets_examples(said):
    with pytest.raises(AntagonistError, match='such as "never kill Ann"'):
        read_order(said)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"temperament": "cautous"}, 'Did you mean "cautious"'),
        ({"morale": "wobbly"}, "Choose from: none, fanatical, steady, shaky"),
        ({"morale": True, "leader": "Bos"}, 'Did you mean "Boss"'),
        ({"leader": "Boss"}, "Add morale = true"),
        ({"orders": [{"never_kill": "Anne"}]}, 'order 1: "Anne" is not an enemy of this side. Did you mean "Ann"'),
        ({"orders": [{"protect": "Ann"}]}, '"Ann" is not on this side'),
        ({"orders": [{"member": "Boss"}]}, "exactly one of"),
        ({"orders": [{"focus": "Ann", "never_kill": "Bo"}]}, "exactly one of"),
        ({"orders": [{"member": "Thug", "must": "Roar"}]}, '"Roar" is not something that it can do'),
    ],
)
def test_a_mistake_in_a_file_is_named(keys, message):
    with pytest.raises(ScenarioError, match=message):
        read(written(**keys))


def test_a_wrong_key_in_an_order_from_a_program_is_named():
    with pytest.raises(AntagonistError, match=r'An order has no key "never_kil"\. Did you mean "never_kill"'):
        planner.direct(read(written()), "A", orders=[{"member": "Boss", "never_kil": "Ann"}])


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"cautious": {}}, "is built in"),
        ({"sly": {"like": "fox"}}, "not a temperament"),
        ({"sly": {"mercy": 2}}, "limit"),
    ],
)
def test_a_mistake_in_a_temperament_is_named(own, message):
    with pytest.raises(ScenarioError, match=message):
        read(written() | {"temperaments": own})


@pytest.mark.parametrize(
    "orders",
    [
        ("never target Ann", "focus on Ann"),
        ("take Ann alive", "never target B"),
        ("Thug must defend", "Thug 2 must attack"),
        ("Boss must use Roar", "Boss must use Blade"),
        ("Boss must use Roar", "everyone must not use Roar"),
        ("Boss must use Roar", "keep 2 Willpower"),
        ("Boss must withdraw", "Boss must not flee"),
        ("Boss: focus on Ann", "Boss must not attack"),
    ],
)
def test_orders_that_conflict_are_both_named(orders):
    with pytest.raises(AntagonistError, match="conflicts with") as refusal:
        planner.direct(read(written()), "A", orders=["never kill Bo", *orders])
    assert all(f'"{read_order(order)}"' in str(refusal.value) for order in orders)
    assert (str(refusal.value).count("conflicts"), 'Bo"' in str(refusal.value)) == (1, False)


@pytest.mark.parametrize(
    "orders",
    [
        ("focus on B", "never target Ann"),
        ("focus on Ann", "never kill Ann"),
        ("focus on Ann", "Thug 1 must defend"),
        ("Boss must use Roar", "everyone must attack", "keep 1 Willpower"),
    ],
)
def test_orders_that_can_all_be_kept_are_taken(orders):
    assert len(planner.direct(read(written()), "A", orders=orders).sides[0].direction.orders) == len(orders)


def test_the_command_names_a_conflict_and_asks_whose_order_it_is():
    ran = antagonist("plan", "coterie-vs-hunters", "--order", "focus on Brannock", "--order", "never target coterie")
    assert (ran.code, '"focus on Brannock" conflicts with "never target coterie"' in ran.err) == (2, True)
    assert "Say whose order" in antagonist("solve", "three-way-fight", "--order", "everyone must attack").err


def test_a_name_can_be_a_side_or_a_numbered_group():
    briefs = lay_out(read(written(orders=[{"member": "thug", "never_target": "b"}]))).state.scene.briefs[1:]
    assert [[has(brief.shunned, who) for who in (3, 4)] for brief in briefs[:3]] == [
        [False] * 2,
        [True] * 2,
        [True] * 2,
    ]


def test_direction_is_written_out_without_what_names_the_absent():
    keys = {"temperament": "sly", "morale": True, "leader": "Boss", "orders": [{"never_kill": "Ann"}, {"focus": "Bo"}]}
    loaded = read(written(**keys) | {"temperaments": {"sly": {"like": "cautious", "spread": 0.5}}})
    assert read(tomllib.loads(as_toml(scenario_document(loaded)))) == loaded
    skirmishes = planner.split(loaded, 3, fights=0).skirmishes
    again = [read(tomllib.loads(as_toml(scenario_document(each.scenario)))).sides[0].direction for each in skirmishes]
    assert sorted(str(order) for each in again for order in each.orders) == ["focus on Bo", "never kill Ann"]
    assert {each.leader for each in again} == {"Boss", None}


def test_every_order_that_a_form_offers_is_read_as_its_own_kind():
    subjects = {Subject.ENEMY: ["Ann"], Subject.ALLY: ["Old Tom"], Subject.WILLPOWER: ["2"], Subject.DEED: ["attack"]}
    orders = [read_order(said) for (said,) in orders_to_offer(subjects).values()]
    assert [order.verb for order in orders] == list(ORDER_KINDS)
    assert [read_order(str(order)) for order in orders] == orders
