"""Game plans as packed words."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

import planner
from planner.core.policy import find_policy
from planner.core.state import Brief
from planner.direction.game_plans import Setting, planned_briefs, with_settings
from planner.jit.layout import pack, words_in
from planner.rules.registry import lay_out
from planner.sim.packed_plans import PackedPlans
from planner.sim.study.runner import settings_open_to
from tests.support.building import member, scenario


def test_a_thread_never_gets_a_plan_that_another_is_still_packing(monkeypatch):
    fight, plan = lay_out(scenario([member("a")], [member("b")])), (Setting("caution", "wary"),)
    packed, meanwhile = PackedPlans(fight.state.scene, fight.names), []

    def interrupted(*arguments):
        monkeypatch.undo()
        with ThreadPoolExecutor(1) as other:
            meanwhile.append(other.submit(packed.part, 0, plan).result().tolist())
        return planned_briefs(*arguments)

    monkeypatch.setattr("planner.sim.packed_plans.planned_briefs", interrupted)
    assert [packed.part(0, plan).tolist()] == meanwhile


@pytest.mark.parametrize("name", ["street-brawl", "elder-and-bodyguards", "front-and-back"])
@pytest.mark.parametrize("is_ordered", [False, True])
def test_a_plan_of_many_settings_packs_to_the_briefs_that_a_plain_fight_has(name, is_ordered):
    loaded, random = planner.load(name), Random(1)
    if is_ordered:
        orders = [{"focus": loaded.sides[0].members[0].name}, {"keep_willpower": 1}]
        loaded = planner.direct(loaded, loaded.sides[1].name, orders=orders)
    fight = lay_out(loaded)
    scene, packed = fight.state.scene, PackedPlans(fight.state.scene, fight.names)
    settings = settings_open_to(scene, fight.names, 1, find_policy("fast", loaded.rules).study_model)
    for _ in range(60):
        plan = with_settings((), random.sample(settings, 12))
        directed, *words = packed.part(1, plan).tolist()
        assert directed == 2
        for who, brief in planned_briefs(plan, scene, fight.names, 1).items():
            assert words[(who + 1) * words_in(Brief) :][: words_in(Brief)] == pack(brief)[0].tolist()
