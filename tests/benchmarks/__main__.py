"""`python -m tests.benchmarks [NAME...]` prints the figures in docs/measurements.md."""

import sys

from tests.benchmarks import decisions, mass, opposed, planning, solving, speed, spends, splits, strength, table

BENCHMARKS = {
    "speed": speed.report,
    "decisions": decisions.report,
    "spends": spends.report,
    "strength": strength.report,
    "mass-decisions": mass.report_decisions,
    "mass-strength": mass.report_strength,
    "mass-audit": mass.report_audit,
    "opposed-decisions": opposed.report_decisions,
    "opposed-strength": opposed.report_strength,
    "solve": solving.report_speed,
    "exploitability": solving.report_exploitability,
    "splits": splits.report,
    "table": table.report,
    "planning-speed": planning.report_speed,
    "balance": planning.report_accuracy,
    "coverage": planning.report_coverage,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        if name not in BENCHMARKS:
            sys.exit(f"There is no benchmark {name}. Choose from: {', '.join(BENCHMARKS)}.")
        print(f"\n## {name}\n", flush=True)
        BENCHMARKS[name]()
