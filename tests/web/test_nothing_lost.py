"""In real Chromium: once means once, and nothing that has been typed is lost."""

import pytest
from playwright.sync_api import expect

import planner
from planner.table import commands
from planner.table.history import put_on_show
from planner.table.shelf import Shelf
from tests.support.mass import mass, sheet
from tests.support.table import Sat
from tests.web.pages import PHONE, act, fall_behind, fits, press

pytestmark = pytest.mark.xdist_group("browser")


def at_the_table(open_page, name="street-brawl", **seating):
    sat = Sat(planner.load(name), policy="weakest", **seating)
    return sat, open_page(f"/fights/{sat.table.name}", PHONE)


def double_tap(page, selector, underneath=None):
    """The second tap lands after the page has changed. `underneath` is then made to fill the screen."""
    page.locator(selector).scroll_into_view_if_needed()
    box = page.locator(selector).bounding_box()
    page.evaluate("Object.defineProperty(PointerEvent.prototype, 'timeStamp', { get: () => window.now })")
    page.evaluate("window.now = 1e6")
    page.mouse.click(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
    if underneath:
        expect(page.locator("dialog")).to_be_hidden()
        page.wait_for_selector("#table:not([aria-busy])")
        page.locator(underneath).evaluate(
            "each => Object.assign(each.style, { position: 'fixed', inset: 0, zIndex: 9 })"
        )
    else:
        page.wait_for_load_state("networkidle")
    page.evaluate("window.now += 250")
    page.mouse.click(x, y)
    page.evaluate("window.now += 1000")


def test_split_is_taken_once_and_never_from_a_stale_tab(open_page):
    sat, stale = at_the_table(open_page, "warehouse-brawl")
    fall_behind(stale)
    stale.click("#arrange")
    page = open_page(f"/fights/{sat.table.name}")
    page.click("#arrange")
    page.dblclick("button:text-is('Split')", delay=30)
    expect(page.locator(".tile")).to_have_count(4)
    stale.bring_to_front()
    stale.click("button:text-is('Split')")
    expect(stale.locator("#notice")).to_contain_text("already moved on")
    expect(stale.locator(".tile")).to_have_count(4)
    assert (len(Shelf().names()), fits(stale)) == (5, True)


@pytest.mark.parametrize("button", ["Apply", "Note it", "Close"])
def test_a_double_tap_in_a_dialog_does_not_press_what_is_underneath(open_page, button):
    sat, page = at_the_table(open_page)
    page.click(".seat:has-text('Marlo')" if button == "Apply" else "#arrange")
    page.fill("dialog [name=note], dialog [name=text]", "Rain")
    double_tap(page, f"dialog button:text-is('{button}')", "#usual")
    # A step that is taken after it shows that the server has seen all that came before.
    act(page, lambda: page.press("#undo" if button != "Close" else "#usual", "Enter"))
    assert sum("entered" in step.move for step in sat.play.history.steps) == (button == "Close")


def test_a_double_tap_on_a_cross_removes_one_member(open_page):
    page = open_page("/edit?encounter=street-brawl")
    page.wait_for_selector("#m-1-0")
    count = page.locator(".entry").count()
    double_tap(page, "[aria-label='Remove Marlo']")
    page.press("#add-side", "Enter")
    page.wait_for_selector("#card-2")
    assert page.locator(".entry").count() == count - 1


def test_undo_in_a_field_that_has_been_typed_in_takes_back_the_digit(open_page):
    sat = Sat(planner.load("street-brawl"), policy="weakest", dice="typed").usual()
    page, revision = open_page(f"/fights/{sat.table.name}"), sat.view.revision
    expect(page.locator("#number")).to_be_focused()
    page.keyboard.type("4")
    page.keyboard.press("Control+z")
    expect(page.locator("#number")).to_have_value("")
    page.reload()
    assert sat.view.revision == revision
    act(page, lambda: page.keyboard.press("Control+z"))
    assert sat.view.can_redo


def test_sending_one_form_in_a_dialog_keeps_the_text_in_another(open_page):
    sat, page = at_the_table(open_page)
    page.click("#arrange")
    page.fill("[name=text]", "Sirens")
    page.fill("[name=what]", "thug x2")
    press(page, "[name=what]")
    expect(page.locator("[name=what]")).to_have_value("")
    expect(page.locator("[name=text]")).to_have_value("Sirens")
    press(page, "[name=text]")
    expect(page.locator("dialog")).to_be_hidden()
    assert (sat.lines("note"), len(sat.lines("arrive"))) == (["Note: Sirens"], 2)


def test_a_dialog_that_the_fight_has_moved_past_keeps_its_text(open_page):
    sat, page = at_the_table(open_page)
    page.click("#arrange")
    page.fill("[name=text]", "Sirens")
    sat.usual()
    page.press("[name=text]", "Enter")
    expect(page.locator("#notice")).to_contain_text("moved on")
    press(page, "[name=text]")
    assert sat.lines("note") == ["Note: Sirens"]


def test_an_edit_in_the_form_keeps_what_is_half_typed_elsewhere(open_page):
    page = open_page("/edit?encounter=street-brawl")
    page.click("#import-0-paste summary")
    page.fill("#import-0-text", "Strength 3")
    page.press("#add-side", "Enter")
    page.wait_for_selector("#card-2")
    expect(page.locator("#import-0-text")).to_have_value("Strength 3")


def test_the_next_fight_follows_a_later_correction_and_keeps_dice_notes_and_edits(open_page):
    sat, page = at_the_table(open_page, dice="typed")
    sat.overrule("Teo", note="cursed").do(commands.Finish())
    page.click("text=Next fight")
    page.fill("#f-name", "The morning after")
    page.press("#add-1", "Enter")
    expect(page.locator("[aria-label='Side 2'] .entry")).to_have_count(len(sat.view.sides[1].seats) + 1)
    sat.do(commands.Undo()).overrule("Marlo", status="dead").do(commands.Finish())
    page.go_back()
    page.click("text=Next fight")
    expect(page.locator("#f-name")).to_have_value("The morning after")
    expect(page.locator("[aria-label='Side 2'] .entry")).to_have_count(len(sat.view.sides[1].seats))
    expect(page.locator("#editor")).not_to_contain_text("Marlo")
    page.click("#start")
    expect(page.locator(".seat:has-text('Teo')")).to_contain_text("cursed")
    assert Sat.at(Shelf().names()[0]).play.position.dice == "typed"


def test_charm_is_ruled_shown_and_lifted_on_the_member(open_page):
    sat = Sat(mass([sheet("a")], [sheet("Lady B")]), policy="weakest")
    page = open_page(f"/fights/{sat.table.name}", PHONE)
    page.get_by_title("Change a").click()
    page.click("text=More conditions")
    page.get_by_label("Charmed by Lady B").fill("1")
    press(page, "text=Apply")
    page.press(".seat:has-text('charmed by Lady B')", "Enter")
    page.get_by_label("Charmed by Lady B").fill("0")
    press(page, "text=Apply")
    expect(page.locator("aside")).not_to_contain_text("charmed")


def test_a_player_follows_a_character_into_a_skirmish_and_back(open_page):
    sat, page = at_the_table(open_page, "warehouse-brawl")
    put_on_show(sat.table.name)
    own = sat.do(commands.Split(size=8)).skirmishes()[2].view.sides[0].seats[0].name
    players = open_page("/watch", PHONE)
    players.get_by_role("link", name=own, exact=True).click()
    expect(players.locator("h1")).to_have_text("Warehouse brawl, skirmish 3")
    assert fits(players)
    page.bring_to_front()
    page.click("#join")
    expect(players.locator("h1")).to_have_text("Warehouse brawl")
