"""Putting files on disk, without ever spoiling one of the user's."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from planner.errors import AntagonistError


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AntagonistError(f"The folder {folder} cannot be made: {error.strerror}.") from None


def refuse_existing(paths: Iterable[Path]) -> None:
    for path in paths:
        with writing_to(path):
            if path.exists():
                raise AntagonistError(f"{path} exists already, and is untouched. Choose another name.")


def write_new(files: Mapping[Path, str | bytes]) -> None:
    """Write all of these files or, if one exists already, none."""
    refuse_existing(files)
    for path, content in files.items():
        with writing_to(path), path.open("xb") as file:
            file.write(content.encode() if isinstance(content, str) else content)


def write_whole(path: Path, data: bytes) -> None:
    """The file holds either what it did or all of this, whenever the writing stops."""
    with writing_to(path):
        real = path.resolve()
        if real.exists() and not os.access(real, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        spare = real.with_name(f".{real.name[:100]}.{secrets.token_hex(4)}.tmp")
        try:
            with spare.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if real.exists():
                shutil.copymode(real, spare)
            spare.replace(real)
        finally:
            spare.unlink(missing_ok=True)


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Whatever the system refuses becomes our own error, which names the file."""
    try:
        yield
    except OSError as error:
        raise AntagonistError(f"{path} cannot be written: {error.strerror}.") from None
