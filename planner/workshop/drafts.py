"""A file as the page edits it: its keys in their one spelling, which need not be valid yet."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from planner.analysis.planning.night import read_reliefs
from planner.analysis.planning.party import seated_in
from planner.errors import AntagonistError, ScenarioError, find_name
from planner.files.documents import decode, parse_text, refusing
from planner.files.editing import EditedFile, with_comments_of
from planner.files.importing import Offered, import_files
from planner.files.library import file_stem, known_encounters, slug
from planner.files.members import laid_over_its_base, read_entries, read_members
from planner.files.nights import read_night
from planner.files.scenarios import FORMAT, load_scenario, read_side, scenario_from
from planner.files.tables import Place, is_yes, plain_keys
from planner.files.writing import as_toml, side_document
from planner.model.scenario import Scenario
from planner.rules.registry import find_rule_set, rule_set_names
from planner.table.position import PERSON
from planner.table.shelf import Seating
from planner.words import plain
from planner.workshop import store
from planner.workshop.fields import Steps
from planner.workshop.store import CHARACTER, ENCOUNTER, NIGHT, PARTY, Work

Table = dict[str, Any]
AI, USUAL_POLICY = "ai", "solver"
# The user's own words are keys in these.
_AS_WRITTEN = ("merits", "flaws", "temperaments")
_LISTS = {"sides": "members", "members": "", "fights": ""}


class Draft:
    """What it takes from other files stands in their place. Raises ScenarioError if it is too odd for a form."""

    def __init__(self, work: Work, folder: Path | None = None, uploads: Path | None = None) -> None:
        self.work, self.kind, self.settings = work, work.kind, deepcopy(work.settings)
        self._folder, self._uploads = work.path.parent if work.key else folder, uploads
        self._path = Path(work.file or "new.toml")
        self._written = self._parsed(work.data)
        self.rules = work.rules or self._rules_of(self._written)
        self._opened = self._whole(self._written)
        self.keys = deepcopy(self._opened)

    @classmethod
    def of(cls, kind: str, rules: str, keys: Table) -> "Draft":
        """One that has no file yet."""
        return cls(Work(kind, rules * (kind in (CHARACTER, PARTY)), as_toml(keys).encode()))

    @classmethod
    def blank(cls, kind: str, rules: str) -> "Draft":
        """A character has a dot in each attribute, and an encounter two empty sides."""
        rule_set = find_rule_set(rules)
        sides = [{"name": "Party", "players": True}, {"name": "Enemies"}]
        keys: dict[str, Table] = {
            CHARACTER: {"traits": dict.fromkeys(rule_set.sheet.ATTRIBUTES, 1)},
            PARTY: {"format": FORMAT, "rules": rule_set.name, "players": True},
            ENCOUNTER: {"format": FORMAT, "rules": rule_set.name, "sides": sides},
            NIGHT: {},
        }
        return cls.of(kind, rule_set.name, {"name": f"New {kind}"} | keys[kind])

    @property
    def name(self) -> str:
        return self.name_of(self.keys) or self._path.stem

    @property
    def revision(self) -> str:
        """It changes with the file, with what that takes from others, and with the page's settings for it."""
        return sha256(self.work.data + ascii((self.keys, sorted(self.settings.items()))).encode()).hexdigest()[:16]

    @property
    def sides(self) -> list[tuple[Steps, Table]]:
        """Each with the way to it. A party is one side."""
        if self.kind == ENCOUNTER:
            return [(("sides", place), side) for place, side in enumerate(self.keys["sides"])]
        return [((), self.keys)] * (self.kind == PARTY)

    def members(self) -> Iterator[tuple[Steps, Table]]:
        """Each entry, with the way to it."""
        yield from [((), self.keys)] * (self.kind == CHARACTER)
        for steps, side in self.sides:
            yield from (((*steps, "members", place), entry) for place, entry in enumerate(side["members"]))

    def at(self, steps: Steps) -> Any:
        """Raises AntagonistError if there is nothing there."""
        found: Any = self.keys
        try:
            for step in steps:
                found = found[step]
        except (LookupError, TypeError):
            raise AntagonistError("That is no longer there.") from None
        return found

    def table_of(self, entry: Table) -> Table:
        """A member's keys, laid over those of its stat block."""
        table: Table = tidied(laid_over_its_base(entry, find_rule_set(self.rules)), Place("", []))
        return table

    def name_of(self, entry: Table) -> str:
        """That of a side or a member, which may have it from its stat block."""
        return str(entry.get("name") or (self.table_of(entry).get("name", "") if "use" in entry else ""))

    def is_party(self, side: Table) -> bool:
        """With no players' side, the first is the party."""
        players = [each for _, each in self.sides if is_yes(each.get("players"))] or [self.sides[0][1]]
        return any(each is side for each in players)

    def run_by(self, table: Table, is_side: bool) -> str:
        """A person, a side's policy or the AI. It is empty for a member who is run as its side is."""
        if not is_side:
            return str(self.settings.get("members", {}).get(self.name_of(table), ""))
        seat = self.settings.get("sides", {}).get(self.name_of(table), PERSON if self.is_party(table) else AI)
        return PERSON if seat == PERSON else plain(str(table.get("policy", USUAL_POLICY)))

    def scenario(self) -> Scenario:
        """An encounter, checked. Raises ScenarioError with every problem in it."""
        if self.kind != ENCOUNTER:
            raise AntagonistError(f"This is a {self.kind}, not an encounter.")
        if empty := [
            f"{self.name_of(side)} has nobody yet. Add a member." for _, side in self.sides if not side["members"]
        ]:
            raise ScenarioError(empty)
        return scenario_from({"name": self.name} | self.keys, "")

    def night(self) -> tuple[list[Scenario], list[str]]:
        """A night's encounters, and what is done between them. Raises AntagonistError if it cannot be run."""
        night, known = read_night(self.keys), known_encounters()
        scenarios = [load_scenario(known[find_name(slug(each.encounter), known, "encounter")]) for each in night.fights]
        for scenario, fight in zip(scenarios[1:], night.fights[1:], strict=True):
            read_reliefs(fight.before)
            seated_in(scenario, scenarios[0])
        return scenarios, night.between

    def seating(self) -> Seating:
        """Who runs each member of an encounter that has no problems, and how the dice are rolled."""
        people = [
            sheet.name
            for _, side in self.sides
            for entry in side["members"]
            if (self.run_by(entry, False) or self.run_by(side, True)) == PERSON
            for sheet in read_entries([entry], self.rules)
        ]
        return Seating(people, {}, self.settings.get("dice", "rolled"))

    def adopted(self) -> "Draft":
        """The same changes, to a new file in the library that holds what it began as."""
        began = Draft(self.work, self._folder).saved()
        began.keys, began.settings, began.rules = self.keys, self.settings, self.rules
        return began

    def saved(self) -> "Draft":
        """Write it to the library, with its comments kept. Its file is renamed with it."""
        before, rules = self.work, self.rules * bool(self.work.rules or self.rules != self._rules_of(self._written))
        after = replace(before, data=self.text(), settings=self.settings)
        after = replace(after, rules=rules) if self.kind in (CHARACTER, PARTY) else after
        if before.key and after == before:
            return self
        was = self.name_of(self._opened) or self._path.stem
        is_renamed = not before.key or (was != self.name and store.follows_its_name(before, was))
        return Draft(store.save(before, after, file_stem(self.name) * (is_renamed or after.rules != before.rules)))

    def text(self) -> bytes:
        """The file, with these keys. One that has yet to be saved names no other, since it is leaving its folder."""
        if self.keys == self._opened and self.work.key:
            return self.work.data
        edited = EditedFile(self.work.data, self._path)
        edited.change(self._opened, self.keys, keeps_files=bool(self.work.key))
        try:
            if self._whole(self._parsed(data := edited.text().encode(errors="replace"))) == self.keys:
                return data
        except ScenarioError:
            pass
        return with_comments_of(self.work.data, self.keys).encode(errors="replace")

    def _parsed(self, data: bytes) -> Table:
        place = Place(self.work.file, [])
        with refusing(self._path):
            keys: Table = tidied(parse_text(decode(data), self._path), place)
        _fill_lists(keys, {ENCOUNTER: "sides", PARTY: "members", NIGHT: "fights"}.get(self.kind, ""), place)
        return place.checked(keys)

    def _rules_of(self, keys: Table) -> str:
        """A stat block for any rules is shown under the first that it suits."""
        if self.kind == CHARACTER:
            try:
                return import_files([Offered(self._path, self.work.data, self._folder)], None).rules
            except ScenarioError:
                return rule_set_names()[0]
        return find_rule_set(str(keys.get("rules", ""))).name if self.kind != NIGHT else ""

    def _whole(self, written: Table) -> Table:
        keys, place = deepcopy(written), Place(self.work.file, [], uploads=self._uploads)
        if self.kind == NIGHT:
            return keys
        rule_set = find_rule_set(self.rules)

        def members(entry: Table, side: str = "") -> list[Table]:
            if "file" not in entry:
                return [entry]
            return [sheet.given() for sheet in read_members(entry, rule_set, self._folder, place, side)]

        if self.kind == CHARACTER:
            return place.checked(next(iter(members(keys)), None))
        for side in keys["sides"] if self.kind == ENCOUNTER else [keys]:
            if "file" in side:
                own = {key: value for key, value in side.items() if value != []}
                read = place.checked(read_side(own, rule_set, self._folder, place))
                side.clear()
                side.update(side_document(read))
            side["members"] = [each for entry in side["members"] for each in members(entry, str(side.get("name")))]
        return place.checked(keys)


def tidied(value: Any, place: Place) -> Any:
    """A copy with every key in its one spelling."""
    if isinstance(value, Mapping):
        keys = plain_keys(value, place).items()
        return {key: deepcopy(each) if key in _AS_WRITTEN else tidied(each, place) for key, each in keys}
    return [tidied(each, place) for each in value] if isinstance(value, list) else value


def _fill_lists(table: Table, key: str, place: Place) -> None:
    entries = table.setdefault(key, []) if key else []
    if isinstance(entries, list) and all(isinstance(each, dict) for each in entries):
        for each in entries:
            _fill_lists(each, _LISTS[key], place)
    else:
        place.at(key).report("must be a list of tables.")
