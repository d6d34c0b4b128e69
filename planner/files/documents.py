"""From a file's bytes to its text, and to its table of keys as TOML or JSON."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from planner.errors import ScenarioError
from planner.files.mending import read_toml
from planner.limits import MAX_FILE_BYTES

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_NOT_TEXT = "is not a text file, or not in UTF-8, UTF-16 or Windows-1252."
_DEEPEST = 40
_MOST_KEYS = 10_000
_LARGEST = 10**100
_SIGNATURES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\xd0\xcf\x11\xe0": "an old or locked Excel or Word file",
    b"PK\x03\x04": "a workbook or an archive",
    b"\x1f\x8b": "an archive",
    b"{\\rtf": "rich text",
}


class StrangeFileError(ValueError):
    """It is some other kind of file, not one of ours with a mistake."""


class PastLimitError(ValueError):
    """It is too large in some way."""


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Whatever makes a file unreadable becomes our own error, which names the file."""
    try:
        yield
    except OSError as error:
        raise ScenarioError([f"{path}: cannot be read: {error.strerror}."]) from None
    except RecursionError:
        raise ScenarioError([f"{path}: is nested far too deeply."]) from None
    except ValueError as error:
        raise ScenarioError([f"{path}: {error}"]) from None


def read_bytes(path: Path) -> bytes:
    """One byte past the limit is enough to refuse it."""
    with refusing(path), path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def read_document(path: Path) -> dict[str, Any]:
    """The keys of a TOML or JSON file. Raises ScenarioError, which names the file."""
    with refusing(path):
        return parse_text(decode(read_bytes(path)), path)


def check_size(data: bytes) -> None:
    """Raise PastLimitError if a file is too large."""
    if len(data) > MAX_FILE_BYTES:
        raise PastLimitError(f"is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB.")


def decode(data: bytes) -> str:
    """A file's text, with plain line ends. Raises StrangeFileError if it is not text, or PastLimitError."""
    check_size(data)
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise StrangeFileError(f"is not a text file: it seems to be {kind}.")
    # A row of dots or of numbers looks like noise to its usual threshold.
    match = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if match is None or "\0" in (text := str(match)):
        raise StrangeFileError(_NOT_TEXT)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def is_json(text: str) -> bool:
    """Whether text starts as JSON does, and not as TOML."""
    return bool(re.match(r"\s*(\{|\[\s*\{)", text))


def parse_text(text: str, path: Path) -> dict[str, Any]:
    """The keys in TOML or JSON text. Raises ValueError, with a message that can follow the file's name."""
    if not text.strip():
        raise ValueError('is empty. "antagonist new" writes a file to start from.')
    if text.lstrip().startswith("<"):
        raise StrangeFileError("seems to be a web page or XML.")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats) if is_json(text) else read_toml(text)[1]
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        hint = " It seems to be cut short." if is_cut else ""
        where = f"at line {error.lineno}, column {error.colno}"
        raise ValueError(f"is not valid JSON: {error.msg} ({where}).{hint}") from None
    except tomllib.TOMLDecodeError as error:
        if path.suffix.lower() == ".json":
            raise ValueError("is not valid JSON: it must start with {.") from None
        if "=" not in text and path.suffix.lower() != ".toml":
            raise StrangeFileError(
                'seems to be plain text: not TOML, JSON, a table with a "name" column or a sheet of traits.'
            ) from None
        hint = ' Use straight quotes (") around text.' if {"\u201c", "\u201d"} & set(text) else ""
        raise ValueError(f"is not valid TOML: {error}.{hint}") from None
    if not isinstance(document, dict):
        raise StrangeFileError("seems to be a list in JSON, where one table of keys is needed.")
    check_values(document)
    # It only tells an editor where the schema is.
    document.pop("$schema", None)
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'gives "{key[:80]}" twice in one table. Keep one.')
        # JSON can hold half of a character, which no file or page could then be written with.
        table[key] = value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
    return {key: value for key, value in table.items() if value is not None}


def check_values(holder: dict[str, Any] | list[Any], depth: int = 0) -> None:
    """Raise RecursionError or PastLimitError for values that are too deep, too many or too large."""
    if depth > _DEEPEST:
        raise RecursionError
    if isinstance(holder, dict) and len(holder) > _MOST_KEYS:
        raise PastLimitError(f"has a table of {len(holder)} keys, which is past every limit.")
    for value in holder.values() if isinstance(holder, dict) else holder:
        if isinstance(value, (dict, list)):
            check_values(value, depth + 1)
        elif isinstance(value, int) and abs(value) > _LARGEST:
            raise PastLimitError("holds a number that is past every limit.")
