"""Diagnostics, on standard error and only when asked for. What happens in a fight is told by events."""

import logging
import sys
from functools import cache
from typing import Any

_level = logging.WARNING


def set_verbose(verbose: bool) -> None:
    global _level
    _level = logging.DEBUG if verbose else logging.WARNING


def logger() -> Any:
    """A logger of our own, so that a host program's structlog settings are left alone."""
    import structlog

    return structlog.wrap_logger(
        structlog.PrintLogger(sys.stderr),
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.LogfmtRenderer(key_order=["event"]),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(_level),
    )


COMPILING = "Compiling the rules. This happens once, and takes a minute or two."


@cache
def announce_compiling() -> None:
    """Once in a run, however many kernels there are to wait for."""
    print(COMPILING, file=sys.stderr)
