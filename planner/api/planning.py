"""Planning an encounter, and testing a party."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.analysis.planning.results import Balance, Comparison, Night, Stress
from planner.analysis.runner import Runner
from planner.api.loading import USUAL_SEED, as_named
from planner.model.scenario import Scenario
from planner.sim.one_fight import PolicyChoice

if TYPE_CHECKING:
    from planner.table.skill import Skill


def balance(
    scenario: Scenario | str | Path,
    *,
    win: float | None = None,
    max_death: float | None = None,
    turns: float | None = None,
    difficulty: str | None = None,
    side: str | None = None,
    pin: Sequence[str] = (),
    vary: Sequence[str] = (),
    blocks: Sequence[str] = (),
    shape: str | None = None,
    max_change: int | None = None,
    max_enemies: int | None = None,
    play: str | None = None,
    skill: float | None = None,
    fights: int | None = None,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    study: bool = True,
) -> Balance:
    """Fit the enemy to a target for the party. `out` is a new file for the first offer's scenario."""
    from planner.analysis.planning.rosters import BalanceRequest
    from planner.analysis.reports.publishing import Outputs
    from planner.analysis.tools import PlanningTools

    names = (_several(pin), _several(vary), _several(blocks))
    request = BalanceRequest(win, max_death, turns, difficulty, side, *names, shape, max_change, max_enemies, fights)
    planning = PlanningTools(
        [as_named(scenario)], policies, play, skill, seed, Runner(jobs, study), Outputs(html, csv, out)
    )
    return planning.balance(request)[0]


def compare(
    scenarios: Sequence[Scenario | str | Path] | Scenario | str | Path,
    *,
    vary: Sequence[str] = (),
    play: str | None = None,
    skill: float | None = None,
    fights: int | None = None,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    study: bool = True,
) -> Comparison:
    """Rank scenarios, or one and its variants such as "Wren.composure+1", by the party's odds on the same dice."""
    from planner.analysis.reports.publishing import Outputs
    from planner.analysis.tools import PlanningTools

    loaded = list(map(as_named, _several(scenarios)))
    return PlanningTools(loaded, policies, play, skill, seed, Runner(jobs, study), Outputs(html, csv)).compare(
        _several(vary), fights
    )[0]


def stress(
    scenario: Scenario | str | Path,
    *,
    experience: int | None = None,
    costs: str | Path | None = None,
    in_a_row: int | None = None,
    blocks: Sequence[str] = (),
    play: str | None = None,
    skill: float | None = None,
    fights: int | None = None,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    study: bool = True,
) -> Stress:
    """Find the party's weak points. `experience` is for each member to spend, at the prices in the file `costs`."""
    from planner.analysis.planning.stress import StressRequest
    from planner.analysis.reports.publishing import Outputs
    from planner.analysis.tools import PlanningTools

    planning = PlanningTools([as_named(scenario)], policies, play, skill, seed, Runner(jobs, study), Outputs(html, csv))
    return planning.stress(StressRequest(experience, costs, in_a_row, _several(blocks), fights))[0]


def night(
    scenarios: Sequence[Scenario | str | Path] | Scenario | str | Path,
    *,
    between: Sequence[str] = (),
    win: float | None = None,
    party: str | Path | None = None,
    play: str | None = None,
    skill: float | None = None,
    fights: int | None = None,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
    out: str | Path | None = None,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    study: bool = True,
) -> Night:
    """Run the first scenario's party through them all. With `win`, balance the night, and write it to the folder `out`.

    `between` says what the party does between fights, such as "feed 3, mend": once for every gap, or once for each.
    """
    from planner.analysis.planning.night import NightRequest
    from planner.analysis.reports.publishing import Outputs
    from planner.analysis.tools import PlanningTools
    from planner.files.nights import fights_of

    sources, gaps = fights_of(_several(scenarios), _several(between))
    loaded, outputs = [as_named(each, party) for each in sources], Outputs(html, csv, folder=out)
    planning = PlanningTools(loaded, policies, play, skill, seed, Runner(jobs, study), outputs, {"party": party})
    return planning.night(NightRequest(gaps, win, fights))[0]


def estimate_skill(fights: Sequence[str] = ()) -> "Skill":
    """A table's skill, from these saved fights or else the latest. Raises AntagonistError if they show too little."""
    from planner.table import skill

    return skill.estimate_skill(_several(fights))


def _several(given: Any) -> list[Any]:
    """One name is not a sequence of letters."""
    return [given] if isinstance(given, str | Path | Scenario) else list(given)
