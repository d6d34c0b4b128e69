import numpy as np
import pytest

from planner.sim.matrix_games import equilibrium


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
