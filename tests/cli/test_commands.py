import json
import re
import shlex
import subprocess
import sys
from unittest.mock import patch
from xml.etree import ElementTree

import pytest

from planner import AntagonistError
from planner.sim.pools import all_cores
from tests.support.building import FIGHTS, antagonist, document, member
from tests.support.manual import ROOT, blocks
from tests.support.mass import sheet

PAIRS, DUEL = FIGHTS / "collective-pairs.toml", FIGHTS / "collective-duel.toml"


def test_list():
    listed = json.loads(antagonist("list", "--json").out)
    assert "street-brawl" in [each["name"] for each in listed["encounters"]]
    assert listed["policies"] == ["fast", "master", "perfect", "random", "solver", "typical", "weakest"]
    assert "vampire-elder" in antagonist("list").out


def test_new_writes_a_file_that_checks_and_never_overwrites(tmp_path):
    path = tmp_path / "mine.toml"
    assert antagonist("new", path).code == 0
    assert antagonist("new").out == path.read_text()
    assert "No problems found" in antagonist("check", path).out
    path.write_text("my work")
    assert (antagonist("new", path).code, path.read_text()) == (2, "my work")


def test_check_gives_derived_values():
    (oona, *_) = json.loads(antagonist("check", "street-brawl", "--json").out)["members"]
    assert [oona[key] for key in ("name", "side", "health", "defense")] == ["Big Oona", "Regulars", 9, 2]
    assert [(action["name"], action["pool"]) for action in oona["actions"]] == [("Brass knuckles", 8), ("Arm lock", 7)]


def test_run_narrates_with_arithmetic_boxes_and_reasons():
    shown = antagonist("run", PAIRS, "--seed", 3).out
    assert re.search(r"\d+ dice \+ 2 - \d+ Defense = ", shown)
    assert re.search(r"takes \d lethal: (\[X\])+", shown)
    assert "solver: proved best" in shown
    assert "That puts" in shown


def test_run_as_json_is_one_event_a_line():
    ran = antagonist("run", "three-way-fight", "--json", "--policy", "Police=fast", "--policy", "weakest")
    events = [json.loads(line) for line in ran.out.splitlines()]
    assert all({"type", "turn"} <= set(event) for event in events)
    assert events[0]["policies"] == {"Buyers": "weakest", "Smugglers": "weakest", "Police": "fast"}
    assert (events[-1]["type"], {"outcome", "winner"} <= set(events[-1])) == ("end", True)
    again = antagonist(
        "run",
        "three-way-fight",
        "--json",
        "--policy",
        "weakest",
        "--policy",
        "Police=fast",
        "--seed",
        events[0]["seed"],
    )
    assert again.out == ran.out


@pytest.mark.parametrize("policy", ["solver", "fast", "weakest", "random"])
def test_plan_keeps_pins(policy):
    pins = ("--declare", "Marlo=6", "--declare", "thug 1=dodge")
    planned = json.loads(antagonist("plan", "street-brawl", *pins, "--successes", 5, "--policy", policy, "--json").out)
    assert [(each["cap"], each["dodge"]) for each in planned["declare"][:2]] == [(6, False), (0, True)]
    assert sum(each["successes"] for each in planned["spend"]) <= 5
    assert all(each["reason"] and each["member"] != "Thug 1" for each in planned["spend"])


def test_plan_has_no_spend_until_successes_are_given():
    assert "spend" not in json.loads(antagonist("plan", PAIRS, "--side", "B", "--json").out)
    assert "11 successes left over" in antagonist("plan", DUEL, "--side", "B", "--successes", 18).out


@pytest.mark.parametrize("policy", ["solver", "fast", "weakest", "random"])
def test_a_mass_plan_has_orders_with_reasons(policy):
    planned = json.loads(antagonist("plan", "gang-up", "--side", "Coterie", "--policy", policy, "--json").out)
    does = [order["do"] for order in planned["orders"]]
    assert set(does) <= {"attack", "power", "assist_attacker", "assist_defender", "move", "defend", "hold", "other"}
    assert 0 < does.count("attack") <= 2
    assert all(order["reason"] and order["member"] and "target" in order for order in planned["orders"])


def test_plan_draws_its_graph(tmp_path):
    for name in ("plan.svg", "plan.PNG"):
        assert antagonist("plan", "elder-and-bodyguards", "--graph", tmp_path / name).code == 0
    texts = {node.text for node in ElementTree.parse(tmp_path / "plan.svg").iter()}
    assert {"Court", "Rebels", "The Regent", "Dace", "Slots used"} <= texts
    assert (tmp_path / "plan.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_name_in_a_graph_stays_text(tmp_path):
    name, path = "$\\frac$ <b>&", tmp_path / "s.json"
    path.write_text(json.dumps(document([sheet(name)], [sheet("b")]) | {"rules": "mass"}))
    assert antagonist("plan", path, "--side", "A", "--graph", tmp_path / "plan.svg").code == 0
    assert name in {node.text for node in ElementTree.parse(tmp_path / "plan.svg").iter()}


def test_a_mass_run_reports_its_challenges():
    lines = antagonist("run", "elder-and-bodyguards", "--json", "--seed", 1, "--option", "max_turns=3").out.splitlines()
    events = {event["type"]: event for event in map(json.loads, lines)}
    assert {"round", "attacker", "target", "defender", "category", "counts"} <= set(events["challenge"])
    assert all({"round", "member"} <= set(events[kind]) for kind in ("assist_attacker", "assist_defender"))


def test_verbose_logs_stay_off_standard_output():
    ran = antagonist("plan", PAIRS, "--side", "A", "--json", "-v")
    assert json.loads(ran.out)["side"] == "A"
    assert "event=solved" in ran.err


def test_jobs_are_all_the_cores_unless_given():
    with patch("planner.api.fights.odds_with_reports", side_effect=AntagonistError("stop")) as fights:
        antagonist("simulate", DUEL)
        antagonist("simulate", DUEL, "--jobs", 7)
    assert [call.args[5].jobs for call in fights.call_args_list] == [all_cores(), 7]


def test_a_slow_policy_first_says_how_long_it_will_take():
    ran = antagonist("simulate", DUEL, "--policy", "solver", "--fights", 2, "--jobs", 1, "--json")
    assert "will take about" in ran.err
    assert json.loads(ran.out)["fights"] == 2


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("check street-brawll", 'Did you mean "street-brawl"?'),
        ("check street-brawl --option order", "KEY=VALUE"),
        ("check street-brawl --option ordre=chosen", 'Did you mean "order"?'),
        ("check street-brawl --party nowhere.toml", "cannot be read"),
        ("run street-brawl --policy solvr", 'Did you mean "solver"?'),
        ("run street-brawl --policy Gong=fast", 'Did you mean "Gang"?'),
        ("run street-brawl --seed -1", "A seed is"),
        ("plan three-way-fight", "Say which side"),
        ("plan street-brawl --declare Marlo=9", "Choose 7 (Heavy pistol), 6 (Threats), dodge or withdraw"),
        ("plan street-brawl --declare Dog=dodge", "waiting"),
        ("plan street-brawl --successes -1", "fewer than 0"),
        ("plan street-brawl --successes 1 --mishaps 9", "one for each fighting member"),
        ("plan street-brawl --successes 1 --spend-order Marlo", "chooses its order"),
        ("plan three-way-fight --side Police --successes 1 --spend-order 'Constable 1'", "each of these once"),
        ("simulate street-brawl --fights 0", "number of fights"),
        ("simulate street-brawl --jobs 0", "number of jobs"),
        ("simulate street-brawl --precision tight", "--precision takes"),
        ("simulate street-brawl --precision nan", "Precision is"),
        ("play street-brawl --side Nobody", "no side"),
        ("play street-brawl --member Nobody", "no member"),
        ("play --resume last", "No fight has been saved"),
        ("play --resume x --typed", "its own scenario and settings"),
        ("plan gang-up --successes 3", "for collective combat"),
        ("plan gang-up --graph plan.pdf", "must end in .svg or .png"),
        ("plan gang-up --graph nowhere/plan.svg", "cannot be written"),
        ("plan street-brawl --graph plan.svg", "for mass or opposed combat"),
        ("new --rules chess", "no rule set"),
        pytest.param(f"new {'x' * 300}.toml", "cannot be written", id="new, with an endless name"),
        pytest.param(f"play --resume {'x' * 300}.fight", "no saved fight", id="resume, with an endless name"),
    ],
)
def test_bad_input_exits_2_with_its_cause(arguments, said):
    ran = antagonist(*shlex.split(arguments))
    assert (ran.code, ran.out) == (2, "")
    assert said in ran.err


def test_a_users_text_stays_text(tmp_path):
    path, name = tmp_path / "s.json", "[/bold] :smile: [red]x"
    path.write_text(json.dumps(document([member(name)], [member("b")]) | {"description": "\x1b[2J"}))
    for command in ("check", "run"):
        shown = antagonist(command, path).out
        assert name in shown
        assert "\x1b" not in shown
    path.write_text(json.dumps({"\x1b[2J": 1}))
    assert "\x1b" not in antagonist("check", path).err


FOR_OTHER_COMMANDS = {"numba", "matplotlib", "openpyxl", "tomlkit", "jinja2", "fastapi", "structlog"}
FOR_THINKING = {"policies", "ortools", "pandas", "networkx"}


@pytest.mark.parametrize(
    ("command", "spared"),
    [
        ("--help", {*FOR_THINKING, "numpy", "pydantic", "rich", "planner.rules", "planner.files"}),
        ("check street-brawl", FOR_THINKING),
        ("check gang-up", {*FOR_THINKING, "numpy"}),
        ("check the-cellar", {*FOR_THINKING, "numpy"}),
        ("plan street-brawl", {"networkx"}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_commands_load_only_what_they_need(command, spared):
    start = [sys.executable, "-X", "importtime", "-c", "from planner.cli.main import main; main()"]
    ran = subprocess.run([*start, *command.split()], capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & (spared | FOR_OTHER_COMMANDS)


def test_the_scenarios_in_the_docs_load(tmp_path):
    pages = ["README.md", *(f"docs/{page.name}" for page in (ROOT / "docs").glob("*.md"))]
    whole = [
        block for page in pages for block in blocks("toml", page) if "rules = " in block and "[[actions]]" not in block
    ]
    assert whole
    for block in whole:
        (tmp_path / "s.toml").write_text(block, encoding="utf-8")
        assert antagonist("check", tmp_path / "s.toml").err == ""
