"""Who the party is, and scenarios that differ from one in their members."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from planner import limits
from planner.errors import AntagonistError
from planner.files.members import placed, renamed, with_free_names
from planner.files.scenarios import scenario_from
from planner.files.writing import scenario_document
from planner.model.scenario import Scenario, Side
from planner.model.sheets import Sheet, missing_ward, too_many_tags
from planner.words import stem_of

_CIRCUMSTANCES = {"at", "cover", "arrives", "surprised"}


def party_sides(scenario: Scenario) -> list[Side]:
    """The players' sides that are allied with the first of them. With no players, the first side."""
    teams = scenario.teams()
    players = [index for index, side in enumerate(scenario.sides) if side.players] or [0]
    return [scenario.sides[index] for index in players if teams[index] == teams[players[0]]]


def party_sheets(scenario: Scenario) -> list[Sheet]:
    """The sheets of the party's members."""
    return [sheet for side in party_sides(scenario) for sheet in side.members]


def party_names(scenario: Scenario) -> list[str]:
    """The names of the party's members."""
    return [sheet.name for sheet in party_sheets(scenario)]


def party_team(scenario: Scenario) -> int:
    """The number of the party's team."""
    return scenario.teams()[scenario.sides.index(party_sides(scenario)[0])]


def enemy_sides(scenario: Scenario) -> list[Side]:
    """The sides that are not on the party's team."""
    own = party_team(scenario)
    return [side for side, team in zip(scenario.sides, scenario.teams(), strict=True) if team != own]


def all_sheets(scenario: Scenario) -> list[Sheet]:
    """Every member's sheet, side by side."""
    return [sheet for side in scenario.sides for sheet in side.members]


def with_sides(scenario: Scenario, members: Mapping[str, Iterable[Sheet]]) -> Scenario:
    """With new members for the sides that are named."""
    sides = (replace(side, members=tuple(members.get(side.name, side.members))) for side in scenario.sides)
    return with_each(replace(scenario, sides=tuple(sides)), lambda sheet: sheet)


def with_each(scenario: Scenario, change: Callable[[Sheet], Sheet | None]) -> Scenario:
    """A member that is changed to None is left out, and so is a side that has nobody left."""
    sides = []
    for side in scenario.sides:
        kept = [changed for sheet in side.members if (changed := change(sheet))]
        members = tuple(each.model_copy(update={"guards": None}) if missing_ward(each, kept) else each for each in kept)
        sides += [replace(side, members=members)] if members else []
    return replace(scenario, sides=tuple(sides))


def with_members(scenario: Scenario, changed: Iterable[Sheet]) -> Scenario:
    """These take the place of the members of the same names."""
    by_name = {sheet.name: sheet for sheet in changed}
    return with_each(scenario, lambda sheet: by_name.get(sheet.name, sheet))


def seated_in(scenario: Scenario, other: Scenario) -> Scenario:
    """With the other's party in place of its own. Raises AntagonistError if that party cannot be in this fight.

    Where and when each member starts is this scenario's to say.
    """
    if scenario.rules != other.rules:
        raise AntagonistError(f'"{scenario.name}" is for {scenario.rules} rules, and the party is for {other.rules}.')
    seats, own = party_sides(scenario), {sheet.name: sheet for sheet in party_sheets(scenario)}
    party = [in_circumstances_of(sheet, own.get(sheet.name)) for sheet in party_sheets(other)]
    if start := seats[0].members[0].position:
        party = list(placed(party, start))
    homes = {sheet.name: side.name for side in seats for sheet in side.members}
    members = {
        side.name: [each for each in party if homes.get(each.name, seats[0].name) == side.name] for side in seats
    }
    seated = with_sides(scenario, members)
    return scenario_from(scenario_document(seated), f'"{scenario.name}", with the party of "{other.name}"')


def in_circumstances_of(sheet: Sheet, other: Sheet | None) -> Sheet:
    """With another's position, cover, surprise and time of arrival, or with none of those."""
    fields = type(sheet).model_fields
    keys = _CIRCUMSTANCES & (sheet.model_fields_set | (other.model_fields_set if other else set()))
    return sheet.model_copy(update={key: getattr(other, key) if other else fields[key].default for key in keys})


def can_meet(scenario: Scenario) -> bool:
    """Whether members that are each sound can be in one fight."""
    sheets = all_sheets(scenario)
    if len(sheets) > limits.MAX_MEMBERS or too_many_tags(sheets):
        return False
    return not any(any(sheet.problems_among(sheets)) for sheet in sheets)


def numbered(sheets: Sequence[Sheet], taken: Iterable[str]) -> list[Sheet]:
    """Several of one name are Thug 1, Thug 2 and so on."""
    counts = Counter(sheet.name for sheet in sheets)
    firsts = (renamed(each, f"{stem_of(each.name)} 1") if counts[each.name] > 1 else each for each in sheets)
    return with_free_names(firsts, taken)
