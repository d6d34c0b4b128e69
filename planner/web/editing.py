"""The routes that edit a character, a party, an encounter or a night, and start a fight."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, Field

from planner.errors import AntagonistError, StaleError, problems_in
from planner.files.importing import import_files
from planner.files.library import file_stem
from planner.sim.one_fight import Agents
from planner.table.background import with_people
from planner.web.forms import form_of, member_in, query_of
from planner.web.library import Uploads
from planner.web.pages import download, live_odds_of, page, shelf_of
from planner.workshop import store
from planner.workshop.drafts import Draft
from planner.workshop.edits import Edit, Step, apply, take_import
from planner.workshop.keeping import follow_rename, keep_part
from planner.workshop.opening import Address, open_draft

router = APIRouter(prefix="/edit")

Where = Annotated[Address, Depends()]
Steps = Annotated[list[Step], Field(max_length=8)]


class Revised(BaseModel):
    revision: str


class Edits(Revised):
    edits: list[Edit] = Field(max_length=500)


class Stepping(Revised):
    way: Literal["undo", "redo"]


class Part(Revised):
    path: Steps


class Importing(Part, Uploads):
    pass


@contextmanager
def changing(request: Request, address: Address, revision: str | None) -> Iterator[Draft]:
    """The draft, locked. Raises StaleError if it is not the one that the page was showing."""
    with store.locked():
        draft = open_draft(address, shelf_of(request))
        if revision not in (None, draft.revision):
            raise StaleError(
                "This had been changed elsewhere, so your last change was not made. Here it is as it stands."
            )
        yield draft


def saved(draft: Draft) -> Draft:
    """Save it, so that even its first change can be undone, and have the user's nights follow it if it is renamed."""
    draft = draft if draft.work.key else draft.adopted()
    follow_rename(draft.work, (after := draft.saved()).work)
    return after


@router.get("")
def editor(request: Request, address: Where, member: str = "") -> HTMLResponse:
    """The page for a file, or for the sheet of one of its members."""
    draft = open_draft(address, shelf_of(request))
    return page(request, "edit.html", draft=draft, form=form_of(request, draft, member), tab="edit")


@router.get("/form")
def form(request: Request, address: Where, member: str = "") -> dict[str, Any]:
    """The form as it stands."""
    return form_of(request, open_draft(address, shelf_of(request)), member)


@router.post("")
def edit(request: Request, address: Where, body: Edits, member: str = "") -> dict[str, Any]:
    """Make some changes and save them. A member who was added blank has its sheet opened."""
    with changing(request, address, body.revision) as draft:
        for each in body.edits:
            apply(draft, each)
        draft = saved(draft)
    last = body.edits[-1] if body.edits else None
    if last and last.do == "add" and last.path[-1:] == ["members"] and not last.text:
        return {"go": query_of(request, draft, [*last.path, len(draft.at(last.path)) - 1])}
    return form_of(request, draft, member)


@router.post("/step")
def step(request: Request, address: Where, body: Stepping, member: str = "") -> dict[str, Any]:
    """Undo or redo."""
    with changing(request, address, body.revision) as draft:
        follow_rename(draft.work, work := store.step(draft.work, body.way))
    if not work.data:
        return {"go": ""}
    draft = Draft(work)
    if member and member_in(draft, member) is None:
        return {"go": query_of(request, draft)}
    return form_of(request, draft, member)


@router.post("/save")
def save(request: Request, address: Where, body: Part, member: str = "") -> dict[str, Any]:
    """Put the whole in the library, or one of its sides or members by itself."""
    with changing(request, address, body.revision) as draft:
        said = (
            keep_part(draft, tuple(body.path)) if body.path else f'"{(draft := saved(draft)).name}" is in your library.'
        )
    return form_of(request, draft, member) | {"said": said}


@router.post("/import")
def bring(request: Request, address: Where, body: Importing) -> dict[str, Any]:
    """Add the members in some files to a side. One alone has its sheet opened."""
    with changing(request, address, body.revision) as draft:
        if (side := dict(draft.sides).get(tuple(body.path))) is None:
            raise AntagonistError("There is no such side.")
        take_import(draft, brought := import_files(body.offered(), draft.rules), side)
        draft = saved(draft)
    if len(brought.newcomers) == 1:
        return {"go": query_of(request, draft, [*body.path, "members", len(side["members"]) - 1])}
    return form_of(request, draft, "")


@router.get("/verdict")
def verdict(request: Request, address: Where) -> HTMLResponse:
    """An encounter's odds, or its problems."""
    live_odds, chances, problems = live_odds_of(request), None, tuple[str, ...]()
    try:
        scenario = (draft := open_draft(address, shelf_of(request))).scenario()
        policies = with_people(scenario, Agents(scenario, None, "solver").names, draft.seating().people)
        chances = live_odds.of_scenario(scenario, policies)
    except AntagonistError as error:
        problems = problems_in(error)[:20]
    return page(request, "_verdict.html", problems=problems, chances=chances, has_odds=live_odds.is_on)


@router.post("/start")
def start(request: Request, address: Where, body: Revised) -> dict[str, str]:
    """Begin the encounter as a fight, and give its name."""
    with changing(request, address, body.revision) as draft:
        scenario = draft.scenario()
    return {"fight": shelf_of(request).start(scenario, draft.seating(), draft.settings.get("seed")).name}


@router.get("/download")
def file(request: Request, address: Where) -> Response:
    """The file itself, even if it has a mistake."""
    if address.own:
        work = store.find(address.own)
        return download(work.data, "text/plain", work.file)
    draft = open_draft(address, shelf_of(request))
    return download(draft.text(), "text/plain", f"{file_stem(draft.name)}.toml")
