"""Odds that arrive when they are ready. Another process works them out, since compiling would stall this one."""

import json
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any

from planner.files.writing import scenario_document
from planner.rules.scenario import Scenario
from planner.rules.words import percent
from planner.table.history import History
from planner.table.position import Step

Job = Callable[[], dict[str, Any]]

_MOST_KEPT = 2000
_MOST_WAITING = 200
# A job that nobody has asked about for this long is dropped.
_PATIENCE_SECONDS = 30
BASELINES = ("weakest", "random")
"""The policies that odds are worked out with as they are. `fast` stands in for people and for the rest."""


def sampled(chance: float) -> str:
    """A sample never shows that something is certain."""
    return percent(min(max(chance, 0.001), 0.999), 0)


@dataclass(frozen=True)
class Chances:
    wins: dict[str, float]
    fights: int
    margin: float
    """Half the width of the widest 95% interval."""
    error: str = ""

    def __str__(self) -> str:
        return self.error or ", ".join(f"{side} {sampled(win)}" for side, win in self.wins.items())


class Oracle:
    def __init__(self, is_on: bool = True) -> None:
        self.is_on, self.has_answered = is_on, set[str]()
        """The rule sets that it no longer has to compile."""
        self._known: dict[Hashable, Chances] = {}
        self._wanted: dict[Hashable, tuple[float, Job]] = {}
        self._change = threading.Condition()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._worker: subprocess.Popen[str] | None = None

    def of_scenario(self, scenario: Scenario, policies: dict[str, str]) -> Chances | None:
        job = _job(scenario, policies, None)
        return self._ask(json.dumps(job), lambda: job)

    def of_step(self, history: History, step: Step, wait: float = 0) -> Chances | None:
        """From the last moment at which nothing was sealed, so that the odds give no choice away."""
        position = history.steps[step.position.public].position
        key = (history.journal.path, history.seed, step.position.public, *step.position.policies.values())
        return self._ask(key, lambda: _job(history.scenario, step.position.policies, position.fight), wait)

    def by_turn(self, history: History, wait: float = 0) -> dict[int, Chances | None]:
        """At the start of each turn."""
        firsts = {step.turn: step for step in reversed(history.head.timeline()) if step.turn}
        deadline = time.monotonic() + wait
        return {turn: self.of_step(history, firsts[turn], deadline - time.monotonic()) for turn in sorted(firsts)}

    def close(self) -> None:
        with self._change:
            self.is_on = False
            self._change.notify_all()
            if self._worker:
                self._worker.kill()
        if self._thread.is_alive():
            self._thread.join()

    def _ask(self, key: Hashable, job: Job, wait: float = 0) -> Chances | None:
        with self._change:
            if self.is_on and key not in self._known:
                self._wanted.pop(key, None)
                self._wanted[key] = (time.monotonic(), job)
                _trim(self._wanted, _MOST_WAITING)
                if self._thread.ident is None:
                    self._thread.start()
                self._change.notify_all()
                self._change.wait_for(lambda: key in self._known, max(wait, 0))
            return self._known.get(key)

    def _serve(self) -> None:
        """The latest question first."""
        while True:
            with self._change:
                self._change.wait_for(lambda: self._wanted or not self.is_on)
                if not self.is_on:
                    break
                key, (asked_at, job) = self._wanted.popitem()
                if key in self._known or time.monotonic() - asked_at > _PATIENCE_SECONDS:
                    continue
                worker = self._worker = self._worker or _start_worker()
            chances = self._work_out(worker, job())
            with self._change:
                self._known[key] = chances
                _trim(self._known, _MOST_KEPT)
                self._change.notify_all()
        self._drop_worker()

    def _work_out(self, worker: "subprocess.Popen[str]", job: dict[str, Any]) -> Chances:
        assert worker.stdin is not None
        assert worker.stdout is not None
        try:
            print(json.dumps(job), file=worker.stdin, flush=True)
            chances = Chances(**json.loads(worker.stdout.readline()))
        except (OSError, ValueError):
            self._drop_worker()
            return Chances({}, 0, 0, 'The odds could not be worked out. "antagonist simulate" will say why.')
        self.has_answered.add(job["scenario"]["rules"])
        return chances

    def _drop_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.kill()
            worker.communicate()


def _start_worker() -> "subprocess.Popen[str]":
    # -P keeps the current folder out of its imports.
    command = [sys.executable, "-P", "-m", "planner.table.odds_worker"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )


def _job(scenario: Scenario, policies: dict[str, str], snapshot: dict[str, Any] | None) -> dict[str, Any]:
    minds = {side: name if name in BASELINES else "fast" for side, name in policies.items()}
    return {"scenario": scenario_document(scenario), "policies": minds, "snapshot": snapshot}


def _trim(entries: dict[Hashable, Any], most: int) -> None:
    while len(entries) > most:
        del entries[next(iter(entries))]
