"""Everyone in a fight, and the members that an order's names stand for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from planner.core.state import NOBODY, Bits, MemberId, SideId
from planner.direction.direction import Direction
from planner.direction.orders import ATTACK, DEEDS, Order, Subject
from planner.direction.temperaments import Temperament
from planner.errors import AntagonistError, suggestion
from planner.words import stem_of


class Directable(Protocol):
    """What direction reads of a member's sheet."""

    name: str
    temperament: str | None
    guards: str | None

    @property
    def usable_actions(self) -> Sequence[Any]: ...

    @property
    def paid_boosts(self) -> Sequence[Any]: ...

    @property
    def purse(self) -> Mapping[str, int]: ...

    def parts_called(self, name: str) -> tuple[Bits, Bits]: ...


class BoundOrder(NamedTuple):
    """An order, with its names made into members."""

    order: Order
    members: frozenset[int]
    targets: frozenset[int]


@dataclass(frozen=True)
class Lineup:
    """Everyone in a fight."""

    side_names: Sequence[str]
    teams: Sequence[int]
    sides: Sequence[int]
    """Each member's."""
    sheets: Sequence[Directable]
    temperaments: Mapping[str, Temperament]

    def own(self, side: SideId) -> list[int]:
        """The members of a side."""
        return [who for who, each in enumerate(self.sides) if each == side]

    def enemies(self, side: SideId) -> list[int]:
        """The members of every other team."""
        return [who for who, each in enumerate(self.sides) if self.teams[each] != self.teams[side]]

    def named(self, name: str, among: Sequence[int], what: str) -> frozenset[int]:
        """A member, or else a side, or else all the Thugs of Thug 1 to Thug 4."""
        names = [(who, self.sheets[who].name) for who in among]
        sides = [(who, self.side_names[self.sides[who]]) for who in among]
        for labels in (names, sides, [(who, stem_of(each)) for who, each in names]):
            if found := frozenset(who for who, label in labels if label.casefold() == name.casefold()):
                return found
        raise AntagonistError(f'"{name}" is not {what}. {suggestion(name, dict.fromkeys(n for _, n in names + sides))}')

    def parts_in(self, who: MemberId, order: Order) -> tuple[Bits, Bits]:
        """The actions and the boosts of a member that an order names."""
        is_about_parts = order.kind.subject is Subject.DEED and not order.deed
        return self.sheets[who].parts_called(getattr(order, order.verb)) if is_about_parts else (0, 0)

    def bind(self, side: SideId, order: Order) -> BoundOrder:
        """Turn an order's names into members. Raises AntagonistError for a name that fits nobody."""
        own, what = self.own(side), getattr(order, order.verb)
        members = self.named(order.member, own, "on this side") if order.member else frozenset(own)
        if order.kind.subject is Subject.ALLY:
            return BoundOrder(order, members, self.named(what, own, "on this side"))
        if order.kind.subject is Subject.ENEMY:
            members = frozenset(own) if order.kind.binds_the_side else members
            return BoundOrder(order, members, self.named(what, self.enemies(side), "an enemy of this side"))
        if order.kind.subject is Subject.DEED and not order.deed:
            sheets = [self.sheets[who] for who in sorted(members)]
            actions = dict.fromkeys(
                each.name for sheet in sheets for each in (*sheet.usable_actions, *sheet.paid_boosts)
            )
            if not (members := frozenset(who for who in members if any(self.parts_in(who, order)))):
                raise AntagonistError(
                    f'"{what}" is not something that it can do. {suggestion(what, [*DEEDS, *actions])}'
                )
        return BoundOrder(order, members, frozenset(self.enemies(side) if order.deed == ATTACK else ()))

    def bound(self, side: SideId, direction: Direction) -> list[BoundOrder]:
        """An order about someone who is not in this fight binds nobody."""
        found = []
        for order in direction.orders:
            try:
                found.append(self.bind(side, order))
            except AntagonistError:
                continue
        return found

    def present(self, side: SideId, direction: Direction) -> Direction:
        """Without what names a member who is not in this fight."""
        orders = tuple(each.order for each in self.bound(side, direction))
        return direction.changed(orders=orders, leader=self.find(side, direction.leader) != NOBODY and direction.leader)

    def find(self, side: SideId, name: str | None) -> int:
        """The member of a side who has this name, or NOBODY."""
        own = self.own(side) if name else ()
        return next((who for who in own if self.sheets[who].name.casefold() == str(name).casefold()), NOBODY)
