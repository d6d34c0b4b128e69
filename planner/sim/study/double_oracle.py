"""The double oracle method: in turn, each side adds its best reply to the others' mix. They meet in a matrix game."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import ceil, prod, sqrt
from typing import TypeVar

import numpy as np

from planner.core.dice import splitmix
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.matrix_games import Floats, equilibrium
from planner.sim.study.findings import PlanMix, pooled
from planner.sim.study.neighbours import Start, changes_from, in_style, promising_plans, restarts, styles_of
from planner.sim.study.screening import Change, screen
from planner.sim.study.self_play import Profile, SelfPlay

# The study's dice are its own, whatever the fight's seed. Plans meet each other on these, and are found on others.
_DICE = splitmix(0x57D1, 1)

# The unit of a study is the fights that one pair of plans gets. One side's search takes about this many units.
_SCREENING, _SEARCH = 3.5, 6.5
# The share of a change's earlier effect that is expected under the new plans.
_STILL_HOLDS = 0.6
_USUAL_ROUNDS = 10
# A gain of this over the root of the fights is about three standard errors.
_PLAIN_GAIN = 1.3
# No round is played on less than this share of the fights of the one before.
_LAST_ROUND = 0.5
_GROWTH = 1.5
# As shares of the work. Past the first, every round is broad, so that no plain reply to the last plans is missed. The
# rounds end at the second, or at the third while replies gain much. Closing goes on until the last, if it must.
_BROAD, _SEARCHED, _STRETCHED, _CLOSED = 0.4, 0.7, 0.85, 1.4
_FEWEST_ROUNDS_TO_CLOSE, _FIGHTS_A_STYLE = 4, 20
# The units that closing is expected to take for each side, besides one for each way that the sides could play.
_CLOSING = 11
# While the sides go on answering each other, closing may take this much longer.
_OVERRUN = 1.15
# In closing, a reply that gains nothing would take only half of the mix, and one that gains this much takes all.
_DECISIVE = 0.12
_PILOT, _FEWEST_FIGHTS, _MOST_FIGHTS = 32, 24, 2000

# A restart looks only for a large gain, which shows in few fights. So several share this many units of screening.
_RESTARTING, _FIGHTS_A_RESTART, _MOST_RESTARTS, _PLANS_A_RESTART = 5.0, 700, 5, 4
# In standard errors: how far ahead a plan must look to displace the mix.
_CONVINCING = 0.8
_LEAST_GAIN, _LEAST_SHARE = 0.004, 0.05
_DECIDED = 0.01
_MOST_PASSES = 6

Entrant = TypeVar("Entrant")


class DoubleOracle:
    """`mixes` has every side's. Only the sides that have `settings` change theirs."""

    def __init__(
        self, self_play: SelfPlay, mixes: Sequence[PlanMix], settings: Mapping[int, Sequence[Setting]]
    ) -> None:
        self.self_play, self.mixes, sides = self_play, list(mixes), self_play.scene.sides
        # Sides go by their names, so that the order in which they are listed changes nothing.
        self.settings = {side: settings[side] for side in sorted(settings, key=lambda side: sides[side].key)}
        self.is_zero_sum = (
            len(settings) == len({each.team for each in sides}) == len({sides[n].team for n in settings}) == 2
        )
        self.misses, self.restarts = Counter[int](), Counter[int]()
        self.unit, self.effects = 0, {side: dict[Change, float]() for side in settings}

    def run(self, work: float, most_rounds: int, enough: float | None = None) -> list[PlanMix]:
        """Search until the work is spent, or nothing more is found. Too large a fight is left as it is.

        Large gains show in few fights, so the rounds start small, and grow as the gains shrink. A search for one side
        also stops once that side scores `enough`.
        """
        self_play, rounds = self.self_play, min(max(most_rounds, 1), _USUAL_ROUNDS)
        closes = most_rounds >= _FEWEST_ROUNDS_TO_CLOSE
        start = tuple(each.likeliest for each in self.mixes)
        for pilot in (2, _PILOT):
            self_play.scores(_DICE, {start: pilot})
            a_round = _SEARCH * len(self.settings) * max(self_play.work_a_fight, 1)
            self.unit = min(max(int(work / rounds / a_round), _FEWEST_FIGHTS), _MOST_FIGHTS)
            if _FEWEST_FIGHTS * a_round > work / min(rounds, 2):
                return self.mixes
        self._remix()
        quiet, was_plain = 0, False
        for number in range(most_rounds):
            if enough is not None and self._first_score() >= enough:
                break
            before = self_play.work
            is_broad = number % 2 == 0 or before > _BROAD * work
            found = sum(self._search(side, number, is_broad) for side in self.settings) > 0
            gain = max(self.mixes[side].gain or 0 for side in self.settings) * found
            is_plain = gain > _PLAIN_GAIN / sqrt(self.unit)
            # Where a reply gains much so late, others are likely to, so the search goes on for longer.
            left = work * (_STRETCHED if is_plain or was_plain or not closes else _SEARCHED) - self_play.work
            was_plain = is_plain
            affordable = self.unit * left / max(self_play.work - before, 1)
            quiet = 0 if found else quiet + 1
            # Small rounds miss much, so finding nothing in them does not end the search.
            has_looked_hard = self_play.work > _BROAD * work or self.unit == _MOST_FIGHTS
            if (
                (quiet and self._is_decided())
                or (quiet > 2 and has_looked_hard)
                or affordable < _LAST_ROUND * self.unit
            ):
                break
            wanted = min(self.unit * (1 if is_plain else _GROWTH), max(affordable / 2, min(affordable, self.unit)))
            self.unit = min(max(int(wanted), _FEWEST_FIGHTS), _MOST_FIGHTS)
        if closes and not self._is_decided():
            self._close(_CLOSED * work)
        return [self._scored(side) if side in self.settings else each for side, each in enumerate(self.mixes)]

    def _search(self, side: SideId, number: int, is_broad: bool) -> bool:
        """Look for a side's best reply, and mix it in. True if it was better than the side's mix."""
        dice = splitmix(splitmix(_DICE, number), self.self_play.scene.sides[side].key)
        found = (self.misses[side] % 2 and self._from_elsewhere(side, dice)) or self._nearby(side, dice, is_broad)
        gain, is_better = self._take_the_best(side, found, splitmix(dice, 0))
        self.mixes[side] = replace(self.mixes[side], gain=max(gain, 0.0))
        self.misses[side] = 0 if is_better else self.misses[side] + 1
        return is_better

    def _close(self, work: float) -> None:
        """The mixes rest on few fights, and the last reply may have left a plain answer open.

        So the plans are mixed again on more fights, and then the sides try only other styles, until none gains. A new
        mix has weaknesses that nobody has looked for, so it is averaged with those that it beat only narrowly.
        """
        units, content = _CLOSING * len(self.settings) + len(self._profiles({})), 0
        affordable = int((work - self.self_play.work) / units / max(self.self_play.work_a_fight, 1))
        self.unit = min(max(affordable, self.unit), _MOST_FIGHTS)
        self._remix()
        average = {side: self.mixes[side].played for side in self.settings}
        for side in [*self.settings] * _MOST_PASSES:
            if content == len(self.settings) or self.self_play.work > _OVERRUN * work:
                break
            before, gain = self.mixes[side].played, self._restyle(side)
            has_moved = self.mixes[side].played != before
            content, kept = (0, max(1 - gain / _DECISIVE, 0) / 2) if has_moved else (content + 1, 1)
            average = {each: _blended(old, kept, self.mixes[each].played) for each, old in average.items()}
        for side, shares in average.items():
            self._take(side, shares)

    def _restyle(self, side: SideId) -> float:
        """Find the style that does most for a side's mix, and try all its plans in it. Returns the best one's gain."""
        mix, styles = self.mixes[side], styles_of(self.settings[side], self.effects[side])
        entrants = {each: in_style(each, mix.played) for each in styles[: self.unit // _FIGHTS_A_STYLE]}
        if not (entrants := {each: plans for each, plans in entrants.items() if set(plans) - set(mix.played)}):
            return 0.0
        return self._take_the_best(side, in_style(self._race(side, entrants, _DICE), mix.plans), _DICE)[0]

    def _take_the_best(self, side: SideId, plans: Sequence[GamePlan], dice: int) -> tuple[float, bool]:
        """Race some plans, and mix the winner in if it beats the side's mix. Returns what `_gain` says of it."""
        if not (plans := [each for each in dict.fromkeys(plans) if each not in self.mixes[side].played]):
            return 0.0, False
        gain, is_better = self._gain(side, reply := self._best_of(side, plans, dice))
        if is_better:
            self.mixes[side] = pooled(self.mixes[side], PlanMix((reply,)))
            self._settle()
        return gain, is_better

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
        return [
            each
            for plan, effects in zip(priors, found, strict=True)
            for each in promising_plans(plan, effects)[:_PLANS_A_RESTART]
        ]

    def _remix(self) -> None:
        """For mixes that were made on fewer fights, or for another fight."""
        if self.is_zero_sum and len(self._profiles({})) > 1:
            self._take_the_equilibrium({side: list(self.mixes[side].played) for side in self.settings})
        self._settle()

    def _settle(self) -> None:
        """Mix the plans found so far. One meets all the other side's only once it has beaten its own side's mix.

        Among more than two sides, best replies can go round in a circle. So they are averaged, by fictitious play.
        """
        contending, replies = {side: list(self.mixes[side].played) for side in self.settings}, Counter[int]()
        for _ in range(_MOST_PASSES):
            before = replies.total()
            for side, own in contending.items():
                mix = self.mixes[side]
                rest = [
                    plan for plan in mix.plans if not (plan in own if self.is_zero_sum else mix.played.get(plan) == 1)
                ]
                if rest and self._gain(side, best := self._best_of(side, rest, _DICE))[1]:
                    own.append(best)
                    replies[side] += 1
                    if not self.is_zero_sum:
                        self._take(side, _blended({best: 1.0}, 1 / replies[side], mix.played))
            if replies.total() == before:
                return
            if self.is_zero_sum:
                self._take_the_equilibrium(contending)

    def _take_the_equilibrium(self, contending: Mapping[int, Sequence[GamePlan]]) -> None:
        (first, rows), (second, columns) = contending.items()
        cells = [each for row in rows for column in columns for each in self._profiles({first: row, second: column})]
        # The more plans there are, the less hangs on any one pair.
        fights = min(round(2 * self.unit / sqrt(len(cells))), self.unit)
        scores = self.self_play.scores(_DICE, dict.fromkeys(cells, fights))
        payoffs = [scores[each][:, first].mean() for each in cells]
        found = equilibrium(np.reshape(payoffs, (len(rows), len(columns))).round(6))
        self._take(first, dict(zip(rows, found.rows.tolist(), strict=True)))
        self._take(second, dict(zip(columns, found.columns.tolist(), strict=True)))

    def _take(self, side: SideId, shares: Mapping[GamePlan, float]) -> None:
        kept = [shares[plan] if shares.get(plan, 0.0) >= _LEAST_SHARE else 0.0 for plan in self.mixes[side].plans]
        self.mixes[side] = replace(self.mixes[side], shares=tuple(round(each / sum(kept), 4) for each in kept))

    def _best_of(self, side: SideId, plans: Sequence[GamePlan], dice: int) -> GamePlan:
        return self._race(side, {plan: [plan] for plan in plans}, dice)

    def _race(self, side: SideId, entrants: Mapping[Entrant, Sequence[GamePlan]], dice: int) -> Entrant:
        """Successive halving against the others' mixes. An entrant scores the mean of its plans."""
        left = list(entrants)
        while len(left) > 1:
            plans = [plan for each in left for plan in entrants[each]]
            scores = self._scores(side, plans, dice, max(self.unit // len(plans), _FEWEST_FIGHTS // 2))
            means = {each: np.mean([scores[plan] for plan in entrants[each]]).round(6) for each in left}
            left = sorted(left, key=lambda each: -means[each])[: ceil(len(left) / 2)]
        return left[0]

    def _gain(self, side: SideId, plan: GamePlan) -> tuple[float, bool]:
        """What a plan gains over the side's mix, and whether that is enough to believe. Hopeless ones stop early."""
        played = self.mixes[side].played
        for fights in (self.unit // 3, self.unit):
            scores = self._scores(side, [plan, *played], _DICE, fights)
            lead = scores[plan] - sum(share * scores[each] for each, share in played.items())
            gain, error = round(float(lead.mean()), 6), float(lead.std() / np.sqrt(len(lead)))
            if gain + error < _LEAST_GAIN:
                break
        return gain, gain > max(_CONVINCING * error, _LEAST_GAIN)

    def _scored(self, side: SideId) -> PlanMix:
        played = self.mixes[side].played
        scores = sum(played[plan] * each for plan, each in self._scores(side, list(played), _DICE, self.unit).items())
        score, noise = float(np.mean(scores)), float(np.std(scores)) / sqrt(self.unit)
        return replace(self.mixes[side], score=round(score, 4), noise=round(noise, 4))

    def _first_score(self) -> float:
        return self._scored(next(iter(self.settings))).score or 0.0

    def _is_decided(self) -> bool:
        return abs(self._first_score() - 0.5) > 0.5 - _DECIDED

    def _profiles(self, fixed: Mapping[int, GamePlan]) -> dict[Profile, float]:
        """The chance of each way that the sides could play, with some held to one plan."""
        options = [{fixed[side]: 1.0} if side in fixed else each.played for side, each in enumerate(self.mixes)]
        return {
            tuple(plan for plan, _ in each): prod(share for _, share in each)
            for each in product(*map(dict.items, options))
        }

    def _scores(self, side: SideId, plans: Sequence[GamePlan], dice: int, fights: int) -> dict[GamePlan, Floats]:
        """Each plan's scores in the same fights, which are shared out among the others' plans by their chances."""
        counts = {
            plan: {profile: ceil(chance * fights) for profile, chance in self._profiles({side: plan}).items()}
            for plan in plans
        }
        scores = self.self_play.scores(dice, {profile: n for each in counts.values() for profile, n in each.items()})
        return {plan: np.concatenate([scores[profile][:, side] for profile in each]) for plan, each in counts.items()}


def _blended(shares: Mapping[GamePlan, float], weight: float, rest: Mapping[GamePlan, float]) -> dict[GamePlan, float]:
    return {plan: weight * shares.get(plan, 0.0) + (1 - weight) * rest.get(plan, 0.0) for plan in {**shares, **rest}}
