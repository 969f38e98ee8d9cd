"""The advisor, with the heuristic and with a model on a local mock."""

import json

import pytest
from support.mock_model import Answer, call, fails, mock_model, says
from support.payouts import OPEN_POLICY, Books, by_payout, journal, many

KEY = "sk-test-0123456789abcdef"


def proposes(*orders, reason="They look alike."):
    return says(None, [call("propose_orders", {"orders": orders, "reason": reason})], "tool_calls")


def run(warrant, books, *options, expect=0):
    files = books.write(warrant.folder / "books")
    return warrant.run("reconcile", *files, *options, expect=expect, env={"OPENAI_API_KEY": KEY})


def ask(warrant, books, mock, *options):
    return run(warrant, books, "--json", "--base-url", mock.url, "--model", "mock-1", *options)


def advice_on(result):
    return {name: line.get("advice") for name, line in by_payout(result).items()}


def question(request):
    return json.loads(request.json["messages"][1]["content"])


def four_open():
    books = Books()
    for month in (4, 6, 7, 9):
        books.ambiguous(f"open_{month}", month)
    return books


def test_the_heuristic_proposes_three_orders_of_the_busiest_day_and_then_the_next(blank):
    books = many(1).ambiguous()
    books.order("z_early", 5, day="2026-05-29")
    advice = advice_on(run(blank, books, "--json", "--advise"))
    assert advice["setl_000"] is None
    assert [step["orders"] for step in advice["open_1"]["steps"]] == [
        ["a6", "b6", "c6"],
        ["d6", "e6"],
        [],
    ]
    assert "a6, b6, c6 (refused: consistency)" in run(blank, books, "--advise").out


def test_each_refusal_is_logged_and_told_to_the_model_for_three_rounds(blank):
    books = Books().ambiguous()
    books.order("shared", 1000, day="2026-06-01")
    books.settlements[0][2] += 1000
    script = [proposes("nobody"), proposes("a6", "c6"), proposes("shared"), proposes("a6")]
    with mock_model(*script) as mock:
        advice = advice_on(ask(blank, books, mock))["open_1"]
    refusals = ["existence", "consistency", "uniqueness"]
    assert (advice["status"], [step["refusal"] for step in advice["steps"]]) == (
        "refused",
        refusals,
    )
    assert len(mock.requests) == 3
    assert [each["refusal"] for each in question(mock.requests[2])["refused"]] == refusals[:2]


def test_advice_selects_an_explanation_and_changes_nothing(blank):
    books = many(1).ambiguous()
    plain = run(blank, books, "--json").lines
    with mock_model(proposes("d6")) as mock:
        advised = ask(blank, books, mock).lines
    advice = advised[0].pop("advice")
    assert advised == plain
    assert advice["status"] == "selected"
    assert plain[0]["explanations"][advice["explanation"]]["orders"] == ["c6", "d6"]
    assert [question(request)["settlement"] for request in mock.requests] == ["open_1"]


def test_advised_orders_are_not_posted_and_the_key_is_kept_nowhere(blank):
    blank.apply(OPEN_POLICY)
    with mock_model(proposes("d6", reason=f"My key is {KEY}.")) as mock:
        result = ask(blank, Books().ambiguous(), mock, "--post", "--report", "report.html")
    assert mock.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert journal(blank) == []
    kept = [result.out, blank.run("export").out, (blank.folder / "report.html").read_text()]
    assert all("My key is ***" in text and KEY not in text for text in kept)


@pytest.mark.parametrize(
    ("narration", "shown"),
    [
        ("NEFT-900000000006-INR 3,217.53-d6", "…900000000006…d6"),
        ("321753 from customer x", "…customer x"),
        ("d6 three thousand two hundred seventeen", "d6 …"),
        ("३२१७.५३ 3217d6 3,217.53/217", "…217"),
        ("3,217.53", "…"),
    ],
)
def test_no_amount_reaches_the_model_even_in_a_narration(blank, narration, shown):
    books = Books().ambiguous(narration=narration)
    books.orders[4][0] = "217"
    with mock_model(proposes()) as mock:
        assert advice_on(ask(blank, books, mock))["open_1"]["status"] == "no-opinion"
    (request,) = mock.requests
    asked = question(request)
    assert asked["narration"] == shown
    assert set(asked) == {"settlement", "date", "utr", "narration", "candidates", "refused"}
    assert asked["candidates"][1] == {"id": "a6", "name": "Customer V", "date": "2026-06-01"}
    for paise in [321753, *(order[2] for order in books.orders)]:
        assert str(paise // 100) not in request.text


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        (fails(429, "Slow down.", Retry_After=3600), "rate-limited", "Slow down."),
        (fails(429, "Pay first.", "insufficient_quota"), "rate-limited", "Pay first."),
        (fails(401), "failed", "did not accept the key"),
        (says("I would pick a6."), "failed", "no readable call"),
        (says(None, [call("propose_orders", '{"orders": ["a')]), "failed", "no readable call"),
        (says(None, [call("propose_orders", {"orders": "a6"})]), "failed", "not a list"),
        (says(None, [call("propose_orders", {"orders": []})], "length"), "failed", "cut off"),
    ],
)
def test_a_fault_is_reported_as_one_and_ends_the_asking(blank, answer, status, words):
    with mock_model(answer) as mock:
        result = ask(blank, four_open(), mock, "--advice-timeout", "50s")
    assert [advice["status"] for advice in advice_on(result).values()] == [status] * 4
    assert len(mock.requests) == 3
    assert f"4 payouts is unknown ({status})" in result.err
    assert words in result.err


def test_a_fault_after_a_refusal_keeps_the_step_and_is_still_a_fault(blank):
    with mock_model(proposes("e6"), fails(400)) as mock:
        advice = advice_on(ask(blank, Books().ambiguous(), mock))["open_1"]
    assert (advice["status"], len(advice["steps"])) == ("failed", 1)


def test_a_silent_endpoint_is_given_only_the_time_allowed(blank):
    with mock_model(Answer(silent=True)) as mock:
        result = ask(blank, four_open(), mock, "--advice-timeout", "2s")
    assert [advice["status"] for advice in advice_on(result).values()] == [
        "failed",
        *["not-asked"] * 3,
    ]


def test_a_model_needs_its_endpoint_named(blank):
    assert "--model needs --base-url" in run(blank, many(1), "--model", "mock-1", expect=2).err
    assert "duration" in run(blank, many(1), "--advice-timeout", "soon", expect=2).err
