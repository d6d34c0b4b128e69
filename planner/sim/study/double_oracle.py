"""The double oracle method: in turn, each side searches for its best reply to the others' mixes, within a budget."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from math import sqrt

from planner.core.dice import splitmix
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.study.audit import Audit
from planner.sim.study.budgets import Budget
from planner.sim.study.findings import PlanMix
from planner.sim.study.neighbours import candidates, changes_from, promising_plans, unsafe_settings
from planner.sim.study.population import Population, Shares, blended
from planner.sim.study.screening import Change, screen
from planner.sim.study.self_play import DICE, SelfPlay

# In the population's unit of fights: a screening, and one side's whole search.
_SCREENING, _SEARCH = 3.5, 7
_PILOT, _FEWEST_FIGHTS, _MOST_FIGHTS = 32, 24, 2000
_USUAL_ROUNDS, _GROWTH, _ROUNDS_TO_SPARE = 12, 1.6, 1.4
# No search is begun with less than this share of its work left.
_LAST_SEARCH = 0.4
# A gain of this over the root of the fights is about three standard errors.
_PLAIN_GAIN = 1.3
# In the first rounds, large gains are only the sides leaving their default plans.
_ROUNDS_TO_CIRCLE = 2
# The search is over after two rounds in which no reply gains more, if the second had this many fights to show it in.
_SLIGHT_GAIN, _FIGHTS_TO_SETTLE = 0.015, 400
_DECIDED = 0.01
# The share of a change's earlier effect that is expected under the new plans.
_STILL_HOLDS = 0.6
# The share of the average that is kept after a slight gain, and when the plans are mixed again on more fights.
_KEPT, _KEPT_IN_A_REMIX = 0.5, 0.3
# After a gain of this much, none is kept.
_DECISIVE = 0.12
# In solved fights, a mix that was up to this much safer against known plans still gave more away to perfect play.
_CLEARLY_SAFER = 0.05


class DoubleOracle(Population):
    """The sides that have `settings` search among them."""

    def __init__(
        self, self_play: SelfPlay, mixes: Sequence[PlanMix], settings: Mapping[int, Sequence[Setting]]
    ) -> None:
        # A directed side goes first. The rest go by their names, so the order in which they are listed changes nothing.
        scene = self_play.scene
        searching = sorted(settings, key=lambda side: (not scene.directed >> side & 1, scene.sides[side].key))
        super().__init__(self_play, mixes, searching)
        self.settings, self.effects = settings, {side: dict[Change, float]() for side in settings}
        unsafe = {side: unsafe_settings(own) for side, own in settings.items()}
        self.searched = {side: [each for each in own if each not in unsafe[side]] for side, own in settings.items()}
        self.average: Mapping[SideId, Shares] = {}
        self.gains = dict.fromkeys(settings, 0.0)
        """Of each side's last search, or 0 if that could well be luck."""

    def run(self, budget: Budget, is_plain: bool = False) -> list[PlanMix]:
        """Search until the budget is spent, or nothing more is found. Too large a fight is left as it is."""
        rounds, start = min(max(budget.rounds, 1), _USUAL_ROUNDS), tuple(each.likeliest for each in self.mixes)
        for pilot in (2, _PILOT):
            self.self_play.scores({start: pilot})
            self._set_unit(self._unit_for(budget.work / rounds))
            if self._unit_for((budget.most_work if budget.audit else budget.work) / min(rounds, 2)) < _FEWEST_FIGHTS:
                return self.mixes
        if not budget.rounds:
            return self._audited_mixes({}, budget.work)
        if self._has_enough(budget):
            return self.mixes
        if budget.audit:
            self.self_play.scorer.watch()
        self._remix(0)
        self._trade_replies(budget)
        for side, shares in self.average.items():
            self.take(side, shares)
        self.self_play.scorer.learn()
        self.mixes = self._audited_mixes(self.settings, budget.audit)
        for side in self.searching if is_plain and self._is_zero_sum else ():
            self._drop_a_needless_mix(side)
        for side in self.searching if budget.audit else ():
            self.mixes[side] = self.weighed(side)
        return [self.scored(side) if side in self.settings else each for side, each in enumerate(self.mixes)]

    def _audited_mixes(self, settings: Mapping[int, Sequence[Setting]], most_work: float) -> list[PlanMix]:
        fights = self._unit_for(most_work - self.self_play.work)
        return Audit(self.self_play, self.mixes, self.searching).run(settings, fights, most_work)

    def _drop_a_needless_mix(self, side: SideId) -> None:
        """A drawn plan holds for the whole fight, so an enemy can read it and answer in ways that no plan has.

        The default plan already mixes its moves in each turn, so it is the safer unless a known plan clearly beats it.
        """
        played = self.mixes[side].played
        if len(played) > 1 and self._worst_score(side, played) - self._worst_score(side, {(): 1.0}) <= _CLEARLY_SAFER:
            self.take(side, {(): 1.0})

    def _worst_score(self, side: SideId, shares: Shares) -> float:
        """Against whichever of its known plans the enemy does best with."""
        (enemy,) = set(self.searching) - {side}
        replies = self.mixes[enemy].plans
        cells = {(own, reply): self.profiles({side: own, enemy: reply}) for own in shares for reply in replies}
        scores = self._mean_scores({each: self.unit for cell in cells.values() for each in cell})
        means = {key: sum(chance * scores[each][side] for each, chance in cell.items()) for key, cell in cells.items()}
        return float(min(sum(share * means[own, reply] for own, share in shares.items()) for reply in replies))

    def _trade_replies(self, budget: Budget) -> None:
        """Large gains show in few fights, so the rounds start small, and grow as the gains shrink."""
        quiet, sides = 0, len(self.searching)
        for number in range(budget.rounds):
            if self._has_enough(budget):
                return
            # The first round shows which fights are close, and the rest what luck is worth in those.
            if number == 1:
                self.self_play.scorer.learn()
            for side in self.searching:
                if number and sides * self._unit_left(budget) < _LAST_SEARCH * self.unit:
                    return
                self._search(side, number)
            quiet = 0 if max(self.gains.values()) > _SLIGHT_GAIN else quiet + 1
            if (quiet and self._is_decided()) or (quiet > 1 and self.unit >= _FIGHTS_TO_SETTLE):
                return
            larger = min(_GROWTH * self.unit, self._unit_left(budget) / _ROUNDS_TO_SPARE)
            if not self._count_plain_gains() and larger > self.unit and number + 1 < budget.rounds:
                self._set_unit(larger)
                self._remix(_KEPT_IN_A_REMIX)

    def _search(self, side: SideId, number: int) -> None:
        """Look for a side's best reply, and mix it in."""
        mix, is_screened = self.mixes[side], number == 0 or number % 2
        screened = self._screened(side, number) if is_screened else []
        opening = partial(self.self_play.opening, side)
        others = candidates(mix, self.searched[side], self.effects[side], opening, self.unit)
        lead = self.take_the_best(side, chain(screened, others))
        self.mixes[side] = replace(self.mixes[side], gain=max(lead.gain, 0.0))
        self.gains[side] = lead.gain * lead.is_convincing
        # Sides that keep beating each other are going in a circle, where no mix is better than the one before.
        is_circling = number >= _ROUNDS_TO_CIRCLE and self._count_plain_gains() > 1
        if self.mixes[side].played != mix.played:
            self._note_mixes(_KEPT * (1 if is_circling else max(1 - self.gains[side] / _DECISIVE, 0)))

    def _screened(self, side: SideId, number: int) -> list[GamePlan]:
        """Plans that may beat the side's likeliest, and differ little from it.

        Settings for a whole side are few and matter most, so every other screening tries only those, afresh.
        """
        plan, known, is_broad = self.mixes[side].likeliest, self.effects[side], number % 4 != 1
        changes = changes_from(plan, self.searched[side], is_broad)
        priors = {each: 0.0 if is_broad else _STILL_HOLDS * known.get(each, 0.0) for each in changes}
        dice = splitmix(splitmix(DICE, number + 1), self.self_play.scene.sides[side].key)
        effects = screen(self.self_play, self.mixes, side, plan, priors, dice, round(_SCREENING * self.unit))
        known |= {each.change: each.gain for each in effects}
        return promising_plans(plan, effects)

    def _remix(self, kept: float) -> None:
        self.remix()
        self._note_mixes(kept)

    def _note_mixes(self, kept: float) -> None:
        """A new mix has weaknesses that nobody has looked for, so it is averaged with those that it beat narrowly."""
        self.average = {
            side: blended(self.average.get(side, {}), kept, self.mixes[side].played) for side in self.searching
        }

    def _unit_for(self, work: float) -> float:
        """The fights that a round could give each plan, for this much work."""
        return work / (_SEARCH * len(self.searching) * max(self.self_play.work_a_fight, 1))

    def _unit_left(self, budget: Budget) -> float:
        """For one more round."""
        return self._unit_for((budget.most_work if self._count_plain_gains() else budget.work) - self.self_play.work)

    def _count_plain_gains(self) -> int:
        return sum(gain > _PLAIN_GAIN / sqrt(self.unit) for gain in self.gains.values())

    def _set_unit(self, fights: float) -> None:
        self.unit = min(max(int(fights), _FEWEST_FIGHTS), _MOST_FIGHTS)

    def _score(self, side: SideId) -> float:
        return self.scored(side).score or 0.0

    def _has_enough(self, budget: Budget) -> bool:
        return budget.enough is not None and self._score(self.searching[0]) >= budget.enough

    def _is_decided(self) -> bool:
        return all(abs(self._score(side) - 0.5) > 0.5 - _DECIDED for side in self.searching)
