"""The figure that each temperament is named for."""

from dataclasses import replace
from statistics import mean

import planner
from planner.rules.rule_set import lay_out
from tests.compiling import compiled_fights

TURNS = 2


def _hurt(views):
    return mean(1.0 if view.status in ("down", "dead") else sum(view.wounds.values()) / view.health for view in views)


FIGURES = {
    "cautious": ("own Health lost", lambda own, enemies: _hurt(own)),
    "berserk": ("enemy Health lost", lambda own, enemies: _hurt(enemies)),
    "protective": ("the ward's Health lost", lambda own, enemies: _hurt(own[:1])),
    "dramatic": ("enemies out", lambda own, enemies: mean(view.status in ("down", "dead") for view in enemies)),
}


def opening_turns(loaded, temperament):
    """Side A has the temperament, and all its members guard the first."""
    own = loaded.sides[0]
    members = (own.members[0], *(each.model_copy(update={"guards": own.members[0].name}) for each in own.members[1:]))
    sides = (replace(own, members=members), *loaded.sides[1:])
    options = loaded.options.model_copy(update={"max_turns": TURNS})
    return planner.direct(replace(loaded, sides=sides, options=options), "A", temperament=temperament)


def figure_in(loaded, measure, fights):
    fight, size = lay_out(loaded), len(loaded.sides[0].members)
    compiled = compiled_fights(fight, "fast")
    for number in range(fights):
        compiled.tally(3, number, 1)
        compiled.read_members(fight.state, range(len(fight.sheets)))
        yield measure(fight.members()[:size], fight.members()[size:])


def with_and_without(encounters, temperament, fights):
    """The figure in each fight, for a ruthless side and for a tempered one, on the same dice."""
    measure = FIGURES[temperament][1]
    return [
        [figure for loaded in encounters for figure in figure_in(opening_turns(loaded, each), measure, fights)]
        for each in ("ruthless", temperament)
    ]
