"""How long the solver takes over a decision, with its reasons, through whole fights."""

import random
import time
from statistics import mean

import planner
from planner.files.library import bundled_blocks
from planner.rules.policy import OUT_OF_BUDGET, find_policy
from planner.rules.rule_set import lay_out
from tests.benchmarks.baseline import PARTY
from tests.building import attack, member, scenario


def plain(size, rng, **options):
    """The baseline's four fighters, repeated."""
    fighters = [PARTY[place % len(PARTY)] for place in range(size)]
    sides = ([member(f"{s}{n}", attack(p), defense=d, health=h) for n, (p, d, h) in enumerate(fighters)] for s in "AB")
    return scenario(*sides, **options)


def mixed(size, rng, **options):
    """Bundled stat blocks drawn at random, with their powers, boosts, Willpower and Vitae."""
    blocks = sorted(bundled_blocks("collective"))
    return scenario(*([{"use": rng.choice(blocks), "name": f"{s}{n}"} for n in range(size)] for s in "AB"), **options)


def timed(loaded, number):
    fight, solver = lay_out(loaded, 1, number), find_policy("solver", loaded.rules)
    fight.begin()
    while pending := fight.pending:
        if pending.by_dice:
            fight.roll()
            continue
        started = time.perf_counter()
        advice = solver.decide(fight.decision())
        yield pending.step, time.perf_counter() - started, advice.status != OUT_OF_BUDGET
        fight.apply(advice)


def report():
    planner.plan("street-brawl", successes=5)  # loads OR-Tools
    print("| Fight | Step | Decisions | Mean | Slowest | Within budget |\n|---|---|---|---|---|---|")
    cases = [(plain, 4, 20, {}), (mixed, 4, 30, {}), (plain, 30, 3, {}), (mixed, 30, 4, {})]
    for build, size, fights, options in [*cases, (mixed, 30, 2, {"order": "initiative"})]:
        rng = random.Random(size)
        rows = [row for number in range(fights) for row in timed(build(size, rng, **options), number)]
        for step in ("declare", "spend"):
            seconds, finished = zip(*(row[1:] for row in rows if row[0] == step), strict=True)
            name = ", ".join([f"{size} a side", build.__name__, *options.values()])
            figures = f"{len(seconds)} | {mean(seconds):.3f} s | {max(seconds):.3f} s | {mean(finished):.0%}"
            print(f"| {name} | {step} | {figures} |", flush=True)
