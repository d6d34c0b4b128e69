"""Mass combat: mirror matches, and an audit of many random fights."""

import random
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial

import planner
from benchmarks.strength.against_weakest import exact, shown
from planner.jit.layout import dtype_of
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, play_out
from planner.sim.pools import all_cores
from planner.sim.tally import Tally
from tests.support.building import FIGHTS
from tests.support.compiling import compiled_fights
from tests.support.mass import any_mass
from tests.support.mass_audit import audit
from tests.support.mirrors import mirrors


def _with_assists_against_without(loaded, fights):
    fight = lay_out(loaded)
    fight.state.scene.assists = 1
    tally = compiled_fights(fight, "fast").tally(1, 0, fights).view(dtype_of(Tally))[0]
    return (1 + (tally["team_wins"][0] - tally["team_wins"][1]) / fights) / 2


def report_strength():
    print("| Fight | Value for A | Exact |\n|---|---|---|")
    for path in (FIGHTS / "mass-duel.toml", FIGHTS / "mass-stock.toml"):
        odds = planner.simulate(path, 2_000_000, policies="weakest")
        print(f"| {path.stem} | {shown(odds, 'A', 4)} | {exact(path, 'weakest', 'weakest')} |", flush=True)
    print("\n| Side | `fast` | no assists | `solver` | no assists | `fast` against `fast` with no assists |")
    print("|---|---|---|---|---|---|")
    for name, loaded in mirrors("mass"):
        is_large, cells = len(loaded.sides[0].members) > 10, []
        for policy, fights in (("fast", 1000), ("solver", 8 if is_large else 24)):
            for assists in (True, False):
                variant = replace(loaded, options=loaded.options.model_copy(update={"assists": assists}))
                odds = planner.simulate(variant, fights, policies={"A": policy, "B": "weakest"}, jobs=all_cores())
                cells.append(shown(odds, "A"))
        print(f"| {name} | {' | '.join(cells)} | {_with_assists_against_without(loaded, 1000):.3f} |", flush=True)


def _audit_one(policy, number):
    loaded = any_mass(random.Random(number), most_members=3, max_turns=3)
    events = play_out(lay_out(loaded, number), Agents(loaded, policy, ""), explain=False)
    return audit(events, loaded.options.intercept_at_limit)


def report_audit(fights=2000):
    """A broken limit stops the run."""
    print("| Policy | Fights | Challenges | Assists | Second slots used |\n|---|---|---|---|---|")
    with ProcessPoolExecutor(all_cores()) as pool:
        for policy in ("random", "weakest", "fast", "solver"):
            seen = sum(pool.map(partial(_audit_one, policy), range(fights), chunksize=50), Counter())
            assists = seen["assist_attacker"] + seen["assist_defender"]
            print(f"| `{policy}` | {fights:,} | {seen['challenge']:,} | {assists:,} | {seen['full']:,} |", flush=True)
