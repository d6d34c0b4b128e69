"""Taking the luck of the dice out of a study's fights, and calling those that are as good as won."""

from functools import cache

import numpy as np
import pytest

import planner
from planner.core.luck import KINDS
from planner.core.state import FIGHTING, GOING_ON
from planner.rules.registry import lay_out
from planner.sim import tally
from planner.sim.compiled import CompiledFights
from planner.sim.fight_queue import FightQueue
from planner.sim.ledger import SIGNS, UNIT, accounts_in
from planner.sim.one_fight import Agents
from planner.sim.pools import Threads
from planner.sim.study.luck import LuckModel
from planner.sim.study.scoring import values_of
from planner.sim.study.self_play import SelfPlay
from planner.sim.study.win_model import WinModel, chances_of
from tests.support.compiling import every_compiled_rule_set

# These have powers that are resisted, Willpower, and members who can be knocked out.
ENCOUNTERS = {"collective": "the-sheriff-calls", "mass": "the-bishops-mass", "opposed": "the-cellar"}
FIGHTS = 2000


class Practice:
    def __init__(self, rules):
        self.fight = lay_out(loaded := planner.load(ENCOUNTERS[rules]))
        self.kernels = [policy.kernel for policy in Agents(loaded, "fast", "").policies]
        self.scene = self.fight.state.scene
        self.compiled = CompiledFights(self.fight.MACHINE, self.fight.state, self.kernels)
        self.wins = WinModel(2, SIGNS * self.scene.member_count)
        for seed in (1, 2):
            endings, (signs, moments, _, luck) = self.play(seed)
            self.luck, values = LuckModel(), values_of(endings, [0, 1])
            self.luck.sample.append((luck, values))
            self.wins.sample.append((signs, moments, values))
            self.luck.learn(), self.wins.learn()

    def play(self, seed, first=0, count=FIGHTS, may_call=False, weights=None):
        weights = self.wins.weights if weights is None else weights
        rows = self.compiled.blank_rows(count, has_ledgers=True)
        self.compiled.play_into(rows, FightQueue.of_a_seed(seed, first, count), weights, may_call)
        endings, ledgers = np.split(rows, [tally.ending_width(self.scene)], axis=1)
        return endings, accounts_in(ledgers, self.scene)


practice = cache(Practice)


def is_called(endings):
    return endings[:, tally.OUTCOME] == GOING_ON


@every_compiled_rule_set
def test_each_kind_of_luck_averages_nothing(rules):
    luck = practice(rules).play(3)[1].luck
    assert luck.reshape(-1, KINDS).any(axis=0).all()
    # The mean of a rare kind is too skewed to judge by its standard error.
    for kinds in (luck[:, (luck != 0).mean(axis=0) > 0.1], luck.reshape(FIGHTS, -1, KINDS).sum(axis=1)):
        assert (abs(kinds.mean(axis=0)) <= 4 * kinds.std(axis=0) / FIGHTS**0.5).all()


@every_compiled_rule_set
def test_results_vary_far_less_without_their_luck(rules):
    endings, accounts = practice(rules).play(3)
    values = values_of(endings, [0, 1])
    assert (values - practice(rules).luck.share_of(accounts.luck)).var(axis=0).max() < 0.7 * values.var(axis=0).min()


@every_compiled_rule_set
def test_a_ledger_changes_no_fight(rules):
    endings = practice(rules).play(3, count=50)[0]
    assert endings.tolist() == practice(rules).compiled.tally_and_endings(3, 0, 50)[1].tolist()


@every_compiled_rule_set
@pytest.mark.parametrize("may_call", [False, True])
def test_a_fight_holds_nothing_of_the_one_before(rules, may_call):
    def rows(first, count):
        endings, accounts = practice(rules).play(3, first, count, may_call)
        return np.hstack((endings, *accounts)).tolist()

    assert rows(0, 50) == [rows(number, 1)[0] for number in reversed(range(50))][::-1]


@every_compiled_rule_set
def test_a_called_fight_is_shorter_and_is_scored_as_it_would_have_gone(rules):
    whole, (endings, accounts) = practice(rules).play(3)[0], practice(rules).play(3, may_call=True)
    called = is_called(endings)
    assert called.mean() > 0.15
    assert (endings[~called] == whole[~called]).all()
    assert endings[called, tally.TURNS].sum() < whole[called, tally.TURNS].sum()
    errors = values_of(whole[called], [0, 1]) - chances_of(accounts.log_odds[called] / UNIT)
    assert abs(errors).mean() < 0.06
    assert abs(errors.mean(axis=0)).max() < 0.02


def test_no_fight_is_called_before_someone_has_fallen():
    endings = practice("collective").play(3, may_call=True, weights=20 * practice("collective").wins.weights)[0]
    statuses = endings[is_called(endings), tally.FIRST_MEMBER + tally.STATUS :: tally.MEMBER_WIDTH]
    assert len(statuses) > FIGHTS / 2
    assert (statuses > FIGHTING).any(axis=1).all()


def test_no_fight_is_called_for_a_lead_that_the_favourite_began_with():
    weights = np.zeros_like(practice("collective").wins.weights)
    weights[:, 0] = 9 * UNIT, -9 * UNIT
    assert not is_called(practice("collective").play(3, count=200, may_call=True, weights=weights)[0]).any()


def test_only_an_audit_calls_fights_and_only_once_enough_have_been_seen():
    own = practice("collective")
    with Threads(2) as pool:
        self_play = SelfPlay(own.fight, own.scene, own.kernels, pool, lambda _: None, lambda: None)

        def work_and_score(fights=FIGHTS, is_audited=False):
            before = self_play.work
            scores = self_play.play(FightQueue.of_a_seed(1, 0, fights), is_audited, margin=0)
            self_play.scorer.learn()
            return self_play.work - before, scores[:, 0].mean()

        whole = work_and_score()
        self_play.scorer.watch()
        work_and_score(100)
        assert work_and_score(is_audited=True)[0] == whole[0]
        assert work_and_score() == work_and_score() == whole
        work, score = work_and_score(is_audited=True)
    assert work < 0.95 * whole[0]
    assert score == pytest.approx(whole[1], abs=0.03)


def test_a_long_comeback_counts_for_all_its_moments():
    """Half of the moments spent ahead are in the one fight in ten that is then slowly lost."""
    wins, is_lost = WinModel(1, 1), np.arange(1000)[:, None] % 10 == 0
    wins.sample.append((np.ones((1000, 1), int), np.where(is_lost, 9, 1), 1.0 - is_lost))
    wins.learn()
    assert chances_of(wins.weights.sum() / UNIT) == pytest.approx(0.5, abs=0.01)


def test_nothing_is_taken_out_before_it_has_learnt():
    (luck := LuckModel()).learn()
    assert luck.share_of(np.ones((4, 16), int)) == 0
