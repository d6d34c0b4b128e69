"""Asking a question in the terminal, with numbers that stay with their options."""

from planner import words
from planner.cli.output import say
from planner.core.questions import Question
from planner.table.prompts import likely


class Menu:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, str | None], dict[str, int]] = {}
        self._situation = ""

    def numbers(self, question: Question | None) -> list[int]:
        """Each option's. One that is new takes the next, so that a number typed from habit means what it did."""
        if question is None:
            return []
        # A target has the same number for everyone, and a throw's results are always in the same places.
        seen = self._seen.setdefault((question.topic, None if question.topic == "target" else question.member), {})
        seen = {} if question.default is None else seen
        return [seen.setdefault(option.name, len(seen) + 1) for option in question.options]

    def show(self, question: Question, is_whole: bool = False) -> None:
        """Print the likely options, or all of them."""
        numbers, places = self.numbers(question), range(len(question.options)) if is_whole else likely(question)
        for place in sorted(places, key=numbers.__getitem__):
            say(f"{numbers[place]}. {question.options[place]}", indent=2)
        if rest := len(numbers) - len(places):
            say(f'Type "more" for {words.counted(rest, "other option")}.', "dim", indent=2)

    def ask(self, question: Question | None, prompt: str, is_new: bool) -> str:
        """Read a line. `prompt` is for when there is no question."""
        if question and is_new and question.about and question.situation != self._situation:
            say(question.situation)
        self._situation = question.situation if question else ""
        if question and question.options:
            if is_new:
                say(question.text, "bold")
                self.show(question)
            prompt = "" if question.default is None else f"[{self.numbers(question)[question.default]}]"
        elif question:
            prompt = question.text + ("" if question.default is None else f" [{question.default}]")
        return input(words.printable(f"{prompt} > ".lstrip())).strip()[:5000]
