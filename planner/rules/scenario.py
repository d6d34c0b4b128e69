"""A scenario that has been read and checked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from planner.errors import find_name
from planner.rules.directions import Direction, Temperament
from planner.rules.sheets import Options, Problem, Sheet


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

    def side_index(self, name: str) -> int:
        names = [side.name for side in self.sides]
        return names.index(find_name(name, names, "side"))

    def without_policies(self) -> "Scenario":
        return replace(self, sides=tuple(replace(side, policy=None) for side in self.sides))

    def direction_of(self, side: Side) -> Direction:
        """Without what names a member who is not in this fight."""
        return side.direction

    def direction_problems(self) -> Iterator[Problem]:
        for side in self.sides:
            for where, message in side.direction.problems_with(self.temperaments):
                yield Problem((f'side "{side.name}"', *where), message)

    def teams(self) -> list[int]:
        """Each side's team, numbered by the first side that is on it."""
        labels = [side.team.casefold() if side.team else index for index, side in enumerate(self.sides)]
        return [labels.index(label) for label in labels]
