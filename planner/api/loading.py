"""Reading a scenario."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from planner.errors import AntagonistError
from planner.files.scenarios import Loaded, load_scenario, load_with_reports
from planner.model.scenario import Scenario

USUAL_SEED = 1


def load(source: str | Path, *, party: str | Path | None = None, options: Mapping[str, Any] | None = None) -> Scenario:
    """Read a scenario file or a bundled encounter. Raises ScenarioError with every problem in it."""
    return load_scenario(source, party, options)


def as_scenario(scenario: Scenario | str | Path) -> Scenario:
    """A scenario as it is, or loaded from its file or its name. Raises ScenarioError."""
    return scenario if isinstance(scenario, Scenario) else load(scenario)


def as_named(source: Scenario | str | Path, party: str | Path | None = None) -> tuple[Scenario | str | Path, Loaded]:
    """A scenario as it was named and as it was read, which is how `PlanningTools` takes it."""
    if not isinstance(source, Scenario):
        return source, load_with_reports(source, party, None)
    if party:
        raise AntagonistError("A party file goes into a scenario as it is loaded. Give it to planner.load.")
    return source, Loaded(source, [])
