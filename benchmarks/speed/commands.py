"""Whole commands, each in a new process: their time and their memory."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import httpx

import planner
from benchmarks.speed.fights import plain
from planner.files.writing import as_toml, scenario_document
from planner.jit.fingerprint import cache_folder
from tests.support.serving import server
from tests.support.table import Sat

ENCOUNTERS = {"collective": "street-brawl", "mass": "elder-and-bodyguards", "opposed": "the-cellar"}


ANTAGONIST = (sys.executable, "-c", "from planner.cli.main import main; main()")
# A process starts with its parent's peak, so a small one stands between.
_WEIGH = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))"""


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: int


def _output_of(*command, **environment):
    return subprocess.run(list(map(str, command)), check=True, capture_output=True, env=os.environ | environment).stdout


def cost_of(*arguments, **environment):
    """With no study to recall."""
    shutil.rmtree(cache_folder() / "studies", ignore_errors=True)
    before, started = sum(os.times()[2:4]), time.perf_counter()
    peak = _output_of(sys.executable, "-c", _WEIGH, *ANTAGONIST, *arguments, **environment)
    return Cost(time.perf_counter() - started, sum(os.times()[2:4]) - before, int(peak))


def _written(folder, rules):
    path = Path(folder) / f"{rules}.toml"
    path.write_text(as_toml(scenario_document(plain(rules, 4))), encoding="utf-8")
    return path


def _usual(*arguments):
    return f"{median(cost_of(*arguments).seconds for _ in range(3)):.2f} s"


def report_times():
    print(f"`--help` takes {_usual('--help')}.\n")
    print("| Fight | `check` | `plan` | `simulate` | on two cores | First compile |\n|---|---|---|---|---|---|")
    for rules, name in ENCOUNTERS.items():
        with TemporaryDirectory() as folder:
            first = f"{cost_of('simulate', name, '--fights', 1, '--no-study', ANTAGONIST_CACHE=folder).seconds:.1f} s"
            planner.simulate(name, 1)  # compiles
            for label, source, compiling in ((f"{rules}, plain", _written(folder, rules), ""), (name, name, first)):
                times = [_usual("check", source), _usual("plan", source, "--no-study")]
                times += [
                    _usual("simulate", source, "--fights", 10_000, "--jobs", jobs, "--no-study") for jobs in (1, 2)
                ]
                print(f"| {label} | {' | '.join(times)} | {compiling} |", flush=True)


def report_memory():
    print("| Policy | 100,000 fights | 10,000,000 fights |\n|---|---|---|")
    with TemporaryDirectory() as folder:
        path = _written(folder, "collective")
        for policy in ("weakest", "fast"):
            planner.simulate(path, 1, policies=policy)  # compiles
            peaks = (
                cost_of("simulate", path, "--policy", policy, "--fights", n, "--jobs", 2).megabytes
                for n in (10**5, 10**7)
            )
            print(f"| `{policy}` | {' | '.join(f'{each} MB' for each in peaks)} |", flush=True)


def report_first_odds():
    print("| Fight | First odds | From compiled fights |\n|---|---|---|")
    for name in ENCOUNTERS.values():
        with TemporaryDirectory() as folder, patch.dict(os.environ, ANTAGONIST_CACHE=folder, ANTAGONIST_DATA=folder):
            fight, started, seconds = Sat(planner.load(name)).table.name, time.perf_counter(), []
            with server() as (_, address), httpx.Client(base_url=address, trust_env=False) as web:
                for is_there in (
                    lambda odds: "To win" in odds,
                    lambda odds: "To win" in odds and "compiled" not in odds,
                ):
                    while not is_there(web.get(f"/fights/{fight}/pulse").json()["odds"]):
                        assert time.perf_counter() - started < 120
                        time.sleep(0.35)
                    seconds.append(f"{time.perf_counter() - started:.1f} s")
        print(f"| {name} | {' | '.join(seconds)} |", flush=True)


def report_studied():
    print("| Fight | `simulate` of 10,000 fights, once studied |\n|---|---|")
    for name in (*ENCOUNTERS.values(), "coterie-vs-hunters", "car-park-gunfight"):
        seconds = []
        for _ in range(4):
            started = time.perf_counter()
            _output_of(*ANTAGONIST, "simulate", name)
            seconds.append(time.perf_counter() - started)
        print(f"| {name} | {median(seconds[1:]):.1f} s |", flush=True)
