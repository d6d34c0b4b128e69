"""The roster of the party's own size and cost that it does worst against, and the weakness that this uses."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import permutations, product
from statistics import mean
from typing import Any, NamedTuple

from planner.analysis.planning.gauntlet import most_foes, on_open_ground
from planner.analysis.planning.party import can_meet, party_sheets
from planner.analysis.planning.ratings import POOL, adjusted, figures_of, in_words, pooled_traits, raised, ratings_of
from planner.analysis.planning.results import Edge, Nemesis
from planner.analysis.planning.rosters import Lineup
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.standards import Costs
from planner.analysis.planning.trials import Trials
from planner.model.powers import Power
from planner.model.scenario import Scenario
from planner.model.sheets import Sheet
from planner.sim.study.budgets import SHORT
from planner.words import percent, title

_MOST_BLOCKS = 80
_MIXED_BLOCKS = 4
_FINALISTS = 4
_MOST_EDGES = 3
_MOST_TRAINING = 5


class WithoutAdvantage(NamedTuple):
    edge: str
    fact: str
    weakness: str
    """The party's, as a phrase."""
    enemies: Sequence[Sheet]


def advantages_of(scenario: Scenario) -> Iterator[WithoutAdvantage]:
    """Of a fight's last side."""
    party, enemies = party_sheets(scenario), scenario.sides[-1].members
    if len(enemies) > len(party):
        fact = f"It outnumbers the party {len(enemies)} to {len(party)}"
        yield WithoutAdvantage("Numbers", fact, "its small numbers", enemies[: len(party)])
    yield from _higher_figures(scenario, party, enemies)
    yield from _higher_traits(party, enemies)
    yield from _weapons(party, enemies)
    if any(getattr(sheet, "armor", 0) for sheet in enemies):
        bare = [sheet.model_copy(update={"armor": 0}) for sheet in enemies]
        yield WithoutAdvantage("Armor", "It wears armor", "its trouble in getting through armor", bare)
    for name in dict.fromkeys(each.name for sheet in enemies for each in (*sheet.paid_boosts, *_effects(sheet))):
        without = [_without_power(each, name) for each in enemies]
        yield WithoutAdvantage(name, f"It has {name}", f"its lack of an answer to {name}", without)
    for reserve in party[0].RESERVES:
        own, theirs = (sum(sheet.purse[reserve] for sheet in side) for side in (enemies, party))
        if own > theirs:
            fewer = [each.model_copy(update={reserve: each.purse[reserve] * theirs // own}) for each in enemies]
            fact = f"It has {own} {title(reserve)} to the party's {theirs}"
            weakness = f"its {'short supply of' if theirs else 'lack of an answer to'} {title(reserve)}"
            yield WithoutAdvantage(title(reserve), fact, weakness, fewer)


def _higher_figures(scenario: Scenario, party: Sequence[Sheet], enemies: Sequence[Sheet]) -> Iterator[WithoutAdvantage]:
    own, theirs = ([figures_of(scenario, sheet) for sheet in side] for side in (enemies, party))
    guard = "defense" if "defense" in own[0] else "dodge"
    weaknesses = {POOL: f"its low {title(guard)}", "health": "its low damage", guard: "its small attack pools"}
    for name, weakness in weaknesses.items():
        usual, partys = (mean(figures[name] for figures in side) for side in (own, theirs))
        if lead := max(round(usual - partys), 0):
            lower = [adjusted(sheet, {name: -lead}) or sheet for sheet in enemies]
            yield WithoutAdvantage(title(name), _lead_in_words(name, usual, partys), weakness, lower)


def _higher_traits(party: Sequence[Sheet], enemies: Sequence[Sheet]) -> Iterator[WithoutAdvantage]:
    """Those that work by a rule of their own, as Potence does, and not through a pool."""
    pooled = {name for sheet in enemies for name in pooled_traits(sheet)}
    for name in dict.fromkeys(name for sheet in enemies for name in sheet.traits):
        usual, partys = (mean(sheet.traits.get(name, 0) for sheet in side) for side in (enemies, party))
        if name not in (*pooled, *party[0].ATTRIBUTES) and (lead := max(round(usual - partys), 0)):
            lower = [raised(sheet, {name: -min(lead, sheet.traits.get(name, 0))}) or sheet for sheet in enemies]
            yield WithoutAdvantage(title(name), _lead_in_words(name, usual, partys), f"its lower {title(name)}", lower)


def _weapons(party: Sequence[Sheet], enemies: Sequence[Sheet]) -> Iterator[WithoutAdvantage]:
    actions, weaknesses = (
        [each for sheet in enemies for each in sheet.actions],
        {tag for each in party for tag in each.weak_to},
    )
    for tag in sorted(weaknesses & {tag for action in actions for tag in action.tags}):
        plain = [_rearmed(sheet, {"tags": ()}, lambda action, tag=tag: tag in action.tags) for sheet in enemies]
        yield WithoutAdvantage("A weakness", f"It brings {tag}", f"its weakness to {tag}", plain)
    *_, milder, worst = enemies[0].DAMAGE_TYPES
    if any(getattr(action, "damage", None) == worst for action in actions):
        plain = [_rearmed(sheet, {"damage": milder}, lambda action: action.damage == worst) for sheet in enemies]
        yield WithoutAdvantage(
            "Damage", f"It deals {worst} damage", f"its need to heal, which {worst} wounds deny", plain
        )


def _lead_in_words(name: str, usual: float, partys: float) -> str:
    return f"Its average {title(name)} is {usual:.1f} to the party's {partys:.1f}"


def _rearmed(sheet: Sheet, keys: dict[str, Any], is_changed: Callable[..., bool]) -> Sheet:
    actions = (each.model_copy(update=keys) if is_changed(each) else each for each in sheet.actions)
    return sheet.model_copy(update={"actions": tuple(actions)})


def _effects(sheet: Sheet) -> list[Any]:
    return [action for action in sheet.usable_actions if getattr(action, "effect", None)]


def _without_power(sheet: Sheet, name: str) -> Sheet:
    def gives_it(power: Power) -> bool:
        return name in (each.get("name", power.name) for each in (*power.actions, *power.boosts))

    keys = {key: tuple(each for each in getattr(sheet, key) if each.name != name) for key in ("actions", "boosts")}
    return sheet.model_copy(
        update=keys | {"powers": tuple(each.name for each in sheet.grant.powers if not gives_it(each))}
    )


def find_nemesis(trials: Trials, blocks: Sequence[Sheet], costs: Costs, fights: int) -> Nemesis | None:
    """Each stat block makes a roster alone, the worst of those are mixed, and the worst few train for a final."""
    market = _Market(trials.scenario, blocks, costs)
    pure = {lineup: block for block in market.prices if (lineup := market.filled((), block))}
    if not pure:
        return None
    scores: dict[Lineup, float] = {}
    trials.latest = {}

    def worst_with(lineups: Iterable[Lineup]) -> list[Lineup]:
        for lineup in (each for each in lineups if each not in scores):
            scores[lineup] = _comfort(trials.quick(market.against(lineup), max(fights // 10, 8), dice=1))
        return sorted(scores, key=scores.__getitem__)

    finalists = worst_with(market.mixes([pure[each] for each in worst_with(pure)[:_MIXED_BLOCKS]]))[:_FINALISTS]
    scenario, cost = min(
        map(market.trained, finalists), key=lambda each: _comfort(trials.quick(each[0], fights // 2 + 1, dice=2))
    )
    sample = trials.studied(scenario, fights, SHORT)
    edges = list(_taken_away(trials, sample))
    while edges and not (edges[-1].is_clear and edges[-1].change > 0):
        edges.pop()
    return Nemesis(
        roster=in_words(scenario.sides[-1].members),
        cost=cost,
        party_cost=market.budget,
        **trials.by_play(sample, fights),
        weakness=max(edges, key=lambda edge: edge.change).weakness if edges else None,
        why=_why(sample, edges),
        edges=tuple(edges),
        rosters_tried=len(scores),
        scenario=trials.as_played(scenario),
    )


class _Market:
    def __init__(self, scenario: Scenario, blocks: Sequence[Sheet], costs: Costs) -> None:
        self.scenario, self.blocks, self.costs = scenario, blocks, costs
        self.budget = sum(map(costs.of_sheet, party_sheets(scenario)))
        party = len(party_sheets(scenario))
        self.fewest, self.most = max(party - 1, 1), min(party + 1, most_foes(scenario))
        prices = {place: costs.of_sheet(block) for place, block in enumerate(blocks[:_MOST_BLOCKS])}
        self.prices = {
            block: price
            for block, price in prices.items()
            if 0 < price <= self.budget and self.most > 0 and can_meet(self.against((block,)))
        }

    def cost(self, lineup: Lineup) -> int:
        return sum(self.prices[block] for block in lineup)

    def against(self, lineup: Lineup) -> Scenario:
        return on_open_ground(self.scenario, [self.blocks[block] for block in lineup])

    def filled(self, lineup: Lineup, block: int) -> Lineup:
        """With as many of a block as leave room to make up the numbers, and then the dearest of whatever else fits.

        It is empty if those cannot be made up with that block among them.
        """
        cheapest = min(self.prices.values())
        for each in (block, *sorted(self.prices, key=self.prices.__getitem__, reverse=True)):
            while len(lineup) < self.most:
                still_needed = cheapest * max(self.fewest - len(lineup) - 1, 0)
                if self.cost((*lineup, each)) + still_needed > self.budget:
                    break
                lineup += (each,)
        return tuple(sorted(lineup)) if block in lineup and len(lineup) >= self.fewest else ()

    def trained(self, lineup: Lineup) -> tuple[Scenario, int]:
        """With what is left of the budget spent on dots, a member at a time. Also what it then costs."""
        sheets, cost = [self.blocks[block] for block in lineup], self.cost(lineup)
        ratings = list(map(ratings_of, sheets))
        for _, place in product(range(_MOST_TRAINING), range(len(sheets))):
            for price, name, better in self._dots_for_a_pool(sheets[place], ratings[place])[:1]:
                if cost + price <= self.budget:
                    sheets[place], cost = better, cost + price
                    ratings[place][name] += 1
        return on_open_ground(self.scenario, sheets), cost

    def _dots_for_a_pool(self, sheet: Sheet, ratings: dict[str, int]) -> list[tuple[int, str, Sheet]]:
        """Those that raise its best pool, from the cheapest."""
        pooled = {POOL, *pooled_traits(sheet)} & set(ratings)
        return sorted(
            (price, name, better)
            for name in pooled
            if (price := self.costs.of_dots(ratings, {name: 1})) is not None
            and (better := adjusted(sheet, {name: 1}))
            and figures_of(self.scenario, better)[POOL] > figures_of(self.scenario, sheet)[POOL]
        )

    def mixes(self, blocks: Sequence[int]) -> Iterator[Lineup]:
        for first, second in permutations(blocks, 2):
            half = max(Counter(self.filled((), first))[first] // 2, 1)
            if (lineup := self.filled((first,) * half, second)) and can_meet(self.against(lineup)):
                yield lineup


def _comfort(sample: Sample) -> float:
    """Many rosters always win. Of those, the worst loses the fewest members, and is the quickest."""
    felled = sample.is_down[:, ~sample.in_party].mean()
    return float(sample.won.mean() + 0.2 * felled + 0.001 * sample.turns.mean())


def _taken_away(trials: Trials, sample: Sample) -> Iterator[Edge]:
    """The edge that helps the party most goes, and then the next, until the party is the favourite.

    A nemesis often has more than enough, so that no edge would show anything by itself.
    """
    for taken in range(_MOST_EDGES):
        edges = [(each, on_open_ground(trials.scenario, each.enemies)) for each in advantages_of(sample.scenario)]
        if not edges or (taken and sample.won.mean() > 0.5):
            return
        edge, blunted = max(edges, key=lambda each: _comfort(trials.quick(each[1], len(sample) // 5 + 1, dice=1)))
        before, sample = sample, trials.quick(blunted, len(sample))
        yield Edge(
            **asdict(sample.against(before)),
            edge=edge.edge,
            fact=edge.fact,
            weakness=edge.weakness,
            without=sample.party_odds(),
        )


def _why(sample: Sample, edges: Sequence[Edge]) -> str:
    reasons = ["No edge in numbers, pools, toughness or powers clearly explains it."]
    if edges:
        without = f"Without {'those' if edges[1:] else 'that'}, the party wins {percent(edges[-1].without.win, 0)}."
        reasons = [*(f"{edge.fact}." for edge in edges), without]
    shares = sample.drops_first()
    if shares.max() > 0 and len(shares) > 1:
        first = party_sheets(sample.scenario)[int(shares.argmax())].name
        reasons.append(f"{first} drops first in {percent(shares.max(), 0)} of fights.")
    return " ".join(reasons)
