"""Fills a ledger with 30 days of mixed traffic, under a clock that libfaketime sets back."""

import contextlib
import http.client
import json
import os
import random
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from load import BENCH, State

Json = dict[str, Any]

DAYS = 30
ACTORS = 50
CUSTOMERS = 100_000

# Each tool's share of the proposals, and its usual amount.
MIX = {
    "lookup_order": (25, 0),
    "issue_refund": (35, 250),
    "grant_credit": (19, 35),
    "pay_supplier": (12, 900),
    "change_price": (8, 90),
    "delete_customer": (1, 0),
}


class Api:
    def __init__(self, url: str, key: str) -> None:
        self.address = url.removeprefix("http://")
        self.key = key

    def call(self, path: str, body: Json | None = None) -> Json:
        with contextlib.closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request(
                "GET" if body is None else "POST",
                f"/api/v1/{path}",
                None if body is None else json.dumps(body),
                {"Authorization": f"Bearer {self.key}"},
            )
            response = connection.getresponse()
            answer: Json = json.load(response)
        if response.status != 200:
            raise SystemExit(f"{path}: {answer}")
        return answer


@contextlib.contextmanager
def clock_set_back(seconds: int) -> Iterator[None]:
    """For the processes that start meanwhile."""
    (library,) = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    settings = {
        "LD_PRELOAD": str(library),
        "FAKETIME": f"-{seconds}",
        "FAKETIME_DONT_FAKE_MONOTONIC": "1",
    }
    os.environ.update(settings)
    try:
        yield
    finally:
        for name in settings:
            del os.environ[name]


def invent(lot: random.Random, number: int) -> Json:
    (tool,) = lot.choices(list(MIX), [share for share, _ in MIX.values()])
    team = "billing" if tool == "pay_supplier" else "support"
    amount = 1 + int(MIX[tool][1] * lot.lognormvariate(0, 0.9))
    return {
        "actor": f"{team}-{lot.randrange(ACTORS)}",
        "action": tool,
        "target": f"order:{number}",
        "session": f"chat-{number // 8}",
        "evidenceRefs": [f"order:{number}"],
        "args": {"amount": amount, "customer": f"Customer {lot.randrange(CUSTOMERS)}"},
    }


def decide(state: State, proposals: list[Json]) -> list[Json]:
    done = subprocess.run(
        state.command("decide", "--json", "--redeem"),
        input="".join(json.dumps(proposal) + "\n" for proposal in proposals),
        stdout=subprocess.PIPE,
        text=True,
    )
    if done.returncode in (1, 2):
        raise SystemExit("warrant decide failed")
    return [json.loads(line) for line in done.stdout.splitlines()]


def follow_up(api: Api, proposal: Json, decision: Json, luck: float) -> None:
    """One review in twenty is judged, so about a tenth of the entries are pending reviews."""
    review = decision.get("reviewId")
    if review and luck < 0.04:
        api.call(f"reviews/{review}/approve", {})
        api.call("admissions?redeem=true", proposal)
    elif review:
        api.call(f"reviews/{review}/reject", {"note": "Not owed"})
    elif "warrant" in decision:
        status = "succeeded" if luck < 0.048 else "failed" if luck < 0.0495 else "reversed"
        api.call("receipts", {"id": decision["id"], "status": status})


def add_stage(state: State, keys: list[str], lot: random.Random, first: int, count: int) -> None:
    proposals = [invent(lot, first + number) for number in range(count)]
    decisions = decide(state, proposals)
    with state.serve() as url, ThreadPoolExecutor(16) as pool:
        jobs = [
            pool.submit(follow_up, Api(url, lot.choice(keys)), proposal, decision, luck)
            for proposal, decision in zip(proposals, decisions, strict=True)
            if (luck := lot.random()) < 0.05
        ]
        for job in jobs:
            job.result()


def build(state: State, entries: int) -> None:
    lot = random.Random(6)
    stages = max(1, min(DAYS * 24, entries // 1000))
    with clock_set_back(DAYS * 86400):
        state.run("policy", "apply", str(BENCH / "views.yaml"))
        keys = [state.run("key", "create", "--role", "admin", "--name", f"admin-{n}") for n in "12"]
    stage = 0
    while (size := state.size()) < entries:
        left = max(1, stages - stage)
        print(f"\r{size:,} entries", end="", file=sys.stderr)
        with clock_set_back((left - 1) * DAYS * 86400 // stages):
            # A proposal makes nearly two entries.
            add_stage(state, keys, lot, size, (entries - size) // left * 10 // 18 + 1)
        stage += 1
    print(f"\r{size:,} entries", file=sys.stderr)
