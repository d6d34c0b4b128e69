"""Actors of Foundry VTT's World of Darkness 5e system, `wod5e` and earlier `vtm5e`, for opposed combat."""

from collections import Counter
from collections.abc import Iterator

from planner.files.importers import fifth_edition
from planner.files.importers.characters import Character, ratings_in
from planner.files.importers.exports import Export
from planner.files.importers.fifth_edition import EXCEPTIONAL_POOLS, USUAL_POOLS, Power
from planner.files.importers.foundry import (
    Item,
    game_of,
    items_of,
    leave_out_items,
    leave_out_the_rest,
    system_of,
    traits_in_pool,
)
from planner.words import plain, squashed, title

_KINDS = {
    "mortal": "mortal",
    "hunter": "mortal",
    "ghoul": "ghoul",
    "vampire": "vampire",
    "character": "vampire",
    "werewolf": "werewolf",
    "spirit": "supernatural",
}
_BACKGROUND = ("clan", "predatortype", "resonance", "tribe", "auspice", "creed", "drive", "boon")
_UNTOUCHED_TRACK = 5
_ORDINARY_POOL = 4
_CRINOS = 4
_CRINOS_WEAPONS = {"Claws": ("superficial", 3), "Bite": ("aggravated", 1)}
# Every actor carries every creature's fields, and they count only for that creature.
_FIELDS = {
    "vampire": "hunger humanity blood",
    "werewolf": "crinosHealth rage renown gifts frenzyActive lostTheWolf",
    "hunter": "edges despair desperation danger",
}
# What cannot bear on a fight.
_IDLE = """locked hasSkillAttributeData bio headers experiences exp derivedXP settings balance forms health.value
    willpower.value hunger.max humanity.stains blood.generation rage.max crinosHealth.max crinosHealth.value
    standarddicepools.social generaldifficulty"""
_SHOWN = ("active", "visible", "selected")
# With the catalogue's, these are the first dots. A sheet that names none of them is not in English.
_FIRST_POWERS = (
    *("Bond Famulus", "Sense the Beast", "Heightened Senses", "Cat's Grace", "Cloud Memory", "Cloak of Shadows", "Awe"),
    *("Silence of Death", "Soaring Leap", "Eyes of the Beast", "Weight of the Feather", "Corrosive Vitae"),
    *("A Taste for Blood", "Shadow Cloak", "Oblivion's Sight", "Ashes to Ashes", "The Binding Fetter"),
)


def is_wod5e(actor: Export) -> bool:
    """Whether a Foundry actor has what only this system gives it."""
    if game := game_of(actor):
        return squashed(game) in ("wod5e", "vtm5e")
    system = system_of(actor)
    attributes = system.first("attributes", "abilities")
    has_own_keys = system.first("standarddicepools", "exceptionaldicepools", "blood.potency", "health.superficial")
    has_attributes = all(attributes[name] for name in ("charisma", "composure", "resolve"))
    return bool(has_own_keys or has_attributes) or actor["type"].word in ("spc", "group", "coterie", "cell")


def read_actor(actor: Export, character: Character) -> None:
    """Fill in a character from an actor of this system."""
    system, items, is_short = system_of(actor), items_of(actor), actor["type"].word == "spc"
    if actor["type"] and actor["type"].word not in _KINDS and not is_short:
        actor.place.report(f'is a Foundry VTT "{actor["type"].text}", not a character. Export each actor by itself.')
        return
    kind = _take_kind(system["spcType"] if is_short else actor["type"], system, character)
    ratings, powers = _disciplines_of(system, items, character) if kind in ("vampire", "ghoul") else ({}, [])
    adds = _always_on(system, items, character)
    if is_short:
        pools, health = _take_short_sheet(system, character, adds)
    else:
        pools, health = {}, _take_full_sheet(system, character, ratings, powers)
    _take_equipment(items, pools, character)
    character.add_boost("Sheet modifiers", adds)
    english = set(map(squashed, (*_FIRST_POWERS, *(power.name for power in character.catalogue))))
    is_translated = not any(squashed(power.name) in english for power in powers) and bool(powers)
    fifth_edition.take_powers(character, ratings, powers, system["hunger"].number(1), is_short, is_translated)
    fifth_edition.take_humanity(character, system["humanity"].number())
    marks = Counter(_marks_on(system["health"]))
    if kind == "werewolf" and _take_crinos(system, pools, character):
        marks, health = marks + Counter(_marks_on(system["crinosHealth"])), health + _CRINOS
    character.take_wounds({kind: marks[kind] for kind in ("aggravated", "superficial")}, health)
    _leave_out(actor, items, bool(powers), character)


def _leave_out(actor: Export, items: list[Item], has_powers: bool, character: Character) -> None:
    system, told = system_of(actor), (*_BACKGROUND, *["power"] * has_powers)
    leave_out_items(character, [item for item in items if item.type not in ("weapon", "armor", *told)])
    for item in items:
        item.system.pass_over(*(() if item.type in told else ("source", "uses.max")))
    tables = ("attributes", "abilities", "skills", "exceptionaldicepools", "disciplines", "gifts", "edges")
    for each in (each for table in tables for each in system[table].entries()):
        each.pass_over(*_SHOWN, "powers")
    system.pass_over(*_IDLE.split())
    leave_out_the_rest(character, actor, items)


def _take_kind(stated: Export, system: Export, character: Character) -> str:
    """Only its stated type counts. With none, dots in a Discipline mark a vampire."""
    word = stated.word
    if word not in _KINDS:
        is_undead = not word and any(each["value"].value for each in system["disciplines"].entries())
        word = "vampire" if is_undead else "mortal"
        character.assume(f'it is a {word}, as its type is "{stated.text or "not given"}"', "kind")
    character.set_kind(kind := _KINDS[word])
    for owner, keys in _FIELDS.items():
        if owner not in (word, kind):
            system.pass_over(*keys.split())
    return kind


def _disciplines_of(system: Export, items: list[Item], character: Character) -> tuple[dict[str, int], list[Power]]:
    table = system["disciplines"]
    ratings = {"blood_sorcery": table["sorcery"].number()} | ratings_in([table], character.sheet.OTHER_TRAITS)
    listed = [(item.name, plain(item.system["discipline"].text)) for item in items if item.type == "power"]
    powers = [Power(name, "blood_sorcery" if discipline == "sorcery" else discipline) for name, discipline in listed]
    return {name: dots for name, dots in ratings.items() if dots}, powers


def _modifiers(system: Export, items: list[Item], character: Character) -> Iterator[tuple[str, Export]]:
    """Each with the name of what has it. A power of the catalogue brings its own."""
    modelled = {squashed(power.name) for power in character.catalogue}
    for item in items:
        is_idle = item.system["suppressed"].is_on or not item.system["quantity"].number(1)
        if not (is_idle or (item.type == "power" and squashed(item.name) in modelled)):
            yield from ((item.name, each) for each in item.system["bonuses"].entries())
    for holder in (system, *system["skills"].entries(), *system["exceptionaldicepools"].entries()):
        yield from ((each["source"].text or "A modifier", each) for each in holder["bonuses"].entries())


def _always_on(system: Export, items: list[Item], character: Character) -> Counter[str]:
    """What the sheet's modifiers add to every roll of a kind. The rest depend on the moment, and are left out."""
    adds: Counter[str] = Counter()
    for name, modifier in _modifiers(system, items, character):
        paths = {each.word.rpartition(".")[2] for each in modifier["paths"].entries()}
        # A roll takes a modifier once, however many of its traits are named.
        raised = (
            (["pool", "dodge"] if paths & {"all", "physical", "skills", "attributes"} else [])
            or [skill for skill in EXCEPTIONAL_POOLS if skill in paths]
            or [attribute for attribute in ("strength", "dexterity") if attribute in paths]
        )
        if raised and modifier["activeWhen.check"].word == "always" and not modifier["unless"]:
            adds.update(dict.fromkeys(raised, modifier["value"].number()))
        else:
            character.leave_out("a modifier", [f"{name} {modifier['value'].number():+}"])
        modifier.pass_over()
    return adds


def _take_full_sheet(system: Export, character: Character, ratings: dict[str, int], powers: list[Power]) -> int:
    """Returns its Health."""
    character.take_traits([system.first("attributes", "abilities")], [system["skills"]])
    for discipline, dots in ratings.items():
        character.take_rating(discipline, dots)
    if character.keys["kind"] == "vampire":
        character.take_rating("blood_potency", system["blood.potency"].number())
    stored, why = _typed_length(system["willpower"])
    fifth_edition.take_willpower(character, stored, sum(_marks_on(system["willpower"]).values()), why)
    stored, why = _typed_length(system["health"])
    return fifth_edition.take_health(character, stored, powers, why)


def _typed_length(track: Export) -> tuple[int | None, str]:
    """None if the user may never have set it, with the reason."""
    if (length := track["max"].number()) == _UNTOUCHED_TRACK:
        return None, f"a new sheet has {_UNTOUCHED_TRACK}, whatever its dots"
    return length, "the sheet has 0"


def _marks_on(track: Export) -> dict[str, int]:
    """These count up. A track's `value` is only for the token's bar."""
    return {kind: track[kind].number() for kind in ("aggravated", "superficial")}


def _take_short_sheet(system: Export, character: Character, adds: Counter[str]) -> tuple[dict[str, int], int]:
    """Returns its whole pools, which take in what is added to a skill, and its Health."""
    given = ratings_in([system["standarddicepools"]], ("physical", "mental"))
    if character.keys["kind"] == "supernatural" and (power := system["power"].number()):
        given = {"physical": power, "mental": power}
        character.take(f"Power {power}, for every pool")
    if not given.get("physical"):
        given["physical"] = 2 * system["generaldifficulty.normal"].number() or _ORDINARY_POOL
        character.assume(f"a Physical pool of {given['physical']}, as the sheet has none", "actions")
    for skill in EXCEPTIONAL_POOLS:
        exceptional = system["exceptionaldicepools"][skill]
        given[skill] = exceptional.number() * exceptional.first("active", "visible").is_on
    if not (health := system["health.max"].number()):
        character.assume(f"Health {(health := _UNTOUCHED_TRACK)}, as the sheet has 0", "health")
    character.keys["health"] = health
    character.take(f"Health {health}")
    spent = sum(_marks_on(system["willpower"]).values())
    character.take_willpower(system["willpower.max"].number(_UNTOUCHED_TRACK) - spent, None)
    # The short sheet does not show these.
    system.pass_over("attributes", "abilities", "skills", "standarddicepools")
    return {skill: pool + adds.pop(skill, 0) for skill, pool in fifth_edition.whole_pools(given).items()}, health


def _take_equipment(items: list[Item], pools: dict[str, int], character: Character) -> None:
    gear = [item for item in items if item.type in ("weapon", "armor")]
    leave_out_items(character, [item for item in gear if _uses_of(item) == 0], "none is left of")
    for item in (item for item in gear if item.type == "weapon" and _uses_of(item) != 0):
        _take_weapon(item, pools, character)
    if pools:
        fifth_edition.take_short_block(character, pools)
    armors = [item.system["armorvalue"].number() for item in gear if item.type == "armor" and _uses_of(item) != 0]
    character.take_armor(max(armors, default=0))


def _uses_of(item: Item) -> int | None:
    """None if it never runs out."""
    uses, quantity = item.system["uses"], item.system["quantity"].number(1)
    left = uses["current"].number() + (quantity - 1) * uses["max"].number()
    return 0 if quantity <= 0 else max(left, 0) if uses["enabled"].is_on else None


def _take_weapon(item: Item, pools: dict[str, int], character: Character) -> None:
    traits = traits_in_pool(item, (each["path"] for each in item.system["dicepool"].entries()), character)
    if item.system["weaponType"].word == "ranged" or "firearms" in traits:
        weapon = "thrown" if "athletics" in traits else "firearm"
    else:
        weapon = "brawl" if "brawl" in traits else "melee"
    keys = {"damage": "aggravated", "weapon": weapon, "bonus": item.system["weaponvalue"].number()}
    if uses := _uses_of(item) or (weapon == "thrown" and item.system["quantity"].number()):
        keys["uses"] = uses
    (attribute, skill), dice, rolls = USUAL_POOLS[weapon], item.system["modifier"].number(), ""
    if pools:
        traits, dice = [], dice + pools[skill]
    elif not set(traits) & set(character.sheet.ATTRIBUTES):
        traits = [attribute, *(traits or [skill])]
        rolls = f"rolls {' + '.join(map(title, traits))}"
    character.add_action(item.name, traits, dice, "deals aggravated damage", rolls, **keys)


def _take_crinos(system: Export, pools: dict[str, int], character: Character) -> bool:
    """Returns whether it is in that form. Silver does no more to it in Homid than to anyone."""
    form = system["activeForm"].word or "homid"
    adds = dict.fromkeys(("pool", "dodge", "health") if pools else ("strength", "dexterity", "health"), _CRINOS)
    if form == "crinos":
        character.add_boost("Crinos", adds)
        system.pass_over("rage")
    else:
        character.keys["resources"] = {"rage": system["rage"].number(1)}
        bane = {"weak_to": character.keys.pop("weak_to")} if form == "homid" else {}
        character.add_boost("Crinos", adds, cost={"rage": 1}, **bane)
        character.leave_out("the form that it is in", [title(form)] * (form != "homid"))
    character.keys["powers"] = []
    whole_pool = pools.get("brawl", 0)
    for name, (damage, bonus) in _CRINOS_WEAPONS.items():
        traits = () if whole_pool else USUAL_POOLS["brawl"]
        character.add_action(name, traits, whole_pool, "is at hand in any form", damage=damage, bonus=bonus)
    return form == "crinos"
