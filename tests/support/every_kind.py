"""A history with an entry of every kind."""

from support import payouts, schemas
from support.product import REFUNDS, refund


def record_every_kind(warrant, last_policy=REFUNDS):
    """Starts under REFUNDS, and ends under `last_policy` with no hold."""
    narrowed, admitted = warrant.decide_all([refund(380), refund()], "--idempotency-key", "k")
    warrant.redeem(narrowed)
    schemas.check("problem", warrant.redeem(narrowed, refund(1)))
    warrant.run("cancel", admitted["id"])
    warrant.run("receipt", narrowed["id"], "--status", "succeeded")
    warrant.run("erase", narrowed["id"])
    warrant.run("erase", "--older-than", "1ms")
    warrant.key("agent")
    brief = warrant.run("key", "rotate", "agent", "--expires", "1ms", "--rate", "9/m").out.strip()
    with warrant.serve() as server:
        assert server.get("checkpoint", brief).status == 401
    warrant.run("key", "revoke", "agent")
    warrant.run("tenant", "quota", "default", "--monthly", "1000")
    ladder = "autonomy: {issue_refund: {start: suggest, auto_after: 1, sample: 100%}}"
    warrant.apply(REFUNDS + ladder)
    warrant.run("review", "approve", warrant.decide(refund())["reviewId"])
    warrant.run("review", "reject", warrant.decide(refund(5))["id"])
    warrant.run("autonomy", "set", "issue_refund", "--level", "auto")
    warrant.run("hold", "lift", warrant.run("hold", "add", "--json").json["id"])
    key = warrant.key("enforcer")
    with warrant.serve() as server:
        for text in ("Refunds an order", "Refunds anything"):
            server.post("tools", key, {"tool": "issue_refund", "definition": {"description": text}})
    suggested = warrant.run("foundry", "suggest", "--json").lines
    warrant.run("foundry", "dismiss", suggested[0]["id"])
    warrant.run("rollout", "start", warrant.write("candidate.yaml", REFUNDS))
    warrant.decide(refund(6))
    warrant.run("rollout", "back")
    warrant.apply(payouts.OPEN_POLICY)
    payouts.post(warrant, payouts.many(1))
    warrant.run("pubkey", "rotate")
    warrant.run("hold", "lift", warrant.run("restore", "--in-place", "--json").json["hold"])
    warrant.apply(last_policy)
    warrant.run("policy", "signers", "--require", warrant.pubkey())
