"""Rows of text cells as a roster or as one character's sheet, and reading them from CSV, TSV or typed text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from planner.files.documents import PastLimitError
from planner.files.importers.labels import Labels, labels_in, text_rows
from planner.limits import MAX_MEMBERS
from planner.words import squashed

_MOST_COLUMNS = 500
_MOST_TITLE_ROWS = 50
_SEPARATORS = ",;\t|"
_BLANKS = ("", "-", "\u2013", "\u2014")
NAME_HEADINGS = ("name", "character", "charactername", "npc", "npcname")
_MOST_SHEET_ROWS = 1000
_TOML = re.compile(r"""^\s*(\[\[|\[\w+\]\s*$|[\w"-]+\s*=\s*["'\[{])""", re.MULTILINE)

Line = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""


@dataclass(frozen=True)
class Grid:
    headings: list[str]
    lines: list[Line]
    left_out: list[str] = field(default_factory=list)


def grid_of(rows: Iterable[Sequence[str]]) -> Grid | None:
    """None if no row near the top has a `name` heading among others."""
    lines = _filled(rows)
    headings = _headings_in(lines)
    if not headings:
        return None
    body = list(islice((line for line in lines if line[1] != headings), MAX_MEMBERS + 1))
    if len(body) > MAX_MEMBERS:
        raise PastLimitError(f"has more rows than the limit of {MAX_MEMBERS} members.")
    return Grid(headings, body)


def sheet_in(rows: Iterable[Sequence[str]]) -> Labels | None:
    """The labels of one character, if its attributes have values beside them."""
    lines = list(islice(rows, _MOST_SHEET_ROWS))
    if not (labels := labels_in(lines)).is_a_sheet:
        return None
    # A roster can have such text in a cell, and has its attributes or its figures as headings.
    headings = labels_in([[each, "1"] for each in _headings_in(_filled(lines))]).figures
    return None if headings.keys() - labels.figures.keys() - set(labels.empty) else labels


def text_table(text: str) -> Grid | Labels | None:
    """The sheet or the roster in some text, or None if it is neither. Raises ValueError if it is cut short."""
    if not _TOML.search(text):
        head = text[:100_000]
        separator = max(_SEPARATORS, key=head.count)
        with suppress(csv.Error):
            is_quoted = re.search(rf'(^|{re.escape(separator)})"', head, re.MULTILINE)
            if labels := sheet_in(_rows(head, separator) if is_quoted else text_rows(head)):
                return labels
    separator = max(_SEPARATORS, key=lambda each: _width(text, each))
    if not _width(text, separator):
        return None
    try:
        grid = grid_of(_rows(text, separator, strict=True))
    except csv.Error as error:
        raise ValueError(f"is cut short, or has a quotation mark out of place: {error}.") from None
    if grid and not text.endswith("\n"):
        _refuse_cut_row(grid, list(_rows(text, separator)))
    return grid


def _rows(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    tidy = re.sub(rf'" ++(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    return csv.reader(io.StringIO(tidy), delimiter=separator, skipinitialspace=True, strict=strict)


def _width(text: str, separator: str) -> int:
    try:
        return len(_headings_in(_filled(_rows(text[:100_000], separator))))
    except (csv.Error, PastLimitError):
        return 0


def _filled(rows: Iterable[Sequence[str]]) -> Iterator[Line]:
    """The rows that hold something, without the empty cells at their ends."""
    for number, row in enumerate(rows, 1):
        if not any(row):
            continue
        cells = ["" if cell.strip() in _BLANKS else cell.strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > _MOST_COLUMNS:
            raise PastLimitError(f"has more columns than the limit of {_MOST_COLUMNS}, in row {number}.")
        if cells:
            yield number, cells


def _headings_in(lines: Iterator[Line]) -> list[str]:
    for _, cells in islice(lines, _MOST_TITLE_ROWS):
        if any(squashed(cell[:40]) in NAME_HEADINGS for cell in cells) and sum(map(bool, cells)) > 1:
            return cells
    return []


def _refuse_cut_row(grid: Grid, rows: list[list[str]]) -> None:
    """People leave off the empty cells at a row's end, but not in the last row alone."""
    *others, last = [len(rows[number - 1]) for number, _ in grid.lines] or [len(grid.headings)]
    if others and last < len(grid.headings) <= min(others):
        raise ValueError(f"seems to be cut short in row {grid.lines[-1][0]}. If it is whole, end it with a new line.")
