"""The roster that the party does worst against, of those that cost no more experience than it does."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import permutations

from planner.analysis.planning.edges import edges_of
from planner.analysis.planning.gauntlet import most_foes, on_open_ground
from planner.analysis.planning.party import can_meet, party_sheets
from planner.analysis.planning.ratings import in_words
from planner.analysis.planning.results import Edge, Nemesis
from planner.analysis.planning.rosters import Lineup
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.standards import Costs
from planner.analysis.planning.trials import Trials
from planner.rules.scenario import Scenario
from planner.rules.sheets import Sheet
from planner.rules.words import percent

_MOST_BLOCKS = 80
_MIXED_BLOCKS = 4
_FINALISTS = 4
_MOST_EDGES = 3


def find_nemesis(trials: Trials, blocks: Sequence[Sheet], costs: Costs, fights: int) -> Nemesis | None:
    """Each stat block fills the budget by itself, the worst of those are mixed, and the worst few fight again."""
    market = _Market(trials.scenario, blocks, costs)
    if not market.prices:
        return None
    scores: dict[Lineup, float] = {}

    def worst(lineups: Sequence[Lineup], count: int, dice: int) -> list[Lineup]:
        scores.update({each: _comfort(trials.quick(market.against(each), count, dice=dice)) for each in lineups})
        return sorted(lineups, key=scores.__getitem__)

    pure = {market.filled((), block): block for block in market.prices}
    ranked = worst(list(pure), max(fights // 10, 8), 1)
    mixes = dict.fromkeys(market.mixes([pure[each] for each in ranked[:_MIXED_BLOCKS]]))
    worst([each for each in mixes if each not in scores], max(fights // 10, 8), 1)
    lineup = worst(sorted(scores, key=scores.__getitem__)[:_FINALISTS], max(fights // 2, 1), 2)[0]
    scenario = market.against(lineup)
    sample = trials.quick(scenario, fights)
    edges = tuple(_taken_away(trials, sample))
    return Nemesis(
        roster=in_words(scenario.sides[-1].members),
        cost=market.cost(lineup),
        party_cost=market.budget,
        **trials.by_play(sample, trials.quick(scenario, fights, trials.other_play)),
        why=_why(sample, edges),
        edges=edges,
        rosters_tried=len(scores),
        scenario=trials.as_played(scenario),
    )


class _Market:
    def __init__(self, scenario: Scenario, blocks: Sequence[Sheet], costs: Costs) -> None:
        self.scenario, self.blocks = scenario, blocks
        self.budget = sum(map(costs.of_sheet, party_sheets(scenario)))
        prices = {place: costs.of_sheet(block) for place, block in enumerate(blocks[:_MOST_BLOCKS])}
        self.prices = {
            block: price
            for block, price in prices.items()
            if 0 < price <= self.budget and most_foes(scenario) > 0 and can_meet(self.against((block,)))
        }

    def cost(self, lineup: Lineup) -> int:
        return sum(self.prices[block] for block in lineup)

    def against(self, lineup: Lineup) -> Scenario:
        return on_open_ground(self.scenario, [self.blocks[block] for block in lineup])

    def filled(self, lineup: Lineup, block: int) -> Lineup:
        """With as many of a block as it can afford, and then the dearest of whatever else fits."""
        for each in (block, *sorted(self.prices, key=self.prices.__getitem__, reverse=True)):
            room = min((self.budget - self.cost(lineup)) // self.prices[each], most_foes(self.scenario) - len(lineup))
            lineup += (each,) * room
        return tuple(sorted(lineup))

    def mixes(self, blocks: Sequence[int]) -> Iterator[Lineup]:
        for first, second in permutations(blocks, 2):
            half = max(Counter(self.filled((), first))[first] // 2, 1)
            if can_meet(self.against(lineup := self.filled((first,) * half, second))):
                yield lineup


def _comfort(sample: Sample) -> float:
    """Many rosters always win. Of those, the worst loses the fewest members, and is the quickest."""
    felled = sample.is_down[:, ~sample.in_party].mean()
    return float(sample.won.mean() + 0.2 * felled + 0.001 * sample.turns.mean())


def _taken_away(trials: Trials, sample: Sample) -> Iterator[Edge]:
    """The edge that helps the party most goes, and then the next, until the party is the favourite.

    A nemesis often has more than enough, so that no edge would show anything by itself.
    """
    for _ in range(_MOST_EDGES):
        edges = [(each, on_open_ground(trials.scenario, each.enemies)) for each in edges_of(sample.scenario)]
        if not edges or sample.won.mean() > 0.5:
            return
        edge, blunted = max(edges, key=lambda each: _comfort(trials.quick(each[1], len(sample) // 5 + 1, dice=1)))
        before, sample = sample, trials.quick(blunted, len(sample))
        yield Edge(**asdict(sample.against(before)), edge=edge.edge, fact=edge.fact, without=sample.party_odds())


def _why(sample: Sample, edges: Sequence[Edge]) -> str:
    reasons = ["No edge in numbers, pools, toughness or powers clearly explains it."]
    if telling := [edge for edge in edges if edge.is_clear and edge.change > 0]:
        last = edges[: edges.index(telling[-1]) + 1]
        reasons = [
            *(f"{edge.fact}." for edge in last),
            f"Without {'that' if len(last) == 1 else 'those'}, the party wins {percent(last[-1].without.win, 0)}.",
        ]
    shares = sample.drops_first()
    if shares.max() > 0 and len(shares) > 1:
        first = party_sheets(sample.scenario)[int(shares.argmax())].name
        reasons.append(f"{first} drops first in {percent(shares.max(), 0)} of fights.")
    return " ".join(reasons)
