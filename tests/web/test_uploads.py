"""Importing by upload and by pasting, in real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.files.exports import ROSTER, as_workbook, chronicles, imported, item, progeny
from tests.web.pages import PHONE, choose, fits, go_to

pytestmark = pytest.mark.xdist_group("browser")


def test_characters_join_a_side_with_their_account_as_text(open_page):
    page = open_page("/edit?encounter=street-brawl", PHONE)
    ines = chronicles(item("merit", "<b>Giant</b>"), health={"max": 6})
    choose(page, "#import-0", ines=ines, renee=progeny())
    expect(page.locator("#notice")).to_contain_text("renee: is a Progeny character, which needs opposed rules")
    expect(page.locator("main")).not_to_contain_text("Inés")
    choose(page, "#import-0", bo=chronicles() | {"name": "Bo"}, ines=ines)
    expect(page.locator("#reports")).to_contain_text("Health 8, recomputed")
    expect(page.locator("#reports")).to_contain_text("merit: <b>Giant</b>")
    assert fits(page)
    page.click("#dismiss")
    expect(page.locator("#reports")).to_have_count(0)
    page.click("#start")
    expect(page.locator(".seat", has_text="Inés Okafor")).to_have_count(1)
    # On the first page, a roster of two sides makes a whole fight.
    go_to(page, "/")
    choose(page, "#upload", roster=as_workbook(ROSTER))
    expect(page.locator("#f-sides-1-name")).to_have_value("Gang")
    page.click("#start")
    expect(page.locator(".seat")).to_have_count(3)


def test_pasted_text_opens_as_a_sheet_with_what_was_assumed_marked(open_page):
    page = open_page("/", PHONE)
    page.click("#upload-paste summary")
    page.fill("#upload-text", "Name: Мира\nClan: Brujah\nStrength 3, Dexterity 2, Stamina 3, Charisma 2, Brawl 2")
    page.click("text=Read it")
    expect(page.locator("#f-traits-wits-box")).to_contain_text("Assumed")
    expect(page.locator("#f-kind-box")).to_contain_text("it is a vampire")
    assert "Assumed" not in page.inner_text("#f-traits-strength-box")
    page.fill("#f-traits-wits", "3")
    expect(page.locator("#f-traits-wits-box")).not_to_contain_text("Assumed")
    assert fits(page)
    go_to(page, "/")
    with page.expect_download() as template:
        page.get_by_text("A roster to fill in").first.click()
    assert imported(template.value.path().read_bytes()).rules == "collective"
