"""Between fights, Vitae mends what it does in one, and regeneration runs its course."""

from collections.abc import Mapping
from typing import ClassVar

from planner.rules.collective.declaring import VITAE_HEALS_BASHING
from planner.rules.collective.state import VITAE, Member
from planner.rules.common.recovery import Recovery


class CollectiveRecovery(Recovery[Member]):
    MENDS: ClassVar[Mapping[str, int]] = {"lethal": 1, "bashing": VITAE_HEALS_BASHING}

    def _settle(self) -> None:
        self.wounds["bashing"] *= not self.member.regenerate
        super()._settle()

    def _most_blood(self) -> int:
        return max(self.member.most_vitae, self.fresh_purse[VITAE])
