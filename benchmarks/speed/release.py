"""`fast` on real stat blocks, against the release, which is unpacked beside this tree and timed in the same run."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from planner.rules.registry import rule_set_names
from tests.support.building import CASES

# REVISION names another to compare with.
REVISION = os.environ.get("REVISION", "b037588")
ROUNDS, SECONDS = 5, 0.25
ROOT = Path(__file__).parents[2]
# It answers each line with the seconds that a turn took. Both trees share a core, so that they meet the same noise.
TIMER = """
import inspect, os, sys, time, planner
unstudied = {"study": False} if "study" in inspect.signature(planner.simulate).parameters else {}
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
for line in sys.stdin:
    path, fights = line.split("|")
    loaded, started = planner.load(path), time.process_time()
    odds = planner.simulate(loaded, int(fights), policies="fast", jobs=1, seed=1, **unstudied)
    print((time.process_time() - started) / (int(fights) * odds.turns.mean), odds.turns.mean, flush=True)
"""


def _timer(tree):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    return subprocess.Popen([sys.executable, "-c", TIMER], cwd=tree, **pipes)


def _ask(timer, path, fights):
    timer.stdin.write(f"{path}|{fights}\n")
    return tuple(map(float, timer.stdout.readline().split()))


def _speed_ratio(folder, path):
    """A process can be a few percent quick or slow for its whole life, so each round has new ones."""
    fights, rounds = 200, []
    for _ in range(ROUNDS):
        with _timer(folder) as before, _timer(ROOT) as after:
            _ask(before, path, 1), _ask(after, path, 1)  # loads the kernels
            for _ in range(0 if rounds else 2):
                seconds, turns = _ask(before, path, fights)
                fights = max(int(SECONDS / (seconds * turns)), 200)
            rounds.append((_ask(before, path, fights), _ask(after, path, fights)))
    return median(then[0] / now[0] for then, now in rounds), median(1 / (now[0] * now[1]) for _, now in rounds)


def report(rule_sets=None):
    print(f"| Rules | Fights a second | Turns a second, over {REVISION} | By encounter |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", REVISION], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for rules in rule_sets or rule_set_names():
            paths = sorted((CASES / "encounters").glob(f"{rules}-*.toml"))
            ratios, rates = zip(*(_speed_ratio(folder, path) for path in paths), strict=True)
            each = ", ".join(f"{ratio:.2f}" for ratio in ratios)
            print(f"| {rules} | {geometric_mean(rates):,.0f} | {geometric_mean(ratios):.2f} | {each} |", flush=True)
