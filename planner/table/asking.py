"""Putting a choice to people one question at a time, by running its interview again on the answers so far."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from planner.rules.fight import Fight
from planner.rules.questions import Question
from planner.table.position import Position


class UnansweredError(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Replay:
    """Gives the answers that it has, and notes them as the defaults for next time."""

    def __init__(self, fight: Fight[Any], position: Position, more: Sequence[int] = ()) -> None:
        self.defaults: list[int] | None = None
        """If set, it goes on past its answers with each default, and lists those here."""
        self._answers, self._step = [*position.answers, *more], fight.state.scene.ask.step
        this_round = f"{fight.turn} {fight.state.scene.phase}"
        self.usual = dict(position.usual)
        self.asked = list(position.asked) if position.asked[:1] == [this_round] else [this_round]

    def ask(self, question: Question) -> int:
        subject, names = (
            f"{self._step} {question.topic} {question.member}",
            [option.name for option in question.options],
        )
        key, is_a_choice = f"{subject} {self.asked.count(subject)}", bool(names) and question.default is not None
        if not self._answers:
            had = self.usual.get(key) if is_a_choice else None
            question = replace(question, default=names.index(had)) if had in names else question
            if self.defaults is None:
                raise UnansweredError(question)
            self.defaults.append(question.default or 0)
            self._answers.append(question.default or 0)
        answer = self._answers.pop(0)
        if is_a_choice:
            self.asked.append(subject)
            self.usual[key] = names[answer]
        return answer


def people_asked(fight: Fight[Any], position: Position) -> list[int]:
    """The members for whom people have still to choose."""
    if fight.pending is None or fight.pending.by_dice or fight.pending.side in (position.committed or {}):
        return []
    by_hand = run_by_hand(fight, position)
    return [who for who in fight.steering.choosers() if who in by_hand]


def run_by_hand(fight: Fight[Any], position: Position) -> set[int]:
    """But for those whose part of this choice is settled."""
    names = {*position.people, position.steered} - {name for part in position.fixed for name in part["members"]}
    return {who for who, name in enumerate(fight.names.members) if name in names}


def are_dice_typed(fight: Fight[Any], position: Position) -> bool:
    if fight.pending is None or not fight.pending.by_dice or position.dice == "rolled":
        return False
    return position.dice == "typed" or any(fight.names.members[who] in position.people for who in fight.rollers())


def usual_answers(fight: Fight[Any], position: Position) -> list[int]:
    """The defaults for the rest of a choice."""
    replay = Replay(fight, position)
    replay.defaults = []
    fight.interview(replay, run_by_hand(fight, position))
    return replay.defaults


def question_at(fight: Fight[Any], position: Position, more: Sequence[int] = ()) -> Question | None:
    """What people are asked after the answers so far and `more`, or None if that completes the choice or the roll."""
    replay = Replay(fight, position, more)
    try:
        if are_dice_typed(fight, position):
            fight.INTERVIEW(fight.state.scene, fight.names, fight.sheets, replay).dice(deepcopy(fight.state.throw))
        elif people_asked(fight, position):
            fight.interview(replay, run_by_hand(fight, position))
    except UnansweredError as unanswered:
        return unanswered.question
    return None
