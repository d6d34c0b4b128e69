"""What the Storyteller sees, and the far smaller part of it that players may."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, count
from typing import Any

from planner.core.bounds import Corners
from planner.core.events import MemberView
from planner.core.questions import Question
from planner.core.state import NOBODY, MemberId
from planner.direction.direction import Direction
from planner.table.play import Play
from planner.table.position import Line, Step, why_set_aside
from planner.table.telling import is_out_of_sight, looks
from planner.table.vetoes import move_told

_MOST_LINES = 120
_BIG_FIGHT = 10
_ROUND_STARTS = ("turn", "round")

Recent = list[tuple[Step, Line, bool]]
"""Each line with its step, and whether it is fresh."""


@dataclass(frozen=True)
class Told:
    type: str
    text: str
    is_fresh: bool
    reason: str = ""
    npc: str | None = None
    """Whose move it tells of, if that can be vetoed."""
    step: int = 0
    fiction: str = ""


@dataclass(frozen=True)
class Seat:
    name: str
    badge: str
    """Stands for it on a map."""
    status: str
    at: tuple[float, float] | None
    is_up: bool
    state: str = ""
    """How hurt it looks, for those who may not see its sheet."""
    sheet: MemberView | None = None
    standing: str = ""
    note: str = ""
    is_person: bool = False


@dataclass(frozen=True)
class SideView:
    name: str
    seats: list[Seat]
    policy: str = ""
    direction: Direction | None = None


@dataclass(frozen=True)
class PlayersView:
    title: str
    turn: int
    phase: str
    up: str | None
    marks: dict[str, str]
    unit: str
    sides: list[SideView]
    told: list[Told]
    links: list[list[str]]
    bounds: Corners | None
    is_on_a_grid: bool
    rounds: dict[str, list[list[str]]]
    """The links of each round of the latest turn that has any."""


@dataclass(frozen=True)
class TableView(PlayersView):
    revision: int = 0
    ending: str = ""
    skirmishes: list[dict[str, Any]] = field(default_factory=list)
    whole: str | None = None
    set_aside: str = ""
    """Why play does not go on here, if it does not."""
    question: Question | None = None
    pauses: bool = False
    can_undo: bool = False
    can_redo: bool = False
    is_big: bool = False
    plan: list[list[str]] = field(default_factory=list)
    """Links that the AI means to make in this round."""


def table_view(play: Play) -> TableView:
    """All that the Storyteller's page or terminal shows."""
    fight, position, history, question = play.fight, play.position, play.history, play.question
    recent, up, lineup = _recent(history.head), _who_is_up(play), fight.lineup()
    sides = [
        SideView(
            side,
            [_seat(play, who, view, up, position.notes.get(view.name, "")) for who, view in members],
            position.policies[side],
            lineup.present(index, fight.directions[index]),
        )
        for index, (side, members) in enumerate(_by_side(play).items())
    ]
    told = [
        Told(line.type, line.text, is_fresh, line.reason, _vetoable(line, step), step.number, line.fiction)
        for step, line, is_fresh in recent
    ]
    links, plan = _this_round(history.head)
    return TableView(
        **_open_to_all(play),
        revision=history.revision,
        ending=next((line.text for _, line, _ in recent if line.type == "end"), ""),
        skirmishes=position.skirmishes,
        whole=position.whole,
        set_aside=why_set_aside(position) if position.is_set_aside else "",
        up=up,
        sides=sides,
        told=told,
        links=links,
        question=question,
        pauses=position.pauses,
        can_undo=history.can_undo,
        can_redo=history.can_redo,
        is_big=sum(side.count for side in fight.state.scene.sides) > _BIG_FIGHT,
        plan=[link for link in plan if link not in links],
    )


def players_view(play: Play) -> PlayersView:
    """Built only from what is open to players, so that a page cannot leak the rest."""
    position, recent, up = play.position, _recent(play.history.head), _who_is_up(play)

    def seats(members: list[tuple[int, MemberView]]) -> Iterator[Seat]:
        for who, view in members:
            if view.name in position.shown:
                yield _seat(play, who, view, up)
            elif view.status != "waiting" and view.name not in position.unseen:
                is_hidden = is_out_of_sight(play.fight, position, view.name)
                yield _from_outside(play, who, replace(view, at=None) if is_hidden else view)

    return PlayersView(
        **_open_to_all(play),
        up=up,
        sides=[SideView(side, shown) for side, members in _by_side(play).items() if (shown := list(seats(members)))],
        told=[
            Told(line.type, line.for_players, is_fresh, fiction=line.fiction)
            for _, line, is_fresh in recent
            if line.for_players
        ],
        links=_this_round(play.history.head)[0],
    )


def on_the_map(sides: Sequence[SideView]) -> list[tuple[Seat, int, tuple[float, float]]]:
    """Each fighter that has a position, with its side's number and that position."""
    return [(s, n, s.at) for n, side in enumerate(sides) for s in side.seats if s.at and s.status == "fighting"]


@lru_cache(maxsize=16)
def badges(names: tuple[str, ...]) -> list[str]:
    """A few characters for each name, all different. A newcomer changes nobody else's."""
    found: dict[str, str] = {}
    for name in names:
        badge = next(each for each in _short_for(name) if each.casefold() not in found)
        found[badge.casefold()] = badge
    return list(found.values())


def _short_for(name: str) -> Iterable[str]:
    *parts, last = name.split() or ["?"]
    parts = parts[1:] if parts[1:] and parts[0].casefold() == "the" else parts
    if parts and last.isdecimal():
        shorts = [parts[0][0] + last[:3], *(parts[0][0] + letter + last[:2] for letter in "".join(parts)[1:])]
    else:
        shorts = [parts[0][0] + last[0] if parts else last[:2], last[:3], *(last[0] + each for each in last[2:])]
    return chain(shorts, (f"{last[0]}{number}" for number in count(2)))


def _open_to_all(play: Play) -> dict[str, Any]:
    fight = play.fight
    return {
        "title": play.history.scenario.name,
        "turn": max(fight.turn, 1),
        "phase": fight.phase_name if fight.pending else "",
        "marks": dict(fight.MARKS),
        "unit": fight.UNIT,
        "bounds": fight.bounds if fight.is_mapped else None,
        "is_on_a_grid": fight.IS_ON_A_GRID,
        "rounds": _rounds(play.history.head),
    }


def _by_side(play: Play) -> dict[str, list[tuple[int, MemberView]]]:
    views = list(enumerate(map(play.fight.view, range(len(play.fight.sheets)))))
    return {side: [(who, view) for who, view in views if view.side == side] for side in play.fight.names.sides}


def _from_outside(play: Play, who: MemberId, view: MemberView) -> Seat:
    standing = play.fight.standing(who) if view.status == "fighting" else ""
    return Seat(
        view.name, badges(play.fight.names.members)[who], view.status, view.at, False, looks(view), standing=standing
    )


def _seat(play: Play, who: MemberId, view: MemberView, up: str | None, note: str = "") -> Seat:
    is_person = view.name in play.position.people
    return replace(_from_outside(play, who, view), is_up=view.name == up, sheet=view, note=note, is_person=is_person)


def _who_is_up(play: Play) -> str | None:
    who, question = play.fight.state.scene.ask.member, play.question
    if play.position.is_set_aside or play.is_sealed:
        return None
    if question and question.member:
        return question.member
    return play.fight.names.members[who] if play.fight.pending and who != NOBODY else None


def _vetoable(line: Line, step: Step) -> str | None:
    return line.member if move_told(line, step) else None


def _recent(head: Step) -> Recent:
    """The lines of this turn and the last. Fresh ones are those since the latest thing that a person did."""
    found: Recent = []
    step: Step | None = head
    is_fresh = True
    while step and (is_fresh or (len(found) < _MOST_LINES and step.turn >= head.turn - 1)):
        found += [(step, line, is_fresh) for line in reversed(step.lines)]
        is_fresh = is_fresh and not (found and step.is_undoable) and len(found) < 10 * _MOST_LINES
        step = step.parent
    return found[::-1]


def _this_round(head: Step) -> tuple[list[list[str]], list[list[str]]]:
    """Who has acted on whom in the latest round that has any such links, and each side's latest plan for this one."""
    links, plans, is_this_round = list[list[str]](), dict[str, list[list[str]]](), True
    step: Step | None = head
    while step and step.turn >= head.turn - 1:
        for line in reversed(step.lines):
            links += [link for link in line.links if link not in links]
            is_this_round &= line.type not in _ROUND_STARTS
            if links and line.type in _ROUND_STARTS:
                return links, [link for plan in plans.values() for link in plan]
        if is_this_round and step.move.get("plan"):
            plans.setdefault(step.move["side"], step.move["plan"])
        step = step.parent
    return links, [link for plan in plans.values() for link in plan]


def _rounds(head: Step) -> dict[str, list[list[str]]]:
    steps = [head]
    while steps[-1].parent and steps[-1].parent.turn >= head.turn - 2:
        steps.append(steps[-1].parent)
    turns: dict[int, dict[str, list[list[str]]]] = {}
    name = "Declared"
    for line in (line for step in reversed(steps) for line in step.lines):
        name = line.text.rstrip(":") if line.type in ("round", "slot") else "Declared" if line.type == "turn" else name
        for link in line.links:
            turns.setdefault(line.turn, {}).setdefault(f"Turn {line.turn}: {name.lower()}", []).append(link)
    return turns[max(turns)] if turns else {}
