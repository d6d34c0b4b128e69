"""What each power of the catalogue gains or loses its owner's side, in random close encounters."""

import random
from functools import cache
from itertools import count, islice
from statistics import mean

import planner
from planner.files.library import bundled_blocks
from planner.rules.registry import rule_set_names
from tests.support.encounters import HELD_OUT
from tests.support.powers import WEAPONS, catalogue, fight_of, rounded

ENCOUNTERS, FIGHTS, FIGHTS_WITH_A_STUDY, NOISE = 12, 1500, 6000, 3
DRAWS = tuple(each * HELD_OUT for each in (17, 24, 25, 31))
"""The first seed of each draw of encounters."""
COMPARED, DOTS_AT_ONCE, FIRST_COMPARED = 25, 4, 28 * HELD_OUT


def encounter(rules, kind, seed, power=None, dots=None):
    """One to three a side, of whom all but the owner are bundled stat blocks. It has a `power`, or `dots`."""
    rng, blocks = random.Random(seed), sorted(bundled_blocks(rules))
    gap = rng.choice([0, {"mass": 5, "opposed": 8}.get(rules, 0)])
    skills = {name: rng.randint(2, 5) for name in ("brawl", "weaponry" if rules == "collective" else "melee")}
    own = rounded(rules, "Owner", kind, skills, actions=[WEAPONS[rules]] * (rng.random() < 0.6), powers=[])
    sides = [[own], []]
    for side, size in enumerate((rng.randint(0, 2), rng.randint(1, 3))):
        sides[side] += [{"use": rng.choice(blocks), "name": f"{'ab'[side]}{place}"} for place in range(size)]
        for place, member in enumerate(sides[side] if gap else ()):
            member["at"] = [gap * side, 2 * place]
    if power:
        own["traits"] |= {name: max(need, rng.randint(1, 5)) for name, need in power.needed.items() if name != "brawl"}
        own["powers"] = [power.name]
    if dots:
        own["traits"] |= dots
        del own["powers"]
    return fight_of(rules, *sides, max_turns=30)


def value(loaded, fights=FIGHTS):
    return 100 * planner.simulate(loaded, fights, seed=1, study=False).sides["A"].value


@cache
def close_encounters(rules, kind, first_seed):
    """By seed, the value of the owner's side with no power."""
    near = (seed for seed in count(first_seed) if 15 < value(encounter(rules, kind, seed), 40) < 85)
    return {seed: value(encounter(rules, kind, seed)) for seed in islice(near, ENCOUNTERS)}


def gains_of(rules, power, first_seed):
    kind = power.kind or "vampire"
    found = close_encounters(rules, kind, first_seed).items()
    return {seed: value(encounter(rules, kind, seed, power)) - without for seed, without in found}


def studied_gain(rules, power, seed):
    """As the product plays by default. It takes too long for every power in every encounter."""
    fights = [encounter(rules, power.kind or "vampire", seed, each) for each in (None, power)]
    without, own = (planner.simulate(each, FIGHTS_WITH_A_STUDY, seed=1) for each in fights)
    gain, unsettled = own.sides["A"].value - without.sides["A"].value, max(own.study.gain, without.study.gain)
    said = f"{100 * gain:+.1f} (seed {seed}, settled to {100 * unsettled:.1f}"
    if 100 * gain < -NOISE:
        (gap,) = planner.compare(fights, fights=FIGHTS_WITH_A_STUDY, play="expert").differences
        said += f", {100 * gap.change:+.1f} by `compare`"
    return f"{said})"


def report():
    print(f"| Rules | Power | Mean gain | Best | Worst | Losses over {NOISE} | Those, with a study |\n{'|---' * 7}|")
    for rules in rule_set_names():
        for power in catalogue(rules):
            gains = {seed: gain for first in DRAWS for seed, gain in gains_of(rules, power, first).items()}
            again = [studied_gain(rules, power, seed) for seed, gain in gains.items() if gain < -NOISE]
            spread = " | ".join(f"{figure(gains.values()):.1f}" for figure in (mean, max, min))
            figures = f"{spread} | {len(again)} | {', '.join(again)}"
            print(f"| {rules} | {power.name} | {figures} |", flush=True)


def dots_short_of_powers(rules, seed):
    """Some Disciplines, each with one dot too few for one of its powers."""
    granted = [power for power in catalogue(rules) if power.discipline and power.usual]
    return {power.discipline: power.dots - 1 for power in random.Random(seed).sample(granted, DOTS_AT_ONCE)}


def gains_of_dots(loaded, disciplines):
    """As `compare` reports them."""
    changes = [f"Owner.{name}+1" for name in disciplines]
    found = planner.compare(loaded, vary=changes, fights=FIGHTS_WITH_A_STUDY, play="expert")
    return [100 * gap.change for gap in found.differences if gap.against not in changes]


def report_dots():
    print(f"| Rules | Dots | Mean gain | Losses over {NOISE} | Worst |\n{'|---' * 5}|")
    for rules in rule_set_names():
        drawn = ((seed, dots_short_of_powers(rules, seed)) for seed in count(FIRST_COMPARED))
        fights = ((encounter(rules, "vampire", seed, dots=dots), dots) for seed, dots in drawn)
        close = islice((each for each in fights if 15 < value(each[0], 40) < 85), COMPARED)
        gains = [gain for each in close for gain in gains_of_dots(*each)]
        losses = sum(gain < -NOISE for gain in gains)
        print(f"| {rules} | {len(gains)} | {mean(gains):.1f} | {losses} | {min(gains):.1f} |", flush=True)
