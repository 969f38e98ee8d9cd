"""Decisions a second with a budget and a ladder in force, against the same policy without them.

Each decision reads its actor's spending and is charged to it. The ladder has earned `auto`, so
each is also held to its ceiling. It has a `settle` time, so the fold looks at it as well.
"""

import json
import subprocess
import time
from typing import Any

from compare import Figures, Report, Target, alternate
from load import BENCH, CONNECTIONS, State, fresh_state, parse_lengths, serve_and_measure

TARGET = Target("Decisions a second with a budget and a ladder, against without", 0.75, 0.9)
CEILING = 400  # the largest refund of refunds.lua
IN_FORCE = """\
budgets:
  daily: {tools: [issue_refund], per: actor, window: 24h, amount: 1000000000 USD}
autonomy:
  issue_refund: {start: suggest, auto_after: 1, settle: 1s}
"""


def decide(state: State, amount: int) -> Any:
    proposal = {"actor": "support-1", "action": "issue_refund", "evidenceRefs": ["order:1"]}
    text = json.dumps({**proposal, "args": {"amount": amount}})
    command = state.command("decide", "--json")
    return json.loads(subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True).stdout)


def put_in_force(state: State) -> None:
    policy = state.folder.parent / "stateful.yaml"
    policy.write_text((BENCH / "refunds.yaml").read_text() + IN_FORCE)
    state.run("policy", "apply", str(policy))
    state.run("review", "approve", decide(state, CEILING)["reviewId"])
    time.sleep(1)  # for the approval to settle
    if (decision := decide(state, 1)["decision"]) != "admit":
        raise SystemExit(f"the ladder did not reach auto: a small refund got {decision}")


def check_in_force(state: State) -> None:
    """The budget holds every amount that was admitted, and the ladder still stops a larger one."""
    admitted = state.run("log", "--json", "--decision", "admit").splitlines()
    granted = sum(int(json.loads(line)["amount"]) for line in admitted)
    (budget,) = json.loads(state.run("status", "--json"))["budgets"]
    spent = sum(int(usage["spent"]) for usage in budget["usage"])
    if spent != granted:
        raise SystemExit(f"{granted:,} USD were granted, but the budget counted {spent:,}")
    if (reasons := decide(state, CEILING + 1)["reasonCodes"]) != ["above-ceiling"]:
        raise SystemExit(f"a refund above the ladder's ceiling got the reasons {reasons}")


def without(seconds: int) -> Figures:
    with fresh_state(BENCH / "refunds.yaml") as (state, key):
        return {"rate": serve_and_measure(state, key, CONNECTIONS, seconds).per_second}


def with_both(seconds: int) -> Figures:
    with fresh_state(BENCH / "refunds.yaml") as (state, key):
        put_in_force(state)
        run = serve_and_measure(state, key, CONNECTIONS, seconds)
        check_in_force(state)
    return {"rate": run.per_second}


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=11, seconds=3)
    medians = alternate(
        rounds, {"with": lambda: with_both(seconds), "without": lambda: without(seconds)}
    )
    stateful, plain = medians["with"]["rate"], medians["without"]["rate"]
    report = Report()
    report.hold(TARGET, stateful / plain, f"{stateful:,.0f} with, {plain:,.0f} without")
    report.finish()


if __name__ == "__main__":
    main()
