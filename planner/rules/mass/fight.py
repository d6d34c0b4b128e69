"""The mass combat rule set, fitted to the shared contract."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from planner.rules.events import Event, MemberView
from planner.rules.fight import Asker, Fight
from planner.rules.machine import DEAD, DOWN, WAITING, Entry
from planner.rules.mass import rounds, state, stats
from planner.rules.mass.enlisting import member_record
from planner.rules.mass.interview import Interview
from planner.rules.mass.legality import check_choice
from planner.rules.mass.planning import plan_round
from planner.rules.mass.reading import read_entry
from planner.rules.mass.sheet import MassOptions, MassSheet
from planner.rules.mass.views import derived_values, member_view
from planner.rules.plans import Given
from planner.rules.policy import Advice, Decision
from planner.rules.records import reserve
from planner.rules.rule_set import RuleSet
from planner.rules.sheets import Sheet


class MassFight(Fight):
    MACHINE = rounds.MACHINE
    STEP_NAMES = state.STEP_NAMES
    TRACK_KEY = "[/] normal  [*] aggravated"

    state: state.State

    def derived(self, who: int) -> dict[str, Any]:
        return derived_values(self.state.scene.members[who], self._sheets[who])

    def interview(self, asker: Asker) -> Advice:
        return Advice(Interview(self.state.scene, self.names, self._sheets, asker).choice())

    def plan(self, side: int, decide: Callable[[Decision], Advice], given: Given) -> dict[str, Any]:
        return plan_round(self, side, decide, given)

    @property
    def _sheets(self) -> list[MassSheet]:
        return cast(list[MassSheet], self.sheets)

    def _set_options(self) -> None:
        scene, options = self.state.scene, cast(MassOptions, self.scenario.options)
        scene.assists, scene.intercept_at_limit = -int(options.assists), int(options.intercept_at_limit)
        scene.mapped = int(cast(MassSheet, self.scenario.sides[0].members[0]).at is not None)

    def _member(self, sheet: Sheet, side: int) -> Any:
        scene, written = self.state.scene, cast(MassSheet, sheet)
        member, earlier = member_record(written, side, self._tag_bits), scene.members[: scene.member_count]
        if not (scene.mapped and written.at):
            # A newcomer with no position comes in beside the first of its side.
            member.x, member.y = next(((each.x, each.y) for each in earlier if each.side == side), (0, 0))
        for each in (*earlier, member):
            reserve(each.bonds, len(earlier) + 1)
        return member

    def _view(self, who: int) -> MemberView:
        member = self.state.scene.members[who]
        return member_view(self.state.scene, member, self._sheets[who], self.names.sides[member.side])

    def _check(self, choice: Any) -> None:
        check_choice(self.state.scene, self.names, choice)

    def _ask_for_dice(self, asker: Asker) -> None:
        Interview(self.state.scene, self.names, self._sheets, asker).dice(self.state.throw)

    def _mark(self, who: int, wounds: Mapping[str, int]) -> None:
        member = self.state.scene.members[who]
        member.body.normal, member.body.aggravated = wounds["normal"], wounds["aggravated"]
        if member.body.status in (DOWN, DEAD) and stats.boxes_left(member):
            # One who is set back on its feet joins as a late arrival would.
            member.body.status, member.surprised = WAITING, 0

    def _carry_on(self) -> None:
        rounds.carry_on(self.state)

    def _own_event(self, entry: Entry) -> Event:
        return read_entry(self, entry)


RULE_SET = RuleSet("mass", MassOptions, MassSheet, MassFight, has_goals=False)
