import json
from functools import cache

import pytest

import planner
from planner.analysis.planning.gauntlet import on_open_ground
from planner.analysis.planning.nemesis import advantages_of, find_nemesis
from planner.analysis.planning.party import with_sides
from planner.analysis.planning.ratings import not_modelled, raised
from planner.analysis.planning.standards import read_blocks, read_costs, standards
from planner.analysis.planning.trials import Trials
from planner.direction.temperaments import TEMPERAMENTS
from tests.support.building import CASES, antagonist, attack, member, scenario
from tests.support.planning import QUICK, party_and_gang, stopping_at

pytestmark = pytest.mark.xdist_group("collective")

TRAITS = {"strength": 3, "dexterity": 2, "stamina": 3, "wits": 2, "composure": 3, "brawl": 3, "occult": 2}
FIGHTS = 600


def champion_and_page():
    champion = {"name": "Champion", "traits": TRAITS, "actions": [attack("strength + brawl + 5")]}
    return scenario([champion, member("Page", attack(3), health=4)], [member("Foe", attack(7), count=2, health=6)])


@cache
def stressed():
    return planner.stress(
        champion_and_page(), fights=FIGHTS, experience=30, in_a_row=1, blocks=["*-fighter", "thug"], **QUICK
    )


def odds_of(fight, fights=FIGHTS):
    return planner.simulate(fight, fights, **QUICK).sides["A"].win


def test_it_finds_who_drops_first_and_who_is_missed_most():
    champion, page = stressed().members
    assert page.drops_first > 0.8 > champion.drops_first
    assert champion.without.change < page.without.change < 0
    alone = with_sides(champion_and_page(), {"A": champion_and_page().sides[0].members[:1]})
    assert page.without.change == pytest.approx(odds_of(alone) - odds_of(champion_and_page()))


def test_a_dot_is_worth_what_simulation_says():
    dots = {dot.traits: dot for dot in stressed().dots if dot.member == "Champion"}
    # Defense is the lowest of three traits, and two of them tie for that.
    assert dots[("wits",)].change == dots[("dexterity",)].change == 0
    assert (dots["dexterity", "wits"].change > 0, dots["dexterity", "wits"].cost) == (True, 30)
    assert ("occult",) not in dots
    champion, page = champion_and_page().sides[0].members
    stronger = with_sides(champion_and_page(), {"A": [raised(champion, {"stamina": 1}), page]})
    assert dots[("stamina",)].change == pytest.approx(odds_of(stronger) - odds_of(champion_and_page()))


def test_experience_is_spent_within_its_budget_and_to_some_good():
    spending = stressed().spending
    assert [each.member for each in spending.purchases] == ["Champion", "Page"]
    assert all(20 < each.cost <= 30 for each in spending.purchases)
    assert spending.together.interval[0] > 0


def test_a_purchase_is_a_clear_gain_and_no_worse_than_a_dot_that_costs_less():
    for bought in stressed().spending.purchases:
        cheaper = [dot for dot in stressed().dots if dot.member == bought.member and (dot.cost or 99) <= bought.cost]
        assert (bool(cheaper), bought.is_clear) == (True, True)
        assert bought.change >= max(dot.change for dot in cheaper)
    assert planner.stress(champion_and_page(), fights=3, in_a_row=1, blocks="thug", **QUICK).spending.purchases == ()


def test_the_gauntlet_stops_where_the_odds_fall_below_a_half():
    found, foes = stressed().gauntlet, standards("collective").gauntlet
    assert {limit.temperament for limit in found} == set(TEMPERAMENTS)
    (thug,), count = read_blocks("collective", [foes[0].use]), found[0].casual
    odds = [odds_of(on_open_ground(champion_and_page(), [thug] * n, "berserk")) for n in (count, count + 1)]
    assert odds[0] >= 0.5 > odds[1]
    assert all(limit.expert >= limit.casual for limit in found)


def test_the_nemesis_costs_no_more_than_the_party_and_its_edges_are_measured():
    nemesis, costs = stressed().nemesis, read_costs("collective", None)
    party, enemy = (sum(map(costs.of_sheet, side.members)) for side in nemesis.scenario.sides)
    (trained,) = nemesis.scenario.sides[1].members
    assert (nemesis.party_cost, nemesis.cost) == (party, enemy + 10 * trained.standing_adds["pool"])
    assert 0.85 * party < nemesis.cost <= party
    assert nemesis.casual.win == odds_of(nemesis.scenario)


def test_a_nemesis_that_outnumbers_the_party_is_said_to():
    trials, blocks = Trials(planner.load("coterie-vs-hunters"), **QUICK), read_blocks("collective", ["thug"])
    nemesis = find_nemesis(trials, blocks, read_costs("collective", None), 100)
    assert nemesis.edges[0].edge == "Numbers"
    assert nemesis.edges[0].without.win > nemesis.casual.win + 0.2
    assert "outnumbers" in nemesis.why


def test_the_nemesis_is_of_the_partys_size_and_names_its_weakness():
    party = planner.load(CASES / "night-2-hunters.toml")
    nemesis = find_nemesis(Trials(party), read_blocks("collective", ["all"]), read_costs("collective", None), 100)
    assert 3 <= len(nemesis.scenario.sides[1].members) <= 5
    assert nemesis.weakness in [edge.weakness for edge in nemesis.edges]


def test_a_one_sided_fight_is_evened_out_to_weigh_the_dots():
    walkover = scenario([member(name, attack(9)) for name in ("Ada", "Bo")], [member("Rat", attack(5), health=5)])
    found = planner.stress(walkover, fights=100, experience=0, in_a_row=1, blocks="thug", **QUICK)
    assert (found.casual.win > 0.95, found.spending) == (True, None)
    assert (bool(found.yardstick), found.yardstick_odds.win) == (True, pytest.approx(0.5, abs=0.2))


def test_an_edited_cost_table_is_used(tmp_path):
    table = tmp_path / "costs.toml"
    assert antagonist("stress", "street-brawl", "--new-costs", table).code == 0
    usual = read_costs("collective", table)
    assert usual.of_dots({"strength": 3}, {"strength": 2}) == 20 + 25
    assert usual.of_dots({"strength": 5}, {"strength": 1}) is None
    table.write_text('experience = 2\n[[prices]]\ntraits = ["Stamina"]\nflat = 1\nmost = 9\n')
    found = planner.stress(champion_and_page(), costs=table, fights=FIGHTS, in_a_row=1, blocks="thug", **QUICK)
    assert [(each.dots, each.cost) for each in found.spending.purchases] == [({"stamina": 2}, 2)]
    assert found.nemesis is None


def test_what_no_rule_reads_is_named():
    assert not_modelled(champion_and_page()) == stressed().not_modelled == {"Champion": ("Occult 2",)}
    assert not_modelled(planner.load("gang-up")) == {}
    assert "Not modelled: Weaponry 1 (Officer Lund)" in antagonist("simulate", "street-brawl", "--fights", 5).out


def test_an_interrupt_keeps_the_parts_that_were_finished(tmp_path):
    with stopping_at("Dots"):
        asked = ("street-brawl", "--policy", "weakest", "--fights", 50, "--html", tmp_path / "r.html", "--json")
        found = json.loads(antagonist("stress", *asked).out)
    assert (found["interrupted"], len(found["gauntlet"]), found["dots"], found["nemesis"]) == (True, 5, [], None)
    assert "The gauntlet" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ('[[prices]]\ntraits = ["strenght"]\ntimes = 1', 'Did you mean "strength"'),
        ('[[prices]]\ntraits = ["wits"]', "costs nothing"),
        ('[[prices]]\ntraits = ["wits", "wits"]\nflat = 1', "two prices"),
        ('[[prices]]\ntraits = ["wits"]\ntimes = -1', "at least 0"),
        ("experience = 5", "prices: is missing"),
    ],
)
def test_a_bad_cost_table_is_refused(tmp_path, table, said):
    (tmp_path / "costs.toml").write_text(table)
    with pytest.raises(planner.ScenarioError, match=said):
        planner.stress(party_and_gang(), costs=tmp_path / "costs.toml")


def test_mortals_are_not_said_to_be_short_of_vitae():
    edges = advantages_of(scenario([member("Ann")], [member("Leech", kind="vampire")]))
    assert [each.weakness for each in edges if each.edge == "Vitae"] == ["its lack of an answer to Vitae"]
