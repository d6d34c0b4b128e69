"""The solver's round against every legal round, and positions whose right answer can be seen by eye."""

import random
from collections import Counter
from itertools import permutations, product

import pytest
from hypothesis import assume, given, settings

import planner
from planner.core.policy import OUT_OF_BUDGET, PROVED_BEST, find_policy
from planner.direction.game_plans import Setting
from planner.rules.mass import legality, state
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, play_out
from planner.sim.study.findings import Study
from policies.mass.objective import options
from policies.mass.objective.appraisal import Appraisal, appraise
from policies.mass.objective.options import STOCK_HELP
from policies.mass.solver.policy import Solver
from policies.mass.solver.round_model import Budget, plan_round
from policies.mass.solver.round_tables import RoundTables
from tests.support.collective import generators
from tests.support.mass import Stage, W, any_mass, gift, mass, sheet, stock, weapon
from tests.support.mass_audit import audit

UNLIMITED = Budget(round=10, aims=10**6, variants=10**6, bare=10**6)
both = pytest.mark.parametrize("policy", ["solver", "fast"])


def every_move(tables, who):
    """Each help and maneuver on each of a member's aims, with nothing pruned, and who could give the help."""
    scene, member = tables.scene, tables.scene.members[who]
    for plain in (move.option for move in tables.plain if move.option.member == who):
        action = member.actions[plain.action]
        if plain.target < 0 or action.category != state.PHYSICAL:
            yield tables.move_for(plain, ())
            continue
        needs = options.needs_of(scene, who, plain.action, plain.target)
        allowed = needs | options.maneuvers_for(scene, member, plain.action, plain.target)
        bits = [1 << bit for bit in range(state.MANEUVER_COUNT) if allowed >> bit & 1]
        able = [
            each
            for each in tables.ready
            if not legality.bar_on_assisting_attacker(scene, each, who, action, plain.target)
        ]
        for given_, own in product([0, STOCK_HELP, *bits], [0, *bits]):
            helpers = tuple(
                each for each in able if given_ and bool(scene.members[each].stock) == (given_ == STOCK_HELP)
            )
            can_pay = not own or (own != given_ and legality.can_pay_for_maneuver(member, own, action.cost[0]))
            if can_pay and (helpers or not given_) and not needs & ~(own | max(given_, 0)):
                yield tables.move_for(
                    options.Option(who, plain.action, plain.target, plain.second, plain.third, given_, own), helpers
                )


def is_legal(tables, moves):
    idle = [who for who in tables.ready if all(move.option.member != who for move in moves)]
    helped = [move for move in moves if move.helpers]
    staffed = any(
        all(who in move.helpers for who, move in zip(row, helped, strict=True))
        for row in permutations(idle, len(helped))
    )
    return staffed and all(
        count <= tables.free(slot) for slot, count in Counter(s for m in moves for s in m.blows).items()
    )


def check_against_brute_force(scene):
    appraisal = Appraisal()
    appraise(scene, appraisal, False)
    tables = RoundTables(scene, appraisal)
    choices = [[None, *every_move(tables, who)] for who in tables.ready]
    rounds = (
        [move for move in row if move]
        for row in product(*choices)
        if sum(1 + bool(m.helpers) for m in row if m) <= len(row)
    )
    best = max(tables.worth_of(moves) for moves in rounds if is_legal(tables, moves))
    plan, status = plan_round(tables, UNLIMITED)
    assert (tables.worth_of(list(plan.moves.values())), status) == (best, PROVED_BEST)
    assert is_legal(tables, list(plan.moves.values()))
    return tables, plan


@settings(max_examples=60)
@given(generators)
def test_no_legal_round_beats_the_solver(rng):
    fight, chooser = lay_out(any_mass(rng, most_members=3, most_sides=2)), find_policy("random", "mass")
    fight.begin()
    skipped = rng.randint(0, 4)
    while (pending := fight.pending) and (skipped or pending.step != "act"):
        skipped -= pending.step == "act"
        fight.roll() if pending.by_dice else fight.apply(chooser.decide(fight.decision()))
    assume(fight.pending)
    check_against_brute_force(fight.state.scene)


def test_it_knocks_the_guard_down_before_the_blow_that_it_would_have_taken():
    own = [
        sheet("opener", weapon(pool=14), initiative=20, focus="strength"),
        sheet("killer", weapon(pool=9, amount=4), initiative=10),
    ]
    foes = [
        sheet("boss", weapon(pool=15, amount=4), wounds={"normal": 5}, immune_to=["wood"]),
        sheet("guard", weapon(pool=1), dodge=12),
    ]
    own[0]["actions"][0]["tags"] = ["wood"]
    tables, plan = check_against_brute_force(Stage(own, foes).until("opener").scene)
    assert list(tables.guards) == [2]
    assert (plan.moves[0].option.target, plan.moves[0].option.own & (state.KNOCK_DOWN | state.GRAPPLE) > 0) == (3, True)
    assert plan.moves[1].option.target == 2


def orders(policy, *sides, **options_):
    planned = planner.plan(mass(*sides, **options_), "A", policies=policy)
    return [(order.member, order.do, order.target) for order in planned.orders if order.do != "other"]


MORTAL = {"kind": "mortal"}


@both
def test_attackers_beyond_two_slots_assist_or_go_elsewhere(policy):
    four = [sheet(f"a{n}", weapon(pool=11), initiative=n, **MORTAL) for n in range(4)]
    alone = Counter(do for _, do, _ in orders(policy, four, [sheet("b", weapon(amount=3))]))
    assert (alone["attack"], alone["assist_attacker"] > 0) == (2, True)
    targets = Counter(
        target for _, do, target in orders(policy, four, [sheet("b"), sheet("c")], assists=False) if do == "attack"
    )
    assert targets == {"b": 2, "c": 2}


def focused_orders(loaded):
    """The member who goes first is to focus on b."""
    directed = planner.direct(loaded, "A", orders=[{"focus": "b", "member": "first"}])
    return {each.member: (each.do, each.target) for each in planner.plan(directed, "A", policies="solver").orders}


def test_stronger_allies_leave_a_slot_to_one_who_is_to_focus():
    own = [sheet("first", initiative=20), *(sheet(f"a{n}", weapon(pool=11, amount=4)) for n in range(2))]
    assert focused_orders(mass(own, [sheet("b")], assists=False))["first"] == ("attack", "b")


def test_one_who_is_to_focus_is_not_kept_back_to_assist_an_attack_on_another():
    own = [stock("first", initiative=20), sheet("second", weapon(pool=6, amount=6), initiative=10, **MORTAL)]
    foes = [sheet("b", dodge=20), sheet("c", weapon(amount=4), dodge=6, **MORTAL)]
    assert focused_orders(mass(own, foes))["first"] == ("attack", "b")


@pytest.mark.parametrize(("amount", "is_kept"), [(3, True), (9, False)])
def test_under_a_game_plan_only_a_clear_gain_displaces_the_quick_choice(amount, is_kept):
    own = [sheet("first", weapon(pool=11, amount=2), initiative=20, **MORTAL)]
    own += [sheet(f"a{n}", weapon(pool=11, amount=amount), **MORTAL) for n in range(2)]
    fight = Stage(own, [sheet("b", weapon(), **MORTAL)], assists=False).until("first").fight

    def attacks(*plan):
        agents = Agents(fight.scenario, "solver", "").studied(Study({}, {}))
        agents.plans = {"A": plan}
        return agents.decide(fight.decision()).choice.deed.do == state.USE

    assert (attacks(), attacks(Setting("maneuvers", "few"))) == (False, is_kept)


@both
@pytest.mark.parametrize(("pool", "assists"), [(6, True), (5, False), (7, False)])
def test_a_plus_one_is_given_only_at_a_threshold(policy, pool, assists):
    own = [sheet("a", weapon(pool=pool, amount=3), **MORTAL), stock("npc", 1)]
    assert (("npc", "assist_attacker", "a") in orders(policy, own, [sheet("b", **MORTAL)])) == assists


def test_two_hits_are_put_together_to_make_a_kill():
    own = [sheet(name, weapon(pool=20, amount=2), **MORTAL) for name in ("a1", "a2")]
    foes = [sheet("hurt", wounds={"normal": 5}), sheet("hale", wounds={"normal": 3})]
    assert [target for *_, target in orders("solver", own, foes, assists=False)] == ["hurt", "hurt"]


def test_the_plan_lists_the_interceptions_that_are_ready():
    own = [sheet("frail", weapon(amount=4), wounds={"normal": 7}), sheet("wall", weapon(pool=1), dodge=12)]
    assert ("wall", "assist_defender", "frail") in orders("solver", own, [sheet("b")])


def answer(policy, stage):
    return find_policy(policy, "mass").decide(stage.fight.decision()).choice


@both
@pytest.mark.parametrize(("attackers", "steps_in"), [(1, False), (4, True)])
def test_between_equals_it_steps_in_only_when_using_both_slots_stops_an_attack(policy, attackers, steps_in):
    stage = Stage([sheet(f"b{n}", initiative=20 - n) for n in range(attackers)], [sheet("a1"), sheet("a2")]).declare(
        "b0", "a1"
    )
    while not stage.is_at(state.ASSIST_DEFENDER):
        stage.answer()
    assert answer(policy, stage).offer_count == steps_in


@both
@pytest.mark.parametrize(("power_pool", "retests"), [(3, True), (9, False)])
def test_it_keeps_the_willpower_that_holds_a_power_off(policy, power_pool, retests):
    foes = [sheet("b", weapon(pool=6), initiative=20), sheet("witch", gift("stun", pool=power_pool, lasts=9))]
    stage = Stage(foes, [sheet("a", weapon(amount=2), willpower=6)]).declare("b", "a")
    while not stage.is_at(state.TEST):
        stage.answer()
    stage.fight.settle(state.Throw(W))
    assert bool(answer(policy, stage).retest) == retests


@both
@pytest.mark.parametrize(
    ("keys", "use"),
    [
        ({"traits": {"celerity": 5}}, "celerity"),
        ({"wounds": {"normal": 8}}, "heal"),
        ({"traits": {"melee": 1}}, "physical"),
    ],
)
def test_blood_goes_where_it_does_most(policy, keys, use):
    stage = Stage([sheet("a", **keys)], [sheet("b", weapon(pool=11))], blood_boost="fight")
    assert getattr(answer(policy, stage).preparations[0], use) == 1


@both
def test_it_abandons_an_attack_on_a_guard_that_it_cannot_hurt(policy):
    stage = Stage(
        [sheet("a", weapon(tags=["fire"]), initiative=20)], [sheet("b"), sheet("salamander", immune_to=["fire"])]
    )
    assert answer(policy, stage.declare("a", "b").shield(("salamander", "b"))).abandon


def test_out_of_budget_it_still_gives_a_legal_plan_and_says_so():
    stage = Stage([sheet(f"a{n}", initiative=n + 9) for n in range(5)], [sheet("b"), sheet("c")]).until("a4")
    advice = Solver(Budget(round=0)).decide(stage.fight.decision())
    stage.fight.apply(advice)
    assert advice.status == OUT_OF_BUDGET


@pytest.mark.parametrize(("policy", "fights"), [("random", 50), ("weakest", 25), ("fast", 25), ("solver", 8)])
def test_every_choice_is_legal_has_a_reason_and_passes_the_audit(policy, fights):
    rng, seen = random.Random(5), Counter()
    for number in range(fights):
        loaded = any_mass(rng)
        events = list(play_out(lay_out(loaded, number), Agents(loaded, policy, "")))
        seen += audit(events, loaded.options.intercept_at_limit)
        assert all(str(event) for event in events)
        assert all(
            event.reason for event in events if event.type in ("attack", "assist_attacker", "assist_defender", "retest")
        )
    tactics = {"assist_attacker", "assist_defender", "maneuver"}
    assert {"full", "retest", "prepare", "out"} | (set() if policy == "weakest" else tactics) <= set(+seen)
    assert policy != "weakest" or not tactics & set(seen)


def test_the_audit_catches_a_third_attack_and_an_action_spent_twice():
    stage = (
        Stage([sheet("a", initiative=9), sheet("a2", initiative=8)], [sheet("b")]).attack("a", "b").attack("a2", "b")
    )
    stage.seen("challenge")
    assert audit(stage.events)["full"] == 1
    for kind in ("challenge", "attack"):
        with pytest.raises(AssertionError):
            audit([*stage.events, stage.seen(kind)[0]])
