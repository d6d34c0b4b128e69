"""The report of `night`."""

from collections.abc import Iterator

from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.results import Encounter, Night, NightOdds, Standing
from planner.analysis.planning.samples import PartyOdds
from planner.analysis.reports.findings import missed
from planner.analysis.reports.parts import Cell, Chance, Report, Section, about_play, basis_of, put_out_of, win_of
from planner.files.library import file_stem
from planner.model.scenario import Scenario
from planner.words import listed


def night_report(found: Night) -> Report:
    """The report of what `night` found."""
    fought = [(each, odds) for each in found.encounters if (odds := getattr(each, found.play))]
    sections = [_fight_by_fight(found, fought), *_rosters(found), *_arrivals(found), _costs(fought), _by_play(found)]
    worst = f"{found._sample.scenario.name}, as the party comes to it"
    return Report(f"A night for {found.party}", found.verdict, sections, found._sample, worst, night_files(found))


def night_files(found: Night) -> dict[str, Scenario]:
    """Each encounter that was balanced, by the name of its file."""
    encounters = enumerate(found.encounters if found.target else (), 1)
    return {
        f"{number}-{file_stem(each.name).removeprefix(f'{number}-')}.toml": each.scenario for number, each in encounters
    }


def _fight_by_fight(found: Night, fought: list[tuple[Encounter, PartyOdds]]) -> Section:
    unreached = [f'"{each.name}"' for each in found.encounters[len(fought) :]]
    return Section(
        "Where the night goes wrong",
        "A night ends at the first fight that the party does not win. Its chance in a fight is for the nights on which "
        "it gets that far." + f" No night got as far as {listed(unreached, 'or')}." * bool(unreached),
        ("Fight", "Gets there", "Wins it", "Someone is out", "Night ends here"),
        [
            (each.name, Chance(each.reach), win_of(odds), put_out_of(odds), Chance(each.ends_here))
            for each, odds in fought
        ],
        bars="Wins it",
        basis=basis_of(*(odds for _, odds in fought[:1])).replace(" fights with ", " nights with ", 1),
    )


def _rosters(found: Night) -> Iterator[Section]:
    if found.target:
        yield Section(
            "The enemy in each fight",
            "Each keeps its cast, and is fitted to the party as it arrives. Later fights take more of the risk.",
            ("Fight", "Enemies", "Misses"),
            [(each.name, listed(each.roster), missed(each.misses)) for each in found.encounters],
        )


def _arrivals(found: Night) -> Iterator[Section]:
    for each in (each for each in found.encounters[1:] if each.party):
        stores = list(dict.fromkeys(store for member in each.party.values() for store in member.fresh))
        yield Section(
            f"The party as it reaches {each.name}",
            f"This is what each has left on average, {f'after: {each.before}' if each.before else 'with no rest'}.",
            ("Member", "Already out", *stores),
            [(name, Chance(own.out), *(_left(own, store) for store in stores)) for name, own in each.party.items()],
        )


def _left(standing: Standing, store: str) -> Cell:
    if store not in standing.fresh:
        return None
    left, fresh = standing.left[store], standing.fresh[store]
    return f"{left:.1f}, from {fresh}" if round(left, 1) != fresh else str(fresh)


def _costs(fought: list[tuple[Encounter, PartyOdds]]) -> Section:
    return Section(
        "What each fight takes",
        "These are averages, and the costs are for the whole party.",
        ("Fight", "Turns", "Rolls", "Costs"),
        [(each.name, odds.turns, round(odds.rolls), str(odds.cost)) for each, odds in fought],
    )


def _by_play(found: Night) -> Section:
    odds: dict[str, NightOdds] = {play: getattr(found, play) for play in PLAYS}
    return Section(
        "If they play better or worse",
        about_play(found.skill),
        ("Play", "Gets through", "Loses a character", "Nights"),
        [
            (play.title(), Chance(each.win, each.interval), Chance(each.death, each.death_interval), f"{each.runs:,}")
            for play, each in odds.items()
        ],
        bars="Gets through",
    )
