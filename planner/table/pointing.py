"""Reading a tap on the map as the answers that it stands for."""

from collections.abc import Sequence
from math import dist

from planner.core.questions import Defaults, Option, Question
from planner.table.asking import Asked
from planner.table.commands import Point


class Pointer:
    """Answers a member's questions so as to act on a token or to go to a place, and otherwise takes the defaults."""

    def __init__(self, command: Point, usual: Sequence[Asked]) -> None:
        """`usual` is what the defaults alone would give."""
        self.answers_used = 0
        """How many of its answers it took to say what was meant, or 0 if none could."""
        self._member, self._target, self._place = command.member, command.target, (command.x, command.y)
        self._count, self._axes = 0, [round(command.x), round(command.y)]
        actions = (each for each in usual if each.question.topic == "action")
        self._has_a_move = any(each.question.options[each.answer].takes_a_place for each in actions)

    def answer(self, question: Question) -> int:
        """The answer to the next question."""
        self._count += 1
        found = None
        if question.member == self._member:
            found = self._aim(question) if self._target else self._go(question)
        if found is None:
            return Defaults().ask(question)
        self.answers_used = self._count
        return found

    def _aim(self, question: Question) -> int | None:
        return _likeliest(question, [each for each in question.options if self._target in each.aims])

    def _go(self, question: Question) -> int | None:
        if not self._axes:
            return None
        if question.topic == "point":
            return self._axes.pop(0)
        if squares := [(dist(each.at, self._place), n) for n, each in enumerate(question.options) if each.at]:
            self._axes = []
            return min(squares)[1]
        options = [each for each in question.options if each.takes_a_place]
        if question.topic == "action":
            # A throw or a move that was chosen already gets the place, and otherwise it is a plain move.
            usual = question.options[question.default or 0]
            options = [each for each in options if (each == usual if self._has_a_move else not each.reach)]
        return _likeliest(question, options)


def _likeliest(question: Question, options: Sequence[Option]) -> int | None:
    places = [question.options.index(each) for each in options]
    return min(places, key=lambda place: (place != question.default, question.options[place].is_unlikely), default=None)
