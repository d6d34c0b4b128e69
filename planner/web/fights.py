"""The routes of a live fight, for the Storyteller."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, Field

from planner.core.policy import policy_names
from planner.direction.direction import BREAKS_AT
from planner.direction.orders import DEEDS, Subject, orders_to_offer
from planner.direction.temperaments import temperament_names
from planner.files import library
from planner.files.writing import as_toml, scenario_document
from planner.table import aftermath, answering, claims
from planner.table.commands import Command
from planner.table.history import on_show, put_on_show
from planner.table.play import Play
from planner.table.prompts import prompt_for_storyteller
from planner.table.table import Table
from planner.table.views import table_view
from planner.web.drawing import actors_in
from planner.web.pages import download, live_odds_of, page, render, shelf_of

router = APIRouter()
_PRESENT = ("fighting", "waiting")


class Told(BaseModel):
    revision: int
    command: Annotated[Command, Field(discriminator="do")]


class Verdict(BaseModel):
    digest: str
    is_approved: bool


def _odds(request: Request, play: Play) -> dict[str, Any]:
    """With the game plans, which also arrive when they are ready."""
    live_odds, is_over = live_odds_of(request), play.fight.pending is None
    is_shown = live_odds.is_on and (play.position.shows_odds or is_over) and not play.position.is_set_aside
    game_plans, is_studying = play.game_plans()
    by_turn = live_odds.by_turn(play.history) if is_shown and is_over else None
    return {
        "game_plans": game_plans,
        "is_studying": is_studying,
        "has_odds": live_odds.is_on,
        "shows_odds": is_shown,
        "chances": live_odds.of_step(play.history, play.history.head) if is_shown and not is_over else None,
        "by_turn": by_turn,
        "turning_points": aftermath.turning_points(play, by_turn) if by_turn else [],
        "side_names": play.fight.names.sides,
    }


def _shown(request: Request, table: Table, template: str) -> HTMLResponse:
    with table.looking() as play:
        on_phones = claims.on_phones(play) if on_show() in (table.name, play.position.whole or table.name) else []
        prompt = prompt_for_storyteller(play, on_phones)
        return page(
            request,
            template,
            name=table.name,
            view=table_view(play),
            on_show=on_show(),
            prompt=prompt,
            actors=actors_in(play, prompt, on_phones),
            on_phones=on_phones,
            awaited=[name for name in answering.awaited(play) if name in on_phones] if on_phones else [],
            claims=claims.claims(),
            seating=_seating(),
            **_odds(request, play),
        )


def _seating() -> str:
    """Changes with the claims, which are no part of a fight's revisions."""
    return " ".join([f"{each.code}{each.is_approved:d}" for each in claims.claims()])


@router.get("/fights/{name}")
def fight(request: Request, name: str) -> HTMLResponse:
    """The whole page of a fight."""
    return _shown(request, shelf_of(request).named(name), "fight.html")


@router.get("/fights/{name}/table")
def whole_table(request: Request, name: str) -> HTMLResponse:
    """The table alone, for the page to swap in."""
    return _shown(request, shelf_of(request).named(name), "_table.html")


@router.get("/fights/{name}/pulse")
def pulse(request: Request, name: str) -> dict[str, str]:
    """What the page polls: whether the fight has moved on, and the latest odds and game plans."""
    with shelf_of(request).named(name).looking() as play:
        values = _odds(request, play)
        parts = {part: render(request, f"_{part}.html", **values) for part in ("odds", "game_plan")}
        return {"mark": str(play.history.revision), "seating": _seating(), **parts}


@router.post("/fights/{name}/do")
def do(request: Request, name: str, told: Told) -> HTMLResponse:
    """Carry out a command, and give the table as it then stands."""
    table = shelf_of(request).named(name)
    table.do(told.command, told.revision)
    return _shown(request, table, "_table.html")


@router.post("/fights/{name}/claim")
def claim(request: Request, name: str, verdict: Verdict) -> HTMLResponse:
    """Approve, refuse or revoke a phone's claim, and give the dialog for how the table is run."""
    claims.decide(verdict.digest, verdict.is_approved)
    return arrange(request, name)


@router.get("/fights/{name}/standing")
def standing(request: Request, name: str, called: str = "") -> HTMLResponse:
    """The dialog for the standing answers of one member, or of all that people run."""
    with shelf_of(request).named(name).looking() as play:
        return standing_dialog(request, play, called, play.position.people)


def standing_dialog(request: Request, play: Play, called: str, others: list[str]) -> HTMLResponse:
    """`others` are those whose dialogs it can lead to."""
    kinds, names = play.fight.INTERVIEW.STANDING, [called] if called else others
    given = {step: {play.position.standing.get(name, {}).get(step, "ask") for name in names} for step in kinds}
    return page(request, "_standing.html", kinds=kinds, given=given, called=called, others=others)


@router.get("/fights/{name}/hint")
def hint(request: Request, name: str) -> HTMLResponse:
    """What the AI would do for those who are being asked."""
    return page(request, "_hint.html", lines=shelf_of(request).named(name).hint())


@router.get("/fights/{name}/member")
def member(request: Request, name: str, called: str) -> HTMLResponse:
    """The dialog for overruling one member."""
    with shelf_of(request).named(name).looking() as play:
        fight, position = play.fight, play.position
        who = fight.member_index(called)
        view = fight.view(who)
        return page(
            request,
            "_member.html",
            member=view,
            derived=fight.derived(who),
            gauges=fight.referee.gauges(who),
            note=position.notes.get(view.name, ""),
            is_person=view.name in position.people,
            is_shown=view.name in position.shown,
            policy=position.policies[view.side],
            has_order=fight.referee.has_order,
            orders=orders_to_offer(
                {
                    Subject.DEED: [
                        *DEEDS,
                        *(
                            f"use {each}"
                            for each in dict.fromkeys((*fight.names.actions[who], *fight.names.boosts[who]))
                        ),
                    ]
                }
            ),
            temperament=fight.sheets[who].temperament,
            temperaments=temperament_names(fight.scenario.temperaments),
        )


@router.get("/fights/{name}/arrange")
def arrange(request: Request, name: str) -> HTMLResponse:
    """The dialog for how the table is run."""
    with shelf_of(request).named(name).looking() as play:
        blocks = sorted(library.stat_blocks(play.history.scenario.rules))
        view, dice = table_view(play), play.position.dice
        showing = {"on_show": on_show(), "players": request.app.state.access.players_base}
        showing["claims"] = [each for each in claims.claims() if each.is_approved]
        return page(
            request, "_arrange.html", name=name, view=view, dice=dice, blocks=blocks, policies=policy_names(), **showing
        )


@router.get("/fights/{name}/direct")
def direct(request: Request, name: str, side: str) -> HTMLResponse:
    """The dialog for a side's temperament, morale and orders."""
    with shelf_of(request).named(name).looking() as play:
        scenario, sides = play.history.scenario, table_view(play).sides
        index, teams = scenario.side_index(side), scenario.teams()
        present = [(n, seat.name) for n, each in enumerate(sides) for seat in each.seats if seat.status in _PRESENT]
        subjects = {
            Subject.ENEMY: [member for n, member in present if teams[n] != teams[index]],
            Subject.ALLY: [member for n, member in present if n == index],
            Subject.WILLPOWER: ["1", "2", "all"],
            Subject.DEED: list(DEEDS),
        }
        return page(
            request,
            "_direct.html",
            side=sides[index],
            orders=orders_to_offer(subjects),
            temperaments=temperament_names(scenario.temperaments),
            morales=list(BREAKS_AT),
        )


@router.post("/fights/{name}/show")
def show(request: Request, name: str, is_on_show: Annotated[bool, Body(embed=True)]) -> HTMLResponse:
    """Let the players watch this fight, or stop them."""
    if is_on_show or on_show() == name:
        put_on_show(shelf_of(request).named(name).name if is_on_show else None)
    return arrange(request, name)


def _download(text: str, table: Table, ending: str) -> Response:
    return download(text.encode(errors="replace"), "text/plain", library.file_stem(table.name) + ending)


@router.get("/fights/{name}/log.md")
def log(request: Request, name: str) -> Response:
    """The fight's log, as a Markdown file."""
    table = shelf_of(request).named(name)
    with table.looking() as play:
        return _download(aftermath.markdown_log(play, live_odds_of(request).by_turn(play.history)), table, ".md")


@router.get("/fights/{name}/survivors.toml")
def survivors(request: Request, name: str) -> Response:
    """Those who lived, as a scenario file."""
    table = shelf_of(request).named(name)
    with table.looking() as play:
        return _download(as_toml(scenario_document(aftermath.survivors(play))), table, "-survivors.toml")
