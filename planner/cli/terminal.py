"""`play`: the table, as questions and answers in the terminal."""

import os
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from planner import words
from planner.cli import battlefield, phrases
from planner.cli.menu import Menu
from planner.cli.narration import say_line, show_marks, show_members
from planner.cli.output import say, say_game_plans, say_written
from planner.cli.output import table as show_table
from planner.errors import AntagonistError, SaveError
from planner.files.disk import write_new
from planner.files.writing import as_toml, scenario_document
from planner.model.scenario import Scenario
from planner.table import aftermath, commands
from planner.table.history import put_on_show
from planner.table.odds import LiveOdds
from planner.table.play import Play
from planner.table.position import Position, Step, why_set_aside
from planner.table.shelf import Seating, Shelf
from planner.table.table import Table
from planner.table.views import table_view

_ODDS_SECONDS = 3
_DEBRIEF_SECONDS = 20


def people_in(scenario: Scenario, sides: list[str], members: list[str]) -> list[str]:
    """By default, the players' sides, or else the first."""
    named = [scenario.sides[scenario.side_index(name)] for name in sides]
    usual = [] if sides or members else [side for side in scenario.sides if side.players] or scenario.sides[:1]
    return [*(sheet.name for side in (*named, *usual) for sheet in side.members), *members]


def start(scenario: Scenario, seating: Seating, seed: int | None, has_odds: bool, studies: bool) -> None:
    """Begin a fight, and play it in the terminal."""
    _sit(lambda shelf: shelf.start(scenario, seating, seed), LiveOdds(has_odds, studies))


def resume(name: str, has_odds: bool, studies: bool) -> None:
    """Go on with a saved fight in the terminal."""
    _sit(lambda shelf: _saved(shelf, name), LiveOdds(has_odds, studies))


def _saved(shelf: Shelf, name: str) -> Table:
    path = Path(name)
    is_a_file = path.suffix and os.path.isfile(path)  # noqa: PTH113 (Path raises on a name that is too long)
    return shelf.at(path) if is_a_file else shelf.last() if name == "last" else shelf.named(name)


def list_saved() -> None:
    """Print the saved fights."""
    shelf = Shelf()
    rows = [(each.name, each.title, each.state, f"{each.when:%Y-%m-%d %H:%M}") for each in shelf.saved()]
    if rows:
        say(f"Saved fights, in {shelf.folder}", "bold")
        show_table(("Name", "Fight", "At", "Last played"), rows)
    say('Start a fight with "antagonist play SCENARIO"' + (', or go on with "--resume NAME".' if rows else "."))


def _sit(find: Callable[[Shelf], Table], live_odds: LiveOdds) -> None:
    with closing(live_odds):
        table = find(shelf := Shelf(live_odds.studies))
        sitting = _Sitting(shelf, table, live_odds)
        try:
            sitting.run()
        except (EOFError, KeyboardInterrupt):
            with (table := sitting.table).looking() as play:
                if play.fight.pending:
                    say(f'\nLeft on turn {play.fight.turn}. Go on with "antagonist play --resume {table.name}".')


class _Sitting:
    def __init__(self, shelf: Shelf, table: Table, live_odds: LiveOdds) -> None:
        self.shelf, self.table, self.live_odds = shelf, table, live_odds
        self.shown: Step | None = None
        self.revision = 0
        self.menu = Menu()

    def run(self) -> None:
        self._sit_at(self.table)
        while True:
            with self.table.looking() as play:
                is_new = self.revision != play.history.revision or self.shown is None
                if is_new:
                    self._catch_up(play)
                question, prompt = play.question, _prompt_for(play)
                runs_on = not (question or prompt or play.history.can_redo or play.position.pauses)
            if not (runs_on and self._goes_on()):
                self._obey(self.menu.ask(question, prompt or "Enter to go on", is_new))

    def _sit_at(self, table: Table) -> None:
        with table.looking() as play:
            self.table, self.shown, self.revision = table, None, play.history.revision
            say(f"{play.history.scenario.name}, saved as {table.name} (seed {play.history.seed})", "bold")
            self._show_status(play)
            show_marks(play.fight.MARKS)
            say(f"\nYou run {words.listed(play.position.people) or 'nobody'}. {phrases.FIRST_HELP}")
            if table_view(play).is_big and not (play.history.can_undo or play.position.whole):
                say('This is a big fight. "split 8" saves it as skirmishes of up to 8.')

    def _goes_on(self) -> bool:
        """A policy that cannot choose leaves the fight open, so that another can take its seat."""
        try:
            self.table.do(commands.Next(automatic=True))
        except SaveError:
            raise
        except AntagonistError as error:
            say(f'{error} Type "seat SIDE solver" to change a policy.')
            return False
        return True

    def _obey(self, line: str) -> None:
        verb, _, rest = line.partition(" ")
        try:
            with self.table.looking() as play:
                if self._answers_a_query(play, verb.casefold(), rest.strip()):
                    return
                if not line and play.fight.pending is None and not play.position.is_set_aside:
                    raise EOFError
                command = phrases.read_command(line, play, self.menu.numbers(play.question))
                whole = not play.position.skirmishes and play.position.whole
            if command.do == "join" and whole:
                self._sit_at(self.shelf.named(whole))
            self.table.do(command, self.revision)
        except SaveError:
            raise
        except AntagonistError as error:
            say(str(error))

    def _answers_a_query(self, play: Play, verb: str, rest: str) -> bool:
        match verb, rest:
            case "quit", "":
                raise EOFError
            case "help" | "?", "":
                say(phrases.HELP)
            case "status", "":
                self._show_status(play)
            case "orders", "":
                for side in table_view(play).sides:
                    say(f"{side.name} ({side.policy}): {side.direction}")
                say_game_plans(play.game_plans()[0])
            case "more", "" if play.question:
                self.menu.show(play.question, is_whole=True)
            case "standing", "":
                _show_standing_answers(play)
            case "map", "":
                battlefield.show_map(table_view(play))
            case "graph", "":
                battlefield.show_graph(table_view(play))
            case "odds", "":
                self._show_odds(
                    play, "They are not ready yet: the first time, the rules take up to half a minute to compile."
                )
            case "why", "":
                moves = [told for told in table_view(play).told if told.reason]
                for told in [told for told in moves if told.is_fresh] or moves[-5:]:
                    say_line(told.type, told.text, told.reason)
            case "hint", "":
                for line in self.table.hint():
                    say_line("hint", line.text, line.reason)
            case "set", name if name.casefold() in map(str.casefold, play.fight.names.members):
                gauges = play.fight.referee.gauges(play.fight.member_index(name))
                say(", ".join(f"{words.title(key).lower()} {each.value}" for key, each in gauges.items()))
            case "show", "" | "off":
                put_on_show(None if rest else self.shelf.named(self.table.name).name)
                say("No fight is on show." if rest else 'This fight is on show to the players, at "antagonist serve".')
            case "open", which if which:
                self._sit_at(self.shelf.named(_fight_called(which, play)))
            case "log", file if file:
                write_new({Path(file): aftermath.markdown_log(play, self.live_odds.by_turn(play.history))})
                say_written(file)
            case "survivors", file if file:
                write_new({Path(file): as_toml(scenario_document(survivors := aftermath.survivors(play)))})
                say_written(file)
                say(survivors.description)
            case _:
                return False
        return True

    def _catch_up(self, play: Play) -> None:
        """Tell what has happened since the last step shown or, after going back, where things stand."""
        timeline, turn = play.history.head.timeline(), self.shown.turn if self.shown else 0
        numbers = [step.number for step in timeline]
        if self.shown and self.shown.number in numbers:
            lines = [
                (line.type, line.text, line.fiction)
                for step in timeline[numbers.index(self.shown.number) + 1 :]
                for line in step.lines
            ]
        else:
            lines = [(told.type, told.text, told.fiction) for told in table_view(play).told if told.is_fresh]
            if self.shown:
                say(f"Back in turn {play.fight.turn}, where this had just happened:", "bold")
        for kind, text, fiction in lines:
            if kind == "end":
                self._show_status(play)
            if fiction:
                say(fiction, "italic", indent=2)
            say_line(kind, text.replace("\n", " "))
        if play.position.is_set_aside:
            _show_where_play_goes_on(play.position)
        elif play.fight.pending is None:
            self._debrief(play)
        elif play.fight.turn != turn or (self.shown and self.shown.position.is_set_aside):
            if self.shown and turn:
                self._show_status(play)
            if play.position.shows_odds:
                self._show_odds(play)
        play.game_plans()  # starts a study while people think, if the fight has changed shape
        self.shown, self.revision = play.history.head, play.history.revision

    def _show_status(self, play: Play) -> None:
        seats = [seat for side in table_view(play).sides for seat in side.seats]
        show_members(play.fight.members(), {seat.name: (seat.standing, seat.note) for seat in seats})

    def _wait(self, play: Play, seconds: float) -> float:
        """Nothing waits for a compile."""
        return seconds * self.live_odds.has_compiled(play.history.scenario.rules)

    def _show_odds(self, play: Play, otherwise: str = "") -> None:
        if chances := self.live_odds.of_step(play.history, play.history.head, self._wait(play, _ODDS_SECONDS)):
            say(f"Odds: {chances}", "dim")
            if otherwise:
                say(chances.caveats, "dim")
        elif otherwise:
            say(otherwise if self.live_odds.is_on else "The odds are off.")

    def _debrief(self, play: Play) -> None:
        known = self.live_odds.by_turn(play.history, self._wait(play, _DEBRIEF_SECONDS))
        if rows := [(f"Turn {turn}", str(chances)) for turn, chances in known.items() if chances]:
            say("The odds as each turn began:")
            show_table(("Turn", "Odds"), rows, show_header=False)
        for point in aftermath.turning_points(play, known):
            say(point)


def _show_standing_answers(play: Play) -> None:
    for step, kind in play.fight.INTERVIEW.STANDING.items():
        say(f"{step}: " + "; ".join(f"{answer} ({said.lower()})" for answer, said in kind.in_words().items()))
    for name, given in play.position.standing.items():
        say(f"{name}: " + ", ".join(f"{step} {answer}" for step, answer in given.items()), indent=2)


def _prompt_for(play: Play) -> str:
    """In a fight that does not go on."""
    if play.position.is_set_aside:
        return 'Type "open 1", "join", "undo" or "quit"' if play.position.skirmishes else 'Type "open whole" or "undo"'
    return "" if play.fight.pending else 'Type "log FILE", "survivors FILE" or "undo", or press Enter to leave'


def _fight_called(which: str, play: Play) -> str:
    """A skirmish by its number, or any saved fight by its name."""
    numbered = {str(number): each["name"] for number, each in enumerate(play.position.skirmishes, 1)}
    return str((numbered | {"whole": play.position.whole or which}).get(which, which))


def _show_where_play_goes_on(position: Position) -> None:
    if not position.skirmishes:
        say(why_set_aside(position))
    for each in position.skirmishes:
        say(f"{each['name']}: {words.listed(name for own in each['sides'].values() for name in own)}", indent=2)
    if position.skirmishes:
        say('Play each with "antagonist play --resume NAME", or here with "open 1". Then "join" brings them back.')
