"""Matching pennies in place of a fight, so that the study meets a game whose payoffs are known."""

from types import SimpleNamespace

import numpy as np

from planner.direction.game_plans import Setting

HEADS, TAILS = TARGETS = [Setting("first", "first", (), name) for name in ("heads", "tails")]


class Pennies:
    """Stands in for self-play. Each side wins by matching the next one's penny, and the last by not matching."""

    work_a_fight = 1

    def __init__(self, sides):
        teams = [SimpleNamespace(key=n, team=n) for n in range(sides)]
        self.scene = SimpleNamespace(sides=teams, side_count=sides, member_count=sides, directed=0)
        self.work, self.scorer = 0, SimpleNamespace(watch=lambda: None, learn=lambda: None)

    def scores(self, wanted, audited=None):
        return {profile: np.tile(self._wins(profile), (fights, 1)) for profile, fights in wanted.items()}

    def count(self, profile, audited=None):
        return 0

    def opening(self, side, plan):
        return None

    def _wins(self, profile):
        pennies = np.array([TAILS in plan for plan in profile])
        return 0.2 + 0.6 * ((pennies == np.roll(pennies, -1)) ^ (np.arange(len(profile)) == len(profile) - 1))


def tails_in(mixes):
    return [sum(share for plan, share in mix.played.items() if TAILS in plan) for mix in mixes]
