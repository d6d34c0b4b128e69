"""Balancing on the page, and its report, in real Chromium."""

import pytest
from playwright.sync_api import expect

import planner
from tests.support.table import played_with_skill
from tests.web.pages import PHONE, fits

pytestmark = pytest.mark.xdist_group("collective")

_TO_COMPILE = 600_000


def test_a_fight_is_balanced_reported_and_taken_to_the_table(open_page):
    page = open_page("/edit?encounter=street-brawl", PHONE)
    page.select_option("#run-1", "weakest")
    page.click("text=Balance and test")
    page.fill("#variants", "Toe.health+1")
    page.click("#compare")
    expect(page.locator("#failure")).to_contain_text('Did you mean "Teo"')
    page.select_option("#difficulty", "")
    page.select_option("#play", "casual")
    page.fill("#win", "70")
    page.click("#bounds summary")
    page.check("[value=Marlo]")
    page.click("#balance")
    expect(page.locator("#found")).to_contain_text("with casual play", timeout=_TO_COMPILE)
    verdict = page.inner_text("#found")
    assert verdict.startswith("Against Marlo")
    assert fits(page)
    with page.expect_download() as download:
        page.click("#tables")
    assert verdict in download.value.path().read_text(encoding="utf-8")
    with page.expect_popup() as popup:
        page.click("#report")
    report = popup.value
    report.set_viewport_size(PHONE)
    assert f"{report.inner_text('h1')} {report.inner_text('.lead')}" == verdict
    assert "--win 0.7 --pin Marlo" in report.inner_text("pre")
    assert fits(report)
    assert report.locator(".bar .fill").first.bounding_box()["width"] == pytest.approx(0.7 * 343, rel=0.06)
    page.reload()
    expect(page.locator("#win")).to_have_value("70")
    expect(page.locator("[value=Marlo]")).to_be_checked()
    expect(page.locator("#found")).to_have_text(verdict)
    assert not page.locator("#stale").count()
    other = open_page("/plan?encounter=street-brawl")
    other.wait_for_load_state("networkidle")
    assert not other.locator("#found").count()
    page.bring_to_front()
    page.click("text=Set up and play")
    page.select_option("#dice", "typed")
    page.press("#add-0", "Enter")
    expect(page.locator("#card-0 .entry")).to_have_count(len(planner.load("street-brawl").sides[0].members) + 1)
    page.press("text=Balance and test", "Enter")
    expect(page.locator("#stale")).to_be_visible()
    page.click("[data-offer='0']")
    expect(page.locator("#dice")).to_have_value("typed")
    expect(page.locator("#run-1")).to_have_value("weakest")
    expect(page.locator("#card-0 .entry")).to_have_count(len(planner.load("street-brawl").sides[0].members) + 1)
    assert planner.load("street-brawl-2").sides[1].members != planner.load("street-brawl").sides[1].members
    page.click("#start")
    expect(page.locator("#table")).to_contain_text("Marlo")


def test_a_link_waits_for_the_edits_that_are_still_on_their_way(open_page):
    page, held = open_page("/edit?encounter=street-brawl"), []
    page.route("**/edit?*", lambda route: held.append(route), times=1)
    with page.expect_request("**/edit?*"):
        page.select_option("#dice", "typed")
    page.press("#add-0", "Enter")
    page.press("text=Balance and test", "Enter")
    assert "/edit?" in page.url
    held[0].continue_()
    page.wait_for_url("**/plan?*")
    page.click("text=Set up and play")
    expect(page.locator("#dice")).to_have_value("typed")
    expect(page.locator("#card-0 .entry")).to_have_count(len(planner.load("street-brawl").sides[0].members) + 1)


def test_stop_gives_what_has_been_found(open_page):
    page = open_page("/edit?encounter=street-brawl")
    page.click("text=Balance and test")
    page.click("#stress")
    page.wait_for_selector("progress[value]:not([value='0'])", timeout=_TO_COMPILE)
    page.click("#stop")
    expect(page.locator("#found")).to_contain_text("Stopped early. The party wins")


def test_a_night_is_run_at_the_tables_own_skill(open_page):
    for seed in range(2):
        played_with_skill(planner.load("the-sheriff-calls", options={"max_turns": 4}), 0.5, seed)
    page = open_page("/edit?new=night", PHONE)
    for place, name in enumerate(("coterie-vs-hunters", "street-brawl")):
        page.select_option("#next-fight", name)
        page.press("#add-fight", "Enter")
        page.wait_for_selector(f"#fight-{place}")
    page.fill("#before-1", "feed 3, mend")
    page.press("#to-plan", "Enter")
    page.click("#estimate")
    expect(page.locator("#skill")).to_have_value(str(planner.estimate_skill().skill))
    page.click("#night")
    expect(page.locator("#found")).to_contain_text("The party gets through the night", timeout=_TO_COMPILE)
    with page.expect_popup() as popup:
        page.click("#report")
    popup.value.set_viewport_size(PHONE)
    expect(popup.value.locator("body")).to_contain_text("after: feed 3, mend")
    assert (fits(page), fits(popup.value)) == (True, True)
    assert planner.night("new night", fights=20).encounters[1].before == "feed 3, mend"
