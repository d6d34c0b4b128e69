"""Writing a scenario out, whole: it needs no stat block or other file to be read again."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import tomlkit

from planner.files.scenarios import FORMAT
from planner.model.scenario import Scenario, Side


def side_document(side: Side) -> dict[str, Any]:
    """A side's keys, as a scenario has them."""
    keys = {
        "players": side.players,
        "policy": side.policy,
        "team": side.team,
        "goal": side.goal,
        "survive": side.survive,
    }
    members = [sheet.given() for sheet in side.members]
    return {"name": side.name, **_given(keys), **side.direction.given(), "members": members}


def scenario_document(scenario: Scenario) -> dict[str, Any]:
    """A scenario's keys, from which `scenario_from` reads the same one again."""
    head: dict[str, Any] = {
        "format": FORMAT,
        "name": scenario.name,
        "description": scenario.description,
        "rules": scenario.rules,
    }
    temperaments = {name: each.given() for name, each in scenario.temperaments.items()}
    sides = [side_document(replace(side, direction=scenario.direction_of(side))) for side in scenario.sides]
    head |= {"bounds": scenario.bounds and list(map(list, scenario.bounds))}
    return _given(head | {"temperaments": temperaments, "options": scenario.options.given(), "sides": sides})


def as_toml(document: Mapping[str, Any]) -> str:
    """A scenario's keys as TOML, laid out as a person would write them."""
    return tomlkit.dumps(_laid_out(document))


def _given(keys: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _laid_out(table: Mapping[str, Any]) -> dict[str, Any]:
    """Sides, members and options get headings. Everything else is inline, as people write it."""
    laid_out = dict(table)
    for key, value in table.items():
        if key in ("sides", "members"):
            laid_out[key] = list(map(_laid_out, value))
        elif key != "options":
            laid_out[key] = inline(value)
    return laid_out


def inline(value: Any) -> Any:
    """A value as TOML that fits on one line."""
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(inline, value))
        return array.multiline(any(isinstance(each, Mapping) for each in value))
    return value
