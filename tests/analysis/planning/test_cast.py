"""`balance` keeps the Storyteller's cast, and claims no more than it has met."""

from collections import Counter

import pytest

import planner
from planner.analysis.planning.cast import kinds_in
from planner.files.scenarios import scenario_from
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents
from planner.table.asking import roll_asked
from tests.conformance.cases import CASES as RULE_SETS
from tests.support.building import CASES, attack, document, member, scenario
from tests.support.compiling import every_compiled_rule_set
from tests.support.planning import QUICK, party_and_gang

collective = pytest.mark.xdist_group("collective")
CAST = ([{"use": "thug", "name": "Bo"}], [{"use": "marlo"}, {"use": "thug"}])


def names_in(offer):
    return [sheet.name for sheet in offer.scenario.sides[1].members]


def test_a_character_from_the_library_is_named_and_a_bundled_block_is_not(library):
    (library / "marlo.toml").write_text('name = "Marlo"\nuse = "thug"\nhealth = 9\n', encoding="utf-8")
    fight = scenario_from(document(*CAST), "cast")
    kinds = kinds_in(fight, fight.sides[1], ())
    assert [(kind.sheets[0].name, kind.is_named) for kind in kinds] == [("Marlo", True), ("Thug", False)]


@collective
def test_an_easier_gang_keeps_its_leader_and_his_orders():
    written = planner.direct(planner.load(CASES / "night-1-gang.toml"), "Gang", orders=["focus on Rat"])
    found = planner.balance(written, difficulty="easy", shape="original")
    assert (found.play, found.reached, names_in(found.offers[0]).count("Marlo")) == ("typical", True, 1)
    assert found.offers[0].scenario.sides[1].direction == written.sides[1].direction
    assert "with casual play" in found.verdict
    assert "with expert play" in found.verdict


@collective
def test_a_pack_stays_the_same_three_and_no_offer_has_one_of_them_twice():
    first, *others = planner.balance(CASES / "night-3-pack.toml", difficulty="hard", fights=300).offers
    assert (names_in(first), first.left_out) == (["Greyback", "Swift", "Ash"], ())
    assert first.casual.win < first.typical.win < first.expert.win
    assert others
    for offer in others:
        stems = Counter(name.split()[0] for name in names_in(offer))
        assert all(stems[name] == (name not in offer.left_out) for name in names_in(first))


@collective
def test_a_change_is_written_on_the_sheet_in_the_words_that_the_offer_uses():
    traits = {"strength": 2, "brawl": 2, "stamina": 2}
    ogre = {"name": "Ogre", "traits": traits, "defense": 2, "actions": [attack("strength + brawl + 2")]}
    found = planner.balance(scenario([member("Hero", attack(8))], [ogre]), win=0.4, vary="pools", **QUICK)
    (changed,) = found.offers[0].scenario.sides[1].members
    said = [f"{name.title()} 2 to {dots}" for name, dots in changed.traits.items() if dots != 2]
    assert (bool(said), changed.boosts) == (True, ())
    assert all(each in found.offers[0].roster[0] for each in said)


@collective
def test_stalemates_do_not_meet_a_target(tmp_path):
    fight = scenario([member("Hero", attack(6), health=40)], [member("Wall", attack(1), health=14)], max_turns=9)
    found = planner.balance(fight, win=0.6, out=tmp_path / "fight.toml", vary="health", **QUICK)
    assert found.offers[0].casual.stalemate > 0.03
    assert (found.reached, "stalemate" in found.offers[0].misses) == (False, True)
    assert "stalemates" in found.verdict
    assert "which it misses" in planner.load(tmp_path / "fight.toml").description


@collective
def test_a_fight_too_long_to_play_does_not_meet_a_target():
    fight = scenario([member("Hero", attack(4), health=40)], [member("Wall", attack(4), health=40)])
    found = planner.balance(fight, win=0.5, vary="pools", max_change=1, **QUICK)
    assert (found.reached, found.offers[0].misses) == (False, ("turns",))
    assert "too long to play" in found.verdict


@collective
def test_a_typed_chance_is_not_refused_for_the_risk_of_a_difficulty():
    for difficulty in (None, "easy"):
        found = planner.balance(party_and_gang(), win=0.5, difficulty=difficulty, shape="original", **QUICK)
        assert (found.reached, found.target.max_death) == (True, None)


@collective
def test_torpor_counts_as_being_put_out():
    odds = planner.simulate(CASES / "night-2-hunters.toml", 300)
    party, members = odds.sides["Coterie"], [odds.members[name] for name in ("Marcus", "Isolde", "Rat", "Juno")]
    assert max(each.down for each in members) <= party.put_out <= sum(each.down for each in members)
    assert party.put_out > sum(each.dead for each in members) + 0.1


@every_compiled_rule_set
def test_the_rolls_and_the_willpower_are_those_of_the_fight_at_a_table(rules):
    loaded, rolls = planner.load(RULE_SETS[rules].encounter), 0
    fight, agents = lay_out(loaded, 3, 0), Agents(loaded, "fast", "")
    fight.begin()
    while fight.pending:
        rolls += bool(roll_asked(fight))
        fight.roll() if fight.pending.by_dice else fight.apply(agents.decide(fight.decision(explain=False)))
    odds = planner.simulate(loaded, 1, seed=3)
    spent = sum(
        sheet.purse["willpower"] - fight.state.scene.members[who].purse[0] for who, sheet in enumerate(fight.sheets)
    )
    assert (odds.rolls, sum(side.cost.willpower for side in odds.sides.values())) == (rolls, spent)
