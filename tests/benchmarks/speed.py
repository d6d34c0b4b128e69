"""Fights a second at 4 v 4 on one core, as a ratio to baseline.py timed just before."""

from pathlib import Path
from statistics import median

import planner
from tests.benchmarks import baseline

FOUR_A_SIDE = Path(__file__).parent / "four-a-side.toml"
ROUNDS = 5


def report():
    print("| Policy | Fights a second | Baseline | Ratio |\n|---|---|---|---|")
    for policy, fights in (("weakest", 200_000), ("fast", 10_000)):
        rounds = []
        for _ in range(ROUNDS):
            bare = baseline.fights_per_second()
            rate = fights / planner.simulate(FOUR_A_SIDE, fights, policies=policy, jobs=1).seconds
            rounds.append((rate, bare, rate / bare))
        rate, bare, ratio = map(median, zip(*rounds, strict=True))
        print(f"| `{policy}` | {rate:,.0f} | {bare:,.0f} | {ratio:.1f} |", flush=True)
