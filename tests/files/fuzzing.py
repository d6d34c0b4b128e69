"""Damaged files and odd pools, which must each give a result or our own error.

The tests try a few hundred. For more: python -m tests.files.fuzzing SECONDS [FIRST_SEED]
"""

import io
import json
import random
import re
import sys
import time
import traceback
import zipfile
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import planner
from planner.cli.sheets import members_of
from planner.files import library
from planner.files.documents import decode
from planner.files.importing import Offered
from planner.files.merging import merge
from planner.model.pools import parse_pool
from planner.rules.registry import rule_set_names
from planner.workshop.uploads import drafts_from
from tests.files.exports import (
    ROSTER,
    as_bytes,
    as_csv,
    as_workbook,
    chronicles,
    effects,
    item,
    progeny,
    spc,
    valued,
    wod5e,
)

WORDS = [
    *"\"'[]{},;=.#\\\n\t +-●○\0\x1b\u202e\ufeff\u201c²٣",
    *[
        '"""',
        "0",
        "-1",
        "101",
        "1e999",
        "nan",
        "3.5",
        "true",
        "null",
        "[]",
        "{}",
        '""',
        "[[sides]]",
        "1979-05-27",
        "\\ud800",
    ],
    *[
        "name",
        "file",
        "use",
        "count",
        "side",
        "members",
        "sides",
        "rules",
        "actions",
        "traits",
        "boosts",
        "at",
        "pool",
        "guards",
        "wounds",
        "strength",
    ],
    "9" * 5000,
]
VALUES = [
    None,
    True,
    -1,
    0,
    99,
    10**30,
    2.5,
    "",
    "x" * 300,
    "●●",
    "\ud800",
    "vampire",
    "spc",
    [],
    {},
    [[1]],
    {"value": {}},
]
_GUN = item("weapon", "Gun", weaponType="ranged", weaponvalue=2, dicepool={"a": {"path": "skills.firearms"}})
_GEAR = [
    item("melee", "Sabre", damage=2, equipped=True, dicePool={"attributes": ["skills_physical.brawl"]}),
    item("form", "Gauru", effects=effects(strength=3), effectsActive=False),
    item("merit", "Giant", effects=effects(size=1), effectsActive=True),
    item("armor", "Vest", rating=1),
    item("combat_dice_pool", "Kick", value=4),
]
DOCUMENTS = [
    chronicles(*_GEAR, characterType="Werewolf", willpower={"max": 5, "value": 4}),
    chronicles(*_GEAR, characterType="Vampire", disciplines_common=valued(vigor=2), vitae={"value": 3}),
    chronicles(*_GEAR, type="ephemeral", eph_physical=valued(power=3)),
    wod5e(_GUN, item("power", "Resilience", discipline="fortitude"), disciplines=valued(fortitude=2, potence=2)),
    spc(_GUN, spcType="werewolf", exceptionaldicepools={"melee": {"value": 6, "active": True}}),
    {"name": "Block", "description": "Plain.", "health": 5, "dodge": 3, "at": [1, 2], "weak_to": ["fire"]},
    {
        "rules": "opposed",
        "description": "Bare.",
        "sides": [{"name": "A", "members": [{"use": "gunman"}]}, {"name": "B"}],
    },
    progeny(("Feral Weapons", "protean"), ephemeral={"hunger": 2, "aggravatedDamage": 1}),
]
STARTERS = [library.starter_file(rules).read_bytes() for rules in rule_set_names()]
TEXTS = [
    b'rules = "opposed"\n[[sides]]\nname = "A"\n# one\n'
    b'[options]\nmax_turns = 9\n# two\n[[sides.members]]\nuse = "gunman"\n'
    b'# three\n[[sides]]\nname = "B"\nmembers = [\n# four\n]\n',
    *STARTERS,
    *(library.starter_roster(rules).read_bytes() for rules in rule_set_names()),
    *map(as_bytes, DOCUMENTS),
    as_csv(ROSTER, ";").encode("utf-16"),
    b'name,health,dodge,at,boosts\nAda,5,3,"1,2","{ name = \'Hide\', adds = { armor = 1 } }"\n',
    b"name,use,temperament\nAda,thug,cautious\n",
    b'rules = "collective"\ntemperaments.sly = { like = "cautious" }\n[[sides]]\nname = "A"\ntemperament = "sly"\n'
    b'leader = "Thug"\norders = [{ member = "Thug", must = "dodge" }]\nmembers = [{ use = "thug" }]\n',
    b'name = "Crew"\nmembers = [{ use = "thug", count = 2 }, { file = "other", name = "Ada" }]\n',
]
WORKBOOK = as_workbook(ROSTER)


def damaged(data, rng):
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randrange(len(data) + 1)
        word = re.compile(rb"\w*").match(data, start)
        end = rng.choice((start, start + 1, word.end(), word.end(), start + rng.randrange(80)))
        elsewhere = data[rng.randrange(len(data) + 1) :][: rng.randrange(60)]
        patch = rng.choice((b"", rng.randbytes(1), elsewhere, rng.choice(WORDS).encode(), rng.choice(WORDS).encode()))
        data = data[:start] + patch + (data[end:] if rng.random() < 0.95 else b"")
    return data


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def _with_odd_values(document, rng):
    copy = json.loads(json.dumps(document))
    for holder, key in rng.sample(list(slots(copy)), rng.randint(1, 4)):
        holder[key] = rng.choice(VALUES)
    return json.dumps(copy).encode()


def _with_a_damaged_part(workbook, rng):
    saved = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as whole, zipfile.ZipFile(saved, "w") as archive:
        chosen = rng.choice([*whole.namelist(), *["xl/worksheets/sheet1.xml"] * 8])
        for name in whole.namelist():
            archive.writestr(name, damaged(whole.read(name), rng) if name == chosen else whole.read(name))
    return saved.getvalue()


def odd_file(rng):
    choice = rng.random()
    if choice < 0.3:
        return _with_odd_values(rng.choice(DOCUMENTS), rng)
    if choice < 0.4:
        return rng.choice((damaged, _with_a_damaged_part))(WORKBOOK, rng)
    return damaged(rng.choice(TEXTS), rng)


def _add_to(path, other):
    text = merge([other], path, None, None).text
    comments = re.findall(r"^#.*\S", decode(path.read_bytes()), re.MULTILINE)
    assert all(comment in text for comment in comments)
    return text


def refusals_of(data, folder):
    """What each reader said, or nothing if one of them took it. Anything but our own error is raised."""
    path, other, outer = folder / "odd", folder / "other", folder / "outer"
    path.write_bytes(data)
    other.write_text('name = "Newcomer"\nhealth = 5\ndodge = 3\n')
    sides = [{"name": "Party", "file": "odd"}, {"name": "Gang", "members": [{"file": "odd", "name": "Thug"}]}]
    outer.write_text(json.dumps({"rules": "collective", "sides": sides}))
    readers = (
        lambda: members_of(planner.load(path)),
        lambda: members_of(planner.load(outer)),
        lambda: members_of(merge([path], None, None, None).scenario),
        lambda: _add_to(path, other),
        lambda: [draft.text() for draft in drafts_from([Offered(Path("odd"), data, None)], None)],
    )
    refusals = []
    for reader in readers:
        try:
            reader()
        except planner.AntagonistError as error:
            refusals.append(str(error))
    return refusals if len(refusals) == len(readers) else []


def odd_pool(rng):
    pieces = (rng.choice([*WORDS, "+", "-", " + ", "brawl", "3", chr(rng.randrange(0x11_0000))]) for _ in range(9))
    return "".join(list(pieces)[: rng.randint(1, 9)])


def is_pool(text):
    """A pool must mean the same once it is written out."""
    try:
        pool = parse_pool(text)
    except ValueError as error:
        if "is not a pool" in str(error):
            return False
        raise
    assert parse_pool(pool.written) == pool
    return True


def main(seconds, seed=0):
    tally, stop = Counter(), time.monotonic() + seconds
    with TemporaryDirectory() as folder:
        while time.monotonic() < stop:
            rng = random.Random(seed)
            try:
                tally["files refused" if refusals_of(odd_file(rng), Path(folder)) else "files taken"] += 1
                tally.update("pools taken" if is_pool(odd_pool(rng)) else "pools refused" for _ in range(20))
            except Exception:
                tally["failures"] += 1
                print(f"Seed {seed}:", traceback.format_exc(limit=-3))
            seed += 1
    print(dict(tally))
    return bool(tally["failures"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
