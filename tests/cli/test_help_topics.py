"""`warrant --help` lists the commands under headings."""

import re

from support.help import commands
from support.product import ROOT


def topics(page):
    listing = page.split("\nOptions:\n")[0]
    return {
        heading: re.findall(r"^  ([a-z]+(?: [a-z]+)?) ", lines, re.MULTILINE)
        for heading, lines in re.findall(r"^(\S.*):\n((?:  .*\n)+)", listing, re.MULTILINE)
    }


def test_each_command_is_listed_once_under_a_topic_of_its_own(blank):
    found = topics(blank.run("--help").out)
    listed = [name for names in found.values() for name in names]
    table = re.findall(r"^\t&cli_\w+_command,", (ROOT / "src/cli/commands.c").read_text(), re.M)
    assert "Other" not in found, "name these in src/cli/topics.c"
    assert len(listed) == len(set(listed)) == len(table)
    assert listed == commands(blank)
    assert listed[:2] == ["demo", "init"]
    assert "redeem" in found["Decide and enforce"]


def test_a_group_s_help_lists_only_its_commands(blank):
    assert topics(blank.run("hold", "--help").out) == {
        "Review and oversee": ["hold add", "hold lift", "hold list"]
    }


def test_a_long_option_keeps_the_descriptions_in_one_column(blank):
    page = blank.run("serve", "--help").out
    assert len({len(start) for start in re.findall(r"^  --\S+(?: \S+)?  +", page, re.M)}) == 1
    assert re.search("--metrics-listen HOST:PORT  Serve", page)
