"""Runs `warrant serve` on throwaway state and loads it with wrk."""

import argparse
import contextlib
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
SHARED = Path(os.environ.get("WARRANT_SHARED") or BENCH.parent.parent / "shared")
OPA = BUILD / "opa" / "bin" / "opa"
CONNECTIONS = 64


@dataclass(frozen=True)
class Run:
    per_second: float
    p99_ms: float
    median_ms: float
    answers: int


@dataclass(frozen=True)
class State:
    folder: Path
    options: tuple[str, ...] = ()  # for every command

    def command(self, *arguments: str) -> list[str]:
        return [str(BUILD / "warrant"), "--state", str(self.folder), *self.options, *arguments]

    def run(self, *arguments: str) -> str:
        """Warnings are shown only if the command fails, since each round would repeat them."""
        done = subprocess.run(self.command(*arguments), capture_output=True, text=True)
        if done.returncode != 0:
            output = done.stdout[-1000:] + done.stderr
            raise SystemExit(f"warrant {' '.join(arguments)} exited {done.returncode}:\n{output}")
        return done.stdout.strip()

    def size(self) -> int:
        """How many entries the ledger has."""
        return int(self.run("checkpoint").splitlines()[1])

    def create_key(self) -> str:
        return self.run("key", "create", "--role", "enforcer", "--name", "bench")

    @contextlib.contextmanager
    def serve(self) -> Iterator[str]:
        """Yields the server's URL."""
        command = self.command("serve", "--json", "--listen", "127.0.0.1:0")
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                yield json.loads(server.stdout.readline())["url"]
            finally:
                server.terminate()


@contextlib.contextmanager
def fresh_state(policy: Path) -> Iterator[tuple[State, str]]:
    """Yields state with an enforcer's key. It is under build/, as /tmp may not be on a disk."""
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        state = State(Path(folder) / "state")
        state.run("policy", "apply", str(policy))
        yield state, state.create_key()


def shared_file(name: str) -> Path:
    """A file of the workload on which warrant and OPA are compared."""
    path = SHARED / "bench" / name
    if not path.exists():
        raise SystemExit(f"{path} is missing; set WARRANT_SHARED to the folder of shared data")
    return path


def parse_lengths(description: str | None, rounds: int, seconds: int) -> tuple[int, int]:
    """Lets the command line change how many rounds there are, and how long each side runs."""

    def positive(text: str) -> int:
        if int(text) < 1:
            raise argparse.ArgumentTypeError(f"{text} is less than 1")
        return int(text)

    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--rounds", type=positive, default=rounds, help=f"default {rounds}")
    parser.add_argument("--seconds", type=positive, default=seconds, help=f"default {seconds}")
    options = parser.parse_args()
    return options.rounds, options.seconds


def wrk(script: Path, url: str, connections: int, seconds: int, *arguments: str) -> str:
    """The last line that the script prints. A request that got no answer fails the run."""
    options = ["--threads=1", f"--connections={connections}", f"--duration={seconds}s"]
    command = ["wrk", *options, "--timeout=10s", f"--script={script}", url, "--", *arguments]
    report = subprocess.check_output(command, text=True)
    if "Socket errors" in report:
        raise SystemExit(f"not every request was answered:\n{report}")
    return report.splitlines()[-1]


def measure(url: str, key: str | list[str], connections: int, seconds: int) -> Run:
    """Proposes refunds, which must all be admitted. Several keys take turns."""
    keys = [key] if isinstance(key, str) else key
    line = wrk(BENCH / "refunds.lua", f"{url}/api/v1/admissions", connections, seconds, *keys)
    answers, warrants, microseconds, p99, median = map(float, line.split())
    if warrants != answers or answers == 0:
        raise SystemExit(f"only {warrants:.0f} of {answers:.0f} answers held a warrant")
    return Run(warrants / microseconds * 1e6, p99 / 1000, median / 1000, int(answers))


def check_recorded(what: str, answered: int, recorded: int) -> None:
    """When a run ends, each connection may have one request that is recorded but not answered."""
    if not 0 < answered <= recorded <= answered + CONNECTIONS:
        raise SystemExit(f"{answered:,} {what} were answered, but the ledger has {recorded:,}")


def serve_and_measure(state: State, key: str, connections: int, seconds: int) -> Run:
    """Measures a server of its own, and holds the answers against the ledger."""
    before = state.size()
    with state.serve() as url:
        run = measure(url, key, connections, seconds)
    check_recorded("decisions", run.answers, state.size() - before)
    return run
