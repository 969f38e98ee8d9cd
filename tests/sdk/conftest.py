"""`make sdk-test` runs these against the installed wheel and the packed npm package."""

import os
import subprocess

import pytest
import warrant
from sdk.kit import drivers, node
from sdk.kit.ledger import POLICY, Ledger
from sdk.kit.relay import relay_to
from support.product import RELEASE, Warrant

os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "true"
for prefix in ("LANGSMITH", "LANGCHAIN"):
    os.environ[f"{prefix}_TRACING"] = os.environ[f"{prefix}_TRACING_V2"] = "false"


@pytest.fixture
def product(tmp_path):
    return Warrant(tmp_path, RELEASE).apply(POLICY)


@pytest.fixture
def ledger(product):
    with product.serve() as server:
        yield Ledger(product, server)


@pytest.fixture
def relay(ledger):
    with relay_to(ledger.server) as relay:
        yield relay


@pytest.fixture
def remote(ledger):
    return warrant.connect(ledger.url, ledger.keys["enforcer"])


@pytest.fixture(params=["remote", "embedded"])
def client(request, ledger, remote):
    state, url = ledger.product.state, ledger.product.url
    with remote if request.param == "remote" else warrant.embed(state, database=url) as client:
        yield client


@pytest.fixture(scope="session")
def node_project(tmp_path_factory):
    return node.install(tmp_path_factory.mktemp("node"))


@pytest.fixture(scope="session", params=["python", "typescript"])
def sdk(request):
    if request.param == "python":
        yield drivers.Python()
        return
    with subprocess.Popen(
        [node.NODE, "driver.mjs"],
        cwd=request.getfixturevalue("node_project"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        yield drivers.TypeScript(process)
