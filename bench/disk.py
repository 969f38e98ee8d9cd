"""What the disk costs: bytes for each decision, and one client's latency beside one sync.

It also shows that callers share syncs, by holding 64 connections against that one client.
"""

import os
import statistics
import tempfile
import time

from compare import Figures, Report, Target, alternate
from load import BENCH, BUILD, CONNECTIONS, State, fresh_state, parse_lengths, serve_and_measure

SHARING = Target("Decisions a second at 64 connections, against one", required=3, aim=10)
PAGE = 4096
SYNCS = 500


def one_sync() -> Figures:
    """The cheapest durable write: one page, over one that the file already has."""
    times = []
    with tempfile.TemporaryFile(dir=BUILD, buffering=0) as file:
        file.write(bytes(PAGE * SYNCS))
        os.fsync(file.fileno())
        for number in range(SYNCS):
            page = os.urandom(PAGE)
            start = time.perf_counter()
            os.pwrite(file.fileno(), page, number * PAGE)
            os.fdatasync(file.fileno())
            times.append(time.perf_counter() - start)
    return {"median_ms": statistics.median(times) * 1000}


def stored_bytes(state: State) -> int:
    return sum(file.stat().st_size for file in state.folder.iterdir())


def decisions(connections: int, seconds: int) -> Figures:
    with fresh_state(BENCH / "refunds.yaml") as (state, key):
        entries, stored = state.size(), stored_bytes(state)
        run = serve_and_measure(state, key, connections, seconds)
        each = (stored_bytes(state) - stored) / (state.size() - entries)
        state.run("verify")
    return {"rate": run.per_second, "median_ms": run.median_ms, "p99_ms": run.p99_ms, "bytes": each}


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=3, seconds=3)
    sides = {
        "sync": one_sync,
        "one": lambda: decisions(1, seconds),
        "many": lambda: decisions(CONNECTIONS, seconds),
    }
    sync, one, many = alternate(rounds, sides).values()
    report = Report()
    report.tell("Bytes stored for each decision", f"{many['bytes']:,.0f}")
    report.tell(
        "One client's latency",
        f"{one['median_ms']:.2f} ms, p99 {one['p99_ms']:.2f} ms; "
        f"one sync takes {sync['median_ms']:.2f} ms",
    )
    rates = f"{many['rate']:,.0f} against {one['rate']:,.0f}"
    report.hold(SHARING, many["rate"] / one["rate"], rates)
    report.finish()


if __name__ == "__main__":
    main()
