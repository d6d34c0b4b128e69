"""The data that planning takes from each rule set: its standard enemies, and what experience buys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TypeVar

from planner.analysis.planning.ratings import ratings_of
from planner.errors import AntagonistError, ScenarioError, suggestion
from planner.files.documents import read_document
from planner.files.library import planning_folder, slug, stat_blocks
from planner.files.members import read_entries
from planner.files.tables import Place, read_table
from planner.keys import Name, Positive, Rating, Stock, Tag, TomlTable
from planner.model.sheets import Sheet
from planner.rules.registry import find_rule_set

Model = TypeVar("Model", bound=TomlTable)
ANYONE = "anyone"


class Foe(TomlTable):
    shape: Name
    temperament: Tag
    use: Name
    leader: Name | None = None


class Standards(TomlTable):
    pools: tuple[Tag, ...]
    """What `balance` changes when it changes pools, as a boost would name it."""
    raised_by: dict[Tag, tuple[Tag, ...]]
    """For Health, and each of those but the pool itself, the traits that it is derived from."""
    gauntlet: tuple[Foe, ...]


class Price(TomlTable):
    """The dot that makes a rating N costs `flat` + `times` × N."""

    traits: tuple[Tag, ...]
    times: Stock = 0
    flat: Stock = 0
    free: Rating = 0
    most: Positive = 5
    open_to: tuple[Tag, ...] = ()

    def of_dots(self, start: int, end: int) -> int:
        """The experience that raising a rating from `start` to `end` costs."""
        return sum(self.flat + self.times * rating for rating in range(max(start, self.free) + 1, end + 1))


class _CostTable(TomlTable):
    experience: Stock = 20
    prices: tuple[Price, ...]


@dataclass(frozen=True)
class Costs:
    usual_experience: int
    prices: Mapping[str, Price]

    def of_sheet(self, sheet: Sheet) -> int:
        """The experience that all of a sheet's priced ratings would cost."""
        return sum(
            self.prices[name].of_dots(0, dots) for name, dots in ratings_of(sheet).items() if name in self.prices
        )

    def of_dots(self, ratings: Mapping[str, int], dots: Mapping[str, int]) -> int | None:
        """None if some are not for sale."""
        total = 0
        for name, more in dots.items():
            start = ratings.get(name, 0)
            if name not in self.prices or start + more > self.prices[name].most:
                return None
            total += self.prices[name].of_dots(start, start + more)
        return total

    def open_to(self, sheet: Sheet) -> list[str]:
        """What it may buy a first dot in."""
        kinds = {ANYONE, getattr(sheet, "kind", ANYONE)}
        return [name for name, price in self.prices.items() if kinds & set(price.open_to)]


@cache
def standards(rules: str) -> Standards:
    """A rule set's standard enemies."""
    return _read(Standards, _folder(rules) / "standards.toml")


def costs_file(rules: str) -> Path:
    """The bundled file of a rule set's experience costs."""
    return _folder(rules) / "costs.toml"


def read_costs(rules: str, path: str | Path | None, sheets: Iterable[Sheet] = ()) -> Costs:
    """A table may also price the traits of these sheets' own."""
    table, model = _read(_CostTable, Path(path)) if path else _usual_costs(rules), find_rule_set(rules).sheet
    known = [*model.ATTRIBUTES, *model.OTHER_TRAITS, *model.model_fields, "pool"]
    known += [name for sheet in sheets for name in sheet.traits]
    prices: dict[str, Price] = {}
    place = Place(str(path), []).at("traits")
    for price in table.prices:
        if not (price.flat or price.times):
            place.report(f"a dot in {', '.join(price.traits[:3])} costs nothing. Give times or flat.")
        for name in price.traits:
            if name not in known:
                place.report(f'"{name}" is not a trait in {rules} combat. {suggestion(name, known)}')
            elif name in prices:
                place.report(f'"{name}" has two prices. Keep one.')
            prices[name] = price
    place.raise_problems()
    return Costs(table.experience, prices)


def read_blocks(rules: str, patterns: Iterable[str]) -> list[Sheet]:
    """The stat blocks that these names or patterns match. One that does not fit the rules is skipped, unless named."""
    known, sheets = stat_blocks(rules), dict[str, Sheet]()
    for pattern in patterns:
        wanted = "*" if slug(pattern) == "all" else slug(pattern)
        if not (names := [name for name in known if fnmatchcase(name, wanted)]):
            raise AntagonistError(f'There is no {rules} stat block "{pattern}". {suggestion(wanted, known)}')
        for name in names:
            try:
                (sheets[name],) = read_entries([{"use": name}], rules)
            except ScenarioError:
                if name == wanted:
                    raise
    return list(sheets.values())


@cache
def _usual_costs(rules: str) -> _CostTable:
    return _read(_CostTable, costs_file(rules))


def _folder(rules: str) -> Path:
    folder = planning_folder(rules)
    if not folder.is_dir():
        raise AntagonistError(f"The {rules} rules have no standard enemies or costs to plan with.")
    return folder


def _read(model: type[Model], path: Path) -> Model:
    place = Place(str(path), [])
    return place.checked(read_table(model, read_document(path), place))
