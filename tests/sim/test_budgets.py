"""The work that a study gets."""

from dataclasses import replace

import pytest

from planner.sim.study.budgets import FULL, SHORT, budget_for
from policies.mass.fast.policy import STUDY_MODEL

UNHURRIED, HURRIED = (replace(STUDY_MODEL, audited=1000, haste=each) for each in (0, 0.4))


@pytest.mark.parametrize(
    ("members", "audit"), [(2, 2000), (6, 2000), (7, 1500), (8, 600), (10, 750), (16, 1000), (17, 0)]
)
def test_a_hurried_audit_is_shortest_at_four_a_side(members, audit):
    assert budget_for(HURRIED, FULL, members, 2).audit == pytest.approx(audit)


@pytest.mark.parametrize(("members", "depth"), [(7, FULL), (17, FULL), (8, SHORT)])
def test_haste_takes_nothing_from_a_small_fight_or_one_with_no_audit(members, depth):
    assert budget_for(HURRIED, depth, members, 2) == budget_for(UNHURRIED, depth, members, 2)


@pytest.mark.parametrize("members", range(2, 17))
def test_a_hurried_search_leaves_work_for_its_audit_even_when_it_is_stretched(members):
    budget = budget_for(HURRIED, FULL, members, 2)
    assert budget.work < budget.most_work < budget.audit
