"""Who may call what: roles, tenants, keys and actors."""

import hashlib

import pytest
from support import schemas
from support.product import REFUNDS, refund
from support.schemas import check_problem

ROLES = ["agent", "enforcer", "reviewer", "auditor", "admin"]
READS = ["entries", "entries/d_2", "entries/d_2/proof", "export", "policy", "status"]
READS += ["search", "stories/d_2", "policies", "policies/d_2", "policy/signers", "rollout"]
READS += ["suggestions", "candidate", "questions", "drift"]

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
PERMITTED = {
    "agent": EVERYONE | ACTING,
    "enforcer": EVERYONE | ACTING | POSTING | {"POST tools", "POST reviews/d_2/host-approval"},
    "reviewer": EVERYONE | WATCHING | JUDGING | {"POST tools/d_2/accept"},
    "auditor": EVERYONE | WATCHING | AUDITING | {f"GET {route}" for route in READS},
}
ROUTES = {
    f"{method} {path.removeprefix('/api/v1/').format(id='d_2', name='nobody')}"
    for method, path, _ in schemas.OPERATIONS.values()
    if path.startswith("/api/")
}


def spend(decision):
    return {"warrant": decision["warrant"], "action": decision["granted"]}


@pytest.mark.parametrize("role", ROLES)
def test_a_role_reaches_its_own_routes_and_no_others(warrant, role):
    warrant.decide(refund())
    key = warrant.key(role)
    with warrant.serve() as server:
        statuses = {route: server.request(*route.split(), key).status for route in ROUTES}
        flagged = server.post("admissions?redeem=true", key).status
    assert set(statuses.values()) <= {200, 400, 403, 404, 409}
    assert {route for route in ROUTES if statuses[route] != 403} == PERMITTED.get(role, ROUTES)
    assert flagged == statuses["POST admissions"]


def test_no_route_answers_without_a_live_key(warrant):
    key = warrant.key("admin")
    secret = key.rsplit("_", 1)[1]
    wrong = [
        None,
        "junk",
        key[:-1],
        key + "0",
        key[:-1] + ("1" if key[-1] == "0" else "0"),
        f"wk_absent_{secret}",
        f"wk_./default_{secret}",
        hashlib.sha256(key.encode()).hexdigest(),
    ]
    with warrant.serve() as server:
        for route in ROUTES:
            for candidate in wrong:
                response = server.request(*route.split(), candidate)
                check_problem(response, 401)
                assert response.headers["WWW-Authenticate"] == "Bearer"
        check_problem(server.get("keys", headers={"Authorization": f"Basic {key}"}), 401)
        assert server.get("keys", headers={"authorization": f"bearer {key}"}).status == 200
    assert not list(warrant.state.glob("absent*"))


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
