"""`compare`: ranking builds on the same dice. A variant is written as in `Wren.composure+1, Thug.count=5`."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import combinations
from typing import Any

from planner import limits
from planner.analysis.intervals import points
from planner.analysis.planning.party import all_sheets, with_members, with_sides
from planner.analysis.planning.plays import PLAYS
from planner.analysis.planning.ratings import POOL, adjusted, figures_of
from planner.analysis.planning.results import Build, Comparison, Gap
from planner.analysis.planning.samples import Sample
from planner.analysis.planning.trials import Trials, check_fights
from planner.analysis.planning.verdicts import if_they_play
from planner.errors import AntagonistError, ScenarioError, find_name, problems_in, suggestion
from planner.files.members import read_entries, with_free_names
from planner.files.scenarios import scenario_from
from planner.files.writing import scenario_document
from planner.model.scenario import Scenario
from planner.model.sheets import BOOSTABLE, Sheet
from planner.rules.registry import lay_out
from planner.sim.study.findings import Study, pooled_studies
from planner.sim.study.runner import FULL, GLANCE, REMIX, SECOND_LOOK, SHORT
from planner.words import listed, percent, plain, stem_of

_CHANGE = re.compile(r"(?P<name>.+?)\.(?P<key>[^.=+]+?)\s*(?:(?P<by>[+-]\s*\d{1,4})|=\s*(?P<to>[\w-]+))\s*(?:,\s*|$)")
_COUNT = "count"
AS_WRITTEN = "As written"
USUAL_FIGHTS = 4000
MOST_BUILDS = 50
_FOR_NOW = 200
# A build that differs from the first in more members than this is studied afresh.
_MOST_NEWCOMERS = 2
_SEEMS_WORSE = 0.01


def varied(scenario: Scenario, written: str) -> Scenario:
    """The name of a group, such as Thug, or of a side stands for all its members."""
    rest = written.strip()
    try:
        while True:
            if not (change := _CHANGE.match(rest)):
                raise AntagonistError('Write a change like "NAME.composure+1" or "NAME.armor=2", with commas between.')
            by = int(change["by"].replace(" ", "")) if change["by"] else None
            scenario = _changed(scenario, _named(scenario, change["name"]), plain(change["key"]), by, change["to"])
            if not (rest := rest[change.end() :]):
                return scenario_from(scenario_document(scenario), "")
    except AntagonistError as error:
        raise ScenarioError(f'variant "{written[:200]}": {problem}' for problem in problems_in(error)) from None


def _named(scenario: Scenario, name: str) -> list[Sheet]:
    groups = {side.name: list(side.members) for side in scenario.sides}
    sheets = all_sheets(scenario)
    groups |= {
        stem_of(sheet.name): [each for each in sheets if stem_of(each.name) == stem_of(sheet.name)] for sheet in sheets
    }
    groups |= {sheet.name: [sheet] for sheet in sheets}
    return groups[find_name(name, groups, "member")]


def _changed(scenario: Scenario, sheets: list[Sheet], key: str, by: int | None, to: str | None) -> Scenario:
    if key != _COUNT:
        return with_members(scenario, (_sheet_with(scenario, sheet, key, by, to) for sheet in sheets))
    count = len(sheets) + by if by is not None else int(to) if to and to.isdecimal() else -1
    side = next(side for side in scenario.sides if sheets[0] in side.members)
    others = [sheet for sheet in side.members if sheet not in sheets]
    if not (0 if others else 1) <= count <= limits.MAX_MEMBERS:
        raise AntagonistError(f"A count must leave someone on {side.name}, and be at most {limits.MAX_MEMBERS}.")
    kept = [sheet for sheet in side.members if sheet not in sheets[count:]]
    more = [sheets[n % len(sheets)] for n in range(len(sheets), count)]
    return with_sides(
        scenario, {side.name: (*kept, *with_free_names(more, (each.name for each in all_sheets(scenario))))}
    )


def _sheet_with(scenario: Scenario, sheet: Sheet, key: str, by: int | None, to: str | None) -> Sheet:
    table, traits = sheet.given(), (*sheet.known_traits, *sheet.traits)
    keys = [each for each in type(sheet).model_fields if each != "name"]
    holder: dict[str, Any] = table
    if key in sheet.traits or (key in traits and key not in keys):
        holder = table.setdefault("traits", {})
        now = sheet.traits.get(key, 0)
    elif key in BOOSTABLE and by is not None and type(table.get(key)) is not int:
        # As a boost, the change adds to a value that is derived.
        if not (changed := adjusted(sheet, {key: by})):
            raise AntagonistError(f"{sheet.name} has no room for {by:+} {key}.")
        return changed
    elif key in keys:
        now = getattr(sheet, key) or figures_of(scenario, sheet).get(key, 0)
    elif key in BOOSTABLE:
        raise AntagonistError(f"{key} can only be raised or lowered, as in {sheet.name}.{key}+1.")
    else:
        raise AntagonistError(f'{sheet.name} has no "{key}". {suggestion(key, (*traits, *keys, POOL, _COUNT))}')
    if by is not None and type(now) is not int:
        raise AntagonistError(f"{key} is not a number. Set it, as in {sheet.name}.{key}=VALUE.")
    holder[key] = to if by is None else now + by
    return read_entries([table], scenario.rules)[0]


def name_builds(scenarios: Sequence[tuple[str, Scenario]], vary: Sequence[str]) -> dict[str, Scenario]:
    """Each scenario, by the name that it came with, and then each variant of the first."""
    if not 2 <= len(scenarios) + len(vary) <= MOST_BUILDS or not scenarios:
        raise AntagonistError(f"Give from 2 to {MOST_BUILDS} builds: scenarios, or one scenario and its variants.")
    if vary and len(scenarios) > 1:
        raise AntagonistError("Variants are of one scenario. Give just one, or leave the variants out.")
    first = scenarios[0][1]
    builds = [(AS_WRITTEN, first), *((each.strip(), varied(first, each)) for each in vary)] if vary else scenarios
    seen, named = Counter[str](), {}
    for name, scenario in builds:
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = scenario
    return named


def compare_builds(
    builds: dict[str, Scenario], trials_of: Callable[[Scenario], Trials], fights: int | None
) -> Comparison:
    """If a run is interrupted, the builds that were finished are ranked."""
    check_fights(fights)
    trials = {name: trials_of(scenario) for name, scenario in builds.items()}
    own: dict[str, Sample] = {}
    by_play: dict[str, dict[str, Any]] = {}
    first = next(iter(trials.values()))
    with first.until_interrupted():
        stages = len(builds) + 2
        for done, (name, each) in enumerate(trials.items()):
            each.stage(name, done, stages)
            is_a_variant = _is_a_variant(each, first)
            study = each.study(each.scenario, SHORT if is_a_variant else FULL, start=first.latest_for())
            # Plans that were made for another sheet can do badly, so a build that seems worse gets a second look.
            if is_a_variant and _score(each, study) < _score(first, first.latest_for()) - _SEEMS_WORSE:
                study = each.study(each.scenario, SECOND_LOOK)
            # While its plans may yet change, a build is fought only enough to have a figure if the run is stopped.
            own[name] = (
                each.quick(each.scenario, each.afford(_FOR_NOW))
                if study
                else each.final(each.scenario, fights, USUAL_FIGHTS)
            )
        # Every build may copy any plan that another found, and a variant leaves the first one's mix only for a clear
        # gain. So the luck of the search is not a difference.
        found = [sample.agents.study for sample in own.values()]
        for (name, each), before in zip(trials.items(), found, strict=True):
            each.stage(f"{name}, with every build's plans", stages - 2, stages)
            if before:
                start = first.latest_for() if _is_a_variant(each, first) else None
                study = each.study(each.scenario, REMIX, start=pooled_studies(start or before, found))
                own[name] = each.final(each.scenario, fights, USUAL_FIGHTS, study)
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
    return Comparison(
        **first.finding(
            own[ranked[0]], verdict + if_they_play(by_play[ranked[0]], trials[ranked[0]].play, "The best wins")
        ),
        builds=tuple(
            Build(name, scenario=trials[name].as_played(trials[name].scenario), **by_play[name]) for name in ranked
        ),
        differences=tuple(gaps),
    )


def _as_fought(scenario: Scenario) -> object:
    """Equal for builds that differ in nothing that a fight reads."""
    return lay_out(scenario).state.scene, [side.policy for side in scenario.sides]


def _score(trials: Trials, study: Study | None) -> float:
    """The party's, in the study's own fights."""
    own = study.mixes.get(trials.party[0]) if study else None
    return (own and own.score) or 0.0


def _is_a_variant(trials: Trials, first: Trials) -> bool:
    return trials is not first and len(set(_names(trials)) ^ set(_names(first))) <= _MOST_NEWCOMERS


def _names(trials: Trials) -> list[str]:
    return [sheet.name for sheet in all_sheets(trials.scenario)]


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
