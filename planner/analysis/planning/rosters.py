"""What the Storyteller lets `balance` change, the enemy rosters that it may try, and the scenario of each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import ceil
from typing import NamedTuple

from planner import limits
from planner.analysis.planning.cast import Kind, kinds_in
from planner.analysis.planning.edits import SheetEditor
from planner.analysis.planning.party import all_sheets, can_meet, enemy_sides, numbered, party_sheets, with_sides
from planner.analysis.planning.ratings import in_words
from planner.analysis.planning.standards import read_blocks, standards
from planner.analysis.splitting import reach_graph
from planner.errors import AntagonistError, find_name
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet
from planner.rules.registry import lay_out
from planner.words import stem_of

COUNTS, POOLS, HEALTH = VARIABLES = ("counts", "pools", "health")
USUAL_CHANGE, WIDER_CHANGE, MOST_CHANGE = 4, 8, 20
ORIGINAL, BOSS, MINIONS, EQUALS, MOB = SHAPES = ("original", "boss", "boss with minions", "equals", "mob")

_MINION_FORCE = 0.9  # of its boss's


@dataclass(frozen=True)
class BalanceRequest:
    """What the Storyteller asks for. Its fields are the command's options."""

    win: float | None = None
    max_death: float | None = None
    turns: float | None = None
    difficulty: str | None = None
    side: str | None = None
    pin: Sequence[str] = ()
    vary: Sequence[str] = ()
    blocks: Sequence[str] = ()
    shape: str | None = None
    max_change: int | None = None
    max_enemies: int | None = None
    fights: int | None = None

    def loosened(self) -> "BalanceRequest | None":
        """For a target that counts and pools cannot reach. What the Storyteller has set is never loosened."""
        if self.vary:
            return None
        return replace(self, vary=VARIABLES, max_change=WIDER_CHANGE if self.max_change is None else self.max_change)


@dataclass(frozen=True)
class RosterLimits:
    sides: tuple[Side, ...]
    pinned: tuple[Sheet, ...]
    blocks: tuple[Sheet, ...]
    counts_vary: bool
    knobs: Mapping[str, int]
    """How far each value of a member may move, by its name in a boost, in the order to try them."""
    most_enemies: int

    @property
    def members(self) -> list[Sheet]:
        return [sheet for side in self.sides for sheet in side.members]

    def allow(self, changes: Sequence[int]) -> bool:
        """Whether each of these changes to a sheet is within its limit."""
        return all(abs(change) <= most for change, most in zip(changes, self.knobs.values(), strict=True))


def read_limits(scenario: Scenario, request: BalanceRequest) -> RosterLimits:
    """What a request lets `balance` change. Raises AntagonistError for a name that the scenario lacks."""
    sides = {side.name: side for side in enemy_sides(scenario)}
    chosen = (sides[find_name(request.side, sides, "enemy side")],) if request.side else tuple(sides.values())
    members = [sheet for side in chosen for sheet in side.members]
    varies = {find_name(name, VARIABLES, "thing to vary") for name in request.vary or (COUNTS, POOLS)}
    pinned, change = _pinned(members, request.pin), USUAL_CHANGE if request.max_change is None else request.max_change
    if not 0 <= change <= MOST_CHANGE:
        raise AntagonistError(f"The largest change to a pool or Health is from 0 to {MOST_CHANGE}, not {change}.")
    knobs = dict.fromkeys(standards(scenario.rules).pools, change * (POOLS in varies))
    knobs[HEALTH] = change * (HEALTH in varies)
    least = max(len(pinned), 1) if COUNTS in varies else len(members)
    room = limits.MAX_MEMBERS - len(all_sheets(scenario)) + len(members)
    usual = min(max(3 * len(party_sheets(scenario)), 2 * len(members), 6), room)
    most = usual if request.max_enemies is None else request.max_enemies
    if not least <= most <= room:
        raise AntagonistError(f"The most enemies must be from {least} to {room} here, not {most}.")
    return RosterLimits(
        chosen, pinned, tuple(read_blocks(scenario.rules, request.blocks)), COUNTS in varies, knobs, most
    )


def _pinned(members: Sequence[Sheet], names: Sequence[str]) -> tuple[Sheet, ...]:
    """The name of a group, such as Thug, pins them all."""
    known = dict.fromkeys(name for sheet in members for name in (sheet.name, stem_of(sheet.name)))
    wanted = {find_name(name, known, "enemy") for name in names}
    return tuple(sheet for sheet in members if wanted & {sheet.name, stem_of(sheet.name)})


class Slot(NamedTuple):
    kind: int
    changes: tuple[int, ...]
    """One for each knob."""


Lineup = tuple[int, ...]
"""The kind of each member that is not pinned."""
Roster = tuple[Slot, ...]


class Rosters:
    def __init__(self, scenario: Scenario, bounds: RosterLimits) -> None:
        self.scenario, self.bounds = scenario, bounds
        own = [kind for side in bounds.sides for kind in kinds_in(scenario, side, bounds.pinned)]
        blocks = map(self._placed, bounds.blocks)
        self.kinds = own + [kind for kind in blocks if can_meet(self._with([(kind.side, kind.sheets[0])]))]
        self.written: Lineup = tuple(place for place, kind in enumerate(own) for _ in kind.sheets)
        self._forces = list(map(self._force_of, self.kinds))
        self._editors = [SheetEditor(scenario, kind.sheets[0]) for kind in self.kinds]
        on_time = [place for place, kind in enumerate(own) if kind.sheets[0].arrives == 1] or list(range(len(own)))
        self._recruits = sorted(range(len(own), len(self.kinds)) or on_time, key=self._forces.__getitem__)

    def force(self, lineup: Lineup) -> float:
        """A rough strength, which only orders the lineups for simulation to judge."""
        return sum(self._forces[kind] for kind in lineup)

    def lineups(self, shape: str) -> list[Lineup]:
        """From the weakest."""
        if shape != ORIGINAL and not (self.bounds.counts_vary or self.bounds.blocks):
            return []
        most, least = self.bounds.most_enemies - len(self.bounds.pinned), 0 if self.bounds.pinned else 1
        sizes = range(least, most + 1) if self.bounds.counts_vary else (len(self.written),)
        found = {tuple(sorted(lineup)) for size in sizes for lineup in self._of_shape(shape, size)}
        return sorted(found, key=lambda lineup: (self.force(lineup), lineup))

    def unchanged(self, lineup: Lineup) -> Roster:
        """A roster of these kinds, each just as it is written."""
        return tuple(Slot(kind, (0,) * len(self.bounds.knobs)) for kind in lineup)

    def ladder(self, lineup: Lineup, health: int = 0) -> tuple[list[Roster], int]:
        """Rosters a point apart, from the weakest, and the place of the one with unchanged pools. `health` is held."""
        start = self.unchanged(lineup)
        for _, place in product(range(abs(health)), range(len(lineup))):
            start = self._moved(start, place, list(self.bounds.knobs).index(HEALTH), health // abs(health)) or start
        weaker, stronger = (list(self._rungs(start, self._knobs(bool(health)), step)) for step in (-1, 1))
        return [*reversed(weaker), tuple(sorted(start)), *stronger], len(weaker)

    def neighbours(self, roster: Roster, step: int, holds_health: bool) -> list[Roster]:
        """Those that are one point stronger, or weaker, with the least changed first."""
        moved = (self._moved(roster, *at, step) for at in product(range(len(roster)), self._knobs(holds_health)))
        return sorted({tuple(sorted(each)) for each in moved if each}, key=lambda each: (change_in(each), each))

    def scenario_of(self, roster: Roster) -> Scenario:
        """Members keep their names and places. Further ones stand with the others of their kind."""
        return self._with(self._seated(roster))

    def in_words(self, roster: Roster) -> tuple[str, ...]:
        """The members of the sides that may be changed, each with what has been changed on its sheet."""
        seated = self._seated(roster)
        named = zip(roster, self._named(seated), strict=True)
        changes = {sheet.name: self._editors[kind].in_words(sheet) for (kind, moved), sheet in named if any(moved)}
        varied = [side.name for side in self.bounds.sides]
        return in_words(
            (each for side in self._with(seated).sides if side.name in varied for each in side.members), changes
        )

    def left_out(self, roster: Roster) -> tuple[str, ...]:
        """The named enemies that a roster does without."""
        kept = {seat.kind for seat in roster}
        return tuple(kind.sheets[0].name for n, kind in enumerate(self.kinds) if kind.is_named and n not in kept)

    def _seated(self, roster: Roster) -> list[tuple[str, Sheet]]:
        seen, seated = Counter[int](), []
        for kind, changes in roster:
            side, sheets, *_ = self.kinds[kind]
            sheet = sheets[seen[kind] % len(sheets)]
            if any(changes) and (changed := self._version(kind, changes)):
                sheet = changed.model_copy(
                    update={"name": sheet.name} | ({"at": sheet.position} if sheet.position else {})
                )
            seated.append((side, sheet))
            seen[kind] += 1
        return seated

    def _named(self, seated: Sequence[tuple[str, Sheet]]) -> list[Sheet]:
        free = {sheet.name for sheet in self.bounds.members if sheet not in self.bounds.pinned}
        taken = [sheet.name for sheet in all_sheets(self.scenario) if sheet.name not in free]
        return numbered([sheet for _, sheet in seated], taken)

    def _with(self, seated: Sequence[tuple[str, Sheet]]) -> Scenario:
        members = {
            side.name: [each for each in side.members if each in self.bounds.pinned] for side in self.bounds.sides
        }
        for (side, _), sheet in zip(seated, self._named(seated), strict=True):
            members[side].append(sheet)
        places = {name: n for n, sheet in enumerate(self.bounds.members) for name in (stem_of(sheet.name), sheet.name)}
        for own in members.values():
            own.sort(key=lambda each: places.get(each.name, places.get(stem_of(each.name), limits.MAX_MEMBERS)))
        return with_sides(self.scenario, members)

    def _of_shape(self, shape: str, size: int) -> Iterator[Lineup]:
        party, whole, recruits = len(party_sheets(self.scenario)), size + len(self.bounds.pinned), self._recruits
        unnamed = [kind for kind in recruits if not self.kinds[kind].is_named]
        weaker_half = unnamed[: ceil(len(unnamed) / 2)]
        if shape == ORIGINAL:
            yield from self._casts(size)
        elif shape == BOSS and whole == 1:
            yield from ((kind,) * size for kind in recruits)
        elif shape == MINIONS and self.bounds.pinned and size >= 2:
            yield from ((kind,) * size for kind in weaker_half)
        elif shape == MINIONS and size >= 3:
            for boss, minion in product(recruits[len(recruits) // 2 :], weaker_half):
                if self._forces[minion] < _MINION_FORCE * self._forces[boss]:
                    yield (boss, *[minion] * (size - 1))
        elif shape == EQUALS and whole > 1 and abs(whole - party) <= 1:
            yield from ((kind,) * size for kind in unnamed)
        elif shape == MOB and whole >= max(party + 2, 1.5 * party):
            yield from ((kind,) * size for kind in weaker_half)

    def _casts(self, size: int) -> Iterator[Lineup]:
        """The cast as written, if its minions can make it this size. Their kinds keep their proportions."""
        own = {place: self.kinds[place] for place in self.written}
        kept = [n for n, kind in own.items() for _ in range(len(kind.sheets) if kind.least is None else kind.least)]
        waiting = sorted(
            ((count + 0.5) / len(kind.sheets), -self._forces[place], place)
            for place, kind in own.items()
            for count in (() if kind.least is None else range(kind.least, size))
        )
        if 0 <= size - len(kept) <= len(waiting):
            yield (*kept, *(place for *_, place in waiting[: size - len(kept)]))

    def _knobs(self, holds_health: bool) -> list[int]:
        return [knob for knob, name in enumerate(self.bounds.knobs) if not (holds_health and name == HEALTH)]

    def _rungs(self, roster: Roster, knobs: Sequence[int], step: int) -> Iterator[Roster]:
        """Each member in turn gets a point of one knob, and then of the next, which keeps every change small."""
        for _, knob, place in product(range(max(self.bounds.knobs.values())), knobs, range(len(roster))):
            if moved := self._moved(roster, place, knob, step):
                roster = moved
                yield tuple(sorted(roster))

    def _moved(self, roster: Roster, place: int, knob: int, step: int) -> Roster | None:
        kind, changes = roster[place]
        seat = Slot(kind, (*changes[:knob], changes[knob] + step, *changes[knob + 1 :]))
        if not (self.bounds.allow(seat.changes) and self._version(*seat)):
            return None
        return (*roster[:place], seat, *roster[place + 1 :])

    def _version(self, kind: int, changes: Sequence[int]) -> Sheet | None:
        return self._editors[kind].version(dict(zip(self.bounds.knobs, changes, strict=True)))

    def _placed(self, block: Sheet) -> Kind:
        side = self.bounds.sides[0]
        place = side.members[0].position
        return Kind(side.name, [block.model_copy(update={"at": place}) if place or block.position else block])

    def _force_of(self, kind: Kind) -> float:
        nameless = kind.sheets[0].model_copy(update={"name": ""})
        fight = lay_out(with_sides(self.scenario, {kind.side: [nameless]}))
        force: float = reach_graph(fight).nodes[fight.names.members.index("")]["force"]
        return force


def change_in(roster: Roster) -> float:
    """How far a roster is from its sheets as written: the mean of its squared changes."""
    return sum(amount**2 for seat in roster for amount in seat.changes) / max(len(roster), 1)
