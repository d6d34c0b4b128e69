"""Between fights, Blood mends what it does in one."""

from collections.abc import Mapping
from typing import ClassVar

from planner.rules.common.recovery import Recovery
from planner.rules.mass.state import BLOOD, Member


class MassRecovery(Recovery[Member]):
    MENDS: ClassVar[Mapping[str, int]] = {"normal": 1}

    def _most_blood(self) -> int:
        return max(self.member.most_blood, self.fresh_purse[BLOOD])
