"""Commands that plan an encounter, or test a party."""

from pathlib import Path
from typing import Annotated, Any

import typer

from planner.cli import options
from planner.cli.commands.fights import Csv, Html

commands = typer.Typer()


def _option(metavar: str, about: str) -> Any:
    return typer.Option(metavar=metavar, help=about)


Names = list[str] | None
Fights = Annotated[int | None, _option("N", "The fights behind each main figure. More give narrower intervals.")]


@commands.command()
def balance(
    scenario: options.Source,
    win: Annotated[str | None, _option("CHANCE", "How often the party should win: 0.8 or 80%.")] = None,
    max_death: Annotated[
        str | None, _option("CHANCE", "The most risk of a character ending dead, or as good as dead.")
    ] = None,
    turns: Annotated[float | None, _option("N", "About how long it should take.")] = None,
    difficulty: Annotated[
        str | None,
        _option(
            "NAME",
            "easy (wins 95%, risk under 15%), fair (80%, 35%), hard (60%, 60%) or deadly (40%, any risk). "
            "fair if no chance is given.",
        ),
    ] = None,
    out: Annotated[Path | None, _option("FILE", "Write the balanced scenario. Never overwrites.")] = None,
    pin: Annotated[Names, _option("MEMBER", "An enemy to keep just as it is. Repeatable.")] = None,
    vary: Annotated[Names, _option("LIST", "Any of counts, pools and health. counts,pools by default.")] = None,
    blocks: Annotated[Names, _option("LIST", 'Stat blocks to draw on, such as "thug,hunter-*", or all.')] = None,
    shape: Annotated[str | None, _option("NAME", "Just one: original, boss, boss-with-minions, equals or mob.")] = None,
    max_change: Annotated[int | None, _option("N", "The largest change to a pool or Health. 4 by default.")] = None,
    max_enemies: Annotated[int | None, _option("N", "Three for each member of the party by default.")] = None,
    side: Annotated[str | None, _option("NAME", "The only enemy side to change. All of them by default.")] = None,
    play: options.Play = None,
    skill: options.Skill = None,
    fights: Fights = None,
    html: Html = None,
    csv: Csv = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    policy: options.Policies = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Fit the enemy to a target risk for the party, with typical play unless you say."""
    from planner.analysis.planning.rosters import BalanceRequest
    from planner.analysis.reports.publishing import Outputs
    from planner.cli.planning import Shared, carry_out

    target = (_chance("--win", win), _chance("--max-death", max_death), turns, difficulty)
    request = BalanceRequest(
        *target, side, pin or (), _split(vary), _split(blocks), shape, max_change, max_enemies, fights
    )
    shared = Shared(play, options.skill_given(skill), jobs, not no_study, seed, policy, party, option, as_json, verbose)
    carry_out([scenario], shared, Outputs(html, csv, out), lambda planning: planning.balance(request))


@commands.command()
def compare(
    scenarios: Annotated[list[str], typer.Argument(metavar="SCENARIO...", help="Files, or bundled encounters.")],
    vary: Annotated[
        Names, _option("CHANGES", 'A variant, such as "Wren.composure+1" or "Wren.armor=2, Thug.count+1". Repeatable.')
    ] = None,
    play: options.Play = None,
    skill: options.Skill = None,
    fights: Fights = None,
    html: Html = None,
    csv: Csv = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    policy: options.Policies = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Rank scenarios, or variants of one, on the same dice."""
    from planner.analysis.reports.publishing import Outputs
    from planner.cli.planning import Shared, carry_out

    shared = Shared(play, options.skill_given(skill), jobs, not no_study, seed, policy, party, option, as_json, verbose)
    carry_out(scenarios, shared, Outputs(html, csv), lambda planning: planning.compare(vary or (), fights))


@commands.command()
def stress(
    scenario: options.Source,
    experience: Annotated[int | None, _option("N", "For each member to spend. The cost table has a default.")] = None,
    costs: Annotated[Path | None, _option("FILE", "Your own table of experience costs.")] = None,
    new_costs: Annotated[Path | None, _option("FILE", "Only write the usual cost table, for you to edit.")] = None,
    in_a_row: Annotated[int | None, _option("N", "How many fights with no rest. 3 by default.")] = None,
    blocks: Annotated[Names, _option("LIST", "Stat blocks for the nemesis to draw on. All by default.")] = None,
    play: options.Play = None,
    skill: options.Skill = None,
    fights: Fights = None,
    html: Html = None,
    csv: Csv = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    policy: options.Policies = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Find a party's weak points, and what would mend them."""
    from planner.analysis.planning.stress import StressRequest
    from planner.analysis.reports.publishing import Outputs
    from planner.cli.planning import Shared, carry_out, write_costs

    if new_costs:
        write_costs(options.open_scenario(scenario, party, option, verbose).rules, new_costs, as_json)
        return
    asked = StressRequest(experience, costs, in_a_row, _split(blocks), fights)
    shared = Shared(play, options.skill_given(skill), jobs, not no_study, seed, policy, party, option, as_json, verbose)
    carry_out([scenario], shared, Outputs(html, csv), lambda planning: planning.stress(asked))


@commands.command()
def night(
    scenarios: Annotated[
        list[str], typer.Argument(metavar="SCENARIO...", help="The fights in order, or one night's file or name.")
    ],
    between: Annotated[
        Names,
        _option(
            "WHAT",
            'What the party does between fights, such as "feed 3, mend, rest". It takes rest, mend, feed, heal and '
            "nothing. Give it once for every gap, or once for each.",
        ),
    ] = None,
    win: Annotated[
        str | None, _option("CHANCE", "Balance the night, so that the party gets through this often.")
    ] = None,
    out: Annotated[Path | None, _option("FOLDER", "Write the balanced fights. Never overwrites.")] = None,
    play: options.Play = None,
    skill: options.Skill = None,
    fights: Annotated[int | None, _option("N", "How many times to play the night. 3,000 by default.")] = None,
    html: Html = None,
    csv: Csv = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 1,
    policy: options.Policies = None,
    no_study: options.NoStudy = False,
    party: options.Party = None,
    option: options.Rulings = None,
    as_json: options.Json = False,
    verbose: options.Verbose = False,
) -> None:
    """Run one party through several fights in a row, with typical play unless you say."""
    from planner.analysis.planning.night import NightRequest
    from planner.analysis.reports.publishing import Outputs
    from planner.cli.planning import Shared, carry_out
    from planner.files.nights import fights_of

    sources, gaps = fights_of(scenarios, between or ())
    asked = NightRequest(gaps, _chance("--win", win), fights)
    shared = Shared(play, options.skill_given(skill), jobs, not no_study, seed, policy, party, option, as_json, verbose)
    carry_out(list(map(str, sources)), shared, Outputs(html, csv, folder=out), lambda planning: planning.night(asked))


def _chance(option: str, written: str | None) -> float | None:
    return options.fraction(option, written, "a chance such as 0.8 or 80%")


def _split(written: Names) -> list[str]:
    return [name.strip() for each in written or () for name in each.split(",") if name.strip()]
