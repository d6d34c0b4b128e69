"""Invented characters in the shapes that other tools export, and ways to import them."""

import io
import json
from dataclasses import astuple
from pathlib import Path

from openpyxl import Workbook
from pypdf import PdfWriter
from pypdf.generic import ArrayObject, DictionaryObject, NameObject, TextStringObject

from planner.files.importing import Offered, import_files
from planner.files.scenarios import scenario_from
from planner.rules.registry import lay_out

ROSTER = [
    ["name", "side", "count", "kind", "strength", "stamina", "blood_potency", "defense", "armor", "health"],
    ["Zoë Müller", "Party", "", "vampire", "3", "2", "1", "3", "1", ""],
    ["Thug", "Gang", "2", "", "", "", "", "2", "", "7"],
]
for row, attack in zip(ROSTER, ("attack,pool,damage", "Claws,strength + 2,lethal", "Bat,6,bashing"), strict=True):
    row += attack.split(",")


def valued(**ratings):
    return {name: {"value": dots} for name, dots in ratings.items()}


def item(kind, name, **system):
    return {"name": name, "type": kind, "system": system}


def effects(**changes):
    return [
        {"name": f"attributes_physical.{trait}", "value": amount, "overFive": True} for trait, amount in changes.items()
    ]


def chronicles(*items, type="character", **system):
    """Health 8 and, without its power trait, Defense 2."""
    usual = {
        "characterType": "Mortal",
        "attributes_physical": valued(strength=3, dexterity=3, stamina=3),
        "attributes_mental": valued(intelligence=2, wits=2, resolve=2),
        "attributes_social": valued(presence=2, manipulation=1, composure=3),
        "skills_physical": valued(athletics=1, brawl=2, firearms=1, weaponry=4),
        "skills_social": valued(animalKen=2),
        "vampire_traits": valued(bloodPotency=2),
        "werewolf_traits": valued(primalUrge=1),
        "mage_traits": valued(gnosis=3),
        "changeling_traits": valued(wyrd=1),
        "derivedTraits": {name: {"value": 0, "mod": 0} for name in ("size", "health", "defense", "armor")},
        "health": {"max": 8, "value": 8, "lethal": 8, "aggravated": 8},
    }
    return {"name": "Inés Okafor", "type": type, "system": usual | system, "items": list(items)}


ATTRIBUTES = {"strength": 3, "dexterity": 2, "stamina": 4, "charisma": 2, "manipulation": 1, "composure": 2}
ATTRIBUTES |= {"intelligence": 2, "wits": 3, "resolve": 1}


def wod5e(*items, type="vampire", **system):
    """Stamina 4, and a health track that was never set."""
    usual = {
        "attributes": valued(**ATTRIBUTES),
        "skills": valued(athletics=1, brawl=2, melee=3, firearms=4, animalken=1),
        "blood": {"potency": 2},
        "hunger": {"value": 2},
        "health": {"max": 5, "value": 5, "superficial": 0, "aggravated": 0},
        "willpower": {"max": 5, "value": 5, "superficial": 0, "aggravated": 0},
    }
    return {"name": "Bjørn", "type": type, "system": usual | system, "items": list(items)}


def spc(*items, physical=4, **system):
    usual = {"spcType": "mortal", "standarddicepools": valued(physical=physical, mental=3), "health": {"max": 6}}
    return {"name": "Doorman", "type": "spc", "system": usual | system, "items": list(items)}


def progeny(*powers, **keys):
    usual = {"name": "Renée", "clan": "Gangrel", "generation": 12, "maxHealth": 0, "willpower": 0, "bloodPotency": 0}
    disciplines = [{"name": name, "discipline": discipline, "level": 1} for name, discipline in powers]
    skills = {"brawl": 2, "athletics": 1, "animal ken": 3}
    return usual | {"attributes": ATTRIBUTES, "skills": skills, "disciplines": disciplines} | keys


def before_foundry_10(actor):
    def renamed(document):
        return {"data" if key == "system" else key: value for key, value in document.items()}

    return renamed(actor) | {"items": list(map(renamed, actor["items"]))}


def as_csv(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


def as_workbook(*sheets):
    workbook, saved = Workbook(), io.BytesIO()
    for number, rows in enumerate(sheets):
        sheet = workbook.create_sheet() if number else workbook.active
        for row in rows:
            sheet.append([int(cell) if str(cell).isdecimal() else cell or None for cell in row])
    workbook.save(saved)
    return saved.getvalue()


def as_pdf(fields):
    """A fillable one. A flag is a tick box, and anything else is text."""
    writer, saved, entries = PdfWriter(), io.BytesIO(), ArrayObject()
    writer.add_blank_page(200, 200)
    for name, value in fields.items():
        is_box = isinstance(value, bool)
        keys = {"/T": TextStringObject(name), "/FT": NameObject("/Btn" if is_box else "/Tx")}
        keys["/V"] = NameObject("/Yes" if value else "/Off") if is_box else TextStringObject(str(value))
        entries.append(writer._add_object(DictionaryObject({NameObject(key): each for key, each in keys.items()})))
    writer.root_object[NameObject("/AcroForm")] = DictionaryObject({NameObject("/Fields"): entries})
    writer.write(saved)
    return saved.getvalue()


def as_bytes(content):
    text = json.dumps(content, ensure_ascii=False) if isinstance(content, dict | list) else content
    return text.encode() if isinstance(text, str) else text


def imported(content, rules=None):
    return import_files([Offered(Path("file"), as_bytes(content), None)], rules)


def sheets_of(content, rules=None):
    return [(each.side, each.count, each.sheet) for each in imported(content, rules).newcomers]


class Member:
    """The first of a file, as the engine has it."""

    def __init__(self, content, rules=None):
        brought = imported(content, rules)
        self.sheet, self.report = brought.newcomers[0].sheet, brought.reports[0]
        self.took, self.assumed, self.left_out = map("\n".join, astuple(self.report)[2:5])
        written = {"rules": brought.rules, "sides": [{"name": "A", "members": [self.sheet.given()]}]}
        self.derived = lay_out(scenario_from(written, "", is_finished=False)).derived(0)
        self.pools = {action["name"]: action["pool"] for action in self.derived["actions"]}
        self.boosts = {boost.name: boost.adds for boost in self.sheet.boosts}

    def __getitem__(self, key):
        return self.derived[key]
