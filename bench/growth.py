"""Decisions a second on a ledger of 1,000,000 entries, against an empty one under its policy."""

import big
from compare import Figures, Report, Target, alternate
from load import CONNECTIONS, State, fresh_state, parse_lengths, serve_and_measure

TARGET = Target("Decisions a second on an empty ledger, against 1,000,000 entries", 1.3, 1.1)


def main() -> None:
    rounds, seconds = parse_lengths(__doc__, rounds=11, seconds=3)

    def rate(state: State, key: str) -> Figures:
        return {"rate": serve_and_measure(state, key, CONNECTIONS, seconds).per_second}

    def on_empty() -> Figures:
        with fresh_state(big.POLICY) as (state, key):
            return rate(state, key)

    with big.copy() as large:
        large_key = large.create_key()
        medians = alternate(rounds, {"empty": on_empty, "large": lambda: rate(large, large_key)})

    empty, full = medians["empty"]["rate"], medians["large"]["rate"]
    report = Report()
    report.hold(TARGET, empty / full, f"{empty:,.0f} on the empty one, {full:,.0f} on the large")
    report.finish()


if __name__ == "__main__":
    main()
