"""Shows that a decision costs much the same under a large policy as under a small one.

Each request goes to a tool picked at random, so the large policy does not stay in the processor's
cache. It also times one short-lived process under each policy, since that must load it first.
"""

import functools
import json
import subprocess
import tempfile
import time
from pathlib import Path

from compare import Figures, Report, Target, alternate
from load import BENCH, BUILD, CONNECTIONS, check_recorded, fresh_state, parse_lengths, wrk
from rules_policy import make_policy

MANY = 1_000
PROCESSES = 15

TARGET = Target("A decision with 10,000 rules over 1,000 tools, against 10 over one", 1.5, 1.1)
CODING = BENCH.parent / "packs" / "coding" / "warrant.yaml"
COMMAND = {"actor": "coder", "action": "Bash", "args": {"command": "git status"}}


def refund(tool: int, team: int, reason: str = "damaged") -> dict[str, object]:
    return {
        "actor": f"team-{team:04}-1",
        "action": f"refund_{tool:04}",
        "args": {"amount": 30, "quantity": 1, "reason": reason},
        "evidenceRefs": ["order:1"],
    }


def check_refusals(policy: Path, tools: int) -> None:
    """The load is all admitted, so this shows that the last tool's rules can stop something."""
    last = tools - 1
    proposals = [refund(last, last), refund(last, last + 1), refund(last, last, f"test-{last:04}")]
    text = "".join(json.dumps(proposal) + "\n" for proposal in proposals)
    with fresh_state(policy) as (state, _):
        command = state.command("decide", "--json")
        done = subprocess.run(command, input=text, capture_output=True, text=True)
    reasons = [json.loads(line)["reasonCodes"] for line in done.stdout.splitlines()]
    if reasons != [[], ["no-permit"], ["rule-forbids"]]:
        raise SystemExit(f"the rules of {policy.name} gave {reasons}\n{done.stderr}")


def serve(policy: Path, tools: int, seconds: int) -> Figures:
    script = BENCH / "rules_scale.lua"
    with fresh_state(policy) as (state, key):
        before = state.size()
        with state.serve() as url:
            # A server loads the policy for its first decision, which is not to be timed.
            warming = [str(BUILD / "warrant"), "--server", url, "decide"]
            decide(warming, refund(0, 0), {"WARRANT_KEY": key})
            line = wrk(script, f"{url}/api/v1/admissions", CONNECTIONS, seconds, key, str(tools))
        answers, warrants, microseconds = map(int, line.split())
        if warrants != answers:
            raise SystemExit(f"only {warrants} of {answers} answers held a warrant")
        check_recorded("decisions", answers, state.size() - before - 1)
    return {"per_second": answers / microseconds * 1e6}


def decide(command: list[str], proposal: object, env: dict[str, str] | None = None) -> Figures:
    """Exit status 0 means that it was admitted."""
    text = json.dumps(proposal).encode()
    start = time.perf_counter()
    subprocess.run(command, input=text, env=env, stdout=subprocess.DEVNULL, check=True)
    return {"milliseconds": (time.perf_counter() - start) * 1e3}


def compare_servers(report: Report, small: Path, large: Path, rounds: int, seconds: int) -> None:
    medians = alternate(
        rounds,
        {"small": lambda: serve(small, 1, seconds), "large": lambda: serve(large, MANY, seconds)},
    )
    few, many = medians["small"]["per_second"], medians["large"]["per_second"]
    report.hold(TARGET, few / many, f"{many:,.0f} decisions a second against {few:,.0f}")


def compare_processes(report: Report, small: Path, large: Path) -> None:
    with fresh_state(small) as few, fresh_state(CODING) as coding, fresh_state(large) as many:
        cases = {
            "10 rules": (few[0], refund(0, 0)),
            "the coding pack": (coding[0], COMMAND),
            "10,000 rules": (many[0], refund(0, 0)),
        }
        sides = {
            name: functools.partial(decide, state.command("decide"), proposal)
            for name, (state, proposal) in cases.items()
        }
        for name, figures in alternate(PROCESSES, sides).items():
            report.tell(f"One `warrant decide` with {name}", f"{figures['milliseconds']:.1f} ms")


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=7, seconds=3)
    report = Report()
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        small, large = Path(folder) / "small.yaml", Path(folder) / "large.yaml"
        for policy, tools in ((small, 1), (large, MANY)):
            policy.write_text(make_policy(tools))
            check_refusals(policy, tools)
        compare_servers(report, small, large, rounds, seconds)
        compare_processes(report, small, large)
    report.finish()


if __name__ == "__main__":
    main()
