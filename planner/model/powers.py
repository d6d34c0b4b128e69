"""Powers as data: what a power's file holds, and which powers a sheet's dots or its own list grant."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from planner import limits
from planner.errors import closest
from planner.keys import Name, Positive, Problem, Rating, Stock, Tag, TomlTable
from planner.model.pools import parse_pool
from planner.words import listed, plain, title

if TYPE_CHECKING:
    from planner.model.sheets import Sheet

# The keys that may be a sum of traits, each with its least value. For a table, that goes for its entries.
SUMMED = {
    **dict.fromkeys(("needs", "lasts", "range", "radius", "shots"), 1),
    **dict.fromkeys(("amount", "uses", "drain", "cost"), 0),
    **dict.fromkeys(("adds", "bonus"), -limits.MAX_POOL),
}
_MISSPELT = 0.85
# An order in a scenario of format 1 can name these actions of the bundled blocks, which are now powers or bare hands.
FORMER_NAMES = {
    "old_terror": ("monstrous_countenance",),
    "hold_still": ("command",),
    "boil_blood": ("cauldron_of_blood",),
    "enthrall": ("entrancement",),
    "glare": ("dread_gaze",),
    **dict.fromkeys(("talons", "claws", "bite"), ("unarmed",)),
}


class Power(TomlTable):
    """One file of the catalogue. Its actions and boosts have a scenario's own keys."""

    name: Name
    description: str = ""
    source: str = ""
    not_modelled: str = ""
    rules: Tag | None = None
    discipline: Tag | None = None
    dots: Annotated[Positive, Field(le=10)] = 1
    kind: Tag | None = None
    requires: dict[Tag, Rating] = Field(default_factory=dict)
    usual: bool = True
    resources: dict[Tag, Stock] = Field(default_factory=dict)
    actions: tuple[dict[str, Any], ...] = ()
    boosts: tuple[dict[str, Any], ...] = ()

    @property
    def needed(self) -> dict[str, int]:
        """The dots that grant it."""
        return ({self.discipline: self.dots} if self.discipline else {}) | self.requires

    def is_usual_for(self, ratings: Mapping[str, int], kind: str | None) -> bool:
        """Whether a member with these dots, of this kind, has it without listing it."""
        is_open = self.usual and bool(self.discipline or self.kind) and self.kind in (None, kind)
        return is_open and all(ratings.get(name, 0) >= dots for name, dots in self.needed.items())

    @property
    def standing(self) -> str:
        """Who has it without listing it, such as "Dominate 1"."""
        parts = [f"any {self.kind}"] * bool(self.kind) + [f"{title(name)} {dots}" for name, dots in self.needed.items()]
        return ", ".join(parts + ["if listed"] * (not self.usual or not parts))

    def parts(self, key: str, ratings: Mapping[str, int]) -> list[dict[str, Any]]:
        """Its `actions` or its `boosts`, with each sum worked out. Raises ValueError for one that is no sum."""
        return [
            {"name": self.name} | {name: _worked_out(name, value, ratings) for name, value in table.items()}
            for table in getattr(self, key)
        ]


Catalogue = tuple[Power, ...]


@dataclass
class Grant:
    """What a sheet gets from the catalogue."""

    powers: list[Power] = field(default_factory=list)
    actions: list[Any] = field(default_factory=list)
    boosts: list[Any] = field(default_factory=list)
    resources: dict[str, int] = field(default_factory=dict)
    withheld: dict[str, str] = field(default_factory=dict)
    """By name, the powers that its dots or its list call for and that it does not get, each with the reason."""


def _worked_out(key: str, value: Any, ratings: Mapping[str, int]) -> Any:
    if key not in SUMMED:
        return value
    if isinstance(value, Mapping):
        return {name: _worked_out(key, each, ratings) for name, each in value.items()}
    return min(max(parse_pool(value).dice(ratings), SUMMED[key]), limits.MAX_POOL) if isinstance(value, str) else value


def written_by_hand(sheet: "Sheet") -> set[str]:
    """The traits that a sheet's own pools name, and the names of its own actions and boosts."""
    pooled = (name for action in sheet.actions for name, _ in action.pool.traits)
    return {*pooled, *(plain(each.name) for each in sheet.actions), *(plain(each.name) for each in sheet.boosts)}


def _called_for(sheet: "Sheet") -> Iterator[Power]:
    if sheet.powers is not None:
        wanted = set(map(plain, sheet.powers))
        yield from (power for power in sheet.catalogue if plain(power.name) in wanted)
        return
    ratings, by_hand = sheet.ratings, written_by_hand(sheet)
    # Boosts that were written by hand stand for those of its kind, such as a werewolf's forms.
    has_own_boosts = any(not boost.starts_on for boost in sheet.boosts)
    for power in sheet.catalogue:
        is_stood_for = power.discipline in by_hand if power.discipline else power.boosts and has_own_boosts
        if power.is_usual_for(ratings, getattr(sheet, "kind", None)) and not is_stood_for:
            yield power


def grant_to(sheet: "Sheet") -> Grant:
    """The actions, boosts and resources that a sheet has besides those written on it."""
    grant = Grant()
    for power in _called_for(sheet):
        actions: list[Any] = [sheet.ACTION.model_validate(each) for each in power.parts("actions", sheet.power_ratings)]
        boosts = [sheet.BOOST.model_validate(each) for each in power.parts("boosts", sheet.power_ratings)]
        all_actions, all_boosts = [*sheet.actions, *grant.actions], [*sheet.boosts, *grant.boosts]
        taken = {plain(each.name) for each in (*all_actions, *all_boosts)}
        if taken & {plain(each.name) for each in (power, *actions, *boosts)}:
            continue
        resources = {name: start for name, start in power.resources.items() if name not in sheet.resources}
        pooled = {name: None for each in actions for name, _ in each.pool.traits if name in sheet.ATTRIBUTES}
        if missing := sheet.lacks(*pooled):
            grant.withheld[power.name] = f"its pool needs {listed(map(title, missing))}"
        elif unpaid := [
            name
            for each in (*actions, *boosts)
            for name in each.cost
            if name not in (*sheet.reserves, *sheet.resources, *power.resources)
        ]:
            grant.withheld[power.name] = f"the member has no {title(unpaid[0])} to pay with"
        elif (
            # One place is kept for an unarmed attack.
            (actions and len(all_actions + actions) >= limits.MAX_ACTIONS)
            or sum(not each.always_on for each in all_boosts + boosts) > limits.MAX_BOOSTS
            or len(sheet.resources | grant.resources | resources) > limits.MAX_RESOURCES
        ):
            grant.withheld[power.name] = "the member has no room for more actions, boosts or resources"
        else:
            grant.powers.append(power)
            grant.actions += actions
            grant.boosts += boosts
            grant.resources |= resources
    return grant


def unknown_powers(sheet: "Sheet") -> list[str]:
    """Those that a sheet lists, and that are in no file."""
    known = {plain(power.name) for power in sheet.catalogue}
    return [name for name in sheet.powers or () if plain(name) not in known]


def power_problems(sheet: "Sheet") -> Iterator[Problem]:
    """What is wrong with a sheet's own list. A power that is like none in the catalogue is only left out."""
    for name in unknown_powers(sheet):
        if meant := closest(name, (power.name for power in sheet.catalogue), _MISSPELT):
            yield Problem(("powers",), f'there is no power "{name}". Did you mean "{meant}"?')
    for name, why in sheet.grant.withheld.items() if sheet.powers else ():
        yield Problem(("powers",), f"{name} cannot be used, since {why}. Add what it needs, or remove it.")
