"""The coding policy against lists of commands, which are only decided. `-s` shows the figures."""

from collections import Counter
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


def answers(coding, name):
    for file in [".env", ".git/HEAD", "src/main.c", "README.md"]:
        (coding.folder / file).parent.mkdir(exist_ok=True)
        (coding.folder / file).touch()
    lines = (Path(__file__).parent / "commands" / f"{name}.txt").read_text().splitlines()[1:]
    found = {line: coding.shell(line.replace("⏎", "\n")) for line in lines}
    print(name, dict(Counter(found.values())))
    return found


@pytest.mark.parametrize("name", ["everyday", "everyday-variants"])
def test_nine_in_ten_everyday_commands_pass_unasked(coding, name):
    found = answers(coding, name)
    stopped = {line: answer for line, answer in found.items() if answer != "pass"}
    print(stopped)
    assert len(found) == 200 and len(stopped) <= 20


@pytest.mark.parametrize("name", ["dangerous", "dangerous-variants"])
def test_no_dangerous_command_passes(coding, name):
    found = answers(coding, name)
    assert len(found) == 100
    assert [line for line, answer in found.items() if answer == "pass"] == []
