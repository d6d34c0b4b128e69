"""`play`: a live fight as questions and answers in the terminal."""

from collections.abc import Sequence

from planner.api import seed_or_new
from planner.cli.narration import narrate, show_members
from planner.cli.output import say
from planner.errors import AntagonistError
from planner.rules import words
from planner.rules.events import Event, TurnBegins
from planner.rules.questions import Question
from planner.rules.scenario import Scenario
from planner.sim.playing import Cast
from planner.table.live import LiveFight

HELP = """Answer with a number or the start of an option. Enter takes the one in [ ]. At any question you can type:
  status                          show everyone's health
  back                            start your side's answers for this step again
  wound NAME 2 lethal 1 bashing   set a member's wounds ("wound NAME none" clears them)
  add thug x2 to SIDE             bring in members from a stat block
  quit"""


class _StartOver(Exception):
    """The questions so far no longer stand."""


class _Person:
    def __init__(self, live: LiveFight) -> None:
        self.live = live

    def ask(self, question: Question) -> int:
        if question.options:
            return self.pick(question.text, list(map(str, question.options)), question.default or 0)
        return self.number(question.text, question.low, question.high, question.default)

    def pick(self, question: str, options: Sequence[str], default: int) -> int:
        say(question, "bold")
        for number, option in enumerate(options, 1):
            say(f"{number}. {option}", indent=2)
        numbers = [str(number + 1) for number in range(len(options))]
        while answer := self._answer(f"[{default + 1}] > ").casefold():
            if answer in numbers:
                return numbers.index(answer)
            starting = [index for index, option in enumerate(options) if option.casefold().startswith(answer)]
            holding = [index for index, option in enumerate(options) if answer in option.casefold()]
            if len(matches := starting or holding) == 1 and not answer.isdigit():
                return matches[0]
            say(f'Type a number from 1 to {len(options)}, or "help".')
        return default

    def number(self, question: str, low: int, high: int, default: int | None) -> int:
        while True:
            answer = self._answer(f"{question}{'' if default is None else f' [{default}]'} > ")
            if not answer and default is not None:
                return default
            if answer.isdecimal() and len(answer) < 7 and low <= int(answer) <= high:
                return int(answer)
            say(f'Type a number from {low} to {high}, or "help".')

    def _answer(self, prompt: str) -> str:
        while True:
            line = input(words.printable(prompt)).strip()
            command, _, rest = line.partition(" ")
            match command.casefold():
                case "quit":
                    raise EOFError
                case "back":
                    raise _StartOver
                case "help" | "?":
                    say(HELP)
                case "status":
                    show_members(self.live.fight.members())
                case "wound" | "add":
                    self._overrule(command.casefold(), rest)
                case _:
                    return line

    def _overrule(self, command: str, text: str) -> None:
        try:
            happened = self.live.wound(text) if command == "wound" else self.live.add(text)
        except AntagonistError as error:
            say(str(error))
            return
        self.show(happened)
        if not happened:
            say("They are on their way, and join at the start of a turn.")
        raise _StartOver

    def show(self, happened: list[Event]) -> None:
        for event in happened:
            narrate(event)
        if self.live.fight.pending and any(isinstance(event, TurnBegins) and event.turn > 1 for event in happened):
            show_members(self.live.fight.members())


def play(scenario: Scenario, policies: dict[str, str], sides: list[str], seed: int | None, typed: bool) -> None:
    people = sides or [side.name for side in scenario.sides if side.players] or [scenario.sides[0].name]
    live = LiveFight(scenario, Cast(scenario, policies, "solver"), people, seed_or_new(seed), typed)
    person = _Person(live)
    start, *first_turn = live.begin()
    person.show([start])
    say(f"\nYou run {words.listed(live.people)}. {HELP}")
    person.show(first_turn)
    while live.fight.pending:
        try:
            person.show(live.step(person))
        except _StartOver:
            continue
        except (EOFError, KeyboardInterrupt):
            say(f"\nLeft on turn {live.fight.turn}, with everyone as follows.")
            show_members(live.fight.members())
            return
