"""What fifth-edition characters have in common, for opposed combat: Health, Willpower and powers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from planner import limits
from planner.files.importers.characters import Character
from planner.model.powers import Power as Modelled
from planner.words import listed, squashed, title

_HEALTH_OVER_STAMINA = 3
_MOST_HUNGER = 5
_USUAL_HUMANITY = 7
USUAL_POOLS = {
    "brawl": ("strength", "brawl"),
    "melee": ("strength", "melee"),
    "firearm": ("dexterity", "firearms"),
    "thrown": ("dexterity", "athletics"),
}
STANDARD_POOLS = ("physical", "social", "mental")
_STANDS_FOR = {"physical": ("brawl", "melee", "firearms", "athletics"), "mental": ("awareness",)}
EXCEPTIONAL_POOLS = (*_STANDS_FOR["physical"], *_STANDS_FOR["mental"])


class Power(NamedTuple):
    name: str
    discipline: str


def _has_power(powers: list[Power], name: str) -> bool:
    return any(squashed(power.name) == squashed(name) for power in powers)


def take_health(character: Character, stored: int | None, powers: list[Power], why: str) -> int:
    """`stored` is None if it cannot be trusted, for the reason given."""
    bare = character.traits["stamina"] + _HEALTH_OVER_STAMINA
    resilience = character.traits.get("fortitude", 0) * _has_power(powers, "Resilience")
    health = stored or bare + resilience
    if health != bare + resilience:
        character.keys["health"] = max(health - resilience, 1)
    if stored:
        character.take(f"Health {health}")
    else:
        character.assume(f"Health {health}, recomputed: {why}", "health")
    return health


def take_willpower(character: Character, stored: int | None, spent: int, why: str) -> None:
    """Give a character the Willpower that its export has, or its traits give, less what it has spent."""
    derived = character.traits["composure"] + character.traits["resolve"]
    if not stored:
        character.assume(f"a Willpower track of {derived}, recomputed: {why}", "willpower")
    character.take_willpower((stored or derived) - spent, derived)


def take_humanity(character: Character, humanity: int) -> None:
    """It helps a vampire to resist frenzy. A sheet that has 0 was never filled in."""
    if character.keys["kind"] == "vampire" and humanity not in (0, _USUAL_HUMANITY):
        character.keys["humanity"] = humanity
        character.take(f"Humanity {humanity}")


def whole_pools(given: Mapping[str, int]) -> dict[str, int]:
    """A short stat block's pool for each skill of a fight: an exceptional one, or else the standard one."""
    usual = {skill: given.get(standard, 0) for standard, skills in _STANDS_FOR.items() for skill in skills}
    return {"physical": given["physical"]} | {skill: given.get(skill) or pool for skill, pool in usual.items()}


def take_short_block(character: Character, pools: Mapping[str, int]) -> None:
    """Its Dodge, its initiative and its attacks. It seldom lists the weapon that its best pool is for."""
    figures: dict[str, Any] = {"dodge": pools["athletics"], "initiative": pools["awareness"]}
    character.keys, character.is_pc = figures | character.keys, False
    character.assume(f"Dodge {pools['athletics']} and initiative {pools['awareness']}, from its pools", *figures)
    armed_with = {action.get("weapon") for action in character.actions}
    for weapon, name in (("melee", "Melee weapon"), ("firearm", "Firearm")):
        if weapon not in armed_with and (pool := pools[USUAL_POOLS[weapon][1]]) > pools["physical"]:
            assumed = "stands for its exceptional pool, and deals aggravated damage"
            character.add_action(name, (), pool, assumed, damage="aggravated", weapon=weapon)
    character.add_action("Unarmed", (), pools["brawl"], damage="superficial")


def take_powers(
    character: Character,
    ratings: Mapping[str, int],
    powers: list[Power],
    hunger: int,
    is_short: bool = False,
    is_translated: bool = False,
) -> None:
    """A sheet that rates a Discipline and lists none of its powers in English is given the usual ones."""
    kind = character.keys["kind"]
    if kind not in ("vampire", "ghoul"):
        return
    character.traits |= ratings
    if kind == "vampire":
        character.keys["hunger"] = min(max(hunger, 0), _MOST_HUNGER)
        character.take(f"Hunger {character.keys['hunger']}")
    described = {power.discipline for power in powers if not is_translated}
    taken: list[Modelled] = []
    for power in character.catalogue:
        is_usual = power.is_usual_for(character.traits, kind) and power.discipline not in described
        # A stored Health has Resilience in it already.
        is_due = _has_power(powers, power.name) or (is_usual and power.name != "Resilience")
        # A short sheet has no attributes for a power's pool, and gives its Health whole.
        is_usable = not (is_short and (power.actions or power.name == "Resilience"))
        if is_due and is_usable and _has_room(character, [*taken, power]):
            taken.append(power)
    names = [power.name for power in taken]
    if is_short and "Prowess" in names:
        character.add_boost("Prowess", {"pool": ratings.get("potence", 0)}, cost={"rouse": 1})
    character.keys["powers"] = [name for name in names if not (is_short and name == "Prowess")]
    if names:
        character.take(f"powers: {listed(names)}")
    if assumed := [power.name for power in taken if power.discipline and not _has_power(powers, power.name)]:
        why = "its powers' names are not known" if is_translated else "the sheet gives only dots"
        character.assume(f"it has {listed(assumed)}, as {why}", "powers")
    described |= {power.discipline or "" for power in taken}
    unlisted = [f"{title(name)} {dots}" for name, dots in ratings.items() if name not in described]
    modelled = set(map(squashed, names))
    character.leave_out("powers", [power.name for power in powers if squashed(power.name) not in modelled] + unlisted)


def _has_room(character: Character, powers: list[Modelled]) -> bool:
    actions = len(character.actions) + sum(len(power.actions) for power in powers)
    boosts = sum(
        "cost" in boost for boosts in (character.boosts, *(power.boosts for power in powers)) for boost in boosts
    )
    return (not powers[-1].actions or actions < limits.MAX_ACTIONS) and boosts <= limits.MAX_BOOSTS
