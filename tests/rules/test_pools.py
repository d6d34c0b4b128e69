import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.rules.pools import parse_pool


@pytest.mark.parametrize(
    ("written", "dice"),
    [(6, 6), ("6", 6), (6.0, 6), ("strength + brawl + 1", 6), ("Strength+Brawl-1", 4), ("Blood Potency + 2", 3)],
)
def test_a_pool_is_a_number_or_a_sum(written, dice):
    assert parse_pool(written).dice({"strength": 3, "brawl": 2, "blood_potency": 1}) == dice


@pytest.mark.parametrize("written", ["", "strength +", "2 * brawl", "__import__('os')", "1.5", True, [3], "2d10"])
def test_anything_else_is_refused(written):
    with pytest.raises(ValueError, match="is not a pool"):
        parse_pool(written)


@given(st.text())
def test_any_text_is_a_pool_or_a_clear_error(text):
    try:
        outcome = parse_pool(text).dice({})
    except ValueError as error:
        outcome = str(error)
    assert isinstance(outcome, int) or "is not a pool" in outcome
