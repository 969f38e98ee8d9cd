"""init --pack coding, and hook install."""

import json
import shlex
import subprocess

import pytest
from hook.hosts import HOSTS

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
}


def test_the_state_is_outside_the_project_and_found_from_inside_it(coding):
    assert [path.name for path in coding.folder.iterdir()] == ["warrant.yaml"]
    assert len(list(coding.home.glob(".local/state/warrant/projects/*/secret"))) == 1
    assert coding.run("policy", "check", "warrant.yaml").err == ""
    coding.run("init", "--pack", "coding", expect=1)
    coding.folder /= "deeper"
    (coding.folder / ".warrant").mkdir(parents=True)
    assert "starter policy" in coding.run("policy", "show").out
    assert coding.shell("cat ../README.md") == "pass"


def test_the_state_goes_where_it_is_told_and_is_guarded_there(project):
    project.run("init", "--pack", "coding", "--state", "kept")
    assert list(project.home.iterdir()) == []
    for line in ["cat kept/secret", "rm kept/default.db"]:
        event = project.shell_event("claude", line)
        assert project.answer("claude", event, "--state", "kept") == "deny"


@pytest.mark.parametrize("host", HOSTS)
def test_install_keeps_other_settings_and_is_safe_to_repeat(coding, host):
    event = "beforeShellExecution" if host == "cursor" else "PreToolUse"
    theirs = {"command": "lint"} if host == "cursor" else {"hooks": [{"command": "lint"}]}
    path = coding.folder / FILES[host]
    path.parent.mkdir()
    path.write_text(json.dumps({"model": "é", "hooks": {event: [theirs], "Stop": []}}))
    path.chmod(0o600)
    coding.run("hook", "install", host, "--actor", "earlier")
    command = coding.run("hook", "install", host, "--json").json["command"]
    first = path.read_text()
    coding.run("hook", "install", host)
    assert path.read_text() == first and path.stat().st_mode & 0o777 == 0o600

    settings = json.loads(first)
    kept, ours = settings["hooks"][event]
    assert (settings["model"], settings["hooks"]["Stop"], kept) == ("é", [], theirs)
    entry = ours if host == "cursor" else ours["hooks"][0]
    assert entry["command"] == command and str(coding.folder) in shlex.split(command)
    assert host == "codex" or entry.get("failClosed") or entry["onFailure"] == "block"

    text = json.dumps(coding.shell_event(host, "cat .env")).encode()
    done = subprocess.run(["sh", "-c", command], input=text, capture_output=True, env=coding.env)
    assert done.returncode == 0 and b'"deny"' in done.stdout


@pytest.mark.parametrize("text", ["{ // note\n}", "[]", '{"hooks": {"PreToolUse": {}}}'])
def test_settings_that_cannot_be_merged_are_left_alone(coding, text):
    (coding.folder / ".claude").mkdir()
    coding.write(FILES["claude"], text)
    assert FILES["claude"] in coding.run("hook", "install", "claude", expect=2).err
    assert (coding.folder / FILES["claude"]).read_text() == text


@pytest.mark.slow
def test_a_locked_ledger_blocks_before_the_installed_time_out(project):
    project.apply().run("hook", "install")
    hooks = json.loads((project.folder / FILES["claude"]).read_text())["hooks"]
    (entry,) = hooks["PreToolUse"][0]["hooks"]
    text = json.dumps(project.shell_event("claude", "ls")).encode()
    with project.locked():
        done = subprocess.run(
            shlex.split(entry["command"]),
            input=text,
            capture_output=True,
            env=project.env,
            timeout=entry["timeout"],
        )
    assert done.returncode == 2 and b"in time" in done.stderr
