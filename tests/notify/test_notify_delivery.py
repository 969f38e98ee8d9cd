"""Receivers that fail, hang or go away."""

import pytest
from notify.receivers import HANG, PATIENCE, SECRET, notifying, open_review
from standardwebhooks import Webhook
from support.product import refund
from support.waiting import eventually

QUICK = ("--notify-retries", "10ms,10ms")


def listed(warrant):
    return [review["id"] for review in warrant.run("review", "list", "--json").lines]


def test_a_hanging_receiver_holds_up_no_decision_review_receiver_or_shutdown(warrant, listen):
    hook, slack = listen(answer=HANG), listen()
    enforcer, reviewer = warrant.key("enforcer"), warrant.key("reviewer")
    with warrant.serve("--notify", hook.url, "--notify-slack", slack.url) as server:
        first = server.post("admissions", enforcer, refund(2400)).json["reviewId"]
        hook.wait()
        assert server.post("admissions", enforcer, refund(80)).json["allowed"]
        second = server.post("admissions", enforcer, refund(2500)).json["reviewId"]
        queue = server.get("reviews", reviewer).json["reviews"]
        assert [review["id"] for review in queue] == [first, second]
        slack.wait_for(second)
        assert server.post(f"reviews/{first}/approve", reviewer, {}).status == 200

    assert hook.reviews == [first]
    assert f"{first}: the request was abandoned" in server.log.read_text()
    assert listed(warrant) == [second]


def test_a_retry_is_the_same_message_and_any_2xx_ends_the_retries(warrant, listen):
    hook = listen(500, 400, 204)
    review = open_review(warrant)
    with notifying(warrant, "--notify", hook.url, "--notify-retries", "0,0,0,0"):
        attempts = hook.wait(3)
        later = open_review(warrant, 2)
        hook.wait_for(later)
    assert hook.reviews == [review] * 3 + [later]
    assert len({(message.headers["webhook-id"], message.body) for message in attempts}) == 1
    for message in attempts:
        Webhook(SECRET).verify(message.body, message.headers)


@pytest.mark.parametrize(("retries", "attempts"), [("10ms, 10ms", 3), ("none", 1)])
def test_retries_are_bounded_and_the_review_outlives_them(warrant, listen, retries, attempts):
    hook = listen(answer=500)
    review = open_review(warrant)
    with notifying(warrant, "--notify", hook.url, WARRANT_NOTIFY_RETRIES=retries) as notifier:
        notifier.wait_to_log(f"{review}: HTTP status 500; giving up")
        hook.answer = 200
        later = open_review(warrant, 2)
        hook.wait_for(later)
    assert hook.reviews == [review] * attempts + [later]
    assert listed(warrant) == [review, later]


def test_a_refused_message_does_not_hold_up_later_ones(warrant, listen):
    hook = listen(400)
    reviews = [open_review(warrant, order) for order in (1, 2)]
    with notifying(warrant, "--notify", hook.url, "--notify-retries", "1h"):
        hook.wait(2)
    assert hook.reviews == reviews


def test_retry_after_holds_up_every_message(warrant, listen):
    hook = listen((429, {"Retry-After": 2}, b""))
    reviews = [open_review(warrant, order) for order in (1, 2)]
    with notifying(warrant, "--notify", hook.url, *QUICK):
        first, second, _ = hook.wait(3)
    assert second.arrived - first.arrived >= 2
    assert sorted(hook.reviews[1:]) == reviews


def test_a_redirect_is_a_failure_and_is_not_followed(warrant, listen):
    elsewhere = listen()
    hook = listen(answer=(307, {"Location": elsewhere.url}, b""))
    open_review(warrant)
    with notifying(warrant, "--notify", hook.url, *QUICK) as notifier:
        notifier.wait_to_log("HTTP status 307; giving up")
    assert elsewhere.messages == []


@pytest.mark.parametrize(
    "answer", [(200, {}, b"x" * 2**22), (200, {"Content-Length": 9}, b"")], ids=["huge", "cut"]
)
def test_only_the_status_of_an_answer_counts(warrant, listen, answer):
    warrant.run("notify", "--test", "--notify", listen(answer).url)


def test_410_stops_that_receiver_alone(warrant, listen):
    hook, slack = listen(answer=410), listen()
    review = open_review(warrant)
    with warrant.serve("--notify", hook.url, "--notify-slack", slack.url, *QUICK) as server:
        eventually(lambda: "HTTP status 410" in server.log.read_text())
        slack.wait_for(open_review(warrant, 2))
        assert server.get("/readyz").status == 200
    assert hook.reviews == [review]


def test_notify_fails_once_no_receiver_is_left(warrant, listen):
    open_review(warrant)
    with notifying(warrant, "--notify", listen(410).url) as notifier:
        assert notifier.process.wait(PATIENCE) == 1


def test_a_receiver_that_was_down_gets_what_still_waits_and_its_url_stays_secret(warrant, listen):
    hook = listen(down=True)
    url = hook.url.replace("://", "://user:password@") + "?token=t0ken"
    settled, waiting = open_review(warrant), open_review(warrant, 2)
    with notifying(warrant, "--notify", url, "--notify-retries", ",".join(["0"] * 20)) as notifier:
        notifier.wait_to_log(f"notifying the webhook at {hook.origin}: {settled}: ")
        warrant.run("review", "reject", settled)
        hook.come_up()
        hook.wait_for(waiting)
        later = open_review(warrant, 3)
        hook.wait_for(later)
    assert hook.reviews == [waiting, later]
    for secret in ("password", "services", "not-for-logs", "t0ken", SECRET[6:]):
        assert secret not in notifier.log.read_text()
