"""A redacted value is bound by its warrant, and is nowhere in the state."""

import json

import pytest
from gate.proposals import pay, policy

SECRET = "4242424242424242"
POLICY = {
    "args": {"pin": "number"},
    "redact": ["pin", "payer.card.number"],
    "limits": [{"arg": "n", "max": 10**k, "over": o} for k, o in [(1, "narrow"), (2, "review")]],
}
HIDING_PLACES = [
    {"pin": int(SECRET)},
    {"pin": SECRET},
    {"pin": {SECRET: [SECRET]}},
    {"pin": 1, "PIN": SECRET},
    {"payer": {"card": {"number": SECRET}}},
    {"payer": [{"card": [{"Number": SECRET}]}, {"card": {"number": [SECRET]}}]},
    {"payer.card.number": SECRET},
    {"payer": {"card.number": SECRET}, "payer.card": {"number": SECRET}},
]


def stored(warrant):
    return warrant.stored_bytes()


@pytest.mark.parametrize("mode", ["observe", "enforce"])
def test_no_decision_stores_the_value_and_each_replays(blank, mode):
    blank.apply(policy(mode=mode, **POLICY))
    proposals = [
        pay({**args, "n": n, "note": "kept in clear"})
        for args in HIDING_PLACES
        for n in (1, 50, 500, -1)
    ]
    decisions = blank.decide_all(proposals, "--idempotency-key", "k")
    assert {d["decision"] for d in decisions} == {"admit", "narrow", "review", "block"}
    assert b"kept in clear" in stored(blank) and SECRET.encode() not in stored(blank)
    assert blank.run("replay", "--json").json["matched"] == len(proposals)
    blank.run("verify")


def test_the_warrant_binds_the_value_and_nothing_that_follows_stores_it(blank):
    decision = blank.apply(policy(**POLICY)).decide(pay({"pin": int(SECRET), "n": 50}))
    assert decision["granted"]["args"] == {"pin": int(SECRET), "n": 10}

    other = pay({"pin": int(SECRET + "1"), "n": 10})
    assert blank.redeem(decision, other)["reasonCodes"] == ["action-mismatch"]
    assert blank.redeem(decision)["redeemed"]
    for status, action in [("unknown", decision["granted"]), ("succeeded", other)]:
        arguments = ["receipt", decision["id"], "--status", status, "--action", "-"]
        blank.run(*arguments, stdin=json.dumps(action))
    assert SECRET.encode() not in stored(blank)
    assert SECRET not in blank.run("explain", decision["id"]).out


def test_neighbours_of_a_redacted_argument_are_kept(blank):
    args = {"n": 1, "pins": "one", "payer": {"card": {"numbers": "two"}, "pin": "three"}}
    args |= {"payer.card.number.x": "four", "payer.": "five", "": "six"}
    blank.apply(policy(**POLICY)).decide(pay(args))
    assert json.loads(blank.run("export").lines[-2]["payload"])["proposal"]["args"] == args


def test_a_syntax_error_does_not_quote_the_value(warrant):
    for text in [f'{{"pin":"{SECRET}', f'{{"pin" {SECRET}}}', f'{{"pin":{SECRET * 2}}}']:
        assert SECRET[:6] not in warrant.run("decide", stdin=text, expect=2).err
