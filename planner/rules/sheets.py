"""The keys that options, members, actions and boosts have in every rule set."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import ClassVar, Literal, TypeVar

from pydantic import Field

from planner.errors import closest
from planner.rules import limits
from planner.rules.keys import Change, Health, Name, Problem, Rating, Stock, Table, Tag, Turns, WrittenPool
from planner.rules.pools import Pool
from planner.rules.sheet_problems import problems_on
from planner.rules.words import cost, counted, flagged, listed, title


class Options(Table):
    max_turns: Turns | None = None


class BaseAction(Table):
    name: Name
    pool: WrittenPool
    uses: Stock | None = None
    cost: dict[Tag, Stock] = Field(default_factory=dict)
    tags: tuple[Tag, ...] = ()
    category: Literal["physical", "mental", "social"] | None = None
    weapon: Literal["brawl", "melee", "firearm", "thrown"] = "brawl"
    skill: Tag | None = None

    @property
    def where(self) -> str:
        return f'action "{self.name}"'

    @property
    def rolled(self) -> Pool:
        return self.pool


class Boost(Table):
    name: Name
    adds: dict[Tag, Change]
    cost: dict[Tag, Stock] = Field(default_factory=dict)
    lasts: Turns | None = None

    @property
    def where(self) -> str:
        return f'boost "{self.name}"'

    @property
    def always_on(self) -> bool:
        return not any(self.cost.values())

    @property
    def described(self) -> str:
        adds = listed(f"{amount:+} {title(name)}" for name, amount in self.adds.items())
        if self.always_on:
            return f"{adds}, always on"
        return f"{adds} for {counted(self.lasts, 'turn') if self.lasts else 'the fight'}, {cost(self.cost)}"


class Sheet(Table):
    """One member, as written."""

    ATTRIBUTES: ClassVar[tuple[str, ...]]
    """Traits that must be given before they are used."""
    OTHER_TRAITS: ClassVar[tuple[str, ...]]
    """Skills and powers, which are 0 unless given."""
    DAMAGE_TYPES: ClassVar[tuple[str, ...]]
    RESERVES: ClassVar[tuple[str, ...]]
    """What a cost may come out of, besides the member's own resources."""

    name: Name
    description: str = ""
    traits: dict[Tag, Rating] = Field(default_factory=dict)
    health: Health | None = None
    willpower: Rating | None = None
    initiative: Rating | None = None
    dodge: Rating | None = None
    wounds: dict[Tag, Rating] = Field(default_factory=dict)
    actions: tuple[BaseAction, ...] = ()
    boosts: tuple[Boost, ...] = Field((), max_length=limits.MAX_BOOSTS)
    resources: dict[Tag, Stock] = Field(default_factory=dict, max_length=limits.MAX_RESOURCES)
    arrives: Turns = 1
    surprised: bool = False
    cover: Rating = 0
    weak_to: tuple[Tag, ...] = ()
    immune_to: tuple[Tag, ...] = ()
    guards: Name | None = None
    temperament: Tag | None = None
    note: str = ""
    public: bool | None = None

    @classmethod
    def misplaced_keys(cls) -> dict[str, str]:
        traits = cls.ATTRIBUTES + cls.OTHER_TRAITS
        return {name: f"is a trait. Write it as traits = {{ {name} = ... }}." for name in traits}

    @property
    def known_traits(self) -> tuple[str, ...]:
        return self.ATTRIBUTES + self.OTHER_TRAITS

    @property
    def stray_traits(self) -> list[str]:
        """A trait of the user's own is one that a pool uses. Any other unknown trait would do nothing."""
        meaningful = {*self.known_traits, *(name for action in self.actions for name, _ in action.pool.traits)}
        return [name for name in self.traits if name not in meaningful]

    @property
    def ratings(self) -> Mapping[str, int]:
        """What its pools are summed from."""
        return self.traits

    @property
    def usable_actions(self) -> tuple[BaseAction, ...]:
        """The actions written, or the rule set's unarmed attack."""
        return self.actions

    @property
    def purse(self) -> dict[str, int]:
        """What the member starts with: its reserves in order, and then its own resources."""
        return self.resources

    @property
    def position(self) -> tuple[float, ...] | None:
        return None

    @property
    def standing_adds(self) -> Counter[str]:
        """The sum of the boosts that are always on."""
        total: Counter[str] = Counter()
        for boost in self.boosts:
            total.update(boost.adds if boost.always_on else {})
        return total

    @property
    def paid_boosts(self) -> tuple[Boost, ...]:
        return tuple(boost for boost in self.boosts if not boost.always_on)

    def past_its_limit(self) -> dict[str, str]:
        """By name, the actions and boosts that it can never pay for in one turn, each with the reason."""
        return {}

    def most_of(self, reserve: str) -> int:
        """The most that this sheet could be written with. A Storyteller may give more, for one fight."""
        return limits.MAX_POOL

    def problems(self) -> Iterator[Problem]:
        return problems_on(self)

    def notes(self, boosts: int, purse: Sequence[int]) -> list[str]:
        """The boosts that are on, and what is left of each store that it began with."""
        left = [f"{title(name)} {now}" for (name, start), now in zip(self.purse.items(), purse, strict=False) if start]
        return [*flagged((boost.name for boost in self.paid_boosts), boosts), *left]

    def problems_among(self, sheets: Sequence["Sheet"]) -> Iterator[Problem]:
        """What is wrong only because of who else is in the fight."""
        if self.position is None and any(other.position for other in sheets):
            yield Problem(("at",), "is missing. Give every member a position, or none.")

    def health_problems(self, health: int, added: Callable[[Mapping[str, int]], int]) -> Iterator[Problem]:
        """`added` says what a boost adds to this Health."""
        health += added(self.standing_adds)
        most = health + sum(max(added(boost.adds), 0) for boost in self.paid_boosts)
        if health < 1 or most > limits.MAX_HEALTH:
            reached = health if health < 1 else most
            yield Problem(("health",), f"comes to {reached}, and the limit is 1 to {limits.MAX_HEALTH}.")
        elif (marked := sum(self.wounds.values())) > health:
            yield Problem(("wounds",), f"{marked} wounds do not fit in {health} boxes. Give at most {health}.")

    def lacks(self, *attributes: str) -> list[str]:
        """Which of these are not given. One that is only misspelt has been reported already."""
        meant = {closest(name, self.known_traits) for name in self.stray_traits}
        return [name for name in attributes if name not in self.traits and name not in meant]

    def needs(self, key: str, *attributes: str) -> Iterator[Problem]:
        if getattr(self, key) is None and (missing := self.lacks(*attributes)):
            yield Problem((key,), f"cannot be derived without {listed(missing)}. Add to traits, or give {key}.")


AnySheet = TypeVar("AnySheet", bound=Sheet)
