"""The ledger of 1,000,000 entries that the benchmarks share. Run this file to build it.

It holds 30 days of decisions, redemptions, reviews and receipts under POLICY, which has budgets
and a ladder. It is built once, under build/bench-big; empty that folder to have it built again.
That takes minutes, so in a second checkout first link build/bench-big to the main checkout's.
"""

import contextlib
import datetime
import fcntl
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from load import BENCH, BUILD, State
from views_ledger import build

ENTRIES = 1_000_000
POLICY = BENCH / "views.yaml"
HOME = BUILD / "bench-big"


@contextlib.contextmanager
def locked() -> Iterator[State]:
    """Waits while another process builds the ledger, which may not exist yet."""
    HOME.mkdir(exist_ok=True)
    with (HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield State(HOME / "state")


def shared() -> State:
    """The ledger itself, for commands that append nothing."""
    with locked() as state:
        if not state.folder.exists():
            partial = State(HOME / "partial")
            if partial.folder.exists():
                shutil.rmtree(partial.folder)
            build(partial, ENTRIES)
            partial.folder.rename(state.folder)
    return state


def discard_if_older(age: datetime.timedelta) -> None:
    """The age is that of the last entry."""
    with locked() as state:
        if state.folder.exists():
            last = json.loads(state.run("log", "--json", "--last", "1"))["time"]
            if datetime.datetime.fromisoformat(last) + age < datetime.datetime.now(datetime.UTC):
                shutil.rmtree(state.folder)


@contextlib.contextmanager
def copy() -> Iterator[State]:
    """A throwaway copy. It is synced, so that writing it back does not fall into a measurement."""
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        state = State(shutil.copytree(shared().folder, Path(folder) / "state"))
        for file in state.folder.iterdir():
            with file.open("rb") as opened:
                os.fsync(opened.fileno())
        yield state


if __name__ == "__main__":
    print(shared().folder)
