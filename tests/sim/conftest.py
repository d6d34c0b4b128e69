import pytest

from planner.sim.study import audit, double_oracle


@pytest.fixture
def screened(monkeypatch):
    """The effects that every screening finds, for games that have no fights to screen. There are none at first."""
    effects = []
    for module in (audit, double_oracle):
        monkeypatch.setattr(module, "screen", lambda *_, **__: effects)
    return effects
