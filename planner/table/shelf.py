"""The folder of saved fights: starting one, listing them and opening one."""

import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from planner.errors import AntagonistError, SaveError, suggestion
from planner.files.journal import Journal
from planner.files.library import data_folder, file_stem
from planner.rules.rule_set import lay_out
from planner.rules.scenario import Scenario
from planner.sim.playing import Cast, seed_or_new
from planner.table.aftermath import still_fighting
from planner.table.history import History
from planner.table.play import lines_of
from planner.table.position import Dice, Position
from planner.table.studies import Studies
from planner.table.table import Table

SUFFIX = ".fight"
_MOST_OPEN = 16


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
        self.folder, self._studies = data_folder() / "fights", studies
        self._open: dict[Path, Table] = {}
        self._lock = threading.RLock()

    def start(self, scenario: Scenario, seating: Seating, seed: int | None = None) -> Table:
        seed, policies = seed_or_new(seed), Cast(scenario, seating.policies, "solver").names
        fight = lay_out(scenario, seed)
        people = [fight.names.members[fight.member_index(name)] for name in seating.people]
        fight.begin()
        lines = lines_of(fight.take_events())
        position = Position(fight.snapshot(), people, policies, seating.dice, seating.shows_odds)
        with self._lock:
            path = self._new_path(scenario.name)
            History.begun(path, scenario, seed, position, lines).save()
            return self.at(path)

    def split(self, table: Table, max_size: int) -> list[Table]:
        """A new fight for each skirmish, from where everyone stands now. The whole fight is kept as it is."""
        from planner.analysis.splitting import split_up  # networkx is slow to load

        with table.looking() as play:
            skirmishes, now = split_up(still_fighting(play.fight), max_size), play.position
        if len(skirmishes) == 1:
            raise AntagonistError(f"It is one fight, and has no more than {max_size} members. Try a smaller size.")
        seatings = [
            Seating(
                [name for name in each.members if name in now.people],
                {side.name: now.policies[side.name] for side in each.scenario.sides},
                now.dice,
                now.shows_odds,
            )
            for each in skirmishes
        ]
        return [self.start(each.scenario, seating) for each, seating in zip(skirmishes, seatings, strict=True)]

    def names(self) -> list[str]:
        """The most recently played first."""
        return [path.stem for path in sorted(self.folder.glob(f"*{SUFFIX}"), key=_changed_at, reverse=True)]

    def saved(self) -> list[Saved]:
        return [_summary(self.folder / f"{name}{SUFFIX}") for name in self.names()]

    def named(self, name: str) -> Table:
        if name not in (names := self.names()):
            raise AntagonistError(f'There is no saved fight "{name[:80]}". {suggestion(name, names)}')
        return self.at(self.folder / f"{name}{SUFFIX}")

    def at(self, path: Path) -> Table:
        with self._lock:
            self._open[path] = self._open.pop(path) if path in self._open else Table(path, self._studies)
            if len(self._open) > _MOST_OPEN:
                del self._open[next(iter(self._open))]
            return self._open[path]

    def _new_path(self, title: str) -> Path:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SaveError(
                f"Fights cannot be saved in {self.folder}: {error.strerror}. Set ANTAGONIST_DATA."
            ) from None
        paths = (self.folder / f"{file_stem(title)}-{number}{SUFFIX}" for number in count(1))
        return next(path for path in paths if not path.exists())


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0


def _summary(path: Path) -> Saved:
    when = datetime.fromtimestamp(_changed_at(path))
    try:
        first, last = Journal(path).ends()
        state = "over" if last["over"] else f"turn {max(last['turn'], 1)}"
        return Saved(path.stem, str(first["scenario"]["name"]), state, when)
    except (SaveError, LookupError, TypeError):
        return Saved(path.stem, path.name, "damaged", when)
