"""Opposed combat: mirror matches."""

import random
from collections import Counter

import planner
from benchmarks.strength.against_weakest import exact, shown
from planner.files.library import bundled_blocks
from planner.rules.registry import lay_out
from planner.sim.pools import all_cores
from tests.support.building import FIGHTS, encounters
from tests.support.compiling import compiled_fights, events_of
from tests.support.mirrors import mirrors, without_willpower
from tests.support.opposed import opposed


def mixed(size, seed):
    """Bundled stat blocks drawn at random, in two loose lines."""
    rng, blocks = random.Random(seed), sorted(bundled_blocks("opposed"))
    return opposed(
        *(
            [{"use": rng.choice(blocks), "name": f"{x}.{n}", "at": [x + rng.randint(0, 5), 2 * n]} for n in range(size)]
            for x in (0, 12)
        )
    )


def report_strength():
    path = FIGHTS / "opposed-duel.toml"
    odds = planner.simulate(path, 2_000_000, policies="weakest")
    print(f"{path.stem}: {shown(odds, 'A', 4)}, exact {exact(path, 'weakest', 'weakest')}\n")
    print("| Side | `fast` | no Willpower | `solver` | no Willpower |\n|---|---|---|---|---|")
    for name, loaded in mirrors("opposed"):
        cells = [
            shown(planner.simulate(each, fights, policies={"A": policy, "B": "weakest"}, jobs=all_cores()), "A")
            for policy, fights in (("fast", 5000), ("solver", 100))
            for each in (loaded, without_willpower(loaded))
        ]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(f"\n{_count_grenades()}")


def _count_grenades():
    counts = Counter()
    for loaded in (*map(planner.load, encounters("opposed")), *(mixed(6, seed) for seed in range(10))):
        fight = lay_out(loaded)
        compiled, sides = compiled_fights(fight, "fast"), {view.name: view.side for view in fight.members()}
        for event in (each for number in range(100) for each in events_of(fight, compiled, 1, number)):
            if getattr(event, "do", "") == "throw":
                is_friend = event.type == "attack" and sides[event.attacker] == sides[event.target]
                counts["friend" if is_friend else event.type] += 1
    return f"`fast` threw {counts['act']} grenades, catching {counts['attack']} enemies and {counts['friend']} friends."
