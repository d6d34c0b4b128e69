"""What Foundry VTT's actors have in common, whatever their game."""

from collections.abc import Iterable
from typing import NamedTuple

from planner.files.importers.characters import Character
from planner.files.importers.exports import Export
from planner.words import plain, squashed

_OF_ACTORS = ("health", "attributes", "abilities", "attributes_physical")
_ITEMS = (
    *("weapon", "firearm", "melee", "explosive", "armor", "ammo", "equipment", "gear", "vehicle", "merit", "feature"),
    *("power", "disciplinepower", "devotion", "gift", "facet", "spell", "contract", "form", "condition", "tilt"),
)


class Item(NamedTuple):
    name: str
    type: str
    system: Export


def system_of(document: Export) -> Export:
    """It was `data` before Foundry 10."""
    return document.first("system", "data")


def is_foundry(document: Export) -> bool:
    """Whether an export has the shape of a Foundry document."""
    return isinstance(system_of(document).value, dict) and bool(document.first("type", "items", "name"))


def is_item(document: Export) -> bool:
    """Whether a Foundry document is a weapon, a power or the like. Every actor has a list of items, or a track."""
    return not (document.has("items") or system_of(document).first(*_OF_ACTORS)) and document["type"].word in _ITEMS


def game_of(actor: Export) -> str:
    """The id of its game system, if the export gives it."""
    return actor.first("_stats.systemId", "flags.exportSource.system").text


def items_of(actor: Export) -> list[Item]:
    """An actor's weapons, powers and other items."""
    return [Item(each["name"].text, plain(each["type"].text), system_of(each)) for each in actor["items"].entries()]


def traits_in_pool(item: Item, paths: Iterable[Export], character: Character) -> list[str]:
    """Each path is like `skills.firearms`."""
    known = {squashed(name): name for name in character.sheet.ATTRIBUTES + character.sheet.OTHER_TRAITS}
    known |= {"sorcery": "blood_sorcery"} if "bloodsorcery" in known else {}
    words = [path.word.rpartition(".")[2] for path in paths if path]
    character.leave_out(f"from the pool of {item.name}", (word for word in words if word not in known))
    return [known[word] for word in words if word in known]


def leave_out_items(character: Character, items: list[Item], why: str = "") -> None:
    """Note these items as left out whole, for this reason or else by their types."""
    for item in items:
        item.system.pass_over()
    for kind in dict.fromkeys(why or item.type.replace("_", " ") for item in items):
        character.leave_out(kind or "item", (item.name for item in items if kind in (why, item.type.replace("_", " "))))


def leave_out_the_rest(character: Character, actor: Export, items: list[Item]) -> None:
    """Name every figure that no importer has read, and Foundry's own active effects."""
    character.leave_out("on the sheet", system_of(actor).unread())
    for item in items:
        character.leave_out(f"on {item.name}", item.system.unread())
    effects = (each for holder in (actor, *actor["items"].entries()) for each in holder["effects"].entries())
    character.leave_out("active effects", (each.first("name", "label").text for each in effects if each["changes"]))
