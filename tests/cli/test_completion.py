"""Tab completion: what the program offers, and what a Tab does in bash, zsh and fish."""

import contextlib
import os
import pty
import select
import subprocess
import time

import pytest
from support.help import commands, options
from support.product import RELEASE, Warrant

# How docs/install.md says to load each script, and a shell that reads no start-up file.
SHELLS = {
    "bash": (
        ["bash", "--norc", "--noprofile"],
        "source /usr/share/bash-completion/bash_completion; source <(warrant completion bash)",
    ),
    "zsh": (
        ["zsh", "--no-rcs"],
        "bindkey -e; autoload -U compinit; compinit -u; source <(warrant completion zsh)",
    ),
    "zsh-fpath": (
        ["zsh", "--no-rcs"],
        "bindkey -e; warrant completion zsh > ~/_warrant; fpath+=(~); "
        "autoload -U compinit; compinit -u",
    ),
    "fish": (["fish", "--no-config"], "warrant completion fish | source"),
}

# What is typed before the Tab, and the last word after it.
TABS = [
    ("warrant dec", "decide"),
    ("warrant policy app", "apply"),
    ("warrant --state policy dec", "decide"),
    ("warrant key create --ro", "--role"),
    ("warrant key create --role enf", "enforcer"),
    ("warrant key create --role=enf", "--role=enforcer"),
    ("warrant init --pack mon", "money-movement"),
    ("warrant policy apply ref", "refund rules.yaml"),
    ("warrant verify --checkpoint=ref", "--checkpoint=refund rules.yaml"),
    ("warrant log --state sta", "state-folder"),
    ("warrant log --state=sta", "--state=state-folder"),
    ("warrant explain ref", "ref"),
]


def offered(warrant, *words):
    answer = warrant.run("completion", "bash", "--", *words).out
    return [line.split("\t")[0] for line in answer.splitlines()]


class Terminal:
    def __init__(self, descriptor):
        self.descriptor = descriptor

    def enter(self, keys):
        """Types a line that runs `show`, and gives the last word that `show` was handed."""
        os.write(self.descriptor, f"{keys}\r".encode())
        deadline, seen = time.monotonic() + 120, b""
        while b"}}}" not in seen:
            wait = max(0, deadline - time.monotonic())
            assert select.select([self.descriptor], [], [], wait)[0], seen
            seen += os.read(self.descriptor, 4096)
        return seen.split(b"{{{")[1].split(b"}}}")[0].decode()

    def tab(self, line):
        return self.enter(f"{line}\t\x01show ")


@contextlib.contextmanager
def shell(home, command):
    (home / "bin").mkdir()
    (home / "bin/warrant").symlink_to(RELEASE)
    (home / "bin/show").write_text('#!/bin/sh\nfor last; do :; done\necho "{{{$last}}}"\n')
    (home / "bin/show").chmod(0o755)
    env = {
        "HOME": str(home),
        "PATH": f"{home}/bin:/usr/bin:/bin",
        "TERM": "xterm",
        "LANG": "C.UTF-8",
    }
    ours, theirs = pty.openpty()
    ends = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen(["setsid", "--ctty", *command], cwd=home, env=env, **ends) as process:
        try:
            yield Terminal(ours)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


@pytest.mark.slow
@pytest.mark.parametrize("name", SHELLS)
def test_tab_completes_commands_options_values_and_files(tmp_path, name):
    command, load = SHELLS[name]
    (tmp_path / "refund rules.yaml").touch()
    (tmp_path / "state-file").touch()
    (tmp_path / "state-folder").mkdir()
    with shell(tmp_path, command) as terminal:
        assert terminal.enter(f"{load}; show loaded") == "loaded"
        assert [(line, terminal.tab(line).rstrip("/")) for line, _ in TABS] == TABS

        # Ctrl-U drops the line, so only the Tab could have run it.
        assert terminal.enter("warrant explain $(touch ran) x\t\x15show dropped") == "dropped"
    assert not (tmp_path / "ran").exists()


@pytest.mark.slow
def test_every_command_and_option_in_help_is_offered(tmp_path):
    warrant = Warrant(tmp_path, RELEASE)
    for name in commands(warrant):
        *group, last = name.split()
        assert last in offered(warrant, *group, "")
        assert sorted(offered(warrant, *name.split(), "--")) == sorted(options(warrant, name))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["hold", ""], ["add", "lift", "list"]),
        (["help", "hold", "li"], ["lift", "list"]),
        (["hold", "--json", "a"], ["add"]),
        (["receipt", "d_1", "--status", ""], ["succeeded", "failed", "unknown", "reversed"]),
        (["key", "create", "--role", "o"], []),
        (["init", "--pack", "w"], ["web"]),
        (["completion", "z"], ["zsh"]),
        (["decide", ""], [":files"]),
        (["decide", "one.json", ""], []),
        (["decide", "--json=x"], []),
        (["run", "--", "ls", "--"], [":files"]),
        (["nonsense", ""], []),
    ],
)
def test_what_is_offered_follows_from_the_words_before(blank, words, expected):
    assert offered(blank, *words) == expected
    assert list(blank.folder.iterdir()) == []


def test_an_unknown_shell_is_refused(blank):
    assert "bash, fish or zsh" in blank.run("completion", "csh", expect=2).err
