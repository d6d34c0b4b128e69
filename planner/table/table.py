"""The table: the one door through which a front end plays a saved fight."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from planner.errors import AntagonistError, SaveError, StaleError
from planner.table import commands, hints, rulings, vetoes
from planner.table.asking import people_asked, question_at, usual_answers
from planner.table.history import History
from planner.table.play import Play
from planner.table.position import Line
from planner.table.studies import Studies

# NPCs and dice go on by themselves for this long, and then wait for `Next`. It changes no result.
_SECONDS_AT_A_STRETCH = 0.12


class Table:
    """Several threads may use one, and several programs may have one file open."""

    _history: History
    _play: Play | None
    """None when the file must be read again."""

    def __init__(self, path: Path, studies: Studies | None = None) -> None:
        self.path, self._studies, self._lock = path, studies or Studies(is_on=False), threading.RLock()
        self._open()

    @property
    def name(self) -> str:
        return self.path.stem

    @contextmanager
    def looking(self) -> Iterator[Play]:
        """The fight as the file has it now."""
        with self._lock:
            if self._play is None:
                self._open()
            try:
                if self._history.catch_up():
                    self._follow_the_head()
            except SaveError:
                self._play = None
                raise
            assert self._play is not None
            yield self._play

    def do(self, command: commands.Command, revision: int | None = None) -> None:
        """All of it is on disk when this returns, or none of it has happened.

        With a `revision`, it is refused if the fight has moved on since then.
        """
        with self._lock, self._history.journal.locked(), self.looking() as play:
            if revision not in (None, self._history.revision):
                raise StaleError("The fight had already moved on, so that was not applied. This is where it stands.")
            try:
                self._carry_out(play, command)
                self._history.save()
            except BaseException:
                self._play = None if self._history.unsaved else Play(self._history, self._history.head, self._studies)
                raise

    def hint(self) -> list[Line]:
        with self.looking() as play:
            return hints.hint(play)

    def _open(self) -> None:
        self._play = None
        self._history = History.opened(self.path)
        self._follow_the_head()

    def _follow_the_head(self) -> None:
        try:
            self._play = Play(self._history, self._history.head, self._studies)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self._history.journal.damaged("its latest state makes no sense") from None

    def _carry_out(self, play: Play, command: commands.Command) -> None:
        history, play.is_undoable = self._history, True
        match command:
            case commands.Undo() | commands.Redo():
                history.undo() if command.do == "undo" else history.redo()
                self._follow_the_head()
                return
            case commands.Next():
                if play.fight.pending is None or play.question:
                    raise AntagonistError("The table is not waiting to go on.")
                play.is_undoable = not command.automatic or history.can_redo
            case commands.Answer():
                _check_answers(play, command.values)
                _answer(play, command.values)
            case commands.Usual():
                if play.question is None or play.question.default is None:
                    raise AntagonistError("There is no choice to take the defaults for just now.")
                _answer(play, usual_answers(play.fight, play.position))
            case commands.Delegate():
                _delegate(play)
            case commands.Veto():
                member = play.fight.names.members[play.fight.member_index(command.member)]
                self._play = play = vetoes.veto(play, member, command)
            case commands.Overrule():
                rulings.overrule(play, command)
            case commands.Note():
                rulings.note(play, command)
                return
            case commands.Add():
                rulings.add(play, command)
            case commands.Finish():
                rulings.finish(play, command)
            case commands.Arrange():
                rulings.arrange(play, command)
            case commands.Direct():
                rulings.direct(play, command)
        _go_on(play)


def _check_answers(play: Play, values: list[int]) -> None:
    for place, value in enumerate(values):
        question = question_at(play.fight, play.position, values[:place]) if place else play.question
        if question is None:
            raise AntagonistError("There is no question to answer just now.")
        if not question.low <= value <= question.high:
            raise AntagonistError(f"The answer must be from {question.low} to {question.high}, not {value}.")


def _answer(play: Play, values: list[int]) -> None:
    play.position = replace(play.position, answers=[*play.position.answers, *values])
    # The last answer goes into the step that it completes, so that no saved position is between the two.
    if play.question:
        play.record({"answers": values})
    else:
        play.take_a_step()


def _delegate(play: Play) -> None:
    if play.question is None:
        raise AntagonistError("There is no question to hand over just now.")
    if people_asked(play.fight, play.position):
        play.apply(play.plan())
    else:
        play.roll(is_typed=False)


def _go_on(play: Play) -> None:
    """Until a person is needed, or there is an NPC's move to read out before the next one."""
    deadline, has_told, has_begun = time.monotonic() + _SECONDS_AT_A_STRETCH, False, False
    while play.fight.pending and not play.question:
        is_thought_next = play.is_between_goes and not people_asked(play.fight, play.position)
        if has_begun and (time.monotonic() > deadline or (has_told and is_thought_next)):
            break
        play.take_a_step()
        has_told, has_begun = has_told or any(line.reason for line in play.history.head.lines), True
