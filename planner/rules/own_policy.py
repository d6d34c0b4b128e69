"""A user's own policy: a function that answers the questions that a person would be asked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import update_wrapper

from planner.errors import IllegalChoiceError
from planner.rules.policy import RULE_OF_THUMB, Advice, Decision, Policy, View
from planner.rules.questions import Question

Choose = Callable[[Question, View], int | str | None]


class OwnPolicy:
    """Stands where a built-in policy's entry point does."""

    __name__: str
    __qualname__: str

    def __init__(self, choose: Choose) -> None:
        self._choose = choose
        update_wrapper(self, choose)

    def __call__(self, rules: str) -> Policy:
        return Policy(self._decide)

    def __reduce__(self) -> str:
        # Other processes find it by its name, as they would a function.
        return self.__qualname__

    def _decide(self, decision: Decision) -> Advice:
        return Advice(decision.interview(_Answers(self.__name__, self._choose, decision.view())), RULE_OF_THUMB)


def policy(choose: Choose) -> OwnPolicy:
    """Make a policy of a function that takes a Question and a View.

    It returns a number from `question.low` to `question.high`, an option's name, or None for the default.
    """
    return OwnPolicy(choose)


@dataclass(frozen=True)
class _Answers:
    name: str
    choose: Choose
    view: View

    def ask(self, question: Question) -> int:
        answer, names = self.choose(question, self.view), [option.name for option in question.options]
        if answer is None:
            return question.default or 0
        if answer in names:
            return names.index(str(answer))
        if isinstance(answer, int) and question.low <= answer <= question.high:
            return answer
        legal = f"a number from {question.low} to {question.high}" + (f", or one of {names}" if names else "")
        raise IllegalChoiceError(f'The policy {self.name} answered {answer!r} to "{question.text}". It takes {legal}.')
