"""How many taps the table takes, and how long it takes to answer one at 15 v 15 with eight phones."""

import json
import os
import re
import tempfile
import threading
import time
from contextlib import ExitStack
from html import unescape
from statistics import mean, quantiles

import httpx

import planner
from benchmarks.speed.splits import crowd
from planner.rules.registry import rule_set_names
from planner.table import claims, commands
from planner.table.history import put_on_show
from planner.table.shelf import Seating, Shelf
from tests.support import taps
from tests.support.serving import server

_TURNS, _MOST_STEPS, _PHONES = 3, 250, 8
# As the page does.
_PULSE_SECONDS = 0.35
_BETWEEN_TAPS = 0.4


def report_taps():
    print("| Fight | Players | Questions | Taps, a question at a time | Taps now | Share |\n|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANTAGONIST_DATA"] = folder
        for name, dice in taps.FIGHTS.items():
            for players, spends in (("spend nothing", 0), ("spend freely", 1)):
                rows, loaded = [], planner.load(name)
                for seed in range(20, 30):
                    given = taps.question_by_question(loaded, dice, seed, "solver", spends)[1]
                    now = taps.by_screens(loaded, dice, seed, "solver", given)[1]
                    rows.append((len(given), taps.taps_one_at_a_time(given), now))
                asked, before, now = map(mean, zip(*rows, strict=True))
                print(
                    f"| {name} | {players} | {asked:.0f} | {before:.0f} | {now:.0f} | {now / before:.2f} |", flush=True
                )


class _Screen(threading.Thread):
    """Follows the fight as a page does, and notes when it has each revision."""

    def __init__(self, address, path):
        super().__init__(daemon=True)
        self.web, self.path = httpx.Client(base_url=address, trust_env=False, timeout=120), path
        self.page, self.seen, self.is_open = self.web.get(path).text, [], True

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.is_open = False
        self.join()
        self.web.close()

    @property
    def revision(self):
        return int(re.search(r'data-mark="(\d+)"', self.page)[1])

    def run(self):
        while self.is_open:
            time.sleep(_PULSE_SECONDS)
            if int(self.web.get(f"{self.path}/pulse").json()["mark"]) != self.revision:
                self._take(self.web.get(f"{self.path}/table").text)

    def _take(self, page):
        self.page = page
        self.seen.append((self.revision, time.perf_counter()))

    def tap(self, fight):
        """Do what Enter would, and give the seconds that it took. None if there is nothing to do."""
        self._take(self.web.get(f"{self.path}/table").text)
        button = re.search(r"<button[^>]*data-focus[^>]*>", self.page)
        if not button:
            return None
        command = json.loads(unescape(re.search(r"data-command='([^']*)'", button[0])[1]))
        body, started = {"revision": self.revision, "command": command, "fight": fight}, time.perf_counter()
        self._take(self.web.post(f"{self.path}/do", json=body).raise_for_status().text)
        return time.perf_counter() - started


def _timed_steps(table, storyteller, phones):
    """Each step's seconds, whether the AI chose in it, and the revision that it made and when."""
    for _ in range(_MOST_STEPS):
        with table.looking() as play:
            if play.fight.pending is None or play.fight.turn > _TURNS:
                return
            known, awaited = len(play.history.steps), [each for each in phones if "data-focus" in phones[each].page]
        screens = (*(phones[name] for name in awaited), storyteller)
        seconds, screen = next((took, each) for each in screens if (took := each.tap(table.name)))
        done = time.perf_counter()
        with table.looking() as play:
            moves = [step.move for step in play.history.steps[known:]]
        yield seconds, any(each.get("npcs") or each.get("commits") for each in moves), screen.revision, done
        time.sleep(_BETWEEN_TAPS)


def report():
    print("| Rules | Step | Count | Median | 95th in 100 | Slowest |\n|---|---|---|---|---|---|")
    for rules in rule_set_names():
        planner.simulate(crowd(rules, 2), 1)  # compiles
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ANTAGONIST_DATA"] = folder
        for rules in rule_set_names():
            loaded = planner.load("warehouse-brawl") if rules == "mass" else crowd(rules, 30)
            people = [sheet.name for sheet in loaded.sides[0].members]
            table = Shelf().start(loaded, Seating(people, {}), 1)
            put_on_show(table.name)
            with server() as (_, address), ExitStack() as screens:
                phones = {name: screens.enter_context(_seated(table, name, address)) for name in people[:_PHONES]}
                storyteller = screens.enter_context(_Screen(address, f"/fights/{table.name}"))
                time.sleep(3)  # about as long as it takes to set a fight up
                timed = list(_timed_steps(table, storyteller, phones))
                time.sleep(2)
            rows = {
                "people and dice": [seconds for seconds, has_thought, *_ in timed if not has_thought],
                "the AI thinks": [seconds for seconds, has_thought, *_ in timed if has_thought],
                "then on every phone": [
                    max(next(at for seen, at in each.seen if seen >= revision) - done for each in phones.values())
                    for *_, revision, done in timed
                ],
            }
            for name, seconds in rows.items():
                parts = quantiles(seconds, n=20, method="inclusive")
                figures = " | ".join(f"{each:.2f} s" for each in (parts[9], parts[18], max(seconds)))
                print(f"| {rules} | {name} | {len(seconds)} | {figures} |", flush=True)


def _seated(table, name, address):
    table.do(commands.Overrule(member=name, public=True))
    secret = claims.claim(name)
    claims.decide(claims.claim_of(secret).digest, is_approved=True)
    return _Screen(address, f"/watch/seat/{secret}")
