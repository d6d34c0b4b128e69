"""How much is left to gain against the studied AI, and how much the study gains."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace
from functools import cache
from importlib import import_module
from itertools import product
from pathlib import Path
from statistics import mean
from tempfile import mkdtemp
from typing import NamedTuple

import planner
from benchmarks.strength import probe
from benchmarks.strength.against_weakest import mean_and_margin
from benchmarks.strength.tuning import Weighted
from planner.analysis.runner import Runner
from planner.analysis.simulation import odds_and_endings
from planner.core.policy import OwnPolicy, find_policy
from planner.files.library import bundled_encounters
from planner.files.writing import as_toml, scenario_document
from planner.sim.one_fight import Agents
from planner.sim.pools import all_cores
from planner.sim.study.findings import Study
from tests.support.building import CASES, encounters
from tests.support.encounters import HELD_OUT, even_encounters

SETTINGS = {
    "collective": ("collective", {}),
    "mass, challenge": ("mass", {"blood_boost": "challenge"}),
    "mass, fight": ("mass", {"blood_boost": "fight"}),
    "opposed": ("opposed", {}),
}
FRESH, FIRST_FRESH = 20, 35 * HELD_OUT
GROUPS = {"fresh": (1, 3), "fours": (4, 4), "deadlines": (1, 4, range(3, 9))}
"""The fewest and the most members a side, and the turns that the first side may have to last."""
# The fights for each reply in each stage, and how many replies go on from it.
STAGES = ((100, 6), (400, 1))
CONFIRM = 3000


@cache
def fresh(setting, group="fresh"):
    rules, options = SETTINGS[setting]
    found = even_encounters(rules, FRESH, FIRST_FRESH, *GROUPS[group], max_turns=None, **options)
    return [replace(each, sides=(replace(each.sides[0], players=True), *each.sides[1:])) for each in found]


def files(setting):
    """For the probe, which takes paths."""
    (rules, options), folder = SETTINGS[setting], Path(mkdtemp())

    def written(name, loaded):
        (path := folder / f"{name}.toml").write_text(as_toml(scenario_document(loaded)), encoding="utf-8")
        return path

    cases = sorted((CASES / "encounters").glob(f"{rules}-*.toml"))
    bundled = [bundled_encounters()[name] for name in encounters(rules)]
    return {
        "cases": [written(path.stem, planner.load(path, options=options)) for path in cases],
        "bundled": [written(path.stem, planner.load(path, options=options)) for path in bundled],
        **{group: [written(f"{group}-{n}", each) for n, each in enumerate(fresh(setting, group))] for group in GROUPS},
    }


def report_probe(check, settings=SETTINGS, groups=("cases", "bundled", *GROUPS)):
    measure = {"orders": probe.gains_from_orders, "dots": probe.losses_from_dots}[check]
    print("| Rules | Encounters | Cases | Mean | Over 3 | Over 5 | Worst |\n|---|---|---|---|---|---|---|")
    for setting in settings:
        for group, paths in (each for each in files(setting).items() if each[0] in groups):
            found = {f"{path.stem}, {case}": max(points, 0) for path in paths for case, points in measure(str(path))}
            over, worst = (sum(each > most for each in found.values()) for most in (3, 5)), max(found, key=found.get)
            cells = (setting, group, len(found), f"{mean(found.values()):.1f}", *over, f"{found[worst]:.1f} ({worst})")
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


def value_with(loaded, side, study, fights, seed, policy="fast"):
    agents = Agents(loaded, {side: policy}, "fast").studied(study)
    return odds_and_endings(loaded, agents, seed, fights, None, Runner(1), 0)[0].sides[side].value


def study_of(loaded):
    return Runner().studied(loaded, Agents(loaded, None, "fast")).study


def _against_the_unstudied(loaded):
    mixes = study_of(loaded).mixes
    return mean(value_with(loaded, side, Study({side: mix}, {}), CONFIRM, 2) for side, mix in mixes.items())


class Unstudied(OwnPolicy):
    """`fast` as a fixed baseline, to which a study takes its best reply."""

    def __init__(self):
        self.__name__ = "unstudied"

    def __call__(self, rules):
        return replace(find_policy("fast", rules), study_model=None)


def _knowing_the_unstudied(loaded):
    sides = [side.name for side in loaded.sides]
    studies = (Runner().studied(loaded, Agents(loaded, {other: Unstudied()}, "fast")).study for other in sides[::-1])
    return mean(
        value_with(loaded, side, Study(each.mixes, {}), CONFIRM, 2) for side, each in zip(sides, studies, strict=True)
    )


def report_gain():
    print("| Rules | Encounters | Expecting a studied enemy | Knowing that it is unstudied |\n|---|---|---|---|")
    for setting, group in product(SETTINGS, GROUPS):
        found = (list(map(each, fresh(setting, group))) for each in (_against_the_unstudied, _knowing_the_unstudied))
        cells = ("{:.3f} ± {:.3f}".format(*mean_and_margin(each)) for each in found)
        print(f"| {setting} | {group} | {' | '.join(cells)} |", flush=True)


class Reply(NamedTuple):
    name: str
    loaded: planner.Scenario
    policy: object


@cache
def _other_policies(rules):
    usual = import_module(f"policies.{rules}.objective.appraisal").Weights()
    return {"weakest": "weakest"} | {
        f"{name} times {factor}": Weighted(rules, replace(usual, **{name: value * factor}))
        for name, value in asdict(usual).items()
        for factor in (0.4, 1.8)
    }


def _replies(loaded, side):
    """Ways to play beyond the probe's: other weights in the objective, a fixed script, and other directions."""
    own = next(each for each in loaded.sides if each.name == side).members
    directions = [{"temperament": name} for name in ("protective", "dramatic")]
    directions += [{"orders": [f"protect {each.name}"]} for each in own[: len(own) * (len(own) > 1)]]
    directions += [{"orders": [{"member": each.name, "must": "defend"}]} for each in own[: len(own) * (len(own) > 1)]]
    foes = [each.name for other in loaded.sides if other.name != side for each in other.members]
    for each, foe in product(own, foes[: len(foes) * (len(foes) > 1)]):
        directions += [{"orders": [{"member": each.name, key: foe}]} for key in ("focus", "never_target")]
    return [
        *(Reply(name, loaded, policy) for name, policy in _other_policies(loaded.rules).items()),
        *(Reply(str(keys), planner.direct(loaded, side, **keys), "fast") for keys in directions),
    ]


def _best_reply(loaded, side, study):
    """It is chosen on some dice, and measured on others."""

    def value(reply, fights, seed):
        return value_with(reply.loaded, side, study, fights, seed, reply.policy)

    replies = _replies(loaded, side)
    for fights, kept in STAGES:
        replies = sorted(replies, key=lambda each: -value(each, fights, fights))[:kept]
    (best,) = replies
    return 100 * max(value(best, CONFIRM, 2) - value_with(loaded, side, study, CONFIRM, 2), 0), best.name


def report_replies():
    print("| Rules | Sides | Mean gain | Over 5 | Worst |\n|---|---|---|---|---|")
    for setting in SETTINGS:
        asked = [(loaded, side.name, study_of(loaded)) for loaded in fresh(setting) for side in loaded.sides]
        with ThreadPoolExecutor(all_cores()) as pool:
            found = list(pool.map(lambda each: _best_reply(*each), asked))
        gains, worst = [gain for gain, _ in found], "{:.1f} ({})".format(*max(found))
        cells = (setting, len(gains), f"{mean(gains):.1f}", sum(each > 5 for each in gains), worst)
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
