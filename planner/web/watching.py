"""The routes of the players' view, and of a phone that plays one character."""

import zlib
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from planner.errors import StaleError
from planner.table import answering, claims
from planner.table.history import path_of
from planner.table.prompts import prompt_for_player
from planner.table.shelf import Show, show_for
from planner.table.table import Table
from planner.web.drawing import actors_in
from planner.web.fights import Told, standing_dialog
from planner.web.pages import page, shelf_of

router = APIRouter()


def _mark(show: Show) -> str:
    """It changes only with what players see, and so tells them nothing more."""
    return f"{zlib.crc32(repr(show).encode(errors='replace')):08x}"


def _for_players(request: Request, follow: str | None, template: str) -> HTMLResponse:
    show = show_for(shelf_of(request), follow)
    return page(request, template, **show._asdict(), mark=_mark(show))


@router.get("/watch")
def watch(request: Request, follow: str | None = None) -> Response:
    """The Storyteller's own link must not end up on a screen that the players see."""
    if request.scope["base"] != (base := request.app.state.access.players_base):
        return RedirectResponse(f"{base}/watch")
    return _for_players(request, follow, "watch.html")


@router.get("/watch/table")
def watched_table(request: Request, follow: str | None = None) -> HTMLResponse:
    """The players' view alone, for their page to swap in."""
    return _for_players(request, follow, "_watch.html")


@router.get("/watch/pulse")
def watched_pulse(request: Request, follow: str | None = None) -> dict[str, str]:
    """What the players' page polls, to learn whether their view has changed."""
    return {"mark": _mark(show_for(shelf_of(request), follow))}


class ToldByAPlayer(Told):
    fight: str
    """The one that was in view, since a split or another fight on show can take its place."""


@router.post("/watch/claim")
def claim(request: Request, character: Annotated[str, Body(embed=True)]) -> dict[str, str]:
    """Ask to play a character, and get the address at which to wait."""
    if character not in show_for(shelf_of(request), character).playable:
        raise HTTPException(403, "That is not a character that a player can take just now.")
    return {"address": f"/watch/seat/{claims.claim(character)}"}


def _seat(request: Request, secret: str) -> tuple[claims.Claim | None, Show, Table | None]:
    """The table is None unless the claim is approved, and its character can be played in the fight on show."""
    own = claims.claim_of(secret)
    show = show_for(shelf_of(request), own.character if own else None)
    if own and own.is_approved and show.fight and own.character in show.playable:
        return own, show, shelf_of(request).at(path_of(show.fight))
    return own, show, None


def _playing(request: Request, secret: str) -> tuple[str, Table]:
    own, _, table = _seat(request, secret)
    if own is None or table is None:
        raise HTTPException(403, "This link does not play anyone just now.")
    return own.character, table


def _state(own: claims.Claim | None, show: Show, table: Table | None) -> dict[str, str]:
    if table is None:
        return {"mark": "0", "seating": f"{own and own.is_approved} {_mark(show)}"}
    with table.looking() as play:
        return {"mark": str(play.history.revision), "seating": table.name}


def _seated(request: Request, secret: str, template: str) -> HTMLResponse:
    own, show, table = _seat(request, secret)
    values = {"secret": secret, "claim": own, "view": show.view, "is_playing": table is not None}
    if own is None or table is None:
        return page(request, template, **values, **_state(own, show, table))
    with table.looking() as play:
        prompt, position = prompt_for_player(play, own.character), play.position
        can_go_on = play.fight.pending and not (play.question or position.pauses or play.history.can_redo)
        return page(
            request,
            template,
            **values | {"view": table.for_players()},
            **_state(own, show, table),
            prompt=prompt,
            actors=actors_in(play, prompt),
            awaited=[name for name in answering.awaited(play) if name in position.shown],
            can_go_on=can_go_on,
            is_over=play.fight.pending is None,
        )


@router.get("/watch/seat/{secret}")
def seat(request: Request, secret: str) -> HTMLResponse:
    """A player's own page."""
    return _seated(request, secret, "seat.html")


@router.get("/watch/seat/{secret}/table")
def seat_table(request: Request, secret: str) -> HTMLResponse:
    """Its table alone, for the page to swap in."""
    return _seated(request, secret, "_seat.html")


@router.get("/watch/seat/{secret}/pulse")
def seat_pulse(request: Request, secret: str) -> dict[str, str]:
    """What a player's page polls."""
    return _state(*_seat(request, secret))


@router.get("/watch/seat/{secret}/standing")
def seat_standing(request: Request, secret: str) -> HTMLResponse:
    """The dialog for the character's standing answers."""
    character, table = _playing(request, secret)
    with table.looking() as play:
        return standing_dialog(request, play, character, [])


@router.post("/watch/seat/{secret}/do")
def seat_do(request: Request, secret: str, told: ToldByAPlayer) -> HTMLResponse:
    """Carry out a command for the character, and give the table as it then stands."""
    character, table = _playing(request, secret)
    if told.fight != table.name:
        raise StaleError("Another fight is on show now, so that was not applied.")
    table.do(told.command, told.revision, lambda play: claims.expect_allowed(play, told.command, character))
    return _seated(request, secret, "_seat.html")
