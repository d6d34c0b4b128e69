"""A fight at the table: who answers each ask, and the Storyteller's overrulings."""

import re
import tomllib
from collections.abc import Sequence
from pathlib import Path

from planner.errors import AntagonistError, ScenarioError
from planner.files.members import read_members, renamed
from planner.files.tables import Place
from planner.rules.events import Event
from planner.rules.policy import Advice
from planner.rules.questions import Asker
from planner.rules.rule_set import find_rule_set, lay_out
from planner.rules.scenario import Scenario
from planner.rules.sheets import Sheet
from planner.sim.playing import Cast, opening

PERSON = "person"


class LiveFight:
    def __init__(self, scenario: Scenario, cast: Cast, people: Sequence[str], seed: int, typed_dice: bool) -> None:
        self.cast, self.typed_dice, self.seed = cast, typed_dice, seed
        self.people = [scenario.sides[scenario.side_index(name)].name for name in people]
        self.fight = lay_out(scenario, seed)

    def begin(self) -> list[Event]:
        start = opening(self.fight, self.cast.names | dict.fromkeys(self.people, PERSON), self.seed)
        self.fight.begin()
        return [start, *self.fight.take_events()]

    def step(self, asker: Asker) -> list[Event]:
        """Settle the pending ask. If the asker raises, the fight is as it was."""
        fight, pending = self.fight, self.fight.pending
        assert pending is not None
        if pending.by_dice and self.typed_dice:
            fight.enter_dice(asker)
        elif pending.by_dice:
            fight.roll()
        elif pending.side in self.people:
            fight.apply(Advice(fight.interview(asker)))
        else:
            fight.apply(self.cast.decide(fight.decision()))
        return fight.take_events()

    def wound(self, text: str) -> list[Event]:
        """`NAME 2 lethal 1 bashing` sets those counts, and `NAME none` clears the track."""
        parts = re.fullmatch(r"(.+?)(?:\s+none|((?:[\s,]+\d{1,4}\s+[^\W\d]+)+))", text.strip(), re.IGNORECASE)
        if not parts:
            raise AntagonistError('Write "wound NAME 2 lethal 1 bashing", or "wound NAME none".')
        name = parts[1].strip("\"'")
        cleared = dict.fromkeys(self.fight.sheets[self.fight.member_index(name)].DAMAGE_TYPES, 0)
        counts = {kind: int(count) for count, kind in re.findall(r"(\d+)\s+([^\W\d]+)", parts[2] or "")}
        self.fight.set_wounds(name, counts or cleared)
        return self.fight.take_events()

    def add(self, text: str) -> list[Event]:
        """`thug x2 to Gang` adds from a stat block. A member written as an inline table works too."""
        parts = re.fullmatch(r"(.+?)(?:\s+x\s?(\d{1,4}))?\s+to\s+([^}]+)", text.strip(), re.IGNORECASE)
        if not parts:
            raise AntagonistError('Write "add BLOCK to SIDE", or "add BLOCK x3 to SIDE".')
        written = _inline_table(parts[1]) if parts[1].startswith("{") else {"use": parts[1]}
        place = Place("", [])
        rule_set = find_rule_set(self.fight.scenario.rules)
        sheets = read_members(written | ({"count": int(parts[2])} if parts[2] else {}), rule_set, Path(), place)
        if place.problems:
            raise ScenarioError(place.problems)
        self.fight.add_members(parts[3].strip("\"' "), self._with_free_names(sheets))
        return self.fight.take_events()

    def _with_free_names(self, sheets: list[Sheet]) -> list[Sheet]:
        """A fourth thug is Thug 4."""
        taken = {name.casefold() for name in self.fight.names.members}
        named = []
        for sheet in sheets:
            name, stem, number = sheet.name, re.sub(r" \d+$", "", sheet.name), 1
            while name.casefold() in taken or (name == stem and f"{stem} 1".casefold() in taken):
                number += 1
                name = f"{stem} {number}"
            taken.add(name.casefold())
            named.append(renamed(sheet, name))
        return named


def _inline_table(text: str) -> dict[str, object]:
    try:
        return dict(tomllib.loads(f"member = {text}")["member"])
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise AntagonistError(f"That is not a member in TOML: {error}.") from None
