"""What one more dot is worth, and the best dots that some experience buys."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import NamedTuple

from planner.analysis.planning.cross_play import can_be_copied, cross_played, seems_worse
from planner.analysis.planning.party import with_members
from planner.analysis.planning.ratings import POOL, figures_of, pooled_traits, raised, ratings_of
from planner.analysis.planning.results import Dot, Purchase, Spending
from planner.analysis.planning.samples import Difference, Sample
from planner.analysis.planning.standards import Costs
from planner.analysis.planning.trials import Trials
from planner.analysis.unmodelled import record_of
from planner.model.scenario import Scenario
from planner.model.sheets import Sheet
from planner.sim.study.budgets import SHORT

_MOST_TOGETHER = 3
_BASKETS_KEPT = 60
_BASKETS_FOUGHT = 3
_FURTHER_DOT = 0.8
"""What a dot is guessed to be worth, as a share of the one before it."""


class Upgrade(NamedTuple):
    traits: tuple[str, ...]
    sheet: Sheet


def upgrades_of(scenario: Scenario, sheet: Sheet, costs: Costs) -> list[Upgrade]:
    """A dot in each rating that a fight reads, and the sets of them that raise a derived value only together."""
    rated = [name for name in ratings_of(sheet) if name in sheet.traits or name in costs.prices]
    names, record = dict.fromkeys((*rated, *pooled_traits(sheet), *costs.open_to(sheet))), record_of(scenario, sheet)
    singles = [
        Upgrade((name,), better)
        for name in names
        if (better := raised(sheet, {name: 1})) and record_of(scenario, better) != record
    ]
    return [*singles, *_only_together(scenario, sheet, [each.traits[0] for each in singles])]


def worth_of(trials: Trials, base: Sample, sheet: Sheet, upgrades: Sequence[Upgrade], costs: Costs) -> Iterator[Dot]:
    """Two dots that come to the same in a fight, as in a pool's attribute and its skill, are fought once."""
    gains: dict[str, Difference] = {}
    for traits, better in upgrades:
        if (record := repr(record_of(base.scenario, better))) not in gains:
            gains[record] = _gain(trials, base, with_members(base.scenario, [better]))
        cost = costs.of_dots(ratings_of(sheet), dict.fromkeys(traits, 1))
        yield Dot(**asdict(gains[record]), member=sheet.name, traits=traits, cost=cost)


def _gain(trials: Trials, base: Sample, better: Scenario) -> Difference:
    """A dot keeps the base's game plans, unless it seems to do harm: then they cannot suit it."""
    sample = trials.quick(better, len(base), study=base.agents.study)
    if base.agents.study and seems_worse(sample, base) and not can_be_copied(better, base.scenario):
        sample = trials.quick(better, len(base), study=trials.study(better, SHORT, start=base.agents.study))
    sample, base = cross_played(trials, sample, base)
    return sample.against(base)


def spend_experience(
    trials: Trials, base: Sample, party: Sequence[Sheet], dots: Sequence[Dot], costs: Costs, experience: int
) -> Spending:
    """The dots that clearly gain suggest a few baskets for each member, and the best on other dice is bought.

    Every purchase is then measured on the dice that the dots were, so that it can be set beside them.
    """

    def fought(sheets: Sequence[Sheet], fights: int, dice: int = 0) -> Sample:
        return trials.quick(with_members(base.scenario, sheets), fights, dice=dice, study=base.agents.study)

    purchases, bought = [], []
    for sheet in party:
        own = [dot for dot in dots if dot.member == sheet.name and dot.is_clear and dot.change > 0]
        own = [dot for dot in own if dot.cost is not None and dot.cost <= experience]
        baskets = _baskets(sheet, own, costs, experience)
        choices = [(basket, better) for basket in baskets if (better := raised(sheet, basket))][:_BASKETS_FOUGHT]
        if len(choices) > 1:
            choices.sort(key=lambda choice: -fought([choice[1]], max(len(base) // 2, 1), 1).won.mean())
        gains: list[tuple[Difference, Counter[str]]] = [(dot, Counter(dot.traits)) for dot in own]
        gains += [(fought([better], len(base)).against(base), basket) for basket, better in choices[:1]]
        for gain, basket in sorted((each for each in gains if each[0].is_clear), key=lambda each: -each[0].change)[:1]:
            cost = costs.of_dots(ratings_of(sheet), basket) or 0
            purchases.append(Purchase(gain.change, gain.interval, gain.is_clear, sheet.name, dict(basket), cost))
            bought.append(raised(sheet, basket) or sheet)
    return Spending(experience, tuple(purchases), fought(bought, len(base)).against(base))


def _only_together(scenario: Scenario, sheet: Sheet, names: Sequence[str]) -> Iterator[Upgrade]:
    def figures(each: Sheet) -> set[tuple[str, int]]:
        return {figure for figure in figures_of(scenario, each).items() if figure[0] != POOL}

    now, by_fewer = figures(sheet), set[str]()
    for size in range(1, _MOST_TOGETHER + 1):
        reached: set[str] = set()
        for traits in combinations([name for name in names if name in sheet.ATTRIBUTES], size):
            if better := raised(sheet, dict.fromkeys(traits, 1)):
                changed = {key for key, _ in figures(better) - now}
                reached |= changed
                if size > 1 and changed - by_fewer:
                    yield Upgrade(traits, better)
        by_fewer |= reached


def _baskets(sheet: Sheet, dots: Sequence[Dot], costs: Costs, experience: int) -> list[Counter[str]]:
    """The affordable sets of dots to which nothing can be added, from the most promising."""
    ratings, full = ratings_of(sheet), {}
    baskets = {frozenset[tuple[str, int]](): 0.0}
    while baskets:
        larger: dict[frozenset[tuple[str, int]], float] = {}
        for items, promise in baskets.items():
            basket, is_full = Counter(dict(items)), True
            for dot in dots:
                more = basket + Counter(dot.traits)
                if (cost := costs.of_dots(ratings, more)) is not None and cost <= experience:
                    gain = dot.change * _FURTHER_DOT ** max(basket[trait] for trait in dot.traits)
                    key, is_full = frozenset(more.items()), False
                    larger[key] = max(larger.get(key, -1), promise + gain)
            if is_full and items:
                full[items] = promise
        baskets = dict(sorted(larger.items(), key=lambda each: -each[1])[:_BASKETS_KEPT])
    return [Counter(dict(sorted(items))) for items in sorted(full, key=lambda items: -full[items])]
