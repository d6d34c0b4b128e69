"""The double oracle method: in turn, each side searches for its best reply to the others' mixes, within a budget."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import sqrt

from planner.core.dice import splitmix
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.study.findings import PlanMix
from planner.sim.study.neighbours import Start, changes_from, in_style, promising_plans, restarts, styles_of
from planner.sim.study.population import DICE, Population, Shares, blended
from planner.sim.study.screening import Change, screen
from planner.sim.study.self_play import SelfPlay

# In the population's unit of fights: a screening, one side's whole search, and one side's part in closing.
_SCREENING, _SEARCH, _CLOSING = 3.5, 6.5, 11
_PILOT, _FEWEST_FIGHTS, _MOST_FIGHTS = 32, 24, 2000
_USUAL_ROUNDS, _GROWTH = 10, 1.5
# No round is played on less than this share of the fights of the one before.
_LAST_ROUND = 0.5
# As shares of the work. Past the first, every round is broad, so that no plain reply to the last plans is missed. The
# rounds end at the second, or at the third while replies gain much.
_BROAD, _SEARCHED, _STRETCHED = 0.4, 0.7, 0.85
# Closing plans to end by the first, and stops at the second even if the sides are still answering each other.
_CLOSED, _OVERRUN = 1.4, 1.6
# A gain of this over the root of the fights is about three standard errors.
_PLAIN_GAIN = 1.3
_DECIDED = 0.01
# The share of a change's earlier effect that is expected under the new plans.
_STILL_HOLDS = 0.6
# A restart looks only for a large gain, which shows in few fights. So several share this many units of screening.
_RESTARTING, _FIGHTS_A_RESTART, _MOST_RESTARTS, _PLANS_A_RESTART = 5.0, 700, 5, 4
_FEWEST_ROUNDS_TO_CLOSE, _MOST_ROUNDS_OF_CLOSING, _FIGHTS_A_STYLE = 4, 6, 20
# In closing, a reply that gains nothing would take only half of the mix, and one that gains this much takes all.
_DECISIVE = 0.12


class DoubleOracle(Population):
    """The sides that have `settings` search among them."""

    def __init__(
        self, self_play: SelfPlay, mixes: Sequence[PlanMix], settings: Mapping[int, Sequence[Setting]]
    ) -> None:
        # Sides go by their names, so that the order in which they are listed changes nothing.
        super().__init__(self_play, mixes, sorted(settings, key=lambda side: self_play.scene.sides[side].key))
        self.settings, self.effects = settings, {side: dict[Change, float]() for side in settings}
        self.misses, self.restarts = Counter[int](), Counter[int]()

    def run(self, work: float, most_rounds: int, enough: float | None = None) -> list[PlanMix]:
        """Search until the work is spent, or nothing more is found. Too large a fight is left as it is.

        A search for one side also stops once that side scores `enough`.
        """
        rounds, start = min(max(most_rounds, 1), _USUAL_ROUNDS), tuple(each.likeliest for each in self.mixes)
        for pilot in (2, _PILOT):
            self.self_play.scores(DICE, {start: pilot})
            a_round = _SEARCH * len(self.settings) * max(self.self_play.work_a_fight, 1)
            self._set_unit(work / rounds / a_round)
            if _FEWEST_FIGHTS * a_round > work / min(rounds, 2):
                return self.mixes
        self.remix()
        closes = most_rounds >= _FEWEST_ROUNDS_TO_CLOSE
        self._trade_replies(work, most_rounds, enough, _SEARCHED if closes else _STRETCHED)
        if closes and not self._is_decided():
            self._close(work)
        return [self.scored(side) if side in self.settings else each for side, each in enumerate(self.mixes)]

    def _trade_replies(self, work: float, most_rounds: int, enough: float | None, usual_share: float) -> None:
        """Large gains show in few fights, so the rounds start small, and grow as the gains shrink."""
        self_play, quiet, was_plain = self.self_play, 0, False
        for number in range(most_rounds):
            if enough is not None and self._first_score() >= enough:
                return
            before = self_play.work
            is_broad = number % 2 == 0 or before > _BROAD * work
            found = sum(self._search(side, number, is_broad) for side in self.searching) > 0
            gain = max(self.mixes[side].gain or 0 for side in self.searching)
            is_plain = found and gain > _PLAIN_GAIN / sqrt(self.unit)
            # Where a reply gains much so late, others are likely to, so the search goes on for longer.
            left = work * (_STRETCHED if is_plain or was_plain else usual_share) - self_play.work
            affordable = self.unit * left / max(self_play.work - before, 1)
            quiet, was_plain = 0 if found else quiet + 1, is_plain
            # Small rounds miss much, so finding nothing in them does not end the search.
            has_looked_hard = self_play.work > _BROAD * work or self.unit == _MOST_FIGHTS
            if (
                (quiet and self._is_decided())
                or (quiet > 2 and has_looked_hard)
                or affordable < _LAST_ROUND * self.unit
            ):
                return
            wanted = self.unit * (1 if is_plain else _GROWTH)
            self._set_unit(min(wanted, max(affordable / 2, min(affordable, self.unit))))

    def _search(self, side: SideId, number: int, is_broad: bool) -> bool:
        """Look for a side's best reply, and mix it in. True if it was better than the side's mix."""
        dice = splitmix(splitmix(DICE, number), self.self_play.scene.sides[side].key)
        found = (self.misses[side] % 2 and self._from_elsewhere(side, dice)) or self._nearby(side, dice, is_broad)
        gain, is_better = self.take_the_best(side, found, splitmix(dice, 0))
        self.mixes[side] = replace(self.mixes[side], gain=max(gain, 0.0))
        self.misses[side] = 0 if is_better else self.misses[side] + 1
        return is_better

    def _nearby(self, side: SideId, dice: int, is_broad: bool) -> list[GamePlan]:
        """Plans that may beat the side's likeliest, and differ little from it.

        Settings for a whole side are few and matter most, so a broad search tries only those, and tries them afresh.
        """
        plan, known = self.mixes[side].likeliest, self.effects[side]
        changes = changes_from(Start(plan), self.settings[side], is_broad)
        priors = {each: 0.0 if is_broad else _STILL_HOLDS * known.get(each, 0.0) for each in changes}
        (effects,) = screen(self.self_play, self.mixes, side, {plan: priors}, dice, round(_SCREENING * self.unit))
        known |= {each.change: each.gain for each in effects}
        return promising_plans(plan, effects)

    def _from_elsewhere(self, side: SideId, dice: int) -> list[GamePlan]:
        """After a search has found nothing, the next starts from other plans, since some changes gain only together."""
        starts, fights = restarts(self.mixes[side], self.settings[side], self.effects[side]), _RESTARTING * self.unit
        count = min(max(int(fights / _FIGHTS_A_RESTART), 1), _MOST_RESTARTS, len(starts))
        taken = [starts[(self.restarts[side] + n) % len(starts)] for n in range(count)]
        self.restarts[side] += count
        priors = {each.plan: dict.fromkeys(changes_from(each, self.settings[side], True), 0.0) for each in taken}
        found = screen(self.self_play, self.mixes, side, priors, dice, round(fights / max(count, 1)))
        return [plan for each in map(promising_plans, priors, found) for plan in each[:_PLANS_A_RESTART]]

    def _close(self, work: float) -> None:
        """The mixes rest on few fights, and the last reply may have left a plain answer open.

        So the plans are mixed again on more fights, and then the sides try only other styles, until none gains. A new
        mix has weaknesses that nobody has looked for, so it is averaged with those that it beat only narrowly.
        """
        self_play, units, content = self.self_play, _CLOSING * len(self.settings) + len(self.profiles({})), 0
        self._set_unit(max((_CLOSED * work - self_play.work) / units / max(self_play.work_a_fight, 1), self.unit))
        self.remix()
        average: Mapping[SideId, Shares] = {side: self.mixes[side].played for side in self.searching}
        for side in [*self.searching] * _MOST_ROUNDS_OF_CLOSING:
            if content == len(self.settings) or self_play.work > _OVERRUN * work:
                break
            before, gain = self.mixes[side].played, self._restyle(side)
            has_moved = self.mixes[side].played != before
            content, kept = (0, max(1 - gain / _DECISIVE, 0) / 2) if has_moved else (content + 1, 1)
            average = {each: blended(old, kept, self.mixes[each].played) for each, old in average.items()}
        for side, shares in average.items():
            self.take(side, shares)

    def _restyle(self, side: SideId) -> float:
        """Find the style that does most for a side's mix, and try all its plans in it. Returns the best one's gain."""
        mix, styles = self.mixes[side], styles_of(self.settings[side], self.effects[side])
        entrants = {each: in_style(each, mix.played) for each in styles[: self.unit // _FIGHTS_A_STYLE]}
        if not (entrants := {each: plans for each, plans in entrants.items() if set(plans) - set(mix.played)}):
            return 0.0
        return self.take_the_best(side, in_style(self.race(side, entrants, DICE), mix.plans), DICE)[0]

    def _set_unit(self, fights: float) -> None:
        self.unit = min(max(int(fights), _FEWEST_FIGHTS), _MOST_FIGHTS)

    def _first_score(self) -> float:
        return self.scored(self.searching[0]).score or 0.0

    def _is_decided(self) -> bool:
        return abs(self._first_score() - 0.5) > 0.5 - _DECIDED
