"""What a request becomes, and what is sent upstream for it."""

import base64
import json
import uuid
from urllib.parse import parse_qsl, quote, unquote

import pytest
from proxy.rig import CREDENTIAL, FORM, JSON, OTHER_TOKEN, TOKEN
from support.schemas import check_problem

AWKWARD = "a b&c=d#e?f;g+h%i\"j'k<l>[m]é😀"


def test_the_proposal_holds_each_part_of_the_request_and_the_upstream_gets_it(proxy, upstream):
    body = {"amount": 80, "note": {"lines": [1, None, "é"]}, "big": 2**63 - 1}
    response = proxy.send("POST /orders/o_1/refunds?notify=yes", body, {"Shop-Account": "a_1"})
    assert (response.status, response.json) == (200, {"ok": True})
    assert proxy.last_proposal() == {
        "actor": "support-1",
        "action": "refund",
        "target": "order:o_1",
        "args": {**body, "order": "o_1", "notify": "yes", "account": "a_1"},
        "downstreamSystem": f"POST {upstream.url}/orders/{{order}}/refunds",
    }
    (arrival,) = upstream.log
    assert (arrival.method, arrival.target) == ("POST", "/orders/o_1/refunds?notify=yes")
    assert json.loads(arrival.body) == body
    assert arrival.headers["Shop-Account"] == "a_1"
    assert arrival.headers["Warrant-Decision"] == response.headers["Warrant-Decision"]
    assert response.headers["Warrant-Receipt"] == "succeeded"
    assert "Warrant-Narrowed" not in response.headers


def test_json_is_written_afresh(proxy, upstream):
    proxy.send("POST /refunds", b' {"z": 1.50,\n "\\u0061mount": 8e1} ')
    assert upstream.log[0].body == '{"amount":80,"z":1.5}'


@pytest.mark.parametrize(
    ("line", "body", "target", "sent", "notice"),
    [
        ("POST /refunds", {"amount": 380}, "/refunds", '{"amount":250}', "amount=250"),
        ("POST /form/refunds", "amount=380&a=b", "/form/refunds", "a=b&amount=250", "amount=250"),
        ("GET /export?rows=900", None, "/export?rows=100", "", "rows=100"),
        ("GET /export/900", None, "/export/100", "", "rows=100"),
    ],
)
def test_the_narrowed_request_is_sent_and_says_so(
    proxy, upstream, line, body, target, sent, notice
):
    response = proxy.send(line, body)
    assert [(arrival.target, arrival.body) for arrival in upstream.log] == [(target, sent)]
    assert response.headers["Warrant-Narrowed"] == notice
    assert "narrowed" in response.headers["Warrant-Notice"]


def test_a_path_that_narrows_into_another_route_is_not_sent(proxy, upstream):
    response = proxy.send("GET /top/900")
    assert (response.status, response.headers["Warrant-Receipt"]) == (502, "failed")
    assert upstream.log == []


@pytest.mark.parametrize(
    ("form", "args", "sent"),
    [
        ("a=1+2&b&&c=%26", {"a": "1 2", "b": "", "c": "&"}, "a=1%202&b=&c=%26"),
        ("m[x]=1&m%5By%5D[z]=2", {"m": {"x": "1", "y": {"z": "2"}}}, "m[x]=1&m[y][z]=2"),
        ("e[]=a&e[]=b", {"e": ["a", "b"]}, "e[]=a&e[]=b"),
        ("e[1]=b&e[0]=a", {"e": ["a", "b"]}, "e[]=a&e[]=b"),
        ("i[0][p]=a&i[1][p]=b", {"i": [{"p": "a"}, {"p": "b"}]}, "i[0][p]=a&i[1][p]=b"),
        ("m[7]=a&m[00]=b", {"m": {"7": "a", "00": "b"}}, "m[00]=b&m[7]=a"),
        ("a=1;amount=9", {"a": "1;amount=9"}, "a=1%3Bamount%3D9"),
        ("m[a%26b%3D]=1", {"m": {"a&b=": "1"}}, "m[a%26b%3D]=1"),
    ],
)
def test_forms_and_queries_take_brackets(proxy, upstream, form, args, sent):
    sent = sent.replace("[", "%5B").replace("]", "%5D")
    proxy.send("POST /form", form)
    proxy.send(f"GET /search?{form}")
    assert [row["proposal"]["args"] for row in proxy.payloads("decision")[-2:]] == [args, args]
    assert (upstream.log[0].body, upstream.log[1].target) == (sent, f"/search?{sent}")


def test_a_route_can_give_text_a_type(proxy, upstream):
    proxy.send("GET /search?limit=010&paid=True&tag=a&tag=b&page[size]=2.50&filter.name=x")
    assert proxy.last_proposal()["args"] == {
        "limit": 10,
        "paid": True,
        "tag": ["a", "b"],
        "page": {"size": 2.5},
        "filter.name": "x",
    }
    query = "filter.name=x&limit=10&page%5Bsize%5D=2.5&paid=true&tag=a&tag=b"
    assert upstream.log[0].target == f"/search?{query}"


def test_text_stays_text_in_a_path_and_a_query(proxy, upstream):
    note = AWKWARD + "\r\nX: y/../"
    proxy.send(f"GET /orders/{quote(AWKWARD, safe='')}?note={quote(note, safe='')}")
    assert proxy.last_proposal()["args"] == {"order": AWKWARD, "note": note}
    path, query = upstream.log[0].target.split("?")
    assert [unquote(segment) for segment in path.split("/")] == ["", "orders", AWKWARD]
    assert parse_qsl(query) == [("note", note)]


@pytest.mark.parametrize(
    "line",
    ["GET /files/a.b.json", "GET /orders/purged", "HEAD /orders/1", "POST /orders/1/ship?fast=1"],
)
def test_requests_with_no_body_pass_unchanged(proxy, upstream, line):
    assert proxy.send(line).status == 200
    assert [(f"{a.method} {a.target}", a.body) for a in upstream.log] == [(line, "")]


def test_a_chunked_body_is_sent_whole(proxy, upstream):
    headers = ["Transfer-Encoding: chunked", "Content-Type: application/json; charset=UTF-8"]
    assert proxy.raw("PUT /json", *headers, body=b'3\r\n{"a\r\n4\r\n":1}\r\n0\r\n\r\n') == 200
    assert upstream.log[0].body == '{"a":1}'


def test_no_header_of_the_caller_s_is_forwarded(proxy, upstream):
    names = ["Cookie", "X-Forwarded-For", "Shop-Version", "Shop-Account", "Range", "TE", "Host"]
    names += ["Upgrade", "Accept-Encoding", "Proxy-Authorization", "Warrant-Decision", "Accept"]
    headers = {**dict.fromkeys(names, "theirs"), "Connection": "Authorization, Shop-Version"}
    assert proxy.send("GET /orders/1", headers=headers).status == 200
    arrived = upstream.log[0].headers
    assert "theirs" not in str(arrived) and TOKEN not in str(arrived)
    assert arrived.get_all("Authorization") == [f"Bearer {CREDENTIAL}"]
    assert arrived["Shop-Version"] == "2026-01-01"


def test_a_caller_cannot_state_anything_outside_args(proxy, upstream):
    claims = {"actor": "boss", "session": "s", "facts": {"a": 1}, "recipient": "r", "mode": "warn"}
    headers = {f"Warrant-{name}": "boss" for name in [*claims, "amount"]}
    proxy.send("PUT /json", claims, headers, token=OTHER_TOKEN)
    proposal = proxy.last_proposal()
    assert set(proposal) == {"actor", "action", "args", "downstreamSystem"}
    assert (proposal["actor"], proposal["args"]) == ("support-2", claims)


def test_evidence_comes_from_a_header(proxy, upstream):
    assert proxy.send("POST /cite", {}, {"Warrant-Evidence": "ticket:4, order:9"}).status == 200
    assert proxy.last_proposal()["evidenceRefs"] == ["ticket:4", "order:9"]


def test_an_idempotency_key_goes_upstream_per_actor_and_replays_no_decision(proxy, upstream):
    ids = {
        proxy.send("PUT /json", {}, {"Idempotency-Key": key}, token).headers["Warrant-Decision"]
        for key, token in [("k", TOKEN), ("k", TOKEN), ("k", OTHER_TOKEN), ("j", TOKEN)]
    }
    keys = [uuid.UUID(arrival.headers["Idempotency-Key"]) for arrival in upstream.log]
    assert len(ids) == 4
    assert keys[0] == keys[1] and len(set(keys)) == 3


@pytest.mark.parametrize("pair", [f"{TOKEN}:", f"anyone:{TOKEN}"])
def test_a_token_may_come_as_basic_authentication(proxy, upstream, pair):
    headers = {"Authorization": f"Basic {base64.b64encode(pair.encode()).decode()}"}
    assert proxy.send("GET /orders/1", headers=headers).status == 200


@pytest.mark.parametrize(
    "value",
    [None, "", "Bearer", f"Bearer {TOKEN}x", f"Bearer {CREDENTIAL}", "Basic !", "Basic Og=="],
)
def test_a_stranger_learns_nothing_of_the_routes(proxy, upstream, value):
    headers = {} if value is None else {"Authorization": value}
    for line in ["GET /orders/1", "GET /nowhere"]:
        check_problem_of(proxy.send(line, None, headers, token=None), 401)
    assert upstream.log == []


def check_problem_of(response, status):
    """The API's problem, plus a copy of the message for client libraries."""
    problem = response.json
    assert problem.pop("error") == {"code": problem["code"], "message": problem["detail"]}
    response.text = json.dumps(problem)
    check_problem(response, status)


def test_a_literal_segment_wins_however_it_is_spelled(proxy, upstream):
    for target in ["/orders/purge", "/orders/%70urge"]:
        assert proxy.send(f"GET {target}").json["reasonCodes"] == ["unknown-tool"]
    assert upstream.log == []


UNMAPPED = ["GET /", "GET /refunds", "OPTIONS /refunds", "get /orders/1", "GET /orders/"]
UNMAPPED += ["GET /orders/1/", "GET /Orders/1", "GET /orders/PURGE", "GET /files/.json"]
UNMAPPED += ["GET /orders/purge.json", "GET /orders/purge;x", "GET /orders/purge%20"]
BAD_SEGMENTS = ["..", ".", "%2e%2E", "..;x", "..%20", "a%2Fb", "a%5Cb", "a\\b", "%252e%252e"]
BAD_SEGMENTS += ["a%00", "a%0d%0a", "%ff", "%c0%ae", "%4", "%zz", "1/../purge", "/1"]
BAD_FORMS = ["a=1&a=2", "a=1&%61=2", "a=1&a[b]=2", "a[]=1&a[0]=2", "a[b]=1&a[b]=2", "a[=1"]
BAD_FORMS += ["a]=1", "a[b]c=1", "a[][b]=1", "[a]=1", "=1", "a.b=1", "+a=1", "a=%00", "a=%ff"]
BAD_FORMS += ["a=%", "_method=DELETE", "_METHOD=x", "X-HTTP-Method-Override=x", "a" + "[b]" * 16]
BAD_TYPES = ["limit=1e3", "limit=", "limit[]=1", "paid=1", "tag[]=a", f"limit={2**64}"]
BAD_TYPES += ["limit=0.1234567890123456789"]
BAD_JSON = [b'{"a":1,"a":2}', b'{"a":1,"\\u0061":2}', b"[]", b"7", b"{} {}", b'{"a":"\xff"}']
BAD_JSON += [b'{"_method":"DELETE"}', b'{"a":%d}' % 2**64, b'{"a":' * 66 + b"1" + b"}" * 66]
REFUND = "POST /orders/1/refunds"
REFUSED = [
    *[(403, line, None, {}) for line in UNMAPPED],
    *[(400, f"GET /orders/{segment}", None, {}) for segment in BAD_SEGMENTS],
    *[(400, "POST /form", form, {}) for form in BAD_FORMS],
    *[(400, f"GET /search?{query}", None, {}) for query in BAD_FORMS + BAD_TYPES],
    *[(400, "PUT /json", body, {}) for body in BAD_JSON],
    *[(400, REFUND, {"amount": 1, name: "2"}, {}) for name in ["order", "Order", "notify"]],
    (400, REFUND, {"amount": 1, "account": "a_2"}, {}),
    (400, f"{REFUND}?amount=9000", {"amount": 1}, {}),
    (400, "GET /orders/1?order=2", None, {}),
    (400, REFUND, {"amount": 1}, {"Shop-Account": "é"}),
    (400, "PUT /json", {}, {"X-HTTP-Method-Override": "DELETE"}),
    (400, "PUT /json", {}, {"x-original-url": "/orders/purge"}),
    (400, "PUT /json", {}, {"If-Match": '"1"'}),
    (400, "PUT /json", {}, {"Idempotency-Key": "k" * 256}),
    (415, "PUT /json", {}, FORM),
    (415, "POST /form", "a=1", JSON),
    (415, "PUT /json", {}, {"Content-Type": "application/json; charset=utf-16"}),
    (415, "PUT /json", {}, {"Content-Type": "application/jsonp"}),
    (415, "POST /form", "a=1", {"Content-Type": "multipart/form-data; boundary=x"}),
    (415, "PUT /json", {}, {"Content-Encoding": "gzip"}),
    (415, "GET /orders/1", {"order": "2"}, {}),
    (413, "PUT /json", {"a": "x" * 2**20}, {}),
    (413, "POST /form", "a[]=1&" * 2001, {}),
]


def test_unmapped_and_ambiguous_requests_are_neither_decided_nor_sent(proxy, upstream):
    size = proxy.warrant.size()
    for status, line, body, headers in REFUSED:
        response = proxy.send(line, body, headers)
        assert response.status == status, (line, str(body)[:80], headers, response.text)
        check_problem_of(response, status)
    assert (upstream.log, proxy.warrant.size()) == ([], size)


@pytest.mark.parametrize(
    "headers",
    [
        ["Content-Length: 0", "Content-Length: 2"],
        ["Content-Length: 2", "Transfer-Encoding: chunked"],
        ["Transfer-Encoding: gzip"],
        ["Content-Length : 2"],
        ["Idempotency-Key: a", " b"],
        [f"Authorization: Bearer {OTHER_TOKEN}"],
        ["Shop-Account: a", "shop-account: b"],
        ["Content-Type: application/json", "Content-Type: text/plain"],
    ],
)
def test_headers_that_could_be_read_two_ways_are_refused(proxy, upstream, headers):
    assert proxy.raw(REFUND, *headers) == 400
    assert upstream.log == []


def test_a_target_cannot_name_a_host(proxy, upstream):
    assert proxy.raw(f"GET {upstream.url}/orders/1") == 400
    assert proxy.raw("GET /\xff") == 400
    assert upstream.log == []


def test_a_body_that_grows_past_the_limit_is_refused(proxy, upstream):
    chunks = (b"10000\r\n" + b" " * 65536 + b"\r\n") * 17 + b"0\r\n\r\n"
    assert proxy.raw("PUT /json", "Transfer-Encoding: chunked", body=chunks) == 413
    assert upstream.log == []
