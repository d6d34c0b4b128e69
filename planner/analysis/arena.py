"""Policies against each other. Each takes both sides of every scenario, on the same dice."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

from planner.analysis.intervals import wilson
from planner.analysis.odds import Interval, Odds
from planner.errors import AntagonistError
from planner.rules.own_policy import OwnPolicy
from planner.rules.scenario import Scenario
from planner.sim.playing import Cast
from planner.version import __version__

Entrant = str | OwnPolicy
Simulate = Callable[[Scenario, Cast], Odds]


@dataclass(frozen=True)
class Match:
    scenario: str | None
    """None for all the scenarios together."""
    policy: str
    against: str
    value: float
    """For `policy`. A win is 1, a loss 0, and anything else a half."""
    interval: Interval
    fights: int


@dataclass(frozen=True)
class Arena:
    matches: tuple[Match, ...]
    seed: int
    policies: tuple[str, ...]
    options: dict[str, dict[str, Any]]
    """By scenario."""
    version: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def hold_arena(scenarios: Sequence[Scenario], entrants: Sequence[Entrant], seed: int, simulate: Simulate) -> Arena:
    """If a run is interrupted, the matches that were finished are kept."""
    if not scenarios:
        raise AntagonistError("An arena needs a scenario.")
    for scenario in scenarios:
        if len(set(scenario.teams())) != 2:
            raise AntagonistError(f"{scenario.name} has more than two teams, so there is no swapping its sides.")
    names = [next(iter(Cast(scenarios[0], each, "").names.values())) for each in entrants]
    if len(set(names)) != len(names) or len(names) < 2:
        raise AntagonistError("An arena needs two or more policies, each named once.")
    matches: list[Match] = []
    for (policy, name), (other, against) in combinations(zip(entrants, names, strict=True), 2):
        own: list[Match] = []
        for scenario in scenarios:
            if (played := _play(scenario, policy, other, simulate)) is None:
                return _arena([*matches, *own], scenarios, names, seed)
            own.append(_match(scenario.name, name, against, *played))
        whole = _match(
            None, name, against, sum(each.value * each.fights for each in own), sum(each.fights for each in own)
        )
        matches += [*own, whole] if len(own) > 1 else own
    return _arena(matches, scenarios, names, seed)


def _play(scenario: Scenario, policy: Entrant, other: Entrant, simulate: Simulate) -> tuple[float, int] | None:
    """The points that `policy` scores, and the fights. None if interrupted."""
    points, fights, teams = 0.0, 0, scenario.teams()
    for team in sorted(set(teams)):
        seats = {side.name: policy if own == team else other for side, own in zip(scenario.sides, teams, strict=True)}
        odds = simulate(scenario, Cast(scenario, seats, ""))
        if odds.stopped_by == "interrupt":
            return None
        points += (odds.sides[scenario.sides[team].name].win + (odds.mutual + odds.stalemate) / 2) * odds.fights
        fights += odds.fights
    return points, fights


def _match(scenario: str | None, policy: str, against: str, points: float, fights: int) -> Match:
    # Draws, and uneven sides, can only make this interval too wide.
    return Match(scenario, policy, against, points / fights, wilson(points, fights), fights)


def _arena(matches: Sequence[Match], scenarios: Sequence[Scenario], names: Sequence[str], seed: int) -> Arena:
    options = {scenario.name: scenario.options.model_dump() for scenario in scenarios}
    return Arena(tuple(matches), seed, tuple(names), options, __version__)
