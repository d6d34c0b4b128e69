"""`solver` and `master` against `fast`, all three playing by the study.

These policies are too slow to fight the thousands of fights that would tell them apart by wins alone. So wherever the
policy chooses otherwise than `fast` would, both choices are played out by `fast` sides on the same dice. Summed over a
fight, those differences average to just what the policy gains over `fast` in its seat (the performance difference
lemma), and they vary far less than the result does. `solver` is set beside itself with no graph in the same way.
That is near to what the graph gains, but not exactly so, since `fast` still plays the choices out.
"""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from itertools import count
from math import sqrt
from multiprocessing import get_context
from statistics import mean, stdev
from unittest.mock import patch

from planner.analysis.runner import Runner
from planner.core.state import MUTUAL, STALEMATE
from planner.direction.game_plans import with_plans
from planner.jit.layout import dtype_of, pack
from planner.rules.registry import lay_out
from planner.sim.compiled import CompiledFights
from planner.sim.one_fight import Agents
from planner.sim.pools import all_cores
from planner.sim.rollouts import widest
from planner.sim.tally import Tally
from policies.mass.fast import policy as fast
from policies.mass.solver import policy as solver
from policies.mass.solver import round_model
from policies.mass.solver.round_model import RoundPlan
from tests.support.encounters import HELD_OUT, even_encounters

NO_GRAPH = "solver, over itself with no graph"
ENCOUNTERS = {4: 20, 10: 6}
# By members a side, rules and policy: the fights in each seat of each encounter, and those that play a choice out.
# A mass fight has many more decisions than the others.
FIGHTS = {
    4: {
        "collective": {"solver": (3, 200), "master": (2, 600)},
        "mass": {"solver": (10, 200), "master": (1, 100)},
        "opposed": {"solver": (3, 200), "master": (1, 400)},
    },
    10: {
        "collective": {"solver": (2, 100), "master": (1, 200)},
        "mass": {"solver": (2, 60), NO_GRAPH: (2, 100), "master": (1, 40)},
        "opposed": {"solver": (2, 100), "master": (1, 100)},
    },
}


@cache
def _encounters(rules, size):
    return even_encounters(rules, ENCOUNTERS[size], HELD_OUT, size, size, max_turns=None)


def _without_the_graph(agents, decision):
    """Both tactics are then taken as `fast` takes them, and CP-SAT starts from nothing."""
    tactics = dict.fromkeys(("assist", "intercept"), lambda self, asked: fast.decide(asked, self.workspace))
    flows = {"_flow_of": lambda *_: {}, "_with_assists": lambda *_: RoundPlan({}, {})}
    with patch.multiple(solver.Solver, **tactics), patch.multiple(round_model, **flows):
        return agents.decide(decision)


def _lead(fight, agents, side, choices, seed, fights):
    """What the first of two choices gains over the second."""
    plans = {index: agents.plans.get(name, ()) for index, name in enumerate(fight.names.sides)}
    state = replace(fight.state, scene=with_plans(fight.state.scene, fight.names, plans))
    state.sealed = [widest(choices) if index == side else each for index, each in enumerate(state.sealed)]
    compiled = CompiledFights(fight.MACHINE, state, [policy.kernel for policy in agents.policies])
    tallies = (
        compiled.tally_after({side: pack(each)[0]}, seed, 0, fights).view(dtype_of(Tally))[0] for each in choices
    )
    own, usual = (
        each["team_wins"][side] + (each["outcomes"][MUTUAL] + each["outcomes"][STALEMATE]) / 2 for each in tallies
    )
    return float(own - usual) / fights


def _advantage(policy, fights, asked):
    loaded, study, number = asked
    fight, side, total = lay_out(loaded, 11, number), number % 2, 0.0
    names = ("fast", "solver" if policy == NO_GRAPH else policy, "solver")
    usual, own, graphless = (Agents(loaded, name, "").studied(study) for name in names)
    for agents in (usual, own, graphless):
        agents.draw_plans(fight.key)
    rival = partial(_without_the_graph, graphless) if policy == NO_GRAPH else usual.decide
    fight.begin()
    for step in count():
        fight.take_events()
        if not fight.pending:
            break
        if fight.pending.by_dice:
            fight.roll()
        elif (decision := fight.decision(explain=False)).scene.ask.side != side:
            fight.apply(usual.decide(decision))
        else:
            advice, other = own.decide(decision), rival(decision)
            if _differ(advice.choice, other.choice):
                total += _lead(fight, usual, side, (advice.choice, other.choice), fight.key // 2 + step, fights)
            fight.apply(advice)
    return total


def _differ(choice, other):
    """A mass choice keeps leftovers in the parts that its step does not read."""
    if not hasattr(choice, "offer_count"):
        return choice != other
    own, theirs = (
        (each.offers[: each.offer_count], each.deed.do and each.deed, each.preparations, each.abandon, each.maneuver)
        for each in (choice, other)
    )
    return own != theirs or (choice.retest, choice.blood) != (other.retest, other.blood)


def report(size, rule_sets=None):
    print("| Rules | A side | Policy | Value | Fights |\n|---|---|---|---|---|")
    for rules in rule_sets or FIGHTS[size]:
        studied = [
            (each, Runner().studied(each, Agents(each, None, "fast")).study) for each in _encounters(rules, size)
        ]
        for policy, (rounds, fights) in FIGHTS[size][rules].items():
            asked = [(*each, number) for each in studied for number in range(2 * rounds)]
            with ProcessPoolExecutor(all_cores(), get_context("spawn")) as pool:
                gains = list(pool.map(partial(_advantage, policy, fights), asked))
            value = f"{0.5 + mean(gains):.3f} ± {1.96 * stdev(gains) / sqrt(len(gains)):.3f}"
            print(f"| {rules} | {size} | `{policy}` | {value} | {len(gains)} |", flush=True)
