"""The repository's Markdown, taken apart."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from support.product import ROOT

FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```\n", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    language: str
    text: str
    shown: str | None = None  # of an `sh` block: what the page says that it prints


class Page:
    def __init__(self, name, text):
        self.name = name
        self.text = text
        self.prose = FENCED.sub("", text)
        self.spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", self.prose)]
        self.links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", self.prose))
        self.blocks = []
        end = 0
        for found in FENCED.finditer(text):
            block = Block(*found.groups())
            follows = self.blocks and not text[end : found.start()].strip()
            if follows and self.blocks[-1].language == "sh" and block.language in ("text", "json"):
                self.blocks[-1].shown = block.text
            self.blocks.append(block)
            end = found.end()

    def __repr__(self):
        return self.name

    def texts(self, language):
        return [block.text for block in self.blocks if block.language == language]

    @property
    def anchors(self):
        """As GitHub makes them from the headings."""
        anchors = []
        for heading in re.findall(r"^#+ (.*)", self.prose, re.MULTILINE):
            plain = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            anchor, repeats = plain, 0
            while anchor in anchors:
                repeats += 1
                anchor = f"{plain}-{repeats}"
            anchors.append(anchor)
        return anchors


def markdown_files():
    for folder, folders, files in os.walk(ROOT):
        folders[:] = [name for name in folders if not re.match(r"\.|build$|node_modules$", name)]
        yield from (Path(folder, name).relative_to(ROOT) for name in files if name.endswith(".md"))


PAGES = {str(path): Page(str(path), (ROOT / path).read_text()) for path in sorted(markdown_files())}
