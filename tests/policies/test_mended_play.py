"""Plain mistakes that the objectives once made. None of these fights is studied."""

import re

import pytest

import planner
from benchmarks.strength import powers
from planner.core.policy import find_policy
from planner.rules.mass import state
from planner.rules.opposed.state import INTENT_NAMES
from policies.opposed.fast.policy import Workspace, decide
from tests.support.building import CASES, attack, document, member, read, scenario
from tests.support.mass import Stage, gift, mass, sheet, weapon
from tests.support.opposed import Bout, arm, fighter, gun, opposed
from tests.support.powers import catalogue

searches = pytest.mark.parametrize("policy", ["solver", "fast"])


@planner.policy
def kiter(question, view):
    names = [option.name for option in question.options]
    return next((name for wanted in ("Move and shoot", "Away") for name in names if name.startswith(wanted)), None)


@pytest.mark.xdist_group("opposed")
def test_backing_away_and_shooting_is_answered():
    backs_away = planner.simulate(CASES / "kite.toml", 30, policies={"Me": kiter, "Foe": "solver"}).sides["Me"].value
    assert backs_away < min(planner.simulate(CASES / "kite.toml", 500).sides["Me"].value, 0.5)


@searches
def test_a_boost_waits_for_a_turn_in_which_it_can_be_used(policy):
    def boosts(gap):
        sides = [{"use": "gunman", "at": [0, 0]}], [{"use": "young-vampire", "at": [gap, 0]}]
        planned = planner.plan(read(document(*sides) | {"rules": "opposed"}), "B", policies=policy)
        return [event for event in planned.events if "takes on" in str(event)]

    assert (bool(boosts(45)), bool(boosts(2))) == (False, True)
    assert "takes on" not in str(planner.plan(CASES / "surge-wasted.toml", policies=policy))


@searches
def test_a_member_who_can_only_dodge_buys_no_strength(policy):
    vigor = {"name": "Vigor", "cost": {"willpower": 1}, "lasts": 3, "adds": {"pool": 3}}
    loaded = scenario([member("a", attack(6), boosts=[vigor], willpower=5)], [member("b")])
    dodging, free = (planner.plan(loaded, "A", declare=pinned, policies=policy) for pinned in ({"a": "dodge"}, {}))
    assert (dodging.declare[0].boosts, free.declare[0].boosts) == ((), ("Vigor",))


@searches
def test_more_health_waits_while_the_enemy_would_rather_fell_an_ally(policy):
    def boosts(*allies, foes_pool=6):
        hide = {"name": "Hide", "cost": {"vitae": 1}, "adds": {"health": 4}}
        own = member("a", attack(5), boosts=[hide], kind="vampire")
        loaded = scenario([own, *allies], [member("b", attack(foes_pool))])
        return planner.plan(loaded, "A", policies=policy, study=False).declare[0].boosts

    deadly, harmless = member("c", attack(9), health=4), member("c", attack(1), health=12)
    assert boosts(deadly) == ()
    assert boosts() == boosts(harmless) == boosts(deadly, foes_pool=25) == ("Hide",)


@searches
def test_a_helpless_enemy_is_finished_and_not_commanded_for_ever(policy):
    loaded = scenario([{"use": "vampire-bruiser"}], [{"use": "vampire-mesmerist", "count": 6}], max_turns=6)
    assert planner.run(loaded, seed=1, policies=policy)[-1].winner == "B"


@searches
def test_leaders_do_not_shield_their_fodder(policy):
    said = [str(event) for event in planner.run(CASES / "elysium.toml", seed=1, policies=policy)]
    assert any("steps in front of" in each for each in said)
    assert not any(re.search("(Ductus|Priest|Brawler) steps in front of Shovelhead", each) for each in said)


@pytest.mark.xdist_group("mass")
def test_a_side_that_wins_by_lasting_keeps_away_and_defends():
    def lasts(**aim):
        prey = {"members": [sheet("a", weapon(pool=4), at=[0, 0], health=3, kind="mortal")], **aim}
        loaded = mass(prey, [sheet("b", weapon(pool=7, amount=3), at=[7, 0], kind="mortal")], max_turns=3)
        return 1 - planner.simulate(loaded, 400).members["a"].down

    assert lasts(survive=3) > lasts() + 0.3


@searches
def test_a_gunman_steps_back_from_a_brawler(policy):
    gunman, brawler = sheet("a", weapon("firearm"), at=[0, 0], initiative=9), sheet("b", at=[4, 0], initiative=1)
    events = planner.run(mass([gunman], [brawler], max_turns=1), seed=1, policies=policy)
    assert events[-1].members[0].at[0] < 0


def next_deed(policy, stage, name):
    return find_policy(policy, "mass").decide(stage.until(name).fight.decision()).choice.deed


@searches
def test_a_brawler_steps_back_from_one_who_is_too_hurt_to_follow_and_strike(policy):
    def deed(wounds):
        foe = sheet("b", at=[1, 0], initiative=1, kind="mortal", wounds={"normal": wounds})
        stage = Stage([sheet("a", at=[0, 0], initiative=9)], [foe]).until("a")
        stage["a"].now.standard = 0
        return next_deed(policy, stage, "a").do

    assert (deed(7), deed(0)) == (state.MOVE, state.HOLD)


@searches
def test_a_dropped_weapon_is_picked_up_unless_a_punch_could_end_the_fight(policy):
    """The blade and the fist both lose ties, but only the blade is a point of Blood from winning them."""

    def deed(wounds):
        foe = sheet("b", traits={"dodge": 3}, initiative=1, wounds={"normal": wounds})
        stage = Stage([sheet("a", initiative=9)], [foe])
        stage["a"].actions[0].readiness = state.DROPPED
        return next_deed(policy, stage, "a").do

    assert (deed(0), deed(8)) == (state.PICK_UP, state.USE)


@searches
def test_one_who_is_alone_and_outnumbered_frightens_for_good_and_does_not_shoot(policy):
    alone = sheet("a", weapon("firearm", pool=12), gift("fear"), initiative=9)
    pack = [sheet(f"b{n}", weapon(amount=3), initiative=1, health=4) for n in range(4)]
    advice = find_policy(policy, "mass").decide(Stage([alone], pack).until("a").fight.decision())
    assert advice.choice.deed.action == 1
    assert "with nobody that it dares to attack" in advice.reason("act", 0)


@searches
def test_no_turn_is_wasted_on_stunning_an_enemy_who_dares_not_attack(policy):
    def action(fears_until):
        own = sheet("a", weapon(pool=4), gift("stun", lasts=3), initiative=9)
        stage = Stage([own], [sheet("b", weapon(amount=3), initiative=1)])
        stage["b"].bonds[0].fears_until = fears_until
        return next_deed(policy, stage, "a").action

    assert (action(0), action(99)) == (1, 0)


def test_blood_that_will_run_out_is_kept_for_celerity_and_not_spent_on_healing():
    def heals(foes_health):
        own = sheet("a", weapon(amount=2), traits={"celerity": 5, "generation": 2}, health=20, wounds={"normal": 2})
        stage = Stage([own], [sheet("b", weapon(amount=2), health=foes_health)])
        return find_policy("fast", "mass").decide(stage.fight.decision()).choice.preparations[0].heal

    assert (heals(6), heals(40)) == (1, 0)


@searches
def test_a_lead_that_a_point_of_blood_would_close_is_not_counted_on(policy):
    def chance(kind):
        stage = Stage([sheet("a", weapon(pool=9), initiative=9, kind="mortal")], [sheet("b", dodge=8, kind=kind)])
        reason = find_policy(policy, "mass").decide(stage.until("a").fight.decision()).reason("act", 0)
        return int(re.search(r"9 against 8 is (\d+)%", reason)[1])

    assert chance("vampire") < 50 < chance("mortal")


def declared(policy, own, foes):
    """The first member's second action, and the reason for it."""
    advice = find_policy(policy, "opposed").decide(Bout(own, foes).fight.decision())
    return INTENT_NAMES[advice.choice.declarations[0].second.do], advice.reason("second", 0)


@searches
def test_a_brawler_meets_a_charge_with_a_blow(policy):
    intent, reason = declared(policy, [fighter("a", at=[0, 0], initiative=1)], [fighter("b", at=[20, 0], initiative=9)])
    assert intent == "attack"
    assert reason.startswith("It expects b to close on a.")


@searches
def test_a_blow_that_answers_a_charge_tells_what_is_expected_once(policy):
    _, reason = declared(policy, [fighter("a", at=[0, 0], initiative=1)], [fighter("b", at=[8, 0], initiative=9)])
    assert reason.startswith("It expects b to close on a. If b attacks as expected, it answers with ")


@searches
def test_a_brawler_follows_a_gunman_who_has_yet_to_back_away(policy):
    intent, reason = declared(policy, [fighter("a", at=[0, 0])], [fighter("b", gun(), at=[1, 0], initiative=9)])
    assert intent == "move_and_strike"
    assert reason.startswith("It expects b to back away.")


def test_a_move_after_one_who_is_within_reach_does_not_call_it_too_far():
    own, foe = fighter("a", at=[0, 0], initiative=9), fighter("b", gun(), at=[2, 0], initiative=1)
    assert declared("fast", [own], [foe]) == ("move", "b is 2 m from a, and is expected to back away.")


@searches
def test_a_gunman_backs_away_only_as_far_as_its_shots_will_carry(policy):
    def first(reach):
        own = fighter("a", gun(range=reach), at=[0, 0], initiative=9)
        bout = Bout([own], [fighter("b", arm(pool=12), at=[8, 0], initiative=1)])
        return INTENT_NAMES[
            find_policy(policy, "opposed").decide(bout.fight.decision()).choice.declarations[0].first.do
        ]

    assert (first(25), first(15)) == ("move_and_shoot", "attack")


def test_the_weak_choose_their_targets_first():
    own = [fighter("strong", gun(pool=12)), fighter("weak", gun(pool=3)), fighter("middling", gun(pool=7))]
    workspace = Workspace()
    decide(Bout(own, [fighter("b")]).fight.decision(), workspace)
    assert workspace.search.order[:3] == [1, 2, 0]


def test_one_who_expects_to_fall_in_this_turn_does_not_spend_it_reloading():
    def second(foes_pool):
        own = fighter("a", gun(pool=12, shots=6), arm(pool=4), health=3, kind="mortal")
        bout = Bout([own], [fighter("b", arm(pool=foes_pool))])
        bout["a"].actions[0].loaded = 0
        return INTENT_NAMES[decide(bout.fight.decision(), Workspace()).choice.declarations[0].second.do]

    assert (second(1), second(12)) == ("reload", "attack")


def test_one_who_will_be_out_at_the_end_of_the_turn_saves_no_willpower():
    def rolls_again(suffered):
        own, foe = fighter("a", willpower=1, initiative=1), fighter("b", health=20)
        bout = Bout([own], [foe]).declare(a="attack b")
        bout["a"].fate.superficial = suffered
        return find_policy("fast", "opposed").decide(bout.roll(a=1).fight.decision()).choice.willpower

    assert (rolls_again(6), rolls_again(0)) == (1, 0)


def stepping_in(policy, foes):
    own = [sheet("frail", weapon(amount=4), wounds={"normal": 5}), sheet("wall", weapon(pool=1), dodge=30)]
    stage = Stage(foes, own).declare("jab", "frail")
    while not stage.is_at(state.ASSIST_DEFENDER):
        stage.answer()
    return find_policy(policy, "mass").decide(stage.fight.decision()).choice.offer_count


def test_the_solver_keeps_a_guard_for_a_worse_blow_that_is_still_to_come():
    jab, haymaker = sheet("jab", initiative=20), sheet("haymaker", weapon(amount=4), initiative=19)
    assert (stepping_in("solver", [jab]), stepping_in("solver", [jab, haymaker])) == (1, 0)
    assert stepping_in("fast", [jab, haymaker]) == 1


@searches
@pytest.mark.parametrize(
    "edge", [{"boosts": [{"name": "Surge", "adds": {"pool": 4}}]}, {"actions": [gun()]}], ids=["boost", "gun"]
)
def test_an_enemy_counts_for_the_boost_that_it_has_yet_to_take_on_and_for_its_gun(policy, edge):
    def targets(*enemies):
        planned = planner.plan(opposed([fighter("a", gun(), at=[0, 0])], list(enemies)), "A", policies=policy)
        return {getattr(event, "target", None) for event in planned.events} - {None}

    plain, worse = fighter("plain", at=[30, 0]), fighter("worse", at=[30, 1]) | edge
    assert targets(plain, worse) == targets(worse, plain) == {"worse"}


@pytest.mark.xdist_group("opposed")
def test_two_cautious_sides_come_to_blows():
    brawlers = ([fighter(f"{side}{n}", at=[x, 2 * n]) for n in range(3)] for side, x in (("a", 0), ("b", 30)))
    loaded = opposed(*brawlers, max_turns=40)
    for side in "AB":
        loaded = planner.direct(loaded, side, temperament="cautious")
    assert planner.simulate(loaded, 100).stalemate == 0


@pytest.mark.parametrize(
    ("rules", "name", "seed"),
    [
        pytest.param("collective", "Awe", 18_000_016, marks=pytest.mark.xdist_group("collective")),
        pytest.param("mass", "Pillar of Fire", 16_000_061, marks=pytest.mark.xdist_group("mass")),
    ],
)
def test_a_side_does_not_count_on_a_power_that_it_may_not_use(rules, name, seed):
    """Otherwise it plans round dice that it will never roll, and Blood that it will never spend."""
    power = next(each for each in catalogue(rules) if each.name == name)
    banned = planner.direct(powers.encounter(rules, "vampire", seed, power), "A", orders=[{"must_not": name}])
    assert powers.value(banned) > powers.value(powers.encounter(rules, "vampire", seed)) - 4


@pytest.mark.xdist_group("opposed")
def test_no_turn_is_spent_on_raising_the_hunger_of_an_enemy_who_is_far_from_starving():
    """It would fall, or win, long before it went without a Blood Surge. That once cost 31 points here."""
    power = next(each for each in catalogue("opposed") if each.name == "Extinguish Vitae")
    with_it, without = (
        powers.value(powers.encounter("opposed", "vampire", 24_000_055, each)) for each in (power, None)
    )
    assert with_it > without - 3
