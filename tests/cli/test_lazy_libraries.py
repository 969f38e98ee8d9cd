"""The large libraries are loaded by the commands that use them, and by no other."""

import json
import re
import socket
import subprocess
from pathlib import Path

import pytest
from support.product import USUAL, Warrant, refund

LAZY = ["libcurl.so.4", "libgnutls.so.30", "libmicrohttpd.so.12", "libpq.so.5"]
EVENT = {"hook_event_name": "PreToolUse", "tool_name": "issue_refund", "tool_input": {}, "cwd": "/"}


@pytest.fixture
def broken(tmp_path):
    """On SQLite, with an empty file found in place of each of those libraries."""
    for name in LAZY:
        (tmp_path / name).touch()
    return Warrant(tmp_path / "work", env={"LD_LIBRARY_PATH": str(tmp_path)}, store="sqlite")


def test_the_program_forwards_every_function_that_it_calls_in_them():
    symbols = subprocess.check_output(["nm", "--dynamic", "--undefined-only", USUAL], text=True)
    assert "sqlite3_step" in symbols
    assert re.findall(r" ((?:curl_|gnutls_|MHD_|PQ)\w+)", symbols) == [], "list in src/cli/lazy"


def test_local_decisions_and_hooks_need_none_of_them(broken):
    assert broken.apply().decide(refund())["allowed"]
    assert "deny" in broken.run("hook", "claude", stdin=json.dumps(EVENT)).out
    broken.run("verify")


@pytest.mark.parametrize(
    ("arguments", "library", "status"),
    [
        ("--server {address} status", "libcurl.so.4", 1),
        ("--server {address} hook claude", "libcurl.so.4", 2),
        ("--server {address} run -- true", "libcurl.so.4", 125),
        ("--database postgresql:///ledger?host={folder} --state new init", "libpq.so.5", 1),
    ],
)
def test_a_command_names_the_library_that_it_lacks(broken, tmp_path, arguments, library, status):
    settings = {"WARRANT_KEY": broken.apply().key("enforcer"), "HOME": str(tmp_path)}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        words = arguments.format(address=address, folder=tmp_path).split()
        said = subprocess.run(
            [USUAL, *words],
            input=json.dumps(EVENT),
            cwd=broken.folder,
            env=broken.env | settings,
            capture_output=True,
            text=True,
        )
    assert f"this command needs {library}; install or repair its package" in said.stderr
    assert (said.returncode, said.stdout) == (status, "")


def test_a_plain_server_loads_no_client_library(tmp_path):
    warrant = Warrant(tmp_path, store="sqlite").apply()
    key = warrant.key("enforcer")
    with warrant.serve() as server:
        assert server.post("admissions", key, refund()).json["allowed"]
        loaded = Path(f"/proc/{server.process.pid}/maps").read_text()
    assert "libsqlite3" in loaded
    assert "libcurl" not in loaded
    assert "libpq" not in loaded
