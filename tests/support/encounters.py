"""Random encounters between bundled stat blocks."""

import random
from dataclasses import replace
from itertools import count, islice

import planner
from planner.files.library import bundled_blocks
from tests.support.building import attack, document, member, read, scenario

TUNED_ON, HELD_OUT = 0, 1_000_000
"""The first seeds of the encounters that weights are tuned on, and of those that they are judged on."""


def any_encounter(rules, sizes, seed, **options):
    """Where a rule set has positions, in two loose lines."""
    rng, blocks = random.Random(seed), sorted(bundled_blocks(rules))
    gap = {"mass": 5, "opposed": 12}.get(rules)

    def anyone(side, place):
        at = {"at": [gap * side + rng.randint(0, gap // 2), 2 * place]} if gap else {}
        return {"use": rng.choice(blocks), "name": f"{'ab'[side]}{place}", **at}

    sides = ([anyone(side, place) for place in range(size)] for side, size in enumerate(sizes))
    return read(document(*sides, **{"max_turns": 25} | options) | {"rules": rules, "name": f"Encounter {seed}"})


def even_encounters(rules, number, first_seed, least=2, most=4, deadlines=(), **options):
    """Those that are close between `fast` sides, since a one-sided fight cannot tell policies apart.

    With `deadlines`, the first side wins by lasting one of those counts of turns.
    """

    def candidates():
        for seed in count(first_seed):
            rng = random.Random(-seed)
            loaded = any_encounter(rules, (rng.randint(least, most), rng.randint(least, most)), seed, **options)
            if deadlines:
                first, second = loaded.sides
                loaded = replace(loaded, sides=(replace(first, survive=rng.choice(deadlines)), second))
            if all(_is_close(loaded, fights, low) for fights, low in ((8, 0.1), (60, 0.25))):
                yield loaded

    return list(islice(candidates(), number))


def _is_close(loaded, fights, low):
    odds = planner.simulate(loaded, fights, seed=99, jobs=1, study=False)
    return min(side.win for side in odds.sides.values()) >= low


def fight_of(*sides):
    """A collective fight between members who are each a pool, a Defense and a Health."""
    return scenario(
        *(
            [member(f"{name}{n}", attack(pool), defense=d, health=h) for n, (pool, d, h) in enumerate(side)]
            for name, side in zip("ab", sides, strict=True)
        )
    )


def solvable_fight(seed):
    """Two against one or two, with widely different pools and Defense."""
    rng = random.Random(seed)

    def anyone():
        return rng.randint(4, 12), rng.randint(1, 6), rng.randint(3, 5)

    return fight_of([anyone(), anyone()], [anyone() for _ in range(rng.choice((1, 2, 2)))])
