"""The solver's value tables: each way that a member can end the turn, found by calling the engine."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from planner.rules.collective import effects
from planner.rules.collective.state import AGGRAVATED, BASHING, HEAL, LETHAL, ROUT, STUN, WEAKEN, Body, Scene
from planner.rules.collective.wounds import empty_boxes, status_of
from planner.rules.machine import FIGHTING
from policies.collective.appraisal import US, Appraisal
from policies.collective.objective import threat

Supply = tuple[int, int]
"""An effect, with its turns if it is a stun. Spends of one supply on one target add up."""

MISHAP: Supply = (-1, 0)


def supply_of(effect: int, amount: int) -> tuple[Supply, int]:
    """A spend's supply, and how much of it."""
    return ((effect, amount), 1) if effect == STUN else ((effect, 0), amount)


@dataclass(frozen=True)
class Fate:
    """A target's track after this turn's damage, or after a rout or a mishap."""

    takes: dict[Supply, int]
    first: dict[Supply, int]
    """The part of `takes` that must come first, to fill the empty boxes. Empty if order cannot matter."""
    body: Body
    worth: int


@dataclass(frozen=True)
class Sequel:
    """A stun, weakening or healing on top of a fate."""

    supply: Supply
    amount: int
    worth: int


@dataclass(frozen=True)
class Reach:
    """The most that a side could put on one target."""

    most: dict[Supply, int]
    points: int
    """Of all damage together."""
    overkill: int
    """Points past down that a damage bonus may force."""
    any_order: bool


class TooManyFatesError(Exception):
    pass


class Fates:
    def __init__(self, scene: Scene, appraisal: Appraisal, budget: int) -> None:
        self.scene, self.appraisal, self.budget = scene, appraisal, budget

    def of(self, who: int, reach: Reach) -> list[Fate]:
        body = self.appraisal.marks[who].body
        kinds = [kind for kind in (AGGRAVATED, LETHAL, BASHING) if (kind, 0) in reach.most]
        fates = [
            Fate(dict(takes), dict(first), after, self.worth(who, after))
            for takes, first, after in self._tracks(body, kinds, reach)
        ]
        if (ROUT, 0) in reach.most:
            routed = _after(body, ROUT, 1)
            fates.append(Fate({(ROUT, 0): 1}, {}, routed, self.worth(who, routed)))
        if MISHAP in reach.most:
            hurt = replace(body)
            effects.suffer_mishap(self.scene, hurt)
            fates.append(Fate({MISHAP: 1}, {}, hurt, self.worth(who, hurt)))
        return fates

    def sequels(self, who: int, fate: Fate, reach: Reach) -> tuple[Sequel, ...]:
        found = []
        longest = max(self.appraisal.marks[who].pool, fate.body.health)
        for (effect, turns), most in reach.most.items():
            if effect not in (STUN, WEAKEN, HEAL) or status_of(fate.body) != FIGHTING:
                continue
            best = 0
            for amount in range(1, min(most, longest) + 1):
                worth = self.worth(who, _after(fate.body, effect, turns or amount)) - fate.worth
                if worth > best:
                    found.append(Sequel((effect, turns), amount, worth))
                    best = worth
        return tuple(found)

    def worth(self, who: int, body: Body) -> int:
        self.budget -= 1
        if self.budget < 0:
            raise TooManyFatesError
        mark = self.appraisal.marks[who]
        return (threat(self.scene, self.appraisal, who, body) - mark.threat) * (1 if mark.camp == US else -1)

    def _tracks(
        self, body: Body, kinds: list[int], reach: Reach
    ) -> Iterator[tuple[Counter[Supply], Counter[Supply], Body]]:
        """Order tells only in which points land in empty boxes, and which on a full track."""
        if reach.any_order or len(kinds) < 2:
            for takes, after in _runs(body, kinds, Counter(), reach, reach.points):
                yield takes, Counter(), after
            return
        empty = empty_boxes(body)
        for first, filled in _runs(body, kinds, Counter(), reach, min(empty, reach.points)):
            yield first, Counter(), filled
            if first.total() == empty:
                for takes, after in _runs(filled, kinds, first, reach, reach.points):
                    if takes != first:
                        yield takes, first if len(takes) > 1 else Counter(), after


def _after(body: Body, effect: int, amount: int) -> Body:
    after = replace(body)
    effects.suffer(after, effect, amount)
    return after


def _runs(
    body: Body, kinds: list[int], taken: Counter[Supply], reach: Reach, most: int
) -> Iterator[tuple[Counter[Supply], Body]]:
    """Every count of each kind of damage, marked worst first, which no other order betters."""
    if not kinds:
        yield taken, body
        return
    supply, overkill = (kinds[0], 0), 0
    while True:
        yield from _runs(body, kinds[1:], taken, reach, most)
        overkill += status_of(body) != FIGHTING
        if overkill > reach.overkill or taken[supply] >= reach.most[supply] or taken.total() >= most:
            return
        body, taken = _after(body, kinds[0], 1), taken + Counter([supply])
