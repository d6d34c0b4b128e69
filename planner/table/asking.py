"""Putting a choice to people one question at a time, by running its interview again on the answers so far."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from planner.core.questions import Asker, Defaults, Question
from planner.rules.common.fight import AnyFight
from planner.table.position import Entered, Position


class UnansweredError(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class _Silent:
    def ask(self, question: Question) -> int:
        raise UnansweredError(question)


class Asked(NamedTuple):
    key: str
    """Tells it from the other questions of the same choice."""
    question: Question
    answer: int
    is_given: bool
    """False for an answer that only stands to be taken."""

    @property
    def said(self) -> str | int:
        """The option's name, or the number."""
        return self.question.options[self.answer].name if self.question.options else self.answer


Fill = Callable[[Question], int]


class Replay:
    """Gives the answers that it has, and notes them as the defaults for next time.

    A kept answer comes first if it is still legal, then a standing one, and then the next of `more`.
    With `fill`, it goes on past its answers.
    """

    def __init__(self, fight: AnyFight, position: Position, more: Sequence[int] = (), fill: Fill | None = None) -> None:
        self.trail: list[Asked] = []
        self._position, self._fill, self._answers = position, fill, [*position.answers, *more]
        self._step, self._step_name = fight.state.scene.ask.step, fight.pending.step if fight.pending else ""
        self._entry: Entered = kept_for(fight, position) or blank_entry(fight)
        self._kept = list(self._entry["answers"])
        this_round = f"{fight.turn} {fight.state.scene.phase}"
        self.usual = dict(position.usual)
        self.asked = list(position.asked) if position.asked[:1] == [this_round] else [this_round]

    def entered(self, is_finished: bool = True) -> Entered:
        """What it has given. Until it is finished, that includes what is kept for questions yet to come."""
        given = [[each.question.topic, each.question.member, each.said] for each in self.trail]
        entry: Entered = {**self._entry, "answers": given + ([] if is_finished else self._kept)}
        if is_finished:
            entry.pop("drafts", None)
        return entry

    def ask(self, question: Question) -> int:
        """Give an answer. Raises UnansweredError when there is none."""
        options = question.options
        if not (any(each.by for each in options) and question.free is not None):
            return self._answer(question)
        left = tuple(each for each in options if not self._has_turned_down(each.by))
        if not any(each.by and each != options[question.free] for each in left):
            return next(place for place, each in enumerate(options) if each.by is None)
        return options.index(left[self._answer(replace(question, options=left, high=len(left) - 1))])

    def _has_turned_down(self, member: str | None) -> bool:
        return member in self._entry.get("passed", ()) or self._standing_of(member) == "never"

    def _standing_of(self, member: str | None) -> str:
        if member not in self._position.people:
            return "every"
        return self._position.standing.get(member or "", {}).get(self._step_name, "ask")

    def _answer(self, question: Question) -> int:
        own = (question.topic, question.member)
        key = f"{own[0]} {own[1]} {sum((each.question.topic, each.question.member) == own for each in self.trail)}"
        subject = f"{self._step} {question.topic} {question.member}"
        habit = f"{subject} {self.asked.count(subject)}"
        answer = self._take_kept(question)
        if answer is None and (standing := self._standing_answer(question)) is not None:
            return standing
        is_given = answer is not None or bool(self._answers)
        if answer is None:
            question = self._with_default(question, self._entry.get("drafts", {}).get(key), self.usual.get(habit))
            answer = self._take_next(question)
        self.trail.append(Asked(key, question, answer, is_given))
        if question.options and question.default is not None:
            self.asked.append(subject)
            self.usual[habit] = question.options[answer].name
        return answer

    def _standing_answer(self, question: Question) -> int | None:
        standing = self._standing_of(question.member)
        if question.free is None or standing == "every":
            return None
        if standing == "never" or not question.could_matter:
            return question.free
        return question.eager if standing == "always" else None

    @staticmethod
    def _with_default(question: Question, draft: Any, habit: str | None) -> Question:
        """What was chosen last time is not suggested if it is now unlikely."""
        likely = [each.name for each in question.options if not each.is_unlikely]
        wanted = (answer_to(question, draft), answer_to(question, habit) if habit in likely else None, question.default)
        return replace(question, default=next((each for each in wanted if each is not None), None))

    def _take_kept(self, question: Question) -> int | None:
        if not (kept := next((each for each in self._kept if each[:2] == [question.topic, question.member]), None)):
            return None
        self._kept.remove(kept)
        return answer_to(question, kept[2])

    def _take_next(self, question: Question) -> int:
        if self._answers:
            return self._answers.pop(0)
        if self._fill is None:
            raise UnansweredError(question)
        return self._fill(question)


def answer_to(question: Question, said: Any) -> int | None:
    """The answer that an option's name or a number stands for, if it is legal."""
    if names := [each.name for each in question.options]:
        return names.index(said) if said in names else None
    return said if said in range(question.low, question.high + 1) else None


def is_declaring(fight: AnyFight) -> bool:
    """Whether each member's part of the pending choice is hidden, and can be given by itself."""
    return fight.pending is not None and fight.pending.step in {*fight.SEALED_STEPS} - {*fight.SIDE_STEPS}


def blank_entry(fight: AnyFight) -> Entered:
    """For the pending choice or roll."""
    is_sealed = fight.pending is not None and fight.pending.step in fight.SEALED_STEPS
    return Entered(
        turn=fight.turn,
        occasion=fight.occasion,
        is_sealed=is_sealed,
        roll=roll_asked(fight),
        answers=[],
        by_hand=[],
        is_delegated=False,
    )


def roll_asked(fight: AnyFight) -> str:
    """The question that says what to roll, if real dice could settle what is pending."""
    try:
        if fight.pending and fight.pending.by_dice:
            _ask_for_dice(fight, _Silent())
    except UnansweredError as unanswered:
        return unanswered.question.text
    return ""


def is_for_now(entry: Mapping[str, Any], fight: AnyFight) -> bool:
    """Whether something that was entered, or vetoed, belongs to what is pending."""
    return bool(entry["turn"] == fight.turn and entry["occasion"] == fight.occasion)


def kept_for(fight: AnyFight, position: Position) -> Entered | None:
    """What people gave when the pending choice, or this very roll, was asked for before."""
    found = [each for each in position.kept if is_for_now(each, fight)]
    return next((each for each in found if each["roll"] == roll_asked(fight)), None)


def people_asked(fight: AnyFight, position: Position) -> list[int]:
    """The members for whom people have still to choose."""
    if fight.pending is None or fight.pending.by_dice or fight.pending.side in (position.committed or {}):
        return []
    by_hand = run_by_hand(fight, position)
    return [who for who in fight.editor.choosers() if who in by_hand]


def run_by_hand(fight: AnyFight, position: Position) -> set[int]:
    """But for those whose part of this choice is settled."""
    kept, settled = kept_for(fight, position), {name for part in position.fixed for name in part["members"]}
    step = fight.pending.step if fight.pending else ""
    people = (name for name in position.people if position.standing.get(name, {}).get(step) != "ai")
    names = {*people, *(kept["by_hand"] if kept else ())} - settled
    return {who for who, name in enumerate(fight.names.members) if name in names}


def are_dice_typed(fight: AnyFight, position: Position) -> bool:
    """Whether people roll the pending dice themselves, and type the result."""
    if fight.pending is None or not fight.pending.by_dice:
        return False
    if kept_for(fight, position):
        return True
    if position.dice == "typed":
        # Where people take no part at all, real dice are all that they have asked for.
        return not (position.people and fight.opponents()) or _has_people(fight, position, fight.opponents())
    return position.dice == "shared" and _has_people(fight, position, fight.rollers())


def _has_people(fight: AnyFight, position: Position, members: Collection[int]) -> bool:
    return any(fight.names.members[who] in position.people for who in members)


def is_delegated(fight: AnyFight, position: Position) -> bool:
    """Whether people handed this choice or roll to the table, when it was asked for before."""
    return bool((kept := kept_for(fight, position)) and kept["is_delegated"])


def question_at(fight: AnyFight, position: Position, more: Sequence[int] = ()) -> Question | None:
    """What people are asked after the answers so far and `more`, or None if that completes the choice or the roll."""
    try:
        if not is_delegated(fight, position):
            _ask_people(fight, position, Replay(fight, position, more))
    except UnansweredError as unanswered:
        return unanswered.question
    return None


def replayed(
    fight: AnyFight, position: Position, who: int | None = None, more: Sequence[int] = (), fill: Fill | None = None
) -> Replay:
    """As far as the answers go. With `who`, it is only that member's part of a hidden choice."""
    replay = Replay(fight, position, more, fill)
    with suppress(UnansweredError):
        _ask_people(fight, position, replay) if who is None else fight.interview(replay, [who])
    return replay


def entered_so_far(fight: AnyFight, position: Position) -> Entered:
    """For the pending choice or roll."""
    return replayed(fight, position).entered(is_finished=False)


def with_entry(fight: AnyFight, position: Position, entry: Entered) -> Position:
    """With this in place of what was kept for the pending choice or roll."""
    old = kept_for(fight, position)
    return replace(position, answers=[], kept=[entry, *(each for each in position.kept if each is not old)])


def others_parts(fight: AnyFight, position: Position) -> tuple[dict[int, Any], Entered]:
    """The parts that people have given in full, and the answers that make them."""
    entry, question, names = entered_so_far(fight, position), question_at(fight, position), fight.names.members
    answered = {member for _, member, _ in entry["answers"]} - {question and question.member}
    others = [who for who in people_asked(fight, position) if names[who] in answered]
    if is_declaring(fight):
        trails = {who: replayed(fight, position, who, fill=Defaults().ask).trail for who in others}
        others = [who for who in others if all(each.is_given for each in trails[who])]
    if not others:
        return {}, entry | {"answers": []}
    replay = Replay(fight, replace(position, answers=[], kept=[entry]), fill=Defaults().ask)
    return dict.fromkeys(others, fight.interview(replay, others)), replay.entered()


def _ask_people(fight: AnyFight, position: Position, replay: Replay) -> None:
    if are_dice_typed(fight, position):
        _ask_for_dice(fight, replay)
    elif people_asked(fight, position):
        fight.interview(replay, run_by_hand(fight, position))


def _ask_for_dice(fight: AnyFight, asker: Asker) -> None:
    fight.INTERVIEW(fight.state.scene, fight.names, fight.sheets, asker).dice(deepcopy(fight.state.throw))
