"""What `solver` and `fast` declare, and that the solver's plan is the objective's best."""

import random
from itertools import combinations, product

import pytest

import planner
from planner.core.policy import BEST_FOR_ESTIMATE, find_policy
from planner.rules.opposed import state
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, play_out
from policies.opposed.objective import evaluation
from policies.opposed.objective.bundles import BundleValues
from policies.opposed.solver.policy import Budget, Solver
from tests.support.opposed import Bout, any_opposed, arm, fighter, grenade, gun, opposed

searching = pytest.mark.parametrize("policy", ["solver", "fast"])


def plan(policy, own, foes):
    """Each member's intent and target in each slot."""
    orders = planner.plan(opposed(own, foes), "A", policies=policy).orders
    return {m["name"]: [(o.do, o.target) for o in orders if o.member == m["name"] for _ in o.slots] for m in own}


def courses(scene, appraisal, own):
    firsts, seconds = ([[]] + [[option] for option in own if option.slots == slots] for slots in (1, 2))
    pairs = [
        a + b for a, b in product(firsts, seconds) if not (a and b and evaluation.overdraws(scene, appraisal, *a, *b))
    ]
    return pairs + [[option] for option in own if option.slots == 3]


def test_the_plan_equals_brute_force():
    rng, compared = random.Random(3), 0
    while compared < 15:
        fight, solver = (
            lay_out(any_opposed(rng, most_members=2, most_sides=2)),
            Solver(Budget(bundles=10**5, width=10**5, search=9)),
        )
        fight.begin()
        scene, appraisal = fight.state.scene, solver.workspace.appraisal
        planned, status = solver.plan_turn(scene, 0)
        options, *_ = solver.list_options(scene, 0)
        choices = [
            courses(scene, appraisal, [o for o in options if o.member == who]) for who in {o.member for o in options}
        ]
        if len(choices) == 2 and len(choices[0]) * len(choices[1]) < 5000:
            values, plans = BundleValues(scene, appraisal), (one + other for one, other in product(*choices))
            legal = [
                p
                for p in plans
                if not any(a.member != b.member and evaluation.clash(scene, a, b) for a, b in combinations(p, 2))
            ]
            assert status == BEST_FOR_ESTIMATE
            assert values.worth_of_plan(planned) == pytest.approx(max(map(values.worth_of_plan, legal)), abs=1e-5)
            compared += 1


@searching
def test_one_lethal_point_kills_a_mortal_so_the_guns_spread_out(policy):
    own = [fighter(f"a{n}", gun("lethal", pool=10, shots=1)) for n in range(3)]
    orders = plan(policy, own, [fighter(f"b{n}", arm(pool=2), dodge=1, health=9) for n in range(3)])
    assert {target for deeds in orders.values() for do, target in deeds if do == "attack"} == {"b0", "b1", "b2"}


@searching
def test_it_prefers_a_small_lethal_pool_against_a_mortal_and_not_against_a_vampire(policy):
    own = [fighter("a", arm("Knife", "lethal", pool=4), arm("Axe", pool=10))]
    picked = [
        planner.plan(opposed(own, [fighter("b", arm(pool=3), health=12, kind=kind)]), "A", policies=policy)
        .orders[-1]
        .action
        for kind in ("mortal", "vampire")
    ]
    assert picked == ["Knife", "Axe"]


@searching
def test_it_gangs_up_on_one_target_to_wear_its_dodge_down(policy):
    own = [fighter(f"a{n}", arm(pool=4)) for n in range(3)]
    orders = plan(policy, own, [fighter(f"b{n}", dodge=6, health=9, surprised=True) for n in range(3)])
    assert len({deed for deeds in orders.values() for deed in deeds}) == 1


@searching
def test_one_with_a_poor_dodge_answers_the_enemy_that_can_reach_it(policy):
    foes = [fighter("easy", dodge=3, at=[30, 0]), fighter("near", arm(damage="lethal"), dodge=6, at=[1, 0])]
    assert plan(policy, [fighter("a", gun(pool=8), dodge=1, speed=0, at=[0, 0])], foes) == {
        "a": [("attack", "near")] * 2
    }


@searching
@pytest.mark.parametrize(
    ("weapon", "gap", "deeds"),
    [
        (gun(drawn=False), 20, [("draw_and_attack", "b")] * 2),
        (gun(shots=4, loaded=0), 30, [("reload", None)] * 2),
        (arm(), 11, [("move_and_strike", "b")] * 2),
        (arm(), 60, [("move", "b")] * 2),
        (gun(range=20), 28, [("move_and_shoot", "b"), ("attack", "b")]),
    ],
)
def test_it_gets_set(policy, weapon, gap, deeds):
    assert plan(policy, [fighter("a", weapon, at=[0, 0])], [fighter("b", at=[gap, 0], speed=0)])["a"] == deeds


@searching
def test_one_who_cannot_hurt_the_enemy_tackles_commands_or_guards(policy):
    brute, flame = (
        fighter("b", arm(pool=9), dodge=2, immune_to=["fire"], at=[1, 0]),
        arm(weapon="brawl", pool=8, tags=["fire"]),
    )
    ally = fighter("c", gun(pool=3), dodge=1, at=[-30, 0])
    assert plan(policy, [fighter("a", flame, at=[0, 0], dodge=5), ally], [brute])["a"][0] == ("tackle", "b")
    assert plan(policy, [fighter("a", flame, at=[-40, 0]), ally], [brute])["a"][0][0] in ("command", "complex_command")
    timid = fighter("a", arm(pool=1), at=[0, 0], speed=0, initiative=5)
    assert plan(policy, [timid], [fighter("b", gun("lethal", pool=4), at=[20, 0])])["a"][0] == ("guard", None)


@searching
def test_a_brawler_who_is_far_off_commands_the_gunmen_and_says_why(policy):
    own = [fighter("a", arm(pool=8), at=[0, 0]), *(fighter(f"c{n}", gun(pool=6), at=[0, 2 + n]) for n in range(2))]
    foes = [fighter(f"b{n}", gun(pool=6), at=[30, n]) for n in range(3)]
    order = planner.plan(opposed(own, foes), "A", policies=policy, study=False).orders[0]
    assert (order.member, order.do) == ("a", "complex_command")
    assert order.reason == "a is not yet set to attack, and a die for each of its 2 allies does more than getting set."


@searching
def test_it_readies_a_grenade_for_a_crowd_and_throws_it_unless_a_friend_is_there(policy):
    def first_deed(friend_at, **keys):
        own = [fighter("a", grenade(**keys), arm(pool=2), at=[0, 0]), fighter("c", at=friend_at)]
        return plan(policy, own, [fighter("b", at=[15, 0], count=4, speed=0)])["a"]

    assert first_deed([0, 30])[0][0] == "ready"
    assert "throw" in dict(first_deed([0, 30], readied=True))
    assert "throw" not in dict(first_deed([15, 0], readied=True))


@searching
def test_nobody_charges_into_a_friends_blast(policy):
    own = [fighter("c", at=[8, 0]), fighter("a", grenade(readied=True, pool=9), at=[0, 0])]
    loaded = opposed(own, [fighter("b", at=[15, 0], count=4, speed=0, surprised=True)], max_turns=1)
    attacks = [event for event in play_out(lay_out(loaded), Agents(loaded, policy, "")) if event.type == "attack"]
    assert attacks
    assert "c" not in [event.target for event in attacks]


@pytest.mark.parametrize(("policy", "unreached"), [("solver", "move"), ("fast", "move"), ("weakest", "guard")])
def test_a_reaction_attacks_someone_else_if_it_can(policy, unreached):
    for other_at, expected in (([1, 0], "attack"), ([40, 0], unreached)):
        bout = Bout([fighter("a", at=[0, 0])], [fighter("b", at=[30, 0]), fighter("c", at=other_at)])
        bout.declare(a="attack b").roll().fight.apply(find_policy(policy, "opposed").decide(bout.fight.decision()))
        assert bout.seen("reaction")[0].do == expected


@searching
@pytest.mark.parametrize(("pool", "expected"), [(3, "move"), (6, "guard")])
def test_a_reaction_closes_on_two_enemies_unless_they_are_too_strong(policy, pool, expected):
    foes = [fighter(f"b{n}", arm(pool=pool), at=[16, n]) for n in range(2)]
    bout = Bout([fighter("a", arm(pool=7), at=[0, 0])], foes)
    bout.declare(a="attack b0").roll().fight.apply(find_policy(policy, "opposed").decide(bout.fight.decision()))
    assert bout.seen("reaction")[0].do == expected


@searching
@pytest.mark.parametrize(("damage", "spends"), [("lethal", 1), ("superficial", 0)])
def test_the_last_willpower_is_spent_on_a_life_and_not_on_a_bruise(policy, damage, spends):
    bout = Bout([fighter("a", arm(damage=damage))], [fighter("b", willpower=1)]).declare(a="attack b").roll(a=1)
    assert find_policy(policy, "opposed").decide(bout.fight.decision()).choice.willpower == spends


def test_weakest_takes_the_fewest_unmarked_boxes_in_range_and_gets_set_when_it_must():
    foes = [fighter("whole", at=[1, 0]), fighter("hurt", at=[2, 0], health=4), fighter("far", at=[70, 0], health=1)]
    own = [
        fighter("a", arm(pool=3, name="Stick"), arm(), at=[0, 0]),
        fighter("sheathed", gun(drawn=False), at=[0, 0]),
        fighter("empty", gun(shots=2, loaded=0), at=[0, 0]),
        fighter("away", at=[-10, 0]),
    ]
    assert plan("weakest", own, foes) == {
        "a": [("attack", "hurt")] * 2,
        "sheathed": [("draw", None), ("attack", "hurt")],
        "empty": [("reload", None)] * 2,
        "away": [("move", "whole"), ("attack", "hurt")],
    }


def menu_of(own, foes):
    """Each intent that a lone member weighs, with the place of its weapon."""
    fight = lay_out(opposed([own], foes))
    fight.begin()
    options = Solver(Budget()).list_options(fight.state.scene, 0)[0]
    deeds = (deed for each in options for deed in (each.declared.first, each.declared.second))
    return {(deed.do, deed.action) for deed in deeds}


@pytest.mark.parametrize(("keys", "weighs_it"), [({}, False), ({"shots": 1}, True), ({"uses": 5}, True)])
def test_a_worse_weapon_is_weighed_only_if_the_best_could_run_out(keys, weighs_it):
    own = fighter("a", gun(pool=8, **keys), arm(pool=4, name="Knife"))
    assert ((state.ATTACK, 1) in menu_of(own, [fighter("b")])) == weighs_it


@pytest.mark.parametrize(("health", "weighs_it"), [(1, True), (9, False)])
def test_an_arc_is_weighed_only_if_a_share_of_its_dice_can_do_the_job(health, weighs_it):
    foes = [fighter(name, health=health, dodge=4) for name in "bc"]
    assert ((state.ARC, 0) in menu_of(fighter("a", gun(pool=12)), foes)) == weighs_it


@searching
def test_a_quick_gunman_backs_away_from_a_charge_as_it_draws(policy):
    gunman = fighter("a", gun("lethal", drawn=False), at=[0, 0], initiative=9)
    brute = fighter("b", arm(pool=9), at=[8, 0], initiative=1, kind="supernatural")
    first, second = planner.plan(opposed([gunman], [brute]), "A", policies=policy).orders
    assert (first.do, second.do) == ("move", "draw")
    assert "18 m between a and b" in first.reason
