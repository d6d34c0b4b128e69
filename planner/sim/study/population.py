"""The game plans that the sides have found so far: racing others against them, and mixing them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, product
from math import ceil, prod, sqrt
from typing import NamedTuple

import numpy as np

from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.matrix_games import Floats, equilibrium, near_equilibrium
from planner.sim.study.findings import PlanMix, pooled
from planner.sim.study.self_play import Profile, SelfPlay

# In standard errors: how far ahead a plan must look to displace the mix, and how far behind to be dropped from a race.
_CONVINCING, _HOPELESS = 0.8, 1.3
_LEAST_GAIN, _LEAST_SHARE = 0.004, 0.05
# In units of fights: each stage of a race of new plans.
_RACING = 3
_FEWEST_IN_A_RACE = 16
_MOST_PASSES = 4
_FIGHTS_TO_WEIGH = 200

Shares = Mapping[GamePlan, float]


class Lead(NamedTuple):
    """What a plan gains over its side's mix, on the same dice."""

    plan: GamePlan = ()
    gain: float = 0.0
    error: float = 0.0
    fights: int = 0

    @property
    def is_convincing(self) -> bool:
        return self.gain > max(_CONVINCING * self.error, _LEAST_GAIN)

    @property
    def at_best(self) -> float:
        return self.gain + _HOPELESS * self.error


class Population:
    """`mixes` has every side's. Only the `searching` sides change theirs."""

    def __init__(self, self_play: SelfPlay, mixes: Sequence[PlanMix], searching: Sequence[SideId]) -> None:
        self.self_play, self.mixes, self.searching = self_play, list(mixes), searching
        teams = [each.team for each in self_play.scene.sides]
        self._is_zero_sum = len(searching) == len(set(teams)) == len({teams[side] for side in searching}) == 2
        self.unit = 0
        """The fights that one plan gets against the others' mixes."""

    def take_the_best(self, side: SideId, plans: Iterable[GamePlan]) -> Lead:
        """Race as many plans as there is room for, and mix the winner in if it beats the side's mix."""
        mix, room = self.mixes[side], _RACING * self.unit // _FEWEST_IN_A_RACE
        entrants = (each for each in distinct(plans, mix.plans) if each not in mix.played)
        lead = self._race(side, list(islice(entrants, room)), _RACING)
        if lead.is_convincing:
            self.mixes[side] = pooled(self.mixes[side], PlanMix((lead.plan,)))
            self._settle()
        return lead

    def remix(self) -> None:
        """For mixes that were made on fewer fights, or for another fight."""
        if len(self.searching) > 1 and len(self.profiles({})) > 1:
            self._take_the_equilibrium({side: list(self.mixes[side].played) for side in self.searching})
        self._settle()

    def take(self, side: SideId, shares: Shares) -> None:
        """Give a side's plans these shares, without any that is too small to matter."""
        kept = [shares[plan] if shares.get(plan, 0.0) >= _LEAST_SHARE else 0.0 for plan in self.mixes[side].plans]
        self.mixes[side] = replace(self.mixes[side], shares=tuple(round(each / sum(kept), 4) for each in kept))

    def scored(self, side: SideId) -> PlanMix:
        """A side's mix, with its score against the others'."""
        scores = self._scores_of(side, self.mixes[side].played, self.unit)
        score, noise = float(np.mean(scores)), float(np.std(scores)) / sqrt(self.unit)
        return replace(self.mixes[side], score=round(score, 4), noise=round(noise, 4))

    def weighed(self, side: SideId) -> PlanMix:
        """A side's mix, with what each setting adds to the likeliest plan that has it. A lone one needs no weighing."""
        plans = {each: plan for plan in reversed(self.mixes[side].played) if len(plan) > 1 for each in plan}
        without = {each: tuple(other for other in plan if other != each) for each, plan in plans.items()}
        fights = min(self.unit, _FIGHTS_TO_WEIGH)
        scores = self._scores(side, dict.fromkeys((*plans.values(), *without.values()), fights))
        worth = {each: round(float(np.mean(scores[plans[each]] - scores[without[each]])), 6) for each in plans}
        return replace(self.mixes[side], worth=tuple(worth.items()))

    def profiles(self, fixed: Mapping[int, GamePlan]) -> dict[Profile, float]:
        """The chance of each way that the sides could play, with some held to one plan."""
        options = [{fixed[side]: 1.0} if side in fixed else each.played for side, each in enumerate(self.mixes)]
        return {
            tuple(plan for plan, _ in each): prod(share for _, share in each)
            for each in product(*map(dict.items, options))
        }

    def _settle(self) -> None:
        """A plan meets all the other sides' only once it has beaten its own side's mix."""
        contending = {side: list(self.mixes[side].played) for side in self.searching}
        for _ in range(_MOST_PASSES):
            replies = {
                side: self._better_of(side, [plan for plan in self.mixes[side].plans if plan not in own])
                for side, own in contending.items()
            }
            if not any(replies.values()):
                return
            contending = {side: own + replies[side] for side, own in contending.items()}
            self._take_the_equilibrium(contending)

    def _take_the_equilibrium(self, contending: Mapping[int, Sequence[GamePlan]], units: float = 1) -> None:
        cells = [self.profiles(dict(zip(contending, each, strict=True))) for each in product(*contending.values())]
        # The more plans there are, the less hangs on any one cell.
        fights = ceil(units * self.unit * min(2 * len(cells) ** (1 / len(contending) - 1), 1))
        wanted = {each: ceil(chance * fights) for cell in cells for each, chance in cell.items()}
        scores = self._mean_scores(wanted)
        means = np.array([sum(chance * scores[each] for each, chance in cell.items()) for cell in cells])
        payoffs = means.reshape(*map(len, contending.values()), -1)[..., list(contending)].round(6)
        found = equilibrium(payoffs[..., 0])[1:] if self._is_zero_sum else near_equilibrium(payoffs)
        for (side, plans), shares in zip(contending.items(), found, strict=True):
            self.take(side, dict(zip(plans, shares.tolist(), strict=True)))

    def _mean_scores(self, wanted: Mapping[Profile, int]) -> dict[Profile, Floats]:
        return {each: scores.mean(axis=0) for each, scores in self.self_play.scores(wanted).items()}

    def _audited(self, side: SideId) -> SideId | None:
        """The side, if its plans are played on an audit's dice."""
        return None

    def _better_of(self, side: SideId, plans: Sequence[GamePlan]) -> list[GamePlan]:
        """The best of these plans if it beats the side's mix, and otherwise none."""
        return [lead.plan] if (lead := self._race(side, plans)).is_convincing else []

    def _race(self, side: SideId, plans: Sequence[GamePlan], width: int = 1) -> Lead:
        """Successive halving, with `width` units of fights in each stage. A plan that cannot win drops out sooner."""
        fights = self.unit // 2
        while fights * len(plans) > width * self.unit and fights >= 2 * _FEWEST_IN_A_RACE:
            fights //= 2
        while plans:
            best = max(leads := list(self._leads(side, dict.fromkeys(plans, fights))), key=lambda each: each.gain)
            hopeful = [each for each in leads if each.at_best >= max(best.gain, _LEAST_GAIN)]
            if fights == self.unit or not hopeful:
                return best
            hopeful.sort(key=lambda each: -each.at_best)
            plans = [each.plan for each in hopeful[: max(ceil(len(leads) / 2), width)]]
            fights = self.unit if 3 * fights > self.unit else 2 * fights
        return Lead()

    def _leads(self, side: SideId, wanted: Mapping[GamePlan, int]) -> Iterator[Lead]:
        """A plan is judged on all the fights that it has had. So a race that is run again looks at others."""
        self._scores(side, wanted)
        scores_of_the_mix = cache(partial(self._scores_of, side, self.mixes[side].played))
        longer = scores_of_the_mix(max(*wanted.values(), self.unit // 2))
        for plan, fights in wanted.items():
            profiles = self.profiles({side: plan}).items()
            had = min(self.self_play.count(profile, self._audited(side)) / chance for profile, chance in profiles)
            count = min(max(int(had), fights), self.unit)
            usual = scores_of_the_mix(count)
            own = self._scores(side, {plan: count})[plan]
            yield Lead(plan, *gain_and_error(own, usual, max(usual, longer, key=len)), count)

    def _scores_of(self, side: SideId, shares: Shares, fights: int) -> Floats:
        scores = self._scores(side, dict.fromkeys(shares, fights))
        mixed: Floats = np.sum([share * scores[plan] for plan, share in shares.items()], axis=0)
        return mixed

    def _scores(self, side: SideId, plans: Mapping[GamePlan, int]) -> dict[GamePlan, Floats]:
        """Each plan's scores in so many fights, which are shared out among the others' plans by their chances."""
        counts = {
            plan: {profile: ceil(chance * fights) for profile, chance in self.profiles({side: plan}).items()}
            for plan, fights in plans.items()
        }
        wanted = {profile: n for each in counts.values() for profile, n in each.items()}
        scores = self.self_play.scores(wanted, self._audited(side))
        return {plan: np.concatenate([scores[profile][:, side] for profile in each]) for plan, each in counts.items()}


def distinct(plans: Iterable[GamePlan], known: Iterable[GamePlan]) -> Iterator[GamePlan]:
    """Each plan once, as it is `known`. The order of its settings changes only how it is told."""
    told, seen = {frozenset(each): each for each in known}, set[frozenset[Setting]]()
    for plan in plans:
        if (settings := frozenset(plan)) not in seen:
            seen.add(settings)
            yield told.get(settings, plan)


def gain_and_error(own: Floats, usual: Floats, longer: Floats) -> tuple[float, float]:
    """`usual` has the mix's scores in the same fights, and `longer` in those and more.

    This is the regression estimator. A run of luck for the mix counts against a plan only as far as the plan shares it.
    """
    (own_mean, own), (usual_mean, usual), (mean, longer) = map(_centred, (own, usual, longer))
    shared = min(max(float(own @ usual) / max(float(usual @ usual), 1e-9 * len(usual)), 0), 1)
    unshared = own - shared * usual
    gain = own_mean - shared * usual_mean - (1 - shared) * mean
    variance = unshared @ unshared / len(own) ** 2 + (1 - shared) ** 2 * (longer @ longer) / len(longer) ** 2
    return round(gain, 6), round(sqrt(variance), 6)


def _centred(scores: Floats) -> tuple[float, Floats]:
    """Their mean, and how far each is from it. On so few numbers, NumPy's `mean` spends most of its time setting up."""
    mean = float(scores.sum()) / len(scores)
    return mean, scores - mean


def blended(shares: Shares, weight: float, rest: Shares) -> Shares:
    """The mean of two mixes, in which the first has this weight."""
    return {plan: weight * shares.get(plan, 0.0) + (1 - weight) * rest.get(plan, 0.0) for plan in {**shares, **rest}}
