"""Ways to get another plan out of a search: ask it again, with one more order or a change of heart.

None overrides a Storyteller's order, or a weight that a temperament has set.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

from planner.rules.briefs import ATTACKING, DEFENDING, FREE, Brief, add_to, brief_of, may_harm
from planner.rules.limits import MAX_POOL
from planner.rules.machine import FIGHTING, NOBODY, are_enemies
from planner.rules.records import copied

Trial = Callable[[Any], Iterator[Any]]
"""Takes a scene, and gives scenes in which the asked side is briefed otherwise."""


def in_turn(scene: Any, trials: Sequence[Trial]) -> Iterator[Any]:
    """One of each kind before a second of any."""
    return (each for each in chain.from_iterable(zip_longest(*(trial(scene) for trial in trials))) if each)


def _own(scene: Any) -> list[int]:
    side = scene.sides[scene.ask.side]
    return [who for who in side.roster[: side.count] if scene.members[who].body.status == FIGHTING]


def _choosers(scene: Any) -> list[int]:
    return _own(scene) if scene.ask.member == NOBODY else [scene.ask.member]


def _are_free(scene: Any, *keys: str) -> bool:
    usual = scene.briefs[0]
    return all(getattr(brief_of(scene, who), key) == getattr(usual, key) for who in _own(scene) for key in keys)


def _unlike(scene: Any, members: Sequence[int]) -> list[int]:
    """One of each set of members that differ only in name."""
    kinds = [replace(scene.members[who], key=0) for who in members]
    return [who for place, who in enumerate(members) if kinds.index(kinds[place]) == place]


def _briefed(scene: Any, members: Sequence[int], **keys: Any) -> Any:
    briefs = copied(scene.briefs) if scene.directed else [Brief() for _ in range(scene.member_count + 1)]
    for who in members:
        briefs[who + 1] = replace(briefs[who + 1], on_trial=1, **keys)
    return replace(scene, briefs=briefs, directed=scene.directed | 1 << scene.ask.side)


def each_target(scene: Any) -> Iterator[Any]:
    if not _are_free(scene, "spread", "mercy", "wanted"):
        return
    enemies = [
        who
        for who, member in enumerate(scene.members)
        if member.body.status == FIGHTING and are_enemies(scene, scene.ask.side, member.side)
    ]
    for target in _unlike(scene, enemies) if len(enemies) > 1 else ():
        if members := [who for who in _own(scene) if may_harm(scene, who, target)]:
            add_to(focus := Brief().focus, target)
            yield _briefed(scene, members, focus=focus, wanted=focus)


def each_target_in_person(scene: Any) -> Iterator[Any]:
    """The asked member makes an attack of its own, where it might have kept its action to assist."""
    for each in list(each_target(scene)) or [scene]:
        yield _briefed(each, _undutiful(scene), duty=ATTACKING)


def _undutiful(scene: Any) -> list[int]:
    is_free = _are_free(scene, "caution", "loyalty", "wards", "focus")
    return [who for who in _choosers(scene) if is_free and brief_of(scene, who).duty == FREE]


def each_defending(scene: Any) -> Iterator[Any]:
    for who in _unlike(scene, _undutiful(scene)):
        yield _briefed(scene, [who], duty=DEFENDING)


def each_attacking_alone(scene: Any) -> Iterator[Any]:
    free = _undutiful(scene)
    for who in _unlike(scene, free) if len(free) > 2 else ():
        yield _briefed(scene, [other for other in free if other != who], duty=DEFENDING)


def all_attacking(scene: Any) -> Iterator[Any]:
    if free := _undutiful(scene):
        yield _briefed(scene, free, duty=ATTACKING)


def warier_and_bolder(scene: Any) -> Iterator[Any]:
    # A member with no caution at all would not withdraw with its side.
    for caution in (3.0, 0.2) if _are_free(scene, "caution", "loyalty", "wards") else ():
        yield _briefed(scene, _own(scene), caution=caution)


def spending_and_saving(scene: Any) -> Iterator[Any]:
    has_stores = any(any(scene.members[who].purse) for who in _choosers(scene))
    if has_stores and _are_free(scene, "thrift"):
        yield _briefed(scene, _own(scene), thrift=0.0)
        yield _briefed(scene, _own(scene), thrift=4.0, reserve=MAX_POOL)


def spreading(scene: Any) -> Iterator[Any]:
    if _are_free(scene, "spread", "wanted"):
        yield _briefed(scene, _own(scene), spread=1.0)
