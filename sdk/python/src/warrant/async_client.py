"""The client, for asyncio. Each request runs in a worker thread; a wait for a person holds none."""

import asyncio
import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial
from typing import Any, Concatenate, ParamSpec, Self, TypeAlias, TypeVar, cast

from .action import Action, Proposal
from .answers import Decision, Review
from .client import Client, report
from .errors import WarrantError
from .outcome import Outcome, log
from .proposing import proposing

P = ParamSpec("P")
T = TypeVar("T")
Corrector: TypeAlias = Callable[
    [dict[str, Any], Decision], Proposal | Awaitable[Proposal | None] | None
]


def _threaded(
    method: Callable[Concatenate[Client, P], T],
) -> Callable[Concatenate["AsyncClient", P], Coroutine[Any, Any, T]]:
    async def call(self: "AsyncClient", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(method, self.client, *args, **kwargs)

    call.__doc__ = method.__doc__
    return call


class _Handover:
    """A decision on its way from a thread to a task. If the task has gone, its grant is undone."""

    def __init__(self, client: Client) -> None:
        self._client, self._lock = client, threading.Lock()
        self._decision: Decision | None = None
        self._abandoned = False

    def decide(self, proposal: Proposal, redeem: bool) -> Decision:
        decision = self._client.decide(proposal, redeem=redeem)
        with self._lock:
            self._decision, abandoned = decision, self._abandoned
        if abandoned:
            self._undo(decision)
        return decision

    def abandon(self) -> None:
        with self._lock:
            decision, self._abandoned = self._decision, True
        if decision is not None:
            threading.Thread(target=self._undo, args=[decision]).start()

    def _undo(self, decision: Decision) -> None:
        if decision.redeemed:
            report(self._client, decision.id, "failed", "cancelled before it started")
        elif decision.granted is not None:
            try:
                self._client.cancel(decision.id)
            except WarrantError as error:
                log.error("the unused warrant of %s was not cancelled: %s", decision.id, error)


class AsyncClient:
    """The methods of Client, to be awaited: `AsyncClient(connect())` or `AsyncClient(embed())`."""

    def __init__(self, client: Client) -> None:
        self.client = client

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    decide = _threaded(Client.decide)
    redeem = _threaded(Client.redeem)
    cancel = _threaded(Client.cancel)
    receipt = _threaded(Client.receipt)
    reviews = _threaded(Client.reviews)
    approve = _threaded(Client.approve)
    reject = _threaded(Client.reject)
    close = _threaded(Client.close)

    async def review(self, id: str, *, wait: float = 0) -> Review:
        """As Client.review(). It polls, since a long request would hold a thread of the pool."""
        deadline, pause = time.monotonic() + wait, 0.05
        while True:
            review = await asyncio.to_thread(self.client.review, id)
            left = deadline - time.monotonic()
            if review.status != "pending" or not left > 0:
                return review
            await asyncio.sleep(min(pause, left))
            pause = min(pause * 2, 1)

    async def _decide(self, proposal: Proposal, redeem: bool) -> Decision:
        handover = _Handover(self.client)
        try:
            return await asyncio.to_thread(handover.decide, proposal, redeem)
        except asyncio.CancelledError:
            handover.abandon()
            raise

    async def propose(
        self,
        proposal: Proposal,
        *,
        correct: Corrector | None = None,
        wait: float = 0,
        redeem: bool = False,
    ) -> Decision:
        """As Client.propose(). `correct` may be async."""
        steps = proposing(
            proposal, partial(self._decide, redeem=redeem), correct, self.review, wait
        )
        result = None
        while True:
            try:
                step = steps.send(result)
            except StopIteration as end:
                return cast(Decision, end.value)
            result = step()
            if inspect.isawaitable(result):
                result = await result

    async def run(
        self,
        proposal: Proposal,
        act: Callable[[Action], Awaitable[T]],
        *,
        correct: Corrector | None = None,
        wait: float = 0,
    ) -> T:
        """As Client.run(). Cancelling it while `act` runs leaves an `unknown` receipt."""
        outcome = Outcome(await self.propose(proposal, correct=correct, wait=wait, redeem=True))
        try:
            with outcome.running() as granted:
                result = await act(granted)
            outcome.returned(result)
            return result
        finally:
            receipt = asyncio.get_running_loop().run_in_executor(
                None, report, self.client, outcome.decision.id, outcome.status, outcome.note
            )
            await asyncio.shield(receipt)
