"""The Razorpay adapter, against a local server that answers in the documented shape."""

import base64
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from reconcile.shop import proved, rows
from support.clock import at
from support.payouts import by_payout
from support.product import RELEASE

KEY = {"RAZORPAY_KEY_ID": "rzp_test_key", "RAZORPAY_KEY_SECRET": "not-a-real-secret"}
BASIC = base64.b64encode(":".join(KEY.values()).encode()).decode()
MAY_4, MAY_6 = 1777888800, 1778061600


def row(entity, settlement="setl_1", **members):
    return {
        "entity_id": entity,
        "type": "payment",
        "debit": 0,
        "credit": 97640,
        "amount": 100000,
        "currency": "INR",
        "fee": 2360,
        "tax": 360,
        "settled": True,
        "created_at": MAY_4,
        "settled_at": MAY_6,
        "settlement_id": settlement,
        "settlement_utr": f"1778061600{settlement}",
        "payment_id": None,
        "method": "card",
        **members,
    }


def kept_back(entity, kind, debit, **members):
    return row(entity, type=kind, credit=0, debit=debit, amount=debit, fee=0, tax=0, **members)


SOUND = [
    row("pay_a"),
    row("pay_b", method="emi", fee=2000),  # its fee leaves the tax out
    kept_back("rfnd_a", "refund", 5000, payment_id="pay_a"),
    kept_back("rfnd_b", "refund", 700, payment_id="pay_a"),
    kept_back("adj_a", "adjustment", 80, dispute_id="disp_a"),
    row("pay_c", "setl_2", method="paylater"),
]
PAYOUTS = {"setl_1": 2 * 97640 - 5780, "setl_2": 97640}


class Gateway(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        server.requests.append((url.path, query))
        status = server.statuses.pop(0) if server.statuses else 200
        if self.headers["Authorization"] != f"Basic {BASIC}":
            status = 401
        items = server.items[int(query["skip"]) :][: min(int(query["count"]), server.page_size)]
        page = {"entity": "collection", "count": len(items), "items": items}
        body = json.dumps(page if status == 200 else {"error": dict(self.headers)}).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def gateway():
    with HTTPServer(("127.0.0.1", 0), Gateway) as server:
        server.requests, server.statuses, server.page_size = [], [], 1000
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def fetch(blank, gateway):
    def run(items, *options, month="2026-05", out="may", expect=0, env=KEY):
        gateway.items = items
        url = f"http://127.0.0.1:{gateway.server_port}"
        arguments = ["--base-url", url, "--month", month, "--out", out, "--json", *options]
        return blank.run("reconcile", "razorpay", *arguments, expect=expect, env=env)

    return run


def payouts(blank):
    written = rows(blank.folder / "may" / "settlements.csv")
    return {each["settlement_id"]: int(each["net_paise"]) for each in written}


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def reconciled(blank):
    names = ["orders", "settlements", "refunds", "chargebacks"]
    return blank.run("reconcile", "--json", *[f"--{name}=may/{name}.csv" for name in names])


def test_a_sound_report_becomes_files_that_are_proved_by_reference(blank, fetch):
    assert fetch(SOUND).json == {"payouts": 2, "orders": 3, "leftOut": 0, "live": False}
    assert payouts(blank) == PAYOUTS
    result = reconciled(blank)
    assert proved(result) == {"setl_1": ["pay_a", "pay_b"], "setl_2": ["pay_c"]}
    finding = by_payout(result)["setl_1"]
    assert (finding["date"], finding["utr"]) == ("2026-05-06", "1778061600setl_1")
    totals = [finding["proof"][name] for name in ["rule", "gross", "fee", "tax", "adjustment"]]
    assert totals == ["reference", 200000, 4000, 720, 5780]


def test_it_asks_for_the_period_until_a_page_is_empty(blank, fetch, gateway):
    gateway.page_size = 4
    fetch(SOUND, "--day", "6")
    period = {"year": "2026", "month": "05", "day": "06", "count": "1000"}
    assert gateway.requests == [
        ("/v1/settlements/recon/combined", {**period, "skip": skip}) for skip in ["0", "4", "6"]
    ]
    assert payouts(blank) == PAYOUTS


@pytest.mark.parametrize(
    "items",
    [
        pytest.param([*SOUND, SOUND[0], SOUND[2]], id="repeated rows"),
        pytest.param(SOUND[4:] + SOUND[2:4] + SOUND[:2], id="reversed pages"),
        pytest.param([row("pay_a", amount=100000.0, credit="97640.00"), *SOUND[1:]], id="zeros"),
        pytest.param([row(None, payment_id="pay_a"), *SOUND[1:]], id="the other id"),
        pytest.param([row("pay_a", amount=None, fee=2000), *SOUND[1:]], id="no amount"),
        pytest.param([*SOUND, row("pay_z", settlement_id=None, settled=False)], id="unsettled"),
    ],
)
def test_the_same_facts_give_the_same_files(blank, fetch, gateway, items):
    gateway.page_size = 2
    fetch(SOUND, out="control")
    fetch(items)
    assert contents(blank.folder / "may") == contents(blank.folder / "control")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (row("pay_x", payment_id="pay_y"), "two identities"),
        (kept_back("rfnd_x", "refund", 1, refund_id="rfnd_y"), "two identities"),
        (row("pay_a", credit=97641, fee=2359), "another row has its id"),
        (row("pay_x", credit=97640.5), "credit has a fraction"),
        (row("pay_x", amount="1000.50"), "amount has a fraction"),
        (row("pay_x", amount=1000), "rupees given in place of paise"),
        (row("pay_x", credit="NaN"), "credit is not a number"),
        (row("pay_x", fee=True), "fee is not a number"),
        (row("pay_x", tax=-360), "tax is negative"),
        (row("pay_x", credit=10**15), "credit is too large"),
        (kept_back("rfnd_x", "refund", None), "both missing"),
        (row("pay_x", settled_at="soon"), "settled_at is not a number"),
        (row("pay_x", currency="USD"), "UTR or currency"),
    ],
)
def test_a_bad_row_takes_its_payout_with_it_and_never_shrinks_it(blank, fetch, bad, cause):
    result = fetch([*SOUND, bad], expect=1)
    assert "Razorpay row:6: " in result.err and cause in result.err
    assert result.json["leftOut"] == 1
    assert payouts(blank) == {"setl_2": PAYOUTS["setl_2"]}
    assert proved(reconciled(blank)) == {"setl_2": ["pay_c"]}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("pay_x", "row:6: it is not an object"),
        (None, "row:6: it is not an object"),
        (row("pay_x", settlement_id=None), "row:6: settlement_id is missing"),
        (row("pay_x", credit=float("nan")), "is not JSON"),
    ],
)
def test_a_bad_row_that_could_be_of_any_payout_stops_everything(blank, fetch, bad, cause):
    assert cause in fetch([*SOUND, bad], expect=1).err
    assert contents(blank.folder / "may") == {}


def test_rows_without_an_id_are_all_kept(blank, fetch):
    fetch([row(None)] * 3)
    assert payouts(blank) == {"setl_1": 3 * 97640}
    assert len(proved(reconciled(blank))["setl_1"]) == 3


def test_a_transfer_counts_in_its_payout_which_then_stays_open(blank, fetch):
    assert "transfer trf_a" in fetch([*SOUND, kept_back("trf_a", "transfer", 900)]).err
    assert payouts(blank)["setl_1"] == PAYOUTS["setl_1"] - 900
    assert list(proved(reconciled(blank))) == ["setl_2"]


def test_a_rate_limit_is_waited_out_a_few_times_and_then_reported(blank, fetch, gateway):
    gateway.statuses = [200, 429, 429, 429]
    assert "rate limit" in fetch(SOUND, expect=1).err
    assert contents(blank.folder / "may") == {}
    gateway.statuses = [503]
    fetch(SOUND)
    assert payouts(blank) == PAYOUTS


@pytest.mark.parametrize(
    ("word", "period"), [("current", ("2027", "01")), ("previous", ("2026", "12"))]
)
def test_a_month_may_be_named_as_for_usage(blank, fetch, gateway, word, period):
    blank.binary = RELEASE
    fetch(SOUND, month=word, env={**KEY, **at("2027-01-15T12:00:00Z")})
    _, query = gateway.requests[0]
    assert (query["year"], query["month"]) == period


def test_a_report_past_the_limit_is_refused_whole(blank, fetch):
    assert "one day at a time" in fetch([{}] * 100_001, expect=1).err
    assert contents(blank.folder / "may") == {}


def test_the_key_is_never_printed_even_if_the_server_repeats_it(fetch, gateway):
    gateway.statuses = [401]
    result = fetch(SOUND, expect=1)
    assert "check RAZORPAY_KEY_ID" in result.err
    assert not any(secret in result.out + result.err for secret in [BASIC, *KEY.values()])


def test_bad_usage_sends_nothing(blank, fetch, gateway):
    assert "RAZORPAY_KEY_SECRET" in fetch([], env={**KEY, "RAZORPAY_KEY_SECRET": ""}, expect=2).err
    assert "--month is like" in fetch([], month="2026-13", expect=2).err
    assert "--day" in fetch([], "--day", "32", expect=2).err
    blank.write("orders.csv", "mine")
    assert "new or empty folder" in fetch([], out=".", expect=2).err
    assert gateway.requests == []
