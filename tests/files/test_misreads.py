"""Files that were once misread, and the general rule: a figure on a sheet is used, or is named as left out."""

import json
from copy import deepcopy

import pytest

from planner import ScenarioError
from tests.files.exports import Member, chronicles, effects, imported, item, progeny, sheets_of, spc, valued, wod5e
from tests.support.building import CASES


def case(name):
    return next((CASES / "imports").glob(f"{name}.*")).read_bytes()


def action(member, name):
    return next(each for each in member.sheet.actions if each.name == name)


RIGHT = {
    "inconnu": lambda m: (m.sheet.kind, m["health"], m["willpower"], m.pools) == ("vampire", 6, 4, {"Unarmed": 5}),
    "w5-spc-willpower-0": lambda m: m["willpower"] == 0,
    "w5-willpower-5": lambda m: "a Willpower track of 8, recomputed" in m.assumed,
    "w5-zero-tracks": lambda m: "the sheet has 0" in m.assumed and "new sheet" not in m.assumed,
    "w5-weapon-bonus": lambda m: m.pools == {"Fine sabre": 7},
    "w5-quantity-0": lambda m: (
        [(a.name, a.uses) for a in m.sheet.actions] == [("Grenade", 1)] and "taser" in m.left_out
    ),
    "w5-homid": lambda m: (
        (action(m, "Claws").bonus, action(m, "Bite").damage, m.sheet.weak_to, m.sheet.boosts[0].weak_to)
        == (3, "aggravated", (), ("silver",))
    ),
    "w5-crinos-wounds": lambda m: (m["health"], m.sheet.wounds) == (10, {"aggravated": 3}),
    "w5-spirit": lambda m: m.pools == {"Unarmed": 8},
    "w5-supernatural": lambda m: m.pools["Hex bolt"] == 5,
    "w5-translated-powers": lambda m: {"Prowess", "Toughness"} <= set(m.sheet.powers) and m["health"] == 8,
    "w5-no-type": lambda m: "Feral Weapons" in m.sheet.powers and "it is a vampire" in m.assumed,
    "v5-old-spc": lambda m: "Fleetness" in m.sheet.powers and m.boosts["Prowess"] == {"pool": 3},
    "w5-spc-resilience": lambda m: "Resilience" in m.left_out and m["health"] == 6,
    "mta-flat-pool": lambda m: m.pools == {"Turret": 8},
    "mta-armor-penalty": lambda m: (m["defense"], m["initiative"], "ballistic 5" in m.left_out) == (1, 2, True),
    "mta-effect-cap": lambda m: m.pools == {"Unarmed": 7},
    "mta-unskilled": lambda m: m.pools == {"Pistol": 4},
    "mta-willpower-max": lambda m: m["willpower"] == 3,
    "mta-vitae-0": lambda m: "Stoneblood 3" in m.left_out and "0 of 0" in m.assumed,
    "mta-horror": lambda m: m.sheet.traits["power"] == 3,
    "roster-attack": lambda m: m.sheet.kind == "vampire",
    "roster-spc": lambda m: (m.sheet.kind, m["health"], m["dodge"], m.pools) == ("mortal", 6, 5, {"Unarmed": 5}),
    "roster-weapon": lambda m: m.pools == {"Knife": 7},
    "roster-character": lambda m: m.sheet.name == "Mira",
    "vertical-sheet": lambda m: (
        (m.sheet.name, m.sheet.clan, m.sheet.traits["strength"], m.sheet.traits["charisma"]) == ("Mira", "Brujah", 3, 2)
    ),
}
REFUSED = dict.fromkeys(("other-v5", "other-v5-dots", "flat-sheet"), "a character from another program")
REFUSED |= {"mta-item": "an item, not a character"}


@pytest.mark.parametrize("name", RIGHT)
def test_a_case_has_its_right_value(name):
    assert RIGHT[name](Member(case(name)))


@pytest.mark.parametrize("name", REFUSED)
def test_another_kind_of_file_gets_one_line(name):
    with pytest.raises(ScenarioError) as caught:
        imported(case(name))
    (line,) = caught.value.problems
    assert REFUSED[name] in line


def test_a_pack_or_a_list_has_each_of_its_actors():
    def names(content):
        return [sheet.name for _, _, sheet in sheets_of(content)]

    first, second = (spc() | {"name": name, "_id": name} for name in ("A", "B"))
    lines = [first, second, first | {"name": "A2"}, {"_id": "B", "$$deleted": True}, item("weapon", "Axe")]
    assert names(case("w5-pack")) == ["Guard A", "Guard B"]
    assert names([first, second]) == names({"actors": [first, second]}) == ["A", "B"]
    assert names("\r\n".join(map(json.dumps, lines))) == ["A2"]
    with pytest.raises(ScenarioError, match="actors of two games"):
        names([first, chronicles()])
    with pytest.raises(ScenarioError, match="a pack of Foundry VTT items"):
        names([item("weapon", "Axe")] * 2)


def inconnu():
    traits = [("Strength", 3, []), ("Stamina", 2, []), ("Brawl", 2, ["Kindred"]), ("Protean", 2, ["FeralWeapons"])]
    traits = [{"name": name, "rating": dots, "subtraits": parts} for name, dots, parts in [*traits, ("Luck", 1, [])]]
    tracks = {"health": "../x.", "willpower": ".../", "humanity": 6, "hunger": 3, "potency": 1}
    return {"name": "Nadia", "splat": "vampire", "guild": 1, "user": 2, "traits": traits} | tracks


def test_inconnus_own_record_has_a_sign_for_each_box():
    member = Member(inconnu())
    assert (member["health"], member.sheet.wounds, member["willpower"]) == (5, {"aggravated": 1, "superficial": 1}, 3)
    assert ("Feral Weapons" in member.sheet.powers, member.sheet.hunger, member.sheet.humanity) == (True, 3, 6)
    assert all(name in member.left_out for name in ("Luck 1", "Kindred"))


_POOL = {"a": {"path": "attributes.strength"}, "b": {"path": "skills.melee"}}
_BONUS = {"value": 1, "paths": ["skills.brawl"], "activeWhen": {"check": "never"}}
_WEAPON = {"damage": 1, "diceBonus": 1, "initiativeMod": -1, "penetration": 1, "capacity": 6, "equipped": True}
SHEETS = {
    "chronicles": chronicles(
        item("firearm", "Pistol", **_WEAPON, dicePool={"value": 1, "attributes": ["skills_physical.firearms"]}),
        item("armor", "Vest", rating=1, ballistic=2, defenseMod=-1, equipped=True),
        item("merit", "Fleet", effectsActive=True, effects=[*effects(dexterity=1), {"name": "luck", "value": 1}]),
        characterType="Vampire",
        vitae={"value": 4},
        willpower={"value": 3},
        disciplines_common=valued(vigor=1),
        generalModifiers=valued(allDicePools=1, socialDicePools=1),
        somethingNew={"value": 2},
    ),
    "wod5e": wod5e(
        item("weapon", "Sabre", weaponvalue=2, modifier=1, dicepool=_POOL, bonuses=[_BONUS], somethingNew=1),
        item("armor", "Vest", armorvalue=1),
        disciplines=valued(potence=1, alchemy=1),
        humanity={"value": 5},
        health={"max": 8, "superficial": 1, "aggravated": 1},
        willpower={"max": 6, "superficial": 1, "aggravated": 1},
    ),
    "spc": spc(
        exceptionaldicepools={"brawl": {"value": 6, "active": True}, "stealth": {"value": 5}}, power=valued(a=1)
    ),
    "progeny": progeny(
        maxHealth=8, willpower=4, bloodPotency=2, humanity=5, ephemeral={"hunger": 2, "somethingNew": 1}
    ),
    "inconnu": inconnu(),
}
# Another creature's fields, a derived value that is saved as 0, and what has no part in a fight.
IDLE = {
    "chronicles": ("werewolf_traits", "mage_traits", "changeling_traits", *(f"{n}.value" for n in ("size", "defense"))),
    "spc": (),
    "wod5e": (),
    "progeny": ("generation",),
    "inconnu": ("guild", "user"),
}


def figures_in(holder, path=()):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, dict | list):
            yield from figures_in(value, (*path, key))
        elif type(value) is int:
            yield (*path, key)


@pytest.mark.parametrize("form", SHEETS)
def test_every_figure_changes_the_member_or_the_account_of_it(form):
    def outcome(document):
        member = Member(document)
        return member.sheet, member.assumed, member.left_out

    paths, lost = list(figures_in(SHEETS[form])), []
    for *way, last in paths:
        changed = holder = deepcopy(SHEETS[form])
        for step in way:
            holder = holder[step]
        holder[last] += 1
        if outcome(changed) == outcome(SHEETS[form]):
            lost.append(".".join(map(str, (*way, last))))
    idle = (*IDLE[form], "derivedTraits.health.value", "derivedTraits.armor.value")
    assert len(paths) >= 6
    assert [path for path in lost if not any(each in path for each in idle)] == []
