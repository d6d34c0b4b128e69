"""What spends, mishaps and boosts do, and when."""

from collections import Counter

import pytest

from planner.rules.collective import state
from planner.rules.collective.state import DODGE, ON_BASHING, ON_LETHAL, Declaration, Throw
from tests.support.building import ByHand, attack, member, power


def caps(hand, name):
    return [event.cap for event in hand.seen("declare") if event.member == name]


def defenses(hand, name):
    return [event.defense for event in hand.seen("declare") if event.member == name]


@pytest.mark.parametrize(
    ("action", "target", "track"),
    [
        (attack(damage="bashing"), {}, (0, 0, 3)),
        (attack(damage="aggravated"), {}, (3, 0, 0)),
        (attack(weapon="firearm"), {}, (0, 3, 0)),
        (attack(weapon="firearm"), {"kind": "vampire"}, (0, 0, 3)),
        (attack(damage="aggravated", weapon="firearm"), {"kind": "vampire"}, (3, 0, 0)),
        (attack(weapon="firearm", tags=["fire"]), {"kind": "vampire", "weak_to": ["Fire"]}, (3, 0, 0)),
        (attack(tags=["silver"]), {"weak_to": ["fire"]}, (0, 3, 0)),
        (attack(tags=["fire"]), {"immune_to": ["fire"]}, (0, 0, 0)),
        (attack(), {"armor": 2}, (0, 3, 0)),
    ],
)
def test_three_successes_of_damage(action, target, track):
    assert ByHand([member("a", action)], [member("b", **target)]).turn(("a", 0, "b", 3)).track("b") == track


def test_soaking_armor_comes_off_each_spend_and_not_the_pool():
    hand = ByHand([member("a1"), member("a2"), member("a3")], [member("b", armor=2)], armor="soak")
    hand.turn(("a1", 0, "b", 3), ("a2", 0, "b", 4), ("a3", 0, "b", 1))
    assert (hand.track("b"), defenses(hand, "b")) == ((0, 3, 0), [3])


@pytest.mark.parametrize(("first", "second", "track"), [("sword", "fist", (0, 3, 0)), ("fist", "sword", (0, 2, 1))])
def test_spends_land_in_spending_order(first, second, track):
    target = member("b", health=3, kind="vampire", wounds={"lethal": 1, "bashing": 1})
    hand = ByHand([member("fist", attack(damage="bashing")), member("sword")], [target])
    assert hand.turn((first, 0, "b", 1), (second, 0, "b", 1)).track("b") == track


def test_sides_land_in_random_order():
    tracks = Counter()
    for seed in range(100):
        target = member("c", health=3, kind="vampire", wounds={"lethal": 1, "bashing": 1})
        hand = ByHand([member("a", attack(damage="bashing"))], [member("b")], [target], seed=seed)
        tracks[hand.turn(("a", 0, "c", 1), ("b", 0, "c", 1)).track("c")] += 1
    assert 35 <= tracks[0, 3, 0] <= 65
    assert tracks[0, 3, 0] + tracks[0, 2, 1] == 100


@pytest.mark.parametrize(("successes", "expected"), [(1, [8, 8, 8, 8]), (2, [8, 0, 0, 8])])
def test_a_stun_needs_its_successes_and_lasts_its_turns(successes, expected):
    hand = ByHand([member("a", power("stun", needs=2, lasts=2))], [member("b")])
    hand.turn(("a", 0, "b", successes)).turn().turn().turn()
    assert (caps(hand, "b"), defenses(hand, "b")) == (expected, [3] * 4)


def test_surprise_costs_the_first_turn():
    assert caps(ByHand([member("a")], [member("b", surprised=True)]).turn().turn(), "b") == [0, 8]


@pytest.mark.parametrize(
    ("successes", "keys", "status"), [(2, {}, "fighting"), (3, {}, "fled"), (3, {"immune_to": ["fear"]}, "fighting")]
)
def test_the_routed_have_fled_unhurt(successes, keys, status):
    hand = ByHand([member("a", power("rout", needs=3, tags=["fear"]))], [member("b", **keys)])
    hand.turn(("a", 0, "b", successes))
    assert (hand.status("b"), hand.track("b")) == (status, (0, 0, 0))


def test_weakening_adds_up_and_lasts_one_turn():
    hand = ByHand([member(name, power("weaken")) for name in ("a1", "a2")], [member("b")])
    hand.turn(("a1", 0, "b", 2), ("a2", 0, "b", 3)).turn(("a1", 0, "b", 8)).turn().turn()
    assert caps(hand, "b") == [8, 3, 1, 8]


@pytest.mark.parametrize(("damage", "status", "track"), [(3, "fighting", (0, 4, 0)), (4, "down", (0, 7, 0))])
def test_healing_comes_after_damage_and_only_to_those_still_up(damage, status, track):
    hand = ByHand([member("medic", power("heal")), member("a", wounds={"lethal": 3})], [member("b")])
    hand.turn(("medic", 0, "a", 2), ("b", 0, "a", damage))
    assert (hand.status("a"), hand.track("a")) == (status, track)


@pytest.mark.parametrize(("use", "track", "cap"), [(ON_BASHING, (0, 3, 1), 8), (ON_LETHAL, (0, 2, 3), 7)])
def test_vitae_heals_at_once_and_so_raises_the_cap(use, track, cap):
    hand = ByHand([member("a", kind="vampire", wounds={"lethal": 3, "bashing": 3})], [member("b")])
    hand.declare(a=Declaration(0, vitae=use))
    assert (hand.track("a"), hand["a"].cap, hand["a"].purse[state.VITAE]) == (track, cap, 9)


def test_an_action_is_paid_for_only_when_spent_on():
    bolt = attack(uses=2, cost={"mana": 2})
    hand = ByHand([member("a", bolt, resources={"mana": 5})], [member("b")]).turn().turn(("a", 0, "b", 1))
    assert (hand["a"].actions[0].uses, hand["a"].purse[2]) == (1, 3)


@pytest.mark.parametrize(
    ("mishap", "track", "later_defenses"),
    [("none", (0, 0, 0), [6, 6]), ("bashing", (0, 0, 1), [6, 6]), ("exposed", (0, 0, 0), [2, 6])],
)
def test_mishaps(mishap, track, later_defenses):
    hand = ByHand([member("a1", armor=1), member("a2")], [member("b")], mishap=mishap)
    hand.declare()
    hand.roll(A=(0, 1))
    hand.spend(mishaps=["a1"])
    hand.turn(a1=DODGE).turn(a1=DODGE)
    assert [event.member for event in hand.seen("mishap")] == ["a1"]
    assert (hand.track("a1"), hand.track("a2"), defenses(hand, "a1")[1:]) == (track, (0, 0, 0), later_defenses)


def test_a_mishaps_bashing_lands_after_the_enemys_damage():
    hand = ByHand([member("a", health=3, wounds={"lethal": 2})], [member("b")], mishap="bashing")
    hand.declare()
    hand.roll(A=(0, 1), B=1)
    hand.spend(mishaps=["a"])
    hand.spend(("b", 0, "a", 1))
    assert hand.track("a") == (1, 2, 0)


def werewolf(**adds):
    traits = {"strength": 3, "brawl": 2, "stamina": 2, "wits": 3, "dexterity": 2, "composure": 4}
    form = {"name": "Form", "cost": {"essence": 1}, "lasts": 2, "adds": adds}
    return {"name": "a", "traits": traits, "resources": {"essence": 1}, "boosts": [form]}


@pytest.mark.parametrize(
    ("adds", "cap", "defense", "health"),
    [
        ({"strength": 3}, 8, 3, 7),
        ({"pool": 2, "defense": 1}, 7, 4, 7),
        ({"dexterity": 3}, 5, 4, 7),
        ({"primal_urge": 2, "armor": 1}, 5, 6, 7),
        ({"stamina": 1, "size": 2, "health": 1}, 5, 3, 11),
    ],
)
def test_a_boost_lasts_its_turns(adds, cap, defense, health):
    hand = ByHand([werewolf(**adds)], [member("b")]).turn(a=Declaration(0, boosts=1))
    assert (hand["a"].body.health, hand["a"].purse[2]) == (health, 0)
    hand.turn().turn()
    assert (caps(hand, "a"), defenses(hand, "a")) == ([cap, cap, 5], [defense, defense, 3])
    assert hand["a"].body.health == 7


def test_a_boost_to_damage_or_dodge():
    hand = ByHand([werewolf(damage=2, dodge=3)], [member("b")])
    hand.turn(("a", 0, "b", 1), a=Declaration(0, boosts=1)).turn(a=DODGE)
    assert (hand.track("b"), defenses(hand, "a")) == ((0, 0, 3), [3, 8])


def test_when_extra_health_ends_its_wounds_are_marked_again():
    hand = ByHand([werewolf(health=4)], [member("b")]).turn(("b", 0, "a", 8), a=Declaration(0, boosts=1))
    assert hand.status("a") == "fighting"
    assert (hand.turn().track("a"), hand.status("a")) == ((1, 6, 0), "down")


def test_a_boost_with_no_cost_is_always_on():
    hand = ByHand([member("a", boosts=[{"name": "Hide", "adds": {"pool": 1, "health": 2}}])], [member("b")])
    assert (caps(hand.turn().turn(), "a"), hand["a"].body.health) == ([9, 9], 9)


def spending_order(hand, faces):
    hand.declare()
    hand.roll(A=1)
    asked = 0
    while hand.is_at(state.INITIATIVE):
        hand.fight.settle(Throw(face=faces[asked], lot=asked))
        asked += 1
    order = "".join(hand.fight.names.members[who] for who in hand.scene.sides[0].order[:3])
    hand.spend()
    return order, asked


def trio(order):
    quick = {"name": "Quick", "adds": {"dexterity": 9}}
    members = [member("x", initiative=2, boosts=[quick]), member("y", initiative=5), member("z", initiative=5)]
    return ByHand(members, [member("b")], order=order)


def test_initiative_is_rolled_each_turn_with_ties_to_the_modifier_and_then_a_roll_off():
    hand = trio("initiative")
    assert [spending_order(hand, faces) for faces in ((10, 6, 1), (7, 4, 4))] == [("xyz", 3), ("zyx", 3)]


def test_initiative_once_keeps_its_order():
    hand = trio("initiative-once")
    assert [spending_order(hand, faces) for faces in ((1, 2, 9), ())] == [("zyx", 3), ("zyx", 0)]
