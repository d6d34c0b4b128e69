"""Short ways to start a table and to play at it."""

from planner.analysis.planning.party import party_names, party_sides
from planner.analysis.planning.plays import with_skill
from planner.table import asking, commands
from planner.table.shelf import Seating, Shelf
from planner.table.table import Table
from planner.table.views import table_view


class Sat:
    """A table at which NPCs never wait to be told to go on."""

    def __init__(self, loaded, people=None, policy="solver", dice="rolled", seed=1):
        people = [sheet.name for sheet in loaded.sides[0].members] if people is None else people
        self.table = Shelf().start(loaded, Seating(people, {side.name: policy for side in loaded.sides}, dice), seed)
        self.catch_up()

    @property
    def play(self):
        with self.table.looking() as play:
            return play

    @property
    def view(self):
        return table_view(self.play)

    @property
    def question(self):
        return self.play.question

    def do(self, command):
        self.table.do(command)
        return self if self.play.history.can_redo else self.catch_up()

    @classmethod
    def at(cls, name):
        """At a saved fight, which is not moved on."""
        sat = cls.__new__(cls)
        sat.table = Shelf().named(name)
        return sat

    def skirmishes(self):
        return [Sat.at(each["name"]) for each in self.play.position.skirmishes]

    def gauge(self, name, key):
        return self.play.fight.referee.gauges(self.play.fight.member_index(name))[key].value

    def catch_up(self):
        while self.play.fight.pending and not self.question and self.play.position.people:
            if self.play.position.is_set_aside:
                break
            self.table.do(commands.Next(automatic=True))
        return self

    def answer(self, *answers):
        """Each is a number, or an option's name."""
        for answer in answers:
            names = [option.name for option in self.question.options]
            self.do(commands.Answer(values=[names.index(answer) if isinstance(answer, str) else answer]))
        return self

    def usual(self, times=1):
        for _ in range(times):
            self.do(commands.Usual())
        return self

    def overrule(self, member, **changes):
        return self.do(commands.Overrule(member=member, **changes))

    def reopen(self):
        self.table = Table(self.table.path)
        return self

    def member(self, name):
        return self.play.fight.view(self.play.fight.member_index(name))

    def lines(self, *types):
        return [
            line.text.strip() for step in self.play.history.head.timeline() for line in step.lines if line.type in types
        ]


def played_with_skill(loaded, skill, seed):
    """Saves a fight in which people run the party, and enter the moves that `typical` would. Returns its name."""
    loaded = with_skill(loaded, skill)
    policies = {side.name: "typical" if side in party_sides(loaded) else "fast" for side in loaded.sides}
    table = Shelf().start(loaded, Seating(party_names(loaded), policies), seed)
    with table.looking() as play:
        while play.fight.pending:
            if play.question:
                play.apply(play.plan() | {"entered": asking.entered_so_far(play.fight, play.position)})
            else:
                play.take_a_step()
        play.history.save()
    return table.path.stem
