"""Recorded first: an answer is on disk before it is given, whatever happens next."""

import base64
import contextlib
import http.client
import json
import random
import resource
import shlex
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from ledger.history import connect, verified
from support.product import RELEASE, Warrant, decode_warrant, refund

pytestmark = pytest.mark.slow


def assert_recorded(warrant, decisions):
    assert len({decision["id"] for decision in decisions}) == len(decisions) > 0
    with connect(warrant) as database:
        for decision in decisions:
            extra = decode_warrant(decision["warrant"]).split("\n")[1].removeprefix("extra ")
            stored = database.execute(
                "SELECT entry FROM entries WHERE id = ?", [decision["id"][2:]]
            )
            assert stored.fetchall() == [(base64.b64decode(extra)[16:].decode(),)]
    verified(warrant)


def kill_a_server(warrant, key, delay):
    answers = []
    answering = threading.Event()

    def load(server):
        with (
            contextlib.suppress(OSError, http.client.HTTPException),
            contextlib.closing(server.connect()) as connection,
        ):
            while True:
                response = server.post("admissions", key, refund(), connection=connection)
                answers.append(response.json)
                answering.set()

    with ThreadPoolExecutor(4) as pool, warrant.serve() as server:
        clients = [pool.submit(load, server) for _ in range(4)]
        assert answering.wait(120)
        time.sleep(delay)
        server.kill()
    for client in clients:
        client.result()
    return answers


def kill_a_command(warrant, delay):
    with subprocess.Popen(
        warrant.command("decide", "--json", "many.jsonl"),
        stdout=subprocess.PIPE,
        cwd=warrant.folder,
        env=warrant.env,
    ) as process:
        output = process.stdout.readline()
        killer = threading.Timer(delay, process.kill)
        killer.start()
        output += process.stdout.read()
        killer.join()
    assert process.returncode == -9
    return [json.loads(line) for line in output.split(b"\n")[:-1]]


def test_every_answered_decision_survives_100_kills(release, record_property):
    key = release.key("enforcer")
    release.write("many.jsonl", (json.dumps(refund()) + "\n") * 100_000)
    generator = random.Random(9)
    answers = []
    for _ in range(50):
        answers += kill_a_server(release, key, generator.uniform(0, 0.04))
        answers += kill_a_command(release, generator.uniform(0, 0.03))
    assert_recorded(release, answers)
    record_property("answered", len(answers))


def test_the_ledger_goes_on_past_100000_entries(release):
    early = release.write("early", release.run("checkpoint").out)
    many = release.write("many.jsonl", '{"actor":"a","action":"unlisted"}\n' * 100_000)
    command = release.command("decide", many)
    done = subprocess.run(command, cwd=release.folder, env=release.env, stdout=subprocess.DEVNULL)
    assert done.returncode == 5
    decision = release.decide(refund())
    assert decision["id"] == "d_100002"
    assert release.redeem(decision)["redeemed"]
    assert verified(release, "--checkpoint", early)["entries"] == 100_004


BULKY = refund(args={"text": "x" * 20_000})


def limit_files(process, size):
    resource.prlimit(process, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def decide_until_full(decide):
    """The decisions made before the first failure, for which `decide` gives None."""
    decisions = []
    while decision := decide():
        decisions.append(decision)
        assert len(decisions) < 200, "the disk never filled"
    return decisions


def by_command(warrant, *options, **process_options):
    arguments = ["decide", "--json", *options]
    result = warrant.run(*arguments, stdin=json.dumps(BULKY), expect=None, **process_options)
    if result.status == 0:
        return result.json
    assert (result.status, result.out) == (1, "")
    assert "the ledger cannot be used" in result.err
    return None


def by_http(server, key):
    response = server.post("admissions", key, BULKY)
    if response.status == 200:
        return response.json
    assert (response.status, response.json["allowed"]) == (503, False)
    assert not {"warrant", "granted"} & response.json.keys()
    return None


@pytest.mark.sqlite_files
def test_a_command_at_the_file_size_limit_gives_an_error_and_no_warrant(warrant):
    decisions = decide_until_full(
        lambda: by_command(warrant, preexec_fn=lambda: limit_files(0, 150_000))
    )
    assert_recorded(warrant, [*decisions, warrant.decide(BULKY)])
    assert warrant.size() == len(decisions) + 3


@pytest.mark.sqlite_files
def test_a_server_at_the_file_size_limit_gives_503_until_there_is_room(warrant):
    key = warrant.key("enforcer")
    with warrant.serve() as server:
        limit_files(server.process.pid, 300_000)
        decisions = decide_until_full(lambda: by_http(server, key))
        assert by_http(server, key) is None
        limit_files(server.process.pid, resource.RLIM_INFINITY)
        decisions.append(by_http(server, key))
    assert_recorded(warrant, decisions)
    assert warrant.size() == len(decisions) + 3


@pytest.fixture
def small_disk(tmp_path):
    """A Warrant whose commands run in a private mount namespace, with state on a 1 MB tmpfs."""
    warrant = Warrant(tmp_path, RELEASE)
    warrant.state.mkdir()
    script = f"mount -t tmpfs -o size=1m,mode=700 tmpfs {shlex.quote(str(warrant.state))}"
    with subprocess.Popen(
        ["unshare", "--map-root-user", "--mount", "sh", "-c", f"{script} && echo mounted && cat"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as holder:
        if holder.stdout.readline() != b"mounted\n":
            pytest.skip("a private mount namespace is not permitted here")
        enter = ["nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials"]
        plain = warrant.command
        warrant.command = lambda *arguments: [*enter, f"--wdns={tmp_path}", *plain(*arguments)]
        yield warrant.apply(), Path(f"/proc/{holder.pid}/root{warrant.state}")


@pytest.mark.sqlite_files
def test_a_full_disk_gives_no_warrant_until_there_is_room(small_disk):
    warrant, disk = small_disk
    key = warrant.key("enforcer")
    (disk / "ballast").write_bytes(b"x" * 600_000)
    with warrant.serve() as server:
        decisions = decide_until_full(lambda: by_http(server, key))
        assert by_command(warrant) is None
        (disk / "ballast").unlink()
        decisions += [by_http(server, key), by_command(warrant)]
    assert all(decision["allowed"] for decision in decisions)
    assert verified(warrant)["entries"] == len(decisions) + 3


@pytest.fixture
def watched(tmp_path):
    """The environment in which log_shim.c watches the release binary."""
    shim = tmp_path / "log_shim.so"
    source = Path(__file__).with_name("log_shim.c")
    subprocess.run(["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", shim, source], check=True)
    return {"LD_PRELOAD": str(shim)}


@pytest.mark.sqlite_files
def test_a_command_syncs_the_log_before_it_prints_a_warrant(release, watched):
    # With both streams in one pipe, the order of the lines is the order of the calls.
    done = subprocess.run(
        release.command("decide", "--json", release.write("p.json", refund())),
        cwd=release.folder,
        env={**release.env, **watched},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    before, answer, after = done.stdout.partition('{"id":"d_2"')
    assert answer
    assert before.split()[-2:] == ["log-written", "log-synced"]
    assert "log-written" not in after


@pytest.mark.sqlite_files
def test_no_warrant_is_given_when_the_sync_fails(release, watched):
    key = release.key("enforcer")
    switch = release.folder / "fail-syncs"
    release.env.update(watched)
    with release.serve() as server:
        first = by_http(server, key)
        switch.touch()
        assert by_http(server, key) is None
        assert by_command(release) is None
        switch.unlink()
        assert_recorded(release, [first, by_http(server, key)])
