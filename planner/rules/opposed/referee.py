"""What a Storyteller can set by hand in an opposed combat."""

from dataclasses import dataclass
from typing import Any, cast

from planner.rules.boosts import UNLIMITED
from planner.rules.opposed import state, turn
from planner.rules.opposed.enlisting import tenths
from planner.rules.opposed.sheet import OpposedSheet
from planner.rules.opposed.state import Member
from planner.rules.referee import Gauge, Referee
from planner.rules.sheets import Sheet
from planner.rules.words import plain


@dataclass
class _Conditions:
    """Those that are not just a field of the member."""

    member: Member

    @property
    def injuries(self) -> int:
        return self.member.body.injuries

    @injuries.setter
    def injuries(self, count: int) -> None:
        self.member.fate.injuries += count - self.member.body.injuries
        self.member.body.injuries = count

    @property
    def cut_short(self) -> int:
        return self.member.cut != 0

    @cut_short.setter
    def cut_short(self, is_cut_short: int) -> None:
        self.member.cut = state.BY_STORYTELLER * is_cut_short


class OpposedReferee(Referee):
    scene: state.Scene
    has_order = True

    def gauges(self, who: int, sheet: Sheet) -> dict[str, Gauge]:
        member = self.scene.members[who]
        weapons = zip(sheet.actions, member.actions, strict=False)
        shots = {f"{plain(each.name)}_shots": Gauge(own, "loaded", own.shots) for each, own in weapons if own.shots > 0}
        conditions = {
            "injuries": Gauge(_Conditions(member), "injuries"),
            "cut_short": Gauge(_Conditions(member), "cut_short", 1),
            "cover": Gauge(member, "cover"),
            "initiative": Gauge(member, "initiative"),
        }
        return super().gauges(who, sheet) | shots | conditions

    def place(self, who: int, x: float, y: float) -> None:
        self.scene.members[who].x, self.scene.members[who].y = tenths(x), tenths(y)

    def reorder(self, who: int, goes_next: bool) -> None:
        self._hurry(who, goes_next)
        if self.scene.ask.step > state.LOTS:
            turn.sort_by_initiative(self.scene)
            self.state.cursor = 0

    def carried_over(self, who: int, sheet: Sheet) -> dict[str, Any]:
        keys, member = super().carried_over(who, sheet), self.scene.members[who]
        if "actions" in keys:
            keys["actions"] = tuple(
                written.model_copy(update={"loaded": action.loaded}) if action.loaded != UNLIMITED else written
                for written, action in zip(keys["actions"], member.actions, strict=False)
            )
        has_changed = member.body.injuries != cast(OpposedSheet, sheet).injuries
        return keys | ({"injuries": member.body.injuries} if has_changed else {})
