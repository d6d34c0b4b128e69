"""Remembering the plans that an audit tried and did not take up, since a good plan is good against most mixes."""

from collections.abc import Collection, Iterable

from planner.direction.game_plans import GamePlan
from planner.sim.study.population import Lead

# Before any fight, a plan is taken to lose this much, give or take as much.
_USUAL_LOSS = 0.06
# How far a mend moves a plan's lead, and the weight that an earlier turn's fights keep.
_DRIFT, _STILL_HOLDS = 0.02, 0.6
# A plan with a smaller error plays just as the mix does.
_LEAST_ERROR = 0.005


class NearMisses:
    """The plans that one side has tried, and what each seems to gain."""

    def __init__(self) -> None:
        self._sums: dict[GamePlan, tuple[float, float]] = {}
        """For each plan, its gains by their weights, and the weights."""

    def note(self, leads: Iterable[Lead]) -> None:
        """The last lead of each plan in one turn of the audit."""
        sums = {plan: (_STILL_HOLDS * gains, _STILL_HOLDS * weights) for plan, (gains, weights) in self._sums.items()}
        for lead in leads:
            gains, weights = sums.get(lead.plan, (0.0, 0.0))
            weight = (lead.error > _LEAST_ERROR) / (lead.error**2 + _DRIFT**2)
            sums[lead.plan] = gains + weight * lead.gain, weights + weight
        self._sums = sums

    def best_first(self, known: Collection[GamePlan]) -> list[GamePlan]:
        """Without the `known` ones."""
        return sorted((plan for plan in self._sums if plan not in known), key=self._likely_gain, reverse=True)

    def _likely_gain(self, plan: GamePlan) -> float:
        gains, weights = self._sums[plan]
        return (gains - 1 / _USUAL_LOSS) / (weights + 1 / _USUAL_LOSS**2)
