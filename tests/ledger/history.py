"""Ledgers to tamper with, and the means to do it."""

import json
import sqlite3

from support.product import Warrant, postgres, refund

# The kind of each entry that `write_short_history` leaves.
KINDS = [
    *("ledger", "policy", "key", "decision", "decision", "decision", "decision", "redemption"),
    *("refusal", "cancellation", "receipt", "erasure", "revocation"),
]
SIZE = len(KINDS)
BLOCKED = 5
ERASED = 6


def write_short_history(warrant):
    """Returns the payload that it erased."""
    warrant.apply().key("agent")
    admitted, narrowed, _, held = warrant.decide_all(map(refund, (80, 380, 9500, 2400)))
    warrant.redeem(admitted)
    warrant.redeem(admitted)
    warrant.run("cancel", narrowed["id"])
    warrant.run("receipt", admitted["id"], "--status", "succeeded")
    payload = rows(warrant)[ERASED]["payload"]
    warrant.run("erase", held["id"])
    warrant.run("key", "revoke", "agent")
    return payload


def copy_of(warrant, folder, binary=None):
    copy = Warrant(folder, binary or warrant.binary)
    warrant.copy_state(copy.state)
    return copy


def restore(warrant, backup):
    """Puts a backup's pages in place through SQLite, so that open connections see them."""
    if warrant.url:
        return postgres().copy_ledger(backup.url, warrant.url)
    with connect(backup) as source, connect(warrant) as target:
        source.backup(target)


def connect(warrant):
    """The database with its triggers in place."""
    return warrant.tables()


def rows(warrant):
    with connect(warrant) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute("SELECT * FROM entries ORDER BY id")]


def execute(warrant, statement, *values):
    with warrant.database() as database:
        assert database.execute(statement, values).rowcount > 0


def replace_text(warrant, index, column, old, new):
    statement = (
        f"UPDATE entries SET {column} = replace({column}, ?, ?) WHERE id = ? AND instr({column}, ?)"
    )
    execute(warrant, statement, old, new, index, old)


def write_export(warrant, lines):
    return warrant.write("export.jsonl", "".join(json.dumps(line) + "\n" for line in lines))


def fault(warrant, *options):
    """The report of a `verify` that must fail."""
    report = warrant.run("verify", "--json", *options, expect=1).json
    assert report["ok"] is False
    return report


def verified(warrant, *options):
    report = warrant.run("verify", "--json", *options).json
    assert report["ok"] is True
    return report
