"""What a Storyteller can set by hand, in terms of a rule set's records."""

from dataclasses import dataclass
from typing import Any

from planner.rules import limits
from planner.rules.boosts import UNLIMITED
from planner.rules.machine import leave
from planner.rules.sheets import Sheet


@dataclass(frozen=True)
class Gauge:
    """A condition or a store: a field of a record, or a place in a list."""

    holder: Any
    key: str | int
    most: int = limits.MAX_POOL

    @property
    def value(self) -> int:
        return max(int(self.holder[self.key] if isinstance(self.key, int) else getattr(self.holder, self.key)), 0)

    def set(self, value: int) -> None:
        if isinstance(self.key, int):
            self.holder[self.key] = value
        else:
            setattr(self.holder, self.key, value)


class Referee:
    """As it stands, this suits a rule set with no conditions, positions or order."""

    def __init__(self, state: Any) -> None:
        self.state, self.scene = state, state.scene

    @property
    def has_order(self) -> bool:
        return False

    def gauges(self, who: int, sheet: Sheet) -> dict[str, Gauge]:
        purse = self.scene.members[who].purse
        return {name: Gauge(purse, place, limits.MAX_STOCK) for place, name in enumerate(sheet.purse)}

    def put_out(self, who: int, status: int) -> None:
        leave(self.state, who, status)

    def place(self, who: int, x: float, y: float) -> None:
        """Called only in a fight that has positions."""

    def reorder(self, who: int, goes_next: bool) -> None:
        """Have a member go next, or last, in this turn. Called only in a fight that `has_order`."""

    def carried_over(self, who: int, sheet: Sheet) -> dict[str, Any]:
        """The keys of a member's sheet that this fight has changed, besides its wounds and position."""
        member = self.scene.members[who]
        left = dict(zip(sheet.purse, member.purse, strict=False))
        actions = tuple(
            written if action.uses == UNLIMITED else written.model_copy(update={"uses": action.uses})
            for written, action in zip(sheet.actions, member.actions if sheet.actions else (), strict=False)
        )
        reserves = {name: left.pop(name) for name in sheet.RESERVES}
        changed = {name: min(now, sheet.most_of(name)) for name, now in reserves.items() if now != sheet.purse[name]}
        return changed | {key: value for key, value in (("resources", left), ("actions", actions)) if value}

    def _hurry(self, who: int, goes_next: bool) -> None:
        others = [member.hurried for member in self.scene.members]
        self.scene.members[who].hurried = max(others) + 1 if goes_next else min(others) - 1
