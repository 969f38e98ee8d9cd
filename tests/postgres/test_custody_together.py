"""Rotations, erasure, a quota, a restore and moves, one after another on one ledger."""

from custody.sites import audit, resume
from support.product import REFUNDS, Warrant, refund

POLICY = (
    REFUNDS
    + "budgets: {daily: {tools: [issue_refund], per: key, window: 24h, amount: 200 USD, "
    + "over: block}}\n"
)
ONCE = {"Idempotency-Key": "once"}


def rotate_key(warrant, name):
    return warrant.run("key", "rotate", name, "--overlap", "1h", "--json").json["key"]


def test_each_step_keeps_what_the_others_restricted(tmp_path, url):
    warrant = Warrant(tmp_path, store="sqlite").apply(POLICY)
    pinned, oldest = warrant.pubkey(), warrant.key("agent", "kept", "*")
    warrant.key("agent", "leaked", "*")
    warrant.run("tenant", "quota", "default", "--monthly", "3")
    with warrant.serve() as server:
        private = refund(150, recipient="ada@example.org")
        first = server.post("admissions", oldest, private, headers=ONCE).json
    kept, leaked = rotate_key(warrant, "kept"), rotate_key(warrant, "leaked")
    warrant.run("pubkey", "rotate")
    warrant.run("backup", "b")

    warrant.run("migrate", "--to", url)
    warrant.env["WARRANT_DATABASE"] = url
    warrant.run("pubkey", "rotate", "--overlap", "0")
    warrant.run("erase", "--recipient", "ada@example.org")
    rotate_key(warrant, "leaked")
    with warrant.serve() as server:
        again = server.post("admissions", kept, private, headers=ONCE).json
    assert again["warrant"] == first["warrant"]
    assert warrant.redeem(first)["redeemed"]
    latest = warrant.pubkey()

    resume(warrant, "b", "--replace")
    warrant.run("migrate", "--to", "sqlite")
    warrant.env["WARRANT_DATABASE"] = ""
    assert warrant.pubkey() == latest
    assert b"ada@example.org" not in warrant.stored_bytes()
    assert warrant.redeem(first)["reasonCodes"] == ["void"]
    with warrant.serve() as server:
        assert server.post("admissions", leaked, refund(1)).status == 401
        assert server.post("admissions", kept, private, headers=ONCE).status == 409
        assert server.post("admissions", kept, refund(51)).json["reasonCodes"] == ["over-budget"]
        assert server.post("admissions", oldest, refund(50)).json["allowed"]
        assert server.post("admissions", kept, refund(1)).status == 429
    audit(warrant)
    warrant.run("verify", "--checkpoint", warrant.write("warrant", first["warrant"]))
    export = warrant.write("export", warrant.run("export").out)
    for key in (pinned, latest):
        warrant.run("verify", "--export", export, "--key", key)
