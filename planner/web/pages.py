"""Rendering pages, and the responses that routes share."""

import re
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup

from planner import words
from planner.analysis.reports.templating import templates_of
from planner.table.odds import LiveOdds, sampled
from planner.table.shelf import Shelf
from planner.web import drawing

_TRACK = re.compile(r"((?:\[[ /X*]\])+)")


def _tracks(text: str) -> Markup:
    """Text in which each health track is drawn as boxes."""
    drawn = []
    for place, part in enumerate(_TRACK.split(text)):
        boxes = (
            Markup('<i class="marked">{}</i>').format(mark) if mark != " " else Markup("<i></i>") for mark in part[1::3]
        )
        drawn.append(Markup('<span class="track">{}</span>').format(Markup().join(boxes)) if place % 2 else part)
    return Markup().join(drawn)


_TEMPLATES = templates_of("planner.web")
_TEMPLATES.filters |= {"percent": sampled, "words": words.title, "tracks": _tracks}
_TEMPLATES.globals |= {"drawing": drawing}


def render(request: Request, template: str, **values: Any) -> str:
    """A template as text, with the links' base for this request."""
    text = _TEMPLATES.get_template(template).render(base=request.scope["base"], query=request.url.query, **values)
    # Half of a surrogate pair can come in as JSON, and cannot go out as UTF-8.
    return text.encode(errors="replace").decode()


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    """A template as a response."""
    return HTMLResponse(render(request, template, **values), status)


def download(data: bytes, kind: str, file_name: str) -> Response:
    """A response that the browser saves as a file."""
    disposition = f"attachment; filename*=UTF-8''{quote(file_name, errors='replace')}"
    return Response(data, media_type=kind, headers={"Content-Disposition": disposition})


def shelf_of(request: Request) -> Shelf:
    """The server's saved fights."""
    shelf: Shelf = request.app.state.shelf
    return shelf


def live_odds_of(request: Request) -> LiveOdds:
    """The server's odds and studies."""
    live_odds: LiveOdds = request.app.state.live_odds
    return live_odds
