"""Silence, the loop, and telling receivers."""

import json

import pytest
from ledger.history import copy_of
from notify.receivers import SECRET, Receiver, running
from standardwebhooks import Webhook
from support.product import refund
from support.waiting import eventually
from witness.scene import answering, passing_to

SIGNING = {"WARRANT_NOTIFY_SECRET": SECRET}


@pytest.fixture
def receiver():
    receiver = Receiver()
    yield receiver
    receiver.close()


@pytest.fixture
def nobody():
    """An address that refuses connections."""
    receiver = Receiver(down=True)
    receiver.url = receiver.origin
    yield receiver
    receiver.close()


def test_an_unreachable_server_is_no_alarm(warrant, witness, nobody):
    witness.visit(warrant)
    assert witness.look(nobody)["status"] == "unreachable"
    for answer in [(502, "Bad gateway"), (200, "<html>"), (200, {}), (200, {"checkpoint": 7})]:
        with answering(lambda *_, answer=answer: answer) as proxy:
            assert witness.look(proxy)["status"] == "unreachable"
    assert witness.visit(warrant)["extends"] == 3
    assert not list(witness.memory.glob("alarm-*"))


def test_a_witness_that_never_heard_its_server_fails(witness, nobody):
    assert witness.look(nobody, expect=1)["status"] == "silent"


def test_a_long_silence_is_told_once_and_ends_by_itself(warrant, witness, nobody, receiver):
    options = ["--silence", "1ms", "--notify", receiver.url]
    for told in (1, 2):
        assert witness.visit(warrant)["status"] == "ok"
        for _ in range(2):
            assert witness.look(nobody, *options, expect=1, env=SIGNING)["status"] == "silent"
        assert [message.json["type"] for message in receiver.messages] == ["witness.silence"] * told


def test_a_revoked_key_is_silence_at_once(warrant, witness):
    witness.visit(warrant)
    warrant.run("key", "revoke", "witness")
    assert witness.visit(warrant, expect=1)["status"] == "silent"


def test_an_alarm_is_told_until_a_receiver_takes_it(warrant, witness, receiver, tmp_path):
    backup = copy_of(warrant, tmp_path / "backup")
    warrant.decide(refund())
    witness.visit(warrant)
    receiver.answers = [400]
    with backup.serve() as server:
        for _ in range(3):
            witness.look(server, "--notify", receiver.url, expect=1, env=SIGNING)
    refused, taken = receiver.messages
    event = Webhook(SECRET).verify(taken.body, taken.headers)
    assert refused.headers["webhook-id"] == taken.headers["webhook-id"]
    assert (event["type"], event["data"]["kind"]) == ("witness.alarm", "rollback")
    assert event["data"]["kept"] == witness.kept()
    assert event["data"]["offered"] == backup.run("checkpoint").out


def test_the_loop_outlasts_an_outage_and_ends_on_an_alarm(warrant, witness, receiver, tmp_path):
    backup = copy_of(warrant, tmp_path / "backup")
    with (
        warrant.serve() as server,
        backup.serve() as stale,
        answering(passing_to(server)) as address,
    ):
        options = ["--server", address.url, "--interval", "50ms", "--notify-slack", receiver.url]
        with running(witness, "witness", *options) as loop:
            address.answer = lambda *_: (502, "Bad gateway")
            loop.wait_to_log("unreachable")
            warrant.decide(refund())
            address.answer = passing_to(server)
            eventually(lambda: "\n4\n" in witness.kept())
            address.answer = passing_to(stale)
            assert loop.process.wait(60) == 1
    assert "ALARM (rollback)" in loop.log.read_text()
    assert "rollback" in json.loads(receiver.messages[0].body)["text"]


def test_the_loop_stops_cleanly(warrant, witness):
    with warrant.serve() as server, running(witness, "witness", "--server", server.url):
        assert witness.kept() == warrant.run("checkpoint").out


@pytest.mark.parametrize(
    ("options", "word"),
    [
        (["--interval", "0"], "--interval"),
        (["--silence", "long"], "--silence"),
        (["--once", "--interval", "1m"], "not both"),
        (["--key", "nonsense"], "verifier key"),
    ],
)
def test_bad_usage_is_named(witness, nobody, options, word):
    assert word in witness.run("witness", "--server", nobody.url, *options, expect=2).err


def test_it_needs_a_server(warrant):
    assert "--server" in warrant.run("witness", "--once", expect=2).err
