"""Between fights, Injuries and Hunger stay, and each mending takes a Rouse check."""

from collections.abc import Iterable
from dataclasses import fields, replace

from planner.core.dice import splitmix
from planner.rules.common.recovery import HEAL, MEND, FieldPath, Recovery, Relief
from planner.rules.opposed import beast, rolls
from planner.rules.opposed.setup import set_wounds
from planner.rules.opposed.state import MENDING, MOST_HUNGER, Body, Member


class OpposedRecovery(Recovery[Member]):
    LASTING = ("injuries",)

    def stores(self) -> dict[str, int]:
        return super().stores() | ({"Hunger": self.member.hunger} if self.member.rouse_place else {})

    def rolls_dice(self, reliefs: Iterable[Relief]) -> bool:
        return any(each.kind == MEND for each in reliefs)

    def _more_paths(self) -> list[FieldPath]:
        return [("hunger",), *(("fate", each.name) for each in fields(Body))]

    def _settle(self) -> None:
        member = self.member
        set_wounds(member.body, self.wounds)
        member.fate = replace(member.body)
        if member.rouse_place:
            member.purse[member.rouse_place] = MOST_HUNGER - member.hunger

    def _take(self, relief: Relief, key: int) -> None:
        super()._take(relief, key)
        self.member.body.injuries *= relief.kind != HEAL or any(self.wounds.values())

    def _mend(self, most: int, key: int) -> None:
        """It stops a point short of the Hunger that could bring on a frenzy."""
        member = self.member
        boxes = max(boost.adds[MENDING] for boost in member.boosts) * bool(member.rouse_place)
        for check in range(most if boxes else 0):
            if not self.wounds["superficial"] or member.hunger >= MOST_HUNGER - 1:
                return
            self._heal(["superficial"], boxes)
            beast.change_hunger(member, 1 - rolls.passed_checks(splitmix(key, check), 1))

    def _feed(self, points: int) -> None:
        beast.change_hunger(self.member, -points)
