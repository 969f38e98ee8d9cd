"""The model client, driven against a local mock."""

import email.utils
import itertools
import time

import pytest
from support.mock_model import Answer, call, fails, mock_model, says
from support.product import CHECKED, Warrant

KEY = "sk-test-0123456789/abcdef"


@pytest.fixture
def chat(tmp_path):
    driver = Warrant(tmp_path, CHECKED.parent / "tests" / "unit" / "drive_model")

    def run(url, turns=1, patience=120, attempt=120, key=KEY):
        result = driver.run(url, turns, patience, attempt, env={"OPENAI_API_KEY": key})
        assert KEY not in result.out + result.err
        return result

    return run


def gaps(mock):
    return [later.time - earlier.time for earlier, later in itertools.pairwise(mock.requests)]


def test_a_request_has_the_model_the_messages_the_tools_and_the_key(chat):
    answer = says("Hello.")
    answer.body["usage"] = {"prompt_tokens": 7, "completion_tokens": 2, "total_tokens": 9}
    with mock_model(answer) as mock:
        reply = chat(mock.url + "/?api-version=1", key=KEY + "\n").json
    (request,) = mock.requests
    assert request.path == "/v1/chat/completions?api-version=1"
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    function = {"name": "add", "description": "Adds.", "parameters": {"type": "object"}}
    assert request.json == {
        "model": "mock-1",
        "messages": [{"role": "user", "content": "Add these."}],
        "tools": [{"type": "function", "function": function}],
        "max_tokens": 100,
    }
    assert (reply["content"], reply["tokens"], reply["fault"]) == ("Hello.", 9, "none")


def test_key_and_usage_may_be_absent(chat):
    with mock_model(says("Hello.")) as mock:
        reply = chat(mock.url, key="").json
    assert "Authorization" not in mock.requests[0].headers
    assert reply["content"] == "Hello."
    assert "tokens" not in reply


def test_every_call_is_echoed_and_answered_whatever_its_label(chat):
    calls = [
        call("add", {"a": 1}, "c1"),
        call("add", '{"a": ', "c2"),
        call("add", "", "c3"),
        call("add", "[1]", "c4"),
        call("other", {}, None),
    ]
    with mock_model(says(None, calls, "stop", reasoning_content="Hm."), says("Done.")) as mock:
        first, _ = chat(mock.url, turns=2).lines
    assert first["runnable"] == [{"a": 1}, {}]
    _, echo, *results = mock.requests[1].json["messages"]
    assert (echo["content"], echo["reasoning_content"]) == (None, "Hm.")
    assert [c["function"]["arguments"] for c in echo["tool_calls"]] == ['{"a":1}'] + ["{}"] * 4
    assert [r["tool_call_id"] for r in results] == [c["id"] for c in echo["tool_calls"]]
    assert all(result["tool_call_id"] and result["role"] == "tool" for result in results)
    assert results[0]["content"] == "added"
    assert all("not a JSON object" in result["content"] for result in results[1:4])
    assert "skipped" in results[4]["content"]


@pytest.mark.parametrize(
    ("reason", "finish"), [("length", "cut-off"), ("content_filter", "filtered")]
)
def test_a_reply_that_did_not_finish_runs_nothing(chat, reason, finish):
    with mock_model(says(None, [call("add", {"a": 1})], reason)) as mock:
        reply = chat(mock.url).json
    assert (reply["finish"], reply["runnable"]) == (finish, [])


def test_the_newer_name_of_the_token_limit_is_used_once_asked_for(chat):
    refusal = fails(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    with mock_model(refusal, says("Hello.")) as mock:
        assert [reply["fault"] for reply in chat(mock.url, turns=2).lines] == ["none"] * 2
    limits = [[name for name in r.json if name.startswith("max_")] for r in mock.requests]
    assert limits == [["max_tokens"], ["max_completion_tokens"], ["max_completion_tokens"]]
    with mock_model(refusal) as mock:
        assert chat(mock.url).json["attempts"] == 2


def test_passing_faults_are_tried_three_more_times_with_doubling_waits(chat):
    with mock_model(fails(408), Answer(hangs_up=True), fails(429), fails(503, "Busy.")) as mock:
        reply = chat(mock.url).json
    assert (reply["fault"], reply["attempts"], len(mock.requests)) == ("failed", 4, 4)
    assert "503: Busy." in reply["error"]
    assert all(gap >= least for gap, least in zip(gaps(mock), [0.5, 1, 2], strict=True))


def test_an_attempt_that_times_out_is_tried_again(chat):
    with mock_model(Answer(silent=True), says("Late.")) as mock:
        assert chat(mock.url, attempt=2).json["content"] == "Late."


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(chat, as_date):
    def limited(_):
        date = email.utils.formatdate(time.time() + 4, usegmt=True)
        return fails(429, Retry_After=date if as_date else 2)

    with mock_model(limited, says("Now.")) as mock:
        assert chat(mock.url).json["content"] == "Now."
    assert gaps(mock)[0] >= 2


def test_a_wait_past_the_deadline_is_not_begun(chat):
    with mock_model(fails(429, Retry_After=10**15)) as mock:
        reply = chat(mock.url, patience=30).json
    assert (reply["fault"], reply["attempts"]) == ("rate-limited", 1)


@pytest.mark.parametrize(
    ("answer", "fault", "words"),
    [
        (fails(404, "No such model."), "refused", "No such model."),
        (fails(429, "Pay first.", "insufficient_quota"), "rate-limited", "Pay first."),
        (Answer(b"", 307, {"Location": "/elsewhere"}), "refused", "307"),
        (Answer({"choices": []}), "failed", "no message"),
        (Answer(b"<html>"), "failed", "no message"),
        (says(None, [{"id": "c1"}]), "failed", "no name"),
        (says("x" * 5_000_000), "failed", "larger than 4 MiB"),
    ],
)
def test_a_final_fault_is_named_and_not_tried_again(chat, answer, fault, words):
    with mock_model(answer) as mock:
        reply = chat(mock.url).json
    assert (reply["fault"], len(mock.requests)) == (fault, 1)
    assert words in reply["error"]


def test_an_echoed_key_is_struck_however_it_is_spelled(chat):
    escaped = "".join(f"\\u{ord(letter):04x}" for letter in KEY)
    with mock_model(says(f"It is {KEY}.", [call("add", f'{{"a": "{escaped}"}}')])) as mock:
        reply = chat(mock.url).json
    assert reply["content"] == f"It is {'*' * len(KEY)}."
    assert reply["runnable"] == [{"a": "*" * len(KEY)}]
    with mock_model(Answer(f'{{"error": "Bad {escaped}"}}'.encode(), 400)) as mock:
        assert "Bad ***" in chat(mock.url).json["error"]
    with mock_model(fails(401, f"Incorrect key {KEY[:12]}***")) as mock:
        assert KEY[:12] not in chat(mock.url).out


def test_bad_settings_are_refused_before_any_request(chat):
    with mock_model(says("Hello.")) as mock:
        assert "no key has" in chat(mock.url, key="a\r\nX-Other: b").err
        assert "not an http" in chat(mock.url.removeprefix("http://")).err
    assert mock.requests == []
