"""Going back to an NPC's move to change it, and then putting back all that people have done since."""

from dataclasses import asdict, replace
from typing import Any

from pydantic import TypeAdapter

from planner import words
from planner.errors import AntagonistError
from planner.table import rulings
from planner.table.asking import blank_entry, is_for_now, kept_for, roll_asked, with_entry
from planner.table.commands import Direct, Overrule, Ruling, Veto
from planner.table.play import Play, afresh, latest_of
from planner.table.position import Entered, Line, Step

_RULING: TypeAdapter[Ruling] = TypeAdapter(Ruling)


def move_told(line: Line, told_in: Step) -> Step | None:
    """The step in which the AI made the move that a line tells of, if it is one that can be vetoed."""
    step: Step | None = told_in if line.reason and line.type != "mishap" else None
    while step and step.turn >= told_in.turn - 1 and step.verb not in ("join", "settle"):
        if line.member in step.move.get("npcs", ()):
            return step
        step = step.parent
    return None


def veto(present: Play, member: str, command: Veto) -> Play:
    """The fight as it was before the move. Its position holds the rulings, rolls and choices to be put back."""
    history, timeline = present.history, present.step.timeline()
    told = ((line, step) for step in reversed(timeline) for line in step.lines if command.step in (None, step.number))
    made = next(filter(None, (move_told(line, step) for line, step in told if line.member == member)), None)
    if made is None or made.parent is None:
        raise AntagonistError(f"The AI has made no such move for {member}.")
    since = [step for step in timeline if step.number > made.parent.number]
    for verb, done in (("split", "split"), ("settle", "settled")):
        if any(step.verb == verb for step in since):
            raise AntagonistError(f"That move of {member}'s was made before the fight was {done}.")
    present.keep_answers()
    play, now = Play(history, made.parent, present.studies), present.position
    # An order that has been given since holds for the new move too.
    for side, direction in enumerate(present.fight.directions):
        play.fight.direct(side, direction)
    play.position = replace(
        afresh(play.position),
        fight=play.fight.snapshot(),
        kept=latest_of([*(step.move["entered"] for step in since if "entered" in step.move), *now.kept]),
        vetoed=now.vetoed,
        due=[*(_as_due(step) for step in since if step.verb not in (None, "veto")), *now.due],
        committed=_sealed_with(made, since),
    )
    _take_over(play, member, command.by_hand)
    if not command.by_hand:
        _bar(play, member, made.move["choice"])
    said = f"The Storyteller {'changes' if command.by_hand else 'vetoes'} a move of {member}'s."
    if command.by_hand and play.position.due:
        said += f" {words.counted(len(play.position.due), 'later ruling')} will be put back once it is chosen."
    play.is_undoable = True
    play.record({"command": command.model_dump()}, [Line("overrule", made.parent.turn, said)])
    return play


def is_a_ruling_due(play: Play) -> bool:
    """Each is put back at its own moment, or sooner if people are needed first, so that none is ever out of sight."""
    if not play.position.due:
        return False
    kept = kept_for(play.fight, play.position)
    return _moment(play.step) >= play.position.due[0]["moment"] or bool(
        play.question and not (kept and kept["by_hand"])
    )


def put_back_a_ruling(play: Play) -> Play:
    """The first that is due. One that can no longer be carried out is told of."""
    first, *rest = play.position.due
    command, lines = _RULING.validate_python(first["command"]), [Line(**line) for line in first["lines"]]
    play.position = replace(play.position, due=rest)
    try:
        # Orders have held since the veto.
        if isinstance(command, Direct):
            play.record({"command": first["command"]}, lines)
        else:
            rulings.carry_out(play, command.model_copy(update={"order": None} if isinstance(command, Overrule) else {}))
    except AntagonistError as error:
        play = Play(play.history, play.step, play.studies)
        play.position = replace(play.position, due=rest)
        said = " ".join([str(error), "So this no longer applies.", *(line.text for line in lines[:1])])
        play.record({}, [Line("overrule", play.fight.turn, said)])
    return play


def tell_what_has_lapsed(play: Play) -> None:
    """A real roll that has been kept lapses if its pool has changed, or if its turn has passed without it."""
    fight, position = play.fight, play.position
    if not position.kept or position.due:
        return
    lapsed = [each for each in position.kept if each["turn"] < fight.turn or fight.pending is None]
    said = [f"{_roll_in_words(each)} is no longer made." for each in lapsed if _is_a_real_roll(each)]
    if play.question and not kept_for(fight, position) and (asked := roll_asked(fight)):
        now = (each for each in position.kept if is_for_now(each, fight))
        alike = [each for each in now if each["roll"].partition(":")[0] == asked.partition(":")[0]][:1]
        said += [
            f"{_roll_in_words(each)} no longer applies, as it has changed." for each in alike if _is_a_real_roll(each)
        ]
        lapsed += alike
    if lapsed:
        play.position = replace(position, kept=[each for each in position.kept if each not in lapsed])
        play.record({}, [Line("overrule", fight.turn, each) for each in said])


def _is_a_real_roll(entry: Entered) -> bool:
    return bool(entry["roll"] and entry["answers"])


def _roll_in_words(entry: Entered) -> str:
    return f'The roll "{entry["roll"]}: {entry["answers"][0][2]}"'


def _take_over(play: Play, member: str, by_hand: bool) -> None:
    """Have the Storyteller, or else the AI, choose the member's part."""
    position, kept = play.position, kept_for(play.fight, play.position)
    if not (kept or by_hand):
        return
    entry = kept or blank_entry(play.fight)
    asked_again = (member, None) if by_hand else (member,)
    entry = entry | {
        "answers": [each for each in entry["answers"] if each[1] not in asked_again],
        "by_hand": [name for name in entry["by_hand"] if name != member] + [member] * by_hand,
        "is_delegated": entry["is_delegated"] and not by_hand,
    }
    play.position = with_entry(play.fight, position, entry)


def _bar(play: Play, member: str, choice: dict[str, Any]) -> None:
    fight, who = play.fight, play.fight.member_index(member)
    barred = {"turn": fight.turn, "occasion": fight.occasion, "roster": fight.editor.roster}
    play.position = replace(
        play.position, vetoed=[*play.position.vetoed, barred | {"member": member, "choice": choice}]
    )
    if fight.editor.next_best(who, play.vetoed_moves(fight, who), play.decide) is None:
        raise AntagonistError(f"{member} has no other move there. Change it by hand, or overrule what it did.")
    play.reset_agents()


def _as_due(step: Step) -> dict[str, Any]:
    assert step.parent is not None
    return {"moment": _moment(step.parent), "command": step.move["command"], "lines": list(map(asdict, step.lines))}


def _moment(step: Step) -> list[int]:
    """The turn, and how many choices and rolls it has had."""
    turn, moves = step.turn, 0
    while step.parent and step.parent.turn == turn:
        moves, step = moves + ("step" in step.move), step.parent
    return [turn, moves]


def _sealed_with(made: Step, since: list[Step]) -> dict[str, dict[str, Any]] | None:
    """The moves that other sides' NPCs made after this one, and before the reveal."""
    sealed, last = {}, made
    for step in since[1:]:
        if last.position.public == last.number or step.verb:
            break
        if "choice" in step.move:
            sealed[step.move["side"]], last = step.move, step
    return {side: move for side, move in sealed.items() if "entered" not in move} or None
