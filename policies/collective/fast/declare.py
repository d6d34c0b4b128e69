"""Mixing declarations by double oracle: each camp in turn adds its best reply to the other's mix."""

from planner.core.records import numbers, part, record, rule
from planner.direction.briefs import side_brief
from planner.rules.collective import declaring
from planner.rules.collective.state import Choice, Scene
from policies.collective.fast.best_reply import ReplySearch, improve_side
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.estimate import (
    Estimate,
    Mixture,
    done_to,
    keep_strategy,
    picked,
    score,
    set_aggression,
    side_effects,
    size_of,
    start_all_out,
    take_strategy,
    taken_from,
)
from policies.collective.objective.greedy import Greedy
from policies.common.camps import THEM, US, camp_of
from policies.common.matrix_games import MOST_STRATEGIES, MatrixGame, cell, drawn, solve_game

# The rounds of replies, times the members in the fight, that one decision may take.
_WORK = 24
_MOST_ROUNDS = 5
_REWEIGHINGS = 2
_WORTH_A_STRATEGY = 2.0


@record
class DoubleOracle(ReplySearch):
    """Harm by pair of strategies, for the asked side."""

    game: MatrixGame = part(MatrixGame)
    done: list[float] = numbers(len(MatrixGame().cells), 0.0)
    taken: list[float] = numbers(len(MatrixGame().cells), 0.0)
    rest: list[float] = numbers(len(MatrixGame().cells), 0.0)


@rule
def _fill_in(scene: Scene, estimate: Estimate, oracle: DoubleOracle) -> None:
    index, us, them = scene.ask.side, estimate.mixtures[US], estimate.mixtures[THEM]
    for row in range(us.count):
        for column in range(oracle.game.column_count if row < oracle.game.row_count else 0, them.count):
            own, other, place = us.strategies[row], them.strategies[column], cell(row, column)
            oracle.done[place] = done_to(scene, estimate, index, own.dice[index], own.curves[index], other)
            oracle.taken[place] = taken_from(scene, estimate, index, own.defenses[index], other)
            oracle.rest[place] = side_effects(scene, estimate, index, own.dice[index], own.curves[index], other)
            oracle.rest[place] += own.lastings[index]
    oracle.game.row_count, oracle.game.column_count = us.count, them.count


@rule
def _solve(scene: Scene, estimate: Estimate, oracle: DoubleOracle) -> None:
    game, aggression = oracle.game, estimate.totals[scene.ask.side].aggression
    for column in range(game.column_count):
        lasting = 0
        for other in range(scene.side_count):
            lasting += estimate.mixtures[THEM].strategies[column].lastings[other] * (camp_of(scene, other) == THEM)
        for row in range(game.row_count):
            place = cell(row, column)
            game.cells[place] = aggression * (oracle.done[place] - lasting) - oracle.taken[place] + oracle.rest[place]
    solve_game(game)
    for place in range(MOST_STRATEGIES):
        estimate.mixtures[US].chances[place] = game.row_chances[place]
        estimate.mixtures[THEM].chances[place] = game.column_chances[place]


@rule
def _reweigh(scene: Scene, appraisal: Appraisal, estimate: Estimate, oracle: DoubleOracle) -> None:
    """The trade of harm done for harm taken is that of the turn that the mixes make."""
    game, totals, done, taken = oracle.game, estimate.totals[scene.ask.side], 0.0, 0.0
    for row in range(game.row_count):
        for column in range(game.column_count):
            chance = game.row_chances[row] * game.column_chances[column]
            done, taken = (
                done + chance * oracle.done[cell(row, column)],
                taken + chance * oracle.taken[cell(row, column)],
            )
    before = totals.aggression
    set_aggression(scene, appraisal, estimate, scene.ask.side, done, taken)
    for other in range(scene.side_count):
        if camp_of(scene, other) == THEM:
            estimate.totals[other].aggression *= before / totals.aggression


@rule
def _likeliest(mixture: Mixture) -> int:
    best = 0
    for place in range(mixture.count):
        best = place if mixture.chances[place] > mixture.chances[best] else best
    return best


@rule
def score_of_the_mix(scene: Scene, estimate: Estimate, index: int) -> float:
    """Every strategy of a mix scores the same. The side is left on its likeliest."""
    mixture = estimate.mixtures[camp_of(scene, index)]
    take_strategy(scene, estimate, index, mixture.strategies[_likeliest(mixture)])
    return score(scene, estimate, index) + _WORTH_A_STRATEGY


@rule
def add_strategy(scene: Scene, appraisal: Appraisal, estimate: Estimate, oracle: DoubleOracle, camp: int) -> None:
    """Add the picked stances to a camp's mixture, if there is room, and mix again."""
    if estimate.mixtures[camp].count < MOST_STRATEGIES:
        keep_strategy(scene, estimate, camp)
        _fill_in(scene, estimate, oracle)
        for _ in range(_REWEIGHINGS):
            _solve(scene, estimate, oracle)
            _reweigh(scene, appraisal, estimate, oracle)
        _solve(scene, estimate, oracle)


@rule
def _replies(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, oracle: DoubleOracle, camp: int
) -> bool:
    """Whether the camp has a better strategy than its mix. The asked side's allies are taken to attack all out."""
    gains = False
    for index in appraisal.camps[US].members.sides[
        : 0 if camp == THEM and side_brief(scene).expects_all_out else scene.side_count
    ]:
        if scene.sides[index].count and camp_of(scene, index) == camp and (camp == THEM or index == scene.ask.side):
            usual = score_of_the_mix(scene, estimate, index)
            gains |= improve_side(scene, appraisal, greedy, estimate, oracle, index) > usual
    if gains:
        add_strategy(scene, appraisal, estimate, oracle, camp)
    return gains


@rule
def trade_replies(scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, oracle: DoubleOracle) -> None:
    """A new strategy changes what harm is worth to both camps, so both must then find nothing better."""
    size, content = appraisal.camps[US].members.count + appraisal.camps[THEM].members.count, 0
    for step in range(2 * min(max(_WORK // size_of(estimate, size), 1), _MOST_ROUNDS)):
        content = 0 if _replies(scene, appraisal, greedy, estimate, oracle, US if step % 2 else THEM) else content + 1
        if content == 2:
            break


@rule
def search_declarations(
    scene: Scene, appraisal: Appraisal, greedy: Greedy, estimate: Estimate, oracle: DoubleOracle
) -> None:
    """Find both camps' mixes, starting from all-out attack. They are left in `estimate`."""
    start_all_out(scene, appraisal, greedy, estimate)
    oracle.game.row_count = oracle.game.column_count = 0
    trade_replies(scene, appraisal, greedy, estimate, oracle)


@rule
def declare_strategy(scene: Scene, estimate: Estimate, place: int, choice: Choice) -> None:
    """Write one strategy of the asked side's mix into `choice`."""
    side = scene.sides[scene.ask.side]
    take_strategy(scene, estimate, scene.ask.side, estimate.mixtures[US].strategies[place])
    for seat in range(side.count):
        stance = picked(estimate, side.roster[seat])
        declaration = declaring.declare(choice, seat, stance.action)
        declaration.willpower, declaration.vitae, declaration.boosts = stance.willpower, stance.vitae, stance.boosts
        declaration.further = stance.further


@rule
def draw_a_strategy(scene: Scene, estimate: Estimate, random_key: int, choice: Choice) -> None:
    """Write a strategy into `choice`, drawn from the asked side's mix by its chances."""
    declare_strategy(
        scene, estimate, drawn(estimate.mixtures[US].chances, estimate.mixtures[US].count, random_key), choice
    )
