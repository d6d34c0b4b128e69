"""`list` and `new`: what comes with the product."""

from pathlib import Path

from planner.cli.output import print_json, say, table
from planner.core.policy import policy_names
from planner.files import library
from planner.files.disk import write_new
from planner.files.powers import catalogue_of
from planner.files.tables import Place
from planner.files.templates import ROSTER_SUFFIXES, roster_template
from planner.rules.registry import find_rule_set, rule_set_names


def show(as_json: bool) -> None:
    """Print the bundled encounters and parties, the stat blocks, the powers and the policies."""
    encounters, parties, blocks = (
        [
            {"name": entry.name, "rules": rules, "description": entry.description}
            for rules in rule_set_names()
            for entry in describe(rules)
        ]
        for describe in (library.describe_encounters, library.describe_parties, library.describe_blocks)
    )
    own, nights = (
        [
            {"name": entry.name, "title": entry.title, "description": entry.description}
            for entry in library.describe_own(files)
        ]
        for files in (library.own_encounters(), library.own_nights())
    )
    folder, place = str(library.user_library()), Place("", [])
    powers = [
        {"name": power.name, "rules": rules, "for": power.standing, "description": power.description}
        for rules in rule_set_names()
        for power in catalogue_of(find_rule_set(rules), place)
    ]
    if as_json:
        listing = {"encounters": encounters, "parties": parties, "stat_blocks": blocks, "powers": powers}
        listing |= {"own_encounters": own, "own_nights": nights}
        print_json(listing | {"policies": policy_names(), "library": folder, "unreadable_powers": place.problems})
        return
    lists = {heading: each for heading, each in (("Your encounters", own), ("Your nights", nights)) if each}
    lists |= {"Encounters": encounters, "Parties, for --party NAME": parties, 'Stat blocks, for use = "NAME"': blocks}
    for heading, entries in lists.items():
        say(heading, "bold")
        table(("Name", "Rules", "Description"), (list(entry.values()) for entry in entries), show_header=False)
        say()
    say("Powers, granted by dots or by powers = [...]", "bold")
    table(("Name", "Rules", "For", "Description"), (list(power.values()) for power in powers), show_header=False)
    for problem in place.problems:
        say(f"Unreadable: {problem}", "yellow")
    say()
    say(f"Your own stat blocks go in {folder}, one to a file, and your own powers in its powers folder.")
    say(f"Policies: {', '.join(policy_names())}.")


def write_starter(file: Path | None, rules: str, is_roster: bool) -> None:
    """Write a scenario or a roster to start from, or print it if there is no file."""
    rules, suffix = find_rule_set(rules).name, file.suffix.lower() if file else ""
    is_roster = is_roster or suffix in ROSTER_SUFFIXES
    text = (library.starter_roster if is_roster else library.starter_file)(rules).read_text(encoding="utf-8")
    if file is None:
        print(text, end="")
    elif is_roster:
        write_new({file: roster_template(rules, suffix)})
        say(f'Wrote {file}. Fill it in, then run "antagonist import {file} --rules {rules} --into fight.toml".')
    else:
        write_new({file: text})
        say(f'Wrote {file}. Edit it, then run "antagonist check {file}".')
