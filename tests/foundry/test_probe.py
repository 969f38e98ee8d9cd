"""`foundry probe` against the example service, and stand-ins that each leave out one check."""

import base64
import contextlib
import json
import os
import pty
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from proxy.rig import Upstream
from support.product import ROOT, Warrant, decode_warrant

EXAMPLE = ROOT / "examples" / "service"
POLICY = (EXAMPLE / "warrant.yaml").read_text()
ACTION = json.loads((EXAMPLE / "refund.json").read_text())
BAD = ["missing", "forged", "altered-warrant", "altered-action", "expired", "reused"]
NO_WAIT = ("--max-wait", "1s")


def probe(warrant, url, *options, action=ACTION, **more):
    file = warrant.write("action.json", action)
    return warrant.run("foundry", "probe", url, "--action", file, "--json", *options, **more)


def findings(warrant, url, *options):
    """The result, and each trial's outcome."""
    run = probe(warrant, url, "--yes", *options, expect=None)
    *trials, last = run.lines
    assert run.status == (0 if last["result"] == "passed" else 1)
    assert "may cause real effects" in run.err
    return last["result"], {trial["id"]: trial["outcome"] for trial in trials}


@contextlib.contextmanager
def endpoint(status_for):
    """Answers each request with the status that `status_for` gives its arrival."""
    with Upstream() as server:
        server.behave = lambda handler: handler.answer(status_for(server.log[-1]))
        yield server


class Checker:
    """A service's checks, made with `warrant check`, less the one that `lacks` names."""

    def __init__(self, warrant, lacks=None):
        self.warrant, self.lacks = warrant, lacks
        self.key = warrant.pubkey()
        self.used = set()

    def reason(self, token, action):
        options = ["--json", "--key", self.key, "--warrant", token]
        answer = self.warrant.run("check", *options, stdin=json.dumps(action), expect=None).json
        return None if answer["ok"] else answer["reasonCodes"][0]

    def accepts(self, token, action):
        if token is None:
            return self.lacks == "a warrant at all"
        reason = self.reason(token, action)
        if reason == "bad-warrant" and self.lacks == "signature":
            extra = decode_warrant(token).split("\n")[1].removeprefix("extra ")
            return json.loads(base64.b64decode(extra)[16:])["kind"] == "decision"
        if reason not in (None, self.lacks) or (token in self.used and self.lacks != "redemption"):
            return False
        self.used.add(token)
        return True

    def __call__(self, arrival):
        body = json.loads(arrival.body)
        return 200 if self.accepts(body.get("warrant"), body["action"]) else 403


@contextlib.contextmanager
def example_service(warrant):
    with warrant.serve() as server:
        access = {"WARRANT_SERVER": server.url, "WARRANT_KEY": warrant.key("enforcer")}
        with subprocess.Popen(
            [sys.executable, EXAMPLE / "refunds.py", "0"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**warrant.env, **access},
            text=True,
        ) as service:
            try:
                yield f"http://127.0.0.1:{service.stdout.readline().split()[-1]}/refunds", server
            finally:
                service.terminate()


@pytest.mark.slow
def test_the_example_service_passes_even_where_duplicates_are_held(blank, tmp_path):
    guarded = "    guards: {duplicate_payment: on}\n    limits:"
    blank.apply(
        POLICY.replace("    limits:", guarded).replace("currency}", "USD, recipient: customer}")
    )
    with example_service(blank) as (url, server):
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": blank.key("admin")}
        result, trials = findings(Warrant(tmp_path / "elsewhere", env=remote), url)
    assert result == "passed"
    assert trials == {**dict.fromkeys(BAD, "refused"), "control": "accepted"}
    receipts = [entry["status"] for entry in blank.entries() if entry["kind"] == "receipt"]
    assert receipts == ["succeeded"]


@pytest.mark.slow
def test_a_missing_check_is_pinned_on_its_own_trial(tmp_path):
    expected = {
        "everything": BAD,
        "a warrant at all": ["missing"],
        "signature": ["forged", "altered-warrant"],
        "action-mismatch": ["altered-action"],
        "expired": ["expired"],
        "redemption": ["reused"],
    }

    def accepted(lacks):
        warrant = Warrant(tmp_path / lacks).apply(POLICY.replace("5s", "10s"))
        with endpoint((lambda _: 200) if lacks == "everything" else Checker(warrant, lacks)) as s:
            result, trials = findings(warrant, s.url)
        assert result == "failed" and trials["control"] == "accepted"
        return [name for name in BAD if trials[name] != "refused"]

    # Each waits for a warrant to expire, so they wait together.
    with ThreadPoolExecutor(len(expected)) as pool:
        assert dict(zip(expected, pool.map(accepted, expected), strict=True)) == expected


@pytest.fixture
def lasting(blank):
    return blank.apply(POLICY.replace("5s", "1h"))


def test_a_service_that_only_refuses_to_repeat_an_action_fails(lasting):
    statuses = iter([200])
    with endpoint(lambda _: next(statuses, 409)) as server:
        result, trials = findings(lasting, server.url)
    assert (result, trials["missing"], trials["control"]) == ("failed", "accepted", "refused")


def test_a_service_that_refuses_everything_is_inconclusive(lasting):
    with endpoint(lambda _: 403) as server:
        result, trials = findings(lasting, server.url, *NO_WAIT)
    assert (result, trials["control"], trials["reused"]) == ("inconclusive", "refused", "not-sent")


def test_an_expiry_that_is_not_waited_for_is_no_pass(lasting):
    with endpoint(Checker(lasting)) as server:
        result, trials = findings(lasting, server.url)
    assert result == "inconclusive"
    assert trials == {**dict.fromkeys(BAD, "refused"), "expired": "not-sent", "control": "accepted"}


@pytest.mark.parametrize("status", [500, 503, 429, 408, 307])
def test_an_error_or_a_redirect_is_no_refusal_and_is_not_followed(lasting, status):
    with Upstream() as server:
        server.behave = lambda h: h.answer(status, headers=[("Location", server.url + "/next")])
        result, trials = findings(lasting, server.url + "/refunds")
    assert (result, trials["forged"]) == ("inconclusive", "unclear")
    assert {arrival.target for arrival in server.log} == {"/refunds"}


def test_a_time_out_is_no_refusal(lasting):
    done = threading.Event()
    with endpoint(lambda a: 403 if "warrant" in a.body or done.wait(60) else 200) as server:
        result, trials = findings(lasting, server.url, "--timeout", "1s")
        done.set()
    assert (result, trials["missing"]) == ("inconclusive", "unclear")


def test_a_refusal_that_comes_after_the_warrant_expired_shows_nothing(blank):
    def late(arrival):
        if len(server.log) == 2:
            threading.Event().wait(2.1)
        return 403

    with endpoint(late) as server:
        _, trials = findings(blank.apply(POLICY.replace("5s", "2s")), server.url, *NO_WAIT)
    assert trials["forged"] == "unclear"


def test_an_endpoint_that_cannot_be_reached_is_inconclusive(lasting):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        result, trials = findings(lasting, f"http://127.0.0.1:{unheard.getsockname()[1]}")
    assert result == "inconclusive" and set(trials.values()) == {"not-sent"}


def test_the_warrant_can_go_in_a_header_beside_others(lasting):
    headers = lasting.write("headers.txt", "\r\nAuthorization:  Bearer abc \r\n\r\n")
    options = ["--method", "put", "--header", "Warrant", "--args-only", "--headers", headers]
    with endpoint(lambda _: 200) as server:
        findings(lasting, server.url, *options)
    assert {(a.method, a.headers["Authorization"]) for a in server.log} == {("PUT", "Bearer abc")}
    assert [json.loads(a.body)["amount"] for a in server.log] == [2, 2, 2, 1, 2, 2]
    tokens = [arrival.headers["Warrant"] for arrival in server.log]
    assert tokens[0] is None and len(set(tokens)) == 5 and tokens[-1] == tokens[-2]


@pytest.mark.parametrize(("typed", "goes"), [("y\n", True), ("\n", False), ("yesterday\n", False)])
def test_on_a_terminal_it_asks_first(lasting, typed, goes):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed.encode())
    with endpoint(lambda _: 403) as server:
        file = lasting.write("action.json", ACTION)
        command = lasting.command("foundry", "probe", server.url, "--action", file)
        options = {"cwd": lasting.folder, "env": lasting.env, "capture_output": True}
        done = subprocess.run(command, stdin=terminal, text=True, timeout=120, **options)
    os.close(keyboard)
    os.close(terminal)
    assert done.stderr.index("real effects") < done.stderr.index("Go ahead?")
    assert done.returncode == 1 and bool(server.log) == goes


@pytest.mark.parametrize(
    ("options", "action", "status", "said"),
    [
        ([], ACTION, 2, "no terminal to ask on"),
        (["--yes"], {**ACTION, "args": {"order": 7}}, 2, "--altered"),
        (["--yes", "--altered", "action.json"], ACTION, 2, "must differ"),
        (["--yes", "--header", "A: b"], ACTION, 2, "name of the header"),
        (["--yes", "--headers", "action.json"], ACTION, 2, "action.json:1"),
        (["--yes", "--method", "GET"], ACTION, 2, "--method takes"),
        (["--yes"], {**ACTION, "action": "other"}, 1, "no warrant for the action"),
    ],
)
def test_nothing_is_sent_without_consent_and_a_usable_action(
    lasting, options, action, status, said
):
    size = lasting.size()
    with endpoint(lambda _: 200) as server:
        result = probe(lasting, server.url, *options, action=action, stdin="y\n", expect=status)
    assert said in result.err and server.log == []
    assert lasting.size() == size + (status == 1)
