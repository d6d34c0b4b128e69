"""From a side's direction to each of its members' briefs, and what can be wrong on the way."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations
from typing import Any, NamedTuple

from planner.errors import AntagonistError, suggestion
from planner.rules import briefs
from planner.rules.briefs import Brief, add_to
from planner.rules.directions import Direction
from planner.rules.keys import Problem
from planner.rules.machine import NOBODY
from planner.rules.orders import ATTACK, DEFEND, WITHDRAW, Order
from planner.rules.sheets import Sheet
from planner.rules.temperaments import TEMPERAMENTS, USUAL, Temperament, unknown_temperament
from planner.rules.words import stem_of

_DUTIES = {ATTACK: briefs.ATTACKING, DEFEND: briefs.DEFENDING, WITHDRAW: briefs.WITHDRAWING}
_SETS = {
    "never_kill": ("spared",),
    "never_target": ("shunned",),
    "take_alive": ("spared", "wanted"),
    "focus": ("focus", "wanted"),
    "protect": ("wards",),
}


class Bound(NamedTuple):
    """An order, with its names made into members."""

    order: Order
    members: frozenset[int]
    targets: frozenset[int]


@dataclass(frozen=True)
class Muster:
    """Everyone in a fight."""

    side_names: Sequence[str]
    teams: Sequence[int]
    sides: Sequence[int]
    """Each member's."""
    sheets: Sequence[Sheet]
    temperaments: Mapping[str, Temperament]

    def own(self, side: int) -> list[int]:
        return [who for who, each in enumerate(self.sides) if each == side]

    def enemies(self, side: int) -> list[int]:
        return [who for who, each in enumerate(self.sides) if self.teams[each] != self.teams[side]]

    def named(self, name: str, among: Sequence[int], what: str) -> frozenset[int]:
        """A member, or else a side, or else all the Thugs of Thug 1 to Thug 4."""
        names = [(who, self.sheets[who].name) for who in among]
        sides = [(who, self.side_names[self.sides[who]]) for who in among]
        for labels in (names, sides, [(who, stem_of(each)) for who, each in names]):
            if found := frozenset(who for who, label in labels if label.casefold() == name.casefold()):
                return found
        raise AntagonistError(f'"{name}" is not {what}. {suggestion(name, dict.fromkeys(n for _, n in names + sides))}')

    def action(self, who: int, name: str) -> int:
        names = [action.name.casefold() for action in self.sheets[who].usable_actions]
        return names.index(name.casefold()) if name.casefold() in names else NOBODY

    def bind(self, side: int, order: Order) -> Bound:
        own, what = self.own(side), getattr(order, order.verb)
        members = self.named(order.member, own, "on this side") if order.member else frozenset(own)
        if order.protect:
            return Bound(order, members, self.named(what, own, "on this side"))
        if order.verb in _SETS:
            # Blows land together, so nobody can spare a life alone.
            members = frozenset(own) if "spared" in _SETS[order.verb] else members
            return Bound(order, members, self.named(what, self.enemies(side), "an enemy of this side"))
        if order.keep_willpower is None and not order.deed:
            actions = dict.fromkeys(each.name for who in sorted(members) for each in self.sheets[who].usable_actions)
            if not (members := frozenset(who for who in members if self.action(who, what) != NOBODY)):
                raise AntagonistError(
                    f'"{what}" is not something that it can do. {suggestion(what, [*_DUTIES, *actions])}'
                )
        return Bound(order, members, frozenset(self.enemies(side) if order.deed == ATTACK else ()))

    def bound(self, side: int, direction: Direction) -> list[Bound]:
        """An order about someone who is not in this fight binds nobody."""
        found = []
        for order in direction.orders:
            try:
                found.append(self.bind(side, order))
            except AntagonistError:
                continue
        return found

    def present(self, side: int, direction: Direction) -> Direction:
        """Without what names a member who is not in this fight."""
        orders = tuple(each.order for each in self.bound(side, direction))
        return direction.changed(orders=orders, leader=self.find(side, direction.leader) != NOBODY and direction.leader)

    def find(self, side: int, name: str | None) -> int:
        own = self.own(side) if name else ()
        return next((who for who in own if self.sheets[who].name.casefold() == str(name).casefold()), NOBODY)


def problems_in(muster: Muster, side: int, direction: Direction) -> Iterator[Problem]:
    if problem := unknown_temperament(direction.temperament, muster.temperaments):
        yield Problem(("temperament",), problem)
    for sheet in (muster.sheets[who] for who in muster.own(side)):
        if problem := unknown_temperament(sheet.temperament, muster.temperaments):
            yield Problem((f'member "{sheet.name}"', "temperament"), problem)
    if direction.leader and muster.find(side, direction.leader) == NOBODY:
        fix = suggestion(direction.leader, (muster.sheets[who].name for who in muster.own(side)))
        yield Problem(("leader",), f'"{direction.leader}" is not on this side. {fix}')
    elif direction.leader and direction.morale is None:
        yield Problem(("leader",), "matters only to a side that has morale. Add morale = true.")
    bound = []
    for number, order in enumerate(direction.orders, 1):
        found = [message for _, message in order.problems()]
        try:
            bound += [] if found else [muster.bind(side, order)]
        except AntagonistError as error:
            found.append(str(error))
        yield from (Problem((f"order {number}",), message) for message in found)
    pairs = {frozenset((a.order, b.order)): (a, b) for a, b in permutations(bound, 2) if _thwarts(muster, a, b)}
    for one, other in pairs.values():
        yield Problem(("orders",), f'"{other.order}" conflicts with "{one.order}". Take one of them back.')


def _thwarts(muster: Muster, one: Bound, other: Bound) -> bool:
    """Whether the first order leaves no way to carry out the second."""
    first, second, both = one.order, other.order, one.members & other.members
    if second.focus or second.take_alive or (second.must and second.deed == ATTACK):
        bars_all = (first.never_target or (first.must_not and first.deed == ATTACK)) and other.targets <= one.targets
        is_idle = first.must and first.deed in (DEFEND, WITHDRAW)
        return bool(bars_all or is_idle) and bool(both if second.must else other.members <= one.members)
    if not (second.must and both):
        return False
    what = first.deed or (first.must or first.must_not or "").casefold()
    other_what = second.deed or second.must.casefold()
    if first.keep_willpower is not None and not second.deed:
        costs = {who: muster.sheets[who].usable_actions[muster.action(who, second.must)].cost for who in both}
        spare = {who: muster.sheets[who].purse.get("willpower", 0) - first.keep_willpower for who in both}
        return any(max(spare[who], 0) < costs[who].get("willpower", 0) for who in both)
    if first.must_not:
        return what == other_what
    return bool(first.must) and what != other_what and not (what == ATTACK and not second.deed)


def brief_everyone(scene: Any, muster: Muster, directions: Sequence[Direction]) -> None:
    scene.directed, scene.briefs = 0, [Brief() for _ in range(len(muster.sheets) + 1)]
    weights_of = cache(lambda name: {**TEMPERAMENTS, **muster.temperaments}[name].weights())
    for index, direction in enumerate(directions):
        side, own = scene.sides[index], {who: scene.briefs[who + 1] for who in muster.own(index)}
        side.has_morale, side.breaks_at = int(direction.breaks_at is not None), direction.breaks_at or 0.0
        side.leader, side.effort = muster.find(index, direction.leader), direction.effort or 1.0
        for who, brief in own.items():
            name = muster.sheets[who].temperament or direction.temperament or USUAL
            for key, weight in weights_of(name).items():
                setattr(brief, key, weight)
        for each in muster.bound(index, direction):
            for who in each.members:
                _tell(own[who], each, muster.action(who, each.order.must or each.order.must_not or ""))
        scene.directed |= (side.has_morale or any(brief != scene.briefs[0] for brief in own.values())) << index
        likenesses = [(brief.shunned, brief.focus) for brief in own.values()]
        for who, brief in own.items():
            brief.likeness = likenesses.index((brief.shunned, brief.focus))
            if (ward := muster.find(index, muster.sheets[who].guards)) != NOBODY:
                add_to(brief.guarded, ward)
    if not scene.directed:
        del scene.briefs[1:]


def _tell(brief: Brief, bound: Bound, action: int) -> None:
    order = bound.order
    for name in ("shunned",) if order.must_not and order.deed == ATTACK else _SETS.get(order.verb, ()):
        for target in bound.targets:
            add_to(getattr(brief, name), target)
    brief.reserve = max(brief.reserve, order.keep_willpower or 0)
    if order.must:
        brief.duty, brief.stays = _DUTIES[order.deed or ATTACK], int(order.deed != WITHDRAW)
        brief.banned |= 0 if order.deed else ~(1 << action)
    elif order.must_not:
        brief.duty = brief.duty or briefs.ATTACKING * (order.deed == DEFEND)
        brief.stays |= order.deed == WITHDRAW
        brief.banned |= 0 if order.deed else 1 << action
