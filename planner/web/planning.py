"""The routes that balance and test an encounter or a night, and make reports on it."""

import json
from dataclasses import replace
from hashlib import sha256
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from planner.analysis.planning.party import enemy_sides, party_sides
from planner.analysis.planning.plays import skill_in
from planner.analysis.planning.targets import DIFFICULTIES, USUAL_DIFFICULTY
from planner.errors import AntagonistError, problems_in
from planner.files.library import file_stem
from planner.files.scenarios import Loaded
from planner.files.writing import as_toml, scenario_document
from planner.model.scenario import Scenario
from planner.table.background import BASELINES
from planner.table.commands import Text
from planner.table.skill import estimate_skill
from planner.web.editing import Where, changing, saved
from planner.web.forms import query_of
from planner.web.jobs import PAGE, TABLES, Job, Jobs, Task
from planner.web.pages import download, live_odds_of, page, shelf_of
from planner.workshop import store
from planner.workshop.drafts import Draft
from planner.workshop.edits import use_enemies
from planner.workshop.opening import open_draft
from planner.workshop.store import ENCOUNTER, NIGHT

router = APIRouter(prefix="/plan")

Names = Annotated[list[Text], Field(max_length=200)]
Place = Annotated[int, Path(ge=0)]
_OPTIONS = {
    "balance": ("win", "max_death", "turns", "difficulty", "pin", "vary", "blocks"),
    "stress": ("experience", "in_a_row"),
    "compare": ("vary",),
    "simulate": (),
    "night": ("win",),
}
# A report holds its own styles, and no script.
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class JobRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    tool: Literal["balance", "stress", "compare", "simulate", "night"]
    play: Literal["expert", "typical", "casual"] | None = None
    skill: float | None = None
    win: float | None = None
    max_death: float | None = None
    turns: float | None = None
    difficulty: Text | None = None
    pin: Names = []
    vary: Names = []
    blocks: Names = []
    experience: int | None = None
    in_a_row: int | None = None


class Typed(BaseModel):
    fields: dict[Text, Annotated[str, Field(max_length=5000)] | bool] = Field(max_length=300)


@router.get("")
def planning(request: Request, address: Where) -> HTMLResponse:
    """The planning form as it was left, or the problems that must be mended first."""
    draft = open_draft(address, shelf_of(request))
    values: dict[str, Any] = {"draft": draft, "tab": "plan", "typed": store.recall(draft.work).get("typed", {})}
    try:
        scenario = _fights_of(draft)[0][0]
    except AntagonistError as error:
        return page(request, "planning.html", **values, problems=problems_in(error)[:20])
    values |= {"party": party_sides(scenario), "enemies": enemy_sides(scenario), "skill": skill_in(scenario)}
    values |= {"difficulties": DIFFICULTIES, "usual_difficulty": USUAL_DIFFICULTY}
    return page(request, "planning.html", **values, problems=())


@router.post("/typed")
def typed(request: Request, address: Where, body: Typed) -> dict[str, str]:
    """Remember the form with its encounter, which is saved if it has not been."""
    with changing(request, address, None) as draft:
        store.remember((draft := saved(draft)).work, {"typed": body.fields})
    return {"address": query_of(request, draft)}


@router.post("/jobs")
def start(request: Request, address: Where, body: JobRequest) -> dict[str, str]:
    """Start a job, which becomes this encounter's latest."""
    with changing(request, address, None) as draft:
        scenarios, between = _fights_of(draft)
        if (body.tool == "night") != (draft.kind == NIGHT):
            raise AntagonistError(f"That cannot be done with this {draft.kind}.")
        options = body.model_dump(include=set(_OPTIONS[body.tool])) | (
            {"between": between} if draft.kind == NIGHT else {}
        )
        seed, loaded = draft.settings.get("seed"), [Loaded(each, []) for each in scenarios]
        studies = live_odds_of(request).studies.is_on
        job = _jobs_of(request).start(
            Task(body.tool, options, loaded, body.play, body.skill, 1 if seed is None else seed, studies)
        )
        store.remember((draft := saved(draft)).work, {"job": job.name, "of": _fingerprint(draft)})
    return {"address": query_of(request, draft)}


@router.get("/skill")
def skill() -> dict[str, Any]:
    """The table's skill, as its saved fights show it."""
    found = estimate_skill()
    return {"skill": found.skill, "said": str(found)}


@router.get("/job")
def news(request: Request, address: Where) -> HTMLResponse:
    """How an encounter's latest job is going, or what it found. It is empty if there is none."""
    draft = open_draft(address, shelf_of(request))
    latest = store.recall(draft.work)
    if not (job := _jobs_of(request).find(latest.get("job", ""))):
        return HTMLResponse("")
    is_stale = latest["of"] != _fingerprint(draft)
    return page(request, "_job.html", name=job.name, news=job.news, is_stale=is_stale, kind=draft.kind)


@router.post("/jobs/{name}/stop")
def stop(request: Request, name: str) -> None:
    """Have a job give what it has found so far."""
    _jobs_of(request).named(name).stop()


@router.get("/jobs/{name}/report.html")
def report(request: Request, name: str) -> HTMLResponse:
    """A finished job's report."""
    text = (_finished(request, name).folder / PAGE).read_bytes()
    return HTMLResponse(text, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.get("/jobs/{name}/report.csv")
def tables(request: Request, name: str) -> Response:
    """A finished job's tables, as CSV."""
    job = _finished(request, name)
    return download((job.folder / TABLES).read_bytes(), "text/csv", f"{file_stem(job.news['title'])}.csv")


@router.get("/jobs/{name}/offers/{place}/scenario.toml")
def offer_file(request: Request, name: str, place: Place) -> Response:
    """One of the rosters that `balance` offered, as a scenario file."""
    document = _offered(request, name, place)
    return download(as_toml(document).encode(), "application/toml", f"{file_stem(document['name'])}.toml")


@router.post("/jobs/{name}/offers/{place}")
def use_offer(request: Request, address: Where, name: str, place: Place) -> dict[str, str]:
    """Give an encounter an offer's enemy. A night gets a new encounter instead, since others may share its old one."""
    offered = _offered(request, name, place)
    with changing(request, address, None) as draft:
        if store.recall(draft.work).get("job") != name:
            raise AntagonistError("That is not the latest result for this. Reload the page.")
        if draft.kind == NIGHT:
            fight = draft.at(("fights", place))
            made = Draft.of(ENCOUNTER, "", offered | {"name": f"{offered['name'][:60]}, balanced"})
            for _, side in made.sides:
                side.pop("policy", None)
            fight["encounter"] = made.saved().work.path.stem
        else:
            use_enemies(draft, offered, _finished(request, name).news["party"])
        return {"address": query_of(request, saved(draft))}


def _fights_of(draft: Draft) -> tuple[list[Scenario], list[str]]:
    """With what is done between them. As in the table's odds, `fast` stands in for any policy but a baseline."""
    scenarios, between = draft.night() if draft.kind == NIGHT else ([draft.scenario()], [])
    return [
        replace(
            each, sides=tuple(side if side.policy in BASELINES else replace(side, policy=None) for side in each.sides)
        )
        for each in scenarios
    ], between


def _fingerprint(draft: Draft) -> str:
    """Of all that a result rests on. It is empty for a draft that has problems."""
    try:
        scenarios, between = _fights_of(draft)
    except AntagonistError:
        return ""
    fights = [scenario_document(replace(each, name="", description="")) for each in scenarios]
    return sha256(json.dumps([fights, between], sort_keys=True).encode()).hexdigest()


def _jobs_of(request: Request) -> Jobs:
    jobs: Jobs = request.app.state.jobs
    return jobs


def _finished(request: Request, name: str) -> Job:
    if "verdict" not in (job := _jobs_of(request).named(name)).news:
        raise AntagonistError("That run has no result.")
    return job


def _offered(request: Request, name: str, place: int) -> dict[str, Any]:
    scenarios: list[dict[str, Any]] = _finished(request, name).news["scenarios"]
    if place >= len(scenarios):
        raise AntagonistError("There is no such roster.")
    return scenarios[place]
