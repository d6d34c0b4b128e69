"""The table's studies. It never waits for one, and asks for another whenever the fight has changed shape."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from planner.model.scenario import Scenario
from planner.sim.pools import all_cores
from planner.sim.study.findings import Study
from planner.sim.study.runner import StudyRunner
from planner.table.background import Background, Moment
from planner.table.history import History
from planner.table.position import Step

_MOST_WAITING = 4
_RULINGS = ("overrule", "add", "direct", "join")


class Known(NamedTuple):
    study: Study | None
    """Of the fight as it stands or, until that is ready, as it last stood."""
    is_studying: bool


class Studies:
    """Studies that are made in the background, and kept for each change of shape."""

    def __init__(self, is_on: bool = True) -> None:
        self.is_on = is_on
        self._background = Background(_study, lambda _: Known(None, False), is_on, _MOST_WAITING)
        self._looked_up: set[Hashable] = set()

    def of_scenario(self, scenario: Scenario, policies: dict[str, str]) -> Known:
        """What is known so far of a fight that is being set up."""
        return self._background.ask(repr((scenario, policies)), Moment(scenario, policies)) or Known(None, self.is_on)

    def of_step(self, history: History, step: Step, asks: bool = True, wait: float = 0) -> Known:
        """What is known of a fight at one step. Without `asks`, no new study is begun."""
        if not self.is_on:
            return Known(None, False)
        found = (
            self._found(history, start, step.position.policies, asks and not age, wait)
            for age, start in enumerate(changes_of_shape(history, step))
        )
        return next(found) or Known(next((each.study for each in found if each and each.study), None), asks)

    def close(self) -> None:
        """Stop any study that is under way."""
        self._background.close()

    def _found(self, history: History, step: Step, policies: dict[str, str], asks: bool, wait: float) -> Known | None:
        key = (history.journal.path, history.seed, step.number, *policies.values())
        moment = Moment(history.scenario, policies, step.position.fight)
        if asks and step.parent is None and key not in self._looked_up:
            # A fight that `balance` or the setup page has studied has its plans from the first move.
            self._looked_up.add(key)
            if study := StudyRunner().recall(*moment.laid_out()):
                self._background.known[key] = Known(study, False)
        return self._background.ask(key, moment, wait) if asks else self._background.known.get(key)


def _study(moment: Moment) -> Known:
    return Known(StudyRunner(all_cores()).study(*moment.laid_out()), False)


def changes_of_shape(history: History, step: Step) -> Iterator[Step]:
    """From the latest: each fall, arrival, ruling and order, and the start. Nothing is sealed at any of them."""
    later = history.steps[step.position.public]
    while later.parent:
        earlier = history.steps[later.parent.position.public]
        # Everyone arrives as turn 1 begins, which the study of the start has allowed for.
        has_changed = earlier.turn and _statuses(later) != _statuses(earlier)
        if has_changed or later.verb in _RULINGS:
            yield later
        later = earlier
    yield later


def _statuses(step: Step) -> list[int]:
    return [member["body"]["status"] for member in step.position.fight["state"]["scene"]["members"]]
