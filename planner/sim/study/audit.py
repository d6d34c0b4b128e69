"""Auditing a study's mixes, to which nobody has yet replied. They are mended until no simple change gains on them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from planner.core.dice import splitmix
from planner.core.events import SETTLED
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.matrix_games import Floats
from planner.sim.study.audit_budget import AuditBudget
from planner.sim.study.findings import PlanMix, pooled
from planner.sim.study.near_misses import NearMisses
from planner.sim.study.neighbours import (
    changes_from,
    directed_plans,
    in_every_style,
    main_plans,
    new_openings,
    new_starts,
    plans_with_a_ban,
    promising_plans,
    restyled_plans,
    unsafe_settings,
    with_pairs,
    without_its_style,
)
from planner.sim.study.population import Lead, Population, blended, distinct
from planner.sim.study.screening import screen
from planner.sim.study.self_play import DICE, Profile, SelfPlay

# A plan that can hardly beat one of the mix's own by this much is left for that one to stand for.
_NO_BETTER = 0.01
_MOST_ROUNDS = 16
# The fights that a plan has at first, how they grow, and the most that it may come to.
_FIRST_FIGHTS, _GROWTH, _MOST_FIGHTS = 28, 1.7, 800
_FIGHTS_TO_MEND, _AT_ONCE = 200, 3
# In standard errors: the least gain that is mended, one that is mended at once, and the doubt that keeps a plan in.
_CLEAR, _SURE, _WARILY = 1.5, 2.5, 2
# The share of the mixes that a mend leaves alone, since the new equilibrium has weaknesses of its own.
_KEPT = 0.3
_PAIRS_LOOKED_AT, _OPENINGS_TRIED, _NEAR_MISSES_TRIED = 500, 80, 20
# Most plans soon leave the matrix game, so it has only this share of the usual fights. Among more than two sides,
# it has too many cells to spare any.
_TO_MIX = 0.5


class _Look(NamedTuple):
    """How an audit screens single settings."""

    starts: Callable[[PlanMix, Sequence[Setting]], Iterable[GamePlan]]
    units: int
    """Of fights, for each start."""
    put_forward: int | None = None
    is_broad: bool = True


# Each is taken up when every side has passed the one before, if there is work to spare.
_LOOKS: tuple[_Look, ...] = (
    _Look(lambda mix, _: (mix.likeliest, without_its_style(mix.likeliest)), 1, 3),
    _Look(lambda mix, _: main_plans(mix), 3),
    _Look(new_starts, 2, 3, is_broad=False),
)


class Audit(Population):
    def __init__(self, self_play: SelfPlay, mixes: Sequence[PlanMix], searching: Sequence[SideId]) -> None:
        super().__init__(self_play, mixes, searching)
        self.near_misses = {side: NearMisses() for side in searching}
        self.is_among_many = len(searching) > 2

    def run(self, settings: Mapping[int, Sequence[Setting]], fights: float, most_work: float) -> list[PlanMix]:
        """Each side tries its known plans, and simple changes among its `settings`, in up to so many `fights`."""
        if fights < _FIRST_FIGHTS:
            return self.mixes
        self.unit = min(int(fights), _MOST_FIGHTS)
        contending = {side: list(self.mixes[side].played) for side in self.searching}
        passed, looks, budget = 0, _LOOKS, AuditBudget(most_work, self.is_among_many, self.searching)
        for number, side in enumerate(list(self.searching) * _MOST_ROUNDS):
            is_thorough = number < len(self.searching) or budget.is_thorough(self.self_play.work)
            own = settings.get(side, ())
            changed = self._changed(side, own, number, looks[0] if is_thorough else None) if side in settings else []
            least = budget.least_to_mend(self.self_play.work)
            likely = set(in_every_style(self.mixes[side].likeliest, own))
            lead = self._best_of(side, changed, likely, least)
            is_a_gain = lead.gain > max(SETTLED, _CLEAR * lead.error)
            budget.note(side, is_thorough, lead.gain * is_a_gain)
            budget.gains_after_mends += [lead.gain] * (number > 0 and not passed)
            # When all the others have just passed, this gain is all that the mixes are known to give away.
            is_last = 0 < passed == len(self.searching) - 1 and side == self.searching[-1]
            is_left = is_last and lead.plan not in likely and budget.is_better_left(lead.gain, self.self_play.work)
            passed = 0 if is_a_gain and lead.gain > least and not is_left else passed + 1
            # The widest look outdoes the study's last search, whose gain was on an earlier mix.
            if is_thorough and len(looks) == 1:
                self.mixes[side] = replace(self.mixes[side], gain=lead.gain)
            if not passed:
                self._mend(side, lead.plan, contending)
            # Of two sides, the second always has its turn. Among more, a round can take too long to finish.
            may_stop = side == self.searching[-1] or self.is_among_many
            # Nor does it stop on a plan that some reply may beat badly.
            may_stop &= bool(passed) or unsafe_settings(own).isdisjoint(lead.plan)
            has_spare = bool(settings) and len(looks) > 1 and budget.has_spare(self.self_play.work)
            if passed == len(self.searching) and has_spare:
                passed, looks = 0, looks[1:]
            elif passed == len(self.searching) or (may_stop and budget.is_spent(self.self_play.work)):
                break
        for (side, _), gain in budget.gains.items():
            self.mixes[side] = replace(self.mixes[side], gain=max(self.mixes[side].gain or 0.0, gain))
        return self.mixes

    def _mend(self, side: SideId, plan: GamePlan, contending: dict[SideId, list[GamePlan]]) -> None:
        self.mixes[side] = pooled(self.mixes[side], PlanMix((plan,)))
        contending[side] += [plan] * (plan not in contending[side])
        before = list(self.mixes)
        self._take_the_equilibrium(contending, 1 if self.is_among_many else _TO_MIX)
        for each in self.searching:
            self.take(each, blended(before[each].played, _KEPT, self.mixes[each].played))

    def _changed(self, side: SideId, settings: Sequence[Setting], number: int, look: _Look | None) -> list[GamePlan]:
        """With no `look`, only the near misses and the commonest directions."""
        mix = self.mixes[side]
        again = self.near_misses[side].best_first(mix.plans)[:_NEAR_MISSES_TRIED]
        if not look:
            return [*again, *restyled_plans(mix, settings)]
        starts = dict.fromkeys(look.starts(mix, settings))
        screened = [plan for start in starts for plan in self._screened(side, start, settings, number, look)]
        kinds = (restyled_plans, directed_plans, plans_with_a_ban)
        plans = [*again, *screened, *(plan for kind in kinds for plan in kind(mix, settings))]
        pairs = islice(with_pairs(mix, settings, number), _PAIRS_LOOKED_AT)
        return [*plans, *islice(new_openings(pairs, plans, partial(self.self_play.opening, side)), _OPENINGS_TRIED)]

    def _screened(
        self, side: SideId, plan: GamePlan, settings: Sequence[Setting], number: int, look: _Look
    ) -> list[GamePlan]:
        """The others' mixes have moved since the side last searched."""
        priors, dice = dict.fromkeys(changes_from(plan, settings, look.is_broad), 0.0), splitmix(DICE, -number - 1)
        effects = screen(self.self_play, self.mixes, side, plan, priors, dice, look.units * self.unit, is_audited=True)
        return promising_plans(plan, effects)[: look.put_forward]

    def _best_of(self, side: SideId, changed: Sequence[GamePlan], likely: Collection[GamePlan], least: float) -> Lead:
        """Unlike a race, this keeps every plan that may yet gain. It ends at the first that surely gains over `least`.

        So the most promising are fought first. The `likely` ones are a single order away from the side's play, and one
        unlucky run of fights must not end them.
        """
        mix, hopeful, sure, latest = self.mixes[side], list[Lead](), list[Lead](), dict[GamePlan, Lead]()
        wanted = dict.fromkeys(distinct((*mix.plans, *changed), mix.plans), _FIRST_FIGHTS)
        while wanted:
            leads = list(self._leads(side, wanted))
            latest |= {each.plan: each for each in leads}
            if sure := [each for each in leads if self._is_sure(each, least)]:
                break
            hopeful += [each for each in leads if self._is_hopeful(side, each, each.plan in likely)]
            hopeful.sort(key=lambda each: -each.gain - each.error)
            wanted = {each.plan: self._more_than(each.fights) for each in hopeful[:_AT_ONCE]}
            del hopeful[:_AT_ONCE]
        self.near_misses[side].note(latest.values())
        if sure:
            return max(sure, key=lambda each: each.gain - each.error)
        finished = (each for each in latest.values() if each.fights == self.unit)
        return max([Lead(), *finished], key=lambda each: each.gain)

    def _more_than(self, fights: int) -> int:
        return self.unit if 2 * fights > self.unit else round(_GROWTH * fights)

    def _is_sure(self, lead: Lead, least: float) -> bool:
        """The luckiest of many plans can look sure on a few fights."""
        return lead.fights >= min(_FIGHTS_TO_MEND, self.unit) and lead.gain > max(least, _SURE * lead.error)

    def _is_hopeful(self, side: SideId, lead: Lead, is_likely: bool) -> bool:
        """Many directions change next to nothing, which shows far sooner beside one plan than beside a mix."""
        at_best = lead.gain + _WARILY * lead.error if is_likely else lead.at_best
        if lead.fights == self.unit or at_best < SETTLED:
            return False
        played = self.mixes[side].played
        scores = self._scores(side, dict.fromkeys((*played, lead.plan), lead.fights))
        gains = (scores[lead.plan] - scores[own] for own in played)
        may_beat = (each.mean() + _WARILY * each.std() / sqrt(len(each)) > _NO_BETTER for each in gains)
        return lead.plan in played or all(may_beat)

    def _mean_scores(self, wanted: Mapping[Profile, int]) -> dict[Profile, Floats]:
        """From all the fights of every side. Without those that showed a gain, a mend could leave it there for ever."""
        play, sides = self.self_play, len(self.searching)
        found = [
            play.scores({each: max(ceil(n / sides), play.count(each, side)) for each, n in wanted.items()}, side)
            for side in self.searching
        ]
        return {each: np.concatenate([scores[each] for scores in found]).mean(axis=0) for each in wanted}

    def _audited(self, side: SideId) -> SideId | None:
        return side
