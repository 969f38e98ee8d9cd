"""One caller's decisions inside a Python process: warrant, agent-governance-toolkit and upholdr.

Usage: build/bench-venv/bin/python bench/peers.py
"""

import functools
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from compare import Figures, Report, alternate
from load import BUILD
from peers_gates import (
    Gate,
    Refund,
    toolkit_govern,
    toolkit_with_file,
    upholdr_govern,
    warrant_c_api,
    warrant_sdk,
)

ROUNDS = 5
DECISIONS = 300  # few, since upholdr reads its whole history for each
TENTH = DECISIONS // 10

COMMON_CASES = {Refund(50): "admit", Refund(700): "review", Refund(9500): "block"}
ALL_CASES = COMMON_CASES | {
    Refund(500): "admit",
    Refund(501): "review",
    Refund(5000): "review",
    Refund(5001): "block",
    Refund(50, destination="gift card"): "review",
    Refund(50, actor="sales-1"): "block",
    Refund(700, actor="sales-1"): "block",
    Refund(50, currency="EUR"): "block",
    Refund(50, evidence="chat"): "review",
}


@dataclass(frozen=True)
class Side:
    open_gate: Callable[[Path], AbstractContextManager[Gate]]
    record: str
    cases: dict[Refund, str]
    place: Path = BUILD


TOOLKIT = f"agent-governance-toolkit {version('agent-governance-toolkit')}"
SIDES = {
    "warrant, Python SDK, embedded": Side(warrant_sdk, "Ed25519-signed and synced", ALL_CASES),
    "warrant, C API": Side(warrant_c_api, "Ed25519-signed and synced", ALL_CASES),
    "warrant, C API, with its state in memory": Side(
        warrant_c_api, "Ed25519-signed, lost with the machine", ALL_CASES, Path("/dev/shm")
    ),
    f"{TOOLKIT}, govern()": Side(
        toolkit_govern, "hash-chained, unsigned, lost with the process", ALL_CASES
    ),
    f"{TOOLKIT}, with an audit file": Side(
        toolkit_with_file, "hash-chained with an HMAC, written but not synced", ALL_CASES
    ),
    f"upholdr {version('upholdr')}, govern()": Side(
        upholdr_govern, "hash-chained, unsigned, synced", COMMON_CASES
    ),
}


def expect(name: str, refund: Refund, verdict: str, wanted: str) -> None:
    if verdict != wanted:
        raise SystemExit(f"{name}: {refund} got {verdict}, not {wanted}")


def time_decisions(name: str, side: Side) -> Figures:
    """Checking the cases first also warms the gate up. Every timed refund is one to admit."""
    times = []
    with (
        tempfile.TemporaryDirectory(dir=side.place) as folder,
        side.open_gate(Path(folder)) as gate,
    ):
        for refund, wanted in side.cases.items():
            expect(name, refund, gate(refund), wanted)
        for order in range(2, 2 + DECISIONS):
            refund = Refund(1 + order % 99, order)
            start = time.perf_counter()
            verdict = gate(refund)
            times.append((time.perf_counter() - start) * 1e6)
            expect(name, refund, verdict, "admit")
    parts = {"all": times, "first": times[:TENTH], "last": times[-TENTH:]}
    return {part: statistics.median(each) for part, each in parts.items()}


def main() -> None:
    sides = {name: functools.partial(time_decisions, name, side) for name, side in SIDES.items()}
    report = Report()
    for name, micros in alternate(ROUNDS, sides).items():
        report.tell(
            name,
            f"{micros['all']:,.0f} us a decision ({micros['first']:,.0f} in the first {TENTH} of "
            f"{DECISIONS}, {micros['last']:,.0f} in the last); its record is {SIDES[name].record}",
        )
    print(
        "upholdr cannot express the policy: its thresholds are fixed, it never blocks, and it "
        f"knows no actor, currency or evidence. It is held to {len(COMMON_CASES)} of the "
        f"{len(ALL_CASES)} cases."
    )


if __name__ == "__main__":
    main()
