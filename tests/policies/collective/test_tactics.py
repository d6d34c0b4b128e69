"""Positions whose right answer can be seen by eye."""

import pytest

import planner
from benchmarks.strength.spends import compare
from planner.analysis.planning.party import all_sheets
from planner.core.policy import BEST_FOR_ESTIMATE, OUT_OF_BUDGET, PROVED_BEST
from policies.collective.solver.policy import Budget, Solver
from tests.support.building import ByHand, attack, encounters, member, power, scenario

both = pytest.mark.parametrize("policy", ["solver", "fast"])


def plan(policy, *sides, options=None, **given):
    return planner.plan(scenario(*sides, **options or {}), "A", policies=policy, **given)


def spends(planned):
    return [(spend.member, spend.action, spend.target, spend.successes) for spend in planned.spend]


@both
def test_it_fells_the_enemy_that_adds_most_and_not_the_weakest(policy):
    enemies = [member("runt", attack(2), health=4, defense=0), member("brute", attack(14), health=6)]
    assert spends(plan(policy, [member("a")], enemies, successes=6)) == [("a", "Blade", "brute", 6)]


@both
def test_lethal_goes_before_bashing(policy):
    own = [member("fist", attack(4, "bashing")), member("sword", attack(1))]
    target = member("b", health=3, defense=0, kind="vampire", vitae=0, wounds={"lethal": 1, "bashing": 1})
    planned = plan(policy, own, [target], successes=2, declare={"fist": 4, "sword": 1})
    assert spends(planned) == [("sword", "Blade", "b", 1), ("fist", "Blade", "b", 1)]


@both
def test_in_a_rolled_order_an_early_spender_leaves_successes_for_a_better_use(policy):
    own = [member("fist", attack(8, "bashing")), member("sword")]
    enemies = [member("b1", kind="vampire", vitae=0, wounds={"lethal": 6, "bashing": 1}), member("b2")]
    planned = plan(policy, own, enemies, options={"order": "initiative"}, successes=8, spend_order=["fist", "sword"])
    assert spends(planned) == [("fist", "Blade", "b1", 1), ("sword", "Blade", "b2", 7)]
    assert "for sword, later in the order" in planned.spend[0].reason


@both
def test_it_takes_a_lower_cap_only_when_what_that_opens_is_worth_the_dice(policy):
    own = [member("a", attack(9, "bashing"), power("stun", 8, needs=1)), member("ally", attack(12))]
    against_a_giant = plan(policy, own, [member("b", attack(25), health=20)]).declare[0]
    assert against_a_giant.cap == 8
    assert "Keeping Stun open" in against_a_giant.reason
    own = [member("a", attack(12), power("stun", 2, needs=2))]
    assert plan(policy, own, [member("b", attack(5), count=3, defense=0)]).declare[0].cap == 12


@both
def test_it_gives_up_a_die_to_cut_a_vampire_rather_than_shoot_it(policy):
    hunter = [member("a", attack(10, name="Gun", weapon="firearm"), attack(9))]
    assert [plan(policy, hunter, [member("b", kind=kind)]).declare[0].cap for kind in ("vampire", "mortal")] == [9, 10]


@both
def test_one_with_high_defense_and_a_poor_attack_dodges(policy):
    own = [member("shield", attack(1), defense=6), member("spear", attack(14))]
    planned = plan(policy, own, [member("b", attack(11), count=2)])
    assert [declared.dodge for declared in planned.declare] == [True, False]


@both
@pytest.mark.parametrize(("aim", "dodges"), [({}, False), ({"survive": 1}, True)])
def test_a_lone_member_dodges_only_when_time_is_on_its_side(policy, aim, dodges):
    own = {"members": [member("a", attack(5), defense=4, health=4)], **aim}
    assert plan(policy, own, [member("b", attack(9), count=2)]).declare[0].dodge == dodges


@both
def test_it_spends_willpower_vitae_and_a_boost(policy):
    form = {"name": "Form", "cost": {"essence": 1}, "lasts": 3, "adds": {"pool": 3}}
    own = member("a", kind="vampire", willpower=5, wounds={"lethal": 5}, resources={"essence": 1}, boosts=[form])
    declared = plan(policy, [own], [member("b", health=12)]).declare[0]
    assert (declared.boosts, declared.vitae, declared.willpower is not None) == (("Form",), "heal lethal", True)


@both
def test_it_finishes_a_goal_rather_than_an_enemy(policy):
    own = {"goal": 4, "members": [member("a", attack(8), power("progress"))]}
    assert spends(plan(policy, own, [member("b", health=4, count=2)], successes=4)) == [("a", "Progress", None, 4)]


@both
def test_it_finishes_a_goal_that_takes_several_members(policy):
    own = {"goal": 6, "members": [member(name, attack(3), power("progress", 3)) for name in "ac"]}
    made = spends(plan(policy, own, [member("b", health=3, count=3)], successes=6, declare={"a": 3, "c": 3}))
    assert made == [("a", "Progress", None, 3), ("c", "Progress", None, 3)]


@both
@pytest.mark.parametrize(("goal", "target"), [(3, "priest"), (15, "guard")])
def test_it_goes_for_the_one_who_can_finish_the_enemys_goal_if_that_is_near(policy, goal, target):
    """Solved exactly, felling the priest is worth 0.38, and felling the guard 0.10 or 0.99."""
    cult = {"goal": goal, "members": [member("guard", attack(9)), member("priest", power("progress", 7))]}
    assert spends(plan(policy, [member("a")], cult, successes=7)) == [("a", "Blade", target, 7)]


@both
def test_a_mishap_goes_to_one_who_can_take_it(policy):
    own = [member("frail", wounds={"lethal": 6}), member("hale")]
    planned = plan(policy, own, [member("b")], options={"mishap": "bashing"}, successes=0, mishaps=1)
    assert [each.member for each in planned.mishaps] == ["hale"]


@both
def test_with_two_rivals_it_hits_the_stronger(policy):
    planned = plan(policy, [member("a")], [member("weak", health=6)], [member("strong", count=3)], successes=4)
    assert planned.spend[0].target.startswith("strong")


def test_each_decision_has_its_status():
    planned = planner.plan("street-brawl", successes=6)
    assert planned.status == {"declare": BEST_FOR_ESTIMATE, "spend": PROVED_BEST}


@pytest.mark.parametrize("budget", [Budget(spend=0, declare=0), Budget(listed_ends=1), Budget(modelled_ends=0)])
def test_out_of_budget_it_still_gives_a_legal_plan_and_says_so(budget):
    mixture = ByHand([member("a", count=5), member("club", attack(7, "bashing"))], [member("b", count=6)])
    solver = Solver(budget)
    declared = solver.decide(mixture.fight.decision())
    assert (declared.status == OUT_OF_BUDGET) == (budget.declare == 0)
    mixture.fight.apply(declared)
    mixture.declare()
    mixture.roll(A=17)
    spent = solver.decide(mixture.fight.decision())
    mixture.fight.apply(spent)
    assert spent.status == OUT_OF_BUDGET
    assert len(mixture.seen("out")) == 2


def test_fast_reaches_the_solvers_objective_in_95_percent_of_bundled_spends():
    by_name = {name: compare(planner.load(name), fights=2, seed=11) for name in encounters("collective")}
    rows = [row for own in by_name.values() for row in own]
    # Only spends that a target can resist may outrun the solver's budget.
    for name, own in by_name.items():
        actions = (action for sheet in all_sheets(planner.load(name)) for action in sheet.usable_actions)
        assert any(action.resisted_by for action in actions) or all(is_proved for _, _, is_proved in own)
    assert len(rows) > 75
    assert all(solved >= quick for quick, solved, _ in rows)
    assert sum(is_proved for _, _, is_proved in rows) >= 0.99 * len(rows)
    assert sum(quick == solved for quick, solved, _ in rows) >= 0.95 * len(rows)
