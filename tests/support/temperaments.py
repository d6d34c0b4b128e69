"""The figure that each temperament is named for."""

from dataclasses import replace
from statistics import mean

import planner
from planner.rules.registry import lay_out
from tests.support.compiling import compiled_fights, events_of, read_members
from tests.support.obedience import stances

TURNS = 2


def _hurt(views):
    return mean(1.0 if view.status in ("down", "dead") else sum(view.wounds.values()) / view.health for view in views)


def _defended(own, events):
    """The share of members' turns in which they dodged, guarded, defended or stepped in."""
    moves = {(e.member, e.turn) for e in events if e.type == "assist_defender" or (e.member, "defend") in stances([e])}
    return len([move for move in moves if move[0] in {view.name for view in own}]) / (TURNS * len(own))


# Each temperament lowers its figure.
FIGURES = {
    "cautious": ("own Health lost", lambda own, enemies, events: _hurt(own)),
    "berserk": ("turns with a defensive move", lambda own, enemies, events: _defended(own, events)),
    "protective": ("the ward's Health lost", lambda own, enemies, events: _hurt(own[:1])),
    "dramatic": ("enemies out", lambda own, enemies, events: mean(v.status in ("down", "dead") for v in enemies)),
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
        events = events_of(fight, compiled, 3, number)
        read_members(fight, compiled)
        yield measure(
            fight.members()[:size], fight.members()[size:], (each for each in events if hasattr(each, "member"))
        )


def with_and_without(encounters, temperament, fights):
    """The figure in each fight, for a ruthless side and for a tempered one, on the same dice."""
    measure = FIGURES[temperament][1]
    return [
        [figure for loaded in encounters for figure in figure_in(opening_turns(loaded, each), measure, fights)]
        for each in ("ruthless", temperament)
    ]
