"""Many idle, slow or large requests at once, under a 256 MiB cap, beside ordinary decisions."""

import contextlib
import json
import signal
import socket
import ssl
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from serve.serving import (
    METRICS,
    MIB,
    Capped,
    Scrape,
    allow_many_files,
    cpu_seconds,
    decides,
    head,
    open_socket,
    open_tcp,
    read_response,
    serve_over,
)
from support.product import REFUNDS, refund
from support.waiting import eventually

CROWD = 500
PATIENT = ("--timeout", "1h", *METRICS)
ADMISSIONS = "POST /api/v1/admissions"


@pytest.fixture
def warrant(tmp_path):
    allow_many_files()
    return Capped(tmp_path).apply()


def client_hello():
    incoming, outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
    tls = ssl.create_default_context().wrap_bio(incoming, outgoing, server_hostname="127.0.0.1")
    with contextlib.suppress(ssl.SSLWantReadError):
        tls.do_handshake()
    return outgoing.read()


def opening(habit, key):
    """How a slow client connects, and all that it sends."""
    return {
        "idle": (open_socket, b""),
        "headers": (open_socket, head(ADMISSIONS, key)[:-4]),
        "body": (open_socket, head(ADMISSIONS, key, f"Content-Length: {MIB}") + b'{"actor":'),
        "large body": (
            open_socket,
            head(ADMISSIONS, key, f"Content-Length: {MIB}") + b" " * (MIB - 1),
        ),
        "no hello": (open_tcp, b""),
        "half a hello": (open_tcp, client_hello()[:40]),
        "only a hello": (open_tcp, client_hello()),
    }[habit]


@pytest.mark.parametrize(
    ("scheme", "habit"),
    [("http", habit) for habit in ("idle", "headers", "body", "large body")]
    + [("https", habit) for habit in ("idle", "body", "no hello", "half a hello", "only a hello")],
)
def test_500_slow_connections_stop_no_decision_and_burn_no_processor(warrant, scheme, habit):
    key = warrant.key("enforcer")
    connect, text = opening(habit, key)
    with serve_over(scheme, warrant, *PATIENT) as server, contextlib.ExitStack() as crowd:
        with ThreadPoolExecutor(50) as pool:
            for connection in pool.map(connect, [server] * CROWD):
                crowd.enter_context(connection).sendall(text)
        eventually(lambda: Scrape(server)("connections") == CROWD)
        assert all(decides(server, key) for _ in range(20))

        def is_resting():
            before = cpu_seconds(server.process)
            time.sleep(0.3)
            return cpu_seconds(server.process) == before

        eventually(is_resting)
        eventually(lambda: Scrape(server)("connections") == CROWD)


def open_narrow(server):
    """With buffers so small that the kernel cannot take a large answer off the server."""
    connection = socket.socket()
    connection.settimeout(120)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    connection.connect(("127.0.0.1", server.port))
    return connection


def test_500_callers_that_never_read_a_large_answer_stop_no_decision(warrant):
    warrant.apply(REFUNDS + ("#" * 1023 + "\n") * 256)
    key = warrant.key("admin")
    with warrant.serve(*PATIENT) as server:
        assert decides(server, key)
        with contextlib.ExitStack() as crowd:
            readers = [crowd.enter_context(open_narrow(server)) for _ in range(CROWD)]
            for reader in readers:
                reader.sendall(head("GET /api/v1/policy", key))
            assert all(decides(server, key) for _ in range(20))
            statuses = Counter(reader.recv(12)[-3:] for reader in readers)
            assert set(statuses) == {b"200", b"503"}
            assert all(decides(server, key) for _ in range(20))
        eventually(lambda: Scrape(server)("request_memory_bytes") == 0)
        assert server.get("policy", key).status == 200
    assert server.log.read_text() == ""


def test_an_unfinished_handshake_is_dropped(warrant):
    with serve_over("https", warrant, "--timeout", "1s") as server, open_tcp(server) as slow:
        slow.sendall(client_hello()[:40])
        with contextlib.suppress(ConnectionResetError):
            assert slow.recv(1) == b""


@pytest.mark.parametrize("filling", ['"' + "a" * 1022 + '"', "{}"], ids=["text", "objects"])
def test_many_bodies_just_under_the_limit_are_decided_or_told_to_come_back(warrant, filling):
    key = warrant.key("enforcer")
    items = ",".join([filling] * ((MIB - 200) // (len(filling) + 1)))
    body = json.dumps(refund(args={"items": []})).replace("[]", f"[{items}]")
    size = warrant.size()
    with warrant.serve(*PATIENT) as server, ThreadPoolExecutor(100) as pool:
        pending = [pool.submit(server.post, "admissions", key, body) for _ in range(100)]
        assert all(decides(server, key) for _ in range(20))
        answers = [future.result() for future in pending]
        eventually(lambda: Scrape(server)("request_memory_bytes") == 0)
        assert server.post("admissions", key, body).status == 200

    refused = [answer for answer in answers if answer.status != 200]
    for answer in refused:
        assert (answer.status, answer.headers["Retry-After"]) == (503, "1")
        assert "busy with other large requests" in answer.json["detail"]
    assert len(refused) < 100
    assert warrant.size() == size + 21 + 100 - len(refused)


@pytest.mark.parametrize("count", [127, 128, 256])
def test_a_burst_of_any_size_is_answered_with_no_further_traffic(warrant, count):
    with warrant.serve(*PATIENT) as server, contextlib.ExitStack() as crowd:
        callers = [crowd.enter_context(open_tcp(server)) for _ in range(count)]
        eventually(lambda: Scrape(server)("connections") == count)
        server.process.send_signal(signal.SIGSTOP)
        for caller in callers:
            caller.sendall(head("GET /healthz", "none"))
        server.process.send_signal(signal.SIGCONT)
        assert all(read_response(caller).status == 200 for caller in callers)


def test_eight_busy_tenants_fit(warrant):
    keys = []
    for tenant in range(8):
        warrant.run("--tenant", f"t{tenant}", "policy", "apply", "policy.yaml")
        creation = ["key", "create", "--role", "admin", "--name", "admin"]
        keys.append(warrant.run("--tenant", f"t{tenant}", *creation).out.strip())

    def work(key):
        return decides(server, key) and server.post("verifications", key, {}).json["ok"]

    with warrant.serve() as server, ThreadPoolExecutor(32) as pool:
        assert all(pool.map(work, keys * 16))
