"""Giving rules and records their compiled form. The only module that imports Numba, which is slow to load."""

import os
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import RLock
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils, event
from numba.core.errors import NumbaExperimentalFeatureWarning
from numba.extending import intrinsic, overload, register_jitable
from platformdirs import user_cache_path

from planner.diagnostics import logger
from planner.rules import dice, records
from planner.sim.fingerprint import fingerprint
from planner.sim.layout import WORD, dtype_of

# Rules never allocate, so they can do without reference counts.
_RULE_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_SMALL_RULE = 700  # bytes of bytecode
_LOCK = RLock()
_registered: set[Callable[..., Any]] = set()

WORDS = types.int64[::1]
SPANS = types.int64[:, ::1]
INT = types.int64
procedure, pointer, tuple_of = types.void, types.FunctionType, types.UniTuple

warnings.filterwarnings("ignore", category=NumbaExperimentalFeatureWarning)


@overload(dice.mix, jit_options=_RULE_OPTIONS)
def _mix(key: Any, salt: Any) -> Any:
    u = np.uint64
    gamma, first, second = u(dice.GOLDEN_GAMMA), u(dice.FIRST_MIX), u(dice.SECOND_MIX)

    def mix(key: Any, salt: Any) -> Any:
        word = u(key) + u(salt + 1) * gamma
        word = (word ^ (word >> u(30))) * first
        word = (word ^ (word >> u(27))) * second
        return np.int64((word ^ (word >> u(31))) >> u(1))

    return mix


@overload(records.reserve, jit_options=_RULE_OPTIONS)
def _reserve(items: Any, count: Any) -> Any:
    def reserve(items: Any, count: Any) -> None:
        if count > len(items):
            raise IndexError("a record has run out of rows")

    return reserve


@intrinsic
def _copy_record(context: Any, target: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        size = context.get_constant(types.intp, target.size)
        cgutils.raw_memmove(builder, arguments[0], arguments[1], size, 1)
        return context.get_dummy_value()

    return types.none(target, source), generate


@overload(records.assign, jit_options=_RULE_OPTIONS)
def _assign(target: Any, source: Any) -> Any:
    def assign(target: Any, source: Any) -> None:
        _copy_record(target, source)

    return assign if target == source else None


@intrinsic
def copy_words(context: Any, target: Any, source: Any, start: Any, end: Any) -> Any:
    """`target[start:end] = source[start:end]`, which Numba would copy a word at a time."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, last = arguments[2:]
        to, of = (builder.gep(context.make_array(WORDS)(context, builder, a).data, [first]) for a in arguments[:2])
        cgutils.raw_memcpy(builder, to, of, builder.sub(last, first), WORD)
        return context.get_dummy_value()

    return types.none(WORDS, WORDS, INT, INT), generate


def record_type(cls: type[Any]) -> Any:
    return numba.from_dtype(dtype_of(cls))


def _is_worth_inlining(rule: Callable[..., Any]) -> bool:
    """Inlining the engine's small rules gains most of the speed. Inlining all takes minutes to compile."""
    return len(rule.__code__.co_code) < _SMALL_RULE and rule.__module__.startswith("planner.")


def compile_kernel(function: Any, signature: Any, source: Callable[..., Any], announce: Callable[[], None]) -> Any:
    """Compile, or load from the cache. `source` is the rule that the kernel is known by."""
    with _LOCK:
        for each in records.RULES:
            if each not in _registered:
                register_jitable(**_RULE_OPTIONS, forceinline=_is_worth_inlining(each))(each)
                _registered.add(each)
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_cache_folder(function, signature))
        try:
            with event.install_listener("numba:run_pass", _FirstPass(announce)):
                kernel = numba.njit(signature, cache=True, nogil=True, **_RULE_OPTIONS)(function)
        finally:
            numba.config.CACHE_DIR = usual
    logger().debug("kernel ready", source=source.__qualname__, cached=bool(kernel.stats.cache_hits))
    return kernel


class _FirstPass(event.Listener):  # type: ignore[misc]
    """Tells a real compile from a load, so that only a real wait is announced."""

    def __init__(self, announce: Callable[[], None]) -> None:
        self.announce: Callable[[], None] | None = announce

    def on_start(self, _: Any) -> None:
        if self.announce:
            self.announce()
        self.announce = None

    def on_end(self, _: Any) -> None:
        pass


def _cache_folder(kernel: Callable[..., Any], signature: Any) -> Path:
    root = os.environ.get("ANTAGONIST_CACHE") or user_cache_path("antagonist", appauthor=False)
    folder = Path(root) / fingerprint(
        kernel, str(signature), bool(numba.config.BOUNDSCHECK), Path(__file__).read_bytes()
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(_scratch_folder().name) / folder.name
    return folder


@cache
def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="antagonist-")
