"""Laying a fight out: from a scenario's sheets and direction to the records of its state."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import dist, isqrt
from typing import Any, ClassVar, Generic, cast

from planner.core.boosts import as_purse, start_boosts
from planner.core.bounds import Corners, around, is_inside, take_in
from planner.core.dice import roller_key
from planner.core.events import MemberView
from planner.core.machine import Machine
from planner.core.records import from_document, to_document
from planner.core.state import (
    CLAWS,
    DERIVED,
    DOWN,
    FIGHTING,
    POOLS,
    UNLIMITED,
    WAITING,
    AnyState,
    BoostRecord,
    Bounds,
    Log,
    MemberId,
    Names,
    SideId,
)
from planner.direction.briefs import brief_everyone
from planner.direction.direction import Direction
from planner.direction.lineup import Lineup
from planner.errors import AntagonistError, find_name
from planner.limits import MAX_ACTIONS, MAX_RESISTS, MAX_TAGS, MAX_TURNS
from planner.model.pools import Pool
from planner.model.powers import Power
from planner.model.scenario import Scenario
from planner.model.sheets import AnySheet, BaseAction, Boost, Sheet

TagBits = Callable[[Iterable[str]], int]
AddedStats = Callable[[AnySheet, Mapping[str, int]], list[int]]
# A power that works only on some has one of these tags, to which everyone else is immune.
_ONLY_AGAINST = {None: 0, "vampires": 1 << MAX_TAGS, "the living": 2 << MAX_TAGS}


class FightSetup(ABC, Generic[AnySheet, AnyState]):
    """The laying out of a fight. A `Fight` is this, with the asks and answers that move it on."""

    MACHINE: ClassVar[Machine]
    MARKS: ClassVar[Mapping[str, str]]
    """The sign for each damage type on a health track, from the mildest."""
    PACE: ClassVar[float] = 1
    """The ground that a member covers in a turn, in a rule set that has positions."""
    GRAIN: ClassVar[int] = 1
    """How many of the scene's units of length make one of a scenario's."""

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.sheets: list[AnySheet] = []
        self.names = Names(tuple(side.name for side in scenario.sides), (), (), ())
        self.state: AnyState = self.MACHINE.state()
        self.directions = [side.direction for side in scenario.sides]
        self._tags: dict[str, int] = {}
        self._resists: dict[Pool, int] = {}
        self._tempered: dict[str, str] = {}
        self._lay_out_sides()
        self._lay_out_ground()
        self._set_options()
        for index, side in enumerate(scenario.sides):
            for sheet in side.members:
                self._add_member(cast(AnySheet, sheet), index)
        self._brief()

    @property
    def is_mapped(self) -> bool:
        return self.scenario.sides[0].members[0].position is not None

    @property
    def bounds(self) -> Corners:
        """The edge of the ground as it is now, in a fight that has positions."""
        edge = self.state.scene.bounds
        return around([(x / self.GRAIN, y / self.GRAIN) for x, y in ((edge.left, edge.bottom), (edge.right, edge.top))])

    def members(self) -> tuple[MemberView, ...]:
        """Everyone as they stand now, side by side."""
        views = [self.view(who) for who in range(len(self.sheets))]
        return tuple(sorted(views, key=lambda view: self.names.sides.index(view.side)))

    def member_index(self, name: str) -> int:
        """The number of a member by its name. Raises AntagonistError if there is none."""
        return self.names.members.index(find_name(name, self.names.members, "member"))

    def lineup(self) -> Lineup:
        """Everyone in the fight now, for binding orders to."""
        sides = [member.side for member in self.state.scene.members]
        return Lineup(self.names.sides, self.scenario.teams(), sides, self.sheets, self.scenario.temperaments)

    def enlist(self, sheet: AnySheet, side: SideId) -> None:
        """Add a newcomer to a side, waiting to arrive."""
        self._add_member(sheet, side)
        self._brief()

    def direct(self, side: SideId, direction: Direction) -> None:
        """Replace a side's direction, and brief everyone again."""
        self.directions[side] = direction
        self._brief()

    def temper(self, who: MemberId, temperament: str) -> None:
        """An empty name leaves the member with its side's."""
        self._tempered[self.names.members[who]] = temperament
        self.sheets[who] = self.sheets[who].model_copy(update={"temperament": temperament or None})
        self._brief()

    def bring_back(self, who: MemberId) -> None:
        """Have a member who is out join again, as a late arrival would."""
        member = self.state.scene.members[who]
        member.body.status, member.surprised = WAITING, 0

    def snapshot(self) -> dict[str, Any]:
        """All that has changed since it was laid out, by field name. Events must have been taken."""
        first_newcomer = sum(len(side.members) for side in self.scenario.sides)
        members, state = self.state.scene.members, to_document(replace(self.state, log=Log()))
        del state["log"]
        return {
            "state": state,
            "newcomers": [
                {"side": members[who].side, "sheet": self.sheets[who].given(), "powers": powers_of([self.sheets[who]])}
                for who in range(first_newcomer, len(self.sheets))
            ],
            "directions": [direction.given() for direction in self.directions],
            "temperaments": dict(self._tempered),
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        """Take a fight that has just been laid out to where a snapshot was made."""
        for newcomer in snapshot["newcomers"]:
            powers = tuple(map(Power.model_validate, newcomer.get("powers", ())))
            self._add_member(type(self.sheets[0]).model_validate(newcomer["sheet"], context=powers), newcomer["side"])
        fresh, self.state = self.state.scene.members, from_document(self.MACHINE.state, snapshot["state"])
        for saved, own in zip(self.state.scene.members, fresh, strict=False):
            # In format 1, a member in mass combat had no unarmed attack to fall back on.
            if (count := saved.action_count) < own.action_count:
                saved.actions, saved.action_count = [*saved.actions[:count], *own.actions[count:]], own.action_count
                saved.stats[POOLS + count : CLAWS] = own.stats[POOLS + count : CLAWS]
        self.directions = list(map(Direction.model_validate, snapshot.get("directions", ()))) or self.directions
        for name, temperament in snapshot.get("temperaments", {}).items():
            self.temper(self.member_index(name), temperament)
        self._brief()

    @abstractmethod
    def derived(self, who: MemberId) -> dict[str, Any]:
        """What `check` shows: at least `health`, and `actions`, each with `name`, `pool` and what it `does`."""

    @abstractmethod
    def view(self, who: MemberId) -> MemberView:
        """One member as it stands now."""

    def mark(self, who: MemberId, wounds: Mapping[str, int]) -> None:
        """Set a member's wounds by damage type, and leave its status alone."""
        for kind, count in wounds.items():
            setattr(self.state.scene.members[who].body, kind, count)

    def status_by_wounds(self, who: MemberId) -> int:
        """The status that a member's wounds alone would give it."""
        view = self.view(who)
        return FIGHTING if sum(view.wounds.values()) < view.health else DOWN

    @abstractmethod
    def _member(self, sheet: AnySheet, side: SideId) -> Any:
        """The record for a sheet, waiting to arrive."""

    def _set_options(self) -> None:
        """Copy the rule set's own options, if it has any, into the scene."""

    def _lay_out_sides(self) -> None:
        scene = self.state.scene
        scene.max_turns = self.scenario.options.max_turns or MAX_TURNS
        scene.side_count = len(self.scenario.sides)
        side_record, choice_record = type(scene.sides[0]), type(self.state.sealed[0])
        scene.sides = [
            side_record(key=roller_key(side.name), team=team, survive=side.survive or 0, goal=side.goal or 0)
            for side, team in zip(self.scenario.sides, self.scenario.teams(), strict=True)
        ]
        self.state.sealed = [choice_record() for _ in scene.sides]

    def _lay_out_ground(self) -> None:
        """Unless it is given, the ground reaches a turn's movement past where anyone starts."""
        if self.is_mapped:
            starts = [sheet.position for side in self.scenario.sides for sheet in side.members if sheet.position]
            low, high = self.scenario.bounds or around(starts, self.PACE)
            self.state.scene.bounds = Bounds(*(self.GRAIN * each for each in (*low, *high)))

    def _add_member(self, sheet: AnySheet, side: SideId) -> None:
        scene, names = self.state.scene, self.names
        member, earlier = self._member(sheet, side), scene.members[: scene.member_count]
        start_boosts(member, sheet.starting_boosts, max(sheet.arrives, scene.turn))
        if self.is_mapped != (sheet.position is not None):
            member.x, member.y = self._place_to_arrive(earlier, side) if self.is_mapped else (0, 0)
        if self.is_mapped:
            take_in(scene.bounds, member.x, member.y)
        scene.members = [*earlier, member]
        scene.member_count += 1
        self.sheets.append(sheet)
        self._list_resistances(sheet)
        self.names = Names(
            names.sides,
            (*names.members, sheet.name),
            (*names.actions, tuple(action.name for action in sheet.usable_actions)),
            (*names.boosts, tuple(boost.name for boost in sheet.paid_boosts)),
        )

    def _place_to_arrive(self, earlier: Sequence[Any], side: SideId) -> tuple[int, int]:
        """The nearest free spot to the first of a side, and of those the farthest from its enemies."""
        x, y = next((each.x, each.y) for each in earlier if each.side == side)
        others = [(each.x, each.y) for each in earlier if each.side != side] or [(x, y)]
        room = range(-isqrt(len(earlier)) - 1, isqrt(len(earlier)) + 2)
        spots = [(x + across * self.GRAIN, y + along * self.GRAIN) for across in room for along in room]
        spots.sort(
            key=lambda at: (
                not is_inside(self.state.scene.bounds, *at),
                round(dist(at, (x, y)) / self.GRAIN),
                -dist(at, others[0]),
            )
        )
        return next(at for at in spots if all(dist(at, (each.x, each.y)) >= self.GRAIN for each in earlier))

    def _list_resistances(self, newcomer: AnySheet) -> None:
        """Number the pools that resist the newcomer's powers, and give each member its dice in them."""
        members, known = self.state.scene.members, len(self._resists)
        for written, action in zip(newcomer.usable_actions, members[-1].actions, strict=False):
            if written.resisted_by:
                action.resisted_by = self._resists.setdefault(written.resisted_by, len(self._resists) + 1)
        if len(self._resists) > MAX_RESISTS:
            raise AntagonistError(f"The powers in a fight can be resisted by at most {MAX_RESISTS} different pools.")
        for who in range(0 if len(self._resists) > known else len(members) - 1, len(members)):
            for pool, place in self._resists.items():
                members[who].resists[place] = self.sheets[who].resistance(pool)

    def _brief(self) -> None:
        brief_everyone(self.state.scene, self.lineup(), self.directions)

    def _tag_bits(self, tags: Iterable[str]) -> int:
        return sum({1 << self._tags.setdefault(tag, len(self._tags)) for tag in tags})


def powers_of(sheets: Sequence[Sheet]) -> list[dict[str, Any]]:
    """The powers that some sheets have, as a saved fight keeps them, so that no later change to a file alters it."""
    catalogue = {power.name: power for sheet in sheets for power in sheet.catalogue}
    granted = {power.name for sheet in sheets for power in sheet.grant.powers}
    # A Discipline of the user's own is a known trait only through its powers.
    rated = {name for sheet in sheets for name in sheet.traits if name not in sheet.OTHER_TRAITS}
    return [power.given() for name, power in catalogue.items() if name in granted or power.discipline in rated]


def member_fields(
    sheet: AnySheet, side: SideId, tag_bits: TagBits, base: list[int], added: AddedStats[AnySheet]
) -> dict[str, Any]:
    """`base` has the rule set's own stats, which come before POOLS, and `added` gives what a boost adds to them.

    Boosts that are always on are folded into the member's stats.
    """
    pools = [action.rolled for action in sheet.usable_actions]
    unused = [0] * (MAX_ACTIONS - len(pools))

    def stats_added(adds: Mapping[str, int], claws: int = 0) -> list[int]:
        shared = (claws, adds.get("senses", 0), adds.get("resistance", 0))
        return [*added(sheet, adds), *(pool.added_by(adds) for pool in pools), *unused, *shared]

    def claws_of(boost: Boost) -> int:
        return sheet.DAMAGE_TYPES.index(boost.claws) + 1 if boost.claws else 0

    claws = max((claws_of(boost) for boost in sheet.all_boosts if boost.always_on), default=0)
    stats = [*base, *(pool.dice(sheet.ratings) for pool in pools), *unused, claws, 0, 0]
    boosts = [
        BoostRecord(
            lasts=boost.lasts or 0,
            is_form=int(boost.form),
            once=int(boost.once or boost.starts_on),
            weak_to=tag_bits(boost.weak_to),
            takes=(None, "simple", "action").index(boost.takes),
            cost=as_purse(sheet.purse, boost.cost),
            adds=stats_added(boost.adds, claws_of(boost)),
        )
        for boost in sheet.paid_boosts
    ]
    is_vampire = getattr(sheet, "kind", None) == "vampire"
    return {
        "key": roller_key(sheet.name),
        "side": side,
        "arrives": sheet.arrives,
        "surprised": int(sheet.surprised),
        "cover": sheet.cover,
        "dodge": DERIVED if sheet.dodge is None else sheet.dodge,
        "weak_to": tag_bits(
            (*sheet.weak_to, *(tag for each in sheet.all_boosts if each.always_on for tag in each.weak_to))
        ),
        "immune_to": tag_bits(sheet.immune_to) | _ONLY_AGAINST["the living" if is_vampire else "vampires"],
        "concealment": max((action.concealment for action in sheet.usable_actions), default=0),
        "purse": as_purse(sheet.purse, sheet.purse),
        "stats": [own + more for own, more in zip(stats, stats_added(sheet.standing_adds), strict=True)],
        "action_count": len(sheet.usable_actions),
        "boost_count": len(boosts),
        "boosts": boosts or [BoostRecord()],
    }


def action_fields(sheet: Sheet, action: BaseAction, tag_bits: TagBits) -> dict[str, Any]:
    """The fields of an action's record that every rule set fills in alike."""
    return {
        "tags": tag_bits(action.tags) | _ONLY_AGAINST[action.against],
        "drain": action.drain,
        "needs_hold": int(getattr(action, "needs_hold", False)),
        "uses": UNLIMITED if action.uses is None else action.uses,
        "has_cost": int(any(action.cost.values())),
        "cost": as_purse(sheet.purse, action.cost),
    }
