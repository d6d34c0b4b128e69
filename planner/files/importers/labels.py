"""Finding the labels on a sheet of one character, and the values beside them: in cells, or in lines of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import takewhile

from planner.files.importers.results import one_line
from planner.rules.registry import find_rule_set, rule_set_names
from planner.words import EMPTY_DOTS, FULL_DOTS, numeral, squashed

FIGURES = ("health", "willpower", "defense", "initiative", "armor", "hunger", "vitae", "blood", "humanity", "essence")
_WORDS = {
    "name": "name character charactername",
    "kind": "kind type splat template creature",
    "weapons": "weapon weapons attack attacks",
    "powers": "power powers",
    **{key: key for key in ("clan", "sect", "tribe", "auspice", "focus", "merits", "flaws")},
    "": "player playername concept chronicle sire ambition desire virtue vice predator predatortype covenant age",
}
_OTHER_NAMES = {"hp": "health", "wp": "willpower", "bp": "blood_potency", "bloodpool": "blood", "init": "initiative"}
_FULL = f"{FULL_DOTS}*■◼☑☒✓✔◉"
_DOTS = f"[{_FULL}{EMPTY_DOTS}□◻☐]"
# A number, such as "3" or "5/7", or a row of dots.
_VALUE = re.compile(rf"((?<![\w.+-])\+?\d{{1,4}}(?:\.0+)?(?: ?/ ?\d{{1,3}})?(?![\w/]|\.\d)|{_DOTS}(?: ?{_DOTS})*+)")
_TICKS = {"x": "●", "true": "●", "false": "○"}
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_FEWEST_ATTRIBUTES, _LONGEST_CELL, _DOTS_IN_A_ROW = 3, 2000, 5


@dataclass
class Labels:
    """What a sheet gives, by the keys and traits that any rule set has."""

    figures: dict[str, list[str]] = field(default_factory=dict)
    """Each value that stands beside the label, as "3" or "5/7". Several are ambiguous."""
    words: dict[str, list[str]] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)
    """Whatever else has a figure, or stands in brackets."""
    empty: list[str] = field(default_factory=list)
    """Labels that have text beside them, where a figure should be."""
    left_out: list[str] = field(default_factory=list)

    @property
    def is_a_sheet(self) -> bool:
        return len(self.figures.keys() & attributes()) >= _FEWEST_ATTRIBUTES

    def add(self, label: str, values: Sequence[str]) -> None:
        """Note the figures beside a label."""
        if key := figure_for(label):
            known = self.figures.setdefault(key, [])
            known += [value for value in dict.fromkeys(values) if value not in known]
        elif label and values[0] != "0" and word_for(label) != "":
            self.others.append(f"{one_line(label, 60)} {values[0]}")


@cache
def attributes() -> set[str]:
    """Those of every rule set."""
    return {name for rules in rule_set_names() for name in find_rule_set(rules).sheet.ATTRIBUTES}


@cache
def figure_names() -> dict[str, str]:
    """The traits and keys that take a figure, by each way of writing them."""
    sheets = [find_rule_set(rules).sheet for rules in rule_set_names()]
    names = (*FIGURES, *(name for sheet in sheets for name in sheet.ATTRIBUTES + sheet.OTHER_TRAITS))
    short = {name[:3]: name for name in attributes()} | {
        "stam": "stamina",
        "comp": "composure",
        "manip": "manipulation",
    }
    return short | _OTHER_NAMES | {squashed(name): name for name in names}


def figure_for(label: str) -> str | None:
    """The trait or key that a label names."""
    return figure_names().get(squashed(label))


def word_for(label: str) -> str | None:
    """The key of a label that takes text. It is empty for one that cannot bear on a fight."""
    return next((key for key, names in _WORDS.items() if squashed(label[:40]) in names.split()), None)


def labels_in(rows: Iterable[Sequence[str]]) -> Labels:
    """Each row is a line's cells. A first row of one cell, with no figure and no label, is the name."""
    found = Labels()
    for number, row in enumerate(
        filter(None, ([cell[:_LONGEST_CELL] for cell in row if cell.strip()] for row in rows))
    ):
        pieces = [piece.strip() for cell in row for piece in re.split("[:=]", cell) if piece.strip()]
        is_title = not number and len(pieces) == 1 and not figure_for(_VALUE.split(pieces[0])[0].strip())
        if is_title and word_for(pieces[0]) is None:
            found.words["title"] = pieces
        else:
            _read_row(pieces, found)
    return found


def text_rows(text: str) -> Iterator[list[str]]:
    """The lines of typed text, each cut at its commas, but for those in brackets."""
    for line in text.splitlines():
        bare = re.sub(r"^\s*[-*•#]+\s+|\*\*(?=\w)|(?<=[\w:])\*\*(?![*\s]*$)(?!\*)", "", line[: 10 * _LONGEST_CELL])
        yield re.split(r"[,;\t|](?![^()]*\))", bare)


def _read_row(pieces: list[str], found: Labels) -> None:
    label, values = "", list[str]()

    def close() -> None:
        if values:
            found.add(label, _as_figures(values))
        values.clear()

    while pieces:
        piece = pieces.pop(0)
        if (key := word_for(piece)) is not None:
            close()
            label = ""
            _read_words(key, pieces, found)
            continue
        found.others += [one_line(a or b) for a, b in _ASIDE.findall(piece) if re.search(r"[^\W\dxX_]", a + b)]
        bare = _ASIDE.sub(lambda aside: " ●" * (aside[0].lower() == "[x]") + " ○" * (aside[0] == "[ ]") + " ", piece)
        for place, part in enumerate(_VALUE.split(_TICKS.get(piece.casefold(), bare))):
            if place % 2:
                values.append(part)
            elif part := part.strip(" .…_-\u2013\u2014"):
                if not values and (key := figure_for(label)) and not figure_for(part):
                    found.empty.append(key)
                close()
                label = _without_heading(part)
    close()


def _read_words(key: str, pieces: list[str], found: Labels) -> None:
    """A list runs to the next label. Other text is one cell, since it may be followed by anything."""
    is_list = key in ("weapons", "powers", "focus", "merits", "flaws")

    def is_text(piece: str) -> bool:
        return word_for(piece) is None and (key == "focus" or not figure_for(_VALUE.split(piece)[0].strip()))

    own = list(takewhile(is_text, pieces[: None if is_list else 1]))
    del pieces[: len(own)]
    if own:
        found.words.setdefault(key, []).extend(map(one_line, own))


def _without_heading(label: str) -> str:
    """As in "Physical Strength", or "Skills Brawl"."""
    heading, _, rest = label.partition(" ")
    is_heading = squashed(heading) in ("physical", "social", "mental", "attributes", "skills", "disciplines")
    return rest if is_heading and figure_for(rest) else label


def _as_figures(values: Sequence[str]) -> list[str]:
    """Dots may be one to a cell, and so may ones and zeros."""
    numbers = [numeral(each).replace(" ", "").lstrip("+").split(".")[0] for each in values if each[-1].isdecimal()]
    if len(numbers) >= _DOTS_IN_A_ROW and set(numbers) <= {"0", "1"}:
        return [str(numbers.count("1"))]
    dots = "".join(each for each in values if not each[-1].isdecimal())
    return numbers + [str(sum(dot in _FULL for dot in dots))] * bool(dots)
