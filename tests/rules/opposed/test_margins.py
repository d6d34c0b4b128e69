"""The dice, against the rules' own figures and against icepool."""

from collections import Counter

import icepool
import pytest

from planner.core.dice import splitmix
from planner.rules.opposed.rolls import mean_successes, roll_more, successes_of
from planner.rules.opposed.state import Throw
from policies.opposed.objective.odds import OddsTables, distribution_of, margins_of


def live_odds(dice, tens=0):
    die = icepool.d10.map(lambda face: icepool.Vector((int(face >= 6), int(face == 10))))
    return (dice @ die).map(lambda rolled: rolled[0] + 2 * ((rolled[1] + tens) // 2), star=False)


def chances(dice, odd_ten=0):
    spread = distribution_of(OddsTables(), dice, odd_ten)
    return spread.chances


def test_the_figures_in_the_rules():
    assert sum(chances(6)[3:]) == pytest.approx(0.6656, abs=5e-5)
    assert sum(chances(8)[5:]) == pytest.approx(0.4355, abs=5e-5)
    assert successes_of(3, 3) == 5
    even = margins_of(OddsTables(), 6, 6)
    assert (even.wins, 1 - 2 * even.wins, sum(even.chances[5:])) == pytest.approx((0.4039, 0.1923, 0.0195), abs=5e-5)


@pytest.mark.parametrize(("dice", "odd_ten"), [(1, 0), (3, 1), (7, 0), (20, 0)])
def test_successes_agree_with_icepool(dice, odd_ten):
    expected = live_odds(dice, odd_ten)
    assert chances(dice, odd_ten)[: 2 * dice + 2] == pytest.approx(
        [float(expected.probability(n)) for n in range(2 * dice + 2)]
    )
    assert mean_successes(dice, odd_ten) == pytest.approx(float(expected.mean()))


def test_margins_agree_with_icepool_even_when_two_share_a_row():
    tables = OddsTables()
    for attack, defense in ((7, 4), (7, 36), (7, 4), (2, 9)):
        expected, found = live_odds(attack) - live_odds(defense), margins_of(tables, attack, defense)
        assert found.chances[1 : 2 * attack + 1] == pytest.approx(
            [float(expected.probability(n + 1)) for n in range(2 * attack)]
        )


@pytest.mark.parametrize("tens", [0, 1, 2])
def test_the_engines_dice_follow_those_chances(tens):
    counts = Counter()
    for number in range(8000):
        roll_more(throw := Throw(tens=tens), splitmix(1, number), 4)
        counts[throw.successes] += 1
    assert [counts[n] / 8000 for n in range(10)] == pytest.approx(chances(4, tens % 2)[:10], abs=0.016)
