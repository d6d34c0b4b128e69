"""`solve` and `arena`: how good a side, or a policy, is."""

from planner.analysis.arena import hold_arena
from planner.analysis.odds import Odds
from planner.analysis.simulation import simulate_odds
from planner.analysis.solving import PERFECT, solve_exactly
from planner.cli.output import print_json, provenance, say, table
from planner.cli.progress import ProgressBar
from planner.rules.scenario import Scenario
from planner.sim.playing import Cast, check_seed


def solve(scenario: Scenario, policies: dict[str, str], as_json: bool) -> None:
    watcher = ProgressBar("Solving")
    with watcher.bar:
        solved = solve_exactly(scenario, policies, watcher.progress)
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


def arena(
    scenarios: list[Scenario], policies: list[str], fights: int | None, seed: int, jobs: int | None, as_json: bool
) -> None:
    watcher = ProgressBar()

    def simulate(scenario: Scenario, cast: Cast) -> Odds:
        return simulate_odds(scenario, cast, check_seed(seed), fights, None, jobs, watcher)

    with watcher.bar:
        held = hold_arena(scenarios, policies, seed, simulate)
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
    say("Each policy took both sides. A win counts as 100%, and a mutual result or a stalemate as 50%.")
    say(f"Seed {seed}. Antagonist {held.version}.", "dim")
