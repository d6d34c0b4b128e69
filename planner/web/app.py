"""The application: its routes behind the gate, and how errors are shown."""

import mimetypes

import segno
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from planner.errors import AntagonistError, StaleError
from planner.table.answering import AnswerError
from planner.table.history import on_show
from planner.table.odds import LiveOdds
from planner.table.shelf import Shelf
from planner.web import editing, fights, library, planning, watching
from planner.web.access import Access, Gate
from planner.web.jobs import Jobs
from planner.web.pages import page
from planner.words import printable

_MOST_SAID = 3000


def create_app(access: Access, live_odds: LiveOdds) -> FastAPI:
    """The whole application, for one server."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.access, app.state.live_odds, app.state.shelf = access, live_odds, Shelf(live_odds.studies)
    app.state.jobs = Jobs()
    app.add_middleware(Gate, access=access)
    app.add_api_route("/links", _links)
    app.include_router(library.router)
    app.include_router(editing.router)
    app.include_router(planning.router)
    app.include_router(fights.router)
    app.include_router(watching.router)
    # Many Windows registries give these other types, and a browser then refuses them.
    for suffix, media_type in {".js": "text/javascript", ".css": "text/css"}.items():
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(packages=[("planner.web", "static")]))
    for kind in (AntagonistError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return app


def _links(request: Request) -> HTMLResponse:
    access = request.app.state.access
    links = access.phone_links()
    codes = {who: segno.make(address).svg_data_uri(scale=6, light="white") for who, address in links.items()}
    return page(request, "links.html", links=links, codes=codes, on_show=on_show(), players=access.players_base)


def _refuse(request: Request, error: Exception) -> Response:
    status, said = 409 if isinstance(error, StaleError) else 400, str(error)
    if isinstance(error, HTTPException):
        status, said = error.status_code, "There is no such page." if error.status_code == 404 else error.detail
    elif isinstance(error, RequestValidationError):
        said = "\n".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors()[:5])
    elif not (request.scope["is_storyteller"] or isinstance(error, AnswerError | StaleError)):
        # The message could name files and other fights.
        said = "That fight cannot be shown. Ask the Storyteller."
    said = printable(said[:_MOST_SAID])
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return page(request, "error.html", status, said=said)
    return PlainTextResponse(said, status)
