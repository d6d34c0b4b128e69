"""A member that is being put together from an export, with the account of it."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from planner import limits
from planner.files.importers.exports import Export
from planner.files.importers.results import ImportReport, Row, one_line
from planner.model.pools import Pool
from planner.model.powers import Catalogue
from planner.model.sheets import Boost
from planner.rules.common.fight import RuleSet
from planner.words import counted, listed, title

# As the bundled stat blocks have them.
_BANES = {"vampire": "fire", "werewolf": "silver"}
_MOST_LEFT_OUT = 200


class Character:
    def __init__(self, name: str, rule_set: RuleSet, report: ImportReport, catalogue: Catalogue) -> None:
        self.sheet, self.report, self.catalogue, self.rules = rule_set.sheet, report, catalogue, rule_set.name
        self.keys: dict[str, Any] = {"name": name or one_line(Path(report.file).stem) or "Unnamed"}
        self.traits: dict[str, int] = {}
        self.actions: list[dict[str, Any]] = []
        self.boosts: list[dict[str, Any]] = []
        self.is_pc, self.heading = True, ""
        """In a file of several, `heading` starts each note."""
        if not name:
            self.assume("the file's name, as the sheet has none", "name")

    def take(self, what: str) -> None:
        """Note in the report something that was read from the export."""
        self.report.took.append(what)

    def assume(self, what: str, *keys: str) -> None:
        """Note in the report something that had to be guessed. `keys` are like "health" or "traits.wits"."""
        self.report.assumed.append(self.heading + what)
        self._mark(what, keys)

    def _mark(self, note: str, keys: Iterable[str]) -> None:
        self.report.marks += [{"member": self.keys["name"], "key": key, "note": note} for key in keys]

    def leave_out(self, what: str, names: Iterable[str]) -> None:
        """Note in the report the things of one kind that were not used."""
        if unique := list(dict.fromkeys(names)):
            self.report.left_out.append(f"{self.heading}{what}: {', '.join(map(one_line, unique[:_MOST_LEFT_OUT]))}")

    def set_kind(self, kind: str) -> None:
        """Make it a mortal, a vampire or the like, with that kind's usual weakness."""
        self.keys["kind"] = kind
        self.take(f"{self.keys['name']}, a {kind}")
        if kind in _BANES:
            self.keys["weak_to"] = [_BANES[kind]]
            self.assume(f"a {kind} is weak to {_BANES[kind]}", "weak_to")

    def take_traits(self, attributes: Iterable[Export], skills: Iterable[Export]) -> None:
        """From the tables that hold them."""
        self.take_dots(ratings_in(attributes, self.sheet.ATTRIBUTES) | ratings_in(skills, self.sheet.OTHER_TRAITS))

    def take_dots(self, ratings: Mapping[str, int]) -> None:
        """An attribute that is absent has its free dot."""
        given = {name: dots for name, dots in ratings.items() if name in self.sheet.ATTRIBUTES}
        rated = {name: dots for name, dots in ratings.items() if dots and name not in given}
        self.traits |= dict.fromkeys(self.sheet.ATTRIBUTES, 1) | given | rated
        powers = len(rated.keys() & {*self.sheet.DISCIPLINES})
        counts = [counted(len(given), "attribute"), counted(len(rated) - powers, "skill")]
        self.take(listed(counts + [counted(powers, "Discipline")] * bool(powers)))
        if absent := [name for name in self.sheet.ATTRIBUTES if name not in given]:
            self.assume(f"1 in {listed(map(title, absent))}, which the sheet lacks")
            self._mark("a dot", (f"traits.{name}" for name in absent))

    def take_rating(self, trait: str, dots: int) -> None:
        """Add a trait, unless it has no dots."""
        if dots:
            self.traits[trait] = dots
            self.take(f"{title(trait)} {dots}")

    def take_wounds(self, wounds: Mapping[str, int], health: int) -> None:
        """They come worst first, and the mildest are the ones that do not fit."""
        marked: dict[str, int] = {}
        for kind, given in wounds.items():
            if (fitting := min(given, health - sum(marked.values()))) > 0:
                marked[kind] = fitting
            if given > max(fitting, 0):
                self.leave_out(f"wounds that do not fit in {health} boxes", [f"{given - max(fitting, 0)} {kind}"])
        if marked:
            self.keys["wounds"] = marked
            self.take("wounds: " + listed(f"{number} {kind}" for kind, number in marked.items()))

    def take_willpower(self, left: int, derived: int | None) -> None:
        """Give it the Willpower that it has left, unless that is what its traits give anyway."""
        if left != derived:
            self.keys["willpower"] = max(left, 0)
            self.take(f"Willpower {max(left, 0)}")

    def take_armor(self, armor: int) -> None:
        """Give it armor, if it has any."""
        if armor > 0:
            self.keys["armor"] = armor
            self.take(f"armor {armor}")

    def add_action(self, name: str, traits: Iterable[str], dice: int, *assumed: str, **keys: Any) -> None:
        """Add an action whose pool is these traits and dice, with what was assumed of it."""
        pool = Pool(dice, tuple((trait, 1) for trait in traits))
        written = pool.written if pool.traits else max(dice, 1)
        if len(self.actions) == limits.MAX_ACTIONS:
            self.leave_out(f"past the limit of {limits.MAX_ACTIONS} actions", [name])
            return
        self.actions.append({"name": _free_name(name or "Attack", self.actions), "pool": written, **keys})
        bonus = f", {keys['bonus']:+} damage" if keys.get("bonus") else ""
        self.take(f"{self.actions[-1]['name']} ({written}{bonus})")
        for what in filter(None, assumed):
            self.assume(f"{self.actions[-1]['name']} {what}", f"actions.{self.actions[-1]['name']}")

    def add_boost(self, name: str, adds: Mapping[str, int], **keys: Any) -> None:
        """Add a boost, unless it adds nothing, or note that it is past the limit."""
        adds = {what: amount for what, amount in adds.items() if amount}
        if adds and len(self.boosts) == limits.MAX_BOOSTS:
            self.leave_out(f"past the limit of {limits.MAX_BOOSTS} boosts", [name])
        elif adds:
            self.boosts.append({"name": _free_name(name or "Boost", self.boosts), "adds": adds, **keys})
            self.assume(
                f"{name} is a boost: {Boost.model_construct(**self.boosts[-1]).described}",
                f"boosts.{self.boosts[-1]['name']}",
            )

    def rows(self) -> list[Row]:
        """The finished member, as a scenario would have it."""
        if not self.actions:
            self.assume("it fights unarmed, as the sheet has no weapon", "actions")
        if self.report.left_out:
            self.report.advice = (
                "A power that matters in a fight can be added as a boost, an action or a file of its own."
            )
        parts = {"traits": self.traits, "actions": self.actions, "boosts": self.boosts}
        return [Row(self.keys | {key: part for key, part in parts.items() if part}, is_pc=self.is_pc)]


def ratings_in(tables: Iterable[Export], traits: Sequence[str]) -> dict[str, int]:
    """Those of these traits that are there."""
    return {name: dots for table in tables for name in traits if (dots := table[name].rating) is not None}


def _free_name(name: str, others: list[dict[str, Any]]) -> str:
    taken = {other["name"].casefold() for other in others}
    names = (f"{name[: limits.MAX_NAME - 4]} {number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in taken)
