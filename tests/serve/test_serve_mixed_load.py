"""Every kind of work at once. `make tsan` runs this for longer, on a ThreadSanitizer build."""

import contextlib
import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from notify.receivers import SECRET, Receiver
from serve.serving import METRICS, Scrape, head, open_socket, serve_over
from support.product import CHECKED, REFUNDS, SANITIZER_EXIT, Warrant, refund
from support.schemas import OPERATIONS

BINARY = os.environ.get("LOAD_BINARY", CHECKED)
ROUNDS = int(os.environ.get("LOAD_ROUNDS", "3"))
TENANTS = ["default", "acme"]
POLICY = f"""{REFUNDS}\
  query: {{guards: {{sql: {{tables: [orders]}}}}}}
  shell: {{shell: line}}
budgets:
  daily: {{tools: [issue_refund], per: actor, window: 24h, amount: 100000000 USD}}
rules: |
  permit (principal, action, resource);
"""
VIEWS = [path for method, path, _ in OPERATIONS.values() if method == "GET" and "{" not in path]


class Caller:
    """Each `do_` method is one round of one kind of work."""

    def __init__(self, server, key, reviewer):
        self.server, self.key, self.reviewer = server, key, reviewer

    def post(self, path, body=None, key=None, **options):
        answer = self.server.post(path, key or self.key, body, **options)
        assert answer.status == 200, answer.text
        return answer

    def do_spend_twice(self, turn):
        decision = self.post("admissions", refund(target=f"order:{turn}")).json
        spending = {"warrant": decision["warrant"], "action": decision["granted"]}
        with ThreadPoolExecutor(2) as pool:
            both = pool.map(lambda _: self.server.post("redemptions", self.key, spending), "ab")
            assert sorted(answer.status for answer in both) == [200, 409]
        self.post("receipts", {"id": decision["id"], "status": "succeeded"})
        self.post("erasures", {"id": decision["id"]})

    def do_repeat(self, turn):
        once = {"Idempotency-Key": f"turn-{turn}"}
        ids = [self.post("admissions?redeem=true", refund(), headers=once).json["id"] for _ in "ab"]
        assert ids[0] == ids[1]

    def do_inspect(self, turn):
        for action, args in [("query", {"sql": "table orders"}), ("shell", {"line": "ls | wc"})]:
            self.post("admissions", {"actor": "a", "action": action, "args": args})
        thing = {"type": "thing", "id": str(turn)}
        batch = {"subject": thing, "resource": thing, "action": {"name": "shell"}}
        self.post("/access/v1/evaluations", {**batch, "evaluations": [{}] * 3})

    def do_review(self, turn):
        review = self.post("admissions", refund(2400, target=f"order:{turn}")).json["reviewId"]
        with ThreadPoolExecutor(1) as pool:
            waiting = pool.submit(self.server.get, f"reviews/{review}?wait=100", self.key)
            verdict = self.server.post(f"reviews/{review}/approve", self.reviewer, {})
            assert verdict.status in (200, 409)  # a change of policy ends a review
            assert waiting.result().json["status"] in ("approved", "expired")

    def do_administer(self, turn):
        self.post("policy", {"text": f"{POLICY}# {turn}\n"})
        hold = self.post("holds", {"actor": "nobody"}).json["id"]
        self.post(f"holds/{hold}/lift", {})
        self.post("keys", {"name": f"key-{turn}", "role": "enforcer", "rate": "100/m"})
        key = self.post(f"keys/key-{turn}/rotate", {}).json["key"]
        self.post("admissions", refund(), key)
        self.post(f"keys/key-{turn}/revoke")
        assert self.server.post("admissions", key, refund()).status == 401

    def do_keep_house(self, _):
        self.post("pubkeys", {"overlap": "0"})
        self.post("erasures/searches", {"target": "order:0"})
        self.post("erasures/sweeps", {"olderThan": "1d"})

    def do_view(self, turn):
        for path in VIEWS[turn % 3 :: 3]:
            assert self.server.get(path, self.key).status < 500, path

    def do_audit(self, _):
        assert self.post("verifications", {}).json["ok"]
        self.post("replays")

    def do_sign_in(self, _):
        session = self.server.post("/console/session", self.reviewer)
        cookie = {"Cookie": session.headers["Set-Cookie"].split(";")[0]}
        signed_in = cookie | {"X-CSRF-Token": session.json["token"]}
        assert self.server.get("inbox", headers=signed_in).status == 200

    def do_misbehave(self, _):
        assert self.server.post("admissions", self.key, " " * 2**21).status == 413
        for request in ("GET /api/v1/export", "POST /api/v1/verifications"):
            with open_socket(self.server) as leaver:
                leaver.sendall(head(request, self.key))

    def do_watch(self, _):
        assert Scrape(self.server)("ledger_up") >= 1
        if self.server.url.startswith("https"):
            self.server.process.send_signal(signal.SIGHUP)


def repeat(work):
    for turn in range(ROUNDS):
        work(turn)


def decide_until_stopped(caller):
    with contextlib.suppress(OSError):
        while caller.server.post("admissions", caller.key, refund()).status == 200:
            pass


@pytest.mark.slow
@pytest.mark.parametrize(("scheme", "store"), [("http", "sqlite"), ("https", "postgres")])
def test_all_of_it_at_once_leaves_ledgers_that_verify(tmp_path, scheme, store):
    sanitizer = {"TSAN_OPTIONS": f"exitcode={SANITIZER_EXIT} log_path={tmp_path}/races"}
    homes = [
        Warrant(tmp_path, BINARY, {"WARRANT_TENANT": tenant, **sanitizer}, store).apply(POLICY)
        for tenant in TENANTS
    ]
    keys = [(home.key("admin"), home.key("reviewer")) for home in homes]
    with contextlib.closing(Receiver()) as receiver:
        homes[0].env |= {"WARRANT_NOTIFY": receiver.url, "WARRANT_NOTIFY_SECRET": SECRET}
        with serve_over(scheme, homes[0], "--log", "json", "--timeout", "5m", *METRICS) as server:
            callers = [Caller(server, *pair) for pair in keys]
            kinds = [getattr(c, name) for c in callers for name in dir(c) if name[:3] == "do_"]
            kinds.append(lambda _: homes[0].decide(refund()))
            with ThreadPoolExecutor(len(kinds) + len(callers)) as pool:
                steady = [pool.submit(decide_until_stopped, caller) for caller in callers]
                try:
                    list(pool.map(repeat, kinds))
                    assert not any(future.done() for future in steady)
                finally:
                    server.process.terminate()
            status = server.process.wait(timeout=300)

    assert "".join(path.read_text() for path in tmp_path.glob("races.*")) == ""
    assert status == 0, server.log.read_text()[-4000:]
    for home in homes:
        home.run("verify")
