"""Commands for a fight at the table."""

from pathlib import Path
from typing import Annotated

import typer

from planner.cli import options
from planner.errors import AntagonistError

commands = typer.Typer()


@commands.command()
def split(
    scenario: options.Source,
    max_size: Annotated[int, typer.Option(help="The most members in one skirmish.")] = 8,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each skirmish as a scenario file.")] = None,
    fights: Annotated[int, typer.Option(help="How many for each skirmish's odds. 0 leaves the odds out.")] = 200,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    policy: options.Policies = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Break a large or spread-out fight into skirmishes."""
    from planner.cli import skirmishes

    loaded = options.open_scenario(scenario, party, option, verbose)
    skirmishes.split(
        loaded, max_size, options.policies_for(loaded, policy), seed, fights, jobs, not no_study, out, as_json
    )


@commands.command()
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
    no_odds: options.NoOdds = False,
    temperament: options.Temperaments = None,
    order: options.Orders = None,
    effort: options.Effort = None,
    skill: options.Skill = None,
    seed: options.NewSeed = None,
    policy: options.Policies = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    verbose: options.Verbose = False,
) -> None:
    """Run a live fight in the terminal. Every step is saved."""
    from planner.analysis.planning.plays import with_skill
    from planner.cli import terminal
    from planner.table.shelf import Seating

    settings = (
        scenario,
        side,
        member,
        typed,
        policy,
        party,
        option,
        temperament,
        order,
        effort,
        skill,
        seed is not None,
    )
    if resume and any(settings):
        raise AntagonistError('A saved fight has its own scenario and settings. Change them in it: see its "help".')
    if resume:
        terminal.resume(resume, not no_odds, not no_study)
    elif scenario:
        loaded = options.directed(options.open_scenario(scenario, party, option, verbose), temperament, order, effort)
        loaded = with_skill(loaded, options.skill_given(skill))
        people = terminal.people_in(loaded, side or [], member or [])
        terminal.start(
            loaded,
            Seating(people, options.policies_for(loaded, policy), "typed" if typed else "rolled"),
            seed,
            not no_odds,
            not no_study,
        )
    else:
        terminal.list_saved()


@commands.command()
def skill(
    fights: Annotated[
        list[str] | None, typer.Argument(metavar="[FIGHT]...", help="Saved fights. The latest ones by default.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Estimate how well your table plays, from its saved fights."""
    from planner.cli.output import print_json, say
    from planner.table.skill import estimate_skill

    found = estimate_skill(fights or ())
    if as_json:
        print_json(found.to_json())
    else:
        say(str(found), "bold")
        say(f'To plan with it, give "--skill {found.skill:g}" to balance or night.')


@commands.command()
def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="8350 by default, or a free one if that is taken.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open the page.")] = False,
    lan: Annotated[bool, typer.Option("--lan", help="Serve phones on this network too, by secret links.")] = False,
    new_links: Annotated[bool, typer.Option("--new-links", help="Make the earlier secret links stop working.")] = False,
    no_odds: options.NoOdds = False,
    no_study: options.NoStudy = False,
    verbose: options.Verbose = False,
) -> None:
    """Run live fights in the browser."""
    from planner.cli import serving
    from planner.diagnostics import set_verbose

    set_verbose(verbose)
    serving.serve(port, not no_browser, lan, new_links, not no_odds, not no_study)
