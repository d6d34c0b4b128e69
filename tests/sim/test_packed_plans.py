"""Game plans as packed words."""

from concurrent.futures import ThreadPoolExecutor

from planner.direction.game_plans import Setting, planned_briefs
from planner.rules.registry import lay_out
from planner.sim.packed_plans import PackedPlans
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
