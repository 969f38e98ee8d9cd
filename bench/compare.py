"""Runs the sides of a comparison in turn, and holds their medians to a target."""

import statistics
from collections.abc import Callable, Mapping
from dataclasses import dataclass

Figures = Mapping[str, float]


def alternate(rounds: int, sides: Mapping[str, Callable[[], Figures]]) -> dict[str, Figures]:
    """Runs each side once a round, so that a drifting machine slows all alike. Gives medians."""
    runs: dict[str, list[Figures]] = {name: [] for name in sides}
    for _ in range(rounds):
        for name, side in sides.items():
            runs[name].append(side())
    return {
        name: {figure: statistics.median(run[figure] for run in done) for figure in done[0]}
        for name, done in runs.items()
    }


@dataclass(frozen=True)
class Target:
    """A bound, and a harder one to aim for. The aim shows which way is better."""

    measure: str
    required: float
    aim: float
    unit: str = "x"

    def is_met(self, figure: float) -> bool:
        return figure >= self.required if self.aim > self.required else figure <= self.required


class Report:
    """Prints each figure as it comes. `finish` fails if a required one was missed."""

    def __init__(self) -> None:
        self.missed: list[str] = []

    def hold(self, target: Target, figure: float, detail: str) -> None:
        if not target.is_met(figure):
            self.missed.append(target.measure)
        verdict = "met" if target.is_met(figure) else "MISSED"
        bounds = f"required {target.required:g}{target.unit}, aim {target.aim:g}{target.unit}"
        self.tell(target.measure, f"{figure:.2f}{target.unit} {verdict} ({bounds}): {detail}")

    def tell(self, measure: str, detail: str) -> None:
        print(f"{measure}: {detail}", flush=True)

    def finish(self) -> None:
        if self.missed:
            raise SystemExit("missed: " + "; ".join(self.missed))
