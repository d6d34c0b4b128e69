"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from planner.cli.options import (
    Jobs,
    Json,
    NewSeed,
    NoOdds,
    Party,
    Policies,
    Rulings,
    Seed,
    Source,
    Verbose,
    open_scenario,
    pairs,
    policies_for,
    width,
)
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


@app.command("list")
def list_(as_json: Json = False) -> None:
    """Show the bundled encounters, the stat blocks and the policies."""
    from planner.cli import catalogue

    catalogue.show(as_json)


@app.command()
def new(
    file: Annotated[Path | None, typer.Argument(help="Where to write it. Printed if left out.")] = None,
    rules: Annotated[str, typer.Option(help="The rule set.")] = "collective",
) -> None:
    """Write a commented scenario to start from."""
    from planner.cli import catalogue

    catalogue.write_starter(file, rules)


@app.command()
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


@app.command()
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
    from planner.api import run_live
    from planner.cli import narration, output

    loaded = open_scenario(scenario, party, option, verbose)
    for event in run_live(loaded, seed, policies_for(loaded, policy)):
        if as_json:
            output.print_json(event.to_json(), indent=None)
        else:
            narration.narrate(event)


@app.command()
def plan(
    scenario: Source,
    side: Annotated[str | None, typer.Option(help="Whose plan. By default, the side that is not the players.")] = None,
    successes: Annotated[int | None, typer.Option(help="What the side rolled: adds how to spend it.")] = None,
    declare: Annotated[
        list[str] | None,
        typer.Option(metavar="MEMBER=CAP", help="Pin a member to a cap, dodge or withdraw. Repeatable."),
    ] = None,
    mishaps: Annotated[int, typer.Option(help="The dramatic failures in that roll.")] = 0,
    order: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The spending order that the table rolled.")
    ] = None,
    graph: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the orders, as .svg or .png.")] = None,
    seed: Seed = 1,
    policy: Policies = None,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Say what a side should do now, and why."""
    from planner import api
    from planner.cli import narration, output

    loaded = open_scenario(scenario, party, option, verbose)
    planned = api.plan(
        loaded,
        side,
        successes=successes,
        declare=pairs("--declare", declare, "MEMBER=CAP or MEMBER=dodge"),
        mishaps=mishaps,
        order=order.split(",") if order else (),
        seed=seed,
        policies=policies_for(loaded, policy),
    )
    if graph:
        from planner.analysis.picture import draw_plan

        draw_plan(planned, graph)
    if as_json:
        output.print_json(planned.to_json())
    else:
        narration.show_plan(planned, successes)


@app.command()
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


@app.command()
def solve(
    scenario: Source,
    policy: Annotated[
        list[str] | None, typer.Option(metavar="[SIDE=]NAME", help="Hold a side to a policy, and find the best reply.")
    ] = None,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Give the exact value of a small collective fight under perfect play."""
    from planner.cli import strength

    loaded = open_scenario(scenario, party, option, verbose)
    strength.solve(loaded, policies_for(loaded, policy), as_json)


@app.command()
def arena(
    scenarios: Annotated[list[str], typer.Argument(metavar="SCENARIO...", help="Files, or bundled encounters.")],
    policy: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A policy to enter. Repeatable: fast, weakest and random by default."),
    ] = None,
    fights: Annotated[
        int | None, typer.Option(help="On each side of each scenario. As in simulate by default.")
    ] = None,
    jobs: Jobs = None,
    seed: Seed = 1,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Play policies against each other, with sides swapped and the same dice."""
    from planner.api import USUAL_ENTRANTS
    from planner.cli import strength

    loaded = [open_scenario(each, party, option, verbose) for each in scenarios]
    strength.arena(loaded, policy or list(USUAL_ENTRANTS), fights, seed, jobs, as_json)


@app.command()
def split(
    scenario: Source,
    max_size: Annotated[int, typer.Option(help="The most members in one skirmish.")] = 8,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each skirmish as a scenario file.")] = None,
    fights: Annotated[int, typer.Option(help="How many for each skirmish's odds. 0 leaves the odds out.")] = 200,
    jobs: Jobs = None,
    seed: Seed = 1,
    policy: Policies = None,
    party: Party = None,
    option: Rulings = None,
    as_json: Json = False,
    verbose: Verbose = False,
) -> None:
    """Break a large or spread-out fight into skirmishes."""
    from planner.cli import skirmishes

    loaded = open_scenario(scenario, party, option, verbose)
    skirmishes.split(loaded, max_size, policies_for(loaded, policy), seed, fights, jobs, out, as_json)


@app.command()
def play(
    scenario: Annotated[
        str | None,
        typer.Argument(metavar="[SCENARIO]", help="A file or a bundled encounter. Without one, lists saved fights."),
    ] = None,
    resume: Annotated[
        str | None, typer.Option(metavar="NAME", help='Go on with a saved fight, or with "last".')
    ] = None,
    side: Annotated[
        list[str] | None, typer.Option(help="A side that you run. The players' by default. Repeatable.")
    ] = None,
    member: Annotated[list[str] | None, typer.Option(help="A single member that you run. Repeatable.")] = None,
    typed: Annotated[bool, typer.Option("--typed", help="Roll real dice, and type the successes.")] = False,
    no_odds: NoOdds = False,
    seed: NewSeed = None,
    policy: Policies = None,
    party: Party = None,
    option: Rulings = None,
    verbose: Verbose = False,
) -> None:
    """Run a live fight in the terminal. Every step is saved."""
    from planner.cli import terminal
    from planner.table.shelf import Seating

    if resume and (scenario or side or member or typed or policy or party or option or seed is not None):
        raise AntagonistError('A saved fight has its own scenario and settings. Change them in it: see its "help".')
    if resume:
        terminal.resume(resume, not no_odds)
    elif scenario:
        loaded = open_scenario(scenario, party, option, verbose)
        people = terminal.people_in(loaded, side or [], member or [])
        terminal.start(
            loaded, Seating(people, policies_for(loaded, policy), "typed" if typed else "rolled"), seed, not no_odds
        )
    else:
        terminal.list_saved()


@app.command()
def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="8350 by default, or a free one if that is taken.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    lan: Annotated[bool, typer.Option("--lan", help="Serve phones on this network too, by secret links.")] = False,
    new_links: Annotated[bool, typer.Option("--new-links", help="Make the earlier secret links stop working.")] = False,
    no_odds: NoOdds = False,
    verbose: Verbose = False,
) -> None:
    """Run live fights in the browser."""
    from planner.cli import serving
    from planner.diagnostics import set_verbose

    set_verbose(verbose)
    serving.serve(port, not no_browser, lan, new_links, not no_odds)


def main() -> None:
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
