"""
A ledger that an earlier build wrote opens whole in this one. Never make the fixture again to pass.

Its secret and keys guard nothing else.
"""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from support import clock
from support.product import RELEASE, STORE, Warrant, refund

FIXTURE = Path(__file__).parent / "1"
FACTS = json.loads((FIXTURE / "facts.json").read_text())


def proposal(value):
    return refund(value, actor="späť-1")


@pytest.fixture
def old(tmp_path):
    """A copy of the fixture, on the store under test, just after its last entry."""
    copy = Warrant(tmp_path, RELEASE, clock.at(FACTS["time"]), store="sqlite")
    copy.state.mkdir(mode=0o700)
    for name in ("default.db", "secret"):
        shutil.copyfile(FIXTURE / name, copy.state / name)
        (copy.state / name).chmod(0o600)
    if STORE == "sqlite":
        return copy
    moved = Warrant(tmp_path, RELEASE, clock.at(FACTS["time"]))
    copy.run("migrate", "--to", moved.url)
    return moved


def test_it_verifies_against_the_checkpoints_that_were_kept(old):
    for checkpoint in (FACTS["first"]["checkpoint"], FACTS["checkpoint"]):
        old.run("verify", "--checkpoint", old.write("kept.txt", checkpoint))


def test_every_entry_and_payload_is_as_it_was(old):
    export = old.run("export").out
    assert hashlib.sha256(export.encode()).hexdigest() == FACTS["exportDigest"]
    old.run("verify", "--export", old.write("export.jsonl", export), "--key", FACTS["verifiers"])


def test_every_decision_replays(old):
    report = old.run("replay", "--json").json
    assert (report["decisions"], report["matched"], report["erased"]) == (10, 8, 2)


def test_its_warrants_are_still_good_once(old):
    assert old.redeem(FACTS["spent"])["reasonCodes"] == ["already-redeemed"]
    assert old.redeem(FACTS["unspent"])["redeemed"]
    assert old.redeem(FACTS["unspent"])["reasonCodes"] == ["already-redeemed"]


def test_a_retry_gets_the_first_answer(old):
    assert old.decide(proposal(100), "--idempotency-key", "fixture")["id"] == FACTS["spent"]["id"]


def test_its_approval_review_budget_and_hold_stand(old):
    assert old.decide(proposal(2000))["decision"] == "admit"
    assert old.decide(proposal(2000))["decision"] != "admit"
    old.run("review", "approve", FACTS["waiting"]["reviewId"])
    assert old.decide(proposal(1500))["decision"] == "admit"

    # 3,650.25 of 4,000 are now spent.
    assert old.decide(proposal("249.75"))["decision"] == "admit"
    assert "over-budget" in old.decide(proposal("100.01"))["reasonCodes"]
    assert old.decide(proposal(100))["decision"] == "admit"

    assert "hold" in old.decide({"actor": "a", "action": "send_mail"})["reasonCodes"]
    old.run("verify", "--checkpoint", old.write("kept.txt", FACTS["checkpoint"]))


def test_its_keys_keep_their_roles(old):
    with old.serve() as server:
        statuses = {
            name: server.post("admissions", key, proposal(1)).status
            for name, key in FACTS["keys"].items()
        }
    assert statuses == {"enforcer": 200, "reviewer": 403, "revoked": 401}
