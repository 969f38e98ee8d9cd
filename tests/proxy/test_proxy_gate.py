"""Blocks, reviews, a server in place of local state, concurrency and shutdown."""

import contextlib
import json
import select
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

from proxy.rig import OTHER_TOKEN, POLICY, ROUTES, SECRETS, Proxy, pending_review, status_on
from support.waiting import eventually


def test_a_block_is_a_problem_that_a_model_may_read(proxy, upstream):
    response = proxy.send("POST /refunds", {"amount": 9500})
    problem = response.json
    assert response.headers["Content-Type"] == "application/problem+json"
    assert (response.status, problem["decision"], problem["allowed"]) == (403, "block", False)
    assert problem["id"] == response.headers["Warrant-Decision"]
    assert problem["feedback"]["safeInstruction"] in problem["detail"]
    assert "5000" not in response.text
    assert upstream.log == []


def test_an_amount_that_the_gate_cannot_read_is_not_sent(proxy, upstream):
    for form in ["", "amount=1e9", "amount=-1", "amount[]=1", "amount=1&Amount=9000", "amount=+1"]:
        assert proxy.send("POST /form/refunds", form).json["decision"] == "block"
    assert upstream.log == []


def test_the_warrant_is_redeemed_before_the_upstream_hears(proxy, upstream):
    seen = []
    upstream.behave = lambda h: (seen.append(proxy.warrant.entries()[-1]["kind"]), h.answer())
    proxy.send("POST /refunds", {"amount": 5})
    assert seen == ["redemption"]


def test_an_approval_serves_the_same_request_once(warrant, upstream):
    with Proxy(warrant, upstream.url) as proxy:
        held = proxy.send("DELETE /orders/7")
        review = held.json["reviewId"]
        assert (held.status, held.headers["Warrant-Review"]) == (403, review)
        assert proxy.send("DELETE /orders/7").json["reviewId"] == review
        warrant.run("review", "approve", review)

        assert proxy.send("DELETE /orders/8").status == 403
        assert proxy.send("DELETE /accounts/7").status == 403
        assert proxy.send("DELETE /orders/7", token=OTHER_TOKEN).status == 403
        assert upstream.log == []
        assert [proxy.send("DELETE /orders/7").status for _ in range(2)] == [200, 403]
    assert [arrival.target for arrival in upstream.log] == ["/orders/7"]
    warrant.run("correlate")


def test_a_hold_stops_a_running_proxy(warrant, upstream):
    with Proxy(warrant, upstream.url) as proxy:
        warrant.run("hold", "add", "--target", "order:7")
        assert proxy.send("POST /orders/%37/refunds", {"amount": 1}).json["reasonCodes"] == ["hold"]
    assert upstream.log == []


def test_a_request_can_wait_for_its_review_while_others_pass(warrant, upstream):
    with ThreadPoolExecutor() as pool, Proxy(warrant, upstream.url, options=["--wait"]) as proxy:
        rejected = pool.submit(proxy.send, "DELETE /orders/7")
        warrant.run("review", "reject", pending_review(warrant))
        assert rejected.result().json["decision"] == "block"

        waiting = pool.submit(proxy.send, "POST /refunds", {"amount": 2400})
        review = pending_review(warrant)
        assert proxy.send("GET /orders/1").status == 200
        warrant.run("review", "approve", review, "--amount", "120")
        assert waiting.result().headers["Warrant-Narrowed"] == "amount=120"
    assert [arrival.body for arrival in upstream.log] == ["", '{"amount":120}']


def test_a_wait_ends_at_its_time_out(warrant, upstream):
    with Proxy(warrant, upstream.url, options=["--wait", "--timeout", "1s"]) as proxy:
        assert proxy.send("DELETE /orders/7").json["reviewId"] == pending_review(warrant)
    assert upstream.log == []


def test_only_so_many_requests_wait(warrant, upstream):
    with Proxy(warrant, upstream.url, options=["--wait"]) as proxy, contextlib.ExitStack() as stack:
        callers = [stack.enter_context(proxy.open_raw("DELETE /orders/7")) for _ in range(130)]
        eventually(lambda: len(select.select(callers, [], [], 0)[0]) >= 2)
        assert proxy.send("GET /orders/1").status == 200
        assert len(select.select(callers, [], [], 0)[0]) == 2
        proxy.stop()
        assert {status_on(caller) for caller in callers} == {403}
    assert len(upstream.log) == 1


def test_an_approval_is_not_spent_on_a_caller_that_has_gone(warrant, upstream):
    with (
        Proxy(warrant, upstream.url, options=["--wait"]) as proxy,
        proxy.open_raw("DELETE /orders/7") as connection,
    ):
        review = pending_review(warrant)
        connection.shutdown(socket.SHUT_WR)
        warrant.run("review", "approve", review)
        connection.recv(1)
    assert upstream.log == []
    assert warrant.run("review", "show", review, "--json").json["status"] == "approved"


def test_requests_run_together_and_share_one_budget(blank, upstream):
    budget = "budgets: {daily: {tools: [refund], per: actor, window: 24h, amount: 100 USD}}\n"
    together = threading.Barrier(10, timeout=120)
    upstream.behave = lambda handler: (together.wait(), handler.answer())
    with ThreadPoolExecutor(30) as pool, Proxy(blank.apply(POLICY + budget), upstream.url) as proxy:
        answers = pool.map(lambda n: proxy.send("POST /refunds", {"amount": 10, "n": n}), range(30))
        statuses = [answer.status for answer in answers]
    assert sorted(statuses) == [200] * 10 + [403] * 20
    arrived = sorted(json.loads(arrival.body)["n"] for arrival in upstream.log)
    assert arrived == [n for n in range(30) if statuses[n] == 200]
    blank.run("correlate")


def test_shutdown_answers_what_it_accepted(warrant, upstream):
    release = threading.Event()
    upstream.behave = lambda handler: (release.wait(120), handler.answer())
    with ThreadPoolExecutor() as pool, Proxy(warrant, upstream.url, options=["--wait"]) as proxy:
        idle = proxy.connect()
        proxy.send("GET /nowhere", connection=idle)
        running = pool.submit(proxy.send, "POST /refunds", {"amount": 5})
        waiting = pool.submit(proxy.send, "DELETE /orders/7")
        review = pending_review(warrant)
        eventually(lambda: upstream.log)

        proxy.process.send_signal(signal.SIGTERM)
        assert waiting.result().json["reviewId"] == review
        assert proxy.send("GET /orders/1", connection=idle).status == 503
        idle.close()
        release.set()
        assert running.result().status == 200
        assert proxy.process.wait(120) == 0
    assert (len(upstream.log), proxy.receipts()) == (1, ["succeeded"])


def test_a_request_that_is_cut_off_is_not_decided(warrant, upstream):
    headers = ["Content-Type: application/x-www-form-urlencoded", "Content-Length: 20"]
    with Proxy(warrant, upstream.url) as proxy:
        proxy.open_raw("POST /form/refunds", *headers, body=b"amount=1").close()
        with proxy.open_raw("GET /orders/1", "X: " + "x" * 70000) as connection:
            assert status_on(connection) == 431
        for start in [
            b"GET /orders/1 HTTP/1.1\r\n",
            b"GET /orders/1 HTTP/9.9\r\n\r\n",
            b"GET\r\n\r\n",
        ]:
            with socket.create_connection(("127.0.0.1", proxy.port), timeout=120) as connection:
                connection.sendall(start)
                connection.shutdown(socket.SHUT_WR)
                connection.recv(1)
    assert (upstream.log, proxy.payloads("decision")) == ([], [])


def test_what_the_http_library_refuses_leaves_nothing_behind(warrant, upstream):
    """The checked binary exits 0 only if it has leaked nothing."""
    chunked = ["Transfer-Encoding: chunked", "Content-Type: application/json"]
    with Proxy(warrant, upstream.url) as proxy:
        for line, headers, body in [
            ("GET /search?" + "a[]=1&" * 2000, [], b""),
            ("GET /search", ["a: b"] * 2000, b""),
            ("PUT /json", ["Content-Length: two"], b"{}"),
            ("PUT /json", chunked, b"zz\r\n{}\r\n0\r\n\r\n"),
            ("PUT /json", chunked, b"2\r\n{}\r\n0\r\n" + b"a: b\r\n" * 2000 + b"\r\n"),
        ]:
            with (
                proxy.open_raw(line, *headers, body=body) as connection,
                contextlib.suppress(ConnectionResetError),
            ):
                connection.recv(1)
        assert upstream.log == []
        assert proxy.send("GET /search?" + "a[]=1&" * 500).status == 200


def through(server, warrant, upstream, actor=None):
    env = {"WARRANT_KEY": warrant.key("enforcer", "door", actor)}
    return Proxy(warrant, upstream.url, options=["--server", server.url, "--wait"], env=env)


def test_it_works_through_a_server(warrant, upstream):
    with (
        ThreadPoolExecutor() as pool,
        warrant.serve() as server,
        through(server, warrant, upstream) as proxy,
    ):
        for _ in range(2):
            proxy.send("POST /refunds", {"amount": 380}, {"Idempotency-Key": "same"})
        assert proxy.send("POST /refunds", {"amount": 9500}).status == 403
        waiting = pool.submit(proxy.send, "DELETE /orders/7")
        warrant.run("review", "approve", pending_review(warrant))
        assert waiting.result().status == 200
    assert [arrival.body for arrival in upstream.log] == ['{"amount":250}'] * 2 + [""]
    assert proxy.receipts() == ["succeeded"] * 3


def test_it_starts_only_with_a_key_that_may_propose_and_records_nothing(warrant, upstream):
    keys = {role: warrant.key(role, role) for role in ["auditor", "reviewer", "enforcer", "admin"]}
    file = warrant.write("routes.yaml", ROUTES.replace("UPSTREAM", upstream.url))
    with warrant.serve() as server:
        size = warrant.size()
        options = ["--server", server.url]
        for role in ["auditor", "reviewer"]:
            env = {**SECRETS, "WARRANT_KEY": keys[role]}
            result = warrant.run(
                "proxy", file, "--listen", "127.0.0.1:0", *options, env=env, expect=1
            )
            assert "needs an enforcer's key" in result.err and role in result.err
        for role in ["enforcer", "admin"]:
            Proxy(warrant, upstream.url, options=options, env={"WARRANT_KEY": keys[role]}).stop()
        assert warrant.size() == size


def test_nothing_is_sent_without_a_decision(warrant, upstream):
    with warrant.serve() as server, through(server, warrant, upstream, "support-1") as proxy:
        answers = [proxy.send("GET /orders/1", token=OTHER_TOKEN)]
        warrant.run("key", "revoke", "door")
        answers.append(proxy.send("GET /orders/1"))
        server.stop()
        answers.append(proxy.send("GET /orders/1"))
    assert [(answer.status, answer.json["allowed"]) for answer in answers] == [(503, False)] * 3
    assert "door" not in answers[0].text and "door" in proxy.log.read_text()
    assert upstream.log == []


def test_the_caller_gets_the_answer_even_if_the_receipt_is_lost(warrant, upstream):
    with warrant.serve() as server, through(server, warrant, upstream) as proxy:
        upstream.behave = lambda handler: (server.stop(), handler.answer())
        response = proxy.send("POST /refunds", {"amount": 5})
    assert (response.status, response.headers["Warrant-Receipt"]) == (200, "unrecorded")
    assert "the receipt was not recorded: succeeded" in proxy.log.read_text()
