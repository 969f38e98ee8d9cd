"""What `--help` says, for tests that hold something else against it."""

import re


def commands(warrant):
    listing = warrant.run("--help").out.split("\nOptions:\n")[0]
    return re.findall(r"^  ([a-z]+(?: [a-z]+)?) +[A-Z]", listing, re.MULTILINE)


def options(warrant, command):
    """Each option's name, with its dashes, and what help says of it."""
    page = warrant.run(*command.split(), "--help").out
    listing = page.split("\nOptions:\n")[1].split("\n\n")[0]
    return dict(re.findall(r"^  (--[a-z-]+)(?: [A-Z:-]+(?= ))? +(.*)", listing, re.MULTILINE))
