"""The rule sets, by the name that a scenario gives."""

from dataclasses import dataclass
from importlib import import_module

from planner.errors import find_name
from planner.rules.fight import Fight
from planner.rules.scenario import Scenario
from planner.rules.sheets import Options, Sheet

RULE_SET_NAMES = ("collective", "mass")


@dataclass(frozen=True)
class RuleSet:
    name: str
    options: type[Options]
    sheet: type[Sheet]
    fight: type[Fight]
    has_goals: bool = True


def find_rule_set(name: str) -> RuleSet:
    folder = find_name(name, RULE_SET_NAMES, "rule set")
    rule_set: RuleSet = import_module(f"planner.rules.{folder}.fight").RULE_SET
    return rule_set


def lay_out(scenario: Scenario, seed: int = 0, number: int = 0) -> Fight:
    """Fight `number` of a seed, not yet begun."""
    return find_rule_set(scenario.rules).fight(scenario, seed, number)
