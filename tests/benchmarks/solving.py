"""How long `solve` takes, and how much the best reply to a policy gains over perfect play."""

import random
from concurrent.futures import ProcessPoolExecutor
from statistics import mean

import planner
from planner.analysis.simulation import all_cores
from tests.benchmarks.strength import exact
from tests.building import FIGHTS, attack, member, scenario


def report_speed():
    print("| Fight | A | B | Value for A | Exact | States | Time |\n|---|---|---|---|---|---|---|")
    for name in ("duel", "pairs"):
        for a, b in (("perfect", "perfect"), ("perfect", "weakest"), ("weakest", "perfect"), ("weakest", "weakest")):
            path = FIGHTS / f"collective-{name}.toml"
            _row(name, planner.solve(path, policies={"A": a, "B": b}), f"{exact(path, a, b):.4f}")
    for name, counts, pools in (("2 v 2, Health 7", (2, 2), (8, 8)), ("3 v 1, Health 7", (3, 1), (3, 16))):
        sides = (
            [member(side, attack(pool), count=count)] for side, count, pool in zip("ab", counts, pools, strict=True)
        )
        _row(name, planner.solve(scenario(*sides)), "")


def _row(name, solved, expected):
    a, b = solved.policies.values()
    cells = (
        name,
        f"`{a}`",
        f"`{b}`",
        f"{solved.value['A']:.4f}",
        expected,
        f"{solved.states:,}",
        f"{solved.seconds:.1f} s",
    )
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def _lopsided(seed):
    """Two against one or two, with widely different pools and Defense."""
    rng = random.Random(seed)

    def anyone(name):
        return member(name, attack(rng.randint(4, 12)), defense=rng.randint(1, 6), health=rng.randint(3, 5))

    return scenario([anyone("a1"), anyone("a2")], [anyone(f"b{n}") for n in range(rng.choice((1, 2, 2)))])


def _gains(seed):
    """What A's best reply gains over perfect play, against each policy. None if the fight is one-sided."""
    loaded = _lopsided(seed)
    if not 0.1 < planner.solve(loaded, policies="weakest").value["A"] < 0.9:
        return None
    perfect = planner.solve(loaded).value["A"]
    return [100 * (planner.solve(loaded, policies={"B": name}).value["A"] - perfect) for name in ("weakest", "fast")]


def report_exploitability(fights=30):
    found = []
    with ProcessPoolExecutor(all_cores()) as pool:
        for gains in filter(None, pool.map(_gains, range(10 * fights))):
            found.append(gains)
            if len(found) == fights:
                pool.shutdown(cancel_futures=True)
                break
    print("| Policy | Fights | Mean gain | Worst |\n|---|---|---|---|")
    for name, gains in zip(("weakest", "fast"), zip(*found, strict=True), strict=True):
        print(f"| `{name}` | {len(gains)} | {mean(gains):.1f} points | {max(gains):.1f} points |")
