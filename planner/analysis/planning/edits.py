"""Making an enemy stronger or weaker as a Storyteller would: a dot at a time, on its own sheet."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from planner.analysis.planning.ratings import POOL, sheet_with
from planner.analysis.planning.standards import read_costs, standards
from planner.analysis.unmodelled import alone
from planner.model.scenario import Scenario
from planner.model.sheets import Sheet
from planner.words import title

_LEAST_FIGURE, _USUAL_MOST = 2, 5
Changes = tuple[tuple[str, int], ...]
"""By how many points each figure moves, such as (("pool", 2), ("health", -1))."""


class SheetEditor:
    """The versions of one sheet. Each is a point away from another, so a larger change holds every smaller one."""

    def __init__(self, scenario: Scenario, written: Sheet) -> None:
        self.scenario, self.written = scenario, written
        self._versions: dict[Changes, Sheet | None] = {(): written}

    def version(self, changes: Mapping[str, int]) -> Sheet | None:
        """None if the sheet has no room for these changes."""
        return self._version(tuple((figure, points) for figure, points in changes.items() if points))

    def in_words(self, changed: Sheet) -> list[str]:
        """Such as "Strength 3 to 4"."""
        written, before, after = self.written, self._derived(self.written), self._derived(changed)
        said = [
            f"{title(name)} {written.traits.get(name, 0)} to {dots}"
            for name, dots in changed.traits.items()
            if dots != written.traits.get(name, 0)
        ]
        for place, (old, new) in enumerate(zip(written.actions, changed.actions, strict=True)):
            if old.pool != new.pool:
                said.append(f"{new.name} pool {before['actions'][place]['pool']} to {after['actions'][place]['pool']}")
        keys = (
            key for key in standards(self.scenario.rules).raised_by if getattr(changed, key) != getattr(written, key)
        )
        return said + [f"{title(key)} {before[key]} to {after[key]}" for key in keys]

    def _version(self, changes: Changes) -> Sheet | None:
        if changes not in self._versions:
            (figure, points), sign = changes[-1], 1 if changes[-1][1] > 0 else -1
            nearer = self._version(changes[:-1] + ((figure, points - sign),) * (points != sign))
            self._versions[changes] = nearer and self._step(nearer, figure, sign)
        return self._versions[changes]

    def _step(self, sheet: Sheet, figure: str, sign: int) -> Sheet | None:
        derived = self._derived(sheet)
        now = _measure(sheet, derived, figure)
        if now[0] + sign < min(now[0], _LEAST_FIGURE):
            return None
        for keys in self._edits(sheet, derived, figure, sign):
            if edited := sheet_with(sheet, keys):
                then = _measure(edited, self._derived(edited), figure)
                # Of two attacks that tie, one must be lowered before the best pool is.
                if then[0] == now[0] + sign or (sign < 0 and then < now):
                    return edited
        return None

    def _edits(self, sheet: Sheet, derived: Mapping[str, Any], figure: str, sign: int) -> Iterator[dict[str, Any]]:
        """Dots come first, in whichever trait has changed least. Then the number itself is written over."""
        best = max(_attacks(sheet), key=lambda place: derived["actions"][place]["pool"], default=None)
        if figure == POOL and best is not None:
            pooled = (name for name, _ in sheet.usable_actions[best].rolled.traits if name not in sheet.disciplines)
            yield from self._dots(sheet, sorted(pooled, key=lambda name: name in sheet.ATTRIBUTES), sign)
            for action in sheet.actions[best : best + 1]:
                pool = replace(action.rolled, constant=action.rolled.constant + sign)
                changed = action.model_copy(update={"pool": pool})
                yield {"actions": (*sheet.actions[:best], changed, *sheet.actions[best + 1 :])}
        elif figure != POOL:
            yield from self._dots(sheet, standards(self.scenario.rules).raised_by[figure], sign)
            yield {figure: derived[figure] - sheet.standing_adds[figure] + sign}

    def _dots(self, sheet: Sheet, names: Iterable[str], sign: int) -> Iterator[dict[str, Any]]:
        prices, written = read_costs(self.scenario.rules, None).prices, self.written.traits
        for name in sorted(names, key=lambda name: abs(sheet.traits.get(name, 0) - written.get(name, 0))):
            dots, most = sheet.traits.get(name, 0) + sign, prices[name].most if name in prices else _USUAL_MOST
            if name in written and 1 <= dots <= max(most, written[name]):
                yield {"traits": sheet.traits | {name: dots}}

    def _derived(self, sheet: Sheet) -> dict[str, Any]:
        return alone(self.scenario, sheet).derived(0)


def _attacks(sheet: Sheet) -> list[int]:
    """The places of its actions that deal damage, or of all if none does."""
    actions = list(enumerate(sheet.usable_actions))
    return [place for place, each in actions if getattr(each, "damage", None)] or [place for place, _ in actions]


def _measure(sheet: Sheet, derived: Mapping[str, Any], figure: str) -> tuple[int, int]:
    """A figure and, for the best pool, how many attacks have it."""
    values = [derived["actions"][place]["pool"] for place in _attacks(sheet)] if figure == POOL else [derived[figure]]
    return max(values, default=0), values.count(max(values, default=0))
