"""Whatever breaks, the run ends with true facts and leaves no process."""

import contextlib
import os
import signal
import socket
import subprocess

import pytest
from browsing import (
    LIE,
    PATIENCE,
    Run,
    browse_arguments,
    descendants,
    invoke,
    is_running,
    run_script,
    turn,
)
from desks import button, desk
from support.mock_model import Answer, fails, mock_model, says
from support.waiting import eventually

pytestmark = pytest.mark.slow

PAGE = desk(button("run") + button("hang", "say('Saved'); post('/hang')"))


@contextlib.contextmanager
def running(warrant, url, *turns, options=(), env=None):
    """Yields the process and the model. Afterwards the process has its `run`, and no children."""
    with mock_model(*turns, turn(LIE)) as model:
        process = subprocess.Popen(
            warrant.command(*browse_arguments(url, model, "--json", *options)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            cwd=warrant.folder,
            env={**warrant.env, **(env or {})},
        )
        process.family = eventually(lambda: model.requests and descendants(process.pid))
        yield process, model
        out, err = process.communicate(timeout=PATIENCE)
    process.run = Run(process.returncode, out, err, model.requests)
    eventually(lambda: not any(map(is_running, process.family)))


def test_killing_the_browser_during_a_write_is_unknown(lenient, serve):
    site = serve(PAGE)

    with running(lenient, site.url, turn(invoke("hang"))) as (process, _):
        eventually(lambda: site.writes)
        os.kill(process.family[0], signal.SIGKILL)

    assert (process.run.outcome, site.writes) == ("unknown", ["/hang"])
    assert lenient.entries()[-1]["status"] == "unknown"
    lenient.run("browse", "replay", "-", stdin=process.run.out)


def test_a_model_that_hangs_after_a_write_ends_with_that_write_in_the_facts(lenient, serve):
    turns = turn(invoke("run")), Answer(silent=True)

    with running(lenient, serve(PAGE).url, *turns, options=["--model-timeout", "5s"]) as (ended, _):
        pass

    assert ended.run.outcome == "failed"
    assert [write["ref"] for write in ended.run.facts["verified"]] == ["action:run"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_the_run_with_its_facts(lenient, serve, number):
    with running(lenient, serve(PAGE).url, Answer(silent=True)) as (process, _):
        process.send_signal(number)

    assert process.run.outcome == "failed"


def test_a_signal_during_a_write_still_sends_its_receipt_to_a_server(lenient, serve):
    site = serve(PAGE)
    key = lenient.key("enforcer")

    with lenient.serve() as server:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        with running(lenient, site.url, turn(invoke("hang")), env=remote) as (process, _):
            eventually(lambda: site.writes)
            process.terminate()

    assert process.run.outcome == lenient.entries()[-1]["status"] == "unknown"


def test_a_run_that_is_killed_leaves_no_browser_and_a_trace_that_does_not_pass(lenient, serve):
    site = serve(PAGE)

    with running(lenient, site.url, turn(invoke("hang"))) as (process, _):
        eventually(lambda: site.writes)
        process.kill()

    assert len(process.run.steps("dispatch")) == 1
    assert lenient.entries()[-1]["kind"] == "redemption"
    assert "cut off" in lenient.run("browse", "replay", "-", stdin=process.run.out, expect=1).err


def test_a_model_that_refuses_ends_with_facts(lenient, serve):
    run = run_script(lenient, serve(PAGE).url, fails(401, "Bad key"))

    assert run.outcome == "failed" and "401" in run.facts["summary"]


def test_malformed_calls_run_nothing_and_do_not_complete(lenient, serve):
    site = serve(PAGE)
    broken = [
        ("invokeAction", '{"ref": "action:run"'),
        ("invokeAction", "[]"),
        ("invokeAction", {"ref": ["action:run"]}),
        ("invokeAction", {"ref": "action:run", "args": "none"}),
        ("click", {"ref": "action:run"}),
        ("visit", {"url": site.url}),
    ]
    cut_off = turn(invoke("run"))
    cut_off.body["choices"][0]["finish_reason"] = "length"

    run = run_script(lenient, site.url, *map(turn, broken), cut_off, says("It is all done."))

    assert (run.outcome, site.writes) == ("failed", [])
    assert len(run.facts["writeErrors"]) >= len(broken)


def test_running_out_of_turns_is_not_completed(lenient, serve):
    run = run_script(lenient, serve(PAGE).url, turn(invoke("run")), options=["--turns", "1"])

    assert (run.outcome, run.facts["changed"]) == ("failed", 1)


def test_a_page_that_does_not_load_ends_with_facts(lenient, serve):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        run = run_script(lenient, f"http://127.0.0.1:{unheard.getsockname()[1]}/")

    assert (run.outcome, run.requests) == ("failed", [])


def test_a_server_that_goes_away_lets_nothing_run(lenient, serve):
    site = serve(PAGE)
    key = lenient.key("enforcer")

    with lenient.serve() as server:

        def stop_then_write(_):
            server.stop()
            return turn(invoke("run"))

        environment = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        run = run_script(lenient, site.url, stop_then_write, env=environment)

    assert (run.outcome, site.writes) == ("failed", [])
