"""Rendering. Everything is escaped, so a name stays text."""

from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from planner.rules import words
from planner.table.odds import Oracle
from planner.table.shelf import Shelf
from planner.web import drawing

_TEMPLATES = Environment(
    loader=PackageLoader("planner.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"percent": lambda chance: words.percent(chance, 0), "words": words.title}
_TEMPLATES.globals |= {"drawing": drawing}


def render(request: Request, template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(base=request.scope["base"], **values)


def page(request: Request, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    # Half of a surrogate pair can come in as JSON, and cannot go out as UTF-8.
    return HTMLResponse(render(request, template, **values).encode(errors="replace"), status)


def shelf_of(request: Request) -> Shelf:
    shelf: Shelf = request.app.state.shelf
    return shelf


def oracle_of(request: Request) -> Oracle:
    oracle: Oracle = request.app.state.oracle
    return oracle
