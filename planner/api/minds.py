"""Asking a policy for its move, and measuring it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from planner.analysis.arena import Arena, Entrant, hold_arena
from planner.analysis.odds import Odds
from planner.analysis.solved import Solved
from planner.api.loading import USUAL_SEED, as_scenario
from planner.errors import AntagonistError
from planner.rules.plans import Given, Plan
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.rules.words import listed
from planner.sim.playing import Cast, PolicyChoice, check_seed
from planner.version import __version__

USUAL_ENTRANTS = ("fast", "weakest", "random")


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
    loaded = as_scenario(scenario)
    index = _only_enemy(loaded) if side is None else loaded.side_index(side)
    name, cast = loaded.sides[index].name, Cast(loaded, policies, "solver")
    given = Given(successes, declare or {}, mishaps, order)
    parts = lay_out(loaded, check_seed(seed)).plan(index, cast.decide, given)
    return Plan(loaded.name, name, seed, {name: cast.names[name]}, loaded.options.model_dump(), __version__, **parts)


def solve(scenario: Scenario | str | Path, *, policies: PolicyChoice = None) -> Solved:
    """The exact value of a small collective fight. A side that `policies` does not name plays its best."""
    from planner.analysis.solving import solve_exactly

    return solve_exactly(as_scenario(scenario), policies)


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
    return hold_arena([as_scenario(each) for each in listed_out], policies, seed, play)


def _only_enemy(scenario: Scenario) -> int:
    enemies = [index for index, side in enumerate(scenario.sides) if not side.players]
    if len(enemies) != 1:
        raise AntagonistError(f"Say which side to plan for: {listed((s.name for s in scenario.sides), 'or')}.")
    return enemies[0]
