"""A hold stops matching actions and their unredeemed warrants."""

import pytest
from state.desk import granted, ok, outcome, pay, refusal

OPEN = 'tools: {"*": {}}'


def hold(desk, by="admin", **patterns):
    return ok(desk.post("holds", patterns, by))["id"]


def lift(desk, name, by="admin"):
    return desk.post(f"holds/{name}/lift", by=by)


@pytest.mark.parametrize("mode", ["observe", "warn", "review", "enforce"])
def test_a_hold_blocks_in_every_mode(serve, mode):
    desk = serve(f"mode: {mode}\ntools: {{pay: {{}}}}")
    name = hold(desk)
    for action in ("pay", "unlisted"):
        decision = desk.decide(pay(action=action))
        assert (decision["effect"], granted(decision)) == ("block", None)
    ok(lift(desk, name))
    assert desk.decide(pay())["allowed"]


def test_an_action_must_match_every_pattern(serve):
    desk = serve(OPEN)
    hold(desk, actor="b*", tool="pay", target="order:9*")
    assert outcome(desk.decide(pay(target="order:9"))) == ("block", "hold")
    for change in ({"actor": "a"}, {"action": "pays"}, {"target": "order:8"}, {"target": None}):
        assert desk.decide(pay(target="order:9") | change)["allowed"]
    hold(desk, target="*")
    assert not desk.decide(pay())["allowed"]


@pytest.mark.parametrize(
    ("tools", "quiet", "warned"),
    [
        ("{pay: {}, ship: {}}", ["pay", "sh*", "*"], ["pya", "pay,ship", "Pay", "refund_*"]),
        ('{pay: {}, "db_*": {}}', ["db_drop", "*_drop"], ["drop"]),
    ],
)
def test_a_hold_that_matches_no_listed_tool_is_placed_with_a_warning(serve, tools, quiet, warned):
    desk = serve(f"tools: {tools}")
    for pattern in quiet + warned:
        answer = ok(desk.post("holds", {"tool": pattern}, "admin"))
        assert ("warnings" in answer) == (pattern in warned), pattern
    assert len(ok(desk.get("holds"))["holds"]) == len(quiet + warned)


def test_the_command_shows_that_warning(warrant):
    assert "matches no tool" in warrant.run("hold", "add", "--tool", "issue_refnd").err
    assert warrant.run("hold", "add", "--tool", "issue_refund").err == ""


def test_a_hold_outlasts_an_approval_a_policy_and_another_hold(serve):
    desk = serve("mode: review\ntools: {pay: {risk: high}}")
    desk.approved(pay())
    first, second = hold(desk), hold(desk, note="Incident")
    assert outcome(desk.decide(pay())) == ("block", "hold")
    desk.apply(OPEN)
    ok(lift(desk, first))
    assert lift(desk, first).status == 409
    assert lift(desk, "e_1").status == 404
    assert outcome(desk.decide(pay())) == ("block", "hold")
    (listed,) = desk.warrant.run("hold", "list", "--json").lines
    assert (listed["id"], listed["note"]) == (second, "Incident")


def test_an_unredeemed_warrant_is_stopped_while_the_hold_lasts(serve):
    desk = serve(OPEN)
    stopped, free = desk.decide(pay(target="order:9")), desk.decide(pay(target="order:8"))
    name = hold(desk, target="*9")
    assert refusal(desk.redeem(stopped)) == ["hold"]
    ok(desk.redeem(free))
    assert "redeemed" not in ok(desk.post("admissions?redeem=true", pay(target="order:9")))
    ok(lift(desk, name))
    ok(desk.redeem(stopped))


def test_a_reviewer_stops_only_its_actors_and_lifts_nothing(serve):
    desk = serve(OPEN)
    desk.key("reviewer", actor="support-*")
    assert desk.post("holds", {"actor": "*"}, "reviewer").status == 403
    name = hold(desk, "reviewer")
    assert not desk.decide(pay(actor="support-1"))["allowed"]
    assert desk.decide(pay(actor="sales-1"))["allowed"]
    assert lift(desk, name, "reviewer").status == 403


@pytest.mark.slow
def test_past_1000_holds_only_one_that_stops_everything_is_taken(serve_timed):
    desk = serve_timed(OPEN)
    for number in range(1000):
        hold(desk, target=f"order:{number}")
    assert desk.post("holds", {"tool": "pay"}).status == 409
    assert not desk.decide(pay(target="order:999"))["allowed"]
    hold(desk)
    assert not desk.decide(pay())["allowed"]
