"""What can go wrong. After a WarrantError, nothing may run."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .answers import Decision


class WarrantError(Exception):
    """`idempotency_key` is set if a write failed. Send it again to get a lost answer."""

    def __init__(self, message: str, reason_codes: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.reason_codes = tuple(reason_codes)
        self.idempotency_key: str | None = None


class InvalidInput(WarrantError):
    """The request cannot be read, or holds a value that JSON cannot carry exactly."""


class TooLarge(InvalidInput):
    """The request is past a limit on size."""


class Unauthenticated(WarrantError):
    """The key is missing, unknown, revoked or expired."""


class Forbidden(WarrantError):
    """The key's role or actor pattern does not allow this."""


class Suspended(Forbidden):
    """The operator has suspended the tenant."""


class TooManyRequests(WarrantError):
    """The request was not carried out. It may be after `retry_after` seconds."""

    retry_after: int | None = None


class RateLimited(TooManyRequests):
    """The key is over its rate."""


class OverQuota(TooManyRequests):
    """The tenant has had this month's decisions."""


class NotFound(WarrantError):
    """There is no such decision, review or tenant."""


class Refused(WarrantError):
    """The ledger or an offline check turned down a sound request; see `reason_codes`."""


class IdempotencyConflict(WarrantError):
    """The idempotency key was used for another request."""


class Unavailable(WarrantError):
    """No usable answer came. A write may still have been recorded."""


class BadAnswer(Unavailable):
    """An answer came, but it does not fit the request."""


class Denied(WarrantError):
    """The decision granted nothing, so nothing ran. A model may be shown the message."""

    def __init__(self, decision: Decision) -> None:
        super().__init__(decision.explain(), decision.reason_codes)
        self.decision = decision

    def __reduce__(self) -> tuple[type[Denied], tuple[Decision]]:
        return type(self), (self.decision,)


class Held(Denied):
    """The action waits for a person. Call again, unchanged, once it is approved."""


class NoEffect(Exception):
    """Raised by a gated function that certainly had no effect. Its receipt is `failed`."""

    # It speaks for one function only. One that called it may already have had an effect.
    reported = False


BY_CODE: dict[str, type[WarrantError]] = {
    "invalid-input": InvalidInput,
    "too-large": TooLarge,
    "unauthenticated": Unauthenticated,
    "forbidden": Forbidden,
    "not-found": NotFound,
    "refused": Refused,
    "idempotency-conflict": IdempotencyConflict,
    "tenant-suspended": Suspended,
    "rate-limited": RateLimited,
    "over-quota": OverQuota,
}
