"""The money-movement pack: whole payments, duplicates and changed bank details."""

import json

import pytest
from gate.proposals import money, outcome
from guards.test_claims import NOW, assert_outcomes
from support.product import ROOT

PACK = ROOT / "packs" / "money-movement"
OLD = "DE89370400440532013000"
NEW = "GB29NWBK60161331926819"
DUPLICATE = "review duplicate-payment"
CHANGED = "review payee-details-changed"


def policy(settings=None, **guards):
    """`stripe_refund` counts cents in its arguments, and `pay` what a proposal declares."""
    shared = {"pack": "money-movement", "guards": {"probing": False, **guards}}
    fields = {
        "amount": "amount",
        "currency": "currency",
        "unit": "minor",
        "recipient": "customer.id",
    }
    tools = {
        "pay": shared | (settings or {}),
        "stripe_refund": shared | {"fields": fields, "redact": ["card_number"]},
    }
    return json.dumps({"version": 1, "currencies": {"USDC": 6}, "tools": tools})


def pay(value=80, currency="USD", **members):
    payment = {"amount": money(value, currency), "recipient": "acme", "target": "order:1"}
    return {"actor": "bot", "action": "pay", **payment, **members}


def stripe(amount=8000, customer="acme", **args):
    args = {"amount": amount, "currency": "usd", "customer": {"id": customer}, **args}
    return {"actor": "bot", "action": "stripe_refund", "target": "order:1", "args": args}


def to(iban, value, **members):
    return pay(value, args={"iban": iban}, **members)


def case(proposal, **members):
    return {"proposal": proposal, **members}


def test_the_example_is_clean_and_its_cases_hold(blank):
    checked = blank.run("policy", "check", PACK / "warrant.yaml")
    assert checked.err == "" and "warning" not in checked.out
    blank.run("simulate", "--policy", PACK / "warrant.yaml", PACK / "cases.jsonl")
    blank.run("init", "--pack", "money-movement")


def test_a_payment_needs_an_amount_and_a_recipient_and_may_be_corrected(blank):
    cases = [
        (pay(amount=None), "review amount-scope-missing"),
        (pay(recipient=None), "review recipient-scope-missing"),
        (pay(recipient=" "), "review recipient-scope-missing"),
        (stripe(None), "review amount-scope-missing"),
        (stripe(customer=[]), "review recipient-scope-missing"),
        (pay(), "admit"),
    ]
    held = assert_outcomes(blank, policy(), cases)[:-1]
    fields = ["amount", "recipient", "recipient", "args.amount", "args.customer.id"]
    assert [decision["feedback"]["missingFields"] for decision in held] == [[f] for f in fields]
    assert all(decision["retry"]["retryAllowed"] for decision in held)


def test_the_sum_must_exist_in_its_currency(blank):
    cases = [
        (pay("10.010"), "admit"),
        (pay("10.001"), "block amount-too-precise"),
        (pay(100, "jpy"), "admit"),
        (pay(100.5, "JPY"), "block amount-too-precise"),
        (pay("1.001", "KWD"), "admit"),
        (pay("0.000001", "USDC"), "admit"),
        (pay("0.0000001", "USDC"), "block amount-too-precise"),
        (stripe(100.5), "block amount-too-precise"),
        (pay(5, "USX"), "block currency-unknown"),
        (pay(5, "XXX"), "block currency-unknown"),
        (pay(5, None), "block currency-missing"),
        (pay("0.00"), "review amount-zero"),
        (pay(-5), "block amount-malformed"),
    ]
    assert_outcomes(blank, policy(), cases)


def test_a_duplicate_cannot_be_disguised(blank):
    disguises = [
        pay(),
        pay(actor="other", session="new", downstreamSystem="psp-2"),
        pay(args={"note": "second try"}, evidenceRefs=["ticket:2"]),
        pay("80.00", "usd"),
        pay(8e1, recipient=" ACME", target="Order:1"),
        pay(target=None),
        pay(target=""),
        stripe("8000", card_number="4242"),
        stripe(customer=["other", "acme"]),
    ]
    assert_outcomes(blank, policy(), [(pay(), "admit")] + [(one, DUPLICATE) for one in disguises])


def test_a_different_payment_is_no_duplicate(blank):
    others = [pay(), pay(target="order:2"), pay(recipient="b"), pay("80.01"), pay(80, "EUR")]
    assert_outcomes(blank, policy(), [(one, "admit") for one in others])


def test_a_payment_without_a_target_may_be_the_same_as_any(blank):
    assert_outcomes(blank, policy(), [(pay(target=None), "admit"), (pay(), DUPLICATE)])


@pytest.mark.parametrize(
    ("status", "second"),
    [("failed", "admit"), ("succeeded", DUPLICATE), ("unknown", DUPLICATE)],
)
def test_only_a_failed_payment_may_be_repeated(blank, status, second):
    assert_outcomes(blank, policy(), [(case(pay(), receipt=status), "admit"), (pay(), second)])


def test_a_duplicate_lapses_with_the_window(blank):
    cases = [
        (pay(), "admit"),
        (case(pay(), time="2020-06-02T11:59:59Z"), DUPLICATE),
        (case(pay(), time="2020-06-02T12:00:01Z"), "admit"),
    ]
    assert_outcomes(blank, policy(), cases)


@pytest.mark.parametrize(
    "limit", [{"amount": "250 USD"}, {"arg": "cents", "max": 25000}], ids=["amount", "argument"]
)
def test_a_narrowed_payment_counts_at_the_size_that_was_paid(blank, limit):
    def cents(value, **members):
        return pay(amount=None, args={"cents": value}, **members)

    fields = {"amount": "cents", "currency": "USD", "unit": "minor"}
    cases = [
        (cents(38000), "narrow over-limit"),
        (cents(25000), DUPLICATE),
        (cents(39000), f"{DUPLICATE} over-limit"),
        (cents(24999), "admit"),
    ]
    limits = [limit | {"over": "narrow"}]
    assert_outcomes(blank, policy({"fields": fields, "limits": limits}), cases)


def test_duplicate_settings(blank):
    strict = policy(duplicate_payment={"by_target": False, "then": "block"})
    cases = [(pay(), "admit"), (pay(target="order:2"), "block duplicate-payment")]
    assert_outcomes(blank, strict, cases)

    cases = [
        (pay(args={"invoice": 7}), "admit"),
        (pay(args={"invoice": 8}), "admit"),
        (pay(args={"invoice": "7"}, target="order:2"), DUPLICATE),
        (pay(), DUPLICATE),
        (pay(args={"invoice": 9, "Invoice": 7}), "block arg-ambiguous"),
    ]
    assert_outcomes(blank, policy(duplicate_payment={"reference": "invoice"}), cases)


def test_too_many_payees_are_held_and_not_skipped(blank):
    payees = [f"c:{number}" for number in range(101)]
    cases = [
        (stripe(1, payees[:100], iban=OLD), "admit"),
        (stripe(2, payees, iban=OLD), "review duplicate-unchecked payee-unchecked"),
    ]
    assert_outcomes(blank, policy(), cases)


def test_changed_details_are_held_until_approved_and_settled(blank):
    cases = [
        (to(OLD, 1), "admit"),
        (to("de89 3704 0044 0532 0130 00", 2), "admit"),
        (to(NEW, 3, recipient="other"), "admit"),
        (pay(4), "admit"),
        (case(to(NEW, 5), time="2020-06-02T00:00:00Z"), CHANGED),
        (case(stripe(600, "ACME", account_number=NEW), time="2020-06-09T00:00:00Z"), CHANGED),
        (case(to(NEW, 7), time="2020-06-10T00:00:00Z", review="approve"), CHANGED),
        (case(to(NEW, 8), time="2020-06-12T23:59:00Z"), CHANGED),
        (case(to(NEW, 9), time="2020-06-13T00:01:00Z"), "admit"),
    ]
    assert_outcomes(blank, policy(), cases)


def test_a_bounced_payment_does_not_excuse_a_new_account(blank):
    cases = [
        (case(to(OLD, 1), receipt="failed"), "admit"),
        (to(NEW, 1), CHANGED),
        (to(OLD, 1), "admit"),
    ]
    assert_outcomes(blank, policy(), cases)


def test_an_enforcer_can_report_a_change(blank):
    cases = [
        (pay(1, facts={"payeeChangedAt": "2020-05-29T12:00:00Z"}), "admit"),
        (pay(2, facts={"payeeChangedAt": "2020-05-29T12:00:01Z"}), CHANGED),
        (pay(3, facts={"payeeChanged": False, "payeeChangedAt": NOW}), CHANGED),
        (pay(4, facts={"payeeChanged": True}), CHANGED),
        (pay(5, facts={"payeeChanged": False}), "admit"),
        (pay(6, facts={"payeeChangedAt": "yesterday"}), "review claim-malformed"),
        (pay(7), "review facts-missing"),
    ]
    assert_outcomes(blank, policy(payee_change={"require_facts": True}), cases)


def test_a_first_payment_can_be_held_and_a_change_blocked(blank):
    cases = [
        (case(to(OLD, 1), review="approve"), "review payee-new"),
        (to(OLD, 2), "admit"),
        (to(NEW, 3), "block payee-details-changed"),
    ]
    assert_outcomes(blank, policy(payee_change={"new_payees": True, "then": "block"}), cases)


def test_real_state_keeps_no_account_and_replays(blank):
    def banking(value, bank):
        return pay(value, args={"bank": bank})

    blank.apply(policy({"redact": ["bank"]}, payee_change={"account": ["bank.iban"]}))
    first = blank.decide(banking(1, {"iban": OLD}))
    blank.run("cancel", first["id"])
    cases = [
        (banking(1, {"iban": OLD}), "admit"),
        (banking(1, {"iban": OLD}), DUPLICATE),
        (banking(2, {"iban": NEW}), CHANGED),
        (banking(3, {"iban": OLD, "IBAN": NEW}), "block payee-unchecked"),
        (banking(4, [{"iban": NEW}]), "block payee-unchecked"),
    ]
    decisions = blank.decide_all([proposal for proposal, _ in cases])
    assert [outcome(decision) for decision in decisions] == [expected for _, expected in cases]

    blank.run("review", "approve", decisions[1]["reviewId"])
    repeats = blank.decide_all([cases[1][0]] * 2)
    assert [outcome(decision) for decision in repeats] == ["admit", DUPLICATE]

    stored = blank.stored_bytes()
    assert OLD.encode() not in stored and NEW.encode() not in stored
    assert blank.run("replay", "--json").json["matched"] == 8
    blank.run("verify")


def test_an_agent_cannot_excuse_its_duplicate_by_reporting_a_failure(blank):
    key = blank.apply(policy()).key("agent", "bot")
    with blank.serve() as server:
        first = server.post("admissions", key, pay()).json
        assert server.post("receipts", key, {"id": first["id"], "status": "failed"}).status == 200
        assert outcome(server.post("admissions", key, pay()).json) == DUPLICATE


def test_a_sum_that_a_reviewer_cut_down_counts_at_that_size(blank):
    blank.apply(policy({"limits": {"amount": "500 USD", "over": "review"}}))
    blank.run("review", "approve", blank.decide(pay(900))["reviewId"], "--amount", "120")
    decisions = blank.decide_all([pay(900), pay(120), pay(121)])
    assert [outcome(each) for each in decisions] == ["narrow approved-smaller", DUPLICATE, "admit"]
