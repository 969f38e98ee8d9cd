"""Files as people save them give the same books, or a message that names the cause."""

import pytest
from reconcile.shop import ANSWER, ORDERS, SETTLEMENTS, column, proved, reconcile
from support.payouts import by_payout

HEADER, *LINES = ORDERS.splitlines(keepends=True)


def amounts(title, *values, separator=","):
    return column(ORDERS, 2, [title, *values], separator)


def dates(early, late):
    return column(ORDERS, 1, ["captured_on", early, early, early, late])


SAME = {
    "semicolons": ORDERS.replace(",", ";"),
    "tabs": ORDERS.replace(",", "\t"),
    "bars": ORDERS.replace(",", "|"),
    "mark and CRLF": "\ufeff" + ORDERS.replace("\n", "\r\n"),
    "CR": ORDERS.replace("\n", "\r"),
    "no last line end": ORDERS.rstrip(),
    "title": "sep=,\nOrders of May\nExported,2026-06-01\n\n" + ORDERS,
    "empty rows": ORDERS.replace("\n", "\n\n,,,\n  \n"),
    "header in words": " Order ID ,Captured On,Gross (paise),METHOD,a,b\n" + "".join(LINES),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in ORDERS.splitlines()),
    "line break in a name": ORDERS.replace("Customer 2", '"Customer\n2, ""two"""'),
    "no-break spaces": ORDERS.replace(",card,", ",\u00a0card\u00a0,"),
    "method in words": ORDERS.replace("netbanking", "Net Banking"),
    "trailing separator": HEADER + "".join(LINES).replace("\n", ",\n"),
    "short row": ORDERS.replace("Customer 2,", "Customer 2"),
    "rows reversed": HEADER + "".join(reversed(LINES)),
    "two exports joined": HEADER + "".join(LINES[:2]) + HEADER + "".join(LINES[2:]),
    "total": ORDERS + "Grand Total:,,818673,,,\n",
    "thousands": amounts("gross_paise", "348,543", "120,055", "100,000", "250,075"),
    "Indian groups": amounts("gross_paise", "3,48,543", "1,20,055", "1,00,000", "2,50,075"),
    "exponent": amounts("gross_paise", "3.48543e+05", "1.20055E5", "1e5", "250075.0"),
    "short exponent": amounts("gross_paise", "348.543e3", "120.055e3", "1.000E+05", "250075"),
    "rupees": amounts("Amount (INR)", "3485.43", "1200.55", "1000", "2500.75"),
    "signs": amounts("gross", "₹3,485.43", "Rs. 1,200.55", "1,000.00 INR", "2 500.75"),
    "decimal comma": amounts("gross", "3.485,43", "1200,55", "1.000", "2500,75", separator=";"),
    "day first": dates("04/05/2026", "13/05/2026"),
    "month first": dates("5/4/2026", "5/13/2026"),
    "short year": dates("04.05.26", "13.05.26"),
    "short year first": dates("26/05/04", "26/05/13"),
    "month names": dates("4-May-26", "May 13th, 2026"),
    "times": dates("2026-05-04T23:59:00+05:30", "2026/05/13 1:05 PM"),
    "serials": dates("46146", "46155.5"),
    "digits": dates("20260504", "20260513"),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_saved_another_way_gives_the_same_proofs(blank, name):
    result = reconcile(blank, orders=SAME[name])
    assert proved(result) == ANSWER
    assert by_payout(result)["setl_1"]["proof"]["gross"] == 568598


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("120055", "NaN", ':3: gross_paise "NaN" is not an amount'),
        ("120055", "", ":3: gross_paise is empty"),
        ("120055", "1200.55", ':3: gross_paise "1200.55" is not a whole number of minor units'),
        ("120055", "120.055", "may hold thousands or a fraction; set `decimal_mark`"),
        ("120055", '"12,00,55"', "is not an amount"),
        ("120055", "$120055", "is not an amount in this currency"),
        ("120055", "1.20055E+11", "is not an amount"),
        ("120055", "9" * 30, "is more than the limit"),
        ("120055", "-120055", "is negative; refunds go in --refunds"),
        ("120055", "120,055", ":3: the row has 7 values and the header 6"),
        ("upi,Customer 2", "upii,Customer 2", ':3: method "upii" is unknown'),
        ("ord_2", "ord_1", ':3: order_id "ord_1" is a duplicate of line 2'),
        ("ord_2", "", ":3: order_id is empty"),
        ("ord_2,2026-05-04", "ord_2,2026-02-30", ':3: captured_on "2026-02-30" is not a date'),
        ("ord_2,2026-05-04", "ord_2,04/05/2026", "more than one date; set `date_order`"),
        ("Customer 2", '"Customer 2', ":3: a quotation mark opens a value and none closes it"),
        ("075,upi,Customer 4,pay_4\n", "", ":5: the row has 3 values and the header 6"),
        ("captured_on", "when", ":1: the header has no column called captured_on"),
        ("customer_name", "Order ID", ':1: two columns are called "order_id"'),
        ("gross_paise", "gross", 'nothing says whether "gross" is in major or minor units'),
        (ORDERS, "\n", "orders.csv: the file is empty"),
    ],
)
def test_an_unusable_row_is_named_and_nothing_is_claimed(blank, old, new, cause):
    result = reconcile(blank, orders=ORDERS.replace(old, new), expect=2)
    assert cause in result.err
    assert result.out == ""


@pytest.mark.parametrize(
    "days",
    [
        pytest.param(["04/05/26", "13/05/26", "21/05/26", "31/04/26"], id="no such day"),
        pytest.param(["13/05/26", "14/05/26", "15/05/26", "15/05/16"], id="a wrong decade"),
    ],
)
def test_one_slip_does_not_turn_a_column_of_dates_round(blank, days):
    result = reconcile(blank, orders=column(ORDERS, 1, ["captured_on", *days]), expect=2)
    assert "set `date_order`" in result.err


def test_a_currency_in_a_title_does_not_overrule_the_units_that_are_set(blank):
    orders = ORDERS.replace("gross_paise", "Amount (INR)")
    result = reconcile(blank, orders=orders, settings="units: minor", expect=2)
    assert "suggests major units, and the settings say minor" in result.err
    assert proved(reconcile(blank, orders=orders, settings="orders: {units: minor}")) == ANSWER


@pytest.mark.parametrize(("title", "status"), [("Entry", 2), ("ENTRY", 2), ("netTRY", 0)])
def test_only_a_whole_word_of_a_title_names_the_currency(blank, title, status):
    settings = f"currency: TRY\norders: {{amount: {title}}}"
    orders = ORDERS.replace("gross_paise", title)
    result = reconcile(blank, orders=orders, settings=settings, expect=status)
    assert ("nothing says whether" in result.err) == (status == 2)


def test_a_respelled_payout_is_not_taken_for_one_of_another_period(blank):
    def naming(payout):
        return column(ORDERS, 5, ["settlement_id", "", "", "", payout])

    result = reconcile(blank, orders=naming("SETL-02"), expect=2)
    assert ':5: settlement_id "SETL-02" is not among the settlements, but "setl_2" is' in result.err
    assert "set aside" in reconcile(blank, orders=naming("setl_20")).err


def test_a_calibration_folder_with_other_column_names_is_told_what_it_needs(blank):
    blank.run("reconcile", "generate", "--out", "past", "--payouts", "3")
    files = {"orders": ORDERS.replace("order_id", "Invoice"), "settings": "orders: {id: Invoice}"}
    assert "own settings.yaml" in reconcile(blank, "--calibrate=past", expect=2, **files).err
    blank.write("past/settings.yaml", "{}")
    assert proved(reconcile(blank, "--calibrate=past", **files)) == ANSWER


def test_two_stray_quotation_marks_cannot_hide_the_rows_between_them(blank):
    orders = ORDERS.replace("Customer 1", '"Customer 1').replace("Customer 3", 'Customer 3"')
    assert "orders.csv:2: a quoted value runs" in reconcile(blank, orders=orders, expect=2).err


def test_the_bad_rows_of_all_files_are_reported_at_once_with_their_lines(blank):
    orders = "Title\n" + ORDERS.replace("Customer 1", '"two\nlines"').replace("100000", "x")
    result = reconcile(blank, orders=orders, settlements=SETTLEMENTS + "s,never,1,\n", expect=2)
    assert "orders.csv:6: " in result.err and "settlements.csv:4: " in result.err
    assert "2 rows cannot be used" in result.err


def test_rows_that_are_passed_over_are_named(blank):
    result = reconcile(blank, orders=ORDERS + "ord_5,2026-05-04,0,upi,,\nTotal,,818673,,,\n")
    assert "orders.csv:6: ord_5 is for nothing" in result.err
    assert "orders.csv:7: taken for a row of totals" in result.err
    assert proved(result) == ANSWER


def test_an_order_that_is_called_total_is_still_an_order(blank):
    assert proved(reconcile(blank, orders=ORDERS.replace("ord_4", "Total")))["setl_2"] == ["Total"]


def test_whole_rupees_given_as_paise_are_pointed_out(blank):
    result = reconcile(blank, orders=amounts("gross_paise", "3485", "1200", "1000", "2500"))
    assert "major or minor units" in result.err
    assert proved(result) == {}
    assert reconcile(blank).err == ""


@pytest.mark.parametrize("amount", ["0", "-5000"])
def test_a_payout_of_nothing_or_less_stays_open(blank, amount):
    result = reconcile(blank, settlements=f"{SETTLEMENTS}setl_3,2026-06-15,{amount},\n")
    assert proved(result) == ANSWER
    assert by_payout(result)["setl_3"]["action"] == "REVIEW"


def test_files_with_no_rows_reconcile_nothing(blank):
    assert proved(reconcile(blank, orders=HEADER)) == {}
    assert by_payout(reconcile(blank, settlements=SETTLEMENTS.splitlines()[0])) == {}


def test_dates_round_leap_days_and_year_ends_are_read_as_they_are(blank):
    days = ["1970-01-01", "2000-02-29", "2024-12-31", "2028-02-29", "2028-03-01", "2100-03-01"]
    payouts = "id,date,net_paise\n" + "".join(f"{day},{day},1\n" for day in days)
    read = by_payout(reconcile(blank, settlements=payouts))
    assert [line["date"] for line in read.values()] == days
    assert "not a date" in reconcile(blank, settlements=payouts + "x,2100-02-29,1", expect=2).err
