import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Compiled indexing is unchecked unless this is set before Numba loads.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
# As the command does, since idle threads would spin on the other worker's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("ANTAGONIST_CACHE", str(Path(__file__).parents[1] / ".pytest_cache" / "kernels"))

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def library(tmp_path, monkeypatch):
    """An empty library and data folder, so that no test sees the user's own stat blocks or fights."""
    monkeypatch.setenv("ANTAGONIST_DATA", str(tmp_path / "data"))
    folder = tmp_path / "library"
    folder.mkdir()
    monkeypatch.setenv("ANTAGONIST_LIBRARY", str(folder))
    return folder


@pytest.fixture(autouse=True)
def unstudied(request, monkeypatch):
    """A study takes seconds, so a test gets one only if it is marked `studied`."""
    if not request.node.get_closest_marker("studied"):
        from planner.table.studies import Studies

        monkeypatch.setattr("planner.sim.study.runner.StudyRunner.study", lambda *_: None)
        monkeypatch.setattr("planner.sim.study.runner.StudyRunner.recall", lambda *_: None)
        monkeypatch.setattr("planner.table.odds.Studies", lambda _: Studies(is_on=False))


@pytest.fixture(autouse=True)
def untimed_table(monkeypatch):
    """Where the table pauses must not depend on the machine's speed."""
    monkeypatch.setattr("planner.table.table._SECONDS_AT_A_STRETCH", float("inf"))


def pytest_collection_finish():
    """The modules and the tests last to the end, so the garbage collector need never look at them."""
    gc.freeze()
    gc.set_threshold(50_000)
