"""The routes that set a fight up."""

from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse, PlainTextResponse
from pydantic import Base64Bytes, BaseModel, Field

from planner.core.policy import policy_names
from planner.direction.direction import BREAKS_AT
from planner.direction.temperaments import temperament_names
from planner.errors import AntagonistError, find_name, problems_in
from planner.files import library
from planner.files.importers.detection import recognise
from planner.files.importing import Offered, import_files, is_scenario
from planner.files.parties import known_parties, save_party
from planner.files.scenarios import load_scenario, scenario_from
from planner.model.sheets import BaseAction
from planner.rules.registry import find_rule_set
from planner.sim.one_fight import Agents
from planner.table.aftermath import survivors as survivors_of
from planner.table.background import with_people
from planner.table.commands import Text
from planner.table.shelf import Seating
from planner.web.drafts import Draft, Edit
from planner.web.pages import live_odds_of, page, shelf_of

router = APIRouter()


class Drafted(BaseModel):
    draft: Draft
    edit: Edit | None = None
    side: int = Field(0, ge=0)


class Upload(BaseModel):
    name: Text
    data: Base64Bytes
    draft: Draft | None = None
    """To add the file's members to."""
    side: int | None = Field(None, ge=0)


@router.get("/new")
def new(request: Request, encounter: str = "", survivors: str = "", rules: str = "collective") -> HTMLResponse:
    """The set-up page, for a blank fight, a bundled encounter or the survivors of a saved one."""
    draft = Draft.blank(rules)
    if encounter:
        bundled = library.bundled_encounters()
        draft = Draft.of(load_scenario(bundled[find_name(encounter, bundled, "bundled encounter")]))
    elif survivors:
        with shelf_of(request).named(survivors).looking() as play:
            draft, now = Draft.of(survivors_of(play)), play.position
            draft.seat(Seating(now.people, now.policies, now.dice))
    return page(request, "setup.html", draft=draft)


@router.post("/upload")
def upload(file: Upload) -> Draft:
    """A scenario makes a draft by itself. Anything else is imported."""
    path = Path(Path(file.name).name)
    content = recognise(file.data, path)
    if file.draft is None and isinstance(content, dict) and is_scenario(content):
        return Draft.of(scenario_from(content, path.name))
    brought = import_files([Offered(path, file.data, None)], file.draft.rules if file.draft else None)
    draft = file.draft or Draft.blank(brought.rules)
    draft.take(brought, file.side)
    return draft


@router.post("/draft")
def form(request: Request, body: Drafted) -> HTMLResponse:
    """The form for a draft, after any edit to it."""
    draft, rule_set = body.draft, find_rule_set(body.draft.rules)
    if body.edit:
        draft.apply(body.edit)
    return page(
        request,
        "_form.html",
        draft=draft,
        blocks=library.describe_blocks(rule_set.name),
        parties=list(known_parties(rule_set.name)),
        policies=policy_names(),
        temperaments=temperament_names(draft.temperaments),
        morales=list(BREAKS_AT),
        has_goals=rule_set.has_goals,
        damage_types=rule_set.sheet.DAMAGE_TYPES,
        weapons=get_args(BaseAction.model_fields["weapon"].annotation),
        options={name: _option(field) for name, field in rule_set.options.model_fields.items()},
    )


@router.post("/draft/verdict")
def verdict(request: Request, body: Drafted) -> HTMLResponse:
    """A draft's odds, or its problems."""
    live_odds, chances, problems = live_odds_of(request), None, tuple[str, ...]()
    try:
        scenario = body.draft.scenario()
        people = body.draft.seating(scenario).people
        chances = live_odds.of_scenario(scenario, with_people(scenario, Agents(scenario, None, "solver").names, people))
    except AntagonistError as error:
        problems = problems_in(error)[:20]
    return page(request, "_verdict.html", problems=problems, chances=chances, has_odds=live_odds.is_on)


@router.post("/draft/party")
def party(body: Drafted) -> PlainTextResponse:
    """Save one of a draft's sides as a party."""
    path = save_party(body.draft.rules, body.draft.side(body.side))
    return PlainTextResponse(f'Saved as "{path.stem}". It is now under "Use a saved or ready party", and in {path}.')


@router.post("/draft/start")
def start(request: Request, body: Drafted) -> dict[str, str]:
    """Begin the drafted fight, and give its name."""
    scenario = body.draft.scenario()
    return {"name": shelf_of(request).start(scenario, body.draft.seating(scenario), body.draft.seed).name}


def _option(field: Any) -> dict[str, Any]:
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    return {"default": field.default, "choices": choices}
