"""What a Storyteller can see and set by hand, in terms of a rule set's records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Generic, cast

from planner import limits
from planner.core.boosts import start_boosts
from planner.core.machine import leave
from planner.core.state import UNLIMITED, WAITING, AnyMember, AnyState, Bits, MemberId, Names, Status
from planner.model.sheets import Sheet
from planner.rules.common.conditions import Condition, Conditions, Lasts, in_words
from planner.words import counted, plain


@dataclass(frozen=True)
class Gauge:
    """A condition or a store, as it stands."""

    value: int
    set: Callable[[int], None]
    most: int = limits.MAX_POOL
    says: str = ""
    """The note on the member, while the value is above 0."""
    is_rare: bool = False
    """Whether a form may fold it away while it is 0."""
    label: str = ""
    """For a form, where its key would not do."""


Gauges = dict[str, Gauge]


def field_gauge(holder: Any, key: str, most: int = limits.MAX_POOL, says: str = "", is_rare: bool = False) -> Gauge:
    """A gauge that reads and sets one field of a record."""
    return Gauge(getattr(holder, key), partial(setattr, holder, key), most, says, is_rare)


def bit_gauge(bits: int, place: int, keep: Callable[[int], None], says: str = "", is_rare: bool = False) -> Gauge:
    """A gauge for one bit of a set. `keep` stores the new set."""
    return Gauge(bits >> place & 1, lambda is_on: keep(bits & ~(1 << place) | is_on << place), 1, says, is_rare)


class Referee(Generic[AnyState, AnyMember]):
    """Shows and sets the table of conditions. A rule set adds its other counts, its positions and its order."""

    def __init__(
        self, state: AnyState, names: Names, sheets: Sequence[Sheet], conditions: Conditions, opening_step: int
    ) -> None:
        self.state, self.scene, self.names, self.sheets = state, state.scene, names, sheets
        self._conditions, self._has_declared = conditions, state.scene.ask.step > opening_step

    @property
    def has_order(self) -> bool:
        return False

    def gauges(self, who: MemberId) -> Gauges:
        """All that can be set on a member, but for its wounds, status and position."""
        member = self._member(who)
        stores = {
            name: Gauge(member.purse[place], partial(member.purse.__setitem__, place), limits.MAX_STOCK)
            for place, name in enumerate(self.sheets[who].purse)
        }
        uses = {
            f"{plain(name)}_uses": field_gauge(action, "uses", limits.MAX_STOCK)
            for name, action in zip(self.names.actions[who], member.actions, strict=False)
            if action.uses != UNLIMITED
        }
        boosts = {
            f"{plain(name)}_on": replace(
                bit_gauge(self.boosts_of(member), place, partial(self._switch_boosts, member)), label=f"{name} is on"
            )
            for place, name in enumerate(self.names.boosts[who])
        }
        conditions = self.conditions(who)
        # A store of the user's own may have the name of a condition.
        stores = {name + "_left" * (name in conditions): each for name, each in stores.items()}
        return stores | uses | boosts | conditions

    def conditions(self, who: MemberId, only_present: bool = False) -> Gauges:
        """A gauge for each condition that a member can be given just now, and the rule set's other counts."""
        member = self._member(who)
        own, found = self._own_gauges(who), Gauges()
        for key, row in self._conditions.items():
            if row.most and row.part != "bonds" and (self._has_declared or not row.needs_declarations):
                holder, special = row.holders(member)[0], own.pop(key, None)
                if only_present and not (special or getattr(holder, row.name)):
                    continue
                gauge = self._gauge(row, holder, own=special)
                found |= {key: gauge} if gauge.most else {}
        found |= own | {"cover": field_gauge(member, "cover", says=f"cover {member.cover}")}
        if member.body.status == WAITING:
            found["arrives_on_turn"] = field_gauge(member, "arrives", limits.MAX_TURNS)
        if self._may_be_surprised(member):
            found["surprised"] = field_gauge(member, "surprised", 1, "surprised", is_rare=True)
        return found

    def notes(self, who: MemberId) -> list[str]:
        """The conditions that a member is in, in words."""
        return [each.says for each in self.conditions(who, only_present=True).values() if each.value and each.says]

    def boosts_of(self, member: AnyMember) -> int:
        """A bit for each that is on."""
        return int(getattr(member, "boosted", 0))

    def put_out(self, who: MemberId, status: Status) -> None:
        """Take a member out of the fight, with whatever the rule set does to one who falls."""
        leave(self.state, who, status)

    def place(self, who: MemberId, x: float, y: float) -> None:
        """Called only in a fight that has positions."""

    def reorder(self, who: MemberId, goes_next: bool) -> None:
        """Have a member go next, or last, in this turn. Called only in a fight that `has_order`."""

    def land_what_is_waiting(self) -> None:
        """Give effect to whatever has been settled, and is waiting for the turn's end."""

    def carried_over(self, who: MemberId) -> dict[str, Any]:
        """The keys of a member's sheet that this fight has changed, besides its wounds and position."""
        member, sheet = self.scene.members[who], self.sheets[who]
        left = dict(zip(sheet.purse, member.purse, strict=False))
        actions = tuple(
            written if action.uses == UNLIMITED else written.model_copy(update={"uses": action.uses})
            for written, action in zip(sheet.actions, member.actions if sheet.actions else (), strict=False)
        )
        reserves = {name: left.pop(name) for name in sheet.RESERVES}
        changed = {name: min(now, sheet.most_of(name)) for name, now in reserves.items() if now != sheet.purse[name]}
        kept = {
            key: getattr(row.holders(member)[0], row.name) for key, row in self._conditions.items() if row.is_on_sheet
        }
        changed |= {key: value for key, value in kept.items() if value != getattr(sheet, key)}
        return changed | {key: value for key, value in (("resources", left), ("actions", actions)) if value}

    def _member(self, who: MemberId) -> AnyMember:
        return cast(AnyMember, self.scene.members[who])

    def _own_gauges(self, who: MemberId) -> Gauges:
        """What else the rule set lets a Storyteller set. One with a condition's key gives its value and its setter."""
        return {}

    def _gauge(self, row: Condition, holder: Any, other: str | None = None, own: Gauge | None = None) -> Gauge:
        """A condition that is kept as its last turn is shown and set as the turns that are left."""
        gauge, length = own or field_gauge(holder, row.name), ""
        if row.lasts is Lasts.LAST_TURN:
            gone, last = max(self.scene.turn - 1, 0), getattr(holder, row.name)
            length = f" until the end of turn {last}" * (gone + 1 < last <= limits.MAX_TURNS)
            keep = partial(setattr, holder, row.name)
            gauge = own or Gauge(max(last - gone, 0), lambda turns: keep(min(gone + turns, row.most) * bool(turns)))
        elif row.lasts is Lasts.TURNS_LEFT and gauge.value > 1:
            length = f" for {counted(gauge.value, 'turn')}"
        says = in_words(row.says, gauge.value, other) + length
        return replace(gauge, most=row.most * bool(gauge.most), says=says, is_rare=row.is_rare)

    def _put_on(self, member: AnyMember, boosts: Bits) -> None:
        """Have just these boosts on, with the Health that they give."""
        raise NotImplementedError

    def _switch_boosts(self, member: AnyMember, boosts: Bits) -> None:
        start_boosts(member, boosts & ~self.boosts_of(member), max(self.scene.turn, 1))
        self._put_on(member, boosts)

    def _may_be_surprised(self, member: AnyMember) -> bool:
        return bool(member.body.status == WAITING or member.arrives == self.scene.turn)

    def _hurry(self, who: MemberId, goes_next: bool) -> None:
        others = [member.hurried for member in self.scene.members]
        self.scene.members[who].hurried = max(others) + 1 if goes_next else min(others) - 1
