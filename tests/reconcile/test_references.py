"""Records that name their payout, refunds and chargebacks, and the bank statement."""

import pytest
from reconcile.shop import ANSWER, ORDERS, SETTLEMENTS, column, proved, reconcile
from support.payouts import by_payout

CREDITS = "txn_id,value_date,credit_paise,narration\n"
SHORT = SETTLEMENTS.replace("558602", "550000")


def linked(title, *references):
    """Captured months before, so that only a reference can join them."""
    return column(ORDERS.replace("2026-05", "2026-01"), 6, [title, *references])


@pytest.mark.parametrize(
    "orders",
    [
        linked("settlement_id", "setl_1", "setl_1", "setl_1", "setl_2"),
        linked("Settlement UTR", "793860039697", "793860039697.0", "0793860039697", "403956679496"),
    ],
)
def test_a_reference_is_a_plain_join(blank, orders):
    result = reconcile(blank, orders=orders)
    assert proved(result) == ANSWER
    assert by_payout(result)["setl_1"]["proof"]["rule"] == "reference"


def test_a_stand_in_for_a_reference_leaves_the_order_open(blank):
    orders = column(ORDERS, 6, ["settlement_id", "N/A", "-", "pending", ""])
    assert proved(reconcile(blank, orders=orders)) == ANSWER


def test_an_order_of_another_payout_is_set_aside_and_named(blank):
    result = reconcile(blank, orders=column(ORDERS, 6, ["settlement_id", "", "", "", "setl_9"]))
    assert proved(result) == {"setl_1": ANSWER["setl_1"]}
    assert "orders.csv:5: rows that name a payout which is not among" in result.err


def test_a_row_that_names_two_payouts_is_refused(blank):
    orders = column(ORDERS, 6, ["settlement_id", "setl_1", "", "", ""])
    orders = column(orders, 7, ["settlement_utr", "403956679496", "", "", ""])
    assert "belongs to another payout" in reconcile(blank, orders=orders, expect=2).err


def test_a_utr_that_a_spreadsheet_rounded_is_never_used(blank):
    result = reconcile(blank, settlements=SETTLEMENTS.replace("793860039697", "7.9386E+11"))
    assert "utr" not in by_payout(result)["setl_1"] and "has rounded" in result.err
    orders = linked("settlement_utr", "7.9386E+11", "", "", "")
    assert "rounded by a spreadsheet" in reconcile(blank, orders=orders, expect=2).err


@pytest.mark.parametrize(
    "files",
    [
        {"refunds": "refund_id,date,amount_paise,settlement_id\nx,2026-05-04,8602,setl_1\n"},
        {"refunds": "id,date,amount\nx,2026-05-04,-86.02\n"},
        {"chargebacks": "id,date,amount,settlement_utr\nx,2026-04-01,86.02,793860039697\n"},
    ],
)
def test_a_record_explains_a_payout_that_is_short(blank, files):
    assert "setl_1" not in proved(reconcile(blank, settlements=SHORT))
    proof = by_payout(reconcile(blank, settlements=SHORT, **files))["setl_1"]["proof"]
    assert (proof["adjustments"], proof["adjustment"]) == (["x"], 8602)


def test_charges_that_a_row_states_replace_the_schedule(blank):
    orders = column(ORDERS, 6, ["gateway_fee_paise", "", "7290", "", ""])
    orders = column(orders, 7, ["gateway_tax_paise", "", "1312", "", ""])
    assert proved(reconcile(blank, orders=orders, settlements=SHORT)) == ANSWER


@pytest.mark.parametrize(
    ("lines", "bank", "warning"),
    [
        (["2026-05-07,558602,NEFT-793860039697-GATEWAY"], "agrees", ""),
        (["2026-05-07,558602,neft utr793860039697"], "agrees", ""),
        (["2026-05-06,558602,NEFT-7938XXXXXXXX"], "agrees", ""),
        (["2026-05-07,558602,NEFT-7938XXXXXXXX"], "missing", "no credit was found for setl_1"),
        (["2026-05-07,558602,NEFT-17938600396970"], "missing", "belong to no payout: 1"),
        (["2026-05-06,558602,a", "2026-05-06,558602,b"], "missing", "no credit was found"),
        (["2026-05-06,558600,793860039697"], "differs", ":3: the bank credited 5,586.00 INR"),
        (["2026-05-06,558602,793860039697"] * 2, "differs", ":4: a second credit"),
        (["2026-05-06,,rent", "2026-05-06,558602,"], "agrees", ":3: rows with no credit"),
        (["2026-05-06,558602,", "Closing,808677,"], "agrees", ":4: rows with no credit or no date"),
    ],
)
def test_a_credit_joins_by_utr_or_else_by_a_unique_date_and_amount(blank, lines, bank, warning):
    rows = "".join(f"bank_{number},{line}\n" for number, line in enumerate(lines, 1))
    result = reconcile(blank, credits=CREDITS + "bank_0,2026-05-15,250075,403956679496\n" + rows)
    assert by_payout(result)["setl_1"]["bank"] == bank
    assert by_payout(result)["setl_2"]["credit"] == "bank_0"
    assert warning in result.err and bool(warning) == bool(result.err)
