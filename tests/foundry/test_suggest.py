"""`foundry suggest`, and the way from an accepted suggestion to a candidate."""

import pytest
import yaml
from foundry.recorded import OBSERVE, Past, act, backtest, spread, suggestions
from support.product import Warrant

PAY = "version: 1\ntools: {pay: {}}\n"
USUAL = list(range(20, 60))


def limit_of(warrant, kind="limit"):
    (limit,) = yaml.safe_load(suggestions(warrant)[kind, "pay"]["yaml"])["tools"]["pay"]["limits"]
    return limit["amount"]


def accept_all(warrant):
    for suggestion in suggestions(warrant).values():
        warrant.run("foundry", "accept", suggestion["id"])
    return warrant.run("foundry", "candidate")


def test_shadow_traffic_gives_a_listing_a_limit_and_a_budget_with_evidence(blank):
    Past(blank, OBSERVE).daily(range(10, 0, -1), lambda _: spread("pay", USUAL))
    found = suggestions(blank)
    evidence = found["limit", "pay"]["evidence"]

    assert list(found) == [("unlisted-tool", "pay"), ("limit", "pay"), ("budget", "pay")]
    assert [suggestion["caveats"] for suggestion in found.values()] == [[], [], []]
    assert limit_of(blank) == ["70 USD"]
    assert (evidence["samples"], evidence["topActorPercent"]) == (400, 35)
    assert evidence["examples"] == ["d_401", "d_400", "d_399"]
    assert [evidence["amounts"]["USD"][name] for name in ("p50", "p95", "max")] == [
        "39",
        "57",
        "59",
    ]

    # A day's total is 1,580, and any 24 hours may hold two days' worth.
    budget = yaml.safe_load(found["budget", "pay"]["yaml"])["budgets"]["pay-daily"]
    assert (budget["amount"], budget["window"], budget["over"]) == (["5000 USD"], "24h", "review")


def test_too_little_evidence_is_said(blank):
    Past(blank, PAY).daily([40], lambda _: [act("pay", 10)] * 19)
    caveats = " ".join(suggestions(blank)["budget", "pay"]["caveats"])
    for doubt in ("under 20 samples", "over 80% is from one actor", "stale", "under 7 days"):
        assert doubt in caveats
    assert "Too little evidence" in blank.run("foundry", "suggest").out


def test_one_busy_actor_is_seen_among_many(blank):
    crowd = [act("pay", 5, actor=f"bot-{i}") for i in range(40)]
    blank.apply(PAY).decide_all(crowd[:20] + [act("pay", 5, actor="busy")] * 200 + crowd[20:])
    found = suggestions(blank)["limit", "pay"]
    assert found["evidence"]["topActor"] == "busy"
    assert found["caveats"] == ["over 80% is from one actor"]


def test_outliers_teach_neither_a_limit_nor_a_budget(blank):
    past = Past(blank, PAY).daily(range(10, 2, -1), lambda _: spread("pay", USUAL))
    before = {key: found["yaml"] for key, found in suggestions(blank).items()}
    past.daily([2], lambda _: spread("pay", [*USUAL, 400, 90000]))
    past.daily([1], lambda _: spread("pay", USUAL * 20))
    after = suggestions(blank)

    assert {key: found["yaml"] for key, found in after.items()} == before
    assert after["limit", "pay"]["evidence"]["amounts"]["USD"]["outliers"] == 2


@pytest.mark.parametrize("mode", ["observe", "enforce"])
def test_what_was_blocked_teaches_nothing(blank, mode):
    rules = 'permit (principal, action, resource) unless { resource.name == "closed" };'
    blank.apply(f"{PAY}mode: {mode}\nrules: '{rules}'\n")
    blank.decide_all(spread("pay", USUAL) + spread("pay", [900] * 60, target="closed"))
    assert limit_of(blank) == ["70 USD"]
    assert suggestions(blank)["limit", "pay"]["evidence"]["leftOut"] == 60


def test_what_was_rejected_reversed_or_failed_teaches_nothing(blank):
    rules = '@decision("review") forbid (principal, action, resource == Target::"held");'
    blank.apply(f"{PAY}rules: ['permit (principal, action, resource);', '{rules}']\n")
    blank.decide_all(spread("pay", [10, 20]))
    for status in ["reversed", "failed"] * 2:
        blank.run("receipt", blank.decide(act("pay", 900))["id"], "--status", status)
    for value in (901, 902):
        blank.run("review", "reject", blank.decide(act("pay", value, target="held"))["reviewId"])
    assert limit_of(blank) == ["20 USD"]


def test_a_stray_payment_in_another_currency_sets_no_ceiling_there(blank):
    blank.apply(PAY).decide_all([*spread("pay", USUAL), act("pay", 1_000_000, "EUR")])
    for suggestion in suggestions(blank).values():
        assert "EUR" not in suggestion["yaml"] and "in EUR" in " ".join(suggestion["notes"])
    assert limit_of(blank) == ["70 USD"]


def test_amounts_read_in_the_wrong_unit_teach_nothing_once_it_is_corrected(blank):
    policy = "version: 1\ntools: {pay: {fields: {amount: sum, currency: USD, unit: %s}}}\n"
    calls = [act("pay", args={"sum": 100 * value}) for value in USUAL]
    blank.apply(policy % "major").decide_all(calls * 2)
    blank.apply(policy % "minor").decide_all(calls)
    blank.apply(policy % "minor" + "mode: observe\n")
    assert limit_of(blank) == ["70 USD"]


def test_a_limit_far_above_use_is_tightened_and_none_is_ever_raised(blank):
    limits = "version: 1\nmode: observe\ntools: {pay: {limits: {amount: [%d USD, 80 EUR]}}}\n"
    blank.apply(limits % 5000).decide_all(spread("pay", USUAL))
    assert limit_of(blank, "loose-limit") == ["70 USD", "80 EUR"]

    blank.apply(limits % 30).decide_all(spread("pay", USUAL))
    assert list(suggestions(blank)) == [("budget", "pay")]


def test_unused_tools_members_and_keys_are_found(blank):
    blank.apply("""\
version: 1
groups: {support: [bot-*, intern], temps: [temp-*], leads: [lead]}
tools: {look: {}, export: {}, wipe: {risk: high, reviewers: leads}}
rules: |
  permit (principal in Group::"support", action, resource);
  permit (principal in Group::"temps", action, resource);
  forbid (principal in Group::"temps", action == Action::"export", resource);
""")
    used, _ = blank.key("agent", "bot-1"), blank.key("agent", "idle")
    with blank.serve() as server:
        assert server.post("admissions", used, act("look")).status == 200
    found = suggestions(blank)

    assert {key: yaml.safe_load(row.get("yaml", "")) for key, row in found.items()} == {
        ("unused-member", "support"): {"groups": {"support": ["bot-*"]}},
        ("unused-member", "temps"): None,  # to leave the group is to escape its forbid
        ("unused-key", "idle"): None,
        ("unused-tool", "export"): {"tools": {"export": {"risk": "high"}}},
    }
    candidate = accept_all(blank)
    assert "support: [bot-*, intern]" not in candidate.out and "left for you" in candidate.err


def test_a_verdict_is_remembered_until_the_substance_changes(blank):
    blank.apply(PAY).decide_all(spread("pay", USUAL))
    policy = blank.run("policy", "show").out
    first = suggestions(blank)["limit", "pay"]["id"]
    blank.run("foundry", "dismiss", first, "--note", "Not yet", "--idempotency-key", "once")
    blank.run("foundry", "dismiss", first, "--note", "Not yet", "--idempotency-key", "once")
    (entry,) = blank.run("log", "--kind", "suggestion", "--json").lines
    assert (entry["name"], entry["dismissed"]) == (first, True)
    assert "Not yet" in blank.run("explain", entry["id"], "--json").out

    blank.decide_all(spread("pay", USUAL))
    assert ("limit", "pay") not in suggestions(blank)
    assert suggestions(blank, "--all")["limit", "pay"]["status"] == "dismissed"

    blank.run("foundry", "accept", first)
    blank.decide_all(spread("pay", range(100, 190)))
    assert suggestions(blank)["limit", "pay"]["id"] != first
    candidate = blank.run("foundry", "candidate")
    assert candidate.out == policy == blank.run("policy", "show").out
    assert first in candidate.err
    blank.run("verify")


def test_an_id_that_is_not_suggested_is_refused(warrant):
    assert "the same --since" in warrant.run("foundry", "accept", "s_0123456789ab", expect=1).err
    admin, auditor = warrant.key("admin"), warrant.key("auditor")
    with warrant.serve() as server:
        assert server.post("suggestions/d_1/accept", admin, {}).status == 400
        assert server.post("suggestions/s_0123456789ab/accept", auditor, {}).status == 403


LAYOUTS = {
    "block": "tools:\n  pay:  # kept\n    limits:\n      - {arg: n, max: 5}\n\n  look: {}\n",
    "level list": "tools:\n    pay: # kept\n        limits:\n        - arg: n\n          max: 5",
    "flow": "tools: {pay: {description: é€, limits: [{arg: n, max: 5}], }}  # kept\n",
    "lone item": "tools:\n  pay:\n    limits: {arg: n, max: 5}  # kept\n",
    "empty": "tools:\n  pay:   # kept\nbudgets:\n",
    "literal": "tools:\n  pay:\n    description: |\n      Pays.\n# kept\n...\n",
    "alias": "tools:\n  look: &plain {risk: high}  # kept\n  pay: *plain\n",
    "windows": "# kept\r\ntools:\r\n  pay:\r\n    risk: low\r\n",
    "no tools": "# kept\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_candidate_keeps_the_comments_of_any_layout(blank, layout):
    blank.apply(OBSERVE + LAYOUTS[layout]).decide_all(spread("pay", USUAL, args={"n": 1}))
    candidate = accept_all(blank)
    policy = yaml.safe_load(candidate.out)

    assert "# kept" in candidate.out and "afresh" not in candidate.err
    assert policy["tools"]["pay"]["limits"][-1] == {"amount": ["70 USD"], "over": "review"}
    assert len(policy["tools"]["pay"]["limits"]) == 1 + ("max" in LAYOUTS[layout])
    assert policy["budgets"]["pay-daily"]["tools"] == ["pay"]
    blank.run("policy", "check", blank.write("next.yaml", candidate.out))


def test_an_edit_never_leaks_through_an_anchor(blank):
    blank.apply("version: 1\ntools:\n  pay: &both {risk: low}\n  look: *both\nrules: |\n"
                "  permit (principal, action, resource);\n")  # fmt: skip
    blank.decide_all([*spread("pay", USUAL), act("look")])
    candidate = accept_all(blank)

    assert "without its comments" in candidate.err
    assert yaml.safe_load(candidate.out)["tools"]["look"] == {"risk": "low"}
    assert backtest(blank, candidate.out)["unchanged"] == 41


def test_a_hostile_name_stays_one_name(blank):
    names = ["x: {}\nmode: observe #", 'q"\\', "null", "a\u202eb\x1b[2J", "l\u2028m", "- [", "&a"]
    blank.apply("version: 1\n").decide_all([act(name) for name in [*names, "*", "<<"]])
    text = blank.run("foundry", "suggest").out
    candidate = accept_all(blank).out

    assert not set(text + candidate) & set("\x1b\u202e\u2028")
    assert yaml.safe_load(candidate) == {
        "version": 1,
        "tools": {name: {"risk": "high"} for name in names},
    }


def test_the_same_suggestions_come_from_a_server(blank):
    blank.apply(OBSERVE).decide_all(spread("pay", USUAL))
    key = blank.key("admin")
    with blank.serve() as server:
        env = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        remote = Warrant(blank.folder / "elsewhere", env=env)
        assert suggestions(remote, "--since", "1h") == suggestions(blank) != {}
        assert accept_all(remote).out == blank.run("foundry", "candidate").out != OBSERVE


def test_a_flood_of_names_is_cut_short_and_said(release):
    release.decide_all([act(f"tool-{i}") for i in range(1200)])
    result = release.run("foundry", "suggest", "--json")
    assert sum(line["kind"] == "unlisted-tool" for line in result.lines) == 1000
    assert "200 decisions" in result.err
