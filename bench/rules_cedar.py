"""Times Cedar evaluation alone, against the Rust cedar-policy crate.

Both sides parse the rules, entities and requests before the clock starts. Both are handed all the
rules for each request, so the gate's index by action plays no part.
"""

import functools
import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from compare import Figures, Report, Target, alternate
from load import BENCH, BUILD
from rules_workload import Json, make_workload

RULES = 100
REQUESTS = 1_000
ROUNDS = 5
MILLISECONDS = 300

PROGRAMS = {
    "warrant": BUILD / "cedar-evaluate",
    "crate": BUILD / "cedar" / "release" / "cedar-reference",
}
ACTIONS = [
    "issue_refund",
    "issue_credit",
    "cancel_order",
    "change_address",
    "send_email",
    "send_invoice",
    "apply_discount",
    "reship_order",
    "close_ticket",
    "export_orders",
]


def build() -> None:
    subprocess.run(
        ["cmake", "--build", BUILD, "--target", "cedar-evaluate"],
        stdout=subprocess.DEVNULL,
        check=True,
    )
    if not PROGRAMS["crate"].exists():
        print("Building the cedar-policy crate, which takes some minutes", flush=True)
    options = ["--quiet", "--release", "--locked", f"--target-dir={BUILD / 'cedar'}"]
    subprocess.run(["cargo", "build", *options], cwd=BENCH / "cedar", check=True)


def run(program: Path, workload: Path, answers: list[list[Json]]) -> Figures:
    report = json.loads(subprocess.check_output([program, workload, str(MILLISECONDS)]))
    answers.append(report["answers"])
    return {"microseconds": report["microseconds"]}


def summarize(runs: list[list[Json]]) -> str:
    """Fails unless every run gave the same decisions, deciding rules and erroring rules."""
    first = runs[0]
    if len(first) != REQUESTS or any(answers != first for answers in runs):
        raise SystemExit("warrant and the crate gave different answers")
    allowed = sum(answer["decision"] == "allow" for answer in first)
    erring = sum(len(answer["errors"]) > 0 for answer in first)
    return f"the same answers to {REQUESTS:,} requests, {allowed} allowed, {erring} with an error"


def compare(report: Report, name: str, actions: Sequence[str]) -> None:
    answers: list[list[Json]] = []
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        workload = Path(folder) / "workload.json"
        workload.write_text(json.dumps(make_workload(actions, RULES, REQUESTS)))
        sides = {
            side: functools.partial(run, program, workload, answers)
            for side, program in PROGRAMS.items()
        }
        medians = alternate(ROUNDS, sides)

    ours, theirs = medians["warrant"]["microseconds"], medians["crate"]["microseconds"]
    report.hold(
        Target(f"Cedar evaluation, {RULES} rules {name}, times faster than the crate", 2, 10),
        theirs / ours,
        f"{ours:.2f} us against {theirs:.2f} us; {summarize(answers)}",
    )


def main() -> None:
    build()
    report = Report()
    compare(report, f"over {len(ACTIONS)} actions", ACTIONS)
    compare(report, "on one action", ACTIONS[:1])
    report.finish()


if __name__ == "__main__":
    main()
