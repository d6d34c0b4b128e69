"""The AI obeys orders about powers, and a power that is of no use does not get in its way."""

import pytest

import planner
from planner.analysis.planning.standards import read_costs
from planner.direction.orders import read_order
from planner.files.powers import catalogue_of
from planner.files.tables import Place
from planner.rules.registry import find_rule_set
from tests.support.powers import WEAPONS, fight_of, rounded

# A Discipline, and the boost that the AI takes on with these dots of it.
BOOSTS = {
    "collective": ({"vigor": 4}, "Vigor"),
    "mass": ({"protean": 4, "generation": 4}, "Shape of the Beast"),
    "opposed": ({"potence": 2}, "Prowess"),
}


def duel(rules, dots, orders=(), **keys):
    own = rounded(rules, "Ines", traits=dots, **keys)
    return fight_of(
        rules,
        {"members": [own], "orders": [read_order(each).given() for each in orders]},
        [rounded(rules, "Foe", powers=[])],
        max_turns=6,
    )


def narration(fight, policy="fast", fights=3):
    runs = (planner.run(fight, seed=seed, policies={"A": policy, "B": "weakest"}) for seed in range(fights))
    return "\n".join(str(event) for events in runs for event in events)


@pytest.mark.parametrize("policy", ["fast", "solver"])
@pytest.mark.parametrize("rules", BOOSTS)
def test_an_order_can_forbid_a_boost_by_its_name_or_its_discipline(rules, policy):
    dots, boost = BOOSTS[rules]
    assert boost in narration(duel(rules, dots), policy)
    for name in (boost, next(iter(dots))):
        assert boost not in narration(duel(rules, dots, [f"Ines must not use {name}"]), policy)


def test_an_order_can_require_a_boost_that_the_ai_would_go_without():
    flex = {"name": "Flex", "adds": {"pool": 1}, "takes": "action", "cost": {"vitae": 1}, "lasts": 2}
    keys = {"boosts": [flex], "actions": [WEAPONS["collective"]]}
    assert "Flex" not in narration(duel("collective", {"weaponry": 5}, **keys))
    assert "Flex" in narration(duel("collective", {"weaponry": 5}, ["Ines must use Flex"], **keys))


def test_one_who_must_use_a_discipline_spends_on_nothing_else():
    spends = [
        line
        for line in narration(duel("collective", {"dominate": 2}, ["must use Dominate"])).splitlines()
        if line.startswith("Ines spends")
    ]
    assert spends
    assert all("Command" in line or "Mesmerize" in line for line in spends)


@pytest.mark.parametrize(
    "orders",
    [
        ["must use Command", "must not use Dominate"],
        ["must use Vigor", "must not use Vigor"],
        ["must use Command", "must use Mesmerize"],
        ["must use Dominate", "must defend"],
        ["must use Sovereignty", "keep all Willpower"],
    ],
)
def test_orders_about_powers_that_cannot_both_be_kept_are_refused(orders):
    with pytest.raises(planner.AntagonistError, match="conflicts with"):
        duel("collective", {"dominate": 2, "vigor": 1, "majesty": 5}, orders)


@pytest.mark.parametrize(
    "orders", [["must use Dominate", "must not use Command"], ["must use Vigor", "must defend", "must not use Command"]]
)
def test_orders_about_powers_that_leave_a_way_are_both_taken(orders):
    assert len(duel("collective", {"dominate": 2, "vigor": 1}, orders).sides[0].direction.orders) == len(orders)


def test_a_member_whose_highest_pool_is_a_useless_power_still_closes_in():
    own = rounded("mass", "Ines", traits={"dominate": 5, "intimidation": 5}, powers=["Possession"], at=[0, 0])
    post = {"members": [rounded("mass", "Foe", powers=[], at=[20, 0])], "orders": [{"must": "defend"}]}
    events = planner.run(fight_of("mass", [own], post, max_turns=8), seed=1, policies="fast")
    assert any("Ines uses Unarmed" in str(event) for event in events)


@pytest.mark.xdist_group("collective")
def test_a_side_does_not_throw_a_fight_away_by_charming_its_only_enemy():
    def value(powers):
        own = [rounded("collective", "Ines", traits={"majesty": 3, "brawl": 4}, powers=powers), {"use": "gang-boss"}]
        foe = rounded(
            "collective", "Foe", traits={"weaponry": 5, "strength": 4}, actions=[WEAPONS["collective"]], powers=[]
        )
        return planner.simulate(fight_of("collective", own, [foe], max_turns=30), 2000, seed=1).sides["A"].value

    assert value(["Entrancement"]) > value([]) - 0.03


@pytest.mark.parametrize(
    ("rules", "block", "former", "now"),
    [
        ("collective", "vampire-mesmerist", "Hold still", "Command"),
        ("collective", "vampire-elder", "Old terror", "Monstrous Countenance"),
        ("collective", "vampire-stalker", "Talons", "Unarmed"),
        ("collective", "werewolf-scout", "Bite", "Unarmed"),
        ("mass", "blood-witch", "Boil blood", "Cauldron of Blood"),
        ("mass", "siren", "Enthrall", "Entrancement"),
        ("mass", "siren", "Glare", "Dread Gaze"),
        ("opposed", "werewolf", "Claws", "Unarmed"),
    ],
)
def test_an_order_of_format_1_that_names_a_bundled_action_means_what_replaced_it(rules, block, former, now):
    side = {"members": [{"use": block}], "orders": [{"must_not": former}]}
    (sheet,) = fight_of(rules, side, [rounded(rules, "Foe")]).sides[0].members
    assert sheet.parts_called(former) == sheet.parts_called(now) != (0, 0)


@pytest.mark.parametrize("rules", BOOSTS)
def test_experience_buys_every_discipline_in_the_catalogue(rules):
    disciplines = {power.discipline for power in catalogue_of(find_rule_set(rules), Place("", []))} - {None}
    assert disciplines <= set(read_costs(rules, None).prices)
