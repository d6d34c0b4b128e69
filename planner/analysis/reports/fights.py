"""The parts of a report that are about one fight: its odds, its risks, its length, and two fights told in full."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from planner.analysis.planning.party import party_sides
from planner.analysis.planning.plays import PLAYS, skill_in
from planner.analysis.planning.samples import PartyOdds, Sample
from planner.analysis.planning.trials import Trials
from planner.analysis.planning.verdicts import cost_of, if_they_play, risk_of
from planner.analysis.reports.parts import (
    Chance,
    Report,
    Section,
    about_play,
    basis_of,
    death_of,
    played_by,
    put_out_of,
    win_of,
)
from planner.analysis.results import cut_off_note
from planner.core.events import Event
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, play_out
from planner.sim.study.budgets import SHORT
from planner.words import percent

_MOST_LINES = 8
_MOST_COLUMNS = 30
_OTHER_PLAY_FIGHTS = 2000


@dataclass(frozen=True)
class ToldFight:
    heading: str
    number: int
    """As `run --fight` counts, from 1."""
    events: list[Event]


def odds_report(trials: Trials, sample: Sample) -> Report:
    """For `simulate`, with the other kinds of play beside the one that was asked for."""
    own = sample.party_odds()
    odds: dict[str, PartyOdds | None] = dict.fromkeys(PLAYS) | {trials.play: own}
    if sample.odds.stopped_by != "interrupt":
        with trials.until_interrupted():
            odds = trials.by_play(sample, min(len(sample), _OTHER_PLAY_FIGHTS), SHORT)
    party = party_sides(sample.scenario)[0].name
    (low, high), win = sample.odds.sides[party].interval, sample.odds.sides[party].win
    verdict = (
        f"The party ({party}) wins {percent(win)} of the time ({percent(low)} to {percent(high)}) with {trials.play} "
        f"play.{if_they_play(odds, trials.play)} {risk_of(own)} {cost_of(own)}{cut_off_note(sample.odds.cut_off)}"
    )
    return Report(sample.odds.scenario, verdict, [by_play(odds, skill_in(sample.scenario))], sample)


def by_play(odds: Mapping[str, PartyOdds | None], skill: float) -> Section:
    """The section that sets the kinds of play side by side."""
    known = {play: each for play in PLAYS if (each := odds[play])}
    return Section(
        "If they play better or worse",
        about_play(skill),
        ("Play", "Wins", "Someone is out", "Loses a character", "Turns", "Rolls", "Costs"),
        [
            (
                play.title(),
                win_of(each),
                put_out_of(each),
                death_of(each),
                each.turns,
                round(each.rolls),
                str(each.cost),
            )
            for play, each in known.items()
        ],
        bars="Wins",
        basis=basis_of(*known.values()),
    )


def fight_sections(sample: Sample) -> list[Section]:
    """The sections that describe one sample of fights."""
    odds = sample.odds
    basis = f"{odds.fights:,} fights with {played_by(odds.policies)}.{cut_off_note(odds.cut_off)}"
    outcomes = [(f"Win for {name}", Chance(side.win, side.interval)) for name, side in odds.sides.items()]
    outcomes += [("Mutual", Chance(odds.mutual, odds.mutual_interval))]
    outcomes += [("Stalemate", Chance(odds.stalemate, odds.stalemate_interval))]
    risks = [
        (name, each.side, Chance(each.down, each.down_interval), Chance(each.dead), Chance(each.as_good_as_dead))
        for name, each in odds.members.items()
    ]
    low, high = odds.turns.middle_80
    return [
        Section("The odds", "", ("Outcome", "Chance"), outcomes, bars="Chance", basis=basis),
        Section(
            "Each member's risk",
            "As good as dead is down, on a side that lost.",
            ("Member", "Side", "Down or dead", "Dead", "As good as dead"),
            risks,
            bars="Down or dead",
            basis=basis,
        ),
        Section(
            "The fight's length",
            f"It takes {odds.turns.mean:.1f} turns on average, and four in five take {low} to {high}.",
            ("Turns", "Share of fights"),
            _lengths(sample),
            chart="columns",
            basis=basis_of(sample.party_odds()),
        ),
        _survival(sample),
    ]


def told_fights(sample: Sample) -> list[ToldFight]:
    """A typical fight has the likelier result, with its usual losses and length. The worst is the party's."""
    usual = sample.won == (sample.won.mean() >= 0.5)
    down, felled = (sample.is_down[:, among].sum(axis=1) for among in (sample.in_party, ~sample.in_party))
    oddness = [abs(each - np.median(each[usual])) for each in (sample.turns, down, sample.losses)]
    chosen = {
        "A typical fight": np.lexsort((*oddness, ~usual))[0],
        "The worst fight": np.lexsort((sample.turns, felled, -down, sample.won, -sample.losses))[0],
    }
    return [ToldFight(heading, int(place) + 1, _replayed(sample, int(place))) for heading, place in chosen.items()]


def _replayed(sample: Sample, place: int) -> list[Event]:
    agents = Agents(sample.scenario, sample.agents.chosen, "").studied(sample.agents.study)
    fight = lay_out(sample.scenario, sample.odds.seed, place)
    if sample.arrivals:
        sample.arrivals.put_in(fight, place)
    return list(play_out(fight, agents, explain=False))


def _lengths(sample: Sample) -> list[tuple[str | int, Chance]]:
    """Long fights are counted several turns to a column."""
    first, last = int(sample.turns.min()), int(sample.turns.max())
    step = (last - first) // _MOST_COLUMNS + 1
    counts = np.bincount((sample.turns - first) // step)
    starts = range(first, last + 1, step)
    return [
        (start if step == 1 else f"{start} to {start + step - 1}", Chance(int(count) / len(sample)))
        for start, count in zip(starts, counts, strict=True)
    ]


def _survival(sample: Sample) -> Section:
    """A line for each member of the party and one for each other side, or just for the sides if that is too many."""
    members = sample.odds.members
    lines = [
        name if is_own else each.side for (name, each), is_own in zip(members.items(), sample.in_party, strict=True)
    ]
    if len(set(lines)) > _MOST_LINES:
        lines = [each.side for each in members.values()]
    names, dropped_on = list(dict.fromkeys(lines)), np.where(sample.is_down, sample.left_on, np.inf)
    columns = [dropped_on[:, [line == name for line in lines]] for name in names]
    turns = range(max(int(np.quantile(sample.turns, 0.99)), 1) + 1)
    return Section(
        "Survival by turn",
        "The chance of being neither down nor dead at the end of each turn. For a side, the share of its members.",
        ("Turn", *names),
        [(turn, *(Chance(float((each > turn).mean())) for each in columns)) for turn in turns],
        chart="lines",
        basis=basis_of(sample.party_odds()),
    )
