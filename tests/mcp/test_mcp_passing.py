"""Everything that is not a decision passes through, whichever era each side is of."""

import itertools
import json

import pytest
from rig import FORM_ANSWER, LEGACY, META, MODERN, eventually, payment, words

SIDES = list(itertools.product(["stdio", "http"], [LEGACY, MODERN]))


@pytest.fixture(params=list(itertools.product(SIDES, SIDES)), ids=lambda p: "-".join(p[0] + p[1]))
def pair(rig, request):
    front, back = request.param
    upstream = rig.upstream(transport=back[0], revision=back[1])
    return rig.connect(*upstream.operands, transport=front[0], revision=front[1]), upstream


def test_progress_logs_resources_prompts_and_completions_pass(pair):
    client, _ = pair
    meta = {"progressToken": "mine", META + "logLevel": "info"}
    reference = {"type": "ref/prompt", "name": "test_simple_prompt"}

    client.call("test_tool_with_progress", _meta=meta)

    progress = client.hear("notifications/progress", 3)
    assert [(each["progressToken"], each["progress"]) for each in progress] == [
        ("mine", step) for step in (0, 50, 100)
    ]
    assert len(client.hear("notifications/message", 3)) == 3
    assert client.result("resources/list")["nextCursor"] == "rest"
    assert client.result("resources/list", cursor="rest")["resources"][0]["uri"].endswith("binary")
    assert client.result("resources/read", uri="test://static-text")["contents"][0]["text"]
    assert client.result("prompts/get", name="test_simple_prompt")["messages"]
    completion = client.result("completion/complete", ref=reference, argument={"name": "a"})
    assert json.loads(completion["completion"]["values"][0]) == reference
    assert words(client.call("odd_text")) == "nul \0, separator \u2028, emoji \U0001f4b8"


def test_a_round_of_input_is_decided_and_charged_once(rig, pair):
    client, upstream = pair
    arguments = payment(380, then="ask")

    result = client.call("pay", arguments)
    if client.revision == MODERN:
        assert result["resultType"] == "input_required"
        answers = dict.fromkeys(result["inputRequests"], FORM_ANSWER)
        more = {"inputResponses": answers, "requestState": result["requestState"]}
        other = client.request("tools/call", name="pay", arguments=payment(9500), **more)
        result = client.call("pay", arguments, **more)
        replayed = client.request("tools/call", name="pay", arguments=arguments, **more)
        assert other["error"]["code"] == replayed["error"]["code"] == -32602

    assert json.loads(result["content"][0]["text"]) == FORM_ANSWER
    assert "narrowed" in words(result)
    assert upstream.calls and all(call == payment(250, then="ask") for call in upstream.calls)
    assert len(rig.recorded("decision")) == 1
    assert rig.receipts() == ["succeeded"]


def test_calls_that_ask_at_the_same_time_all_finish(rig):
    """A legacy stdio server does not say which call each of its requests is for."""
    client = rig.connect(*rig.upstream().operands, revision=MODERN)
    call = {"name": "pay", "arguments": payment(then="ask")}
    for _ in range(4):
        client.begin("tools/call", **call)

    finished = 0
    while finished < 4:
        client.pump()
        result = client.responses.popitem()[1]["result"]
        if result["resultType"] == "complete":
            finished += 1
        else:
            more = {
                "inputResponses": {"input": FORM_ANSWER},
                "requestState": result["requestState"],
            }
            client.begin("tools/call", **call, **more)

    assert rig.receipts() == ["succeeded"] * 4


def test_cancellation_reaches_the_upstream_and_leaves_unknown(rig, pair):
    client, upstream = pair
    arguments = payment(then="hang")
    id = client.begin("tools/call", name="pay", arguments=arguments, _meta={"progressToken": 1})
    client.hear("notifications/progress")

    client.cancel(id)

    assert eventually(rig.receipts) == ["unknown"]
    (call,) = upstream.got("tools/call")
    if "Mcp-Method" not in (call["headers"] or {}):
        (notice,) = eventually(lambda: upstream.got("notifications/cancelled"))
        assert notice["params"]["requestId"] == call["id"]
    client.tools()
    assert id not in client.responses


def test_changes_are_announced(pair):
    client, _ = pair
    uri = "test://static-text"
    if client.revision == MODERN:
        wanted = {"toolsListChanged": True, "resourceSubscriptions": [uri]}
        id = client.begin("subscriptions/listen", notifications=wanted)
        assert client.hear("notifications/subscriptions/acknowledged")[0]["notifications"] == wanted
    else:
        client.result("resources/subscribe", uri=uri)

    def heard(tool, method):
        client.call(tool)
        return [each["params"] for each in client.heard if each["method"] == method]

    eventually(lambda: heard("test_trigger_tool_change", "notifications/tools/list_changed"))
    update = eventually(lambda: heard("touch", "notifications/resources/updated"))[0]

    assert update["uri"] == uri
    if client.revision == MODERN:
        assert update["_meta"][META + "subscriptionId"] == id


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_calls_run_at_the_same_time(rig, transport):
    """The tool answers only once eight calls are inside it."""
    client = rig.connect(*rig.upstream(transport=transport).operands, transport=transport)
    payments = [payment(amount, then="meet") for amount in range(1, 9)]

    ids = [client.begin("tools/call", name="pay", arguments=each) for each in payments]

    assert [json.loads(words(client.finish(id)["result"])) for id in ids] == payments


@pytest.mark.slow
def test_calls_past_the_limit_are_refused_undecided(rig):
    upstream = rig.upstream()
    client = rig.connect(*upstream.operands)
    for _ in range(128):
        client.begin("tools/call", name="pay", arguments=payment(then="hang"))

    refused = client.request("tools/call", name="pay", arguments=payment())

    assert "128 requests are in flight" in refused["error"]["message"]
    eventually(lambda: len(upstream.calls) == 128)
    assert len(rig.recorded("decision")) == 128


def test_requests_that_were_piped_in_are_answered_before_it_exits(rig):
    meta = {META + "protocolVersion": MODERN, META + "clientCapabilities": {}}
    params = {"name": "send_email", "_meta": meta}
    line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})

    answer = rig.warrant.run("mcp", *rig.upstream().operands, stdin=line).json

    assert words(answer["result"]) == "sent"
