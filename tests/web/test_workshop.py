"""The character sheet and the library, in real Chromium."""

import json

import pytest
from playwright.sync_api import expect

import planner
from planner.files.library import own_encounters, user_library
from planner.table.shelf import Shelf
from tests.support.building import antagonist, document
from tests.support.serving import server
from tests.support.table import Sat
from tests.web.pages import DESK, PHONE, fits, go_to, saved

pytestmark = pytest.mark.xdist_group("browser")

# For each rule set: an enemy, a character as it is written in a file, and the listed weapon and armor that it has.
BY_HAND = {
    "collective": (
        "thug",
        {"kind": "vampire", "vitae": 6, "armor": 2, "weak_to": ["fire", "sunlight"]},
        {"strength": 4, "stamina": 3, "weaponry": 3, "vigor": 2, "blood_potency": 2},
        {"pool": "strength + weaponry + 3", "damage": "lethal", "weapon": "melee"},
    ),
    "mass": (
        "neonate",
        {"kind": "ghoul", "blood": 4, "armor": ["ballistic"], "focus": ["stamina", "wits"]},
        {"physical": 7, "social": 3, "melee": 4, "potence": 1},
        {"pool": "physical + melee", "damage": "normal", "weapon": "melee", "qualities": ["fast", "deadly"]},
    ),
    "opposed": (
        "gunman",
        {"kind": "vampire", "hunger": 3, "armor": 2, "weak_to": ["fire"]},
        {"dexterity": 4, "stamina": 2, "melee": 3, "celerity": 2},
        {"pool": "dexterity + melee", "damage": "aggravated", "weapon": "melee", "bonus": 1},
    ),
}
NAME = "Ярослава"


def enter(page, keys, traits):
    page.fill("#f-name", NAME)
    page.select_option("#f-kind", keys["kind"])
    for name, dots in traits.items():
        page.click(f"[data-dots=f-traits-{name}] [data-dot='{dots}']")
    page.select_option("#weapon", "Sword")
    page.press("#add-weapon", "Enter")
    page.press("#actions-0-more summary", "Enter")
    page.fill("#f-actions-0-tags", "silver")
    page.select_option("#armor-list", "Armored vest")
    for key, value in keys.items():
        if key == "focus":
            for each in value:
                page.check(f"[data-tick=f-focus][value={each}]")
        elif key not in ("kind", "armor"):
            page.fill(f"#f-{key}", ", ".join(value) if isinstance(value, list) else str(value))
    page.press("#add-boost", "Enter")
    for key, text in {"name": "Ward", "adds": "armor 1", "lasts": "2"}.items():
        page.fill(f"#f-boosts-0-{key}", text)
    saved(page)


def checked(path):
    return json.loads(antagonist("check", path, "--json").out)["members"]


@pytest.mark.parametrize(("rules", "viewport"), [("collective", DESK), ("mass", PHONE), ("opposed", PHONE)])
def test_a_character_entered_by_hand_checks_as_its_file_does_and_outlasts_the_server(window, tmp_path, rules, viewport):
    (enemy, keys, traits, weapon), page = BY_HAND[rules], window.new_page()
    page.set_viewport_size(viewport)
    with server("--no-odds") as (_, address):
        page.goto(address)
        page.click(f"#new-{rules}-character")
        enter(page, keys, traits)
        assert fits(page)
        shown = page.inner_text("#derived")
        page.press("#back", "Enter")
        page.press(f"#new-{rules}-encounter", "Enter")
        page.fill("#f-name", "Ночь")
        for side, block in enumerate((NAME.lower(), enemy)):
            page.select_option(f"#block-{side}", block)
            page.press(f"#add-{side}", "Enter")
        page.wait_for_selector("#m-1-0")
        assert fits(page)
        page.close()
    attributes = dict.fromkeys(planner.rules.registry.find_rule_set(rules).sheet.ATTRIBUTES, 1)
    own = keys | {"name": NAME, "traits": attributes | traits}
    own |= {"actions": [weapon | {"name": "Sword", "tags": ["silver"]}]}
    own |= {"boosts": [{"name": "Ward", "adds": {"armor": 1}, "lasts": 2}]}
    written = document({"name": "Party", "members": [own]}, {"name": "Enemies", "members": [{"use": enemy}]})
    (tmp_path / "by-file.json").write_text(json.dumps(written | {"rules": rules}))
    first, _ = members = checked(tmp_path / "by-file.json")
    assert checked("Ночь") == members
    assert all(each in shown for each in (f"{first['health']} Health", f"{first['actions'][0]['pool']} Sword"))
    with server("--no-odds") as (_, address):
        (page := window.new_page()).goto(address)
        expect(page.locator(".thing strong")).to_have_text(["Ночь", NAME])
        page.close()


def test_a_problem_stands_beside_its_field_and_the_rest_is_still_worked_out(open_page):
    page = open_page("/edit?block=vampire-bruiser&rules=collective", PHONE)
    page.fill("#f-actions-0-pool", "strenght + brawl")
    page.fill("#f-vitae", "lots")
    page.fill("#f-resources", "essence")
    expect(page.locator("#f-actions-0-pool-box")).to_contain_text('Did you mean "strength"?')
    expect(page.locator("#f-vitae-box")).to_contain_text("whole number")
    expect(page.locator("#f-resources-box")).to_contain_text("one name and one number")
    expect(page.locator("#derived")).to_contain_text("Health")
    page.reload()
    expect(page.locator("#f-vitae")).to_have_value("lots")
    page.click("#first-problem")
    expect(page.locator("#f-actions-0-pool")).to_be_focused()
    assert (user_library() / "collective" / "vampire-bruiser.toml").exists() is False


def test_a_character_is_entered_by_keyboard_alone(open_page):
    page = open_page("/edit?new=character&rules=opposed")
    page.focus("#f-name")
    page.keyboard.press("Control+a")
    page.keyboard.type("Keys")
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == "f-traits-strength":
            break
    for key in ("ArrowUp", "ArrowUp", "Tab", "4", "Tab", "5", "Tab"):
        page.keyboard.press(key)
    expect(page.locator("#derived")).to_contain_text("8 Health")
    expect(page.locator("#derived")).to_contain_text("Strength 3 + Brawl 0")
    expect(page.locator("#f-traits-charisma")).to_be_focused()
    expect(page.locator("[data-dots=f-traits-dexterity] .full")).to_have_count(4)


def test_two_tabs_cannot_overwrite_each_other(open_page):
    first = open_page("/edit?encounter=street-brawl")
    first.click("#save")
    expect(first.locator("#kept")).to_contain_text("street-brawl-2.toml")
    second = open_page("/edit?" + first.url.partition("?")[2])
    second.wait_for_load_state("networkidle")
    first.fill("#f-name", "First")
    saved(first)
    second.evaluate("document.getElementById('add-side').click()")
    expect(second.locator("#notice")).to_contain_text("changed elsewhere")
    expect(second.locator("#f-name")).to_have_value("First")
    assert (list(own_encounters()), len(planner.load("first").sides)) == (["first"], 2)


def test_using_a_party_can_be_undone_and_redone(open_page):
    page = open_page("/edit?encounter=street-brawl")
    page.click("#more-0 summary")
    page.select_option("#party-0", "neonates")
    for button, name in (("#use-0", "Dario"), ("#undo", "Teo"), ("#redo", "Dario")):
        page.press(button, "Enter")
        expect(page.locator("#card-0")).to_contain_text(name)


@pytest.mark.parametrize("kind", ["encounter", "fight"])
def test_a_thing_is_renamed_copied_downloaded_deleted_and_restored(open_page, kind):
    if kind == "fight":
        Sat(planner.load("street-brawl"))
    page = open_page("/edit?encounter=street-brawl", PHONE)
    if kind == "encounter":
        page.click("#save")
        saved(page)
    go_to(page, "/")
    names = Shelf().names if kind == "fight" else own_encounters

    def do(label, count):
        page.press(".thing summary", "Enter")
        page.fill(".thing [name=name]", "Драка")
        with page.expect_response("**/"):
            page.get_by_role("button", name=label).first.press("Enter")
        expect(page.locator(".thing details:not([open])")).to_have_count(count)

    do("Rename", 1)
    assert list(names()) == ["драка"]
    page.press(".thing summary", "Enter")
    assert fits(page)
    with page.expect_download() as file:
        page.click("text=Download")
    assert (file.value.suggested_filename[:6], b"Teo" in file.value.path().read_bytes()) == ("драка.", True)
    page.press(".thing summary", "Enter")
    do("Copy", 2)
    do("Delete", 1)
    page.press("text=Restore", "Enter")
    expect(page.locator(".thing")).to_have_count(2)
    assert sorted(names()) == ["драка", "драка-copy"]
