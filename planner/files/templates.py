"""The roster that a user starts from, as a spreadsheet program opens it."""

import csv
import io

from planner.errors import AntagonistError
from planner.files.library import starter_roster
from planner.words import listed

ROSTER_SUFFIXES = (".csv", ".tsv", ".xlsx")


def roster_template(rules: str, suffix: str) -> bytes:
    """Raises AntagonistError for a kind of file that is not a spreadsheet."""
    if suffix not in ROSTER_SUFFIXES:
        raise AntagonistError(f"A roster's name must end in {listed(ROSTER_SUFFIXES, 'or')}.")
    rows = list(csv.reader(starter_roster(rules).read_text(encoding="utf-8").splitlines()))
    if suffix == ".xlsx":
        from planner.files.importers.workbooks import workbook_bytes  # openpyxl is slow to load

        return workbook_bytes(rows)
    saved = io.StringIO()
    csv.writer(saved, "excel-tab" if suffix == ".tsv" else "excel").writerows(rows)
    # Without the mark, Excel would save other scripts' letters as question marks.
    return saved.getvalue().encode("utf-8-sig")
