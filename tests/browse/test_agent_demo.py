"""`warrant browse demo`, and its board."""

import re
import urllib.error

import pytest
from agent_runs import demo_board, fetch_json, tickets
from browsing import SETTLE, fill, invoke, open_object, run_script, turn

pytestmark = pytest.mark.slow


def test_the_demo_plays_four_runs_says_that_it_is_scripted_and_leaves_nothing(blank):
    out = blank.run("browse", "demo", *SETTLE).out

    assert "The model is scripted" in out
    assert re.findall(r"Outcome: (\w+)", out) == ["completed", "failed", "cancelled", "completed"]
    assert re.findall(r"was asked (\d+)", out) == ["3", "3", "4", "1"]
    assert list(blank.folder.iterdir()) == []


def test_the_served_board_passes_its_check_and_its_actions_are_confirmed(lenient):
    steps = [
        open_object("ticket:105"),
        fill("note", "<b>Seen</b>"),
        invoke("add_note"),
        invoke("assign", team="Platform"),
        invoke("resolve"),
    ]

    with demo_board(lenient) as board:
        lenient.run("browse", "check", board["url"], *SETTLE)
        run = run_script(lenient, board["url"], turn(*steps))
        ticket = tickets(board)[105]

    assert [step["result"] for step in run.steps("action")] == ["confirmed"] * len(steps)
    assert (ticket["notes"], ticket["assignee"]) == (["<b>Seen</b>"], "Platform")
    assert (run.outcome, ticket["state"]) == ("completed", "resolved")


def test_the_served_site_refuses_bad_requests_and_keeps_its_tickets(blank):
    requests = [
        ("api/tickets/101", b"{", 400),
        ("api/tickets/101", b"[]", 400),
        ("api/tickets/101", b'{"state": 5}', 400),
        ("api/tickets/101", b" " * 2_000_000, 413),
        ("api/tickets/7", b"{}", 404),
        ("v1/chat/completions", b'{"messages": 1}', 400),
    ]
    with demo_board(blank) as board:
        before = tickets(board)
        for path, body, status in requests:
            with pytest.raises(urllib.error.HTTPError, match=str(status)):
                fetch_json(board["url"] + path, body)
        assert tickets(board) == before


@pytest.mark.parametrize(
    ("option", "words"), [("--json", "no --json"), ("--listen=127.0.0.1:0", "needs --serve")]
)
def test_bad_usage_of_the_demo_is_named(blank, option, words):
    result = blank.run("browse", "demo", option, expect=None)

    assert result.status != 0 and words in result.err
