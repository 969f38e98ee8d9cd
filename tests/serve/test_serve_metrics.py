"""The Prometheus metrics: what they count, and what stays out of them."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from serve.serving import (
    METRICS,
    Scrape,
    decides,
    get_metrics,
    open_tcp,
    scrape_after,
    serve_over,
)
from support.product import ROOT, refund
from support.waiting import eventually

DOC = (ROOT / "docs" / "monitoring.md").read_text()


@pytest.fixture
def key(warrant):
    return warrant.key("admin")


@pytest.fixture
def server(warrant):
    with warrant.serve(*METRICS) as server:
        yield server


def test_decisions_and_redemptions_are_counted_once(warrant, server, key):
    answers = [server.post("admissions", key, refund(v)).json for v in (80, 380, 2400, 9500, 9500)]
    for _ in range(2):
        server.post("admissions?redeem=true", key, refund(), headers={"Idempotency-Key": "a"})
    server.post("admissions?redeem=true", key, refund(9500))
    spending = {"warrant": answers[0]["warrant"], "action": answers[0]["granted"]}
    assert [server.post("redemptions", key, spending).status for _ in range(2)] == [200, 409]
    server.post("admissions", key, {"actor": "a"})
    server.get(f"entries/{answers[0]['id']}", key)

    scrape = scrape_after(server, 12)
    verdicts = {
        v: scrape("decisions_total", verdict=v) for v in ("admit", "narrow", "review", "block")
    }
    assert verdicts == {"admit": 2, "narrow": 1, "review": 1, "block": 3}
    assert scrape("redemptions_total", result="redeemed") == 2
    assert scrape("redemptions_total", result="refused") == 1
    assert scrape("requests_total", operation="decide", status="200") == 5
    assert scrape("requests_total", operation="decide", status="400") == 1
    assert scrape("requests_total", operation="redeem", status="409") == 1
    assert scrape("request_duration_seconds_bucket", operation="decide", le="+Inf") == 6
    assert scrape("request_duration_seconds_sum", operation="decide") > 0
    assert scrape("store_errors_total") == 0


def test_each_authzen_evaluation_is_a_decision(blank):
    warrant = blank.apply("version: 1\ntools: {read: {}}\n")
    body = {
        "subject": {"type": "user", "id": "a"},
        "resource": {"type": "file", "id": "1"},
        "evaluations": [{"action": {"name": name}} for name in ("read", "read", "write")] + [{}],
    }
    with warrant.serve(*METRICS) as server:
        assert server.post("/access/v1/evaluations", warrant.key("enforcer"), body).status == 200
        scrape = scrape_after(server, 1)
    assert scrape("decisions_total", verdict="admit") == scrape("redemptions_total") == 2
    assert scrape("decisions_total", verdict="block") == 1


def test_the_ledger_s_figures_include_what_other_processes_wrote(warrant, server):
    held = [warrant.decide(refund(2400, target=f"order:{n}"))["reviewId"] for n in range(3)]
    warrant.run("review", "reject", held[0])
    scrape = Scrape(server)
    assert scrape("reviews_open", tenant="default") == 2
    assert scrape("review_oldest_seconds") > 0
    assert scrape("ledger_entries", tenant="default") == warrant.size()


def test_batches_add_up_to_the_writes_and_connections_are_counted(server, key):
    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(lambda _: decides(server, key), range(64)))
    scrape = scrape_after(server, 64)
    assert scrape("batch_size_sum") == 64
    assert 1 <= scrape("batch_size_count") <= 64
    assert scrape("batch_size_bucket", le="16") == scrape("batch_size_count")
    with open_tcp(server), open_tcp(server):
        eventually(lambda: Scrape(server)("connections") == 2)
    eventually(lambda: Scrape(server)("connections") == 0)


def test_tenants_are_labels_and_no_caller_s_text_is(warrant, server, key):
    warrant.run("--tenant", "acme", "policy", "apply", "policy.yaml")
    creation = ["key", "create", "--role", "admin", "--name", "marker"]
    assert decides(server, warrant.run("--tenant", "acme", *creation).out.strip())
    server.post("admissions", key.replace("_default_", "_marker_"), refund())
    server.post("admissions", key, {"actor": "marker", "action": "marker"})
    server.request("MARKER", "/marker?marker=1", key)
    server.get("entries/marker", key)

    scrape = scrape_after(server, 5)
    assert "marker" not in scrape.text.lower()
    assert scrape("decisions_total", tenant="acme", verdict="admit") == 1
    assert scrape("decisions_total", tenant="default", verdict="admit") == 0
    assert scrape("ledger_up") == 2


def test_each_address_has_only_its_own_routes(server, key):
    assert server.get("/metrics", key).status == 404
    assert get_metrics(server, "/api/v1/checkpoint").status == 404


def test_a_damaged_ledger_shows(warrant, server, key):
    assert decides(server, key)
    with warrant.database() as database:
        database.execute(
            "UPDATE head SET checkpoint = replace(checkpoint, 'warrant/', 'warranty/')"
        )
    assert server.post("admissions", key, refund()).status == 503
    scrape = scrape_after(server, 2)
    assert scrape("store_errors_total", code="ledger-damaged") == 1
    assert scrape("ledger_up") == 0
    assert scrape("ledger_entries") is None


def test_the_doc_lists_every_metric_and_its_alerts_use_no_other(warrant, key):
    with serve_over("https", warrant, *METRICS) as server:
        assert decides(server, key)
        text = scrape_after(server, 1).text
    rules = re.search(r"```yaml\n(groups:.*?)```", DOC, re.DOTALL)[1]

    names = set(re.findall(r"^# TYPE (\w+)", text, re.MULTILINE))
    assert names == set(re.findall(r"^\| `(warrant_\w+)`", DOC, re.MULTILINE))
    assert {name.removesuffix("_bucket") for name in re.findall(r"warrant_\w+", rules)} <= names
