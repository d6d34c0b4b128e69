"""What a Storyteller can set by hand in a collective fight."""

from planner.rules.collective import state, turn
from planner.rules.referee import Gauge, Referee
from planner.rules.sheets import Sheet


class CollectiveReferee(Referee):
    scene: state.Scene

    @property
    def has_order(self) -> bool:
        return self.scene.order != state.CHOSEN

    def gauges(self, who: int, sheet: Sheet) -> dict[str, Gauge]:
        member = self.scene.members[who]
        return super().gauges(who, sheet) | {
            "stunned": Gauge(member.body, "stunned"),
            "weakened": Gauge(member.body, "weakened"),
            "exposed": Gauge(member.body, "exposed", 1),
            "cover": Gauge(member, "cover"),
            "initiative": Gauge(member, "initiative"),
        }

    def reorder(self, who: int, goes_next: bool) -> None:
        self._hurry(who, goes_next)
        turn.sort_by_initiative(self.scene, self.scene.sides[self.scene.members[who].side])
