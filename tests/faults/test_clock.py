"""A clock that is stepped backwards revives nothing, and frees nothing early."""

import time

import pytest
from state.desk import DAY, HOUR, MINUTE, pay, refusal
from support import clock
from support.product import REFUNDS, refund

POLICY = {
    "review_ttl": "30m",
    "tools": {"pay": {"limits": [{"amount": "100 USD", "over": "review"}]}},
    "budgets": {
        "hourly": {
            "tools": ["pay"],
            "per": "actor",
            "window": "1h",
            "amount": "300 USD",
            "over": "block",
        }
    },
}


def off_by(offset):
    return clock.at("") | {"FAKETIME": offset}


@pytest.mark.parametrize("step", [50 * MINUTE, DAY, 3650 * DAY])
def test_what_had_expired_stays_expired_and_what_was_spent_stays_spent(serve_timed, step):
    desk = serve_timed(POLICY)
    unspent, spent = desk.decide(pay()), desk.decide(pay())
    assert desk.redeem(spent).status == 200
    review = desk.approved(pay(200, actor="other"))
    desk.clock.advance(50 * MINUTE)
    assert desk.decide(pay())["allowed"]

    desk.clock.advance(-step)
    assert refusal(desk.redeem(unspent)) == ["expired"]
    assert refusal(desk.redeem(spent)) == ["already-redeemed"]
    assert desk.review(review)["status"] == "expired"
    assert desk.held(pay(200, actor="other")) != review
    assert desk.decide(pay(1))["reasonCodes"] == ["over-budget"]

    desk.clock.advance(step)
    assert desk.decide(pay(1))["reasonCodes"] == ["over-budget"]
    desk.clock.advance(2 * HOUR)
    assert desk.decide(pay())["allowed"]


def test_warrants_run_out_while_the_clock_is_behind_the_ledger(release):
    release.apply(REFUNDS + "warrant_ttl: 1s\n")
    before = release.decide(refund())
    time.sleep(1.2)
    release.env |= off_by("-1h")
    assert release.redeem(before)["reasonCodes"] == ["expired"]

    during = release.decide(refund())
    time.sleep(1.2)
    assert release.redeem(during)["reasonCodes"] == ["expired"]
    release.run("verify")
    release.run("replay")


def test_an_idle_ledger_notices_a_step_that_lands_just_before_its_last_entry(release):
    decision = release.apply(REFUNDS + "warrant_ttl: 1s\n").decide(refund())
    time.sleep(1.2)
    assert release.redeem(decision, env=off_by("-30"))["reasonCodes"] == ["expired"]


@pytest.mark.parametrize("content", [b"", b"\xff" * 56, b"\x7f" * 4096])
def test_a_damaged_clock_file_is_ignored(release, content):
    decision = release.decide(refund())
    (release.state / "default.clock").write_bytes(content)
    assert release.redeem(decision, env=off_by("-1h"))["redeemed"]
