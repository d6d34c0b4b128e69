"""What `balance`, `compare`, `stress` and `night` find. Chances are fractions, and intervals are 95% intervals."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import TYPE_CHECKING, Any

from planner.analysis.planning.samples import Difference, PartyOdds
from planner.analysis.results import Interval, Odds
from planner.core.events import StudySummary
from planner.model.scenario import Scenario

if TYPE_CHECKING:
    from planner.analysis.planning.samples import Sample


@dataclass(frozen=True, kw_only=True)
class Finding:
    scenario: str
    party: str
    verdict: str
    play: str
    """How the party plays in any figure that does not say: "expert", "typical" or "casual"."""
    skill: float
    """That of typical play."""
    odds: Odds
    """As from `simulate`, for the fight that the verdict is about."""
    study: StudySummary | None
    """Of that fight."""
    not_modelled: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """By member, or by imported file: what is on a sheet and has no effect on a fight."""
    interrupted: bool
    seed: int
    policies: dict[str, str]
    options: dict[str, Any]
    version: str
    _sample: "Sample" = field(repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        """The result as the command prints it with `--json`."""
        document: dict[str, Any] = _as_data(self)
        return document


@dataclass(frozen=True)
class Target:
    win: float | None = None
    max_death: float | None = None
    turns: float | None = None


@dataclass(frozen=True)
class Offer:
    shape: str
    roster: tuple[str, ...]
    """The enemies, in words."""
    expert: PartyOdds | None
    typical: PartyOdds | None
    casual: PartyOdds | None
    """Any of these is None only if the run was interrupted."""
    misses: tuple[str, ...]
    """Which of "win", "max_death", "turns" and "stalemate" it fails on."""
    left_out: tuple[str, ...]
    """The named enemies that it does without."""
    scenario: Scenario = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class Balance(Finding):
    """Its own figures are those of the first offer, which keeps the cast unless the request says otherwise."""

    target: Target
    reached: bool
    loosened: bool
    """Counts and small changes to pools could not reach the target, so Health and larger changes were let in."""
    win: float
    interval: Interval
    death: float
    death_interval: Interval
    turns: float
    offers: tuple[Offer, ...]


@dataclass(frozen=True)
class Build:
    name: str
    expert: PartyOdds | None
    typical: PartyOdds | None
    casual: PartyOdds | None
    """Any of these is None only if the run was interrupted."""
    scenario: Scenario = field(repr=False)


@dataclass(frozen=True)
class Gap(Difference):
    build: str
    against: str
    reaches_nothing: bool
    """Whether the two builds differ in nothing that a fight reads."""


@dataclass(frozen=True, kw_only=True)
class Comparison(Finding):
    builds: tuple[Build, ...]
    """From the best."""
    differences: tuple[Gap, ...]
    """Each build against each that was given before it."""


@dataclass(frozen=True)
class Limit:
    """How many of one enemy the party can take."""

    enemy: str
    shape: str
    temperament: str
    expert: int
    typical: int
    casual: int
    """The most that it beats at least half of the time."""
    most_tried: int
    at_limit: PartyOdds | None
    past_limit: PartyOdds | None


@dataclass(frozen=True)
class Edge(Difference):
    """One advantage of the nemesis, and what the party gains when it is taken away, after those before it."""

    edge: str
    fact: str
    weakness: str
    without: PartyOdds


@dataclass(frozen=True)
class Nemesis:
    roster: tuple[str, ...]
    cost: int
    party_cost: int
    expert: PartyOdds | None
    typical: PartyOdds | None
    casual: PartyOdds | None
    weakness: str | None
    """The party's, which it uses most. None if no edge of its own clearly matters."""
    why: str
    edges: tuple[Edge, ...]
    rosters_tried: int
    scenario: Scenario = field(repr=False)


@dataclass(frozen=True)
class Reliance:
    member: str
    drops_first: float
    """Those who drop in the same turn share the fight."""
    down: float
    without: Difference | None
    """None for a party of one."""


@dataclass(frozen=True)
class Dot(Difference):
    member: str
    traits: tuple[str, ...]
    """One, or several that raise a derived value only together."""
    cost: int | None
    """None if the cost table does not sell it."""


@dataclass(frozen=True)
class Purchase(Difference):
    member: str
    dots: dict[str, int]
    cost: int


@dataclass(frozen=True)
class Spending:
    experience: int
    """For each member."""
    purchases: tuple[Purchase, ...]
    together: Difference


@dataclass(frozen=True)
class Bout:
    """One of several fights in a row."""

    number: int
    win: float
    """The chance of winning this fight and all before it."""
    interval: Interval
    death: float
    """The chance of having lost a member by its end."""
    left: dict[str, float]
    """The share of Health and of each reserve that a winning party has left."""
    runs: int


@dataclass(frozen=True, kw_only=True)
class Stress(Finding):
    """A part that an interrupted run did not reach is empty, or None."""

    expert: PartyOdds | None
    typical: PartyOdds | None
    casual: PartyOdds | None
    yardstick: tuple[str, ...]
    """If the fight is too one-sided to show what a member or a dot is worth: the enemy that took its place."""
    yardstick_odds: PartyOdds | None
    """The odds from which `members`, `dots` and `spending` are differences."""
    gauntlet: tuple[Limit, ...]
    nemesis: Nemesis | None
    members: tuple[Reliance, ...]
    dots: tuple[Dot, ...]
    spending: Spending | None
    in_a_row: tuple[Bout, ...]


@dataclass(frozen=True)
class Standing:
    """How one of the party comes to a fight, on average."""

    out: float
    """The chance that it is down, in torpor or dead already."""
    left: dict[str, float]
    """Its empty boxes, its reserves and any Hunger."""
    fresh: dict[str, int]
    """The same, as its sheet has them."""


@dataclass(frozen=True)
class Encounter:
    """One fight of a night. Its odds are for the parties that reach it, and are None if none does."""

    name: str
    before: str
    """What the party does on the way to it."""
    reach: float
    win: float | None
    ends_here: float
    """The share of all nights."""
    party: dict[str, Standing]
    expert: PartyOdds | None
    typical: PartyOdds | None
    casual: PartyOdds | None
    roster: tuple[str, ...]
    misses: tuple[str, ...]
    """These two are as for an Offer, if the night was balanced."""
    study: StudySummary | None
    scenario: Scenario = field(repr=False)


@dataclass(frozen=True)
class NightOdds:
    win: float
    """The chance of winning every fight."""
    interval: Interval
    death: float
    death_interval: Interval
    turns: float
    rolls: float
    """These two add up the means of its fights."""
    runs: int


@dataclass(frozen=True, kw_only=True)
class Night(Finding):
    """Its `odds` are those of the fight that ends the most nights."""

    win: float
    interval: Interval
    death: float
    death_interval: Interval
    expert: NightOdds
    typical: NightOdds
    casual: NightOdds
    target: float | None
    reached: bool | None
    """Both are None unless the night was balanced."""
    encounters: tuple[Encounter, ...]


def _as_data(value: Any) -> Any:
    if is_dataclass(value):
        given = ((each.name, getattr(value, each.name)) for each in fields(value) if each.repr)
        return {name: _as_data(each) for name, each in given}
    if isinstance(value, dict):
        return {key: _as_data(each) for key, each in value.items()}
    return list(map(_as_data, value)) if isinstance(value, tuple) else value
