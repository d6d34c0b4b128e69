"""Commands that fight a scenario, once or many times."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from planner.cli import options

commands = typer.Typer()

Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a report, as one page with charts.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report's tables, for a spreadsheet.")]


@commands.command()
def run(
    scenario: options.Source,
    seed: options.NewSeed = None,
    fight: Annotated[
        int | None, typer.Option(metavar="K", help="Replay fight K of simulate, with its usual seed and policy.")
    ] = None,
    policy: options.Policies = None,
    play: options.Play = None,
    skill: options.Skill = None,
    temperament: options.Temperaments = None,
    order: options.Orders = None,
    effort: options.Effort = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Play one whole fight and narrate it, with reasons."""
    from planner.analysis.planning.plays import played_as
    from planner.api.fights import run_live
    from planner.cli import narration, output, sheets
    from planner.cli.progress import watched

    written, reports = options.open_with_reports(scenario, party, option, verbose)
    loaded = played_as(options.directed(written, temperament, order, effort), play, options.skill_given(skill))
    with watched(None, not no_study) as runner:
        events = run_live(loaded, seed, options.policies_for(loaded, policy), fight, runner)
        start = next(events)
    for event in chain([start], events):
        if as_json:
            output.print_json(event.to_json(), indent=None)
        else:
            narration.narrate(event)
            if event.type == "start":
                sheets.show_reports(reports)


@commands.command()
def simulate(
    scenario: options.Source,
    fights: Annotated[int | None, typer.Option(help="How many. 10,000 by default, or 200 with a slow policy.")] = None,
    precision: Annotated[
        str | None, typer.Option(metavar="WIDTH", help="Stop once every outcome's interval is this narrow: 0.02 or 2%.")
    ] = None,
    html: Html = None,
    csv: Csv = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    policy: options.Policies = None,
    play: options.Play = None,
    skill: options.Skill = None,
    temperament: options.Temperaments = None,
    order: options.Orders = None,
    effort: options.Effort = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Fight a scenario many times, and give the odds."""
    from planner.analysis.planning.plays import played_as
    from planner.analysis.planning.ratings import left_out, not_modelled
    from planner.api.fights import odds_with_reports
    from planner.cli import output, results
    from planner.cli.progress import watched
    from planner.files.scenarios import Loaded

    written, reports = options.open_with_reports(scenario, party, option, verbose)
    level = options.skill_given(skill)
    loaded = played_as(options.directed(written, temperament, order, effort), play, level)
    policies, wanted = (
        options.policies_for(loaded, policy),
        options.fraction("--precision", precision, "a width such as 0.02 or 2%"),
    )
    named = (scenario, Loaded(loaded, reports))
    with watched(jobs, not no_study) as runner:
        loading: dict[str, object] = {
            "party": party,
            "option": option,
            "temperament": temperament,
            "order": order,
            "effort": effort,
        }
        loading |= {"play": play, "skill": level}
        found = odds_with_reports(named, fights, wanted, seed, policies, runner, html, csv, loading)
    if as_json:
        output.print_json(found.to_json())
    else:
        results.show_odds(found, not_modelled(loaded) | left_out(reports), (html, csv))
