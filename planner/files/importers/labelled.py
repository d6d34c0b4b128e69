"""One character from a sheet of labels and values, for any rule set."""

import re
from typing import get_args

from planner.files.importers import fifth_edition
from planner.files.importers.characters import Character
from planner.files.importers.fifth_edition import EXCEPTIONAL_POOLS, STANDARD_POOLS, USUAL_POOLS, Power
from planner.files.importers.labels import Labels
from planner.files.importers.vocabulary import FIGURES, attributes
from planner.files.layouts import find_armor, find_weapon
from planner.files.tables import Place
from planner.model.pools import parse_pool
from planner.rules.registry import find_rule_set, rule_set_names
from planner.words import listed, plain, squashed, title

_SAME = ({"melee", "weaponry"}, {"craft", "crafts"}, {"blood", "vitae"})
_EARLIER = ("appearance", "perception")
_SIGNS = {"vampire": ("clan", "blood_potency", "vitae", "hunger"), "werewolf": ("tribe", "auspice", "primal_urge")}


def likeliest_rules(labels: Labels) -> str:
    """The rule set that knows the most of a sheet's labels. An attribute counts twice."""

    def fit(rules: str) -> tuple[bool, int]:
        sheet = find_rule_set(rules).sheet
        known = {*sheet.ATTRIBUTES, *sheet.OTHER_TRAITS, *sheet.model_fields}
        shared = (len(labels.figures.keys() & names) for names in (known, sheet.ATTRIBUTES))
        return _is_short_block(labels, known) and "generation" not in labels.figures, sum(shared)

    return max(rule_set_names(), key=fit)


def name_on(labels: Labels) -> str:
    """Empty if the sheet has none."""
    return next(iter(labels.words.get("name") or labels.words.get("title", [])), "")


def read_labels(labels: Labels, place: Place, character: Character) -> None:
    """Fill in a character. What is ambiguous, or of another game, is reported at `place`."""
    sheet = character.sheet
    traits = {*sheet.ATTRIBUTES, *sheet.OTHER_TRAITS}
    is_short = _is_short_block(labels, {*traits, *sheet.model_fields})
    figures, before = figures_in(labels, {*traits, *sheet.model_fields}, place), len(place.problems)
    if earlier := [each for each in labels.others if plain(each).rpartition("_")[0] in _EARLIER]:
        place.report(f"seems to be a sheet for an earlier edition, since it has {listed(earlier)}.")
    elif strange := sorted(figures.keys() & attributes() - traits - set(STANDARD_POOLS * is_short)):
        place.report(f"has {listed(map(title, strange))}, which {character.rules} rules do not. Choose other rules.")
    if len(place.problems) > before:
        return
    _take_kind(labels, character)
    dots = {name: figures.pop(name)[0] for name in list(figures) if name in traits or name in STANDARD_POOLS}
    powers = {name: each for name, each in dots.items() if each and name in sheet.DISCIPLINES}
    if is_short:
        pools = fifth_edition.whole_pools(dots)
        unused = dots.keys() - {*powers, *STANDARD_POOLS, *EXCEPTIONAL_POOLS}
        character.leave_out("pools", (f"{title(name)} {dots[name]}" for name in dots if name in unused))
    else:
        pools = {}
        if dots.get("generation", 0) > 5:
            character.leave_out("a Generation that is not in dots", [str(dots.pop("generation"))])
        character.take_dots(dots)
    _take_gear(labels, pools, character)
    if is_short:
        fifth_edition.take_short_block(character, pools)
    catalogue = {squashed(power.name) for power in character.catalogue}
    mentioned = [each for each in (*labels.others, *labels.remarks) if squashed(each) in catalogue]
    _take_figures(figures, powers, [*labels.words.get("powers", ()), *mentioned], is_short, character)
    # A live-action sheet has each attribute's focus in brackets after it.
    focuses = [
        each for each in labels.others if "focus" in sheet.model_fields and plain(each) in (*attributes(), *_EARLIER)
    ]
    _take_words(labels, [*labels.words.get("focus", ()), *focuses], character)
    character.leave_out("on the sheet", (each for each in labels.others if each not in (*mentioned, *focuses)))
    character.report.left_out += labels.left_out


def _is_short_block(labels: Labels, known: set[str]) -> bool:
    """A fifth-edition one, which has whole pools and gives its Health."""
    return "hunger" in known and {"physical", "health"} <= labels.figures.keys() and "strength" not in labels.figures


def figures_in(labels: Labels, known: set[str], place: Place) -> dict[str, list[int]]:
    """Each is a number, or what is left and then the most, under this rule set's name for it."""
    found = {}
    for key, values in labels.figures.items():
        if len(values) > 1:
            place.at(title(key)).report(f"is given as {listed(values[:5])}. A sheet holds one character: keep one.")
        name = next((other for same in _SAME if key in same - known for other in same & known), key)
        found[name] = list(map(int, values[0].split("/")))
    return found


def _take_kind(labels: Labels, character: Character) -> None:
    field = character.sheet.model_fields["kind"]
    stated = [word for text in labels.words.get("kind", ()) for word in plain(text).split("_")]
    if not (kind := next((word for word in stated if word in get_args(field.annotation)), None)):
        given = {*labels.words, *(key for key, values in labels.figures.items() if values != ["0"])}
        signs = _SIGNS | {"vampire": (*_SIGNS["vampire"], *(each.discipline for each in character.catalogue))}
        likely = (kind for kind in get_args(field.annotation) if given & set(signs.get(kind, ())))
        kind = next(likely, field.default)
        character.assume(f"it is a {kind}, as the sheet does not say", "kind")
    character.set_kind(kind)


def _take_gear(labels: Labels, pools: dict[str, int], character: Character) -> None:
    unlisted, gear = [], (*labels.words.get("weapons", ()), *labels.words.get("equipment", ()))
    for written in {squashed(each): each for each in gear}.values():
        name = re.split(r"[(\[+\d]", written)[0].strip()
        if armor := find_armor(character.rules, name):
            character.keys["armor"] = armor
        elif weapon := find_weapon(character.rules, name):
            keys = {key: value for key, value in weapon.items() if key not in ("name", "pool")}
            pool = parse_pool(pools[USUAL_POOLS[weapon.get("weapon", "brawl")][1]] if pools else weapon["pool"])
            assumed = "has the figures of the list of weapons" + f', not "{written}"' * (written != name)
            character.add_action(name, dict(pool.traits), pool.constant, assumed, **keys)
        else:
            unlisted.append(written)
    character.leave_out("gear that is not in the list", unlisted)


def _take_figures(
    figures: dict[str, list[int]], ratings: dict[str, int], named: list[str], is_short: bool, character: Character
) -> None:
    """Health is its whole track, and a reserve is what is left. Armor is its general rating."""
    left, *_, most = figures.pop("health", [0]) * 2
    if "hunger" in character.sheet.model_fields:
        by_name = {squashed(power.name): power.discipline or "" for power in character.catalogue}
        powers = [Power(name, by_name.get(squashed(name), "")) for name in named]
        if is_short:
            character.keys["health"] = most
        else:
            most = fifth_edition.take_health(character, most, powers, "the sheet has none")
        fifth_edition.take_powers(character, ratings, powers, figures.pop("hunger", [1])[0], is_short)
        if character.keys["kind"] not in ("vampire", "ghoul"):
            character.leave_out("powers", named)
    else:
        character.keys |= {"health": most} if most else {}
        character.leave_out("powers by name, since its dots grant them", named)
    if 0 < left < most:
        character.assume(f"its {most - left} wounds are {character.sheet.DAMAGE_TYPES[0]}", "wounds")
        character.take_wounds({character.sheet.DAMAGE_TYPES[0]: most - left}, most)
    for key, (figure, *_) in figures.items():
        if key in character.sheet.model_fields and key in FIGURES:
            character.keys[key] = figure
            character.take(f"{title(key)} {figure}")
        elif key == "essence":
            character.keys["resources"] = {key: figure}
        elif figure:
            character.leave_out(f"what {character.rules} rules lack", [f"{title(key)} {figure}"])


def _take_words(labels: Labels, focuses: list[str], character: Character) -> None:
    for key in ("clan", "sect", "tribe", "auspice"):
        character.keys |= {key: labels.words[key][0]} if key in labels.words else {}
    if focuses and "focus" in character.sheet.model_fields:
        character.keys["focus"] = focuses
    else:
        character.leave_out("focus", focuses)
    for key in ("merits", "flaws"):
        character.leave_out(key, labels.words.get(key, ()))
    unrated = (key for key in labels.empty if key not in (*labels.figures, *STANDARD_POOLS))
    character.leave_out("labels with no figure beside them", map(title, unrated))
