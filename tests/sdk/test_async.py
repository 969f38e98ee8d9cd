"""The Python SDK under asyncio."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest
import warrant
from support.product import refund
from support.waiting import eventually
from warrant import AsyncClient, gate


def test_an_async_function_gets_what_was_granted(client, ledger):
    @gate(AsyncClient(client), actor="a")
    async def pay(amount, currency="USD"):
        if not amount:
            raise warrant.NoEffect
        return amount, warrant.current_decision().effect

    assert asyncio.run(pay(Decimal(380))) == (Decimal("250.5"), "narrow")
    with pytest.raises(warrant.Denied):
        asyncio.run(pay(9500))
    with pytest.raises(warrant.NoEffect):
        asyncio.run(pay(0))
    assert ledger.receipts() == ["succeeded", "failed"]


def test_waiting_calls_do_not_use_up_the_thread_pool(remote, ledger):
    @gate(remote, actor="a", wait=120)
    async def wire(amount):
        return amount

    async def main():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        calls = asyncio.gather(*map(wire, range(1, 6)))
        reviewer = AsyncClient(warrant.connect(ledger.url, ledger.keys["reviewer"]))
        while len((page := await reviewer.reviews()).reviews) < 5:
            await asyncio.sleep(0.01)
        for review in page.reviews:
            await reviewer.approve(review.id)
        return await calls

    assert asyncio.run(main()) == [1, 2, 3, 4, 5]


def test_an_async_corrector_is_called_twice_at_most(remote, ledger):
    async def correct(proposal, decision):
        proposal["evidenceRefs"].append(f"{decision.required_evidence[0]}:1")
        return proposal

    claim = {"actor": "a", "action": "file_claim", "evidenceRefs": []}
    assert asyncio.run(AsyncClient(remote).propose(claim, correct=correct)).effect == "review"
    assert len(ledger.entries("decision")) == 3


def test_cancelling_a_running_action_leaves_it_unknown(remote, ledger):
    async def act(granted):
        asyncio.current_task().cancel()
        await asyncio.sleep(120)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(AsyncClient(remote).run(refund(), act))
    assert ledger.receipts() == ["unknown"]


def test_cancelling_before_the_answer_comes_gives_the_grant_back(ledger, relay):
    released = threading.Event()
    relay.alter = lambda path, answer: released.wait(120) and answer
    client = AsyncClient(warrant.connect(relay.url, ledger.keys["enforcer"]))

    async def main():
        task = asyncio.create_task(client.run(refund(), lambda granted: pytest.fail("it ran")))
        await asyncio.to_thread(eventually, lambda: relay.seen)
        task.cancel()
        await asyncio.wait([task])
        released.set()
        assert task.cancelled()

    asyncio.run(main())
    assert eventually(ledger.receipts) == ["failed"]
