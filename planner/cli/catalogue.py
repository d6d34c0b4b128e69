"""`list` and `new`: what comes with the product."""

from pathlib import Path

from planner.cli.output import print_json, say, table
from planner.files import library
from planner.files.writing import write_new
from planner.rules.policy import policy_names
from planner.rules.rule_set import find_rule_set, rule_set_names


def show(as_json: bool) -> None:
    encounters, blocks = (
        [
            {"name": entry.name, "rules": rules, "description": entry.description}
            for rules in rule_set_names()
            for entry in describe(rules)
        ]
        for describe in (library.describe_encounters, library.describe_blocks)
    )
    folder = str(library.user_library())
    if as_json:
        print_json({"encounters": encounters, "stat_blocks": blocks, "policies": policy_names(), "library": folder})
        return
    for heading, entries in (("Encounters", encounters), ('Stat blocks, for use = "NAME"', blocks)):
        say(heading, "bold")
        table(("Name", "Rules", "Description"), (list(entry.values()) for entry in entries), show_header=False)
        say()
    say(f"Your own stat blocks go in {folder}, one to a file.")
    say(f"Policies: {', '.join(policy_names())}.")


def write_starter(file: Path | None, rules: str) -> None:
    text = library.starter_file(find_rule_set(rules).name).read_text(encoding="utf-8")
    if file is None:
        print(text, end="")
        return
    write_new({file: text})
    say(f'Wrote {file}. Edit it, then run "antagonist check {file}".')
