"""Answers that a worker gives when they are ready, while the table goes on without them."""

import threading
import time
from collections.abc import Callable, Collection, Hashable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from planner.errors import AntagonistError
from planner.model.scenario import Scenario
from planner.rules.common.fight import AnyFight
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents
from planner.sim.study.findings import Study
from planner.workers import Worker, WorkerError

Answer = TypeVar("Answer")
BASELINES = ("typical", "weakest", "random")
"""The policies that are played out as they are. `fast` stands in for the rest."""
_MOST_KEPT = 2000
# A question that nobody has asked again for this long is dropped.
_PATIENCE_SECONDS = 30


class Moment(NamedTuple):
    """A fight to work on. With no snapshot it is at its start."""

    scenario: Scenario
    policies: Mapping[str, str]
    snapshot: dict[str, Any] | None = None
    study: Study | None = None
    may_be_rough: bool = False
    """Whether a quick answer is wanted, in place of a wait for the rules to be compiled."""

    def laid_out(self) -> tuple[AnyFight, Agents]:
        """The fight, and compiled policies to play it on."""
        fight = lay_out(self.scenario)
        if self.snapshot:
            fight.restore(self.snapshot)
        return fight, Agents(self.scenario, stand_ins(self.policies), "fast").studied(self.study)


def stand_ins(policies: Mapping[str, str]) -> dict[str, str]:
    """Policies that are quick enough to play a fight out."""
    return {side: name if name in BASELINES else "fast" for side, name in policies.items()}


def with_people(scenario: Scenario, policies: Mapping[str, str], people: Collection[str]) -> dict[str, str]:
    """`typical` stands in for a side that is at least half run by people, unless it names a baseline."""
    return {
        side.name: "typical" if is_theirs and policies[side.name] not in BASELINES else policies[side.name]
        for side in scenario.sides
        for is_theirs in [2 * sum(sheet.name in people for sheet in side.members) >= len(side.members)]
    }


class Background(Generic[Answer]):
    """Keeps the answers that `task` gives in a worker. For a failure, `on_error` makes one of the cause."""

    def __init__(
        self, task: Callable[[Moment], Answer], on_error: Callable[[str], Answer], is_on: bool, most_waiting: int
    ) -> None:
        self.is_on = is_on
        self.known: dict[Hashable, Answer] = {}
        self._task, self._on_error, self._most_waiting = task, on_error, most_waiting
        self._wanted: dict[Hashable, tuple[float, Moment]] = {}
        self._change = threading.Condition()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._worker: Worker | None = None
        self.is_busy = False

    def ask(self, key: Hashable, moment: Moment, wait: float = 0) -> Answer | None:
        """The answer for a key, or None if it is not ready within `wait` seconds."""
        with self._change:
            if self.is_on and key not in self.known:
                self._wanted.pop(key, None)
                self._wanted[key] = (time.monotonic(), moment)
                _trim(self._wanted, self._most_waiting)
                if self._thread.ident is None:
                    self._thread.start()
                self._change.notify_all()
                self._change.wait_for(lambda: key in self.known, max(wait, 0))
            return self.known.get(key)

    def close(self) -> None:
        """Stop the worker, and drop the questions that are waiting."""
        with self._change:
            self.is_on = False
            self._change.notify_all()
            if self._worker:
                self._worker.close()
        if self._thread.is_alive():
            self._thread.join()

    def _serve(self) -> None:
        """The latest question first."""
        while True:
            with self._change:
                self.is_busy = False
                self._change.wait_for(lambda: self._wanted or not self.is_on)
                self.is_busy = True
                if not self.is_on:
                    break
                key, (asked_at, moment) = self._wanted.popitem()
                if key in self.known or time.monotonic() - asked_at > _PATIENCE_SECONDS:
                    continue
                worker = self._worker = self._worker or Worker()
            try:
                answer = worker.call(self._task, moment)
            except (AntagonistError, WorkerError) as error:
                worker.close()
                answer, self._worker = self._on_error(str(error).rstrip(".")), None
            with self._change:
                self.known[key] = answer
                _trim(self.known, _MOST_KEPT)
                self._change.notify_all()


def _trim(entries: dict[Hashable, Any], most: int) -> None:
    while len(entries) > most:
        del entries[next(iter(entries))]
