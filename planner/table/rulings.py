"""Carrying out the Storyteller's commands."""

import re
import tomllib
from dataclasses import replace
from typing import Any

from planner import words
from planner.core.policy import policy_names
from planner.direction.orders import read_order
from planner.errors import AntagonistError, find_name
from planner.files.documents import check_values
from planner.files.members import read_entries, with_free_names
from planner.rules.common.table import overruling
from planner.table.commands import Add, Arrange, Direct, Finish, Note, Overrule, Ruling, Standing
from planner.table.play import Play
from planner.table.position import PERSON, Line, notes_on


def carry_out(play: Play, command: Ruling) -> None:
    """Answers that have been given are kept, for as long as they stay legal."""
    match command:
        case Overrule():
            _overrule(play, command)
        case Note():
            _note(play, command)
        case Add():
            _add(play, command)
        case Finish():
            _finish(play, command)
        case Arrange():
            _arrange(play, command)
        case Direct():
            _direct(play, command)
        case Standing():
            _stand(play, command)


def _overrule(play: Play, command: Overrule) -> None:
    fight, move = play.fight, {"command": command.model_dump(exclude_defaults=True) | {"do": command.do}}
    who = fight.member_index(command.member)
    name, at, told = fight.names.members[who], fight.view(who).at or (0, 0), []
    was_waiting = fight.view(who).status == "waiting"
    if changes_the_fight := not set(move["command"]) <= {"do", "member", "note", "run_by", "public"}:
        play.keep_answers()
    if command.public is not None:
        shown = [each for each in play.position.shown if each != name] + [name] * command.public
        play.position = replace(play.position, shown=shown)
        told.append(
            Line(
                "note", fight.turn, f"{name}'s sheet is {'shown to' if command.public else 'hidden from'} the players."
            )
        )
    if command.note is not None:
        note = words.printable(" ".join(command.note.split()))
        play.position = replace(play.position, notes=play.position.notes | {name: note})
        told.append(Line("note", fight.turn, f"Note on {name}: {note or 'none'}"))
    if command.run_by is not None:
        _seat(play, [name], fight.view(who).side, command.run_by)
    if command.temperament is not None:
        overruling.temper(fight, name, command.temperament)
    if command.order:
        order = read_order(command.order).model_copy(update={"member": name})
        overruling.direct(fight, fight.view(who).side, orders=[order])
    for gauge, value in command.gauges.items():
        overruling.set_gauge(fight, name, gauge, value)
    if command.x is not None or command.y is not None:
        overruling.place(
            fight, name, at[0] if command.x is None else command.x, at[1] if command.y is None else command.y
        )
    if command.goes:
        overruling.reorder(fight, name, command.goes == "next")
    if command.wounds:
        overruling.set_wounds(fight, name, command.wounds)
    if command.status and (fight.pending or not command.wounds):
        overruling.set_status(fight, name, command.status)
    if was_waiting or name in play.position.unseen:
        is_out = fight.view(who).status not in ("waiting", "fighting")
        unseen = [each for each in play.position.unseen if each != name] + [name] * is_out
        play.position = replace(play.position, unseen=unseen)
    if changes_the_fight:
        play.reset_agents()
        play.record_fight(move, lines=told)
    else:
        play.record(move, told)


def _note(play: Play, command: Note) -> None:
    text = words.printable(" ".join(command.text.split()))
    play.record({"command": command.model_dump()}, [Line("note", play.fight.turn, f"Note: {text}")])


def _add(play: Play, command: Add) -> None:
    """Newcomers to a side that only people run are run by people."""
    fight = play.fight
    sheets = with_free_names(read_entries([_written(command.what)], fight.scenario.rules), fight.names.members)
    side = fight.names.sides[fight.scenario.side_index(command.side)]
    names, turn = [sheet.name for sheet in sheets], fight.turn
    play.keep_answers()
    if set(_members_of(play, side)) <= set(play.position.people):
        play.position = replace(play.position, people=[*play.position.people, *names])
    shown = [*play.position.shown, *(sheet.name for sheet in sheets if sheet.public)]
    play.position = replace(play.position, shown=shown, notes=play.position.notes | notes_on(sheets))
    overruling.add_members(fight, side, sheets)
    play.reset_agents()
    told = Line("overrule", turn, f"The Storyteller sends {words.listed(names)} to join {side}.")
    play.record_fight({"command": command.model_dump()}, lines=[told])


def _finish(play: Play, command: Finish) -> None:
    overruling.end(play.fight, command.winner or None)
    told = Line("overrule", play.fight.turn, "The Storyteller ends the fight.")
    play.record_fight({"command": command.model_dump()}, lines=[told])


def _arrange(play: Play, command: Arrange) -> None:
    for written, run_by in command.sides.items():
        side = find_name(written, play.fight.names.sides, "side")
        _seat(play, _members_of(play, side), side, run_by)
    if command.dice:
        if play.fight.pending and play.fight.pending.by_dice:
            play.keep_answers()
        play.position = replace(play.position, dice=command.dice)
    play.position = replace(play.position, **command.model_dump(include={"shows_odds", "pauses"}, exclude_none=True))
    play.record({"command": command.model_dump()})


def _direct(play: Play, command: Direct) -> None:
    keys = command.model_dump(include={"temperament", "morale", "leader"})
    play.keep_answers()
    overruling.direct(play.fight, command.side, [command.order] if command.order else [], command.cancel, **keys)
    play.reset_agents()
    play.record_fight({"command": command.model_dump()})


def _stand(play: Play, command: Standing) -> None:
    fight, kinds = play.fight, play.fight.INTERVIEW.STANDING
    names = [fight.names.members[fight.member_index(command.member)]] if command.member else play.position.people
    answers = {}
    for written, answer in command.answers.items():
        step = find_name(written, kinds, "kind of choice")
        answers[step] = find_name(answer, kinds[step].in_words(), "standing answer")
    standing = {name: play.position.standing.get(name, {}) | answers for name in names}
    play.position = replace(play.position, standing=play.position.standing | standing)
    said = [f"{kinds[step].name}: {kinds[step].in_words()[answer].lower()}" for step, answer in answers.items()]
    told = Line("note", fight.turn, f"For {words.listed(names)}, {'; '.join(said)}.")
    play.record({"command": command.model_dump()} | {"for": names}, [told] * bool(said))


def _members_of(play: Play, side: str) -> list[str]:
    return [view.name for view in play.fight.members() if view.side == side]


def _seat(play: Play, names: list[str], side: str, run_by: str) -> None:
    """A side has one policy, for all its members that no person runs."""
    play.keep_answers()
    runner, position = find_name(run_by, [PERSON, *policy_names()], "policy"), play.position
    people = [name for name in position.people if name not in names] + (names if runner == PERSON else [])
    policies = position.policies | ({} if runner == PERSON else {side: runner})
    play.position = replace(position, people=people, policies=policies)
    play.reset_agents()


def _written(text: str) -> dict[str, Any]:
    parts = re.fullmatch(r"(.*?)(?:\s[x×]\s?(\d{1,4}))?", text.strip(), re.IGNORECASE | re.DOTALL)
    assert parts is not None
    what, count = parts[1].strip(), {"count": int(parts[2])} if parts[2] else {}
    if not what.startswith("{"):
        return {"use": what} | count
    try:
        member = dict(tomllib.loads(f"member = {what}")["member"])
        check_values(member)
    except (ValueError, RecursionError) as error:
        raise AntagonistError(f"That is not a member in TOML: {str(error).rstrip('.')}.") from None
    return member | count
