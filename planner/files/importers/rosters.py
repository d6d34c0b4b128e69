"""A roster from a spreadsheet, a member a row, for any rule set."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, get_args

from planner.errors import suggestion
from planner.files.importers import fifth_edition
from planner.files.importers.characters import Character
from planner.files.importers.columns import Column, cell_value, column_for, doubt_about
from planner.files.importers.fifth_edition import EXCEPTIONAL_POOLS, STANDARD_POOLS
from planner.files.importers.grids import Grid
from planner.files.importers.labelled import figures_in
from planner.files.importers.labels import labels_in, text_rows
from planner.files.importers.results import SUPPORTED, ImportReport, Row, named, one_line
from planner.files.layouts import find_weapon, layout_of
from planner.files.tables import Place
from planner.model.sheets import BaseAction
from planner.rules.common.fight import RuleSet
from planner.words import counted, numeral, plain, title

_KIND_HEADINGS = ("type", "splat", "template", "creature")
_STYLES = get_args(BaseAction.model_fields["weapon"].annotation)


def likeliest_rules(grid: Grid) -> str | None:
    """Those of the fifth edition, for a roster that is laid out as its short stat blocks are."""
    return "opposed" if _has_short_blocks(grid) else None


def _has_short_blocks(grid: Grid) -> bool:
    headings = set(map(plain, grid.headings))
    return {*STANDARD_POOLS, "health", "willpower"} <= headings and not headings & {"strength", "generation", "blood"}


def _columns_of(grid: Grid, rule_set: RuleSet) -> Iterator[tuple[int, Column]]:
    kinds = get_args(getattr(rule_set.sheet.model_fields.get("kind"), "annotation", None))
    has_name = "name" in map(plain, grid.headings)
    is_short = "hunger" in rule_set.sheet.model_fields and _has_short_blocks(grid)
    for index, heading in enumerate(grid.headings):
        column, word = column_for(heading, rule_set.name), plain(heading)
        cells = (plain(cell) for _, line in grid.lines for cell in line[index : index + 1] if cell)
        if word in _KIND_HEADINGS and any(cell in kinds for cell in cells):
            column = column_for("kind", rule_set.name)
        elif is_short and word in STANDARD_POOLS:
            column = Column("trait", word)
        if column and not (has_name and column[:2] == ("member", "name") and word != "name"):
            yield index, column


def read_roster(grid: Grid, rule_set: RuleSet, place: Place, report: ImportReport) -> list[Row]:
    """A member for each row of a grid. If its headings have problems, they are reported, and it gives none."""
    known = dict(_columns_of(grid, rule_set))
    if len(known) < 2:
        place.report(f"is a table, but a roster has a member a row, and keys or traits as headings. {SUPPORTED}")
        return []
    roster = _Roster(grid, known, rule_set, place, report)
    before = len(place.problems)
    roster.check_headings()
    return roster.rows() if len(place.problems) == before else []


class _Roster:
    def __init__(
        self, grid: Grid, columns: dict[int, Column], rule_set: RuleSet, place: Place, report: ImportReport
    ) -> None:
        self.headings, self.columns = grid.headings, columns
        self.rule_set, self.place, self.report = rule_set, place, report
        self.lines = [(number, cells) for number, cells in grid.lines if not cells[0].startswith("# ")]
        report.left_out += grid.left_out
        if comments := [str(number) for number, cells in grid.lines if cells[0].startswith("# ")]:
            report.left_out.append(f"rows that start with #: {named(comments)}")
        in_pools = {trait for _, cells in self.lines for trait in self._pool_words(cells)}
        unknown = {index: plain(heading) for index, heading in enumerate(self.headings) if index not in columns}
        self.own_traits = {index: name for index, name in unknown.items() if name and name in in_pools}

    def check_headings(self) -> None:
        meanings, skipped = dict[object, str](), []
        for index, heading in enumerate(self.headings):
            here = self.place.at(f'column "{one_line(heading)}"')
            if meaning := self.columns.get(index) or self.own_traits.get(index):
                if meaning in meanings:
                    here.report(f'repeats "{one_line(meanings[meaning])}". Keep one, or number them: "pool 2".')
                meanings[meaning] = heading
            elif any(any(cells[index : index + 1]) for _, cells in self.lines):
                if heading[:1] not in ("", "#") and (doubt := doubt_about(heading, self.rule_set.name)):
                    here.report(f"{doubt} To skip it, start its heading with #.")
                skipped.append(heading or f"column {index + 1}, which has no heading")
        if skipped:
            self.report.left_out.append(f"columns: {named(skipped)}")
        if not self.lines:
            self.place.report("has headings, and no members under them.")

    def rows(self) -> list[Row]:
        rows = [self._row(number, cells) for number, cells in self.lines]
        spellings = {row.side.casefold(): row.side for row in reversed(rows) if row.side}
        first_rows: dict[str, str] = {}
        for row in rows:
            name = one_line(row.written.get("name", "")).casefold()
            if name in ("total", "totals"):
                self.place.at(row.where).report('seems to be a sum, not a member. Remove it, or start it with "# ".')
            elif spellings and not row.side:
                self.place.at(row.where, "side").report("is empty. Give every row a side, or none.")
            if name and "count" not in row.written and first_rows.setdefault(name, row.where) != row.where:
                self.place.at(row.where, "name").report(f"more than one member has this name: see {first_rows[name]}.")
        usual = getattr(self.rule_set.sheet.model_fields.get("kind"), "default", "mortal")
        kindless = [row.written for row in rows if not row.written.keys() & {"kind", "use", "file"}]
        disciplines = self.rule_set.sheet.DISCIPLINES
        if any(usual != "mortal" or {"clan", *disciplines} & {*each, *each.get("traits", ())} for each in kindless):
            self.report.assumed.append(f"each is a {usual}, unless a column gives its kind")
        self.report.took.append(f"{counted(len(rows), 'row')}: {named([_title(row.written) for row in rows])}")
        return [row._replace(side=row.side and spellings[row.side.casefold()]) for row in rows]

    def _given(self, cells: list[str]) -> Iterable[tuple[int, Column, str]]:
        return (
            (index, self.columns[index], text) for index, text in enumerate(cells) if text and index in self.columns
        )

    def _pool_words(self, cells: list[str]) -> set[str]:
        pools = (text[:1000] for _, column, text in self._given(cells) if column.key == "pool")
        return {plain(term) for pool in pools for term in re.split(r"[+-]", pool)}

    def _row(self, number: int, cells: list[str]) -> Row:
        names = [f' "{one_line(text)}"' for _, column, text in self._given(cells) if column[:2] == ("member", "name")]
        where = f"row {number}{''.join(names)}"
        if len(cells) > len(self.headings):
            self.place.at(where).report("has more cells than there are headings. Put quotes around text with a comma.")
        elif sum(map(bool, cells)) == 1 and names:
            self.place.at(where).report('has only a name. Fill it in, or start it with "# " if it is a note.')
        written = self._member(cells, self.place.at(where))
        return Row(written, one_line(written.pop("side", "")) or None, where)

    def _member(self, cells: list[str], place: Place) -> dict[str, Any]:
        written, listed = dict[str, Any](), dict[str, str]()
        tables, actions = defaultdict[str, dict[str, Any]](dict), defaultdict[int, dict[str, Any]](dict)
        has_attributes = any(column.key in self.rule_set.sheet.ATTRIBUTES for _, column, _ in self._given(cells))
        for index, column, text in self._given(cells):
            if column.holder == "trait" or (column.holder == "either" and has_attributes):
                tables["traits"][column.key] = text
                self._note_reading(column)
            elif column.holder == "ratings":
                listed |= self._ratings_in(text, place)
            elif column.holder == "member" and column.part:
                tables[column.key][column.part] = text
            else:
                try:
                    holder = actions[int(column.part)] if column.holder == "action" else written
                    holder[column.key] = cell_value(text, column.annotation)
                except ValueError as error:
                    place.at(one_line(self.headings[index])).report(str(error))
        for name in (name for name, dots in listed.items() if numeral(tables["traits"].setdefault(name, dots)) != dots):
            place.at(name).report("has one rating in its own column, and another in a list. Keep one.")
        # A trait of the user's own may be given only to a member whose pool uses it.
        in_pools = self._pool_words(cells)
        for index, name in self.own_traits.items():
            if name in in_pools:
                tables["traits"][name] = "".join(cells[index : index + 1]) or 0
        parts = {**tables, "actions": [self._action(actions[number], number, place) for number in sorted(actions)]}
        for key in (key for key in parts if parts[key] and key in written):
            place.at(key).report("is given in one cell and in columns of its own. Keep one of the two.")
        written |= {key: part for key, part in parts.items() if part}
        is_short = "physical" in tables["traits"] and "physical" not in self.rule_set.sheet.ATTRIBUTES
        return self._short_block(written, place) if is_short else written

    def _ratings_in(self, text: str, place: Place) -> dict[str, str]:
        """Those of a list such as "Potence 2, Celerity 1". An entry that says any more is named as left out."""
        known, found = set(self.rule_set.sheet.OTHER_TRAITS), dict[str, str]()
        for entry in filter(str.strip, chain.from_iterable(text_rows(text))):
            labels = labels_in([[entry]], has_title=False)
            figures = figures_in(labels, known, place)
            found |= {name: str(dots) for name, (dots, *_) in figures.items() if name in known}
            unread = labels.others + labels.remarks if figures and figures.keys() <= known else [entry.strip()]
            self.report.left_out += [f"{place.path[-1]}: {named(unread)}"] if unread else []
        return found

    def _action(self, keys: dict[str, Any], number: int, place: Place) -> dict[str, Any]:
        """A weapon may be given by its name alone, if it is in the list."""
        rules = self.rule_set.name
        if "name" not in keys and plain(keys.get("weapon", "brawl")) not in _STYLES:
            keys["name"] = keys.pop("weapon")
        if "name" in keys and "pool" not in keys and (weapon := find_weapon(rules, keys["name"])):
            keys = weapon | keys
            self._assume(f"{weapon['name']} has the figures of the list of weapons")
        elif list(keys) == ["name"]:
            fix = suggestion(keys["name"], (each["name"] for each in layout_of(rules)["weapons"]))
            place.at(one_line(keys["name"])).report(
                f"is not in the list of weapons, so it needs a pool and damage. {fix}"
            )
        return {"name": "Attack" if number == 1 else f"Attack {number}"} | keys

    def _short_block(self, written: dict[str, Any], place: Place) -> dict[str, Any]:
        """Its standard pools, and any skills of a fight, are whole pools."""
        traits = written.pop("traits")
        pools = {name: numeral(traits.pop(name)) for name in (*STANDARD_POOLS, *EXCEPTIONAL_POOLS) if name in traits}
        for name in (name for name, pool in pools.items() if not re.fullmatch("[0-9]{1,3}", pool)):
            place.at(name).report(f'must be a whole number, not "{pools[name][:40]}".')
            return written
        character = Character(str(written.get("name", "")), self.rule_set, ImportReport("", ""), ())
        character.actions = written.pop("actions", [])
        fifth_edition.take_short_block(character, fifth_edition.whole_pools({n: int(p) for n, p in pools.items()}))
        self._assume("Physical and Mental are whole pools, for attacks, Dodge and initiative")
        return character.keys | written | {"traits": traits, "actions": character.actions}

    def _assume(self, note: str) -> None:
        self.report.assumed += [note] * (note not in self.report.assumed)

    def _note_reading(self, column: Column) -> None:
        if column.holder == "either":
            self._assume(f"{title(column.key)} is the trait, in rows that give attributes")


def _title(written: dict[str, Any]) -> str:
    return str(written.get("name") or written.get("use") or written.get("file", ""))
