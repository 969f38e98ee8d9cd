"""The client."""

import math
import os
import re
import secrets
import ssl
import time
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import Any, Self, TypeAlias, TypeVar, cast

from . import fit
from .action import Action, Proposal, action_of
from .answers import Decision, ReceiptStatus, Record, Review, ReviewPage
from .canonical import parse_object
from .embedded import Embedded
from .errors import BadAnswer, InvalidInput, Unavailable, WarrantError
from .note import parse_verifiers
from .outcome import Outcome, log
from .proposing import proposing
from .remote import Remote
from .transport import Reply, Transport
from .values import plain

T = TypeVar("T")
Corrector: TypeAlias = Callable[[dict[str, Any], Decision], Proposal | None]

LOOK = 1  # seconds. An embedded call cannot be interrupted, so each wait is short
READS = ("review-list", "review-show")


def _read(reply: Reply, read: Callable[[fit.Answer], T], may_be_replay: bool) -> T:
    try:
        answer = parse_object(reply.text)
        fit.require(may_be_replay or "replayed" not in answer, "it repeats an earlier answer")
        if reply.ok:
            return read(answer)
        problem = fit.problem(answer)
    except (ValueError, InvalidInput) as error:
        raise BadAnswer(f"the answer does not fit the request: {error}") from None
    raise problem


def _given(**members: object) -> dict[str, Any]:
    return plain({name: value for name, value in members.items() if value is not None})


class Client:
    """Made by connect() or embed(). Threads may share it.

    Each write gets its own idempotency key, and is sent up to `attempts` times under it. Pass
    `idempotency_key` only to ask again for an answer that was lost, and act on it once.
    """

    def __init__(
        self, transport: Transport, *, attempts: int = 3, verifier_key: str | None = None
    ) -> None:
        self._transport, self._attempts = transport, attempts
        self._verifier = None if verifier_key is None else parse_verifiers(verifier_key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.close()

    def _call(
        self,
        operation: str,
        request: dict[str, Any],
        read: Callable[[fit.Answer], T],
        given_key: str | None = None,
    ) -> T:
        if given_key is not None and not re.fullmatch("[!-~]([ -~]{0,253}[!-~])?", given_key):
            raise InvalidInput("an idempotency key is 1 to 255 printable ASCII characters")
        key = None if operation in READS else given_key or secrets.token_hex(16)
        attempt = 1
        while True:
            try:
                reply = self._transport.send(operation, request, key)
                return _read(reply, read, attempt > 1 or given_key is not None)
            except WarrantError as error:
                error.idempotency_key = key
                if type(error) is not Unavailable or attempt >= self._attempts:
                    raise
            time.sleep(min(0.05 * 2**attempt, 2))
            attempt += 1

    def decide(
        self, proposal: Proposal, *, redeem: bool = False, idempotency_key: str | None = None
    ) -> Decision:
        """A block is an answer too. `redeem` spends any warrant in the same commit."""
        request = plain(proposal)
        action = action_of(request)
        return self._call(
            "decide-and-redeem" if redeem else "decide",
            request,
            lambda answer: fit.decision(answer, action, redeem, self._verifier),
            idempotency_key,
        )

    def redeem(
        self, warrant: str, action: Proposal, *, idempotency_key: str | None = None
    ) -> Record:
        """Spends a warrant for `action`, which should be the decision's `granted`."""
        request = _given(warrant=warrant, action=action)
        return self._call(
            "redeem",
            request,
            lambda answer: fit.redemption(answer, warrant, request["action"], self._verifier),
            idempotency_key,
        )

    def cancel(self, id: str, *, idempotency_key: str | None = None) -> Record:
        """Voids a decision's unspent warrant."""
        return self._call(
            "cancel",
            _given(id=id),
            lambda answer: fit.record(answer, id, "cancelled", True),
            idempotency_key,
        )

    def receipt(
        self,
        id: str,
        status: ReceiptStatus,
        *,
        action: Proposal | None = None,
        note: str | None = None,
        idempotency_key: str | None = None,
    ) -> Record:
        """Records what became of a decision's action."""
        return self._call(
            "receipt",
            _given(id=id, status=status, action=action, note=note),
            lambda answer: fit.record(answer, id, "status", status),
            idempotency_key,
        )

    def reviews(self, *, after: str | None = None, limit: int | None = None) -> ReviewPage:
        """A page of pending reviews. While it has a `next`, pass that as `after`."""
        return self._call("review-list", _given(after=after, limit=limit), fit.review_page)

    def review(self, id: str, *, wait: float = 0) -> Review:
        """Returns when the review is no longer pending, or after about `wait` seconds."""
        deadline = time.monotonic() + wait
        while True:
            started = time.monotonic()
            seconds = math.ceil(max(0, min(deadline - started, LOOK)))
            request = _given(id=id, wait=seconds)
            review = self._call("review-show", request, lambda answer: fit.review(answer, id))
            if review.status != "pending" or time.monotonic() >= deadline:
                return review
            # A busy server answers without waiting.
            time.sleep(max(0, min(started + seconds, deadline) - time.monotonic()))

    def approve(
        self,
        id: str,
        *,
        note: str | None = None,
        amount: Decimal | int | str | None = None,
        idempotency_key: str | None = None,
    ) -> Review:
        """Approves a review, or a smaller `amount`. It stays pending if it needs more people."""
        return self._call(
            "review-approve",
            _given(id=id, note=note, amount=amount),
            lambda answer: fit.verdict(answer, id, ("approved", "pending")),
            idempotency_key,
        )

    def reject(
        self, id: str, *, note: str | None = None, idempotency_key: str | None = None
    ) -> Review:
        return self._call(
            "review-reject",
            _given(id=id, note=note),
            lambda answer: fit.verdict(answer, id, ("rejected",)),
            idempotency_key,
        )

    def propose(
        self,
        proposal: Proposal,
        *,
        correct: Corrector | None = None,
        wait: float = 0,
        redeem: bool = False,
    ) -> Decision:
        """Decides, corrects while invited to, waits for a review, and returns the last decision.

        `correct(proposal, decision)` returns a better proposal, or None to give up. It is called
        only while `retry_allowed`, and at most twice.
        """
        steps = proposing(proposal, partial(self.decide, redeem=redeem), correct, self.review, wait)
        result = None
        while True:
            try:
                step = steps.send(result)
            except StopIteration as end:
                return cast(Decision, end.value)
            result = step()

    def run(
        self,
        proposal: Proposal,
        act: Callable[[Action], T],
        *,
        correct: Corrector | None = None,
        wait: float = 0,
    ) -> T:
        """Proposes, redeems, calls `act(granted)` once and reports, or raises Denied."""
        outcome = Outcome(self.propose(proposal, correct=correct, wait=wait, redeem=True))
        try:
            with outcome.running() as granted:
                result = act(granted)
            outcome.returned(result)
            return result
        finally:
            report(self, outcome.decision.id, outcome.status, outcome.note)


def report(client: Client, id: str, status: ReceiptStatus, note: str | None) -> None:
    """Logs a lost receipt. Raising would tell the caller to repeat an action that has run."""
    try:
        client.receipt(id, status, note=note)
    except WarrantError as error:
        log.error("the receipt for %s (%s) was not recorded: %s", id, status, error)


def connect(
    url: str | None = None,
    key: str | None = None,
    *,
    timeout: float = 30,
    attempts: int = 3,
    verifier_key: str | None = None,
    tls: ssl.SSLContext | None = None,
) -> Client:
    """A client of `warrant serve`. The defaults are WARRANT_SERVER and WARRANT_KEY.

    With `verifier_key`, a grant must also be signed under that key and in date.
    """
    url = os.environ.get("WARRANT_SERVER") if url is None else url
    key = os.environ.get("WARRANT_KEY", "") if key is None else key
    if not url:
        raise InvalidInput("give the server's URL, or set WARRANT_SERVER")
    return Client(Remote(url, key, timeout, tls), attempts=attempts, verifier_key=verifier_key)


def embed(
    state: str | os.PathLike[str] | None = None,
    tenant: str | None = None,
    database: str | None = None,
) -> Client:
    """A client that opens a state folder as its operator, with no server.

    The defaults are WARRANT_STATE or .warrant, WARRANT_TENANT or default, and WARRANT_DATABASE.
    """
    state = state or os.environ.get("WARRANT_STATE") or ".warrant"
    tenant = tenant or os.environ.get("WARRANT_TENANT") or "default"
    return Client(
        Embedded(state, tenant, database or os.environ.get("WARRANT_DATABASE")), attempts=1
    )
