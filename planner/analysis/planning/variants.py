"""The builds of a comparison. A variant is written as in `Wren.composure+1, Thug.count=5`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from planner import limits
from planner.analysis.planning.party import all_sheets, with_members, with_sides
from planner.analysis.planning.ratings import POOL, adjusted, figures_of
from planner.errors import AntagonistError, ScenarioError, find_name, problems_in, suggestion
from planner.files.members import read_entries, with_free_names
from planner.files.scenarios import scenario_from
from planner.files.writing import scenario_document
from planner.model.scenario import Scenario
from planner.model.sheets import BOOSTABLE, Sheet
from planner.words import plain, stem_of

_CHANGE = re.compile(r"(?P<name>.+?)\.(?P<key>[^.=+]+?)\s*(?:(?P<by>[+-]\s*\d{1,4})|=\s*(?P<to>[\w-]+))\s*(?:,\s*|$)")
_COUNT = "count"
AS_WRITTEN = "As written"
MOST_BUILDS = 50


def varied(scenario: Scenario, written: str) -> Scenario:
    """The name of a group, such as Thug, or of a side stands for all its members."""
    rest = written.strip()
    try:
        while True:
            if not (change := _CHANGE.match(rest)):
                raise AntagonistError('Write a change like "NAME.composure+1" or "NAME.armor=2", with commas between.')
            by = int(change["by"].replace(" ", "")) if change["by"] else None
            scenario = _changed(scenario, _named(scenario, change["name"]), plain(change["key"]), by, change["to"])
            if not (rest := rest[change.end() :]):
                return scenario_from(scenario_document(scenario), "")
    except AntagonistError as error:
        raise ScenarioError(f'variant "{written[:200]}": {problem}' for problem in problems_in(error)) from None


def _named(scenario: Scenario, name: str) -> list[Sheet]:
    groups = {side.name: list(side.members) for side in scenario.sides}
    sheets = all_sheets(scenario)
    groups |= {
        stem_of(sheet.name): [each for each in sheets if stem_of(each.name) == stem_of(sheet.name)] for sheet in sheets
    }
    groups |= {sheet.name: [sheet] for sheet in sheets}
    return groups[find_name(name, groups, "member")]


def _changed(scenario: Scenario, sheets: list[Sheet], key: str, by: int | None, to: str | None) -> Scenario:
    if key != _COUNT:
        return with_members(scenario, (_sheet_with(scenario, sheet, key, by, to) for sheet in sheets))
    count = len(sheets) + by if by is not None else int(to) if to and to.isdecimal() else -1
    side = next(side for side in scenario.sides if sheets[0] in side.members)
    others = [sheet for sheet in side.members if sheet not in sheets]
    if not (0 if others else 1) <= count <= limits.MAX_MEMBERS:
        raise AntagonistError(f"A count must leave someone on {side.name}, and be at most {limits.MAX_MEMBERS}.")
    kept = [sheet for sheet in side.members if sheet not in sheets[count:]]
    more = [sheets[n % len(sheets)] for n in range(len(sheets), count)]
    return with_sides(
        scenario, {side.name: (*kept, *with_free_names(more, (each.name for each in all_sheets(scenario))))}
    )


def _sheet_with(scenario: Scenario, sheet: Sheet, key: str, by: int | None, to: str | None) -> Sheet:
    table, traits = sheet.given(), (*sheet.known_traits, *sheet.traits)
    keys = [each for each in type(sheet).model_fields if each != "name"]
    holder: dict[str, Any] = table
    if key in sheet.traits or (key in traits and key not in keys):
        holder = table.setdefault("traits", {})
        now = sheet.traits.get(key, 0)
    elif key in BOOSTABLE and by is not None and type(table.get(key)) is not int:
        # As a boost, the change adds to a value that is derived.
        if not (changed := adjusted(sheet, {key: by})):
            raise AntagonistError(f"{sheet.name} has no room for {by:+} {key}.")
        return changed
    elif key in keys:
        now = getattr(sheet, key) or figures_of(scenario, sheet).get(key, 0)
    elif key in BOOSTABLE:
        raise AntagonistError(f"{key} can only be raised or lowered, as in {sheet.name}.{key}+1.")
    else:
        raise AntagonistError(f'{sheet.name} has no "{key}". {suggestion(key, (*traits, *keys, POOL, _COUNT))}')
    if by is not None and type(now) is not int:
        raise AntagonistError(f"{key} is not a number. Set it, as in {sheet.name}.{key}=VALUE.")
    holder[key] = to if by is None else now + by
    return read_entries([table], scenario.rules)[0]


def name_builds(scenarios: Sequence[tuple[str, Scenario]], vary: Sequence[str]) -> dict[str, Scenario]:
    """Each scenario, by the name that it came with, and then each variant of the first."""
    if not 2 <= len(scenarios) + len(vary) <= MOST_BUILDS or not scenarios:
        raise AntagonistError(f"Give from 2 to {MOST_BUILDS} builds: scenarios, or one scenario and its variants.")
    if vary and len(scenarios) > 1:
        raise AntagonistError("Variants are of one scenario. Give just one, or leave the variants out.")
    first = scenarios[0][1]
    builds = [(AS_WRITTEN, first), *((each.strip(), varied(first, each)) for each in vary)] if vary else scenarios
    seen, named = Counter[str](), {}
    for name, scenario in builds:
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = scenario
    return named
