"""A run of fights, as the party sees it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from planner.analysis.intervals import Flags, lead_of, wilson, won_by
from planner.analysis.planning.party import party_names, party_sides, party_team
from planner.analysis.results import Cost, Interval, Odds
from planner.core.state import DEAD, DOWN, STALEMATE
from planner.jit.layout import Words
from planner.model.scenario import Scenario
from planner.sim import tally
from planner.sim.arrivals import Arrivals
from planner.sim.one_fight import Agents


@dataclass(frozen=True)
class PartyOdds:
    win: float
    interval: Interval
    death: float
    """The chance that at least one member of the party ends dead, or as good as dead."""
    death_interval: Interval
    turns: float
    fights: int
    policies: dict[str, str]
    cut_off: float
    """The share of the fights that the turn limit ended."""
    stalemate: float
    put_out: float
    """The chance that at least one member of the party ends down, in torpor or dead."""
    put_out_interval: Interval
    rolls: float
    cost: Cost


@dataclass(frozen=True)
class Difference:
    """In the party's chance to win, on the same dice."""

    change: float
    interval: Interval
    is_clear: bool
    """False when the interval holds 0: the two cannot be told apart."""


@dataclass(frozen=True, eq=False)
class Sample:
    """Arrays have a row for each fight and, where they are about members, a column for each."""

    scenario: Scenario
    agents: Agents
    odds: Odds
    endings: Words
    worn: Words
    """The state in which each fight left the party, if there are `arrivals`."""
    arrivals: Arrivals | None = None

    def __len__(self) -> int:
        return len(self.endings)

    @cached_property
    def in_party(self) -> Flags:
        names = party_names(self.scenario)
        return np.array([name in names for name in self.odds.members])

    @cached_property
    def won(self) -> Flags:
        return won_by(party_team(self.scenario), self.endings)

    @property
    def turns(self) -> Words:
        return self.endings[:, tally.TURNS]

    @property
    def is_down(self) -> Flags:
        return np.isin(self._of_members(tally.STATUS), (DOWN, DEAD))

    @property
    def left_on(self) -> Words:
        return self._of_members(tally.LEFT_ON)

    @property
    def losses(self) -> Words:
        """How many of the party ended dead, or as good as dead."""
        losses: Words = self._of_members(tally.LOST)[:, self.in_party].sum(axis=1)
        return losses

    def party_odds(self) -> PartyOdds:
        """The party's chances to win and to lose someone, with their intervals."""
        fights, wins, deaths = len(self), int(self.won.sum()), int(np.count_nonzero(self.losses))
        put_out = int(self.is_down[:, self.in_party].any(axis=1).sum())
        costs = [self.odds.sides[side.name].cost for side in party_sides(self.scenario)]
        sums: dict[str, Any] = {
            key: sum(getattr(each, key) for each in costs) for key in ("wounds", "willpower", "blood")
        }
        return PartyOdds(
            *(wins / fights, wilson(wins, fights), deaths / fights, wilson(deaths, fights)),
            *(float(self.turns.mean()), fights, self.agents.names, float(self.endings[:, tally.CUT_OFF].mean())),
            stalemate=float((self.endings[:, tally.OUTCOME] == STALEMATE).mean()),
            put_out=put_out / fights,
            put_out_interval=wilson(put_out, fights),
            rolls=self.odds.rolls,
            cost=replace(costs[0], **sums),
        )

    def against(self, other: "Sample") -> Difference:
        """How much more often the party wins here than in another sample, on the same dice."""
        change, (low, high) = lead_of(self.won, other.won)
        return Difference(change, (low, high), not low <= 0 <= high)

    def drops_first(self) -> NDArray[Any]:
        """For each member of the party. Those who drop in the same turn share the fight."""
        dropped_on = np.where(self.is_down, self.left_on, np.inf)[:, self.in_party]
        is_first = np.isfinite(dropped_on) & (dropped_on == dropped_on.min(axis=1, keepdims=True))
        shares: NDArray[Any] = (is_first / np.maximum(is_first.sum(axis=1, keepdims=True), 1)).mean(axis=0)
        return shares

    def _of_members(self, column: int) -> Words:
        return self.endings[:, tally.FIRST_MEMBER + column :: tally.MEMBER_WIDTH]
