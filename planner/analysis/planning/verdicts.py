"""The sentences that every verdict shares."""

from collections.abc import Mapping
from typing import Protocol

from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.samples import PartyOdds
from planner.words import counted, percent


class HasOdds(Protocol):
    @property
    def win(self) -> float: ...


def if_they_play(odds: Mapping[str, HasOdds | None], own: str, start: str = "That becomes") -> str:
    """What happens with each other kind of play, from the worst, as a sentence with its leading space."""
    others = [
        f"{percent(each.win, 0)} with {play} play" for play in PLAYS[::-1] if play != own and (each := odds[play])
    ]
    return f" {start} {' and '.join(others)}." if others else ""


def risk_of(odds: PartyOdds) -> str:
    """What a fight does to the party, as a sentence."""
    return (
        f"Someone is put out in {percent(odds.put_out, 0)} of fights, "
        f"and the party loses a character in {percent(odds.death, 0)}."
    )


def cost_of(odds: PartyOdds) -> str:
    """What a fight takes, of the evening and of the party, as a sentence."""
    length = f"{counted(round(odds.turns), 'turn')} and {counted(round(odds.rolls), 'roll')}"
    return f"It takes about {length}, and costs the party {odds.cost}."
