"""The retry helper, idempotency keys, paging and embedded mode."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import warrant
from support.product import refund
from support.waiting import eventually

CLAIM = {"actor": "a", "action": "file_claim", "evidenceRefs": []}


def add_one(proposal, decision):
    proposal["evidenceRefs"].append(f"{decision.required_evidence[0]}:1")
    return proposal


def test_a_correction_names_the_decision_that_invited_it(client, ledger):
    decision = client.propose(CLAIM | {"evidenceRefs": ["order:1", "form:1"]}, correct=add_one)
    previous = ledger.entries("decision")[-2]["index"]
    assert decision.allowed
    assert ledger.proposal(decision.id)["retryAttempt"] == {"previousAdmissionId": f"d_{previous}"}


def test_corrections_stop_after_two(remote, ledger):
    assert remote.propose(CLAIM, correct=add_one).effect == "review"
    assert len(ledger.entries("decision")) == 3
    assert CLAIM["evidenceRefs"] == []


def test_only_what_invites_a_correction_gets_one(remote, ledger):
    for value in (80, 380, 2400, 9500):
        remote.propose(refund(value), correct=lambda *_: pytest.fail("it was not invited"))
    assert remote.propose(CLAIM, correct=lambda *_: None).retry_allowed
    assert len(ledger.entries("decision")) == 5


def test_a_corrected_proposal_runs_once_it_is_approved(remote, ledger):
    with ThreadPoolExecutor() as pool:
        result = pool.submit(remote.run, CLAIM, lambda granted: "ran", correct=add_one, wait=120)
        eventually(lambda: len(ledger.entries("decision")) == 3)
        ledger.post(f"reviews/{ledger.pending()}/approve")
        assert result.result() == "ran"


def test_an_errors_idempotency_key_recovers_the_answer(remote, ledger, relay):
    relay.alter = lambda path, answer: None
    with pytest.raises(warrant.Unavailable) as lost:
        warrant.connect(relay.url, ledger.keys["enforcer"], attempts=1).decide(refund())
    assert remote.decide(refund(), idempotency_key=lost.value.idempotency_key).replayed
    with pytest.raises(warrant.IdempotencyConflict):
        remote.decide(refund(81), idempotency_key=lost.value.idempotency_key)


def test_reviews_are_paged(remote, ledger):
    held = {remote.decide(refund(2400 + n)).review_id for n in range(3)}
    reviewer = warrant.connect(ledger.url, ledger.keys["reviewer"])
    first = reviewer.reviews(limit=2)
    last = reviewer.reviews(after=first.next)
    assert {review.id for review in first.reviews + last.reviews} == held
    assert last.next is None


def test_threads_share_an_embedded_client_with_no_server(product):
    with (
        warrant.embed(product.state, database=product.url) as client,
        ThreadPoolExecutor(8) as pool,
    ):
        decision = client.decide(refund())
        spends = [pool.submit(client.redeem, decision.warrant, refund()) for _ in range(8)]
        list(pool.map(lambda n: client.run(refund(n), lambda granted: None), range(1, 33)))
        assert [spend.exception() for spend in spends].count(None) == 1
    product.run("verify")
    with pytest.raises(warrant.InvalidInput, match="closed"):
        client.decide(refund())


def test_embedding_needs_state(tmp_path):
    with pytest.raises(warrant.WarrantError, match="init"):
        warrant.embed(tmp_path / "absent")
    assert not (tmp_path / "absent").exists()


def test_an_embedded_client_refuses_to_work_in_another_process(product, monkeypatch):
    with (
        warrant.embed(product.state, database=product.url) as client,
        monkeypatch.context() as patch,
    ):
        patch.setattr(os, "getpid", lambda: 0)
        with pytest.raises(warrant.InvalidInput, match="fork"):
            client.decide(refund())
