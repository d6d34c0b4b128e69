"""The keys that options, members, actions and boosts have in every rule set, and what can be wrong across them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, PrivateAttr

from planner import limits
from planner.core.state import Bits
from planner.errors import closest, suggestion
from planner.keys import Change, Health, Name, Problem, Rating, Stock, Tag, TomlTable, Turns
from planner.model.pools import Pool, WrittenPool
from planner.model.powers import FORMER_NAMES, Catalogue, Grant, grant_to, power_problems
from planner.words import cost, counted, flagged, listed, plain, title

BOOSTABLE = ("pool", "damage", "defense", "dodge", "armor", "health", "senses", "resistance")
_DESCRIPTIVE_KEYS = ("clan", "sect", "tribe", "auspice", "humanity", "merits", "flaws")
# The rating of an attribute that a sheet does not give, when it must resist a power.
_AVERAGE = 2


class Options(TomlTable):
    max_turns: Turns | None = None
    frenzy: bool = True


class BaseAction(TomlTable):
    name: Name
    pool: WrittenPool
    uses: Stock | None = None
    cost: dict[Tag, Stock] = Field(default_factory=dict)
    tags: tuple[Tag, ...] = ()
    category: Literal["physical", "mental", "social"] | None = None
    weapon: Literal["brawl", "melee", "firearm", "thrown"] = "brawl"
    skill: Tag | None = None
    against: Literal["vampires", "the living"] | None = None
    drain: Rating = 0

    @property
    def where(self) -> str:
        return f'action "{self.name}"'

    @property
    def rolled(self) -> Pool:
        return self.pool

    @property
    def resisted_by(self) -> Pool | None:
        """The target's pool, in a rule set in which that is a sum of traits."""
        resist = getattr(self, "resist", None)
        return resist if isinstance(resist, Pool) else None

    @property
    def is_unarmed(self) -> bool:
        """Whether it is an attack with the bare body, which claws make worse."""
        is_blow = getattr(self, "damage", None) and self.category in (None, "physical") and not self.resisted_by
        traits = dict(self.rolled.traits)
        return bool(is_blow) and self.weapon == "brawl" and ("brawl" in traits or not traits)

    @property
    def concealment(self) -> int:
        """The senses that it takes to find one who has hidden by this action, or 0."""
        return (getattr(self, "amount", None) or 1) * (getattr(self, "effect", None) == "hide")


class Boost(TomlTable):
    name: Name
    adds: dict[Tag, Change] = Field(default_factory=dict)
    cost: dict[Tag, Stock] = Field(default_factory=dict)
    lasts: Turns | None = None
    claws: Tag | None = None
    weak_to: tuple[Tag, ...] = ()
    form: bool = False
    once: bool = False
    takes: Literal["simple", "action"] | None = None

    @property
    def where(self) -> str:
        return f'boost "{self.name}"'

    @property
    def starts_on(self) -> bool:
        """Whether there is nothing to choose about it."""
        return not (any(self.cost.values()) or self.takes or self.form or self.once)

    @property
    def always_on(self) -> bool:
        return self.starts_on and not self.lasts

    @property
    def described(self) -> str:
        gains = [f"{amount:+} {title(name)}" for name, amount in self.adds.items()]
        adds = listed(
            gains
            + [f"{self.claws} brawl attacks"] * bool(self.claws)
            + [f"a weakness to {tag}" for tag in self.weak_to]
        )
        if self.always_on:
            return f"{adds}, always on"
        if self.starts_on:
            return f"{adds} for its first {counted(self.lasts or 0, 'turn')}"
        terms = {
            f"{adds} for {counted(self.lasts, 'turn') if self.lasts else 'the fight'}": True,
            cost(self.cost): any(self.cost.values()),
            f"takes {'a simple' if self.takes == 'simple' else 'an'} action": self.takes,
            "once a fight": self.once,
        }
        return ", ".join(term for term, applies in terms.items() if applies)


class Sheet(TomlTable):
    """One member, as written."""

    ATTRIBUTES: ClassVar[tuple[str, ...]]
    """Traits that must be given before they are used."""
    OTHER_TRAITS: ClassVar[tuple[str, ...]]
    """Skills and powers, which are 0 unless given."""
    DAMAGE_TYPES: ClassVar[tuple[str, ...]]
    RESERVES: ClassVar[tuple[str, ...]]
    """What a cost may come out of, besides the member's own resources."""
    DISCIPLINES: ClassVar[tuple[str, ...]] = ()
    """Those of OTHER_TRAITS that are powers."""
    DERIVED_RATINGS: ClassVar[tuple[str, ...]] = ()
    """What `power_ratings` has besides traits."""
    BOOSTABLE: ClassVar[tuple[str, ...]] = BOOSTABLE
    ACTION: ClassVar[type[BaseAction]] = BaseAction
    BOOST: ClassVar[type[Boost]] = Boost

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
    powers: Annotated[tuple[Name, ...], Field(max_length=100)] | None = None
    clan: str | None = None
    sect: str | None = None
    tribe: str | None = None
    auspice: str | None = None
    humanity: Rating | None = None
    merits: dict[str, Any] | tuple[Name, ...] | None = None
    flaws: dict[str, Any] | tuple[Name, ...] | None = None
    _catalogue: Catalogue = PrivateAttr(())

    def model_post_init(self, context: Any) -> None:
        """A sheet is validated with its catalogue of powers as the context."""
        self._catalogue = context or ()

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """A copy with other dots is granted other powers."""
        changed = super().model_copy(update=update, deep=deep)
        vars(changed).pop("grant", None)
        return changed

    @classmethod
    def misplaced_keys(cls) -> dict[str, str]:
        traits = cls.ATTRIBUTES + cls.OTHER_TRAITS
        return {name: f"is a trait. Write it as traits = {{ {name} = ... }}." for name in traits}

    @property
    def known_traits(self) -> tuple[str, ...]:
        return (*self.ATTRIBUTES, *self.OTHER_TRAITS, *self.disciplines)

    @property
    def catalogue(self) -> Catalogue:
        return self._catalogue

    @property
    def disciplines(self) -> tuple[str, ...]:
        """The rule set's, and those of the user's own powers."""
        return tuple(
            dict.fromkeys((*self.DISCIPLINES, *(each.discipline for each in self.catalogue if each.discipline)))
        )

    @cached_property
    def grant(self) -> Grant:
        return grant_to(self)

    @property
    def power_ratings(self) -> Mapping[str, int]:
        """What the numbers in its powers are summed from."""
        return self.ratings

    @property
    def all_boosts(self) -> tuple[Boost, ...]:
        """Those written, and then those of its powers."""
        return (*self.boosts, *self.grant.boosts)

    @property
    def own_resources(self) -> dict[str, int]:
        """Those written, and then those that its powers bring."""
        return self.resources | self.grant.resources

    @property
    def reserves(self) -> tuple[str, ...]:
        """What its costs can come out of, besides its own resources."""
        return self.RESERVES

    def resistance(self, pool: Pool) -> int:
        """Its dice in a pool that resists a power."""
        return pool.dice(dict.fromkeys(self.ATTRIBUTES, _AVERAGE) | dict(self.ratings))

    def with_powers(self, unarmed: BaseAction | None) -> tuple[Any, ...]:
        """The actions written and then those granted. `unarmed` is added if none is written, or if claws need it."""
        has_fists = any(action.is_unarmed for action in self.actions)
        needs_fists = not self.actions or (not has_fists and any(boost.claws for boost in self.all_boosts))
        is_added = unarmed and needs_fists and len(self.actions) < limits.MAX_ACTIONS
        return (*self.actions, *[unarmed] * bool(is_added), *self.grant.actions)

    @property
    def descriptive_keys(self) -> list[str]:
        """Those that it has, and that no rule reads."""
        return [key for key in _DESCRIPTIVE_KEYS if getattr(self, key) is not None]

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
        """The actions written, or the rule set's unarmed attack, and then those of its powers."""
        return self.with_powers(None)

    @property
    def purse(self) -> dict[str, int]:
        """What the member starts with: its reserves in order, and then its own resources."""
        return self.own_resources

    @property
    def position(self) -> tuple[float, ...] | None:
        """Its `at`, in a rule set that has that key."""
        return getattr(self, "at", None)

    @property
    def standing_adds(self) -> Counter[str]:
        """The sum of the boosts that are always on."""
        total: Counter[str] = Counter()
        for boost in self.all_boosts:
            total.update(boost.adds if boost.always_on else {})
        return total

    @property
    def paid_boosts(self) -> tuple[Boost, ...]:
        return tuple(boost for boost in self.all_boosts if not boost.always_on)

    @property
    def starting_boosts(self) -> Bits:
        """Those of `paid_boosts` that are free, and on from its arrival until they run out."""
        return sum(boost.starts_on << place for place, boost in enumerate(self.paid_boosts))

    def parts_called(self, name: str) -> tuple[Bits, Bits]:
        """The actions and the paid boosts that a name stands for: its own, or those of a power or a Discipline."""
        parts: tuple[BaseAction | Boost, ...] = (*self.usable_actions, *self.paid_boosts)
        names = {plain(name)}
        if not any(plain(each.name) in names for each in parts):
            names = set(FORMER_NAMES.get(plain(name), names))
        for power in self.grant.powers:
            if {plain(power.name), power.discipline} & names:
                names |= {plain(each.get("name", power.name)) for each in (*power.actions, *power.boosts)}

        def bits(parts: Sequence[BaseAction | Boost]) -> Bits:
            return sum(1 << place for place, each in enumerate(parts) if plain(each.name) in names)

        return bits(self.usable_actions), bits(self.paid_boosts)

    def past_its_limit(self) -> dict[str, str]:
        """By name, the actions and boosts that it can never pay for in one turn, each with the reason."""
        return {}

    def most_of(self, reserve: str) -> int:
        """The most that this sheet could be written with. A Storyteller may give more, for one fight."""
        return limits.MAX_POOL

    def problems(self) -> Iterator[Problem]:
        return _problems_on(self)

    def notes(self, boosts: Bits, purse: Sequence[int]) -> list[str]:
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
        at_first = sum(added(boost.adds) for boost in self.paid_boosts if boost.starts_on)
        if health < 1 or most > limits.MAX_HEALTH:
            reached = health if health < 1 else most
            yield Problem(("health",), f"comes to {reached}, and the limit is 1 to {limits.MAX_HEALTH}.")
        elif (marked := sum(self.wounds.values())) > (health := health + at_first):
            yield Problem(("wounds",), f"{marked} wounds do not fit in {health} boxes. Give at most {health}.")

    def lacks(self, *attributes: str) -> list[str]:
        """Which of these are not given. One that is only misspelt has been reported already."""
        meant = {closest(name, self.known_traits) for name in self.stray_traits}
        return [name for name in attributes if name not in self.traits and name not in meant]

    def needs(self, key: str, *attributes: str) -> Iterator[Problem]:
        """The problem if a key is not given, and the attributes that it is derived from are not either."""
        if getattr(self, key) is None and (missing := self.lacks(*attributes)):
            yield Problem((key,), f"cannot be derived without {listed(missing)}. Add to traits, or give {key}.")


AnySheet = TypeVar("AnySheet", bound=Sheet)


def _problems_on(sheet: Sheet) -> Iterator[Problem]:
    yield from _trait_problems(sheet)
    yield from _pool_problems(sheet)
    yield from _cost_problems(sheet)
    yield from _name_problems(sheet)
    yield from power_problems(sheet)
    for kind in sheet.wounds:
        if kind not in sheet.DAMAGE_TYPES:
            yield Problem(("wounds", kind), f"not a damage type. {suggestion(kind, sheet.DAMAGE_TYPES)}")
    for tag in sorted(set(sheet.weak_to) & set(sheet.immune_to)):
        yield Problem(("weak_to",), f'"{tag}" is in immune_to as well. Keep it in one of the two.')
    for action in sheet.actions:
        yield from action.problems()


def missing_ward(sheet: Sheet, side: Iterable[Sheet]) -> str | None:
    """The message if a sheet `guards` someone who is not on its side, or else None."""
    others = [other.name for other in side if other is not sheet]
    if sheet.guards and sheet.guards.casefold() not in map(str.casefold, others):
        return f'"{sheet.guards}" is not another member of its side. {suggestion(sheet.guards, others)}'
    return None


def too_many_tags(sheets: Iterable[Sheet]) -> str | None:
    """The message if these sheets have more tags between them than a fight can, or else None."""
    tags: set[str] = set()
    for sheet in sheets:
        tags.update(sheet.weak_to, sheet.immune_to, *(action.tags for action in sheet.usable_actions))
        tags.update(*(boost.weak_to for boost in sheet.all_boosts))
    if len(tags) > limits.MAX_TAGS:
        return f"The fight has {len(tags)} different tags, and the limit is {limits.MAX_TAGS}."
    return None


def _trait_problems(sheet: Sheet) -> Iterator[Problem]:
    for name in sheet.stray_traits:
        if name in type(sheet).model_fields:
            fix = "It is a key of the member: move it out of traits."
        else:
            fix = _trait_fix(name, sheet.known_traits, "Use it in a pool, or remove it.")
        yield Problem(("traits", name), f"unknown trait. {fix}")
    known = (*sheet.BOOSTABLE, *sheet.known_traits, *sheet.traits)
    for boost in sheet.boosts:
        if boost.claws and boost.claws not in sheet.DAMAGE_TYPES:
            yield Problem((boost.where, "claws"), f"not a damage type. {suggestion(boost.claws, sheet.DAMAGE_TYPES)}")
        if not (boost.claws or boost.weak_to) and "adds" not in boost.model_fields_set:
            yield Problem((boost.where, "adds"), "is missing. Add it.")
        for name in boost.adds:
            if name not in known:
                fix = _trait_fix(name, known, f"It takes traits, {listed(sheet.BOOSTABLE)}.")
                yield Problem((boost.where, "adds", name), f"a boost cannot add to this. {fix}")


def _pool_problems(sheet: Sheet) -> Iterator[Problem]:
    known = (*sheet.known_traits, *sheet.traits)
    for action in sheet.actions:
        where = (action.where, "pool")
        for name, _ in action.pool.traits:
            if name not in known:
                fix = _trait_fix(name, known, "Give its rating in traits.")
                yield Problem(where, f'unknown trait "{name}". {fix}')
            elif name in sheet.ATTRIBUTES and sheet.lacks(name):
                yield Problem(where, f"needs {name}. Add it to traits, or write the pool as a number.")
        for name, _ in action.resisted_by.traits if action.resisted_by else ():
            if name not in sheet.known_traits:
                fix = _trait_fix(name, sheet.known_traits, "Name the target's attributes, skills or powers.")
                yield Problem((action.where, "resist"), f'unknown trait "{name}". {fix}')
        yield from _past_the_limit(sheet, action)
        if "pool" in action.model_fields_set and not action.pool.traits and action.pool.constant < 1:
            yield Problem(where, "must be at least 1.")
    for unwritten in sheet.usable_actions[len(sheet.actions) :]:
        yield from _past_the_limit(sheet, unwritten)


def _past_the_limit(sheet: Sheet, action: BaseAction) -> Iterator[Problem]:
    boosted = sum(max(action.rolled.added_by(boost.adds), 0) for boost in sheet.all_boosts)
    if (most := action.rolled.dice(sheet.ratings) + boosted) > limits.MAX_POOL:
        yield Problem((action.where, "pool"), f"reaches {most} dice, and the limit is {limits.MAX_POOL}.")


def _cost_problems(sheet: Sheet) -> Iterator[Problem]:
    payable = (*sheet.reserves, *sheet.own_resources)
    for name in sheet.resources:
        if name in sheet.RESERVES:
            yield Problem(("resources", name), "is a key of the member: move it out of resources.")
    buyers: tuple[BaseAction | Boost, ...] = (*sheet.actions, *sheet.boosts)
    for buyer in buyers:
        for name in buyer.cost:
            if name not in payable:
                fix = f"Add it to resources. {suggestion(name, payable)}"
                yield Problem((buyer.where, "cost", name), f"the member has no such resource. {fix}")


def _name_problems(sheet: Sheet) -> Iterator[Problem]:
    groups: tuple[Sequence[BaseAction | Boost], ...] = (sheet.actions, sheet.boosts)
    for named in groups:
        names = [each.name.casefold() for each in named]
        for index, each in enumerate(named):
            if names.index(names[index]) < index:
                yield Problem((each.where, "name"), "is used twice. Give each its own name.")


def _trait_fix(name: str, known: tuple[str, ...], otherwise: str) -> str:
    return suggestion(name, known) if closest(name, known) else otherwise
