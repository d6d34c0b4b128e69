"""Going back to an NPC's move to change it."""

from dataclasses import replace
from typing import Any

from planner.errors import AntagonistError
from planner.table.commands import Veto
from planner.table.play import Play, afresh
from planner.table.position import Line, Step


def move_of(member: str, told_in: Step) -> Step | None:
    """The step in which the AI made the member's move that this step tells of."""
    step: Step | None = told_in
    while step and step.turn >= told_in.turn - 1:
        if member in step.move.get("npcs", ()):
            return step
        step = step.parent
    return None


def veto(present: Play, member: str, command: Veto) -> Play:
    """What followed the move is dropped, but for other sides' choices that were sealed with it."""
    history = present.history
    timeline = history.head.timeline()
    told = [step for step in timeline if any(line.member == member and line.reason for line in step.lines)]
    told = [step for step in told if command.step in (None, step.number)]
    made = move_of(member, told[-1]) if told else None
    if made is None or made.parent is None:
        raise AntagonistError(f"The AI has made no such move for {member}.")
    play, move = Play(history, made.parent, present.studies), made.move
    who, now = play.fight.member_index(member), history.head.position
    others = [part | {"members": [each for each in part["members"] if each != member]} for part in move["fixed"]]
    play.position = replace(
        afresh(play.position),
        fixed=others,
        spared=move["spared"],
        committed=_sealed_with(made, timeline),
        dice=now.dice,
        shows_odds=now.shows_odds,
    )
    if command.by_hand:
        spared_by_others = {name: enemies for name, enemies in move["spared"].items() if name != member}
        play.position = replace(play.position, steered=member, spared=spared_by_others)
    else:
        steering, vetoed = play.fight.steering, play.choice_from(move["choice"])
        spared = [*move["spared"].get(member, []), *steering.targets(vetoed, who)]
        play.position = replace(play.position, spared=move["spared"] | {member: spared})
        play.fix([who], steering.second_choice(who, vetoed, spared, play.decide))
        play.recast()
    play.is_undoable = True
    said = f"The Storyteller {'changes' if command.by_hand else 'vetoes'} a move of {member}'s."
    play.record({"command": command.model_dump()}, [Line("overrule", made.parent.turn, said)])
    return play


def _sealed_with(made: Step, timeline: list[Step]) -> dict[str, dict[str, Any]] | None:
    """The moves of the sides that chose after this one, and before the reveal."""
    sealed, last = {}, made
    for step in timeline[[step.number for step in timeline].index(made.number) + 1 :]:
        if last.position.public == last.number or step.move.get("command", {}).get("do") in ("overrule", "add"):
            break
        if "choice" in step.move:
            sealed[step.move["side"]], last = step.move, step
    return sealed or None
