"""A side that is shown the figures of a like fight."""

import numpy as np
import pytest

import planner
from planner.analysis.planning.variants import varied
from planner.rules.registry import lay_out
from planner.sim.many_fights import Bulk, _play_plain
from planner.sim.one_fight import Agents
from planner.sim.study.findings import Study
from planner.sim.suppositions import suppose, suppositions
from tests.support.building import CASES, attack, document, member, read, scenario
from tests.support.compiling import every_compiled_rule_set


def scene_of(loaded):
    return lay_out(loaded).state.scene


def case_and_better(rules):
    loaded = planner.load(CASES / "encounters" / f"{rules}-2.toml")
    name, guard = loaded.sides[0].name, "defense" if rules == "collective" else "dodge"
    return loaded, varied(loaded, f"{name}.health+2, {name}.pool+2, {name}.{guard}+2, {name}.willpower+2")


def shown(true, like, *sides):
    supposed = [each for side in sides for each in suppositions(scene_of(true), scene_of(like), side)]
    return Agents(true, "fast", "").studied(Study({}, {}, supposed=tuple(supposed)))


def test_a_side_chooses_as_it_would_in_the_fight_that_it_is_shown():
    def brawl(health):
        blade = attack(6, "aggravated")
        sheets = [{"name": name, "health": 7, "dodge": 4, "actions": [blade]} for name in ("a", "hardy", "other")]
        return read(document(sheets[:1], [sheets[1], sheets[2] | {"health": health}]) | {"rules": "opposed"})

    def declared(loaded, agents):
        (fight := lay_out(loaded)).begin()
        return agents.decide(fight.decision(False)).choice

    true, like = brawl(3), brawl(12)
    there, here = (declared(each, Agents(each, "fast", "")) for each in (like, true))
    assert declared(true, shown(true, like, 0)) == there != here


@every_compiled_rule_set
def test_its_moves_are_legal_and_the_same_plain_and_compiled(rules):
    worse, better = case_and_better(rules)
    for true, like, side in ((worse, better, 1), (better, worse, 0)):
        agents = shown(true, like, side)
        compiled, unshown = (Bulk(lay_out(true), each).endings(5, 40) for each in (agents, agents.studied(None)))
        plain = _play_plain(true, None, "fast", agents.study, None, 5, 0, 4, True).endings
        assert plain.tolist() == compiled[:4].tolist()
        assert not np.array_equal(compiled, unshown)


def test_a_side_is_never_shown_more_than_its_own_members_have():
    worse, better = map(scene_of, case_and_better("mass"))
    assert (list(suppositions(worse, better, 0)), list(suppositions(better, worse, 1)) != []) == ([], True)


@pytest.mark.parametrize(("wounds", "willpower", "seems"), [(0, 3, (5, 1)), (5, 1, (6, 0)), (6, 0, (7, 0))])
def test_nobody_is_shown_as_out_or_in_debt_and_the_truth_comes_back(wounds, willpower, seems):
    def duel(**figures):
        return scenario([member("a", attack(6), **figures)], [member("b", attack(6))])

    fight, like = lay_out(duel(health=7, willpower=3)), scene_of(duel(health=5, willpower=1))
    scene, machine = fight.state.scene, fight.MACHINE
    supposed, own = list(suppositions(scene, like, 0)), scene.members[0]
    scene.ask.side, own.body.lethal, own.purse[0] = 0, wounds, willpower
    for is_on, figures in ((True, seems), (False, (7, willpower))):
        suppose(scene, supposed, len(supposed), is_on, machine.wear, machine.lengthen)
        assert (own.body.health, own.purse[0]) == figures
