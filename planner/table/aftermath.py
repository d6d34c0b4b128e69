"""What is taken away from a fight: its members as they now stand, and its log."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace

from planner.core import machine, state
from planner.core.bounds import Corners
from planner.core.state import MemberId
from planner.errors import AntagonistError
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet
from planner.rules.common.fight import AnyFight
from planner.rules.registry import lay_out
from planner.table.odds import Chances, sampled
from planner.table.play import Play
from planner.table.position import Line, Position

_MOST_TURNING_POINTS, _LEAST_SWING = 3, 0.08


def survivors(play: Play) -> Scenario:
    """Everyone who lived, with their wounds, their notes and what they have left.

    A side with nobody left is as it began, unless it is the party's: that one is empty. The description says so.
    """
    if play.position.skirmishes:
        raise AntagonistError("This fight has been split. Join its skirmishes first.")
    fight, position = play.copy_of_fight(), play.position
    fight.referee.land_what_is_waiting()
    began, sides = fight.scenario, list((alive := left_alive(fight)).sides)
    fates = {name: "Captured." if is_captured else "Left alive." for name, is_captured in fight.spared().items()}
    party, said = _party_of(play), [f"The survivors of {began.name}."]
    for index, side in enumerate(sides):
        if side.members:
            sides[index] = replace(
                side, members=tuple(_with_notes(each, side, position, fates) for each in side.members)
            )
        elif side.name in party:
            said.append(f"Nobody survived from {side.name}, so it is empty.")
        else:
            sides[index] = began.sides[index]
            said.append(f"Nobody survived from {side.name}, which is here at full strength.")
    return replace(alive, sides=tuple(sides), description=" ".join(said))


def left_alive(fight: AnyFight) -> Scenario:
    """Without the dead and the as good as dead, so a side may be empty."""
    scene = fight.state.scene
    sides = _sides_of(
        fight, lambda who: scene.members[who].body.status != state.DEAD and not machine.is_as_good_as_dead(scene, who)
    )
    return replace(fight.scenario, sides=tuple(sides), bounds=_bounds_now(fight))


def _party_of(play: Play) -> list[str]:
    """The players' sides, or else those in which people began the fight."""
    sides, people = play.history.scenario.sides, play.history.steps[0].position.people
    run = [side.name for side in sides if any(sheet.name in people for sheet in side.members)]
    return [side.name for side in sides if side.players] or run


def _with_notes(sheet: Sheet, side: Side, position: Position, fates: Mapping[str, str]) -> Sheet:
    note = " ".join(filter(None, (fates.get(sheet.name), position.notes.get(sheet.name))))
    is_shown, is_usually_shown = sheet.name in position.shown, side.players and sheet.name in position.people
    # One that is hidden must stay so, whoever runs it next.
    public = None if is_shown == is_usually_shown == side.players else is_shown
    return sheet.model_copy(update={"public": public} | ({"note": note} if note or sheet.note else {}))


def as_they_stand(fight: AnyFight, members: Collection[int]) -> Scenario:
    """A scenario of just these members, with their wounds and their places."""
    sides = _sides_of(fight, members.__contains__)
    return replace(fight.scenario, sides=tuple(side for side in sides if side.members), bounds=_bounds_now(fight))


def _bounds_now(fight: AnyFight) -> Corners | None:
    """Those that were given may have grown, by the Storyteller's rulings."""
    return fight.scenario.bounds and fight.bounds


def _sides_of(fight: AnyFight, is_kept: Callable[[int], bool]) -> list[Side]:
    kept = [who for who in range(len(fight.sheets)) if is_kept(who)]
    names, fresh = {fight.names.members[who].casefold() for who in kept}, lay_out(fight.scenario)
    for who in range(len(fresh.sheets), len(fight.sheets)):
        fresh.enlist(fight.sheets[who], fight.state.scene.members[who].side)
    sheets = {who: _sheet_now(fight, who, fresh.view(who).health) for who in kept}
    for who, sheet in sheets.items():
        if sheet.guards and sheet.guards.casefold() not in names:
            sheets[who] = sheet.model_copy(update={"guards": None})
    return [
        replace(
            side,
            members=tuple(sheets[who] for who in kept if fight.state.scene.members[who].side == index),
            direction=fight.directions[index],
        )
        for index, side in enumerate(fight.scenario.sides)
    ]


def _sheet_now(fight: AnyFight, who: MemberId, health: int) -> Sheet:
    sheet, view, keys = fight.sheets[who], fight.view(who), fight.carried_keys(who, health)
    if sheet.arrives > 1:
        keys["arrives"] = 1
    if sheet.surprised and view.status != "waiting":
        keys["surprised"] = False
    if view.at or sheet.position:
        keys["at"] = view.at
    changed: Sheet = sheet.model_copy(update=keys)
    return changed


def turning_points(play: Play, odds: Mapping[int, Chances | None]) -> list[str]:
    """The turns in which the party's odds moved the most, each with what happened in it."""
    fight, side = play.fight, (_party_of(play) or play.fight.names.sides)[0]
    chances = {turn: each.wins[side] for turn, each in odds.items() if each and not each.error}
    team = fight.scenario.teams()[fight.names.sides.index(side)]
    has_won = fight.state.scene.winner == team
    if fight.pending is None:
        chances[fight.turn + 1] = has_won
    swings = {turn: abs(chances[turn + 1] - chance) for turn, chance in chances.items() if turn + 1 in chances}
    steps = play.history.head.timeline()
    told = {line.turn: line.text.split("\n") for step in steps for line in step.lines if line.type == "summary"}
    points = []
    for turn in sorted(sorted(swings, key=lambda each: -swings[each])[:_MOST_TURNING_POINTS]):
        is_last = fight.pending is None and turn == fight.turn
        after = ("a win" if has_won else "no win") if is_last else sampled(chances[turn + 1])
        said = f"In turn {turn}, the odds for {side} went from {sampled(chances[turn])} to {after}."
        points += [" ".join([said, *told.get(turn, [""])[:-1]])] * (swings[turn] >= _LEAST_SWING)
    return points


def markdown_log(play: Play, odds: Mapping[int, Chances | None]) -> str:
    """`odds` has those at the start of each turn, as far as they are known."""
    scenario, parts = play.history.scenario, []
    parts += [f"# {_escaped(scenario.name)}", "", f"{scenario.rules.title()} rules, seed {play.history.seed}."]
    for step in play.history.head.timeline():
        for log in step.move.get("logs", ()):
            parts += [
                "",
                f"## {_escaped(log['name'])}",
                "",
                *_logged([Line(**each) for each in log["lines"]], {}, "###"),
            ]
        parts += ["", "## Together again", ""] * ("logs" in step.move) + _logged(step.lines, odds, "##")
    if points := turning_points(play, odds):
        parts += ["", "## When the odds turned", "", *(f"- {_escaped(each)}" for each in points)]
    notes = play.position.notes
    rows = [(each.side, each.name, each.status, each.track, notes.get(each.name, "")) for each in play.fight.members()]
    return "\n".join(
        [*parts, "", "## Where everyone stands", "", *_table(("Side", "Member", "Status", "Health", "Note"), rows), ""]
    )


def _logged(lines: Sequence[Line], odds: Mapping[int, Chances | None], heading: str) -> list[str]:
    parts = []
    for line in lines:
        if line.type == "turn":
            chances = odds.get(line.turn)
            parts += ["", f"{heading} {line.text}", "", *([f"Odds: {_escaped(str(chances))}", ""] if chances else [])]
        else:
            parts.append(
                f"- {_escaped(' '.join(line.text.strip().splitlines()))}"
                + f" *{_escaped(line.reason)}*" * bool(line.reason)
            )
    return parts


def _table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [" | ".join(map(_escaped, row)) for row in (headers, *rows)]
    return [f"| {lines[0]} |", "|---" * len(headers) + "|", *(f"| {line} |" for line in lines[1:])]


def _escaped(text: str) -> str:
    """A name stays text, and is never read as Markdown or HTML."""
    return re.sub(r"([\\`*_\[\]<>|#~&]|^[-+=])", r"\\\1", text)
