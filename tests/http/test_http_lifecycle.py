"""Starting, probes, slow clients, a lost ledger, and stopping."""

import contextlib
import http.client
import json
import select
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.product import refund
from support.schemas import check_problem
from support.waiting import eventually

PATIENCE = 60  # seconds; only a server that never acts comes near it
BODY = json.dumps(refund()).encode()


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=PATIENCE)


def head(key, *more):
    lines = ["POST /api/v1/admissions HTTP/1.1", "Host: test", f"Authorization: Bearer {key}"]
    return "\r\n".join([*lines, f"Content-Length: {len(BODY)}", *more, "", ""]).encode()


def begin_request(client, key):
    """Returns once the server has accepted the headers."""
    client.sendall(head(key, "Expect: 100-continue"))
    assert client.recv(100).startswith(b"HTTP/1.1 100")


def read_answer(client):
    with http.client.HTTPResponse(client) as response:
        response.begin()
        return response.status, json.loads(response.read())


def is_ready(server):
    with contextlib.suppress(OSError, http.client.HTTPException):
        return server.get("/readyz").status == 200
    return False


def test_probes_need_no_key_and_say_nothing_else(warrant):
    with warrant.serve() as server:
        for path in ["/healthz", "/readyz"]:
            assert server.get(path).json == {"ok": True}
            assert server.request("HEAD", path).status == 200


def test_the_server_says_why_it_cannot_start(blank):
    assert "warrant init" in blank.run("serve", "--listen", "127.0.0.1:0", expect=1).err
    blank.apply()
    for address in ["127.0.0.1", ":0", "127.0.0.1:65536"]:
        assert "HOST:PORT" in blank.run("serve", "--listen", address, expect=2).err
    with blank.serve() as server:
        taken = f"127.0.0.1:{server.port}"
        assert "in use" in blank.run("serve", "--listen", taken, expect=1).err


@pytest.mark.parametrize("stage", ["silent", "headers", "body"])
def test_a_slow_client_is_dropped(warrant, stage):
    key = warrant.key("enforcer")
    start = {"silent": b"", "headers": b"GET /healthz HTTP/1.1\r\nX-Slow: ", "body": head(key)}
    with warrant.serve("--timeout", "1s") as server, connect(server) as client:
        client.sendall(start[stage])

        # A byte now and then defeats a time-out that counts only silence.
        with contextlib.suppress(ConnectionError):
            for _ in range(len(BODY) - 1):
                if select.select([client], [], [], 0.3)[0]:
                    break
                client.sendall(b"" if stage == "silent" else b" ")
            else:
                pytest.fail("the client was kept")
            assert client.recv(100) == b""
        eventually(lambda: is_ready(server))
    assert warrant.entries()[-1]["kind"] == "key"


def test_clients_that_hang_up_do_no_harm(warrant):
    key = warrant.key("enforcer")
    request = head(key) + BODY

    # The stop may wait out the time-out of the request that was left unfinished.
    with warrant.serve("--timeout", "10s") as server:
        for length in [0, 10, len(request) - 1, *[len(request)] * 20]:
            with connect(server) as client:
                client.sendall(request[:length])
        assert server.post("admissions", key, refund()).json["allowed"]
    warrant.run("verify")


def delete(warrant):
    (warrant.state / "default.db").unlink()


def forge_head(warrant):
    with warrant.database() as database:
        database.execute("UPDATE head SET checkpoint = replace(checkpoint, '=\n\n', 'A\n\n')")


def drop_entries(warrant):
    with warrant.database() as database:
        database.execute("DROP TABLE entries")


@pytest.mark.parametrize(
    "harm", [pytest.param(delete, marks=pytest.mark.sqlite_files), forge_head, drop_entries]
)
def test_a_lost_ledger_gives_503_and_no_warrant(warrant, harm):
    key = warrant.key("enforcer")
    with warrant.serve() as server:
        decision = server.post("admissions", key, refund()).json
        assert is_ready(server)
        harm(warrant)
        for route, body in [
            ("admissions", refund()),
            ("admissions?redeem=true", refund()),
            ("redemptions", {"warrant": decision["warrant"], "action": decision["granted"]}),
        ]:
            assert ".warrant" not in check_problem(server.post(route, key, body), 503)["detail"]
        check_problem(server.get("/readyz"), 503)
        assert server.get("/healthz").status == 200
    assert "ledger" in server.log.read_text()


@pytest.mark.sqlite_files
def test_the_server_recovers_when_its_ledger_comes_back(warrant):
    key, ledger = warrant.key("enforcer"), warrant.state / "default.db"
    with warrant.serve() as server:
        assert server.post("admissions", key, refund()).status == 200
        away = ledger.rename(warrant.folder / "away")
        check_problem(server.post("admissions", key, refund()), 503)
        away.rename(ledger)
        assert server.post("admissions", key, refund()).status == 200
    warrant.run("verify")


def test_a_rollback_under_a_running_server_is_503_on_every_route(warrant):
    key = warrant.key("admin")
    with warrant.serve() as server:
        with warrant.database() as database:
            (earlier,) = database.execute("SELECT checkpoint FROM head").fetchone()
        assert server.post("admissions", key, refund()).status == 200
        with warrant.database() as database:
            database.execute("UPDATE head SET checkpoint = ?", [earlier])
            database.execute("DELETE FROM entries WHERE id = 3")
        check_problem(server.post("admissions", key, refund()), 503)
        check_problem(server.get("checkpoint", key), 503)
        check_problem(server.post("verifications", key), 503)
        check_problem(server.get("/readyz"), 503)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_answers_a_request_that_has_begun(warrant, stop):
    key = warrant.key("enforcer")
    with warrant.serve() as server, connect(server) as client, connect(server):
        begin_request(client, key)
        server.process.send_signal(stop)
        eventually(lambda: not is_ready(server))
        client.sendall(BODY)
        status, decision = read_answer(client)
        assert server.process.wait(PATIENCE) == 0
    assert status == 200
    assert warrant.redeem(decision)["redeemed"]


@pytest.mark.slow
def test_a_stop_answers_a_request_that_waits_long_for_the_ledger(warrant):
    key = warrant.key("enforcer")
    with warrant.serve("--timeout", "4s") as server, contextlib.ExitStack() as stack:
        rival = stack.enter_context(contextlib.ExitStack())
        rival.enter_context(warrant.locked())
        client = stack.enter_context(connect(server))  # only now, since its time-out then begins
        begin_request(client, key)
        client.sendall(BODY)
        server.process.send_signal(signal.SIGTERM)
        time.sleep(9)  # past the two time-outs that a stop leaves for clients
        rival.close()
        assert read_answer(client)[1]["allowed"]
        assert server.process.wait(PATIENCE) == 0


def test_a_stop_under_load_answers_exactly_what_it_recorded(warrant):
    key = warrant.key("enforcer")
    answered = []

    def propose_until_refused():
        with (
            contextlib.closing(server.connect()) as connection,
            contextlib.suppress(OSError, http.client.HTTPException),
        ):
            while True:
                response = server.post("admissions", key, refund(), connection=connection)
                if response.status != 200:
                    check_problem(response, 503)
                    return
                answered.append(response.json["id"])

    with ThreadPoolExecutor(16) as pool, warrant.serve() as server:
        clients = [pool.submit(propose_until_refused) for _ in range(16)]
        eventually(lambda: len(answered) >= 200)
    for client in clients:
        client.result()
    recorded = [entry["id"] for entry in warrant.entries() if entry["kind"] == "decision"]
    assert sorted(answered) == sorted(recorded)
    warrant.run("verify")
