"""The opposed combat rule set, fitted to the shared contract."""

from collections.abc import Mapping
from typing import Any, cast

from planner.core.state import NOBODY, MemberId, SideId
from planner.rules.common.fight import Fight, RuleSet
from planner.rules.opposed import ground, state, turn
from planner.rules.opposed.conditions import CONDITIONS
from planner.rules.opposed.recovery import OpposedRecovery
from planner.rules.opposed.setup import member_record, set_wounds
from planner.rules.opposed.sheet import OpposedOptions, OpposedSheet
from planner.rules.opposed.table.choices import OpposedChoiceEditor
from planner.rules.opposed.table.events import read_entry
from planner.rules.opposed.table.interview import OpposedInterview
from planner.rules.opposed.table.planning import plan_turn
from planner.rules.opposed.table.referee import OpposedReferee
from planner.rules.opposed.table.refusals import check_choice
from planner.rules.opposed.table.splitting import OpposedSplitter
from planner.rules.opposed.table.views import MARKS, PACE, derived_values, member_view, menace
from planner.rules.opposed.wounds import await_damage, status_of, waiting_for


class OpposedFight(Fight[OpposedSheet, state.State]):
    MACHINE = turn.MACHINE
    STEP_NAMES = state.STEP_NAMES
    SEALED_STEPS = ("declare",)
    INTERVIEW = OpposedInterview
    CHOICE_EDITOR = OpposedChoiceEditor
    REFEREE = OpposedReferee
    SPLITTER = OpposedSplitter
    RECOVERY, BLOOD = OpposedRecovery, "Hunger"
    MARKS, CONDITIONS = MARKS, CONDITIONS
    view, derived, menace, plan, _own_event = member_view, derived_values, menace, plan_turn, read_entry
    PACE, UNIT, GRAIN = PACE, "m", state.METRE

    def opponents(self) -> list[int]:
        scene = self.state.scene
        both = [scene.contest.attack.member, scene.contest.defense.member]
        return both if scene.ask.step in (state.ROLL, state.REROLL) and NOBODY not in both else []

    def stride(self, who: MemberId) -> float:
        scene = self.state.scene
        return ground.stride(scene, scene.members[who], scene.cause * (scene.ask.step == state.REACT)) / state.METRE

    def standing(self, who: MemberId) -> str:
        dodges = self.state.scene.members[who].dodges
        return f"Dodge -{dodges}" if dodges else ""

    @property
    def phase_name(self) -> str:
        scene = self.state.scene
        return "Declarations" if scene.ask.step <= state.LOTS else f"{('First', 'Second')[scene.phase]} actions"

    def _set_options(self) -> None:
        scene, options = self.state.scene, cast(OpposedOptions, self.scenario.options)
        scene.mapped, scene.injury_penalty = int(self.is_mapped), options.injury_penalty
        scene.fills, scene.lands_at_once = int(options.track == "fill"), int(options.damage_lands == "at-once")

    def _member(self, sheet: OpposedSheet, side: SideId) -> state.Member:
        return member_record(sheet, side, self._tag_bits, self.scenario.options.frenzy)

    def _at_stake(self) -> tuple[object, ...]:
        scene = self.state.scene
        if scene.ask.step != state.SPEND_WILLPOWER:
            return (scene.cause,) if scene.ask.step == state.REACT else ()
        rolls = (roll for roll in (scene.contest.attack, scene.contest.defense) if roll.member != NOBODY)
        return tuple((self.names.members[roll.member], roll.throw.successes) for roll in rolls)

    def _check(self, choice: Any) -> None:
        check_choice(self.state.scene, self.names, choice)

    def mark(self, who: MemberId, wounds: Mapping[str, int]) -> None:
        member, fills = self.state.scene.members[who], self.state.scene.fills
        waiting = waiting_for(member, fills)
        set_wounds(member.body, wounds)
        await_damage(member, fills, waiting)

    def status_by_wounds(self, who: MemberId) -> int:
        return status_of(self.state.scene.members[who], self.state.scene.members[who].body)


RULE_SET = RuleSet("opposed", OpposedOptions, OpposedSheet, OpposedFight, has_goals=False)
