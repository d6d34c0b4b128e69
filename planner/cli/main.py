"""The `antagonist` command."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from planner.cli.commands import fights, files, minds, planning, table
from planner.errors import AntagonistError
from planner.version import __version__

BAD_INPUT = 2

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"antagonist {__version__}")
        raise typer.Exit


@app.callback()
def antagonist(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """An AI opponent and encounter planner for World of Darkness combat.

    Start with "antagonist serve", or "antagonist run street-brawl".
    """


for topic in (files, fights, planning, minds, table):
    app.add_typer(topic.commands)


def main() -> None:
    # No array here is large enough to share out, and idle threads would spin as NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Or the last collection goes through all that Numba and the solver have made, only to exit.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        # A name that an old console cannot show must not stop a fight.
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except AntagonistError as error:
        from planner.cli.output import complain

        complain(error)
        sys.exit(BAD_INPUT)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
