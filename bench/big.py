"""The ledger of 1,000,000 entries that the benchmarks share. Run this file to build it.

It holds 30 days of decisions, redemptions, reviews and receipts under POLICY, which has budgets
and a ladder. It is built once, under build/bench-big; empty that folder to have it built again.
That takes minutes, so in a second checkout first link build/bench-big to the main checkout's.
"""

import contextlib
import fcntl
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


def shared() -> State:
    """The ledger itself, for commands that append nothing. Waits if another is building it."""
    state = State(HOME / "state")
    HOME.mkdir(exist_ok=True)
    with (HOME / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not state.folder.exists():
            partial = State(HOME / "partial")
            if partial.folder.exists():
                shutil.rmtree(partial.folder)
            build(partial, ENTRIES)
            partial.folder.rename(state.folder)
    return state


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
