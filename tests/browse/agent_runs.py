"""What the tests of the model's side share."""

import contextlib
import itertools
import json
import subprocess
import urllib.request

from browsing import PATIENCE, turn


def results(request):
    """What the model was told of the calls of its last reply."""
    backwards = reversed(request.json["messages"])
    told = itertools.takewhile(lambda message: message["role"] == "tool", backwards)
    return [message["content"] for message in told][::-1]


def opening(request):
    return request.json["messages"][1]["content"]


def offered(request):
    return [tool["function"]["name"] for tool in request.json["tools"]]


def assert_every_call_is_answered(messages):
    """An endpoint refuses a chat that breaks this."""
    waiting = []
    for message in messages:
        if message["role"] == "tool":
            assert message["tool_call_id"] == waiting.pop(0)
        else:
            assert waiting == []
            waiting = [call["id"] for call in message.get("tool_calls", [])]
    assert waiting == []


def predicting(step, *predictions):
    tool, arguments = step
    return tool, {**arguments, "predict": list(predictions)}


def program(*body):
    return turn(("runProgram", {"program": {"body": list(body)}}))


def notes(run, kind):
    return [step["detail"] for step in run.steps(kind)]


@contextlib.contextmanager
def demo_board(warrant):
    """Yields what `browse demo --serve` announces."""
    command = warrant.command("browse", "demo", "--serve", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=warrant.env) as process:
        try:
            yield json.loads(process.stdout.readline())
        finally:
            process.terminate()
        assert process.wait(timeout=PATIENCE) == 0


def fetch_json(url, body=None):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(url, body, timeout=PATIENCE) as answer:
        return json.load(answer)


def tickets(board):
    """What the demo's back end holds, by id."""
    return {each["id"]: each for each in fetch_json(board["url"] + "api/tickets")["tickets"]}
