"""Times `warrant verify` on a ledger of 1,000,000 mixed entries, and takes its peak memory."""

import json
import os
import subprocess
import time

import big
from compare import Figures, Report, Target, alternate
from load import State

ROUNDS = 3
TIME = Target("verify on 1,000,000 entries", required=15, aim=5, unit=" s")
MEMORY = Target("verify's peak resident memory", required=64, aim=48, unit=" MB")


def verify(state: State) -> Figures:
    start = time.perf_counter()
    with subprocess.Popen(state.command("verify", "--json"), stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    seconds = time.perf_counter() - start

    if process.returncode != 0 or json.loads(output)["entries"] < big.ENTRIES:
        raise SystemExit(f"the ledger did not verify in full: {output.decode()}")
    return {
        "entries": json.loads(output)["entries"],
        "seconds": seconds,
        "cpu": usage.ru_utime + usage.ru_stime,
        "megabytes": usage.ru_maxrss * 1024 / 1e6,
    }


def main() -> None:
    state = big.shared()
    figures = alternate(ROUNDS, {"verify": lambda: verify(state)})["verify"]
    report = Report()
    detail = f"{figures['entries']:,.0f} entries, {figures['cpu']:.1f} s of CPU"
    report.hold(TIME, figures["seconds"], detail)
    report.hold(MEMORY, figures["megabytes"], "the refolded state spills to a temporary file")
    report.finish()


if __name__ == "__main__":
    main()
