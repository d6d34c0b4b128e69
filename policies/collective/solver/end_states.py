"""What a side could spend on, and each way that a member could then end the turn. The engine itself prices both."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from planner.core.boosts import claws_of, stat
from planner.core.records import assign
from planner.core.state import DEAD, FIGHTING, NOBODY, SENSES, ActionId, MemberId
from planner.direction.briefs import brief_of, may_harm
from planner.rules.collective import effects, legality, state
from planner.rules.collective.conditions import PASSING, is_all_or_nothing
from planner.rules.collective.state import Body, Scene, Spend
from planner.rules.collective.wounds import empty_boxes, status_of
from policies.collective import orders
from policies.collective.objective.appraisal import Appraisal
from policies.collective.objective.evaluation import chance_to_land, price_of_use, threat
from policies.common.camps import THEM, US


class Supply(NamedTuple):
    """Spends of one supply on one target add up."""

    effect: int
    turns: int = 0
    """Of a condition. For a contested spend, it is the amount of any effect."""
    chance: float | None = None
    """That a contested spend lands."""

    @property
    def is_contested(self) -> bool:
        return self.chance is not None

    @property
    def is_sure_damage(self) -> bool:
        return effects.is_damage(self.effect) and not self.is_contested

    @property
    def makes_an_end(self) -> bool:
        """Whether it changes a member's end state. A contested spend is an after-effect, whatever it does."""
        return self.is_sure_damage or self == Supply(state.ROUT)


MISHAP = Supply(-1)


class Use(NamedTuple):
    """Members of one squad using one action on one target."""

    squad: tuple[int, ...]
    action: ActionId
    target: MemberId
    supply: Supply
    price: int
    fewest: int
    most: int
    """Successes in one spend."""
    edge: int
    """What one spend supplies, less its successes."""
    supplies_at_most: int
    """By one member, over all the targets that it may split among."""

    @property
    def most_spends(self) -> int:
        return 1 if is_all_or_nothing(self.supply.effect) or self.supply.is_contested else len(self.squad)


def _has_free_order(scene: Scene) -> bool:
    """With one target each and a chosen order, the worst damage can go first on every target at once."""
    return scene.order == state.CHOSEN and not scene.split


def open_actions(scene: Scene, who: MemberId) -> list[int]:
    """The actions that a member has open and that its orders allow."""
    actions = scene.members[who].open & orders.usable_under_orders(scene, who, 0)
    return [action for action in range(scene.members[who].action_count) if actions >> action & 1]


def bound_to(scene: Scene, who: MemberId) -> list[int]:
    """The enemies that a member must fell before it harms another."""
    return [foe for foe in range(scene.member_count if scene.directed else 0) if orders.is_bound_to(scene, who, foe)]


def list_uses(scene: Scene, appraisal: Appraisal) -> Iterator[Use]:
    """Every action that each squad could spend on, with each target that it would affect."""
    side, foes = scene.sides[scene.ask.side], appraisal.camps[THEM].members
    targets = [NOBODY, *foes.members[: foes.count], *side.roster[: side.count]]
    for squad in _squads(scene, appraisal):
        member = scene.members[squad[0]]
        most = min(member.cap, side.successes)
        for index in open_actions(scene, squad[0]) if most else ():
            action, price = member.actions[index], _price(scene, appraisal, squad[0], index)
            for target in (each for each in targets if legality.may_target(scene, member, action, each)):
                effect, amount = effects.bought(scene, Spend(squad[0], index, target, most))
                if effect == state.NOTHING or amount == 0 or not may_harm(scene, squad[0], target):
                    continue
                if action.resisted_by:
                    yield from _contests(scene, Use(squad, index, target, Supply(effect), price, 1, most, 0, 1))
                    continue
                if action.needs:
                    supply = Supply(effect, amount if effect in PASSING else 0)
                    fewest, largest, edge = action.needs, action.needs, 1 - action.needs
                else:
                    supply, edge = Supply(effect), amount - most
                    fewest, largest = max(1 - edge, 1), most
                at_most = most * (1 + max(edge, 0)) if scene.split else largest + edge
                yield Use(squad, index, target, supply, price, fewest, largest, edge, at_most)


def _contests(scene: Scene, use: Use) -> Iterator[Use]:
    """Each count of successes on a contested power is a supply of its own, with its own chance."""
    action, target = scene.members[use.squad[0]].actions[use.action], scene.members[use.target]
    for successes in range(1, use.most + 1):
        effect, amount = effects.bought(scene, Spend(use.squad[0], use.action, use.target, successes))
        supply = Supply(effect, amount, chance_to_land(action, target, successes))
        at_most = use.most if scene.split else 1
        if amount:
            yield use._replace(
                supply=supply, fewest=successes, most=successes, edge=1 - successes, supplies_at_most=at_most
            )


def _price(scene: Scene, appraisal: Appraisal, who: MemberId, action: ActionId) -> int:
    member = scene.members[who]
    return price_of_use(appraisal, appraisal.rated[who], member, member.actions[action])


def _squads(scene: Scene, appraisal: Appraisal) -> list[tuple[int, ...]]:
    """Members that could swap places are counted together, which spares the solver their symmetry."""
    side = scene.sides[scene.ask.side]
    squads: dict[object, list[int]] = defaultdict(list)
    for who in side.roster[: side.count]:
        member = scene.members[who]
        actions = [(a, member.actions[a].likeness, _price(scene, appraisal, who, a)) for a in open_actions(scene, who)]
        likeness = (
            member.cap,
            stat(member, member.boosted, state.DAMAGE),
            stat(member, member.boosted, SENSES),
            claws_of(member, member.boosted) and who + 1,
            member.concealment and who + 1,
            brief_of(scene, who).likeness,
            *actions,
            *bound_to(scene, who),
        )
        squads[likeness if _has_free_order(scene) else who].append(who)
    return [tuple(squad) for squad in squads.values()]


Takes = dict[Supply, int]


class EndState(NamedTuple):
    """A member's track after this turn's damage, or after a rout or a mishap."""

    takes: Takes
    first: Takes
    """The part of `takes` that must come first, to fill the empty boxes. Empty if order cannot matter."""
    body: Body
    worth: int


class AfterEffect(NamedTuple):
    """A condition or healing on top of an end state."""

    supply: Supply
    amount: int
    worth: int


class TooManyEndsError(Exception):
    pass


class ReachableEnds:
    """What the uses that reach one member could do to it. Its first end state is to be left alone."""

    def __init__(self, scene: Scene, appraisal: Appraisal, who: MemberId, uses: Sequence[Use], most_ends: int) -> None:
        self.scene, self.appraisal, self.who, self.uses = scene, appraisal, who, uses
        side = scene.sides[scene.ask.side]
        damage = [use for use in uses if use.supply.is_sure_damage]
        self._points = side.successes + sum(max(use.edge, 0) * use.most_spends for use in damage)
        # A bonus to damage can force some points past down.
        self._overkill = max([0, *(use.edge for use in damage)])
        self._most: Takes = defaultdict(int)
        for use in uses:
            self._most[use.supply] += (use.most + use.edge) * use.most_spends
        self._edges = {supply: _best_edge([use for use in uses if use.supply == supply]) for supply in self._most}
        self.ends: list[EndState] = []
        for takes, first, body in self._ends(side.mishaps > 0 and scene.members[who].side == scene.ask.side):
            if status_of(body) == DEAD and orders.is_spared(scene, who):
                continue
            self.ends.append(EndState(takes, first, body, self._worth(body)))
            if len(self.ends) > most_ends:
                raise TooManyEndsError

    def after_effects(self, end: EndState) -> tuple[AfterEffect, ...]:
        """Each condition or healing that would add something on top of an end state."""
        found = []
        longest = min(max(self.appraisal.rated[self.who].pool, end.body.health), self._points)
        for supply, most in self._most.items():
            is_after = supply.is_contested or supply.effect in PASSING | {state.HEAL}
            if not is_after or status_of(end.body) != FIGHTING:
                continue
            best = 0
            for amount in range(1, (1 if supply.turns else min(most, longest)) + 1):
                worth = self._worth(_after(end.body, supply.effect, supply.turns or amount)) - end.worth
                worth = worth if supply.chance is None else int(supply.chance * worth)
                if worth > best:
                    found.append(AfterEffect(supply, amount, worth))
                    best = worth
        return tuple(found)

    def fewest_successes(self, supply: Supply, amount: int) -> int:
        """No plan supplies this much for fewer."""
        return 0 if supply == MISHAP else max(amount - self._edges[supply], 1)

    def _worth(self, body: Body) -> int:
        rated = self.appraisal.rated[self.who]
        return (threat(self.scene, self.appraisal, self.who, body) - rated.threat) * (1 if rated.camp == US else -1)

    def _ends(self, may_have_mishap: bool) -> Iterator[tuple[Takes, Takes, Body]]:
        body = self.appraisal.rated[self.who].body
        yield from self._tracks(
            body, [Supply(k) for k in (state.AGGRAVATED, state.LETHAL, state.BASHING) if Supply(k) in self._most]
        )
        if Supply(state.ROUT) in self._most:
            yield {Supply(state.ROUT): 1}, {}, _after(body, state.ROUT, 1)
        if may_have_mishap:
            hurt = _after(body, state.NOTHING, 0)
            effects.suffer_mishap(self.scene, hurt)
            yield {MISHAP: 1}, {}, hurt

    def _tracks(self, body: Body, kinds: list[Supply]) -> Iterator[tuple[Takes, Takes, Body]]:
        """Order tells only in which points land in empty boxes, and which on a full track."""
        if _has_free_order(self.scene) or len(kinds) < 2:
            yield from ((takes, {}, after) for takes, after in self._runs(body, kinds, {}, self._points))
            return
        empty = empty_boxes(body)
        for first, filled in self._runs(body, kinds, {}, min(empty, self._points)):
            yield first, {}, filled
            if sum(first.values()) == empty:
                for takes, after in self._runs(filled, kinds, first, self._points - empty):
                    if takes != first:
                        yield takes, first if len(takes) > 1 else {}, after

    def _runs(self, body: Body, kinds: list[Supply], taken: Takes, left: int) -> Iterator[tuple[Takes, Body]]:
        """Every count of each kind of damage, marked worst first, which no other order betters."""
        if not kinds:
            yield taken, body
            return
        supply, overkill = kinds[0], 0
        while True:
            yield from self._runs(body, kinds[1:], taken, left)
            overkill += status_of(body) != FIGHTING
            if overkill > self._overkill or taken.get(supply, 0) >= self._most[supply] or not left:
                return
            body, taken, left = _after(body, supply.effect, 1), taken | {supply: taken.get(supply, 0) + 1}, left - 1


def _best_edge(uses: Sequence[Use]) -> int:
    return sum(use.edge * use.most_spends for use in uses if use.edge > 0) or max(use.edge for use in uses)


def _after(body: Body, effect: int, amount: int) -> Body:
    after = Body()
    assign(after, body)
    effects.suffer(after, effect, amount)
    return after
