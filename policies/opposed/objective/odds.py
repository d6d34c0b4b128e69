"""The exact chances of a pool's successes and of an opposed roll's margin, worked out once each."""

from planner.core.dice import raised_to
from planner.core.records import numbers, record, reserve, rows, rule
from planner.rules.opposed.rolls import DIE_SCORES_FROM, TEN, successes_of

MOST_DICE = 120
MOST_MARGIN = 48
"""A greater margin is counted as this one."""

_SCORES_IF_NOT_TEN = (10 - DIE_SCORES_FROM) / 9
_KEPT = 32


@record
class Distribution:
    dice: int = 0
    chances: list[float] = numbers(2 * MOST_DICE + 2, 0.0)


@record
class Margins:
    attack: int = 0
    defense: int = 0
    greatest: int = 0
    wins: float = 0.0
    chances: list[float] = numbers(MOST_MARGIN + 1, 0.0)  # Of winning by each margin from 1.


@record
class OddsTables:
    distributions: list[Distribution] = rows(Distribution, 2 * MOST_DICE + 2)
    margins: list[Margins] = rows(Margins, _KEPT * _KEPT)


@rule
def _convolve(spread: Distribution, dice: int, odd_ten: int) -> None:
    spread.dice = dice
    for successes in range(2 * dice + 2):
        spread.chances[successes] = 0.0
    of_tens = raised_to(1 - TEN, dice)
    for tens in range(dice + 1):
        rest = dice - tens
        chance = of_tens * raised_to(1 - _SCORES_IF_NOT_TEN, rest)
        for others in range(rest + 1):
            spread.chances[successes_of(tens + others, tens + odd_ten)] += chance
            chance *= (rest - others) / (others + 1) * _SCORES_IF_NOT_TEN / (1 - _SCORES_IF_NOT_TEN)
        of_tens *= rest / (tens + 1) * TEN / (1 - TEN)


@rule
def distribution_of(tables: OddsTables, dice: int, odd_ten: int) -> Distribution:
    """`odd_ten` is 1 if a 10 that has no pair is on the table already."""
    row = 2 * dice + odd_ten
    reserve(tables.distributions, row + 1)
    if tables.distributions[row].dice != dice:
        _convolve(tables.distributions[row], dice, odd_ten)
    return tables.distributions[row]


@rule
def _work_out(tables: OddsTables, margins: Margins, attack: int, defense: int) -> None:
    own, other = distribution_of(tables, attack, 0), distribution_of(tables, defense, 0)
    margins.attack, margins.defense, margins.greatest, margins.wins = attack, defense, min(2 * attack, MOST_MARGIN), 0.0
    for margin in range(margins.greatest + 1):
        margins.chances[margin] = 0.0
    for successes in range(1, 2 * attack + 1):
        for against in range(min(successes, 2 * defense + 1)):
            chance = own.chances[successes] * other.chances[against]
            margins.chances[min(successes - against, MOST_MARGIN)] += chance
            margins.wins += chance


@rule
def margins_of(tables: OddsTables, attack: int, defense: int) -> Margins:
    """Valid until the next call."""
    attack, defense = min(attack, MOST_DICE), min(defense, MOST_DICE)
    row = attack % _KEPT * _KEPT + defense % _KEPT
    reserve(tables.margins, row + 1)
    margins = tables.margins[row]
    if margins.attack != attack or margins.defense != defense:
        _work_out(tables, margins, attack, defense)
    return margins
