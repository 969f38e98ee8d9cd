"""A host runs the tool on any status but 2, so every failure must end in 2."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from hook.hosts import HOSTS

pytestmark = pytest.mark.parametrize("host", HOSTS)


def assert_blocks(project, host, *options, **more):
    result = project.hook(host, project.shell_event(host, "ls"), *options, expect=2, **more)
    assert result.out == "" and result.err
    return result.err


def test_bad_input_blocks(coding, host):
    good = coding.shell_event(host, "ls")
    changes = [{"hook_event_name": "Other"}, {"cwd": "relative"}, {"tool_input": 1, "command": 1}]
    texts = ["", "{", "[]", "{}", b"\xff", json.dumps(good) * 2, "[" * 9999]
    texts += [json.dumps({**good, **change}) for change in changes]
    texts += [json.dumps(coding.shell_event(host, line)) for line in ["ls\0", "a" * 1_100_000]]
    for text in texts:
        result = coding.run("hook", host, stdin=text, expect=2)
        assert result.out == "" and result.err
    assert_blocks(coding, host, "--no-such-option")


def test_a_missing_state_folder_blocks(project, host):
    assert_blocks(project, host)
    assert_blocks(project, host, "--state", "gone")
    assert list(project.folder.iterdir()) == list(project.home.iterdir()) == []


def test_a_locked_database_blocks_at_the_hooks_own_deadline(project, host):
    with project.apply().locked():
        assert "in time" in assert_blocks(project, host, "--deadline", "1s")


def test_a_silent_or_dead_server_blocks(project, host):
    key = {"WARRANT_KEY": project.apply().key("enforcer")}
    with project.serve() as server:
        server.process.send_signal(signal.SIGSTOP)
        options = ["--server", server.url]
        assert "in time" in assert_blocks(project, host, *options, "--deadline", "1s", env=key)
        server.kill()
    assert_blocks(project, host, *options, env=key)


@pytest.mark.parametrize("crash", [False, True])
def test_a_signal_or_a_crash_blocks(project, host, crash):
    command = project.command("hook", host, "--deadline", "5m")
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=project.env) as hook:
        children = Path(f"/proc/{hook.pid}/task/{hook.pid}/children")
        while not children.read_text():
            time.sleep(0.01)
        if crash:
            os.kill(int(children.read_text()), signal.SIGKILL)
        else:
            hook.terminate()
        assert hook.wait(timeout=120) == 2
