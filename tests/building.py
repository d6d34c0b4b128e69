"""Short ways to write a fight, and to drive it by hand or through the command."""

import io
import sys
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from planner.cli.main import main
from planner.errors import ScenarioError
from planner.files.library import bundled_encounters
from planner.files.scenarios import read_scenario
from planner.files.tables import Place
from planner.rules.collective import state
from planner.rules.collective.effects import add_mishap, add_spend
from planner.rules.collective.state import Choice, Declaration, Throw
from planner.rules.machine import NOBODY
from planner.rules.policy import Advice
from planner.rules.rule_set import lay_out

FIGHTS = Path(__file__).parent / "fights"


def attack(pool=8, damage="lethal", name="Blade", **keys):
    return {"name": name, "pool": pool, "damage": damage, **keys}


def power(effect, pool=8, name=None, **keys):
    return {"name": name or effect.title(), "pool": pool, "effect": effect, **keys}


def member(name, *actions, **keys):
    return {"name": name, "defense": 2, "health": 7, "actions": list(actions) or [attack()], **keys}


def document(*sides, **options):
    """Sides are named A, B, ... Each is a list of members, or a table with `members` and more."""
    tables = [side if isinstance(side, dict) else {"members": side} for side in sides]
    named = [{"name": name, **table} for name, table in zip("ABCDEFGHI", tables, strict=False)]
    return {"rules": "collective", "options": options, "sides": named}


def read(written):
    place = Place("test.toml", [])
    found = read_scenario(written, "test", Path(), place, None, {})
    if place.problems:
        raise ScenarioError(place.problems)
    return found


def scenario(*sides, **options):
    return read(document(*sides, **options))


def encounters(rules):
    return [name for name, path in bundled_encounters().items() if path.parent.name == rules]


class Ran(NamedTuple):
    code: int
    out: str
    err: str


def antagonist(*arguments, typed=""):
    """Run the command in this process."""
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
    argv, code = ["antagonist", *map(str, arguments)], 0
    with patch.multiple(sys, argv=argv, stdin=io.StringIO(typed), stdout=out, stderr=err):
        try:
            main()
        except SystemExit as stop:
            code = stop.code
    return Ran(code, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


class ByHand:
    """A begun fight whose choices and dice a test supplies."""

    def __init__(self, *sides, seed=0, **options):
        self.fight = lay_out(scenario(*sides, **options), seed)
        self.scene = self.fight.state.scene
        self.events = []
        self.fight.begin()

    def __getitem__(self, name):
        return self.scene.members[self.fight.member_index(name)]

    def track(self, name):
        body = self[name].body
        return body.aggravated, body.lethal, body.bashing

    def status(self, name):
        return next(view.status for view in self.fight.members() if view.name == name)

    def seen(self, kind):
        self.events += self.fight.take_events()
        return [event for event in self.events if event.type == kind]

    def is_at(self, step):
        return self.fight.pending is not None and self.scene.ask.step == step

    def declare(self, **stances):
        """Everyone not named takes its first action's pool, or stands idle if it must."""
        turn = self.scene.turn
        while self.is_at(state.DECLARE) and self.scene.turn == turn:
            side, choice = self.scene.sides[self.scene.ask.side], Choice()
            choice.declarations = [self._declaration(who, stances) for who in side.roster[: side.count]]
            self.fight.apply(Advice(choice))

    def _declaration(self, who, stances):
        usual = state.IDLE if self.scene.members[who].body.stunned else 0
        stance = stances.get(self.fight.names.members[who], usual)
        return stance if isinstance(stance, Declaration) else Declaration(stance)

    def roll(self, **successes):
        """Each side's successes, or (successes, dramatic failures). None by default."""
        while self.is_at(state.ROLL):
            given = successes.get(self.fight.pending.side, 0)
            self.fight.settle(Throw(*given) if isinstance(given, tuple) else Throw(given))

    def spend(self, *spends, mishaps=()):
        """The asked side's spends, each as (member, action's place, target, successes)."""
        choice, index = Choice(), self.fight.member_index
        for name, action, target, successes in spends:
            add_spend(choice, index(name), action, index(target) if target else NOBODY, successes)
        for name in mishaps:
            add_mishap(choice, index(name))
        self.fight.apply(Advice(choice))

    def turn(self, *spends, **stances):
        """A whole turn in which each side rolls just what it spends."""
        by_side = {}
        for spend in spends:
            by_side.setdefault(self.fight.names.sides[self[spend[0]].side], []).append(spend)
        self.declare(**stances)
        self.roll(**{side: sum(spend[3] for spend in own) for side, own in by_side.items()})
        while self.is_at(state.SPEND):
            self.spend(*by_side[self.fight.pending.side])
        if self.is_at(state.LAND):
            self.fight.roll()
        return self
