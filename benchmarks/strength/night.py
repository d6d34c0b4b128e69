"""A night's odds, beside those of its fights played one after another in plain Python."""

import planner
from tests.support.planning import one_after_another

NIGHTS = {
    "collective": ("neonates", "street-brawl", "coterie-vs-hunters", "the-sheriff-calls"),
    "mass": ("neonates", "celerity-duel", "elder-and-bodyguards", "the-bishops-mass"),
    "opposed": ("neonates", "car-park-gunfight", "the-cellar", "wolves-at-the-door"),
}
"""A party, and its three fights."""
RUNS = 150


def report_agreement():
    print("| Rules | Still going in `night` | In plain Python |\n|---|---|---|")
    for rules, (party, *names) in NIGHTS.items():
        found = planner.night(names, party=party, fights=RUNS, study=False)
        scenarios = [planner.load(name, party=party) for name in names]
        compiled = (round((each.reach - each.ends_here) * RUNS) for each in found.encounters)
        plain = map(len, one_after_another(scenarios, RUNS, "typical", "fast"))
        print(f"| {rules} | {', '.join(map(str, compiled))} | {', '.join(map(str, plain))} |", flush=True)
