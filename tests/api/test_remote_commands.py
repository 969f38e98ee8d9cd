"""A command gives the same through --server as on local state."""

import json
import re
import shutil

import pytest
from support.product import REFUNDS, Warrant, json_lines, refund

# Times, and the hashes that depend on times or nonces.
VARYING = re.compile(
    r"\d{4}-\d\d-\d\d[T ][\d:.]+Z?"
    r"|[\w+/-]{43,}=*"
    r'|(?<="previous":")\w+|(?<=previous\\":\\")\w+|(?<="nonce":")\w+|(?<=nonce\\":\\")\w+'
)
PROPOSALS = [
    *(refund(value) for value in (80, 380, 2400, 9500, 0.1, 1e2, -0.0, "80.500", "lots")),
    refund(args={"text": "caf\xe9 \U0001f600", "big": 2**63 - 1, "half": 0.5, "none": None}),
]
TOOLS = f"""{REFUNDS}\
  card:
    fields: {{amount: pay.sum, currency: pay.unit, unit: minor}}
    limits: [{{amount: 250 USD, over: narrow}}]
  rows:
    limits: [{{arg: rows, max: 1000, over: narrow}}, {{arg: page.size, max: 10, over: narrow}}]
"""


@pytest.mark.slow
@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
def test_every_command_gives_the_same_through_a_server(warrant, form):
    key = warrant.key("admin")
    spent, cancelled = warrant.decide_all([refund(380), refund()])
    warrant.write("action.json", spent["granted"])
    warrant.write("all.json", PROPOSALS)
    warrant.write("bad.jsonl", f"{json.dumps(refund())}\n{json.dumps(refund(amont=1))}\n")
    warrant.write("outside.jsonl", {"id": "d_999", "status": "succeeded"})
    warrant.write("saved.txt", warrant.run("checkpoint").out)
    warrant.write("strict.yaml", REFUNDS.replace("250 USD", "10 USD"))
    twin = Warrant(shutil.copytree(warrant.folder, warrant.folder / "twin"))
    warrant.copy_state(twin.state)

    commands = [
        (1, "init"),
        (5, "decide", "all.json"),
        (5, "decide", "--redeem", "--idempotency-key", "k", "all.json"),
        (5, "decide", "--redeem", "--idempotency-key", "k", "all.json"),
        (1, "decide", "--idempotency-key", "k", "all.json"),
        (2, "decide", "--idempotency-key", " ", "all.json"),
        (2, "decide", "bad.jsonl"),
        (0, "redeem", "--warrant", spent["warrant"], "action.json"),
        (1, "redeem", "--warrant", spent["warrant"], "action.json"),
        (1, "redeem", "--warrant", "forged", "action.json"),
        (0, "cancel", cancelled["id"]),
        (1, "cancel", "d_999"),
        (0, "receipt", spent["id"], "--status", "SUCCEEDED", "--action", "action.json"),
        (2, "receipt", spent["id"], "--status", "fine"),
        (0, "erase", cancelled["id"]),
        (0, "explain", spent["id"]),
        (1, "explain", "e_1/proof"),
        (1, "explain", "a b?c#d%"),
        (0, "log", "--kind", "decision", "--actor", "support-*", "--last", "3"),
        (0, "key", "create", "--role", "agent", "--name", "caf\xe9 #1+%", "--actor", "a*"),
        (0, "key", "list"),
        (0, "key", "revoke", "caf\xe9 #1+%"),
        (1, "key", "revoke", "a/b"),
        (0, "policy", "apply", "strict.yaml"),
        (0, "policy", "show"),
        (0, "verify", "--checkpoint", "saved.txt"),
        (0, "replay"),
        (1, "correlate", "outside.jsonl"),
        (0, "pubkey"),
        (0, "checkpoint"),
        (0, "prove", spent["id"]),
    ]
    with twin.serve() as server:
        for status, *words in commands:
            local = warrant.run(*form, *words, expect=status)
            remote = twin.run(
                "--server", server.url, *form, *words, expect=status, env={"WARRANT_KEY": key}
            )
            assert steady(remote.out) == steady(local.out), words
            assert remote.err == local.err, words


def steady(text):
    """Without what varies, and without who called: a key's holder is not the operator."""
    text = re.sub(r'"by":"admin",| \[admin key admin\]', "", VARYING.sub("~", text))
    text = re.sub(r'"(idempotency|request)":"[\w~]+",', "", text)
    return text.replace('"role":"admin"', '"role":"operator"')


@pytest.mark.parametrize("mode", ["observe", "warn", "review", "enforce"])
def test_the_client_accepts_every_form_of_real_decision(blank, mode):
    blank.apply(f"mode: {mode}\n{TOOLS}")
    key = blank.key("enforcer")
    card = {"actor": "a", "action": "card", "args": {"pay": {"sum": 38000, "unit": "usd"}}}
    proposals = [
        *PROPOSALS,
        *(refund(value) for value in (1e18, 1e-7, [1.0], {"a": None}, None)),
        card,
        {**card, "amount": {"value": 380, "currency": "USD"}},
        {**card, "amount": {"currency": "USD"}},
        {"actor": "a", "action": "rows", "args": {"rows": "5000", "page": {"size": 99.5}}},
    ]

    def gist(decisions):
        return [(each["decision"], each["effect"], each.get("granted")) for each in decisions]

    local = blank.decide_all(proposals)
    with blank.serve() as server:
        blank.env.update(WARRANT_SERVER=server.url, WARRANT_KEY=key)
        remote = blank.decide_all(proposals)
        assert gist(remote) == gist(local)
        assert all(blank.redeem(each)["redeemed"] for each in remote if "warrant" in each)


def test_reads_of_one_ledger_are_the_same_to_the_byte(warrant):
    key = warrant.key("auditor")
    warrant.decide_all([refund(value) for value in range(1100)])
    with warrant.serve() as server:
        remote = {"WARRANT_SERVER": server.url + "/", "WARRANT_KEY": key}
        for words in [["export"], ["log", "--json"], ["checkpoint"], ["prove", "d_700"]]:
            assert warrant.run(*words, env=remote) == warrant.run(*words)
        assert len(json_lines(warrant.run("export", env=remote).out)) == 1104


def test_a_refused_key_or_a_stopped_server_exits_1(warrant):
    key = warrant.key("auditor")
    proposal = warrant.write("proposal.json", refund())
    with warrant.serve() as server:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        assert "may not call decide" in warrant.run("decide", proposal, env=remote, expect=1).err
    stopped = warrant.run("decide", proposal, env=remote, expect=1)
    assert server.url in stopped.err
    assert stopped.out == ""
