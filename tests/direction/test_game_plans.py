"""What a game plan's settings make a side do."""

import re
from itertools import takewhile

import pytest

import planner
from planner.core.policy import find_policy
from planner.direction.game_plans import Setting, with_plans, with_settings
from planner.rules.mass.state import DROPPED, PICK_UP, USE
from planner.rules.registry import lay_out
from planner.sim.many_fights import Bulk, _play_plain
from planner.sim.one_fight import Agents, play_out
from planner.sim.study.findings import PlanMix, Study
from planner.sim.study.runner import settings_open_to
from tests.support.building import attack, document, member, read, scenario
from tests.support.mass import Stage, mass, sheet, weapon
from tests.support.opposed import fighter, grenade, gun, opposed


def planning(loaded, *plan):
    mixes = {"A": PlanMix((plan,))}
    return Agents(loaded, "fast", "").studied(Study(mixes, mixes))


def events(loaded, agents, kind, turns):
    played = takewhile(lambda each: each.turn <= turns, play_out(lay_out(loaded, 2), agents))
    return [each for each in played if each.type == kind]


def knobs_open(loaded, turn=1):
    (fight := lay_out(loaded)).begin()
    fight.state.scene.turn, study_model = turn, Agents(loaded, "fast", "").policies[0].study_model
    return {each.knob for each in settings_open_to(fight.state.scene, fight.names, 0, study_model)}


def brawl(rules, size=2):
    blade = attack(6, "normal" if rules == "mass" else "aggravated")
    sides = (
        [{"name": f"{side}{'xyzuvw'[n]}", "health": 9, "dodge": 3, "actions": [blade]} for n in range(size)]
        for side in "ab"
    )
    return read(document(*sides) | {"rules": rules})


def duel():
    return scenario(*([member(name, attack(7), health=20, willpower=9)] for name in "ab"))


@pytest.mark.parametrize("rules", ["mass", "opposed"])
@pytest.mark.parametrize("foes", [("bx", "by"), ("by", "bx")])
def test_each_member_can_take_on_an_enemy_of_its_own_whatever_the_sides_first_target(rules, foes):
    loaded, pairs = brawl(rules), dict(zip(("ax", "ay"), foes, strict=True))
    plan = [
        Setting("first", "first", (), "bx"),
        *(Setting("opponent", "own", (who,), foe) for who, foe in pairs.items()),
    ]
    attacks = events(loaded, planning(loaded, *plan, Setting("assisting", "never")), "attack", 1)
    met = [(each.member, *each.targets) if rules == "mass" else (each.attacker, each.target) for each in attacks]
    met += [(each.target, each.attacker) for each in attacks if rules == "opposed" and each.merged]
    assert {each for each in met if each[0] in pairs} == set(pairs.items())


def test_a_member_has_one_opponent_and_a_new_first_target_is_for_everyone():
    ash, rook = (Setting("opponent", "own", (who,), "Fen") for who in ("Ash", "Rook"))
    other, first = ash._replace(subject="Nico"), Setting("first", "first", (), "Nico")
    assert (with_settings((ash, rook), [other]), with_settings((ash, rook), [first])) == ((rook, other), (first,))
    assert str(ash) == "Have Ash take on Fen."


def test_opponents_are_searched_only_in_a_small_fight_with_no_orders_about_targets():
    fights = [
        *(brawl("opposed", size) for size in (2, 1, 6)),
        planner.direct(brawl("opposed"), "A", orders=["focus on bx"]),
    ]
    assert ["opponent" in knobs_open(each) for each in fights] == [True, False, False, False]


@pytest.mark.parametrize(("level", "dodges"), [("short", [True, False, False]), ("long", [True, True, False])])
def test_a_side_waits_for_so_many_turns_and_says_why(level, dodges):
    agents = planning(duel(), Setting("waiting", level), Setting("pressing", "on"))
    declared = [each for each in events(duel(), agents, "declare", 3) if each.member == "a"]
    assert [each.dodge for each in declared] == ["game plan" in each.reason for each in declared] == dodges


def test_a_side_holds_its_willpower_back_for_so_many_turns():
    def spends(*plan):
        declared = events(duel(), planning(duel(), Setting("pressing", "on"), *plan), "declare", 3)
        return [bool(each.willpower) for each in declared if each.member == "a"]

    assert (spends(), spends(Setting("holding", "long"))) == ([True] * 3, [False, False, True])
    assert spends(Setting("holding", "long"), Setting("willpower", "free")) == [False, False, True]


def deeds(loaded, *plan):
    return [each.do for each in events(loaded, planning(loaded, *plan), "declare", 1) if each.member == "a"]


@pytest.mark.parametrize(
    ("level", "gap", "usual", "planned"),
    [("doubted", 2, ["attack", "move"], ["attack"]), ("expected", 8, ["move_and_strike"], ["move"])],
)
def test_a_plan_says_whether_to_count_on_a_gunman_to_back_away(level, gap, usual, planned):
    loaded = opposed([fighter("a", at=[0, 0], initiative=5)], [fighter("b", gun(), at=[gap, 0], initiative=1)])
    assert (deeds(loaded), deeds(loaded, Setting("retreats", level))) == (usual, planned)


def test_retreats_are_searched_only_on_a_map():
    mapped = opposed([fighter("a", at=[0, 0])], [fighter("b", at=[5, 0])])
    assert ["retreats" in knobs_open(each) for each in (mapped, brawl("opposed"))] == [True, False]


def test_a_patient_member_readies_a_grenade_that_it_would_not_wait_for():
    own = fighter("a", grenade(pool=8), gun(pool=4), at=[0, 0], initiative=5)
    loaded = opposed([own], [fighter("b", gun(), at=[12, 0], initiative=1)])
    assert (deeds(loaded), deeds(loaded, Setting("patience", "more"))) == (["attack"], ["ready"])


def test_patience_is_searched_in_mass_combat_only_where_a_weapon_can_be_dropped():
    fights = (mass([sheet("a", weapon(kind))], [sheet("b")]) for kind in ("melee", "brawl"))
    assert ["patience" in knobs_open(each) for each in fights] == [True, False]


@pytest.mark.parametrize(("plan", "deed"), [((), PICK_UP), ((Setting("patience", "less"),), USE)])
def test_an_impatient_member_punches_and_leaves_its_blade_on_the_ground(plan, deed):
    stage = Stage([sheet("a", initiative=9)], [sheet("b", traits={"dodge": 3}, initiative=1)])
    stage["a"].actions[0].readiness = DROPPED
    stage.fight.state.scene = with_plans(stage.scene, stage.fight.names, {0: plan})
    assert find_policy("fast", "mass").decide(stage.until("a").fight.decision()).choice.deed.do == deed


def test_settings_for_the_first_turns_are_searched_only_at_the_start():
    assert knobs_open(duel()) - knobs_open(duel(), turn=3) == {"waiting", "holding"}


@pytest.mark.parametrize(("keys", "may_wait"), [({}, False), ({"willpower": 2}, True), ({"regenerate": 1}, True)])
def test_a_side_may_wait_only_if_time_changes_something(keys, may_wait):
    loaded = scenario([member("a", willpower=0)], [member("b", **{"willpower": 0} | keys)])
    assert ("waiting" in knobs_open(loaded)) == may_wait


@pytest.mark.xdist_group("collective")
@pytest.mark.parametrize("knob", ["waiting", "holding"])
def test_a_position_that_comes_round_after_the_first_turns_is_weighed_afresh(knob):
    """Neither can hurt the other much, so a compiled side meets its first position again."""
    own, other = (member(name, attack(4), defense=3, health=2) for name in "ab")
    loaded = scenario([own | {"willpower": 5}], [other | {"willpower": 0}])
    agents = planning(loaded, Setting(knob, "long"), Setting("pressing", "on"))
    plain = _play_plain(loaded, None, "fast", agents.study, None, 5, 0, 12, True).endings
    assert Bulk(lay_out(loaded), agents).endings(5, 12).tolist() == plain.tolist()


@pytest.mark.parametrize("rules", ["collective", "mass", "opposed"])
def test_a_reason_says_when_a_target_was_set_and_not_chosen(rules):
    def set_targets(*plan):
        loaded = scenario([member("a")], [member("bx"), member("by")]) if rules == "collective" else brawl(rules)
        played = takewhile(lambda each: each.turn <= 1, play_out(lay_out(loaded, 2), planning(loaded, *plan)))
        return {re.search("b[xy]", str(each))[0] for each in played if "set target" in getattr(each, "reason", "")}

    assert set_targets(Setting("first", "first", (), "by"), Setting("pressing", "on")) == {"by"}
    assert not set_targets(Setting("pressing", "on"))
