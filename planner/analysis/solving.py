"""Solving a scenario exactly, with either side held to a policy or not."""

import time
from collections.abc import Callable

from planner.analysis.solved import Solved
from planner.errors import AntagonistError
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.sim.exact import Solution
from planner.sim.playing import Cast, PolicyChoice
from planner.version import __version__

PERFECT = "perfect"


def solve_exactly(
    scenario: Scenario, policies: PolicyChoice, progress: Callable[[int, int], None] = lambda *_: None
) -> Solved:
    """A side plays perfectly unless `policies` names it: the scenario's own policies are not used."""
    game, started = lay_out(scenario).unfold(), time.perf_counter()
    cast = Cast(scenario.without_policies(), policies, PERFECT)
    for name in {"random", "master"} & set(cast.names.values()):
        raise AntagonistError(
            f'The chance of each choice of {name} is not known, so there is no exact reply. Use "arena".'
        )
    solution = Solution(game, [None if name == PERFECT else cast.decide for name in cast.names.values()])
    solution.on_progress = lambda solved: progress(solved, max(game.size, solved))
    first = min(max(solution.value(game.start), 0.0), 1.0)
    value = dict(zip(cast.names, (round(first, 6), round(1 - first, 6)), strict=True))
    seconds, options = time.perf_counter() - started, scenario.options.model_dump()
    return Solved(scenario.name, value, len(solution.solved), seconds, cast.names, options, __version__)
