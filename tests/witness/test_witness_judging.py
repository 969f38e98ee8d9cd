"""What passes, what raises an alarm, and the ways on from one."""

import json

import pytest
from ledger.history import copy_of, fault, restore, verified
from support.product import Warrant, refund
from support.signing import handover, rotate, signed_again, signer_of, stranger_to
from witness.scene import answering, passing_to


def grow(warrant, count):
    if count:
        warrant.decide_all([refund()] * count)
    return warrant


def test_growth_passes_and_the_copy_serves_verify(warrant, witness):
    with warrant.serve() as server:
        first = witness.look(server, "--key", warrant.pubkey())
        assert (first["status"], first["pinned"], first["entries"]) == ("ok", "given", 3)
        size = 3
        for count in (0, 1, 4, 3, 22):
            grow(warrant, count)
            report = witness.look(server)
            assert (report["extends"], report["entries"]) == (size, size + count)
            size += count
    assert witness.kept() == warrant.run("checkpoint").out
    assert verified(warrant, "--checkpoint", witness.memory / "checkpoint")["extends"] == size


def test_a_key_taken_on_trust_is_said_to_be(warrant, witness):
    with warrant.serve() as server:
        said = witness.run("witness", "--once", "--server", server.url).out
    assert warrant.pubkey() in said and "on trust" in said


@pytest.mark.parametrize(("regrown", "kind"), [(1, "rollback"), (2, "fork"), (7, "fork")])
def test_another_history_is_an_alarm_with_its_evidence(warrant, witness, tmp_path, regrown, kind):
    other = grow(copy_of(warrant, tmp_path / "other"), regrown)
    witness.visit(grow(warrant, 2))
    assert witness.alarm(other) == kind
    (kept,), (offered,) = (witness.memory.glob(f"alarm-*.{end}") for end in ("kept", "offered"))
    assert kept.read_text() == witness.kept() == warrant.run("checkpoint").out
    assert offered.read_text() == other.run("checkpoint").out
    assert "saved checkpoint" in fault(other, "--checkpoint", kept)["problem"]


def test_an_alarm_stands_until_it_is_dismissed_and_the_old_history_still_binds(
    warrant, witness, tmp_path
):
    backup = copy_of(warrant, tmp_path / "backup")
    witness.visit(grow(warrant, 1))
    assert witness.alarm(backup) == witness.alarm(warrant) == "rollback"
    witness.run("witness", "dismiss")
    assert witness.alarm(backup) == "rollback"
    witness.run("witness", "dismiss", "--note", "Wrong address")
    assert witness.visit(warrant)["status"] == "ok"
    assert "no alarm" in witness.run("witness", "dismiss", expect=1).err
    assert "no alarm" in witness.run("witness", "accept", expect=1).err


def test_accepting_takes_only_the_history_that_raised_the_alarm(warrant, witness, tmp_path):
    backup = copy_of(warrant, tmp_path / "backup")
    witness.visit(grow(warrant, 3))
    assert witness.alarm(grow(backup, 1)) == "rollback"
    assert witness.run("witness", "accept", "--json", "--note", "Drill").json["entries"] == 4
    (record,) = witness.memory.glob("alarm-*.json")
    assert json.loads(record.read_text())["note"] == "Drill"
    assert witness.visit(grow(backup, 1))["extends"] == 4
    assert witness.alarm(warrant) == "fork"


def test_rotations_are_followed_from_the_pinned_key(warrant, witness):
    first = warrant.pubkey()
    with warrant.serve() as server:
        witness.look(server, "--key", first)
        for overlaps in (["30d"], ["0", "0"]):
            keys = [rotate(warrant, "--overlap", overlap)["key"] for overlap in overlaps]
            report = witness.look(server, "--key", first)
            assert (report["status"], report["rotated"], report["key"]) == ("ok", True, keys[-1])
        assert not witness.look(server)["rotated"]


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [(0, None, "rollback"), (9, None, "bad-signature"), (0, 0, "rollback"), (4, 4, "fork")],
    ids=["undone", "undone-and-regrown", "redone", "redone-later"],
)
def test_losing_a_rotation_is_an_alarm_that_can_be_accepted(
    warrant, witness, tmp_path, before, after, kind
):
    other = grow(copy_of(warrant, tmp_path / "other"), before)
    if after is not None:
        rotate(other, "--overlap", "0")
        grow(other, after)
    rotate(warrant, "--overlap", "0")
    witness.visit(grow(warrant, 2))
    assert witness.alarm(other) == kind
    if after is None:
        assert "retired" in witness.run("witness", "accept", expect=1).err
    witness.run("witness", "accept", *["--key", other.pubkey()] * (after is None))
    assert witness.visit(grow(other, 1))["key"] == other.pubkey()
    assert rotate(other)["key"] == witness.visit(other)["key"]


def test_a_rotation_does_not_hide_a_fork(warrant, witness, tmp_path):
    other = copy_of(warrant, tmp_path / "other")
    rotate(other)
    witness.visit(grow(warrant, 2))
    assert witness.alarm(grow(other, 5)) == "fork"


def test_a_retired_key_cannot_hand_over_to_its_thief(warrant, witness):
    rotate(warrant)
    old, thief = signer_of(warrant, 1), stranger_to(warrant)

    def take_over(answer):
        note = signed_again(answer["checkpoint"], thief)
        return answer | {"checkpoint": note, "handovers": [handover(old, thief, 3)]}

    with warrant.serve() as server, answering(passing_to(server, take_over)) as liar:
        witness.look(server)
        assert witness.look(liar, expect=1)["kind"] == "bad-signature"
    assert "--key" in witness.run("witness", "accept", expect=1).err


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda a: a | {"proof": a["proof"][::-1]}, "fork"),
        (lambda a: {"checkpoint": a["checkpoint"]}, "fork"),
        (lambda a: a | {"checkpoint": a["checkpoint"].replace("\n8\n", "\n9\n")}, "bad-signature"),
        (lambda a: a | {"handovers": ["mine"]}, "bad-signature"),
    ],
    ids=["wrong-proof", "no-proof", "changed-size", "bad-handover"],
)
def test_the_servers_word_counts_for_nothing(warrant, witness, change, kind):
    with warrant.serve() as server, answering(passing_to(server, change)) as liar:
        witness.look(server)
        kept = witness.kept()
        grow(warrant, 5)
        assert witness.look(liar, expect=1)["kind"] == kind
    assert witness.kept() == kept


def test_another_ledger_is_accepted_only_with_its_key(warrant, witness, tmp_path):
    other = Warrant(tmp_path / "other").apply()
    witness.visit(warrant)
    witness.env["WARRANT_KEY"] = other.key("agent")
    with other.serve() as server:
        pinned = ["--once", "--server", server.url, "--key", other.pubkey()]
        assert "--folder" in witness.run("witness", *pinned, expect=2).err
    assert witness.alarm(other) == "changed-origin"
    witness.run("witness", "accept", expect=1)
    witness.run("witness", "accept", "--key", other.pubkey())
    assert witness.visit(other)["key"] == other.pubkey()


def test_a_server_that_refuses_its_rolled_back_ledger_is_reported_at_once(
    warrant, witness, tmp_path
):
    backup = copy_of(warrant, tmp_path / "backup")
    with grow(warrant, 1).serve() as server:
        witness.look(server)
        restore(warrant, backup)
        report = witness.look(server, expect=1)
    assert report["status"] == "silent" and "damaged" in report["detail"]
    assert witness.alarm(warrant) == "rollback"


@pytest.mark.parametrize("content", [None, "", "{}", '{"format":"warrant-witness/1","keys":"x"}'])
def test_a_damaged_record_is_not_a_fresh_start(warrant, witness, content):
    record = witness.memory / "witness.json"
    with warrant.serve() as server:
        witness.look(server)
        record.unlink()
        if content is not None:
            record.write_text(content)
        result = witness.run("witness", "--once", "--server", server.url, expect=1)
    assert "witness.json" in result.err and "restore it" in result.err
