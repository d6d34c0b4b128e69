"""No console, pipe or full device gives a traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from planner.table.shelf import Shelf

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a POSIX shell and /dev/full")

COMMAND = f'"{sys.executable}" -c "from planner.cli.main import main; main()"'
PLAY = "play street-brawl --policy weakest --no-odds --no-study"


def shell(line, typed=b"", **environment):
    ran = subprocess.run(
        f"{COMMAND} {line}", shell=True, input=typed, capture_output=True, env=os.environ | environment
    )
    assert b"Traceback" not in ran.stderr
    assert b"Exception ignored" not in ran.stderr
    return ran


@pytest.mark.parametrize("command", ["--help", "list", "list --json", "new", PLAY])
def test_a_full_device_is_named_as_the_cause(command):
    ran = shell(f"{command} > /dev/full")
    assert (ran.returncode, ran.stderr) == (2, b"Error: The output cannot be used: No space left on device.\n")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("list >&-", 0),
        (f"{PLAY} <&-", 0),
        ("check nothing 2>&-", 2),
        ("check nothing 2> /dev/full", 2),
        ("list | true", 0),
    ],
)
def test_a_closed_stream_stops_nothing(line, code):
    assert shell(line).returncode == code


def test_text_that_the_console_cannot_encode_is_kept_as_escapes():
    ran = shell(PLAY, "note \u00e9\n".encode(), PYTHONIOENCODING="ascii")
    assert (ran.returncode, rb"Note: \xc3\xa9" in ran.stdout, len(Shelf().names())) == (0, True, 1)
