"""The public functions. `planner` exports them."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from planner.analysis.arena import Arena, Entrant, hold_arena
from planner.analysis.odds import Odds
from planner.analysis.skirmishes import Split
from planner.analysis.solved import Solved
from planner.errors import AntagonistError
from planner.files.scenarios import load_scenario
from planner.rules.events import Event
from planner.rules.plans import Given, Plan
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.rules.words import listed
from planner.sim.playing import Cast, PolicyChoice, check_seed, opening, play_out, seed_or_new
from planner.version import __version__

USUAL_SEED = 1
USUAL_ENTRANTS = ("fast", "weakest", "random")


def load(source: str | Path, *, party: str | Path | None = None, options: Mapping[str, Any] | None = None) -> Scenario:
    """Read a scenario file or a bundled encounter. Raises ScenarioError with every problem in it."""
    return load_scenario(source, party, options)


def run(scenario: Scenario | str | Path, *, seed: int | None = None, policies: PolicyChoice = None) -> list[Event]:
    """Play one whole fight. The first event names the seed, which is new unless given; the last is the end."""
    return list(run_live(_loaded(scenario), seed, policies))


def plan(
    scenario: Scenario | str | Path,
    side: str | None = None,
    *,
    successes: int | None = None,
    declare: Mapping[str, int | str] | None = None,
    mishaps: int = 0,
    order: Sequence[str] = (),
    seed: int = USUAL_SEED,
    policies: PolicyChoice = None,
) -> Plan:
    """What a side should declare now and, given its `successes`, how it should spend them.

    `side` may be left out when just one side is not the players'. `declare` pins members to a cap,
    "dodge" or "withdraw". `mishaps` counts dramatic failures, and `order` is a rolled spending order.
    """
    loaded = _loaded(scenario)
    index = _only_enemy(loaded) if side is None else loaded.side_index(side)
    name, cast = loaded.sides[index].name, Cast(loaded, policies, "solver")
    given = Given(successes, declare or {}, mishaps, order)
    parts = lay_out(loaded, check_seed(seed)).plan(index, cast.decide, given)
    return Plan(loaded.name, name, seed, {name: cast.names[name]}, loaded.options.model_dump(), __version__, **parts)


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

    loaded = _loaded(scenario)
    return simulate_odds(loaded, Cast(loaded, policies, "fast"), check_seed(seed), fights, precision, jobs, Watcher())


def solve(scenario: Scenario | str | Path, *, policies: PolicyChoice = None) -> Solved:
    """The exact value of a small collective fight. A side that `policies` does not name plays its best."""
    from planner.analysis.solving import solve_exactly

    return solve_exactly(_loaded(scenario), policies)


def arena(
    scenarios: Sequence[Scenario | str | Path],
    policies: Sequence[Entrant] = USUAL_ENTRANTS,
    *,
    fights: int | None = None,
    seed: int = USUAL_SEED,
    jobs: int | None = None,
) -> Arena:
    """Each policy against each later one, for `fights` on each side of each scenario."""
    from planner.analysis.simulation import Watcher, simulate_odds

    def play(scenario: Scenario, cast: Cast) -> Odds:
        return simulate_odds(scenario, cast, check_seed(seed), fights, None, jobs, Watcher())

    listed_out = [scenarios] if isinstance(scenarios, str | Path | Scenario) else scenarios
    return hold_arena([_loaded(each) for each in listed_out], policies, seed, play)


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

    loaded = _loaded(scenario)
    return split_with_odds(loaded, max_size, Cast(loaded, policies, "fast"), check_seed(seed), fights, jobs, Watcher())


def run_live(scenario: Scenario, seed: int | None, policies: PolicyChoice) -> Iterator[Event]:
    """`run`, with each event as soon as it happens."""
    seed = seed_or_new(seed)
    cast, fight = Cast(scenario, policies, "solver"), lay_out(scenario, seed)
    yield opening(fight, cast.names, seed)
    yield from play_out(fight, cast)


def _loaded(scenario: Scenario | str | Path) -> Scenario:
    return scenario if isinstance(scenario, Scenario) else load(scenario)


def _only_enemy(scenario: Scenario) -> int:
    enemies = [index for index, side in enumerate(scenario.sides) if not side.players]
    if len(enemies) != 1:
        raise AntagonistError(f"Say which side to plan for: {listed((s.name for s in scenario.sides), 'or')}.")
    return enemies[0]
