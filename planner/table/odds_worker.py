"""The process behind the table's odds: a job on each line in, and its chances on each line out."""

import json
import os
import signal
import sys
import time
from typing import Any

from planner.analysis.intervals import wilson
from planner.files.scenarios import scenario_from
from planner.rules.rule_set import lay_out
from planner.sim.compiled import CompiledFights
from planner.sim.layout import dtype_of
from planner.sim.playing import Cast
from planner.sim.tally import Tally

_MOST_FIGHTS = 2000
_SECONDS = 1.0


def chances(job: dict[str, Any]) -> dict[str, Any]:
    scenario = scenario_from(job["scenario"], "")
    fight = lay_out(scenario)
    if job["snapshot"]:
        fight.restore(job["snapshot"])
    kernels = [policy.kernel for policy in Cast(scenario, job["policies"], "fast").policies if policy.kernel]
    compiled, deadline = CompiledFights(fight.MACHINE, fight.state, kernels), time.monotonic() + _SECONDS
    # The table's own dice are those of fight 0, so these never show them.
    words, fights = compiled.tally(1, 1, 1), 1
    while fights < _MOST_FIGHTS and time.monotonic() < deadline:
        more = min(fights // 4 + 1, _MOST_FIGHTS - fights)
        words, fights = words + compiled.tally(1, 1 + fights, more), fights + more
    wins = [int(words.view(dtype_of(Tally))[0]["team_wins"][team]) for team in scenario.teams()]
    return {
        "wins": {side.name: won / fights for side, won in zip(scenario.sides, wins, strict=True)},
        "fights": fights,
        "margin": max(high - low for low, high in (wilson(won, fights) for won in wins)) / 2,
    }


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)
    for line in sys.stdin:
        print(json.dumps(chances(json.loads(line))), flush=True)


if __name__ == "__main__":
    main()
