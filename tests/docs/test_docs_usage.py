"""Every `warrant` command and option that a page names, run or not, is one that `--help` gives."""

import itertools
import json
import re

import pytest
from docs.pages import PAGES
from docs.shell_text import commands, programs
from support import help
from support.product import RELEASE, Warrant

# What a page says of other programs.
FOREIGN_OPTIONS = {"--depth"}

# They still work, but help leaves them out. Only docs/cli.md names them.
OLDER_SPELLINGS = ("--actors", "--advice-timeout", "--monthly", "--span-days")


class Usage:
    def __init__(self, warrant):
        self.options = {name: set(help.options(warrant, name)) for name in help.commands(warrant)}
        self.groups = {name.split()[0] for name in self.options if " " in name}
        self.common = set.intersection(*self.options.values())

    def faults(self, arguments):
        words = list(itertools.takewhile(lambda word: word != "--", arguments))
        given = {word.split("=")[0] for word in words if word.startswith("--")}
        while words and words[0] in self.common:
            del words[: 1 if words[0] in ("--json", "--help", "--version") else 2]

        names = list(itertools.takewhile(re.compile("[a-z]+").fullmatch, words))
        start = names[: 2 if names and names[0] in self.groups else 1]
        name = " ".join(start)
        meant = [name] if name in self.options else self.starting_with(start)
        if not meant:
            return [f"warrant {name}"]
        known = set().union(*(self.options[each] for each in meant))
        return [f"warrant {name} {option}" for option in sorted(given - known - FOREIGN_OPTIONS)]

    def starting_with(self, words):
        return [name for name in self.options if name.split()[: len(words)] == words]

    def calls_in_span(self, span):
        """Prose may leave out `warrant`, or all but the option."""
        if span.startswith("--") or (" --" in span and self.starting_with(span.split()[:1])):
            span = f"warrant {span}"
        return calls(span.replace("\\|", "|"))


def calls(code):
    """The arguments of each `warrant` in shell code, also behind sudo, Docker or cron's fields."""
    for words in programs(re.sub(r"(-u|--owner|--tag) warrant\b", "", code)):
        if "warrant" in words:
            yield words[words.index("warrant") + 1 :]


def calls_in_block(block):
    if block.language in ("sh", "crontab", "ini"):
        for command in commands(block.text.replace("WARRANT_OPTIONS=", "warrant serve ")):
            yield from calls(command.code)
    if block.language == "json" and "mcpServers" in block.text:
        yield from (server["args"] for server in json.loads(block.text)["mcpServers"].values())


@pytest.fixture(scope="module")
def usage(tmp_path_factory):
    return Usage(Warrant(tmp_path_factory.mktemp("usage"), RELEASE, store="sqlite"))


def test_the_pages_name_only_what_help_gives(usage):
    faults = []
    for page in PAGES.values():
        older = OLDER_SPELLINGS if page.name == "docs/cli.md" else ()
        spans = [span for span in page.spans if not span.startswith(older)]
        named = [*map(calls_in_block, page.blocks), *map(usage.calls_in_span, spans)]
        faults += [
            (page, fault) for call in itertools.chain(*named) for fault in usage.faults(call)
        ]
    assert faults == []


@pytest.mark.parametrize(
    ("span", "fault"),
    [
        ("warrant decied", "warrant decied"),
        ("warrant pubkey rotat", "warrant pubkey rotat"),
        ("sudo -u warrant warrant --state /x key list --role a", "warrant key list --role"),
        ('echo "$(warrant pubkey --nxet)"', "warrant pubkey --nxet"),
        ("policy show --redeem", "warrant policy show --redeem"),
        ("--zzz N", "warrant  --zzz"),
    ],
)
def test_a_slip_is_found(usage, span, fault):
    assert [found for call in usage.calls_in_span(span) for found in usage.faults(call)] == [fault]
