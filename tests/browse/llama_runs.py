"""A real llama.cpp server and a small model on the demo's board. `make test-llama` runs this.

Such a model is not expected to do the task. The server must accept every request, and the outcome
must agree with what the board's back end holds.
"""

import http.client
import os
import socket
import subprocess
from pathlib import Path

import pytest
from agent_runs import demo_board, fetch_json, notes, tickets
from browsing import SETTLE, Run
from support.product import SANITIZER_EXIT
from support.waiting import eventually

KEY = "sk-llama-0123456789"
POLICY = 'version: 1\nunknown_tools: review\ntools:\n  "page:*": {}\n  resolve: {}\n'


def is_ready(server, origin):
    assert server.poll() is None, "llama-server has exited"
    try:
        return fetch_json(f"{origin}/health")
    except (OSError, http.client.HTTPException):
        return None


@pytest.fixture(scope="module")
def llama(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path_factory.mktemp("llama") / "server.log"
    command = [os.environ["LLAMA_SERVER"], "--model", os.environ["LLAMA_MODEL"]]
    command += ["--host", "127.0.0.1", "--port", str(port), "--api-key", KEY, "--jinja"]
    command += ["--chat-template-file", Path(__file__).with_name("llama_tools.jinja")]
    command += ["--ctx-size", "8192", "--parallel", "1", "--threads", "1"]
    command += ["--temp", "0", "--n-predict", "80", "--no-warmup"]
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as server:
        try:
            eventually(lambda: is_ready(server, f"http://127.0.0.1:{port}"))
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()

    # It turns the tools' schemas into a grammar, and goes on unconstrained if it cannot.
    assert "failed to parse grammar" not in log.read_text()


def browse(warrant, llama, board, goal, key=KEY):
    options = ["--base-url", llama, "--model", "small", "--model-timeout", "9m", "--turns", "3"]
    done = subprocess.run(
        warrant.command("browse", board["url"], goal, "--json", *options, *SETTLE),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        cwd=warrant.folder,
        env={**warrant.env, "OPENAI_API_KEY": key},
    )
    assert done.stdout and 0 <= done.returncode < SANITIZER_EXIT, done.stderr
    run = Run(done.returncode, done.stdout, done.stderr, [])
    assert warrant.run("browse", "replay", "-", "--json", stdin=run.out).json == run.facts
    assert key not in run.out + run.err + warrant.run("export").out
    print(f"\n{goal}: {notes(run, 'thinking')}\n{run.outcome}. {run.facts['summary']}")
    return run


@pytest.mark.parametrize("number", [101, 102], ids=["sound", "back-end-fails"])
def test_the_server_accepts_each_turn_and_the_outcome_is_true(blank, llama, number):
    with demo_board(blank.apply(POLICY)) as board:
        before = tickets(board)
        run = browse(blank, llama, board, f"Resolve ticket {number}")
        after = tickets(board)

    assert "the model gave no answer" not in run.facts["summary"]
    turns = run.steps("thinking")
    assert len(turns) > 1, "the server was never sent a call's result"
    assert all(each["attempts"] == 1 and each["promptTokens"] > 0 for each in turns)
    assert run.steps("action"), "the model made no call that reached the page"

    resolved = [each for each in before if after[each]["state"] == "resolved"]
    claimed = [write for write in run.facts["verified"] if write["ref"] == "action:resolve"]
    assert len(claimed) == len(resolved)
    assert run.outcome != "completed" or resolved


def test_a_wrong_key_ends_the_run_with_its_facts(blank, llama):
    with demo_board(blank.apply(POLICY)) as board:
        run = browse(blank, llama, board, "Resolve ticket 101", key="sk-another-key")

    assert run.outcome == "failed" and "did not accept the key" in run.facts["summary"]
