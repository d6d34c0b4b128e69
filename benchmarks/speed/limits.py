"""The largest fights that `check` admits: how long a decision takes, and how soon Ctrl-C is answered."""

import json
import signal
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import planner
from benchmarks.speed.commands import ANTAGONIST, cost_of
from planner import limits
from planner.rules.registry import lay_out, rule_set_names
from planner.sim.one_fight import Agents
from tests.support.building import CASES, document, read

_DAMAGES = {
    "collective": ("bashing", "lethal", "aggravated"),
    "mass": ("normal", "aggravated"),
    "opposed": ("superficial", "aggravated"),
}
_DECISIONS = 4


def crowded_sheets(rules, size):
    """Each member has as many actions and boosts as it may, and no two members are alike."""

    def member(side, n):
        damages = _DAMAGES[rules]
        actions = [
            {"name": f"Act {a}", "pool": 6 + (a + n) % 9, "damage": damages[a % len(damages)], "tags": [f"t{a}"]}
            | {"uses": 1 + a}
            for a in range(limits.MAX_ACTIONS)
        ]
        boosts = [
            {"name": f"Boost {b}", "lasts": 2, "adds": {("pool", "dodge")[b % 2]: 1}, "cost": {"ichor": 1}}
            for b in range(limits.MAX_BOOSTS)
        ]
        figures = {"health": 7 + n % 5, "willpower": 5, "defense" if rules == "collective" else "dodge": 2 + n % 3}
        return {"name": f"{side}{n}", "actions": actions, "boosts": boosts, "resources": {"ichor": 30}, **figures}

    party, enemy = ([member(side, n) for n in range(size)] for side in "AB")
    return document({"players": True, "members": party}, enemy) | {"rules": rules}


def _slowest_decision(loaded):
    fight, agents, seconds = lay_out(loaded, 1), Agents(loaded, "solver", ""), []
    fight.begin()
    while fight.pending and len(seconds) < _DECISIONS:
        if fight.pending.by_dice:
            fight.roll()
            continue
        started = time.perf_counter()
        fight.apply(agents.decide(fight.decision()))
        seconds.append(time.perf_counter() - started)
    return max(seconds)


def _seconds_to_stop(*arguments, after=5):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    # A benchmark that runs in the background would pass on its own deafness to Ctrl-C.
    hearing = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([*ANTAGONIST, *map(str, arguments)], **quiet, **hearing) as running:
        time.sleep(after)
        running.send_signal(signal.SIGINT)
        started = time.perf_counter()
        said = running.communicate()[1]
        assert "Traceback" not in said, said
        return time.perf_counter() - started


def report():
    print("| Rules | A side | Slowest decision | Ctrl-C in `simulate` | in `run` |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        for rules in rule_set_names():
            for size in (4, limits.MAX_MEMBERS // 2):
                (path := Path(folder) / "fight.json").write_text(json.dumps(written := crowded_sheets(rules, size)))
                planner.simulate(read(crowded_sheets(rules, 1)), 1, study=False)  # compiles
                seconds = [_slowest_decision(read(written))]
                seconds += [_seconds_to_stop(command, path, "--no-study") for command in ("simulate", "run")]
                print(f"| {rules} | {size} | {' | '.join(f'{each:.1f} s' for each in seconds)} |", flush=True)


def report_balance():
    print("| A side | `balance` | Most memory |\n|---|---|---|")
    whole = json.loads((CASES / "large" / "collective-40.json").read_text())
    with TemporaryDirectory() as folder:
        for size in (10, 20, 40):
            sides = [side | {"members": side["members"][:size]} for side in whole["sides"]]
            (path := Path(folder) / "fight.json").write_text(json.dumps(whole | {"sides": sides}))
            cost = cost_of("balance", path)
            print(f"| {size} | {cost.seconds:.0f} s | {cost.megabytes} MB |", flush=True)
