"""Changing a file's text, with its comments and its layout kept."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, TypeGuard

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, InlineTable, Item, Table, Whitespace

from planner.errors import AntagonistError
from planner.files.documents import decode, is_json
from planner.files.mending import read_toml
from planner.files.writing import as_toml, inline
from planner.words import plain

_COMMENT_WIDTH = 118


class EditedFile:
    """Of a file that has been read without a problem."""

    def __init__(self, data: bytes, path: Path) -> None:
        text = decode(data)
        self.path, self._is_json = path, is_json(text)
        self._newline = "\r\n" if b"\r\n" in data.replace(b"\0", b"") else "\n"
        try:
            self._document = json.loads(text) if self._is_json else tomlkit.parse(read_toml(text.rstrip() + "\n")[0])
        except TOMLKitError as error:
            raise AntagonistError(f"{path} cannot be edited, and is untouched: {error}.") from None

    @classmethod
    def new(cls, head: Mapping[str, Any], path: Path) -> "EditedFile":
        """A file that has only these keys so far. It is JSON if its name ends so."""
        return cls((json.dumps if path.suffix.lower() == ".json" else tomlkit.dumps)(head).encode(), path)

    @property
    def is_party(self) -> bool:
        return "members" in map(plain, self._document)

    def text(self) -> str:
        """The whole file as it now stands, with its own line ends."""
        if self._is_json:
            text = json.dumps(self._document, indent=2, ensure_ascii=False).encode(errors="backslashreplace").decode()
        else:
            text = tomlkit.dumps(self._document)
        return (text.rstrip() + "\n").replace("\n", self._newline)

    def add_side(self, side: Mapping[str, Any]) -> None:
        """Add a side at the end."""
        self._append(self._document, "sides", side, ())

    def add_member(self, side: int, member: Mapping[str, Any], notes: Sequence[str]) -> None:
        """Add a member under its notes. Raises AntagonistError if the side comes from another file."""
        holder = self._document if self.is_party else self._document[_spelling(self._document, "sides")][side]
        if (file := holder.get(_spelling(holder, "file"))) and not holder.get(_spelling(holder, "members")):
            raise AntagonistError(f"{self.path} takes that side from {file}. Import into that file, or give --side.")
        self._append(holder, "members", member, notes)

    def change(self, old: Mapping[str, Any], new: Mapping[str, Any], keeps_files: bool) -> None:
        """Make the changes from `old` to `new`, which are its keys with those of any file that it names put in place.

        A table that names a file is written out whole if it has changed, or unless the file `keeps_files`.
        """
        if self._is_json:
            self._document = dict(new)
        else:
            _Changer(keeps_files).table(self._document, old, new)

    def _append(self, holder: Any, name: str, table: Mapping[str, Any], notes: Sequence[str]) -> None:
        key = _spelling(holder, name)
        if self._is_json:
            holder[key] = [*(holder.get(key) or ()), dict(table)]
            return
        if isinstance(holder, InlineTable) and key not in holder:
            holder[key] = tomlkit.array()
        if isinstance(entries := holder.get(key), Array):
            entries.append(inline(table))
            entries.multiline(not isinstance(holder, InlineTable) and "\n" not in entries.as_string())
            return
        # The comments at the end of a side belong to the heading that follows.
        trailing = _pop_trailing(entries[-1] if entries else holder) if name == "members" else []
        headed = _headed(table, notes, trailing)
        if entries is None:
            holder.append(key, AoT([headed]))
        else:
            entries.append(headed)


class _Changer:
    def __init__(self, keeps_files: bool) -> None:
        self.keeps_files = keeps_files

    def table(self, node: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
        if old == new and self.keeps_files:
            return
        if _spelling(node, "file") in node:
            old = {plain(key): None for key in node}
        for key in old.keys() - new.keys():
            node.pop(_spelling(node, key), None)
        for key, value in new.items():
            own, was = node.get(name := _spelling(node, key)), old.get(key)
            if isinstance(value, dict) and isinstance(was, dict) and isinstance(own, dict):
                self.table(own, was, value)
            elif _are_tables(value) and _are_tables(was) and isinstance(own, AoT | Array) and len(own) == len(was):
                self._tables(own, was, value, node)
            elif value != was:
                _put(node, name, value)

    def _tables(self, node: AoT | Array, old: list[Any], new: list[Any], holder: Any) -> None:
        was, now = ([json.dumps(each, sort_keys=True, default=str) for each in entries] for entries in (old, new))
        for _, start, end, first, last in reversed(SequenceMatcher(None, was, now, autojunk=False).get_opcodes()):
            paired = min(end - start, last - first)
            for place in reversed(range(start + paired, end)):
                _delete(node, place, holder)
            for each in reversed(new[first + paired : last]):
                place = start + paired
                trailing = _pop_trailing(node[place - 1]) if isinstance(node, AoT) and place else []
                node.insert(place, _headed(each, (), trailing) if isinstance(node, AoT) else inline(each))
            for step in range(paired):
                self.table(node[start + step], old[start + step], new[first + step])


def with_comments_of(data: bytes, keys: Mapping[str, Any]) -> str:
    """These keys laid out afresh, under a file's comments. It is for a layout that cannot be changed in place."""
    comments = re.findall(r"""^(?:[^#"'\n]|"[^"\n]*"|'[^'\n]*')*+(#.*\n)""", decode(data) + "\n", re.MULTILINE)
    return "".join(comments) + as_toml(keys)


def _are_tables(value: Any) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _put(node: Any, key: str, value: Any) -> None:
    is_headed = key in ("sides", "members", "fights") and value and not isinstance(node, InlineTable)
    is_last = isinstance(node, Table) and key not in node and not any(isinstance(v, AoT) for v in node.values())
    trailing = _pop_trailing(node) if is_last else []
    if is_headed:
        node.pop(key, None)
        node[key] = AoT([_headed(each, (), trailing * (each is value[-1])) for each in value])
    else:
        node[key] = inline(value)
        if trailing:
            node.value.body.extend((None, item) for item in trailing)


def _delete(node: AoT | Array, place: int, holder: Any) -> None:
    """The comments at the end of a table belong to the heading that follows, so they stay."""
    trailing = _pop_trailing(node[place]) if isinstance(node, AoT) else []
    del node[place]
    if any(isinstance(item, Comment) for item in trailing):
        said = "".join(item.as_string() for item in trailing)
        if place < len(node):
            node[place].trivia.indent = said
        elif place or isinstance(holder, Table):
            (node[-1] if place else holder).value.body.extend((None, item) for item in trailing)


def _spelling(table: Mapping[str, Any], key: str) -> str:
    return next((own for own in table if plain(own) == key), key)


def _headed(keys: Mapping[str, Any], notes: Sequence[str], trailing: Sequence[Item]) -> Table:
    table = tomlkit.table()
    table.trivia.indent = "\n"
    for note in notes:
        for line in textwrap.wrap(note, _COMMENT_WIDTH, subsequent_indent="  "):
            table.add(tomlkit.comment(line))
    for key, value in keys.items():
        if value != [] or key != "members":
            table.add(key, inline(value))
    table.value.body.extend((None, item) for item in trailing)
    return table


def _pop_trailing(table: Any) -> list[Item]:
    """Whatever follows the first empty line after its last key."""
    if not isinstance(table, Table) or not (body := table.value.body):
        return []
    if isinstance(last := body[-1][1], AoT | Table):
        return _pop_trailing(last[-1] if isinstance(last, AoT) else last)
    start = len(body)
    for place in reversed(range(len(body))):
        if not isinstance(body[place][1], Whitespace | Comment):
            break
        start = place if isinstance(body[place][1], Whitespace) else start
    trailing = [item for _, item in body[start:]]
    del body[start:]
    return trailing
