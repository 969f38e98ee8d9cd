"""Decisions over HTTP, and what a bad request gets."""

import contextlib
import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import schemas
from support.product import REFUNDS, Response, refund
from support.schemas import check_problem

MIB = 1024 * 1024
PUBLISHED = (
    '{"mode":"observe","actor":"support-ai-agent","action":"issue_refund",'
    '"domain":"money-movement","downstreamSystem":"refund-service",'
    '"amount":{"value":380,"currency":"USD"},"evidenceRefs":["order:987","payment:456"],'
    '"policyRef":"policy:refunds:v1"}'
)


@pytest.fixture
def key(warrant):
    return warrant.key("admin")


@pytest.fixture
def server(warrant, key):
    with warrant.serve() as running:
        yield running


def spend(decision):
    return {"warrant": decision["warrant"], "action": decision["granted"]}


def post_with_headers(server, headers, body=b"", **options):
    with contextlib.closing(server.connect()) as connection:
        connection.putrequest("POST", "/api/v1/admissions")
        for name, value in headers:
            connection.putheader(name, value)
        connection.endheaders(body, **options)
        response = connection.getresponse()
        return Response(response.status, response.headers, response.read().decode())


def test_a_published_request_gets_a_warrant_under_the_starter_policy(blank):
    blank.run("init")
    key = blank.key("agent", "support-ai-agent")
    schemas.check("proposal", json.loads(PUBLISHED))
    with blank.serve() as server:
        decision = schemas.check("decision", server.post("admissions", key, PUBLISHED).json)
    assert (decision["allowed"], decision["mode"]) == (True, "enforce")
    blank.run("check", "--key", blank.pubkey(), "--warrant", decision["warrant"], stdin=PUBLISHED)
    assert blank.run("verify", "--json").json["ok"]
    assert blank.run("replay", "--json").json["matched"] == 1


def test_every_decision_is_a_200_that_no_cache_keeps(server, key):
    for value, word in [(80, "admit"), (380, "narrow"), (2400, "review"), (9500, "block")]:
        response = server.post("admissions", key, refund(value))
        assert (response.status, response.json["decision"]) == (200, word)
        assert response.headers["Cache-Control"] == "no-store"


def test_redeem_true_spends_what_is_granted_in_the_same_commit(warrant, server, key):
    for value in (80, 380):
        decision = server.post("admissions?redeem=true", key, refund(value)).json
        decided, redeemed = warrant.entries()[-2:]
        assert decision["redeemed"]
        assert (redeemed["kind"], redeemed["subject"]) == ("redemption", decided["index"])
        assert redeemed["time"] == decided["time"]
        again = check_problem(server.post("redemptions", key, spend(decision)), 409)
        assert again["reasonCodes"] == ["already-redeemed"]
    for query, value in [("true", 2400), ("true", 9500), ("false", 80)]:
        assert "redeemed" not in server.post(f"admissions?redeem={query}", key, refund(value)).json
        assert warrant.entries()[-1]["kind"] == "decision"


def test_a_mistyped_flag_decides_nothing(warrant, server, key):
    size = warrant.size()
    for query in [
        "redeem",
        "redeem=1",
        "redem=true",
        "Redeem=true",
        "redeem=false&redeem=true",
        "redeem=true%00no",
        "redeem%00x=true",
    ]:
        check_problem(server.post(f"admissions?{query}", key, refund()), 400)
    assert warrant.size() == size


def test_of_32_simultaneous_redemptions_one_succeeds(server, key):
    request = spend(server.post("admissions", key, refund()).json)
    with ThreadPoolExecutor(32) as pool:
        statuses = pool.map(lambda _: server.post("redemptions", key, request).status, range(32))
    assert sorted(statuses) == [200] + [409] * 31


def test_a_refused_redemption_is_409_with_its_reason(server, key):
    decision = server.post("admissions", key, refund(380)).json

    def reasons(**changes):
        response = server.post("redemptions", key, {**spend(decision), **changes})
        return check_problem(response, 409)["reasonCodes"]

    assert reasons(warrant="AAAA") == ["bad-warrant"]
    assert reasons(action=refund(380)) == ["action-mismatch"]
    server.post("cancellations", key, {"id": decision["id"]})
    assert reasons() == ["void"]


def test_the_next_decision_uses_a_policy_applied_meanwhile(warrant, server, key):
    def decide():
        return server.post("admissions", key, refund()).json["granted"]["amount"]["value"]

    assert decide() == "80"
    warrant.apply(REFUNDS.replace("250 USD", "10 USD"))
    assert decide() == "10"
    server.post("policy", key, {"text": REFUNDS.replace("250 USD", "20 USD")})
    assert decide() == "20"
    check_problem(server.post("policy", key, {"text": "version: 1\ntols: {}\n"}), 400)
    assert decide() == "20"


def test_a_bad_body_is_400_and_records_nothing(warrant, server, key):
    size = warrant.size()
    sound = json.dumps(refund())
    for body in [
        "",
        "{",
        "null",
        f"[{sound}]",
        sound + sound,
        sound + "\0",
        b'{"actor":"\xff","action":"b"}',
        '{"actor":"a\\u0000","action":"b"}',
        '{"actor":"a","actor":"b","action":"c"}',
        '{"actor":"a","action":"b","args":{"n":99999999999999999999}}',
        '{"actor":"a","action":"b","args":{"n":' + "[" * 5000 + "]" * 5000 + "}}",
    ]:
        assert check_problem(server.post("admissions", key, body), 400)["code"] == "invalid-input"
    slip = check_problem(server.post("admissions", key, refund(recipent="x")), 400)
    assert 'did you mean "recipient"' in slip["detail"]
    assert warrant.size() == size


def test_a_bad_query_is_400(server, key):
    for query in ["limit=0", "limit=x", "limit=1&limit=2", "limt=1", "actor=%ff", "actor=a%00b"]:
        check_problem(server.get(f"entries?{query}", key), 400)
    check_problem(server.post("keys/admin/revoke", key, {"name": "other"}), 400)


def test_an_escape_stays_inside_its_segment(server, key):
    assert server.post("keys", key, {"name": "caf\xe9 100%", "role": "agent"}).status == 200
    assert server.post("keys/caf%C3%A9%20100%25/revoke", key).status == 200
    check_problem(server.get("entries/e_1%2Fproof", key), 404)
    check_problem(server.get("entries/e_1%00x", key), 400)
    check_problem(server.post("admissions%00x", key, refund()), 404)


def test_a_header_that_must_be_single_is_400_when_doubled(server, key):
    body = json.dumps(refund()).encode()
    sound = [("Authorization", f"Bearer {key}"), ("Content-Length", len(body))]
    for extra in [
        [("authorization", "Bearer other")],
        [("Idempotency-Key", "a"), ("Idempotency-Key", "b")],
        [("Content-Length", 2)],
    ]:
        check_problem(post_with_headers(server, sound + extra, body), 400)
    assert post_with_headers(server, sound, body).status == 200


DOUBTFUL = [
    "Content-Length: 5\r\nContent-Length: 0",
    "Content-Length: 0\r\nTransfer-Encoding: chunked",
    "Transfer-Encoding: chunked\r\nTransfer-Encoding: identity",
    "Transfer-Encoding: gzip",
    "Content-Length : 5",
    "Content-: 5\r\n Length",
    "Content-Length: 5\r\nIdempotency-Key: a\r\n b",
]


@pytest.mark.parametrize("line", ["POST /api/v1/admissions", "GET /healthz"])
def test_a_request_whose_end_is_in_doubt_is_the_last_on_its_connection(server, key, line):
    for headers in DOUBTFUL:
        with socket.create_connection(("127.0.0.1", server.port), timeout=120) as connection:
            connection.sendall(
                f"{line} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {key}\r\n{headers}\r\n\r\n"
                "0\r\n\r\nGET /healthz HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n".encode()
            )
            with connection.makefile("rb") as stream:
                answers = stream.read()
        assert answers.startswith(b"HTTP/1.1 400 "), headers
        assert answers.count(b"HTTP/1.1 ") == 1, headers


def test_an_unknown_route_or_id_is_404(server, key):
    for path in ["/api", "/api/v1", "/api/v2/keys", "keys/", "entries/d_99", "entries/%ff/x"]:
        check_problem(server.get(path, key), 404)
    check_problem(server.post("receipts", key, {"id": "d_99", "status": "failed"}), 404)
    check_problem(server.post("keys/nobody/revoke", key), 404)


def test_another_method_is_405_with_those_allowed(server, key):
    for method, path, allowed in [
        ("GET", "admissions", {"POST"}),
        ("DELETE", "keys", {"GET", "POST"}),
        ("PUT", "entries/e_1", {"GET"}),
        ("POST", "/healthz", {"GET", "HEAD"}),
    ]:
        response = server.request(method, path, key)
        check_problem(response, 405)
        assert set(response.headers["Allow"].split(", ")) == allowed


def test_a_proposal_may_fill_one_mebibyte_and_no_more(server, key):
    padding = MIB - len(json.dumps(refund(args={"text": ""})))
    largest = json.dumps(refund(args={"text": "x" * padding}))
    decision = server.post("admissions", key, largest).json
    assert server.post("redemptions", key, spend(decision)).status == 200

    with contextlib.closing(server.connect()) as connection:
        check_problem(server.post("admissions", key, largest + " ", connection=connection), 413)
        assert server.post("admissions", key, refund(), connection=connection).status == 200

    chunked = [("Authorization", f"Bearer {key}"), ("Transfer-Encoding", "chunked")]
    for tail, status in [(b"", 200), (b" ", 413)]:
        pieces = [largest.encode(), tail]
        assert post_with_headers(server, chunked, pieces, encode_chunked=True).status == status


def test_a_huge_body_is_refused_before_it_is_sent(server, key):
    for extra in [
        [("Content-Length", 10**12)],
        [("Content-Length", 2 * MIB), ("Expect", "100-continue")],
    ]:
        check_problem(post_with_headers(server, [("Authorization", f"Bearer {key}"), *extra]), 413)


@pytest.mark.parametrize(("header", "size"), [("Cookie", 8_000), ("Padding", 24_000)])
def test_large_headers_are_taken(server, header, size):
    """A browser sends a host's cookies to each of its ports, whoever set them."""
    assert server.request("GET", "/healthz", headers={header: "a=" + "b" * size}).status == 200
