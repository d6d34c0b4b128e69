"""Fighting a scenario, once or many times."""

from collections.abc import Iterator
from pathlib import Path

from planner.analysis.odds import Odds
from planner.analysis.skirmishes import Split
from planner.api.loading import USUAL_SEED, as_scenario
from planner.rules.events import Event
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.sim.playing import Cast, PolicyChoice, check_seed, opening, play_out, seed_or_new


def run(scenario: Scenario | str | Path, *, seed: int | None = None, policies: PolicyChoice = None) -> list[Event]:
    """Play one whole fight. The first event names the seed, which is new unless given; the last is the end."""
    return list(run_live(as_scenario(scenario), seed, policies))


def simulate(
    scenario: Scenario | str | Path,
    fights: int | None = None,
    *,
    precision: float | None = None,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
) -> Odds:
    """The odds over many fights. `precision` stops the run once no outcome's interval is wider than it."""
    from planner.analysis.simulation import Watcher, simulate_odds

    loaded = as_scenario(scenario)
    return simulate_odds(loaded, Cast(loaded, policies, "fast"), check_seed(seed), fights, precision, jobs, Watcher())


def split(
    scenario: Scenario | str | Path,
    max_size: int,
    *,
    fights: int = 200,
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
    jobs: int | None = None,
) -> Split:
    """Break a fight into skirmishes, each with its odds over `fights`, which may be 0. Raises if no split fits."""
    from planner.analysis.simulation import Watcher
    from planner.analysis.splitting import split_with_odds

    loaded = as_scenario(scenario)
    return split_with_odds(loaded, max_size, Cast(loaded, policies, "fast"), check_seed(seed), fights, jobs, Watcher())


def run_live(scenario: Scenario, seed: int | None, policies: PolicyChoice) -> Iterator[Event]:
    """`run`, with each event as soon as it happens."""
    seed = seed_or_new(seed)
    cast, fight = Cast(scenario, policies, "solver"), lay_out(scenario, seed)
    yield opening(fight, cast.names, seed)
    yield from play_out(fight, cast)
