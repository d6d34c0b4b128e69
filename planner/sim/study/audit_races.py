"""Finding what gains on a side's mix in an audit. Its fights have their own dice, and their luck is taken out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import ceil, sqrt

import numpy as np

from planner.core.events import SETTLED
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting, as_if_directed
from planner.sim.matrix_games import Floats
from planner.sim.study.findings import PlanMix
from planner.sim.study.near_misses import NearMisses
from planner.sim.study.population import Lead, Population, Shares, distinct, gain_and_error
from planner.sim.study.self_play import Profile, SelfPlay

FIRST_FIGHTS = 28
"""Those that a plan has at first."""
# Those that a whole mix has at first in each style, and how either count grows.
_FIRST_FOR_A_STYLE, _GROWTH = 80, 1.7
_FIGHTS_TO_MEND, _AT_ONCE = 200, 3
# In standard errors: a gain that is mended at once, and the doubt that keeps a plan in.
_SURE, _WARILY = 2.5, 2
# A plan that can hardly beat one of the mix's own by this much is left for that one to stand for.
_NO_BETTER = 0.01


class AuditRaces(Population):
    def __init__(self, self_play: SelfPlay, mixes: Sequence[PlanMix], searching: Sequence[SideId]) -> None:
        super().__init__(self_play, mixes, searching)
        self.near_misses = {side: NearMisses() for side in searching}

    def _best_of(self, side: SideId, changed: Sequence[GamePlan], likely: Collection[GamePlan], least: float) -> Lead:
        """Unlike a race, this keeps every plan that may yet gain. It ends at the first that surely gains over `least`.

        So the most promising are fought first. The `likely` ones are a single order away from the side's play, and one
        unlucky run of fights must not end them.
        """
        mix, hopeful, sure, latest = self.mixes[side], list[Lead](), list[Lead](), dict[GamePlan, Lead]()
        wanted = dict.fromkeys(distinct((*mix.plans, *changed), mix.plans), FIRST_FIGHTS)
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

    def _best_style(self, side: SideId, styles: Sequence[Setting]) -> Lead:
        """For all the side's plans at once, as an order would have it. The lead's plan is only that style."""
        fights = min(_FIRST_FOR_A_STYLE, self.unit)
        while styles:
            best = max(leads := list(self._leads_of_styles(side, styles, fights)), key=lambda each: each.gain)
            if fights == self.unit or self._is_sure(best, SETTLED):
                return best
            styles = [each.plan[0] for each in leads if each.gain + _WARILY * each.error > SETTLED]
            fights = self._more_than(fights)
        return Lead()

    def _restyled(self, side: SideId, style: Setting) -> dict[GamePlan, dict[GamePlan, float]]:
        """The plans that a style makes of a side's mix. Each has those that it comes from, with their shares."""
        mix, made = self.mixes[side], dict[GamePlan, dict[GamePlan, float]]()
        for plan, share in mix.played.items():
            (new,) = distinct([as_if_directed(plan, style)], (*mix.plans, *made))
            made.setdefault(new, {})[plan] = share
        return made

    def _leads_of_styles(self, side: SideId, styles: Sequence[Setting], fights: int) -> Iterator[Lead]:
        """A style's fights are shared out among its plans, and each is set beside those that it comes from."""
        made = {style: self._restyled(side, style) for style in styles}
        counts = {new: ceil(sum(old.values()) * fights) for each in made.values() for new, old in each.items()}
        self._scores(side, counts)
        for style, plans in made.items():
            gains, errors = np.transpose([self._part_of_a_lead(side, *each, fights) for each in plans.items()])
            yield Lead((style,), round(float(gains.sum()), 6), round(sqrt(errors @ errors), 6), fights)

    def _part_of_a_lead(self, side: SideId, plan: GamePlan, old: Shares, fights: int) -> tuple[float, float]:
        """What a mix gains, with its error, by playing this plan in place of the `old` ones."""
        share = sum(old.values())
        count = ceil(share * fights)
        usual, longer = (self._scores_of(side, old, each) / share for each in (count, max(count, self.unit // 2)))
        gain, error = gain_and_error(self._scores(side, {plan: count})[plan], usual, longer)
        return share * gain, share * error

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
