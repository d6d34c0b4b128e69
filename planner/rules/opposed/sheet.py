"""The keys of an opposed combat scenario, and the values derived from them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from planner import limits
from planner.core.state import Bits
from planner.keys import NOT_A_FLAG, Change, Positive, Problem, Rating, Turns
from planner.model.pools import WrittenPool, parse_pool
from planner.model.sheets import BOOSTABLE, BaseAction, Options, Sheet
from planner.rules.opposed.ground import USUAL_SPEED
from planner.rules.opposed.state import EFFECT_NAMES, MOST_HUNGER

_ATTRIBUTES = "strength dexterity stamina charisma manipulation composure intelligence wits resolve"
_SKILLS = """athletics brawl craft drive firearms larceny melee stealth survival
    animal_ken etiquette insight intimidation leadership performance persuasion streetwise subterfuge
    academics awareness finance investigation medicine occult politics science technology"""
# Ratings that sheets often carry. They count where a pool names them, or the catalogue has powers for them.
_POWERS = """animalism auspex blood_sorcery celerity dominate fortitude obfuscate oblivion potence presence protean"""
_RANGES = {"brawl": 2, "melee": 2, "thrown": 20, "firearm": 50}
_POWER_RANGE = 10
_HEALTH_OVER_STAMINA = 3
_USUAL_HUNGER, _USUAL_HUMANITY = 1, 7
# By Blood Potency from 0, the dice of a Blood Surge and the boxes that one Rouse check mends.
_SURGES = (1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6)
_MENDS = (1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 5)

Metres = Annotated[float, Field(ge=0, le=limits.MAX_POSITION), NOT_A_FLAG]
Reach = Annotated[float, Field(ge=0.1, le=limits.MAX_POSITION), NOT_A_FLAG]
Point = Annotated[
    tuple[Annotated[float, Field(ge=-limits.MAX_POSITION, le=limits.MAX_POSITION), NOT_A_FLAG], ...],
    Field(min_length=2, max_length=2),
]


def _as_dice(written: object) -> object:
    return {"true": 1, "false": 0}.get(str(written).strip().lower(), written)


class OpposedOptions(Options):
    injury_penalty: Annotated[Rating, BeforeValidator(_as_dice)] = 1
    damage_lands: Literal["end-of-turn", "at-once"] = "end-of-turn"
    track: Literal["overwrite", "fill"] = "overwrite"


class OpposedAction(BaseAction):
    damage: Literal["superficial", "aggravated", "lethal"] | None = None
    effect: Literal[EFFECT_NAMES[1:]] | None = None  # type: ignore[valid-type]
    resist: WrittenPool | None = None
    lasts: Turns | None = None
    amount: Positive | None = None
    range: Reach | None = None
    shots: Positive | None = None
    loaded: Rating | None = None
    drawn: bool = True
    radius: Reach | None = None
    readied: bool = False
    bonus: Change = 0

    @property
    def kind(self) -> str:
        return "thrown" if self.radius and "weapon" not in self.model_fields_set else self.weapon

    @property
    def is_power(self) -> bool:
        return self.effect is not None or self.resist is not None

    @property
    def reach(self) -> float:
        return self.range or (_POWER_RANGE if self.is_power else _RANGES[self.kind])

    @property
    def is_bare_handed(self) -> bool:
        is_free = self.uses is None and self.shots is None and not any(self.cost.values())
        return self.kind == "brawl" and self.drawn and is_free and not (self.radius or self.is_power)

    def problems(self) -> Iterator[Problem]:
        is_friendly = self.effect in ("hide", "heal")
        if (self.damage is None) == (self.effect is None):
            fix = (
                "cannot go with an effect. Write two actions."
                if self.damage
                else 'is missing. Give damage = "superficial", say, or an effect.'
            )
            yield Problem((self.where, "damage"), fix)
        elif self.effect and is_friendly == bool(self.resist):
            fix = (
                "only what is done to an enemy has this. Remove it."
                if is_friendly
                else 'is missing. Give the target\'s pool, such as "composure + resolve".'
            )
            yield Problem((self.where, "resist"), fix)
        if self.effect == "drain" and not self.drain:
            yield Problem((self.where, "drain"), "is missing. Give the Hunger that it adds.")
        for key, applies in (
            ("lasts", self.effect not in (None, "drain", "heal")),
            ("amount", is_friendly),
            *((key, not self.is_power) for key in ("radius", "shots", "drawn")),
        ):
            if key in self.model_fields_set and not applies:
                yield Problem((self.where, key), "does nothing on this kind of action. Remove it.")
        if self.loaded is not None and (self.shots is None or self.loaded > self.shots):
            yield Problem((self.where, "loaded"), "is what is left of its shots. Give shots, and no more than that.")
        if self.readied and not self.radius:
            yield Problem((self.where, "readied"), "only a grenade has this. Give a radius, or remove it.")
        if self.radius and self.shots:
            yield Problem((self.where, "shots"), "a grenade is not reloaded. Give uses instead.")


UNARMED = OpposedAction(name="Unarmed", pool=parse_pool("strength + brawl"), damage="superficial")


class OpposedSheet(Sheet):
    ATTRIBUTES = tuple(_ATTRIBUTES.split())
    OTHER_TRAITS = (*_SKILLS.split(), *_POWERS.split(), "blood_potency")
    DAMAGE_TYPES = ("superficial", "aggravated", "lethal")
    RESERVES = ("willpower",)
    DISCIPLINES, ACTION = tuple(_POWERS.split()), OpposedAction
    DERIVED_RATINGS, BOOSTABLE = ("blood_surge", "mend_amount"), (*BOOSTABLE, "mending")

    kind: Literal["mortal", "enhanced", "supernatural", "ghoul", "vampire", "werewolf"] = "mortal"
    actions: tuple[OpposedAction, ...] = Field((), max_length=limits.MAX_ACTIONS)
    armor: Rating = 0
    fights_on: bool = False
    injuries: Rating = 0
    hunger: Annotated[Rating, Field(le=MOST_HUNGER)] | None = None
    at: Point | None = None
    speed: Metres = USUAL_SPEED

    @property
    def usable_actions(self) -> tuple[OpposedAction, ...]:
        return self.with_powers(UNARMED if "strength" in self.traits else None)

    @property
    def weapons(self) -> tuple[OpposedAction, ...]:
        """Its actions, and its fists if none of those is bare-handed."""
        has_fists = any(action.is_bare_handed for action in self.usable_actions)
        return self.usable_actions if has_fists else (*self.usable_actions, UNARMED)

    @property
    def starting_hunger(self) -> int | None:
        """None for one who has no Hunger, and so cannot make a Rouse check."""
        is_usual = self.hunger is None and self.kind in ("vampire", "ghoul") and "rouse" not in self.resources
        return _USUAL_HUNGER * (self.kind == "vampire") if is_usual else self.hunger

    @property
    def frenzy_dice(self) -> int | None:
        """What it adds to its Willpower against frenzy, or None if it never frenzies."""
        return (_USUAL_HUMANITY if self.humanity is None else self.humanity) // 3 if self.kind == "vampire" else None

    @property
    def descriptive_keys(self) -> list[str]:
        return [key for key in super().descriptive_keys if key != "humanity" or self.frenzy_dice is None]

    @property
    def power_ratings(self) -> Mapping[str, int]:
        potency = min(self.traits.get("blood_potency", 1), len(_SURGES) - 1)
        return {**self.traits, "blood_surge": _SURGES[potency], "mend_amount": _MENDS[potency]}

    @property
    def reserves(self) -> tuple[str, ...]:
        return self.RESERVES + ("rouse",) * (self.starting_hunger is not None)

    def notes(self, boosts: Bits, purse: Sequence[int]) -> list[str]:
        """Hunger stands for the Rouse checks that are left."""
        return [
            each for each in super().notes(boosts, purse) if self.starting_hunger is None or each.split()[0] != "Rouse"
        ]

    @property
    def nature(self) -> str:
        return {"ghoul": "enhanced", "vampire": "supernatural", "werewolf": "supernatural"}.get(self.kind, self.kind)

    @property
    def base_health(self) -> int:
        return self.health or self.traits.get("stamina", 0) + _HEALTH_OVER_STAMINA

    @property
    def initiative_score(self) -> int:
        if self.initiative is not None or "composure" not in self.traits:
            return self.initiative or 0
        return sum(self.traits.get(name, 0) + self.standing_adds[name] for name in ("composure", "awareness"))

    @property
    def purse(self) -> dict[str, int]:
        derived = self.traits["resolve"] + self.traits.get("composure", 0) if "resolve" in self.traits else 0
        rouse = {} if self.starting_hunger is None else {"rouse": MOST_HUNGER - self.starting_hunger}
        return {"willpower": derived if self.willpower is None else self.willpower, **self.own_resources, **rouse}

    def added_health(self, adds: Mapping[str, int]) -> int:
        """The Health that a boost adds. Stamina counts only where Health is derived from it."""
        return adds.get("health", 0) + (adds.get("stamina", 0) if self.health is None else 0)

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from self.needs("health", "stamina")
        yield from self.needs("dodge", "dexterity")
        if "resolve" in self.traits:
            yield from self.needs("willpower", "composure")
        if self.hunger is not None and "rouse" in self.resources:
            yield Problem(("resources", "rouse"), "follows from hunger. Remove it.")
        if self.fights_on and self.nature != "supernatural":
            yield Problem(("fights_on",), 'only a supernatural can. Give kind = "supernatural", or remove it.')
        if self.health is not None or "stamina" in self.traits:
            yield from self.health_problems(self.base_health, self.added_health)
