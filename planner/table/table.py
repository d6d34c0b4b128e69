"""The table: the one door through which a front end plays a saved fight."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from planner.core.policy import Advice
from planner.core.questions import Defaults
from planner.errors import AntagonistError, SaveError, StaleError
from planner.table import answering, commands, rulings, settling, skirmishes, vetoes
from planner.table.asking import others_parts, people_asked
from planner.table.history import History
from planner.table.play import Play, is_still_sealing
from planner.table.position import Line, why_set_aside
from planner.table.studies import Studies
from planner.table.telling import lines_of
from planner.table.views import PlayersView, players_view

# NPCs and dice go on by themselves for this long, and then wait for `Next`. It changes no result.
_SECONDS_AT_A_STRETCH = 0.12


class Table:
    """Several threads may use one, and several programs may have one file open."""

    _history: History
    _play: Play | None
    """None when the file must be read again."""
    _for_players: tuple[int, PlayersView] | None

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

    def do(
        self, command: commands.Command, revision: int | None = None, check: Callable[[Play], None] = lambda _: None
    ) -> None:
        """All of it is on disk when this returns, or none of it has happened.

        With a `revision`, it is refused if the fight has moved on since then. `check` may refuse it too.
        """
        with self._lock, self._history.journal.locked(), self.looking() as play:
            if revision is not None and not self._history.is_current(revision, _concerned_in(command)):
                raise StaleError("The fight had already moved on, so that was not applied. This is where it stands.")
            check(play)
            try:
                self._carry_out(play, command)
                self._history.save()
            except BaseException:
                self._play = None if self._history.unsaved else Play(self._history, self._history.head, self._studies)
                raise

    def for_players(self) -> PlayersView:
        """Every phone asks for it several times a second, so it is made once for each revision."""
        with self.looking() as play:
            if self._for_players is None or self._for_players[0] != self._history.revision:
                self._for_players = self._history.revision, players_view(play)
            return self._for_players[1]

    def hint(self) -> list[Line]:
        """What the AI would do for the people who are being asked. Raises AntagonistError if nobody is."""
        with self.looking() as play:
            return _hint(play)

    def _open(self) -> None:
        self._play = self._for_players = None
        self._history = History.opened(self.path)
        self._follow_the_head()

    def _follow_the_head(self) -> None:
        try:
            self._play = Play(self._history, self._history.head, self._studies)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise self._history.journal.damaged("its latest state makes no sense") from None

    def _carry_out(self, play: Play, command: commands.Command) -> None:
        history, play.is_undoable = self._history, True
        if isinstance(command, commands.Undo | commands.Redo):
            history.undo() if command.do == "undo" else history.redo()
            self._follow_the_head()
            return
        if play.position.is_set_aside and command.do not in ("join", "note"):
            raise AntagonistError(why_set_aside(play.position))
        match command:
            case commands.Next():
                if play.fight.pending is None or play.question:
                    raise AntagonistError("The table is not waiting to go on.")
                play.is_undoable = not command.automatic or history.can_redo
            case commands.Answer():
                play = _answer(play, command, command.member)
            case commands.Usual():
                answering.take_the_defaults(play, command.members)
            case commands.Draft():
                answering.draft(play, command)
            case commands.Point():
                answering.point(play, command)
            case commands.Pass():
                answering.turn_down(play, command.member)
            case commands.Delegate():
                if command.values:
                    play = _go_on(_answer(play, command), is_hurried=False)
                if play.question is None:
                    raise AntagonistError("There is no question to hand over just now.")
                play.delegate()
            case commands.Settle():
                settling.settle(play := _with_rulings_put_back(play), command)
            case commands.Veto():
                play = vetoes.veto(play, play.fight.names.members[play.fight.member_index(command.member)], command)
            case commands.Split():
                skirmishes.split(play := _with_rulings_put_back(play), command)
            case commands.Join():
                skirmishes.join(play, command)
            case _:
                was_going_on, play = play.fight.pending is not None, _with_rulings_put_back(play)
                if was_going_on and not play.fight.pending and command.do not in ("note", "arrange"):
                    raise AntagonistError(
                        "The rulings that were kept after the veto end the fight, so that is too late."
                    )
                rulings.carry_out(play, command)
        stays = command.do in ("note", "split", "join") or getattr(command, "pauses", None)
        self._play = play if stays else _go_on(play)


def _concerned_in(command: commands.Command) -> list[str] | None:
    """The members whose answers must not have changed since a command was written, or None for everyone."""
    if isinstance(command, commands.Usual):
        return command.members or None
    if isinstance(command, commands.Answering):
        return [command.member, *getattr(command, "others", ())] if command.member else None
    return [] if isinstance(command, commands.Ruling) else None


def _answer(play: Play, command: commands.Onward, member: str | None = None) -> Play:
    began = play.position.public
    for place, value in enumerate(command.values):
        if place and command.expects:
            play = _go_on(play, is_hurried=False)
            if answering.tag_of(play) not in command.expects[place : place + 1]:
                break
        elif play.position.public != began:
            raise AntagonistError("There is no question to answer just now.")
        answering.answer(play, member, value)
    return play


def _with_rulings_put_back(play: Play) -> Play:
    while play.position.due:
        play = vetoes.put_back_a_ruling(play)
    return play


def _go_on(play: Play, is_hurried: bool = True) -> Play:
    """Until a person is needed, or there is an NPC's move to read out before the next one.

    After a veto it does not pause until the rulings are back, and the people's answers that come before them.
    """
    deadline, has_told, has_begun = time.monotonic() + _SECONDS_AT_A_STRETCH, False, False
    while True:
        while vetoes.is_a_ruling_due(play):
            play = vetoes.put_back_a_ruling(play)
        vetoes.tell_what_has_lapsed(play)
        if play.fight.pending is None or play.question:
            return play
        is_thought_next = play.is_between_goes and not people_asked(play.fight, play.position)
        is_late = is_hurried and time.monotonic() > deadline
        if has_begun and not play.position.due and (is_late or (has_told and is_thought_next)):
            return play
        before = play.step
        play.take_a_step()
        has_told, has_begun = has_told or any(line.reason for line in play.step.lines), True
        # A ruling that is yet to be put back may keep the fight going.
        if play.fight.pending is None and play.position.due:
            play = _with_rulings_put_back(Play(play.history, before, play.studies))


def _hint(play: Play) -> list[Line]:
    """What the side's policy would do for the people who have yet to answer. It is tried on a copy, with no dice."""
    if not (asked_for := people_asked(play.fight, play.position)) or play.question is None:
        raise AntagonistError("There is no choice to give a hint about just now.")
    given = others_parts(play.fight, play.position)[0]
    people = [play.fight.names.members[who] for who in asked_for if who not in given]
    editor, fight = play.fight.editor, play.copy_of_fight()
    advice, asked = (
        editor.around({**play.fixed(), **given}, play.decide),
        (fight.turn, fight.pending and fight.pending.step),
    )
    play.reset_agents()
    fight.apply(advice)
    while is_still_sealing(fight, asked):
        fight.apply(Advice(fight.interview(Defaults())))
    if fight.pending and fight.pending.side is None:
        fight.roll()  # only lots
    lines = [line for line in lines_of(fight.take_events()) if line.member in people and line.reason]
    return [line for line in lines if line.turn == asked[0]] or [Line("hint", asked[0], editor.hint(advice.choice))]
