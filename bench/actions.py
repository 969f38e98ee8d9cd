"""Whole actions a second (decide, redeem, receipt) at 64 connections, against OPA's decisions.

An action is three requests, each answered only once it is on disk. OPA only decides, on the same
refunds and policy, and keeps no log.
"""

import contextlib
import json
import socket
import subprocess
import time
from collections.abc import Iterator

from compare import Figures, Report, Target, alternate
from load import (
    BENCH,
    CONNECTIONS,
    OPA,
    State,
    check_recorded,
    fresh_state,
    parse_lengths,
    shared_file,
    wrk,
)

TARGET = Target("Whole actions a second, against OPA's bare decisions", required=1, aim=2)


def count_recorded(state: State) -> tuple[int, int]:
    """The decisions and the receipts, which must fit each other but for unfinished actions."""
    command = state.command("correlate", "--json")
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout
    *findings, totals = map(json.loads, output.splitlines())
    if len(findings) > CONNECTIONS or any(each["finding"] != "no-receipt" for each in findings):
        raise SystemExit(f"the receipts do not fit the decisions:\n{output}")
    return totals["decisions"], totals["receipts"]


def whole_actions(path: str, seconds: int) -> Figures:
    with fresh_state(shared_file("refunds.yaml")) as (state, key):
        before = state.size()
        with state.serve() as url:
            line = wrk(BENCH / "actions.lua", url, CONNECTIONS, seconds, key, path)
        decided, redeemed, reported, wrong, microseconds = map(int, line.split())
        if wrong > 0:
            raise SystemExit(f"{wrong:,} answers were no admission, redemption or receipt")
        decisions, receipts = count_recorded(state)
        check_recorded("decisions", decided, decisions)
        check_recorded("redemptions", redeemed, state.size() - before - decisions - receipts)
        check_recorded("receipts", reported, receipts)
    return {"rate": reported / microseconds * 1e6}


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def serve_opa() -> Iterator[str]:
    """Yields its URL. The options are those of the shared comparison."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(OPA), "run", "--server", "--skip-version-check", "--log-level=error"]
    command += [f"--addr=127.0.0.1:{port}", str(shared_file("refunds.rego"))]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            deadline = time.monotonic() + 60
            while not is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit(f"OPA did not start; try {' '.join(command)}")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def bare_decisions(seconds: int) -> Figures:
    script = shared_file("refunds.lua")
    with serve_opa() as url:
        rule = f"{url}/v1/data/refunds/decision"
        result = json.loads(wrk(script, rule, CONNECTIONS, seconds, '{"input":%s}', "none"))
    if result["other"] > 0 or result["admitted"] == 0:
        raise SystemExit(f"OPA did not admit every refund: {result}")
    return {"rate": result["per_second"]}


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=5, seconds=3)
    sides = {
        "three": lambda: whole_actions("/api/v1/admissions", seconds),
        "opa": lambda: bare_decisions(seconds),
        "two": lambda: whole_actions("/api/v1/admissions?redeem=true", seconds),
    }
    three, opa, two = (figures["rate"] for figures in alternate(rounds, sides).values())
    report = Report()
    report.hold(TARGET, three / opa, f"warrant {three:,.0f}, OPA {opa:,.0f}")
    report.tell("The same in two requests, with ?redeem=true", f"{two / opa:.2f}x: {two:,.0f}")
    report.finish()


if __name__ == "__main__":
    main()
