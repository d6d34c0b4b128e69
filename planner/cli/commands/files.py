"""Commands that list, write and check files."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli.options import (
    Json,
    Party,
    Rulings,
    Source,
    Verbose,
    open_scenario,
)

commands = typer.Typer()


@commands.command("list")
def list_(as_json: Json = False) -> None:
    """Show the bundled encounters, the stat blocks and the policies."""
    from planner.cli import catalogue

    catalogue.show(as_json)


@commands.command()
def new(
    file: Annotated[Path | None, typer.Argument(help="Where to write it. Printed if left out.")] = None,
    rules: Annotated[str, typer.Option(help="The rule set.")] = "collective",
) -> None:
    """Write a commented scenario to start from."""
    from planner.cli import catalogue

    catalogue.write_starter(file, rules)


@commands.command()
def check(
    scenario: Source,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Check a scenario, and show what its sheets come to."""
    from planner.cli import sheets

    sheets.show(open_scenario(scenario, party, option, verbose), as_json)
