"""The collective rule set, fitted to the shared contract."""

from dataclasses import replace
from typing import Any, cast

from planner.core.state import MemberId, SideId
from planner.rules.collective import state, turn
from planner.rules.collective.conditions import CONDITIONS
from planner.rules.collective.recovery import CollectiveRecovery
from planner.rules.collective.setup import member_record
from planner.rules.collective.sheet import CollectiveOptions, CollectiveSheet
from planner.rules.collective.table.choices import CollectiveChoiceEditor
from planner.rules.collective.table.events import read_entry
from planner.rules.collective.table.interview import CollectiveInterview
from planner.rules.collective.table.planning import plan_turn
from planner.rules.collective.table.referee import CollectiveReferee
from planner.rules.collective.table.refusals import check_choice
from planner.rules.collective.table.splitting import CollectiveSplitter
from planner.rules.collective.table.views import MARKS, derived_values, member_view, menace
from planner.rules.collective.wounds import status_of
from planner.rules.common.fight import Fight, RuleSet


class CollectiveFight(Fight[CollectiveSheet, state.State]):
    MACHINE = turn.MACHINE
    STEP_NAMES = state.STEP_NAMES
    SEALED_STEPS = ("declare", "spend")
    SIDE_STEPS = ("spend",)
    INTERVIEW = CollectiveInterview
    CHOICE_EDITOR = CollectiveChoiceEditor
    REFEREE = CollectiveReferee
    SPLITTER = CollectiveSplitter
    RECOVERY, BLOOD = CollectiveRecovery, "Vitae"
    MARKS, CONDITIONS = MARKS, CONDITIONS
    view, derived, menace, plan, _own_event = member_view, derived_values, menace, plan_turn, read_entry

    def _set_options(self) -> None:
        scene, options = self.state.scene, cast(CollectiveOptions, self.scenario.options)
        scene.order = state.ORDER_NAMES.index(options.order)
        scene.mishap = state.MISHAP_NAMES.index(options.mishap)
        scene.soak = int(options.armor == "soak")
        scene.only_ones = int(options.dramatic_failure == "ones")
        scene.split = int(options.split)

    def _member(self, sheet: CollectiveSheet, side: SideId) -> state.Member:
        return member_record(sheet, side, self._tag_bits, self.scenario.options.frenzy)

    def _at_stake(self) -> tuple[object, ...]:
        scene = self.state.scene
        return (scene.sides[scene.ask.side].successes,) if scene.ask.step == state.SPEND else ()

    def _check(self, choice: Any) -> None:
        check_choice(self.state.scene, self.names, choice)

    def status_by_wounds(self, who: MemberId) -> int:
        return status_of(replace(self.state.scene.members[who].body, routed=0))

    def bring_back(self, who: MemberId) -> None:
        super().bring_back(who)
        self.state.scene.members[who].body.routed = 0


RULE_SET = RuleSet("collective", CollectiveOptions, CollectiveSheet, CollectiveFight)
