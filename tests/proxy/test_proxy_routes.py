"""The routes file, and the example that the docs start with."""

import re
import subprocess
import sys

import pytest
from proxy.rig import CREDENTIAL, HEAD, SECRETS, TOKEN, Proxy
from support.product import ROOT

URL = "http://127.0.0.1:1"
GOOD = HEAD.replace("UPSTREAM", URL) + "routes:\n  GET /a/{id}: free\n"
EXAMPLE = ROOT / "examples" / "proxy"


def start(blank, text, expect, **env):
    """There is no state, so even a good file starts nothing."""
    file = blank.write("routes.yaml", text)
    return blank.run("proxy", file, expect=expect, env={**SECRETS, **env}).err


def test_it_does_not_start_without_state(blank):
    assert "warrant init" in start(blank, GOOD, expect=1)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("  FETCH /b: t", "is not a route"),
        ("  GET b: t", "is not a route"),
        ("  GET /b/*: t", "no wildcard"),
        ("  GET /b?c=1: t", "no wildcard, escape or query"),
        ("  GET /b/{x}{y}: t", "at most one {parameter}"),
        ("  GET /b/{x: t", "at most one {parameter}"),
        ("  GET /b/../c: t", "may not be dots"),
        ("  GET /b//c: t", "may not hold //"),
        ("  GET /{x}/{X}: t", "in the path twice"),
        ("  GET /A/{other}: t", "the one on line 8"),
        (f"  GET /{'b' * 256}: t", "at most 256 bytes"),
        ("  GET /b:", "needs a tool"),
        ("  GET /b: [t]", "must be a map"),
        ("  GET /b: {tol: t}", 'did you mean "tool"?'),
        ("  GET /b: {tool: t, body: json}", "has no body"),
        ("  PUT /b: {tool: t, body: xml}", "json, form or none"),
        ("  PUT /b/{x}: {tool: t, query: [X]}", "already has an argument"),
        ("  PUT /b: {tool: t, target: 'a:{b'}", "in braces"),
        ("  PUT /b: {tool: t, types: {a: date}}", "number, boolean or list"),
        ("  PUT /b/{x}: {tool: t, types: {x: list}}", "only a query or a form"),
        ("  PUT /b: {tool: t, header_args: {a: Host}}", "cannot be set"),
        ("  PUT /b: {tool: t, header_args: {a: authorization}}", "already set"),
        ("  PUT /b: {tool: t, no_effect: [500]}", "from 400 to 499"),
        ("headers: {X-HTTP-Method-Override: PUT}", "cannot be set"),
        ('headers: {A: "b\\r\\nC: d"}', "one line"),
        ("timeout: 1h", "from 1s to 10m"),
        ("ca_file: missing.pem", "cannot be read"),
        ("rotes: {}", 'did you mean "routes"?'),
    ],
)
def test_an_error_names_file_line_and_cause(blank, line, cause):
    message = start(blank, f"{GOOD}{line}\n", expect=2)
    assert message.startswith("warrant: routes.yaml:9: ") and cause in message


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (GOOD, "", 1, "the file is empty"),
        ("version: 1", "", 1, "needs `version`"),
        ("version: 1", "version: 2", 1, "version must be 1"),
        (URL, "http://shop.invalid", 2, "plain_http"),
        (URL, "ftp://shop.invalid", 2, "must be a URL"),
        (URL, "https://me:0123456789@shop.invalid", 2, "no user"),
        ("{env: SHOP_KEY}", CREDENTIAL, 3, "must be a map"),
        ("SHOP_KEY", CREDENTIAL, 3, "not its value"),
        ("SHOP_KEY", "UNSET_KEY", 3, "UNSET_KEY is not set"),
        ("SHOP_KEY", "SHOP_KEY, file: a", 3, "either `env` or `file`"),
        ("SHOP_KEY", "TWO_LINES", 3, "printable ASCII"),
        ("env: SHOP_KEY", "file: missing", 3, "missing"),
        ("TOKEN_1", "SHOP_KEY", 5, "go round the proxy"),
        ("TOKEN_1", "ESCAPED", 5, "go round the proxy"),
        ("TOKEN_1", "SHORT", 5, "16 to"),
        ("TOKEN_2", "TOKEN_1", 6, "the same token"),
        ("support-2", "support-*", 6, "not a pattern"),
    ],
)
def test_an_error_about_a_secret_does_not_show_it(blank, old, new, line, cause):
    env = {"SHORT": "0123456789", "TWO_LINES": "0123456789\nX: y"}
    env["ESCAPED"] = CREDENTIAL.replace("+", "%2B")
    message = start(blank, GOOD.replace(old, new), expect=2, **env)
    assert message.startswith(f"warrant: routes.yaml:{line}: ") and cause in message
    assert "0123456789" not in message


def test_the_example_does_what_the_docs_say(blank):
    routes = (EXAMPLE / "routes.yaml").read_text()
    assert routes in (ROOT / "docs" / "proxy.md").read_text()
    blank.run("policy", "apply", EXAMPLE / "warrant.yaml")
    env = {"SHOP_KEY": CREDENTIAL, "SUPPORT_TOKEN": TOKEN}
    command = [sys.executable, EXAMPLE / "shop.py", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as shop:
        try:
            port = re.search(r"\d+", shop.stdout.readline())[0]
            with Proxy(blank, "", routes.replace("8472", port), env=env) as proxy:
                paid, narrowed, held, blocked = (
                    proxy.send("POST /v1/refunds", f"amount={cents}&currency=usd").json
                    for cents in (8000, 38000, 240000, 950000)
                )
        finally:
            shop.kill()
    assert (paid["amount"], narrowed["amount"]) == ("8000", "25000")
    assert (held["decision"], blocked["decision"]) == ("review", "block")


NEIGHBOURS = [
    "/n/{id}.json: free",
    "/n/all: close",
    "/n/{id}:go: close",
    "/o/{id}: free",
    "/o/{id}:cancel: close",
    "/p/{id}.tar: close",
    "/p/{id}.tar.gz: free",
    "/q/all: close",
    "/q/all.json: free",
    "/t/id-{id}: free",
    "/t/{id}:go: close",
]
PASSED = ["/n/1.json", "/n/allow.json", "/n/1:gone.json", "/o/1.json", "/o/1:cancelled"]
PASSED += ["/p/a.tar.gz", "/q/all.json", "/t/id-1"]
HELD = ["/n/all", "/n/1:go", "/o/1:cancel", "/o/1%3Acancel", "/p/a.tar", "/q/all", "/t/1:go"]
UNMATCHED = ["/n/all.json", "/n/ALL.json", "/n/all;x.json", "/n/1:go.json", "/n/1.json.x:go.json"]
UNMATCHED += ["/o/1:cancel.json", "/o/1:cancel;x", "/o/1:cancel%20", "/o/1:CANCEL.a.b"]
UNMATCHED += ["/o/1:cancelled:cancel.json", "/p/a.tar;.tar.gz", "/n/1.json.json", "/t/id-1:go"]


@pytest.mark.parametrize("order", [list, reversed])
def test_a_held_route_is_not_reached_as_its_neighbour(warrant, upstream, order):
    routes = HEAD + "routes:\n" + "".join(f"  GET {line}\n" for line in order(NEIGHBOURS))
    expected = dict.fromkeys(PASSED) | dict.fromkeys(HELD, "refused")
    expected |= dict.fromkeys(UNMATCHED, "forbidden")
    with Proxy(warrant, upstream.url, routes) as proxy:
        assert {path: proxy.send(f"GET {path}").json.get("code") for path in expected} == expected
    assert len(upstream.log) == len(PASSED)
