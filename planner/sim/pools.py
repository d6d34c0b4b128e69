"""Threads and processes for fights, which stop at once when they are no longer wanted."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from typing import TypeVar

import numpy as np

from planner.jit.layout import Words

Result = TypeVar("Result")
_MOST_PROCESSES = 61  # Windows can wait on no more.
_thread = threading.local()


def all_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stop_flag() -> Words:
    """A word that a kernel in this thread reads at each ask. It is set when the thread's pool is shut down."""
    return getattr(_thread, "stop", np.zeros(1, np.int64))


def result_of(future: Future[Result]) -> Result:
    """On Windows, Ctrl-C cannot break into a wait that has no limit."""
    while not future.done():
        wait([future], 0.2)
    return future.result()


class Threads(ThreadPoolExecutor):
    """For compiled fights. Python cannot answer Ctrl-C from inside a kernel, so the main thread runs none."""

    def __init__(self, count: int) -> None:
        self.count, self._stop = count, np.zeros(1, np.int64)
        super().__init__(count, initializer=setattr, initargs=(_thread, "stop", self._stop))

    def share_out(self, most: int, work: Callable[[], Result]) -> list[Future[Result]]:
        """Set up to so many threads to the same work, which they divide among themselves."""
        return [self.submit(work) for _ in range(min(most, self.count))]

    def __exit__(self, *_: object) -> None:
        self._stop[0] = 1
        self.shutdown(cancel_futures=True)


class Processes(ProcessPoolExecutor):
    """For plain fights. They leave Ctrl-C to their parent."""

    def __init__(self, count: int) -> None:
        count, context = min(count, all_cores(), _MOST_PROCESSES), multiprocessing.get_context("spawn")
        super().__init__(count, context, _ignore_ctrl_c)

    def __exit__(self, error: object, *_: object) -> None:
        for process in list(self._processes.values()) if error else ():
            process.kill()  # As `kill_workers` does, from Python 3.14.
        self.shutdown(cancel_futures=True)


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
