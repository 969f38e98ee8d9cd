"""Each command as its help page describes it."""

import re
from dataclasses import dataclass

from support.help import commands


@dataclass
class Page:
    name: str
    text: str
    operand: str
    required: dict  # the label of each option that must be given
    labels: dict  # of its own options; "" for a switch
    meanings: dict

    @property
    def words(self):
        return self.name.split()

    @property
    def usage_status(self):
        return 125 if self.name == "run" else 2

    @property
    def needs_operand(self):
        return self.operand != "" and not self.operand.startswith("[")


def read_page(warrant, name):
    text = warrant.run(*name.split(), "--help").out
    required, operand = text.split("\n")[0].split(" [OPTIONS]")
    listing = text.split("\nOptions:\n")[1].split("  --state DIR")[0]
    rows = re.findall(r"^  (--\S+)(?: (\S+))?  +(.*)", listing, re.MULTILINE)
    assert len(rows) == listing.count("\n"), listing
    return Page(
        name,
        text,
        operand.strip(),
        dict(re.findall(r"(--\S+) (\S+)", required)),
        {option: label for option, label, _ in rows},
        {option: meaning for option, _, meaning in rows},
    )


def read_pages(warrant):
    return [read_page(warrant, name) for name in commands(warrant)]
