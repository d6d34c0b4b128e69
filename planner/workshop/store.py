"""The user's own files, each with a name for the page that outlasts a rename, and its earlier versions."""

import json
import re
import secrets
import shutil
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock

from planner.errors import AntagonistError
from planner.files import library
from planner.files.disk import make_folder, write_whole, writing_to
from planner.files.documents import read_bytes
from planner.rules.registry import rule_set_names

ENCOUNTER, NIGHT, PARTY, CHARACTER = KINDS = ("encounter", "night", "party", "character")
UNDO, REDO = "undo", "redo"
_MOST_VERSIONS = 200
_RECORD = "record.json"


@dataclass(frozen=True)
class Work:
    """One file as it stands, or as it would begin."""

    kind: str
    rules: str
    """Those of its folder. It is empty for an encounter, a night, or a stat block for any rules."""
    data: bytes
    """Empty once it has been deleted."""
    file: str = ""
    key: str = ""
    """Empty until it is first saved."""
    settings: dict[str, Any] = field(default_factory=dict)
    """What only the page needs, such as who runs whom."""

    @property
    def path(self) -> Path:
        return folder_for(self.kind, self.rules) / self.file


def folder_for(kind: str, rules: str) -> Path:
    """Where the command line looks for these files."""
    if kind == CHARACTER:
        return library.user_library() / rules
    return library.parties_folder(rules) if kind == PARTY else library.data_folder() / f"{kind}s"


@contextmanager
def locked() -> Iterator[None]:
    """Held from reading a file to saving it, so that no other tab or server comes between."""
    make_folder(_history())
    with FileLock(_history() / "library.lock"):
        yield


def everything() -> list[Work]:
    """All of the user's files and those that were deleted, from the most recently changed."""
    recorded = [work for path in _history().glob(f"*/{_RECORD}") if (work := _read_version(path))]
    by_path = {work.path: work for work in recorded if work.data}
    taken, found = {work.key for work in recorded}, list[Work]()
    for kind in KINDS:
        for rules in {CHARACTER: ["", *rule_set_names()], PARTY: rule_set_names()}.get(kind, [""]):
            for path in filter(Path.is_file, library.files_in(folder_for(kind, rules)).values()):
                keys = (sha256(f"{kind}{rules}{path.name!a}{n}".encode()).hexdigest()[:12] for n in count())
                work = by_path.get(path) or Work(kind, rules, b"", path.name, next(k for k in keys if k not in taken))
                found.append(replace(work, data=read_bytes(path) or b"\n"))
    deleted = [work for work in recorded if not work.data]
    return sorted(found + deleted, key=changed_at, reverse=True)


def changed_at(work: Work) -> float:
    """When it was saved or deleted."""
    return (work.path if work.data else _history() / work.key / _RECORD).stat().st_mtime


def find(key: str) -> Work:
    """Raises AntagonistError if there is no such file, and never was."""
    if work := next((each for each in everything() if each.key == key), None):
        return work
    raise AntagonistError("That is no longer in your library.")


def save(before: Work, after: Work, stem: str = "") -> Work:
    """Keep `before` for an undo, if it was saved. With a `stem`, the file takes that name or a free one like it."""
    after = replace(after, key=before.key or secrets.token_hex(6))
    if before.key:
        _push(before, UNDO)
        shutil.rmtree(_history() / before.key / REDO, ignore_errors=True)
    return _put(before, after, stem)


def step(work: Work, way: str) -> Work:
    """Undo or redo one change. Raises AntagonistError if there is none."""
    versions = _versions(work, way)
    if not versions or not (other := _read_version(versions[-1])):
        raise AntagonistError(f"There is nothing to {way}.")
    _push(work, REDO if way == UNDO else UNDO)
    stepped = _put(work, other, "")
    versions[-1].unlink()
    return stepped


def can(work: Work, way: str) -> bool:
    """Whether there is a change to undo, or to redo."""
    return bool(work.key and _versions(work, way))


def last_kept(work: Work) -> Work:
    """A file that has been deleted, as it was."""
    return next(filter(None, map(_read_version, reversed(_versions(work, UNDO)))), work)


def recall(work: Work) -> dict[str, Any]:
    """What the planning form last held. It is no part of any version."""
    path = _history() / work.key / "planning.json"
    return json.loads(path.read_bytes()) if work.key and path.exists() else {}


def remember(work: Work, planning: dict[str, Any]) -> None:
    """Add to what `recall` gives."""
    _write_version(replace(work, data=b"kept"), _history() / work.key / _RECORD)
    write_whole(_history() / work.key / "planning.json", json.dumps(recall(work) | planning).encode())


def follows_its_name(work: Work, name: str) -> bool:
    """Whether a file is called after its contents, and so should be renamed with them."""
    return bool(re.fullmatch(rf"{re.escape(library.file_stem(name))}(-\d+)?", Path(work.file).stem))


def _put(before: Work, after: Work, stem: str) -> Work:
    own = before.path if before.key and before.data else None
    if after.data:
        after = replace(after, file=_free_name(after, stem or Path(after.file).stem, own, bool(stem)))
        make_folder(after.path.parent)
        write_whole(after.path, after.data)
    # The file itself is what counts, so the record says only whether there is one.
    _write_version(replace(after, data=b"kept" * bool(after.data)), _history() / after.key / _RECORD)
    if own and (not after.data or own != after.path):
        with writing_to(own):
            own.unlink(missing_ok=True)
    return after


def _free_name(work: Work, stem: str, own: Path | None, is_new: bool) -> str:
    """A new one is never a bundled file's, which it would stand in for."""
    if own == work.path and not is_new:
        return work.file
    bundled = library.bundled_encounters() if work.kind == ENCOUNTER else {}
    if work.rules:
        bundled = (library.stat_blocks if work.kind == CHARACTER else library.bundled_parties)(work.rules)
    others = library.files_in(folder_for(work.kind, work.rules)) | (bundled if is_new else {})
    stems = (stem + f"-{number}" * (number > 1) for number in count(1))
    free = next(each for each in stems if others.get(library.slug(each), own) == own)
    return free + (Path(work.file).suffix or ".toml")


def _history() -> Path:
    return library.data_folder() / "history"


def _versions(work: Work, way: str) -> list[Path]:
    return sorted((_history() / work.key / way).glob("*.json"))


def _push(work: Work, way: str) -> None:
    versions = _versions(work, way)
    number = int(versions[-1].stem) + 1 if versions else 0
    _write_version(work, _history() / work.key / way / f"{number:09}.json")
    for old in versions[:-_MOST_VERSIONS]:
        old.unlink()


def _write_version(work: Work, path: Path) -> None:
    make_folder(path.parent)
    write_whole(path, json.dumps(asdict(work) | {"data": b64encode(work.data).decode()}).encode())


def _read_version(path: Path) -> Work | None:
    """None if it is damaged. That loses only history, and must not hide the library."""
    try:
        kept = json.loads(path.read_bytes())
        return Work(**kept | {"data": b64decode(kept["data"])})
    except (OSError, ValueError, TypeError, LookupError):
        return None
