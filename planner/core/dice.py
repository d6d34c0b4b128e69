"""Keyed dice: a roll depends only on the seed, the fight, the turn, the roller and its purpose.

This is a counter-based generator, so two variants of a fight meet the same dice (common random numbers).
"""

from collections.abc import Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from planner.core.records import rule

GOLDEN_GAMMA = 0x9E3779B97F4A7C15
FIRST_MIX = 0xBF58476D1CE4E5B9
SECOND_MIX = 0x94D049BB133111EB
MAX_SEED = 2**63 - 1
_WORD = 2**64 - 1


class RollChances(NamedTuple):
    failures: int  # Dramatic failures.
    chances: Sequence[float]  # Of that many failures together with each count of successes.


def splitmix(key: int, salt: int) -> int:
    """SplitMix64's output number `salt` from state `key`, cut to 63 bits so that it fits an int64."""
    word = (key + (salt + 1) * GOLDEN_GAMMA) & _WORD
    word = ((word ^ (word >> 30)) * FIRST_MIX) & _WORD
    word = ((word ^ (word >> 27)) * SECOND_MIX) & _WORD
    return (word ^ (word >> 31)) >> 1


MULTIPLIERS = tuple(splitmix(place, 0) | 1 for place in range(64))


def digest(key: int, source: Any) -> int:
    """A new key, from a short list of whole numbers or a record of them."""
    values = source if isinstance(source, list) else (getattr(source, name) for name in source.__dataclass_fields__)
    return splitmix(key, sum(value * MULTIPLIERS[place] for place, value in enumerate(values)))


def roller_key(name: str) -> int:
    """Dice follow a name, so listing sides or members in another order does not change their luck."""
    return int.from_bytes(blake2b(name.encode(), digest_size=7).digest())


@rule
def fight_key(seed: int, fight: int) -> int:
    """The key from which all the dice of one of a seed's fights come."""
    return splitmix(splitmix(seed, 0), fight)


@rule
def roll_key(fight: int, turn: int, roller: int, purpose: int) -> int:
    """The key of one roll, from the keys of its fight and its roller."""
    return splitmix(splitmix(splitmix(fight, turn), roller), purpose)


@rule
def below(key: int, draw: int, count: int) -> int:
    """An even choice from 0 to `count` - 1."""
    return ((splitmix(key, draw) >> 31) * count) >> 32


@rule
def raised_to(base: float, times: int) -> float:
    """In place of `**`, whose last bit can differ between plain and compiled code."""
    product = 1.0
    for _ in range(times):
        product *= base
    return product


@rule
def d10(key: int, draw: int) -> int:
    """The face, from 1 to 10, of die number `draw` in a roll."""
    return below(key, draw, 10) + 1
