"""The compiled policies against each other with no study, and the time that `master` takes."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import mean

import planner
from benchmarks.strength.against_weakest import mean_and_margin
from planner.rules.registry import lay_out, rule_set_names
from planner.sim.one_fight import Agents
from planner.sim.pools import all_cores
from tests.support.encounters import HELD_OUT, any_encounter, even_encounters

ENCOUNTERS = 40
# Each with its fights on each side of each encounter.
RUNGS = (("weakest", "random", 200), ("fast", "weakest", 200))


def _match(policy, against, fights, loaded):
    seed = int(loaded.name.split()[-1])
    return planner.arena([loaded], [policy, against], fights=fights, seed=seed, jobs=1, study=False).matches[0].value


def report(rules):
    """An interval comes from the spread between encounters, so luck that both policies had cancels out."""
    encounters = even_encounters(rules, ENCOUNTERS, HELD_OUT, 2, 3)
    print("| Rules | Policy | Against | Value | Fights |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(all_cores()) as pool:
        for policy, against, fights in RUNGS:
            value, margin = mean_and_margin(list(pool.map(partial(_match, policy, against, fights), encounters)))
            shown = f"{value:.3f} ({value - margin:.3f} to {min(value + margin, 1):.3f})"
            print(f"| {rules} | `{policy}` | `{against}` | {shown} | {2 * fights * ENCOUNTERS:,} |", flush=True)


def _decisions(loaded, seed):
    """The members fighting and the seconds, for each that is played out in the first two turns."""
    fight, agents = lay_out(loaded, seed), Agents(loaded, {"A": "master", "B": "fast"}, "")
    fight.begin()
    while (pending := fight.pending) and fight.turn <= 2:
        if pending.by_dice:
            fight.roll()
            continue
        started = time.perf_counter()
        advice = agents.decide(fight.decision())
        if advice.alternatives:
            yield sum(side.count for side in fight.state.scene.sides), time.perf_counter() - started
        fight.apply(advice)


def report_time():
    print("| Rules | Fighting | Decisions | Mean | Slowest |\n|---|---|---|---|---|")
    for rules in rule_set_names():
        list(_decisions(any_encounter(rules, (4, 4), 0), 0))  # loads the kernels
        timed = [each for seed in range(1, 16) for each in _decisions(any_encounter(rules, (4, 4), seed), seed)]
        for label, is_whole in (("4 v 4", True), ("fewer", False)):
            if times := [seconds for size, seconds in timed if (size == 8) == is_whole]:
                print(f"| {rules} | {label} | {len(times)} | {mean(times):.2f} s | {max(times):.2f} s |", flush=True)
