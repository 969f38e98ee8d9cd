"""The journal, as hledger and a spreadsheet read it."""

import csv
import io
import json
import subprocess
from urllib.parse import unquote

import pytest
from support.payouts import OPEN_POLICY, Books, many, post, posting, statuses

HOSTILE = [
    "x\n    Assets:Bank  9 INR\n    Income  -9 INR\ninclude /dev/null",
    "x\r2026-01-01 other",
    "a ; date:2020-01-01, [2020-01-01] | (b)",
    "=1+1",
    'café "日本" \u202e\x1b[2J 100%41',
]


@pytest.fixture
def ledger(blank):
    return blank.apply(OPEN_POLICY)


def hledger(warrant, *arguments):
    name = warrant.write("books.journal", warrant.run("reconcile", "journal").out)
    environment = {**warrant.env, "LC_ALL": "C.UTF-8"}
    command = ["hledger", "-f", warrant.folder / name]
    subprocess.run([*command, "check", "--strict"], check=True, env=environment)
    return subprocess.check_output([*command, *arguments], env=environment, encoding="utf-8")


def balances(warrant):
    rows = csv.reader(io.StringIO(hledger(warrant, "balance", "--no-total", "-O", "csv")))
    return dict(list(rows)[1:])


def rows_of(warrant):
    text = warrant.run("reconcile", "journal", "--format", "CSV").out
    return list(csv.DictReader(io.StringIO(text, newline="")))


def send(warrant, *postings):
    key = warrant.key("enforcer")
    with warrant.serve() as server:
        answers = [server.post("postings", key, each).json for each in postings]
    assert [answer.get("status") for answer in answers] == ["posted"] * len(postings)


def test_an_entry_has_the_bank_the_fees_the_tax_and_the_receivables(ledger):
    post(ledger, Books().payout("setl_1", {"ord_1": 348543}, {"rf_1": 10000}, method="card"))
    assert balances(ledger) == {
        "Assets:Bank": "3303.17 INR",
        "Expenses:Payment gateway fees": "69.71 INR",
        "Assets:Input GST": "12.55 INR",
        "Assets:Trade receivables": "-3385.43 INR",
    }
    rows = rows_of(ledger)
    assert [(row["account"], row["debit"], row["credit"]) for row in rows] == [
        ("Bank", "3303.17", ""),
        ("Payment gateway fees", "69.71", ""),
        ("Input GST", "12.55", ""),
        ("Trade receivables", "", "3385.43"),
    ]
    cited = [rows[-1][name] for name in ("date", "settlement", "orders", "adjustments", "rule")]
    assert cited == ["2026-05-06", "setl_1", "ord_1", "rf_1", "reference"]


@pytest.mark.parametrize(("residual", "fees"), [(1, "-0.01"), (-1, "0.01")])
def test_a_residual_goes_to_the_fees_on_whichever_side(ledger, residual, fees):
    books = Books().payout("setl_1", {"ord_1": 5000})
    books.settlements[0][2] += residual
    post(ledger, books, "--settings", ledger.write("settings.yaml", "tolerance: 0.01\n"))
    assert balances(ledger)["Expenses:Payment gateway fees"] == f"{fees} INR"
    assert float(rows_of(ledger)[0]["residual"]) == residual / 100


def test_a_gateway_that_takes_money_back_credits_the_bank(ledger):
    books = Books().payout("setl_1", {"ord_1": 5000}, {"rf_1": 7050})
    assert statuses(post(ledger, books)) == ["posted"]
    assert balances(ledger) == {
        "Assets:Bank": "-20.50 INR",
        "Assets:Trade receivables": "20.50 INR",
    }


def test_each_currency_keeps_its_own_places(ledger):
    def thousand(currency):
        order = {"id": currency, "gross": 1000, "fee": 0, "tax": 0}
        entry = [{"account": "bank", "debit": 1000}, {"account": "receivables", "credit": 1000}]
        return posting(
            settlement=currency, currency=currency, amount=1000, orders=[order], lines=entry
        )

    send(ledger, thousand("JPY"), thousand("KWD"), thousand("USD"))
    entries = json.loads(hledger(ledger, "print", "-O", "json"))
    amounts = [entry["tpostings"][0]["pamount"][0] for entry in entries]
    assert [amount["aquantity"]["floatingPoint"] for amount in amounts] == [1000, 1, 10]


def test_users_text_adds_no_line_tag_directive_or_formula(ledger):
    order = posting()["orders"][0]
    send(ledger, *(posting(settlement=t, utr=t, orders=[{**order, "id": t}]) for t in HOSTILE))
    entries = json.loads(hledger(ledger, "print", "-O", "json"))
    for entry, text in zip(entries, HOSTILE, strict=True):
        assert unquote(entry["tdescription"]) == f"Payout {text}"
        assert (entry["tdate"], len(entry["tpostings"])) == ("2026-05-06", 4)
        tags = {name: unquote(value) for name, value in entry["ttags"]}
        assert list(tags) == ["decision", "utr", "rule", "residual", "tolerance", "order"]
        assert tags["order"] == tags["utr"] == text
    rows = rows_of(ledger)
    assert len(rows) == 4 * len(HOSTILE)
    cells = [cell for row in rows for cell in row.values()]
    assert all(cell.isprintable() and not cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_erasing_a_posting_takes_its_ids_and_leaves_its_balances(ledger):
    result = post(ledger, many(1))["setl_000"]
    before = balances(ledger)
    for entry in ledger.entries():
        if entry["kind"] in ("decision", "posting", "reconciliation"):
            ledger.run("erase", entry["id"])
    assert balances(ledger) == before
    assert "setl_000" not in ledger.run("export").out
    assert [row["entry"] for row in rows_of(ledger)] == [result["entry"]] * 2
    ledger.run("verify")


def test_a_reversal_mirrors_the_entry_and_frees_no_order(ledger):
    first = post(ledger, many(2))["setl_000"]
    ledger.run("receipt", first["decisionId"], "--status", "failed", expect=1)
    ledger.run("receipt", first["decisionId"], "--status", "reversed")
    assert balances(ledger)["Assets:Bank"] == "1000.00 INR"
    assert [row["kind"] for row in rows_of(ledger)][::2] == ["payout", "reversal", "payout"]
    assert statuses(post(ledger, many(2))) == ["already-posted"] * 2


def test_a_journal_of_several_pages_is_whole(ledger):
    post(ledger, many(205))
    assert balances(ledger)["Assets:Bank"] == "205000.00 INR"
    assert len(rows_of(ledger)) == 2 * 205


def test_an_empty_journal_says_so_and_a_wrong_format_is_named(ledger):
    result = ledger.run("reconcile", "journal")
    assert (result.out, "no posted payouts" in result.err) == ("", True)
    assert "hledger or csv" in ledger.run("reconcile", "journal", "--format", "x", expect=2).err
