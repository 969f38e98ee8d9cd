"""The course of propose(), which the blocking and the asyncio client both follow."""

import time
from collections.abc import Callable, Generator
from functools import partial
from typing import Any, TypeAlias

from .action import Proposal
from .answers import Decision
from .values import plain

MOST_CORRECTIONS = 2

Steps: TypeAlias = Generator[Callable[[], Any], Any, Decision]


def _as_correction(proposal: Proposal, previous: Decision) -> dict[str, Any]:
    return plain({**proposal, "retryAttempt": {"previousAdmissionId": previous.id}})


def _as_approved(proposal: Proposal) -> dict[str, Any]:
    """Proposing again after a review corrects nothing, and may come after the retry window."""
    return {name: value for name, value in proposal.items() if name != "retryAttempt"}


def proposing(
    proposal: Proposal,
    decide: Callable[[Proposal], object],
    correct: Callable[[dict[str, Any], Decision], object] | None,
    review: Callable[..., object],
    wait: float,
) -> Steps:
    """Yields each call to make, is sent its result, and returns the last decision."""
    proposal = plain(proposal)
    decision: Decision = yield partial(decide, proposal)
    for _ in range(MOST_CORRECTIONS):
        if correct is None or not decision.retry_allowed:
            break
        corrected = yield partial(correct, plain(proposal), decision)
        if corrected is None:
            break
        proposal = _as_correction(corrected, decision)
        decision = yield partial(decide, proposal)

    deadline = time.monotonic() + wait
    while (held := decision.review_id) and (left := deadline - time.monotonic()) > 0:
        reviewed = yield partial(review, held, wait=left)
        if reviewed.status == "pending":
            break
        decision = yield partial(decide, _as_approved(proposal))
        if decision.review_id == held:  # the approval is not this key's to use
            break
    return decision
