"""`python -m benchmarks [NAME...]` prints figures for docs/measurements.md: with no name, those of speed."""

import sys
from functools import partial

from benchmarks.speed import commands, decisions, limits, rates, refusals, release, solving, splits, study_time, table
from benchmarks.strength import (
    advantage,
    against_weakest,
    directing,
    exploiting,
    ladder,
    mass,
    night,
    opposed,
    planning,
    powers,
    searched_replies,
    skill,
    spends,
    study,
    tuning,
)
from planner.rules.registry import rule_set_names

SPEED = {
    "rates": rates.report_rates,
    "cores": rates.report_cores,
    "sizes": rates.report_sizes,
    "memory": commands.report_memory,
    "decisions": decisions.report,
    "commands": commands.report_times,
}
BENCHMARKS = {
    **SPEED,
    "first-odds": commands.report_first_odds,
    "limits": limits.report,
    "large-balance": limits.report_balance,
    "studied": commands.report_studied,
    "release": release.report,
    "study-time": study_time.report_studies,
    "planning-time": study_time.report_commands,
    **{f"probe-{check}": partial(study.report_probe, check) for check in ("orders", "dots")},
    "powers": powers.report,
    "discipline-dots": powers.report_dots,
    "study-gain": study.report_gain,
    "best-replies": study.report_replies,
    "searched-replies": searched_replies.report,
    **{f"advantage-{size}": partial(advantage.report, size) for size in advantage.FIGHTS},
    "spends": spends.report,
    "strength": against_weakest.report,
    "mass-strength": mass.report_strength,
    "mass-audit": mass.report_audit,
    "opposed-strength": opposed.report_strength,
    "solve": solving.report_speed,
    "exploitability": exploiting.report,
    **{f"{rules}-ladder": partial(ladder.report, rules) for rules in rule_set_names()},
    "ladder-time": ladder.report_time,
    "temperaments": directing.report_temperaments,
    "orders": directing.report_orders,
    "refusals": refusals.report,
    "splits": splits.report,
    "table": table.report,
    "taps": table.report_taps,
    "balance": planning.report_accuracy,
    "balance-spread": planning.report_spread,
    "skill": skill.report_values,
    "skill-estimate": skill.report_estimates,
    "night": night.report_agreement,
    "night-time": study_time.report_nights,
    "coverage": planning.report_coverage,
}
# Only when they are named: they search for constants, and measure nothing for the docs.
TUNINGS = {f"{rules}-tuning": partial(tuning.report, rules) for rules in rule_set_names()}

if __name__ == "__main__":
    known = BENCHMARKS | TUNINGS
    for name in BENCHMARKS if sys.argv[1:] == ["all"] else sys.argv[1:] or SPEED:
        if name not in known:
            sys.exit(f"There is no benchmark {name}. Choose from: all, {', '.join(known)}.")
        print(f"\n## {name}\n", flush=True)
        known[name]()
