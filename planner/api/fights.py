"""Fighting a scenario, once or many times."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from planner.analysis.planning.plays import played_as
from planner.analysis.results import Odds, Split
from planner.analysis.runner import Runner
from planner.api.loading import USUAL_SEED, as_named, as_scenario
from planner.core.dice import MAX_SEED
from planner.core.events import Event
from planner.errors import AntagonistError
from planner.files.scenarios import Loaded
from planner.model.scenario import Scenario
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, PolicyChoice, check_seed, opening, play_out, seed_or_new


def run(
    scenario: Scenario | str | Path,
    *,
    seed: int | None = None,
    policies: PolicyChoice = None,
    play: str | None = None,
    skill: float | None = None,
    fight: int | None = None,
    study: bool = True,
) -> list[Event]:
    """Play one whole fight. The first event names the seed, which is new unless given; the last is the end.

    `fight` replays one of `simulate`'s, counted from 1. The seed and the policies then have `simulate`'s defaults.
    Here and in every other call, `study=False` has each side play by the default game plan.
    """
    return list(run_live(played_as(as_scenario(scenario), play, skill), seed, policies, fight, Runner(studies=study)))


def simulate(
    scenario: Scenario | str | Path,
    fights: int | None = None,
    *,
    precision: float | None = None,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    play: str | None = None,
    skill: float | None = None,
    jobs: int | None = None,
    html: str | Path | None = None,
    csv: str | Path | None = None,
    study: bool = True,
) -> Odds:
    """The odds over many fights. `precision` stops the run once no outcome's interval is wider than it."""
    source, (written, reports) = as_named(scenario)
    named, loading = (source, Loaded(played_as(written, play, skill), reports)), {"play": play, "skill": skill}
    return odds_with_reports(named, fights, precision, seed, policies, Runner(jobs, study), html, csv, loading)


def split(
    scenario: Scenario | str | Path,
    max_size: int,
    *,
    fights: int = 200,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
    study: bool = True,
) -> Split:
    """Break a fight into skirmishes, each with its odds over `fights`, which may be 0. Raises if no split fits."""
    from planner.analysis.splitting import split_fight, with_odds

    loaded = as_scenario(scenario)
    agents = Agents(loaded, policies, "fast")
    return with_odds(split_fight(loaded, max_size, agents, seed), agents, fights, Runner(jobs, study))


def run_live(
    scenario: Scenario, seed: int | None, policies: PolicyChoice, number: int | None, runner: Runner
) -> Iterator[Event]:
    """`run`, with each event as soon as it happens."""
    if number is not None and not 1 <= number <= MAX_SEED:
        raise AntagonistError(f"A simulation's fights are numbered from 1, and there is no fight {number}.")
    seed = seed_or_new(USUAL_SEED if number and seed is None else seed)
    agents, fight = (
        Agents(scenario, policies, "fast" if number else "solver"),
        lay_out(scenario, seed, (number or 1) - 1),
    )
    agents = runner.studied(scenario, agents)
    yield opening(fight, agents, seed)
    yield from play_out(fight, agents)


def odds_with_reports(
    named: tuple[Scenario | str | Path, Loaded],
    fights: int | None,
    precision: float | None,
    seed: int,
    policies: PolicyChoice,
    runner: Runner,
    html: str | Path | None,
    csv: str | Path | None,
    loading: Mapping[str, Any],
) -> Odds:
    """`simulate`, for a scenario as it was named and as it was read. With no report, nothing more is loaded or kept."""
    from planner.analysis.simulation import simulate_odds

    if html is None and csv is None:
        scenario = named[1].scenario
        return simulate_odds(scenario, Agents(scenario, policies, "fast"), check_seed(seed), fights, precision, runner)
    from planner.analysis.reports.publishing import Outputs
    from planner.analysis.tools import PlanningTools

    planning = PlanningTools([named], policies, None, None, seed, runner, Outputs(html, csv), loading)
    return planning.simulate(fights, precision)[0]
