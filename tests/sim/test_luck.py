"""Taking the luck of the dice out of a study's fights."""

from functools import cache

import numpy as np

import planner
from planner.core.luck import KINDS
from planner.rules.registry import lay_out
from planner.sim.compiled import CompiledFights
from planner.sim.one_fight import Agents
from planner.sim.study.luck import LuckModel
from planner.sim.study.self_play import values_of
from planner.sim.tally import ending_width
from tests.support.compiling import every_compiled_rule_set

# These have powers that are resisted, Willpower, and members who can be knocked out.
ENCOUNTERS = {"collective": "the-sheriff-calls", "mass": "the-bishops-mass", "opposed": "the-cellar"}
FIGHTS = 2000


class Practice:
    def __init__(self, rules):
        fight = lay_out(loaded := planner.load(ENCOUNTERS[rules]))
        kernels = [policy.kernel for policy in Agents(loaded, "fast", "").policies]
        self.scene, self.luck = fight.state.scene, LuckModel()
        self.compiled = CompiledFights(fight.MACHINE, fight.state, kernels)
        self.luck.watch(self.scene)
        for seed in (1, 2):
            endings, ledgers = self.play(seed)
            self.luck.note(ledgers, values_of(endings, [0, 1]))
            self.luck.learn()

    def play(self, seed, first=0, count=FIGHTS):
        rows = self.compiled.endings_and_ledgers(seed, first, count, np.zeros((0, 0), int), 1, self.luck.weights)
        return np.split(rows, [ending_width(self.scene)], axis=1)


practice = cache(Practice)


@every_compiled_rule_set
def test_each_kind_of_luck_averages_nothing(rules):
    luck = practice(rules).play(3)[1][:, -KINDS * practice(rules).scene.member_count :]
    assert luck.reshape(-1, KINDS).any(axis=0).all()
    # The mean of a rare kind is too skewed to judge by its standard error.
    for kinds in (luck[:, (luck != 0).mean(axis=0) > 0.1], luck.reshape(FIGHTS, -1, KINDS).sum(axis=1)):
        assert (abs(kinds.mean(axis=0)) <= 4 * kinds.std(axis=0) / FIGHTS**0.5).all()


@every_compiled_rule_set
def test_results_vary_far_less_without_their_luck(rules):
    endings, ledgers = practice(rules).play(3)
    values = values_of(endings, [0, 1])
    assert (values - practice(rules).luck.share_of(ledgers)).var(axis=0).max() < 0.7 * values.var(axis=0).min()


@every_compiled_rule_set
def test_a_ledger_changes_no_fight_and_holds_nothing_of_the_one_before(rules):
    endings, ledgers = practice(rules).play(3, count=50)
    assert endings.tolist() == practice(rules).compiled.tally_and_endings(3, 0, 50)[1].tolist()
    assert ledgers[30:].tolist() == practice(rules).play(3, 30, 20)[1].tolist()


def test_nothing_is_taken_out_before_it_has_learnt():
    (luck := LuckModel()).learn()
    assert luck.share_of(np.ones((4, 16), int)) == 0
