"""The time and memory of a study, and of the commands that make several, on two cores with nothing studied before."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import planner
from benchmarks.speed.commands import ENCOUNTERS, cost_of
from benchmarks.strength.night import NIGHTS
from benchmarks.strength.study import FIRST_FRESH, FRESH
from planner.analysis.planning.party import party_sheets
from planner.rules.registry import lay_out, rule_set_names
from planner.sim.one_fight import Agents
from planner.sim.study.runner import StudyRunner
from tests.support.encounters import even_encounters

SIZES = {4: FRESH, 15: 2}
"""Members a side, and how many close encounters of that size are timed."""


def _study(loaded):
    with TemporaryDirectory() as folder, patch("planner.sim.study.runner.cache_folder", lambda: Path(folder)):
        started = time.perf_counter()
        found = StudyRunner(2).study(lay_out(loaded), Agents(loaded, None, "fast"))
        return time.perf_counter() - started, found.fights


def report_studies():
    print("| Rules | A side | Encounters | Median | Slowest | Fights played |\n|---|---|---|---|---|---|")
    for rules in rule_set_names():
        for size, count in SIZES.items():
            encounters = even_encounters(rules, count, FIRST_FRESH, size, size, max_turns=None)
            seconds, fights = zip(*map(_study, encounters), strict=True)
            cells = (rules, size, count, f"{median(seconds):.1f} s", f"{max(seconds):.1f} s", f"{median(fights):,.0f}")
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


def report_commands():
    print("| Party of four | `compare`, five variants | `balance` | `stress` | Most memory |\n|---|---|---|---|---|")
    for name in ENCOUNTERS.values():
        for policy in ("fast", "weakest"):
            planner.simulate(name, 1, policies=policy, study=False)  # compiles
        first, *rest = (sheet.name for sheet in party_sheets(planner.load(name)))
        changes = [f"{first}.health+1", *(f"{each}.pool+1" for each in (first, *rest))]
        commands = (("compare", *(word for each in changes for word in ("--vary", each))), ("balance",), ("stress",))
        costs = [cost_of(command, name, *options, "--jobs", 2) for command, *options in commands]
        times = " | ".join(f"{each.seconds:.0f} s" for each in costs)
        print(f"| {name} | {times} | {max(each.megabytes for each in costs)} MB |", flush=True)


def report_nights():
    print("| Rules | A night of three | Balanced for 50% | Most memory |\n|---|---|---|---|")
    for rules, (party, *names) in NIGHTS.items():
        for policy in ("typical", "weakest"):
            planner.simulate(names[0], 1, policies=policy, study=False)  # compiles
        asked = ("night", *names, "--party", party, "--between", "feed 3, mend, rest", "--jobs", 2)
        plain, balanced = cost_of(*asked), cost_of(*asked, "--win", "50%")
        print(f"| {rules} | {plain.seconds:.0f} s | {balanced.seconds:.0f} s | {balanced.megabytes} MB |", flush=True)
