"""A member's keys as a character sheet shows them: what they come to, and which field each problem belongs to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from planner.analysis.unmodelled import idle_parts
from planner.errors import ScenarioError
from planner.files.members import read_members
from planner.files.tables import Place, label
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet
from planner.rules.registry import find_rule_set, lay_out
from planner.words import title
from planner.workshop.fields import Steps

_GEAR = {"actions": "action", "boosts": "boost"}


@dataclass
class Reading:
    problems: dict[Steps, list[str]] = field(default_factory=dict)
    """By the way to the key that each is about."""
    sheet: Sheet | None = None
    """Without its faulty actions and boosts. None if it has other problems."""
    powers: list[str] = field(default_factory=list)
    derived: dict[str, Any] = field(default_factory=dict)
    _scenario: Scenario | None = None

    def idle(self) -> list[str]:
        """A sentence for each part that does nothing in a fight."""
        return list(idle_parts(self._scenario, self.sheet)) if self._scenario and self.sheet else []

    def pools(self) -> Iterator[tuple[dict[str, Any], str]]:
        """Each action's figures, with the dots that its pool is summed from."""
        for action, derived in zip(
            self.sheet.usable_actions if self.sheet else (), self.derived.get("actions", ()), strict=False
        ):
            assert self.sheet
            terms = [f"{title(name)} {self.sheet.ratings.get(name, 0)}" for name, _ in action.rolled.traits]
            yield derived, " + ".join(terms + [str(action.rolled.constant)] * bool(terms and action.rolled.constant))


def read_sheet(table: dict[str, Any], rules: str) -> Reading:
    """A sheet with problems is still read as far as it can be."""
    sheet, problems = _read(table, rules)
    reading = Reading(problems)
    if sheet:
        reading.powers = list(sheet.powers) if sheet.powers is not None else [each.name for each in sheet.grant.powers]
    if problems:
        sound = {key: value for key, value in table.items() if key in _GEAR or (key,) not in problems}
        for key in (key for key in _GEAR if isinstance(sound.get(key), list)):
            faulty = {steps[1] for steps in problems if steps[:1] == (key,) and steps[1:]}
            sound[key] = [each for place, each in enumerate(sound[key]) if place not in faulty]
        sheet, problems = _read(sound, rules)
    if sheet and not problems:
        alone = Scenario("", rules, find_rule_set(rules).options(), (Side("", (sheet,)),))
        reading.sheet, reading._scenario, reading.derived = sheet, alone, lay_out(alone).derived(0)
    return reading


def _read(table: dict[str, Any], rules: str) -> tuple[Sheet | None, dict[Steps, list[str]]]:
    place, problems = Place("", []), dict[Steps, list[str]]()
    try:
        sheets = read_members(table, find_rule_set(rules), None, place)
    except ScenarioError:
        sheets = []
    gear = {
        label(noun, each, index): (key, index)
        for key, noun in _GEAR.items()
        for index, each in enumerate(table[key] if isinstance(table.get(key), list) else ())
    }
    for (first, *rest), message in ((where or ("",), message) for where, message in place.located):
        problems.setdefault((*gear.get(first, (first,)), *rest), []).append(message)
    return next(iter(sheets), None), problems
