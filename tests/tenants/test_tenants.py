"""Making, listing and suspending tenants, and their monthly quotas."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from ledger.history import execute, fault
from support import clock
from support.product import REFUNDS, refund
from support.schemas import check_problem
from tenants.limited import as_tenant, set_quota


def spend(decision):
    return {"warrant": decision["warrant"], "action": decision["granted"]}


def refusal(warrant, **options):
    """Why `decide` fails."""
    return warrant.run("decide", stdin=json.dumps(refund()), expect=1, **options).err


def test_tenants_are_made_once_and_listed(blank):
    assert "--tenant acme policy apply" in blank.run("tenant", "create", "acme").out
    made = blank.run("tenant", "create", "beta", "--quota", "500", "--soft", "--json").json
    assert (made["id"], made["quota"], made["cap"]) == ("beta", 500, "soft")
    assert "already" in blank.run("tenant", "create", "acme", "--quota", "1", expect=1).err
    as_tenant(blank, "acme").apply().decide(refund())
    blank.run("tenant", "suspend", "beta")

    listed = blank.run("tenant", "list", "--json").lines
    assert [(t["id"], t["suspended"], t["decisions"], t["cap"]) for t in listed] == [
        ("acme", False, 1, "none"),
        ("beta", True, 0, "soft"),
    ]
    last_row = blank.run("tenant", "list").out.splitlines()[-1]
    assert last_row.split() == ["beta", "suspended", "0", "500", "soft"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("create Acme", "lower-case"),
        ("create ../acme", "lower-case"),
        ("create acme --quota 1e3", "digits alone"),
        ("create acme --quota 1000000000000001", "at most"),
        ("create acme --soft", "--soft needs a quota"),
        ("create acme --server http://127.0.0.1:1", "for the operator"),
        ("list --server http://127.0.0.1:1", "for the operator"),
    ],
)
def test_a_slip_makes_no_tenant(blank, line, cause):
    assert cause in blank.run("tenant", *shlex.split(line), expect=2).err
    assert list(blank.folder.iterdir()) == []


def test_a_change_to_an_unknown_tenant_does_not_make_it(warrant):
    assert "acme" in warrant.run("tenant", "suspend", "acme", expect=1).err
    assert [t["id"] for t in warrant.run("tenant", "list", "--json").lines] == ["default"]


def test_a_server_needs_no_default_tenant(blank):
    blank.run("tenant", "create", "acme")
    key = as_tenant(blank, "acme").apply().key("enforcer")
    with blank.serve() as server:
        assert server.get("/readyz").status == 200
        assert server.post("admissions", key, refund()).json["allowed"]


@pytest.mark.parametrize("mode", ["enforce", "observe"])
def test_a_suspension_stops_decisions_redemptions_and_repeats_until_it_ends(blank, mode):
    warrant = blank.apply(f"{REFUNDS}mode: {mode}\n")
    key, neighbour = warrant.key("enforcer"), as_tenant(warrant, "other").apply().key("enforcer")
    once = {"Idempotency-Key": "k"}
    with warrant.serve() as server:
        decision = server.post("admissions", key, refund(), headers=once).json
        warrant.run("tenant", "suspend", "default", "--note", "Unpaid")
        for response in [
            server.post("admissions", key, refund()),
            server.post("admissions?redeem=true", key, refund()),
            server.post("admissions", key, refund(), headers=once),
            server.post("redemptions", key, spend(decision)),
        ]:
            assert check_problem(response, 403)["code"] == "tenant-suspended"
        assert "tenant resume" in refusal(warrant)
        assert "suspended" in warrant.run("status").out
        redemption = ["redeem", "--warrant", decision["warrant"], "-"]
        result = warrant.run(*redemption, stdin=json.dumps(decision["granted"]), expect=1)
        assert "suspended" in result.err
        assert server.post("admissions", neighbour, refund()).json["allowed"]
        assert "already" in warrant.run("tenant", "suspend", "default", expect=1).err

        warrant.run("tenant", "resume", "default")
        assert "suspended" not in warrant.run("status").out
        assert server.post("redemptions", key, spend(decision)).json["redeemed"]
    assert "suspended, monthly quota none" in warrant.run("log").out
    warrant.run("verify")


def test_a_quota_and_a_suspension_leave_each_other_alone(warrant):
    set_quota(warrant, 5)
    assert warrant.run("tenant", "suspend", "default", "--json").json["quota"] == 5
    set_quota(warrant, 0)
    assert "suspended" in refusal(warrant)
    warrant.run("tenant", "resume", "default")
    assert "quota" in refusal(warrant)


def test_a_quota_counts_the_whole_month_and_can_be_changed(warrant):
    warrant.decide_all([refund(), refund(9500)])
    set_quota(warrant, 3)
    batch = warrant.run("decide", "--json", stdin=json.dumps([refund()] * 3), expect=1)
    assert [line["allowed"] for line in batch.lines if "decision" in line] == [True]
    assert "monthly quota of decisions (3)" in batch.err

    set_quota(warrant, "none")
    warrant.decide(refund())
    set_quota(warrant, 5)
    warrant.decide(refund())
    assert "quota" in refusal(warrant)
    set_quota(warrant, 5, "--soft")
    warrant.decide_all([refund()] * 2)
    usage = warrant.run("usage", "--json").json
    assert (usage["decisions"], usage["remaining"], usage["overage"]) == (7, 0, 2)
    warrant.run("verify")
    warrant.run("replay")
    set_quota(warrant, 1)
    assert warrant.run("policy", "backtest", "policy.yaml", "--json").lines


def test_past_a_quota_all_but_deciding_still_works(warrant):
    admin, key = warrant.key("admin"), warrant.key("enforcer")
    once = {"Idempotency-Key": "k"}
    set_quota(warrant, 2)
    with warrant.serve() as server:
        decision = server.post("admissions", key, refund(), headers=once).json
        held = server.post("admissions", key, refund(2400)).json["reviewId"]
        response = server.post("admissions", key, refund())
        problem = check_problem(response, 429)
        assert problem["code"] == "over-quota"
        assert 0 < int(response.headers["Retry-After"]) == problem["retryAfter"] <= 31 * 86400

        assert server.post("admissions", key, refund(), headers=once).json["replayed"]
        for holder, route, body in [
            (key, "redemptions", spend(decision)),
            (key, "receipts", {"id": decision["id"], "status": "succeeded"}),
            (admin, f"reviews/{held}/reject", {}),
            (admin, "holds", {}),
            (admin, "keys/enforcer/revoke", {}),
            (admin, "policy", {"text": REFUNDS.replace("250", "1")}),
        ]:
            assert server.post(route, holder, body).status == 200
    warrant.run("hold", "add", "--tool", "issue_refund")
    warrant.run("key", "revoke", "admin")
    warrant.run("verify")


def test_two_servers_share_one_quota_exactly(warrant):
    key = warrant.key("enforcer")
    set_quota(warrant, 37)
    with warrant.serve() as one, warrant.serve() as two, ThreadPoolExecutor(16) as pool:
        answers = pool.map(lambda each: each.post("admissions", key, refund()), [one, two] * 40)
        assert sorted(answer.status for answer in answers) == [200] * 37 + [429] * 43
    assert warrant.run("usage", "--json").json["decisions"] == 37
    warrant.run("verify")


def test_a_quota_starts_again_each_month_and_not_when_the_clock_goes_back(dated):
    january, february = clock.at("2040-01-31T23:50:00Z"), clock.at("2040-02-01T00:00:00Z")
    dated.run("tenant", "quota", "default", "--monthly", "1", env=january)
    for now, reset in [(january, "2040-02-01"), (february, "2040-03-01")]:
        dated.run("decide", stdin=json.dumps(refund()), env=now)
        assert f"starts again at {reset}T00:00:00Z" in refusal(dated, env=now)
    assert "2040-03-01" in refusal(dated, env=clock.at("2039-12-15T00:00:00Z"))
    dated.run("verify")


@pytest.mark.parametrize(
    ("change", "space", "problem"),
    [
        ("suspend default", "tenancy", "while the tenant was suspended"),
        ("quota default --monthly 1", "tenancy", "beyond the month's quota"),
        ("quota default --monthly 1", "counted", "beyond the month's quota"),
        ("quota default --monthly 9", "counted", "miscounts"),
    ],
)
def test_a_decision_that_an_edited_table_let_through_is_exposed(warrant, change, space, problem):
    warrant.decide(refund())
    warrant.run("tenant", *change.split())
    execute(warrant, "DELETE FROM state WHERE space = ?", space)
    assert warrant.decide(refund())["allowed"]
    export = warrant.write("export.jsonl", warrant.run("export").out)
    assert problem in fault(warrant, "--export", export, "--key", warrant.pubkey())["problem"]
    fault(warrant)
