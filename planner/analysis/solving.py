"""Solving a scenario exactly, with either side held to a policy or not."""

import time
from collections.abc import Callable, Container
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any

from planner.analysis.results import Solved
from planner.analysis.runner import Runner
from planner.core.policy import find_policy
from planner.core.state import SideId
from planner.errors import AntagonistError
from planner.model.scenario import Scenario
from planner.rules.registry import lay_out
from planner.sim.exact.game import ExactGame
from planner.sim.exact.solution import ExactSolution
from planner.sim.one_fight import Agents, PolicyChoice
from planner.version import __version__

PERFECT = "perfect"


def solve_exactly(scenario: Scenario, policies: PolicyChoice, runner: Runner) -> Solved:
    """A side plays perfectly unless `policies` names it: the scenario's own policies are not used.

    Where a side mixes game plans, each is solved by itself, so a best reply knows which one it is up against.
    """
    _game_maker(scenario.rules)
    agents = Agents(scenario.without_policies(), policies, PERFECT)
    game = exact_game(scenario, [1 - side for side, policy in enumerate(agents.policies) if policy.study_model])
    for name in {"random", "master"} & set(agents.names.values()):
        raise AntagonistError(
            f'The chance of each choice of {name} is not known, so there is no exact reply. Use "arena".'
        )
    agents, started = runner.studied(scenario, agents), time.perf_counter()
    summary, first, states = agents.summary(), 0.0, 0
    mixes = {side: mix.played.items() for side, mix in agents.mixes().items() if mix}
    for drawn in product(*mixes.values()):
        agents.plans = {side: plan for side, (plan, _) in zip(mixes, drawn, strict=True)}
        solution = ExactSolution(game, [None if name == PERFECT else agents.decide for name in agents.names.values()])
        solution.on_progress = lambda solved: runner.watcher.progress(solved, max(game.size, solved))
        first += prod(share for _, share in drawn) * solution.value(game.start)
        states = max(states, len(solution.solved))
    first = min(max(first, 0.0), 1.0)
    value = dict(zip(agents.names, (round(first, 6), round(1 - first, 6)), strict=True))
    seconds, options = time.perf_counter() - started, scenario.options.model_dump()
    return Solved(scenario.name, value, states, seconds, agents.names, options, __version__, summary)


def exact_game(scenario: Scenario, watched: Container[SideId] = ()) -> ExactGame[Any]:
    """The fight as the exact solver sees it. Raises AntagonistError if it cannot be solved."""
    return _game_maker(scenario.rules)(lay_out(scenario).decision_with(0, explain=False), watched)


def _game_maker(rules: str) -> Callable[..., ExactGame[Any]]:
    """Raises AntagonistError for a rule set that has none."""
    with suppress(AntagonistError):
        if make := find_policy(PERFECT, rules).exact_game:
            return make
    raise AntagonistError(f"Only collective combat can be solved exactly, and this is {rules} combat.")
