"""A Chronicles of Darkness actor's items: weapons, armor, forms, and whatever changes a trait."""

from collections import Counter

from planner.files.importers.characters import Character
from planner.files.importers.exports import Export
from planner.files.importers.foundry import Item, leave_out_items, traits_in_pool

_STYLES = {
    "firearm": ("firearm", ("dexterity", "firearms")),
    "thrown": ("thrown", ("dexterity", "athletics")),
    "unarmed": ("brawl", ("strength", "brawl")),
    "melee": ("melee", ("strength", "weaponry")),
}
_WEAPONS = ("melee", "firearm")
_POOL = "combat_dice_pool"
_CHANGED = ("strength", "dexterity", "stamina", "wits", "composure", "size", "health", "defense", "armor")


def take_items(items: list[Item], system: Export, character: Character) -> None:
    _take_attacks(items, character)
    armors = [item for item in items if item.type == "armor"]
    worn = sum(item.system["rating"].number() for item in armors if not _is_stowed(item))
    character.take_armor(worn + system["derivedTraits.armor.mod"].number())
    character.leave_out("armor that is not equipped", (item.name for item in armors if _is_stowed(item)))
    # A mortal carries the five forms too.
    if character.keys.get("kind") == "werewolf":
        _take_forms([item for item in items if item.type == "form"], system, character)
    rest = []
    for item in (item for item in items if item.type != "form"):
        if _is_active(item) and (adds := _adds_of(item)):
            character.add_boost(item.name, adds)
        elif item.type not in (*_WEAPONS, _POOL, "armor"):
            rest.append(item)
    leave_out_items(character, rest)


def _is_stowed(item: Item) -> bool:
    return bool(item.system["equipped"]) and not item.system["equipped"].is_on


def _is_active(item: Item) -> bool:
    return item.system["effectsActive"].is_on or item.system["equipped"].is_on


def _take_attacks(items: list[Item], character: Character) -> None:
    weapons = [item for item in items if item.type in _WEAPONS]
    in_hand = [item for item in weapons if not _is_stowed(item)]
    if in_hand:
        character.leave_out("weapons that are not equipped", (item.name for item in weapons if _is_stowed(item)))
    elif weapons:
        character.assume("it carries every weapon, as none is equipped")
    attacks = (in_hand or weapons) + [item for item in items if item.type == _POOL]
    for item in attacks:
        _take_attack(item, character)
    if attacks:
        character.assume("a weapon adds its damage + 1 in dice, as the sheet is second edition")


def _take_attack(item: Item, character: Character) -> None:
    system = item.system
    style = "firearm" if item.type == "firearm" else system["weaponType"].word
    weapon, usual = _STYLES.get(style, _STYLES["melee"])
    dice, traits = system["damage"].number() + 1, list[str]()
    if item.type == _POOL:
        dice += system["value"].number()
    else:
        dice += system["diceBonus"].number() + system["dicePool.value"].number()
        traits = traits_in_pool(item, system["dicePool.attributes"].entries(), character) or list(usual)
    damage = system["damageType"].word
    if damage not in character.sheet.DAMAGE_TYPES:
        damage = "bashing" if weapon == "brawl" else "lethal"
        character.assume(f"{item.name} deals {damage} damage")
    character.add_action(item.name, traits if character.traits else (), dice, damage=damage, weapon=weapon)


def _adds_of(item: Item) -> Counter[str]:
    adds: Counter[str] = Counter()
    for effect in item.system["effects"].entries():
        if (changed := effect["name"].word.rpartition(".")[2]) in _CHANGED:
            adds[changed] += effect["value"].number()
    return adds


def _take_forms(forms: list[Item], system: Export, character: Character) -> None:
    """The form that it is in or, from human form, its strongest. Two would add up."""
    forms = [form for form in forms if _adds_of(form)]
    if not forms:
        return
    form = max(forms, key=lambda form: (_is_active(form), _adds_of(form)["strength"]))
    if _is_active(form):
        character.add_boost(form.name, _adds_of(form))
    else:
        character.keys["resources"] = {"essence": system["essence"].number(1)}
        turns = max(character.traits["stamina"] + character.traits.get("primal_urge", 0), 1)
        character.add_boost(form.name, _adds_of(form), cost={"essence": 1}, lasts=turns)
    character.add_action("Claws", _STYLES["unarmed"][1], 1, damage="lethal")
    character.assume("it has lethal claws in any form")
    character.leave_out("other forms", (other.name for other in forms if other is not form))
