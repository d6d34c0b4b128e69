"""Random encounters between bundled stat blocks."""

import random
from itertools import count, islice

import planner
from planner.files.library import bundled_blocks
from tests.building import document, read

TUNED_ON, HELD_OUT = 0, 1_000_000
"""The first seeds of the encounters that weights are tuned on, and of those that they are judged on."""


def any_encounter(rules, sizes, seed):
    """Where a rule set has positions, in two loose lines."""
    rng, blocks = random.Random(seed), sorted(bundled_blocks(rules))
    gap = {"mass": 5, "opposed": 12}.get(rules)

    def anyone(side, place):
        at = {"at": [gap * side + rng.randint(0, gap // 2), 2 * place]} if gap else {}
        return {"use": rng.choice(blocks), "name": f"{'ab'[side]}{place}", **at}

    sides = ([anyone(side, place) for place in range(size)] for side, size in enumerate(sizes))
    return read(document(*sides, max_turns=25) | {"rules": rules, "name": f"Encounter {seed}"})


def even_encounters(rules, number, first_seed, least=2, most=4):
    """Those that are close between `fast` sides, since a one-sided fight cannot tell policies apart."""

    def candidates():
        for seed in count(first_seed):
            rng = random.Random(-seed)
            loaded = any_encounter(rules, (rng.randint(least, most), rng.randint(least, most)), seed)
            if all(_is_close(loaded, fights, low) for fights, low in ((8, 0.1), (60, 0.25))):
                yield loaded

    return list(islice(candidates(), number))


def _is_close(loaded, fights, low):
    return min(side.win for side in planner.simulate(loaded, fights, seed=99, jobs=1).sides.values()) >= low
