"""The keys that members have in every rule set, and the checks that look across them."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer, PlainValidator

from planner.errors import closest, suggestion
from planner.rules import limits
from planner.rules.pools import Pool, parse_pool
from planner.rules.words import cost, counted, flagged, is_control, listed, plain, title


def not_a_flag(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"must be a whole number, not {str(value).lower()}.")
    return value


def _name(text: str) -> str:
    if any(map(is_control, text.strip())):
        raise ValueError("holds a control character, such as a line break. Remove it.")
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if not 0 < len(name) <= limits.MAX_NAME:
        raise ValueError(f"must have 1 to {limits.MAX_NAME} characters.")
    return name


_WHOLE = BeforeValidator(not_a_flag)
Name = Annotated[str, AfterValidator(_name)]
Tag = Annotated[Name, AfterValidator(plain)]
Rating = Annotated[int, Field(ge=0, le=limits.MAX_POOL), _WHOLE]
Positive = Annotated[int, Field(ge=1, le=limits.MAX_POOL), _WHOLE]
Change = Annotated[int, Field(ge=-limits.MAX_POOL, le=limits.MAX_POOL), _WHOLE]
Health = Annotated[int, Field(ge=1, le=limits.MAX_HEALTH), _WHOLE]
Turns = Annotated[int, Field(ge=1, le=limits.MAX_TURNS), _WHOLE]
Stock = Annotated[int, Field(ge=0, le=limits.MAX_STOCK), _WHOLE]
Goal = Annotated[int, Field(ge=1, le=10_000), _WHOLE]
Count = Annotated[int, Field(ge=1, le=limits.MAX_MEMBERS), _WHOLE]
Position = Annotated[
    tuple[Annotated[int, Field(ge=-limits.MAX_POSITION, le=limits.MAX_POSITION), _WHOLE], ...],
    Field(min_length=2, max_length=2),
]
WrittenPool = Annotated[Pool, PlainValidator(parse_pool), PlainSerializer(lambda pool: pool.written)]

BOOSTABLE = ("pool", "damage", "defense", "dodge", "armor", "health")


class Problem(NamedTuple):
    where: tuple[str, ...]
    message: str


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def misplaced_keys(cls) -> dict[str, str]:
        """Keys that a user may well try here, each with what to do about it."""
        return {}

    def given(self) -> dict[str, Any]:
        """The keys that were given, as they could be written."""
        return self.model_dump(mode="json", exclude_unset=True, exclude_none=True)

    def problems(self) -> Iterator[Problem]:
        """What is wrong across keys, once each key is right by itself."""
        return iter(())


class Options(Table):
    max_turns: Turns = 50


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

    @classmethod
    def misplaced_keys(cls) -> dict[str, str]:
        traits = cls.ATTRIBUTES + cls.OTHER_TRAITS
        return {name: f"is a trait. Write it as traits = {{ {name} = ... }}." for name in traits}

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

    def problems(self) -> Iterator[Problem]:
        yield from self._trait_problems()
        yield from self._pool_problems()
        yield from self._cost_problems()
        yield from self._name_problems()
        for kind in self.wounds:
            if kind not in self.DAMAGE_TYPES:
                yield Problem(("wounds", kind), f"not a damage type. {suggestion(kind, self.DAMAGE_TYPES)}")
        for tag in sorted(set(self.weak_to) & set(self.immune_to)):
            yield Problem(("weak_to",), f'"{tag}" is in immune_to as well. Keep it in one of the two.')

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
        meant = {closest(name, self._known_traits()) for name in self._stray_traits()}
        return [name for name in attributes if name not in self.traits and name not in meant]

    def needs(self, key: str, *attributes: str) -> Iterator[Problem]:
        if getattr(self, key) is None and (missing := self.lacks(*attributes)):
            yield Problem((key,), f"cannot be derived without {listed(missing)}. Add to traits, or give {key}.")

    def _known_traits(self) -> tuple[str, ...]:
        return self.ATTRIBUTES + self.OTHER_TRAITS

    def _stray_traits(self) -> list[str]:
        """A trait of the user's own is one that a pool uses. Any other unknown trait would do nothing."""
        used = {name for action in self.actions for name, _ in action.pool.traits}
        return [name for name in self.traits if name not in used and name not in self._known_traits()]

    def _trait_problems(self) -> Iterator[Problem]:
        for name in self._stray_traits():
            if name in type(self).model_fields:
                fix = "It is a key of the member: move it out of traits."
            else:
                fix = self._trait_fix(name, self._known_traits(), "Use it in a pool, or remove it.")
            yield Problem(("traits", name), f"unknown trait. {fix}")
        known = (*BOOSTABLE, *self._known_traits(), *self.traits)
        for boost in self.boosts:
            for name in boost.adds:
                if name not in known:
                    fix = self._trait_fix(name, known, f"It takes traits, {listed(BOOSTABLE)}.")
                    yield Problem((boost.where, "adds", name), f"a boost cannot add to this. {fix}")

    def _pool_problems(self) -> Iterator[Problem]:
        known = (*self._known_traits(), *self.traits)
        for action in self.actions:
            where = (action.where, "pool")
            for name, _ in action.pool.traits:
                if name not in known:
                    fix = self._trait_fix(name, known, "Give its rating in traits.")
                    yield Problem(where, f'unknown trait "{name}". {fix}')
                elif name in self.ATTRIBUTES and self.lacks(name):
                    yield Problem(where, f"needs {name}. Add it to traits, or write the pool as a number.")
            most = action.pool.dice(self.traits) + sum(
                max(added_dice(action.pool, boost.adds), 0) for boost in self.boosts
            )
            if most > limits.MAX_POOL:
                yield Problem(where, f"reaches {most} dice, and the limit is {limits.MAX_POOL}.")
            if "pool" in action.model_fields_set and not action.pool.traits and action.pool.constant < 1:
                yield Problem(where, "must be at least 1.")

    def _cost_problems(self) -> Iterator[Problem]:
        payable = (*self.RESERVES, *self.resources)
        for name in self.resources:
            if name in self.RESERVES:
                yield Problem(("resources", name), "is a key of the member: move it out of resources.")
        buyers: tuple[BaseAction | Boost, ...] = (*self.actions, *self.boosts)
        for buyer in buyers:
            for name in buyer.cost:
                if name not in payable:
                    fix = f"Add it to resources. {suggestion(name, payable)}"
                    yield Problem((buyer.where, "cost", name), f"the member has no such resource. {fix}")

    def _name_problems(self) -> Iterator[Problem]:
        groups: tuple[Sequence[BaseAction | Boost], ...] = (self.actions, self.boosts)
        for named in groups:
            names = [each.name.casefold() for each in named]
            for index, each in enumerate(named):
                if names.index(names[index]) < index:
                    yield Problem((each.where, "name"), "is used twice. Give each its own name.")

    @staticmethod
    def _trait_fix(name: str, known: tuple[str, ...], otherwise: str) -> str:
        return suggestion(name, known) if closest(name, known) else otherwise


def added_dice(pool: Pool, adds: Mapping[str, int]) -> int:
    """What a boost adds to a pool."""
    return adds.get("pool", 0) + pool.from_traits(adds)


def missing_ward(sheet: Sheet, side: Iterable[Sheet]) -> str | None:
    others = [other.name for other in side if other is not sheet]
    if sheet.guards and sheet.guards.casefold() not in map(str.casefold, others):
        return f'"{sheet.guards}" is not another member of its side. {suggestion(sheet.guards, others)}'
    return None


def too_many_tags(sheets: Iterable[Sheet]) -> str | None:
    tags: set[str] = set()
    for sheet in sheets:
        tags.update(sheet.weak_to, sheet.immune_to, *(action.tags for action in sheet.actions))
    if len(tags) > limits.MAX_TAGS:
        return f"The fight has {len(tags)} different tags, and the limit is {limits.MAX_TAGS}."
    return None
