"""A saved fight: its scenario, a tree of steps, which of them the table is at, and the folder that it is kept in."""

from collections.abc import Collection
from contextlib import suppress
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from planner.core.state import GOING_ON
from planner.errors import AntagonistError, SaveError, ScenarioError
from planner.files.disk import free_path, write_whole
from planner.files.journal import Journal, Record, changed, changes_between
from planner.files.library import data_folder, file_stem
from planner.files.scenarios import scenario_from
from planner.files.writing import scenario_document
from planner.model.powers import Power
from planner.model.scenario import Scenario
from planner.rules.common.setup import powers_of
from planner.rules.registry import lay_out
from planner.table.asking import blank_entry
from planner.table.position import Line, Position, Step, shown_at_first
from planner.version import __version__

SAVE_FORMAT = 2
SUFFIX = ".fight"
_ON_SHOW = "on-show"


class History:
    """Changes are held in memory until `save`."""

    scenario: Scenario
    seed: int
    head: Step

    def __init__(self, path: Path) -> None:
        self.journal = Journal(path)
        self.steps: list[Step] = []
        self.unsaved: list[Record] = []
        self._undone: list[Step] = []
        self._before: list[Step] = []
        self._touched: list[Collection[str] | None] = []
        """For each record, the only members whose answers it bears on, or None if it bears on everything."""
        self._documents: list[Record] = []
        """Each step's position, as the file has it."""

    @classmethod
    def opened(cls, path: Path) -> "History":
        """Read a saved fight. Raises SaveError if it is damaged, or is from a newer version."""
        history = cls(path)
        history.catch_up()
        if not history.steps:
            raise history.journal.damaged("it holds no step")
        return history

    @classmethod
    def begun(cls, path: Path, scenario: Scenario, seed: int, position: Position, lines: list[Line]) -> "History":
        """A new fight with its first step, which is not on disk until `save`."""
        history = cls(path)
        history.scenario, history.seed = scenario, seed
        head = {"format": SAVE_FORMAT, "version": __version__, "seed": seed, "scenario": scenario_document(scenario)}
        history.unsaved.append(head | {"powers": powers_of([each for side in scenario.sides for each in side.members])})
        history.add(position, lines, {}, is_undoable=False)
        return history

    @property
    def revision(self) -> int:
        """Goes up with every change, an undo included."""
        return self.journal.count + len(self.unsaved)

    @property
    def can_undo(self) -> bool:
        return bool(self._before)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def is_current(self, revision: int, members: Collection[str] | None = None) -> bool:
        """Whether nothing has happened since, but for answers that others than `members` gave at the same time."""
        since = self._touched[len(self._touched) - (self.revision - revision) :]
        if members is None or not 0 < revision <= self.revision:
            return revision == self.revision
        return all(each is not None and not set(each) & set(members) for each in since)

    def add(
        self, position: Position, lines: list[Line], move: dict[str, Any], is_undoable: bool, parent: Step | None = None
    ) -> None:
        """A step after the head, or after an earlier `parent`."""
        parent = parent or (self.head if self.steps else None)
        self._note(
            {
                "parent": parent and parent.number,
                "undoable": is_undoable,
                "move": move,
                "lines": list(map(asdict, lines)),
                "changes": list(changes_between(self._documents[parent.number] if parent else {}, vars(position))),
            }
        )

    def undo(self) -> None:
        """Go back to before the last thing that a person did. Raises AntagonistError if there is none."""
        if not self.can_undo:
            raise AntagonistError("There is nothing to undo.")
        self._note({"undo": True})

    def redo(self) -> None:
        """Take back the latest undo. Raises AntagonistError if there is none."""
        if not self.can_redo:
            raise AntagonistError("There is nothing to redo.")
        self._note({"redo": True})

    def save(self) -> None:
        """Put every change on disk. Raises SaveError if that fails."""
        if self.unsaved:
            self.journal.append(self.unsaved)
            self.unsaved = []

    def catch_up(self) -> bool:
        """Take in what the file has gained, from another window or on opening. True if there was anything."""
        first = self.journal.count
        records = self.journal.read_on()
        for place, record in enumerate(records, first):
            try:
                if place and record["line"] != place + 1:
                    raise LookupError
                self._take(record) if place else self._take_head(record)
            except (LookupError, TypeError, ValueError, AttributeError):
                raise self.journal.damaged(f"line {place + 1} makes no sense") from None
        return bool(records)

    def _note(self, record: Record) -> None:
        self._take(record)
        # So that a list of saved fights needs only each one's last line.
        position = self.head.position
        is_over = position.fight["state"]["scene"]["outcome"] != GOING_ON
        aside = {"aside": "split" if position.skirmishes else "joined"} if position.is_set_aside else {}
        self.unsaved.append({"line": self.revision + 1, "turn": self.head.turn, "over": is_over} | aside | record)

    def _take_head(self, record: Record) -> None:
        if record["format"] > SAVE_FORMAT:
            raise SaveError(f"{self.journal.path} was saved by a newer Antagonist. Update this one to open it.")
        try:
            powers = tuple(map(Power.model_validate, record.get("powers", ())))
            self.scenario = scenario_from(_scenario_in(record), "Its scenario", powers=powers)
            self.seed = int(record["seed"])
        except ScenarioError as error:
            raise SaveError(f"{self.journal.path} cannot be opened, and has been left untouched. {error}") from None

    def _take(self, record: Record) -> None:
        self._touched.append(record.get("move", {}).get("for"))
        if "undo" in record:
            self._undone.append(self.head)
            self.head = self._before.pop()
        elif "redo" in record:
            self._before.append(self.head)
            self.head = self._undone.pop()
        else:
            parent = self.steps[record["parent"]] if self.steps else None
            document = changed(self._documents[parent.number] if parent else {}, record["changes"])
            if "shown" not in document:
                document["shown"] = shown_at_first(self.scenario, document["people"])
            if "standing" not in document and self.scenario.rules == "opposed":
                # Format 1 asked about every re-roll, and may have been left at one.
                document["standing"] = {name: {"willpower": "every"} for name in document["people"]}
            position = self._position_in(document)
            lines = [Line(**line) for line in record["lines"]]
            if record["undoable"]:
                self._before.append(self.head)
            self.head, self._undone = (
                Step(len(self.steps), parent, position, lines, record["move"], record["undoable"]),
                [],
            )
            self.steps.append(self.head)
            self._documents.append(document)

    def _position_in(self, document: Record) -> Position:
        """Format 1 kept a veto only as the enemies that it `spared`, and a move to be made by hand as `steered`."""
        position = Position(**{key: value for key, value in document.items() if key not in ("spared", "steered")})
        if not document.get("steered"):
            return position
        fight = lay_out(self.scenario)
        fight.restore(position.fight)
        return replace(position, kept=[blank_entry(fight) | {"by_hand": [document["steered"]]}])


def _scenario_in(head: Record) -> dict[str, Any]:
    """Format 1 had other defaults, and a fight goes on under the rules that it was begun with."""
    scenario: dict[str, Any] = head["scenario"]
    if head["format"] > 1:
        return scenario
    defaults = {"max_turns": 50, "frenzy": False} | ({"blood_boost": "fight"} if scenario["rules"] == "mass" else {})
    scenario = deepcopy(scenario)
    for member in (member for side in scenario["sides"] for member in side["members"]):
        for boost in member.get("boosts", ()):
            if not any(boost.get("cost", {}).values()):
                boost.pop("lasts", None)  # Such a boost was always on.
    return scenario | {"options": defaults | scenario.get("options", {})}


def fights_folder() -> Path:
    """Where saved fights are kept."""
    return data_folder() / "fights"


def path_of(name: str) -> Path:
    """The file of a saved fight. A name cannot lead out of the folder."""
    return fights_folder() / f"{Path(name).name}{SUFFIX}"


def save_new(scenario: Scenario, seed: int, position: Position, lines: list[Line]) -> Path:
    """Save a new fight under the first free name, and give its path."""
    _make_the_folder()
    path = free_path(lambda number: path_of(f"{file_stem(scenario.name)}-{number}"))
    # The name may have been that of a fight that is now deleted.
    if on_show() == path.stem:
        put_on_show(None)
    History.begun(path, scenario, seed, position, lines).save()
    return path


def on_show() -> str | None:
    """The name of the only fight that players may watch."""
    with suppress(OSError):
        return (fights_folder() / _ON_SHOW).read_text(encoding="utf-8", errors="replace") or None
    return None


def put_on_show(name: str | None) -> None:
    """Let the players watch this fight, or none."""
    _make_the_folder()
    write_whole(fights_folder() / _ON_SHOW, (name or "").encode(errors="replace"))


def _make_the_folder() -> None:
    try:
        fights_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SaveError(
            f"Fights cannot be saved in {fights_folder()}: {error.strerror}. Set ANTAGONIST_DATA."
        ) from None
