"""Long planning for the page. Each job has a process of its own, since compiling would stall the server."""

import json
import secrets
import subprocess
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from planner.errors import AntagonistError

ORDER, STOP, PAGE, TABLES = "order.json", "stop", "report.html", "report.csv"
"""The files in a job's folder."""

_MOST_KEPT = 20


class Job:
    def __init__(self, order: dict[str, Any]) -> None:
        self._scratch = TemporaryDirectory(prefix="antagonist-")
        self.name, self.folder = secrets.token_hex(8), Path(self._scratch.name)
        self.news: dict[str, Any] = {"doing": "Starting"}
        """The worker's last line: what it is `doing`, or else its `verdict` or an `error`."""
        (self.folder / ORDER).write_text(json.dumps(order), encoding="utf-8")
        # -P keeps the current folder out of its imports.
        command = [sys.executable, "-P", "-m", "planner.web.job_worker", str(self.folder)]
        self._worker = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return "doing" in self.news

    def stop(self) -> None:
        """It gives what it has found, if it has begun to fight."""
        (self.folder / STOP).touch()
        if self.is_running and "total" not in self.news:
            self._worker.kill()

    def _listen(self) -> None:
        with self._worker as worker:
            for line in worker.stdout or ():
                self.news = json.loads(line)
        if self.is_running:
            was_stopped = (self.folder / STOP).exists()
            said = (
                "Stopped before anything was found." if was_stopped else "That failed. The command line will say why."
            )
            self.news = {"error": said}


class Jobs:
    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()

    def start(self, order: dict[str, Any]) -> Job:
        """One job takes every core, so any other is stopped."""
        with self._lock:
            for other in self._jobs.values():
                other.stop()
            job = Job(order)
            self._jobs = dict([*self._jobs.items(), (job.name, job)][-_MOST_KEPT:])
        return job

    def named(self, name: str) -> Job:
        if not (job := self._jobs.get(name)):
            raise AntagonistError("That result is no longer kept. Run it again.")
        return job
