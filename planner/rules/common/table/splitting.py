"""What a rule set's state needs when a fight is split into skirmishes, and when those are joined again."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

from planner.core.state import NOBODY, AnyMember, AnyScene, AnyState
from planner.errors import AntagonistError
from planner.limits import MAX_TURNS
from planner.rules.common.conditions import Conditions, Lasts


@dataclass(frozen=True)
class Renumbering:
    """For each member or side of one fight, its number in another, or NOBODY."""

    numbers: Sequence[int]

    def __call__(self, number: int) -> int:
        return NOBODY if number == NOBODY else self.numbers[number]

    def of(self, numbers: Iterable[int]) -> list[int]:
        """Of those that are in the other fight."""
        return [place for place in map(self, numbers) if place != NOBODY]


@dataclass(frozen=True)
class Portion:
    """Which of a whole fight's members and sides are in one skirmish."""

    members: Renumbering
    sides: Renumbering
    earlier: Collection[int]
    """The members of the skirmishes before it."""

    def share(self, total: int, among: Iterable[int], weight: Callable[[int], int] = lambda _: 1) -> int:
        """This skirmish's share of something that some members have together. The shares add up to the total."""
        weights = {who: weight(who) for who in among}
        whole, before = sum(weights.values()) or 1, sum(each for who, each in weights.items() if who in self.earlier)
        own = sum(each for who, each in weights.items() if self.members(who) != NOBODY)
        return round(total * (before + own) / whole) - round(total * before / whole)


def later(last_turn: int, turns: int) -> int:
    """The last turn of something, put off. What never began, or lasts the whole fight, stays so."""
    return min(last_turn + turns, MAX_TURNS + 1) if 0 < last_turn <= MAX_TURNS else last_turn


class Splitter(Generic[AnyState, AnyScene, AnyMember]):
    """Moves members between a fight and its skirmishes. This base does so only between turns."""

    def __init__(self, state: AnyState, conditions: Conditions, opening_step: int) -> None:
        self.state, self.scene, self.conditions, self.opening_step = state, state.scene, conditions, opening_step

    def ties(self) -> list[list[int]]:
        """Groups of members who cannot be parted just now."""
        members, rows = list(enumerate(self.scene.members)), self.conditions.lasting(Lasts.WHILE_TIED)
        ties: dict[frozenset[int], list[int]] = {}
        for tie in ([getattr(member, row.name), who] for row in rows for who, member in members):
            ties.setdefault(frozenset(tie), tie)
        return [tie for tie in ties.values() if NOBODY not in tie]

    def aims(self) -> list[tuple[int, int]]:
        """Each member that has yet to carry out an action on another, with that other."""
        return []

    def renumber(self, member: AnyMember, places: Renumbering, replaced: AnyMember) -> None:
        """Have a member from another fight point at this one's. `replaced` is the record whose place it takes."""
        member.side, member.key = replaced.side, replaced.key
        for row in self.conditions.lasting(Lasts.WHILE_TIED):
            setattr(member, row.name, places(getattr(member, row.name)))
        member.weak_to, member.immune_to, member.resists = replaced.weak_to, replaced.immune_to, replaced.resists
        for action, own in zip(member.actions, replaced.actions, strict=True):
            action.tags, action.resisted_by = own.tags, own.resisted_by
        for boost, own_boost in zip(member.boosts, replaced.boosts, strict=False):
            boost.weak_to = own_boost.weak_to

    def delay(self, member: AnyMember, turns: int) -> None:
        """Keep what is left of each of a member's durations, when it comes from a fight that is this far behind."""
        member.arrives = min(later(member.arrives, turns), MAX_TURNS)
        for boost in member.boosts:
            boost.last_turn = later(boost.last_turn, turns)
        for row in self.conditions.lasting(Lasts.LAST_TURN):
            for holder in row.holders(member):
                setattr(holder, row.name, later(getattr(holder, row.name), turns))

    def take_over(self, whole: AnyState, portion: Portion) -> None:
        """Make this skirmish's turn stand where that of the `whole` state does. Its members are in place."""
        if self.scene.ask.step != self.opening_step:
            raise AntagonistError("These rules can be split only at the start of a turn.")
        self.state.cursor = 0

    def why_not_joined(self, parts: Sequence[AnyScene]) -> dict[int, str]:
        """By their places, what the skirmishes' scenes that are still going on must do before they can be joined."""
        return {n: "to the start of a turn" for n, scene in enumerate(parts) if scene.ask.step != self.opening_step}

    def meet(self, parts: Sequence[AnyScene]) -> list[int]:
        """Set the turn and step at which skirmishes' scenes are joined, and give the turns that each is put off by."""
        scene = self.scene
        scene.turn, scene.phase, scene.ask.step = max(each.turn for each in parts), 0, self.opening_step
        self.state.cursor = 0
        return [scene.turn - each.turn for each in parts]

    def ready_for_join(self, member: AnyMember, part: AnyScene) -> None:
        """Have a member from a skirmish's scene stand ready for the step at which it is joined."""

    def finish_join(self) -> None:
        """Once every member is in place after a join."""
