"""What a sheet says that no fight reads."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from planner.model.powers import unknown_powers, written_by_hand
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Boost, Sheet
from planner.rules.common.fight import AnyFight
from planner.rules.registry import lay_out
from planner.words import listed, plain, title


def alone(scenario: Scenario, sheet: Sheet) -> AnyFight:
    """A fight of one, to read the member's record or derived values from."""
    return lay_out(replace(scenario, sides=(Side("", (sheet,)),)))


def record_of(scenario: Scenario, sheet: Sheet) -> Any:
    """All that a fight knows of a member. Two sheets with equal records fight alike."""
    return alone(scenario, sheet).state.scene.members[0]


def is_stood_for(sheet: Sheet, trait: str) -> bool:
    """Whether an action or a boost that was written by hand stands for a Discipline, by its name or a power's."""
    names = {plain(power.name) for power in sheet.catalogue if power.discipline == trait}
    return bool(written_by_hand(sheet) & {trait, *names})


def idle_parts(scenario: Scenario, sheet: Sheet) -> Iterator[str]:
    """A sentence for each power, dot, boost and key of a sheet that does nothing in a fight, or does only part."""
    for power in (power for power in sheet.grant.powers if power.not_modelled):
        yield f"Not modelled in {power.name}: {power.not_modelled}"
    for name, why in sheet.grant.withheld.items():
        yield f"It cannot use {name}, since {why}."
    for name, why in sheet.past_its_limit().items():
        yield f"It can never use {name}, because {why}."
    if unknown := unknown_powers(sheet):
        yield f"No power file is called {listed(unknown, 'or')}, so that does nothing."
    yield from _idle_dots(scenario, sheet)
    yield from idle_boosts(scenario, sheet)
    if keys := list(map(title, sheet.descriptive_keys)):
        yield f"Kept, with no effect on a fight: {listed(keys)}."


def _idle_dots(scenario: Scenario, sheet: Sheet) -> Iterator[str]:
    for name, dots in sheet.traits.items():
        if dots and name in sheet.disciplines and not is_stood_for(sheet, name):
            ratings = (sheet.model_copy(update={"traits": sheet.traits | {name: each}}) for each in range(dots + 1))
            records = [record_of(scenario, each) for each in ratings]
            # A power that is listed by name stays when its dot is taken away.
            earned = {power.needed.get(name) for power in sheet.grant.powers if sheet.powers}
            idle = [str(dot) for dot in range(1, dots + 1) if records[dot] == records[dot - 1] and dot not in earned]
            if len(idle) == dots:
                yield f"{title(name)} {dots} does nothing in a fight."
            elif idle:
                yield f"{title(name)} gains nothing in a fight from {'dots' if idle[1:] else 'dot'} {listed(idle)}."


def idle_boosts(scenario: Scenario, sheet: Sheet) -> Iterator[str]:
    """A sentence for each boost that changes no pool and no figure."""
    if not (adding := [boost for boost in sheet.all_boosts if boost.adds and not boost.claws]):
        return
    switched = dict(zip((each.name for each in sheet.paid_boosts), record_of(scenario, sheet).boosts, strict=False))
    for boost in adding:
        if not (_changes_the_sheet(scenario, sheet, boost) if boost.always_on else any(switched[boost.name].adds)):
            yield f"{boost.name} adds to {listed(map(title, boost.adds))}, which reaches no pool and no figure."


def _changes_the_sheet(scenario: Scenario, sheet: Sheet, boost: Boost) -> bool:
    """A boost that is always on has no record of its own, so the member is laid out with it and without."""
    own = tuple(boost.model_copy(update={"adds": {}}) if each is boost else each for each in sheet.all_boosts)
    keys = {"actions": sheet.usable_actions, "resources": sheet.own_resources, "powers": ()}
    with_it, without = (sheet.model_copy(update=keys | {"boosts": each}) for each in (sheet.all_boosts, own))
    return bool(record_of(scenario, with_it) != record_of(scenario, without))
