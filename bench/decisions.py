"""Decisions a second, p99 and peak memory at 64 connections, against OPA with no decision log."""

import json
import subprocess
import sys

from compare import Report, Target
from load import BUILD, OPA, parse_lengths, shared_file

# By the names that the shared script gives its figures.
TARGETS = {
    "per_second": Target("Decisions a second, against OPA", required=2.5, aim=5),
    "p99_ms": Target("p99 latency in ms, against OPA", required=0.5, aim=0.2),
    "peak_mb": Target("Peak memory in MB, against OPA", required=0.6, aim=0.4),
}


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=5, seconds=5)
    command = [sys.executable, str(shared_file("compare").resolve())]
    command += [f"--warrant={BUILD / 'warrant'}", f"--opa={OPA}"]
    command += [f"--rounds={rounds}", f"--seconds={seconds}"]
    *rows, last = subprocess.check_output(command, cwd=BUILD, text=True).splitlines()
    ratios = json.loads(last)

    report = Report()
    for name, target in TARGETS.items():
        (row,) = (row.split() for row in rows if row.startswith(name))
        ours, theirs = (float(row[row.index(side) + 1]) for side in ("warrant", "opa"))
        report.hold(target, ratios[name], f"warrant {ours:,.1f}, OPA {theirs:,.1f}")
    report.finish()


if __name__ == "__main__":
    main()
