"""What `doctor` sees of a database."""

import psycopg
from doctor.findings import Findings
from postgres.nodes import on_database
from support.postgres import Postgres, shared
from support.product import refund
from support.signing import rotate


def test_a_sound_database_passes(first):
    rotate(first)
    findings = Findings(first)
    assert findings.having("ok") >= {"database", "durability", "replication", "triggers", "head"}
    assert not findings.having("fail")


def test_a_database_that_does_not_sync(tmp_path):
    with Postgres(fsync="off") as server:
        node = on_database(tmp_path, server.url_for(tmp_path)).apply()
        Findings(node).says("durability", "fail", "fsync")


def test_a_database_that_does_not_answer_is_named_without_its_password(first, tmp_path):
    for url in (f"postgresql://warrant:hunter2@/x?host={tmp_path}", "postgresql:/:hunter2@["):
        findings = Findings(first, "--database", url)
        findings.says("database", "fail", "URL")
        assert "hunter2" not in str(findings.all)


def test_an_empty_database(first):
    Findings(first, "--database", shared().url_for(first.state)).says("ledger", "fail")


def test_a_connection_without_tls(first, relay):
    Findings(first, "--database", relay.url).says("database", "ok")
    url = relay.url.replace("127.0.0.1", "0.0.0.0")  # the same socket, by another name
    Findings(first, "--database", url).says("database", "warn", "sslmode")


def test_a_trigger_that_is_turned_off(first, url):
    with psycopg.connect(url) as connection:
        connection.execute("ALTER TABLE warrant_entries DISABLE TRIGGER entries_are_not_changed")
    Findings(first).says("triggers", "fail", "entries_are_not_changed")


def test_a_node_with_another_secret(first):
    (first.state / "secret").write_text("ab" * 32 + "\n")
    Findings(first).says("ownership", "fail")


def test_replicas_that_commits_do_or_do_not_wait_for(tmp_path):
    with Postgres() as server:
        node = on_database(tmp_path, server.url_for(tmp_path)).apply()
        node.decide(refund())

        def replica():
            options = {"host": str(server.folder), "user": "admin", "replication": "true"}
            return psycopg.connect(**options, autocommit=True)

        with replica():
            Findings(node).says("replication", "warn", "synchronous_standby_names")
        server.stop()
        server.settings["synchronous_standby_names"] = "*"
        server.start()
        Findings(node).says("replication", "fail", "none is connected")
        with replica():
            Findings(node).says("replication", "ok", "wait")
