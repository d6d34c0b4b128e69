"""The labels and values in a fillable PDF's fields."""

import io
import logging
import re
from collections import defaultdict
from typing import Any

from pypdf import PdfReader

from planner.files.documents import StrangeFileError
from planner.files.importers.labels import Labels, labels_in
from planner.files.importers.vocabulary import figure_for, figure_names, word_for
from planner.words import squashed

# On the sheet that Progeny fills in, these are not the start of one trait's name alone.
_SHORT_NAMES = {"fri": "firearms", "stre": "streetwise", "aniken": "animal_ken", "dh": "hunger"}
_IDLE = re.compile(r"hidden_|Menu_|Page_|Memory_|Button|(cEXP|tEXP|Title|BloodSurge|Mend|BaneSev|Apparent Age)$")
_SHORTEST = 3


def pdf_labels(data: bytes) -> Labels:
    """Raises StrangeFileError if no fields name a character's attributes, or if it is damaged."""
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        fields = PdfReader(io.BytesIO(data)).get_fields() or {}
    except Exception as error:  # pypdf passes on whatever a damaged part makes it meet
        raise StrangeFileError("seems to be a PDF that is damaged, locked or cut short.") from error
    labels = labels_in(_rows({name: each for name, each in fields.items() if not _IDLE.match(name)}))
    if not labels.is_a_sheet or not any(values != ["0"] for values in labels.figures.values()):
        why = "whose fields are empty or do not name their traits" if fields else "with no fields to fill in"
        raise StrangeFileError(f"seems to be a PDF {why}. Copy its text, and paste that.")
    # Its damage boxes are buttons that a script paints, so they have no value.
    if any(re.fullmatch(r"(dmg|Humanity)-1", name) for name in fields):
        labels.left_out.append("any damage and Humanity, which this PDF keeps only as pictures")
    return labels


def _rows(fields: dict[str, Any]) -> list[list[str]]:
    """Boxes such as "Str-1" to "Str-5" are dots. They belong to the text of the field "Str", if there is one."""
    texts = {name: str(each.get("/V") or "").strip() for name, each in fields.items() if each.get("/FT") != "/Btn"}
    dots: dict[str, int] = defaultdict(int)
    for name, each in fields.items():
        is_box = each.get("/FT") == "/Btn" and not int(each.get("/Ff", 0)) >> 16 & 1
        if is_box and (stem := re.fullmatch(r"(.+?)[-_ .]?\d\d?", name)):
            dots[stem[1]] += each.get("/V", "/Off") != "/Off"
    rows = [[_label(texts.pop(stem)) if stem in texts else _in_full(stem), str(count)] for stem, count in dots.items()]
    for name, text in texts.items():
        if "_Ability" in name:
            rows.append(["Powers", _label(text)])
        elif name.startswith("spec") and text:
            rows.append([f"({text})"])
        elif word_for(name) is not None or re.fullmatch(r"[\d●•○/ ]+", text):
            rows.append([name if word_for(name) is not None else _in_full(name), text])
    return [row for row in rows if row[0]]


def _label(text: str) -> str:
    return re.split(r"[:\n\r]", text)[0].strip()


def _in_full(short: str) -> str:
    """The trait that a field's name stands for, if just one starts so."""
    word = squashed(short)
    starting = {name for spelling, name in figure_names().items() if spelling.startswith(word)}
    only = min(starting, key=len) if len(word) >= _SHORTEST and len({name[:5] for name in starting}) == 1 else None
    return _SHORT_NAMES.get(word) or figure_for(short) or only or short
