"""Getting a rule set's kernels: compiling them in other processes if need be, and giving up once that has failed."""

import pickle
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, NamedTuple

from planner.diagnostics import logger, say_once
from planner.errors import CompileError
from planner.jit.fingerprint import cache_folder
from planner.sim.pools import all_cores

if TYPE_CHECKING:
    from planner.jit.kernels import MachineCode

Announce = Callable[[], None]
"""Called when there must be a wait. It may raise CompileError to refuse that."""


class Wanted(NamedTuple):
    """`make` takes `source`, and gives a rule with the types of its arguments. Both can be pickled."""

    make: Callable[[Any], tuple[Callable[..., None], Sequence[Any]]]
    source: Hashable


_loaded: "dict[Wanted, MachineCode]" = {}
_failures: list[str] = []
_HELPER = """import pickle, sys
sys.path[:] = pickle.load(sys.stdin.buffer)
from planner.sim.kernels import load_one
for each in pickle.load(sys.stdin.buffer):
    load_one(each, lambda: None)"""


def load(wanted: Sequence[Wanted], announce: Announce) -> "list[MachineCode]":
    """The slowest to compile should be first. Raises CompileError if any cannot be had."""

    def before_a_wait() -> None:
        _compile_behind(tuple(dict.fromkeys(reversed(wanted))))
        announce()
        # LLVM cannot answer Ctrl-C for seconds at a time, and Numba's memory is never given back.
        helper = _helper_for(tuple(dict.fromkeys(wanted)))
        while helper.is_alive():
            helper.join(0.2)

    return [load_one(each, before_a_wait) for each in wanted]


def load_one(wanted: Wanted, announce: Announce) -> "MachineCode":
    """After one failure nothing more is tried, since each try can take many seconds."""
    if wanted not in _loaded and not _failures:
        try:
            from planner.jit.kernels import MachineCode  # LLVM itself may fail to load

            _loaded[wanted] = MachineCode(*wanted.make(wanted.source), announce)
        except CompileError:
            raise
        except Exception as error:
            logger().debug("compiling failed", traceback=traceback.format_exc())
            cause = f"{type(error).__name__}: {error}".strip().splitlines()[0][:200].rstrip(".: ")
            _failures.append(
                f"The rules could not be compiled ({cause}), so they run in plain Python with fewer fights."
            )
            say_once(_failures[0])
    if wanted not in _loaded:
        raise CompileError(_failures[0])
    return _loaded[wanted]


def _compile_behind(wanted: tuple[Wanted, ...]) -> None:
    """A second core fills the cache from the other end."""
    if sum(each not in _loaded for each in wanted) > 1 and all_cores() > 1:
        _helper_for(wanted)


@cache
def _helper_for(wanted: tuple[Wanted, ...]) -> threading.Thread:
    """It lasts while another process puts these in the cache. Any that it fails to leave there are compiled here."""
    missing = [each for each in wanted if each not in _loaded]

    def run() -> None:
        try:
            # Its work would be lost where the cache cannot be written.
            cache_folder().mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=cache_folder()).close()
            given = pickle.dumps(sys.path) + pickle.dumps(missing)
            subprocess.run([sys.executable, "-P", "-c", _HELPER], input=given, capture_output=True, check=False)
        except (OSError, pickle.PicklingError, AttributeError) as error:
            logger().debug("no help with compiling", error=error)

    (helper := threading.Thread(target=run, daemon=True)).start()
    return helper


def compile_failure() -> str:
    """Why this process plays in plain Python, or "" if nothing has failed to compile."""
    return "".join(_failures[:1])


def fewer_if_plain(fights: int) -> int:
    """The fights to play in place of these, which is far fewer once compiling has failed."""
    return min(fights, max(fights // 50, 12)) if _failures else fights
