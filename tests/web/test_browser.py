"""The page, in real Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import planner
from planner.table.history import put_on_show
from planner.table.shelf import Shelf
from tests.support.building import document, member
from tests.support.mass import mass, sheet
from tests.support.table import Sat
from tests.web.pages import DESK, PHONE, SETTLED, act, fall_behind, fits, go_to, press, saved

pytestmark = pytest.mark.xdist_group("browser")

# One call for each question: a whole fight asks many.
NEXT_QUESTION = """([settled, mark]) => {
  const table = document.querySelector(settled), number = document.getElementById("number");
  return table && table.dataset.mark !== mark && {
    mark: table.dataset.mark,
    isOver: table.textContent.includes("Next fight"),
    blank: number?.value === "" && [Number(number.min), Number(number.max)],
  };
}"""


@pytest.mark.parametrize(
    ("title", "viewport", "dice", "max_turns", "ending"),
    [
        ("Street brawl", DESK, "typed", 2, "after 2 turns"),
        ("An elder and her bodyguards", PHONE, "rolled", 1, "after 1 turn"),
        ("The thing in the cellar", PHONE, "shared", 50, "Victory for"),
    ],
)
def test_a_whole_fight_by_keyboard(open_page, title, viewport, dice, max_turns, ending):
    page = open_page("/", viewport)
    assert fits(page)
    page.get_by_role("link", name=title).press("Enter")
    page.select_option("#dice", dice)
    page.press("#options summary", "Enter")
    page.fill("#f-options-max_turns", str(max_turns))
    page.fill("#seed", "1")
    assert fits(page)
    page.press("#start", "Enter")
    mark = None
    for _ in range(1500):
        asked = page.wait_for_function(NEXT_QUESTION, arg=[SETTLED, mark], polling=10).json_value()
        if asked["isOver"]:
            break
        if asked["blank"]:
            page.keyboard.type(str(min(asked["blank"][0] + 3, asked["blank"][1])))
        page.keyboard.press("Enter")
        mark = asked["mark"]
    expect(page.locator("#asked")).to_contain_text(ending)
    assert fits(page)
    with page.expect_download() as log:
        page.click("text=Log, as Markdown")
    assert all(said in log.value.path().read_text() for said in (page.inner_text("#asked"), "seed 1."))
    page.click("text=Next fight")
    expect(page.locator("#dice")).to_have_value(dice)
    if "so it is empty" not in page.input_value("#f-description"):
        page.click("#start")
        expect(page.locator("#moment")).to_contain_text("Turn 1")


def test_building_a_fight_in_the_form_and_saving_the_party(open_page):
    page = open_page()
    page.click("#new-opposed-encounter")
    expect(page.locator("#verdict")).to_contain_text("Party has nobody yet")
    for side, block, count in ((0, "detective", 1), (1, "gunman", 3)):
        page.select_option(f"#block-{side}", block)
        page.fill(f"#count-{side}", str(count))
        page.click(f"#add-{side}")
        page.wait_for_selector(f"#m-{side}-{count - 1}")
    page.click("[aria-label='Remove Gunman 3']")
    expect(page.locator("#m-1-2")).to_have_count(0)
    page.click("#m-0-0")
    page.get_by_label("Name", exact=True).first.fill("Ada")
    page.get_by_label("Stamina").fill("5")
    page.press("#back", "Enter")
    page.click("#more-0 summary")
    page.click("#save-0")
    expect(page.locator("#notice")).to_contain_text('"Party" is now in your library')
    page.reload()
    page.click("#positions")
    page.wait_for_selector("text=Fight without positions")
    page.click("#start")
    expect(page.locator(".seat .who")).to_have_text(["Ada", "Gunman 1", "Gunman 2"])
    expect(page.locator("#map .marker")).to_have_count(3)
    go_to(page, "/edit?encounter=the-cellar")
    page.click("#more-0 summary")
    page.click("#use-0")
    expect(page.locator("#m-0-0")).to_contain_text("Ada")
    page.click("#start")
    expect(page.locator(".seat .track").first).to_have_attribute("aria-label", "8 of 8 boxes unmarked")


def test_an_upload_with_awkward_names_stays_text(open_page):
    name, page = "<img src=x onerror=alert(1)>'\"&", open_page()
    page.set_input_files("#upload", {"name": "bad.toml", "mimeType": "text/plain", "buffer": b"rules = "})
    expect(page.locator("#notice")).to_contain_text("bad.toml: is not valid TOML")
    written = document({"name": "a.<b>", "members": [member(name)]}, [member(f"{name}.")]) | {"name": name}
    page.set_input_files(
        "#upload", {"name": "mine.json", "mimeType": "text/plain", "buffer": json.dumps(written).encode()}
    )
    page.click("#m-0-0")
    saved(page)
    assert page.locator("main img, main b").count() == 0
    page.press("#back", "Enter")
    page.click("#start")
    press(page, "#usual")
    page.click(".seat >> nth=1")
    page.fill("[name=note]", name)
    act(page, lambda: page.click("text=Apply"))
    page.click("#arrange")
    page.click("#show")
    page.wait_for_selector("text=This fight is on show")
    for path in (page.url, "/watch", "/"):
        go_to(page, path)
        expect(page.locator("main")).to_contain_text(name)
        assert page.locator("main img, main b").count() == 0


def test_the_storytellers_tools_with_the_players_watching(open_page):
    sat = Sat(planner.load("street-brawl"))
    players, page = open_page("/watch", PHONE), open_page(f"/fights/{sat.table.name}")
    put_on_show(sat.table.name)
    page.click("#hint")
    act(page, lambda: page.click("text=Do that"))
    move = page.locator("details.line", has_text="Marlo takes cap")
    move.locator("summary").click()
    act(page, move.get_by_text("Change it myself").click)
    act(page, lambda: page.get_by_label("Marlo: cap").select_option(label="Withdraw (dodge, then flee)"))
    press(page, "#usual")
    expect(players.locator("#feed")).to_contain_text("Marlo withdraws.")
    for _ in range(3):
        act(page, lambda: page.keyboard.press("Control+z"))
    expect(players.locator("#feed")).not_to_contain_text("Marlo withdraws.")
    page.click(".seat:has-text('Thug 1')")
    page.fill("[name='wounds.lethal']", "9")
    page.fill("[name='wounds.lethal']", "4")
    page.fill("[name='wounds.bashing']", "4")
    page.click("text=Apply")
    expect(page.locator("dialog #notice")).to_contain_text("has 7 boxes")
    page.fill("[name='wounds.bashing']", "0")
    page.check("[name='gauges.exposed']")
    press(page, "text=Apply")
    expect(page.locator(".seat:has-text('Thug 1')")).to_contain_text("exposed")
    expect(players.locator(".seat:has-text('Thug 1')")).to_contain_text("badly hurt")
    page.click("#arrange")
    page.fill("[name=what]", "thug x4")
    press(page, "[name=what]")
    expect(page.locator(".seat:has-text('Thug 7')")).to_be_visible()
    page.click("#arrange")
    page.select_option("[name=winner]", "Gang")
    act(page, lambda: page.click("text=End it"))
    expect(players.locator("#feed")).to_contain_text("Victory for Gang")
    assert fits(players)


def test_a_double_tap_or_a_stale_tab_applies_once_and_a_reload_resumes(open_page):
    sat = Sat(planner.load("street-brawl"), policy="fast")
    stale, page = (open_page(f"/fights/{sat.table.name}") for _ in range(2))
    fall_behind(stale)
    act(page, lambda: page.dblclick("#usual", delay=60))
    stale.bring_to_front()
    stale.click("#usual")
    expect(stale.locator("#notice")).to_contain_text("already moved on")
    page.reload()
    for tab in (page, stale):
        expect(tab.locator("#asked")).to_have_text("Spend the successes")
    assert (sat.play.fight.turn, sat.question.topic) == (1, "order")


def test_a_plain_attack_in_mass_combat_takes_two_taps(open_page):
    own = [sheet(f"a{n}", initiative=9 - n, willpower=2, at=[0, n]) for n in range(3)]
    sat = Sat(
        mass(
            own,
            [sheet(f"b{n}", initiative=0, at=[1 + 2 * n, 2 * n - 1], solid=False) for n in range(2)]
            + [sheet("b", at=[2, 0], solid=False, initiative=0)],
        ),
        dice="typed",
    )
    while sat.question.topic != "action":
        sat.usual()
    page = open_page(f"/fights/{sat.table.name}", PHONE)
    expect(page.locator("#moment")).to_have_text("Turn 1 · Everyman round · a0 is up")
    for label in ("b0", "a0 wins"):
        press(page, f".option:has(strong:text-is('{label}'))")
    expect(page.locator("#moment")).to_contain_text("a1 is up")
    expect(page.locator(".seat:has-text('b0')")).to_contain_text("physical 1/2")
    expect(page.locator("#graph svg")).to_have_attribute("aria-label", "a0: attack b0")


def test_a_big_fight_offers_to_split(open_page):
    page = open_page(f"/fights/{Sat(planner.load('warehouse-brawl'), policy='fast').table.name}")
    page.click("text=Split it into skirmishes")
    expect(page.locator("#size")).to_be_focused()
    page.keyboard.press("Enter")
    page.click("text=Skirmish 4")
    expect(page.locator("h1")).to_have_text("Warehouse brawl, skirmish 4")
    assert len(Shelf().names()) == 5


@pytest.mark.parametrize("viewport", [DESK, PHONE], ids=["desk", "phone"])
def test_temperament_is_chosen_apart_from_skill_and_orders_are_given_mid_fight(open_page, viewport):
    page = open_page("/", viewport)
    page.get_by_role("link", name="Coterie against hunters").click()
    page.select_option("#run-1", "fast")
    page.select_option("#f-sides-1-temperament", "dramatic")
    page.click("#start")
    page.wait_for_selector(SETTLED)
    side = page.locator("section", has=page.get_by_label("Direct Hunters"))
    expect(side).to_contain_text(re.compile(r"AI: fast.*Dramatic, no orders", re.DOTALL))
    page.get_by_label("Direct Hunters").click()
    page.select_option("dialog [name=order]", "never target Brannock")
    page.select_option("dialog [name=morale]", "shaky")
    act(page, page.get_by_role("button", name="Apply").click)
    page.get_by_title("Change Pike").click()
    page.select_option("dialog [name=order]", "must not use Fire bottle")
    act(page, page.get_by_role("button", name="Apply").click)
    expect(side).to_contain_text("shaky morale, orders: 1. never target Brannock; 2. Pike must not use Fire bottle")
    page.get_by_label("Direct Hunters").click()
    page.select_option("dialog [name=order]", "focus on Brannock")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#notice")).to_contain_text("conflicts with")
    assert fits(page)
    act(page, page.get_by_role("button", name="Take back").first.click)
    expect(side).to_contain_text("orders: 1. Pike must not")
