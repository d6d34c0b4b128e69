"""What the manual points at exists."""

import re

import pytest
import typer

from planner.cli.main import app
from tests.support.manual import FENCE, PAGES, ROOT, text_of


def prose(page):
    return FENCE.sub("", text_of(page))


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as (path, anchor)."""
    here = ROOT / page
    found = (link.partition("#") for link in re.findall(r"\]\(([^):]+)\)", prose(page)))
    return [((here.parent / file).resolve() if file else here, anchor) for file, _, anchor in found]


@pytest.mark.parametrize("page", PAGES)
def test_every_link_and_anchor_resolves(page):
    broken = [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    def linked_from(*pages):
        return {path.name for page in pages for path, _ in links(page)}

    assert {page.name for page in (ROOT / "docs").glob("*.md")} <= linked_from("README.md")
    assert {file.name for file in (ROOT / "docs").iterdir()} <= linked_from(*PAGES)


def test_the_manual_names_every_option_and_no_other():
    group = typer.main.get_command(app)
    options = {name for each in (group, *group.commands.values()) for option in each.params for name in option.opts}
    own = (re.sub(r"(?m)^uv .*", "", text_of(page)) for page in PAGES)
    named = {name for text in own for name in re.findall(r"(?<![\w-])--[a-z][a-z-]+", text)}
    assert named == {"--help", *(name for name in options if name.startswith("--"))}
