"""The likely tier's probabilities against the truth of generated portfolios."""

import pytest
from reconcile.scoring import assert_not_overconfident, score_guesses, true_sets
from support.payouts import by_payout

pytestmark = pytest.mark.slow


def guesses(warrant, folder, calibration, *options):
    files = [f"--{name}={folder / name}.csv" for name in ["orders", "settlements"]]
    known = [f"--calibrate={other}" for other in calibration]
    found = by_payout(warrant.run("reconcile", "--json", *files, *known, *options))
    return score_guesses(found, true_sets(folder))


def generate(warrant, name, *options):
    warrant.run("reconcile", "generate", f"--out={name}", *options)
    return warrant.folder / name


def test_crowded_days_stay_calibrated_on_a_model_of_quiet_ones(release):
    quiet = generate(release, "quiet", "--seed=41")
    crowded = generate(release, "crowded", "--seed=42", "--payouts=400", "--days=30")
    scored = guesses(release, crowded, [quiet])
    assert sum(right for _, right in scored) >= 0.13 * len(scored)
    assert_not_overconfident(scored)


@pytest.mark.parametrize("rule", ["no", "yes"])
def test_payouts_that_span_days_stay_calibrated_whatever_is_declared(release, rule):
    known = generate(release, "known", "--seed=43")
    spanning = generate(
        release, "spanning", "--seed=44", "--payouts=160", "--days=60", "--span-days"
    )
    assert_not_overconfident(guesses(release, spanning, [known], f"--one-day-per-payout={rule}"))
