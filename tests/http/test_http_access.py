"""Who may call what: roles, tenants, keys and actors."""

import contextlib
import hashlib
import re

import pytest
from support import schemas
from support.payouts import posting
from support.product import REFUNDS, ROOT, Warrant, refund
from support.schemas import check_problem
from support.waiting import eventually

ROLES = ["agent", "enforcer", "reviewer", "auditor", "admin"]
READS = ["entries", "entries/d_2", "entries/d_2/proof", "export", "policy", "status"]
READS += ["search", "stories/d_2", "policies", "policies/d_2", "policy/signers", "rollout"]
READS += ["suggestions", "candidate", "questions", "drift", "usage", "usage.csv", "usage/keys"]

# Written out, so that a slip in the table and the document together still fails here.
EVERYONE = {"GET checkpoint", "GET pubkey", "GET reviews/d_2", "GET identity"}
EVERYONE |= {"GET pubkeys", "GET consistency"}
WATCHING = {"GET reviews", "GET holds", "GET tools", "GET inbox", "GET overview", "GET autonomy"}
WATCHING |= {"GET postings", "GET reconciliations", "GET reconciliations/d_2"}
POSTING = {"POST postings", "POST reconciliations"}
JUDGING = {"POST reviews/d_2/approve", "POST reviews/d_2/reject", "POST holds", "POST receipts"}
ACTING = {"POST admissions", "POST redemptions", "POST cancellations", "POST receipts"}
AUDITING = {"POST verifications", "POST replays", "POST correlations"}
AUDITING |= {"POST backtests", "POST packets"}
AUTHZEN = {"POST /access/v1/evaluation", "POST /access/v1/evaluations"}
ENFORCING = {"POST tools", "POST reviews/d_2/host-approval"} | AUTHZEN
PERMITTED = {
    "agent": EVERYONE | ACTING,
    "enforcer": EVERYONE | ACTING | POSTING | ENFORCING,
    "reviewer": EVERYONE | WATCHING | JUDGING | {"POST tools/d_2/accept"},
    "auditor": EVERYONE | WATCHING | AUDITING | {f"GET {route}" for route in READS},
}
PUBLIC = {"GET /healthz", "GET /readyz", "GET /.well-known/authzen-configuration"}
SESSION = "/console/session"
CONSOLE = {"/", "/console", "/console/", "/console/main.js"}

# What a suspended tenant's admin may still record.
RESTRAINING = {"receipt", "cancel", "review-reject", "hold-add", "key-revoke"}
RESTRAINING |= {"erase", "erasure-sweep"}

# The OpenAPI document lists the routes, and test_openapi.py holds it against the server's table.
OPERATIONS = {
    f"{method} {path.removeprefix('/api/v1/').format(id='d_2', name='nobody')}": name
    for name, (method, path, _) in schemas.OPERATIONS.items()
}
ROUTES = set(OPERATIONS) - PUBLIC
PRIVATE = "only-the-owner-knows"


def spend(decision):
    return {"warrant": decision["warrant"], "action": decision["granted"]}


def session_of(server, key):
    """The headers of a console session that was opened with the key."""
    response = server.post(SESSION, key)
    assert response.status == 200, response.text
    cookie = response.headers["Set-Cookie"].split(";")[0]
    return {"Cookie": cookie, "X-CSRF-Token": response.json["token"]}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def ways_in(server, role, key):
    signs_in = role not in ("agent", "enforcer")
    assert signs_in or server.post(SESSION, key).status == 403
    return [bearer(key), session_of(server, key)] if signs_in else [bearer(key)]


class Owner:
    """The default tenant with one of each thing that a route can name, and requests for them."""

    def __init__(self, warrant, server):
        self.server, self.key = server, warrant.key("admin", PRIVATE)
        self.ask("policy", {"text": f"# {PRIVATE}\n{REFUNDS}"})
        own = {"actor": PRIVATE, "args": {"note": PRIVATE}, "facts": {"host": "claude"}}
        granted = [warrant.decide(refund(n, **own)) for n in (1, 2, 3)]
        held = [self.ask("admissions", refund(n, **own))["reviewId"] for n in (2001, 2002, 2003)]
        pins = [self.ask("tools", {"tool": PRIVATE, "definition": {"n": n}}) for n in (1, 2)]
        report = {"currency": "INR", "amount": "0", "verdicts": [], "actions": [], "payouts": []}
        evaluation = {
            "subject": {"type": "agent", "id": "support-1"},
            "action": {"name": "issue_refund"},
            "resource": {"type": "order", "id": "7"},
        }
        self.spare = self.ask("keys", {"name": f"{PRIVATE}-2", "role": "agent"})["name"]
        self.decision = granted[0]["id"]
        self.ask("admissions", refund(action="wire"))
        suggestion = self.ask("suggestions")["suggestions"][0]["id"]
        self.ids = {
            "suggestion-accept": suggestion,
            "suggestion-dismiss": suggestion,
            "review-show": held[0],
            "review-approve": held[0],
            "review-reject": held[1],
            "review-host-approve": held[2],
            "tool-accept": pins[1]["id"],
            "hold-lift": self.ask("holds", {"tool": PRIVATE})["id"],
            "policy-get": self.ask("policies")["policies"][0]["id"],
            "reconciliation-show": self.ask("reconciliations", report)["id"],
        }
        self.bodies = {
            "decide": refund(),
            "redeem": spend(granted[0]),
            "cancel": {"id": granted[1]["id"]},
            "receipt": {"id": granted[2]["id"], "status": "succeeded"},
            "erase": {"id": granted[2]["id"]},
            "erasure-search": {"olderThan": "1ms"},
            "erasure-sweep": {"olderThan": "1ms"},
            "tool-pin": {"tool": "other", "definition": {}},
            "posting-add": posting(),
            "reconciliation-add": report,
            "hold-add": {"tool": "other"},
            "autonomy-set": {"category": "issue_refund", "level": "auto"},
            "packet": {"ids": [self.decision], "payloads": True},
            "policy-apply": {"text": REFUNDS},
            "signers-set": {"signers": [Warrant(warrant.folder / "signer").apply().pubkey()]},
            "rollout-start": {"text": REFUNDS.replace("250", "200")},
            "rollout-advance": {"digest": "0" * 64},
            "backtest": {"text": REFUNDS},
            "key-create": {"name": "new", "role": "agent"},
            "authzen-evaluation": evaluation,
            "authzen-evaluations": {**evaluation, "evaluations": [{}]},
        }

    def ask(self, path, body=None):
        response = self.server.request("GET" if body is None else "POST", path, self.key, body)
        assert response.status == 200, response.text
        return response.json

    def checkpoint(self):
        return self.server.get("checkpoint", self.key).text

    def call(self, name, headers):
        """A sound request about the owner's things, from whoever the headers say."""
        method, path, description = schemas.OPERATIONS[name]
        needs_body = description.get("requestBody", {}).get("required")
        assert name in self.bodies or not needs_body, f"Owner has no body for {name}"
        path = path.format(id=self.ids.get(name, self.decision), name=self.spare)
        return self.server.request(method, path, None, self.bodies.get(name), headers)


@contextlib.contextmanager
def owning(warrant):
    with warrant.serve() as server:
        yield Owner(warrant, server)


@pytest.mark.parametrize("role", ROLES)
def test_a_role_reaches_its_own_routes_and_no_others(warrant, role):
    warrant.decide(refund())
    key = warrant.key(role)
    permitted = PERMITTED.get(role, ROUTES)
    with warrant.serve() as server:
        for headers in ways_in(server, role, key):
            statuses = {
                route: server.request(*route.split(), headers=headers).status for route in ROUTES
            }
            flagged = server.post("admissions?redeem=true", None, headers=headers).status
            assert set(statuses.values()) <= {200, 400, 403, 404, 409}
            assert {route for route in ROUTES if statuses[route] != 403} == permitted
            assert flagged == statuses["POST admissions"]


def test_a_sound_request_outside_a_role_shows_and_records_nothing(warrant):
    keys = {role: warrant.key(role, actor="*") for role in PERMITTED}
    with owning(warrant) as owner:
        before = owner.checkpoint()
        for role, key in keys.items():
            for headers in ways_in(owner.server, role, key):
                for route in ROUTES - PERMITTED[role]:
                    response = owner.call(OPERATIONS[route], headers)
                    assert check_problem(response, 403)["code"] == "forbidden"
                    assert PRIVATE not in response.text
        assert owner.checkpoint() == before


def test_another_tenant_s_key_sees_and_changes_nothing_on_any_route(warrant):
    other = Warrant(warrant.folder, env={"WARRANT_TENANT": "other"}).apply()
    keys = {role: other.key(role, actor="*") for role in ROLES}
    with owning(warrant) as owner:
        before, origin = owner.checkpoint(), owner.checkpoint().split("\n")[0]
        for role, key in keys.items():
            for headers in ways_in(owner.server, role, key):
                assert owner.call("identity", headers).json["tenant"] == "other"
                check_problem(owner.server.get("identity?tenant=default", headers=headers), 400)
                for name in schemas.OPERATIONS:
                    response = owner.call(name, headers)
                    # An answer may repeat what the request named.
                    shown = response.text.replace(owner.spare, "")
                    assert response.status < 500, (name, shown)
                    assert PRIVATE not in shown and origin not in shown, (role, name)
        assert owner.checkpoint() == before

        # The same requests do reach those things with the owner's key.
        own = {name: owner.call(name, bearer(owner.key)) for name in schemas.OPERATIONS}
        assert [name for name, response in own.items() if response.status == 400] == []
        assert {"export", "explain", "review-show", "key-list", "policy-show", "usage-by-key"} <= {
            name for name, response in own.items() if PRIVATE in response.text
        }
        assert own["redeem"].json["redeemed"] and own["key-revoke"].json["revoked"]


def test_a_suspended_tenant_s_admin_can_read_and_restrain_and_no_more(warrant):
    with owning(warrant) as owner:
        warrant.run("tenant", "suspend", "default")
        recorded = set()
        for name, (method, _, _) in schemas.OPERATIONS.items():
            before = owner.checkpoint()
            response = owner.call(name, bearer(owner.key))
            assert method == "POST" or response.status == 200, response.text
            if owner.checkpoint() != before:
                recorded.add(name)
        assert recorded == RESTRAINING
    warrant.run("verify")


def test_no_route_answers_without_a_live_key(warrant):
    key = warrant.key("admin")
    secret = key.rsplit("_", 1)[1]
    other = Warrant(warrant.folder, env={"WARRANT_TENANT": "other"}).apply().key("admin")
    ended = [warrant.key("admin", name) for name in ("revoked", "rotated", "expired")]
    wrong = [
        None,
        "junk",
        key[:-1],
        key + "0",
        key[:-1] + ("1" if key[-1] == "0" else "0"),
        f"wk_absent_{secret}",
        f"wk_./default_{secret}",
        f"wk_other_{secret}",
        other.replace("other", "default"),
        hashlib.sha256(key.encode()).hexdigest(),
    ]
    with warrant.serve() as server:
        sessions = [session_of(server, each) for each in ended]
        warrant.run("key", "revoke", "revoked")
        warrant.run("key", "rotate", "rotated")
        warrant.run("key", "rotate", "expired", "--overlap", "1h", "--expires", "1ms")

        # For a second the door may still know them, and refuse bad input before the key.
        for each in ended:
            eventually(lambda each=each: server.post("admissions", each).status == 401)
        strangers = [bearer(each) if each else {} for each in wrong + ended]
        for route in ROUTES | {f"POST {SESSION}"}:
            for headers in strangers + sessions:
                response = server.request(*route.split(), headers=headers)
                assert (response.status, response.json["allowed"]) == (401, False), route
                assert response.headers["WWW-Authenticate"] == "Bearer"
        check_problem(server.request("DELETE", SESSION, key), 401)
        check_problem(server.get("keys", headers={"Authorization": f"Basic {key}"}), 401)
        assert server.get("keys", headers={"authorization": f"bearer {key}"}).status == 200
    assert not list(warrant.state.glob("absent*"))


def test_what_needs_no_key_says_nothing_of_a_tenant(warrant):
    with owning(warrant) as owner:
        origin = owner.checkpoint().split("\n")[0]
        for route in PUBLIC | {f"GET {path}" for path in CONSOLE}:
            response = owner.server.request(*route.split())
            assert response.status in (200, 302)
            assert PRIVATE not in response.text and origin not in response.text


def test_no_other_method_or_path_answers(warrant):
    """Paths that the server's source names but the document leaves out are tried too."""
    key = warrant.key("admin")
    source = "".join(file.read_text() for file in (ROOT / "src" / "http").glob("*.[ch]"))
    named = set(re.findall(r'"(/[\w./-]*)"', source))
    assert {"/healthz", "/console/", "/access/v1/evaluation"} <= named

    known = {*OPERATIONS, f"POST {SESSION}", f"DELETE {SESSION}"}
    known |= {f"GET {path}" for path in CONSOLE}
    paths = named | {route.split()[1] for route in known}
    paths |= {"tenants", "tenant-suspend", "tenant-resume", "tenant-quota"}
    with warrant.serve() as server:
        for path in paths:
            for method in ("GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"):
                if f"{method} {path}" not in known:
                    assert server.request(method, path, key).status in (404, 405), (method, path)
    assert warrant.size() == 3


def test_tenants_are_kept_apart(warrant):
    ours = warrant.key("admin")
    with warrant.serve() as server:
        # The second tenant is made while the server runs.
        strict = warrant.write("strict.yaml", REFUNDS.replace("250 USD", "10 USD"))
        warrant.run("--tenant", "acme_2", "policy", "apply", strict)
        creation = ["key", "create", "--role", "admin", "--name", "admin"]
        theirs = warrant.run("--tenant", "acme_2", *creation).out.strip()
        once = {"Idempotency-Key": "shared"}

        decision = server.post("admissions", ours, refund(), headers=once).json
        assert decision["decision"] == "admit"
        check_problem(server.get(f"entries/{decision['id']}", theirs), 404)
        other = server.post("admissions", theirs, refund(), headers=once).json
        assert (other["id"], other["decision"]) == (decision["id"], "narrow")
        assert "replayed" not in other

        refusal = check_problem(server.post("redemptions", theirs, spend(decision)), 409)
        assert refusal["reasonCodes"] == ["bad-warrant"]
        assert server.get("pubkey", ours).text != server.get("pubkey", theirs).text
        check_problem(server.get("keys", ours.replace("default", "acme_2")), 401)
        assert server.post("keys/admin/revoke", theirs).status == 200
        assert server.post("redemptions", ours, spend(decision)).status == 200


def test_a_key_is_stored_only_as_its_hash(warrant):
    admin = warrant.key("admin")
    with warrant.serve() as server:
        request = {"name": "support-1", "role": "agent"}
        agent = server.post("keys", admin, request, headers={"Idempotency-Key": "k"}).json["key"]
        assert server.post("admissions", agent, refund()).json["allowed"]
        kept = warrant.stored_bytes()
        kept += (server.get("export", admin).text + server.get("keys", admin).text).encode()
    kept += server.log.read_bytes()
    for key in (admin, agent):
        secret = key.rsplit("_", 1)[1]
        assert secret.encode() not in kept
        assert bytes.fromhex(secret) not in kept
        assert hashlib.sha256(key.encode()).hexdigest().encode() in kept


@pytest.mark.parametrize("through_server", [False, True])
def test_a_revoked_key_stops_working_at_once(warrant, through_server):
    admin, key = warrant.key("admin"), warrant.key("enforcer")
    once = {"Idempotency-Key": "k"}
    with warrant.serve() as server:
        assert server.post("admissions", key, refund(), headers=once).status == 200
        assert server.get("checkpoint", key).status == 200
        if through_server:
            assert server.post("keys/enforcer/revoke", admin).json["revoked"]
        else:
            warrant.run("key", "revoke", "enforcer")
        check_problem(server.post("admissions", key, refund()), 401)
        check_problem(server.post("admissions", key, refund(), headers=once), 401)
        check_problem(server.get("checkpoint", key), 401)

        successor = warrant.key("enforcer")
        assert "replayed" not in server.post("admissions", successor, refund(), headers=once).json
        check_problem(server.get("checkpoint", key), 401)


def test_a_key_acts_only_for_actors_that_match_its_pattern(warrant):
    actors = ["support-1", "support-10", "Support-1", "billing"]
    reach = {
        warrant.key("agent", "support-1"): {"support-1"},
        warrant.key("agent", "fleet", "support-*"): {"support-1", "support-10"},
        warrant.key("enforcer", "till", "billing"): {"billing"},
        warrant.key("enforcer"): set(actors),
    }
    with warrant.serve() as server:
        for key, own in reach.items():
            for actor in actors:
                status = server.post("admissions", key, refund(actor=actor)).status
                assert status == (200 if actor in own else 403)
    assert len(warrant.run("log", "--json", "--kind", "decision").lines) == 8


def test_a_key_cannot_touch_a_decision_that_is_not_its_own(warrant):
    owner = warrant.key("agent", "support-1")
    others = [warrant.key("agent", "fleet", "support-*"), warrant.key("enforcer", "till", "bill*")]
    with warrant.serve() as server:
        decision = server.post("admissions", owner, refund()).json
        failure = {"id": decision["id"], "status": "failed"}
        for key in others:
            check_problem(server.post("redemptions", key, spend(decision)), 403)
            check_problem(server.post("cancellations", key, {"id": decision["id"]}), 403)
            check_problem(server.post("receipts", key, failure), 403)
        assert server.post("redemptions", owner, spend(decision)).json["selfReported"]


def test_a_reviewer_reports_only_reversals(warrant):
    decision, key = warrant.decide(refund()), warrant.key("reviewer")
    with warrant.serve() as server:
        for status in ["succeeded", "failed", "unknown", "reversed"]:
            response = server.post("receipts", key, {"id": decision["id"], "status": status})
            assert response.status == (200 if status == "reversed" else 403)


def test_an_agent_states_no_facts_and_chooses_no_session(warrant):
    agent, enforcer = warrant.key("agent", "support-1"), warrant.key("enforcer")
    with warrant.serve() as server:
        for facts in [{}, {"verified": True}]:
            check_problem(server.post("admissions", agent, refund(facts=facts)), 403)
            check_problem(server.post("admissions?redeem=true", agent, refund(facts=facts)), 403)
        for key, facts in [(agent, None), (enforcer, {"verified": True})]:
            for session in ["one", "two", None]:
                proposal = refund(session=session, facts=facts)
                assert server.post("admissions", key, proposal).status == 200
    sessions = [entry["session"] for entry in warrant.entries() if entry["kind"] == "decision"]
    assert len(set(sessions[:3])) == 1
    assert len(set(sessions)) == 4


def test_keys_that_could_not_be_used_as_asked_are_refused(warrant):
    admin = warrant.key("admin")
    with warrant.serve() as server:
        for name in ["*", "a/b", "a\nb", "a\x7fb", ".", "..", ""]:
            check_problem(server.post("keys", admin, {"name": name, "role": "agent"}), 400)
        check_problem(server.post("keys", admin, {"name": "x", "role": "operator"}), 400)
        check_problem(server.post("keys", admin, {"name": "x", "role": "admin", "actor": "a"}), 400)
        check_problem(server.post("keys", admin, {"name": "admin", "role": "agent"}), 409)
        fleet = server.post("keys", admin, {"name": "x", "role": "agent", "actor": "a*"}).json
        assert "per: key" in fleet["warnings"][0]
