"""The routes of the players' view."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from planner.errors import AntagonistError
from planner.table.table import Table
from planner.table.views import players_view
from planner.web.pages import page, shelf_of

router = APIRouter()


def _watched(request: Request, name: str | None) -> Table | None:
    """With no name, players follow whichever fight was played last."""
    shelf = shelf_of(request)
    if name is None and not shelf.names():
        return None
    try:
        return shelf.named(name or shelf.names()[0])
    except AntagonistError:
        if name:
            raise
        return None


def _for_players(request: Request, name: str | None, template: str) -> HTMLResponse:
    if (table := _watched(request, name)) is None:
        return page(request, template, view=None, mark="", name=name)
    with table.looking() as play:
        return page(request, template, view=players_view(play), mark=f"{table.name} {play.history.revision}", name=name)


@router.get("/watch")
def watch(request: Request, fight: str | None = None) -> HTMLResponse:
    return _for_players(request, fight, "watch.html")


@router.get("/watch/table")
def watched_table(request: Request, fight: str | None = None) -> HTMLResponse:
    return _for_players(request, fight, "_watch.html")


@router.get("/watch/pulse")
def watched_pulse(request: Request, fight: str | None = None) -> dict[str, str]:
    if (table := _watched(request, fight)) is None:
        return {"mark": ""}
    with table.looking() as play:
        return {"mark": f"{table.name} {play.history.revision}"}
