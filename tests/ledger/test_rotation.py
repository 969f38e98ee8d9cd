"""Replacing the signing key: what was signed stays good, and a retired key gains nothing."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from ledger.history import copy_of, execute, fault, verified, write_export
from support.product import Warrant, decode_warrant, encode_warrant, refund
from support.signing import all_keys, handover, rotate, signed_again, signer_of, stranger_to

NO_OVERLAP = ("--overlap", "0")


def holds(warrant, key, decision):
    arguments = ["check", "--json", "--key", key, "--warrant", decision["warrant"], "-"]
    result = warrant.run(*arguments, stdin=json.dumps(decision["granted"]), expect=None)
    assert result.status == 0 or result.json["reasonCodes"] == ["bad-warrant"], result
    return result.status == 0


def forged(decision, *signers):
    text = signed_again(decode_warrant(decision["warrant"]), *signers)
    return decision | {"warrant": encode_warrant(text)}


@pytest.fixture(scope="module")
def past(tmp_path_factory):
    """Three keys with no overlap, and one of everything that each of them signed."""
    warrant = Warrant(tmp_path_factory.mktemp("past")).apply()
    terms = []
    for number in (1, 2, 3):
        if number > 1:
            rotate(warrant, *NO_OVERLAP)
        decision = warrant.decide(refund(), "--idempotency-key", f"term-{number}")
        warrant.run("packet", "d_2", "--out", f"packet-{number}")
        terms.append(
            SimpleNamespace(
                key=warrant.pubkey(),
                signer=signer_of(warrant, number),
                decision=decision,
                checkpoint=warrant.write(f"note-{number}", warrant.run("checkpoint").out),
                proof=warrant.write(f"proof-{number}", warrant.run("prove", "d_2").out),
                export=warrant.write(f"export-{number}", warrant.run("export").out),
                packet=f"packet-{number}",
                bundle=warrant.run("policy", "bundle").json,
            )
        )
    return SimpleNamespace(warrant=warrant, terms=terms, keys=all_keys(warrant))


@pytest.fixture
def rotated(past, tmp_path):
    return copy_of(past.warrant, tmp_path / "copy")


def test_the_list_gives_each_key_with_the_last_tree_that_it_signed(past):
    first, second, third = (term.signer.key for term in past.terms)
    assert [term.key for term in past.terms] == [first, second, third]
    assert past.keys == f"{first}@3\n{second}@5\n{third}\n"
    assert past.warrant.run("pubkey", "--next").out.strip() == signer_of(past.warrant, 4).key


def test_the_list_can_be_fetched_under_a_pinned_key(past):
    listed = past.warrant.run("pubkey", "--all", "--key", past.terms[1].key).out
    assert listed.split() == past.keys.split()[1:]
    stranger = stranger_to(past.warrant).key
    assert "no handovers" in past.warrant.run("pubkey", "--all", "--key", stranger, expect=1).err


def test_each_warrant_holds_under_its_own_key_and_the_list_and_no_other_key(past):
    for term in past.terms:
        assert holds(past.warrant, past.keys, term.decision)
        for other in past.terms:
            assert holds(past.warrant, other.key, term.decision) == (other is term)


def test_an_earlier_warrant_is_redeemed_once(past, rotated):
    for term in past.terms:
        assert rotated.redeem(term.decision)["redeemed"]
        assert rotated.redeem(term.decision)["reasonCodes"] == ["already-redeemed"]
    assert verified(rotated)["entries"] == 13
    rotated.run("replay")


def test_a_repeated_request_gets_the_warrant_as_it_was_signed(past, rotated):
    overlapping = rotate(rotated) and rotated.decide(refund(), "--idempotency-key", "term-4")
    rotate(rotated)
    decisions = [*(term.decision for term in past.terms), overlapping]
    for number, decision in enumerate(decisions, 1):
        again = rotated.decide(refund(), "--idempotency-key", f"term-{number}")
        assert again["replayed"] and again["warrant"] == decision["warrant"]


def test_the_ledger_extends_what_each_key_signed(past):
    first, _, last = past.terms
    for size, term in zip((3, 5, 7), past.terms, strict=True):
        assert verified(past.warrant, "--checkpoint", term.checkpoint)["extends"] == size
        for key in (first.key, last.key):
            options = ["--export", last.export, "--key", key, "--checkpoint", term.proof]
            assert verified(past.warrant, *options)["extends"] == size


@pytest.mark.parametrize("form", ["export", "packet"])
def test_evidence_verifies_under_the_key_that_signed_it_or_any_before(past, form):
    for signed_at, term in enumerate(past.terms):
        options = [f"--{form}", getattr(term, form), "--key"]
        verified(past.warrant, *options, past.keys)
        for pinned_at, pinned in enumerate(past.terms):
            (verified if pinned_at <= signed_at else fault)(past.warrant, *options, pinned.key)


def test_a_bundle_is_judged_by_the_key_that_signed_it(past, blank):
    blank.run("policy", "signers", "--require", past.terms[0].key)
    old, new = (blank.write(name, past.terms[i].bundle) for name, i in [("old", 0), ("new", 2)])
    blank.run("policy", "apply", "--bundle", old)
    assert "trusts" in blank.run("policy", "apply", "--bundle", new, expect=1).err
    blank.run("policy", "signers", "--require", past.terms[2].key)
    blank.run("policy", "apply", "--bundle", new)
    verified(blank)


def test_a_retired_key_cannot_sign_for_a_later_tree(past, rotated):
    first, _, last = past.terms
    forgery = forged(last.decision, first.signer)
    assert holds(rotated, first.key, forgery)
    assert not holds(rotated, past.keys, forgery)
    assert not holds(rotated, f"{first.key},{past.keys}", forgery)
    assert rotated.redeem(forgery)["reasonCodes"] == ["bad-warrant"]

    note = signed_again(rotated.run("checkpoint").out, first.signer)
    export = write_export(rotated, [*rotated.run("export").lines[:-1], {"checkpoint": note}])
    assert "retired" in fault(rotated, "--export", export, "--key", first.key)["problem"]
    assert "retired" in fault(rotated, "--checkpoint", rotated.write("note", note))["problem"]


def test_a_retired_key_cannot_name_another_successor(past, rotated):
    thief = stranger_to(rotated)
    lines = (past.warrant.folder / "packet-3").read_text().splitlines()
    header = json.loads(lines[0])
    header["checkpoint"] = signed_again(header["checkpoint"], thief)
    header["handovers"] = [handover(past.terms[0].signer, thief, 3)]
    packet = rotated.write("packet", "\n".join([json.dumps(header), *lines[1:], ""]))
    assert "checkpoint" in fault(rotated, "--packet", packet, "--key", past.keys)["problem"]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM state WHERE space = 'rotation'",
        "UPDATE state SET value = '2' WHERE space = 'rotation'",
        "UPDATE state SET value = '0' WHERE space = 'rotation'",
        "UPDATE state SET key = key || '0' WHERE space = 'rotation'",
    ],
)
def test_edited_state_selects_no_other_key(rotated, statement):
    execute(rotated, statement)
    assert "damaged" in rotated.run("decide", stdin=json.dumps(refund()), expect=1).err
    assert "state" in fault(rotated)["problem"]


def test_a_pinned_key_checks_new_warrants_through_the_overlap(warrant):
    old = warrant.pubkey()
    said = warrant.run("pubkey", "rotate").out
    decision = warrant.decide(refund())
    assert warrant.pubkey() in said and warrant.entries()[2]["overlapEnds"][:19] + "Z" in said
    for key in (old, warrant.pubkey(), all_keys(warrant)):
        assert holds(warrant, key, decision)
    assert not holds(warrant, f"{old}@2", decision)
    assert warrant.redeem(forged(decision, signer_of(warrant, 1)))["reasonCodes"] == ["bad-warrant"]
    assert warrant.redeem(decision)["redeemed"]
    warrant.run("packet", "--out", "packet")
    verified(warrant, "--packet", "packet", "--key", old)
    verified(warrant, "--export", warrant.write("export", warrant.run("export").out), "--key", old)


def test_the_overlap_ends_on_time_or_at_the_next_rotation(warrant):
    first = warrant.pubkey()
    second = rotate(warrant, "--overlap", "1s")["key"]
    time.sleep(1.1)
    assert not holds(warrant, first, warrant.decide(refund()))
    rotate(warrant)
    assert holds(warrant, second, warrant.decide(refund()))
    rotate(warrant)
    assert not holds(warrant, second, warrant.decide(refund()))


@pytest.mark.parametrize("overlap", ["", "-1d", "30", "soon", "366d"])
def test_a_bad_overlap_rotates_nothing(warrant, overlap):
    assert "overlap" in warrant.run("pubkey", "rotate", f"--overlap={overlap}", expect=2).err
    assert warrant.size() == 2


def test_a_repeated_rotation_happens_once(warrant):
    first, again = (rotate(warrant, "--idempotency-key", "yearly") for _ in range(2))
    assert again == first | {"replayed": True}
    assert warrant.pubkey() == first["key"]


def test_a_running_server_follows_another_process_and_is_followed(warrant):
    admin = warrant.key("admin")
    with warrant.serve() as server:
        before = server.post("admissions", admin, refund()).json
        second = rotate(warrant)["key"]
        assert server.get("pubkey", admin).text.strip() == second
        during = server.post("admissions", admin, refund()).json
        assert holds(warrant, second, during) and holds(warrant, signer_of(warrant, 1).key, during)

        third = server.post("pubkeys", admin, {"overlap": "0"}).json["key"]
        after = warrant.decide(refund())
        assert holds(warrant, third, after) and not holds(warrant, second, after)
        for decision in (before, during, after):
            body = {"warrant": decision["warrant"], "action": decision["granted"]}
            assert server.post("redemptions", admin, body).json["redeemed"]
    verified(warrant)


def test_rotations_that_share_a_commit_with_decisions_spoil_no_warrant(warrant):
    admin = warrant.key("admin")
    with warrant.serve() as server, ThreadPoolExecutor(8) as pool:

        def turn(number):
            if number % 5 == 0:
                return server.post("pubkeys", admin, {}).json["number"]
            decision = server.post("admissions", admin, refund()).json
            body = {"warrant": decision["warrant"], "action": decision["granted"]}
            assert server.post("redemptions", admin, body).json["redeemed"]
            return decision

        results = list(pool.map(turn, range(60)))
    assert sorted(results[::5]) == list(range(2, 14))
    keys = all_keys(warrant)
    assert all(holds(warrant, keys, decision) for decision in results[1::5])
    verified(warrant)
