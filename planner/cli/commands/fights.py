"""Commands that fight a scenario, once or many times."""

from typing import Annotated

import typer

from planner.cli.options import (
    Jobs,
    Json,
    NewSeed,
    Party,
    Policies,
    Rulings,
    Seed,
    Source,
    Verbose,
    open_scenario,
    policies_for,
    width,
)

commands = typer.Typer()


@commands.command()
def run(
    scenario: Source,
    seed: NewSeed = None,
    policy: Policies = None,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Play one whole fight and narrate it, with reasons."""
    from planner.api.fights import run_live
    from planner.cli import narration, output

    loaded = open_scenario(scenario, party, option, verbose)
    for event in run_live(loaded, seed, policies_for(loaded, policy)):
        if as_json:
            output.print_json(event.to_json(), indent=None)
        else:
            narration.narrate(event)


@commands.command()
def simulate(
    scenario: Source,
    fights: Annotated[int | None, typer.Option(help="How many. 10,000 by default, or 200 with a slow policy.")] = None,
    precision: Annotated[
        str | None,
        typer.Option(metavar="WIDTH", help="Stop once every outcome's interval is this narrow: 0.02 or 2%."),
    ] = None,
    jobs: Jobs = None,
    seed: Seed = 1,
    policy: Policies = None,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Fight a scenario many times, and give the odds."""
    from planner.cli import odds

    loaded = open_scenario(scenario, party, option, verbose)
    odds.simulate(loaded, policies_for(loaded, policy), seed, fights, width(precision), jobs, as_json)
