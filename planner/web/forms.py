"""A draft as a form: each field with its text, its problems and whatever an import assumed of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from fastapi import Request

from planner.core.policy import policy_names
from planner.direction.direction import BREAKS_AT
from planner.direction.temperaments import temperament_names
from planner.errors import AntagonistError
from planner.files import library
from planner.files.layouts import layout_of
from planner.files.powers import catalogue_of
from planner.files.tables import Place
from planner.limits import MAX_POSITION
from planner.rules.common.fight import AnyFight
from planner.rules.registry import find_rule_set, rule_set_names
from planner.table.views import badges
from planner.web.drawing import Token
from planner.web.pages import render
from planner.words import numeral, plain, title
from planner.workshop import store
from planner.workshop.drafts import Draft, Table
from planner.workshop.edits import is_mapped
from planner.workshop.fields import Field, Steps, fields_of
from planner.workshop.sheets import Reading, read_sheet
from planner.workshop.store import CHARACTER, ENCOUNTER, NIGHT

_LABELS = {
    "at": "Position, as x, y",
    "count": "How many alike",
    "arrives": "Arrives on turn",
    "public": "Players may see this sheet",
    "powers": "Powers, by name",
    "lasts": "Lasts, in turns",
    "survive": "Wins by lasting, in turns",
    "goal": "Wins at progress",
    "stock": "Stock NPC rating",
}
_EXAMPLES = {
    "pool": "strength + brawl + 1",
    "adds": "armor 2, strength 1",
    "cost": "willpower 1",
    "resources": "essence 5",
    "weak_to": "fire, silver",
    "tags": "silver",
}
_MOST_DOTS = 10


@dataclass(frozen=True)
class Shown:
    """One field, ready to draw."""

    path: Steps
    label: str
    widget: str
    text: str
    choices: list[str]
    usual: str
    """What it is if it is left empty, or an example."""
    problems: list[str]
    marks: list[str]

    @property
    def id(self) -> str:
        return "f-" + "-".join(plain(str(step)) for step in self.path)

    @property
    def dots(self) -> int:
        return int(typed) if (typed := numeral(self.text)).isascii() and typed.isdecimal() and len(typed) < 4 else 0

    @property
    def ticked(self) -> list[str]:
        return [plain(each) for each in self.text.strip("[]").replace('"', "").split(",")]


@dataclass
class Form:
    """The fields of one table: a member, or else a whole file. `start` is the way to it."""

    fields: Field
    table: Table
    start: Steps = ()
    reading: Reading = field(default_factory=Reading)
    marks: Mapping[str, list[str]] = field(default_factory=dict)
    _told: set[Steps] = field(default_factory=set)

    def value(self, *path: str | int) -> Any:
        """None if it is not given."""
        found: Any = self.table
        for step in path:
            is_there = isinstance(found, dict) or (isinstance(found, list) and isinstance(step, int))
            found = (found.get(step) if isinstance(found, dict) else found[step]) if is_there else None
        return found

    def show(self, *path: str | int) -> Shown:
        """Whatever problems it shows are left out of `untold`."""
        own, value, key = self.fields.at(path), self.value(*path), str(path[-1])
        text, problems = own.text_of(value), self.problems(*path)
        if problems and isinstance(value, str) and (complaint := own.complaint(value)):
            problems = [complaint]
        choices, widget = own.choices, own.widget
        if widget == "choice" and text:
            text = next((each for each in choices if plain(each) == plain(text)), text)
        if key in ("temperament", "claws") or (key == "morale" and text in ("yes", "no")):
            widget = "text"
        usual = own.text_of(own.schema.get("default", self.reading.derived.get(key) if len(path) == 1 else None))
        marks = self.marks.get(".".join(map(str, path)), [])
        label = _LABELS.get(key, title(key)) + " wounds" * (path[0] == "wounds")
        usual = "" if path[0] == "traits" else f"e.g. {_EXAMPLES[key]}" if key in _EXAMPLES else usual
        return Shown((*self.start, *path), label, widget, text, choices, usual, problems, marks)

    def problems(self, *path: str | int) -> list[str]:
        """Those of a key, and of whatever is in it."""
        own = {steps: said for steps, said in self.reading.problems.items() if steps[: len(path)] == path}
        fresh = {steps: said for steps, said in own.items() if steps not in self._told}
        self._told.update(own)
        return [
            "".join(f"{step}: " for step in steps[len(path) :]) + each for steps, said in fresh.items() for each in said
        ]

    def untold(self) -> list[str]:
        """The problems that no field has shown."""
        return self.problems()

    def rest(self, shown: Any, *path: str | int) -> list[str]:
        """The keys of a table that are not among these, so that none is without a field."""
        return [key for key in self.fields.at(path).parts if key not in shown]

    def strays(self, *path: str | int) -> list[str]:
        """The keys in a table that these rules do not have."""
        table = self.value(*path)
        return [key for key in table if key not in self.fields.at(path).parts] if isinstance(table, dict) else []

    def entries(self, key: str) -> list[int]:
        """The places of its actions, or of its boosts."""
        listed = self.table.get(key)
        return (
            [place for place, each in enumerate(listed) if isinstance(each, dict)] if isinstance(listed, list) else []
        )


def form_of(request: Request, draft: Draft, member: str) -> dict[str, Any]:
    """What the page needs in order to show a draft, or the sheet of one of its members."""
    steps = () if draft.kind == CHARACTER else member_in(draft, member) if member else None
    if member and steps is None:
        raise AntagonistError("That member is no longer there.")
    values: dict[str, Any] = {"draft": draft, "rule_sets": rule_set_names(), "address": query_of(request, draft)}
    values |= {"can": {way: store.can(draft.work, way) for way in (store.UNDO, store.REDO)}}
    if draft.kind == NIGHT:
        html = render(request, "_night.html", **values, **_night_values(draft))
    elif steps is not None:
        html = render(request, "_sheet.html", **values, **_sheet_values(draft, steps))
    else:
        html = render(request, "_sides.html", **values, **_sides_values(draft))
    return {"html": html, "revision": draft.revision, "address": query_of(request, draft, steps), "title": draft.name}


def member_in(draft: Draft, member: str) -> Steps | None:
    """The way to a member, from its form in an address."""
    return next((steps for steps, _ in draft.members() if _dotted(steps) == member), None)


def query_of(request: Request, draft: Draft, member: Steps | None = None) -> str:
    """The address of a draft, which changes when it is first saved."""
    given = {key: value for key, value in request.query_params.items() if key != "member"}
    return urlencode(
        ({"own": draft.work.key} if draft.work.key else given) | ({"member": _dotted(member)} if member else {})
    )


def _dotted(steps: Steps) -> str:
    return ".".join(map(str, steps))


def _marks_on(draft: Draft, name: str) -> dict[str, list[str]]:
    marks: dict[str, list[str]] = {}
    for mark in (mark for report in draft.settings.get("reports", ()) for mark in report["marks"]):
        if mark["member"] == name:
            marks.setdefault(mark["key"], []).append(mark["note"])
    return marks


def _sheet_values(draft: Draft, steps: Steps) -> dict[str, Any]:
    table, rule_set = draft.table_of(draft.at(steps)), find_rule_set(draft.rules)
    table = {"name": draft.name} | table if draft.kind == CHARACTER else table
    reading = read_sheet(table, draft.rules)
    form = Form(fields_of(CHARACTER, draft.rules), table, steps, reading, _marks_on(draft, str(table.get("name"))))
    catalogue, layout = catalogue_of(rule_set, Place("", [])), layout_of(draft.rules)
    names = [*form.fields.at(["traits"]).parts, *(each.discipline for each in catalogue if each.discipline)]
    reports = [each for each in draft.settings.get("reports", ()) if not steps or form.marks]
    return {
        "form": form,
        "blocks": list(_blocks(layout["blocks"], [*names, *form.strays("traits")])),
        "layout": layout,
        "catalogue": catalogue,
        "reports": [
            each for each in reports if not steps or any(m["member"] == table.get("name") for m in each["marks"])
        ],
    }


def _blocks(laid_out: list[Table], traits: list[str]) -> Iterator[tuple[str, int, dict[str, list[str]]]]:
    """Each block's title, its dots and its columns of traits. Those that no block has come last."""
    for block in laid_out:
        columns = {heading: names.split() for heading, names in block["columns"].items()}
        traits = [name for name in traits if not any(name in names for names in columns.values())]
        yield block["title"], block["dots"], columns
    yield "Other traits", _MOST_DOTS // 2, {"": list(dict.fromkeys(traits))}


def _sides_values(draft: Draft) -> dict[str, Any]:
    def summary(entry: Table) -> tuple[Table, Reading, int]:
        table = draft.table_of(entry)
        return table, read_sheet(table, draft.rules), len(_marks_on(draft, str(table.get("name"))))

    rule_set, bundled = find_rule_set(draft.rules), library.bundled_blocks(draft.rules)
    paths, own = library.stat_blocks(draft.rules), draft.keys.get("temperaments")
    return {
        "form": Form(fields_of(draft.kind, draft.rules), draft.keys),
        "summary": summary,
        "blocks": [(each, paths[each.name] != bundled.get(each.name)) for each in library.describe_blocks(draft.rules)],
        "parties": library.describe_parties(draft.rules),
        "policies": policy_names(),
        "temperaments": temperament_names(own if isinstance(own, dict) else {}),
        "morales": list(BREAKS_AT),
        "has_goals": rule_set.has_goals,
        "is_mapped": is_mapped(draft) if draft.kind == ENCOUNTER and "at" in rule_set.sheet.model_fields else None,
        "reports": draft.settings.get("reports", ()),
        "ground": _ground_values(draft, rule_set.fight) if is_mapped(draft) else None,
    }


def _ground_values(draft: Draft, fight: type[AnyFight]) -> dict[str, Any]:
    """A token for each entry whose position can be read, and the way to that position."""
    placed = [(steps, draft.name_of(entry), at) for steps, entry in draft.members() if (at := _point(entry.get("at")))]
    paths = {name: [*steps, "at"] for steps, name, _ in placed}
    shorts = badges(tuple(name for _, name, _ in placed))
    corners = [_point(each) for each in given] if isinstance(given := draft.keys.get("bounds"), list) else []
    return {
        "tokens": [
            Token(name, badge, int(steps[1]), at) for (steps, name, at), badge in zip(placed, shorts, strict=True)
        ],
        "paths": paths,
        "bounds": corners if len(corners) == 2 and all(corners) else None,
        "room": fight.PACE,
        "unit": fight.UNIT,
        "is_on_a_grid": fight.IS_ON_A_GRID,
    }


def _point(written: object) -> tuple[float, float] | None:
    match written:
        case [int() | float() as x, int() | float() as y] if abs(x) <= MAX_POSITION >= abs(y):
            return x, y
    return None


def _night_values(draft: Draft) -> dict[str, Any]:
    groups = {"Yours": library.describe_own(library.own_encounters())}
    groups |= {f"{rules.capitalize()} combat": library.describe_encounters(rules) for rules in rule_set_names()}
    try:
        draft.night()
    except AntagonistError as error:
        return {"groups": groups, "problems": str(error).split("\n")[:20]}
    return {"groups": groups, "problems": ()}
