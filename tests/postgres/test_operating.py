"""Failover, and backups between the stores."""

import pytest
from custody.sites import audit, resume
from postgres.nodes import another_node, on_database
from support.postgres import Postgres
from support.product import Warrant, refund
from support.waiting import eventually


def await_standby(primary, state):
    eventually(lambda: primary.execute("SELECT sync_state FROM pg_stat_replication") == [(state,)])


@pytest.mark.slow
def test_a_node_follows_a_failover_to_a_synchronous_standby_and_forgets_nothing(tmp_path):
    with Postgres() as primary, Postgres(primary=primary) as standby:
        url = primary.url_for("ledger", f"{standby.address},{primary.address}")
        warrant = on_database(tmp_path, url).apply()
        key = warrant.key("enforcer")
        primary.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
        primary.execute("SELECT pg_reload_conf()")
        await_standby(primary, "sync")

        with warrant.serve() as server:
            decision = server.post("admissions?redeem=true", key, refund()).json
            spend = {"warrant": decision["warrant"], "action": decision["granted"]}
            primary.stop("immediate")
            assert server.post("admissions", key, refund()).status == 503
            standby.execute("SELECT pg_promote(wait_seconds => 120)")
            refusal = server.post("redemptions", key, spend).json
            assert refusal["reasonCodes"] == ["already-redeemed"]
            assert server.post("admissions", key, refund()).json["allowed"]
        audit(warrant)


def test_a_backup_from_either_store_restores_into_the_other(tmp_path, url):
    original = Warrant(tmp_path / "original", store="sqlite").apply()
    decision = original.decide(refund())
    original.run("backup", tmp_path / "from-sqlite")

    node = another_node(original, "node", url)
    resume(node, tmp_path / "from-sqlite")
    assert node.redeem(decision)["reasonCodes"] == ["void"]
    node.run("backup", tmp_path / "from-postgres")

    resume(original, tmp_path / "from-postgres", "--replace")
    assert original.entries()[: node.size()] == node.entries()
    audit(original)
