"""A merchant's own terms and column names."""

import pytest
from reconcile.shop import ANSWER, ORDERS, SETTLEMENTS, column, proved, reconcile
from support.payouts import by_payout

EUROS = """\
currency: eur
fees:
  karte: {rate: 1.4%, fixed: 0.25}
  SEPA: 0.8 %
tax: 0
lag: {usual: 1, longest: 1}
holidays: [2026-05-05]
units: major
date_order: day-first
decimal_mark: comma
orders: {id: Nr., date: Datum, amount: Betrag, method: Zahlart}
settlements: {id: Auszahlung, date: Datum, amount: Überwiesen}
"""


def test_another_currency_calendar_and_layout(blank):
    orders = "Nr.;Datum;Betrag;Zahlart\nA;04.05.2026;1.000;Karte\nB;04.05.2026;50,00 €;sepa\n"
    payouts = "Auszahlung;Datum;ÜBERWIESEN\nP;06.05.2026;1.035,35\n"
    result = reconcile(blank, orders=orders, settlements=payouts, settings=EUROS)
    assert proved(result) == {"P": ["A", "B"]}
    assert by_payout(result)["P"]["proof"]["fee"] == 1400 + 25 + 40
    assert result.lines[-1]["summary"]["currency"] == "EUR"

    no_holiday = EUROS.replace("holidays: [2026-05-05]\n", "")
    assert proved(reconcile(blank, orders=orders, settlements=payouts, settings=no_holiday)) == {}


def test_a_currency_without_decimals_and_with_one_fee_needs_no_units_or_method(blank):
    result = reconcile(
        blank,
        orders='id,date,amount\nA,2026-05-04,"¥1,000,000"\n',
        settlements="id,date,amount\nP,2026-05-06,970000\n",
        settings="{currency: JPY, fees: {any: 3%}, tax: 0}",
    )
    assert proved(result) == {"P": ["A"]}


def test_a_files_own_units_come_before_its_title_and_the_title_before_the_general_ones(blank):
    rupees = column(ORDERS, 2, ["gross_paise", "3485.43", "1200.55", "1000", "2500.75"])
    assert proved(reconcile(blank, orders=rupees, settings="orders: {units: major}")) == ANSWER
    assert proved(reconcile(blank, settings="units: major")) == ANSWER


def test_a_tolerance_admits_a_rounding_difference(blank):
    payouts = SETTLEMENTS.replace("250075", "250076")
    assert "setl_2" not in proved(reconcile(blank, settlements=payouts))
    result = reconcile(blank, settlements=payouts, settings="tolerance: 0.01")
    assert by_payout(result)["setl_2"]["proof"]["residual"] == 1


def test_the_one_day_rule_is_switched_by_the_file_and_then_by_the_option(blank):
    files = {
        "orders": ORDERS.replace("ord_1,2026-05-04", "ord_1,2026-05-03"),
        "settings": "one_day_per_payout: no",
    }
    assert proved(reconcile(blank, **files)) == ANSWER
    assert "setl_1" not in proved(reconcile(blank, "--one-day-per-payout=yes", **files))
    assert proved(reconcile(blank, "--one-day-per-payout=no", orders=files["orders"])) == ANSWER
    assert "takes yes, no" in reconcile(blank, "--one-day-per-payout=maybe", expect=2).err


def test_a_row_in_another_currency_is_refused(blank):
    payouts = column(SETTLEMENTS, 4, ["currency", "inr", "USD"])
    result = reconcile(blank, settlements=payouts, expect=2)
    assert 'settlements.csv:3: currency "USD"' in result.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("holiday: []", 'did you mean "holidays"?'),
        ("currency: XAU", "ISO 4217"),
        ("fees: {card: 2}", "must be a percentage"),
        ("fees: {card: 0.001%}", "at most two decimals"),
        ("fees: {card: 2%, Card: 3%}", "has a fee already"),
        ("fees: {card: {rate: 2%, fixed: 0.001}}", "fixed must be an amount of INR"),
        ("tax: 101%", "must be a percentage"),
        ("tolerance: 5", "at most 100 minor units"),
        ("lag: {usual: 3, longest: 2}", "shorter than the usual"),
        ("lag: 400", "from 0 to 30"),
        ("holidays: [01/05/2026]", "more than one date"),
        ("{currency: USD, costs: {review: 5}}", "costs in USD need `error` too"),
        ("units: paise", "major or minor"),
        ("settlements: {method: how}", 'unknown key "method"'),
        ("- a list", "must be a map"),
    ],
)
def test_a_bad_setting_names_its_line_and_cause(blank, text, cause):
    error = reconcile(blank, settings=f"# terms\n{text}\n", expect=2).err
    assert "settings.yaml:2: " in error and cause in error


def test_a_column_that_the_settings_name_must_be_there(blank):
    error = reconcile(blank, settings="orders: {settlement: Payout no}", expect=2).err
    assert "no column called Payout no" in error


def test_a_settings_file_that_has_lost_its_text_is_not_taken_for_the_defaults(blank):
    assert "the file is empty" in reconcile(blank, settings="", expect=2).err
