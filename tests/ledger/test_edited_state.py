"""A state row that was edited, used and put back leaves an entry that `verify` names."""

import contextlib

import pytest
from ledger.history import connect, execute, fault, verified
from support.product import REFUNDS, refund


@contextlib.contextmanager
def edited(warrant, statement, *values):
    """Afterwards each row that existed is as it was, unless the product has written it since."""
    with connect(warrant) as database:
        before = set(database.execute("SELECT * FROM state"))
    execute(warrant, statement, *values)
    with connect(warrant) as database:
        during = set(database.execute("SELECT * FROM state"))
    yield
    with connect(warrant) as database, database:
        deletion = "DELETE FROM state WHERE space = ? AND key = ? AND value = ?"
        database.executemany(deletion, during - before)
        database.executemany("INSERT OR IGNORE INTO state VALUES (?, ?, ?)", before - during)


def assert_last_entry_blamed(warrant, problem):
    export = warrant.write("export.jsonl", warrant.run("export").out)
    for options in ([], ["--export", export, "--key", warrant.pubkey()]):
        report = fault(warrant, *options)
        assert report["index"] == warrant.size() - 1
        assert problem in report["problem"]


ENDINGS = {
    "redeem": lambda warrant, decision: warrant.redeem(decision),
    "cancel": lambda warrant, decision: warrant.run("cancel", decision["id"]),
    "succeed": lambda warrant, _: warrant.run("receipt", "d_2", "--status", "succeeded"),
    "fail": lambda warrant, _: warrant.run("receipt", "d_2", "--status", "failed"),
}


@pytest.mark.parametrize("second", ["redeem", "cancel"])
@pytest.mark.parametrize("first", ENDINGS)
def test_a_warrant_that_ended_twice_is_exposed(warrant, first, second):
    decision = warrant.decide(refund())
    ENDINGS[first](warrant, decision)
    with edited(warrant, "DELETE FROM state WHERE space = 'standing'"):
        ENDINGS[second](warrant, decision)
    assert_last_entry_blamed(warrant, "already used or void")


def test_a_decision_under_an_earlier_policy_is_exposed(warrant):
    warrant.apply(REFUNDS.replace("250", "10"))
    with edited(warrant, "UPDATE state SET value = '1' WHERE space = 'policy'"):
        assert warrant.decide(refund())["allowed"]
    assert_last_entry_blamed(warrant, "policy that was not active")


def test_the_use_of_a_revoked_key_is_exposed(warrant):
    key = warrant.key("enforcer")
    with connect(warrant) as database:
        first, second = database.execute("SELECT * FROM state WHERE space IN ('key', 'credential')")
    warrant.run("key", "revoke", "enforcer")
    revival = "INSERT INTO state VALUES (?, ?, ?), (?, ?, ?)"
    with edited(warrant, revival, *first, *second), warrant.serve() as server:
        assert server.post("admissions", key, refund()).json["allowed"]
    assert_last_entry_blamed(warrant, "revoked")


def test_a_key_that_revokes_itself_is_no_fault(warrant):
    key = warrant.key("admin")
    with warrant.serve() as server:
        assert server.post("admissions?redeem=true", key, refund()).json["allowed"]
        assert server.post("keys/admin/revoke", key, {}).status == 200
    verified(warrant)
