"""Reads an answer, and raises ValueError unless it fits the request."""

from datetime import UTC, datetime
from typing import Any, TypeVar, get_args

from .action import Proposal, action_of
from .answers import Decision, Mode, Record, Review, ReviewPage, ReviewStatus, Verdict
from .canonical import canonical_json
from .errors import BY_CODE, TooManyRequests, Unavailable, WarrantError
from .narrowing import narrow
from .note import Verifiers
from .proof import Warrant, open_warrant

T = TypeVar("T")
Answer = dict[str, Any]


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)


def _member(answer: Answer, name: str, kind: type[T]) -> T:
    value = answer.get(name)
    if not isinstance(value, kind):
        raise ValueError(f'"{name}" is missing or of the wrong type')
    return value


def _word(answer: Answer, name: str, words: object) -> Any:
    require(answer.get(name) in get_args(words), f'"{name}" is missing or unknown')
    return answer[name]


def _texts(answer: Answer, name: str) -> tuple[str, ...]:
    items = _member(answer, name, list) if name in answer else []
    require(all(isinstance(item, str) for item in items), f'"{name}" is not a list of texts')
    return tuple(items)


def _open(token: object, answer: Answer, verifier: Verifiers | None) -> Warrant:
    warrant = open_warrant(token, verifier)
    require(warrant.id == answer.get("id"), "the warrant belongs to another decision")
    require(warrant.entry["mode"] == answer.get("mode"), "its mode is not its warrant's")
    return warrant


def _grant(answer: Answer, proposal: Proposal, verifier: Verifiers | None) -> Warrant:
    warrant = _open(answer.get("warrant"), answer, verifier)
    granted = _member(answer, "granted", dict)
    changes = _member(warrant.entry, "narrowed", dict) if answer["effect"] == "narrow" else {}
    for name in ("decision", "effect"):
        require(answer.get(name) == warrant.entry.get(name), f"its {name} is not its warrant's")
    require(warrant.binds(granted), "the warrant is not for the granted action")
    require(
        canonical_json(granted) == canonical_json(action_of(narrow(proposal, changes))),
        "the granted action is not the proposed one",
    )
    if verifier is not None:
        require(datetime.now(UTC) < warrant.expires, "the warrant has expired")
    return warrant


def decision(
    answer: Answer, proposal: Proposal, redeem: bool, verifier: Verifiers | None
) -> Decision:
    effect, verdict = _word(answer, "effect", Verdict), _word(answer, "decision", Verdict)
    feedback = _member(answer, "feedback", dict)
    grants = effect in ("admit", "narrow")
    require(answer.get("allowed") is (effect == "admit"), '"allowed" contradicts "effect"')
    require(answer.get("redeemed", False) is (grants and redeem), '"redeemed" is not as asked')
    require(("reviewId" in answer) == (effect == "review"), '"reviewId" contradicts "effect"')
    require(feedback.get("safeForModel") is True, "its feedback is not marked safe")
    if not grants:
        require(verdict != "admit", '"decision" contradicts "effect"')
        require("granted" not in answer and "warrant" not in answer, "a refusal holds a grant")

    return Decision(
        id=_member(answer, "id", str),
        decision=verdict,
        effect=effect,
        mode=_word(answer, "mode", Mode),
        allowed=effect == "admit",
        reason=_member(answer, "reason", str),
        reason_codes=_texts(answer, "reasonCodes"),
        instruction=_member(feedback, "safeInstruction", str),
        missing_fields=_texts(feedback, "missingFields"),
        invalid_fields=_texts(feedback, "invalidFields"),
        required_evidence=_texts(feedback, "requiredEvidenceKinds"),
        retry_allowed=_member(_member(answer, "retry", dict), "retryAllowed", bool) and not grants,
        review_id=_member(answer, "reviewId", str) if effect == "review" else None,
        granted=answer.get("granted"),
        warrant=answer.get("warrant"),
        expires_at=_grant(answer, proposal, verifier).expires if grants else None,
        redeemed=grants and redeem,
        replayed="replayed" in answer,
        raw=answer,
    )


def _is_about(answer: Answer, asked: str) -> None:
    """An entry also goes by its bare index, and a review by its decision's id."""
    index = _member(answer, "id", str).rpartition("_")[2]
    require(index == asked.rpartition("_")[2], f"it is not about {asked}")


def record(answer: Answer, asked: str, name: str, value: object) -> Record:
    _is_about(answer, asked)
    require(_member(answer, name, type(value)) == value, f'"{name}" is not {value}')
    return Record(answer["id"], _member(answer, "entry", str), "replayed" in answer, answer)


def redemption(answer: Answer, token: str, action: Proposal, verifier: Verifiers | None) -> Record:
    warrant = _open(token, answer, verifier)
    require(warrant.binds(action), "the warrant is not for this action")
    return record(answer, warrant.id, "redeemed", True)


def review(answer: Answer, asked: str | None = None) -> Review:
    if asked is not None:
        _is_about(answer, asked)
    return Review(_member(answer, "id", str), _word(answer, "status", ReviewStatus), answer)


def verdict(answer: Answer, asked: str, statuses: tuple[str, ...]) -> Review:
    _member(answer, "entry", str)
    require(answer.get("status") in statuses, "it is not the verdict that was given")
    return review(answer, asked)


def review_page(answer: Answer) -> ReviewPage:
    items = _member(answer, "reviews", list)
    require(all(isinstance(item, dict) for item in items), "a review is not an object")
    after = _member(answer, "next", str) if "next" in answer else None
    return ReviewPage(tuple(map(review, items)), after)


def problem(answer: Answer) -> WarrantError:
    require(answer.get("allowed") is False, "it is neither an answer nor a problem")
    kind = BY_CODE.get(_member(answer, "code", str), Unavailable)
    error = kind(_member(answer, "detail", str), _texts(answer, "reasonCodes"))
    if isinstance(error, TooManyRequests) and "retryAfter" in answer:
        error.retry_after = _member(answer, "retryAfter", int)
    return error
