"""The mass combat rule set, fitted to the shared contract."""

from typing import Any, cast

from planner.core.records import reserve
from planner.core.state import MemberId, SideId
from planner.rules.common.fight import Fight, RuleSet
from planner.rules.mass import attacking, ground, state, turn
from planner.rules.mass.conditions import CONDITIONS
from planner.rules.mass.recovery import MassRecovery
from planner.rules.mass.setup import member_record
from planner.rules.mass.sheet import MassOptions, MassSheet
from planner.rules.mass.table.choices import MassChoiceEditor
from planner.rules.mass.table.events import read_entry
from planner.rules.mass.table.interview import MassInterview
from planner.rules.mass.table.planning import plan_turn
from planner.rules.mass.table.referee import MassReferee
from planner.rules.mass.table.refusals import check_choice
from planner.rules.mass.table.splitting import MassSplitter
from planner.rules.mass.table.views import MARKS, PACE, derived_values, member_view, menace, slots_used


class MassFight(Fight[MassSheet, state.State]):
    MACHINE = turn.MACHINE
    STEP_NAMES = state.STEP_NAMES
    SEALED_STEPS = ("prepare",)
    GO_STEPS = ("act",)
    INTERVIEW = MassInterview
    CHOICE_EDITOR = MassChoiceEditor
    REFEREE = MassReferee
    SPLITTER = MassSplitter
    RECOVERY, BLOOD = MassRecovery, "Blood"
    MARKS, CONDITIONS = MARKS, CONDITIONS
    view, derived, menace, plan, _own_event = member_view, derived_values, menace, plan_turn, read_entry
    PACE, UNIT, IS_ON_A_GRID = PACE, "steps", True

    def rollers(self) -> list[int]:
        return [self.state.scene.challenge.attacker, self.state.scene.challenge.defender]

    def opponents(self) -> list[int]:
        return self.rollers() if self.state.scene.ask.step == state.TEST else []

    def stride(self, who: MemberId) -> float:
        return ground.stride(self.state.scene, self.state.scene.members[who])

    def standing(self, who: MemberId) -> str:
        return slots_used(self.state.scene.members[who]) if self.state.scene.ask.step > state.PREPARE else ""

    @property
    def phase_name(self) -> str:
        scene = self.state.scene
        if scene.ask.step <= state.PREPARE:
            return "Blood"
        return f"Celerity round {scene.phase}" if scene.phase else "Everyman round"

    def _set_options(self) -> None:
        scene, options = self.state.scene, cast(MassOptions, self.scenario.options)
        scene.assists, scene.intercept_at_limit = -int(options.assists), int(options.intercept_at_limit)
        scene.blood_boost, scene.limits_costs = state.BLOOD_BOOST_NAMES.index(options.blood_boost), 1
        scene.mapped = int(self.is_mapped)

    def _member(self, sheet: MassSheet, side: SideId) -> state.Member:
        scene, member = self.state.scene, member_record(sheet, side, self._tag_bits, self.scenario.options.frenzy)
        for each in (*scene.members[: scene.member_count], member):
            reserve(each.bonds, scene.member_count + 1)
        return member

    def _at_stake(self) -> tuple[object, ...]:
        return tuple(self.names.members[who] for who in attacking.involved(self.state.scene)[:2])

    def _check(self, choice: Any) -> None:
        check_choice(self.state.scene, self.names, choice)


RULE_SET = RuleSet("mass", MassOptions, MassSheet, MassFight, has_goals=False)
