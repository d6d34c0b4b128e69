"""A scenario that has been read and checked."""

from dataclasses import dataclass, replace

from planner.errors import find_name
from planner.rules.sheets import Options, Sheet


@dataclass(frozen=True)
class Side:
    name: str
    members: tuple[Sheet, ...]
    players: bool = False
    policy: str | None = None
    team: str | None = None
    goal: int | None = None
    survive: int | None = None


@dataclass(frozen=True)
class Scenario:
    name: str
    rules: str
    options: Options
    sides: tuple[Side, ...]
    description: str = ""

    def side_index(self, name: str) -> int:
        names = [side.name for side in self.sides]
        return names.index(find_name(name, names, "side"))

    def without_policies(self) -> "Scenario":
        return replace(self, sides=tuple(replace(side, policy=None) for side in self.sides))

    def teams(self) -> list[int]:
        """Each side's team, numbered by the first side that is on it."""
        labels = [side.team.casefold() if side.team else index for index, side in enumerate(self.sides)]
        return [labels.index(label) for label in labels]
