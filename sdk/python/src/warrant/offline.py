"""What the verifier key alone can say about a warrant."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from .action import ACTION_MEMBERS, OTHER_MEMBERS, Proposal, action_of, present_members
from .canonical import canonical_json
from .errors import InvalidInput, Refused
from .note import parse_verifiers
from .proof import open_warrant
from .values import plain


@dataclass(frozen=True)
class Grant:
    id: str
    mode: str
    expires_at: datetime


def _refuse_wide_integers(value: object) -> None:
    """A proposal sends one as text. Here it would pass for text that it is not."""
    if isinstance(value, int):
        canonical_json(value)
    elif isinstance(value, Mapping | list | tuple):
        for member in value.values() if isinstance(value, Mapping) else value:
            _refuse_wide_integers(member)


def check_warrant(
    verifier_key: str,
    warrant: str,
    action: Proposal,
    *,
    now: datetime | None = None,
    accept_shadow: bool = False,
) -> Grant:
    """Returns only if the warrant is signed under the key, grants this action and is in date.

    Otherwise raises Refused, with `bad-warrant`, `action-mismatch`, `expired` or `shadow`.
    `verifier_key` may list several keys, as `warrant pubkey --all` prints them.
    It cannot see that a warrant was spent or cancelled: for single use, redeem it.
    """
    verifier = parse_verifiers(verifier_key)
    proposal = present_members(plain(action), ACTION_MEMBERS | OTHER_MEMBERS)
    _refuse_wide_integers(action)
    action = action_of(proposal)
    if now is not None and now.utcoffset() is None:
        raise InvalidInput("`now` needs a time zone")
    try:
        opened = open_warrant(warrant, verifier)
    except ValueError as error:
        raise Refused(f"bad warrant: {error}", ["bad-warrant"]) from None

    if not opened.binds(action):
        raise Refused("the warrant is for a different action", ["action-mismatch"])
    if (now or datetime.now(UTC)) >= opened.expires:
        raise Refused("the warrant has expired", ["expired"])
    if opened.entry["mode"] in ("observe", "warn") and not accept_shadow:
        raise Refused("the warrant was issued in a mode that allows everything", ["shadow"])
    return Grant(opened.id, opened.entry["mode"], opened.expires)
