"""warrant and two Python libraries, each as a function from a refund to a verdict.

Each opens its record in an empty folder, and on closing checks that the record is sound.
"""

import contextlib
import json
import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import warrant
from agentmesh.governance import (
    ApprovalDecision,
    AuditLog,
    CallbackApproval,
    FileAuditSink,
    GovernanceDenied,
    PolicyEngine,
    govern,
)
from load import BENCH, State, shared_file
from upholdr.action import Action
from upholdr.config import load_policy
from upholdr.governor import Governor
from upholdr.store import Store
from warrant.embedded import Embedded

TOOLKIT_POLICY = str(BENCH / "peers_toolkit.yaml")
TOOLKIT_VERDICTS = {"allow": "admit", "require_approval": "review", "deny": "block"}
# upholdr never refuses outright. Its strictest verdict, which also goes to a person, stands in.
UPHOLDR_VERDICTS = {"executed_auto": "admit", "suggested": "review", "escalated": "block"}


@dataclass(frozen=True)
class Refund:
    amount: int
    order: int = 1
    actor: str = "support-1"
    currency: str = "USD"
    destination: str = "original"
    evidence: str = "order"


Gate = Callable[[Refund], str]


def require(is_sound: bool, whose: str) -> None:
    if not is_sound:
        raise SystemExit(f"{whose} record does not verify")


def proposal_of(refund: Refund) -> dict[str, Any]:
    return {
        "actor": refund.actor,
        "action": "issue_refund",
        "target": f"order:{refund.order}",
        "args": {"destination": refund.destination},
        "amount": {"value": refund.amount, "currency": refund.currency},
        "evidenceRefs": [f"{refund.evidence}:{refund.order}"],
    }


@contextlib.contextmanager
def warrant_state(folder: Path) -> Iterator[Path]:
    state = State(folder / "state")
    state.run("policy", "apply", str(shared_file("refunds.yaml")))
    yield state.folder
    state.run("verify")


@contextlib.contextmanager
def warrant_sdk(folder: Path) -> Iterator[Gate]:
    """It also sends an idempotency key, and checks that each warrant binds its proposal."""
    with warrant_state(folder) as state, warrant.embed(state) as client:
        yield lambda refund: client.decide(proposal_of(refund)).decision


@contextlib.contextmanager
def warrant_c_api(folder: Path) -> Iterator[Gate]:
    """wr_call() through ctypes, with JSON written and read in Python."""

    def decide(refund: Refund) -> str:
        return str(json.loads(api.send("decide", proposal_of(refund), None).text)["decision"])

    with (
        warrant_state(folder) as state,
        contextlib.closing(Embedded(state, "default", None)) as api,
    ):
        yield decide


def toolkit_context(refund: Refund) -> dict[str, Any]:
    return {
        "action": {"type": "issue_refund"},
        "actor": {"name": refund.actor, "team": refund.actor.partition("-")[0]},
        "args": {"order": refund.order, "destination": refund.destination},
        "amount": {"value": refund.amount, "currency": refund.currency},
        "evidence": {"lacks_order": refund.evidence != "order"},
    }


@contextlib.contextmanager
def toolkit_govern(_: Path) -> Iterator[Gate]:
    """As in its quick start. What needs an approval is rejected, since there is nobody to ask."""

    def decide(refund: Refund) -> str:
        try:
            return str(governed(**toolkit_context(refund)))
        except GovernanceDenied as denied:
            return "review" if denied.decision.reason.startswith("Approval rejected") else "block"

    reviewer = CallbackApproval(lambda _: ApprovalDecision(approved=False))
    governed = govern(lambda **_: "admit", policy=TOOLKIT_POLICY, approval_handler=reviewer)
    yield decide
    require(governed.audit_log.verify_integrity()[0], "the toolkit's")


@contextlib.contextmanager
def toolkit_with_file(folder: Path) -> Iterator[Gate]:
    """govern() takes no sink, so this joins the engine and the audit log itself."""

    def decide(refund: Refund) -> str:
        context = toolkit_context(refund)
        outcome = engine.evaluate(refund.actor, context).action
        audit.log("policy_evaluation", refund.actor, "issue_refund", data=context, outcome=outcome)
        return TOOLKIT_VERDICTS[outcome]

    engine = PolicyEngine(conflict_strategy="deny_overrides")
    engine.load_yaml_file(TOOLKIT_POLICY)
    sink = FileAuditSink(folder / "audit.jsonl", secrets.token_bytes(32))
    audit = AuditLog(sink=sink)
    yield decide
    require(sink.verify_integrity()[0], "the toolkit's")


@contextlib.contextmanager
def upholdr_govern(folder: Path) -> Iterator[Gate]:
    """It never admits a new target. So all refunds share one, which it is shown first."""

    def decide(refund: Refund) -> str:
        params = {"amount": refund.amount, "order": refund.order}
        action = Action("approve.refund", target="orders", tool="issue_refund", params=params)
        return UPHOLDR_VERDICTS[governor.govern(action).verdict.value]

    with contextlib.closing(Store(folder / "upholdr.db")) as store:
        governor = Governor.for_policy(store, load_policy(BENCH / "peers_upholdr.yaml"))
        decide(Refund(1))
        yield decide
        require(store.verify().ok, "upholdr's")
