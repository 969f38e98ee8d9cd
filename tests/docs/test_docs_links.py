"""Links, anchors and paths lead somewhere, and the README leads to every page."""

import os
import re

from docs.pages import PAGES
from support.product import ROOT

SOURCES = [
    "bench",
    "cmake",
    "examples",
    "fuzz",
    "include",
    "man",
    "packs",
    "scripts",
    "src",
    "tests",
]


def targets(page):
    """The file and anchor of each link within the repository."""
    for link in page.links:
        if "://" not in link:
            path, _, anchor = link.partition("#")
            beside = os.path.normpath(os.path.join(os.path.dirname(page.name), path))
            yield (beside if path else page.name), anchor


def test_every_link_has_its_file_and_heading():
    broken = [
        f"{page}: {name}#{anchor}"
        for page in PAGES.values()
        for name, anchor in targets(page)
        if not (ROOT / name).exists() or (anchor and anchor not in PAGES[name].anchors)
    ]
    assert broken == []


def test_every_page_is_within_two_links_of_the_readme():
    listed = {name for name, _ in targets(PAGES["README.md"]) if name in PAGES}
    listed |= {name for each in listed for name, _ in targets(PAGES[each])}
    assert [name for name in PAGES if name.startswith("docs/") and name not in listed] == []


def test_every_source_path_that_a_page_names_exists():
    path = re.compile(rf"(?<![\w/.])(?:{'|'.join(SOURCES)})/[\w./*-]+")
    missing = [
        f"{page}: {name}"
        for page in PAGES.values()
        for name in path.findall(" ".join(page.spans + page.texts("sh")))
        if "NAME" not in name and not any(ROOT.glob(name))
    ]
    assert missing == []


def test_every_page_that_the_source_names_exists():
    files = [file for folder in SOURCES for file in (ROOT / folder).rglob("*.[ch]")]
    missing = [
        f"{file}: {name}"
        for file in files
        for name in re.findall(r"docs/[\w/-]+\.md", file.read_text())
        if name not in PAGES
    ]
    assert missing == []
