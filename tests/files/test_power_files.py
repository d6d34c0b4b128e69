"""Which powers a sheet gets, a user's own power files, and what `check` says of them."""

import json
import re

import pytest

import planner
from planner import ScenarioError
from planner.files.writing import as_toml, scenario_document
from planner.table.history import History, fights_folder
from tests.files.exports import Member, valued, wod5e
from tests.support.building import CASES, antagonist
from tests.support.powers import fight_of, rounded

SERPENT = """
name = "Eyes of the Serpent"
rules = "collective"
discipline = "serpentis"
dots = 2

[[actions]]
pool = "presence + serpentis"
Effect = "Stun"
resist = "resolve"
lasts = "serpentis - 1"
"""


def sheet_of(rules="collective", **keys):
    return fight_of(rules, [rounded(rules, "Ann", **keys)], [rounded(rules, "Bo")]).sides[0].members[0]


def powers_of(**keys):
    return [power.name for power in sheet_of(**keys).grant.powers]


def checked(tmp_path, rules="collective", **keys):
    path = tmp_path / "fight.toml"
    fight = fight_of(rules, [rounded(rules, "Ann", **keys)], [rounded(rules, "Bo", "mortal")])
    path.write_text(as_toml(scenario_document(fight)))
    return " ".join(antagonist("check", path).out.split())


@pytest.fixture
def serpent(library):
    (library / "powers").mkdir()
    (path := library / "powers" / "serpent.toml").write_text(SERPENT)
    return path


def test_dots_grant_the_powers_up_to_them_and_a_list_is_exact():
    assert powers_of(traits={"dominate": 1}) == ["Command"]
    assert powers_of(traits={"dominate": 2, "vigor": 1}) == ["Command", "Mesmerize", "Vigor"]
    assert powers_of(traits={"dominate": 2, "vigor": 1}, powers=["mesmerize"]) == ["Mesmerize"]
    assert powers_of(traits={"dominate": 2}, powers=[]) == []


@pytest.mark.parametrize(
    "written",
    [
        {"actions": [{"name": "Axe", "pool": "strength + vigor", "damage": "lethal"}]},
        {"boosts": [{"name": "VIGOR", "adds": {"strength": 2}, "cost": {"vitae": 1}}]},
    ],
)
def test_what_is_written_by_hand_wins(written):
    assert powers_of(traits={"vigor": 2, "celerity": 1}, **written) == ["Celerity"]


def test_a_copy_with_another_dot_has_its_power():
    sheet = sheet_of(traits={"dominate": 1})
    assert len(sheet.grant.powers) == 1
    assert len(sheet.model_copy(update={"traits": sheet.traits | {"dominate": 2}}).grant.powers) == 2


def test_a_misspelt_power_is_an_error_and_one_that_is_not_modelled_is_named(tmp_path):
    with pytest.raises(ScenarioError, match=r'powers: there is no power "Mesmerise"\. Did you mean "Mesmerize"'):
        sheet_of(powers=["Mesmerise"])
    assert "No power file is called Feral Whispers" in checked(tmp_path, powers=["Feral Whispers"])


def test_a_power_whose_pool_lacks_an_attribute_is_named_and_refused_only_if_listed():
    bare = {"name": "Ann", "defense": 2, "health": 7, "traits": {"dominate": 1}}
    sheet = fight_of("collective", [bare], [{"use": "thug"}]).sides[0].members[0]
    assert sheet.grant.withheld == {"Command": "its pool needs Intelligence"}
    with pytest.raises(ScenarioError, match="Command cannot be used, since its pool needs Intelligence"):
        fight_of("collective", [bare | {"powers": ["Command"]}], [{"use": "thug"}])


@pytest.mark.parametrize(("kind", "is_idle"), [("vampire", False), ("mortal", True)])
def test_humanity_is_called_idle_only_if_no_frenzy_reads_it(tmp_path, kind, is_idle):
    assert ("no effect on a fight: Humanity" in checked(tmp_path, "opposed", kind=kind, humanity=4)) == is_idle


@pytest.mark.parametrize(
    ("rules", "usual"), [("collective", "bashing"), ("mass", "normal"), ("opposed", "superficial")]
)
def test_an_attack_is_shown_with_the_claws_that_are_always_out(tmp_path, rules, usual):
    said = checked(tmp_path, rules, powers=[], boosts=[{"name": "Talons", "claws": "aggravated"}])
    assert re.findall(r": pool \d+, (?:\d+ )?(\w+)", said) == ["aggravated", usual]


def test_check_names_what_reaches_nothing_and_no_more(tmp_path):
    said = checked(tmp_path, traits={"cruac": 2, "protean": 3}, clan="Gangrel", merits={"Fast Reflexes": 2})
    assert "Cruac 2 does nothing in a fight." in said
    assert "Protean gains nothing in a fight from dots 1 and 2." in said
    assert "Kept, with no effect on a fight: Clan and Merits." in said
    boost = {"name": "Vigor", "adds": {"strength": 2}, "cost": {"vitae": 1}}
    assert "nothing" not in checked(tmp_path, traits={"vigor": 2}, boosts=[boost])
    assert "Vigor adds to Strength, which reaches no pool" in antagonist("check", CASES / "boost-noop.toml").out


def test_a_power_of_ones_own_works_in_simulate_and_is_listed(serpent):
    fight = fight_of("collective", [rounded("collective", "Ann", traits={"serpentis": 4})], [{"use": "thug"}])
    assert fight.sides[0].members[0].usable_actions[-1].lasts == 3
    assert planner.simulate(fight, 20, policies="fast").sides["A"].win > 0
    assert "Eyes of the Serpent" in [each["name"] for each in json.loads(antagonist("list", "--json").out)["powers"]]


@pytest.fixture
def setite(serpent, tmp_path):
    """The file of a fight in which a player has that power."""
    members = [rounded("collective", "Ann", traits={"serpentis": 4})]
    fight = fight_of("collective", {"members": members, "players": True}, [{"use": "thug"}])
    (path := tmp_path / "fight.toml").write_text(as_toml(scenario_document(fight)))
    return path


@pytest.mark.parametrize(("resisted", "is_stunned"), [(0, True), (7, False)])
def test_a_power_of_ones_own_works_on_a_roll_that_is_typed_at_the_table(setite, resisted, is_stunned):
    answers = ["eyes", "no", 7, 0, "eyes", 7, resisted, "quit"]
    shown = antagonist("play", setite, "--typed", "--no-study", "--seed", 1, typed="\n".join(map(str, answers))).out
    assert "Ann uses Eyes of the Serpent on Thug." in shown
    assert ("Thug is stunned" in shown) == is_stunned


def test_a_saved_fight_keeps_its_powers_when_their_file_is_gone(serpent, setite):
    assert "Eyes of the Serpent" in antagonist("play", setite, typed="quit\n").out
    serpent.unlink()
    (saved,) = fights_folder().glob("*.fight")
    assert History.opened(saved).scenario.sides[0].members[0].usable_actions[-1].lasts == 3


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"Stun"', '"stunn"', 'action "Eyes of the Serpent", effect: "stunn" is not allowed. Did you mean "stun"?'),
        ("serpentis - 1", "serpents", 'lasts: unknown trait "serpents". Did you mean "serpentis"?'),
        ("serpentis - 1", "2 * 3", 'lasts: "2 * 3" is not a sum.'),
        ('"resolve"', '"resolv"', 'resist: unknown trait "resolv". Did you mean "resolve"?'),
        ('rules = "collective"', "", "rules: must name a rule set."),
        ("dots = 2", "dot = 2", 'dot: unknown key. Did you mean "dots"?'),
        ("dots = 2", "dots = ", "is not valid TOML"),
    ],
)
def test_a_power_that_cannot_be_read_names_its_file_its_key_and_a_fix(serpent, old, new, problem):
    serpent.write_text(SERPENT.replace(old, new))
    with pytest.raises(ScenarioError) as raised:
        sheet_of()
    assert str(serpent) in str(raised.value)
    assert problem in str(raised.value)


@pytest.mark.parametrize("rules", ["collective", "mass", "opposed"])
def test_a_party_that_is_written_as_dots_and_weapons_fights_with_its_powers(rules):
    fight = planner.load(CASES / "sheets" / f"{rules}.toml", options={"max_turns": 2})
    assert any(sheet.grant.powers for sheet in fight.sides[0].members)
    assert list(planner.run(fight, seed=1, policies="fast"))[-1].type == "end"


@pytest.mark.parametrize("rules", ["collective", "mass", "opposed"])
def test_the_ready_party_is_taken_by_its_name(rules):
    members = planner.load(CASES / "sheets" / f"{rules}.toml", party="Neonates").sides[0].members
    assert len(members) == 4
    assert any(sheet.grant.powers for sheet in members)


@pytest.mark.parametrize(("dots", "is_granted"), [({"potence": 2}, False), ({"potence": 2, "auspex": 1}, True)])
def test_an_import_gets_a_power_of_ones_own_only_with_all_the_dots_that_it_needs(serpent, dots, is_granted):
    keys = 'name = "Crush"\nrules = "opposed"\nkind = "vampire"\ndiscipline = "potence"\nrequires = { auspex = 1 }\n'
    serpent.write_text(keys + "[[boosts]]\nadds = { brawl = 1 }\n")
    assert ("Crush" in Member(wod5e(disciplines=valued(**dots))).sheet.powers) == is_granted
