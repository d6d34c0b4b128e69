"""The solver's spend against every legal spend, each played through the engine."""

import random
from collections import Counter
from copy import deepcopy
from dataclasses import astuple, replace
from itertools import combinations, permutations

import pytest
from hypothesis import assume, given, settings

from planner.core.policy import PROVED_BEST, find_policy
from planner.core.state import FIGHTING, NOBODY, Log
from planner.errors import IllegalChoiceError
from planner.rules.collective import effects, state
from planner.rules.collective.effects import add_mishap, add_spend
from planner.rules.collective.legality import may_target
from planner.rules.collective.state import Choice, Throw
from planner.rules.collective.table.refusals import check_choice
from planner.rules.collective.turn import land_results
from planner.rules.collective.wounds import status_of
from planner.rules.registry import lay_out
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.evaluation import PlanResult, appraise, foresee, worth_of
from policies.collective.solver.spend_model import SpendModel, SpendTables
from policies.common.cp_sat import solve
from tests.support.building import ByHand, attack, member, read
from tests.support.collective import any_fight, generators

SOLVER = find_policy("solver", "collective")


def at_a_spend(rng, written, most_successes):
    """The fight at its first spend, after attacking declarations; None if it has none."""
    fight, declarer = (
        lay_out(read(written), rng.randrange(1000)),
        find_policy(rng.choice(("weakest", "random")), "collective"),
    )
    fight.begin()
    while fight.pending and fight.pending.step != "spend":
        if fight.pending.step == "roll":
            count = fight.state.scene.sides[fight.state.scene.ask.side].count
            fight.settle(Throw(rng.randint(1, most_successes), rng.choice((0, 0, rng.randint(0, count)))))
        elif fight.pending.by_dice:
            fight.roll()
        else:
            fight.apply(declarer.decide(fight.decision()))
    return fight if fight.pending else None


def own_spends(scene, who, room, made=()):
    """Every list of spends that one member could try."""
    yield made
    spender = scene.members[who]
    if made and not scene.split:
        return
    for action in range(spender.action_count):
        for target in range(NOBODY, scene.member_count):
            is_new = all((action, target) != spend[1:3] for spend in made)
            if is_new and spender.open >> action & 1 and may_target(scene, spender, spender.actions[action], target):
                for successes in range(1, room + 1):
                    yield from own_spends(scene, who, room - successes, (*made, (who, action, target, successes)))


def side_spends(scene, order, left):
    if not order:
        yield ()
        return
    for own in own_spends(scene, order[0], min(left, scene.members[order[0]].cap)):
        for rest in side_spends(scene, order[1:], left - sum(spend[3] for spend in own)):
            yield own + rest


def legal_choices(fight):
    scene = fight.state.scene
    side = scene.sides[scene.ask.side]
    rolled = side.order[: side.count]
    orders = permutations(rolled) if scene.order == state.CHOSEN else [rolled]
    for spends in {spends for order in orders for spends in side_spends(scene, order, side.successes)}:
        for sufferers in combinations(rolled, side.mishaps):
            choice = Choice()
            for spend in spends:
                add_spend(choice, *spend)
            for who in sufferers:
                add_mishap(choice, who)
            try:
                check_choice(scene, fight.names, choice)
            except IllegalChoiceError:
                continue
            yield choice


def landed(fight, choice):
    """What the engine does with this choice when no other side spends, before boosts end and anyone flees."""
    scene = fight.state.scene
    members = [
        replace(
            each,
            body=replace(each.body),
            purse=list(each.purse),
            actions=[replace(action) for action in each.actions],
            boosts=[replace(boost, last_turn=9999) for boost in each.boosts],
            withdrawing=0,
        )
        for each in scene.members
    ]
    sealed = [choice if index == scene.ask.side else Choice() for index in range(scene.side_count)]
    after = replace(scene, members=members, sides=[replace(side) for side in scene.sides])
    land_results(replace(fight.state, scene=after, sealed=sealed, log=Log(kept=0)))
    progress = after.sides[scene.ask.side].progress - scene.sides[scene.ask.side].progress
    return PlanResult(progress, [each.body for each in members])


def predicted(model, solver):
    """How the model expects each member that it could touch to end the turn."""
    bodies = {}
    for who, ends in model.ends.items():
        bodies[who] = next(replace(end.body) for end, is_it in ends if solver.value(is_it))
        for each, is_it in model.after_effects[who]:
            if solver.value(is_it):
                effects.suffer(bodies[who], each.supply.effect, each.supply.turns or each.amount)
    return bodies


def marks(body):
    return astuple(body)[1:] if status_of(body) == FIGHTING else "out"


def check_against_brute_force(fight):
    scene, decision, appraisal = fight.state.scene, fight.decision(), Appraisal()
    appraise(scene, appraisal, decision.random_key)
    best = max(worth_of(scene, appraisal, choice, landed(fight, choice)) for choice in legal_choices(fight))

    advice = SOLVER.decide(decision)
    check_choice(scene, fight.names, advice.choice)
    assert advice.status == PROVED_BEST
    assert worth_of(scene, appraisal, advice.choice, landed(fight, advice.choice)) == best

    # The model by itself, with no help from the quick search, predicts just what the engine then does.
    model = SpendModel(SpendTables(scene, appraisal, 10**6))
    solver = solve(model.model, 10).solver
    result, foreseen = landed(fight, model.choice(solver)), PlanResult()
    foresee(scene, model.choice(solver), foreseen)
    assert solver.value(model.objective) == best
    assert {who: marks(body) for who, body in predicted(model, solver).items()} == {
        who: marks(result.bodies[who]) for who in model.ends
    }
    assert [marks(body) for body in foreseen.bodies] == [marks(body) for body in result.bodies]
    return advice.choice


@settings(max_examples=150)
@given(generators)
def test_no_legal_spend_beats_the_solver(rng):
    written = any_fight(rng, most_members=3, most_pool=5, most_health=5, most_sides=3)
    fight = at_a_spend(rng, written, 3 if written["options"]["split"] else 5)
    assume(fight is not None)
    check_against_brute_force(fight)


def test_no_order_of_mixed_damage_beats_the_solver():
    """Short tracks and mixed weapons, where the order decides the result."""
    rng, mixed = random.Random(3), Counter()
    for _ in range(90):
        order, split = rng.choice(("chosen", "initiative")), rng.random() < 0.4
        kinds = ("bashing", "lethal", "aggravated")
        weapons = [[attack(2, kind, kind) for kind in rng.sample(kinds, 1 + split)] for _ in range(3 - split)]
        targets = [
            member(f"B{n}", kind="vampire", health=4, wounds={"bashing": rng.randint(0, 2)})
            for n in range(rng.randint(1, 2))
        ]
        mixture = ByHand([member(f"A{n}", *own) for n, own in enumerate(weapons)], targets, order=order, split=split)
        mixture.declare()
        mixture.roll(A=rng.randint(3, 5))
        while mixture.is_at(state.INITIATIVE):
            mixture.fight.roll()
        choice = check_against_brute_force(mixture.fight)
        mixture.fight.apply(replace(SOLVER.decide(mixture.fight.decision()), choice=deepcopy(choice)))
        hits = {(event.target, event.effect) for event in mixture.seen("effect")}
        mixed[order, split] += len(hits) > len({target for target, _ in hits})
    assert len(mixed) == 4
    assert min(mixed.values()) >= 3


@pytest.mark.parametrize("split", [False, True])
def test_no_spend_on_contested_powers_beats_the_solver(split):
    rng, chosen = random.Random(5), Counter()
    for _ in range(24):
        effect = rng.choice(({"effect": "rout"}, {"effect": "stun", "lasts": 3}, {"damage": "lethal"}))
        gaze = {"name": "Gaze", "pool": 3, "resist": "composure", **effect}
        own = [member("A0", gaze), member("A1", attack(1), *[gaze] * rng.randrange(2))]
        foes = [
            member(
                f"B{n}", attack(rng.randint(3, 9)), health=rng.randint(3, 9), traits={"composure": rng.randint(1, 4)}
            )
            for n in range(2)
        ]
        contest = ByHand(own, foes, split=split)
        contest.declare()
        contest.roll(A=rng.randint(2, 4))
        scene, decision, appraisal = contest.fight.state.scene, contest.fight.decision(), Appraisal()
        appraise(scene, appraisal, decision.random_key)

        def worth(choice, scene=scene, appraisal=appraisal):
            foresee(scene, choice, result := PlanResult())
            return worth_of(scene, appraisal, choice, result)

        advice = SOLVER.decide(decision)
        assert (advice.status, worth(advice.choice)) == (PROVED_BEST, max(map(worth, legal_choices(contest.fight))))
        chosen[str(effect)] += any(spend.member == 0 for spend in advice.choice.spends[: advice.choice.spend_count])
    assert len(+chosen) == 3
