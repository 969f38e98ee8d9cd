"""Each public portfolio, reconciled with the other two as calibration."""

import csv
import os
import random

import pytest
from reconcile.scoring import assert_not_overconfident, score_guesses, true_sets
from reconcile.shop import rows
from support.payouts import by_payout
from support.shared import shared_path

pytestmark = pytest.mark.slow

NAMES = ["cal-20260821", "cal-271828", "cal-314159"]


def reconcile(warrant, folder, calibration, **options):
    arguments = []
    for name in ["orders", "settlements", "credits"]:
        arguments += [f"--{name}", folder / f"{name}.csv"]
    for other in calibration:
        arguments += ["--calibrate", other]
    return warrant.run("reconcile", "--json", *arguments, **options)


@pytest.mark.parametrize("name", NAMES)
def test_enough_is_proved_posted_and_guessed_and_nothing_is_proved_wrongly(release, name):
    data = shared_path("data", "reconcile")
    others = [data / other for other in NAMES if other != name]
    found = by_payout(reconcile(release, data / name, others))
    truth = true_sets(data / name)

    proved = {payout for payout, line in found.items() if line["verdict"] == "PROVEN"}
    posted = {payout for payout, line in found.items() if line["action"] == "AUTO_POST"}
    assert len(found) == 250
    assert [payout for payout in proved if set(found[payout]["orders"]) != truth[payout]] == []
    assert posted <= proved
    assert len(proved) >= 0.28 * 250
    assert len(posted) >= 0.26 * 250

    scored = score_guesses(found, truth)
    sure = [right for chance, right in scored if chance >= 0.95]
    assert len(sure) >= 0.44 * 250
    assert sum(sure) >= 0.98 * len(sure)
    assert sum(right for _, right in scored) >= 0.57 * 250
    assert_not_overconfident(scored)


def test_one_core_gives_the_same_output_as_all(release):
    release.run("reconcile", "generate", "--out", "made", "--payouts", 55, "--days", 20)
    one_core = {min(os.sched_getaffinity(0))}
    alone = reconcile(
        release, release.folder / "made", [], preexec_fn=lambda: os.sched_setaffinity(0, one_core)
    )
    assert len(by_payout(alone)) == 55
    assert alone.lines == reconcile(release, release.folder / "made", []).lines


def rewrite(path, change):
    """Changes each row, and shuffles them."""
    changed = [row | change(row) for row in rows(path)]
    random.Random(1).shuffle(changed)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, changed[0])
        writer.writeheader()
        writer.writerows(changed)


def test_no_verdict_depends_on_ids_or_on_the_order_of_rows(release):
    release.run("reconcile", "generate", "--out", "made", "--payouts", 55, "--days", 20)
    folder = release.folder / "made"
    before = by_payout(reconcile(release, folder, []))
    rewrite(
        folder / "orders.csv", lambda row: {"order_id": row["order_id"][::-1], "payment_id": ""}
    )
    rewrite(folder / "settlements.csv", lambda row: {"settlement_id": row["settlement_id"][::-1]})
    after = by_payout(reconcile(release, folder, []))
    assert any(line["orders"] for line in before.values())
    for payout, line in before.items():
        renamed = after[payout[::-1]]
        assert renamed["verdict"] == line["verdict"]
        assert {order[::-1] for order in renamed["orders"]} == set(line["orders"])
