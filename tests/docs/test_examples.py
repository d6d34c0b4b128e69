"""The examples in the README and the guides work as they are shown."""

from pathlib import Path

import pytest

from tests.docs.following import follow, run
from tests.files.exports import ROSTER, as_bytes, as_csv, as_workbook, chronicles


def page(name, commands, rules):
    """One worker runs a rule set's compiled tests, so that it is compiled once."""
    return pytest.param(name, commands.split(), id=Path(name).stem, marks=pytest.mark.xdist_group(rules))


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    """It has the files that a reader would bring from other programs."""
    monkeypatch.chdir(tmp_path)
    for name in ("Ada", "Bo"):
        Path(f"{name.lower()}.json").write_bytes(as_bytes(chronicles() | {"name": name}))
    Path("coterie.csv").write_bytes(as_bytes(as_csv(ROSTER[:2])))
    Path("npcs.xlsx").write_bytes(as_workbook([ROSTER[0], ["Lookout", *ROSTER[2][1:]]]))


@pytest.mark.parametrize(
    ("name", "commands"),
    [
        page("README.md", "demo list new plan simulate balance compare stress import split play python", "collective"),
        page("docs/storyteller.md", "check plan simulate balance play", "collective"),
        page("docs/solo.md", "check play", "opposed"),
        page("docs/build-tester.md", "import simulate compare stress python", "opposed"),
        page("docs/importing.md", "import new run", "collective"),
        page("docs/night.md", "night python", "collective"),
    ],
)
def test_a_reader_can_follow_the_page(name, commands):
    assert set(follow(name)) >= set(commands)


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("antagonist check nowhere.toml", []),
        ("antagonist check street-brawl", ["Bite: pool 7, lethal"]),
        ("antagonist check street-brawl", ["No problems found.", "Gang"]),
        ("antagonist play street-brawl --policy weakest --seed 1", ["No such prompt > quit"]),
    ],
)
def test_a_wrong_example_is_caught(line, shown):
    with pytest.raises(AssertionError, match=line):
        run(line, shown)
