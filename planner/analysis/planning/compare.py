"""`compare`: ranking builds on the same dice."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

from planner.analysis.intervals import points
from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.results import Build, Comparison, Gap
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.shared_plans import SharedPlans, is_a_variant
from planner.analysis.planning.trials import Trials, check_fights
from planner.analysis.planning.verdicts import if_they_play
from planner.model.scenario import Scenario
from planner.rules.registry import lay_out
from planner.sim.study.budgets import FULL, GLANCE, SHORT
from planner.words import listed, percent

USUAL_FIGHTS = 4000
_FOR_NOW = 200


def compare_builds(
    builds: dict[str, Scenario], trials_of: Callable[[Scenario], Trials], fights: int | None
) -> Comparison:
    """If a run is interrupted, the builds that were finished are ranked."""
    check_fights(fights)
    trials = {name: trials_of(scenario) for name, scenario in builds.items()}
    own: dict[str, Sample] = {}
    by_play: dict[str, dict[str, Any]] = {}
    first, caveat = next(iter(trials.values())), ""
    with first.until_interrupted():
        stages = len(builds) + 2
        for done, (name, each) in enumerate(trials.items()):
            each.stage(name, done, stages)
            study = each.study(each.scenario, SHORT if is_a_variant(each, first) else FULL, start=first.latest_for())
            # While its plans may yet change, a build is fought only enough to have a figure if the run is stopped.
            own[name] = (
                each.quick(each.scenario, each.afford(_FOR_NOW))
                if study
                else each.final(each.scenario, fights, USUAL_FIGHTS)
            )
        caveat = SharedPlans(trials, own, fights, USUAL_FIGHTS, (stages - 2, stages)).share()
        for name, each in trials.items():
            each.stage(f"{name}, with other kinds of play", stages - 1, stages)
            each.latest = first.latest
            by_play[name] = each.by_play(own[name], max(len(own[name]) // 4, 1), GLANCE if each is first else None)
    if not own:
        raise KeyboardInterrupt
    by_play = {name: dict.fromkeys(PLAYS) | {trials[name].play: own[name].party_odds()} for name in own} | by_play
    ranked, fought = (
        sorted(own, key=lambda name: -own[name].won.mean()),
        {name: _as_fought(builds[name]) for name in own},
    )
    gaps = [
        Gap(**asdict(own[b].against(own[a])), build=b, against=a, reaches_nothing=fought[a] == fought[b])
        for a, b in combinations(own, 2)
    ]
    idle = [gap.build for gap in gaps if gap.reaches_nothing and gap.against == next(iter(own))]
    verdict = _verdict([name for name in ranked if name not in idle], idle, own)
    verdict += if_they_play(by_play[ranked[0]], trials[ranked[0]].play, "The best wins") + caveat
    return Comparison(
        **first.finding(own[ranked[0]], verdict),
        builds=tuple(
            Build(name, scenario=trials[name].as_played(trials[name].scenario), **by_play[name]) for name in ranked
        ),
        differences=tuple(gaps),
    )


def _as_fought(scenario: Scenario) -> object:
    """Equal for builds that differ in nothing that a fight reads."""
    return lay_out(scenario).state.scene, [side.policy for side in scenario.sides]


def _verdict(ranked: Sequence[str], idle: Sequence[str], samples: dict[str, Sample]) -> str:
    """`idle` builds are the first one over again."""
    if not idle:
        return _ranking(ranked, samples)
    names = listed(f'"{name}"' for name in idle)
    rest = (
        _ranking(ranked, samples) if ranked[1:] else f"The party wins {percent(samples[ranked[0]].party_odds().win)}."
    )
    return f"{names} {'reach' if idle[1:] else 'reaches'} nothing: no pool, figure or power changes. {rest}"


def _ranking(ranked: Sequence[str], samples: dict[str, Sample]) -> str:
    best, *rest = ranked
    wins = percent(samples[best].party_odds().win)
    if not rest:
        return f'Stopped early, with nothing to compare: the party wins {wins} in "{best}".'
    leads = {name: samples[best].against(samples[name]) for name in rest}
    if level := [name for name in rest if not leads[name].is_clear]:
        low, high = leads[level[0]].interval
        names = listed(f'"{name}"' for name in (best, *level))
        return (
            f"{len(samples[best]):,} fights cannot tell apart {names}"
            f"{' at the top' * (len(level) < len(rest))}: the first wins {wins}, "
            f"and its lead over the second is between {points(low)} and {points(high)} points."
        )
    low, high = leads[rest[0]].interval
    return (
        f'"{best}" is best: the party wins {wins}, which is {100 * leads[rest[0]].change:.1f} points more than in '
        f'"{rest[0]}" ({100 * low:.1f} to {100 * high:.1f}).'
    )
