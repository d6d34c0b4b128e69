import json
from dataclasses import replace

import pytest

import planner
from benchmarks.strength.night import NIGHTS
from planner.analysis.planning.night import read_reliefs
from planner.rules.registry import lay_out
from planner.sim.arrivals import recovery_of
from tests.support.building import CASES, antagonist, attack, member, scenario
from tests.support.compiling import every_compiled_rule_set
from tests.support.mass import mass, sheet
from tests.support.opposed import arm, fighter, opposed
from tests.support.planning import one_after_another, party_and_gang, stopping_at

collective = pytest.mark.xdist_group("collective")
THREE = [CASES / f"night-{name}.toml" for name in ("1-gang", "2-hunters", "3-pack")]


@every_compiled_rule_set
def test_a_night_is_its_fights_played_one_after_another(rules):
    (party, *names), runs = NIGHTS[rules], 5
    scenarios = [_against_random(planner.load(name, party=party)) for name in names[:2]]
    found, winners = (
        planner.night(scenarios, fights=runs),
        list(one_after_another(scenarios, runs, "typical", "random")),
    )
    assert [round((each.reach - each.ends_here) * runs) for each in found.encounters] == list(map(len, winners))
    for name, standing in found.encounters[1].party.items():
        left = [each.purse["willpower"] for won in winners[0] for each in won.sides[0].members if each.name == name]
        assert standing.left["Willpower"] == pytest.approx(sum(left) / len(winners[0]))
    assert winners[1]


def _against_random(loaded):
    return replace(
        loaded, sides=tuple(side if side.players else replace(side, policy="random") for side in loaded.sides)
    )


def after(fight, reliefs):
    """What the first member of a fight has, once it has done these things."""
    recovery = recovery_of(lay_out(fight), fight.sides[0].members[0].name)
    recovery.write(recovery.after(recovery.fresh, read_reliefs(reliefs), 1))
    return recovery.stores()


@pytest.mark.parametrize(
    ("kind", "reliefs", "health", "vitae"),
    [
        ("vampire", "nothing", 3, 4),
        ("vampire", "rest 3", 3, 4),
        ("mortal", "rest", 4, None),
        ("mortal", "rest 5, mend, feed", 5, None),
        ("vampire", "mend 1", 4, 3),
        ("vampire", "mend", 7, 1),
        ("vampire", "Feed 2 and then mend", 7, 3),
        ("vampire", "mend; feed", 7, 10),
        ("mortal", "heal", 8, None),
    ],
)
def test_what_is_done_between_collective_fights(kind, reliefs, health, vitae):
    keys = {"kind": kind, "health": 8, "wounds": {"bashing": 2, "lethal": 2, "aggravated": 1}}
    left = after(scenario([member("a", **keys, **({"vitae": 4} if vitae else {}))], [member("b")]), reliefs)
    assert (left["Health"], left.get("Vitae")) == (health, vitae)


def test_blood_mends_only_normal_wounds_between_mass_fights():
    fight = mass([sheet("a", blood=5, wounds={"normal": 2, "aggravated": 1})], [sheet("b")])
    before, mended = after(fight, ""), after(fight, "mend")
    assert (mended["Health"] - before["Health"], mended["Blood"]) == (2, 3)


def test_feeding_slakes_hunger_between_opposed_fights():
    fight = opposed([fighter("a", arm(), kind="vampire", hunger=3, wounds={"superficial": 2})], [fighter("b", arm())])
    assert after(fight, "feed 2")["Hunger"] == 1
    assert after(fight, "mend")["Health"] > after(fight, "")["Health"]


@collective
def test_what_is_done_between_fights_changes_the_odds_of_the_later_ones():
    tired, healed = (planner.night([party_and_gang()] * 2, between=each, fights=600) for each in ("nothing", "heal"))
    assert tired.encounters[0].win == healed.encounters[0].win
    assert healed.encounters[1].win > tired.encounters[1].win + 0.15
    assert tired.win == pytest.approx(1 - sum(each.ends_here for each in tired.encounters))


@collective
def test_the_verdict_names_the_fight_at_which_the_night_goes_wrong():
    found = planner.night(THREE, fights=200)
    worst = max(found.encounters, key=lambda each: each.ends_here)
    assert f'goes wrong most often at "{worst.name}"' in found.verdict
    assert list(found.encounters[2].party) == ["Marcus", "Isolde", "Rat", "Juno"]
    assert found.encounters[2].party["Marcus"].left["Vitae"] < found.encounters[1].party["Marcus"].left["Vitae"] < 7


@collective
def test_a_fight_that_no_night_reaches_has_no_odds(tmp_path):
    doom = scenario([member("Ada", attack(1), health=1)], [member("Ogre", attack(30), health=30)])
    found = planner.night([doom, doom], fights=30, html=tmp_path / "night.html")
    assert (found.win, found.encounters[1].win) == (0, None)
    assert "No night got as far as" in (tmp_path / "night.html").read_text(encoding="utf-8")


@collective
def test_a_balanced_night_rises_to_its_last_fight_and_its_files_have_its_odds(tmp_path):
    asked = ("--between", "heal, feed, rest 9", "--json")
    found = json.loads(antagonist("night", *THREE, *asked, "--win", "50%", "--out", tmp_path / "tonight").out)
    first, second, third = (each["win"] for each in found["encounters"])
    assert (found["reached"], first > second > third) == (True, True)
    written = sorted((tmp_path / "tonight").iterdir())
    assert [each.name for each in planner.load(written[2]).sides[1].members] == ["Greyback", "Swift", "Ash"]
    assert json.loads(antagonist("night", *written, *asked, "--seed", 8).out)["win"] == pytest.approx(0.5, abs=0.04)
    assert antagonist("night", *THREE, "--win", "50%", "--out", tmp_path / "tonight").code == 2


@collective
def test_an_interrupt_gives_the_fights_so_far():
    with stopping_at("2 Hunters"):
        found = json.loads(antagonist("night", *THREE, "--fights", 30, "--json").out)
    assert (found["interrupted"], len(found["encounters"]), found["verdict"][:13]) == (True, 1, "Stopped early")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("gang-up",), "is for mass rules"),
        (("street-brawl", "--between", "fede 2"), 'Did you mean "feed"'),
        (("street-brawl", "--between", "feed -2"), "cannot happen between fights"),
        (("street-brawl", "--between", "rest", "--between", "rest"), "1 gap"),
        (("--win", "120%"), "between 0 and 1"),
        (("--out", "somewhere"), "Give it a chance to win"),
        (("street-brawl",) * 12, "from 1 to 12"),
    ],
)
def test_bad_input_names_its_cause(arguments, said):
    ran = antagonist("night", "street-brawl", *arguments)
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err
