"""The results of `simulate`, `solve` and `arena`, as tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from planner import words
from planner.analysis.arena import hold_arena
from planner.analysis.results import Interval, Odds, cut_off_note
from planner.cli.output import print_json, provenance, say, say_game_plans, say_written, table
from planner.cli.progress import watched
from planner.core.events import how_settled
from planner.model.scenario import Scenario
from planner.words import percent


def between(interval: Interval) -> str:
    """An interval of chances, in words."""
    return f"{percent(interval[0])} to {percent(interval[1])}"


def show_odds(odds: Odds, unread: Mapping[str, Sequence[str]], written: Sequence[Path | None]) -> None:
    """Print the result of `simulate`."""
    stopped = ", stopped early" if odds.stopped_by == "interrupt" else ""
    say(f"{odds.scenario}: {odds.fights:,} {'fight' if odds.fights == 1 else 'fights'}{stopped}", "bold")
    outcomes = [(f"Win for {name}", percent(side.win), between(side.interval)) for name, side in odds.sides.items()]
    outcomes.append(("Mutual", percent(odds.mutual), between(odds.mutual_interval)))
    outcomes.append(("Stalemate", percent(odds.stalemate), between(odds.stalemate_interval)))
    say()
    table(("Outcome", "Chance", "95% interval"), outcomes, right=("Chance",))
    say()
    risks = ("Down or dead", "Dead", "As good as dead")
    rows = [(name, m.side, *map(percent, (m.down, m.dead, m.as_good_as_dead))) for name, m in odds.members.items()]
    table(("Member", "Side", *risks), rows, right=risks)
    say()
    costs = [(name, percent(side.put_out), str(side.cost)) for name, side in odds.sides.items()]
    table(("Side", "Someone is out", "A fight costs it"), costs, right=("Someone is out",))
    say()
    low, high = odds.turns.middle_80
    length = f"A fight takes {odds.turns.mean:.1f} turns on average; four in five take {low} to {high}."
    say(f"{length} It has about {words.counted(round(odds.rolls), 'roll')}." + cut_off_note(odds.cut_off))
    say_game_plans(odds.study.plans if odds.study else {})
    say(how_settled(odds.study))
    if unread:
        say(f"Not modelled: {'; '.join(f'{words.listed(traits)} ({name})' for name, traits in unread.items())}.")
    say_written(*written)
    provenance(odds.seed, odds.policies, odds.options, odds.version)


def show_solved(scenario: Scenario, policies: dict[str, str], studies: bool, as_json: bool) -> None:
    """Solve a scenario exactly, and print its value."""
    from planner.analysis.solving import PERFECT, solve_exactly  # OR-Tools is slow to load

    with watched(None, studies, "Solving") as runner:
        solved = solve_exactly(scenario, policies, runner)
    if as_json:
        print_json(solved.to_json())
        return
    say(f"{solved.scenario}: solved in {solved.states:,} states", "bold")
    say()
    is_a_reply = set(solved.policies.values()) != {PERFECT}
    plays = {
        side: "the best reply" if is_a_reply and name == PERFECT else name for side, name in solved.policies.items()
    }
    table(
        ("Side", "Plays", "Value"),
        ((side, plays[side], f"{value:.2%}") for side, value in solved.value.items()),
        ("Value",),
    )
    say()
    say("A win counts as 100%, and a mutual result or a stalemate as 50%. The turn limit is ignored.")
    provenance(None, solved.policies, solved.options, solved.version)


def show_arena(
    scenarios: list[Scenario],
    policies: list[str],
    fights: int | None,
    seed: int,
    jobs: int | None,
    studies: bool,
    as_json: bool,
) -> None:
    """Play the policies against each other, and print their scores."""
    with watched(jobs, studies) as runner:
        held = hold_arena(scenarios, policies, seed, fights, runner)
    if as_json:
        print_json(held.to_json())
        return
    rows = [
        (
            m.policy,
            m.against,
            m.scenario or "All",
            f"{m.value:.1%}",
            "{:.1%} to {:.1%}".format(*m.interval),
            f"{m.fights:,}",
        )
        for m in held.matches
    ]
    table(("Policy", "Against", "Scenario", "Value", "95% interval", "Fights"), rows, ("Value", "Fights"))
    say()
    cut_off = cut_off_note(max((match.cut_off for match in held.matches), default=0), "up to ")
    say(f"Each policy took both sides. A win counts as 100%, and a mutual result or a stalemate as 50%.{cut_off}")
    say(f"Seed {seed}. Antagonist {held.version}.", "dim")
