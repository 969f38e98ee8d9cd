"""Which reviews are announced, and when they are announced again."""

import contextlib

import pytest
from notify.receivers import PATIENCE, notifying, open_review, running
from support.product import REFUNDS, refund
from support.waiting import eventually

SAMPLED = """\
version: 1
review_ttl: {ttl}
tools:
  issue_refund: {{limits: [{{amount: 1000 USD, over: review}}]}}
autonomy:
  issue_refund: {{start: auto, sample: 100%}}
"""


def test_serve_announces_once_what_was_waiting_and_what_other_processes_open(warrant, listen):
    hook = listen()
    warrant.run("review", "approve", open_review(warrant, 0))
    before = open_review(warrant)
    with warrant.serve("--notify", hook.url):
        hook.wait()
        assert open_review(warrant) == before
        warrant.decide_all([refund(80), refund(380), refund(9500)])
        during = open_review(warrant, 2)
        hook.wait_for(during)
    assert hook.reviews == [before, during]


@pytest.mark.parametrize("others", [0, 40])
def test_a_review_that_joins_the_front_of_the_queue_is_found(warrant, listen, others):
    hook = listen()
    warrant.apply(SAMPLED.format(ttl="24h")).decide(refund(80))
    with notifying(warrant, "--notify", hook.url):
        (sample,) = hook.wait()
        warrant.apply(SAMPLED.format(ttl="1h"))
        unlisted = [{"actor": f"a{n}", "action": "unlisted"} for n in range(others)]
        review = warrant.decide_all([*unlisted, refund(2400)])[-1]["reviewId"]
        hook.wait_for(review)
    assert sample.json["data"]["afterTheFact"]
    queue = warrant.run("review", "list", "--json").lines
    assert [item["id"] for item in queue] == [review, sample.review] == hook.reviews[::-1]


def test_a_queue_of_several_pages_is_announced_in_order(warrant, listen):
    hook = listen()
    held = warrant.decide_all([refund(2400, actor=f"support-{n}") for n in range(210)])
    with notifying(warrant, "--notify", hook.url):
        hook.wait(len(held))
    assert hook.reviews == [decision["reviewId"] for decision in held]


def test_after_a_restart_slack_gets_only_what_it_missed(warrant, listen):
    slack = listen(500)
    missed, told = open_review(warrant), open_review(warrant, 2)
    options = ["--notify-slack", slack.url, "--notify-retries", "1h"]

    def owes_only_the_missed():
        texts = [path.read_text() for path in warrant.state.glob("notified-*.json")]
        return any(f'"owed":[{missed[2:]}]' in text for text in texts)

    with notifying(warrant, *options) as notifier:
        eventually(owes_only_the_missed)
        notifier.process.kill()
        notifier.process.wait()
    later = open_review(warrant, 3)
    with warrant.serve(*options):
        slack.wait_for(later)
    assert slack.reviews == [missed, told, missed, later]


@pytest.mark.parametrize("damage", ["", "{}", '{"position":3,"owed":[7]}', '{"position":3}'])
def test_a_damaged_bookmark_costs_only_repeats(warrant, listen, damage):
    slack = listen()
    review = open_review(warrant)
    with notifying(warrant, "--notify-slack", slack.url):
        slack.wait()
    (bookmark,) = warrant.state.glob("notified-*")
    bookmark.write_text(damage)
    with notifying(warrant, "--notify-slack", slack.url) as notifier:
        slack.wait(2)
    assert slack.reviews == [review, review]
    assert "not a bookmark" in notifier.log.read_text()


def test_a_bookmark_past_the_end_of_a_restored_ledger_is_dropped(warrant, listen):
    slack = listen()
    marks, backup = warrant.folder / "marks", warrant.folder / "backup"
    marks.mkdir()
    warrant.copy_state(backup)
    warrant.decide_all([refund(80), refund(81), refund(2400)])
    with notifying(warrant, "--notify-slack", slack.url, "--bookmarks", marks):
        slack.wait()
    review = warrant.decide(refund(2500), "--state", backup)["reviewId"]
    with notifying(warrant, "--notify-slack", slack.url, "--bookmarks", marks, "--state", backup):
        slack.wait_for(review)
    assert len(list(marks.iterdir())) == 1


def test_through_a_server_the_key_selects_tenant_and_actors_until_it_is_revoked(warrant, listen):
    own, hook = listen(), listen()
    with warrant.serve("--notify", own.url) as server:
        warrant.env["WARRANT_TENANT"] = "shop"
        key = warrant.apply(REFUNDS).key("reviewer", "ann", actor="support-*")
        env = {"WARRANT_KEY": key, "WARRANT_SERVER": server.url, "WARRANT_TENANT": ""}
        with notifying(warrant, "--notify", hook.url, **env) as notifier:
            open_review(warrant, actor="billing-1")
            review = open_review(warrant)
            hook.wait_for(review)
            warrant.run("key", "revoke", "ann")
            assert notifier.process.wait(PATIENCE) == 1
    assert hook.reviews == [review]
    assert hook.messages[0].json["data"]["tenant"] == "shop"
    assert own.messages == []


def test_notify_outlasts_its_servers_absence_and_stops_while_the_server_hangs(warrant, listen):
    hook, place = listen(), listen(down=True)
    serve = ["serve", "--listen", f"127.0.0.1:{place.server_port}"]
    env = {"WARRANT_SERVER": place.origin, "WARRANT_KEY": warrant.key("auditor")}
    with contextlib.ExitStack() as stack:
        with running(warrant, *serve):
            notifier = stack.enter_context(notifying(warrant, "--notify", hook.url, **env))
        notifier.wait_to_log("cannot read reviews")
        review = open_review(warrant)
        with running(warrant, *serve):
            hook.wait_for(review)
        place.come_up()
        place.wait()


def test_a_key_that_cannot_list_reviews_is_refused_at_the_start(warrant, listen):
    env = {"WARRANT_KEY": warrant.key("agent")}
    with warrant.serve() as server:
        warrant.run("notify", "--server", server.url, "--notify", listen().url, env=env, expect=1)
