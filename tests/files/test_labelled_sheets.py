"""One character, from labels with values beside them."""

import pytest

from planner import ScenarioError
from tests.files.exports import Member, as_csv, as_pdf, as_workbook, imported

DOTS = {"Strength": 3, "Dexterity": 2, "Stamina": 4, "Charisma": 2, "Manipulation": 1, "Composure": 3}
DOTS |= {"Intelligence": 2, "Wits": 3, "Resolve": 2, "Brawl": 4, "Animal Ken": 1, "Firearms": 2, "Potence": 2}
NAME = "Zoë 2 Иванова"


def rows(cells):
    """In three columns of labels, as sheets are printed."""
    parts = [[label, *cells(dots), ""] for label, dots in DOTS.items()]
    return [["Name", NAME, "", "Clan", "Brujah"], ["ATTRIBUTES"], ["Physical", "", "Social"]] + [
        [cell for part in parts[start : start + 3] for cell in part] for start in range(0, len(parts), 3)
    ]


def text(each, between=", ", head=f"Name: {NAME}\nClan: Brujah\n"):
    return head + between.join(each(label, dots) for label, dots in DOTS.items())


def boxes(label, dots):
    short = {"Firearms": "Fri", "Animal Ken": "AniKen", "Potence": "Disc1"}.get(label, label[:3])
    return {f"{short}-{dot}": dot <= dots for dot in range(1, 6)}


WAYS = {
    "csv": as_csv(rows(lambda dots: [str(dots)])),
    "semicolons and a mark": as_csv(rows(lambda dots: [f"{dots}.0"]), ";").replace("\n", "\r\n").encode("utf-8-sig"),
    "quoted": as_csv([[f'"{cell}"' for cell in row] for row in rows(lambda dots: [str(dots)])]),
    "copied cells": as_csv(rows(lambda dots: ["●" * dots + "○" * (5 - dots)]), "\t").encode("utf-16"),
    "xlsx": as_workbook([["Notes"]], rows(lambda dots: ["", str(dots)])),
    "tick boxes": as_workbook(rows(lambda dots: [dot < dots or "FALSE" for dot in range(5)])),
    "crosses": as_workbook(rows(lambda dots: ["x"] * dots)),
    "a number and its dots": as_workbook(rows(lambda dots: [str(dots), "●" * dots])),
    "a sentence": text(lambda label, dots: f"{label} {dots}") + ".",
    "no commas": text(lambda label, dots: f"{label.upper()} {dots}", " "),
    "colons": text(lambda label, dots: f"{label}: {dots}", "\n"),
    "under a title": text(lambda label, dots: f"{label}....{'•' * dots}", "\n", f"{NAME}\nClan: Brujah\n"),
    "markdown": text(lambda label, dots: f"- **{label}:** {dots}", "\n"),
    "headings": text(lambda label, dots: f"{label} {dots}").replace("Strength", "Attributes: Strength"),
    "brackets": text(lambda label, dots: f"{label} ({dots})"),
    "dots in brackets": text(lambda label, dots: f"{label} [{'●' * dots}]", "\n"),
    "values first": text(lambda label, dots: f"{dots} {label}"),
    "values first, no commas": text(lambda label, dots: f"{dots} {label}", " "),
    "values first, under headings": text(lambda label, dots: f"{dots} {label}").replace(", 4 Br", "\nTalents: 4 Br"),
    "dots first": text(lambda label, dots: f"{'●' * dots:○<5} {label}", "\n"),
    "dots in words": text(lambda label, dots: f"{dots} dots in {label}"),
    "values in the left column": as_csv(
        [["Name", NAME, "Clan", "Brujah"], ["Attributes", *(str(each) for pair in DOTS.items() for each in pair[::-1])]]
    ),
    "numbered rows": text(lambda label, dots: f"1. {label} {dots}", "\n"),
    "pdf of text": as_pdf({"Name": NAME, "Clan": "Brujah"} | DOTS),
    "pdf of boxes": as_pdf(
        {"Name": NAME, "Clan": "Brujah", "Disc1": "Potence", "Disc2": "", "Disc2-1": False, "Player": "Sam"}
        | {name: is_on for each in DOTS.items() for name, is_on in boxes(*each).items()}
    ),
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_it_gives_the_same_character(way):
    member = Member(WAYS[way].replace("Zoë 2", "Zoë") if way == "under a title" else WAYS[way])
    assert member.sheet.traits == {label.lower().replace(" ", "_"): dots for label, dots in DOTS.items()}
    assert (member.sheet.name.replace(" 2", ""), member.sheet.clan) == ("Zoë Иванова", "Brujah")
    assert (member.sheet.kind, member["health"], "Prowess" in member.sheet.powers) == ("vampire", 7, True)
    assert member.left_out in ("", "other sheets: Sheet")


def test_figures_and_weapons_are_taken_and_the_rest_is_named():
    member = Member(
        "Ada\nType: Werewolf\nStr 3, Dex 2, Sta 2, Wits 2, Composure 2, Presence 1\nMelee 3 (Knives), Iron Skin 2\n"
        "Health 5/8; Willpower 2/4; Armor 1/3; Speed 10\nWeapons: Knife (+1L), Chakram\nOccult: lots"
    )
    assert (member.sheet.kind, member.pools["Knife"], member["health"]) == ("werewolf", 7, 8)
    assert (member["willpower"], member["armor"], member.sheet.wounds) == (2, 1, {"bashing": 3})
    assert all(name in member.left_out for name in ("Knives", "Iron Skin 2", "Chakram", "Speed 10", "Occult"))
    assert {"actions.Knife", "traits.resolve", "wounds"} <= {mark["key"] for mark in member.report.marks}


def test_a_sheet_as_a_player_types_it_loses_nothing_unsaid():
    member = Member(
        "Name: Brick   Clan: Brujah   Predator Type: Alleycat Generation: 12th\n"
        "Strength 4, Dexterity 3, Stamina 3, Charisma 2\nBrawl x4, Firearms two, Fortitude II\n"
        "Potence 2 (Soaring Leap, Prowess)\nPresence 1 - Daunt\nWeapons: Knife\nEquipment: Knife, Pistol, Lockpicks"
    )
    assert (member.sheet.name, member.sheet.clan, member.sheet.traits["brawl"]) == ("Brick", "Brujah", 4)
    assert (set(member.sheet.powers), {"Knife", "Pistol"} <= set(member.pools)) == (
        {"Prowess", "Daunt", "Blood Surge", "Mend"},
        True,
    )
    assert all(each in member.left_out for each in ("Firearms two", "Fortitude II", "Soaring Leap", "Lockpicks"))
    assert "Prowess" not in member.left_out


def test_a_live_action_sheet_has_its_focuses_in_brackets():
    member = Member("Physical 5 (Dexterity)\nSocial 7 (Appearance)\nMental 3 (Perception)\nMelee x4, Generation 2")
    assert (member.sheet.focuses, member.left_out) == (("dexterity", "appearance", "perception"), "")


def test_the_boxes_after_a_rating_are_not_more_dots():
    member = Member("Strength 3, Dexterity 2, Stamina 2\nHealth ●●●●●●● ☒☒☐☐☐☐☐\nWillpower ●●●● ☐☐☐☐")
    assert (member["health"], member["willpower"]) == (7, 4)
    assert ("boxes of Health" in member.left_out, "Willpower" in member.left_out) == (True, False)


@pytest.mark.parametrize(
    "line", ["Cost: 1 Willpower", "Crinos: +3 Strength", "Speed, 10, Brawl, 2, Firearms", "Brawl 2 Firearms"]
)
def test_a_cost_a_bonus_or_a_blank_is_not_a_rating_before_its_label(line):
    plain = Member("Strength 3, Dexterity 2, Stamina 2" + ", Brawl 2" * ("Brawl" in line))
    member = Member(f"Strength 3, Dexterity 2, Stamina 2\n{line}")
    assert (member.sheet.traits, member["willpower"]) == (plain.sheet.traits, plain["willpower"])


@pytest.mark.parametrize(
    ("typed", "rules", "pools"),
    [
        ("Physical 7, Social 5, Mental 3, Brawl 4, Generation 2, Health 9\nFocus: Strength, Wits", "mass", [11]),
        ("Standard Dice Pools: Physical 5, Social 3, Mental 3\nHealth 6\nExceptional: Brawl 7", "opposed", [7]),
        ("Strength 3, Dexterity 2, Presence 2, Weaponry 1", "collective", [3]),
    ],
)
def test_the_rules_are_those_of_its_labels(typed, rules, pools):
    assert (imported(typed).rules, list(Member(typed).pools.values())) == (rules, pools)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("Name,Ada,Bo\nStrength,3,2\nDexterity,2,2\nStamina,1,1\n", "Strength: is given as 3 and 2"),
        ("Strength 3, Dexterity 2, Stamina 2, Appearance 3", "an earlier edition"),
        ("Strength 3, Charisma 2, Stamina 2", "has Charisma, which collective rules do not"),
        ('name = "x\ntraits = { strength = 3, dexterity = 2, stamina = 2 }', "not valid TOML"),
        (as_pdf({"dot1": True, "name": "Ada"}), "do not name their traits"),
        (as_pdf({}), "no fields to fill in"),
        (as_pdf(DOTS)[:300], "damaged"),
    ],
    ids=lambda value: value[-25:] if isinstance(value, str) else "pdf",
)
def test_what_could_be_misread_is_refused(content, said):
    with pytest.raises(ScenarioError, match=said):
        imported(content, "collective")
