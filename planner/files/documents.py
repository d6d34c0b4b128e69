"""From a file's bytes to its table of keys, as TOML or JSON."""

import codecs
import json
import tomllib
from pathlib import Path
from typing import Any

from planner.errors import ScenarioError
from planner.rules.limits import MAX_FILE_BYTES

_MARKS = ((codecs.BOM_UTF8, "utf-8-sig"), (codecs.BOM_UTF16_LE, "utf-16"), (codecs.BOM_UTF16_BE, "utf-16"))
_DEEPEST = 12


def read_document(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            return parse_document(file.read(MAX_FILE_BYTES + 1), path)
    except OSError as error:
        raise ScenarioError([f"{path}: cannot be read: {error.strerror}."]) from None
    except ValueError as error:
        raise ScenarioError([f"{path}: {error}"]) from None


def parse_document(data: bytes, path: Path) -> dict[str, Any]:
    """The path only names it."""
    try:
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"is larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB.")
        document = _parse(_decode(data), path)
        if not isinstance(document, dict):
            raise ValueError("must hold a table of keys, such as name and sides.")
        _check_depth(document, 0)
    except RecursionError:
        raise ScenarioError([f"{path}: is nested far too deeply to be a scenario."]) from None
    except ValueError as error:
        raise ScenarioError([f"{path}: {error}"]) from None
    return document


def _decode(data: bytes) -> str:
    marked = [encoding for mark, encoding in _MARKS if data.startswith(mark)]
    for encoding in marked or ["utf-8", "cp1252"]:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    raise ValueError("is not a text file. Save it as UTF-8 text, in TOML or JSON.")


def _parse(text: str, path: Path) -> Any:
    if not text.strip():
        raise ValueError('is empty. "antagonist new" writes a file to start from.')
    try:
        if text.lstrip().startswith("{") or path.suffix.lower() == ".json":
            return json.loads(text, object_pairs_hook=_without_repeats)
        return tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"is not valid JSON: {error.msg} (at line {error.lineno}, column {error.colno}).") from None
    except tomllib.TOMLDecodeError as error:
        hint = ' Use straight quotes (") around text.' if {"\u201c", "\u201d"} & set(text) else ""
        raise ValueError(f"is not valid TOML: {error}.{hint}") from None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f'gives "{key}" twice in one table. Keep one.')
        table[key] = value
    return {key: value for key, value in table.items() if value is not None}


def _check_depth(value: Any, depth: int) -> None:
    if depth > _DEEPEST:
        raise RecursionError
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_depth(inner, depth + 1)
