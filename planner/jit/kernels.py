"""Kernels: rules as machine code, kept on disk. Loading one needs only LLVM, which starts far sooner than Numba."""

import ctypes
import hashlib
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from threading import RLock
from typing import Any

from llvmlite import binding

from planner.diagnostics import logger, say_once
from planner.jit.fingerprint import cache_folder, fingerprint
from planner.jit.layout import Words, dtype_of
from planner.jit.target import ENTRY, checks_bounds, processor, target_machine

Announce = Callable[[], None]

_COMPILER_SOURCES = ("compiler.py", "lowering.py", "pointers.py", "primitives.py")
_DIGEST_BYTES = hashlib.sha256().digest_size
_LOCK = RLock()


class MachineCode:
    """`arguments` are the rule's types: `int`, a record class, or `list[int]` for any run of words."""

    def __init__(self, rule: Callable[..., None], arguments: Sequence[Any], announce: Announce) -> None:
        with _LOCK:
            code = _find_or_compile(rule, arguments, announce)
            self._engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
            self._engine.add_object_file(binding.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
            self.address: int = self._engine.get_function_address(ENTRY)
        if not self.address:
            raise OSError("the compiled code did not load")
        self._call = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_int64] * (2 + len(arguments)))(self.address)

    def __call__(self, *arguments: int | Words) -> None:
        """Runs without the GIL. Numba's functions first take places for their result and their error."""
        result, error = ctypes.c_int64(), ctypes.c_int64()
        values = (each if isinstance(each, int) else each.ctypes.data for each in arguments)
        if self._call(ctypes.addressof(result), ctypes.addressof(error), *values) not in _RETURNED:
            raise IndexError("a compiled rule ran past the end of a list")


# Numba's statuses for a function that returned a value, and for one that returned None.
_RETURNED = (0, -2)


def _find_or_compile(rule: Callable[..., None], arguments: Sequence[Any], announce: Announce) -> bytes:
    path = _path_for(rule, arguments)
    code = _read(path)
    logger().debug("kernel wanted", rule=rule.__qualname__, path=str(path), cached=bool(code))
    if code:
        return code
    announce()
    with _turn_to_compile(path):
        if code := _read(path):
            return code
        from planner.jit.compiler import compile_rule

        code = compile_rule(rule, arguments)
        try:
            path.write_bytes(hashlib.sha256(code).digest() + code)
        except OSError as error:
            say_once(
                f"The compiled rules cannot be kept in {path.parent} ({error.strerror}), so every run will compile "
                "them. Set ANTAGONIST_CACHE to a folder that you can write to."
            )
    return code


def _path_for(rule: Callable[..., None], arguments: Sequence[Any]) -> Path:
    layouts = [each if each == list[int] else dtype_of(each) for each in arguments]
    sources = [Path(__file__).with_name(name).read_bytes() for name in _COMPILER_SOURCES]
    tools = (version("numba"), version("llvmlite"), sys.platform, processor(), checks_bounds())
    return cache_folder() / f"{fingerprint(rule, *layouts, *sources, *tools)}.kernel"


def _read(path: Path) -> bytes | None:
    """A file that is damaged, or still being written, counts as missing."""
    try:
        kept = path.read_bytes()
    except OSError:
        return None
    code = kept[_DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == kept[:_DIGEST_BYTES] else None


def _turn_to_compile(path: Path) -> AbstractContextManager[Any]:
    """Another process that wants the same kernel waits for this one's."""
    from filelock import FileLock

    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        return FileLock(path.with_suffix(".lock")).acquire()
    return nullcontext()
