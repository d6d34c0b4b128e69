"""Characters from Progeny, a creator of fifth-edition vampires, for opposed combat."""

from collections import Counter

from planner.files.importers import fifth_edition
from planner.files.importers.characters import Character
from planner.files.importers.exports import Export
from planner.files.importers.fifth_edition import Power
from planner.words import plain

_OWN_KEYS = (("availableDisciplineNames",), ("skillSpecialties", "predatorType"), ("maxHealth", "bloodPotency"))
_IDLE = ("id", "version", "characterVersion", "experience", "generation", "disciplines", "predatorType", "homebrewClan")
_IDLE_NOW = ("humanityStains", "experienceSpent")
_LISTS = ("rituals", "ceremonies", "merits", "flaws")


def is_progeny(export: Export) -> bool:
    """Whether an export has Progeny's own keys. Many other programs have attributes, skills and a clan."""
    has_own_keys = any(all(map(export.has, keys)) for keys in _OWN_KEYS)
    return has_own_keys and bool(export["attributes.stamina"]) and not isinstance(export["disciplines"].value, dict)


def read_character(export: Export, character: Character) -> None:
    """Every `version` so far has these keys."""
    character.set_kind("vampire")
    character.take_traits([export["attributes"]], [export["skills"]])
    powers = [Power(each["name"].text, plain(each["discipline"].text)) for each in export["disciplines"].entries()]
    ratings = Counter(power.discipline for power in powers if power.discipline in character.sheet.OTHER_TRAITS)
    for discipline, dots in ratings.items():
        character.take_rating(discipline, dots)
    _take_blood_potency(export, character)
    now = export["ephemeral"]
    health = fifth_edition.take_health(character, export["maxHealth"].number(), powers, "the file has none")
    character.take_wounds({kind: now[f"{kind}Damage"].number() for kind in ("aggravated", "superficial")}, health)
    spent = now["aggravatedWillpowerDamage"].number() + now["superficialWillpowerDamage"].number()
    fifth_edition.take_willpower(character, export["willpower"].number(), spent, "the file has none")
    fifth_edition.take_powers(character, ratings, powers, now["hunger"].number(1))
    fifth_edition.take_humanity(character, export["humanity"].number())
    for key in _LISTS:
        character.leave_out(key, (each["name"].text for each in export[key].entries()))
    character.leave_out("merits", (each["name"].text for each in export["predatorType.pickedMeritsAndFlaws"].entries()))
    specialties = (*export["skillSpecialties"].entries(), *export["predatorType.pickedSpecialties"].entries())
    character.leave_out("specialties", (each["name"].text for each in specialties if each["name"].text))
    export.pass_over(*_IDLE, *_LISTS)
    now.pass_over(*_IDLE_NOW)
    character.leave_out("on the sheet", export.unread())


def _take_blood_potency(export: Export, character: Character) -> None:
    """Where it is 0, it is worked out as Progeny does."""
    if stored := export["bloodPotency"].number():
        character.take_rating("blood_potency", stored)
        return
    generation = export["generation"].number(13)
    usual = 0 if generation >= 14 else 2 if generation in (10, 11) else 1
    if potency := usual + (export["predatorType.name"].word == "bloodleech"):
        character.traits["blood_potency"] = potency
        character.assume(f"Blood potency {potency}, recomputed: the file has none", "traits.blood_potency")
