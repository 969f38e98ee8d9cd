"""schemas/openapi.yaml against the table of operations, and against a real server."""

import re
import subprocess
import uuid

from openapi_spec_validator import validate
from support import schemas
from support.payouts import posting
from support.product import CHECKED, REFUNDS, ROOT, json_lines, refund

KEYED = {name: row for name, row in schemas.OPERATIONS.items() if row[1].startswith("/api/")}
HISTORY = """\
budgets:
  daily: {tools: [issue_refund], per: actor, window: 24h, amount: 9000 USD, count: 50}
autonomy:
  issue_refund: {start: suggest, per: actor, auto_after: 1, cooldown: 1h, sample: 100%}
guards: [loop]
rules: permit (principal, action, resource);
"""


def table():
    driver = CHECKED.parent / "tests" / "unit" / "drive_operations"
    return json_lines(subprocess.check_output([driver], text=True))


def test_the_document_is_valid_openapi():
    validate(schemas.OPENAPI, base_uri=(schemas.FOLDER / "openapi.yaml").as_uri())


def test_the_document_has_the_table_s_names_methods_routes_and_roles():
    documented = {}
    for name, (method, path, operation) in KEYED.items():
        for flag, selected in {None: name, **operation.get("x-flags", {})}.items():
            assert flag is None or flag in [row.get("name") for row in operation["parameters"]]
            documented[selected] = {
                "name": selected,
                "method": method,
                "path": path,
                "flag": flag,
                "roles": operation["x-roles"],
            }
    assert documented == {row["name"]: row for row in table()}


def test_the_document_has_the_product_s_version(blank):
    assert blank.run("--version").out.split()[1] == schemas.OPENAPI["info"]["version"]


def test_the_docs_list_every_operation():
    http = (ROOT / "docs" / "http.md").read_text()
    c_api = (ROOT / "docs" / "c-api.md").read_text()
    for row in table():
        route = re.sub(r"\{(\w+)\}", lambda member: member[1].upper(), row["path"])
        assert f"`{row['method']} {route.removeprefix('/api/v1')}`" in http
        assert f"`{row['name']}`" in c_api


def test_every_operation_takes_and_gives_what_the_document_says(warrant):
    key = warrant.key("admin")
    called = set()

    def call(name, /, body=None, query="", **members):
        """Each call is made twice, to see the answer to a repeat too."""
        method, path, _ = KEYED[name]
        headers = {"Idempotency-Key": str(uuid.uuid4())}
        if body is not None:
            schemas.check_request(name, body)
        for _ in range(2):
            response = server.request(method, path.format(**members) + query, key, body, headers)
            schemas.check_answer(name, response)
        called.add(name)
        return response

    with warrant.serve() as server:
        early = call("checkpoint").text
        narrowed, admitted, blocked = (call("decide", refund(n)).json for n in (380, 80, 9500))
        call("decide", refund(70), "?redeem=true")
        call("redeem", {"warrant": narrowed["warrant"], "action": narrowed["granted"]})
        call("cancel", {"id": admitted["id"]})
        call("receipt", {"id": narrowed["id"], "status": "succeeded", "note": "re_1"})
        call("receipt", {"id": blocked["id"], "status": "unknown", "action": refund(9500)})
        call("erase", {"id": admitted["id"]})
        assert call("erasure-search", {"recipient": "support-1"}).json["matches"]
        call("erasure-sweep", {"olderThan": "90d"})
        call("key-create", {"name": "fleet", "role": "agent", "actor": "support-*"})
        call("key-rotate", {"overlap": "1h", "expires": "90d", "rate": "600/m"}, name="fleet")
        call("key-list")
        for report in ("usage", "usage-csv", "usage-by-key"):
            call(report, query="?month=current")
        call("key-revoke", name="fleet")
        call("policy-apply", {"text": REFUNDS + HISTORY, "name": "refunds.yaml"})
        held = [warrant.decide(refund(n))["reviewId"] for n in (10, 20, 2400)]
        assert "next" in call("review-list", query="?limit=2").json
        call("review-approve", {"note": "Fine"}, id=held[0])
        call("review-reject", {"note": "No"}, id=held[1])
        call("review-approve", {"amount": 100}, id=held[2])
        assert call("review-show", query="?wait=1", id=held[2]).json["status"] == "approved"
        call("decide", refund(2400))
        asked = warrant.decide(refund(30, facts={"host": "claude"}))
        call("review-host-approve", id=asked["reviewId"])
        for text in ("Refunds an order", "Refunds anything"):
            pin = call("tool-pin", {"tool": "issue_refund", "definition": {"description": text}})
        call("tool-list")
        call("tool-accept", id=pin.json["id"])
        call("autonomy-set", {"category": "issue_refund", "actor": "support-1", "level": "auto"})
        call("decide", refund(5))
        hold = call("hold-add", {"tool": "issue_*", "note": "Incident"}).json
        call("hold-list")
        call("status")
        for view in ("overview", "inbox", "autonomy-list", "search"):
            call(view)
        call("story", id=narrowed["id"])
        call("policy-get", id=call("policy-list").json["policies"][0]["id"])
        call("hold-lift", {"note": "Over"}, id=hold["id"])
        call("policy-apply", {"text": warrant.run("reconcile", "policy").out})
        assert call("posting-add", posting()).json["status"] == "posted"
        call("posting-list")
        report = {"currency": "INR", "amount": "0", "verdicts": [], "actions": [], "payouts": []}
        call("reconciliation-show", id=call("reconciliation-add", report).json["id"])
        call("reconciliation-list")
        call("policy-apply", {"text": REFUNDS + HISTORY})
        bundle = call("policy-bundle", {"validFor": "1h"}).json
        call("policy-apply", {"text": REFUNDS})
        call("rollout-status")
        digest = call("rollout-start", {"bundle": bundle, "note": "From staging"}).json["digest"]
        call("decide", refund(6))
        call("rollout-advance", {"digest": digest, "actors": ["support-*"]})
        call("rollout-status")
        call("rollout-advance", {"digest": digest})
        call("rollout-back", {"digest": digest})
        call("policy-apply", {"text": REFUNDS})
        call("signers-set", {"signers": [bundle["signer"]]})
        call("signers-list")
        call("pubkey-rotate", {"note": "Yearly"})
        call("pubkey-list")
        assert call("consistency", query="?from=3").json["proof"]
        call("packet", {"tool": "issue_*", "payloads": True})
        call("policy-show")
        call("identity")
        assert call("backtest", {"text": REFUNDS, "since": "1d"}).json["looser"]["examples"]
        call("decide", refund(7, action="wire"))
        suggested = call("suggest", query="?since=1d").json["suggestions"]
        call("suggestion-accept", {"note": "Yes"}, id=suggested[0]["id"])
        call("suggestion-dismiss", id=suggested[-1]["id"])
        call("candidate")
        assert call("questions", query="?limit=3").json["questions"]
        assert call("drift", query="?recent=1h").json["findings"]
        call("pubkey")
        call("export")
        call("replay")
        call("prove", id=narrowed["id"])
        assert "next" in call("log", query="?limit=2&order=newest").json
        for entry in call("log").json["entries"]:
            call("explain", id=entry["id"])
        assert call("verify", {"checkpoint": early}).json["ok"]
        assert not call("verify", {"checkpoint": "not a note"}).json["ok"]
        outside = {"id": "d_999", "status": "succeeded", "provider": "acme"}
        call("correlate", {"grace": "1h", "receipts": [outside]})
    assert called == set(KEYED)
