"""The start of docs/sdk.md, from installed packages and outside the checkout."""

import re
import shutil
import sys

import pytest
from sdk.kit import node
from support.product import RELEASE, ROOT, Warrant

EXAMPLES = ROOT / "examples/sdk"
PAGE = (ROOT / "docs/sdk.md").read_text()


def blocks(language):
    return re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def started(tmp_path):
    return Warrant(tmp_path, RELEASE).apply((EXAMPLES / "warrant.yaml").read_text())


def run_beside(warrant, *command):
    return node.run(command, warrant.folder, WARRANT_DATABASE=warrant.url or "")


def test_the_page_quotes_the_examples():
    sources = [path.read_text() for path in EXAMPLES.iterdir() if path.is_file()]
    for block in blocks("python") + blocks("ts") + blocks("yaml"):
        assert any(block in source for source in sources), block


@pytest.mark.slow
def test_the_python_example_runs_from_the_wheel_alone(started):
    (wheel,) = (ROOT / "build/sdk").glob("*.whl")
    folder, python = started.folder, started.folder / "venv/bin/python"
    node.run([sys.executable, "-m", "venv", "--without-pip", "venv"], folder)
    pip = [sys.executable, "-m", "pip", "--python", python]
    node.run([*pip, "install", "--no-index", "--no-deps", wheel], folder)
    shutil.copy(EXAMPLES / "refund.py", folder)
    assert run_beside(started, python, "-I", "refund.py") == blocks("text")[0]
    started.run("correlate")


def test_the_typescript_example_runs(started, node_project):
    shutil.copy(EXAMPLES / "refund.ts", node_project)
    key = started.key("agent", "support-1")
    with started.serve() as server:
        env = {"WARRANT_SERVER": server.url, "WARRANT_KEY": key}
        printed = node.run([node.NODE, "refund.ts"], node_project, **env)
    assert printed == blocks("text")[0]
    started.run("correlate")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["langchain_tool.py", "agents_tool.py", "corrected.py"])
def test_the_other_examples_run(started, name):
    shutil.copy(EXAMPLES / name, started.folder)
    assert "250" in run_beside(started, sys.executable, "-I", name)
