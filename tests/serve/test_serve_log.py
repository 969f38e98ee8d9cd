"""Request ids, and the JSON log: what is in it, what never is, and that it stops no decision."""

import contextlib
import datetime
import json
import os
import re
import resource
import signal

import pytest
from serve.serving import METRICS, Scrape, decides, head, logged, open_tcp, scrape_after
from support.product import REFUNDS, refund
from support.waiting import eventually

JSON_LOG = ("--log", "json")


def test_each_request_has_one_line(warrant):
    key = warrant.key("enforcer", 'shop "1"')
    with warrant.serve(*JSON_LOG) as server:
        decision = server.post("admissions", key, refund(380), headers={"X-Request-Id": "q-1"}).json
        spending = {"warrant": decision["warrant"], "action": decision["granted"]}
        answers = [server.post("redemptions", key, spending) for _ in range(2)]
        answers += [server.get("checkpoint"), server.get("/healthz"), server.get("/console/")]
        answers += [server.get("/nowhere")]
        with open_tcp(server) as leaver:
            leaver.sendall(
                head("POST /api/v1/admissions", key, "Content-Length: 9", "X-Request-Id: q-2")
            )
            eventually(lambda: len(logged(server)) == 7)
            leaver.sendall(b"{")
        eventually(lambda: len(logged(server)) == 8)

    lines = {line.pop("requestId"): line for line in logged(server)}
    for line in lines.values():
        assert datetime.datetime.fromisoformat(line.pop("time")).tzinfo == datetime.UTC
        assert line.pop("durationMs") >= 0
        assert line.pop("event") == "request"
    caller = {"tenant": "default", "key": 'shop "1"', "decision": decision["id"]}
    assert lines["q-1"] == {"operation": "decide", "status": 200, "verdict": "narrow", **caller}
    assert lines["q-2"] == {"operation": "decide", "status": 499, "tenant": "default"}
    assert [lines[answer.headers["X-Request-Id"]] for answer in answers] == [
        {"operation": "redeem", "status": 200, **caller},
        {"operation": "redeem", "status": 409, "code": "refused", **caller},
        {"operation": "checkpoint", "status": 401, "code": "unauthenticated"},
        {"operation": "healthz", "status": 200},
        {"operation": "console", "status": 200},
        {"operation": "unknown", "status": 404, "code": "not-found"},
    ]


def test_a_key_s_name_stays_text_in_the_log(warrant):
    name = "caf\xe9\u202e\U000e0041"
    key = warrant.key("admin", name)
    with warrant.serve(*JSON_LOG) as server:
        server.get("checkpoint", key)
    assert [line["key"] for line in logged(server)] == [name]
    assert "caf\xe9\\u202e\\udb40\\udc41" in server.log.read_text()


def test_the_notice_of_no_default_tenant_is_json_too(blank):
    blank.run("tenant", "create", "acme")
    with blank.serve(*JSON_LOG) as server:
        pass
    (notice,) = logged(server, "message")
    assert '"acme"' in notice["message"]


def test_the_verdict_is_what_the_mode_made_of_the_decision(blank):
    key = blank.apply(f"{REFUNDS}mode: observe\n").key("enforcer")
    with blank.serve(*JSON_LOG, *METRICS) as server:
        assert server.post("admissions", key, refund(9500)).json["decision"] == "block"
        assert scrape_after(server, 1)("decisions_total", verdict="admit") == 1
    assert [line["verdict"] for line in logged(server)] == ["admit"]


def test_a_well_formed_id_is_kept_and_any_other_replaced(warrant):
    key = warrant.key("admin")
    kept = ["a", "0af7-6519_16.cd:43/dd+84=@", "a" * 128]
    replaced = ["", "a" * 129, 'a"b', "a b", "caf\xe9", "\x1b[2J", key]
    with warrant.serve() as server:
        ids = []
        for given in kept + replaced:
            answer = server.get("entries/d_99", key, headers={"X-Request-Id": given})
            ids.append(answer.headers["X-Request-Id"])
    assert ids[: len(kept)] == kept
    assert all(re.fullmatch("[0-9a-f]{24}", made) for made in ids[len(kept) :])
    assert len(set(ids)) == len(ids)
    assert server.log.read_text() == ""


def test_no_secret_and_no_input_reaches_the_log(warrant):
    key = warrant.key("admin")
    marked = {"marker": "marker"}
    proposal = refund(actor="marker", target="marker", recipient="marker", args=marked)
    entity = {"type": "marker", "id": "marker", "properties": marked}
    evaluation = {"subject": entity, "resource": entity, "action": {"name": "marker"}}
    headers = dict.fromkeys(["User-Agent", "Referer", "Idempotency-Key", "Host"], "marker")
    headers |= {"Cookie": "marker=marker", "X-Request-Id": "marker marker"}
    with warrant.serve(*JSON_LOG) as server:
        assert server.link is None
        link = re.search(r"wl_\w+", warrant.run("console", server.url).out)[0]
        session = server.post("/console/session", link)
        cookie = session.headers["Set-Cookie"].split(";")[0]
        signed_in = {"Cookie": cookie, "X-CSRF-Token": session.json["token"]}
        assert server.get("status", headers=signed_in).status == 200
        token = server.post("admissions", key, proposal, headers=headers).json["warrant"]
        made = server.post("keys", key, {"name": "other", "role": "agent"}).json["key"]
        requests = [
            ("POST", "admissions", key, marked),
            ("POST", "admissions", key, '{"marker":1,"marker":2}'),
            ("POST", "admissions", made, proposal),
            ("POST", "admissions?marker=marker", key, proposal),
            ("POST", "admissions", "marker", proposal),
            ("POST", "admissions", key.replace("_default_", "_marker_"), proposal),
            ("POST", "redemptions", key, {"warrant": token, "action": refund(actor="marker")}),
            ("POST", "redemptions", key, {"warrant": "marker", "action": proposal}),
            ("POST", "policy", key, {"text": "marker: marker", "name": "marker"}),
            ("POST", "holds", key, {"actor": "marker", "note": "marker"}),
            ("POST", "keys/marker/revoke", key, {}),
            ("POST", "/access/v1/evaluation", key, evaluation),
            ("GET", "search?actor=marker", key, None),
            ("GET", f"entries/marker?key={key}", key, None),
            ("GET", f"/console/marker?{link}", None, None),
            ("MARKER", "/marker", None, None),
        ]
        del headers["Idempotency-Key"]
        answers = [server.request(*request, headers=headers) for request in requests]
        for misplaced in (key, link):
            server.get("/healthz", headers={"X-Request-Id": misplaced})
        with warrant.database() as database:
            database.execute(
                "UPDATE head SET checkpoint = replace(checkpoint, 'warrant/', 'warranty/')"
            )
        assert server.post("admissions", key, proposal).status == 503

    assert sum("marker" in answer.text for answer in answers) >= 8
    assert len(logged(server)) == len(requests) + 7
    assert len(logged(server, "message")) == 1
    log = server.log.read_text().lower()
    secrets = [key, made, link, cookie, session.json["token"], token[:200]]
    assert [text for text in ["marker", *secrets] if text.lower()[-24:] in log] == []


def flood(server, count):
    with contextlib.closing(server.connect()) as connection:
        for _ in range(count):
            server.get("/healthz", headers={"X-Request-Id": "a" * 128}, connection=connection)


@pytest.mark.parametrize("reader", ["stalls", "leaves"])
def test_a_log_that_nobody_reads_stops_neither_decisions_nor_the_exit(release, reader):
    key = release.key("enforcer")
    os.mkfifo(release.folder / "server.log")
    pipe = os.open(release.folder / "server.log", os.O_RDONLY | os.O_NONBLOCK)
    with release.serve(*JSON_LOG, *METRICS) as server:
        if reader == "leaves":
            os.close(pipe)
        eventually(lambda: flood(server, 500) or Scrape(server)("log_lines_lost_total"))
        assert decides(server, key)
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait(timeout=120) == 0
    if reader == "stalls":
        os.close(pipe)


def test_a_full_disk_loses_lines_and_the_log_then_goes_on(release):
    key = release.key("enforcer")
    full = 64 * 1024 * 1024  # far past the ledger's files, which the limit also binds
    with (release.folder / "server.log").open("wb") as log:
        log.truncate(full - 20)
    with release.serve(*JSON_LOG, *METRICS) as server:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (full, resource.RLIM_INFINITY))
        assert all(decides(server, key) for _ in range(3))
        eventually(lambda: scrape_after(server, 3)("log_lines_lost_total") == 3)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        server.get("/healthz")
    with server.log.open("rb") as log:
        log.seek(full - 20)
        torn, whole = log.read().splitlines()
    assert len(torn) == 20
    assert json.loads(whole)["operation"] == "healthz"


def test_bad_options_are_refused(warrant):
    assert "text or json" in warrant.run("serve", "--log", "xml", expect=2).err
    assert "MiB" in warrant.run("serve", "--request-memory", "64M", expect=2).err
    assert "HOST:PORT" in warrant.run("serve", "--metrics-listen", "9470", expect=2).err
