"""The options that several commands share, and reading their values."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from planner.errors import AntagonistError, find_name
from planner.words import numeral, plain

if TYPE_CHECKING:
    from planner.files.scenarios import Loaded
    from planner.model.scenario import Scenario

Temperaments = Annotated[
    list[str] | None,
    typer.Option("--temperament", metavar="[WHO=]NAME", help="For a side or a member, or for the enemy. Repeatable."),
]
Orders = Annotated[
    list[str] | None,
    typer.Option(
        "--order", metavar="[SIDE=]ORDER", help='An order for the enemy, such as "never kill Ann". Repeatable.'
    ),
]
Effort = Annotated[float | None, typer.Option(help="How long master thinks. 1 by default; 2 is twice the work.")]


def _or_all_cores(jobs: int | None) -> int:
    from planner.sim.pools import all_cores

    return all_cores() if jobs is None else jobs


Source = Annotated[str, typer.Argument(metavar="SCENARIO", help="A file, or the name of a bundled encounter.")]
Party = Annotated[Path | None, typer.Option(metavar="FILE", help="A party file to put in place of the players.")]
Rulings = Annotated[
    list[str] | None, typer.Option("--option", metavar="KEY=VALUE", help="Set a rules option. Repeatable.")
]
Policies = Annotated[
    list[str] | None,
    typer.Option("--policy", metavar="[SIDE=]NAME", help="The policy for a side, or for all. Repeatable."),
]
Play = Annotated[str | None, typer.Option(metavar="expert|typical|casual", help="How well the party plays.")]
Skill = Annotated[
    str | None,
    typer.Option(
        metavar="X", help='For typical play: from 0 (casual) to 1 (expert), or "table" for what your saved fights show.'
    ),
]
NewSeed = Annotated[int | None, typer.Option("--seed", help="Repeat an earlier fight. New each time by default.")]
Seed = Annotated[int, typer.Option(help="Which dice to use.")]
Jobs = Annotated[int | None, typer.Option(callback=_or_all_cores, help="How many cores to use. All by default.")]
NoOdds = Annotated[bool, typer.Option("--no-odds", help="Never work out the odds, which spares a slow machine.")]
NoStudy = Annotated[
    bool, typer.Option("--no-study", help="Play by the default game plan, and never wait for a study of the fight.")
]
Json = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Print diagnostics on standard error.")]


def pairs(option: str, written: list[str] | None, shape: str) -> dict[str, str]:
    """Read the KEY=VALUE values of an option. Raises AntagonistError for one of another shape."""
    found = {}
    for each in written or ():
        key, equals, value = each.rpartition("=")
        if not (equals and key.strip() and value.strip()):
            raise AntagonistError(f'{option} takes {shape}, not "{each}".')
        found[key.strip()] = value.strip()
    return found


def open_with_reports(source: str, party: Path | None, rulings: list[str] | None, verbose: bool) -> "Loaded":
    """Load a scenario under the shared options, with the account of anything that it imports."""
    from planner.diagnostics import set_verbose
    from planner.files.scenarios import load_with_reports

    set_verbose(verbose)
    return load_with_reports(source, party, pairs("--option", rulings, "KEY=VALUE"))


def open_scenario(source: str, party: Path | None, rulings: list[str] | None, verbose: bool) -> "Scenario":
    """Load a scenario under the shared options."""
    return open_with_reports(source, party, rulings, verbose).scenario


def policies_for(scenario: "Scenario", written: list[str] | None) -> dict[str, str]:
    """A side's own policy outranks a bare name, in whichever order they are given."""
    bare = [each.strip() for each in written or () if "=" not in each]
    named = pairs("--policy", [each for each in written or () if "=" in each], "NAME or SIDE=NAME")
    for_all = {side.name: bare[-1] for side in scenario.sides} if bare else {}
    return for_all | {scenario.sides[scenario.side_index(side)].name: name for side, name in named.items()}


def fraction(option: str, written: str | None, shape: str) -> float | None:
    """Written as it is, or as a percentage."""
    if written is None:
        return None
    try:
        return float(numeral(written.removesuffix("%"))) / (100 if written.endswith("%") else 1)
    except ValueError:
        raise AntagonistError(f'{option} takes {shape}, not "{written}".') from None


def skill_given(written: str | None) -> float | None:
    """As a number, or as the estimate from the saved fights, which is then told on standard error."""
    if written is None or plain(written) != "table":
        return fraction("--skill", written, 'a number from 0 to 1, or "table"')
    from planner.table.skill import estimate_skill

    print(estimate := estimate_skill(), file=sys.stderr)
    return estimate.skill


def directed(
    scenario: "Scenario",
    temperaments: list[str] | None = None,
    orders: list[str] | None = None,
    effort: float | None = None,
    side: str | None = None,
) -> "Scenario":
    """What names no side is for `side`, or else for the sides that are not the players'."""
    from planner.model.scenario import direct_side, temper_member

    sides = [each.name for each in scenario.sides]
    usual = [scenario.side_index(side)] if side else [n for n, each in enumerate(scenario.sides) if not each.players]
    for who, _, name in sorted((each.rpartition("=") for each in temperaments or ()), key=lambda each: bool(each[0])):
        everyone = [*sides, *(sheet.name for each in scenario.sides for sheet in each.members)]
        if who and (who := find_name(who, everyone, "side or member")) not in sides:
            scenario = temper_member(scenario, who, name)
            continue
        for index in [sides.index(who)] if who else usual:
            scenario = direct_side(scenario, index, temperament=name)
    given: dict[int, list[str]] = {}
    for whose, _, order in (each.rpartition("=") for each in orders or ()):
        if not whose and len(usual) != 1:
            raise AntagonistError(f'Say whose order it is, as in --order "{sides[-1]}={order}".')
        given.setdefault(scenario.side_index(whose) if whose else usual[0], []).append(order)
    for index in range(len(sides)) if effort is not None else given:
        scenario = direct_side(scenario, index, given.get(index, ()), effort=effort)
    return scenario
