"""The manual's `sh` blocks, typed in order. docs/testing.md has the conventions."""

import contextlib

import pytest
from docs.not_run import NOT_RUN, RunBy
from docs.pages import PAGES, Page
from docs.reader import Ports, Reader, check_programs
from docs.shell_text import commands
from docs.walks import WALKS
from support.product import ROOT

WITH_COMMANDS = [name for name, page in PAGES.items() if page.texts("sh")]

# A block with no language is a format, a diagram or a message.
LANGUAGES = {"", "c", "cedar", "crontab", "diff", "html", "ini", "json", "python", "sh", "text"}
LANGUAGES |= {"ts", "yaml"}


def read(page, scratch):
    with contextlib.ExitStack() as stack:
        reader = Reader(page, scratch, stack)
        if page.name in WALKS:
            WALKS[page.name](reader)
        reader.finish()


@pytest.mark.slow
@pytest.mark.parametrize("name", WITH_COMMANDS)
def test_a_page_s_commands_do_what_it_says(name, tmp_path):
    read(PAGES[name], tmp_path)


def test_no_commands_hide_in_another_kind_of_block():
    for page in PAGES.values():
        assert "```" not in page.prose and "~~~" not in page.prose, page
        assert {block.language for block in page.blocks} <= LANGUAGES, page
        for line in "".join(page.texts("") + page.texts("text")).splitlines():
            assert not line.startswith(("$ ", "warrant ")), f"{page}: put this in `sh`: {line}"


def test_every_walk_and_every_reason_is_still_needed():
    assert set(WALKS) <= set(WITH_COMMANDS)
    for name, reasons in NOT_RUN.items():
        typed = [command.code for text in PAGES[name].texts("sh") for command in commands(text)]
        for start, reason in reasons.items():
            assert any(code.startswith(start) for code in typed), (name, start)
            if isinstance(reason, RunBy):
                assert f"def {reason.test}(" in (ROOT / "tests" / reason.file).read_text()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh\nwarrant verify\n```\n", "exited 1"),
        ("```sh\nwarrant init  # exits 4\n```\n", "exited 0"),
        ("```sh\nwarrant verify | uniq\n```\n", "exited 1"),
        ('```sh\necho "$PLACEHOLDER"\n```\n', "unbound variable"),
        ("```sh\nwarrant init\n```\n\n```text\nRefused ...\n```\n", "Applied"),
        ("```sh\nwarrant serve &\n```\n", "warrant: "),
    ],
)
def test_a_page_that_is_wrong_fails(text, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        read(Page("wrong.md", text), tmp_path)


def test_only_the_test_s_own_addresses_get_as_far_as_the_shell():
    with contextlib.ExitStack() as stack:
        ports = Ports(stack)
        own = f"127.0.0.1:{ports.own['8470']}"
        assert ports.in_command("warrant serve") == f"warrant serve --listen {own}"
        assert ports.in_command("warrant serve --listen 0.0.0.0:8470").endswith(f" {own}")
        for address in ("https://a.invalid/x", "http://127.0.0.1/", "localhost:1", "[::1]:1"):
            with pytest.raises(AssertionError, match="fill in"):
                ports.in_command(f"echo {address}")


@pytest.mark.parametrize("code", ["other", "A=1 other", "echo | other", 'echo "$(other)"'])
def test_a_program_that_is_not_listed_is_refused(code):
    with pytest.raises(AssertionError, match="give a reason"):
        check_programs(code)
