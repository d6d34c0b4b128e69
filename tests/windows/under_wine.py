"""The Windows build, against this system's. Only `make windows` runs it."""

import csv
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import httpx
import pytest

MAIN = ("-c", "from planner.cli.main import main; main()")
WINE = ("wine", os.environ["WINDOWS_PYTHON"])
FIGHTS = ["coterie-vs-hunters", "elder-and-bodyguards", "car-park-gunfight"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Its name has a space, as many a Windows home has."""
    (tmp_path / "My fights").mkdir()
    monkeypatch.chdir(tmp_path / "My fights")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("NUMBA_BOUNDSCHECK", "0")


def run(*arguments, python=WINE, typed=""):
    ran = subprocess.run([*python, *MAIN, *arguments], input=typed, capture_output=True, text=True, errors="replace")
    assert (ran.returncode, "could not be compiled" in ran.stderr) == (0, False), ran.stderr
    return ran.stdout


@pytest.mark.parametrize("name", FIGHTS)
def test_the_odds_are_the_same(name):
    there, here = (json.loads(run("simulate", name, "--json", python=each)) for each in (WINE, [sys.executable]))
    assert (there["sides"], there["study"]["plans"]) == (here["sides"], here["study"]["plans"])


@pytest.mark.parametrize("seed", "123")
@pytest.mark.parametrize("name", FIGHTS)
def test_the_solver_gives_the_same_fight(name, seed):
    there, here = (run("run", name, "--seed", seed, python=each).split() for each in (WINE, [sys.executable]))
    assert there == here


@pytest.mark.parametrize(
    ("command", "said"),
    [
        ("list", "street-brawl"),
        ("check street-brawl", "No problems found"),
        ("plan street-brawl --policy master --no-study", "Gang to declare"),
        ("plan warehouse-brawl --no-study --graph plan.png", "to act"),
        ("simulate the-cellar --policy solver --fights 8 --jobs 64 --no-study", "8 fights"),
        ("balance street-brawl --shape original --no-study --out tonight.toml", "Wrote tonight.toml"),
        ("night street-brawl street-brawl --no-study --html night.html", "gets through the night"),
    ],
)
def test_a_command(command, said):
    assert said in run(*command.split())


def test_a_fight_is_saved_and_resumed():
    run("play", "the-cellar", "--no-odds", "--no-study", typed="settle turn\nquit\n")
    assert "The cost" in run("play", "--resume", "last", "--no-odds", "--no-study", typed="settle\n")


def test_cmd_takes_the_command_that_a_report_quotes(tmp_path):
    run("new", "A & B.toml")
    first = run("balance", "A & B.toml", "--win", "70%", "--shape", "original", "--no-study", "--csv", "report.csv")
    with Path("report.csv").open(encoding="utf-8-sig") as report:
        command = next(cell for row in csv.reader(report) for cell in row if cell.startswith("antagonist "))
    (tmp_path / "main.py").write_text(MAIN[1])
    again = command.replace("antagonist", f"python.exe Z:{tmp_path / 'main.py'}", 1)
    ran = subprocess.run(["wine", "cmd"], input=again + "\n", capture_output=True, text=True, errors="replace")
    assert first.splitlines()[1] in ran.stdout


def test_the_server_gives_scripts_and_odds():
    command = [*WINE, *MAIN, "serve", "--no-browser", "--no-study", "--port", "0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            web = httpx.Client(base_url=re.search(r"http\S+", server.stdout.readline())[0], trust_env=False, timeout=60)
            assert web.get("/static/fight.js").headers["content-type"].startswith("text/javascript")
            run("play", "street-brawl", "--no-odds", "--no-study", typed="quit\n")
            for _ in range(120):
                if "To win" in (odds := web.get("/fights/street-brawl-1/pulse").json()["odds"]):
                    break
                time.sleep(1)
            assert ("To win" in odds, "could not" in odds) == (True, False)
        finally:
            server.kill()
