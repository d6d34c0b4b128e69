"""The routes that balance a fight that is being set up, and make reports on it."""

from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Path, Request
from fastapi.responses import HTMLResponse, Response
from pydantic import BaseModel, ConfigDict, Field

from planner.analysis.planning.night import MOST_ENCOUNTERS
from planner.analysis.planning.party import enemy_sides, party_sides
from planner.analysis.planning.plays import skill_in
from planner.analysis.planning.targets import DIFFICULTIES, USUAL_DIFFICULTY
from planner.errors import AntagonistError, ScenarioError, find_name
from planner.files.library import bundled_encounters, describe_encounters, file_stem
from planner.files.scenarios import Loaded, load_scenario, scenario_from
from planner.files.writing import as_toml
from planner.table.background import BASELINES
from planner.table.commands import Text
from planner.table.skill import estimate_skill
from planner.web.drafts import Draft
from planner.web.jobs import PAGE, TABLES, Job, Jobs, Task
from planner.web.pages import download, live_odds_of, page
from planner.web.setup import Drafted

router = APIRouter(prefix="/plan")

Names = Annotated[list[Text], Field(max_length=200)]
Place = Annotated[int, Path(ge=0)]
_OPTIONS = {
    "balance": ("win", "max_death", "turns", "difficulty", "pin", "vary", "blocks"),
    "stress": ("experience", "in_a_row"),
    "compare": ("vary",),
    "simulate": (),
    "night": ("between", "win"),
}
# A report holds its own styles, and no script.
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


class JobRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    draft: Draft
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
    later: Annotated[list[Draft | Text], Field(max_length=MOST_ENCOUNTERS)] = []
    """The rest of a night: drafts, or the names of bundled encounters. An empty name is the first fight again."""
    between: Names = []


@router.post("/form")
def form(request: Request, body: Drafted) -> HTMLResponse:
    """The planning form for a draft, or the problems that must be mended first."""
    try:
        scenario = body.draft.scenario()
    except ScenarioError as error:
        return page(request, "_planning.html", problems=error.problems[:20])
    return page(
        request,
        "_planning.html",
        problems=(),
        scenario=scenario,
        party=party_sides(scenario),
        enemies=enemy_sides(scenario),
        difficulties=DIFFICULTIES,
        usual_difficulty=USUAL_DIFFICULTY,
        skill=skill_in(scenario),
        encounters=describe_encounters(scenario.rules),
    )


@router.get("")
def planning(request: Request) -> HTMLResponse:
    """The page that holds the planning form."""
    return page(request, "planning.html", draft=None, is_planning=True)


@router.post("/jobs")
def start(request: Request, body: JobRequest) -> dict[str, str]:
    """Start a job, and give its name."""
    loaded = [_loaded(each or body.draft) for each in (body.draft, *body.later)]
    options, seed = body.model_dump(include=set(_OPTIONS[body.tool])), 1 if body.draft.seed is None else body.draft.seed
    task = Task(body.tool, options, loaded, body.play, body.skill, seed, live_odds_of(request).studies.is_on)
    return {"name": _jobs_of(request).start(task).name}


@router.get("/skill")
def skill() -> dict[str, Any]:
    """The table's skill, as its saved fights show it."""
    found = estimate_skill()
    return {"skill": found.skill, "said": str(found)}


@router.get("/jobs/{name}")
def news(request: Request, name: str) -> HTMLResponse:
    """How a job is going, or what it found."""
    return page(request, "_job.html", name=name, news=_jobs_of(request).named(name).news)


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


@router.get("/jobs/{name}/offers/{place}/draft")
def offer_draft(request: Request, name: str, place: Place) -> Draft:
    """One of the rosters that `balance` offered, for the set-up form."""
    return Draft.of(scenario_from(_offered(request, name, place), ""))


def _loaded(fight: Draft | str) -> Loaded:
    """As in the table's odds, `fast` stands in for any policy but a baseline."""
    if isinstance(fight, str):
        bundled = bundled_encounters()
        fight = Draft.of(load_scenario(bundled[find_name(fight, bundled, "bundled encounter")]))
    scenario = fight.scenario()
    sides = (side if side.policy in BASELINES else replace(side, policy=None) for side in scenario.sides)
    return Loaded(replace(scenario, sides=tuple(sides)), list(fight.reports))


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
