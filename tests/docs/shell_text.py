"""Reads as much of the shell's language as the manual uses."""

import itertools
import re
import shlex
from dataclasses import dataclass

QUOTE_OR_COMMENT = re.compile(r"""('[^']*'|"[^"]*")|(?:^|\s+)#(.*)""")
SUBSTITUTION = re.compile(r"[$<]\(([^()]*)\)")
SEPARATORS = {"|", "||", "&", "&&", ";"}


@dataclass
class Command:
    """What a reader types before Enter does anything."""

    code: str
    status: int


def is_whole(code):
    try:
        shlex.split(code)
    except ValueError:
        return False
    return not code.endswith(("|", "&&"))


def commands(block):
    pending = ""
    for line in block.splitlines():
        pending += line
        code = QUOTE_OR_COMMENT.sub(lambda found: found[1] or "", pending).strip()
        if not is_whole(code):
            pending += "\n"
            continue
        stated = re.search(r"\s# exits (\d+)", line)
        if code:
            yield Command(code, int(stated[1]) if stated else 0)
        pending = ""
    assert not pending, f"unfinished command: {pending}"


def programs(code):
    """The words of each program that `code` starts, without the assignments before them."""
    code = re.sub(r"'[^']*'", "TEXT", code.replace("\\\n", " "))
    for inner in SUBSTITUTION.findall(code):
        yield from programs(inner)
    code = re.sub(r'"[^"]*"', "TEXT", SUBSTITUTION.sub("TEXT", code))
    words = re.findall(r"[|&;]+|[^\s|&;]+", code)
    for is_separator, group in itertools.groupby(words, SEPARATORS.__contains__):
        started = list(itertools.dropwhile(re.compile(r"\w+=").match, group))
        if started and not is_separator:
            yield started
