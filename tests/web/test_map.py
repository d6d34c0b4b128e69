"""Acting on the map, in real Chromium."""

import pytest
from playwright.sync_api import expect

import planner
from planner.files.library import own_encounters
from tests.support.table import Sat
from tests.web.pages import PHONE, act, fits, press, saved

pytestmark = pytest.mark.xdist_group("browser")


def token(name):
    return f'[id="token {name}"]'


def test_a_side_declares_on_the_map_from_a_phone(open_page):
    sat = Sat(planner.load("car-park-gunfight"), policy="fast")
    page = open_page(f"/fights/{sat.table.name}", PHONE)
    expect(page.locator("#map")).to_be_hidden()
    page.click("#ask [data-shows-map]")
    act(page, lambda: page.click(token("Pim")))
    act(page, lambda: page.click("#everyone"))
    page.press(token("Reyes"), "Enter")
    expect(page.locator("#actor")).to_have_text("Reyes")
    for key in ("ArrowUp", "Shift+ArrowLeft"):
        page.press("#map svg", key)
    press(page, "#map svg")
    x, y = sat.member("Reyes").at
    assert fits(page)
    page.keyboard.press("Escape")
    press(page, "#usual")
    declared = sat.lines("declare")
    assert f"Reyes will move to ({x - 5:g}, {y + 1:g})." in declared
    assert sum("attack Pim" in line for line in declared) == 4
    expect(page.locator("#round option").first).to_have_text("Turn 1: declared")


def test_a_tap_on_the_ground_moves_to_that_square(open_page):
    sat = Sat(planner.load("elder-and-bodyguards"), policy="fast")
    while sat.question.topic != "action":
        sat.usual()
    who, page = sat.question.member, open_page(f"/fights/{sat.table.name}")
    (x, y), square = sat.member(who).at, page.locator("#map .stride").bounding_box()
    step = square["width"] / 7
    act(page, lambda: page.mouse.click(square["x"] + 1.5 * step, square["y"] + 2.5 * step))
    assert sat.member(who).at == (x - 2, y + 1)


def test_positions_are_dragged_or_keyed_in_the_set_up(open_page):
    page = open_page("/edit?encounter=car-park-gunfight")
    page.drag_and_drop(token("Okafor"), token("Dutch"))
    saved(page)
    page.press(token("Okafor"), "ArrowDown")
    saved(page)
    (path,) = own_encounters().values()
    places = {sheet.name: sheet.position for side in planner.load(path).sides for sheet in side.members}
    assert places["Okafor"] == pytest.approx((places["Dutch"][0], places["Dutch"][1] - 1), abs=1)
    assert places["Okafor"] != places["Dutch"]
