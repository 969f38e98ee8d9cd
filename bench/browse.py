"""Times `warrant browse` on the demo's board, and counts its round trips to a scripted model.

The script answers at once, never errs, and batches its steps whenever it has priors for them all.
So this shows what warrant itself costs, and the fewest round trips that priors allow. It cannot
show whether a real model would use priors, or how often it would do the task.
"""

import argparse
import contextlib
import json
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from load import BUILD, State

TICKETS = [101, 103, 104, 105]
GOAL = "Resolve ticket " + ", ".join(map(str, TICKETS))
POLICY = 'version: 1\ntools:\n  "page:open": {}\n  resolve: {}\n'
TITLES = ["Memory", "Steps", "Round trips", "warrant, per step", "of it, acting and settling"]
TITLES += ["Starting", "Whole run"]

opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Run:
    steps: int
    round_trips: int
    own_ms: float  # per step, from the first observation to the finish, less the model's time
    page_ms: float  # per step, from dispatch to verdict
    start_ms: float  # until the first observation
    whole_ms: float


@contextlib.contextmanager
def demo_board(state: State) -> Iterator[dict[str, str]]:
    command = state.command("browse", "demo", "--serve", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout is not None
            yield json.loads(server.stdout.readline())
        finally:
            server.terminate()


def ask_board(board: dict[str, str], path: str, body: bytes | None = None) -> Any:
    with opener.open(f"{board['url']}api/{path}", body) as answer:
        return json.load(answer)


def of_type(lines: list[Any], kind: str) -> list[Any]:
    return [line for line in lines if line["step"]["type"] == kind]


def times_ms(lines: list[Any], kind: str) -> list[float]:
    return [datetime.fromisoformat(line["ts"]).timestamp() * 1000 for line in of_type(lines, kind)]


def check(board: dict[str, str], lines: list[Any]) -> None:
    tickets = ask_board(board, "tickets")["tickets"]
    resolved = [ticket["id"] for ticket in tickets if ticket["state"] == "resolved"]
    results = {line["step"]["result"] for line in of_type(lines, "action")}
    if resolved != TICKETS or results != {"confirmed"}:
        raise SystemExit(f"the back end resolved {resolved}, and the steps were {results}")


def measure(state: State, board: dict[str, str], *options: str) -> Run:
    for number in TICKETS:
        ask_board(board, f"tickets/{number}", b'{"state": "open"}')
    model = ["--base-url", board["scriptedModel"], "--model", "scripted"]
    began = time.time() * 1000
    trace = state.run("browse", board["url"], GOAL, "--json", *model, *options)
    whole = time.time() * 1000 - began
    lines = [json.loads(line) for line in trace.splitlines()]
    check(board, lines)

    steps, turns = len(of_type(lines, "action")), of_type(lines, "thinking")
    ready = times_ms(lines, "observation")[0]
    own = times_ms(lines, "finish")[0] - ready - sum(t["step"]["milliseconds"] for t in turns)
    page = sum(times_ms(lines, "action")) - sum(times_ms(lines, "dispatch"))
    return Run(steps, len(turns), own / steps, page / steps, ready - began, whole)


def spread(values: list[float], unit: str = "") -> str:
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:.0f}{unit}" + ("" if low == high else f" ({low:.0f} to {high:.0f})")


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def report(name: str, runs: list[Run]) -> None:
    counts = zip(*((run.steps, run.round_trips) for run in runs), strict=True)
    times = zip(*((r.own_ms, r.page_ms, r.start_ms, r.whole_ms) for r in runs), strict=True)
    cells = [spread(list(each)) for each in counts] + [spread(list(each), " ms") for each in times]
    print_row([name, *cells])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7, help="of each kind")
    count = parser.parse_args().runs
    cold, warm = [], []
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        state, policy = State(Path(folder) / "state"), Path(folder) / "policy.yaml"
        policy.write_text(POLICY)
        state.run("policy", "apply", str(policy))
        with demo_board(state) as board:
            for number in range(count):
                memory = f"--memory={folder}/memory-{number}.json"
                cold.append(measure(state, board, memory))
                warm.append(measure(state, board, memory))

    print(f'{__doc__}\n"{GOAL}": the median and range of {count} runs.\n')
    print_row(TITLES)
    print_row(["---"] * len(TITLES))
    report("Cold", cold)
    report("With priors", warm)


if __name__ == "__main__":
    main()
