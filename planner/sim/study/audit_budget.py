"""How long an audit goes on, and how closely it looks, for the gains that it has been finding."""

from collections.abc import Iterable

from planner.core.events import SETTLED
from planner.core.state import SideId

# An audit that passes within this share of its work goes round again, and looks more closely.
_SPARE = 0.55
# After this share of the work, only near misses and the commonest directions are tried, so that it can finish those.
_THOROUGH = 0.65
# A mend changes every side's mix, so the work is stretched by up to this much to check the last one. After a huge
# gain, the thorough part of the audit is stretched too.
_STRETCH, _HUGE = 1.5, 0.12
# Among more than two sides, each mend changes what all the others should do, so a large gain stretches it further.
_STRETCH_AMONG_MANY, _LARGE = 3, 0.05
# The closing check of the styles begins no new round after this.
_FOR_THE_STYLES = 2.5


class AuditBudget:
    """`work` is all that the study has done so far."""

    def __init__(self, most_work: float, is_among_many: bool, sides: Iterable[SideId]) -> None:
        self._most_work, self._is_among_many = most_work, is_among_many
        # A side that has not had its turn may have anything to gain.
        self._last_gains = dict.fromkeys(sides, 1.0)
        self.gains: dict[tuple[SideId, bool], float] = {}
        """By side, those of its last thorough turn and of its last quick one."""

    def note(self, side: SideId, is_thorough: bool, gain: float) -> None:
        self.gains[side, is_thorough] = self._last_gains[side] = gain

    def has_spare(self, work: float) -> bool:
        return work < _SPARE * self._most_work

    def is_thorough(self, work: float) -> bool:
        return work < _THOROUGH * self._most_work * (_STRETCH if max(self.gains.values(), default=0) > _HUGE else 1)

    def least_to_mend(self, work: float) -> float:
        """Among many sides, any mend can change who gangs up on whom, and open a far larger gap than it closes.

        So a small gain is left alone once there is little work to check a mend with.
        """
        return _LARGE if self._is_among_many and work >= _THOROUGH * self._most_work else SETTLED

    def is_spent(self, work: float) -> bool:
        is_unsettled = self._is_among_many and max(self._last_gains.values()) > _LARGE
        return work > (_STRETCH_AMONG_MANY if is_unsettled else _STRETCH) * self._most_work

    def is_overdrawn(self, work: float) -> bool:
        return work > _FOR_THE_STYLES * self._most_work
