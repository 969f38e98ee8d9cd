"""Whichever store call or allocation fails, the server lives and says no wrong or lost yes."""

import base64
import json

import pytest
from faults.faulty import ALLOCATION, STATEMENT, STATEMENT_RESULT, build_shim, faulty_desk
from state.desk import ok, pay
from support.product import CHECKED, STORE, Warrant, decode_warrant

pytestmark = pytest.mark.slow

POLICY = """\
tools:
  pay:
    limits:
      - {amount: 250 USD, over: narrow}
      - {amount: 1000 USD, over: review}
  shell: {shell: command}
  transfer: {pack: money-movement, guards: {probing: off}}
budgets:
  each: {tools: [pay], per: recipient, window: 24h, amount: 3000 USD, over: block}
rules: |
  permit (principal, action, resource);
  @id("no-removal")
  forbid (principal, action, resource) when { context has shell && context.shell.program == "rm" };
  @id("no-offshore")
  forbid (principal, action, resource)
  when { context.args has bank && context.args.bank == "an-offshore-bank-of-long-name" };
"""

FAULTS = {
    "one-statement": (STATEMENT, False),
    "all-later-statements": (STATEMENT, True),
    "one-result": (STATEMENT_RESULT, False),
    "one-allocation": (ALLOCATION, False),
    "all-later-allocations": (ALLOCATION, True),
}


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    return build_shim(tmp_path_factory.mktemp("shim"))


@pytest.fixture(params=FAULTS)
def faults(request, tmp_path, shim):
    if STORE == "postgres" and FAULTS[request.param][0] == ALLOCATION:
        pytest.skip("several failures inside libpq each wait out the 25-second time-out")
    with faulty_desk(Warrant(tmp_path, CHECKED), shim, POLICY, *FAULTS[request.param]) as faults:
        yield faults


def answer(response):
    """What was decided, or None for a failure, which is the server's and permits nothing."""
    if response is None:
        return None
    if response.status >= 500:
        assert "warrant" not in (response.json if response.text else {}), response.text
        return None
    return response.json


def assert_recorded(desk, decisions):
    stored = [json.loads(line).get("entry") for line in desk.get("export").text.splitlines()]
    for decision in decisions:
        extra = decode_warrant(decision["warrant"]).split("\n")[1].removeprefix("extra ")
        assert stored[int(decision["id"][2:])] == base64.b64decode(extra)[16:].decode()


def test_a_grant_is_right_and_recorded_and_a_retry_settles_it(faults):
    desk, grants = faults.desk, []
    for number in faults.sweep():
        proposal = pay(380, recipient=f"customer:{number}", args={"note": "a note of some length"})
        once = {"headers": {"Idempotency-Key": f"k{number}"}}
        first = answer(faults.post(number, "admissions", proposal, **once))
        retry = ok(desk.post("admissions", proposal, **once))
        assert retry["granted"] == {**proposal, "amount": {"value": "250", "currency": "USD"}}
        assert first is None or retry == {**first, "replayed": True}
        grants += [retry, *[first] * (first is not None)]
    assert_recorded(desk, grants)
    assert sum(entry["kind"] == "decision" for entry in desk.warrant.entries()) == number


def test_what_a_rule_or_a_budget_forbids_is_never_granted(faults):
    desk = faults.desk
    desk.warrant.decide_all([pay(250, recipient="full")] * 12)
    forbidden = pay(recipient="new", args={"bank": "an-offshore-bank-of-long-name"})

    # The first sweep also goes through loading the policy.
    for proposal in (forbidden, pay(recipient="full")):
        for number in faults.sweep():
            decision = answer(faults.post(number, "admissions", proposal))
            assert decision is None or decision.get("decision") == "block", (number, decision)
        assert decision is not None
    assert desk.decide(pay(recipient="new"), "admin")["allowed"]


def test_a_warrant_is_redeemed_once(faults):
    desk = faults.desk
    spent = desk.decide(pay(recipient="first"), "admin")
    ok(desk.redeem(spent, "admin"))
    for number in faults.sweep():
        body = {"warrant": spent["warrant"], "action": spent["granted"]}
        said = answer(faults.post(number, "redemptions", body))
        assert said is None or said["reasonCodes"] == ["already-redeemed"], (number, said)

    for number in faults.sweep():
        fresh = desk.decide(pay(recipient=f"customer:{number}"), "admin")
        body = {"warrant": fresh["warrant"], "action": fresh["granted"]}
        if said := answer(faults.post(number, "redemptions", body)):
            assert said.get("redeemed"), (number, said)
            assert desk.redeem(fresh, "admin").json["reasonCodes"] == ["already-redeemed"]


@pytest.mark.parametrize("faults", ["one-statement", "one-result", "one-allocation"], indirect=True)
def test_an_approval_is_used_once(faults):
    desk, grants, proposal = faults.desk, [], None
    for number in faults.sweep():
        if proposal is None:
            proposal = pay(2000, recipient=f"customer:{number}")
            review = desk.approved(proposal, "admin")
        said = answer(faults.post(number, "admissions?redeem=true", proposal))
        if said is not None:
            grants.append(said)
            assert desk.review(review)["status"] == "used"
        if desk.review(review)["status"] == "used":
            assert "warrant" not in desk.decide(proposal, "admin")
            proposal = None
    assert_recorded(desk, grants)


@pytest.mark.parametrize("faults", ["one-allocation"], indirect=True)
def test_a_duplicate_payment_or_a_forbidden_command_is_never_granted(faults):
    """The `sql` guard is left out: libpg_query ends the process when it gets no memory."""
    transfer = pay(action="transfer", recipient="customer:1", evidenceRefs=["invoice:1"])
    assert faults.desk.decide(transfer, "admin")["allowed"]
    line = {"actor": "bot", "action": "shell", "args": {"command": "ls src && sudo rm -r src"}}
    for proposal, verdict in [(transfer, "review"), (line, "block")]:
        for number in faults.sweep():
            decision = answer(faults.post(number, "admissions", proposal))
            assert decision is None or decision["decision"] in (verdict, "block"), decision
        assert decision["decision"] == verdict
