"""A restore, as a witness and a pinned key see it."""

import pytest
from ledger.history import execute, verified
from serve.serving import Authority
from support.product import refund
from support.signing import rotate


def restore(warrant):
    return warrant.run("restore", "backup", "--replace", "--json").json


@pytest.mark.parametrize(("lost", "kind"), [(1, "fork"), (9, "rollback")])
def test_a_restore_across_rotations_keeps_the_key_and_can_be_accepted(warrant, witness, lost, kind):
    warrant.run("backup", "backup")
    rotate(warrant)
    last = rotate(warrant, "--overlap", "3d")
    warrant.decide_all([refund()] * lost)
    witness.visit(warrant)

    assert restore(warrant)["rotationsRepeated"] == 2
    repeated = warrant.run("pubkey", "--all", "--json").lines[-1]
    assert (repeated["key"], repeated["overlapEnds"]) == (last["key"], last["overlapEnds"])
    assert witness.alarm(warrant) == kind
    verified(warrant, "--checkpoint", *witness.memory.glob("alarm-*.offered"))
    witness.run("witness", "accept")
    assert witness.visit(warrant)["key"] == last["key"]


def test_a_restore_repeats_no_rotation_that_was_made_up(warrant):
    first = warrant.pubkey()
    warrant.run("backup", "backup")
    rotate(warrant)
    execute(warrant, """UPDATE entries SET entry = replace(entry, 'Number":2', 'Number":999')""")
    assert restore(warrant)["rotationsRepeated"] == 0
    assert warrant.pubkey() == first


def test_a_certificate_that_is_not_trusted_is_no_alarm(warrant, witness):
    authority = Authority(warrant.folder)
    with warrant.serve(*authority.issue()) as server:
        assert witness.look(server, env={"WARRANT_CA_FILE": str(authority.file)})["status"] == "ok"
        report = witness.look(server)
    assert report["status"] == "unreachable" and "WARRANT_CA_FILE" in report["detail"]
