"""No action without a warrant: a client, a wrapper that gates a function, and an offline check."""

from .action import Action, Amount, Proposal, canonical_action
from .answers import Decision, ReceiptStatus, Record, Review, ReviewPage
from .async_client import AsyncClient
from .canonical import canonical_json
from .client import Client, connect, embed
from .errors import (
    BadAnswer,
    Denied,
    Forbidden,
    Held,
    IdempotencyConflict,
    InvalidInput,
    NoEffect,
    NotFound,
    OverQuota,
    RateLimited,
    Refused,
    Suspended,
    TooLarge,
    TooManyRequests,
    Unauthenticated,
    Unavailable,
    WarrantError,
)
from .gating import GateOptions, gate
from .offline import Grant, check_warrant
from .outcome import current_decision

__all__ = [
    "Action",
    "Amount",
    "AsyncClient",
    "BadAnswer",
    "Client",
    "Decision",
    "Denied",
    "Forbidden",
    "GateOptions",
    "Grant",
    "Held",
    "IdempotencyConflict",
    "InvalidInput",
    "NoEffect",
    "NotFound",
    "OverQuota",
    "Proposal",
    "RateLimited",
    "ReceiptStatus",
    "Record",
    "Refused",
    "Review",
    "ReviewPage",
    "Suspended",
    "TooLarge",
    "TooManyRequests",
    "Unauthenticated",
    "Unavailable",
    "WarrantError",
    "canonical_action",
    "canonical_json",
    "check_warrant",
    "connect",
    "current_decision",
    "embed",
    "gate",
]
