"""Antagonist: an AI opponent and encounter planner for World of Darkness combat.

The names in `__all__` are the public API. Everything else may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from planner.errors import AntagonistError, ScenarioError
from planner.version import __version__

if TYPE_CHECKING:
    from planner.analysis.arena import Arena
    from planner.analysis.planning.results import Balance, Comparison, Night, Stress
    from planner.analysis.results import Odds, Solved, Split
    from planner.api.ai import arena, direct, plan, solve
    from planner.api.fights import run, simulate, split
    from planner.api.loading import load
    from planner.api.planning import balance, compare, estimate_skill, night, stress
    from planner.core.events import Event
    from planner.core.plans import Plan
    from planner.core.policy import View, policy
    from planner.core.questions import Question
    from planner.model.scenario import Scenario
    from planner.table.skill import Skill

__all__ = [
    "AntagonistError",
    "Arena",
    "Balance",
    "Comparison",
    "Event",
    "Night",
    "Odds",
    "Plan",
    "Question",
    "Scenario",
    "ScenarioError",
    "Skill",
    "Solved",
    "Split",
    "Stress",
    "View",
    "__version__",
    "arena",
    "balance",
    "compare",
    "direct",
    "estimate_skill",
    "load",
    "night",
    "plan",
    "policy",
    "run",
    "simulate",
    "solve",
    "split",
    "stress",
]

_HOMES = {
    "analysis.arena": "Arena",
    "analysis.planning.results": "Balance Comparison Night Stress",
    "analysis.results": "Odds Solved Split",
    "api.ai": "arena direct plan solve",
    "api.fights": "run simulate split",
    "api.loading": "load",
    "api.planning": "balance compare estimate_skill night stress",
    "core.events": "Event",
    "core.plans": "Plan",
    "core.policy": "View policy",
    "core.questions": "Question",
    "model.scenario": "Scenario",
    "table.skill": "Skill",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        # Loaded on first use, so that `antagonist --help` does not wait for the engine.
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f"planner.{home}"), name)
        raise AttributeError(f"module 'planner' has no attribute '{name}'")
