"""Characters from Inconnu, a Discord bot for the fifth edition, for opposed combat."""

import re

from planner.files.importers import fifth_edition
from planner.files.importers.characters import Character
from planner.files.importers.exports import Export
from planner.files.importers.fifth_edition import Power
from planner.words import squashed

_KINDS = {"vampire": "vampire", "thinblood": "vampire", "ghoul": "ghoul", "mortal": "mortal"}
_IDLE = ("_id", "guild", "user", "stains", "profile", "header", "experience", "log", "macros")


def is_inconnu(export: Export) -> bool:
    """Whether an export has Inconnu's own keys."""
    return export["splat"].word in _KINDS and export.has("humanity") and isinstance(export["traits"].value, list)


def read_character(export: Export, character: Character) -> None:
    """From the bot's own record of a character, or the one that its site sends to make one."""
    character.set_kind(_KINDS[export["splat"].word])
    known = {squashed(name): name for name in character.sheet.ATTRIBUTES + character.sheet.OTHER_TRAITS}
    dots, powers = dict[str, int](), list[Power]()
    for trait in export["traits"].entries():
        name, rating = known.get(trait["name"].word), trait["rating"].number()
        parts = [each.text for each in trait["subtraits"].entries()]
        if name:
            dots[name] = rating
        elif rating:
            character.leave_out("a trait", [f"{trait['name'].text} {rating}"])
        if name and name in character.sheet.DISCIPLINES:
            # The bot allows no spaces in a name, so "FeralWeapons" is usual.
            powers += [Power(part, name) for part in parts]
        else:
            character.leave_out("specialties", parts)
    character.take_dots(dots)
    character.take_rating("blood_potency", export.first("potency", "blood_potency").number())
    (length, wounds), (willpower, spent) = map(_track, (export["health"], export["willpower"]))
    character.take_wounds(wounds, fifth_edition.take_health(character, length, powers, "the file has none"))
    fifth_edition.take_willpower(character, willpower, sum(spent.values()), "the file has none")
    ratings = {name: each for name, each in dots.items() if each and name in character.sheet.DISCIPLINES}
    fifth_edition.take_powers(character, ratings, powers, export["hunger"].number(1))
    fifth_edition.take_humanity(character, export["humanity"].number())
    character.leave_out("macros", (each["name"].text for each in export["macros"].entries()))
    export.pass_over(*_IDLE)
    character.leave_out("on the sheet", export.unread())


def _track(track: Export) -> tuple[int, dict[str, int]]:
    """Its length and its marks. It is a number, or a sign for each box."""
    if isinstance(boxes := track.value, str) and re.fullmatch(r"[./x]+", boxes):
        return len(boxes), {"aggravated": boxes.count("x"), "superficial": boxes.count("/")}
    return track.number(), {}
