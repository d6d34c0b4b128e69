"""Editing the files of the library, without a browser."""

import json
import random
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from hypothesis import given, settings
from hypothesis import strategies as st

import planner
from planner.files.importing import Offered
from planner.files.library import bundled_encounters, data_folder, file_stem, own_encounters, user_library
from planner.files.members import read_entries
from planner.files.schema import scenario_schema
from planner.files.writing import scenario_document
from planner.rules.registry import rule_set_names
from planner.table.odds import LiveOdds
from planner.table.shelf import Shelf
from planner.web.access import Access
from planner.web.app import create_app
from planner.workshop import store
from planner.workshop.drafts import Draft
from planner.workshop.edits import Edit, apply, use_enemies
from planner.workshop.keeping import follow_rename, keep_part, listing
from planner.workshop.opening import Address, open_draft
from planner.workshop.uploads import drafts_from
from tests.conformance.cases import CASES
from tests.files.exports import ROSTER, as_bytes, as_csv, chronicles
from tests.support.building import CASES as CASE_FILES
from tests.support.building import antagonist

COMMENTED = """\
# Friday's fight
Name = "Docks"   # its name
rules = "collective"

# The players
[[sides]]
name = "Party"
players = true

# Ann is the muscle
[[sides.members]]
name = "Ann"
Traits = { Strength = 3, dexterity = 2, stamina = 2, wits = 2, composure = 2 }  # from her sheet

# Bo is the dog
[[sides.members]]
use = "guard-dog"
name = "Bo"

# The enemy
[[sides]]
name = "Gang"
leader = "Marlo"
morale = true
orders = [{ never_kill = "Ann" }, { focus = "Bo" }]
members = [
  { use = "gang-boss", name = "Marlo" },  # the boss
  { use = "thug", count = 2 },
]
"""
ANN, BO, THUGS = (["sides", side, "members", place] for side, place in ((0, 0), (0, 1), (1, 1)))


def own(text=COMMENTED, name="docks.toml"):
    (folder := data_folder() / "encounters").mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(text.encode())
    return Draft(next(work for work in store.everything() if work.file == name))


def edited(draft, do, path=(), text=""):
    apply(draft, Edit(do=do, path=list(path), text=text))
    return draft.saved()


EDITS = [
    ("set", [*ANN, "traits", "strength"], "4"),
    ("set", [*ANN, "armor"], "1"),
    ("set", [*ANN, "name"], "Anna"),
    ("add", [*ANN, "actions"], "Knife"),
    ("set", [*BO, "traits", "stamina"], "4"),
    ("set", [*THUGS, "count"], "3"),
    ("add", ["sides", 0, "members"], "bouncer"),
    ("add", ["sides", 1, "members"], "thug"),
    ("set", ["sides", 0, "team"], "Us"),
    ("set", ["options", "max_turns"], "9"),
    ("remove", THUGS, ""),
    ("remove", BO, ""),
]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_comments_spelling_and_line_ends_survive_every_edit(ending):
    draft, comments = own(COMMENTED.replace("\n", ending)), re.findall("#.*", COMMENTED)
    for edit in EDITS:
        text = (draft := edited(draft, *edit)).work.path.read_bytes().decode()
        assert re.findall("#[^\r\n]*", text) == comments, edit
        assert ("Traits = " in text, text.count("\r\n") in (0, text.count("\n"))) == (True, True), edit
        assert f"# The enemy{ending}[[sides]]" in text, edit
    party, gang = planner.load("docks").sides
    assert [(each.name, each.armor) for each in party.members] == [("Anna", 1), ("Bouncer", 0)]
    assert gang.direction.given() == {"morale": "steady", "leader": "Marlo", "orders": [{"never_kill": "Anna"}]}


def test_every_edit_can_be_undone_to_the_byte_and_redone():
    draft = own()
    versions = [draft.work.data] + [(draft := edited(draft, *edit)).work.data for edit in EDITS]
    work = draft.work
    for way, order in ((store.UNDO, versions[-2::-1]), (store.REDO, versions[1:])):
        assert [(work := store.step(work, way)).path.read_bytes() for _ in order] == order


def test_a_member_stays_based_on_its_block_until_it_loses_one_of_its_keys():
    draft = edited(own(), "set", [*THUGS, "armor"], "1")
    assert draft.at(THUGS) == {"use": "thug", "count": 2, "armor": 1}
    draft = edited(draft, "remove", [*THUGS, "actions", 0])
    assert ("use" in draft.at(THUGS), draft.at(THUGS)["name"]) == (False, "Thug")


def test_a_side_from_another_file_stays_there_until_it_is_edited():
    (folder := data_folder() / "encounters").mkdir(parents=True)
    (folder / "coterie.toml").write_bytes((CASE_FILES / "coterie.toml").read_bytes())
    draft = own((CASE_FILES / "night-1-gang.toml").read_text(), "gang.toml")
    draft = edited(draft, "set", ["sides", 1, "morale"], "shaky")
    assert b'file = "coterie.toml"' in draft.work.data
    draft = edited(draft, "set", [*ANN, "armor"], "2")
    assert (b"coterie.toml" in draft.work.data, planner.load("gang").sides[0].members[0].armor) == (False, 2)


@pytest.mark.parametrize("name", bundled_encounters())
def test_a_bundled_encounter_is_saved_whole_and_hides_nothing(name):
    saved = open_draft(Address(encounter=name), Shelf()).saved()
    assert planner.load(saved.work.path) == planner.load(name)
    assert not own_encounters().keys() & bundled_encounters().keys()


@pytest.mark.parametrize(
    ("name", "stem"),
    [("Ярослава", "ярослава"), ("夜の街 2", "夜の街-2"), ("हिन्दी", "हिन्दी"), ("../A: b?", "a-b"), ("NUL", "nul-1")],
)
def test_a_name_in_any_script_is_kept(name, stem):
    assert file_stem(name) == stem
    edited(Draft.blank("character", "mass"), "set", ["name"], name)
    assert read_entries([{"use": stem}], "mass")[0].name == name


def test_a_night_follows_a_renamed_encounter_and_the_command_line_sees_both():
    draft = own()
    night = edited(Draft.blank("night", "mass"), "add", ["fights"], "docks")
    follow_rename(draft.work, (renamed := edited(draft, "set", ["name"], "Pier")).work)
    assert (renamed.work.key, list(own_encounters())) == (draft.work.key, ["pier"])
    assert Draft(store.find(night.work.key)).night()[0][0].name == "Pier"
    listed = json.loads(antagonist("list", "--json").out)
    assert [each["name"] for each in listed["own_encounters"] + listed["own_nights"]] == ["pier", "new-night"]


def test_saving_a_party_again_updates_it():
    keep_part(draft := own(), ("sides", 0))
    assert "updated" in keep_part(edited(draft, "remove", BO), ("sides", 0))
    (party,) = (each.work for each in listing() if each.work.kind == "party")
    assert [each.name for each in planner.load("street-brawl", party="party").sides[0].members] == ["Ann"]
    assert b"Bo" in store.step(party, store.UNDO).data


def test_a_new_roster_leaves_what_it_does_not_change_as_it_is_written():
    draft = own()
    offered = scenario_document(draft.scenario())
    offered["sides"][0]["members"].pop()
    offered["sides"][1]["members"].pop()
    use_enemies(draft, offered, ["Party"])
    assert [len(side.members) for side in draft.scenario().sides] == [2, 2]
    assert b'{ use = "gang-boss", name = "Marlo" },  # the boss' in draft.saved().work.data


def test_the_rule_set_can_be_changed():
    draft = edited(
        edited(Draft.blank("character", "collective"), "set", ["traits", "presence"], ""), "rules", text="opposed"
    )
    assert [path.parent.name for path in user_library().glob("*/*.toml")] == ["opposed"]
    assert store.step(draft.work, store.UNDO).path.parent.name == "collective"
    assert edited(own(), "rules", text="mass").at(THUGS)["actions"][0]["name"] == "Bat"


def uploaded(**files):
    offered = [Offered(Path(name.replace("_", ".")), as_bytes(content), None) for name, content in files.items()]
    first, second = (drafts_from(each, None) for each in (offered, offered[::-1]))
    assert [each.keys for each in first] == [each.keys for each in second]
    return first[0].saved()


def test_files_that_are_uploaded_together_work_in_any_order():
    fight, party = ((CASE_FILES / f"{name}.toml").read_bytes() for name in ("night-1-gang", "coterie"))
    draft = uploaded(a_toml=b"# mine\n" + fight, Coterie_toml=party, z_json=chronicles())
    whole = planner.load(draft.work.path)
    assert (whole.sides[1], draft.work.data[:6]) == (planner.load(CASE_FILES / "night-1-gang.toml").sides[1], b"# mine")
    assert [each.name for each in whole.sides[0].members] == ["Marcus", "Isolde", "Rat", "Juno", "Inés Okafor"]
    with pytest.raises(planner.ScenarioError, match=r"coterie\.toml, which was not uploaded"):
        uploaded(a_toml=fight)


@pytest.mark.parametrize("rows", [[ROSTER[0], ROSTER[2]], [[row[0], *row[2:]] for row in (ROSTER[0], ROSTER[2])]])
def test_an_enemy_roster_does_not_become_the_party(rows):
    assert [len(side["members"]) for _, side in uploaded(gang_csv=as_csv(rows)).sides] == [0, 1]
    party, enemy = uploaded(gang_csv=as_csv(rows), ines_json=chronicles()).scenario().sides
    assert (party.players, party.members[0].name, enemy.members[0].name) == (True, "Inés Okafor", "Thug 1")


class Fields(HTMLParser):
    """The key and the text of each field on a page, as a browser would send them."""

    def __init__(self, html):
        super().__init__()
        self.texts, self.path, self.area = {}, None, False
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        keys = dict(attributes)
        if "data-path" in keys:
            self.path, self.area = tuple(json.loads(keys["data-path"])), tag == "textarea"
            self.texts[self.path] = keys.get("value") or ""
        elif tag == "select":
            self.path = None
        elif tag == "option" and "selected" in keys and self.path:
            self.texts[self.path] = keys["value"]

    def handle_data(self, data):
        if self.area:
            self.texts[self.path], self.area = data.removeprefix("\n"), False


def fields_for(draft):
    client = TestClient(create_app(Access(8350), LiveOdds(is_on=False)), base_url="http://127.0.0.1:8350")
    return Fields(client.get(f"/edit?own={draft.saved().work.key}").text).texts


@pytest.mark.parametrize("rules", rule_set_names())
def test_every_key_of_the_schema_has_a_field(rules):
    draft = Draft.blank("character", rules)
    draft.keys |= {"count": 2, "actions": [{"name": "a"}], "boosts": [{"name": "b"}]}
    fields, schemas = fields_for(draft), scenario_schema()["$defs"]
    member = schemas[f"{rules.title()}Member"]["properties"]
    assert {path[0] for path in fields} == member.keys() - {"use", "file"}
    assert {path[1] for path in fields if path[0] == "traits"} == member["traits"]["properties"].keys()
    for key, name in (("actions", f"{rules.title()}Action"), ("boosts", "Boost")):
        assert {path[2] for path in fields if path[0] == key} == schemas[name]["properties"].keys()


_WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]) | st.just(" "), min_size=1, max_size=12).filter(
    str.strip
)
_STORY = st.fixed_dictionaries(
    {},
    optional={
        "name": _WORDS,
        "clan": _WORDS,
        "description": st.lists(_WORDS, min_size=1, max_size=3).map("\n".join),
        "immune_to": st.lists(_WORDS, max_size=2),
        "merits": st.lists(_WORDS, max_size=3) | st.dictionaries(_WORDS, st.integers(0, 5) | _WORDS, max_size=2),
        "powers": st.just([]),
        "public": st.booleans(),
    },
)


@pytest.mark.parametrize("rules", rule_set_names())
@settings(max_examples=25)
@given(seed=st.integers(0, 10**6), story=_STORY)
def test_any_valid_member_survives_a_trip_through_the_sheet(rules, seed, story):
    written = CASES[rules].generate(random.Random(seed)).sides[0].members[0].given() | story
    (sheet,) = read_entries([written], rules)
    copy = Draft.of("character", rules, {"name": "x"})
    for key in ("actions", "boosts"):
        for _ in getattr(sheet, key):
            apply(copy, Edit(do="add", path=[key]))
    for path, text in fields_for(Draft.of("character", rules, sheet.given())).items():
        apply(copy, Edit(do="set", path=list(path), text=text))
    (again,) = read_entries([copy.saved().keys], rules)
    assert again.model_dump() == sheet.model_dump()
