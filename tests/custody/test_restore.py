"""A restore revives nothing that the backup has forgotten was spent."""

import json

import pytest
from custody.sites import audit, beside, restore, resume
from ledger.history import copy_of, verified
from support.product import REFUNDS, Warrant, refund

BUDGETED = (
    REFUNDS
    + "budgets: {daily: {tools: [issue_refund], per: actor, window: 24h, amount: 200 USD, "
    + "over: block}}\n"
)


def approved(warrant, proposal):
    review = warrant.decide(proposal)["reviewId"]
    warrant.run("review", "approve", review)
    return review


@pytest.fixture(params=["replace", "new-machine", "in-place"])
def go_back(request, warrant):
    """Call it to take a backup. That gives a function which restores it, and gives the ledger."""

    def take():
        if request.param == "in-place":
            target, arguments = copy_of(warrant, warrant.folder / "snapshot"), ["--in-place"]
        else:
            warrant.run("backup", "b")
            target = warrant if request.param == "replace" else beside(warrant)
            arguments = [warrant.folder / "b", *["--replace"] * (target is warrant)]
        return lambda: resume(target, *arguments) and target

    return take


def test_no_warrant_or_approval_outlives_a_restore(warrant, go_back):
    spent, cancelled, unspent = warrant.decide_all([refund()] * 3)
    used = approved(warrant, refund(2400))
    rejected = warrant.decide(refund(2500))["reviewId"]
    put_back = go_back()

    assert warrant.redeem(spent)["redeemed"]
    warrant.run("cancel", cancelled["id"])
    warrant.run("review", "reject", rejected)
    later = warrant.decide(refund(2400))
    assert warrant.redeem(later)["redeemed"]

    restored = put_back()
    for decision in (spent, cancelled, unspent):
        assert restored.redeem(decision)["reasonCodes"] == ["void"]
    assert restored.redeem(later)["reasonCodes"] == ["bad-warrant"]
    assert restored.run("review", "list", "--json").lines == []
    restored.run("review", "approve", rejected, expect=1)
    again = restored.decide(refund(2400))
    assert again["decision"] == "review" and again["reviewId"] != used

    restored.run("review", "approve", again["reviewId"])
    assert restored.redeem(restored.decide(refund(2400)))["redeemed"]
    audit(restored)


@pytest.mark.parametrize("mode", ["enforce", "observe"])
def test_a_restore_stops_everything_until_the_operator_lifts_its_hold(blank, mode):
    admin = blank.apply(f"{REFUNDS}mode: {mode}\n").key("admin")
    report = restore(blank, "--in-place")
    assert [entry["kind"] for entry in blank.entries()[-2:]] == ["restoration", "hold"]
    assert "warrant" not in blank.decide(refund())
    with blank.serve() as server:
        assert server.post(f"holds/{report['hold']}/lift", admin, {}).status == 403
        blank.run("hold", "lift", report["hold"])
        assert server.post("admissions", admin, refund()).json["allowed"]


def test_a_repeated_request_gets_no_yes_from_before_the_restore(warrant):
    key = warrant.key("enforcer")
    spent = warrant.decide(refund())
    requests = [
        ("admissions", refund()),
        ("admissions?redeem=true", refund()),
        ("redemptions", {"warrant": spent["warrant"], "action": spent["granted"]}),
        ("admissions", refund(9500)),
    ]

    def statuses(server):
        return [
            server.post(route, key, body, headers={"Idempotency-Key": f"k{number}"}).status
            for number, (route, body) in enumerate(requests)
        ]

    with warrant.serve() as server:
        assert statuses(server) == [200, 200, 200, 200]
        resume(warrant, "--in-place")
        assert statuses(server) == [409, 409, 409, 200]


def test_a_voided_warrant_stays_charged_and_cannot_be_cancelled_for_its_amount(blank):
    decision = blank.apply(BUDGETED).decide(refund(150))
    blank.run("backup", "b")
    resume(blank, "b", "--replace")
    blank.run("cancel", decision["id"], expect=1)
    assert blank.decide(refund(51))["reasonCodes"] == ["over-budget"]
    assert blank.decide(refund(50))["allowed"]


def test_a_replaced_ledger_is_kept_and_its_restrictions_are_repeated(warrant):
    leaked, sound = warrant.key("agent", "leaked", "*"), warrant.key("agent", "sound", "*")
    private = warrant.decide(refund(recipient="ada@example.org"))
    warrant.run("backup", "b")
    warrant.run("key", "revoke", "leaked")
    warrant.run("erase", private["id"])
    warrant.run("hold", "add", "--actor", "rogue")
    warrant.run("hold", "lift", warrant.run("hold", "add", "--json").json["id"])
    warrant.decide_all([refund(80), refund(380), refund(9500)])
    before = warrant.run("checkpoint").out

    assert "--replace" in warrant.run("restore", "b", expect=1).err
    trial = restore(warrant, "b", "--dry-run")
    assert warrant.run("checkpoint").out == before
    report = resume(warrant, "b", "--replace")
    assert trial["lost"] == report["lost"]
    assert report["lost"] == {
        "from": 5,
        "entries": 8,
        "kinds": {"revocation": 1, "erasure": 1, "hold": 2, "release": 1, "decision": 3},
        "grants": 2,
        "amounts": {"USD": "330"},
    }
    assert (report["revokedKeys"], report["liveKeys"]) == (["leaked"], ["sound"])
    assert "ada@example.org" not in warrant.run("export").out
    assert not warrant.places_holding("ada@example.org")
    with warrant.serve() as server:
        assert server.post("admissions", leaked, refund()).status == 401
        assert server.post("admissions", sound, refund()).json["allowed"]
        assert not server.post("admissions", sound, refund(actor="rogue")).json["allowed"]
    audit(warrant)

    resume(warrant, report["replaced"], "--replace")
    verified(warrant, "--checkpoint", warrant.write("before", before))


def test_every_key_can_be_revoked_with_the_restore(warrant):
    key = warrant.key("admin")
    assert resume(warrant, "--in-place", "--revoke-keys")["revokedKeys"] == ["admin"]
    with warrant.serve() as server:
        assert server.get("checkpoint", key).status == 401


def test_a_server_that_saw_the_lost_entries_gives_no_warrant_until_it_is_restarted(warrant):
    key = warrant.key("enforcer")
    warrant.run("backup", "b")
    with warrant.serve() as server:
        for _ in range(5):
            assert server.post("admissions", key, refund()).json["allowed"]
        resume(warrant, "b", "--replace")
        assert server.post("admissions", key, refund()).status == 503
        warrant.decide_all([refund()] * 10)
        assert server.post("admissions", key, refund()).status == 503
    with warrant.serve() as server:
        assert server.post("admissions", key, refund()).json["allowed"]


def test_a_restore_needs_the_ledgers_own_secret(warrant, tmp_path):
    warrant.run("backup", "b")
    stranger = Warrant(tmp_path / "stranger")
    assert "secret is missing" in stranger.run("restore", tmp_path / "b", expect=1).err
    assert not stranger.state.exists()
    refused = stranger.apply().run("restore", tmp_path / "b", "--replace", expect=1)
    assert "another secret" in refused.err
    assert stranger.size() == 2


def test_a_restore_touches_one_tenant_and_makes_no_twin_of_another(warrant):
    warrant.run("policy", "apply", "policy.yaml", "--tenant", "acme")
    decision = warrant.decide(refund())
    warrant.run("backup", "b", "--tenant", "acme")
    assert "--tenant acme" in warrant.run("restore", "b", "--replace", expect=1).err
    restore(warrant, "b", "--replace", "--tenant", "acme")
    assert warrant.redeem(decision)["redeemed"]
    warrant.run("decide", "--tenant", "acme", stdin=json.dumps(refund()), expect=5)


@pytest.mark.parametrize(
    "arguments", [[], ["b", "--in-place"], ["--in-place", "--dry-run"], ["absent"], ["."]]
)
def test_bad_usage_changes_nothing(warrant, arguments):
    assert warrant.run("restore", *arguments, expect=2).err
    assert warrant.size() == 2


def test_the_operator_is_told_to_repeat_a_suspension_and_a_quota(warrant):
    duties = warrant.run("restore", "--in-place").out
    assert "suspensions" in duties and "quotas" in duties
