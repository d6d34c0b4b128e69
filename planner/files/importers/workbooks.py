"""Reading a roster or a character's sheet from an xlsx workbook, and writing a roster to one."""

import io
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import tee
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from planner.files.documents import PastLimitError, StrangeFileError
from planner.files.importers.grids import Grid, grid_of, sheet_in
from planner.files.importers.labels import Labels
from planner.files.importers.results import named
from planner.limits import MAX_UNPACKED_BYTES

# Empty ones count too, as each takes time. The rows are all that a sheet can have.
_MOST = {"cells": 200_000, "rows": 1_048_576}


def workbook_table(data: bytes) -> Grid | Labels:
    """The first roster or sheet in a workbook. Raises ValueError if it has none, or is damaged or too large."""
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_archive(data)
            return _first_table(data)
    except (PastLimitError, StrangeFileError):
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes it meet
        raise ValueError("is a damaged workbook, or is cut short. Save it again as xlsx or CSV.") from error


def workbook_bytes(rows: Sequence[Sequence[str]]) -> bytes:
    """A workbook of one sheet that holds these rows."""
    workbook, saved = Workbook(), io.BytesIO()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "Roster", "B2"
    for row in rows:
        sheet.append([int(cell) if cell.isdecimal() else cell or None for cell in row])
    for number, column in enumerate(zip(*rows, strict=True), 1):
        sheet.cell(1, number).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(number)].width = max(map(len, column)) + 3
    workbook.save(saved)
    return saved.getvalue()


def _check_archive(data: bytes) -> None:
    """Unpacking stops at a part's stated size, so a false one gains nothing."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {part.filename for part in archive.infolist()}
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise PastLimitError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 1_000_000} MB.")
    if not any(part.startswith("xl/") for part in parts):
        kinds = {"content.xml": "an OpenDocument file", "word/document.xml": "a Word document"}
        kind = next((kind for part, kind in kinds.items() if part in parts), "an archive")
        raise StrangeFileError(f"seems to be {kind}, not an xlsx workbook.")


def _first_table(data: bytes) -> Grid | Labels:
    with _opened(data, results=True) as results, _opened(data, results=False) as formulas:
        shown = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
        seen: Counter[str] = Counter()
        for sheet in shown:
            rows, again = tee(_rows(sheet, formulas[sheet.title], seen))
            if table := sheet_in(rows) or grid_of(again):
                others = [other.title for other in results.worksheets if other is not sheet]
                return replace(table, left_out=[f"other sheets: {named(others)}"] if others else [])
    raise StrangeFileError('is a workbook, but no sheet has a "name" heading, or attributes with values beside them.')


def _opened(data: bytes, results: bool) -> closing[Workbook]:
    return closing(load_workbook(io.BytesIO(data), read_only=True, data_only=results, keep_links=False))


def _rows(results: Any, formulas: Any, seen: Counter[str]) -> Iterator[list[str]]:
    # Some programs state a sheet's size wrongly.
    results.reset_dimensions()
    formulas.reset_dimensions()
    for row, typed in zip(results.iter_rows(), formulas.iter_rows(values_only=True), strict=True):
        seen["rows"] += 1
        seen["cells"] += len(row)
        for what, most in _MOST.items():
            if seen[what] > most:
                raise PastLimitError(f"has more {what} than the limit of {most:,}. Copy the roster to a new workbook.")
        yield [_text(cell, source) for cell, source in zip(row, typed, strict=True)]


def _text(cell: Any, typed: Any) -> str:
    """A formula that was never worked out is given as it is, so that it cannot pass for an empty cell."""
    value = typed if cell.value is None and cell.data_type == "n" else cell.value
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value).replace("\xa0", " ")
