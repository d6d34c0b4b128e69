"""Transposition tables, since the fights of one scenario keep meeting the same positions.

Only a compiled policy uses them. A table never outlives its scenario, so a key need cover only what a fight can change.
Plain policies work everything out afresh, and the tests hold the two to the same choices.
"""

from typing import Any

from planner.core.dice import digest, splitmix
from planner.core.records import is_compiled, record, rows, rule
from planner.core.state import BaseScene, Flag
from planner.direction.briefs import brief_of, side_brief
from policies.common.camps import MemberList, clear_list

NO_KEY = -1
# Four numbers of this many bits fit in a figure exactly.
_BITS = 13
_SPAN = 1 << _BITS


@record
class CacheEntry:
    key: int = NO_KEY
    figure: float = 0.0


@record
class ValueCache:
    """One figure for a key, until another key needs its place."""

    entries: list[CacheEntry] = rows(CacheEntry, 1 << 16)


@record
class TinyCache:
    """For a few keys that are next to each other."""

    entries: list[CacheEntry] = rows(CacheEntry, 1 << 6)


@record
class Figure:
    value: float = 0.0


@record
class TranspositionTable:
    """A run of figures for a key. The figures go round a ring, so the oldest are forgotten."""

    is_hit: Flag = 0
    place: int = 0
    written: int = 0
    entries: list[CacheEntry] = rows(CacheEntry, 1 << 17)  # Where each run starts.
    figures: list[Figure] = rows(Figure, 1 << 18)


@record
class SmallTable(TranspositionTable):
    """For what is soon out of date. It is small enough to stay near the processor."""

    entries: list[CacheEntry] = rows(CacheEntry, 1 << 12)
    figures: list[Figure] = rows(Figure, 1 << 14)


@rule
def entry_for(cache: Any, key: int) -> Any:
    """If its key is another, the caller works the figure out, and then sets both."""
    entry = cache.entries[key & (len(cache.entries) - 1) if is_compiled() else 0]
    if not is_compiled():
        entry.key = NO_KEY
    return entry


@rule
def is_cached(cache: TranspositionTable, key: int) -> bool:
    """Whether a key is a hit. Either way, each of its figures must then go through `cached`, in the same order."""
    entry = entry_for(cache, key)
    cache.is_hit = int(entry.key == key and cache.written - entry.figure < len(cache.figures))
    if not cache.is_hit:
        entry.key, entry.figure = key, 1.0 * cache.written
    cache.place = int(entry.figure)
    return cache.is_hit > 0


@rule
def cached(cache: TranspositionTable, value: float) -> float:
    """The next figure from the table on a hit. Otherwise this value, which is stored."""
    if not is_compiled():
        return value
    figure = cache.figures[cache.place & (len(cache.figures) - 1)]
    cache.place += 1
    if not cache.is_hit:
        figure.value, cache.written = value, cache.place
    return figure.value


@rule
def cached_int(cache: TranspositionTable, value: int) -> int:
    """The same as `cached`, for a whole number."""
    return int(cached(cache, 1.0 * value))


@rule
def cached_four(cache: TranspositionTable, a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    """The same as `cached`, for four numbers in one figure."""
    return four_in(cached(cache, figure_of(a, b, c, d)))


@rule
def figure_of(a: int, b: int, c: int, d: int) -> float:
    """Four numbers as one figure. Each must be within 4,095 of zero."""
    return 1.0 * (_placed(a, 0) + _placed(b, 1) + _placed(c, 2) + _placed(d, 3))


@rule
def four_in(figure: float) -> tuple[int, int, int, int]:
    """The numbers that `figure_of` was given."""
    word = int(figure)
    return _part(word, 0), _part(word, 1), _part(word, 2), _part(word, 3)


@rule
def _placed(number: int, place: int) -> int:
    return (number + _SPAN // 2) << (place * _BITS)


@rule
def _part(word: int, place: int) -> int:
    return (word >> (place * _BITS)) % _SPAN - _SPAN // 2


@rule
def key_of_ask(scene: BaseScene, targets: MemberList, random_key: int) -> int:
    """Of who is asked for what, its game plan and how far that has got, the order of the sides, and their aims."""
    key = splitmix(side_brief(scene).plan_key ^ (scene.ask.step + 1), scene.ask.side)
    asked = scene.sides[scene.ask.side]
    for who in asked.roster[: asked.count if side_brief(scene).plan_key else 0]:
        if scene.turn <= max(brief_of(scene, who).waits, brief_of(scene, who).holds):
            key = splitmix(key, scene.turn)
    if scene.side_count > 2:
        clear_list(scene, targets, random_key)
        key = digest(key, targets.sides)
    for side in scene.sides[: scene.side_count]:
        if side.goal or side.survive:
            key = splitmix(splitmix(key, side.progress), scene.turn if side.survive else 0)
    return key
