"""How much a party can take: how many of each standard enemy at once."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from planner import limits
from planner.analysis.planning.party import (
    can_meet,
    enemy_sides,
    in_circumstances_of,
    numbered,
    party_names,
    party_sides,
    with_each,
)
from planner.analysis.planning.plays import CASUAL, EXPERT, PLAYS, TYPICAL
from planner.analysis.planning.results import Limit
from planner.analysis.planning.standards import Foe, read_blocks
from planner.analysis.planning.targets import Aim, Probe, first_too_hard
from planner.analysis.planning.trials import Trials
from planner.direction.direction import Direction
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet
from planner.sim.study.budgets import GLANCE

_EVEN = Aim(0.5)


def on_open_ground(scenario: Scenario, enemies: Sequence[Sheet], temperament: str | None = None) -> Scenario:
    """The party alone against these, to the finish, with no positions, cover or surprise."""
    party = (replace(side, goal=None, survive=None) for side in party_sides(scenario))
    direction = Direction(temperament=temperament) if temperament else Direction()
    enemy = Side(enemy_sides(scenario)[0].name, tuple(numbered(enemies, party_names(scenario))), direction=direction)
    return with_each(
        replace(scenario, sides=(*party, enemy), description="", bounds=None), partial(in_circumstances_of, other=None)
    )


def most_foes(scenario: Scenario) -> int:
    """The most enemies that the gauntlet sets against this party."""
    party = len(party_names(scenario))
    return min(max(4 * party, 12), limits.MAX_MEMBERS - party - 1)


def limit_against(trials: Trials, foe: Foe, fights: int) -> Limit | None:
    """None if the party's sheets lack something that this enemy would test."""
    scenario = trials.scenario
    (sheet,), leader = (read_blocks(scenario.rules, filter(None, [name])) for name in (foe.use, foe.leader))
    if most_foes(scenario) < 1 or not can_meet(on_open_ground(scenario, [*leader, sheet])):
        return None

    def against(count: int) -> Scenario:
        return on_open_ground(scenario, [*leader, *[sheet] * count], foe.temperament)

    @cache
    def probe(count: int, play: str) -> Probe:
        return Probe(trials, against(count), play)

    def most_beaten(play: str, guess: int) -> int:
        return first_too_hard(most_foes(scenario), lambda rung: _EVEN.settle(probe(rung + 1, play), fights) < 0, guess)

    trials.latest = {}
    most = {play: most_beaten(play, len(party_names(scenario)) // 2) for play in PLAYS}
    if trials.runner.studies:
        # Game plans matter where the fight is close, so study it there, and find the limit again.
        for play in (TYPICAL if trials.play == TYPICAL else EXPERT, CASUAL):
            count = most[play]
            counts = sorted({max(count, 1), min(count + 1, most_foes(scenario))})
            nearest = min(counts, key=lambda each: abs(_EVEN.ease(probe(each, play))))
            trials.study(against(nearest), GLANCE, play)
        probe.cache_clear()
        most = {play: most_beaten(play, count) for play, count in most.items()}
    count = most[trials.play]
    return Limit(
        enemy=sheet.name + "".join(f", led by {each.name}" for each in leader),
        shape=foe.shape,
        temperament=foe.temperament,
        **most,
        most_tried=most_foes(scenario),
        at_limit=probe(count, trials.play).odds if count else None,
        past_limit=probe(count + 1, trials.play).odds if count < most_foes(scenario) else None,
    )
