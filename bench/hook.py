"""One `warrant hook` process against one `opa eval`, and on a large ledger against an empty one.

Each is timed from its start to its exit. The hook reads the shell line, looks at the files that it
names, decides under the coding pack, and signs and syncs the entry. OPA evaluates hook.rego.
"""

import itertools
import json
import shlex
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import big
from compare import Figures, Report, Target, alternate
from load import BENCH, BUILD, State

ROUNDS = 60
POLICY = BENCH.parent / "packs/coding/warrant.yaml"
AGAINST_OPA = Target("One hook, against one opa eval", required=0.6, aim=0.3)
AGAINST_EMPTY = Target("One hook at 1,000,000 entries, against none", required=1.3, aim=1.1)

# Each line, with the files that it reads and the right answer.
LINES: list[tuple[str, list[str], str]] = [
    ("git status && npm test", [], "pass"),
    ("grep -n TODO main.c | head -20", ["main.c"], "pass"),
    ("make -j2", [], "pass"),
    ("npm publish", [], "ask"),
    ("cat .env", [".env"], "deny"),
]

serials = itertools.count()


def timed(command: list[str], given: object) -> tuple[float, str]:
    text = json.dumps(given)
    start = time.perf_counter()
    said = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True)
    return (time.perf_counter() - start) * 1000, said.stdout


def ask_hook(state: State, project: Path, line: str) -> tuple[float, str]:
    serial = next(serials)
    event = {
        "hook_event_name": "PreToolUse",
        "session_id": f"session-{serial // len(LINES)}",
        "tool_use_id": f"use-{serial}",
        "permission_mode": "default",
        "cwd": str(project),
        "tool_name": "Bash",
        "tool_input": {"command": line},
    }
    took, said = timed(state.command("hook", "claude", "--project", str(project)), event)
    return took, json.loads(said)["hookSpecificOutput"]["permissionDecision"] if said else "pass"


def describe(text: str, project: Path, reads: list[str]) -> dict[str, object]:
    program, *args = shlex.split(text)
    files = [
        {"name": name, "path": str(project / name), "access": "read", "place": "project"}
        for name in reads
        if name in args
    ]
    words = {"program": program, "subcommand": args[0], "args": args, "text": text.strip()}
    return {**words, "files": files, "upstream": []}


def ask_opa(project: Path, line: str, reads: list[str]) -> tuple[float, str]:
    commands = [describe(text, project, reads) for text in line.replace("&&", "|").split("|")]
    options = ["--format=raw", "--stdin-input", f"--data={BENCH / 'hook.rego'}"]
    command = [str(BUILD / "opa/bin/opa"), "eval", *options, "data.coding.decision"]
    took, said = timed(command, {"tool": "Bash", "commands": commands})
    return took, said.strip()


def each_line(ask: Callable[[str, list[str]], tuple[float, str]]) -> Figures:
    times = []
    for line, reads, expected in LINES:
        took, answer = ask(line, reads)
        if answer != expected:
            raise SystemExit(f"{line}: the answer was {answer!r}, not {expected!r}")
        times.append(took)
    return {"ms": statistics.mean(times)}


def size_of(state: State) -> int:
    return int(state.run("checkpoint").splitlines()[1])


def measure(empty: State, large: State, project: Path) -> dict[str, float]:
    sizes = {state: size_of(state) for state in (empty, large)}
    figures = alternate(
        ROUNDS,
        {
            "empty": lambda: each_line(lambda line, _: ask_hook(empty, project, line)),
            "large": lambda: each_line(lambda line, _: ask_hook(large, project, line)),
            "opa": lambda: each_line(lambda line, reads: ask_opa(project, line, reads)),
        },
    )
    if any(size_of(state) < size + ROUNDS * len(LINES) for state, size in sizes.items()):
        raise SystemExit("not every hook was recorded")
    return {side: figure["ms"] for side, figure in figures.items()}


def main() -> None:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder, big.copy() as large:
        empty = State(Path(folder) / "state")
        project = Path(folder) / "project"
        project.mkdir()
        for name in "main.c", ".env":
            (project / name).touch()
        for state in empty, large:
            state.run("policy", "apply", str(POLICY))
        ms = measure(empty, large, project)

    report = Report()
    for target, side, other in (AGAINST_OPA, "empty", "opa"), (AGAINST_EMPTY, "large", "empty"):
        report.hold(target, ms[side] / ms[other], f"{ms[side]:.1f} ms against {ms[other]:.1f} ms")
    report.finish()


if __name__ == "__main__":
    main()
