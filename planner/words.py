"""Small helpers for the words that users write and read."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import TypeVar

_MOST_BOXES_DRAWN = 16
T = TypeVar("T")

_SPELLINGS = {"defence": "defense", "armour": "armor"}
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufe0f\ufeff"))
_DASHES = dict.fromkeys(map(ord, "\u2212\u2013"), "-")
FULL_DOTS, EMPTY_DOTS = "●•⬤⚫", "○◦◯⚪"
_DOTS = re.compile(f"(?=.)([{FULL_DOTS}]*+)[{EMPTY_DOTS}]*+")


@lru_cache(maxsize=4096)
def plain(word: str) -> str:
    """The one spelling of a key, trait or fixed value: "Blood Potency" is `blood_potency`."""
    return "_".join(_SPELLINGS.get(part, part) for part in re.split(r"[\s_-]+", _as_typed(word).casefold()))


def squashed(word: str) -> str:
    """For comparing words that may be run together: "bloodPotency" and "Blood Potency" are alike."""
    return plain(word).replace("_", "")


def numeral(text: str) -> str:
    """A number as people type it, in its usual digits: "●●●○○" is 3, and "2,5" is 2.5. Other text is only tidied."""
    typed = _as_typed(text).translate(_DASHES)
    if dots := _DOTS.fullmatch(typed.replace(" ", "")):
        return str(len(dots[1]))
    # With three digits after it, a comma could mark thousands.
    return typed.replace(",", ".") if re.fullmatch(r"[+-]?\d+,\d\d?", typed) else typed


def _as_typed(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_INVISIBLE).strip()


def is_control(character: str) -> bool:
    """Whether a terminal would act on this character instead of showing it."""
    reorders_text = "\u202a" <= character <= "\u202e" or "\u2066" <= character <= "\u2069"
    return reorders_text or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp")


def printable(text: str) -> str:
    """Text in which each character that a terminal would act on is written as its escape."""
    return "".join(ascii(c)[1:-1] if c != "\n" and is_control(c) else c for c in text)


def counted(count: int, one: str, many: str = "") -> str:
    """A count with its noun, such as "1 turn" or "3 boxes"."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def one_of(store: int, name: str) -> str:
    """A point from a member's store, such as "1 of its 3 Willpower" or "its last Willpower"."""
    return f"its last {name}" if store == 1 else f"1 of its {store} {name}"


def successes(count: int) -> str:
    """A count of successes, in words."""
    return counted(count, "success", "successes")


def dice(count: int) -> str:
    """A count of dice, in words."""
    return counted(count, "die", "dice")


def listed(words: Iterable[str], last: str = "and") -> str:
    """Words as a list in a sentence, such as "Ann, Bo and Cy"."""
    *rest, final = list(words) or [""]
    return f"{', '.join(rest)} {last} {final}" if rest else final


def boxes(marks: Mapping[str, int], health: int) -> str:
    """A health track, from its marks in order. A long one is counted and not drawn."""
    counts = {**marks, " ": health - sum(marks.values())}
    if health > _MOST_BOXES_DRAWN:
        return " ".join(f"[{mark}]x{count}" for mark, count in counts.items() if count)
    return "".join(f"[{mark}]" * count for mark, count in counts.items())


def boxes_left(left: int, health: int) -> str:
    """A track in words, such as "2 of 7 boxes left"."""
    return f"{left} of {counted(health, 'box', 'boxes')} left"


def flagged(items: Iterable[T], bits: int) -> tuple[T, ...]:
    """The items whose bit is set."""
    return tuple(item for index, item in enumerate(items) if bits >> index & 1)


def percent(chance: float, digits: int = 1) -> str:
    """Never rounds a possible thing to 0% or an unsure one to 100%."""
    least = 0.01 / 10**digits
    if 0 < chance < least / 2:
        return f"<{least:.{digits}%}"
    return f">{1 - least:.{digits}%}" if 1 - least / 2 <= chance < 1 else f"{chance:.{digits}%}"


def point(at: tuple[float, float]) -> str:
    """A position, such as "(3, -2)"."""
    return f"({at[0]:g}, {at[1]:g})"


def title(key: str) -> str:
    """A key as a heading: `blood_potency` is "Blood potency"."""
    return key.replace("_", " ").capitalize()


def cost(amounts: Mapping[str, int]) -> str:
    """A price in words, such as "costs 1 Vitae"."""
    return "costs " + listed(f"{amount} {title(name)}" for name, amount in amounts.items() if amount)


def settings(options: Mapping[str, object]) -> str:
    """Rules options, as they would be typed. One that is not set is left out."""
    return " ".join(f"{key}={str(value).lower()}" for key, value in options.items() if value is not None)


def stem_of(name: str) -> str:
    """Thug, for Thug 3."""
    return re.sub(r" \d+$", "", name)
