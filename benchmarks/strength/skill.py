"""How `typical` play grows with skill, and how well that skill is estimated from saved fights."""

import os
from statistics import mean
from tempfile import TemporaryDirectory
from unittest.mock import patch

import planner
from planner.analysis.planning.plays import with_skill
from planner.rules.registry import rule_set_names
from tests.support.encounters import HELD_OUT, even_encounters
from tests.support.table import played_with_skill

SKILLS = (0, 0.25, 0.5, 0.7, 0.85, 1)
ENCOUNTERS, FIGHTS, TABLES = 20, 1000, 40


def value_of(encounters, policy, skill=None, fights=FIGHTS):
    """The mean for the first side, against `fast`. Neither has a game plan."""
    runs = (
        planner.simulate(with_skill(each, skill), fights, policies={"A": policy}, study=False) for each in encounters
    )
    return mean(odds.sides["A"].value for odds in runs)


def report_values():
    print(f"| Rules | `weakest` | {' | '.join(map(str, SKILLS))} | `fast` |\n{'|---' * (len(SKILLS) + 3)}|")
    for rules in rule_set_names():
        encounters = even_encounters(rules, ENCOUNTERS, HELD_OUT, 3, 4)
        runs = (("weakest",), *(("typical", skill) for skill in SKILLS), ("fast",))
        print(f"| {rules} | {' | '.join(f'{value_of(encounters, *run):.3f}' for run in runs)} |", flush=True)


def estimate_from(encounters, skill, first_seed):
    """That of a table which has played each of these fights once."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, ANTAGONIST_DATA=folder):
        return planner.estimate_skill(
            [played_with_skill(each, skill, seed) for seed, each in enumerate(encounters, first_seed)]
        )


def report_estimates():
    print("| Rules | Tables | Mean error | Bias | Range holds the skill | Its width |\n|---|---|---|---|---|---|")
    for rules in rule_set_names():
        encounters, errors, held, widths = even_encounters(rules, ENCOUNTERS, HELD_OUT, 3, 4), [], 0, []
        for table in range(TABLES):
            skill, first = 0.1 + 0.8 * table / (TABLES - 1), 5 * table % ENCOUNTERS
            found = estimate_from(encounters[first : first + 5], skill, 5 * table)
            low, high = found.interval
            errors.append(found.skill - skill)
            widths.append(high - low)
            held += low <= skill <= high
        figures = f"{mean(map(abs, errors)):.3f} | {mean(errors):+.3f} | {held} | {mean(widths):.2f}"
        print(f"| {rules} | {TABLES} | {figures} |", flush=True)
