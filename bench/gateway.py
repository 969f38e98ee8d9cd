"""The time that the MCP gateway adds to a tool call over stdio, beyond its syncs to disk.

One client calls one server, directly and through `warrant mcp`. The ledger is on the disk and every
sync happens. A preloaded library times them, and each call's own are taken off that call. All else
counts: deciding, signing, writing pages, and waking up after the sync.
"""

import contextlib
import json
import mmap
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from compare import Figures, Report, Target, alternate
from load import BENCH, BUILD, State

ROUNDS = 10
CALLS = 200
SERVER = [sys.executable, str(BENCH / "gateway_server.py")]
TALLY = struct.Struct("qq")
ADDED = Target("Added by the MCP gateway, beyond its syncs", required=0.5, aim=0.2, unit=" ms")


class Client:
    def __init__(self, process: "subprocess.Popen[bytes]", tally: mmap.mmap) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self.input, self.output, self.tally = process.stdin, process.stdout, tally
        self.serial = 0

    def send(self, line: bytes) -> None:
        self.input.write(line)
        self.input.flush()

    def ask(self, method: str, params: object) -> tuple[Any, Figures]:
        self.serial += 1
        request = {"jsonrpc": "2.0", "id": self.serial, "method": method, "params": params}
        line = json.dumps(request).encode() + b"\n"
        count, synced = TALLY.unpack_from(self.tally)
        start = time.perf_counter_ns()
        self.send(line)
        answer = self.output.readline()
        took = time.perf_counter_ns() - start
        count_after, synced_after = TALLY.unpack_from(self.tally)
        return json.loads(answer)["result"], {
            "ms": took / 1e6,
            "unsynced": (took - (synced_after - synced)) / 1e6,
            "syncs": count_after - count,
        }

    def refund(self) -> Figures:
        given = {"amount": 120, "currency": "USD", "customer": f"c{self.serial}"}
        given["reason"] = "damaged"
        result, figures = self.ask("tools/call", {"name": "issue_refund", "arguments": given})
        if result.get("isError") or json.loads(result["content"][0]["text"]) != given:
            raise SystemExit(f"the call did not reach the server as it was: {result}")
        return figures

    def run(self) -> Figures:
        calls = [self.refund() for _ in range(CALLS)]
        return {name: statistics.median(call[name] for call in calls) for name in calls[0]}


@contextlib.contextmanager
def connect(command: list[str], tally: mmap.mmap, **variables: str) -> Iterator[Client]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=os.environ | variables) as process:
        client = Client(process, tally)
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
        client.ask("initialize", {**hello, "clientInfo": {"name": "bench", "version": "1"}})
        client.send(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
        client.ask("tools/list", {})
        yield client


def measure(state: State, folder: Path) -> dict[str, Figures]:
    library, counts = folder / "syncs.so", folder / "tally"
    source = BENCH / "gateway_syncs.c"
    subprocess.run(
        ["cc", "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", library], check=True
    )
    counts.write_bytes(bytes(TALLY.size))
    gateway = state.command("mcp", "--", *SERVER)
    with (
        counts.open("r+b") as file,
        mmap.mmap(file.fileno(), 0) as tally,
        connect(SERVER, tally) as direct,
        connect(gateway, tally, LD_PRELOAD=str(library), SYNC_TALLY=str(counts)) as gated,
    ):
        return alternate(ROUNDS, {"direct": direct.run, "gated": gated.run})


def measure_afresh() -> dict[str, Figures]:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        state = State(Path(folder) / "state")
        state.run("policy", "apply", str(BENCH / "gateway.yaml"))
        figures = measure(state, Path(folder))
        rows = [json.loads(line) for line in state.run("export").splitlines()[:-1]]
    kinds = [json.loads(row["entry"])["kind"] for row in rows]
    if any(kinds.count(kind) != ROUNDS * CALLS for kind in ("decision", "redemption", "receipt")):
        raise SystemExit("not every call was decided, redeemed and receipted")
    return figures


def added(figures: dict[str, Figures]) -> tuple[float, str]:
    direct, gated = figures["direct"], figures["gated"]
    return gated["unsynced"] - direct["ms"], (
        f"{gated['unsynced']:.2f} ms against {direct['ms']:.2f} ms direct; "
        f"{gated['ms']:.2f} ms with its {gated['syncs']:.0f} syncs"
    )


def main() -> None:
    report = Report()
    report.hold(ADDED, *added(measure_afresh()))

    # The difference is what it costs to wake another core, and to find its caches cold.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    milliseconds, detail = added(measure_afresh())
    report.tell("The same with every process on one core", f"{milliseconds:.2f} ms: {detail}")
    report.finish()


if __name__ == "__main__":
    main()
