"""Erasing removes a payload's bytes and nothing else."""

import pytest
from ledger.history import ERASED, KINDS, SIZE, verified
from support.product import refund

PRIVATE = "ada.lovelace@example.org"


@pytest.mark.parametrize("copies", [1, 2000], ids=["one-page", "many-pages"])
def test_erased_bytes_are_gone_from_the_files_and_the_export(warrant, copies):
    private = refund(target=PRIVATE, recipient=PRIVATE, session=PRIVATE)
    warrant.decide_all([refund(), {**private, "args": {"to": PRIVATE * copies}}, *[refund()] * 40])
    assert warrant.places_holding(PRIVATE)
    warrant.run("erase", "d_3")
    export = warrant.run("export")
    assert warrant.places_holding(PRIVATE) == []
    assert PRIVATE not in export.out
    assert export.lines[3]["payload"] is None


def test_erased_bytes_are_gone_while_a_server_runs(warrant):
    key = warrant.key("admin")
    with warrant.serve() as server:
        decision = server.post("admissions", key, refund(recipient=PRIVATE)).json
        assert warrant.places_holding(PRIVATE)
        assert server.post("erasures", key, {"id": decision["id"]}).json["erased"]
        assert warrant.places_holding(PRIVATE) == []


def test_erasing_a_receipt_removes_its_note_and_action(warrant):
    warrant.decide(refund())
    action = warrant.write("ran.json", refund(recipient=PRIVATE))
    warrant.run("receipt", "d_2", "--status", "succeeded", "--note", PRIVATE, "--action", action)
    assert warrant.places_holding(PRIVATE)
    warrant.run("erase", "e_3")
    assert warrant.places_holding(PRIVATE) == []
    assert warrant.run("correlate", "--json", expect=1).lines[0]["finding"] == "action-mismatch"


def test_the_warrant_the_proof_and_verify_outlive_the_payload(warrant):
    decision = warrant.decide(refund())
    before = warrant.run("prove", "d_2").out
    warrant.run("erase", "d_2")
    assert warrant.run("prove", "d_2").out.split("\n")[:3] == before.split("\n")[:3]
    assert verified(warrant, "--checkpoint", warrant.write("before", before))["erased"] == 1
    assert warrant.redeem(decision)["redeemed"]


def test_only_decisions_and_receipts_can_be_erased_and_only_once(full):
    erased = [i for i in range(SIZE) if full.run("erase", f"e_{i}", expect=None).status == 0]
    erasable = [i for i, kind in enumerate(KINDS) if kind in ("decision", "receipt")]
    assert erased == [index for index in erasable if index != ERASED]
    assert verified(full)["erased"] == len(erasable)
