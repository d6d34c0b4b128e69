"""Rendering pages, and the responses that routes share."""

import re
from collections.abc import Iterable, Sequence
from typing import Any
from urllib.parse import quote

from fastapi import Request
from fastapi.responses import HTMLResponse, Response
from markupsafe import Markup

from planner import words
from planner.analysis.reports.templating import templates_of
from planner.table.odds import LiveOdds, sampled
from planner.table.prompts import MOST_BUTTONS, likely
from planner.table.shelf import Shelf
from planner.table.views import Told
from planner.web import drawing

_TRACK = re.compile(r"((?:\[[ /X*]\])+)")
_SUMS = ("roll", "challenge", "test")
_MOST_LATEST = 5


def _tracks(text: str) -> Markup:
    """Text in which each health track is drawn as boxes."""
    drawn = []
    for place, part in enumerate(_TRACK.split(text)):
        boxes = (
            Markup('<i class="marked">{}</i>').format(mark) if mark != " " else Markup("<i></i>") for mark in part[1::3]
        )
        drawn.append(Markup('<span class="track">{}</span>').format(Markup().join(boxes)) if place % 2 else part)
    return Markup().join(drawn)


def _with_sums(told: Iterable[Told]) -> list[tuple[Told, list[str]]]:
    """Each line that is shown, with the arithmetic that is folded away under it."""
    shown: list[tuple[Told, list[str]]] = []
    sums = None
    for line in told:
        if sums is not None and line.type in _SUMS and line.text.startswith(" ") and not line.reason:
            sums.append(line.text)
            continue
        shown.append((line, own := list[str]()))
        sums = own if line.fiction else sums if line.text.startswith(" ") else None
    return shown


def _latest(told: Sequence[Told]) -> Sequence[Told]:
    """The lines of the attack that is being settled."""
    starts = [place for place, line in enumerate(told) if not line.text.startswith(" ")]
    return told[max(*starts[-1:], len(told) - _MOST_LATEST, 0) :]


_TEMPLATES = templates_of("planner.web")
_TEMPLATES.filters |= {"percent": sampled, "words": words.title, "tracks": _tracks, "listed": words.listed}
_TEMPLATES.filters |= {"with_sums": _with_sums, "latest": _latest, "likely": likely}
_TEMPLATES.globals |= {"drawing": drawing, "MOST_BUTTONS": MOST_BUTTONS}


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
