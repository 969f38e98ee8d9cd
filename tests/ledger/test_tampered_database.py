"""Changes to what only the database holds: hashes, the head, the state, and the file itself."""

import random
import sqlite3

import pytest
from ledger.history import SIZE, connect, copy_of, execute, fault, replace_text, verified
from support.product import REFUNDS, refund


@pytest.mark.slow
def test_each_changed_stored_hash_is_blamed_on_its_entry(original, full):
    for row in original.rows:
        hashes = row["hashes"]
        flipped = [
            hashes[:place] + bytes([hashes[place] ^ 1]) + hashes[place + 1 :]
            for place in range(0, len(hashes), 32)
        ]
        for changed in [*flipped, hashes[:-32], hashes + b"\0"]:
            execute(full, "UPDATE entries SET hashes = ? WHERE id = ?", changed, row["id"])
            assert fault(full)["index"] == row["id"]
        execute(full, "UPDATE entries SET hashes = ? WHERE id = ?", hashes, row["id"])


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM head",
        "UPDATE head SET checkpoint = ''",
        "UPDATE head SET checkpoint = 'x' || checkpoint",
        "UPDATE head SET checkpoint = checkpoint || 'x'",
        "UPDATE head SET checkpoint = checkpoint || char(0) || 'x'",
        "UPDATE head SET checkpoint = replace(checkpoint, char(10) || '13', char(10) || '12')",
        "UPDATE head SET checkpoint = substr(checkpoint, 1, instr(checkpoint, '—') - 1)",
        f"DELETE FROM entries WHERE id >= {SIZE - 2}",
    ],
)
def test_a_head_that_does_not_fit_fails_verify_and_stops_every_write(full, statement):
    execute(full, statement)
    fault(full)
    assert full.run("decide", full.write("p.json", refund()), expect=1).out == ""
    full.run("policy", "apply", full.write("policy.yaml", REFUNDS), expect=1)


@pytest.mark.slow
def test_each_edited_deleted_or_added_state_row_fails_verify(full, tmp_path):
    full.key("enforcer")
    full.run("erase", "d_3", "--idempotency-key", "once")
    with connect(full) as database:
        state = database.execute("SELECT space, key FROM state").fetchall()
    assert {row[0] for row in state} == {
        *("credential", "idempotency", "key", "policy", "standing"),
        *("review", "review-of-action", "review-of-binding"),
        *("policies", "sequels"),
    }

    for row in state:
        for statement in (
            "UPDATE state SET value = value || '1'",
            "DELETE FROM state",
            "INSERT INTO state SELECT space, key || '0', value FROM state",
        ):
            copy = copy_of(full, tmp_path / "copy")
            execute(copy, f"{statement} WHERE space = ? AND key = ?", *row)
            assert f"{row[0]}/{row[1]}" in fault(copy)["problem"]


def test_a_row_outside_the_signed_range_fails_verify(full):
    execute(full, "INSERT INTO entries SELECT -1, hashes, entry, payload FROM entries WHERE id = 0")
    assert fault(full)["index"] == 0


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM entries WHERE id = 3",
        "DELETE FROM entries",
        "UPDATE entries SET entry = '{}' WHERE id = 3",
        "UPDATE entries SET payload = '{}' WHERE id = 3",
        "UPDATE entries SET hashes = x'00' WHERE id = 3",
        "UPDATE entries SET id = 99 WHERE id = 3",
        "REPLACE INTO entries VALUES (3, x'00', '{}', NULL)",
    ],
)
@pytest.mark.sqlite_files
def test_the_triggers_refuse_to_change_an_entry(full, statement):
    with connect(full) as database, pytest.raises(sqlite3.IntegrityError, match="cannot be"):
        database.execute(statement)
    verified(full)


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE entries SET payload = replace(payload, '250 USD', '999 USD') WHERE id = 1",
        "UPDATE entries SET payload = NULL WHERE id = 1",
        "UPDATE state SET value = '3' WHERE space = 'policy'",
        "UPDATE state SET value = '99' WHERE space = 'policy'",
        "DELETE FROM state WHERE space = 'policy'",
    ],
)
def test_a_tampered_policy_yields_no_warrant(full, statement):
    execute(full, statement)
    assert full.run("decide", full.write("p.json", refund(380)), expect=1).out == ""


def test_a_tampered_key_entry_yields_no_warrant(warrant):
    key = warrant.key("auditor")
    warrant.decide(refund())
    replace_text(warrant, 2, "entry", '"keyRole":"auditor"', '"keyRole":"admin"')
    with warrant.serve() as server:
        response = server.post("admissions", key, refund())
    assert (response.status, response.json["code"]) == (503, "ledger-damaged")
    assert "warrant" not in response.json


@pytest.mark.sqlite_files
def test_a_newer_format_is_refused_by_number(full):
    with connect(full) as database:
        database.execute("PRAGMA user_version = 2")
    for command in (["verify"], ["log"], ["decide", full.write("p.json", refund())]):
        assert "has format 2 and this warrant reads format 1" in full.run(*command, expect=1).err


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:50],
        lambda data: data[:4096],
        lambda data: data[:-4096],
        lambda data: data[:-3000],
        lambda data: random.Random(1).randbytes(len(data)),
        lambda data: data[:4096] + random.Random(2).randbytes(len(data) - 4096),
    ],
    ids=["empty", "header", "one-page", "last-page", "mid-page", "garbage", "garbage-pages"],
)
@pytest.mark.sqlite_files
def test_a_truncated_or_garbage_file_fails_verify_with_a_message(full, damage):
    path = full.state / "default.db"
    path.write_bytes(damage(path.read_bytes()))
    assert "ledger" in full.run("verify", expect=1).err
