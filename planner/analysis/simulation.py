"""Fighting a scenario many times: for its odds, and for what each of a side's orders costs it."""

import time
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np

from planner.analysis.intervals import Flags, lead_of, value_interval, wilson, won_by
from planner.analysis.results import Cost, Length, MemberOdds, Odds, SideOdds
from planner.analysis.runner import Runner
from planner.core.plans import OrderCost
from planner.core.state import DEAD, DOWN, FLED, MUTUAL, STALEMATE
from planner.errors import AntagonistError
from planner.jit.layout import Words, dtype_of, pack
from planner.model.scenario import Scenario
from planner.rules.registry import find_rule_set, lay_out
from planner.sim.arrivals import Arrivals
from planner.sim.compiled import heft_of
from planner.sim.kernels import fewer_if_plain
from planner.sim.many_fights import Bulk
from planner.sim.one_fight import Agents
from planner.sim.pools import all_cores
from planner.sim.tally import STATUS_COUNT, Tally
from planner.version import __version__

USUAL_FIGHTS = 10_000
USUAL_SLOW_FIGHTS = 200
MOST_FIGHTS = 10**10
# The fights, times the square of the members in each, that one plan may take.
_WORK = 150_000
_FEWEST_FIGHTS, _MOST_FIGHTS = 20, 2000


class Fought(NamedTuple):
    odds: Odds
    endings: Words
    """A row for each of the first fights, which says how it ended."""
    worn: Words
    """For each fight, the state in which it left any who arrived worn."""


def simulate_odds(
    scenario: Scenario, agents: Agents, seed: int, fights: int | None, precision: float | None, runner: Runner
) -> Odds:
    """Study the fight, and then fight it."""
    check_run(fights, precision)
    return odds_and_endings(scenario, runner.studied(scenario, agents), seed, fights, precision, runner, 0)[0]


def odds_and_endings(
    scenario: Scenario,
    agents: Agents,
    seed: int,
    fights: int | None,
    precision: float | None,
    runner: Runner,
    most_endings: int,
    arrivals: Arrivals | None = None,
    usual: int = USUAL_FIGHTS,
) -> Fought:
    """Fight a scenario by the game plans that the agents have."""
    watcher = runner.watcher
    bulk = Bulk(lay_out(scenario), agents, watcher.compiling, arrivals)
    # New processes run a caller's script again, so a slow policy gets them only when asked.
    jobs = runner.jobs or (all_cores() if bulk.is_compiled else 1)
    if fights is None:
        usual = usual if bulk.is_compiled else min(usual, USUAL_SLOW_FIGHTS)
        fights = _enough_for(precision) if precision else usual
    if not precision:
        # Even a short run gives every core a share. With a precision, the chunks decide where it stops.
        bulk.chunk = min(bulk.chunk, max(fights // (2 * jobs), 1))
    if not bulk.is_compiled:
        each_core = fights / min(jobs, all_cores())
        watcher.slow_run(fights, lambda: _seconds_a_fight(bulk, seed) * each_core)
    words, endings, worn = pack(Tally())[0], [], []
    tally = words.view(dtype_of(Tally))[0]
    stopped_by, started = "fights", time.perf_counter()
    try:
        with closing(bulk.chunks(seed, fights, jobs, most_endings)) as chunks:
            for chunk in chunks:
                if chunk.endings is not None:
                    endings.append(chunk.endings)
                if chunk.worn is not None:
                    worn.append(chunk.worn)
                words += chunk.tally
                watcher.progress(int(tally["fights"]), fights)
                if precision and _widest(tally) <= precision:
                    stopped_by = "precision"
                    break
    except KeyboardInterrupt:
        if not (watcher.stops_on_interrupt and tally["fights"]):
            raise
        stopped_by = "interrupt"
    odds = _odds(scenario, agents, seed, tally, time.perf_counter() - started, stopped_by)
    return Fought(
        odds, *(np.concatenate(rows or [words[:0]])[: min(most_endings, odds.fights)] for rows in (endings, worn))
    )


def check_run(fights: int | None, precision: float | None) -> None:
    """Raise AntagonistError if the fights or the precision that were asked for are out of range."""
    if fights is not None and not 1 <= fights <= MOST_FIGHTS:
        raise AntagonistError(f"The number of fights must be from 1 to {MOST_FIGHTS:,}, not {fights}.")
    if precision is not None and not 0.0001 <= precision < 1:
        raise AntagonistError("Precision is an interval's width, from 0.0001 to below 1: 0.02 is 2 points.")


def _enough_for(precision: float) -> int:
    """An interval is widest at 50%, where its width is just under 2 / sqrt(fights)."""
    return int(4 / precision**2) + 1


def _seconds_a_fight(bulk: Bulk, seed: int) -> float:
    started = time.perf_counter()
    bulk.play(seed, 0, 1, False)
    loaded = time.perf_counter()
    if loaded - started > 5:
        return loaded - started
    # A short first fight is mostly the loading of the solver.
    bulk.play(seed, 1, 2, False)
    return (time.perf_counter() - loaded) / 2


def _widest(tally: Any) -> float:
    counts = [*tally["team_wins"], tally["outcomes"][MUTUAL], tally["outcomes"][STALEMATE]]
    return max(high - low for low, high in (wilson(int(count), int(tally["fights"])) for count in counts))


def _odds(scenario: Scenario, agents: Agents, seed: int, tally: Any, seconds: float, stopped_by: str) -> Odds:
    fights = int(tally["fights"])
    wins = [int(tally["team_wins"][team]) for team in scenario.teams()]
    mutual, stalemate = int(tally["outcomes"][MUTUAL]), int(tally["outcomes"][STALEMATE])
    members = [(side.name, sheet.name) for side in scenario.sides for sheet in side.members]
    return Odds(
        scenario=scenario.name,
        fights=fights,
        sides={
            side.name: _side_odds(tally, place, won, find_rule_set(scenario.rules).fight.BLOOD)
            for place, (side, won) in enumerate(zip(scenario.sides, wins, strict=True))
        },
        mutual=mutual / fights,
        mutual_interval=wilson(mutual, fights),
        stalemate=stalemate / fights,
        stalemate_interval=wilson(stalemate, fights),
        cut_off=int(tally["cut_off"]) / fights,
        turns=_length(tally["lengths"]),
        rolls=int(tally["rolls"]) / fights,
        members={name: _member_odds(tally, who, side) for who, (side, name) in enumerate(members)},
        study=agents.summary(),
        seconds=seconds,
        stopped_by=stopped_by,
        seed=seed,
        policies=agents.names,
        options=scenario.options.model_dump(),
        version=__version__,
    )


def _side_odds(tally: Any, side: int, won: int, blood_name: str) -> SideOdds:
    fights, drawn = int(tally["fights"]), int(tally["outcomes"][MUTUAL] + tally["outcomes"][STALEMATE])
    put_out, wounds, willpower, blood = (
        int(tally[key][side]) / fights for key in ("put_out", "wounds", "willpower", "blood")
    )
    value = ((won + drawn / 2) / fights, value_interval(won, drawn, fights))
    return SideOdds(won / fights, wilson(won, fights), *value, put_out, Cost(wounds, willpower, blood, blood_name))


def _length(lengths: Any) -> Length:
    running = np.cumsum(lengths)
    low, median, high = (int(np.searchsorted(running, share * running[-1])) for share in (0.1, 0.5, 0.9))
    return Length(float(lengths @ np.arange(len(lengths)) / running[-1]), median, (low, high))


def _member_odds(tally: Any, who: int, side: str) -> MemberOdds:
    fights, ended = int(tally["fights"]), tally["statuses"][who * STATUS_COUNT :]
    dead, down = int(ended[DEAD]), int(ended[DEAD] + ended[DOWN])
    beaten, fled = int(tally["down_and_beaten"][who]), int(ended[FLED])
    return MemberOdds(
        side, down / fights, dead / fights, beaten / fights, fled / fights, wilson(down, fights), wilson(dead, fights)
    )


def order_costs(scenario: Scenario, side: int, seed: int, runner: Runner) -> tuple[OrderCost, ...]:
    """For each of a side's orders, its chance to win with that order and without it."""
    direction, size = scenario.direction_of(scenario.sides[side]), sum(len(each.members) for each in scenario.sides)
    work = int(_WORK / heft_of(lay_out(scenario).state.scene))
    fights = min(max(work // (size * size * (len(direction.orders) + 1)), _FEWEST_FIGHTS), _MOST_FIGHTS)
    agents = Agents(scenario, "fast", "")

    def wins(directed: Scenario) -> Flags:
        bulk = Bulk(lay_out(directed), runner.studied(directed, agents), runner.watcher.compiling)
        return won_by(scenario.teams()[side], bulk.endings(seed, fewer_if_plain(fights)))

    under_all, costs = wins(scenario), []
    for order in direction.orders:
        rest = direction.changed(orders=tuple(each for each in direction.orders if each != order))
        free = wins(scenario.with_direction(side, rest))
        cost, interval = lead_of(free, under_all)
        costs.append(OrderCost(str(order), float(under_all.mean()), float(free.mean()), cost, interval, len(free)))
    return tuple(costs)
