"""
Makes the fixture of a new format, with the release binary: `PYTHONPATH=tests python THIS FOLDER`.

A fixture is made once and never again, since its worth is that an older binary wrote it.
"""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

from support.every_kind import record_every_kind
from support.product import RELEASE, Warrant, refund

POLICY = """\
version: 1
tools:
  issue_refund:
    limits: [{amount: 1000 USD, over: review}]
  send_mail: {}
budgets:
  daily: {tools: [issue_refund], per: actor, window: 24h, amount: 4000 USD, over: block}
"""


def leave_work_unfinished(warrant):
    """What a later build must pick up where this one stopped."""
    keys = {role: warrant.key(role, f"fixture-{role}") for role in ("enforcer", "reviewer")}
    keys["revoked"] = warrant.key("admin", "fixture-revoked")
    warrant.run("key", "revoke", "fixture-revoked")
    warrant.run("hold", "add", "--tool", "send_mail")

    spent = warrant.decide(refund(100, actor="späť-1"), "--idempotency-key", "fixture")
    assert warrant.redeem(spent)["redeemed"]
    approved = warrant.decide(refund(2000, actor="späť-1"))
    warrant.run("review", "approve", approved["reviewId"])
    return {
        "keys": keys,
        "spent": spent,
        "unspent": warrant.decide(refund("50.25", actor="späť-1")),
        "approved": approved,
        "waiting": warrant.decide(refund(1500, actor="späť-1")),
    }


def make(folder):
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        warrant = Warrant(scratch, RELEASE, store="sqlite").apply()
        first = {"verifier": warrant.pubkey(), "checkpoint": warrant.run("checkpoint").out}
        record_every_kind(warrant, POLICY)
        facts = {
            "first": first,
            **leave_work_unfinished(warrant),
            "time": warrant.entries()[-1]["time"],
            "verifiers": warrant.pubkey(),
            "checkpoint": warrant.run("checkpoint").out,
            "exportDigest": hashlib.sha256(warrant.run("export").out.encode()).hexdigest(),
        }
        for name in ("default.db", "secret"):
            shutil.copyfile(warrant.state / name, folder / name)
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    make(Path(sys.argv[1]))
