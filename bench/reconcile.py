"""Scores `warrant reconcile` on portfolios that it was not calibrated on, and times it."""

import argparse
import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from load import BUILD, SHARED

WARRANT = str(BUILD / "warrant")
TITLES = ["Portfolio", "Payouts", "Proved", "Auto-posted", "At 0.95 or more", "Best guess right"]
TITLES += ["Guesses right, predicted", "Not searched", "Wall", "CPU", "Peak memory"]


@dataclass
class Run:
    name: str
    score: dict[str, Any]
    wall: float
    cpu: float
    megabytes: float

    def share(self, count: float) -> float:
        return float(count / self.score["payouts"])

    @property
    def sure(self) -> dict[str, int]:
        return dict(next(tier for tier in self.score["tiers"] if tier["from"] == 0.95))

    @property
    def best_guess(self) -> float:
        return self.share(self.score["bestGuess"]["answers"] - self.score["bestGuess"]["wrong"])

    def cells(self) -> list[str]:
        tiers = [self.score["proved"], self.score["autoPosted"], self.sure]
        bands = self.score["reliability"]
        right = sum(band["answers"] - band["wrong"] for band in bands)
        return [
            self.name,
            f"{self.score['payouts']:,}",
            *(f"{self.share(tier['answers']):.1%}, {tier['wrong']} wrong" for tier in tiers),
            f"{self.best_guess:.1%}",
            f"{right}, {sum(band['predictedRight'] for band in bands):.1f}",
            f"{self.share(self.score['verdicts']['INSUFFICIENT']):.1%}",
            f"{self.wall:.1f} s",
            f"{self.cpu:.1f} s",
            f"{self.megabytes:.0f} MB",
        ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def score(name: str, folder: Path, calibration: list[Path], *options: str) -> Run:
    """The time covers reading, calibrating, proving, sampling and scoring."""
    command = [WARRANT, "reconcile", "score", "--json", str(folder), *options]
    command += [f"--calibrate={each}" for each in calibration]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status != 0:
        raise SystemExit(f"{name}: warrant failed")
    cpu = usage.ru_utime + usage.ru_stime
    run = Run(name, json.loads(output), wall, cpu, usage.ru_maxrss / 1024)
    print_row(run.cells())
    return run


def generate(scratch: Path, seed: int, *options: str) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    command = [WARRANT, "reconcile", "generate", f"--out={folder}", f"--seed={seed}", *options]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return folder


def missed(run: Run, targets: dict[str, bool]) -> list[str]:
    targets = {"no false proof": run.score["proved"]["wrong"] == 0, **targets}
    return [f"{run.name}: {target}" for target, met in targets.items() if not met]


def folds(_: Path, __: int) -> list[str]:
    """Each shared portfolio, calibrated on the others."""
    folders = sorted((SHARED / "data" / "reconcile").glob("cal-*"))
    if not folders:
        raise SystemExit(f"no portfolios under {SHARED}; set WARRANT_SHARED")
    misses = []
    for folder in folders:
        run = score(folder.name, folder, [other for other in folders if other != folder])
        targets = {
            "28% proved": run.share(run.score["proved"]["answers"]) >= 0.28,
            "26% auto-posted": run.share(run.score["autoPosted"]["answers"]) >= 0.26,
            "44% at 0.95": run.share(run.sure["answers"]) >= 0.44,
            "98% of those right": run.sure["wrong"] <= 0.02 * run.sure["answers"],
            "57% best guess": run.best_guess >= 0.57,
            "20 s": run.wall <= 20,
            "512 MB": run.megabytes <= 512,
        }
        misses += missed(run, targets)
    return misses


def dense(scratch: Path, seed: int) -> list[str]:
    shown, known = (generate(scratch, seed + step, "--payouts=1200") for step in range(2))
    run = score("Dense", shown, [known])
    proved = run.share(run.score["proved"]["answers"])
    return missed(run, {"1.7% proved": proved >= 0.017, "13% best guess": run.best_guess >= 0.13})


def spanning(scratch: Path, seed: int) -> list[str]:
    shown, *known = (generate(scratch, seed + step, "--span-days") for step in range(3))
    run = score("Spanning days, rule off", shown, known, "--one-day-per-payout=no")
    misdeclared = score("Spanning days, rule left on", shown, known)
    warnings = {warning["code"] for warning in misdeclared.score["warnings"]}
    warned = bool(warnings - {"calibration_unlike"})
    return missed(run, {}) + missed(misdeclared, {"a warning about the rule": warned})


def long(scratch: Path, seed: int) -> list[str]:
    shown, *known = (generate(scratch, seed + step) for step in range(3))
    short = score("90 days", shown, known)
    run = score("900 days", generate(scratch, seed + 3, "--payouts=2500", "--days=900"), known)
    return missed(short, {}) + missed(run, {"15 times the time": run.cpu <= 15 * short.cpu})


def main() -> None:
    parts = {part.__name__: part for part in [folds, dense, spanning, long]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(parts)}; by default all")
    parser.add_argument("--seed", type=int, default=101, help="of the generated portfolios")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(parts):
        parser.error(f"the parts are {', '.join(parts)}")

    print_row(TITLES)
    print_row(["---"] * len(TITLES))
    misses = []
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        for name in arguments.parts or parts:
            misses += parts[name](Path(scratch), arguments.seed)
    if misses:
        raise SystemExit("\n".join(["Targets missed:", *misses]))


if __name__ == "__main__":
    main()
