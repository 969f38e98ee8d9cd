"""What the gateway says when it starts to listen."""

import subprocess

import pytest


@pytest.mark.parametrize(("host", "is_warned"), [("127.0.0.1", False), ("0.0.0.0", True)])
def test_plain_http_is_warned_of_only_beyond_loopback(rig, host, is_warned):
    warrant = rig.warrant
    command = warrant.command("mcp", "--listen", f"{host}:0", *rig.upstream().operands)
    env = warrant.env | {"WARRANT_MCP_TOKEN": "t" * 32}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    with subprocess.Popen(command, cwd=warrant.folder, env=env, **pipes) as process:
        announcement = process.stdout.readline()
        process.terminate()
        log = process.communicate()[1]

    assert announcement.startswith(f"Listening on http://{host}:")
    assert ("plain HTTP beyond loopback" in log) == is_warned
