"""Playing one fight in plain Python."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from planner.errors import AntagonistError, find_name
from planner.rules.dice import MAX_SEED
from planner.rules.events import Event, Start
from planner.rules.fight import Fight
from planner.rules.policy import Advice, Decision, find_policy, policy_names
from planner.rules.scenario import Scenario
from planner.version import __version__

PolicyChoice = str | Mapping[str, str] | None
"""One policy's name for every side, or names by side."""


class Cast:
    """Which policy runs each side: the one asked for, else the scenario's, else the default."""

    def __init__(self, scenario: Scenario, wanted: PolicyChoice, default: str) -> None:
        self.names = {side.name: side.policy or default for side in scenario.sides}
        by_side = dict.fromkeys(self.names, wanted) if isinstance(wanted, str) else wanted or {}
        for side, name in by_side.items():
            self.names[find_name(side, self.names, "side")] = find_name(name, policy_names(), "policy")
        self.policies = [find_policy(name, scenario.rules) for name in self.names.values()]

    def decide(self, decision: Decision) -> Advice:
        side: int = decision.scene.ask.side
        return replace(self.policies[side].decide(decision), policy=self.names[decision.names.sides[side]])


def check_seed(seed: int) -> int:
    if not 0 <= seed <= MAX_SEED:
        raise AntagonistError(f"A seed is a whole number from 0 to {MAX_SEED}, not {seed}.")
    return seed


def opening(fight: Fight, policies: Mapping[str, str], seed: int) -> Start:
    scenario = fight.scenario
    options = scenario.options.model_dump()
    return Start(0, scenario.name, scenario.rules, seed, dict(policies), options, __version__, fight.members())


def play_out(fight: Fight, cast: Cast, explain: bool = True) -> Iterator[Event]:
    """Begin a fight and play it to its end, giving events as they happen."""
    fight.begin()
    yield from fight.take_events()
    while pending := fight.pending:
        if pending.by_dice:
            fight.roll()
        else:
            fight.apply(cast.decide(fight.decision(explain)))
        yield from fight.take_events()
