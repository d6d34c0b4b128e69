"""A scenario, a roster and a character file give the same result however they were saved or typed."""

import json
import re

import pytest
import tomlkit

import planner
from planner.files.writing import as_toml
from tests.files.exports import ROSTER, as_csv, as_workbook, chronicles, item, progeny, sheets_of, wod5e

ZOE = {"name": "Zoë Müller", "kind": "vampire", "defense": 3, "armor": 1, "surprised": True}
ZOE |= {"traits": {"strength": 3, "stamina": 2, "blood_potency": 1}}
ZOE |= {"actions": [{"name": "Claws", "pool": "strength + blood_potency", "damage": "lethal"}]}
THUG = {
    "name": "Thug",
    "count": 2,
    "defense": 2,
    "health": 7,
    "actions": [{"name": "Bat", "pool": 6, "damage": "bashing"}],
}
SCENARIO = {"rules": "collective", "sides": [{"name": "Party", "members": [ZOE]}, {"name": "Gang", "members": [THUG]}]}
CHARACTERS = {
    "chronicles": chronicles(
        item("melee", "Sabre", damage=2), item("armor", "Vest", rating=1), characterType="Vampire"
    ),
    "wod5e": wod5e(item("weapon", "Pistol", weaponType="ranged", weaponvalue=2), health={"max": 8, "aggravated": 1}),
    "progeny": progeny(("Resilience", "fortitude"), bloodPotency=2),
}
NAMES = {"Zoë Müller", "Thug", "Party", "Gang", "Claws", "Bat", "Inés Okafor", "Bjørn", "Renée", "Sabre", "Pistol"}


def same(value):
    return value


def british(word):
    return word.replace("defense", "defence").replace("armor", "armour")


def titled(key):
    return re.sub("(?<=[a-z])(?=[A-Z])|_", " ", key).title()


# What each does to keys, to text and to numbers.
TYPED = {
    "capitals": (str.upper, lambda text: text if text in NAMES else text.upper(), same),
    "titles": (titled, lambda text: text if text in NAMES else titled(text), same),
    "british": (british, british, same),
    "stray spaces": (" {} ".format, " {}\xa0".format, " {} ".format),
    "quoted numbers": (same, same, str),
    "3.0": (same, same, float),
    "quoted 3.0": (same, same, "{}.0".format),
    "dots": (same, same, lambda number: "●" * number + "○" * (5 - number)),
    "bullets": (same, same, lambda number: " ".join("•" * number) or 0),
}
SAVED = {
    "utf-8": str.encode,
    "marked": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "empty lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "accents apart": lambda text: text.replace("ë", "e\u0308").replace("é", "e\u0301").encode(),
}
WAYS = [(None, saved) for saved in SAVED] + [(typed, saved) for typed in TYPED for saved in ("utf-8", "utf-16")]


def retyped(value, way):
    key, text, number = TYPED.get(way, (same, same, same))
    if isinstance(value, dict):
        return {key(name): retyped(inner, way) for name, inner in value.items()}
    if isinstance(value, list):
        return [retyped(inner, way) for inner in value]
    return value if isinstance(value, bool) else text(value) if isinstance(value, str) else number(value)


def as_json(document):
    return json.dumps(document, indent=1, ensure_ascii=False)


def retyped_roster(way):
    headings, *rows = ROSTER
    cells = [[cell and str(retyped(int(cell) if cell.isdecimal() else cell, way)) for cell in row] for row in rows]
    return [list(retyped(dict.fromkeys(headings, ""), way)), *cells]


@pytest.fixture
def load(tmp_path):
    def load(data):
        (tmp_path / "fight").write_bytes(data)
        return planner.load(tmp_path / "fight")

    return load


@pytest.mark.parametrize(("typed", "saved"), WAYS)
def test_a_scenario(load, typed, saved):
    clean = load(as_toml(SCENARIO).encode())
    for write in (tomlkit.dumps, as_json):
        assert load(SAVED[saved](write(retyped(SCENARIO, typed)))) == clean


@pytest.mark.parametrize(("typed", "saved"), WAYS)
def test_a_roster(typed, saved):
    for separator in ",;\t":
        assert sheets_of(SAVED[saved](as_csv(retyped_roster(typed), separator))) == sheets_of(as_csv(ROSTER))


@pytest.mark.parametrize("typed", TYPED)
def test_a_workbook(typed):
    rows = [["Our chronicle"], [], *(["", *row] for row in retyped_roster(typed))]
    assert sheets_of(as_workbook(rows), "collective") == sheets_of(as_csv(ROSTER))


@pytest.mark.parametrize(("typed", "saved"), WAYS)
def test_a_character(typed, saved):
    for character in CHARACTERS.values():
        assert sheets_of(SAVED[saved](as_json(retyped(character, typed)))) == sheets_of(character)


@pytest.mark.parametrize(
    "text",
    [
        "Our chronicle, year 2;;\n;;;\n" + as_csv(ROSTER, ";").replace("\nThug", "\n;;;;\nThug"),
        "sep=;\n" + as_csv(ROSTER, ";"),
        "[Draft] Name\n" + as_csv(ROSTER).rstrip(),
        as_csv([[f'"{cell}" ' for cell in row] + ["", ""] for row in ROSTER], ", "),
        as_csv([*ROSTER[:2], ROSTER[0], ROSTER[2]]),
    ],
)
def test_a_roster_with_a_title_empty_rows_quotes_or_its_headings_again(text):
    assert sheets_of(text) == sheets_of(as_csv(ROSTER))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("blood_potency = 1", "Blood Potency = ●○○"),
        ("surprised = true", "Surprised = True"),
        ('"vampire"', "\u201cVampire\u201d"),
        ("[[sides.members]]", "[[Sides.Members]]"),
    ],
)
def test_what_toml_itself_would_refuse(load, clean, typed):
    text = "description = '''True ● # \"\n[[Sides]]\na b = \u201cc\u201d''' # it's\n" + as_toml(SCENARIO)
    assert clean in text
    assert load(text.replace(clean, typed, 1).encode()) == load(text.encode())


@pytest.mark.parametrize("name", ["Ольга", "山田 太郎", "نادية", "Ὀδυσσεύς 🦇"])
def test_names_in_other_scripts(load, name):
    for saved in ("utf-8", "utf-16"):
        texts = (as_toml(SCENARIO), as_csv(ROSTER), as_json(progeny(name="Zoë Müller")))
        scenario, *others = (SAVED[saved](text.replace("Zoë Müller", name)) for text in texts)
        assert {load(scenario).sides[0].members[0].name, *(sheets_of(each)[0][2].name for each in others)} == {name}
