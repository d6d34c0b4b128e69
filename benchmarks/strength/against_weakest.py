"""Each policy against `weakest`. A value counts a win as 1, and a mutual result or a stalemate as a half."""

import re
from math import sqrt
from statistics import mean, stdev

import planner
from planner.analysis.intervals import wilson
from planner.sim.pools import all_cores
from tests.support.building import FIGHTS, encounters


def value(odds, side):
    return odds.sides[side].win + (odds.mutual + odds.stalemate) / 2


def mean_and_margin(figures):
    """The margin is half a 95% interval, for thirty figures or more."""
    return mean(figures), 2.04 * stdev(figures) / sqrt(len(figures))


def exact(path, a, b):
    """The value for side A in a reference fight's header."""
    return float(re.search(rf"# {a} v {b} = ([\d.]+)", path.read_text())[1])


def against_weakest(source, side, policy, fights):
    policies = {each.name: "weakest" for each in planner.load(source).sides} | {side: policy}
    return planner.simulate(source, fights, policies=policies, jobs=all_cores())


def shown(odds, side, digits=3):
    """With its 95% Wilson interval, which draws can only make too wide."""
    low, high = wilson(value(odds, side) * odds.fights, odds.fights)
    return f"{value(odds, side):.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def report():
    print("| Fight | A | B | Fights | Value for A | Exact |\n|---|---|---|---|---|---|")
    runs = [("duel", "A", "weakest", 2_000_000), ("pairs", "A", "weakest", 2_000_000)]
    runs += [("pairs", side, *run) for run in (("fast", 200_000), ("solver", 3000)) for side in "AB"]
    for name, side, policy, fights in runs:
        path = FIGHTS / f"collective-{name}.toml"
        odds = against_weakest(path, side, policy, fights)
        a, b = odds.policies.values()
        target = exact(path, *("weakest" if each == "weakest" else "perfect" for each in (a, b)))
        print(f"| {name} | `{a}` | `{b}` | {fights:,} | {shown(odds, 'A', 4)} | {target} |", flush=True)
    print("\n| Encounter | Side | `weakest` | `fast` | `solver` |\n|---|---|---|---|---|")
    for name in encounters("collective"):
        for side in (each.name for each in planner.load(name).sides):
            runs = (("weakest", 50_000), ("fast", 5000), ("solver", 100))
            values = (shown(against_weakest(name, side, *run), side) for run in runs)
            print(f"| {name} | {side} | {' | '.join(values)} |", flush=True)
