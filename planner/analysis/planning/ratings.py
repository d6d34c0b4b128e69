"""The numbers on a sheet: reading them, changing them, and finding which of them a fight reads."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from planner import limits
from planner.analysis.planning.party import all_sheets
from planner.analysis.unmodelled import alone, idle_boosts, is_stood_for, record_of
from planner.files.importers.results import ImportReport
from planner.model.powers import unknown_powers
from planner.model.scenario import Scenario
from planner.model.sheets import Boost, Sheet
from planner.words import stem_of, title

POOL = "pool"
ADJUSTMENT = "Adjusted"


def adjusted(sheet: Sheet, adds: Mapping[str, int]) -> Sheet | None:
    """With a boost that is always on, which leaves the rest as it was written. None if the rules refuse it."""
    if not any(adds.values()):
        return sheet
    total = dict(_adjustment_of(sheet))
    for name, amount in adds.items():
        total[name] = total.get(name, 0) + amount
    boosts = [boost for boost in sheet.boosts if not _is_adjustment(boost)]
    if kept := {name: amount for name, amount in total.items() if amount}:
        boosts.append(Boost.model_construct(name=ADJUSTMENT, adds=kept))
    return _sound(sheet.model_copy(update={"boosts": tuple(boosts)})) if len(boosts) <= limits.MAX_BOOSTS else None


def in_words(sheets: Iterable[Sheet], changes: Mapping[str, Sequence[str]] | None = None) -> tuple[str, ...]:
    """Such as "3 × Thug (+1 Pool)". `changes` has those of some members in words, by name."""
    groups: dict[tuple[str, str], list[str]] = {}
    for sheet in sheets:
        said = [f"{amount:+} {title(name)}" for name, amount in _adjustment_of(sheet).items()]
        said += (changes or {}).get(sheet.name, ())
        groups.setdefault((stem_of(sheet.name), ", ".join(said)), []).append(sheet.name)
    return tuple(
        (f"{len(names)} × {stem}" if len(names) > 1 else names[0]) + f" ({said})" * bool(said)
        for (stem, said), names in groups.items()
    )


def _adjustment_of(sheet: Sheet) -> Mapping[str, int]:
    return next((boost.adds for boost in sheet.boosts if _is_adjustment(boost)), {})


def ratings_of(sheet: Sheet) -> dict[str, int]:
    """Its traits, the numbers that it gives as keys, and its best pool of those that are written as a number."""
    keys = {key: value for key, value in sheet.given().items() if type(value) is int and key not in sheet.traits}
    pools = [action.pool.constant for action in sheet.actions if action.pool.constant > 0 and not action.pool.traits]
    return {**sheet.traits, **keys, **({POOL: max(pools)} if pools else {})}


def pooled_traits(sheet: Sheet) -> list[str]:
    """The traits that a member's pools are summed from."""
    return [name for action in sheet.usable_actions for name, _ in action.pool.traits]


def raised(sheet: Sheet, dots: Mapping[str, int]) -> Sheet | None:
    """With more dots in some ratings. None if the rules refuse them."""
    traits, keys = dict(sheet.traits), dict[str, Any]()
    for name, more in dots.items():
        if name == POOL:
            keys["actions"] = tuple(
                each.model_copy(update={"pool": replace(each.pool, constant=each.pool.constant + more)})
                if each.pool.constant > 0 and not each.pool.traits
                else each
                for each in sheet.actions
            )
        elif name not in traits and name in ratings_of(sheet):
            keys[name] = getattr(sheet, name) + more
        else:
            traits[name] = traits.get(name, 0) + more
    return sheet_with(sheet, keys | {"traits": traits})


def sheet_with(sheet: Sheet, keys: Mapping[str, Any]) -> Sheet | None:
    """With some keys changed. None if the rules refuse them."""
    try:
        table = sheet.model_copy(update=keys).given()
        return _sound(type(sheet).model_validate(table, context=sheet.catalogue))
    except ValueError:
        return None


def figures_of(scenario: Scenario, sheet: Sheet) -> dict[str, int]:
    """The numbers that `check` shows for it, with its best pool."""
    derived = alone(scenario, sheet).derived(0)
    best_pool = max((action["pool"] for action in derived["actions"]), default=0)
    return {key: value for key, value in derived.items() if isinstance(value, int)} | {POOL: best_pool}


def _is_adjustment(boost: Boost) -> bool:
    return boost.name == ADJUSTMENT and boost.always_on


def _sound(sheet: Sheet) -> Sheet | None:
    return None if any(sheet.problems()) else sheet


def left_out(reports: Iterable[ImportReport]) -> dict[str, tuple[str, ...]]:
    """By file, what could not be taken from the character files that were imported."""
    return {Path(report.file).name: tuple(report.left_out) for report in reports if report.left_out}


def not_modelled(scenario: Scenario) -> dict[str, tuple[str, ...]]:
    """By member, the skills and powers that no action and no rule reads, and what it can never pay for."""
    found = {}
    for sheet in all_sheets(scenario):
        pooled = pooled_traits(sheet)
        rated = [name for name, dots in sheet.traits.items() if dots and name not in (*sheet.ATTRIBUTES, *pooled)]
        rated = [name for name in rated if not is_stood_for(sheet, name)]
        record = rated and record_of(scenario, sheet)
        unread = [f"{title(name)} {sheet.traits[name]}" for name in rated if _is_unread(scenario, sheet, name, record)]
        unread += [f"{name} ({why})" for name, why in (sheet.grant.withheld | sheet.past_its_limit()).items()]
        if unread := [
            *unread,
            *unknown_powers(sheet),
            *(each.removesuffix(".") for each in idle_boosts(scenario, sheet)),
        ]:
            found[sheet.name] = tuple(unread)
    return found


def _is_unread(scenario: Scenario, sheet: Sheet, trait: str, record: Any) -> bool:
    """A rating that equals its default, or ties with another, is read all the same: a dot more would show."""
    without = sheet.model_copy(update={"traits": {name: dots for name, dots in sheet.traits.items() if name != trait}})
    return all(record_of(scenario, each) == record for each in (without, raised(sheet, {trait: 1})) if each)
