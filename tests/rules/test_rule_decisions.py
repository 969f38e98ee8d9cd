import json

import pytest
from rules.ruled import PERMIT, forbid, pay, policy, result

ADMIT = ("admit", [])
FORBIDDEN = ("block", ["rule-forbids"])
ERRORED = ("block", ["rule-error"])
UNPERMITTED = ("block", ["no-permit"])


def results(warrant, *proposals):
    return [result(decision) for decision in warrant.decide_all(proposals)]


@pytest.mark.parametrize("head", ["", '@decision("review") '])
def test_a_forbid_that_cannot_compare_its_argument_blocks(blank, head):
    blank.apply(policy(forbid("context.args.total > 100", head)))
    odd = ["900", [900], {"value": 900}, True, None]
    proposals = [pay(args={"total": total}) for total in odd] + [pay(args={}), pay()]

    for decision in blank.decide_all(proposals):
        assert result(decision) == ERRORED
        assert "warrant" not in decision
    assert results(blank, pay(args={"total": 100})) == [ADMIT]


def test_numbers_compare_exactly_however_they_are_written(blank):
    blank.apply(policy(forbid("context.args.total > 100")))
    lines = "".join(
        f'{{"actor":"a","action":"pay","args":{{"total":{total}}}}}\n'
        for total in ["100", "1e2", "100.0", "99.99999", "100.00001", "1.01e2"]
    )
    decisions = blank.run("decide", "--json", stdin=lines, expect=5).lines
    assert [result(decision) for decision in decisions] == [ADMIT] * 4 + [FORBIDDEN] * 2


def test_an_amount_keeps_all_eighteen_places(blank):
    blank.apply(policy(forbid("context.amount.value > 1")))
    amounts = [{"value": value, "currency": "ETH"} for value in ["1", "1.000000000000000001"]]
    assert results(blank, *(pay(amount=amount) for amount in amounts)) == [ADMIT, FORBIDDEN]


def test_rules_see_the_amount_in_the_arguments_in_major_units(blank):
    tools = "pay: {fields: {amount: cents, currency: USD, unit: minor}}"
    blank.apply(policy(forbid('context.amount.value > decimal("9.99")'), tools))
    assert results(blank, pay(args={"cents": 999}), pay(args={"cents": 1000})) == [ADMIT, FORBIDDEN]


def test_without_a_matching_permit_the_action_is_blocked(blank):
    blank.apply(policy('permit (principal in Group::"support", action, resource);'))
    assert results(blank, pay(), pay(actor="sales-1")) == [ADMIT, UNPERMITTED]


def test_a_permit_that_errors_permits_nothing_and_stops_no_other(blank):
    erroring = "permit (principal, action, resource) when { context.args.total < 5 };\n"
    blank.apply(policy(erroring + 'permit (principal == Agent::"boss", action, resource);'))
    assert results(blank, pay(), pay(actor="boss")) == [UNPERMITTED, ADMIT]


def test_rules_that_are_all_commented_out_permit_nothing(blank):
    blank.apply(policy("// " + PERMIT))
    assert results(blank, pay()) == [UNPERMITTED]


def test_a_review_rule_does_not_stand_in_for_a_permit(blank):
    blank.apply(policy('@decision("review") forbid (principal, action, resource);'))
    assert results(blank, pay()) == [("block", ["no-permit", "rule-review"])]


def test_a_permit_lifts_no_limit_and_lists_no_tool(blank):
    blank.apply(policy(PERMIT, "pay: {limits: [{arg: n, max: 5}]}"))
    assert results(blank, pay(args={"n": 6}), pay(action="other")) == [
        ("block", ["over-limit"]),
        ("block", ["unknown-tool"]),
    ]


def test_a_narrowed_action_meets_the_rules_again(blank):
    tools = "pay: {limits: [{arg: n, max: 5, over: narrow}]}"
    blank.apply(policy(forbid("context.args.n == 5"), tools))
    assert results(blank, pay(args={"n": 9})) == [("block", ["rule-forbids", "over-limit"])]


def test_rules_apply_to_the_actions_that_their_scope_names(blank):
    rules = PERMIT + (
        'forbid (principal, action in [Action::"c", Action::"a", Action::"c"], resource);\n'
        'forbid (principal, action == Action::"get_b", resource);\n'
        "forbid (principal, action in [], resource);\n"
    )
    blank.apply(policy(rules, 'a: {}\nb: {}\nc: {}\n"get_*": {}'))
    names = ["a", "b", "c", "get_a", "get_b"]
    assert results(blank, *(pay(action=name) for name in names)) == [
        FORBIDDEN,
        ADMIT,
        FORBIDDEN,
        ADMIT,
        FORBIDDEN,
    ]


def test_a_list_cannot_hide_a_forbidden_recipient(blank):
    blank.apply(policy(forbid('context.recipient == "7"'), "pay: {fields: {recipient: to}}"))
    lists = [["1", "2"], ["1", "7"], [1, 7], [], ["1"] * 1000, ["1"] * 1001]
    assert results(blank, *(pay(args={"to": to}) for to in lists)) == [
        ADMIT,
        FORBIDDEN,
        FORBIDDEN,
        ERRORED,
        ADMIT,
        ("block", ["too-many-recipients", "rule-error"]),
    ]


@pytest.mark.parametrize("args", [{"To": {"card": "x"}}, {"to": {"card": "own", "CARD": "x"}}])
def test_letter_case_cannot_take_an_argument_past_a_rule(blank, args):
    blank.apply(policy(forbid('context.args has to.card && context.args.to.card != "own"')))
    assert results(blank, pay(args=args)) == [("block", ["arg-ambiguous"])]


def test_each_rule_that_reads_an_ambiguous_argument_is_named(blank):
    rules = forbid("context.args has total", '@id("first") ')
    rules += '@id("second") forbid (principal, action, resource) when { context.args has total };'
    blank.apply(policy(rules))
    decision = blank.decide(pay(args={"Total": 1}))
    findings = blank.run("explain", "--json", decision["id"]).json["findings"]
    assert [finding["rule"] for finding in findings] == ["first", "second"]


def test_entity_and_extension_escapes_are_plain_data(blank):
    blank.apply(
        policy("permit (principal, action, resource) when { context.args.by == principal };")
    )
    forged = {"__entity": {"type": "Agent", "id": "support-1"}}
    assert results(blank, pay(args={"by": forged})) == [UNPERMITTED]


def test_a_proposal_without_a_target_has_an_empty_one(blank):
    blank.apply(policy(forbid('resource == Target::"" && resource.name == ""')))
    assert results(blank, pay(), pay(target="t")) == [FORBIDDEN, ADMIT]


def test_the_agent_sees_nothing_of_the_rule(blank):
    blank.apply(policy(forbid("context.args.total > 31337", '@id("hidden-name") ')))
    decisions = blank.decide_all([pay(args={"total": 40000}), pay()])
    shown = json.dumps([decisions, blank.entries()[2:]])
    assert [result(decision) for decision in decisions] == [FORBIDDEN, ERRORED]
    assert "hidden-name" not in shown and "total" not in shown


def test_a_rule_that_tests_for_a_redacted_argument_replays(blank):
    blank.apply(policy(forbid("context.args has card"), "pay: {redact: [card]}"))
    assert results(blank, pay(args={"card": "4242"}), pay()) == [FORBIDDEN, ADMIT]
    blank.run("replay")
