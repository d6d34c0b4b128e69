"""Tuning an objective's weights by self-play, and judging them on encounters that they were not tuned on.

The method is simultaneous perturbation. In each duel every weight is raised for one side and lowered for the other, at
random, so that every fight says something about all of them.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass, fields, replace
from importlib import import_module

import numpy as np

from benchmarks.strength.against_weakest import mean_and_margin
from planner.core.policy import OwnPolicy, find_policy
from planner.jit.layout import offset_of
from planner.rules.registry import lay_out
from planner.sim.compiled import CompiledFights
from planner.sim.pools import all_cores
from planner.sim.study.scoring import values_of
from tests.support.encounters import HELD_OUT, TUNED_ON, even_encounters

ENCOUNTERS, STEPS, FIGHTS, FIGHTS_TO_JUDGE = 200, 150, 4, 50
# As shares of a weight: how far a duel moves it, and how far a step does for each standard error of its lead.
SPREAD, RATE = 0.35, 0.02
# Weights that are shares.
CEILINGS = dict.fromkeys(("edge", "fading", "guessing", "retreating", "advancing", "next_round", "raises_now"), 1.0)
CEILINGS |= {"revealed": 1.0, "finality": 0.9}


class Weighted(OwnPolicy):
    """`fast`, with other weights. They are data, so nothing is compiled again."""

    def __init__(self, rules, weights):
        fast, self.__name__ = find_policy("fast", rules), str(weights)

        @dataclass
        class Workspace(fast.kernel.workspace):
            def __post_init__(self):
                self.appraisal.weights = weights

        self.policy = replace(fast, kernel=replace(fast.kernel, workspace=Workspace))

    def __call__(self, rules):
        return self.policy


class Duel(CompiledFights):
    """Two `fast` sides, each with its own row of weights."""

    def __init__(self, fight, kernel, weights):
        # In a shared workspace, both sides would play by the same weights.
        super().__init__(fight.MACHINE, fight.state, [replace(kernel, is_shared=False)] * 2)
        self.start, self.weights = offset_of(kernel.workspace, ("appraisal", "weights")), weights

    def _new_workspaces(self):
        found = super()._new_workspaces()
        for words, weights in zip(found.values(), self.weights, strict=True):
            words[self.start : self.start + len(weights)] = weights.view(np.int64)
        return found


def leads(rules, duels, fights, seed):
    """For each fight and its two rows of weights, the first row's value over an even match. It plays both sides."""
    kernel = find_policy("fast", rules).kernel

    def value(number, fight, weights, side):
        endings = Duel(fight, kernel, weights).tally_and_endings(seed, number * fights, fights)[1]
        return values_of(endings, side).mean()

    def lead(number):
        fight, *weights = duels[number]
        return (value(number, fight, weights, 0) + value(number, fight, weights[::-1], 1)) / 2 - 0.5

    with ThreadPoolExecutor(all_cores()) as pool:
        return np.array(list(pool.map(lead, range(len(duels)))))


def tune(rules, start, fights, steps):
    """The mean of the last third of the steps, since each is partly luck."""
    path, rng = [np.array(astuple(start))], np.random.default_rng(0)
    ceilings = [CEILINGS.get(each.name, np.inf) for each in fields(start)]
    for step in range(steps):
        signs = rng.choice((-1.0, 1.0), (len(fights), len(ceilings)))
        more, less = (np.minimum(path[-1] * (1 + way * SPREAD * signs), ceilings) for way in (1, -1))
        found = leads(rules, list(zip(fights, more, less, strict=True)), FIGHTS, step)
        path.append(np.minimum(path[-1] * np.exp(RATE * signs.T @ found / np.linalg.norm(found)), ceilings))
    return np.mean(path[2 * steps // 3 :], axis=0).round(2)


def report(rules, encounters=ENCOUNTERS, steps=STEPS):
    start = import_module(f"policies.{rules}.objective.appraisal").Weights()
    tuned_on, held_out = (
        [lay_out(each) for each in even_encounters(rules, encounters, first, 1, 5)] for first in (TUNED_ON, HELD_OUT)
    )
    tuned, usual = tune(rules, start, tuned_on, steps), np.array(astuple(start))
    gain, margin = mean_and_margin(100 * leads(rules, [(each, tuned, usual) for each in held_out], FIGHTS_TO_JUDGE, 0))
    print(type(start)(*tuned.tolist()))
    print(f"Against the present weights, on other encounters: {gain:+.2f} ± {margin:.2f} points")
