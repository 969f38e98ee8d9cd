"""Commands, options, help and exit statuses."""

import json
import re
import shlex
import subprocess

import pytest
from support.help import commands
from support.product import REFUNDS, ROOT, refund


@pytest.mark.slow
def test_each_command_has_help_whose_example_is_valid_usage(blank):
    names = commands(blank)
    assert {"decide", "policy check", "key create", "serve"} <= set(names)
    for name in names:
        page = blank.run(*name.split(), "--help").out
        assert page.startswith(f"Usage: warrant {name} ")
        example = page.split("Example:\n")[1]
        words = shlex.split(re.split(r" [|>&]", example[example.index(f"warrant {name}") :])[0])
        assert blank.run("--help", *words[1:]).out == page
    assert list(blank.folder.iterdir()) == []


def test_the_docs_list_each_command(blank):
    page = (ROOT / "docs" / "cli.md").read_text()
    assert [name for name in commands(blank) if f"| `{name}" not in page] == []


def test_help_can_be_asked_for_in_the_usual_ways(blank):
    page = blank.run("decide", "--help").out
    assert blank.run("help", "decide").out == blank.run("-h", "decide").out == page
    assert "key revoke" in blank.run("key", "--help").out
    assert re.fullmatch(r"warrant \d+\.\d+\.\d+\n", blank.run("--version").out)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "name a command"),
        ("policy", "name a command"),
        ("decied", 'did you mean "decide"?'),
        ("policy aply x", 'did you mean "policy apply"?'),
        ("approve r_2", 'did you mean "review approve"?'),
        ("list", '"list"; see `warrant --help`'),
        ("review accept r_2", '"review accept"; see `warrant review --help`'),
        ("witness reject", '"witness reject"; see `warrant witness --help`'),
        ("rollout stop", '"rollout stop"; see `warrant rollout --help`'),
        ("log -n 5", "no option -n here"),
        ("receipt d_2 succeeded", "needs --status STATUS"),
        ("verify ledger.jsonl", "takes its file after --export or --packet"),
        ("decide --jsno", 'did you mean "json"?'),
        ("--stat x decide", 'did you mean "state"?'),
        ("decide --role agent", "no option --role here"),
        ("decide --state", "--state needs a value"),
        ("decide --json=no", "--json takes no value"),
        ("--state a decide --state b", "--state is given twice"),
        ("decide a b", '"b" is one argument too many'),
        ("cancel", "needs ID"),
        ("redeem a.json", "needs --warrant TOKEN"),
        ("demo --json", "no --json"),
        ("init --state ''", "the state folder's name is empty"),
        ("init --tenant=", "a tenant's name is 1 to 63"),
        ("init --server ''", "--server needs a value"),
    ],
)
def test_bad_usage_exits_2_with_the_cause_and_does_nothing(blank, line, cause):
    assert cause in blank.run(*shlex.split(line), expect=2).err
    assert list(blank.folder.iterdir()) == []


@pytest.mark.parametrize(
    "line",
    [
        "key create --role enforcer --name a --actor",
        "decide --idempotency-key",
        "verify --checkpoint",
    ],
)
def test_an_empty_value_is_not_taken_for_an_absent_option(warrant, line):
    warrant.run(*line.split(), "", stdin=json.dumps(refund()), expect=2)
    assert warrant.size() == 2


def test_options_go_before_between_or_after_the_commands_words(blank):
    blank.run("policy", "apply", "--state=s", "-", stdin=REFUNDS)
    for line in ["--json --state s policy show", "policy --state s show --json"]:
        assert blank.run(*line.split()).json["text"] == REFUNDS
    assert not blank.state.exists()


def test_two_dashes_end_the_options(warrant):
    warrant.write("--help", refund(9500))
    warrant.run("decide", "--", "--help", expect=5)


def test_an_option_beats_the_environment(warrant):
    warrant.run("policy", "show", env={"WARRANT_STATE": "absent"}, expect=1)
    warrant.run("policy", "show", env={"WARRANT_TENANT": "absent"}, expect=1)
    settings = {"WARRANT_STATE": "absent", "WARRANT_TENANT": "absent"}
    warrant.run("policy", "show", "--state", ".warrant", "--tenant", "default", env=settings)
    warrant.run("policy", "show", env={"WARRANT_STATE": "", "WARRANT_SERVER": ""})


def test_a_server_is_used_unless_state_is_named(warrant):
    key = warrant.key("agent", "support-1")
    with warrant.serve() as server:
        settings = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        warrant.run("decide", stdin=json.dumps(refund(380)), env=settings, expect=3)
        warrant.run("key", "list", env=settings, expect=1)
        warrant.run("key", "list", "--state", ".warrant", env=settings)
        assert "WARRANT_KEY" in warrant.run("log", "--server", server.url, expect=2).err
        assert "tenant" in warrant.run("log", "--tenant", "other", env=settings, expect=2).err


@pytest.mark.parametrize("command", ["decide", "log", "verify", "key list", "policy show"])
def test_a_command_that_needs_state_fails_without_it_and_makes_none(blank, command):
    assert "warrant init" in blank.run(*command.split(), stdin=json.dumps(refund()), expect=1).err
    assert list(blank.folder.iterdir()) == []


def test_an_answer_that_cannot_be_written_is_a_failure(warrant):
    command = warrant.command("decide", warrant.write("p.json", refund()))
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, cwd=warrant.folder, env=warrant.env
        )
    assert done.returncode == 1 and b"cannot be written" in done.stderr
