"""A file that is only added to: one checked JSON record a line, each on disk before `append` returns."""

import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from planner.errors import AntagonistError, SaveError

Record = dict[str, Any]

_LINE = re.compile(rb'\{"check":"([0-9a-f]{8})","record":(.*)\}')
_LOCK_SECONDS = 20
_TAIL_BYTES = 1 << 20


class Journal:
    def __init__(self, path: Path) -> None:
        self.path, self.count, self._length, self._lacks_newline = path, 0, 0, False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Against another Antagonist that has the same fight open."""
        lock = FileLock(self.path.with_name(f".{self.path.name}.lock"), timeout=_LOCK_SECONDS)
        try:
            lock.acquire()
        except Timeout:
            raise AntagonistError(f"{self.path} is busy in another window. Try again.") from None
        except OSError as error:
            raise SaveError(f"{self.path} cannot be written: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    def read_on(self) -> list[Record]:
        """The records added since the last call. A last line that is unfinished was never acknowledged."""
        try:
            with self.path.open("rb") as file:
                if file.seek(0, os.SEEK_END) < self._length:
                    raise self.damaged("it has been cut short since it was opened")
                file.seek(self._length)
                data = _whole_lines(file.read())
        except OSError as error:
            raise SaveError(f"{self.path} cannot be read: {error.strerror}.") from None
        lines = [line for line in data.split(b"\n") if line.strip()]
        records = [self._parse(line, self.count + place) for place, line in enumerate(lines)]
        self.count, self._length = self.count + len(lines), self._length + len(data)
        self._lacks_newline = not data.endswith(b"\n") if data else self._lacks_newline
        return records

    def append(self, records: Sequence[Record]) -> None:
        """Call it under the lock, after `read_on`. The first call makes the file."""
        bodies = [json.dumps(record, separators=(",", ":")).encode() for record in records]
        data = b"\n" * self._lacks_newline + b"".join(
            b'{"check":"%08x","record":%s}\n' % (zlib.crc32(body), body) for body in bodies
        )
        try:
            with self.path.open("r+b" if self.count else "xb", buffering=0) as file:
                _write_at(file, self._length, data)
            if not self.count:
                _sync_folder(self.path.parent)
        except OSError as error:
            raise SaveError(f"{self.path} cannot be written, so that step was not taken: {error.strerror}.") from None
        self.count, self._length = self.count + len(records), self._length + len(data)
        self._lacks_newline = False

    def ends(self) -> tuple[Record, Record]:
        """The first record and the last, without reading the rest."""
        try:
            with self.path.open("rb") as file:
                first = file.readline()
                file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
                if b"\n" not in (tail := _whole_lines(file.read()).strip()):
                    file.seek(0)
                    tail = _whole_lines(file.read()).strip()
        except OSError as error:
            raise SaveError(f"{self.path} cannot be read: {error.strerror}.") from None
        return self._parse(first, 0), self._parse(tail.rpartition(b"\n")[2], None)

    def damaged(self, how: str) -> SaveError:
        return SaveError(f"{self.path} is damaged, or is not a saved fight: {how}. It has been left untouched.")

    def _parse(self, line: bytes, place: int | None) -> Record:
        try:
            if (body := _checked(line)) and isinstance(record := json.loads(body), dict):
                return record
        except (ValueError, RecursionError):
            pass
        raise self.damaged(f"{'its last line' if place is None else f'line {place + 1}'} fails its check")


def _checked(line: bytes) -> bytes | None:
    parts = _LINE.fullmatch(line.strip())
    return parts[2] if parts and int(parts[1], 16) == zlib.crc32(parts[2]) else None


def _whole_lines(data: bytes) -> bytes:
    """Without a torn last line. One that lacks only its newline is whole."""
    start = data.rfind(b"\n") + 1
    return data if _checked(data[start:]) else data[:start]


def _write_at(file: Any, start: int, data: bytes) -> None:
    file.truncate(start)
    file.seek(start)
    try:
        while data:
            data = data[file.write(data) :]
        os.fsync(file.fileno())
    except BaseException:
        file.truncate(start)
        raise


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
