"""Game plans as the packed words that a kernel copies into each fight's scene."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from planner.core.state import BaseScene, Brief, MemberId, Names, SideId
from planner.direction.game_plans import GamePlan, Setting, in_order, key_of_plan, members_under, planned_briefs
from planner.direction.knobs import KNOBS
from planner.jit.layout import Words, fields_of, pack, words_in
from planner.sim.fight_queue import fight_keys
from planner.sim.study.findings import PlanMix


class PackedPlans:
    """A briefing is a scene's `directed` and `briefs`, as a row of words.

    Each side's plan gives its own part of the row, with zeros elsewhere, so the sides' parts add up to a briefing.
    """

    def __init__(self, scene: BaseScene, names: Names) -> None:
        self._scene, self._names = scene, names
        self._parts: dict[tuple[int, GamePlan], Words] = {}
        self._places: dict[tuple[int, Setting], Words] = {}
        self._blank = np.zeros(1 + words_in(Brief) * (scene.member_count + 1), np.int64)
        self._blank[1 : 1 + words_in(Brief)] = pack(Brief())[0]
        sides = np.array([member.side for member in scene.members])
        self.plan_keys = [_places_of(["plan_key"], np.flatnonzero(sides == side)) for side in range(scene.side_count)]
        """For each side, the places of its members' keys in a briefing."""

    def part(self, side: SideId, plan: GamePlan) -> Words:
        """One side's part of a briefing, under this plan."""
        if (side, plan) not in self._parts:
            # Only once it is whole, since another thread may ask for it at any moment.
            self._parts[side, plan] = self._combined(side, plan) if len(plan) > 1 else self._packed(side, plan)
        return self._parts[side, plan]

    def _packed(self, side: SideId, plan: GamePlan) -> Words:
        words = np.zeros_like(self._blank)
        words[0] = (self._scene.directed | bool(plan) << side) & 1 << side
        briefs = planned_briefs(plan, self._scene, self._names, side)
        for brief, alike in groupby(briefs, briefs.__getitem__):
            words[1:].reshape(-1, words_in(Brief))[[who + 1 for who in alike]] = pack(brief)[0]
        return words

    def _combined(self, side: SideId, plan: GamePlan) -> Words:
        """A study tries thousands of plans from a few settings, and each is slow to pack afresh."""
        words = self.part(side, ()).copy()
        for setting in in_order(plan):
            if (side, setting) not in self._places:
                members = members_under(setting, self._scene, self._names, side)
                self._places[side, setting] = _places_of(KNOBS[setting.knob].levels[setting.level].sets, members)
            places, alone = self._places[side, setting], self.part(side, (setting,))
            words[places] = words[places] | alone[places] if setting.joins_a_set else alone[places]
        words[0], words[self.plan_keys[side]] = 1 << side, key_of_plan(plan)
        return words

    def drawn_part(self, side: SideId, mix: PlanMix, keys: Words) -> Words:
        """A row for each of these fights."""
        parts = np.array([self.part(side, plan) for plan in mix.played])
        rows: Words = parts[np.asarray(mix.place_drawn(self._names.sides[side], keys.view(np.uint64)), int)]
        return rows

    def whole(self, parts: list[Words]) -> Words:
        """From one part, or rows of them, for every side."""
        return np.atleast_2d(sum(parts, self._blank))

    def drawn(self, mixes: Sequence[PlanMix], seed: int, first: int, count: int) -> Words:
        """A row for each fight, or one for all if no side mixes."""
        numbers = np.arange(first, first + (count if any(len(mix.played) > 1 for mix in mixes) else 1))
        keys = fight_keys(seed, numbers)
        return self.whole([self.drawn_part(side, mix, keys) for side, mix in enumerate(mixes)])


def _places_of(names: Iterable[str], members: Iterable[MemberId]) -> Words:
    """Of some fields of these members' briefs, in a briefing."""
    fields = [fields_of(Brief)[name] for name in names]
    own = [each.start + word for each in fields for word in range(each.capacity or 1)]
    return np.array([1 + (who + 1) * words_in(Brief) + word for who in members for word in own], np.int64)
