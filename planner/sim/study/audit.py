"""Auditing a study's mixes, to which nobody has yet replied. They are mended until no simple change gains on them."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from planner.core.dice import splitmix
from planner.core.events import SETTLED
from planner.core.state import SideId
from planner.direction.game_plans import GamePlan, Setting
from planner.sim.study.audit_budget import AuditBudget
from planner.sim.study.audit_races import FIRST_FIGHTS, AuditRaces
from planner.sim.study.findings import PlanMix, pooled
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
    styles_of,
    unsafe_settings,
    with_pairs,
    without_its_style,
)
from planner.sim.study.population import Lead, blended, distinct
from planner.sim.study.screening import screen
from planner.sim.study.self_play import DICE, SelfPlay

_MOST_ROUNDS, _MOST_ROUNDS_OF_STYLES, _MOST_FIGHTS = 16, 4, 800
# In standard errors: the least gain that is mended.
_CLEAR = 1.5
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


class Audit(AuditRaces):
    def __init__(self, self_play: SelfPlay, mixes: Sequence[PlanMix], searching: Sequence[SideId]) -> None:
        super().__init__(self_play, mixes, searching)
        self.contending = {side: list(mixes[side].played) for side in searching}
        self.is_among_many = len(searching) > 2

    def run(self, settings: Mapping[int, Sequence[Setting]], fights: float, most_work: float) -> list[PlanMix]:
        """Each side tries its known plans, and simple changes among its `settings`, in up to so many `fights`."""
        if fights < FIRST_FIGHTS:
            return self.mixes
        self.unit = min(int(fights), _MOST_FIGHTS)
        passed, looks, budget = 0, _LOOKS, AuditBudget(most_work, self.is_among_many, self.searching)
        for number, side in enumerate(list(self.searching) * _MOST_ROUNDS):
            is_thorough = number < len(self.searching) or budget.is_thorough(self.self_play.work)
            own = settings.get(side, ())
            changed = self._changed(side, own, number, looks[0] if is_thorough else None) if side in settings else []
            least = budget.least_to_mend(self.self_play.work)
            lead = self._best_of(side, changed, set(in_every_style(self.mixes[side].likeliest, own)), least)
            budget.note(side, is_thorough, _clear_gain(lead))
            passed = 0 if _clear_gain(lead) > least else passed + 1
            # The widest look outdoes the study's last search, whose gain was on an earlier mix.
            if is_thorough and len(looks) == 1:
                self.mixes[side] = replace(self.mixes[side], gain=lead.gain)
            if not passed:
                self._mend(side, [lead.plan])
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
            self._report(side, gain)
        # Among more than two sides, a late mend can open a larger gap than it closes.
        if settings and passed < len(self.searching) and not self.is_among_many:
            self._check_the_styles(settings, budget)
        return self.mixes

    def _check_the_styles(self, settings: Mapping[int, Sequence[Setting]], budget: AuditBudget) -> None:
        """In many fights some plan always gains. But players try one order first, and few enough of those gain."""
        passed = 0
        for side in list(self.searching) * _MOST_ROUNDS_OF_STYLES:
            lead = self._best_style(side, styles_of(settings[side], {}))
            passed = 0 if _clear_gain(lead) else passed + 1
            if not passed:
                self._report(side, lead.gain)
                self._mend(side, self._restyled(side, lead.plan[0]))
            may_stop = side == self.searching[-1]
            if passed == len(self.searching) or (may_stop and budget.is_overdrawn(self.self_play.work)):
                return

    def _report(self, side: SideId, gain: float) -> None:
        self.mixes[side] = replace(self.mixes[side], gain=max(self.mixes[side].gain or 0.0, gain))

    def _mend(self, side: SideId, plans: Collection[GamePlan]) -> None:
        self.mixes[side] = pooled(self.mixes[side], PlanMix(tuple(plans)))
        self.contending[side] = list(distinct((*self.contending[side], *plans), ()))
        before = list(self.mixes)
        self._take_the_equilibrium(self.contending, 1 if self.is_among_many else _TO_MIX)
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


def _clear_gain(lead: Lead) -> float:
    """It is 0 if it is small, or could well be luck."""
    return lead.gain * (lead.gain > max(SETTLED, _CLEAR * lead.error))
