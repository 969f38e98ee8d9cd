"""For each row of the table in docs/limits.md: how to send input of size n, and the refusal."""

import itertools
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from notify.receivers import SECRET
from proxy.rig import HEAD
from serve.serving import PEM, Authority
from support.product import refund

from ..inspect import evm

POLICY = f"""\
version: 1
currencies: {{USDC: 6}}
tools:
  free: {{}}
  issue_refund: {{limits: [{{amount: 250 USD}}]}}
  mail: {{fields: {{recipient: to}}}}
  pay: {{fields: {{recipient: to}}, guards: {{duplicate_payment: {{}}}}}}
  shell: {{shell: line}}
  query: {{guards: {{sql: {{tables: ["*"]}}}}}}
  sign:
    guards:
      chain:
        chains: [{evm.BASE}]
        assets: [{{currency: USDC, chain: {evm.BASE}, address: "{evm.USDC}", decimals: 6}}]
        allow: ["{evm.SUPPLIER}"]
        accounts: ["{evm.SAFE}"]
"""

ORDERS = "order_id,captured_on,gross_paise,method\n"
ORDER = "o,2026-05-04,1,upi\n"


@dataclass
class Case:
    send: Callable  # takes the rig and a size, and returns all that was said
    refusal: str  # a pattern
    exact: bool = True  # whether input at the limit is sent too, and must not get the refusal
    far: int | None = None  # a size far past the limit, if not ten times it; 0 for none


def names(count, prefix="n"):
    return [f"{prefix}{number}" for number in range(count)]


def nested(depth):
    return "[" * depth + "]" * depth


def sized(template, size):
    """The template, with its PAD grown until the whole has this size."""
    return template.replace("PAD", "a" * (size - len(template) + len("PAD")))


def proposal(tool, **args):
    return {"actor": "a", "action": tool, "args": args}


def decided(make, refusal, **options):
    return Case(lambda rig, n: rig.post("admissions", make(n)), refusal, **options)


def shell(make, **options):
    return decided(lambda n: proposal("shell", line=make(n)), "shell-unclear", **options)


def sql(make, **options):
    return decided(lambda n: proposal("query", sql=make(n)), "sql-unreadable", **options)


def amount(make):
    return decided(lambda n: refund(make(n)), "amount-malformed")


def calldata(make, **options):
    def transaction(n):
        return proposal("sign", **evm.transaction(evm.SAFE, make(n)))

    return decided(transaction, "chain-undecoded", **options)


def calls_within_calls(depth):
    data = evm.safe_execute(evm.USDC, 0, evm.transfer(evm.SUPPLIER, 1), 0)
    for _ in range(depth - 1):
        data = evm.safe_execute(evm.SAFE, 0, data, 0)
    return data


def effects(count):
    calls = [(0, evm.USDC, 0, evm.transfer(evm.SUPPLIER, 1))] * (count - 2)
    return evm.safe_execute(evm.MULTISEND, 0, evm.multi_send(calls), 1)


def posted(path, make, refusal, **options):
    return Case(lambda rig, n: rig.post(path, make(n)), refusal, **options)


def body(*paths):
    """Both with a declared length and in chunks. Far past the limit, the server stops reading."""

    def send(rig, n):
        text = b"{}".ljust(n)
        answers = [rig.post(path, form) for path in paths for form in (text, iter([text]))]
        assert len({answer[:3] for answer in answers}) == 1 or "413" not in str(answers)
        return answers[0]

    return Case(send, "^413 .*the body is larger than", far=0)


def page(*paths):
    def send(rig, n):
        (status,) = {rig.get(f"{path}?limit={n}")[:3] for path in paths}
        return status

    return Case(send, "400")


def posting(count):
    return {
        "settlement": "s",
        "date": "2026-05-06",
        "currency": "INR",
        "amount": count,
        "orders": [{"id": name, "gross": 1, "fee": 0, "tax": 0} for name in names(count)],
        "lines": [{"account": "bank", "debit": count}, {"account": "sales", "credit": count}],
        "proof": {"verdict": "PROVEN", "rule": "reference", "solver": "join", "tolerance": 0},
        "price": {"action": "AUTO_POST", "why": "It is proved."},
    }


def evaluations(count, padding=0):
    return {
        "subject": {"type": "user", "id": "a"},
        "resource": {"type": "file", "id": "1"},
        "action": {"name": "free", "properties": {"padding": "a" * padding}},
        "evaluations": [{}] * count,
    }


def advance_rollout(rig, count):
    start = json.loads(rig.post("rollout", {"text": f"{POLICY}# {count}\n"})[4:])
    answer = rig.post("rollout/advance", {"digest": start["digest"], "actors": names(count)})
    for _ in range(2):
        rig.post("rollout/back", {})
    return answer


def from_file(command, make, refusal, **options):
    """`make` gives the content of FILE."""

    def send(rig, n):
        rig.warrant.write("FILE", make(n))
        return rig.run(*command.split())

    return Case(send, refusal, **options)


def huge_file(command, refusal="is (larger|longer) than"):
    """The file is a hole, so that it costs no disk."""

    def send(rig, n):
        with (rig.warrant.folder / "FILE").open("wb") as file:
            file.truncate(n)
        return rig.run(*command.replace("VKEY", rig.pubkey).split(), stdin="FILE")

    return Case(send, refusal, exact=False)


def policy(make, refusal, **options):
    def text(n):
        made = make(n)
        if isinstance(made, str):
            return f"version: 1\ntools: {{t: {{}}}}\n{made}\n"
        return json.dumps({"version": 1, "tools": {"t": {}}, **made})

    return from_file("policy check FILE", text, refusal, **options)


def tool(make, refusal, **options):
    return policy(lambda n: {"tools": {"t": make(n)}}, refusal, **options)


def aliases(count):
    """YAML that stands for a little more than `count` values."""
    lines = [f"a: &a [{','.join('x' * 999)}]", f"b: &b [{','.join(['*a'] * 100)}]"]
    return "\n".join([*lines, f"c: [{','.join(['*b'] * (count // 100_000))}]"])


def currencies(count):
    codes = itertools.islice(itertools.product("ABCDEFGHIJKLMNOPQRSTUVWXYZ", repeat=4), count)
    return {"currencies": {"".join(code): 2 for code in codes}}


def rule_files(rig, count):
    rig.warrant.write("r.cedar", "")
    files = {"version": 1, "tools": {"t": {}}, "rule_files": ["r.cedar"] * count}
    return rig.run("policy", "check", rig.warrant.write("FILE", files))


def rule(depth):
    condition = "(" * (depth - 1) + "true" + ")" * (depth - 1)
    return {"rules": f"permit (principal, action, resource) when {{ {condition} }};"}


def hook_input(rig, size):
    event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(rig.warrant.folder)}
    event |= {"tool_name": "free", "tool_input": {"text": "a" * size}}
    return rig.run("hook", "claude", stdin=rig.warrant.write("FILE", event))


def mcp(refusal, *, message=None, lists=None, **options):
    """Asks for the tools in a message of some size, or from a server that lists in some way."""

    def send(rig, n):
        request = '{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{"_meta":{"a":"PAD"}}}'
        server = [sys.executable, Path(__file__).with_name("lister.py"), lists or "items"]
        return rig.ask_gateway([*server, n if lists else 1], sized(request, n if message else 99))

    return Case(send, refusal, **options)


def proxied(make, refusal, **options):
    return Case(lambda rig, n: rig.through_proxy(*make(n)), refusal, **options)


def large_answer(rig, size):
    rig.upstream.behave = lambda handler: handler.answer(body=b"a" * size)
    try:
        return rig.through_proxy("GET /orders/1")[:1000]
    finally:
        rig.upstream.reset()


def routes(count):
    lines = "".join(f"  GET /{name}: free\n" for name in names(count))
    return f"{HEAD}routes:\n{lines}".replace("UPSTREAM", "http://127.0.0.1:1")


def description(paths):
    return {"openapi": "3.0.3", "info": {"title": "Shop", "version": "1"}, "paths": paths}


def guardian_rules(count):
    rule = {"action": "*", "target": "*", "effect": "ALLOW"}
    return [{"actor": name, **rule} for name in names(count)]


def chain(rig, count):
    authority = Authority(rig.warrant.folder)
    options = authority.issue()
    with (rig.warrant.folder / "cert.pem").open("ab") as file:
        file.write(authority.intermediate.public_bytes(PEM) * (count - 2))
    return rig.run(*SERVE, *options)


def webhook(variable, make, refusal):
    def send(rig, n):
        env = {"WARRANT_NOTIFY": rig.upstream.url, "WARRANT_NOTIFY_SECRET": SECRET}
        return rig.run(*SERVE, env=env | {variable: make(n)})

    return Case(send, refusal)


# With no port to listen on, these end once they have read their settings.
SERVE = ("serve", "--listen", "no-port")
PROXY = "proxy FILE --listen no-port"
DRAFT = "foundry draft FILE"
TABLE = "reconcile --orders FILE --settlements settlements.csv"
SETTINGS = "reconcile --orders orders.csv --settlements settlements.csv --settings FILE"
FILES = {
    "orders.csv": ORDERS + ORDER,
    "settlements.csv": "settlement_id,settled_on,net_paise\ns,2026-05-06,1\n",
}

CASES = {
    "A proposal": from_file(
        "decide FILE", lambda n: sized(json.dumps(proposal("free", a="PAD")), n), "larger than"
    ),
    "A proposal's nesting": decided(
        lambda n: json.dumps(proposal("free", a=0)).replace("0", nested(n - 2)),
        "^400 .*nested",
        far=500_000,
    ),
    "Nesting of other JSON": posted(
        "holds", lambda n: f'{{"note":{nested(n - 1)}}}', "nested too deeply", far=30_000
    ),
    "A name in a proposal": decided(lambda n: proposal("a" * n), "^400 .*256"),
    "An amount's digits before the point": amount(lambda n: "9" * n),
    "An amount's digits after it": amount(lambda n: "0." + "1" * n),
    "Recipients in the arguments": decided(
        lambda n: proposal("mail", to=names(n)), "too-many-recipients", far=90_000
    ),
    "Payees checked for duplicates": decided(
        lambda n: {**refund(), **proposal("pay", to=names(n))}, "duplicate-unchecked", far=1000
    ),
    "A shell line": shell(lambda n: sized("echo PAD", n), far=1_000_000),
    "Commands in a shell line": shell(lambda n: "true;" * n, far=50_000),
    "Files in a shell line": shell(lambda n: f"cat {' '.join(names(n - 1))}", far=30_000),
    "A shell line's nesting": shell(lambda n: "( " * (n - 2) + "true" + " )" * (n - 2), far=60_000),
    "An SQL statement": sql(lambda n: "select 1 limit 1".ljust(n)),
    "Keywords, operators and brackets in SQL": sql(
        lambda n: f"select {','.join(['true'] * (n - 2))} limit 1", far=13_000
    ),
    "Names in SQL": sql(lambda n: f"select {','.join('a' * (n - 2))} limit 1", far=30_000),
    "Nesting of calldata": calldata(calls_within_calls),
    "Effects of calldata": calldata(effects),
    "A warrant": posted(
        "redemptions",
        lambda n: {"warrant": "A" * n, "action": proposal("free")},
        "^409 .*bad-warrant",
        exact=False,
        far=1_000_000,
    ),
    "A request's line and headers": Case(
        lambda rig, n: rig.get("checkpoint", {"Padding": "a" * n}), "^431", exact=False, far=0
    ),
    "A redemption or receipt": body("redemptions", "receipts"),
    "A policy as JSON, or a bundle": body("policy", "rollout", "backtests"),
    "A correlation": body("correlations"),
    "A posting": body("postings"),
    "Orders in a posting": posted("postings", posting, "at most 100000", exact=False, far=0),
    "A published reconciliation": body("reconciliations"),
    "A published reconciliation's nesting": posted(
        "reconciliations", lambda n: f'{{"a":{nested(n - 1)}}}', "^400 .*nested"
    ),
    "A tool's definition": body("tools"),
    "Any other body": body("cancellations", "keys", "erasures"),
    "An idempotency key": Case(
        lambda rig, n: rig.post("admissions", proposal("free"), {"Idempotency-Key": "a" * n}),
        "^400 .*255",
    ),
    "A page of entries or reviews": page("entries", "reviews"),
    "A page of a search": page("search"),
    "A page of the inbox": page("inbox"),
    "Ids named for a packet": posted(
        "packets", lambda n: {"ids": ["d_999999"] * n}, "1 to 1000 ids", far=4000
    ),
    "Signers of bundles": posted("policy/signers", lambda n: {"signers": names(n)}, "at most 16"),
    "Actor patterns in a rollout": Case(advance_rollout, "^400 .*at most 100", far=6000),
    "An AuthZEN request": body("/access/v1/evaluation", "/access/v1/evaluations"),
    "Evaluations in it": posted("/access/v1/evaluations", evaluations, "at most 100", far=200_000),
    "Those evaluations with their defaults": posted(
        "/access/v1/evaluations",
        lambda n: evaluations(100, n // 100),
        "^413 .*with its defaults",
        exact=False,
    ),
    "A policy, with its rule files and packs": huge_file("policy check FILE"),
    "A policy's nesting": policy(lambda n: f"a: {nested(n - 1)}", "nested", far=4_000_000),
    "Values in a policy": policy(aliases, "1,000,000 values", exact=False, far=10**10),
    "A name in a policy": policy(lambda n: {"tools": {"a" * n: {}}}, "longer than"),
    "Items in one of a tool's lists": tool(lambda n: {"evidence": names(n)}, "more than 1000"),
    "A tool's `approvals`": tool(lambda n: {"approvals": n}, "1 to 10"),
    "Budgets": policy(
        lambda n: {
            "budgets": {
                name: {"tools": ["t"], "per": "actor", "window": "1h", "count": 1}
                for name in names(n)
            }
        },
        "more than 1000",
    ),
    "Categories under `autonomy`": policy(
        lambda n: {"autonomy": {name: {"start": "auto"} for name in names(n)}}, "more than 1000"
    ),
    "Currencies": policy(currencies, "more than 1000"),
    "A currency's code": policy(lambda n: {"currencies": {"A" * n: 2}}, "^2 .*code"),
    "A currency's places": policy(lambda n: {"currencies": {"ABC": n}}, "0 to 36"),
    "Session labels": tool(lambda n: {"returns": names(n)}, "more than 100 "),
    "Members of all groups": policy(lambda n: {"groups": {"g": names(n)}}, "at most 10000"),
    "Rule files": Case(rule_files, "more than 1000"),
    "A rule's nesting": policy(rule, "at most 128", far=1_000_000),
    "Ranked roles": tool(
        lambda n: {"guards": {"privilege_rank": {"roles": names(n), "max": "n0"}}},
        "at most 1000",
    ),
    "Windows of a freeze": tool(
        lambda n: {"guards": {"freeze": {"periods": ["2026-12-25"] * n}}}, "at most 1000"
    ),
    "A hook's event": huge_file("hook claude"),
    "The tool's input in it": Case(hook_input, "^2 |deny", exact=False),
    "An MCP client's message": mcp("a message may be at most", message=True, far=0),
    "An MCP server's message": mcp("too large", lists="bytes", exact=False, far=0),
    "Pages of an MCP list": mcp("256", lists="pages"),
    "Items in an MCP list": mcp("10000", lists="items", exact=False),
    "MCP servers": from_file(
        "mcp --config FILE",
        lambda n: {"mcpServers": {name: {"command": "true"} for name in names(n)}},
        "at most 64",
        exact=False,
    ),
    "The file that lists them": huge_file("mcp --config FILE"),
    "A body sent to the proxy": proxied(
        lambda n: ("POST /form", sized("a=PAD", n)), "body is larger"
    ),
    "Headers sent to the proxy": proxied(
        lambda n: ("GET /orders/1", None, {"Padding": "a" * n}), "^431", exact=False, far=0
    ),
    "Fields in a form": proxied(
        lambda n: ("POST /form", "&".join(f"{name}=1" for name in names(n))), "at most 2000"
    ),
    "A form's nesting": proxied(lambda n: ("POST /form", "a" + "[a]" * (n - 1) + "=1"), "most 16"),
    "An upstream's answer": Case(large_answer, "^502", far=0),
    "The proxy's routes": from_file(PROXY, routes, "1 to 5000", exact=False),
    "The file of routes": huge_file(PROXY),
    "A line of an export or packet": huge_file("verify --export FILE --key VKEY"),
    "An API description": huge_file(DRAFT),
    "A description's nesting": from_file(
        DRAFT, lambda n: f'{{"a":{nested(n - 1)}}}', "more than 200", far=4_000_000
    ),
    "Values in a description's YAML": from_file(
        DRAFT, aliases, "10,000,000 values", exact=False, far=10**10
    ),
    "Operations in descriptions": from_file(
        DRAFT,
        lambda n: description({f"/{name}": {"get": {}} for name in names(n)}),
        "more than 20,000",
        exact=False,
        far=0,
    ),
    "Rules imported from Guardian": from_file(
        "policy import --from guardian FILE", guardian_rules, "than 50000", exact=False, far=0
    ),
    "A table to reconcile": huge_file(TABLE),
    "Rows in a table": from_file(
        TABLE, lambda n: ORDERS + ORDER * n, "at most 5000000 rows", exact=False, far=0
    ),
    "A row": from_file(TABLE, lambda n: f"{ORDERS}{sized('PAD' + ORDER, n)}", "at most 1 MiB"),
    "Columns in a row": from_file(
        TABLE, lambda n: ORDERS.replace("\n", ",a" * (n - 4) + "\n"), "at most 1000 columns"
    ),
    "Reconciliation's settings": huge_file(SETTINGS),
    "Holidays in them": from_file(
        SETTINGS, lambda n: {"holidays": ["2026-12-25"] * n}, "at most 2000"
    ),
    "Certificates in a TLS chain": Case(chain, "at most 16"),
    "A webhook's secrets": webhook(
        "WARRANT_NOTIFY_SECRET", lambda n: " ".join([SECRET] * n), "at most 4"
    ),
    "A webhook's retries": webhook("WARRANT_NOTIFY_RETRIES", lambda n: ",".join(["1s"] * n), "20"),
}
