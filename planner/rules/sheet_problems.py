"""What can be wrong across the keys of a sheet, or between sheets, in any rule set."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from planner.errors import closest, suggestion
from planner.rules import limits
from planner.rules.keys import BOOSTABLE, Problem
from planner.rules.words import listed

if TYPE_CHECKING:
    from planner.rules.sheets import BaseAction, Boost, Sheet


def problems_on(sheet: "Sheet") -> Iterator[Problem]:
    yield from _trait_problems(sheet)
    yield from _pool_problems(sheet)
    yield from _cost_problems(sheet)
    yield from _name_problems(sheet)
    for kind in sheet.wounds:
        if kind not in sheet.DAMAGE_TYPES:
            yield Problem(("wounds", kind), f"not a damage type. {suggestion(kind, sheet.DAMAGE_TYPES)}")
    for tag in sorted(set(sheet.weak_to) & set(sheet.immune_to)):
        yield Problem(("weak_to",), f'"{tag}" is in immune_to as well. Keep it in one of the two.')


def missing_ward(sheet: "Sheet", side: Iterable["Sheet"]) -> str | None:
    others = [other.name for other in side if other is not sheet]
    if sheet.guards and sheet.guards.casefold() not in map(str.casefold, others):
        return f'"{sheet.guards}" is not another member of its side. {suggestion(sheet.guards, others)}'
    return None


def too_many_tags(sheets: Iterable["Sheet"]) -> str | None:
    tags: set[str] = set()
    for sheet in sheets:
        tags.update(sheet.weak_to, sheet.immune_to, *(action.tags for action in sheet.actions))
    if len(tags) > limits.MAX_TAGS:
        return f"The fight has {len(tags)} different tags, and the limit is {limits.MAX_TAGS}."
    return None


def _trait_problems(sheet: "Sheet") -> Iterator[Problem]:
    for name in sheet.stray_traits:
        if name in type(sheet).model_fields:
            fix = "It is a key of the member: move it out of traits."
        else:
            fix = _trait_fix(name, sheet.known_traits, "Use it in a pool, or remove it.")
        yield Problem(("traits", name), f"unknown trait. {fix}")
    known = (*BOOSTABLE, *sheet.known_traits, *sheet.traits)
    for boost in sheet.boosts:
        for name in boost.adds:
            if name not in known:
                fix = _trait_fix(name, known, f"It takes traits, {listed(BOOSTABLE)}.")
                yield Problem((boost.where, "adds", name), f"a boost cannot add to this. {fix}")


def _pool_problems(sheet: "Sheet") -> Iterator[Problem]:
    known = (*sheet.known_traits, *sheet.traits)
    for action in sheet.actions:
        where = (action.where, "pool")
        for name, _ in action.pool.traits:
            if name not in known:
                fix = _trait_fix(name, known, "Give its rating in traits.")
                yield Problem(where, f'unknown trait "{name}". {fix}')
            elif name in sheet.ATTRIBUTES and sheet.lacks(name):
                yield Problem(where, f"needs {name}. Add it to traits, or write the pool as a number.")
        yield from _past_the_limit(sheet, action)
        if "pool" in action.model_fields_set and not action.pool.traits and action.pool.constant < 1:
            yield Problem(where, "must be at least 1.")
    for unarmed in () if sheet.actions else sheet.usable_actions:
        yield from _past_the_limit(sheet, unarmed)


def _past_the_limit(sheet: "Sheet", action: "BaseAction") -> Iterator[Problem]:
    boosted = sum(max(action.rolled.added_by(boost.adds), 0) for boost in sheet.boosts)
    if (most := action.rolled.dice(sheet.ratings) + boosted) > limits.MAX_POOL:
        yield Problem((action.where, "pool"), f"reaches {most} dice, and the limit is {limits.MAX_POOL}.")


def _cost_problems(sheet: "Sheet") -> Iterator[Problem]:
    payable = (*sheet.RESERVES, *sheet.resources)
    for name in sheet.resources:
        if name in sheet.RESERVES:
            yield Problem(("resources", name), "is a key of the member: move it out of resources.")
    buyers: tuple[BaseAction | Boost, ...] = (*sheet.actions, *sheet.boosts)
    for buyer in buyers:
        for name in buyer.cost:
            if name not in payable:
                fix = f"Add it to resources. {suggestion(name, payable)}"
                yield Problem((buyer.where, "cost", name), f"the member has no such resource. {fix}")


def _name_problems(sheet: "Sheet") -> Iterator[Problem]:
    groups: tuple[Sequence[BaseAction | Boost], ...] = (sheet.actions, sheet.boosts)
    for named in groups:
        names = [each.name.casefold() for each in named]
        for index, each in enumerate(named):
            if names.index(names[index]) < index:
                yield Problem((each.where, "name"), "is used twice. Give each its own name.")


def _trait_fix(name: str, known: tuple[str, ...], otherwise: str) -> str:
    return suggestion(name, known) if closest(name, known) else otherwise
