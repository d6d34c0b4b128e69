"""Foundry VTT's World of Darkness 5e actors, and Progeny's characters."""

import pytest

from planner import ScenarioError
from tests.files.exports import Member, before_foundry_10, item, progeny, spc, valued, wod5e


def weapon(name, kind, *paths, value=0):
    dicepool = {f"id{number}": {"path": path} for number, path in enumerate(paths)}
    return item("weapon", name, weaponType=kind, weaponvalue=value, dicepool=dicepool)


@pytest.mark.parametrize(
    ("stated", "kind"),
    [(each, each) for each in ("mortal", "ghoul", "vampire", "werewolf")]
    + [("hunter", "mortal"), ("character", "vampire")],
)
def test_an_actor_is_its_stated_type_whatever_fields_it_carries(stated, kind):
    sheet = Member(wod5e(type=stated, disciplines=valued(potence=1))).sheet
    assert sheet.kind == Member(spc(spcType=stated)).sheet.kind == kind
    assert ("blood_potency" in sheet.traits, "potence" in sheet.traits) == (
        kind == "vampire",
        kind in ("vampire", "ghoul"),
    )


def test_a_group_is_not_a_character():
    with pytest.raises(ScenarioError, match='"group", not a character'):
        Member({"name": "Crew", "type": "group", "system": {"members": ["a"]}})


def test_the_oldest_shape_has_data_abilities_and_a_space_in_animal_ken():
    new, old = (wod5e(weapon("Knife", "melee")) for _ in range(2))
    old["system"]["abilities"] = old["system"].pop("attributes")
    old["system"]["skills"]["animal ken"] = old["system"]["skills"].pop("animalken")
    assert Member(before_foundry_10(old | {"type": "character"})).sheet == Member(new).sheet
    assert Member(new).sheet.traits["animal_ken"] == 1


def test_any_key_of_an_actor_may_be_absent():
    member = Member({"name": "Blank", "type": "mortal", "system": {"health": {"superficial": 1}}})
    assert (member["health"], member.pools) == (4, {"Unarmed": 1})


def test_a_health_of_5_was_never_typed_and_any_other_was():
    member = Member(wod5e())
    assert (member["health"], member["willpower"]) == (7, 3)
    assert "Health 7, recomputed" in member.assumed
    assert Member(wod5e(health={"max": "9"}))["health"] == 9


def test_wounds_count_up_and_the_token_bar_is_ignored():
    member = Member(wod5e(health={"max": 7, "value": 1.5, "superficial": 2, "aggravated": 1}))
    assert (member["health"], member.sheet.wounds) == (7, {"aggravated": 1, "superficial": 2})


def test_a_weapon_has_its_pool_its_bonus_and_an_assumed_severity():
    rifle = weapon("Rifle", "ranged", "attributes.composure", "skills.firearms", value=3)
    others = weapon("Pistol", "ranged", "skills.firearms"), weapon("Stick", "melee"), weapon("Hex", "supernatural")
    member = Member(wod5e(rifle, *others, item("armor", "Vest", armorvalue=2)))
    assert (member.pools, member["armor"]) == ({"Rifle": 6, "Pistol": 6, "Stick": 6, "Hex": 6}, 2)
    assert member.sheet.actions[0].pool.written == "composure + firearms"
    assert member["actions"][0]["does"] == "aggravated +3, firearm 50 m"
    assert "Rifle deals aggravated damage" in member.assumed


@pytest.mark.parametrize("shown", ["active", "visible"])
def test_an_spcs_exceptional_pools_are_whole_and_count_only_when_shown(shown):
    pools = {"firearms": {"value": 7, shown: True}, "brawl": {"value": 9, shown: False}}
    member = Member(spc(weapon("Pistol", "ranged", "skills.firearms"), exceptionaldicepools=pools))
    assert (member.pools, member["dodge"], member["health"]) == ({"Pistol": 7, "Unarmed": 4}, 4, 6)
    assert Member(spc(exceptionaldicepools=pools)).pools == {"Firearm": 7, "Unarmed": 4}


def test_an_spcs_physical_pool_may_be_0():
    member = Member(spc(physical=0, generaldifficulty={"normal": 3}))
    assert member.pools == {"Unarmed": 6}
    assert "a Physical pool of 6" in member.assumed
    assert Member(spc(physical=0)).pools == {"Unarmed": 4}


def test_powers_come_from_the_catalogue_and_the_rest_are_left_out():
    powers = item("power", "Resilience", discipline="fortitude"), item("power", "Awe", discipline="presence")
    member = Member(wod5e(*powers, disciplines=valued(fortitude=2, potence=3, presence=1, auspex=1)))
    assert set(member.sheet.powers) == {
        "Resilience",
        "Lethal Body",
        "Prowess",
        "Sense the Unseen",
        "Blood Surge",
        "Mend",
    }
    assert (member["health"], member.sheet.hunger) == (9, 2)
    assert "powers: Awe" in member.left_out.splitlines()


def test_a_sheet_with_every_discipline_still_loads_and_names_what_does_not_fit():
    dots = valued(
        **dict.fromkeys(
            (
                "animalism",
                "auspex",
                "celerity",
                "dominate",
                "fortitude",
                "obfuscate",
                "potence",
                "presence",
                "protean",
                "sorcery",
            ),
            5,
        )
    )
    assert "Dread Gaze" in Member(wod5e(disciplines=dots)).sheet.powers
    assert "Prowess" in Member(wod5e(type="ghoul", disciplines=valued(potence=2))).sheet.powers
    short = Member(spc(spcType="vampire", disciplines=dots))
    assert (short.boosts, "Dominate 5" in short.left_out) == ({"Prowess": {"pool": 5}}, True)


def test_a_werewolf_can_take_crinos():
    member = Member(wod5e(type="werewolf", rage={"value": 3}))
    assert (member.boosts["Crinos"]["health"], member.sheet.resources, list(member.pools)) == (
        4,
        {"rage": 3},
        ["Claws", "Bite"],
    )


def test_progenys_zeroes_are_recomputed():
    member = Member(progeny())
    assert (member["health"], member["willpower"], member.sheet.traits["blood_potency"]) == (7, 3, 1)
    assert (member.pools, member.sheet.traits["animal_ken"]) == ({"Unarmed": 5}, 3)
    assert all(said in member.assumed for said in ("Health 7, recomputed", "fights unarmed"))
    assert Member(progeny(generation=10, predatorType={"name": "Blood Leech"})).sheet.traits["blood_potency"] == 3


def test_progenys_stored_values_are_kept():
    member = Member(progeny(maxHealth=9, willpower=6, bloodPotency=3))
    assert (member["health"], member["willpower"], member.sheet.traits["blood_potency"]) == (9, 6, 3)


@pytest.mark.parametrize(("first", "stored", "health"), [("Resilience", 0, 9), ("Resilience", 9, 9), ("Other", 0, 7)])
def test_a_rating_is_the_number_of_powers_and_resilience_adds_it_to_health_once(first, stored, health):
    member = Member(
        progeny((first, "fortitude"), ("Second", "fortitude"), ("Third", "blood sorcery"), maxHealth=stored)
    )
    assert (member.sheet.traits["fortitude"], member.sheet.traits["blood_sorcery"], member["health"]) == (2, 1, health)


@pytest.mark.parametrize("version", ["progeny_1.0.0", 3])
def test_progenys_version_is_absent_text_or_a_number(version):
    assert Member(progeny(version=version)).sheet == Member(progeny()).sheet


def test_progenys_damage_may_be_absent():
    hurt = Member(progeny(ephemeral={"superficialDamage": 2, "aggravatedDamage": 1, "superficialWillpowerDamage": 1}))
    assert (hurt.sheet.wounds, hurt["willpower"]) == ({"aggravated": 1, "superficial": 2}, 2)
    assert Member(progeny()).sheet.wounds == {}
