"""Finding the labels on a sheet of one character, and the values beside them: in cells, or in lines of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from typing import NamedTuple

from planner.files.importers.results import one_line
from planner.files.importers.vocabulary import FIGURES, attributes, figure_for, word_for
from planner.words import EMPTY_DOTS, FULL_DOTS, numeral

_TICKED = "■◼☑☒✓✔"
_FULL = f"{FULL_DOTS}*◉{_TICKED}"
_DOTS = f"[{_FULL}{EMPTY_DOTS}□◻☐]"
# After a rating in dots, boxes are its track. One table ticks what is spent, and another what is left.
_TRACK = re.compile(f"(?<=[{FULL_DOTS}{EMPTY_DOTS}])[{_TICKED}□◻☐]+$")
# A number, such as "3", "x3" or "5/7", or a row of dots.
_VALUE = re.compile(rf"((?<![\w.+-])[+x]?\d{{1,4}}(?:\.0+)?(?: ?/ ?\d{{1,3}})?(?![\w/]|\.\d)|{_DOTS}(?: ?{_DOTS})*+)")
_TICKS = {"x": "●", "true": "●", "false": "○"}
_ASIDE = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_BRACKETED_VALUE = re.compile(rf"(?<=[^\W\d]) ?[(\[](\d{{1,2}}|{_DOTS}++)[)\]]")
_HEADING = re.compile(r"(physical|social|mental|attributes|skills|disciplines|dots? (in|of))\b\W*", re.IGNORECASE)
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
    remarks: list[str] = field(default_factory=list)
    """Text that has no figure, such as a power's name after its Discipline."""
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


def labels_in(rows: Iterable[Sequence[str]], has_title: bool = True) -> Labels:
    """Each row is a line's cells. A first row of one cell, with no figure and no label, is the name."""
    found = Labels()
    for number, row in enumerate(
        filter(None, ([cell[:_LONGEST_CELL] for cell in row if cell.strip()] for row in rows))
    ):
        pieces = [piece.strip() for cell in row for piece in _pieces_of(cell) if piece.strip()]
        is_title = not number and len(pieces) == 1 and not figure_for(_VALUE.split(pieces[0])[0].strip())
        if has_title and is_title and word_for(pieces[0]) is None:
            found.words["title"] = pieces
        else:
            _read_row(pieces, found)
    return found


def _pieces_of(cell: str) -> Iterator[str]:
    """A cell cut at its colons. In "Clan: Brujah Sire: Ann", the middle piece is a value and then a label."""
    first, *rest = re.split("[:=]", cell)
    yield (before := first)
    for piece in rest[:-1]:
        words = piece.split()
        tails = {cut: " ".join(words[cut:]) for cut in range(max(len(words) - 2, 0), len(words))}
        known = (cut for cut, tail in tails.items() if word_for(tail) is not None or _ends_a_text(before, tail))
        cut = next(known, 0)
        yield from (" ".join(words[:cut]), before := " ".join(words[cut:]))
    yield from rest[-1:]


def _ends_a_text(label: str, after: str) -> bool:
    return word_for(label) is not None and figure_for(after) is not None


def text_rows(text: str) -> Iterator[list[str]]:
    """The lines of typed text, each cut at its commas, but for those in brackets."""
    for line in text.splitlines():
        bare = re.sub(r"^\s*[-*•#]+\s+|\*\*(?=\w)|(?<=[\w:])\*\*(?![*\s]*$)(?!\*)", "", line[: 10 * _LONGEST_CELL])
        yield re.split(r"[,;\t|](?![^()]*\))", bare)


class _Entry(NamedTuple):
    """A label, and the values that follow it. Values that begin a row have an empty label."""

    label: str
    values: list[str]
    follows_a_value: bool = False
    """Whether its cell starts with a value, as "3 Brawl" does."""


def _read_row(pieces: list[str], found: Labels) -> None:
    entries = [_Entry("", [])]
    while pieces:
        piece = pieces.pop(0)
        if (key := word_for(piece)) is not None:
            _read_entries(entries, found)
            entries = [_Entry("", [])]
            _read_words(key, pieces, found)
            continue
        piece = _BRACKETED_VALUE.sub(r" \1 ", piece)
        asides = (each for a, b in _ASIDE.findall(piece) for each in (a + b).split(","))
        found.others += [one_line(each.strip()) for each in asides if re.search(r"[^\W\dxX_]", each)]
        bare = _ASIDE.sub(lambda aside: " ●" * (aside[0].lower() == "[x]") + " ○" * (aside[0] == "[ ]") + " ", piece)
        parts = [each.strip(" .…_-\u2013\u2014") for each in _VALUE.split(_TICKS.get(piece.casefold(), bare))]
        for place, part in enumerate(parts):
            if place % 2:
                entries[-1].values.append(part)
            elif part:
                entries.append(_Entry(_without_heading(part), [], not parts[0]))
    _read_entries(entries, found)


def _read_entries(entries: list[_Entry], found: Labels) -> None:
    """Labels and values take turns until a label has none after it. Each such run is read one way round."""
    ends = [place + 1 for place, each in enumerate(entries) if not each.values]
    for start, end in pairwise([0, *ends, len(entries)]):
        run = entries[start:end]
        if _has_values_first(run):
            run = [_Entry(after.label, before.values) for before, after in pairwise(run)]
        for label, values, _ in run:
            if values:
                found.add(label, _as_figures(values))
                if (track := _TRACK.search("".join(values).replace(" ", ""))) and set(track[0]) & set(_TICKED):
                    found.others.append(f"the ticked boxes of {one_line(label, 60)}")
            elif label and not figure_for(label):
                # A rating that could not be read, as in "Vigor II", must not pass unmentioned.
                is_rated = figure_for(label.rpartition(" ")[0]) and not _HEADING.match(label)
                (found.others if is_rated else found.remarks).append(one_line(label, 60))
            elif (key := figure_for(label)) and end < len(entries) and not figure_for(entries[end].label):
                found.empty.append(key)


def _has_values_first(run: Sequence[_Entry]) -> bool:
    """As in "Skills: 3 Brawl, 2 Firearms". A cost, such as "Cost: 1 Vitae", or a bonus is not a rating."""
    if len(run) < 2 or run[-1].values or run[0].values[0].startswith("+") or figure_for(run[0].label):
        return False
    heading, keys = run[0].label, {figure_for(each.label) for each in run[1:]} - {None}
    if not heading:
        return bool(keys)
    return bool(keys.difference(FIGURES)) and bool(_HEADING.fullmatch(heading) or run[-1].follows_a_value)


def _read_words(key: str, pieces: list[str], found: Labels) -> None:
    """A list runs to the next label. Other text is one cell, since it may be followed by anything."""
    is_list = key in ("weapons", "equipment", "powers", "focus", "merits", "flaws")

    def is_text(piece: str) -> bool:
        return word_for(piece) is None and (key == "focus" or not figure_for(_VALUE.split(piece)[0].strip()))

    own = list(takewhile(is_text, pieces[: None if is_list else 1]))
    del pieces[: len(own)]
    if own:
        found.words.setdefault(key, []).extend(map(one_line, own))


def _without_heading(label: str) -> str:
    """As in "Physical Strength", "Skills Brawl" or "dots in Potence"."""
    rest = label[heading.end() :] if (heading := _HEADING.match(label)) else ""
    return rest if figure_for(rest) else label


def _as_figures(values: Sequence[str]) -> list[str]:
    """Dots may be one to a cell, and so may ones and zeros."""
    numbers = [numeral(each).replace(" ", "").lstrip("+x").split(".")[0] for each in values if each[-1].isdecimal()]
    if len(numbers) >= _DOTS_IN_A_ROW and set(numbers) <= {"0", "1"}:
        return [str(numbers.count("1"))]
    dots = _TRACK.sub("", "".join(each for each in values if not each[-1].isdecimal()).replace(" ", ""))
    return numbers + [str(sum(dot in _FULL for dot in dots))] * bool(dots)
