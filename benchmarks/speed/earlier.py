"""Fights that use no power, against an earlier revision that is installed beside this one and timed in the same run."""

import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import planner
from planner.rules.registry import rule_set_names
from tests.support.building import CASES

# The last before the catalogue of powers. REVISION names another.
REVISION = os.environ.get("REVISION", "f7cc792")
ROUNDS, SECONDS = 9, 0.15
ROOT = Path(__file__).parents[2]
# It answers each line with the seconds that a turn took. Both trees share a core, so that they meet the same noise.
TIMER = """
import os, sys, time, planner
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
for line in sys.stdin:
    path, policy, fights = line.split("|")
    loaded, started = planner.load(path), time.process_time()
    odds = planner.simulate(loaded, int(fights), policies=policy, study=False, jobs=1, seed=1)
    print((time.process_time() - started) / (int(fights) * odds.turns.mean), odds.turns.mean, flush=True)
"""


def _timer(tree):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    return subprocess.Popen([sys.executable, "-c", TIMER], cwd=tree, **pipes)


def _ask(timer, path, policy, fights):
    timer.stdin.write(f"{path}|{policy}|{fights}\n")
    return tuple(map(float, timer.stdout.readline().split()))


def _speed_ratio(before, after, path, policy):
    _ask(before, path, policy, 1), _ask(after, path, policy, 1)  # loads the kernels
    fights = 200
    for _ in range(2):
        seconds, turns = _ask(before, path, policy, fights)
        fights = max(int(SECONDS / (seconds * turns)), 200)
    return median(_ask(before, path, policy, fights)[0] / _ask(after, path, policy, fights)[0] for _ in range(ROUNDS))


def _sheets(path):
    return [member for side in planner.load(path).sides for member in side.members]


def _without_powers(rules):
    paths = sorted((CASES / "encounters").glob(f"{rules}-*.toml"))
    return [path for path in paths if not any(each.grant.powers for each in _sheets(path))]


def report(rule_sets=None):
    print(f"| Rules | Policy | Encounters | Turns a second, over {REVISION} (range) |\n|---|---|---|---|")
    with TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", REVISION], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        with _timer(folder) as before, _timer(ROOT) as after:
            for rules in rule_sets or rule_set_names():
                for policy in ("fast", "weakest"):
                    ratios = [_speed_ratio(before, after, path, policy) for path in _without_powers(rules)]
                    figure = f"{geometric_mean(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
                    print(f"| {rules} | `{policy}` | {len(ratios)} | {figure} |", flush=True)
