"""Files that are past a limit, damaged, or something else altogether."""

import io
import random
import re
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner import ScenarioError
from tests.files import fuzzing
from tests.files.exports import ROSTER, as_bytes, as_csv, as_workbook, chronicles, imported, item, progeny, valued


def archive(**parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as written:
        for name, content in parts.items():
            written.writestr(name, content)
    return saved.getvalue()


def refusal(content):
    with pytest.raises(ScenarioError) as caught:
        imported(content)
    return str(caught.value)


STRANGE = {
    "a PDF": b"%PDF-1.7 ...",
    "a picture": b"\x89PNG\r\n",
    "old or locked Excel": b"\xd0\xcf\x11\xe0\0",
    "not a text file": bytes(range(256)),
    "an OpenDocument file": archive(**{"content.xml": ""}),
    'no sheet has a "name" heading': as_workbook([["total", "4"]]),
    "a web page": b"<!doctype html><p class=x>",
    "plain text": b"Dear diary,\n",
    "a list in JSON": b'[{"name": "Ada"}]',
    "the keys name, hp, level": {"name": "Ada", "hp": 9, "level": 2},
    'the system "dnd5e"': {"type": "npc", "system": {"abilities": valued(str=9)}, "_stats": {"systemId": "dnd5e"}},
    "another game": {"type": "Vampire", "system": {"attributes": valued(stamina=2, appearance=3)}},
    'a Foundry VTT "melee"': item("melee", "Sabre", damage=2),
}
BAD = {
    "limit of 5 MB": b"PK\x03\x04" + b" " * 5_000_000,
    "unpacks to more than the limit of 10 MB": archive(**{"xl/workbook.xml": b" " * 10_000_001}),
    "damaged workbook": as_workbook(ROSTER)[:-300],
    "seems to be cut short": as_bytes(progeny())[:-20],
    "not in UTF-8, UTF-16 or Windows-1252": as_csv(ROSTER).encode("utf-16")[:199],
    "nested far too": b'{"a":' * 100_000,
    "too deeply": b"a." * 100_000 + b"a = 1",
    "more rows than the limit of 200": as_csv([ROSTER[0], *[ROSTER[1]] * 201]),
    "past the limit of 200": "name,count,health,defense\nA,200,7,2\nB,1,7,2\n",
    "more columns than the limit": "name,health\n" + "1," * 600,
    "the limit is 2000": chronicles(*[item("merit", "x")] * 2001),
    "past the limit of 100": chronicles(attributes_physical=valued(strength=101)),
    "a number that is past every limit": b"health = 0x" + b"f" * 5000,
    "5000 entries": {"name": "Ada", "traits": {f"t{n}": 1 for n in range(5000)}},
}


@pytest.mark.parametrize("seeming", STRANGE)
def test_a_strange_file_is_told_what_it_seems_and_what_is_supported(seeming):
    said = refusal(STRANGE[seeming])
    assert seeming in said
    assert "Antagonist imports Foundry VTT actors" in said


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_with_its_cause(cause):
    assert cause in refusal(BAD[cause])


def test_reading_stops_after_200_problems():
    assert len(refusal({"traits": {}} | {f"key{n}": 1 for n in range(900)}).splitlines()) == 200


@settings(max_examples=80)
@given(st.sampled_from([b"", b"{", b"PK\x03\x04", b"\xff\xfe", b"name,health\n"]), st.binary(max_size=60))
def test_any_bytes_give_a_result_or_our_own_error(tmp_path, start, rest):
    assert all(re.search("odd|outer", said) for said in fuzzing.refusals_of(start + rest, tmp_path))


def test_damaged_files_give_a_result_or_our_own_error(tmp_path):
    refused = [fuzzing.refusals_of(fuzzing.odd_file(random.Random(seed)), tmp_path) for seed in range(120)]
    assert 30 < sum(map(bool, refused)) < 110


@pytest.mark.parametrize("found", [b'{"name": "Ada", "description": "\\ud800", "health": 5, "dodge": 3}'])
def test_what_longer_fuzzing_has_found(tmp_path, found):
    assert fuzzing.refusals_of(found, tmp_path) == []
