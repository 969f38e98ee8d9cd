"""No order of commands leaves two ledgers in service for a tenant, or loses sight of one."""

import psycopg
import pytest
from custody.sites import audit, resume
from postgres.nodes import another_node
from postgres.relay import COMMIT_REQUEST
from support.product import Warrant, refund

IN_SQLITE = {"WARRANT_DATABASE": ""}


def interrupt_last_step(node):
    """Lets the source be retired as leaving, and refuses to have it retired as left."""
    with psycopg.connect(node.url) as connection:
        connection.execute(
            "ALTER TABLE warrant_heads ADD CONSTRAINT stop CHECK (checkpoint NOT LIKE 'moved to%')"
        )
    node.run("migrate", "--to", "sqlite", expect=1)
    with psycopg.connect(node.url) as connection:
        connection.execute("ALTER TABLE warrant_heads DROP CONSTRAINT stop")


def test_a_move_into_one_folder_cannot_be_finished_into_another(first):
    second = another_node(first, "second")
    decision = first.decide(refund())
    interrupt_last_step(first)
    assert first.redeem(decision, env=IN_SQLITE)["redeemed"]

    assert str(first.state) in second.run("migrate", "--to", "sqlite", expect=1).err
    second.run("checkpoint", env=IN_SQLITE, expect=1)
    assert first.run("migrate", "--json", "--to", "sqlite").json["to"] == "SQLite"
    assert first.redeem(decision, env=IN_SQLITE)["reasonCodes"] == ["already-redeemed"]


def test_no_new_ledger_takes_the_place_of_one_that_is_on_its_way(tmp_path, relay):
    warrant = Warrant(tmp_path, store="sqlite").apply()
    warrant.run("--tenant", "other", "policy", "apply", "policy.yaml")
    warrant.run("--tenant", "other", "migrate", "--to", relay.url)  # makes the tables
    decision = warrant.decide(refund())
    relay.cut_at(COMMIT_REQUEST)
    warrant.run("migrate", "--to", relay.url, expect=1)

    moved = {"WARRANT_DATABASE": relay.url}
    assert "is moving to" in warrant.run("policy", "apply", "policy.yaml", env=moved, expect=1).err
    warrant.run("migrate", "--to", relay.url)
    assert warrant.redeem(decision, env=moved)["redeemed"]


def test_a_restore_does_not_wake_a_retired_copy(first):
    second = another_node(first, "second")
    first.run("backup", "b")
    first.run("migrate", "--to", "sqlite")
    for option in ("--dry-run", "--replace"):
        refused = second.run("restore", first.folder / "b", option, expect=1).err
        assert "has moved to SQLite" in refused and "--revive" in refused

    second.run("migrate", "--revive")
    resume(second, first.folder / "b", "--replace")
    audit(second)


@pytest.mark.parametrize("later", [0, 5], ids=["shorter", "longer"])
def test_a_move_back_names_a_retired_copy_that_a_restore_has_parted_from(tmp_path, url, later):
    warrant = Warrant(tmp_path, store="sqlite").apply()
    warrant.run("backup", "b")
    warrant.decide_all([refund()] * 5)
    warrant.run("migrate", "--to", url)
    warrant.env["WARRANT_DATABASE"] = url
    resume(warrant, "b", "--replace")
    for _ in range(later):
        warrant.decide(refund())

    assert "retired copy" in warrant.run("migrate", "--to", "sqlite", expect=1).err
    for file in warrant.state.glob("default.db*"):
        file.unlink()
    warrant.run("migrate", "--to", "sqlite")
    warrant.run("verify", env=IN_SQLITE)


def test_a_tenant_that_has_lost_its_head_is_neither_made_afresh_nor_left_behind(first):
    first.run("tenant", "create", "acme")
    with psycopg.connect(first.url) as connection:
        connection.execute("DELETE FROM warrant_heads WHERE tenant = 'acme'")

    first.run("tenant", "create", "acme", expect=1)
    first.run("--tenant", "acme", "policy", "apply", "policy.yaml", expect=1)
    assert "no checkpoint" in first.run("migrate", "--all-tenants", "--to", "sqlite", expect=1).err
