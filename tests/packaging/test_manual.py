"""The manual pages that `make` writes say what `--help`, the header and the guides say."""

import os
import re
import subprocess

import pytest
from support.help import commands, options
from support.product import RELEASE, ROOT, Warrant

PAGES = ROOT / "build" / "man"


def man(*names):
    """The page as a reader sees it, on one line. The formatter must have no warning."""
    env = {"PATH": os.environ["PATH"], "MANPATH": str(PAGES), "MANWIDTH": "400", "LANG": "C.UTF-8"}
    done = subprocess.run(["man", "--warnings", *names], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, ""), names
    return one_line(done.stdout)


def one_line(text):
    return " ".join(text.replace("`", "").split())


@pytest.mark.slow
def test_each_command_s_page_has_all_of_its_help(tmp_path):
    warrant = Warrant(tmp_path, RELEASE)
    overview = man("1", "warrant")
    for name in commands(warrant):
        title = "-".join(["warrant", *name.split()])
        page = man("1", title)
        assert f"{title}(1)" in overview

        text, example = warrant.run(*name.split(), "--help").out.split("\nExample:\n")
        described = text.removeprefix("Usage: ").split("\nOptions:\n")[0]
        for line in [*described.splitlines(), example]:
            assert one_line(line) in page, title
        for option, meaning in options(warrant, name).items():
            assert option in page and one_line(meaning) in page, title


def test_each_function_of_the_header_has_a_page_with_its_declaration():
    header = (ROOT / "include/warrant.h").read_text()
    functions = re.findall(r"^([a-z][^(\n]*\b(wr_\w+)\([^;]*;)", header, re.MULTILINE)
    assert len(functions) >= 7
    for declaration, name in functions:
        page = man("3", name)
        assert one_line(declaration) in page
        assert ("WR_REFUSED = 6" in page) == declaration.startswith("int ")


@pytest.mark.parametrize(
    ("page", "guide"), [("warrant.yaml", "policy.md"), ("libwarrant", "c-api.md")]
)
def test_a_guide_s_page_loses_none_of_its_code(page, guide):
    shown = man(page)
    blocks = (ROOT / "docs" / guide).read_text().split("```")
    code = [block.split("\n", 1)[1] for block in blocks[1::2]]
    code += re.findall(r"`([^`]+)`", "".join(blocks[::2]))
    assert len(code) > 50
    assert [text for text in code if one_line(text).lower() not in shown.lower()] == []
