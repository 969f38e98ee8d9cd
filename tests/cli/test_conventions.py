"""The conventions of docs/cli.md, held against every command that `warrant --help` lists."""

import json
import re
import subprocess
from collections import defaultdict

import pytest
from cli.pages import read_pages
from support.product import RELEASE, Warrant, refund

# By what help calls a value: those that every option of that kind refuses.
BAD_VALUES = {
    "DIR": [""],
    "DURATION": ["90", "-1d"],
    "FILE": [""],
    "MIB": ["1G"],
    "N": ["-1", "1.5"],
    "NAME": ["", "padded "],
    "PATTERN": [""],
    "QUOTA": ["25,000"],
    "TEXT": [b"\xff"],
    "TIME": ["yesterday", "2026-02-30", "2026-12-25T10:00:00"],
    "VALUE": [b"\xff"],
}

# Values that are one of some words, which completion offers.
CHOICES = {"FORMAT", "KIND", "LEVEL", "METHOD", "PACK", "ROLE", "STATUS", "SYSTEM", "WORD"}

# Values with a syntax of their own, which the tests of their commands cover.
OTHERS = {"AMOUNT", "CODE", "EXPIRY", "HEADER", "HOST:PORT", "ID", "KEY", "LIST", "MONTH", "ORIGIN"}
OTHERS |= {"DD", "PERIOD", "PROGRAM", "RATE", "SHA256", "STORE", "TOKEN", "URL", "VKEY"}

# One name or a pattern of names, and one file or a folder of them.
TWO_LABELS = {
    "--actor": {"NAME", "PATTERN"},
    "--tool": {"NAME", "PATTERN"},
    "--target": {"VALUE", "PATTERN"},
    "--out": {"FILE", "DIR"},
}

GOOD_VALUES = {
    "--from": "guardian",
    "--key": "unread",
    "--out": "written",
    "--policy": "policy.yaml",
    "--status": "failed",
    "--warrant": "unread",
}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return read_pages(Warrant(tmp_path_factory.mktemp("help"), RELEASE))


@pytest.fixture
def nowhere(tmp_path):
    """An empty folder, which bad usage must leave so."""
    yield Warrant(tmp_path, RELEASE)
    assert list(tmp_path.iterdir()) == []


def refusal(warrant, status, *words, env=None):
    """The one line that a failure prints. The words may be bytes."""
    done = subprocess.run(
        [warrant.binary, *words],
        input=b"",
        capture_output=True,
        cwd=warrant.folder,
        env={**warrant.env, **(env or {})},
        timeout=300,
    )
    message = done.stderr.decode()
    assert (done.returncode, done.stdout) == (status, b""), (words, message)
    assert re.fullmatch(r"warrant: (?![A-Z][a-z]).*[^.\n]\n", message), (words, message)
    return message.removeprefix("warrant: ").rstrip()


def with_required(page):
    return [*page.words, *(word for name in page.required for word in (name, GOOD_VALUES[name]))]


def runs_unasked(page):
    """Whether it has all that it needs with no arguments, and ends soon."""
    is_long = "--listen" in page.labels or page.words[-1] == "demo" or page.words[0] == "hook"
    return not (is_long or page.required or page.needs_operand)


def test_an_option_has_one_kind_of_value_in_every_command(pages):
    labels = defaultdict(set)
    for page in pages:
        for option, label in page.labels.items():
            labels[option].add(label)
    assert {option: found for option, found in labels.items() if len(found) > 1} == TWO_LABELS
    assert set().union(*labels.values()) == {"", *BAD_VALUES, *CHOICES, *OTHERS}


def test_timeout_always_bounds_wait(pages):
    for page in pages:
        assert ("--timeout" in page.labels) == ("--wait" in page.labels), page.name


def test_help_is_written_alike(pages):
    for page in pages:
        _, _, summary, *details = page.text.split("\nOptions:\n")[0].splitlines()
        assert re.fullmatch(r"[A-Z].*[^.]\.", summary), page.name
        assert all(len(line) <= 80 for line in details), page.name
        assert details == [] or details[-1].endswith("."), page.name
        assert not any(meaning.endswith(".") for meaning in page.meanings.values()), page.name

        example = re.split(r" [|&]", page.text[page.text.rindex(f"warrant {page.name}") :])[0]
        assert set(re.findall(r"--[a-z-]+", example)) <= {*page.labels, "--server"}, page.name


def test_a_command_s_help_names_its_subcommands(pages):
    texts = {page.name: page.text for page in pages}
    nested = [page.words for page in pages if len(page.words) == 2 and page.words[0] in texts]
    assert ["pubkey", "rotate"] in nested
    assert [words for words in nested if f"`{words[1]}`" not in texts[words[0]]] == []


@pytest.mark.slow
def test_an_unknown_option_gets_the_nearest_one_or_the_help_page(pages, nowhere):
    for page in pages:
        message = refusal(nowhere, page.usage_status, *page.words, "--zzzzzz")
        assert message == f"there is no option --zzzzzz here; see `warrant {page.name} --help`"

        option = max([*page.labels, "--tenant"], key=len)
        message = refusal(nowhere, page.usage_status, *page.words, option + "z")
        assert message.endswith(f'did you mean "{option[2:]}"?')


def test_what_is_missing_is_named_with_the_help_page(pages, nowhere):
    for page in pages:
        if page.needs_operand:
            missing = page.operand
        elif page.required:
            missing = " ".join(next(iter(page.required.items())))
        else:
            continue
        assert refusal(nowhere, page.usage_status, *page.words) == (
            f"`warrant {page.name}` needs {missing}; see `warrant {page.name} --help`"
        )


@pytest.mark.slow
@pytest.mark.parametrize("kind", BAD_VALUES)
def test_a_bad_value_is_refused_with_its_option_and_what_that_takes(pages, nowhere, kind):
    for page in pages:
        for option in (option for option, label in page.labels.items() if label == kind):
            for value in BAD_VALUES[kind]:
                message = refusal(nowhere, page.usage_status, *page.words, option, value)
                shown = value if isinstance(value, str) else ".+"
                assert re.fullmatch(f'{option} takes .+, not "{shown}"', message), page.name


def test_a_wrong_word_gets_the_words_that_completion_offers(pages, nowhere):
    for page in pages:
        for option in (option for option, label in page.labels.items() if label in CHOICES):
            offered = nowhere.run("completion", "bash", "--", *page.words, option, "").out
            *words, last = [line.split("\t")[0] for line in offered.splitlines()]
            assert refusal(nowhere, page.usage_status, *page.words, option, "zzzzzz") == (
                f'{option} takes {", ".join(words)} or {last}, not "zzzzzz"'
            )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (
            "serve --request-timeout 2h",
            '--request-timeout takes a duration such as 30s, 10m or 7d, from 1s to 1h, not "2h"',
        ),
        (
            "witness --interval 0",
            '--interval takes a duration such as 30s, 10m or 7d, of at least 1ms, not "0"',
        ),
        ("browse --turns 201", '--turns takes a whole number, from 1 to 200, not "201"'),
        ("usage --format cvs", '--format takes table or csv, not "cvs"; did you mean "csv"?'),
        ("report --out -", '--out takes the name of a file, not "-"'),
        ("packet --out -", '--out takes the name of a file, not "-"'),
        ("review show r_2 --timeout 1m", "--timeout needs --wait"),
        ("pubkey --all --next", "give --all or --next, not both"),
        ("tenant quota a --quota 1 --monthly 2", "--quota is given twice; give it once"),
        ("hold zzzzzz", 'there is no command "hold zzzzzz"; see `warrant hold --help`'),
    ],
)
def test_bad_usage_says_what_would_do(blank, line, message):
    assert refusal(blank, 2, *line.split()) == message
    assert list(blank.folder.iterdir()) == []


def test_run_keeps_its_own_status_when_bad_usage_comes_before_its_name(nowhere):
    assert "twice" in refusal(nowhere, 125, "--state", "a", "--state", "b", "run", "--", "true")


def test_what_an_operation_refuses_is_named_as_the_option(warrant):
    message = refusal(warrant, 2, "foundry", "questions", "--limit", "26")
    assert message == "--limit must be from 1 to 25"


def test_a_missing_file_is_bad_input_and_is_named(pages, release):
    readers = [page for page in pages if re.search("FILE|CASES|TRACE|ROUTES", page.operand)]
    assert len(readers) > 10
    for page in readers:
        if page.name != "backup":  # which writes its FILE
            message = refusal(release, 2, *with_required(page), "absent")
            assert message == "absent: No such file or directory", page.name


def test_an_unknown_id_is_a_refusal_that_names_the_command_to_find_one(pages, release):
    key = release.key("admin")
    named = [page for page in pages if re.search(r"\bID\b", page.operand)]
    assert len(named) > 10
    with release.serve() as server:
        remote = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        for page in named:
            message = refusal(release, 1, *with_required(page), "d_99")
            assert refusal(release, 1, *with_required(page), "d_99", env=remote) == message
            advice = re.search(r'"d_99"; see `warrant ([^`]+)`', message)
            assert advice, message
            release.run(*advice[1].split())


def test_an_unknown_name_points_to_its_list(warrant):
    for group, verb in [("key", "revoke"), ("key", "rotate"), ("tenant", "suspend")]:
        assert refusal(warrant, 1, group, verb, "nobody").endswith(f"see `warrant {group} list`")


def test_a_command_for_local_state_says_so_to_a_server(pages, release):
    key = release.key("admin")
    lines = ["backup b", "restore b", "migrate --to sqlite", "console", "tenant list"]
    lines += [f"tenant {verb} default" for verb in ("create", "suspend", "resume")]
    with release.serve() as server:
        for line in lines:
            words = [*line.split(), "--server", server.url]
            message = refusal(release, 2, *words, env={"WARRANT_KEY": key})
            assert "is for the operator, on local state; run it with --state" in message


@pytest.mark.slow
def test_output_is_json_objects_or_else_text_with_times_to_the_second(pages, release):
    release.decide(refund())
    release.key("agent")
    stored = {"export", "policy bundle"}  # signed, so printed as they are
    for page in filter(runs_unasked, pages):
        options = {"stdin": json.dumps(refund()), "expect": None}
        text = release.run(*page.words, **options)
        assert page.name in stored or not re.search(r":\d\d\.\d+Z", text.out), text
        assert all(line.startswith("warrant: ") for line in text.err.splitlines()), text

        answer = release.run(*page.words, "--json", **options)
        assert answer.status == text.status, page.name
        assert all(isinstance(line, dict) for line in answer.lines), page.name


def test_an_empty_list_is_one_sentence_or_no_json(pages, release):
    lists = [page.words for page in pages if page.words[1:] == ["list"]]
    lists.remove(["tenant", "list"])  # there is always one
    for words in [*lists, ["usage", "--by-key"]]:
        result = release.run(*words)
        assert re.fullmatch(r"There are no [a-z ]+\.\n", result.out) and result.err == "", result
        assert release.run(*words, "--json").out == ""


@pytest.mark.parametrize("line", ["log --decision block", "reconcile journal"])
def test_an_empty_stream_leaves_standard_output_empty(warrant, line):
    result = warrant.run(*line.split())
    assert result.out == "" and result.err.startswith("warrant: there are no ")
    result = warrant.run(*line.split(), "--json")
    assert result.out == result.err == ""


def test_a_table_keeps_its_columns_whatever_the_length_of_a_name(warrant):
    long = "a-name-that-is-longer-than-any-heading"
    warrant.key("agent", "é")
    warrant.key("agent", long)
    warrant.run("tenant", "create", long)
    for line, heading, cell in [
        ("key list", "ROLE", "agent"),
        ("tenant list", "STATUS", "active"),
        ("usage --all-tenants --month 2026-01", "MONTH", "2026-01"),
    ]:
        top, *rows = warrant.run(*line.split()).out.splitlines()
        assert [row.index(cell) for row in rows] == [top.index(heading)] * 2


def test_every_filter_by_time_takes_the_same_forms(pages, release):
    filters = [
        [*page.words, *(["--format", "csv"] if page.name == "export" else []), option]
        for page in filter(runs_unasked, pages)
        for option, label in page.labels.items()
        if label == "TIME"
    ]
    assert len(filters) > 5
    for words in filters:
        for value in ["7d", "2020-01-04", "2020-01-04T09:30:00+05:30"]:
            release.run(*words, value)
