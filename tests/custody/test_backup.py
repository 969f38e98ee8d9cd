"""A backup is one verified file, taken while the ledger is in use."""

import contextlib
import json
import sqlite3
import stat
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from custody.sites import beside, restore
from ledger.history import replace_text, verified
from support.product import refund


def test_a_backup_is_private_and_holds_no_secret(warrant):
    warrant.decide(refund())
    report = warrant.run("backup", "--json", "b").json
    assert (report["entries"], report["checkpoint"]) == (3, warrant.run("checkpoint").out)

    file = warrant.folder / "b"
    secret = (warrant.state / "secret").read_text().strip()
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert secret.encode() not in file.read_bytes()
    assert bytes.fromhex(secret) not in file.read_bytes()
    assert [path.name for path in warrant.folder.glob("b*")] == ["b"]


def test_a_backup_under_load_has_every_decision_that_was_answered_before_it(warrant):
    key = warrant.key("enforcer")
    answered, busy, done = [], threading.Event(), threading.Event()

    def load(server):
        while not done.wait(0.01):
            response = server.post("admissions", key, refund())
            assert response.status == 200
            answered.append(response.json["id"])
            if len(answered) >= 20:
                busy.set()

    with warrant.serve() as server, ThreadPoolExecutor(2) as pool:
        clients = [pool.submit(load, server) for _ in range(2)]
        try:
            assert busy.wait(120)
            before = set(answered)
            report = warrant.run("backup", "--json", "b").json
        finally:
            done.set()
    for client in clients:
        client.result()

    copy = beside(warrant)
    restore(copy, warrant.folder / "b")
    assert before <= {entry["id"] for entry in copy.entries()}
    for ledger in (warrant, copy):
        verified(ledger, "--checkpoint", ledger.write("saved", report["checkpoint"]))


def test_a_file_is_overwritten_only_on_request(warrant):
    warrant.write("b", "precious")
    assert "--replace" in warrant.run("backup", "b", expect=1).err
    assert (warrant.folder / "b").read_text() == "precious"
    warrant.run("backup", "b", "--replace")
    warrant.run("restore", "b", "--dry-run")


def test_a_ledger_that_does_not_verify_does_not_replace_a_good_backup(warrant):
    warrant.decide_all([refund(), refund()])
    warrant.run("backup", "b")
    good = (warrant.folder / "b").read_bytes()
    replace_text(warrant, 2, "payload", "order:987", "order:988")
    assert "does not verify" in warrant.run("backup", "b", "--replace", expect=1).err
    assert [path.read_bytes() for path in warrant.folder.glob("b*")] == [good]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ([".warrant/b"], 2, "in the state folder"),
        (["."], 2, "regular file"),
        (["-"], 2, "regular file"),
        (["absent/b"], 1, "No such file"),
        (["b", "--tenant", "nobody"], 1, "nobody"),
    ],
)
def test_a_backup_that_cannot_be_made_says_why(warrant, arguments, status, words):
    assert words in warrant.run("backup", *arguments, expect=status).err
    assert not list(warrant.folder.rglob("b*"))


def test_a_backup_cannot_be_put_in_service_by_copying_it(warrant):
    warrant.run("backup", "b")
    copy = beside(warrant, "sqlite")
    (copy.state / "default.db").write_bytes((warrant.folder / "b").read_bytes())
    refused = copy.run("decide", stdin=json.dumps(refund()), expect=1)
    assert "warrant restore" in refused.err


def change_a_payload(file):
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("DROP TRIGGER entries_are_not_changed")
        database.execute("UPDATE entries SET payload = payload || ' ' WHERE id = 2")
        database.commit()


def forget_the_state(file):
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("DELETE FROM state")
        database.commit()


def cut_short(file):
    file.write_bytes(file.read_bytes()[:-4096])


def empty(file):
    file.write_bytes(b"")


def overwrite(file):
    file.write_text("not a backup\n" * 100)


@pytest.mark.parametrize("spoil", [change_a_payload, forget_the_state, cut_short, empty, overwrite])
def test_a_spoiled_backup_is_refused_and_replaces_nothing(warrant, spoil):
    warrant.decide(refund())
    warrant.run("backup", "spoiled")
    before = warrant.run("export").out
    spoil(warrant.folder / "spoiled")
    assert "spoiled: " in warrant.run("restore", "spoiled", "--replace", expect=1).err
    assert warrant.run("export").out == before
