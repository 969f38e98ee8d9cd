"""What PostgreSQL's own tools do to a ledger, and to the bytes of an erased payload."""

import subprocess

import psycopg
import pytest
from custody.sites import audit, resume
from postgres.nodes import on_database
from support.postgres import Postgres, program
from support.product import refund

ADA = "ada.lovelace@example.org"


def run_tool(name, url, *arguments):
    subprocess.run([program(name), "--dbname", url, *arguments], check=True)


def test_a_ledger_that_pg_restore_put_back_revives_nothing_once_it_is_marked(first):
    decision = first.decide(refund())
    first.run("review", "approve", first.decide(refund(2400))["reviewId"])
    dump = first.folder / "dump"
    with psycopg.connect(first.url) as connection:
        (schema,) = connection.execute("SELECT current_schema()").fetchone()
    run_tool("pg_dump", first.url, "--format=custom", "--schema", schema, "--file", dump)

    assert first.redeem(decision)["redeemed"]
    assert "warrant" in first.decide(refund(2400))
    run_tool("pg_restore", first.url, "--clean", "--exit-on-error", "--schema", schema, dump)
    assert resume(first, "--in-place")["entries"] == 5

    assert first.redeem(decision)["reasonCodes"] == ["void"]
    assert first.decide(refund(2400))["decision"] == "review"
    audit(first)


@pytest.mark.slow
def test_erased_bytes_leave_the_table_only_with_vacuum_full_and_stay_in_the_log(tmp_path):
    def holds_the_bytes(folder):
        database.execute("CHECKPOINT")
        files = (path for path in (database.data / folder).rglob("*") if path.is_file())
        return any(ADA.encode() in path.read_bytes() for path in files)

    with Postgres(autovacuum="off") as database:
        warrant = on_database(tmp_path, database.url_for("ledger")).apply()
        warrant.decide(refund(recipient=ADA))
        assert "PostgreSQL's files" in warrant.run("erase", "--recipient", ADA).out
        assert ADA.encode() not in warrant.stored_bytes()
        assert holds_the_bytes("base")

        with psycopg.connect(warrant.url, autocommit=True) as connection:
            connection.execute("VACUUM FULL warrant_entries")
        assert not holds_the_bytes("base")
        assert holds_the_bytes("pg_wal")
        audit(warrant)
