import pytest

from planner.analysis.intervals import wilson


@pytest.mark.parametrize(("hits", "trials"), [(1, 10), (5, 10), (730, 1000)])
def test_each_end_is_where_the_count_is_just_significant(hits, trials):
    for end in wilson(hits, trials):
        assert abs(hits / trials - end) / (end * (1 - end) / trials) ** 0.5 == pytest.approx(1.959964)


def test_certainty_is_never_claimed():
    assert wilson(0, 100) == (0, pytest.approx(0.037, abs=1e-3))
    assert wilson(100, 100) == (pytest.approx(0.963, abs=1e-3), 1)
