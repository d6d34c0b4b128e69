"""What `simulate`, `solve` and `split` report. Chances are fractions, and intervals are 95% intervals."""

from dataclasses import asdict, dataclass
from typing import Any

from planner.core.events import StudySummary
from planner.model.scenario import Scenario
from planner.words import listed, percent

Interval = tuple[float, float]


@dataclass(frozen=True)
class Cost:
    """What a fight takes from some members in all, on average."""

    wounds: float
    """The boxes that are still marked at its end."""
    willpower: float
    blood: float
    blood_name: str
    """The rule set's word: Vitae or Blood that is spent, or Hunger that is gained."""

    def __str__(self) -> str:
        amounts = {"Health": self.wounds, "Willpower": self.willpower, self.blood_name: self.blood}
        return listed(f"{round(each)} {name}" for name, each in amounts.items() if round(each) > 0) or "next to nothing"


@dataclass(frozen=True)
class SideOdds:
    win: float
    interval: Interval
    value: float
    """As `solve` counts it: a win is 1, and a mutual result or a stalemate a half."""
    value_interval: Interval
    put_out: float
    """The chance that at least one of its members ends down or dead."""
    cost: Cost


@dataclass(frozen=True)
class MemberOdds:
    side: str
    down: float
    """Includes the dead."""
    dead: float
    as_good_as_dead: float
    """Down but not dead, on a side that lost."""
    fled: float
    down_interval: Interval
    dead_interval: Interval


@dataclass(frozen=True)
class Length:
    mean: float
    median: int
    middle_80: tuple[int, int]
    """Four fights in five take from this many turns to that many."""


@dataclass(frozen=True)
class Odds:
    """Chances are fractions, and intervals are 95% Wilson intervals."""

    scenario: str
    fights: int
    sides: dict[str, SideOdds]
    mutual: float
    mutual_interval: Interval
    stalemate: float
    stalemate_interval: Interval
    cut_off: float
    """The part of `stalemate` that the turn limit ended while the fight was still being decided."""
    turns: Length
    rolls: float
    """The mean count of rolls or throws in a fight."""
    members: dict[str, MemberOdds]
    study: StudySummary | None
    """None if no side played by a study."""
    seconds: float
    """Spent on the fights counted, without loading, compiling or studying."""
    stopped_by: str
    """What ended the run: "fights", "precision" or "interrupt"."""
    seed: int
    policies: dict[str, str]
    options: dict[str, Any]
    version: str

    def to_json(self) -> dict[str, Any]:
        """The odds as `simulate --json` prints them."""
        return asdict(self)


def cut_off_note(share: float, bound: str = "") -> str:
    """A sentence to go after any figure that a turn limit has bent, with its leading space."""
    how_many = bound + percent(share) if share >= 0.001 else "a few"
    return f" The turn limit cut off {how_many} of the fights, which count as stalemates." if share else ""


@dataclass(frozen=True)
class Solved:
    scenario: str
    value: dict[str, float]
    """By side. A win is 1, a loss 0, and anything else a half."""
    states: int
    seconds: float
    policies: dict[str, str]
    options: dict[str, Any]
    version: str
    study: StudySummary | None

    def to_json(self) -> dict[str, Any]:
        """The value as `solve --json` prints it."""
        return asdict(self)


@dataclass(frozen=True)
class Skirmish:
    scenario: Scenario
    strength: dict[str, float]
    """The share of each side's strength that is here."""
    odds: Odds | None = None

    @property
    def members(self) -> list[str]:
        return [sheet.name for side in self.scenario.sides for sheet in side.members]

    def to_json(self) -> dict[str, Any]:
        """Its part of what `split --json` prints."""
        return {
            "name": self.scenario.name,
            "members": self.members,
            "sides": {side.name: [sheet.name for sheet in side.members] for side in self.scenario.sides},
            "strength": self.strength,
            "odds": self.odds and self.odds.to_json(),
        }


@dataclass(frozen=True)
class Split:
    scenario: str
    max_size: int
    skirmishes: tuple[Skirmish, ...]
    seed: int
    policies: dict[str, str]
    options: dict[str, Any]
    version: str

    def to_json(self) -> dict[str, Any]:
        """The skirmishes as `split --json` prints them."""
        return vars(self) | {"skirmishes": [skirmish.to_json() for skirmish in self.skirmishes]}
