"""Saved fights: starting, listing, opening, renaming and deleting them, and finding the one that is on show."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from planner.errors import AntagonistError, SaveError, find_name, suggestion
from planner.files.disk import free_path, make_folder, write_new, writing_to
from planner.files.journal import Journal
from planner.files.library import file_stem
from planner.model.scenario import Scenario
from planner.rules.registry import lay_out
from planner.sim.one_fight import Agents, seed_or_new
from planner.table.claims import characters_in
from planner.table.history import SUFFIX, fights_folder, on_show, path_of, put_on_show, save_new
from planner.table.position import Dice, Position, notes_on, shown_at_first
from planner.table.studies import Studies
from planner.table.table import Table
from planner.table.telling import lines_of
from planner.table.views import PlayersView

_MOST_OPEN = 16
_DELETED = "deleted"


@dataclass(frozen=True)
class Seating:
    people: Collection[str]
    """Members' names."""
    policies: Mapping[str, str]
    dice: Dice = "rolled"
    shows_odds: bool = True


@dataclass(frozen=True)
class Saved:
    name: str
    title: str
    state: str
    when: datetime


class Shelf:
    def __init__(self, studies: Studies | None = None) -> None:
        self.folder, self._studies = fights_folder(), studies
        self._open: dict[Path, Table] = {}
        self._lock = threading.RLock()

    def start(self, scenario: Scenario, seating: Seating, seed: int | None = None) -> Table:
        """Begin a fight, save it, and give its table."""
        seed, policies = seed_or_new(seed), Agents(scenario, seating.policies, "solver").names
        fight = lay_out(scenario, seed)
        people = [fight.names.members[fight.member_index(name)] for name in seating.people]
        fight.begin()
        lines = lines_of(fight.take_events())
        notes, shown = notes_on(fight.sheets), shown_at_first(scenario, people)
        position = Position(
            fight.snapshot(), people, policies, seating.dice, seating.shows_odds, notes=notes, shown=shown
        )
        with self._lock:
            return self.at(save_new(scenario, seed, position, lines))

    def names(self) -> list[str]:
        """The most recently played first."""
        return [
            path.stem
            for path in sorted(self.folder.glob(f"*{SUFFIX}"), key=lambda path: _stat(path).changed_at, reverse=True)
        ]

    def last(self) -> Table:
        """A file with nothing in it is no fight."""
        if not (paths := [path for path in map(path_of, self.names()) if _stat(path).size]):
            raise AntagonistError("No fight has been saved yet.")
        return self.at(paths[0])

    def saved(self) -> list[Saved]:
        """A summary of each saved fight, from the most recently played."""
        return [_summary(path_of(name)) for name in self.names()]

    def named(self, name: str) -> Table:
        """The table of a saved fight. Raises AntagonistError if there is none by that name."""
        if name not in (names := self.names()):
            raise AntagonistError(f'There is no saved fight "{name[:80]}". {suggestion(name, names)}')
        return self.at(path_of(name))

    def rename(self, name: str, new: str) -> None:
        """Give a saved fight another name, or a free one like it."""
        source, target = self._movable(name), _free(file_stem(new), name)
        self._move(source, target)
        if on_show() == name:
            put_on_show(target.stem)

    def copy(self, name: str) -> None:
        """Save a second fight that stands where this one does."""
        with Journal(source := self._movable(name)).locked():
            write_new({_free(f"{name}-copy"): source.read_bytes()})

    def delete(self, name: str) -> None:
        """Put a saved fight among the deleted ones."""
        make_folder(bin_ := self.folder / _DELETED)
        source = path_of(find_name(name, self.names(), "saved fight"))
        self._move(source, free_path(lambda number: bin_ / f"{name}{f'-{number}' * (number > 1)}{SUFFIX}"))

    def deleted(self) -> list[Saved]:
        """A summary of each fight that can be restored."""
        return [_summary(path) for path in (self.folder / _DELETED).glob(f"*{SUFFIX}")]

    def restore(self, name: str) -> None:
        """Bring back a deleted fight."""
        name = find_name(name, [each.name for each in self.deleted()], "deleted fight")
        self._move(self.folder / _DELETED / f"{name}{SUFFIX}", _free(name))

    def _movable(self, name: str) -> Path:
        """A fight and its skirmishes know each other by name."""
        with (table := self.named(name)).looking() as play:
            if play.position.whole or play.position.skirmishes:
                raise AntagonistError("A fight that is split, or a skirmish of one, cannot be renamed or copied.")
        return table.path

    def _move(self, source: Path, target: Path) -> None:
        with self._lock, writing_to(target):
            self._open.pop(source, None)
            source.rename(target)

    def at(self, path: Path) -> Table:
        """The table of a file, which stays open for the next call."""
        with self._lock:
            self._open[path] = self._open.pop(path) if path in self._open else Table(path, self._studies)
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
            return self._open[path]


def _free(stem: str, own: str = "") -> Path:
    return path_of(own) if stem == own else free_path(lambda number: path_of(stem + f"-{number}" * (number > 1)))


class _Stat(NamedTuple):
    size: int = 0
    changed_at: float = 0


def _stat(path: Path) -> _Stat:
    """Another program may have deleted the file."""
    try:
        found = path.stat()
    except OSError:
        return _Stat()
    return _Stat(found.st_size, found.st_mtime)


def _summary(path: Path) -> Saved:
    when = datetime.fromtimestamp(_stat(path).changed_at)
    try:
        first, last = Journal(path).ends()
        state = last.get("aside") or ("over" if last["over"] else f"turn {max(last['turn'], 1)}")
        return Saved(path.stem, str(first["scenario"]["name"]), state, when)
    except (SaveError, LookupError, TypeError):
        return Saved(path.stem, path.name, "damaged", when)


class Show(NamedTuple):
    view: PlayersView | None = None
    """None while there is nothing to watch, or while a player has yet to say whom to follow."""
    characters: tuple[str, ...] = ()
    """Those that can be followed, while the fight is split."""
    following: str | None = None
    playable: tuple[str, ...] = ()
    """Those that a phone can ask to play."""
    fight: str | None = None
    """The name of the saved fight that is in view."""


def show_for(shelf: Shelf, follow: str | None) -> Show:
    """A fight that cannot be opened is not shown, since the reason could name files."""
    name, show, opened = on_show(), Show(), list[str]()
    while name and name not in opened:
        try:
            with (table := shelf.at(path_of(name))).looking() as play:
                view, position, playable = table.for_players(), play.position, tuple(characters_in(play))
        except AntagonistError:
            break
        if opened and position.whole != opened[-1]:
            break
        opened.append(name)
        if not position.skirmishes:
            return show._replace(view=view, playable=playable, fight=name)
        in_sight = [seat.name for side in view.sides for seat in side.seats]
        characters = show.characters or tuple(position.shown or in_sight)
        show = Show(None, characters, follow if follow in characters else None)
        homes = (each for each in position.skirmishes if any(show.following in own for own in each["sides"].values()))
        name = next((each["name"] for each in homes), None)
    return show
