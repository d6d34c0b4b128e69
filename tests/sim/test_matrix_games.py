import numpy as np
import pytest

from planner.sim.matrix_games import equilibrium, near_equilibrium


def test_rock_paper_scissors_is_even_and_fully_mixed():
    found = equilibrium(np.array([[0.5, 0, 1], [1, 0.5, 0], [0, 1, 0.5]]))
    assert [found.value, *found.rows, *found.columns] == pytest.approx([0.5, *[1 / 3] * 6])


@pytest.mark.parametrize("scale", [1, 1e-5])
def test_neither_side_can_do_better_than_the_value(scale):
    rng = np.random.default_rng(1)
    for _ in range(100):
        payoffs = 0.5 + scale * rng.random(rng.integers(1, 9, 2))
        found = equilibrium(payoffs)
        assert [found.rows.sum(), found.columns.sum()] == pytest.approx([1, 1])
        assert [(found.rows @ payoffs).min(), (payoffs @ found.columns).max()] == pytest.approx(
            [found.value] * 2, abs=1e-8
        )


def test_among_three_players_nobody_gains_much_by_leaving_the_mix():
    rng = np.random.default_rng(1)
    for _ in range(10):
        payoffs = rng.dirichlet([4] * 3, rng.integers(1, 5, 3))
        mixes = near_equilibrium(payoffs)
        for player, axis in enumerate("abc"):
            weights = [np.ones(len(mix)) if n == player else mix for n, mix in enumerate(mixes)]
            values = np.einsum(f"abc,a,b,c->{axis}", payoffs[..., player], *weights)
            assert values.max() - values @ mixes[player] < 0.015
