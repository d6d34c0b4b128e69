"""A scenario that has been read and checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from planner.errors import find_name
from planner.rules.bounds import Corners
from planner.rules.briefing import Muster, problems_in
from planner.rules.directions import Direction
from planner.rules.keys import Problem
from planner.rules.limits import MAX_NAME
from planner.rules.sheets import Options, Sheet
from planner.rules.temperaments import TEMPERAMENTS, Temperament, unknown_temperament


@dataclass(frozen=True)
class Side:
    name: str
    members: tuple[Sheet, ...]
    players: bool = False
    policy: str | None = None
    team: str | None = None
    goal: int | None = None
    survive: int | None = None
    direction: Direction = field(default_factory=Direction)


@dataclass(frozen=True)
class Scenario:
    name: str
    rules: str
    options: Options
    sides: tuple[Side, ...]
    description: str = ""
    temperaments: Mapping[str, Temperament] = field(default_factory=dict)
    """The user's own."""
    bounds: Corners | None = None
    """The edge of the ground, if it was given."""

    def side_index(self, name: str) -> int:
        names = [side.name for side in self.sides]
        return names.index(find_name(name, names, "side"))

    def without_policies(self) -> "Scenario":
        return replace(self, sides=tuple(replace(side, policy=None) for side in self.sides))

    def with_direction(self, index: int, direction: Direction) -> "Scenario":
        sides = (replace(side, direction=direction) if n == index else side for n, side in enumerate(self.sides))
        return replace(self, sides=tuple(sides))

    def muster(self) -> Muster:
        sides = [index for index, side in enumerate(self.sides) for _ in side.members]
        sheets = [sheet for side in self.sides for sheet in side.members]
        return Muster([side.name for side in self.sides], self.teams(), sides, sheets, self.temperaments)

    def direction_of(self, side: Side) -> Direction:
        return self.muster().present(self.side_index(side.name), side.direction)

    def direction_problems(self) -> Iterator[Problem]:
        for name, temperament in self.temperaments.items():
            if name in TEMPERAMENTS:
                yield Problem(("temperaments", name), "is built in. Give your own another name.")
            elif problem := unknown_temperament(temperament.like, {}):
                yield Problem(("temperaments", name, "like"), problem)
        for index, side in enumerate(self.sides):
            for where, message in problems_in(self.muster(), index, side.direction):
                yield Problem((f'side "{side.name}"', *where), message)

    def teams(self) -> list[int]:
        """Each side's team, numbered by the first side that is on it."""
        labels = [side.team.casefold() if side.team else index for index, side in enumerate(self.sides)]
        return [labels.index(label) for label in labels]


def skirmish_name(whole: str, number: int) -> str:
    ending = f", skirmish {number}"
    return whole[: MAX_NAME - len(ending)].strip() + ending
