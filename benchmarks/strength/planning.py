"""How near `balance` comes, and how often intervals hold the truth."""

from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import planner
from benchmarks.strength.against_weakest import exact
from planner.analysis.planning.party import party_sides
from planner.files.library import bundled_encounters
from tests.support.building import CASES, FIGHTS

TARGETS = (0.5, 0.75, 0.9)
FRESH_SEED = 2024
REFERENCES = ("collective-duel", "collective-pairs", "mass-duel", "mass-stock", "opposed-duel")


def fresh_odds(name, win, fights=None, **bounds):
    """What `balance` found, and the party's odds in the file that it wrote, on another seed."""
    with TemporaryDirectory() as folder:
        found = planner.balance(name, win=win, out=Path(folder) / "fight.toml", **bounds)
        written = planner.load(Path(folder) / "fight.toml")
    return found, planner.simulate(written, fights, seed=FRESH_SEED).sides[party_sides(written)[0].name].win


def _balanced_ones():
    return {name: name for name in bundled_encounters()} | {path.stem: path for path in sorted(CASES.glob("night-*"))}


def report_accuracy():
    print("| Encounter | 50% | 75% | 90% |\n|---|---|---|---|")
    met, missed, recast = [], [], 0
    for name, source in _balanced_ones().items():
        cells = []
        for win in TARGETS:
            found, fresh = fresh_odds(source, win, 4000)
            first = found.offers[0]
            (missed if "win" in first.misses else met).append(abs(fresh - win))
            recast += first.shape != "original" or bool(first.left_out)
            cells.append(f"{fresh:.1%}" + f" (misses {', '.join(first.misses)})" * bool(first.misses))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(
        f"\n{sum(gap <= 0.03 for gap in met)} of the {len(met)} that claim their odds are within 3 points. "
        f"The widest gap is {max(met):.1%}. {len(missed)} say that they miss the odds, and {recast} changed the cast."
    )


def report_spread():
    print("| Balanced to 80% | Casual | Typical | Expert |\n|---|---|---|---|")
    rows = []
    for name, source in _balanced_ones().items():
        first = planner.balance(source, win=0.8, shape="original").offers[0]
        if "win" not in first.misses:
            rows.append([first.casual.win, first.typical.win, first.expert.win])
            print(f"| {name} | {' | '.join(f'{win:.0%}' for win in rows[-1])} |", flush=True)
    for figure in (min, median, max):
        print(f"| {figure.__name__} | {' | '.join(f'{figure(wins):.0%}' for wins in zip(*rows, strict=True))} |")


def coverage(name, seeds, **stop):
    path = FIGHTS / f"{name}.toml"
    loaded, truth = planner.load(path), exact(path, "weakest", "weakest")
    runs = (planner.simulate(loaded, **stop, seed=seed, policies="weakest", jobs=1) for seed in range(seeds))
    return sum(low <= truth <= high for low, high in (run.sides["A"].value_interval for run in runs)) / seeds


def false_alarms(name, seeds, fights):
    """How often a build is told from itself, on the same dice and then under other names, which roll other dice."""
    loaded = planner.load(FIGHTS / f"{name}.toml")
    pairs = ([loaded, loaded], [loaded, renamed(loaded)])
    runs = (
        (planner.compare(pair, fights=fights, seed=seed, policies="weakest") for seed in range(seeds)) for pair in pairs
    )
    return [sum(run.differences[0].is_clear for run in each) / seeds for each in runs]


def renamed(scenario):
    sides = (
        replace(
            side, name=f"{side.name}'", members=tuple(m.model_copy(update={"name": f"{m.name}'"}) for m in side.members)
        )
        for side in scenario.sides
    )
    return replace(scenario, sides=tuple(sides))


def report_coverage(seeds=300):
    print("| Fight | 200 fights | 2,000 fights | `--precision 5%` | `--precision 2%` |\n|---|---|---|---|---|")
    stops = ({"fights": 200}, {"fights": 2000}, {"precision": 0.05}, {"precision": 0.02})
    for name in REFERENCES:
        print(f"| {name} | {' | '.join(f'{coverage(name, seeds, **stop):.1%}' for stop in stops)} |", flush=True)
    same, other = false_alarms("collective-pairs", seeds // 2, 1000)
    print(
        f"\nA build was told from itself in {same:.1%} of {seeds // 2} runs, and from its renamed copy in {other:.1%}."
    )
