"""What `reconcile`, `reconcile score` and `reconcile demo` print."""

import shutil
from collections import defaultdict

import pytest
from reconcile.shop import ANSWER, ORDERS, SETTLEMENTS, file_options, reconcile, rows
from support.payouts import by_payout
from support.product import RELEASE, Warrant

FILES = [f"--{name}=shop/{name}.csv" for name in ["orders", "settlements", "credits"]]
TRUTH = "settlement_id,order_id\nsetl_1,ord_1\nsetl_1,ord_2\nsetl_1,ord_3\nsetl_2,ord_4\n"


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """A small portfolio in shop/, and another to calibrate on in past/."""
    warrant = Warrant(tmp_path_factory.mktemp("portfolios"), RELEASE)
    warrant.run("reconcile", "generate", "--out=shop", "--seed=3", "--payouts=24", "--days=14")
    warrant.run("reconcile", "generate", "--out=past", "--seed=4", "--payouts=200", "--days=120")
    return warrant


@pytest.fixture(scope="module")
def calibrated(shop):
    return shop.run("reconcile", "--json", *FILES, "--calibrate", "past")


def write_folder(warrant, **files):
    (warrant.folder / "known").mkdir()
    for name, text in {"orders": ORDERS, "settlements": SETTLEMENTS, **files}.items():
        warrant.write(f"known/{name}.csv", text)
    return "known"


def test_each_payout_has_one_line_and_no_state_is_needed_or_made(blank):
    *lines, last = reconcile(blank).lines
    assert [line["settlement"] for line in lines] == list(ANSWER)
    assert (lines[0]["verdict"], lines[0]["orders"]) == ("PROVEN", ANSWER["setl_1"])
    assert lines[0]["likely"] == {"orders": ANSWER["setl_1"], "probability": 1}
    assert list(last) == ["summary"]
    assert last["summary"]["verdicts"]["PROVEN"] == {"payouts": 2, "amount": 808677}
    assert last["summary"]["actions"]["AUTO_POST"]["payouts"] == 0
    assert not blank.state.exists()


def test_the_text_shows_money_by_verdict_and_what_would_settle_an_open_payout(blank):
    options = file_options(blank, orders=ORDERS + "ord_5,2026-05-13,250075,upi,,\n")
    lines = [" ".join(line.split()) for line in blank.run("reconcile", *options).out.splitlines()]
    assert "PROVEN 1 5,586.02 INR" in lines and "AMBIGUOUS 1 2,500.75 INR" in lines
    assert "disputed ord_4, ord_5 (5,001.50 INR)" in lines
    assert "fetch the gateway's record of which payout paid ord_4" in lines


def test_an_id_cannot_drive_the_terminal(blank):
    options = file_options(blank, orders=ORDERS.replace("ord_4", "ord\x1b[2J"))
    assert "ord\\u001b[2J" in blank.run("reconcile", *options).out


def test_only_proofs_have_orders_and_calibration_lets_them_post(calibrated):
    lines = by_payout(calibrated).values()
    assert all(bool(line["orders"]) == (line["verdict"] == "PROVEN") for line in lines)
    assert {line["verdict"] for line in lines if line["action"] == "AUTO_POST"} == {"PROVEN"}
    assert any(line["verdict"] != "PROVEN" for line in lines)


def test_the_output_is_the_same_again_without_the_truth_file_and_with_rows_reversed(
    shop, calibrated, tmp_path
):
    again = Warrant(tmp_path, RELEASE)
    shutil.copytree(shop.folder / "shop", tmp_path / "shop")
    (tmp_path / "shop" / "truth.csv").unlink()
    for path in (tmp_path / "shop").iterdir():
        header, *lines = path.read_text().splitlines(keepends=True)
        path.write_text(header + "".join(reversed(lines)))
    result = again.run("reconcile", "--json", *FILES, "--calibrate", shop.folder / "past")
    assert result.out == calibrated.out


def test_calibration_counts_no_books_twice(shop, calibrated):
    result = shop.run("reconcile", "--json", *FILES, "--calibrate=past", "--calibrate=./past")
    assert "./past repeats other calibration data" in result.err
    assert result.out == calibrated.out


def test_calibrating_on_the_books_being_reconciled_is_pointed_out(blank, calibrated):
    result = reconcile(blank, "--calibrate", write_folder(blank, truth=TRUTH))
    assert "known holds the very payouts being reconciled" in result.err
    assert "calibration_is_the_data" in result.out
    assert "calibration_is_the_data" not in calibrated.out


def test_a_folder_under_the_wrong_fees_is_pointed_out_until_it_has_its_own_settings(blank):
    options = ["--calibrate", write_folder(blank, truth=TRUTH)]
    fees = "fees: {upi: 1%, card: 1%, netbanking: 1%}"
    assert "only 0 of 2 payouts equal" in reconcile(blank, *options, settings=fees).err
    blank.write("known/settings.yaml", "currency: INR")
    assert "payouts equal" not in reconcile(blank, *options, settings=fees).err


def test_the_score_is_what_the_lines_and_the_truth_file_give(shop, calibrated):
    truth = defaultdict(list)
    for row in rows(shop.folder / "shop" / "truth.csv"):
        truth[row["settlement_id"]].append(row["order_id"])
    lines = by_payout(calibrated).values()

    def tally(chosen):
        wrong = [line for line in chosen if line["likely"]["orders"] != truth[line["settlement"]]]
        return {"answers": len(chosen), "wrong": len(wrong)}

    score = shop.run("reconcile", "score", "--json", "shop", "--calibrate", "past").json
    assert score["proved"] == tally([line for line in lines if line["orders"]])
    assert score["autoPosted"] == tally([line for line in lines if line["action"] == "AUTO_POST"])
    assert score["bestGuess"] == tally([line for line in lines if line["likely"]["orders"]])
    for tier in score["tiers"]:
        chosen = [line for line in lines if line["likely"]["probability"] >= tier["from"]]
        assert tally(chosen).items() <= tier.items()
    guesses = sum(band["answers"] for band in score["reliability"])
    assert guesses == score["bestGuess"]["answers"] - score["proved"]["answers"]

    held = sum(
        line["amount"] if line["action"] == "AUTO_POST" else line.get("undisputedNet", 0)
        for line in lines
    )
    share = held / sum(line["amount"] for line in lines)
    assert score["metrics"]["accountedFor"] == pytest.approx(share, abs=1e-5)


def test_a_proof_that_differs_from_the_truth_is_scored_as_false(blank):
    folder = write_folder(blank, truth=TRUTH.replace("setl_1,ord_3\n", ""))
    score = blank.run("reconcile", "score", "--json", folder).json
    assert score["proved"] == {"answers": 2, "wrong": 1}
    expected = {"exactRecovery": 0.5, "coverage": 1, "proofPrecision": 0.5, "falseProofRate": 0.5}
    assert {**expected, "pairPrecision": 0.75}.items() <= score["metrics"].items()
    assert score["metrics"]["financialError"] is None


def test_the_baselines_answer_by_their_own_rules(blank):
    near = "ord_0,2026-05-12,249000,upi,,\n"  # within 1% of setl_2, and first by id
    folder = write_folder(blank, orders=ORDERS + near, truth=TRUTH)
    assert blank.run("reconcile", "score", "--json", folder).json["baselines"] == {
        "exact_only": {"answers": 1, "wrong": 0},
        "fuzzy": {"answers": 1, "wrong": 1},
        "greedy": {"answers": 2, "wrong": 0},
    }


@pytest.mark.parametrize(
    ("row", "cause"),
    [("setl_1,ord_9", "no order"), ("setl_9,ord_1", "no settlement"), ("setl_2,ord_1", "twice")],
)
def test_a_truth_file_that_does_not_fit_its_books_is_refused(blank, row, cause):
    folder = write_folder(blank, truth=f"{TRUTH}{row}\n")
    error = blank.run("reconcile", "score", folder, expect=2).err
    assert "truth.csv:6: " in error and cause in error


@pytest.mark.slow
def test_the_demo_shows_each_kind_of_finding_and_leaves_nothing_behind(tmp_path):
    out = Warrant(tmp_path, RELEASE).run("reconcile", "demo", env={"TMPDIR": str(tmp_path)}).out
    for shown in ["PROVEN  AUTO_POST", "which payout paid", "CONTRADICTED  REVIEW", "greedy"]:
        assert shown in out
    assert list(tmp_path.iterdir()) == []
