"""Actors of Foundry VTT's Chronicles of Darkness system, `mta`, for collective combat."""

from collections import Counter

from planner.files.importers.characters import Character, ratings_in
from planner.files.importers.exports import Export
from planner.files.importers.foundry import (
    Item,
    game_of,
    items_of,
    leave_out_items,
    leave_out_the_rest,
    system_of,
    traits_in_pool,
)
from planner.words import squashed, title

_GROUPS = ("physical", "mental", "social")
_OWN_KEYS = ("attributes_physical", "skills_physical", "eph_physical", "best_dice_pool")
_USUAL_MOST = 5
_UNSKILLED = {"skills_physical": -1, "skills_social": -1, "skills_mental": -3}
# Every character carries every creature's fields, and they count only for that creature.
_FIELDS = {
    "vampire ghoul": "vampire_traits vitae disciplines_common disciplines_unique disciplines_own",
    "werewolf": "werewolf_traits werewolf_renown essence",
    "mage": "mage_traits mana arcana_gross arcana_subtle",
    "changeling": "changeling_traits glamour",
    "demon": "demon_traits aether",
    "sineater": "sineater_traits plasm haunts",
    "hunter": "hunter_traits",
    "mummy": "mummy_traits mummy_pillars",
    "deviant": "deviant_traits",
    "promethean": "promethean_traits pandoranRank stolenPyros magnitude",
    "horror": "potency",
}
# What cannot bear on a fight.
_IDLE = """age vampireAge beats experience arcaneBeats arcaneExperience progress integrity phaseOfNight isNameKnown
    isTypeKnown usesDreadPowers cipherVisible finalTruthVisible isDevoted storedParadox patternParadox goblinDebt
    clarity dream_health attributes_physical_dream attributes_social_dream attributes_mental_dream vitae.max essence.max
    willpower.max vampire_traits.humanity werewolf_traits.harmony mage_traits.wisdom mage_traits.joining
    mage_traits.activeSpellMaximum derivedTraits.speed derivedTraits.perception derivedTraits.stability dread_powers
    worst_dice_pool"""
_IDLE_ON_ITEMS = "availability durability structure size mana ranges coverage speedMod equipped effectsActive"
_USUAL_SIZE = 5
_DISCIPLINES = ("disciplines_common", "disciplines_unique")
# Each creature's kind here, its power trait here, where the sheet has that, and the tables of its powers.
_CREATURES = {
    "vampire": ("vampire", "blood_potency", "vampire_traits.bloodPotency", _DISCIPLINES),
    "ghoul": ("mortal", "", "", _DISCIPLINES),
    "werewolf": ("werewolf", "primal_urge", "werewolf_traits.primalUrge", ("werewolf_renown",)),
    "mage": ("mage", "gnosis", "mage_traits.gnosis", ("arcana_gross", "arcana_subtle")),
    "changeling": ("changeling", "wyrd", "changeling_traits.wyrd", ()),
    "demon": ("mortal", "power", "demon_traits.primum", ()),
    "sineater": ("mortal", "power", "sineater_traits.synergy", ()),
    "mortal": ("mortal", "", "", ()),
}
_VARIANTS = {"ghoul": "ghoul", "scelesti": "mage"} | dict.fromkeys(
    ("sleepwalker", "proximi", "wolfblooded", "faetouched", "dhampir", "stigmatic"), "mortal"
)
_STYLES = {
    "firearm": ("firearm", ("dexterity", "firearms")),
    "thrown": ("thrown", ("dexterity", "athletics")),
    "unarmed": ("brawl", ("strength", "brawl")),
    "melee": ("melee", ("strength", "weaponry")),
}
_WEAPONS = ("melee", "firearm")
_POOL = "combat_dice_pool"
_BOOSTED = {name: name for name in ("size", "health", "defense", "armor")}
_BOOSTED |= {"alldicepools": "pool", "physicaldicepools": "pool"}


def is_chronicles(actor: Export) -> bool:
    """Whether a Foundry actor has what only this system gives it."""
    system, game = system_of(actor), game_of(actor)
    is_likely = system.first("characterType") or actor["type"].word in ("simpleantagonist", "briefnightmare")
    return bool(system.first(*_OWN_KEYS) or game == "mta" or (is_likely and not game))


def read_actor(actor: Export, character: Character) -> None:
    """Fill in a character from an actor of this system."""
    system, items, form = system_of(actor), items_of(actor), actor["type"].word
    character.is_pc = form == "character"
    if form in ("ephemeral", "briefnightmare"):
        health = (_take_spirit if form == "ephemeral" else _take_nightmare)(system, character)
        _take_willpower(system, None, character)
        _take_items(items, system, character)
    else:
        powers = _take_sheet(system, character)
        _take_items(items, system, character)
        _take_powers(powers, character)
        health = character.traits["stamina"] + character.keys.get("size", _USUAL_SIZE)
    _take_modifiers(items, system, character)
    _take_track(system["health"], health + _standing_health(character), character)
    system.pass_over(*_IDLE.split(), *(f"derivedTraits.{name}.value" for name in (*_BOOSTED, "initiativeMod")))
    leave_out_the_rest(character, actor, items)


def _take_modifiers(items: list[Item], system: Export, character: Character) -> None:
    """Those typed on the sheet, and those of whatever is equipped."""
    worn = [item.system for item in items if item.system["equipped"].is_on]
    adds = {
        "health": _mod(system, "health"),
        "defense": _mod(system, "defense") + sum(each["defenseMod"].number() for each in worn),
        "pool": sum(system[f"generalModifiers.{pools}DicePools"].number() for pools in ("all", "physical")),
    }
    character.add_boost("Sheet modifiers", adds)
    if faster := _mod(system, "initiativeMod") + sum(each["initiativeMod"].number() for each in worn):
        usual = character.keys.get("initiative") or character.traits["dexterity"] + character.traits["composure"]
        character.keys["initiative"] = max(usual + faster, 0)
        character.take(f"initiative {character.keys['initiative']}")


def _take_willpower(system: Export, derived: int | None, character: Character) -> None:
    """The sheet keeps the points that are left. Its maximum may be stale."""
    if (left := system["willpower.value"].rating) is None:
        left = (derived or 0) + _mod(system, "willpower")
    elif not left:
        character.assume("no Willpower is left, though a new sheet has none either", "willpower")
    character.take_willpower(left, derived or 0)
    system.pass_over("derivedTraits.willpower")


def _mod(system: Export, trait: str) -> int:
    """A derived trait's own value is saved as 0."""
    return system[f"derivedTraits.{trait}.mod"].number()


def _creature_of(system: Export, character: Character) -> str:
    """Every actor carries every creature's fields, so only its stated type counts."""
    stated, variant = system.first("characterType", "antagonistType"), system["characterVariant"]
    creature = _VARIANTS.get(variant.word) or _VARIANTS.get(stated.word) or stated.word
    for owners, keys in _FIELDS.items():
        if creature not in owners.split() and not (keys == "potency" and system["antagonistType"]):
            system.pass_over(*keys.split())
    if creature not in _CREATURES or _CREATURES[creature][1] == "power":
        character.assume(f'it takes wounds as a mortal does, as its type is "{stated.text or "not given"}"', "kind")
    return creature if creature in _CREATURES else "mortal"


def _take_sheet(system: Export, character: Character) -> dict[str, int]:
    """Returns the ratings of its powers."""
    creature = _creature_of(system, character)
    kind, power, path, tables = _CREATURES[creature]
    character.set_kind(kind)
    character.take_traits(*([system[f"{table}_{group}"] for group in _GROUPS] for table in ("attributes", "skills")))
    traits = character.traits
    if power:
        character.take_rating(power, system[path].number(1))
    elif system["antagonistType"] and (potency := system["potency"].number()):
        character.take_rating("power", potency)
    if size := _mod(system, "size"):
        character.keys["size"] = _USUAL_SIZE + size
        character.take(f"Size {_USUAL_SIZE + size}")
    _take_willpower(system, traits["resolve"] + traits["composure"], character)
    if creature in ("vampire", "ghoul") and (vitae := system["vitae"].rating) is not None:
        if vitae or system["vitae.max"].rating != 0 or creature == "ghoul":
            character.keys["vitae"] = vitae
            character.take(f"Vitae {vitae}")
        else:
            character.assume("its Vitae is full, as the sheet has 0 of 0", "vitae")
    if creature == "werewolf" and (essence := system["essence"].number()):
        character.keys["resources"] = {"essence": essence}
        character.take(f"Essence {essence}")
    for each in (each for table in tables for each in system[table].entries()):
        each.pass_over("isRuling", "isInferior")
    skills = (each for group in _GROUPS for each in system[f"skills_{group}"].entries())
    character.leave_out("specialties", (each.text for skill in skills for each in skill["specialties"].entries()))
    ratings = ratings_in((system[table] for table in tables), character.sheet.OTHER_TRAITS)
    return {name: dots for name, dots in ratings.items() if dots}


def _take_powers(ratings: dict[str, int], character: Character) -> None:
    """Dots grant the catalogue's powers. One that an active item already applies would count twice."""
    from_items = " ".join(boost["name"].casefold() for boost in character.boosts)
    for name, dots in ratings.items():
        if name not in from_items:
            character.take_rating(name, dots)
    modelled = {
        power.discipline for power in character.catalogue if power.dots <= ratings.get(power.discipline or "", 0)
    }
    character.leave_out(
        "the effects of", (f"{title(name)} {dots}" for name, dots in ratings.items() if name not in modelled)
    )


def _take_spirit(system: Export, character: Character) -> int:
    """Returns its Health."""
    paths = ("eph_physical.power", "eph_social.finesse", "eph_mental.resistance", "eph_general.rank")
    power, finesse, resistance, rank = (system[path].number(1) for path in paths)
    health = resistance + _USUAL_SIZE + _mod(system, "size")
    defense = (min if rank > 1 else max)(power, finesse)
    character.keys |= {"health": health, "defense": defense, "initiative": finesse + resistance, "ignores_wounds": True}
    character.take(f"{character.keys['name']}, an ephemeral being")
    character.add_action("Strike", (), power + finesse, "deals bashing damage", damage="bashing")
    character.assume(f"it is solid, and has Defense {defense}", "defense")
    return health


def _take_nightmare(system: Export, character: Character) -> int:
    """Returns its Health."""
    best, others = system["best_dice_pool"].number(1), system["all_other_dicepools"].number(1)
    character.keys |= {"health": 2 + best, "defense": others, "initiative": max(best, others)}
    character.take(f"{character.keys['name']}, a brief nightmare with Defense {others}")
    character.add_action("Attack", (), best, "has its best pool, and deals lethal damage", damage="lethal")
    return 2 + best


def _standing_health(character: Character) -> int:
    raisers = ("health",) if "health" in character.keys else ("health", "stamina", "size")
    return sum(boost["adds"].get(key, 0) for boost in character.boosts if "cost" not in boost for key in raisers)


def _take_track(track: Export, health: int, character: Character) -> None:
    """Each figure counts down from the one before. The first may be stale, but the gaps between them hold."""
    most = track["max"].number(health)
    above_aggravated = track["aggravated"].number(most)
    above_lethal = track["lethal"].number(above_aggravated)
    unmarked = track["value"].number(above_lethal)
    if most == health:
        character.take(f"Health {health}")
    else:
        character.assume(f"Health {health}, recomputed: the sheet has {most}", "health")
    wounds = {
        "aggravated": most - above_aggravated,
        "lethal": above_aggravated - above_lethal,
        "bashing": above_lethal - unmarked,
    }
    if min(wounds.values()) < 0:
        character.assume("it is unhurt, as the figures of its health track contradict each other", "wounds")
    else:
        character.take_wounds(wounds, health)


def _take_items(items: list[Item], system: Export, character: Character) -> None:
    for item in items:
        item.system.pass_over(*_IDLE_ON_ITEMS.split())
        if item.system["strengthReq"].number() > character.traits.get("strength", _USUAL_MOST):
            character.leave_out("the Strength that is needed for", [item.name])
        if not _is_active(item) and item.type != "form":
            item.system.pass_over("effects", "defenseMod", "initiativeMod")
    _take_attacks(items, system, character)
    armors = [item for item in items if item.type == "armor"]
    worn = sum(item.system["rating"].number() for item in armors if not _is_stowed(item))
    character.take_armor(worn + system["derivedTraits.armor.mod"].number())
    leave_out_items(character, list(filter(_is_stowed, armors)), "armor that is not equipped")
    for item in armors:
        item.system.pass_over("quantity")
    # A mortal carries the five forms too.
    forms = [item for item in items if item.type == "form"]
    if character.keys.get("kind") == "werewolf":
        _take_forms(forms, character)
    else:
        for form in forms:
            form.system.pass_over()
    rest = []
    for item in (item for item in items if item.type != "form"):
        if _is_active(item) and (adds := _adds_of(item, character)):
            character.add_boost(item.name, adds)
            item.system.pass_over("rating", "level")
        elif item.type not in (*_WEAPONS, _POOL, "armor"):
            rest.append(item)
    leave_out_items(character, rest)


def _is_stowed(item: Item) -> bool:
    return bool(item.system["equipped"]) and not item.system["equipped"].is_on


def _is_active(item: Item) -> bool:
    return item.system["effectsActive"].is_on or item.system["equipped"].is_on


def _take_attacks(items: list[Item], sheet: Export, character: Character) -> None:
    weapons = [item for item in items if item.type in _WEAPONS]
    leave_out_items(character, [item for item in weapons if not item.system["quantity"].number(1)], "none is left of")
    weapons = [item for item in weapons if item.system["quantity"].number(1)]
    in_hand = [item for item in weapons if not _is_stowed(item)]
    if in_hand:
        leave_out_items(character, list(filter(_is_stowed, weapons)), "weapons that are not equipped")
    elif weapons:
        character.assume("it carries every weapon, as none is equipped", "actions")
    attacks = (in_hand or weapons) + [item for item in items if item.type == _POOL]
    for item in attacks:
        _take_attack(item, sheet, character)
    if attacks:
        character.assume("a weapon adds its damage + 1 in dice, as the sheet is second edition")


def _take_attack(item: Item, sheet: Export, character: Character) -> None:
    system, own = item.system, item.system["dicePool"]
    # Only a firearm ignores Defense in second edition.
    ignores_defense = not system["applyDefense"].is_on and system.has("applyDefense") and item.type == _POOL
    style = "firearm" if item.type == "firearm" or ignores_defense else system["weaponType"].word
    weapon, usual = _STYLES.get(style, _STYLES["melee"])
    dice, traits = system["damage"].number() + 1, list[str]()
    if item.type == _POOL:
        dice += system["value"].number()
    else:
        dice += system["diceBonus"].number() + own["value"].number()
        has_own = own["attributes"] or own["value"].number()
        traits = traits_in_pool(item, own["attributes"].entries(), character) if has_own else list(usual)
        if not own["ignoreUnskilled"].is_on:
            dice += sum(_unskilled(name, sheet, character) for name in traits if character.traits)
    keys: dict[str, object] = {"damage": system["damageType"].word, "weapon": weapon}
    if is_assumed := keys["damage"] not in character.sheet.DAMAGE_TYPES:
        keys["damage"] = "bashing" if weapon == "brawl" else "lethal"
    if weapon == "thrown" and system["quantity"]:
        keys["uses"] = system["quantity"].number()
    assumed = f"deals {keys['damage']} damage" * is_assumed
    character.add_action(item.name, traits if character.traits else (), dice, assumed, **keys)


def _unskilled(name: str, sheet: Export, character: Character) -> int:
    """The dice that the sheet takes off for a skill with no dots."""
    if character.traits.get(name) or name in character.sheet.DISCIPLINES:
        return 0
    return next((dice for table, dice in _UNSKILLED.items() if sheet[table].has(name)), -1)


def _adds_of(item: Item, character: Character) -> Counter[str]:
    """A trait stops at five dots, or at the power trait, unless the effect says otherwise."""
    traits = {squashed(name): name for name in character.sheet.ATTRIBUTES + character.sheet.OTHER_TRAITS}
    most = max(_USUAL_MOST, *(character.traits.get(power, 0) for _, power, *_ in _CREATURES.values()))
    adds: Counter[str] = Counter()
    for effect in item.system["effects"].entries():
        changed = effect["name"].word.rpartition(".")[2]
        if name := _BOOSTED.get(changed):
            effect.pass_over("overFive")
            adds[name] += effect["value"].number()
        elif (name := traits.get(changed)) and character.traits:
            raised = sum(boost["adds"].get(name, 0) for boost in character.boosts if "cost" not in boost)
            room = max(most - character.traits.get(name, 0) - raised - adds[name], 0)
            is_capped = character.is_pc and not effect["overFive"].is_on
            adds[name] += min(effect["value"].number(), room) if is_capped else effect["value"].number()
    return adds


def _take_forms(forms: list[Item], character: Character) -> None:
    """The form that it is in or, from human form, its strongest. Two would add up."""
    forms = [form for form in forms if _adds_of(form, character)]
    if not forms:
        return
    form = max(forms, key=lambda form: (_is_active(form), _adds_of(form, character)["strength"]))
    if _is_active(form):
        character.add_boost(form.name, _adds_of(form, character))
    else:
        character.keys.setdefault("resources", {"essence": 1})
        turns = max(character.traits["stamina"] + character.traits.get("primal_urge", 0), 1)
        character.add_boost(form.name, _adds_of(form, character), cost={"essence": 1}, lasts=turns)
    character.add_action("Claws", _STYLES["unarmed"][1], 1, "is lethal, and at hand in any form", damage="lethal")
    leave_out_items(character, [other for other in forms if other is not form], "other forms")
