"""What each page takes for granted, and what its placeholders stand for.

A page that has no walk is typed as it is. After a walk returns, the rest of its page is typed.
"""

import json
import re
import shutil
import threading
from http.server import HTTPServer

from imports.moving import lines
from notify.receivers import Receiver
from reconcile.test_razorpay import KEY, SOUND, Gateway
from support.product import ROOT, json_lines, postgres, refund
from support.shared import shared_path

WALKS = {}

# setl_1 is ord_4. setl_2 is ord_5 and ord_8, or else ord_6 and ord_9.
TIED_ORDERS = """\
order_id,captured_on,gross_paise,method
ord_4,2026-05-04,70011,upi
ord_7,2026-05-04,70011,upi
ord_5,2026-05-13,10007,upi
ord_8,2026-05-13,40003,upi
ord_6,2026-05-13,20009,upi
ord_9,2026-05-13,30001,upi
"""
TIED_SETTLEMENTS = """\
settlement_id,settled_on,net_paise
setl_1,2026-05-06,70011
setl_2,2026-05-15,50010
"""


def walk(*pages):
    def register(function):
        WALKS.update(dict.fromkeys(pages, function))
        return function

    return register


def decide(reader, proposal, status=0):
    reader.run(f"echo '{json.dumps(proposal)}' | warrant decide", status)


@walk("docs/console.md", "docs/monitoring.md")
def with_a_ledger(reader):
    reader.run("warrant init")


@walk("docs/start.md", "docs/authzen.md")
def with_the_page_s_policy(reader):
    reader.save("warrant.yaml", reader.page.texts("yaml")[0])


@walk("docs/deployment.md", "docs/tenants.md")
def with_a_policy_file(reader):
    reader.run("cp examples/service/warrant.yaml .")


@walk("man/warrant.md")
def manual_page(reader):
    reader.save("proposal.json", json.dumps(refund()))


@walk("docs/autonomy.md")
def autonomy(reader):
    reader.save("warrant.yaml", "version: 1\n" + reader.page.texts("yaml")[0])
    reader.run("warrant policy apply warrant.yaml")


@walk("docs/backup.md")
def backup(reader):
    reader.run("warrant init")
    reader.until("warrant hold lift")
    reader.fill("h_5121", re.search(r"h_\d+", reader.printed)[0])


@walk("docs/browse.md")
def browse(reader):
    reader.start("warrant browse demo --serve --listen 127.0.0.1:3000")
    reader.fill("OPENAI_API_KEY=...", "OPENAI_API_KEY=")
    reader.fill("localhost:3000", "127.0.0.1:3000")
    reader.fill("https://HOST/v1", "http://127.0.0.1:3000/v1 --settle 30s")
    reader.until("warrant browse http")
    # With no terminal to ask at, the policy must admit the steps.
    reader.run("""echo '{version: 1, tools: {"*": {}}}' | warrant policy apply -""")


@walk("docs/browse-pages.md")
def browse_pages(reader):
    reader.save(
        "index.html", "<!doctype html><title>Tickets</title>" + reader.page.texts("html")[0]
    )
    reader.start("python3 -u -m http.server --bind 127.0.0.1 3000")
    reader.fill("localhost:3000/", "127.0.0.1:3000/ --settle 30s")


@walk("docs/doctor.md")
def doctor(reader):
    reader.run("warrant init && echo 'review_ttl: 1h' >> warrant.yaml")


@walk("docs/draft.md")
def draft(reader):
    shutil.copy(ROOT / "tests/foundry/payments.yaml", reader.folder / "openapi.yaml")


@walk("docs/erasure.md")
def erasure(reader):
    reader.run("warrant init")
    for members in ({}, {"recipient": "ada@example.org"}, {"target": "order:987"}):
        decide(reader, refund(**members))
    reader.fill("d_1041", "d_2")
    reader.finish()
    assert len(reader.run("warrant log --json --kind erasure").splitlines()) == 3


@walk("docs/evidence.md")
def evidence(reader):
    reader.run("warrant init && VKEY=$(warrant pubkey)")
    decide(reader, [refund(), refund()])
    reader.fill("d_41 d_57", "d_2 d_3")
    reader.fill("--since 2026-12-01 --until 2026-12-31", "--since 2001-01-01 --until 2099-12-31")


@walk("docs/hooks.md")
def hooks(reader):
    reader.save("Makefile", "deploy:\n\t@echo Deployed\n")
    reader.run("git init --quiet")
    reader.until("warrant run --wait")
    held = reader.run("warrant run -- make deploy", 125)
    reader.run("warrant review approve " + re.search(r"\br_\d+", held)[0])
    reader.finish()
    assert "Deployed" in reader.printed


@walk("docs/import.md")
def guardian(reader):
    samples = shared_path("data", "guardian")
    for name in ("policy.json", "ledger.jsonl"):
        shutil.copy(samples / name, reader.folder)
    receipts = json_lines((samples / "receipts.jsonl").read_text())
    reader.save("receipts.jsonl", lines(each for each in receipts if each["receipt_id"] == "ok"))


@walk("docs/ledger.md")
def ledger(reader):
    reader.run("warrant init")
    reader.until("warrant checkpoint")
    reader.export(VKEY=reader.printed.strip())


@walk("docs/mcp.md")
def mcp(reader):
    reader.until("warrant review list")
    decide(reader, {"actor": "assistant", "action": "write_file"}, 4)
    reader.fill("r_16", "r_2")

    # Two listings, as a gateway would report them.
    reader.until("warrant tool list")
    reader.run("KEY=$(warrant key create --role enforcer --name gateway)")
    reader.start("warrant serve")
    for description in ("Writes a file", "Writes a file, and mails it"):
        pin = json.dumps({"tool": "write_file", "definition": {"description": description}})
        authorized = 'curl -sf -H "Authorization: Bearer $KEY"'
        reader.run(f"{authorized} http://127.0.0.1:8470/api/v1/tools -d '{pin}'")
    reader.fill("e_31", "$(warrant log --json --kind drift | jq -r .id)")


@walk("docs/notifications.md")
def notifications(reader):
    receiver = Receiver()
    reader.stack.callback(receiver.close)
    reader.run("warrant init")
    reader.export(RECEIVER=receiver.origin)
    reader.fill("https://example.com", "$RECEIVER")
    reader.fill("https://hooks.slack.com/services/...", "$RECEIVER/slack")
    reader.finish()
    assert {message.path for message in receiver.messages} == {"/hooks/warrant", "/slack"}


@walk("docs/postgres.md")
def several_nodes(reader):
    server = postgres().shared()
    reader.export(URL=server.url_for(reader.folder))
    reader.fill("postgresql://warrant@db.example.com/warrant", '"$URL"')

    reader.until("install -d")
    reader.run("mkdir node && cd node")
    reader.fill("/path/to/the/copy", "../.warrant")

    reader.until("warrant migrate")
    reader.run("unset WARRANT_DATABASE && mkdir ../moving && cd ../moving && warrant init")
    reader.export(URL=server.url_for(reader.folder / "moving"))


@walk("docs/probe.md")
def probe(reader):
    reader.fill("--action refund.json", "--action refund.json --yes")


@walk("docs/reconcile.md")
def reconcile(reader):
    reader.fill("--seed 1", "--seed 1 --payouts 25 --days 9")  # a tenth of the work
    reader.save("orders.csv", TIED_ORDERS)
    reader.save("settlements.csv", TIED_SETTLEMENTS)


@walk("docs/reconcile-files.md")
def razorpay(reader):
    server = reader.stack.enter_context(HTTPServer(("127.0.0.1", 0), Gateway))
    server.requests, server.statuses, server.page_size, server.items = [], [], 1000, SOUND
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    reader.stack.callback(server.shutdown)
    reader.export(RAZORPAY_BASE_URL=f"http://127.0.0.1:{server.server_port}")
    for name, value in KEY.items():
        reader.fill(f"{name}=...", f"{name}={value}")


@walk("docs/reconcile-posting.md")
def posting(reader):
    reader.run("warrant reconcile generate --out last-quarter --seed 2")
    reader.run("warrant reconcile generate --out shop --payouts 25 --days 9 && cp shop/*.csv .")
    reader.finish()
    assert "setl_" in (reader.folder / "payouts.journal").read_text()


@walk("docs/reviews.md")
def reviews(reader):
    reader.save("refund.json", json.dumps(refund(900)))
    reader.run("warrant init && warrant decide refund.json", 4)
    reader.fill("r_7", "r_2")
    reader.until("warrant hold lift")
    reader.fill("h_31", re.search(r"h_\d+", reader.printed)[0])


@walk("docs/rollout.md")
def rollout(reader):
    reader.run("warrant init && cp examples/service/warrant.yaml candidate.yaml")
    reader.until("warrant rollout status")
    reader.fill("5b5b8c56c37279c9", re.search(r"[0-9a-f]{16}", reader.printed)[0])
    reader.until("warrant policy signers")
    reader.run("STAGING_VKEY=$(warrant pubkey) && export WARRANT_STATE=production")
    reader.run("warrant policy apply candidate.yaml")


@walk("docs/sdk.md")
def sdk(reader):
    reader.export(CHECKOUT=reader.folder)
    reader.run("mkdir own && cd own")


@walk("docs/witness.md")
def witness(reader):
    reader.run("warrant init")
    reader.start("warrant serve")
    reader.until("warrant pubkey")
    key = reader.printed.strip()
    reader.until("warrant witness")
    reader.export(WARRANT_KEY=key, VKEY=reader.printed.strip())
    reader.fill("https://warrant.example.com", "http://127.0.0.1:8470")
    reader.finish()
    assert (reader.folder / ".warrant-witness/checkpoint").exists()
