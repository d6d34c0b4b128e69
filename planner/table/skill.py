"""Estimating a table's skill from the choices that people made in its saved fights."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from planner.analysis.intervals import wilson
from planner.analysis.planning.party import party_sides
from planner.analysis.planning.plays import POLICY_FOR, TYPICAL
from planner.analysis.results import Interval
from planner.core.policy import find_policy
from planner.core.records import from_document
from planner.errors import AntagonistError, SaveError, find_name
from planner.rules.registry import lay_out
from planner.table.history import History, path_of
from planner.table.shelf import Shelf
from planner.words import counted, listed

# More would narrow the range by little, and a table's latest fights say the most about it.
_ENOUGH_MOVES = 400
_FEWEST_MOVES = 10


@dataclass(frozen=True)
class Skill:
    skill: float
    """The share of the telling moves that were good ones."""
    interval: Interval
    moves: int
    """The telling ones: those in which the obvious move was not a good one."""
    fights: tuple[str, ...]
    unreadable: tuple[str, ...]

    def __str__(self) -> str:
        low, high = self.interval
        unreadable = f" {listed(self.unreadable)} could not be opened." * bool(self.unreadable)
        return (
            f"Your table's skill is about {self.skill:.2f}, and very likely between {low:.2f} and {high:.2f}. "
            f"That is from {counted(self.moves, 'telling move')} in {counted(len(self.fights), 'saved fight')}."
        ) + unreadable

    def to_json(self) -> dict[str, Any]:
        """The estimate as `skill --json` prints it."""
        return asdict(self)


def estimate_skill(names: Sequence[str] = ()) -> Skill:
    """From these saved fights, or else the latest. Raises AntagonistError if they show too little."""
    saved = Shelf().names()
    moves, fights, unreadable = list[bool](), [], []
    for name in dict.fromkeys(find_name(each, saved, "saved fight") for each in names) or saved:
        if not names and len(moves) >= _ENOUGH_MOVES:
            break
        try:
            own = list(judged_moves(History.opened(path_of(name))))
        except SaveError:
            unreadable.append(name)
            continue
        moves += own
        fights += [name] * bool(own)
    if len(moves) < _FEWEST_MOVES:
        raise AntagonistError(
            f"Your saved fights hold {counted(len(moves), 'telling move')} by players, and an estimate of skill "
            f"needs {_FEWEST_MOVES}. Play a fight or two at the table first."
        )
    share = round(sum(moves) / len(moves), 2)
    return Skill(share, wilson(sum(moves), len(moves)), len(moves), tuple(fights), tuple(unreadable))


def judged_moves(history: History) -> Iterator[bool]:
    """Whether each telling move of the party's was good. Moves that were undone, or left to the AI, do not count."""
    scenario = history.scenario
    party, judge = {side.name for side in party_sides(scenario)}, None
    for step in history.head.timeline():
        entered = step.move.get("entered")
        if not (step.parent and entered and step.move.get("side") in party) or entered["is_delegated"]:
            continue
        fight = lay_out(scenario, history.seed)
        fight.restore(step.parent.position.fight)
        people = [who for who in fight.editor.choosers() if fight.names.members[who] in step.parent.position.people]
        choice = from_document(type(fight.state.sealed[0]), step.move["choice"])
        if judge := judge or find_policy(POLICY_FOR[TYPICAL], scenario.rules).judge:
            yield from judge(fight.decision(explain=False), choice, people)
