"""Keys that expire, are rotated, or have a rate."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import clock
from support.product import REFUNDS, Warrant, refund
from support.schemas import check_problem
from support.waiting import eventually
from tenants.limited import as_tenant, make_key


def rotate(warrant, name, *options):
    return warrant.run("key", "rotate", name, *options).out.strip()


def statuses(server, *keys):
    return [server.post("admissions", key, refund()).status for key in keys]


def at(warrant, time):
    return Warrant(warrant.folder, warrant.binary, clock.at(time))


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ("--expires soon", "such as 90d"),
        ("--expires 2040-02-30", "such as 90d"),
        ("--expires 2001-01-01", "in the future"),
        ("--expires 0s", "in the future"),
        ("--expires 9999-01-01", "within 100 years"),
        ("--rate 600", "such as 600/m"),
        ("--rate 0/m", "such as 600/m"),
        ("--rate 5/2d", "such as 600/m"),
        ("--rate 5/", "such as 600/m"),
    ],
)
def test_bad_terms_make_no_key(warrant, terms, cause):
    creation = ["key", "create", "--role", "agent", "--name", "a", *shlex.split(terms)]
    assert cause in warrant.run(*creation, expect=2).err
    assert warrant.size() == 2


def test_the_list_shows_each_key_s_terms(warrant):
    make_key(warrant, "agent", "--expires", "2099-03-01", "--rate", "120/60s")
    make_key(warrant, "enforcer", "--expires", "1ms")
    agent, enforcer = warrant.run("key", "list", "--json").lines
    assert (agent["rate"], agent["expiresAt"][:19]) == ("120/m", "2099-03-01T00:00:00")
    assert "expired" not in agent and enforcer["expired"]
    assert warrant.run("key", "list").out.endswith("(expired)\n")


def test_an_expired_key_stays_expired_when_the_clock_goes_back(dated):
    key = make_key(dated, "enforcer", "--expires", "2040-06-01")
    with at(dated, "2040-05-31T23:00:00Z").serve() as server:
        assert statuses(server, key) == [200]
    for time in ["2040-06-01T00:00:00Z", "2040-05-31T23:30:00Z"]:
        with at(dated, time).serve() as server:
            for _ in range(2):
                problem = check_problem(server.get("checkpoint", key), 401)
                assert problem["detail"] == "the key expired at 2040-06-01T00:00:00Z"
    assert [entry["kind"] for entry in dated.entries()].count("expiry") == 1
    dated.run("verify")


def test_an_expired_key_is_renewed_only_with_a_new_expiry_and_a_new_secret(warrant):
    old = make_key(warrant, "enforcer", "--expires", "1ms")
    assert "--expires" in warrant.run("key", "rotate", "enforcer", expect=1).err
    new = rotate(warrant, "enforcer", "--expires", "never", "--overlap", "1h")
    with warrant.serve() as server:
        assert statuses(server, old, new) == [401, 200]
    warrant.run("verify")


def test_a_key_has_at_most_two_secrets_and_revocation_ends_both(warrant):
    first = warrant.key("enforcer")
    with warrant.serve() as server:
        assert statuses(server, first) == [200]
        second = rotate(warrant, "enforcer")
        assert statuses(server, first, second) == [401, 200]
        assert "was rotated" in server.get("checkpoint", first).json["detail"]
        third = rotate(warrant, "enforcer", "--overlap", "1h")
        assert statuses(server, first, second, third) == [401, 200, 200]
        fourth = rotate(warrant, "enforcer", "--overlap", "1h")
        assert statuses(server, second, third, fourth) == [401, 200, 200]
        warrant.run("key", "revoke", "enforcer")
        assert statuses(server, third, fourth) == [401, 401]
        assert statuses(server, warrant.key("enforcer"), third, fourth) == [200, 401, 401]
    warrant.run("verify")


def test_an_overlap_ends(dated):
    old = dated.key("enforcer")
    new = rotate(at(dated, "2040-01-01T00:00:00Z"), "enforcer", "--overlap", "1h")
    for time, expected in [("00:55", [200, 200]), ("01:05", [401, 200])]:
        with at(dated, f"2040-01-01T{time}:00Z").serve() as server:
            assert statuses(server, old, new) == expected


def test_rotation_keeps_a_key_s_budget_warrants_repeats_and_terms(blank):
    budget = "budgets: {own: {tools: ['*'], per: key, window: 1h, count: 1, over: block}}"
    warrant = blank.apply(REFUNDS + budget)
    old = make_key(warrant, "agent", "--expires", "30d", "--rate", "50/h")
    before = warrant.run("key", "list", "--json").json
    once = {"Idempotency-Key": "k"}
    with warrant.serve() as server:
        decision = server.post("admissions", old, refund(), headers=once).json
        new = rotate(warrant, "agent")
        assert server.post("admissions", new, refund(), headers=once).json["replayed"]
        assert server.post("admissions", new, refund(81)).json["decision"] == "block"
        spending = {"warrant": decision["warrant"], "action": decision["granted"]}
        assert server.post("redemptions", new, spending).json["redeemed"]
    assert before.items() <= warrant.run("key", "list", "--json").json.items()


def test_rotation_does_not_let_a_key_approve_what_it_proposed(warrant):
    old = warrant.key("admin")
    with warrant.serve() as server:
        review = server.post("admissions", old, refund(2400)).json["reviewId"]
        new = server.post("keys/admin/rotate", old).json["key"]
        check_problem(server.post(f"reviews/{review}/approve", new), 403)


def test_a_repeated_rotation_gives_the_same_secret(warrant):
    warrant.key("agent")
    assert len({rotate(warrant, "agent", "--idempotency-key", "k") for _ in range(2)}) == 1
    assert "0 to 90d" in warrant.run("key", "rotate", "agent", "--overlap", "91d", expect=2).err
    assert "no live key" in warrant.run("key", "rotate", "nobody", expect=1).err


def test_a_rate_is_exact_and_is_one_key_s_on_one_server(warrant):
    key = make_key(warrant, "agent", "--rate", "20/h")
    sibling = make_key(warrant, "enforcer", "--rate", "20/h")
    namesake = make_key(as_tenant(warrant, "other").apply(), "agent", "--rate", "20/h")
    with warrant.serve() as server, warrant.serve() as second, ThreadPoolExecutor(8) as pool:
        first = server.post("admissions", key, refund())
        assert first.headers["RateLimit-Policy"] == '"requests";q=20;w=3600'
        assert first.headers["RateLimit"] == '"requests";r=19;t=3600'
        answers = pool.map(lambda _: statuses(server, key)[0], range(40))
        assert sorted(answers) == [200] * 19 + [429] * 21

        response = server.get("checkpoint", key)
        problem = check_problem(response, 429)
        assert problem["code"] == "rate-limited" and "20/h" in problem["detail"]
        assert 3000 < int(response.headers["Retry-After"]) == problem["retryAfter"] <= 3600
        assert statuses(server, rotate(warrant, "agent", "--overlap", "1h")) == [429]
        assert statuses(server, sibling, namesake) + statuses(second, key) == [200] * 3
    assert warrant.run("usage", "--json").json["decisions"] == 22


def test_a_rate_starts_again_after_its_window(warrant):
    key = make_key(warrant, "enforcer", "--rate", "1/2s")
    with warrant.serve() as server:
        for status in [429, 200]:
            eventually(lambda status=status: server.get("checkpoint", key).status == status)


def test_past_its_rate_a_key_can_still_report_wait_and_stop_things(warrant):
    decision, held = warrant.decide(refund()), warrant.decide(refund(2400))["reviewId"]
    admin, door = (make_key(warrant, role, "--rate", "2/h") for role in ("admin", "enforcer"))
    receipt = {"id": decision["id"], "status": "unknown"}
    with warrant.serve() as server:
        assert statuses(server, *[admin, door] * 3) == [200] * 4 + [429] * 2
        reports = [server.post("receipts", key, receipt).status for key in [admin, door] * 3]
        assert [status == 429 for status in reports] == [False] * 4 + [True, False]
        assert server.get(f"reviews/{held}", admin).json["status"] == "pending"
        assert server.post("holds", admin, {}).status == 200
        assert server.post("keys/enforcer/revoke", admin).json["revoked"]


def test_a_command_through_a_server_says_that_it_is_over_the_rate(warrant):
    key = make_key(warrant, "enforcer", "--rate", "1/h")
    with warrant.serve() as server:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        result = warrant.run("decide", stdin=json.dumps([refund()] * 2), env=remote, expect=1)
    assert "over its rate of 1/h; try again in" in result.err


@pytest.mark.parametrize("then_revoked", [False, True])
def test_a_restore_does_not_bring_back_a_secret_that_was_rotated_away(warrant, then_revoked):
    warrant.key("agent")
    warrant.key("enforcer")
    warrant.run("backup", "early.backup")
    rotate(warrant, "agent")
    if then_revoked:
        warrant.run("key", "revoke", "agent")
    report = warrant.run("restore", "early.backup", "--replace", "--json").json
    assert (report["revokedKeys"], report["liveKeys"]) == (["agent"], ["enforcer"])
