"""Turning a fight's events into the table's lines, with fiction for NPCs' moves and a summary of each turn."""

import re
import tomllib
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files

from planner import words
from planner.core.events import Cue, Decided, Event, MemberView
from planner.rules.common.fight import AnyFight
from planner.rules.registry import lay_out
from planner.table.history import History
from planner.table.position import Line, Position, Step

_PLACE = re.compile(r"\(-?[\d.]+, -?[\d.]+\)")
_OUT = {"dead": "is dead", "down": "is down", "fled": "has fled"}
_OUT_TOGETHER = {"dead": "are dead", "down": "are down", "fled": "have fled"}


def lines_of(events: Iterable[Event], unseen: Collection[str] = ()) -> list[Line]:
    """Players are told nothing of the `unseen`."""
    return [
        Line(
            *(event.type, event.turn, str(event), "" if member in unseen else event.for_players()),
            *(getattr(event, "reason", ""), member, [list(link) for link in event.links()]),
        )
        for event in events
        if not isinstance(event, Decided)
        for member in [getattr(event, "member", None) or getattr(event, "attacker", None)]
    ]


def lines_told(fight: AnyFight, history: History, step: Step, position: Position) -> Iterator[Line]:
    """What has happened in a fight since a step."""
    events = [event for event in fight.take_events() if not isinstance(event, Decided)]
    for place, (event, line) in enumerate(zip(events, lines_of(events, position.unseen), strict=True)):
        if step.turn and (line.type, line.turn) in (("turn", step.turn + 1), ("end", step.turn)):
            said = "\n".join(_summary(_as_the_turn_began(history, step), fight.members(), position.unseen))
            yield Line("summary", step.turn, said, said)
        if line.member and _PLACE.search(line.for_players) and is_out_of_sight(fight, position, line.member):
            line = replace(line, for_players="")
        cue = event.cue()
        is_told = cue and cue.member not in position.people
        yield replace(line, fiction=fiction_of(cue, fight, step.number + place)) if cue and is_told else line


def is_out_of_sight(fight: AnyFight, position: Position, name: str) -> bool:
    """Whether a member is hidden by a power, and is not one of the players' own."""
    if name in position.shown or not fight.is_mapped:
        return False
    hidden = fight.referee.gauges(fight.member_index(name)).get("hidden")
    return bool(hidden and hidden.value)


def looks(view: MemberView) -> str:
    """How hurt a member seems to those who cannot see its sheet."""
    share = _marked(view) / view.health
    return "unhurt" if share == 0 else "hurt" if share < 0.5 else "badly hurt"


def fiction_of(cue: Cue, fight: AnyFight, serial: int) -> str:
    """One of the phrases for a move. `serial` varies which."""
    phrases = _phrases()[_kind_of_use(cue, fight) if cue.kind == "use" else cue.kind]
    phrase = phrases[(zlib.crc32(cue.member.encode(errors="replace")) + serial) % len(phrases)]
    return phrase.format(who=cue.member, target=cue.target, action=cue.action)


@cache
def _phrases() -> dict[str, list[str]]:
    return tomllib.loads((files("planner.table") / "fiction.toml").read_text(encoding="utf-8"))


def _kind_of_use(cue: Cue, fight: AnyFight) -> str:
    sheet = fight.sheets[fight.member_index(cue.member)]
    action = next((each for each in sheet.usable_actions if each.name == cue.action), None)
    if not cue.target or cue.target == cue.member:
        return "alone"
    if effect := getattr(action, "effect", None):
        return str(effect) if effect in ("heal", "drain") else "power"
    if any(power.name == cue.action for power in sheet.grant.powers):
        return "power"
    # An action that does not say what it is could be anything.
    return action.weapon if action and "weapon" in action.model_fields_set else "attack"


def _as_the_turn_began(history: History, step: Step) -> dict[str, MemberView]:
    while step.parent and step.parent.turn == step.turn:
        step = step.parent
    fight = lay_out(history.scenario)
    fight.restore(step.position.fight)
    return {view.name: view for view in fight.members()}


def _marked(view: MemberView) -> int:
    return sum(view.wounds.values())


def _summary(before: dict[str, MemberView], members: Iterable[MemberView], unseen: Collection[str]) -> Iterator[str]:
    """Who went out, who was hurt and who is left. It has no figure from a sheet, so players may hear it."""
    seen = [view for view in members if view.status != "waiting" and view.name not in unseen]
    then = {view.name: before.get(view.name, view) for view in seen}
    out = {status: [v.name for v in seen if then[v.name].status != v.status == status] for status in _OUT}
    if fates := [
        f"{words.listed(names)} {(_OUT if len(names) == 1 else _OUT_TOGETHER)[status]}."
        for status, names in out.items()
        if names
    ]:
        yield " ".join(fates)
    standing = [view for view in seen if view.status == "fighting"]
    losses = {view.name: (_marked(view) - _marked(then[view.name])) / view.health for view in standing}
    hurt = sorted((view for view in standing if losses[view.name] > 0), key=lambda view: -losses[view.name])
    if hurt:
        worst, *rest = hurt
        others = words.listed(view.name for view in rest) if len(rest) < 4 else f"{len(rest)} others"
        also = f" {others} {'was' if len(rest) == 1 else 'were'} hit too." * bool(rest)
        yield f"{worst.name} was hit{' hardest' * bool(rest)}, and looks {looks(worst)}.{also}"
    elif not fates:
        yield "Nobody was hurt."
    counts = {side: sum(view.side == side for view in standing) for side in dict.fromkeys(v.side for v in seen)}
    left = (f"{count or 'none'} for {side}" for side, count in counts.items())
    yield f"Still fighting: {words.listed(left)}."
