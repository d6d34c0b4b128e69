"""What differs on Windows, as far as it can be tried anywhere. `make windows` tries the rest."""

import mimetypes
import shlex

import pytest
from fastapi.testclient import TestClient

from planner.analysis.reports.calls import quoted
from planner.sim.pools import Processes
from planner.table.odds import LiveOdds
from planner.web.access import Access
from planner.web.app import create_app


@pytest.mark.parametrize(("file", "kind"), [("fight.js", "text/javascript"), ("table.css", "text/css")])
def test_the_registry_has_no_say_in_a_files_type(file, kind):
    mimetypes.add_type("text/plain", file[file.index(".") :])
    web = TestClient(create_app(Access(8350), LiveOdds(is_on=False)), base_url="http://127.0.0.1:8350")
    assert web.get(f"/static/{file}").headers["content-type"].startswith(kind)


def test_no_more_processes_are_started_than_windows_can_wait_on(monkeypatch):
    monkeypatch.setattr("planner.sim.pools.all_cores", lambda: 128)
    with Processes(64) as pool:
        assert pool._max_workers == 61


@pytest.mark.parametrize("word", ["Ann's dot+1", "a&b", "Ann.brawl+1,Bo.wits+1", r"C:\My fights\a.toml", "(x)|y", ""])
def test_a_command_is_quoted_alike_for_every_shell(word):
    assert (quoted(word), shlex.split(quoted(word))) == (f'"{word}"', [word])


def test_a_word_that_shells_read_differently_is_quoted_for_this_one(monkeypatch):
    word = 'Al "Ace" & $5\\'
    monkeypatch.setattr("sys.platform", "linux")
    assert shlex.split(quoted(word)) == [word]
    monkeypatch.setattr("sys.platform", "win32")
    assert quoted(word) == '"Al ""Ace"" & $5\\\\"'
