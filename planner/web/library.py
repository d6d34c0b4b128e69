"""The first page, and the routes that bring files into the library and rename, copy and delete them."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import Base64Bytes, BaseModel, Field

from planner.errors import AntagonistError, find_name
from planner.files import library
from planner.files.importing import Offered
from planner.files.templates import roster_template
from planner.rules.registry import find_rule_set, rule_set_names
from planner.table.commands import Text
from planner.table.history import on_show, path_of
from planner.table.shelf import Shelf
from planner.web.pages import download, page, shelf_of
from planner.workshop import store
from planner.workshop.drafts import Draft
from planner.workshop.keeping import copy_of, follow_rename, listing
from planner.workshop.uploads import drafts_from

router = APIRouter()


class Upload(BaseModel):
    name: Text
    data: Base64Bytes


class Uploads(BaseModel):
    files: list[Upload] = Field(min_length=1, max_length=200)
    rules: Text = ""

    def offered(self) -> list[Offered]:
        """They did not come from this computer's disk, so they have no folder."""
        return [Offered(Path(PureWindowsPath(each.name).name or "file"), each.data, None) for each in self.files]


class Errand(BaseModel):
    do: Literal["rename", "copy", "delete", "restore"]
    own: Text = ""
    fight: Text = ""
    name: Text = ""


@router.get("/")
def home(request: Request) -> HTMLResponse:
    """The user's own things, and then what is bundled."""
    shelf, rule_sets = shelf_of(request), rule_set_names()
    return page(
        request,
        "home.html",
        fights=shelf.saved(),
        deleted_fights=shelf.deleted(),
        own=listing(),
        encounters={rules: library.describe_encounters(rules) for rules in rule_sets},
        blocks={rules: library.describe_blocks(rules) for rules in rule_sets},
        on_show=on_show(),
    )


@router.post("/upload")
def upload(body: Uploads) -> dict[str, str]:
    """Put what some files hold in the library, and give the address of the first. If one is refused, none is taken."""
    drafts = drafts_from(body.offered(), body.rules or None)
    with store.locked():
        first, *_ = [draft.saved() for draft in drafts]
    return {"go": f"own={first.work.key}"}


@router.post("/library")
def errand(request: Request, body: Errand) -> None:
    """Rename, copy, delete or restore a file or a saved fight."""
    if body.do == "rename" and not body.name.strip():
        raise AntagonistError("Give it a name.")
    if body.fight:
        _for_a_fight(shelf_of(request), body)
        return
    with store.locked():
        work = store.find(body.own)
        if bool(work.data) == (body.do == "restore"):
            raise AntagonistError(
                "That has been deleted." if body.do != "restore" else "That is in your library already."
            )
        if body.do == "rename":
            draft = Draft(work)
            draft.keys["name"] = body.name.strip()
            follow_rename(work, draft.saved().work)
        elif body.do == "copy":
            copy_of(work)
        elif body.do == "delete":
            store.save(work, replace(work, data=b""))
        else:
            store.step(work, store.UNDO)


@router.get("/library/fight")
def fight_file(request: Request, name: str) -> Response:
    """A saved fight's own file."""
    path = path_of(find_name(name, shelf_of(request).names(), "saved fight"))
    return download(path.read_bytes(), "application/octet-stream", path.name)


@router.get("/library/roster")
def roster(rules: str) -> Response:
    """A spreadsheet of members to fill in."""
    rules = find_rule_set(rules).name
    return download(roster_template(rules, ".xlsx"), "application/octet-stream", f"{rules}-roster.xlsx")


def _for_a_fight(shelf: Shelf, body: Errand) -> None:
    if body.do == "rename":
        shelf.rename(body.fight, body.name)
    else:
        {"copy": shelf.copy, "delete": shelf.delete, "restore": shelf.restore}[body.do](body.fight)
