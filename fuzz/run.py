"""Run the fuzz targets one after another, and print a row of figures for each."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import corpus

BUILD = corpus.ROOT / "build/fuzz"

# Past either of these, an input of at most 4 KiB is a finding.
LIMITS = ["-max_len=4096", "-timeout=20", "-malloc_limit_mb=64"]

# Nothing outlives an input, so a small quarantine is enough. Running a target by hand on a
# finding also shows where the memory was allocated.
ENVIRONMENT = {"ASAN_OPTIONS": "quarantine_size_mb=8:malloc_context_size=0", **os.environ}


def child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(target: str, options: list[str], scratch: Path, grown: Path) -> bool:
    seeds = scratch / "seeds"
    findings = BUILD / "findings"
    log = BUILD / f"{target}.log"
    for folder in seeds, grown, findings:
        folder.mkdir(parents=True, exist_ok=True)
    corpus.write_seeds(target, seeds)
    corpus.write_dictionary(target, scratch / "dictionary")

    command = [str(BUILD / f"fuzz_{target}"), *LIMITS, *options, f"-dict={scratch}/dictionary"]
    command += [f"-artifact_prefix={findings}/{target}-", str(grown), str(seeds)]
    wall, cpu = time.monotonic(), child_seconds()
    with log.open("w") as output:
        status = subprocess.run(command, stderr=output, env=ENVIRONMENT, check=False).returncode
    wall, cpu = time.monotonic() - wall, child_seconds() - cpu

    text = log.read_text(errors="replace")
    done = re.search(r"^#(\d+)\s+DONE\s+cov: (\d+)", text, re.MULTILINE)
    if status != 0 or done is None:
        report = re.split(r"(?m)^#\d+\t.*\n", text)[-1]
        print(f"{report}fuzz_{target} failed; the whole log is {log}", file=sys.stderr)
        return False
    print(f"| `{target}` | {wall:.0f} | {cpu:.0f} | {int(done[1]):,} | {int(done[2]):,} |")
    sys.stdout.flush()
    return True


def main() -> int:
    known = sorted(path.stem.removeprefix("fuzz_") for path in corpus.ROOT.glob("fuzz/fuzz_*.c"))
    parser = argparse.ArgumentParser(description=__doc__)
    length = parser.add_mutually_exclusive_group(required=True)
    length.add_argument("--seconds", type=int, help="for each, growing the corpus in build/fuzz")
    length.add_argument("--runs", type=int, help="for each, from the seeds and a fixed random seed")
    parser.add_argument("targets", nargs="*", help=f"of {', '.join(known)}; by default all")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(known):
        parser.error(f"there is no target {min(unknown)}; choose from {', '.join(known)}")

    print("| Target | Wall s | CPU s | Inputs | Edges |\n|---|---|---|---|---|", flush=True)
    passed = True
    for target in arguments.targets or known:
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            if arguments.runs is None:
                options = [f"-max_total_time={arguments.seconds}"]
                grown = BUILD / "corpus" / target
            else:
                options = ["-seed=1", f"-runs={arguments.runs}", "-reload=0"]
                grown = scratch / "grown"
            passed &= run(target, options, scratch, grown)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
